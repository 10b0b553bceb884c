//! Takes each solution as soon as any thread finds it, so that none is lost to a limit.

use parking_lot::Mutex;
use slidebox_bfs::Halting;
use slidebox_bfs::runtime::Stop;
use slidebox_core::engine::{Shift, Space};

use super::shorten::merge;
use crate::solution::{Bounds, Solution};

pub struct Receiver<'a, 'b> {
    space: &'a Space,
    stop: &'a Stop<'a>,
    bounds: Mutex<&'a mut Bounds<'b>>,
}

impl<'a, 'b> Receiver<'a, 'b> {
    pub fn new(space: &'a Space, stop: &'a Stop<'a>, bounds: &'a mut Bounds<'b>) -> Self {
        Self { space, stop, bounds: Mutex::new(bounds) }
    }

    pub fn offer(&self, path: &[Shift]) -> Halting<()> {
        let board = self.space.board();
        debug_assert!(Solution::replayed(board, path).is_some(), "a wrong path for\n{}", board.puzzle);
        self.bounds.lock().offer(path)
    }

    /// If a limit comes while it is being merged, the path is offered as it is.
    pub fn merge_and_offer(&self, path: &[Shift]) -> Halting<Vec<Shift>> {
        let merged = merge(self.space, path.to_vec(), self.stop);
        self.offer(merged.as_deref().unwrap_or(path))?;
        merged
    }
}
