//! When to build tables, which ones, and whether to use them.

use super::patterns::{PatternSelector, SPARSE_ENTRY_COST};
use crate::heuristic::{Contents, Databases, Parts, Plan, Strengths};
use crate::tuning::{Technique, Tuning};

/// A cheap entry's share of its table and of the layers that fill it.
const BYTES_PER_ENTRY: u64 = 2;
/// The units of work that such an entry takes.
const WORK_PER_ENTRY: u64 = 2;
/// It takes that again for each this many moves that a position of the board has.
const MOVES_PER_ENTRY: usize = 1000;
/// Building may take one part in this many of the budget.
const BUDGET_SHARE: u64 = 3;
/// An entry of an occupancy database costs this many of the cheapest.
const OCCUPANCY_ENTRY_COST: u64 = 128;
/// No pass is expected to be more than this many times the search before it.
const MOST_GROWTH: u64 = 8;

/// Positions that pay for tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Work {
    /// Those of this search.
    pub own: u64,
    /// Those of all the searches that share its cache, its own included.
    pub shared: u64,
}

/// What a search has so far.
#[derive(Clone, Debug, Default)]
pub struct Stock {
    pub built: Contents,
    pub in_use: Contents,
    /// The work that its pattern databases were built for.
    pub patterns_work: u64,
}

/// Whether a search of this size should look for a stronger heuristic. It looks each time that it has doubled.
pub fn is_due(tuning: &Tuning, visited: u64, last_look: Option<u64>, has_shared_work: bool) -> bool {
    let first = if has_shared_work { tuning.first_cache_look } else { tuning.first_tables };
    visited >= last_look.map_or(first, |earlier| 2 * earlier)
}

/// The work to build the first tables for, on a board of tiles with this many cells. An 8-puzzle is solved long before
/// the usual ones would be ready.
pub fn before_depth_first(tuning: &Tuning, cells: usize) -> u64 {
    tuning.first_tables.min((cells as u64).pow(5) / 64)
}

/// The budget that building for `work` needs.
pub fn bytes(tuning: &Tuning, work: u64) -> u64 {
    work * tuning.entries_per_position * BYTES_PER_ENTRY * BUDGET_SHARE
}

/// The work to build for, if any. `before_pass` is the size of the search before the pass that has just ended.
pub fn allowance(tuning: &Tuning, done: Work, before_pass: Option<u64>, budget: u64) -> Option<Work> {
    // The next pass will be about as many times larger as the last one was, and it is the one to be spared.
    let growth = before_pass.map_or(1, |before| (done.own / before.max(1)).clamp(1, MOST_GROWTH));
    let ahead = done.own * (growth - 1);
    (done.shared >= tuning.first_tables).then(|| Work {
        own: affordable(tuning, done.own + ahead, budget),
        shared: affordable(tuning, done.shared + ahead, budget),
    })
}

/// Tables are rebuilt only for twice the work, so any that come within half of the largest that fits `budget` would
/// be the last, and are made the largest.
pub fn affordable(tuning: &Tuning, work: u64, budget: u64) -> u64 {
    let most = budget / bytes(tuning, 1);
    if 2 * work <= most { work } else { most }
}

/// About what building the tables for `work` takes, in the units of [`effort`](super::effort), on a board with this many
/// moves at once. On a loose board an entry has hundreds of neighbours, and beams must not wait for a table that only
/// looks cheap.
pub fn cost(tuning: &Tuning, work: Work, patterns_work: u64, branching: usize) -> u64 {
    if !are_outgrown(work, patterns_work) {
        return 0;
    }
    work.own * tuning.entries_per_position * WORK_PER_ENTRY * branching.div_ceil(MOVES_PER_ENTRY) as u64
}

/// Whether the pattern databases that were built for `patterns_work` are to be replaced.
pub fn are_outgrown(work: Work, patterns_work: u64) -> bool {
    work.shared >= 2 * patterns_work
}

