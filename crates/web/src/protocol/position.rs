//! Where a player stands, what can move from there, and the moves behind and ahead.

use serde::Deserialize;
use serde_json::{Value, json};
use slidebox_core::{Metric, Move, Position, Puzzle};

use super::request::{Request, parse, read_moves};
use super::{Game, film, text};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    game: Request,
    /// Moves that go on from the position: a solution, or some that were taken back.
    #[serde(default)]
    ahead: Vec<String>,
    /// One from the start. If the position is on it, and nothing lies ahead, the rest of it does.
    #[serde(default)]
    solution: Vec<String>,
}

pub fn describe(body: &[u8]) -> Result<Value, String> {
    let Line { game, ahead, solution } = parse(body)?;
    let game @ Game { puzzle, position, .. } = &Game::of(&game)?;
    let solution = steps(puzzle, &read_moves(&solution)?);
    let mut ahead = read_moves(&ahead)?;
    if ahead.is_empty() {
        ahead = steps_from(position, puzzle, &solution).to_vec();
    }
    let played = regrouped(puzzle, &game.moves);
    let all = [&played[..], &regrouped(puzzle, &ahead)].concat();
    let end = puzzle.verify(&all).map_err(text)?;
    // A hand can drag a piece round corners, whatever that costs.
    let mut reach = vec![Vec::new(); puzzle.pieces().len()];
    for played in position.legal_moves(&puzzle.clone().with_metric(Metric::Moves)) {
        puzzle.piece_index(&played.piece).into_iter().for_each(|piece| reach[piece].push(played.letters()));
    }
    Ok(json!({
        "state": game.state(),
        "here": puzzle.starting_from(position).to_string(),
        "reach": reach,
        "film": film(puzzle, &all),
        "at": played.len(),
        "solves": end.is_solved(),
        "joins": joins(puzzle, &steps(puzzle, &all), &solution),
    }))
}

/// The steps of `solution` after it last passes through `position`. There are none if it does not, or is no solution.
fn steps_from<'a>(position: &Position, puzzle: &Puzzle, solution: &'a [Move]) -> &'a [Move] {
    let mut along = puzzle.start();
    let mut passed = solution.len();
    for (index, step) in solution.iter().enumerate() {
        if along == *position {
            passed = index;
        }
        if along.try_play(puzzle, step).is_err() {
            return &[];
        }
    }
    if along.is_solved(puzzle) { &solution[passed..] } else { &[] }
}

/// Whether the steps that both end with are played from the same position. From another, there may be a shorter way.
fn joins(puzzle: &Puzzle, line: &[Move], solution: &[Move]) -> bool {
    let shared = line.iter().rev().zip(solution.iter().rev()).take_while(|(a, b)| a == b).count();
    let before =
        |steps: &[Move]| Some(puzzle.verify(&steps[..steps.len() - shared]).ok()?.position().clone());
    before(line) == before(solution)
}

fn steps(puzzle: &Puzzle, moves: &[Move]) -> Vec<Move> {
    regrouped(&puzzle.clone().with_metric(Metric::Steps), moves)
}

/// The same steps, as moves that each cost 1.
fn regrouped(puzzle: &Puzzle, moves: &[Move]) -> Vec<Move> {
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
