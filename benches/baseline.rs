//! The yardstick: breadth-first search as a textbook has it, on one thread, with arrays in a hash set.
//!
//! `baseline BOARD METRIC [MAX_DEPTH]` prints the sizes of the layers as a JSON list.

use std::collections::HashSet;
use std::error::Error;
use std::{env, fs};

use slidebox_core::Puzzle;
use slidebox_core::engine::{Atlas, PlacementId, Reach};

/// The placement of each piece, ascending.
type Position = Vec<PlacementId>;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [board, metric, rest @ ..] = &arguments[..] else {
        return Err("usage: baseline BOARD METRIC [MAX_DEPTH]".into());
    };
    let max_depth = rest.first().map_or(Ok(usize::MAX), |depth| depth.parse())?;
    let atlas = Atlas::new(&Puzzle::parse(&fs::read_to_string(board)?)?.with_metric(metric.parse()?));

    let mut start = atlas.start.clone();
    start.sort_unstable();
    let mut seen = HashSet::from([start.clone()]);
    let (mut layer, mut sizes) = (vec![start], vec![1]);
    while sizes.len() <= max_depth {
        let found = layer.iter().flat_map(|position| neighbours(&atlas, position));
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

fn neighbours(atlas: &Atlas, position: &Position) -> Vec<Position> {
    let mut owners = vec![None; atlas.floor.len()];
    for &id in position {
        for &cell in &atlas.placement(id).cells {
            owners[cell] = Some(id);
        }
    }
    let (mut found, mut reached) = (Vec::new(), Vec::new());
    for (piece, &from) in position.iter().enumerate() {
        let is_free = |&to: &PlacementId| {
            atlas.placement(to).cells.iter().all(|&cell| owners[cell].is_none_or(|owner| owner == from))
        };
        let step = |at: PlacementId, way: usize| atlas.placement(at).steps[way].filter(is_free);
        reached.clear();
        reached.push(from);
        if let Reach::Line(limit) = atlas.reach {
            for way in 0..4 {
                reached.extend(std::iter::successors(step(from, way), |&at| step(at, way)).take(limit));
            }
        } else {
            let mut next = 0;
            while let Some(&at) = reached.get(next) {
                for to in (0..4).filter_map(|way| step(at, way)) {
                    if !reached.contains(&to) {
                        reached.push(to);
                    }
                }
                next += 1;
            }
        }
        for &to in &reached[1..] {
            let mut neighbour = position.clone();
            neighbour[piece] = to;
            neighbour.sort_unstable();
            found.push(neighbour);
        }
    }
    found
}
