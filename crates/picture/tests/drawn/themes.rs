//! Dresses a board as an app might.

use std::io::Cursor;

use fastrand::Rng;
use image::codecs::jpeg::JpegEncoder;
use image::{ImageFormat, RgbImage};
use slidebox_picture::Corners;

use crate::boards::Board;
use crate::painter::{Area, Colour, Painter, between, lighter};

#[derive(Clone, Copy, PartialEq)]
enum Surface {
    Flat,
    Grain,
    Bevel,
    Lettered,
    Portrait,
    Vehicle,
    // These were kept out of the tuning.
    Glossy,
    Outlined,
    Studded,
    Speckled,
}

const USUAL: [Surface; 6] =
    [Surface::Vehicle, Surface::Flat, Surface::Grain, Surface::Bevel, Surface::Lettered, Surface::Portrait];
const OTHERS: [Surface; 4] = [Surface::Glossy, Surface::Outlined, Surface::Studded, Surface::Speckled];
const RED: Colour = [215.0, 35.0, 35.0];

/// A colour that is well apart from each of these.
fn colour_unlike(others: &[Colour], rng: &mut Rng) -> Colour {
    let is_apart = |own: &Colour| {
        others.iter().all(|other| (0..3).map(|part| (own[part] - other[part]).abs()).sum::<f32>() > 130.0)
    };
    std::iter::repeat_with(|| [0; 3].map(|_| between(rng, 15.0, 240.0))).find(is_apart).unwrap()
}

/// The file, and where the board is in it.
pub fn screenshot(board: &Board, has_other_theme: bool, rng: &mut Rng) -> (Vec<u8>, Corners) {
    let short = between(rng, 280.0, 800.0);
    let long = short * between(rng, 1.35, 2.1);
    let is_upright = rng.u8(..5) > 0;
    let [width, height] = if is_upright { [short, long] } else { [long, short] };
    let [cols, rows] = board.size.map(|cells| cells as f32);
    let cell = (width / cols).min(0.85 * height / rows) * between(rng, 0.62, 0.93);
    let left = (width - cols * cell) * if is_upright { 0.5 } else { between(rng, 0.2, 0.8) };
    let top = (height - rows * cell) * between(rng, 0.35, 0.65);
    let grid = Area([left, top, cols * cell, rows * cell]);

    let mut painter = Painter(RgbImage::new(width as u32, height as u32));
    let floor = colour_unlike(&[RED], rng);
    paint_surroundings(&mut painter, Area([0.0, 0.0, width, height]), grid, cell, rng);
    paint_floor(&mut painter, board, grid, floor, rng);
    let surface = if has_other_theme {
        OTHERS[rng.usize(..OTHERS.len())]
    } else {
        USUAL[rng.usize(..USUAL.len() - 1) + usize::from(board.is_klotski())]
    };
    paint_pieces(&mut painter, board, grid, (floor, surface), rng);

    let mut file = Cursor::new(Vec::new());
    match rng.u8(..5) {
        0 => painter.0.write_to(&mut file, ImageFormat::Png),
        1 => painter.0.write_to(&mut file, ImageFormat::WebP),
        _ => painter.0.write_with_encoder(JpegEncoder::new_with_quality(&mut file, rng.u8(45..95))),
    }
    .unwrap();
    (
        file.into_inner(),
        [left / width..(left + cols * cell) / width, top / height..(top + rows * cell) / height],
    )
}

fn paint_surroundings(painter: &mut Painter, screen: Area, grid: Area, cell: f32, rng: &mut Rng) {
    let paper = colour_unlike(&[], rng);
    let [slope, grain] = [between(rng, -40.0, 40.0), between(rng, -6.0, 8.0).max(0.0)];
    painter.paint(screen.inset(-2.0), 0.0, [1.0, 1.0], |x, y| {
        lighter(paper, slope * y / screen.0[3] + grain * (x * 0.7).sin() * (x * 0.13).sin())
    });
    painter.fill(screen.part([0.0, 0.0, 1.0, 0.03]), 0.0, colour_unlike(&[paper], rng));
    let button = colour_unlike(&[paper], rng);
    let ink = colour_unlike(&[button], rng);
    for is_above in [true, false] {
        let [apart, high] = [between(rng, 0.35, 0.9) * cell, between(rng, 0.5, 1.4) * cell];
        let bar = Area([
            grid.0[0],
            if is_above { grid.0[1] - apart - high } else { grid.0[1] + grid.0[3] + apart },
            grid.0[2],
            high,
        ]);
        let count = rng.usize(1..=5) as f32;
        for nth in 0..count as usize {
            let area = bar.part([nth as f32 / count, 0.0, 1.0 / count, 1.0]).inset(0.06 * cell);
            painter.fill(area, 0.15 * cell, button);
            painter.scribble(area.part([0.2, 0.3, 0.6, 0.4]), ink, rng);
        }
    }
}

