//! A solution as a picture that plays itself. It needs only CSS, so it also plays inside `<img>`.

use std::fmt::Write;

use slidebox_core::{Move, Puzzle};

use super::{Scene, document, escaped, heading};

const MARGIN: usize = 16;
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
    let (mut tracks, mut time) = (vec![String::new(); puzzle.pieces().len()], REST);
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
            let opacity = if glide.leaves && index + 1 == glide.stops.len() { 0.0 } else { 1.0 };
            frame(glide.piece, time, stop, opacity);
            ends[glide.piece] = Some((stop, opacity));
        }
        time += PAUSE;
    }
    for (piece, (stop, opacity)) in ends.iter().enumerate().filter_map(|(piece, end)| Some((piece, (*end)?)))
    {
        frame(piece, total, stop, opacity);
    }

    let (mut style, mut pieces) = (String::new(), String::new());
    for (index, track) in tracks.iter().enumerate() {
        pieces += &scene.piece(index, &format!("class=\"p{index}\""));
        if !track.is_empty() {
            writeln!(style, ".p{index}{{animation:p{index} {total:.2}s ease-in-out infinite}}@keyframes p{index}{{{track}}}").ok();
        }
    }
    let (board_width, board_height) = scene.size();
    let (room, top) = (board_width.max(LEAST_WIDTH), 44);
    let body = format!(
        "<style>\n{style}@media (prefers-reduced-motion:reduce){{g{{animation:none!important}}}}\n</style>\n{}\
         <g transform=\"translate({} {top})\">\n{}</g>\n<text x=\"{MARGIN}\" y=\"{}\" font-size=\"14\">{}</text>\n",
        heading(name, (MARGIN, 30), 20, room),
        MARGIN + (room - board_width) / 2,
        scene.with(&pieces),
        top + board_height + 24,
        escaped(summary),
    );
    document(name, (room + 2 * MARGIN, top + board_height + 38), &body)
}
