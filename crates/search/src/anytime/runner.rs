//! Runs the beams of one puzzle, in whichever domain suits it and as wide as the memory allows.

use slidebox_bfs::runtime::Runtime;
use slidebox_bfs::{Halting, Limit};
use slidebox_core::engine::{Shift, Space};

use super::beam::{Beam, BeamResult, Direct};
use super::tiles::Tiles;
use crate::policy::portfolio::TURNS;

/// The beams of a round may take one part in this many of the budget. More would be taken from the proof.
const BUDGET_SHARE: u64 = 2;

pub struct Runner<'a> {
    pub runtime: Runtime<'a>,
    /// Without symmetry.
    pub space: &'a Space,
    pub tiles: Option<Tiles>,
    /// About how many moves a position has.
    pub branching: usize,
}

impl Runner<'_> {
    /// The widest beam that the memory allows.
    pub fn most_width(&self) -> usize {
        let bytes = Beam::bytes_per_position(self.space.board().start.len(), self.branching);
        let most = self.runtime.memory.limit() / BUDGET_SHARE / (TURNS * bytes) as u64;
        usize::try_from(most).unwrap_or(usize::MAX).max(1)
    }

    /// As much of `width` as the memory allows. With no solution yet, it takes wider beams to find one.
    pub fn affordable(&self, width: usize, has_solution: bool) -> Halting<usize> {
        let most = self.most_width();
        if width > most && !has_solution { Err(Limit::Memory.into()) } else { Ok(width.min(most)) }
    }

    /// Runs a direct beam from the end of `prefix`.
    pub fn direct(
        &self,
        settings: Direct,
        prefix: &[Shift],
        width: usize,
        max_depth: usize,
    ) -> Halting<BeamResult> {
        let mut start = self.space.board().sorted_start();
        Shift::apply_all(prefix, &mut start);
        match self.tiles.as_ref().filter(|tiles| tiles.are_distinct()) {
            Some(tiles) => tiles.search(self.runtime, self.space, &start, width, settings.seed),
            None => settings.search(self.runtime, self.space, &start, width, max_depth),
        }
    }
}
