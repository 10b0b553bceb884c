//! What a reader assumed, and which option would say otherwise. A front end has its own names for the options.

use std::fmt;

use super::Format;

/// Something that a user can give with a board's text, to change how it is understood.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReadOption {
    /// This format, as by [`BoardTexts::format`](super::BoardTexts::format).
    Format(Format),
    /// Whichever format the text is in.
    AnyFormat,
    /// [`BoardTexts::blank_first`](super::BoardTexts::blank_first).
    BlankFirst,
    /// [`BoardTexts::snail`](super::BoardTexts::snail).
    Snail,
    /// A second text, as by [`BoardTexts::goal`](super::BoardTexts::goal).
    GoalText,
    /// A goal in place of the text's, as by [`Builder::goal`](crate::Builder::goal).
    Goal,
    /// [`BoardTexts::red`](super::BoardTexts::red).
    Red,
    /// [`BoardTexts::pair`](super::BoardTexts::pair).
    Pair,
    /// [`BoardTexts::floor`](super::BoardTexts::floor).
    Floor,
}

/// Plain words, for a front end that has no name of its own for it.
impl fmt::Display for ReadOption {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Format(format) => write!(formatter, "the format `{format}`"),
            Self::AnyFormat => formatter.write_str("the format option"),
            Self::BlankFirst => formatter.write_str("the blank-first option"),
            Self::Snail => formatter.write_str("the snail option"),
            Self::GoalText => formatter.write_str("the goal-text option"),
            Self::Goal => formatter.write_str("a goal of your own"),
            Self::Red => formatter.write_str("the red option"),
            Self::Pair => formatter.write_str("the pair option"),
            Self::Floor => formatter.write_str("the floor option"),
        }
    }
}

/// An option, and the predicate of a clause that says what it does.
pub(super) type Advice = (ReadOption, &'static str);

/// One thing that was assumed in reading a board. `Display` gives a sentence that names its options in plain words.
///
/// ```
/// use slidebox_core::{BoardTexts, ReadOption};
///
/// let reading = BoardTexts::new(&b"1 0 2\n3 4 5\n6 7 8"[..]).next().expect("there is text").read()?;
/// let note = &reading.notes[0];
/// assert_eq!(note.assumption(), "The goal was taken to have the blank last");
/// assert!(note.options().eq([ReadOption::BlankFirst, ReadOption::Snail]));
/// assert!(note.worded(|option| format!("<{option:?}>")).ends_with("and <Snail> makes a spiral."));
/// # Ok::<(), slidebox_core::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub(super) assumption: String,
    pub(super) advice: &'static [Advice],
}

impl Note {
    /// For a reader outside this crate that has guessed the goal.
    #[doc(hidden)]
    pub fn on_goal(assumption: String) -> Self {
        Self { assumption, advice: &[(ReadOption::Goal, "sets another goal")] }
    }

    /// What was assumed, as a sentence without its full stop.
    pub fn assumption(&self) -> &str {
        &self.assumption
    }

    /// The options that would say otherwise. There may be none.
    pub fn options(&self) -> impl Iterator<Item = ReadOption> + use<> {
        self.advice.iter().map(|&(option, _)| option)
    }

    /// A sentence with the assumption and what each option does, calling it by `name`.
    pub fn worded(&self, name: impl Fn(ReadOption) -> String) -> String {
        let clauses: Vec<_> =
            self.advice.iter().map(|&(option, effect)| format!("{} {effect}", name(option))).collect();
        let separator = if clauses.is_empty() { "" } else { "; " };
        format!("{}{separator}{}.", self.assumption, clauses.join(", and "))
    }
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.worded(|option| option.to_string()))
    }
}
