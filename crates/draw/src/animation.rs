//! A solution as a picture that plays itself. It needs only CSS, so it also plays inside `<img>`.

use std::fmt::Write;

use slidebox_core::{Move, Puzzle};

use super::Scene;
use super::document::document;

const LEAST_WIDTH: usize = 260;
/// In seconds: one cell of a move, the pause after each move, and the rest at each end.
const STEP: f64 = 0.2;
const PAUSE: f64 = 0.12;
const REST: f64 = 1.5;

pub fn animation(name: &str, summary: &str, puzzle: &Puzzle, moves: &[Move]) -> String {
    let scene = Scene::new(puzzle);
    let glides = scene.glides(moves);
    let steps: usize = moves.iter().map(|played| played.path.len()).sum();
    let total = 2.0 * REST + steps as f64 * STEP + moves.len() as f64 * PAUSE;
    let mut tracks = vec![String::new(); puzzle.pieces().len()];
    let mut time = REST;
    let mut frame = |piece: usize, time: f64, (x, y), opacity: f64| {
        write!(
            tracks[piece],
            "{:.4}%{{transform:translate({x}px,{y}px);opacity:{opacity}}}",
            100.0 * time / total
        )
        .ok();
    };
    let mut ends = vec![None; puzzle.pieces().len()];
    for glide in &glides {
        for (index, &stop) in glide.stops.iter().enumerate() {
            time += if index > 0 { STEP } else { 0.0 };
            frame(glide.piece, time, stop, 1.0);
            ends[glide.piece] = Some((stop, 1.0));
        }
        if let Some(out) = glide.out {
            frame(glide.piece, time + STEP, out, 0.0);
            ends[glide.piece] = Some((out, 0.0));
        }
        time += PAUSE;
    }
    for (piece, (stop, opacity)) in ends.iter().enumerate().filter_map(|(piece, end)| Some((piece, (*end)?)))
    {
        frame(piece, total, stop, opacity);
    }

    let prefix = scene.prefix(moves);
    let mut style = String::new();
    let mut pieces = String::new();
    for (index, track) in tracks.iter().enumerate() {
        pieces += &scene.piece(index, &format!("class=\"{prefix}{index}\""));
        if !track.is_empty() {
            writeln!(style, ".{prefix}{index}{{animation:{prefix}{index} {total:.2}s ease-in-out infinite}}@keyframes {prefix}{index}{{{track}}}").ok();
        }
    }
    let style = format!(
        "<style>\n{style}@media (prefers-reduced-motion:reduce){{g{{animation:none!important}}}}\n</style>\n"
    );
    framed(name, summary, &scene, &(style + &pieces))
}

/// The board alone, at its start.
pub fn still(name: &str, summary: &str, puzzle: &Puzzle) -> String {
    let scene = Scene::new(puzzle);
    framed(name, summary, &scene, &scene.pieces())
}

fn framed(name: &str, summary: &str, scene: &Scene, pieces: &str) -> String {
    let (width, height) = scene.size();
    let room = width.max(LEAST_WIDTH);
    let body = format!("<g transform=\"translate({})\">\n{}</g>\n", (room - width) / 2, scene.with(pieces));
    document(name, summary, (room, height), &body)
}
