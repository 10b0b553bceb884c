//! The ways in which a description can fail to be a puzzle.

use super::{MAX_CELLS, MAX_GOALS, MAX_PIECES};
use crate::text::printable;
use crate::{Cell, Terrain};

/// Why a [`Builder`](super::Builder) does not describe a puzzle. Strings are piece labels.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant is documented by its message")]
pub enum BuildError {
    #[error("the board is {rows} by {cols}; it must have from 1 to {MAX_CELLS} cells")]
    Size { rows: usize, cols: usize },
    #[error("the board has {0} pieces; it must have from 1 to {MAX_PIECES}")]
    PieceCount(usize),
    #[error("the {field} holds a control character; remove it")]
    UnprintableText { field: &'static str },
    #[error("`{}` cannot be a label: {why}", printable(label))]
    BadLabel { label: String, why: &'static str },
    #[error("two pieces are labelled `{0}`; give each its own label")]
    DuplicateLabel(String),
    #[error("piece `{0}` has no cells")]
    EmptyPiece(String),
    #[error("cell {0} is off the board; rows and columns count from 0")]
    OffGrid(Cell),
    #[error("pieces `{first}` and `{second}` overlap at {cell}")]
    Overlap { first: String, second: String, cell: Cell },
    #[error("piece `{label}` may not start on the {terrain} at {cell}")]
    StartOnTerrain { label: String, terrain: Terrain, cell: Cell },
    #[error("there is no piece `{}` at the start; check the label and its case", printable(.0))]
    UnknownPiece(String),
    #[error("piece `{0}` is locked to two axes; choose one, or draw it as a wall")]
    ConflictingLocks(String),
    #[error("piece `{0}` has another shape in the goal; draw it as it is at the start")]
    GoalShape(String),
    #[error("the goal puts piece `{label}` on the wall at {cell}; move one of them")]
    GoalOnWall { label: String, cell: Cell },
    #[error("the goal puts both `{first}` and `{second}` on {cell}")]
    GoalOverlap { first: String, second: String, cell: Cell },
    #[error("piece `{0}` has two goals; keep one")]
    DuplicateGoal(String),
    #[error("the board has both a goal and an exit; keep one")]
    GoalAndExit,
    #[error("the board has an exit but no hero; name the piece that must leave, as in `hero: b`")]
    ExitWithoutHero(Cell),
    #[error("hero `{0}` has no exit to leave by; draw one with `@`")]
    HeroWithoutExit(String),
    #[error("`{first}` and `{other}` cannot be alike: they differ in shape, axis or doors")]
    NotAlike { first: String, other: String },
    #[error("piece `{0}` is listed as alike twice; put its whole group in one list")]
    AlikeTwice(String),
    #[error("hero `{0}` cannot be alike another piece: it alone may leave")]
    AlikeHero(String),
    #[error("the board has more than {MAX_GOALS} goals to choose from")]
    GoalCount,
    #[error("the board has doors, and also a goal, an exit or a hero; keep one way to solve it")]
    DoorsAndObjective,
    #[error("door `{0}` is not drawn; put its mark on the cells that its pieces leave by")]
    DoorNotDrawn(String),
    #[error("`{0}` marks both a door and a piece; change one of them")]
    MarkIsLabel(String),
    #[error("doors `{first}` and `{second}` overlap at {cell}")]
    DoorOverlap { first: String, second: String, cell: Cell },
    #[error("no door is for any piece; name some after the mark, as in `door: 1 a b`")]
    DoorsWithoutPieces,
}
