//! When searches of one kind of puzzle have cost so much that a table of all its distances would be cheaper.

/// What a search costs however small it is, in positions.
const FIXED_COST: u64 = 256;
/// No table is tried for less work than this.
const LEAST_WORK: u64 = 1 << 12;
/// A table that is sure to be whole may have this many positions for each that has been searched.
const SURE_FACTOR: u64 = 4;
/// One that may turn out too large gets one position for this many.
const TRIAL_DIVISOR: u64 = 8;
/// With more arrangements than this, a component is seldom small.
pub const MOST_ARRANGEMENTS: u64 = 1 << 32;
pub const MOST_POSITIONS: u64 = 1 << 24;
/// A game asks for many hints, so the first counts as this much work. Positions with doors have many more moves.
const HINT_WORK: u64 = 1 << 22;
const HINT_WORK_WITH_DOORS: u64 = 1 << 17;

/// The work that no table has spared.
#[derive(Clone, Copy, Default)]
pub struct Ledger {
    work: u64,
    /// What that was at the last try that failed.
    tried: u64,
}

impl Ledger {
    /// No table will ever fit.
    pub const CLOSED: Self = Self { work: 0, tried: u64::MAX };

    pub fn add_search(&mut self, visited: u64) {
        self.work += FIXED_COST + visited;
    }

    pub fn expect_hints(&mut self, has_doors: bool) {
        self.work = self.work.max(if has_doors { HINT_WORK_WITH_DOORS } else { HINT_WORK });
    }

    /// It is due each time that the work has doubled.
    pub fn is_due(self) -> bool {
        self.work >= LEAST_WORK && self.work / 2 >= self.tried
    }

    /// The most positions to try for, given a bound on their number if there is one.
    pub fn allowance(self, bound: Option<u64>) -> u64 {
        bound.filter(|&bound| bound <= SURE_FACTOR * self.work).unwrap_or(self.work / TRIAL_DIVISOR)
    }

    pub fn after_failure(self) -> Self {
        Self { tried: self.work, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tries_that_fail_cost_at_most_a_quarter_of_the_searches() {
        let mut ledger = Ledger::default();
        let mut wasted = 0;
        for _ in 0..10_000 {
            ledger.add_search(1000);
            if ledger.is_due() {
                wasted += ledger.allowance(Some(MOST_ARRANGEMENTS));
                ledger = ledger.after_failure();
            }
        }
        assert!((1..=ledger.work / 4).contains(&wasted));
    }

    #[test]
    fn a_table_of_known_size_is_built_long_before_the_searches_have_cost_as_much() {
        let mut ledger = Ledger::default();
        ledger.add_search(20_000);
        assert!(ledger.is_due() && !Ledger::CLOSED.is_due());
        assert_eq!(ledger.allowance(Some(65_880)), 65_880);
    }
}
