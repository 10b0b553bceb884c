//! Lists as programs write and print them, with brackets and quotes of any kind.
//!
//! ```text
//! board = np.array([['a', 'a', ' '],    # the top
//!                   ['b', ' ', ' ']])
//! ```

use crate::MAX_CELLS;
use crate::format::grid::is_separator;
use crate::format::token::Token;

pub const OPENING: [char; 3] = ['[', '(', '{'];
pub const CLOSING: [char; 3] = [']', ')', '}'];
pub const QUOTES: [char; 2] = ['"', '\''];

/// Any more make no board, and need not be read.
const MOST_ITEMS: usize = 4 * MAX_CELLS;

pub type Rows<'a> = Vec<Vec<Token<'a>>>;

enum Lexeme<'a> {
    Open,
    Close,
    Quoted(Token<'a>),
    Word(Token<'a>),
}

/// The items of each innermost list, or of each line of quoted items that has no brackets. `None` if it is no list.
pub fn rows<'a>(lines: impl Iterator<Item = Token<'a>>) -> Option<Rows<'a>> {
    let mut rows = Vec::new();
    let mut row = Vec::new();
    let mut depth = 0_usize;
    let mut items = 0;
    for line in lines {
        let mut rest = without_name(line);
        while let Some(lexeme) = next_lexeme(&mut rest) {
            match lexeme {
                Lexeme::Open => depth += 1,
                Lexeme::Close => {
                    depth = depth.checked_sub(1)?;
                    end_row(&mut row, &mut rows);
                }
                Lexeme::Word(_) if depth == 0 => return None,
                _ if items == MOST_ITEMS => return None,
                Lexeme::Quoted(item) | Lexeme::Word(item) => {
                    items += 1;
                    row.push(item);
                }
            }
        }
        if depth == 0 {
            end_row(&mut row, &mut rows);
        }
    }
    (depth == 0 && !rows.is_empty()).then_some(rows)
}

/// Whether the line begins a list that goes on below it.
pub fn is_left_open(line: &str) -> bool {
    let is_declared = without_name(Token::whole(line)).text.len() < line.len();
    (is_declared || line.starts_with(OPENING))
        && line.matches(OPENING).count() > line.matches(CLOSING).count()
}

fn end_row<'a>(row: &mut Vec<Token<'a>>, rows: &mut Rows<'a>) {
    if !row.is_empty() {
        rows.push(std::mem::take(row));
    }
}

/// The line from its first bracket on, if a name and perhaps a type or a function come before that.
fn without_name(line: Token<'_>) -> Token<'_> {
    let is_name =
        |name: &str| name.starts_with(char::is_alphabetic) && !name.contains(QUOTES) && !name.contains('.');
    let value = line.split_once('=').filter(|(name, _)| is_name(name.text)).map(|(_, value)| value);
    let is_of_a_call = |mark: char| mark.is_alphabetic() || " ._!".contains(mark);
    let list = value.map(|value| value.part(value.text.trim_start_matches(is_of_a_call)));
    list.filter(|list| list.text.starts_with(OPENING)).unwrap_or(line)
}

/// Takes the next one off a line. A comment ends that.
fn next_lexeme<'a>(rest: &mut Token<'a>) -> Option<Lexeme<'a>> {
    let text = rest.text.trim_start_matches(is_separator);
    let is_comment = text.starts_with("//")
        || text.strip_prefix('#').is_some_and(|words| words.starts_with(char::is_whitespace));
    let first = text.chars().next().filter(|_| !is_comment)?;
    let (lexeme, len) = if OPENING.contains(&first) {
        (Lexeme::Open, 1)
    } else if CLOSING.contains(&first) {
        (Lexeme::Close, 1)
    } else if let Some(end) = end_of_string(text) {
        let inside = &text[1..end];
        (Lexeme::Quoted(rest.part(inside.strip_suffix("\\n").unwrap_or(inside))), end + 1)
    } else {
        let ends_word = |mark| is_separator(mark) || OPENING.contains(&mark) || CLOSING.contains(&mark);
        let len = text.find(ends_word).unwrap_or(text.len());
        (Lexeme::Word(rest.part(&text[..len])), len)
    };
    *rest = rest.part(&text[len..]);
    Some(lexeme)
}

/// Where the quote is that closes the one at the start of `text`.
fn end_of_string(text: &str) -> Option<usize> {
    let mut marks = text.char_indices();
    let quote = marks.next().map(|(_, mark)| mark).filter(|mark| QUOTES.contains(mark))?;
    loop {
        match marks.next()? {
            (_, '\\') => _ = marks.next(),
            (at, mark) if mark == quote => return Some(at),
            _ => {}
        }
    }
}
