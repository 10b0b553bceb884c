//! All that the page needs of a board before the first move: its pictures, its text, and a draft to edit.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::{Value, json};
use slidebox_core::{BoardTexts, Format, Move, Piece, Puzzle, Terrain};
use slidebox_draw::{Scene, grid};
use slidebox_search::text::obstruction;

use super::draft::Draft;
use super::request::{NO_BOARD, Request, parse};
use super::{Game, advice};

/// Enough to make a puzzle of a solved board, and few enough for a quick proof.
const SHUFFLE_MOVES: usize = 48;
const MOST_GOAL_PICTURES: usize = 4;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Opening {
    source: Request,
    /// Makes a board that starts solved start somewhere else.
    #[serde(default)]
    shuffle: bool,
    /// Which of the text's boards to open, from 0.
    #[serde(default)]
    level: usize,
}

/// The name of each board in a text, where it has one and can be read.
pub fn levels(body: &[u8]) -> Result<Value, String> {
    let source: Request = parse(body)?;
    Ok(source.boards()?.map(|board| board.parse().ok()?.name().map(str::to_owned)).collect())
}

pub fn open(body: &[u8]) -> Result<Value, String> {
    let Opening { source, shuffle, level } = parse(body)?;
    let board = source.boards()?.nth(level).ok_or(NO_BOARD)?;
    let Game { puzzle, notes, .. } = Game::at_start(&source, &board, advice::error_for_page)?;
    let puzzle = &if shuffle && puzzle.start().is_solved(&puzzle) { shuffled(&puzzle) } else { puzzle };
    let scene = Scene::new(puzzle);
    // The board itself shows a goal of one piece.
    let shows_goals = puzzle.goals().iter().any(|targets| targets.len() > 1);
    let goals = puzzle.goals().iter().filter(|_| shows_goals).take(MOST_GOAL_PICTURES);
    let labels: Vec<_> = puzzle.pieces().iter().map(Piece::label).collect();
    let mut sentences = advice::notes_for_page(&notes);
    sentences.extend(
        puzzle.objective().and_then(|_| obstruction(puzzle)).map(|reason| advice::with_quotes(&reason)),
    );
    Ok(json!({
        "text": puzzle.to_string(),
        "svg": scene.standalone(),
        "goals": goals.map(|targets| scene.goal(targets)).collect::<Vec<_>>(),
        "labels": labels,
        "alike": alike(puzzle),
        "solvable": puzzle.objective().is_some(),
        "note": sentences.join(" "),
        "other_goals": other_goals(puzzle),
        "draft": Draft::of(puzzle),
    }))
}

/// For numbered tiles that cannot reach their goal, the same start with each usual goal that they can.
fn other_goals(puzzle: &Puzzle) -> Vec<Value> {
    if puzzle.blank().is_none() || puzzle.objective().is_none() || obstruction(puzzle).is_none() {
        return Vec::new();
    }
    let rows = grid(puzzle, &puzzle.start(), |terrain| if terrain == Terrain::Floor { "0" } else { "#" });
    let text = rows.iter().map(|row| row.join(" ")).collect::<Vec<_>>().join("\n");
    let texts = || BoardTexts::new(text.as_bytes()).format(Format::Tiles);
    let goals = [
        (texts(), "with the blank last"),
        (texts().blank_first(), "with the blank first"),
        (texts().snail(), "in a spiral"),
    ];
    let offer = |(mut texts, words): (BoardTexts<_>, &str)| {
        let other = texts.next()?.parse().ok().filter(|other| obstruction(other).is_none())?;
        let other = other
            .to_builder()
            .name(puzzle.name().unwrap_or_default())
            .metric(puzzle.metric())
            .build()
            .ok()?;
        Some(json!({"words": format!("Aim for the tiles {words}"), "board": other.to_string()}))
    };
    goals.into_iter().filter_map(offer).collect()
}

/// The labels of each group of pieces that may take one another's places in a goal.
fn alike(puzzle: &Puzzle) -> Vec<Vec<&str>> {
    let pieces = puzzle.pieces();
    let classes: BTreeSet<_> =
        puzzle.goals().iter().flatten().map(|target| pieces[target.piece].class()).collect();
    let labels =
        |class| pieces.iter().filter(|piece| piece.class() == class).map(Piece::label).collect::<Vec<_>>();
    classes.into_iter().map(labels).filter(|group| group.len() > 1).collect()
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
