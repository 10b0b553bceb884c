//! Lists one shortest solution for each distinct last position.

use std::ops::ControlFlow;

use slidebox_bfs::store::{Positions, Resources};
use slidebox_bfs::{Backtrace, Bfs, Halting, Paths};
use slidebox_core::engine::{Keys, Space};

use crate::Stats;
use crate::proof::at_start::is_plainly_unsolvable;
use crate::solution::{Solution, Solutions};

pub type Receiver<'a> = &'a mut dyn FnMut(Solution, &Stats) -> ControlFlow<()>;

pub fn list(resources: Resources, space: &Space, receive: Receiver) -> Halting<()> {
    if is_plainly_unsolvable(space.board()) {
        return Ok(());
    }
    let mut bfs = Bfs::new(resources, Positions::solving(space), &Keys::of(&space.start()))?;
    loop {
        for ending in bfs.finished() {
            resources.stop.poll()?;
            let backtrace = Backtrace::new(&bfs, Keys::of(ending), Paths::One)?;
            let solution = Solutions::along(space, backtrace, resources.workers)?.first();
            if receive(solution, &resources.stats()).is_break() {
                return Ok(());
            }
        }
        if bfs.advance(None)?.is_break() {
            return Ok(());
        }
    }
}
