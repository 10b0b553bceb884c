//! The results of `solve`, and the JSON form of moves that `verify` reads back.

use std::iter::once;

use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};
use slidebox_core::{Direction, Metric, Move, Puzzle};
use slidebox_search::text::{claim, counted, grouped, length, stop_reason};

use crate::args::Directions;
use crate::input::Board;
use crate::output::stats::Cost;
use crate::output::status::{Status, as_text};
use crate::output::terminal::{self, Frames, Row};
use crate::output::{Page, Record};

#[derive(Serialize, Deserialize)]
pub struct JsonMove {
    pub piece: String,
    pub path: String,
}

impl From<&Move> for JsonMove {
    fn from(played: &Move) -> Self {
        Self { piece: played.piece.clone(), path: played.letters() }
    }
}

/// Moves, as a list of [`JsonMove`]s.
#[derive(Clone, Copy)]
pub struct MoveList<'a>(pub &'a [Move]);

impl Serialize for MoveList<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(JsonMove::from))
    }
}

/// A solution, or the reason that there is none or that a list of them ends early.
#[derive(Clone, Copy, Serialize)]
pub struct Answer<'a> {
    #[serde(skip)]
    pub puzzle: &'a Puzzle,
    /// Whether a terminal gets more pictures than fit its screen.
    #[serde(skip)]
    pub draws_all: bool,
    /// Whether `solutions` takes the same moves in another order as one.
    #[serde(skip)]
    pub is_distinct: bool,
    pub name: &'a str,
    #[serde(flatten)]
    pub status: Status,
    #[serde(serialize_with = "as_text")]
    pub metric: Metric,
    /// The solution's place in a list, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<u64>,
    #[serde(flatten)]
    pub moves: Option<Moves<'a>>,
    /// How many shortest solutions there are, in decimal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solutions: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lower_bound: Option<usize>,
    /// How many solutions went out before a list was stopped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub listed: Option<u64>,
    /// Why a search that has a solution stopped short of the proof.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<&'a str>,
    #[serde(flatten)]
    pub cost: Option<&'a Cost>,
}

/// The fields `length` and `moves`, and `directions` if those were asked for.
#[derive(Clone, Copy)]
pub struct Moves<'a> {
    pub list: &'a [Move],
    pub directions: Option<Directions>,
}

impl Moves<'_> {
    fn letters(self) -> Option<String> {
        let whose = self.directions?;
        Some(self.list.iter().map(|played| letters(played, whose)).collect())
    }

    /// Directions are one word, as other solvers read them.
    fn words(self) -> Vec<String> {
        self.letters()
            .map_or_else(|| self.list.iter().map(Move::to_string).collect(), |letters| vec![letters])
    }
}

/// The directions in which the blank or the tiles go.
pub fn letters(played: &Move, whose: Directions) -> String {
    let letter = |&direction: &Direction| match whose {
        Directions::Blank => direction.opposite().letter(),
        Directions::Tiles => direction.letter(),
    };
    played.path.iter().map(letter).collect()
}

impl Serialize for Moves<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Moves", 3)?;
        fields.serialize_field("length", &self.list.len())?;
        fields.serialize_field("moves", &MoveList(self.list))?;
        if let Some(letters) = self.letters() {
            fields.serialize_field("directions", &letters)?;
        }
        fields.end()
    }
}

impl<'a> Answer<'a> {
    pub fn new(Board { name, puzzle, .. }: &'a Board, status: Status) -> Self {
        Self {
            puzzle,
            draws_all: false,
            is_distinct: false,
            name,
            status,
            metric: puzzle.metric(),
            index: None,
            moves: None,
            solutions: None,
            lower_bound: None,
            listed: None,
            reason: None,
            message: None,
            cost: None,
        }
    }

    fn length(&self, moves: usize) -> String {
        length(moves, self.metric)
    }

    /// A line of a list as text, cut where its index and its moves go.
    pub fn list_template(&self) -> [String; 3] {
        let length = self.length(self.moves.map_or(0, |moves| moves.list.len()));
        [String::new(), format!(". {length}: "), "\n".to_owned()]
    }

    pub fn headline(&self) -> String {
        let mut clauses = vec![match (self.status, self.moves) {
            (status, Some(Moves { list: moves, .. })) => {
                claim(status == Status::Optimal, &terminal::bold(&self.length(moves.len())))
            }
            (Status::Limit(limit), None) => stop_reason(limit),
            (_, None) => terminal::bold("no solution"),
        }];
        let noun = if self.is_distinct { "distinct shortest solution" } else { "shortest solution" };
        clauses.extend(self.solutions.map(|count| counted(count, noun)));
        clauses.extend(self.listed.map(|listed| format!("{} listed", grouped(listed))));
        clauses.extend(
            self.lower_bound
                .filter(|&bound| bound > 0)
                .map(|bound| format!("a solution takes at least {}", self.length(bound))),
        );
        if let (None, Some(cost)) = (self.moves, self.cost) {
            clauses.push(format!("{} visited", counted(cost.visited(), "position")));
        }
        let headline = format!("{}: {}\n", self.name, clauses.join("; "));
        self.message.iter().fold(headline, |text, message| text + message + "\n")
    }
}

impl Record for Answer<'_> {
    fn row(&self) -> Option<Row<'_>> {
        let facts = [
            self.moves.map(|Moves { list: moves, .. }| self.length(moves.len())),
            self.solutions.map(|count| counted(count, "way")),
            self.lower_bound
                .filter(|&bound| bound > 0)
                .map(|bound| format!("at least {}", self.length(bound))),
        ];
        let result = facts.into_iter().flatten().collect::<Vec<_>>().join(", ");
        Some(Row { status: self.status, result, cost: self.cost, name: self.name })
    }

    fn warning(&self) -> Option<&str> {
        self.message
    }

    fn text(&self, page: Page) -> String {
        let Some(moves) = self.moves else { return self.headline() };
        let words = moves.words();
        if let Some(index) = self.index {
            // A list has one line for each solution, so that it can be cut and counted.
            let headline = if index == 1 { self.headline() } else { String::new() };
            let [before, between, after] = self.list_template();
            return format!("{headline}{before}{index}{between}{}{after}", words.join(" "));
        }
        let rows = terminal::numbered(&words, page.width);
        match page.height {
            Some(_) => rows + &self.headline(),
            None => self.headline() + &rows,
        }
    }

    /// A terminal gets the pictures that fit, and then the result, which stays in sight. A file gets it first.
    fn parts(&self, page: Page) -> impl Iterator<Item = String> {
        let text = self.text(page);
        let Some(Moves { list: moves, .. }) = self.moves.filter(|_| page.pictures && self.index.is_none())
        else {
            return Box::new(once(text)) as Box<dyn Iterator<Item = String>>;
        };
        let frames = Frames::new(self.puzzle, moves, page.width);
        let Some(height) = page.height else {
            let closing = format!("\nSolved in {}.\n", terminal::bold(&self.length(moves.len())));
            return Box::new(
                once(text).chain(frames.strips().map(|strip| format!("\n{strip}"))).chain([closing]),
            );
        };
        // The command, the line on what is left out and the next prompt take room too.
        let fit = frames.strips_within(height.saturating_sub(text.lines().count() + 3), page.width);
        let strips = if self.draws_all { usize::MAX } else { fit };
        let is_cut = strips.saturating_mul(frames.per_strip) <= moves.len();
        let hint = is_cut.then(|| terminal::dim("--frames draws the board after every move.") + "\n");
        Box::new(frames.strips().take(strips).map(|strip| strip + "\n").chain(hint).chain([text]))
    }
}
