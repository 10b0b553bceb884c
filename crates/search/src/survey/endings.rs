//! Lists one shortest solution for each distinct last position.

use std::ops::ControlFlow;

use slidebox_core::engine::{Keys, Space};

use crate::Stats;
use crate::bfs::{Backtrace, Bfs, Paths};
use crate::error::Halting;
use crate::solve::{Solution, Solutions, is_plainly_unsolvable};
use crate::store::{Positions, Resources};

pub type Receiver<'a> = &'a mut dyn FnMut(Solution, &Stats) -> ControlFlow<()>;

pub fn list(resources: Resources, space: &Space, receive: Receiver) -> Halting<()> {
    let Resources { memory, stop, .. } = resources;
    if is_plainly_unsolvable(space.board()) {
        return Ok(());
    }
    let mut bfs = Bfs::new(resources, Positions::solving(space), Keys::of(&space.start()));
    loop {
        for ending in bfs.finished() {
            let backtrace = Backtrace::new(&bfs, Keys::of(ending), bfs.depth(), Paths::One, memory)?;
            let solution = Solutions::along(space, backtrace, stop)?.first();
            if receive(solution, &resources.stats()).is_break() {
                return Ok(());
            }
        }
        if bfs.advance(None)?.is_break() {
            return Ok(());
        }
    }
}
