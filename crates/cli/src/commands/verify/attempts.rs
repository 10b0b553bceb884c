//! Reads the moves to replay, and what their results say of them.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;
use serde::Deserialize;
use serde::de::IgnoredAny;
use slidebox_core::{Metric, Move, Puzzle};

use crate::commands::answer::JsonMove;
use crate::input;
use crate::output::failure::Failure;

const MAX_MOVES_BYTES: u64 = 64 << 20;
pub const NO_MOVES: &str = "the JSON holds no `moves` to replay";

/// A list of moves, with the length and the metric that its result states.
pub struct Attempt {
    pub moves: Vec<Move>,
    pub length: Option<usize>,
    pub metric: Option<Metric>,
}

/// What to try on one board, or why its results cannot be checked. It is empty if they claim no solution.
pub type Attempts = Result<Vec<Attempt>, String>;

/// A line of `solve --json` or `generate --json`.
#[derive(Deserialize)]
struct Line {
    status: Option<String>,
    metric: Option<String>,
    length: Option<usize>,
    moves: Option<Vec<JsonMove>>,
    index: Option<u64>,
    listed: Option<u64>,
    level: Option<IgnoredAny>,
}

impl Line {
    /// The last line of a short pack is about no board, and so has no metric.
    fn closes_a_pack(&self) -> bool {
        self.listed.is_some() && self.metric.is_none() && self.moves.is_none() && self.claims_nothing()
    }

    /// A list of solutions takes several lines.
    fn continues_a_list(&self) -> bool {
        self.level.is_none() && (self.index > Some(1) || self.listed > Some(0))
    }

    fn claims_nothing(&self) -> bool {
        self.length.is_none() && matches!(self.status.as_deref(), Some("unsolvable" | "limit" | "error"))
    }

    fn attempt(&self) -> Result<Option<Attempt>, String> {
        let Some(moves) = &self.moves else {
            return if self.claims_nothing() {
                Ok(None)
            } else {
                Err("it has no `moves` to replay".to_owned())
            };
        };
        let moves = moves.iter().map(|JsonMove { piece, path }| format!("{piece}:{path}").parse::<Move>());
        let moves = moves.collect::<Result<_, _>>().map_err(|error| error.to_string())?;
        let metric = self.metric.as_deref().map(str::parse::<Metric>);
        let metric = metric.transpose().map_err(|error| error.to_string())?;
        Ok(Some(Attempt { moves, length: self.length, metric }))
    }
}

pub fn is_source(argument: &OsString) -> bool {
    argument == "-" || Path::new(argument).exists()
}

pub fn moves_text(arguments: &[OsString]) -> Result<String, Failure> {
    match arguments {
        [source] if is_source(source) => {
            let failure = |cause: String| Failure::about(&input::origin(source), cause);
            let text = input::open(source)
                .and_then(|reader| {
                    io::read_to_string(DecodeReaderBytes::new(reader).take(MAX_MOVES_BYTES + 1))
                })
                .map_err(|error| failure(error.to_string()))?;
            if text.len() as u64 > MAX_MOVES_BYTES {
                return Err(failure("holds more than 64 MiB of moves".to_owned()));
            }
            Ok(text.trim_start_matches('\u{feff}').to_owned())
        }
        words => Ok(words.join(" ".as_ref()).to_string_lossy().into_owned()),
    }
}

/// `{` is a fair label, but in a move no quote would follow it.
pub fn is_json(text: &str) -> bool {
    text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'))
}

pub fn for_one_board(puzzle: &Puzzle, text: &str) -> Attempts {
    if !is_json(text) {
        let moves = puzzle.parse_moves(text).map_err(|error| {
            let is_a_result =
                text.contains(", the fewest possible") || text.contains(", not proven shortest");
            if is_a_result {
                "to replay the output of `solve`, give that `--json`".to_owned()
            } else {
                error.to_string()
            }
        })?;
        return Ok(vec![Attempt { moves, length: None, metric: None }]);
    }
    let mut attempts = Vec::new();
    for share in for_a_batch(text)? {
        attempts.extend(share?);
    }
    if attempts.is_empty() { Err(NO_MOVES.to_owned()) } else { Ok(attempts) }
}

/// Each board's share of the results.
pub fn for_a_batch(text: &str) -> Result<Vec<Attempts>, String> {
    if !is_json(text) {
        return Err(
            "there are several boards, so the moves must be the output of `solve --json` on them".to_owned()
        );
    }
    let mut boards = Vec::<Attempts>::new();
    for (number, line) in (1..).zip(serde_json::Deserializer::from_str(text).into_iter::<Line>()) {
        let line = line.map_err(|error| format!("the moves are not `solve --json` output: {error}"))?;
        if line.closes_a_pack() {
            continue;
        }
        let earlier = boards.pop_if(|_| line.continues_a_list()).unwrap_or(Ok(Vec::new()));
        boards.push(earlier.and_then(|mut attempts| {
            attempts.extend(line.attempt().map_err(|cause| format!("result {number}: {cause}"))?);
            Ok(attempts)
        }));
    }
    Ok(boards)
}
