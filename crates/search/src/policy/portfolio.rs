//! Chooses the methods that look for some solution, or a shorter one, and how much work each gets.
//!
//! They run in rounds of a few equal turns, side by side. Each turn goes to the method that is furthest behind its
//! share of the work, and turns grow with the work so far, so that beams widen geometrically.

use crate::tuning::{Technique, Tuning};

/// The turns in a round. It does not depend on the threads, and so neither do the solutions.
pub const TURNS: usize = 4;
/// A turn gets one part in this many of the work so far.
const TURN_DIVISOR: u64 = 4;
const MOST_PARTS: u8 = 4;
/// A solution can compete if it is at most one part in this many longer than the incumbent.
const MARGIN: usize = 6;
/// Beams get less where a position has more moves than this.
const MANY_MOVES: f64 = 200.0;
/// Shortening tabulates every placement for each move. It waits until those are at most this many for a unit of a turn.
const MOST_TABULATED: u64 = 2;
/// Widening pays until it has done this many times the work that found the incumbent.
const STALL_FACTOR: u64 = 16;

/// A way to find a solution, or a shorter one.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Method {
    /// A beam straight for the goal.
    Direct,
    /// Counting holes, which may show that there is no solution, or none that is shorter.
    Counting,
    /// Bringing the pieces of a loose board home one by one.
    Homing,
    /// Exchanging pieces of one shape, by cycles of moves.
    Permuting,
    /// A direct beam that seeks novelty.
    Novelty,
    /// A direct beam from some way along a solution, or until there is one, along the path that has come nearest.
    Branching,
    /// A beam along a solution.
    Shortening,
}

impl Method {
    pub const ALL: [Self; 7] = [
        Self::Direct,
        Self::Counting,
        Self::Homing,
        Self::Permuting,
        Self::Novelty,
        Self::Branching,
        Self::Shortening,
    ];

    fn technique(self) -> Technique {
        match self {
            Self::Direct => Technique::Direct,
            Self::Counting => Technique::Counting,
            Self::Homing => Technique::Homing,
            Self::Permuting => Technique::Permuting,
            Self::Novelty => Technique::Novelty,
            Self::Branching => Technique::Branching,
            Self::Shortening => Technique::Shortening,
        }
    }

    /// Whether it starts from a solution that there is already.
    pub fn improves(self) -> bool {
        matches!(self, Self::Branching | Self::Shortening)
    }
}

/// What the choice needs to know of the board.
#[derive(Clone, Copy)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent facts")]
pub struct Traits {
    /// About how many moves a position has.
    pub branching: usize,
    pub placements: usize,
    pub is_loose: bool,
    /// Whether many pieces of one shape have goals of their own.
    pub is_permutation_puzzle: bool,
    /// Whether it is a rectangle of single tiles.
    pub is_tiles: bool,
    /// Whether every move can be undone.
    pub is_reversible: bool,
}

/// What one turn is to do.
#[derive(Clone, Copy)]
pub struct Assignment {
    pub method: Method,
    pub allowance: u64,
    /// The most direct beams that it divides its work among.
    pub most_parts: u8,
    /// Whether a beam that branches off a path may seek novelty.
    pub may_seek_novelty: bool,
    /// Whether each new solution is shortened at once.
    pub polishes: bool,
    /// The length of the best solution when the round began.
    pub incumbent: Option<usize>,
}

/// How a method has fared.
#[derive(Clone, Copy, Default)]
pub struct Record {
    pub work: u64,
    /// The work that it has had beyond its share, in turns. The least goes next.
    lead: f64,
    /// The length of its best solution, once shortened.
    pub best: Option<usize>,
    /// The least that a beam of its own had left to go, once it has had a turn.
    pub to_go: Option<u32>,
    /// Whether it does not apply, or has nothing more to give.
    pub is_retired: bool,
}

pub struct Portfolio {
    records: [Record; Method::ALL.len()],
    traits: Traits,
    tuning: Tuning,
    work_at_improvement: u64,
}