fn paint_floor(painter: &mut Painter, board: &Board, grid: Area, floor: Colour, rng: &mut Rng) {
    let [cols, rows] = board.size.map(|cells| cells as f32);
    let cell = grid.0[2] / cols;
    let padded = grid.inset(-between(rng, 0.0, 0.08) * cell);
    let rim = between(rng, 0.05, 0.25) * cell;
    painter.fill(padded.inset(-rim), 0.2 * cell, colour_unlike(&[floor], rng));
    if rng.bool() && !board.is_klotski() {
        let lane = board.pieces[0][1] as f32;
        painter.fill(
            Area([padded.0[0] + padded.0[2] - 1.0, grid.0[1] + lane * cell, rim + 2.0, cell]),
            0.0,
            floor,
        );
    }
    let [slope, pattern] = [between(rng, -14.0, 14.0), between(rng, 5.0, 22.0)];
    let kind = rng.u8(..5);
    let shade = |x: f32, y: f32| {
        let [col, row] = [x + padded.0[0] - grid.0[0], y + padded.0[1] - grid.0[1]].map(|at| at / cell);
        let is_on_line = [col, row].iter().any(|at| (at - at.round()).abs() < 0.02);
        let is_dark =
            (col.clamp(0.0, cols - 0.01) as u8 + row.clamp(0.0, rows - 0.01) as u8).is_multiple_of(2);
        let extra = match kind {
            0 if is_on_line => pattern,
            1 if is_dark => -pattern / 2.0,
            _ => 0.0,
        };
        lighter(floor, slope * row / rows + extra)
    };
    painter.paint(padded, 0.08 * cell, [1.0, 1.0], shade);
}

fn paint_pieces(
    painter: &mut Painter,
    board: &Board,
    grid: Area,
    (floor, surface): (Colour, Surface),
    rng: &mut Rng,
) {
    let cell = grid.0[2] / board.size[0] as f32;
    let [gap, radius] = [between(rng, 0.02, 0.08) * cell, between(rng, 0.02, 0.22) * cell];
    let area = |&[col, row, width, height]: &[usize; 4]| {
        Area([col, row, width, height].map(|cells| cells as f32 * cell))
            .moved(grid.0[0], grid.0[1])
            .inset(gap)
    };
    if rng.bool() {
        let [across, down] = [between(rng, 0.0, 0.05) * cell, between(rng, 0.0, 0.08) * cell];
        for piece in &board.pieces {
            painter.paint(area(piece).moved(across, down), radius, [0.1 * cell, 0.45], |_, _| [0.0; 3]);
        }
    }
    // Among many colours the goal piece is red. Among cars of one, it may be any other.
    let is_motley = rng.u8(..3) == 0;
    let not_red = |rng: &mut Rng| {
        let colours = std::iter::repeat_with(|| colour_unlike(&[floor, RED], rng));
        colours.into_iter().find(|[red, green, blue]| red - green.max(*blue) < 110.0).unwrap()
    };
    let usual = not_red(rng);
    let own = if is_motley || rng.bool() { RED } else { colour_unlike(&[floor, usual], rng) };
    for (index, piece) in board.pieces.iter().enumerate() {
        let colour = match index {
            0 => own,
            _ if is_motley => not_red(rng),
            _ => lighter(usual, between(rng, -4.0, 4.0)),
        };
        paint_piece(painter, area(piece), [cell, radius], (colour, surface), rng);
    }
}

fn paint_piece(
    painter: &mut Painter,
    area: Area,
    [cell, radius]: [f32; 2],
    (colour, surface): (Colour, Surface),
    rng: &mut Rng,
) {
    let [.., width, height] = area.0;
    let phase = between(rng, 0.0, 100.0);
    let shade = |x: f32, y: f32| {
        let across = phase + if width > height { y } else { x } / cell;
        let from_rim = x.min(y).min(width - x).min(height - y) / cell;
        let by = match surface {
            Surface::Grain => 9.0 * (across * 47.0).sin() + 7.0 * (across * 19.0 + (x + y) / cell).sin(),
            Surface::Bevel if from_rim < 0.08 => {
                if x.min(y) / cell <= from_rim {
                    40.0
                } else {
                    -40.0
                }
            }
            Surface::Glossy => {
                45.0 * (0.5 - y / height) + if y / cell < 0.25 && from_rim > 0.08 { 25.0 } else { 0.0 }
            }
            Surface::Outlined if from_rim < 0.05 => -90.0,
            Surface::Speckled => 22.0 * ((x * 12.9898 + y * 78.233 + phase).sin() * 43_758.5).fract(),
            _ => 0.0,
        };
        lighter(colour, by)
    };
    painter.paint(area, radius, [1.0, 1.0], shade);
    let middle = Area([area.0[0] + width / 2.0, area.0[1] + height / 2.0, 0.0, 0.0]);
    match surface {
        Surface::Lettered => painter.scribble(middle.inset(-0.18 * cell), colour_unlike(&[colour], rng), rng),
        Surface::Portrait => {
            for _ in 0..14 {
                let [wide, high] = [between(rng, 0.15, 0.5), between(rng, 0.15, 0.5)];
                let blot = area.inset(0.06 * cell).part([
                    rng.f32() * (1.0 - wide),
                    rng.f32() * (1.0 - high),
                    wide,
                    high,
                ]);
                painter.paint(blot, cell, [0.08 * cell, 0.8], {
                    let paint = colour_unlike(&[], rng);
                    move |_, _| paint
                });
            }
        }
        Surface::Vehicle => {
            for [from, long] in [[0.17, 0.1], [0.52, 0.16]] {
                let window = if width > height { [from, 0.12, long, 0.76] } else { [0.12, from, 0.76, long] };
                painter.fill(area.part(window), 0.05 * cell, lighter(colour, -110.0));
            }
        }
        Surface::Studded => {
            let [cols, rows] = [width, height].map(|side| (side / cell).round());
            for nth in 0..(cols * rows) as usize {
                let [col, row] = [nth % cols as usize, nth / cols as usize].map(|cells| cells as f32 + 0.5);
                painter.fill(
                    area.part([col / cols, row / rows, 0.0, 0.0]).inset(-0.17 * cell),
                    cell,
                    lighter(colour, 28.0),
                );
            }
        }
        _ => {}
    }
}
