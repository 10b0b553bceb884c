//! Goals that come as a second arrangement of the pieces.

use crate::format::ParseErrorKind;
use crate::format::token::{Fault, Token};
use crate::{Cell, Puzzle};

/// Each piece must stand where the one with its label does in `arrangement`, which was read from `text`.
pub(super) fn by_label(puzzle: &Puzzle, arrangement: &Puzzle, text: Token) -> Result<Puzzle, Fault> {
    let start = (puzzle.rows, puzzle.cols);
    let goal = (arrangement.rows, arrangement.cols);
    if start != goal {
        return Err(text.first_line().fault(ParseErrorKind::GoalSize { start, goal }));
    }
    let builder =
        arrangement.pieces.iter().fold(puzzle.to_builder().without_objective(), |builder, piece| {
            builder.goal_on(piece.label(), piece.cells.clone())
        });
    builder.build().map_err(|error| text.first_line().fault(error))
}

/// Some piece of the right shape must cover each list of cells. Each comes with where it was written.
pub(super) fn by_shape<'a>(
    puzzle: &Puzzle,
    places: impl IntoIterator<Item = (Token<'a>, Vec<Cell>)>,
) -> Result<Puzzle, Fault> {
    let mut unaimed = Vec::from_iter(&puzzle.pieces);
    let mut aimed = puzzle.clone();
    let mut builder = puzzle.to_builder().without_objective().match_shape();
    for (place, cells) in places {
        let fits = unaimed.iter().position(|piece| piece.cells_at(cells[0]).as_ref() == Some(&cells));
        let piece =
            fits.ok_or_else(|| place.malformed("the board has no piece of this shape left for it"))?;
        builder = builder.goal_on(unaimed.remove(piece).label(), cells);
        aimed = builder.clone().build().map_err(|error| place.fault(error))?;
    }
    Ok(aimed)
}
