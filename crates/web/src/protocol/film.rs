//! Moves as the player in a page shows them: where each piece glides, an arrow for that, and plain words.

use serde_json::{Value, json};
use slidebox_core::{Direction, Move, Puzzle};
use slidebox_draw::{Scene, centre};

/// How far each side of an arrow's head reaches back and out.
const BARB: i64 = 10;

/// A frame for each move.
pub fn film(puzzle: &Puzzle, moves: &[Move]) -> Value {
    let frames = Scene::new(puzzle).glides(moves).into_iter().zip(moves).map(|(glide, played)| {
        json!({
            "piece": glide.piece,
            "stops": glide.stops,
            "leaves": glide.out.is_some(),
            "out": glide.out,
            "text": played.to_string(),
            "words": in_words(played, glide.out.is_some()),
            "arrow": arrow(centre(puzzle.pieces()[glide.piece].cells()), &glide.stops),
        })
    });
    frames.collect()
}

/// As in `g down 2, then left`.
fn in_words(played: &Move, leaves: bool) -> String {
    let straight = |steps: &[Direction]| {
        let way = match steps[0] {
            Direction::Up => "up",
            Direction::Down => "down",
            Direction::Left => "left",
            Direction::Right => "right",
        };
        if steps.len() > 1 { format!("{way} {}", steps.len()) } else { way.to_owned() }
    };
    let straights: Vec<_> = played.path.chunk_by(|a, b| a == b).map(straight).collect();
    format!("{} {}{}", played.piece, straights.join(", then "), if leaves { " and out" } else { "" })
}

/// An SVG path through the `stops` of a piece whose middle starts at `centre`.
fn arrow(centre: (i64, i64), stops: &[(i64, i64)]) -> String {
    let mut points: Vec<_> = stops.iter().map(|stop| (centre.0 + stop.0, centre.1 + stop.1)).collect();
    let (first, second) = (points[0], points[1]);
    // It starts clear of the label.
    points[0] = (first.0 + (second.0 - first.0) / 3, first.1 + (second.1 - first.1) / 3);
    let before = points[points.len() - 2];
    let (x, y) = points[points.len() - 1];
    let across = BARB * (x - before.0).signum();
    let down = BARB * (y - before.1).signum();
    let head = [(x - across - down, y - down - across), (x, y), (x - across + down, y - down + across)];
    let line =
        |points: &[(i64, i64)]| points.iter().map(|(x, y)| format!("{x},{y}")).collect::<Vec<_>>().join("L");
    format!("M{}M{}", line(&points), line(&head))
}