impl Portfolio {
    pub fn new(traits: Traits, tuning: &Tuning) -> Self {
        let applies = |method: Method| match method {
            Method::Direct | Method::Branching => true,
            Method::Shortening => traits.is_reversible,
            Method::Homing => traits.is_loose,
            Method::Permuting => traits.is_permutation_puzzle,
            Method::Counting => !traits.is_tiles && traits.is_reversible,
            Method::Novelty => !traits.is_tiles,
        };
        let record = |method: Method| Record {
            is_retired: !tuning.uses(method.technique()) || !applies(method),
            ..Record::default()
        };
        Self { records: Method::ALL.map(record), traits, tuning: *tuning, work_at_improvement: 0 }
    }

    pub fn record(&mut self, method: Method) -> &mut Record {
        &mut self.records[method as usize]
    }

    pub fn work(&self) -> u64 {
        self.records.iter().map(|record| record.work).sum()
    }

    pub fn note_improvement(&mut self) {
        self.work_at_improvement = self.work();
    }

    /// Whether wider beams are still likely to find a shorter solution, or a first one.
    pub fn is_improving(&self) -> bool {
        self.work() < self.tuning.least_widening.max(STALL_FACTOR * self.work_at_improvement)
    }

    /// The work for each turn of the next round.
    pub fn turn_work(&self) -> u64 {
        self.tuning.first_turn.max(self.work() / TURN_DIVISOR)
    }

    /// Whether another round is due. It overdraws `allowance` by all but one turn at most.
    pub fn is_due(&self, allowance: u64) -> bool {
        self.work() + self.turn_work() <= allowance
    }

    /// The methods of the next round. `incumbent` is the length of the best solution so far.
    pub fn next_round(&mut self, incumbent: Option<usize>) -> Vec<Method> {
        let share = |method: Method| {
            if self.records[method as usize].is_retired { 0.0 } else { self.share(method, incumbent) }
        };
        let shares = Method::ALL.map(share);
        let total: f64 = shares.iter().sum();
        let mut round = Vec::new();
        for _ in 0..TURNS {
            for (record, share) in self.records.iter_mut().zip(shares).filter(|&(_, share)| share > 0.0) {
                record.lead = (record.lead - share / total).max(-2.0);
            }
            let is_ready = |&method: &Method| {
                shares[method as usize] > 0.0 && (method != Method::Counting || !round.contains(&method))
            };
            let lead = |method: &Method| self.records[*method as usize].lead;
            let ready = Method::ALL.into_iter().filter(is_ready);
            let Some(method) = ready.min_by(|a, b| lead(a).total_cmp(&lead(b))) else { break };
            round.push(method);
            self.record(method).lead += 1.0;
        }
        round
    }

    /// The details of a method's turn in the next round.
    pub fn assign(&self, method: Method, incumbent: Option<usize>) -> Assignment {
        let Traits { is_tiles, is_reversible, .. } = self.traits;
        // Lengths vary so much that a few narrow beams can beat a wide one, but not among tiles. And until one has
        // finished, those from the start have all been too narrow.
        let is_divided = !is_tiles && (incumbent.is_some() || method == Method::Branching);
        Assignment {
            method,
            allowance: self.turn_work(),
            most_parts: if is_divided { MOST_PARTS } else { 1 },
            may_seek_novelty: self.tuning.uses(Technique::Novelty),
            polishes: !is_tiles && is_reversible && self.tuning.uses(Technique::Shortening),
            incumbent,
        }
    }

