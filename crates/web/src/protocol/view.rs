//! All that the page shows of a game, derived from the player's moves and the solutions that are known.

use std::cmp::Reverse;

use serde::Deserialize;
use serde_json::{Value, json};
use slidebox_core::{Metric, Move, Position, Puzzle};

use super::request::{Request, parse, read_moves};
use super::ways::{Solution, Way, regrouped, ways_from};
use super::{Game, film, text};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct State {
    game: Request,
    /// The player's own moves that can be redone.
    ahead: Vec<String>,
    solutions: Vec<Solution>,
    hinted: bool,
}

pub fn derive(body: &[u8]) -> Result<Value, String> {
    let State { game, ahead, solutions, hinted } = parse(body)?;
    let Game { puzzle, position, moves, .. } = &Game::of(&game)?;
    let played = regrouped(puzzle, moves);
    let is_solved = position.is_solved(puzzle);
    let ways = if is_solved { Vec::new() } else { ways_from(puzzle, position, &solutions) };
    let is_shown = |ways: &[Way]| ways.iter().any(|way| solutions[way.solution].shown);
    let cost = |way: &Way| Sequel::new(puzzle, &played, &way.moves).cost();
    let best = ways.iter().min_by_key(|way| (way.moves.len(), cost(way), Reverse(way.solution)));

    let ahead = match best {
        Some(way) if is_shown(&ways) => way.moves.clone(),
        Some(way) if hinted => way.moves[..1].to_vec(),
        _ => read_moves(&ahead)?,
    };
    let sequel = Sequel::new(puzzle, &played, &ahead);
    let all = [&played[..], &sequel.moves].concat();
    let mut frames = film(puzzle, &all);
    if sequel.continues {
        frames[played.len()]["continues"] = true.into();
    }
    let way = best.map(|best| {
        let sequel = Sequel::new(puzzle, &played, &best.moves);
        let is_fewest =
            |ways: &[Way]| ways.iter().any(|way| way.is_proven && way.moves.len() == sequel.moves.len());
        // Halfway through a move, the proof is that of the position where the move began.
        let before = || Some(puzzle.verify(played.split_last()?.1).ok()?.position().clone());
        let was_fewest = || before().is_some_and(|before| is_fewest(&ways_from(puzzle, &before, &solutions)));
        json!({
            "solution": best.solution,
            "length": best.moves.len(),
            "cost": sequel.cost(),
            "continues": sequel.continues,
            "is_shortest": is_fewest(&ways) || sequel.continues && was_fewest(),
            "was_searched": ways.iter().any(|way| way.was_searched),
            "shown": is_shown(&ways),
        })
    });
    Ok(json!({
        "solved": is_solved,
        "here": puzzle.starting_from(position).to_string(),
        "reach": reach(puzzle, position),
        "film": frames,
        "at": played.len(),
        "solves": puzzle.verify(&all).map_err(text)?.is_solved(),
        "has_left_solution": !is_shown(&ways) && is_shown(&ways_from(puzzle, &puzzle.start(), &solutions)),
        "way": way,
    }))
}

/// Moves as they are counted after some that have been played.
struct Sequel {
    moves: Vec<Move>,
    /// Whether the first is the rest of the last that was played.
    continues: bool,
}

impl Sequel {
    fn new(puzzle: &Puzzle, played: &[Move], ahead: &[Move]) -> Self {
        let Some(last) = played.last() else {
            return Self { moves: regrouped(puzzle, ahead), continues: false };
        };
        let mut moves = regrouped(puzzle, &[std::slice::from_ref(last), ahead].concat());
        moves[0].path.drain(..last.path.len());
        let continues = !moves[0].path.is_empty();
        moves.drain(..usize::from(!continues));
        Self { moves, continues }
    }

    fn cost(&self) -> usize {
        self.moves.len() - usize::from(self.continues)
    }
}

/// The paths of each piece. A hand can drag one round corners, whatever that costs.
fn reach(puzzle: &Puzzle, position: &Position) -> Vec<Vec<String>> {
    let mut reach = vec![Vec::new(); puzzle.pieces().len()];
    for played in position.legal_moves(&puzzle.clone().with_metric(Metric::Moves)) {
        puzzle.piece_index(&played.piece).into_iter().for_each(|piece| reach[piece].push(played.letters()));
    }
    reach
}
