//! Clears a board with doors by searching for the next piece out, again and again.
//!
//! Every other move can be undone, and a piece that has left is in nobody's way. So letting any piece out never
//! spoils a level, and the first of these searches that runs dry proves that it has no solution.

use std::sync::Arc;

use slidebox_bfs::store::{Problem, Resources, Tally};
use slidebox_bfs::{Backtrace, Bfs, Halting, Paths};
use slidebox_core::engine::{Expander, KeySlice, Keys, PlacementId, Shift, Space};
use slidebox_core::{Metric, Move};

use crate::policy::effort::work_with_doors;

/// How far it has come.
pub enum Verdict {
    Cleared(Vec<Move>),
    Unsolvable,
    NotYet,
}

pub struct Clearing<'a> {
    resources: Resources<'a>,
    /// In the metric `moves`, where the next piece is nearest.
    space: Space,
    path: Vec<Shift>,
    /// Where that leads, ascending.
    position: Vec<PlacementId>,
    /// The search from there.
    stage: Option<Bfs<'a>>,
    work: u64,
}

/// The positions with the same pieces. One is finished if any can leave.
struct NextOut(Space);

impl Problem for NextOut {
    fn expander(&self) -> Box<dyn Expander> {
        self.0.expander()
    }

    fn tally(&self, keys: KeySlice, tally: &mut Tally) {
        tally.positions += keys.len() as u64;
        let mut mover = self.0.mover();
        self.0.select(keys, |batch| mover.any_leaving(batch), &mut tally.finished);
    }

    fn weight(&self) -> u64 {
        self.0.board().start.len() as u64
    }

    fn needs_paths(&self) -> bool {
        true
    }
}

impl<'a> Clearing<'a> {
    pub fn new(resources: Resources<'a>, space: &Space) -> Self {
        let puzzle = &space.board().puzzle;
        let space = match puzzle.metric() {
            Metric::Moves => space.clone(),
            _ => Space::new(&puzzle.clone().with_metric(Metric::Moves)),
        };
        let position = space.board().sorted_start();
        Self { resources, space, path: Vec::new(), position, stage: None, work: 0 }
    }

    /// Goes on for as long as its work in all is within `allowance`.
    pub fn run(&mut self, allowance: u64) -> Halting<Verdict> {
        let board = Arc::clone(self.space.board());
        loop {
            while let Some(&departure) = board.departures(&self.position).first() {
                self.play(departure);
            }
            if self.space.finishes(&self.position) {
                let moves = board.narrate(self.path.iter().copied());
                return Ok(Verdict::Cleared(moves.expect("a search makes only legal moves")));
            }
            let mut bfs = self.stage.take().map_or_else(|| self.begin_stage(), Ok)?;
            while bfs.finished().is_empty() {
                let work_per_position =
                    work_with_doors(bfs.branching(), board.start.len(), self.space.width());
                let work = self.work + bfs.frontier() * work_per_position;
                if work > allowance {
                    self.stage = Some(bfs);
                    return Ok(Verdict::NotYet);
                }
                self.work = work;
                if bfs.advance(None)?.is_break() {
                    return Ok(Verdict::Unsolvable);
                }
            }
            self.follow(&bfs)?;
        }
    }

    fn begin_stage(&self) -> Halting<Bfs<'a>> {
        let seed = self.space.encode(&self.position);
        Bfs::over(self.resources, Arc::new(NextOut(self.space.clone())), KeySlice::of(&seed))
    }

    /// Plays the moves to the first finished position.
    fn follow(&mut self, bfs: &Bfs) -> Halting<()> {
        let end = Keys::of(bfs.finished().at(0));
        let backtrace = Backtrace::new(bfs, end, Paths::One)?;
        let mut keys = self.space.keys();
        keys.extend(backtrace.layers.iter().flatten());
        for shift in self.space.shifts(keys.as_slice()) {
            self.play(shift);
        }
        Ok(())
    }

    fn play(&mut self, shift: Shift) {
        shift.apply(&mut self.position);
        self.path.push(shift);
    }
}
