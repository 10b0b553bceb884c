//! The colours and marks by which a piece is known to belong to a door. A hero's exit has neither.

use slidebox_core::{Cell, Door, Puzzle};

/// One colour, for a picture and for a terminal. Black text reads well on each.
#[derive(Clone, Copy)]
pub struct Colour {
    pub css: &'static str,
    pub ansi: u8,
}

pub const NO_DOOR: Colour = Colour { css: "#c4c7cc", ansi: 250 };

const DIGITS: [&str; 10] = ["1", "2", "3", "4", "5", "6", "7", "8", "9", "0"];
const NAMES: [&str; 10] =
    ["red", "blue", "yellow", "green", "purple", "orange", "cyan", "pink", "lime", "brown"];
const COLOURS: [Colour; 10] = [
    Colour { css: "#f28b82", ansi: 210 },
    Colour { css: "#7fb8f0", ansi: 111 },
    Colour { css: "#f7dd63", ansi: 221 },
    Colour { css: "#72cf97", ansi: 78 },
    Colour { css: "#c5a3f0", ansi: 141 },
    Colour { css: "#f5a94f", ansi: 215 },
    Colour { css: "#8be3e3", ansi: 123 },
    Colour { css: "#f7b9dc", ansi: 218 },
    Colour { css: "#c3d963", ansi: 149 },
    Colour { css: "#c7a583", ansi: 180 },
];

fn all(puzzle: &Puzzle) -> &[Door] {
    if puzzle.has_doors() { puzzle.doors() } else { &[] }
}

/// The door that `cell` is part of.
pub fn at(puzzle: &Puzzle, cell: Cell) -> Option<&Door> {
    puzzle.door_at(cell).filter(|_| puzzle.has_doors())
}

/// The doors of the piece with this index. It has the colour of the first.
pub fn of(puzzle: &Puzzle, piece: usize) -> impl Iterator<Item = &Door> {
    puzzle.doors_of(piece).filter(|_| puzzle.has_doors())
}

/// Their marks, as one word.
pub fn marks(puzzle: &Puzzle, piece: usize) -> String {
    let marks: Vec<_> = of(puzzle, piece).map(|door| &door.mark[..]).collect();
    marks.join(if marks.iter().all(|mark| mark.chars().count() == 1) { "" } else { "," })
}

/// A digit or a colour's name has the same colour on every board. Other marks take the colours that those leave.
pub fn colour(puzzle: &Puzzle, door: &Door) -> Colour {
    let fixed = |door: &Door| {
        (0..COLOURS.len())
            .find(|&index| DIGITS[index] == door.mark || NAMES[index].eq_ignore_ascii_case(&door.mark))
    };
    let is_spare = |&index: &usize| all(puzzle).iter().all(|other| fixed(other) != Some(index));
    let earlier = all(puzzle).iter().filter(|other| fixed(other).is_none() && other.mark < door.mark).count();
    let spare = || (0..COLOURS.len()).filter(is_spare).nth(earlier);
    COLOURS[fixed(door).or_else(spare).unwrap_or(earlier % COLOURS.len())]
}

/// The marks that an editor offers: the puzzle's own that are no digits, and then every digit.
pub fn palette(puzzle: &Puzzle) -> Vec<(String, Colour)> {
    let others = all(puzzle).iter().filter(|door| !DIGITS.contains(&&door.mark[..]));
    let others = others.map(|door| (door.mark.clone(), colour(puzzle, door)));
    others.chain(DIGITS.map(str::to_owned).into_iter().zip(COLOURS)).collect()
}