/// The tables that `work` pays for, beyond those in `stock`.
pub fn plan(tuning: &Tuning, selector: &mut PatternSelector, work: Work, stock: &Stock) -> Plan {
    let mut plan = Plan { work: stock.patterns_work, ..Plan::default() };
    if are_outgrown(work, stock.patterns_work) {
        let entries = work.shared * tuning.entries_per_position;
        plan.work = work.shared;
        plan.databases =
            tuning.uses(Technique::Patterns).then(|| databases(tuning, selector, entries, stock));
        plan.perimeter = selector.perimeter(entries).filter(|_| tuning.uses(Technique::Perimeter));
    }
    let addends = match &plan.databases {
        Some(Databases::Complete(patterns)) => patterns.len(),
        _ => stock.built.databases.len(),
    };
    plan.images = tuning.uses(Technique::Images) && addends > 1 && !selector.uses_symmetry();
    plan.routes = tuning.uses(Technique::Routes) && !selector.is_mostly_aimed();
    if tuning.uses(Technique::Occupancy) {
        let pattern = selector.occupancy(work.own * tuning.entries_per_position / OCCUPANCY_ENTRY_COST);
        plan.occupancy =
            pattern.filter(|new| stock.built.occupancy.as_ref().is_none_or(|old| old.classes != new.classes));
    }
    plan
}

fn databases(tuning: &Tuning, selector: &mut PatternSelector, entries: u64, stock: &Stock) -> Databases {
    let patterns = selector.additive(entries);
    let [only] = &patterns[..] else { return Databases::Complete(patterns) };
    let chain = selector.chain();
    let has_all_aimed =
        chain.first().is_some_and(|(aimed, _)| aimed.iter().all(|class| only.classes.contains(class)));
    if !has_all_aimed || !tuning.uses(Technique::Components) {
        return Databases::Complete(patterns);
    }
    // Where an occupancy database beats the pattern, a larger pattern seldom catches up.
    let capacity = entries / SPARSE_ENTRY_COST / if stock.in_use.occupancy.is_some() { 8 } else { 1 };
    let surely_fitting = chain.iter().rposition(|&(_, size)| size <= capacity as f64).unwrap_or(0);
    let known = if let [database] = &stock.built.databases[..] { database.classes.len() } else { 0 };
    let chain = chain.into_iter().skip(surely_fitting).map(|(classes, _)| classes);
    Databases::Component { chain: chain.filter(|classes| classes.len() > known).collect(), capacity }
}

/// Each part of a heuristic takes time to read, so it is read only where it adds something.
pub fn parts(tuning: &Tuning, strengths: Strengths) -> Parts {
    let beats = |value: u16, share: f64| f64::from(value) > share * f64::from(strengths.others);
    Parts {
        others: !beats(strengths.occupancy, tuning.dominant_share),
        perimeter: beats(strengths.perimeter, tuning.perimeter_share),
        occupancy: beats(strengths.occupancy, tuning.occupancy_share),
    }
}

/// Whether to begin pruning, which costs time for every position. A heuristic spares about as many of the last layers
/// as it gives the start, so it is worth it if those layers are most of the search.
pub fn pays(tuning: &Tuning, at_start: u16, layers: &[u64]) -> bool {
    let spared: u64 = layers.iter().rev().take(at_start.into()).sum();
    spared as f64 >= tuning.least_spared * layers.iter().sum::<u64>() as f64
}

#[cfg(test)]
mod tests {
    use slidebox_core::engine::Space;
    use slidebox_core::{Puzzle, builtin};

    use super::*;

    const BUDGET: u64 = 1 << 30;

    fn plan_for(tuning: &Tuning, puzzle: &Puzzle, work: u64, stock: &Stock) -> Plan {
        plan(tuning, &mut PatternSelector::new(&Space::new(puzzle)), Work { own: work, shared: work }, stock)
    }

