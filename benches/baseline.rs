//! The yardstick: breadth-first search as a textbook has it, on one thread, with arrays in a hash set.
//!
//! `baseline BOARD METRIC [MAX_DEPTH]` prints the sizes of the layers as a JSON list.

use std::collections::HashSet;
use std::error::Error;
use std::ops::ControlFlow;
use std::{env, fs};

use slidebox_core::Puzzle;
use slidebox_core::engine::{Board, PlacementId};

/// The placement of each piece, ascending.
type Position = Vec<PlacementId>;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [board, metric, rest @ ..] = &arguments[..] else {
        return Err("usage: baseline BOARD METRIC [MAX_DEPTH]".into());
    };
    let max_depth = rest.first().map_or(Ok(usize::MAX), |depth| depth.parse())?;
    let board = Board::new(&Puzzle::parse(&fs::read_to_string(board)?)?.with_metric(metric.parse()?));

    let mut start = board.start.clone();
    start.sort_unstable();
    let mut seen = HashSet::from([start.clone()]);
    let (mut layer, mut sizes) = (vec![start], vec![1]);
    while sizes.len() <= max_depth {
        let found = layer.iter().flat_map(|position| neighbours(&board, position));
        layer = found.filter(|position| !seen.contains(position) && seen.insert(position.clone())).collect();
        if layer.is_empty() {
            break;
        }
        sizes.push(layer.len());
    }
    println!("{sizes:?}");
    // Freeing millions of arrays is no part of the search.
    std::process::exit(0)
}

fn neighbours(board: &Board, position: &Position) -> Vec<Position> {
    let mut owners = vec![None; board.floor.len()];
    for &id in position {
        for &cell in &board[id].cells {
            owners[cell] = Some(id);
        }
    }
    let mut found = Vec::new();
    for (piece, &from) in position.iter().enumerate() {
        let is_free = |to: PlacementId| {
            board[to].cells.iter().all(|&cell| owners[cell].is_none_or(|owner| owner == from))
        };
        let _ = board.each_destination(from, is_free, |step, _| {
            let mut neighbour = position.clone();
            neighbour[piece] = step.to;
            neighbour.sort_unstable();
            found.push(neighbour);
            ControlFlow::<()>::Continue(())
        });
    }
    found
}
