//! Limits stop a search with what it knows, and threads change nothing.

use std::num::NonZeroUsize;
use std::time::Duration;

use slidebox_core::{Metric, Puzzle};
use slidebox_search::{Algorithm, Cancel, Error, Layers, Limit, Outcome, Search};

use crate::board;
use crate::properties::replay;

#[test]
fn a_count_stops_at_the_depth_asked_for() {
    let count = Search::new(&board("klotski").with_metric(Metric::Steps)).count(Some(2)).unwrap();
    assert_eq!((count.layers, count.stopped), (vec![1, 4, 10], Some(Limit::Depth)));
}

#[test]
fn a_stopped_search_never_says_unsolvable() {
    let puzzle = board("no-way-out");
    let search = Search::new(&puzzle).algorithm(Algorithm::Bfs);
    let cancel = Cancel::new();
    cancel.cancel();
    let stopped = [
        (search.clone().timeout(Duration::ZERO), Limit::Time),
        (search.clone().memory(1000).disk(0), Limit::Memory),
        (search.clone().cancel(cancel), Limit::Interrupt),
    ];
    for (search, expected) in stopped {
        assert!(
            matches!(search.solve().unwrap().outcome, Outcome::Stopped { limit, .. } if limit == expected)
        );
        assert_eq!(search.count(None).unwrap().stopped, Some(expected));
    }
    assert!(matches!(search.solve().unwrap().outcome, Outcome::Unsolvable));
}

#[test]
fn progress_is_reported_and_can_cancel() {
    let (puzzle, cancel) = (board("tiles-2x7"), Cancel::new());
    let search = Search::new(&puzzle).cancel(cancel.clone()).on_progress(|progress| {
        assert!(progress.positions > 0 && progress.layer_done <= progress.layer_size);
        cancel.cancel();
    });
    let count = search.count(None).unwrap();
    assert_eq!(count.stopped, Some(Limit::Interrupt));
    assert_eq!(count.layers, Search::new(&puzzle).count(Some(count.depth())).unwrap().layers);
}

#[test]
fn dense_layers_build_no_large_tables_for_a_small_search() {
    let ring = Puzzle::parse("start:\nabcd\ne##f\ng##h\nijk.\ngoal:\nabcd\ne##f\ng##h\nij.k").unwrap();
    let count = Search::new(&ring).layers(Layers::Dense).count(None).unwrap();
    assert_eq!(count.positions(), 12 * 11);
    assert!(count.stats.peak_memory < 32 << 20, "{}", count.stats.peak_memory);
}

#[test]
fn a_board_without_an_objective_cannot_be_solved() {
    let puzzle = Puzzle::parse("start:\nab.").unwrap();
    assert!(matches!(Search::new(&puzzle).solve(), Err(Error::NoObjective)));
}

#[test]
fn solutions_come_in_one_order_on_any_number_of_threads() {
    let puzzle = board("moveit-1");
    let list = |threads| {
        let search = Search::new(&puzzle).threads(NonZeroUsize::new(threads).unwrap());
        let Outcome::Optimal(all) = search.solve_all().unwrap().outcome else { panic!("it has a solution") };
        let Outcome::Optimal(one) = search.solve().unwrap().outcome else { panic!("it has a solution") };
        (one, all.iter().collect::<Vec<_>>())
    };
    let alone = list(1);
    assert_eq!(alone.1.len(), 558);
    assert_eq!(alone, list(2));
    assert_eq!(alone, list(7));
}

#[test]
fn a_vast_set_of_solutions_is_counted_and_listed_lazily() {
    let puzzle = board("maxi-ma").with_metric(Metric::Steps);
    let Outcome::Optimal(all) = Search::new(&puzzle).solve_all().unwrap().outcome else {
        panic!("it has a solution")
    };
    assert_eq!(
        all.count().to_string(),
        "119262314743883435724520739240191756696893301039898296320000000000000000000"
    );
    for solution in all.iter().take(10) {
        assert_eq!(replay(&puzzle, &solution).len(), 889);
    }
}
