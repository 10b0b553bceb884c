//! All that the page needs of a board before the first move: its pictures, its text, and a draft to edit.

use serde::Deserialize;
use serde_json::{Value, json};
use slidebox_core::{Move, Puzzle};
use slidebox_draw::{Scene, centre};
use slidebox_search::text::obstruction;

use super::draft::Draft;
use super::{Game, advice, text};

/// Enough to make a puzzle of a solved board, and few enough for a quick proof.
const SHUFFLE_MOVES: usize = 48;
const MOST_GOAL_PICTURES: usize = 4;

#[derive(Deserialize)]
struct Request {
    /// Makes a board that starts solved start somewhere else.
    #[serde(default)]
    shuffle: bool,
}

pub fn open(body: &[u8]) -> Result<Value, String> {
    let Game { puzzle, notes, .. } = Game::read_wording(body, advice::error_for_page)?;
    let Request { shuffle } = serde_json::from_slice(body).map_err(text)?;
    let puzzle = &if shuffle && puzzle.start().is_solved(&puzzle) { shuffled(&puzzle) } else { puzzle };
    let scene = Scene::new(puzzle);
    // The board itself shows a goal of one piece.
    let shows_goals = puzzle.goals().iter().any(|targets| targets.len() > 1);
    let goals = puzzle.goals().iter().filter(|_| shows_goals).take(MOST_GOAL_PICTURES);
    let pieces =
        puzzle.pieces().iter().map(|piece| json!({"label": piece.label(), "centre": centre(piece.cells())}));
    let mut sentences = advice::notes_for_page(&notes);
    sentences
        .extend(puzzle.objective().and_then(|_| obstruction(puzzle)).map(|reason| reason.replace('`', "")));
    Ok(json!({
        "text": puzzle.to_string(),
        "svg": scene.standalone(),
        "goals": goals.map(|targets| scene.goal(targets)).collect::<Vec<_>>(),
        "pieces": pieces.collect::<Vec<_>>(),
        "solvable": puzzle.objective().is_some(),
        "note": sentences.join(" "),
        "draft": Draft::of(puzzle),
    }))
}

/// The end of a random walk, which is the same every time.
fn shuffled(puzzle: &Puzzle) -> Puzzle {
    let mut position = puzzle.start();
    let mut last = None::<Move>;
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..SHUFFLE_MOVES {
        let mut moves = position.legal_moves(puzzle);
        moves.retain(|next| last.as_ref().is_none_or(|last| last.piece != next.piece));
        // Drawn from a `u32`, so that every machine draws the same.
        let next = moves.get(rng.u32(..moves.len().max(1) as u32) as usize);
        last = next.filter(|next| position.try_play(puzzle, next).is_ok()).cloned();
    }
    puzzle.starting_from(&position)
}
