//! Reachable positions drawn at random, each with its exact distance to the goal.

use std::ops::ControlFlow;
use std::sync::Arc;

use fastrand::Rng;
use slidebox_bfs::Halting;
use slidebox_bfs::store::Resources;
use slidebox_core::engine::{LANES, Space, mix};
use slidebox_core::{Move, Position};

use crate::retrograde::{DistanceTable, Entry};

/// A position with what is known of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sample {
    /// Where the pieces stand. Interchangeable pieces take their labels in reading order.
    pub position: Position,
    /// The length of its shortest solution, if it has one.
    pub length: Option<usize>,
    /// Each move that begins a shortest solution.
    pub best_moves: Vec<Move>,
}

pub type Receiver<'a> = &'a mut dyn FnMut(Sample) -> ControlFlow<()>;

pub fn draw(resources: Resources, space: &Space, count: usize, seed: u64, receive: Receiver) -> Halting<()> {
    let (table, _lease) = DistanceTable::new(resources, space, &|_| true)?;
    let table = Arc::new(table);
    let _sorted = resources.memory.reserve(table.len() * 8 * space.width())?;
    let keys = table.sorted_keys();
    let mut rng = Rng::with_seed(mix(seed));
    for first in (0..count).step_by(LANES) {
        resources.stop.poll()?;
        let mut drawn = space.keys();
        // A `u64` is drawn, so that every machine draws the same.
        drawn.extend((first..count).take(LANES).map(|_| &keys[rng.u64(..keys.len() as u64) as usize]));
        let mut positions = Vec::new();
        space.decode_each(drawn.as_slice(), |_, ids| positions.push(space.board().position(ids)));
        for position in positions {
            let entry = Entry::own(&table, &position).expect("it was drawn from the table");
            let sample = Sample { length: entry.length(), best_moves: entry.best_moves(), position };
            if receive(sample).is_break() {
                return Ok(());
            }
        }
    }
    Ok(())
}
