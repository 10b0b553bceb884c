//! Pictures made of text. Colour only adds to them: each reads as well without.

mod chart;
mod frames;
mod numbered;
mod table;

use anstyle::Style;
pub use chart::chart;
pub use frames::Frames;
pub use numbered::numbered;
pub use table::Row;
use unicode_width::UnicodeWidthStr;

pub fn bold(text: &str) -> String {
    painted(text, Style::new().bold())
}

pub fn dim(text: &str) -> String {
    painted(text, Style::new().dimmed())
}

fn painted(text: &str, style: Style) -> String {
    format!("{style}{text}{style:#}")
}

/// Words set in lines of at most `width` columns, unless one word is wider.
pub fn wrapped(words: impl IntoIterator<Item = String>, width: usize) -> String {
    let mut text = String::new();
    let mut column = 0;
    for word in words {
        if column > 0 {
            let fits = column + 1 + word.width() <= width;
            text.push(if fits { ' ' } else { '\n' });
            column = if fits { column + 1 } else { 0 };
        }
        column += word.width();
        text += &word;
    }
    if text.is_empty() { text } else { text + "\n" }
}
