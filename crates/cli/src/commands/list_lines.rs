//! The lines of a list of solutions.
//!
//! They differ only in their index and their last few moves. So the rest of a line is formatted once, and so is each
//! distinct move.

use std::fmt::Write;
use std::io;

use slidebox_core::Move;
use slidebox_search::Listing;

use super::answer::{Answer, JsonMove, letters};
use crate::args::Directions;
use crate::output::{Output, csv};

/// Makes each line of a list from the one before.
#[derive(Clone)]
pub struct Lines {
    /// The text before the index, and after it and each field.
    template: Vec<String>,
    fields: Vec<Field>,
}

impl Lines {
    pub fn new(first: &Answer, output: &Output) -> io::Result<Self> {
        let directions = first.moves.and_then(|moves| moves.directions).map(Spelling::Letters);
        let field = |spelling, quoting| Field {
            spelling,
            quoting,
            words: Vec::new(),
            text: String::new(),
            ends: Vec::new(),
        };
        let Some(template) = output.template(first, &["index", "moves", "directions"])? else {
            let fields = vec![field(directions.unwrap_or(Spelling::Words), Quoting::Between("", ""))];
            return Ok(Self { template: first.list_template().into(), fields });
        };
        let mut fields = vec![if output.flags.json {
            field(Spelling::Objects, Quoting::Between("[", "]"))
        } else {
            field(Spelling::Words, Quoting::Csv)
        }];
        fields.extend(directions.map(|letters| field(letters, Quoting::Between("\"", "\""))));
        Ok(Self { template, fields })
    }

    /// Takes up the solution at which `listing` stands, which begins with `kept` moves of the last one.
    pub fn follow(&mut self, listing: &Listing, kept: usize) {
        for Field { spelling, words, text, ends, .. } in &mut self.fields {
            words.extend(listing.vocabulary()[words.len()..].iter().map(|played| spelling.of(played)));
            ends.truncate(kept);
            text.truncate(ends.last().copied().unwrap_or(0));
            for &number in &listing.numbers()[kept..] {
                text.push_str(if ends.is_empty() { "" } else { spelling.separator() });
                text.push_str(&words[number]);
                ends.push(text.len());
            }
        }
    }

    pub fn write(&self, index: u64, to: &mut String) {
        write!(to, "{}{index}{}", self.template[0], self.template[1]).ok();
        for (field, after) in self.fields.iter().zip(&self.template[2..]) {
            match field.quoting {
                Quoting::Between(opening, closing) => to.extend([opening, &field.text, closing, after]),
                Quoting::Csv => to.extend([&csv::text(&field.text)[..], after]),
            }
        }
    }
}

/// A solution's moves as text.
#[derive(Clone)]
struct Field {
    spelling: Spelling,
    quoting: Quoting,
    /// For each move of the vocabulary.
    words: Vec<String>,
    text: String,
    /// Where in the text each move ends.
    ends: Vec<usize>,
}

#[derive(Clone, Copy)]
enum Spelling {
    Words,
    Objects,
    Letters(Directions),
}

#[derive(Clone, Copy)]
enum Quoting {
    Between(&'static str, &'static str),
    Csv,
}

impl Spelling {
    fn of(self, played: &Move) -> String {
        match self {
            Self::Words => played.to_string(),
            Self::Objects => serde_json::to_string(&JsonMove::from(played)).expect("it is two strings"),
            Self::Letters(whose) => letters(played, whose),
        }
    }

    fn separator(self) -> &'static str {
        match self {
            Self::Words => " ",
            Self::Objects => ",",
            Self::Letters(_) => "",
        }
    }
}
