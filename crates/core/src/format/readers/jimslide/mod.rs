//! The commands of the solver `js2`, a line each. A place is `(x,y)`, the column first.
//!
//! ```text
//! xsize: 3                ! a comment
//! ysize: 2
//! piece: 1 (0,0) (1,0)    ! a type of piece, as offsets
//! put: 1 (0,0) 'a'        ! one of them, perhaps with a label
//! win: 1 (1,1)            ! where some piece of that type must end
//! ```

mod command;

use std::collections::BTreeMap;

use self::command::Command;
use crate::builder::check_size;
use crate::format::ParseErrorKind::{DuplicateKey, Inexpressible, UnknownKey};
use crate::format::grid::{as_label, nth_label};
use crate::format::token::{Fault, Token};
use crate::{Axis, Builder, Cell, MAX_PIECES, Puzzle, Terrain};

/// A type of piece.
#[derive(Default)]
struct Kind {
    offsets: Vec<(i32, i32)>,
    /// Along x, and along y.
    is_locked: [bool; 2],
    /// The label and the cells of each piece.
    pieces: Vec<(String, Vec<Cell>)>,
    wins: usize,
}

pub fn looks_like(text: Token) -> bool {
    text.lines()
        .any(|line| line.split_once(':').is_some_and(|(key, _)| key.text.eq_ignore_ascii_case("xsize")))
}

pub(super) fn read(text: Token) -> Result<Puzzle, Fault> {
    let is_known =
        |line: &Token| !matches!(Command::parse(*line), Err(Fault { kind: UnknownKey { .. }, .. }));
    // A title need not be marked as a comment, unless it could be a command with a slip in it.
    let lines = text.lines().skip_while(|line| !is_known(line) && !line.text.contains('('));
    let commands: Vec<_> =
        lines.filter_map(|line| Command::parse(line).transpose()).collect::<Result<_, _>>()?;
    let all = |keys: &'static [&str]| commands.iter().filter(move |command| keys.contains(&command.key));
    let size = |key: &'static [&str]| match all(key).collect::<Vec<_>>()[..] {
        [command] => command.arguments().map(|[size]| size.max(0) as usize),
        [_, second, ..] => Err(second.line.fault(DuplicateKey(key[0].to_owned()))),
        [] => Err(text.first_line().malformed(format!("the board has no `{}`", key[0]))),
    };
    let rows = size(&["ysize"])?;
    let cols = size(&["xsize"])?;
    let place = commands.first().map_or(text, |it| it.line);
    check_size(rows, cols).map_err(|error| place.fault(error))?;

    let mut board = Board { rows, cols, kinds: BTreeMap::new(), is_taken: vec![false; rows * cols] };
    let mut builder =
        all(&["wall", "hwall", "vwall"]).try_fold(Puzzle::builder(rows, cols), |builder, command| {
            Ok(board
                .wall(command)?
                .into_iter()
                .fold(builder, |builder, cell| builder.terrain(cell, Terrain::Wall)))
        })?;
    all(&["piece"]).try_for_each(|command| board.define(command))?;
    all(&["lockx", "locky", "xstep", "ystep"]).try_for_each(|command| board.constrain(command))?;
    let labels: Vec<_> = all(&["put"]).take(MAX_PIECES).map(|command| command.label).collect();
    for (index, command) in all(&["put"]).enumerate() {
        if index == MAX_PIECES {
            return Err(command.line.malformed(format!("a board may have at most {MAX_PIECES} pieces")));
        }
        board.put(command, label(&labels, index))?;
    }
    for command in all(&["win"]) {
        builder = board.win(builder, command)?;
    }
    board
        .kinds
        .into_values()
        .fold(builder, |builder, kind| kind.add_to(builder))
        .build()
        .map_err(|error| place.fault(error))
}

/// The label that a piece was given, if it is its own, or else one that no piece was given.
fn label(labels: &[Option<&str>], index: usize) -> String {
    let is_own =
        |label: &&str| *label != "." && labels.iter().filter(|other| **other == Some(label)).count() == 1;
    let unused = (0..).map(nth_label).filter(|label| !labels.contains(&Some(label))).nth(index);
    labels[index].filter(is_own).map(|label| as_label(label).to_owned()).or(unused).unwrap_or_default()
}

struct Board {
    rows: usize,
    cols: usize,
    kinds: BTreeMap<i32, Kind>,
    /// By cell, whether a wall or a piece is there.
    is_taken: Vec<bool>,
}

impl Board {
    fn cells(&self, command: &Command, places: impl Iterator<Item = (i32, i32)>) -> Result<Vec<Cell>, Fault> {
        let cells = places.map(|(x, y)| {
            let is_inside = (0..self.cols as i32).contains(&x) && (0..self.rows as i32).contains(&y);
            let outside = || command.line.malformed(format!("({x},{y}) is off the board"));
            is_inside.then(|| Cell::new(y as usize, x as usize)).ok_or_else(outside)
        });
        cells.collect()
    }

