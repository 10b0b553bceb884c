//! Random boards that mix every rule.

use std::num::NonZeroUsize;
use std::ops::Range;

use fastrand::Rng;
use proptest::prelude::*;
use slidebox_core::engine::Board;
use slidebox_core::{Axis, Builder, Cell, Direction, Metric, Move, Position, Puzzle, Terrain};

const SHAPES: [&[(usize, usize)]; 12] = [
    &[(0, 0)],
    &[(0, 0)],
    &[(0, 0)],
    &[(0, 0), (0, 1)],
    &[(0, 0), (1, 0)],
    &[(0, 0), (1, 0)],
    &[(0, 0), (0, 1), (1, 0), (1, 1)],
    &[(0, 0), (1, 0), (1, 1)],
    &[(0, 1), (1, 0), (1, 1)],
    &[(0, 0), (0, 2)],
    &[(0, 0), (1, 1)],
    &[(0, 0), (0, 2), (1, 0), (1, 1), (1, 2)],
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Size {
    Small,
    /// Small, below a sealed room of about this many cells.
    BelowRoom(usize),
    /// From 65 to 169 cells, with one free piece and one locked.
    Open,
}

#[derive(Clone, Copy, PartialEq)]
enum Ending {
    GoalOrExit,
    Doors,
}

/// Small boards with a goal or an exit. A third are mirror-symmetric.
pub fn puzzles() -> impl Strategy<Value = Puzzle> {
    any::<u64>().prop_map(|seed| generate(seed, Size::Small, Ending::GoalOrExit))
}

/// Boards whose keys and bitboards must be wide, and whose pieces often move across the end of a word.
pub fn wide_puzzles() -> impl Strategy<Value = Puzzle> {
    (any::<u64>(), wide_sizes()).prop_map(|(seed, size)| generate(seed, size, Ending::GoalOrExit))
}

/// Small boards with up to three doors. A piece may have any of them, or none.
pub fn door_puzzles() -> impl Strategy<Value = Puzzle> {
    any::<u64>().prop_map(|seed| generate(seed, Size::Small, Ending::Doors))
}

pub fn wide_door_puzzles() -> impl Strategy<Value = Puzzle> {
    (any::<u64>(), wide_sizes()).prop_map(|(seed, size)| generate(seed, size, Ending::Doors))
}

fn wide_sizes() -> impl Strategy<Value = Size> {
    let rooms = [8, 20, 56, 60, 62, 120, 124, 126, 250, 500].map(Size::BelowRoom);
    prop::sample::select([&rooms[..], &[Size::Open; 3]].concat())
}

fn generate(seed: u64, size: Size, ending: Ending) -> Puzzle {
    let mut rng = Rng::with_seed(seed);
    loop {
        if let Some(puzzle) = attempt(&mut rng, size, ending) {
            return puzzle;
        }
    }
}

struct Draft {
    rows: Range<usize>,
    cols: usize,
    symmetric: bool,
    taken: Vec<Cell>,
}

impl Draft {
    fn random_cell(&self, rng: &mut Rng) -> Cell {
        Cell { row: rng.usize(self.rows.clone()), col: rng.usize(..self.cols) }
    }

    /// Takes the cells and, on a symmetric board, their image. Returns the groups that it took.
    fn claim(&mut self, mut cells: Vec<Cell>) -> Vec<Vec<Cell>> {
        if cells
            .iter()
            .any(|cell| cell.row >= self.rows.end || cell.col >= self.cols || self.taken.contains(cell))
        {
            return Vec::new();
        }
        let mut image: Vec<_> =
            cells.iter().map(|cell| Cell { col: self.cols - 1 - cell.col, ..*cell }).collect();
        cells.sort();
        image.sort();
        let groups = match image {
            _ if !self.symmetric || image == cells => vec![cells],
            _ if image.iter().any(|cell| cells.contains(cell)) => Vec::new(),
            _ => vec![cells, image],
        };
        self.taken.extend(groups.concat());
        groups
    }
}

fn attempt(rng: &mut Rng, size: Size, ending: Ending) -> Option<Puzzle> {
    let is_open = size == Size::Open;
    let (rows, cols) =
        if is_open { (rng.usize(6..=13), rng.usize(12..=13)) } else { (rng.usize(1..=5), rng.usize(2..=5)) };
    let sealed_rows = if let Size::BelowRoom(cells) = size { cells / cols + 1 } else { 0 };
    let mut draft = Draft {
        rows: sealed_rows..sealed_rows + rows,
        cols,
        symmetric: !is_open && rng.u8(..3) == 0,
        taken: Vec::new(),
    };
    let mut builder = Puzzle::builder(rows + sealed_rows, cols).metric(rng.choice([
        Metric::Steps,
        Metric::Slides,
        Metric::Moves,
    ])?);
    if rng.bool() {
        builder = builder.max_slide(NonZeroUsize::new(rng.usize(1..=3))?);
    }
    let has_exit = ending == Ending::GoalOrExit && rng.u8(..4) == 0;
    let doors = if ending == Ending::Doors { claim_doors(rng, &mut draft) } else { Vec::new() };
    for (terrain, count) in [
        (Terrain::Exit, if has_exit { 3 } else { 0 }),
        (Terrain::Wall, if is_open { 7 } else { 2 }),
        (Terrain::Gate, 2),
    ] {
        for _ in 0..rng.usize(..=count) {
            for cell in draft.claim(vec![draft.random_cell(rng)]).concat() {
                builder = builder.terrain(cell, terrain);
            }
        }
    }
    let (mut labels, spare) = (Vec::new(), rng.usize(2..=5));
    for _ in 0..30 {
        let corner = draft.random_cell(rng);
        let shape = rng.choice(SHAPES)?;
        if draft.taken.len() + shape.len() + spare > rows * cols + 1 || is_open && labels.len() == 2 {
            continue;
        }
        let axis = rng
            .choice([Axis::Horizontal, Axis::Vertical])
            .filter(|_| if is_open { labels.len() == 1 } else { rng.u8(..8) == 0 });
        for cells in draft.claim(
            shape.iter().map(|&(row, col)| Cell { row: corner.row + row, col: corner.col + col }).collect(),
        ) {
            let label = format!("p{}", labels.len());
            builder = builder.piece_on(&label, cells);
            if let Some(axis) = axis {
                builder = builder.lock(&label, axis);
            }
            labels.push(label);
        }
    }
    let builder = seal_room(builder, sealed_rows, cols);
    rng.shuffle(&mut labels);
    if ending == Ending::Doors {
        add_doors(rng, builder, &labels, doors)
    } else if has_exit {
        builder.hero(labels.first()?).build().ok()
    } else {
        add_goal(rng, builder, &labels, &draft)
    }
}

fn claim_doors(rng: &mut Rng, draft: &mut Draft) -> Vec<Vec<Cell>> {
    let mut doors = Vec::new();
    for _ in 0..rng.usize(1..=3) {
        let Cell { row, col } = draft.random_cell(rng);
        let is_upright = rng.bool();
        let cell = |nth| if is_upright { Cell::new(row + nth, col) } else { Cell::new(row, col + nth) };
        doors.extend(draft.claim((0..rng.usize(1..=3)).map(cell).collect()));
    }
    doors
}

/// Nearly all of these have several pieces to let out, each of which could leave the empty board.
fn add_doors(
    rng: &mut Rng,
    mut builder: Builder,
    labels: &[String],
    doors: Vec<Vec<Cell>>,
) -> Option<Puzzle> {
    for (mark, cells) in doors.into_iter().enumerate() {
        builder = builder.door(mark.to_string(), cells, labels.iter().filter(|_| rng.u8(..5) < 3));
    }
    let puzzle = builder.build().ok().filter(Puzzle::has_doors)?;
    let is_plain = puzzle.leavers().count() < 2 || Board::new(&puzzle).trapped_piece().is_some();
    (!is_plain || rng.u8(..60) == 0).then_some(puzzle)
}

/// Fills the rows above a wall with pieces of many classes, none of which can move.
fn seal_room(mut builder: Builder, rows: usize, cols: usize) -> Builder {
    let cells: Vec<_> = (0..rows).flat_map(|row| (0..cols).map(move |col| Cell { row, col })).collect();
    let (mut room, wall) = cells.split_at(cells.len().saturating_sub(cols));
    for &cell in wall {
        builder = builder.terrain(cell, Terrain::Wall);
    }
    for index in 0.. {
        if room.is_empty() {
            break;
        }
        let (piece, rest) = room.split_at((1 + index % 7).min(room.len()));
        builder = builder.piece_on(format!("s{index}"), piece.to_vec());
        room = rest;
    }
    builder
}

fn wander(rng: &mut Rng, puzzle: &Puzzle, position: &mut Position, labels: &[String]) -> Option<()> {
    for _ in 0..600 {
        let step = Move { piece: rng.choice(labels)?.clone(), path: vec![rng.choice(Direction::ALL)?] };
        let _ = position.try_play(puzzle, &step);
    }
    Some(())
}

/// Aims some pieces at where a random walk leaves them, or now and then anywhere at all.
fn add_goal(rng: &mut Rng, mut builder: Builder, labels: &[String], draft: &Draft) -> Option<Puzzle> {
    let chosen = labels.get(..rng.choice([1, 1, 2, 3, labels.len().max(1)])?)?;
    let mut probe = builder.clone();
    let plain = builder.clone().build().ok()?;
    let piece = |label| &plain.pieces()[plain.piece_index(label).unwrap()];
    for label in chosen {
        probe = probe.goal_on(label, piece(label).cells().to_vec());
    }
    let probe = probe.build().ok()?;
    let mut position = probe.start();
    wander(rng, &probe, &mut position, labels)?;
    let anywhere = rng.u8(..3) == 0;
    for label in chosen {
        let anchor =
            if anywhere { draft.random_cell(rng) } else { position.anchor(plain.piece_index(label)?) };
        builder = builder.goal_on(label, piece(label).cells_at(anchor)?);
    }
    // Another goal: the mirror image of the first, or some of its pieces somewhere else.
    for _ in 0..rng.usize(..6).saturating_sub(3) {
        builder = builder.or();
        if draft.symmetric {
            let first = builder.clone().build().ok()?;
            for target in first.goals().first().into_iter().flatten() {
                let cells = first.pieces()[target.piece].cells_at(target.anchor)?;
                let image = cells.iter().map(|cell| Cell { col: draft.cols - 1 - cell.col, ..*cell });
                builder = builder.goal_on(first.pieces()[target.piece].label(), image);
            }
        } else {
            wander(rng, &probe, &mut position, labels)?;
            for label in chosen.iter().skip(rng.usize(..chosen.len())).take(rng.usize(1..=labels.len())) {
                builder = builder
                    .goal_on(label, piece(label).cells_at(position.anchor(plain.piece_index(label)?))?);
            }
        }
    }
    match rng.u8(..6) {
        0 => builder = builder.match_shape(),
        1 => {
            let twins = labels.iter().filter(|label| piece(label).class() == piece(&labels[0]).class());
            builder = builder.alike(twins.take(2));
        }
        _ => {}
    }
    builder.build().ok().filter(|puzzle| !puzzle.start().is_solved(puzzle) || rng.u8(..20) == 0)
}
