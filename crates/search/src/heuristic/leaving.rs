//! The heuristic for boards whose pieces leave by doors.
//!
//! Each piece needs its own moves to get out of the empty board. In the metric `moves` that is one each, and if none
//! can leave now, the next move is one more.

use slidebox_bfs::store::HValues;
use slidebox_core::engine::{KeySlice, LANES, Reach, Space};

use super::distances::Distances;

pub fn moves_to_leave(space: &Space) -> HValues {
    let space = space.clone();
    let distances = Distances::in_moves(space.board());
    Box::new(move |keys: KeySlice| {
        let board = space.board();
        let slots = (0..board.classes.len()).filter(|&class| board.classes[class].has_door);
        let slots: Vec<_> = slots.flat_map(|class| space.slots(class)).collect();
        let mut mover = (board.reach == Reach::Anywhere).then(|| space.mover());
        let mut values = Vec::with_capacity(keys.len());
        space.decode_batches(keys, |keys, batch| {
            let mut sums = [0_u32; LANES];
            for &slot in &slots {
                for (sum, &id) in sums.iter_mut().zip(batch.slot(slot)) {
                    *sum += u32::from(distances.of(id));
                }
            }
            let stuck = mover.as_mut().map_or(0, |mover| !mover.any_leaving(batch));
            // The last piece's last move comes after the finished position.
            let value = |lane: usize| sums[lane] - 1 + (stuck >> lane & 1) as u32;
            values.extend((0..keys.len()).map(|lane| value(lane).min(u32::from(u16::MAX / 2)) as u16));
        });
        values
    })
}
