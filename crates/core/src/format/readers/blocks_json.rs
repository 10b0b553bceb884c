//! The JSON of the npm package `klotski`: rectangles, of which the first must reach the escape point.

use crate::builder::check_size;
use crate::format::grid::rectangle;
use crate::format::json::Json;
use crate::format::token::Fault;
use crate::{Axis, BuildError, Builder, Cell, MAX_PIECES, Metric, Puzzle, Terrain};

pub(super) fn read(board: Json) -> Result<Puzzle, Fault> {
    let [name, blocks, size, escape, single_move] =
        board.fields(["name", "blocks", "boardSize", "escapePoint", "singleMove"])?;
    let (rows, cols) = size.map_or(Ok((5, 4)), Json::pair)?;
    let (row, col) = escape.map_or(Ok((3, 1)), Json::pair)?;
    check_size(rows, cols).map_err(|error| size.unwrap_or(board).0.fault(error))?;
    let blocks = blocks
        .ok_or_else(|| {
            board.0.malformed("this is no known format; a board in JSON has `blocks` or `pieces`")
        })?
        .items("a list of blocks")?;
    if !(1..=MAX_PIECES).contains(&blocks.len()) {
        return Err(board.0.fault(BuildError::PieceCount(blocks.len())));
    }
    let mut builder = Puzzle::builder(rows, cols).goal("0", Cell::new(row, col));
    if let Some(name) = name {
        builder = builder.name(name.get::<String>("a string")?);
    }
    if single_move.map_or(Ok(false), |value| value.get("`true` or `false`"))? {
        builder = builder.metric(Metric::Steps);
    }
    for (index, &block) in blocks.iter().enumerate() {
        builder = add_block(builder, index, block, (rows, cols))?;
    }
    builder.build().map_err(|error| {
        let culprit = match &error {
            BuildError::Overlap { second: label, .. } | BuildError::StartOnTerrain { label, .. } => {
                label.parse().ok().map(|index: usize| blocks[index])
            }
            BuildError::OffGrid(_) | BuildError::GoalOnWall { .. } => escape,
            _ => None,
        };
        culprit.unwrap_or(board).0.fault(error)
    })
}

/// A block is labelled with its index.
fn add_block(
    builder: Builder,
    index: usize,
    block: Json,
    (rows, cols): (usize, usize),
) -> Result<Builder, Fault> {
    let [Some(shape), Some(position), directions] = block.fields(["shape", "position", "directions"])? else {
        return Err(block.0.malformed("a block needs a `shape` and a `position`"));
    };
    let (height, width) = shape.pair()?;
    let (top, left) = position.pair()?;
    if height == 0 || width == 0 || top.saturating_add(height) > rows || left.saturating_add(width) > cols {
        return Err(block.0.malformed(format!("this block does not fit a board of {rows} by {cols}")));
    }
    let cells = rectangle(Cell::new(top, left), height, width);
    let mut ways =
        directions.map_or(Ok(vec![0, 1, 2, 3]), |ways| ways.numbers("a list of numbers from 0 to 3"))?;
    ways.sort_unstable();
    ways.dedup();
    let axis = match ways[..] {
        [0, 1, 2, 3] => Axis::Free,
        [0, 2] => Axis::Vertical,
        [1, 3] => Axis::Horizontal,
        [] if index > 0 => {
            return Ok(cells.into_iter().fold(builder, |builder, cell| builder.terrain(cell, Terrain::Wall)));
        }
        _ => {
            let cause =
                "every move must be one that can be undone, so `directions` takes [0, 2], [1, 3] or all four";
            return Err(directions.unwrap_or(block).0.malformed(cause));
        }
    };
    Ok(builder.piece_on(index.to_string(), cells).lock(index.to_string(), axis))
}
