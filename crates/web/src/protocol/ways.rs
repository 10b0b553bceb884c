//! The ways to the goal that known solutions give from a position, and what is proven of them.

use serde::Deserialize;
use slidebox_core::{Metric, Move, Position, Puzzle};

use super::request::read_moves;

/// Moves from the start. If they are illegal or solve nothing, they give no way.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Solution {
    moves: Vec<String>,
    pub shown: bool,
    found: Option<Found>,
}

/// The search that found all but its first `from` steps.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Found {
    metric: String,
    from: usize,
    proven: bool,
}

pub struct Way {
    /// The index of the solution that it is part of.
    pub solution: usize,
    /// Each costs 1.
    pub moves: Vec<Move>,
    /// Whether a search in this metric chose these very moves, and whether it proved them fewest.
    pub was_searched: bool,
    pub is_proven: bool,
}

/// Every way from `position`, or from one that differs only in the labels of interchangeable pieces.
pub fn ways_from(puzzle: &Puzzle, position: &Position, solutions: &[Solution]) -> Vec<Way> {
    let wanted = position.canonical(puzzle);
    let mut ways = Vec::new();
    for (index, solution) in solutions.iter().enumerate() {
        let steps = steps(&read_moves(&solution.moves).unwrap_or_default());
        let mut along = puzzle.start();
        let mut joined = None;
        for (done, step) in steps.iter().enumerate() {
            if along.canonical(puzzle) == wanted {
                joined = Some((done, along.clone()));
            }
            if along.try_play(puzzle, step).is_err() {
                break;
            }
            let Some((first, there)) = joined.take_if(|_| along.is_solved(puzzle)) else { continue };
            let found = solution.found.as_ref().filter(|found| found.has_stop_at(first, puzzle, &steps));
            ways.push(Way {
                solution: index,
                moves: regrouped(puzzle, &relabelled(puzzle, &steps[first..=done], &there, position)),
                was_searched: found.is_some(),
                is_proven: found.is_some_and(|found| found.proven),
            });
        }
    }
    ways
}

impl Found {
    /// Whether it counted as the puzzle does, and one of its moves begins after so many of these `steps`.
    fn has_stop_at(&self, stop: usize, puzzle: &Puzzle, steps: &[Move]) -> bool {
        let mut done = self.from;
        let mut begins_there = |played: &Move| {
            done += played.path.len();
            done - played.path.len() == stop
        };
        self.metric == puzzle.metric().name()
            && regrouped(puzzle, steps.get(self.from..).unwrap_or_default()).iter().any(&mut begins_there)
    }
}

/// The moves that are played from `there`, for the pieces that stand in the same places `here`.
fn relabelled(puzzle: &Puzzle, moves: &[Move], there: &Position, here: &Position) -> Vec<Move> {
    let pieces = puzzle.pieces();
    let relabel = |played: &Move| {
        let anchor = there.anchor(puzzle.piece_index(&played.piece)?);
        let own = (0..pieces.len()).find(|&piece| !here.has_left(piece) && here.anchor(piece) == anchor)?;
        Some(Move { piece: pieces[own].label().to_owned(), path: played.path.clone() })
    };
    moves.iter().filter_map(relabel).collect()
}

fn steps(moves: &[Move]) -> Vec<Move> {
    moves
        .iter()
        .flat_map(|played| {
            played.path.iter().map(|&step| Move { piece: played.piece.clone(), path: vec![step] })
        })
        .collect()
}

/// The same steps, as moves that each cost 1.
pub fn regrouped(puzzle: &Puzzle, moves: &[Move]) -> Vec<Move> {
    let mut regrouped = Vec::<Move>::new();
    for (piece, &step) in moves.iter().flat_map(|played| played.path.iter().map(|step| (&played.piece, step)))
    {
        let goes_on = |last: &&mut Move| match puzzle.metric() {
            _ if last.piece != *piece => false,
            Metric::Steps => false,
            Metric::Slides => last.path[0] == step && puzzle.max_slide() != Some(last.path.len()),
            _ => true,
        };
        match regrouped.last_mut().filter(goes_on) {
            Some(last) => last.path.push(step),
            None => regrouped.push(Move { piece: piece.clone(), path: vec![step] }),
        }
    }
    regrouped
}
