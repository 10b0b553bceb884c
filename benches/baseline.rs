//! The yardstick: a careful plain breadth-first search, on one thread, with a byte for each piece in a hash set.
//!
//! `baseline BOARD METRIC [MAX_DEPTH]` prints the sizes of the layers as a JSON list.

use std::error::Error;
use std::ops::ControlFlow;
use std::{env, fs, mem};

use hashbrown::HashSet;
use slidebox_core::Puzzle;
use slidebox_core::engine::{Board, CellSet, PlacementId};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [board, metric, rest @ ..] = &arguments[..] else {
        return Err("usage: baseline BOARD METRIC [MAX_DEPTH]".into());
    };
    let max_depth = rest.first().map_or(Ok(usize::MAX), |depth| depth.parse())?;
    let board = Board::new(&Puzzle::parse(&fs::read_to_string(board)?)?.with_metric(metric.parse()?));
    let sizes = match (board.floor.len(), board.start.len()) {
        (..=128, ..=16) => count::<16>(&board, max_depth),
        (..=128, ..=32) => count::<32>(&board, max_depth),
        _ => return Err("the baseline takes at most 128 cells and 32 pieces".into()),
    };
    println!("{sizes:?}");
    Ok(())
}

/// A position has each piece's place among the placements of its class, ascending within the class.
fn count<const N: usize>(board: &Board, max_depth: usize) -> Vec<usize> {
    let cells: Vec<CellSet<2>> = board.each().map(|(id, _)| board.covered(&[id])).collect();
    let around: Vec<_> = (board.placements.iter())
        .map(|placement| placement.steps.iter().flatten().fold(CellSet::EMPTY, |all, &to| all | cells[to]))
        .collect();
    let ids = board.sorted_start();
    let firsts: Vec<_> = ids.iter().map(|&id| board.classes[board[id].class].first().0).collect();
    let class_of = |piece: usize| {
        firsts.partition_point(|&it| it < firsts[piece])..firsts.partition_point(|&it| it <= firsts[piece])
    };
    let classes: Vec<_> = (0..ids.len()).map(class_of).collect();
    let start: [u8; N] =
        std::array::from_fn(|piece| ids.get(piece).map_or(0, |id| (id.0 - firsts[piece]) as u8));

    let (mut seen, mut layer, mut sizes) = (HashSet::<_>::from([start]), vec![start], vec![1]);
    while sizes.len() <= max_depth {
        for position in mem::take(&mut layer) {
            let ids =
                || firsts.iter().zip(position).map(|(first, place)| PlacementId(first + u32::from(place)));
            let occupied = ids().fold(CellSet::EMPTY, |all, id| all | cells[id]);
            for (piece, from) in ids().enumerate().filter(|&(_, id)| around[id] - occupied != CellSet::EMPTY)
            {
                let is_free = |to: PlacementId| cells[to].is_disjoint(occupied - cells[from]);
                let _ = board.each_destination(from, is_free, |step, _| {
                    let mut neighbour = position;
                    neighbour[piece] = (step.to.0 - firsts[piece]) as u8;
                    neighbour[classes[piece].clone()].sort_unstable();
                    layer.extend(seen.insert(neighbour).then_some(neighbour));
                    ControlFlow::<()>::Continue(())
                });
            }
        }
        if layer.is_empty() {
            break;
        }
        sizes.push(layer.len());
    }
    sizes
}