    fn kind(&mut self, command: &Command, number: i32) -> Result<&mut Kind, Fault> {
        self.kinds
            .get_mut(&number)
            .ok_or_else(|| command.line.malformed(format!("no `piece` defines type {number}")))
    }

    /// The type of a `put` or a `win`, and the cells that it covers.
    fn footprint(&mut self, command: &Command) -> Result<(i32, Vec<Cell>), Fault> {
        let [number, x, y] = command.arguments()?;
        let offsets = self.kind(command, number)?.offsets.clone();
        Ok((number, self.cells(command, offsets.into_iter().map(|(dx, dy)| (x + dx, y + dy)))?))
    }

    fn wall(&mut self, command: &Command) -> Result<Vec<Cell>, Fault> {
        let cells = if command.key == "wall" {
            self.cells(command, [command.arguments::<2>()?.into()].into_iter())?
        } else {
            let [line, from, to] = command.arguments()?;
            let place = |along| if command.key == "hwall" { (along, line) } else { (line, along) };
            self.cells(command, (from.min(to)..=from.max(to)).map(place))?
        };
        // A wall that is there already needs no record, so the list of them stays short.
        Ok(cells.into_iter().filter(|&cell| self.take(cell)).collect())
    }

    /// Says whether the cell was free.
    fn take(&mut self, cell: Cell) -> bool {
        !std::mem::replace(&mut self.is_taken[cell.row * self.cols + cell.col], true)
    }

    fn define(&mut self, command: &Command) -> Result<(), Fault> {
        let (&number, rest) = command.numbers.split_first().ok_or_else(|| command.misshapen())?;
        let (pairs @ [_, ..], []) = rest.as_chunks() else { return Err(command.misshapen()) };
        let mut offsets: Vec<_> = pairs.iter().map(|&[x, y]| (x, y)).collect();
        offsets.sort_unstable_by_key(|&(x, y)| (y, x));
        offsets.dedup();
        let earlier = self.kinds.insert(number, Kind { offsets, ..Kind::default() });
        earlier.map_or(Ok(()), |_| Err(command.line.malformed(format!("type {number} is defined twice"))))
    }

    fn constrain(&mut self, command: &Command) -> Result<(), Fault> {
        if command.key.ends_with("step") {
            let rule = Inexpressible("`xstep` and `ystep` let a piece stop only at some cells");
            return if let [_, 1] = command.arguments()? { Ok(()) } else { Err(command.line.fault(rule)) };
        }
        let [number] = command.arguments()?;
        self.kind(command, number)?.is_locked[usize::from(command.key == "locky")] = true;
        Ok(())
    }

    fn put(&mut self, command: &Command, label: String) -> Result<(), Fault> {
        let (number, cells) = self.footprint(command)?;
        if let Some(cell) = cells.iter().find(|&&cell| !self.take(cell)) {
            return Err(command
                .line
                .malformed(format!("a wall or a piece is on ({},{}) already", cell.col, cell.row)));
        }
        self.kind(command, number)?.pieces.push((label, cells));
        Ok(())
    }

    fn win(&mut self, builder: Builder, command: &Command) -> Result<Builder, Fault> {
        if command.numbers.first() == Some(&0) {
            return Err(command.line.fault(Inexpressible("`win: 0` asks for a cell to be empty")));
        }
        let (number, cells) = self.footprint(command)?;
        let kind = self.kind(command, number)?;
        if kind.is_locked == [true; 2] && kind.pieces.iter().any(|(_, own)| *own == cells) {
            return Ok(builder);
        }
        let unaimed = kind.pieces.get(kind.wins).filter(|_| kind.is_locked != [true; 2]);
        let (label, _) = unaimed
            .ok_or_else(|| command.line.malformed(format!("no piece of type {number} is left to go here")))?;
        kind.wins += 1;
        Ok(builder.goal_on(label, cells))
    }
}

impl Kind {
    fn add_to(self, builder: Builder) -> Builder {
        let axis = match self.is_locked {
            [false, false] => Axis::Free,
            [true, false] => Axis::Vertical,
            [false, true] => Axis::Horizontal,
            [true, true] => {
                let cells = self.pieces.into_iter().flat_map(|(_, cells)| cells);
                return cells.fold(builder, |builder, cell| builder.terrain(cell, Terrain::Wall));
            }
        };
        let builder = builder.alike(self.pieces.iter().map(|(label, _)| label));
        self.pieces
            .into_iter()
            .fold(builder, |builder, (label, cells)| builder.piece_on(&label, cells).lock(label, axis))
    }
}
