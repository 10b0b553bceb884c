//! The readers' advice, in terms of the page's controls, or of a request's fields.

use slidebox_core::{Note, ParseError, ReadOption};

/// The sentences that tell the page's user of these notes.
pub fn notes_for_page(notes: &[Note]) -> Vec<String> {
    let mut controls: Vec<_> = notes.iter().flat_map(Note::options).map(control).collect();
    controls.sort_unstable();
    controls.dedup();
    let assumptions = notes.iter().map(|note| with_quotes(&format!("{}.", note.assumption())));
    assumptions.chain(controls.into_iter().map(str::to_owned)).collect()
}

pub fn error_for_page(error: &ParseError) -> String {
    with_quotes(&match error.option().map(control) {
        Some(control) => format!("{error}. {control}"),
        None => format!("{error}."),
    })
}

/// Messages set marks between backticks, which only a programmer reads as quotes.
pub fn with_quotes(text: &str) -> String {
    let mut quotes = ['“', '”'].into_iter().cycle();
    text.chars().filter_map(|mark| if mark == '`' { quotes.next() } else { Some(mark) }).collect()
}

pub fn error_for_program(error: &ParseError) -> String {
    match error.option() {
        Some(ReadOption::AnyFormat) => format!("{error} with the field `format`"),
        Some(option @ (ReadOption::Red | ReadOption::Floor)) => {
            format!("{error} with the field {}", field(option))
        }
        _ => error.to_string(),
    }
}

/// How a request gives an option.
pub fn field(option: ReadOption) -> String {
    match option {
        ReadOption::Format(format) => format!("`format: \"{format}\"`"),
        ReadOption::BlankFirst => "`tile_goal: \"blank-first\"`".to_owned(),
        ReadOption::Snail => "`tile_goal: \"snail\"`".to_owned(),
        ReadOption::Red => "`red`".to_owned(),
        ReadOption::Floor => "`floor`".to_owned(),
        ReadOption::Pair => "`pair: true`".to_owned(),
        _ => option.to_string(),
    }
}

fn control(option: ReadOption) -> &'static str {
    match option {
        ReadOption::Goal | ReadOption::GoalText => "Edit lets you set the goal.",
        _ => "The choices under “Open or paste” give another reading.",
    }
}
