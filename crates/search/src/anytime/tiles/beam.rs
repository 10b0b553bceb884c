//! Solves distinct tiles by a beam. Where that stalls, an outer line is placed and the beam goes on with the rest.

use fastrand::Rng;
use slidebox_bfs::Halting;
use slidebox_bfs::runtime::Runtime;
use slidebox_core::engine::{PlacementId, Shift, Space};

use super::Tiles;
use super::domain::{TileDomain, Weights};
use crate::anytime::beam::{Beam, BeamResult, Penalty, log_uniform};

/// Fitted by an evolution strategy, to the lengths that narrow beams find on random 48-puzzles.
const WEIGHTS: Weights = Weights {
    distance: 0.7,
    distance_squared: 0.26,
    offset_squared: 0.48,
    rim: 0.5,
    contact: 0.75,
    stretch: 0.3,
    inversion: 1.05,
    conflict: 8.8,
};
/// Each beam varies those by up to this factor.
const SPREAD: f32 = 1.25;
/// The layers without progress after which a beam has stalled, for each row and each column.
const PATIENCE: usize = 4;

/// On a larger board the last misplaced tiles lie far apart, and a beam finds them only if its blanks spread out.
const SMALL_BOARD: usize = 64;
const BLANK_PENALTY: Penalty = Penalty::new(3.0, 0.01);

impl Tiles {
    /// Whether there is one blank, and no tile has a choice of homes.
    pub fn are_distinct(&self) -> bool {
        let count = |class| self.start.iter().filter(|&&other| other == class).count();
        count(None) == 1 && self.goal.iter().all(|&class| count(class) == 1)
    }

    /// Searches from the ascending placements `start`, with beams of this width.
    pub fn search(
        &self,
        runtime: Runtime,
        space: &Space,
        start: &[PlacementId],
        width: usize,
        seed: u64,
    ) -> Halting<BeamResult> {
        let mut rng = Rng::with_seed(seed);
        let forward = self.starting_at(space.board(), start);
        // From the other end it is another puzzle with the same solutions, and so a fresh chance.
        let is_whole_goal = self.goal.iter().flatten().count() == start.len();
        let goes_backward = is_whole_goal && rng.bool();
        let tiles = if goes_backward { forward.reversed() } else { forward };
        let mut result = tiles.run_beams(runtime, width, &mut rng)?;
        if goes_backward {
            result.path = Shift::reversed_path(&result.path);
        }
        Ok(result)
    }

    fn run_beams(mut self, runtime: Runtime, width: usize, rng: &mut Rng) -> Halting<BeamResult> {
        let weights = varied(rng);
        let mut beam = Beam::new(width, PATIENCE * (self.rows + self.cols), rng.u64(..));
        if self.start.len() > SMALL_BOARD {
            beam.penalties[0] = BLANK_PENALTY;
        }
        let lines = self.lines(self.home());
        let mut path = Vec::new();
        let mut work = 0;
        for placed in 0..lines.len() {
            let mut domain = TileDomain::new(&self, &weights, &lines[..placed].concat(), runtime.memory)?;
            let row = domain.row(&self.start);
            let stage = beam.run(runtime, &mut domain, &row)?;
            self.play(&stage.path);
            path.extend(&stage.path);
            work += stage.work + domain.table_work();
            if stage.to_go == 0 {
                let kept_all = stage.kept_all && placed == 0;
                return Ok(BeamResult { path, is_finished: true, kept_all, work, ..stage });
            }
            let steps = self.place_lines(placed + 1).unwrap_or_default();
            self.play(&steps);
            path.extend(steps);
        }
        let is_finished =
            self.goal.iter().zip(&self.start).all(|(wanted, tile)| wanted.is_none() || wanted == tile);
        Ok(BeamResult {
            path,
            is_finished,
            to_go: (!is_finished).into(),
            kept_all: false,
            died_out: false,
            work,
        })
    }

    fn reversed(self) -> Self {
        Self { start: self.goal, goal: self.start, ..self }
    }

    /// Moves its start along `path`.
    fn play(&mut self, path: &[Shift]) {
        let cells = self.start.len();
        for shift in path {
            self.start.swap(shift.from.0 as usize % cells, shift.to.0 as usize % cells);
        }
    }
}

fn varied(rng: &mut Rng) -> Weights {
    let mut vary = |weight: f32| weight * log_uniform(rng, SPREAD.recip(), SPREAD);
    Weights {
        distance: vary(WEIGHTS.distance),
        distance_squared: vary(WEIGHTS.distance_squared),
        offset_squared: vary(WEIGHTS.offset_squared),
        rim: vary(WEIGHTS.rim),
        contact: vary(WEIGHTS.contact),
        stretch: vary(WEIGHTS.stretch),
        inversion: vary(WEIGHTS.inversion),
        conflict: vary(WEIGHTS.conflict),
    }
}
