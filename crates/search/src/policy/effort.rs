//! Divides the work between a proof and the search for some solution.
//!
//! Work is counted, never timed, so a run repeats itself until a limit cuts it. The unit is what the level loop
//! spends on one word of one neighbour's key, which is of the order of ten nanoseconds.
//!
//! It matters whether there is a time limit, but never how long that is. So a run with more time does all that a run
//! with less did, and cannot lose its answer.

use crate::tuning::Tuning;

/// With a time limit, beams wait for only one part in this many of the head start, since the limit may be short.
const DEADLINE_HEAD_START_PARTS: u64 = 16;

/// Until the proof has done this many head starts, someone may well be waiting to take the first good answer.
const EARLY_HEAD_STARTS: u64 = 8;

/// How the search for some solution stands.
#[derive(Clone, Copy)]
pub struct Standing {
    pub lower: usize,
    pub upper: Option<usize>,
    /// Whether wider beams are still likely to find a shorter solution.
    pub is_improving: bool,
}

pub struct Effort {
    has_deadline: bool,
    head_start: u64,
    /// The proof's work so far, after each layer or table, with its lower bound then.
    history: Vec<(u64, usize)>,
    /// The work that the search for some solution has been granted.
    allowance: u64,
}

impl Effort {
    pub fn new(has_deadline: bool, tuning: &Tuning) -> Self {
        Self { has_deadline, head_start: tuning.head_start, history: Vec::new(), allowance: 0 }
    }

    pub fn proof_work(&self) -> u64 {
        self.history.last().map_or(0, |&(work, _)| work)
    }

    /// Records that the proof is about to do `work`, and gives the allowance for everything else.
    pub fn grant(&mut self, work: u64, standing: Standing) -> u64 {
        let total = self.proof_work() + work;
        self.history.push((total, standing.lower));
        let beyond = |head_start: u64| work.min(total.saturating_sub(head_start));
        let late = beyond(self.head_start);
        let early = beyond(self.head_start / DEADLINE_HEAD_START_PARTS) - late;
        let granted = self.early_share(standing) * early as f64 + self.share(standing) * late as f64;
        self.allowance += granted as u64;
        self.allowance
    }

    /// The work that beams get for each unit of the proof's, during the head start.
    fn early_share(&self, standing: Standing) -> f64 {
        match (self.has_deadline, standing.upper) {
            (false, _) => 0.0,
            (true, None) => 2.0,
            (true, Some(_)) => 0.5,
        }
    }

    /// The same after it.
    fn share(&self, Standing { lower, upper, is_improving }: Standing) -> f64 {
        let is_in_reach = upper.is_some_and(|upper| self.is_in_reach(upper));
        let pays = is_improving || upper.is_none();
        let is_early = self.proof_work() / EARLY_HEAD_STARTS < self.head_start;
        // The most that beams could still take off the solution. They are worth less as the proof closes in.
        let gap = upper.map_or(1.0, |upper| 1.0 - lower as f64 / upper.max(1) as f64);
        // A solution that is many times the lower bound is either poor, or far beyond any proof.
        let excess = upper.map_or(0.0, |upper| upper as f64 / lower.max(1) as f64 - 3.0);
        // With a deadline that the proof will miss, the solution is the answer.
        match (self.has_deadline, is_in_reach) {
            (true, false) if pays => 12.0,
            (true, false) => 3.0,
            (true, true) => 0.5,
            (false, false) if pays && is_early => gap.min(0.9).max(excess.min(4.0)),
            (false, false) if pays => gap.min(0.5),
            (false, false) => 0.05,
            // A round doubles the beams' work, so even a small share could start a long one.
            (false, true) => 0.0,
        }
    }

    /// Whether the lower bound would meet `upper` with eight times the work, at its recent pace.
    fn is_in_reach(&self, upper: usize) -> bool {
        let Some(&(work, now)) = self.history.last() else { return false };
        let earlier = self.history.partition_point(|&(earlier, _)| earlier < work / 8);
        upper <= now + (now - self.history[earlier].1)
    }
}

/// The work of expanding a position with this many moves, on a board whose pieces leave by doors. Each neighbour is
/// asked whether any piece can leave it, which costs far more than its key.
pub fn work_with_doors(moves: f64, pieces: usize, width: usize) -> u64 {
    (moves * (width * (1 + pieces / 2)) as f64).ceil() as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    const UNSOLVED: Standing = Standing { lower: 10, upper: None, is_improving: true };
    const WORK: u64 = 1 << 30;

    /// The allowance once the head start is over and the proof has done `WORK`, over which its bound rose by 10.
    fn allowance(has_deadline: bool, standing: Standing) -> u64 {
        let tuning = Tuning::default();
        let mut effort = Effort::new(has_deadline, &tuning);
        let at_first = effort.grant(WORK / 4, Standing { lower: 0, ..UNSOLVED });
        effort.grant(WORK, standing) - at_first
    }

    #[test]
    fn a_short_proof_pays_for_no_beam() {
        let tuning = Tuning::default();
        let mut effort = Effort::new(false, &tuning);
        assert_eq!(effort.grant(tuning.head_start, UNSOLVED), 0);
        assert!(effort.grant(1000, UNSOLVED) > 0);
    }

    #[test]
    fn beams_get_at_least_a_quarter_of_all_work_whatever_the_timeout() {
        for has_deadline in [false, true] {
            assert!(3 * allowance(has_deadline, UNSOLVED) >= WORK);
        }
    }

    #[test]
    fn beams_get_less_where_they_have_less_to_gain() {
        let with_upper = |upper| allowance(false, Standing { upper: Some(upper), lower: 100, ..UNSOLVED });
        let mut effort = Effort::new(false, &Tuning::default());
        let close = effort.grant(WORK, Standing { upper: Some(110), lower: 100, ..UNSOLVED });
        assert!(3 * close < with_upper(1000));
    }

    #[test]
    fn beams_yield_to_a_proof_that_is_near_its_end_or_when_they_have_stalled() {
        let far = Standing { upper: Some(100), ..UNSOLVED };
        let near = Standing { upper: Some(15), ..UNSOLVED };
        let stalled = Standing { is_improving: false, ..far };
        for has_deadline in [false, true] {
            assert!(allowance(has_deadline, near) < allowance(has_deadline, far));
            assert!(allowance(has_deadline, stalled) < allowance(has_deadline, far));
        }
    }
}
