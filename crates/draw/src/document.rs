//! The paper that every picture is drawn on, with its title.

use std::fmt::Write;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::{FONT, INK, escaped};

pub const MARGIN: usize = 20;
const PAPER: &str = "#fbfaf7";
/// Past this, a title ends in an ellipsis. The file's own title is whole.
const MOST_LINES: usize = 12;

/// A whole file, on paper of its own so that it reads on any page. `body` is drawn inside the margins.
pub fn document(name: &str, summary: &str, (room, body_height): (usize, usize), body: &str) -> String {
    let mut heading = String::new();
    let mut top = MARGIN - 6;
    for (text, size, weight) in
        [(name, if ems(name) * 22.0 <= room as f64 { 22 } else { 16 }, 600), (summary, 14, 400)]
    {
        for line in lines(text, room as f64 / size as f64) {
            top += size * 4 / 3;
            let line = escaped(&line);
            writeln!(
                heading,
                "<text x=\"{MARGIN}\" y=\"{}\" font-size=\"{size}\" font-weight=\"{weight}\">{line}</text>",
                top - size / 4
            )
            .ok();
        }
    }
    let top = top + 10;
    let width = room + 2 * MARGIN;
    let height = top + body_height + MARGIN;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{width}\" height=\"{height}\" \
         {FONT} fill=\"{INK}\" role=\"img\">\n<title>{}</title>\n\
         <rect width=\"{width}\" height=\"{height}\" rx=\"12\" fill=\"{PAPER}\"/>\n{heading}\
         <g transform=\"translate({MARGIN} {top})\">\n{body}</g></svg>\n",
        escaped(name)
    )
}

/// A line of text that shrinks until it fits `room`.
pub fn caption(text: &str, (x, y): (usize, usize), room: usize) -> String {
    let size = (room as f64 / ems(text)).min(14.0);
    format!(
        "<text x=\"{x}\" y=\"{y}\" font-size=\"{size:.1}\" font-weight=\"600\">{}</text>\n",
        escaped(text)
    )
}

/// A generous guess at the width of `text`, since the viewer chooses the font.
fn ems(text: &str) -> f64 {
    let em = |letter: char| match letter {
        'M' | 'W' | 'm' | 'w' | '@' | '%' => 1.1,
        _ if letter.is_uppercase() => 0.8,
        _ => 0.62 * letter.width().unwrap_or(0) as f64,
    };
    text.chars().map(em).sum()
}

fn lines(text: &str, room: f64) -> Vec<String> {
    let columns = (room * text.width() as f64 / ems(text).max(1.0)) as usize;
    let wrapped = textwrap::wrap(text, columns.max(1));
    let mut lines: Vec<_> = wrapped.iter().take(MOST_LINES).map(ToString::to_string).collect();
    if wrapped.len() > MOST_LINES {
        lines[MOST_LINES - 1].push('…');
    }
    lines
}