    /// Methods that have done well on this board get more.
    fn share(&self, method: Method, incumbent: Option<usize>) -> f64 {
        let record = |method: Method| &self.records[method as usize];
        let [direct, novelty] = [Method::Direct, Method::Novelty].map(|method| record(method).to_go);
        let direct_lags = novelty.is_some() && direct > novelty;
        let Some(length) = incumbent else {
            // The more moves a position has, the more of a beam goes to those that do not matter.
            let beams = (MANY_MOVES / self.traits.branching as f64).min(1.0);
            return match method {
                Method::Direct if direct_lags => 2.0 * beams,
                Method::Direct => 6.0 * beams,
                Method::Novelty => 8.0 * beams,
                Method::Branching if self.work() > 0 => 6.0 * beams,
                Method::Counting => 2.0,
                Method::Homing => 4.0,
                Method::Permuting if self.work() > 0 => 3.0,
                Method::Branching | Method::Permuting | Method::Shortening => 0.0,
            };
        };
        let competes = record(method).best.is_some_and(|best| best <= length + length / MARGIN);
        match method {
            Method::Direct | Method::Novelty | Method::Homing if competes => 10.0,
            Method::Direct if direct_lags => 2.0,
            Method::Direct | Method::Novelty => 5.0,
            Method::Homing => 1.0,
            Method::Branching => 14.0,
            Method::Shortening
                if self.traits.placements as u64 * length as u64 <= MOST_TABULATED * self.turn_work() =>
            {
                10.0
            }
            Method::Shortening | Method::Counting | Method::Permuting => 0.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TIGHT: Traits = Traits {
        branching: 10,
        placements: 500,
        is_loose: false,
        is_permutation_puzzle: false,
        is_tiles: false,
        is_reversible: true,
    };

    /// The turns that `method` gets in fifty rounds.
    fn turns(mut portfolio: Portfolio, incumbent: Option<usize>, method: Method) -> usize {
        (0..50).flat_map(|_| portfolio.next_round(incumbent)).filter(|&it| it == method).count()
    }

    #[test]
    fn holes_are_counted_until_there_is_a_solution_and_then_it_is_shortened() {
        let portfolio = || Portfolio::new(TIGHT, &Tuning::default());
        assert!(turns(portfolio(), None, Method::Counting) > 0);
        assert_eq!(turns(portfolio(), None, Method::Shortening), 0);
        assert_eq!(turns(portfolio(), Some(100), Method::Counting), 0);
        assert!(turns(portfolio(), Some(100), Method::Shortening) > 0);
    }

    #[test]
    fn a_method_that_does_not_apply_or_is_switched_off_gets_no_turn() {
        let loose = Traits { is_loose: true, ..TIGHT };
        let shipped = Tuning::default();
        assert!(turns(Portfolio::new(loose, &shipped), None, Method::Homing) > 0);
        assert_eq!(turns(Portfolio::new(TIGHT, &shipped), None, Method::Homing), 0);
        assert_eq!(
            turns(Portfolio::new(loose, &shipped.without(Technique::Homing)), None, Method::Homing),
            0
        );
    }

    #[test]
    fn a_long_solution_on_a_large_board_is_shortened_only_once_turns_can_pay_for_its_tables() {
        let [early, late] = [0, 1 << 34].map(|work| {
            let mut portfolio = Portfolio::new(Traits { placements: 65_000, ..TIGHT }, &Tuning::default());
            portfolio.record(Method::Direct).work = work;
            turns(portfolio, Some(8000), Method::Shortening)
        });
        assert!(early == 0 && late > 0);
    }

    #[test]
    fn a_method_that_has_come_near_the_incumbent_gets_more() {
        let [near, far] = [105, 200].map(|best| {
            let mut portfolio = Portfolio::new(TIGHT, &Tuning::default());
            portfolio.record(Method::Novelty).best = Some(best);
            turns(portfolio, Some(100), Method::Novelty)
        });
        assert!(near > far && far > 0, "{near} and {far}");
    }

    #[test]
    fn direct_beams_get_less_where_those_that_seek_novelty_come_nearer() {
        let [level, behind] = [9, 16].map(|to_go| {
            let mut portfolio = Portfolio::new(TIGHT, &Tuning::default());
            portfolio.record(Method::Novelty).to_go = Some(9);
            portfolio.record(Method::Direct).to_go = Some(to_go);
            turns(portfolio, None, Method::Direct)
        });
        assert!(level > behind && behind > 0, "{level} and {behind}");
    }

    #[test]
    fn a_round_waits_until_one_of_its_turns_is_paid_for() {
        let mut portfolio = Portfolio::new(TIGHT, &Tuning::default());
        portfolio.record(Method::Direct).work = 1 << 30;
        assert!(!portfolio.is_due((1 << 30) + 1));
        assert!(portfolio.is_due(1 << 31));
    }

    #[test]
    fn widening_stalls_long_after_the_last_improvement() {
        let mut portfolio = Portfolio::new(TIGHT, &Tuning::default());
        portfolio.record(Method::Direct).work = 1 << 30;
        portfolio.note_improvement();
        assert!(portfolio.is_improving());
        portfolio.record(Method::Direct).work *= STALL_FACTOR;
        assert!(!portfolio.is_improving());
    }
}