    #[test]
    fn the_first_tables_of_a_very_loose_board_outlast_the_head_start() {
        let tuning = Tuning::default();
        let one_layer = Work { own: 100_000, shared: 100_000 };
        assert!(cost(&tuning, one_layer, 0, 10) < tuning.head_start);
        assert!(cost(&tuning, one_layer, 0, 100_000) > tuning.head_start);
    }

    #[test]
    fn a_search_looks_for_tables_each_time_that_it_doubles() {
        let tuning = &Tuning::default();
        assert!(!is_due(tuning, 15_000, None, false));
        assert!(is_due(tuning, 15_000, None, true));
        assert!(!is_due(tuning, 39_000, Some(20_000), false));
        assert!(is_due(tuning, 40_000, Some(20_000), false));
    }

    #[test]
    fn tables_are_built_for_the_next_pass_and_within_the_budget() {
        let tuning = &Tuning::default();
        let work = |own| Work { own, shared: own };
        assert_eq!(allowance(tuning, work(3000), None, BUDGET), None);
        assert_eq!(allowance(tuning, work(30_000), None, BUDGET), Some(work(30_000)));
        assert_eq!(allowance(tuning, work(30_000), Some(10_000), BUDGET), Some(work(90_000)));
        assert_eq!(allowance(tuning, work(30_000), None, 24 * 50_000), Some(work(50_000)));
    }

    #[test]
    fn tiles_get_a_sum_with_its_image_and_klotski_a_component_with_routes() {
        let tuning = &Tuning::default();
        let tiles = plan_for(tuning, &builtin::puzzle("fifteen").unwrap(), 100_000, &Stock::default());
        assert!(matches!(tiles.databases, Some(Databases::Complete(patterns)) if patterns.len() > 1));
        assert!(tiles.images && !tiles.routes);
        let klotski = plan_for(tuning, &builtin::puzzle("klotski").unwrap(), 100_000, &Stock::default());
        assert!(matches!(klotski.databases, Some(Databases::Component { .. })));
        assert!(klotski.routes && !klotski.images && klotski.occupancy.is_some());
    }

    #[test]
    fn patterns_are_rebuilt_only_for_twice_the_work() {
        let puzzle = builtin::puzzle("fifteen").unwrap();
        let stock = Stock { patterns_work: 100_000, ..Stock::default() };
        assert_eq!(plan_for(&Tuning::default(), &puzzle, 150_000, &stock).databases, None);
        assert!(plan_for(&Tuning::default(), &puzzle, 200_000, &stock).databases.is_some());
    }

    #[test]
    fn with_every_technique_off_nothing_is_planned() {
        let tuning = Technique::ALL.into_iter().fold(Tuning::default(), Tuning::without);
        for name in ["fifteen", "klotski"] {
            let plan = plan_for(&tuning, &builtin::puzzle(name).unwrap(), 100_000, &Stock::default());
            assert_eq!(plan, Plan { work: 100_000, ..Plan::default() });
        }
    }

    #[test]
    fn a_plan_can_be_sent() {
        let plan =
            plan_for(&Tuning::default(), &builtin::puzzle("klotski").unwrap(), 100_000, &Stock::default());
        assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&plan).unwrap()), Ok(plan));
    }

    #[test]
    fn a_far_stronger_occupancy_database_is_read_alone() {
        let read = |occupancy| {
            let parts = parts(&Tuning::default(), Strengths { perimeter: 0, occupancy, others: 14 });
            (parts.others, parts.occupancy)
        };
        assert_eq!([10, 20, 31].map(read), [(true, false), (true, true), (false, true)]);
    }

    #[test]
    fn pruning_begins_once_it_would_have_spared_most_of_the_search() {
        let tuning = &Tuning::default();
        assert!(pays(tuning, 2, &[1, 10, 100, 1000]));
        assert!(!pays(tuning, 2, &[100; 10]));
    }
}
