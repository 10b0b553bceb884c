//! Every algorithm against plain breadth-first search.

use proptest::prelude::*;
use slidebox_core::{Cell, Direction, Metric, Move, Puzzle};
use slidebox_search::tuning::{Technique, Tuning};
use slidebox_search::{Algorithm, Error, HeuristicCache, Limit, Outcome, Search, Solution};

use crate::generate::puzzles;
use crate::naive::Truth;
use crate::properties::replay;
use crate::{board, seeded};

fn shortest(search: &Search) -> Option<Solution> {
    match search.solve().unwrap().outcome {
        Outcome::Optimal(solution) => Some(solution),
        Outcome::Unsolvable => None,
        outcome => panic!("{outcome:?}"),
    }
}

/// The level loop alone, with all the tables that a small board can have.
fn every_table() -> Tuning {
    Tuning::scaled_down().using_every_table().without_beams().without(Technique::Deepening)
}

/// Tiles in a shuffled order, to be put in reading order. The goal leaves out the last `unaimed` of them.
fn tiles(rows: usize, cols: usize, order: &[usize], unaimed: usize) -> Puzzle {
    let cell = |index: usize| [Cell { row: index / cols, col: index % cols }];
    let count = rows * cols - 1;
    let builder = Puzzle::builder(rows, cols).metric(Metric::Steps);
    let builder =
        (0..count).fold(builder, |builder, tile| builder.piece_on(tile.to_string(), cell(order[tile])));
    (0..count - unaimed)
        .fold(builder, |builder, tile| builder.goal_on(tile.to_string(), cell(tile)))
        .build()
        .unwrap()
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn the_textbook_algorithms_claim_only_what_is_true(puzzle in puzzles()) {
        let Some(truth) = Truth::of(&puzzle) else { return Ok(()) };
        for algorithm in [Algorithm::AStar, Algorithm::Greedy, Algorithm::Dfs] {
            match Search::new(&puzzle).algorithm(algorithm).solve().unwrap().outcome {
                Outcome::Optimal(solution) => {
                    replay(&puzzle, &solution);
                    prop_assert_eq!(Some(solution.length()), truth.length());
                }
                Outcome::Feasible { solution, lower_bound, .. } if algorithm != Algorithm::AStar => {
                    prop_assert!(puzzle.verify(solution.moves()).unwrap().is_solved());
                    prop_assert!((lower_bound..=solution.length()).contains(&truth.length().unwrap()));
                }
                Outcome::Unsolvable => prop_assert_eq!(truth.length(), None),
                outcome => panic!("{outcome:?} from {algorithm:?} for\n{puzzle}"),
            }
        }
    }

    #[test]
    fn parity_rules_out_only_what_has_no_solution(seed: u64, rows in 1..=2_usize, unaimed in 0..=2_usize) {
        let mut order: Vec<_> = (0..rows * 3).collect();
        fastrand::Rng::with_seed(seed).shuffle(&mut order);
        let puzzle = tiles(rows, 3, &order, unaimed.min(rows));
        let length = shortest(&Search::new(&puzzle)).map(|solution| solution.length());
        prop_assert_eq!(length, Truth::of(&puzzle).unwrap().length());
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn depth_first_passes_find_one_shortest_solution_on_any_number_of_threads(
        seed: u64,
        (rows, cols) in prop::sample::select(vec![(3, 3), (2, 4), (4, 2)]),
    ) {
        let mut order: Vec<_> = (0..rows * cols).collect();
        fastrand::Rng::with_seed(seed).shuffle(&mut order);
        let puzzle = tiles(rows, cols, &order, 0);
        let Some(plain) = shortest(&Search::new(&puzzle).algorithm(Algorithm::Bfs)) else { return Ok(()) };
        let [one, three] = [1, 3].map(|threads| {
            let search = Search::new(&puzzle).tuning(Tuning::scaled_down().without_beams());
            search.threads(threads.try_into().unwrap()).solve().unwrap()
        });
        prop_assert!(one.stats.notes.iter().any(|note| note == "depth-first passes"));
        let solution = one.outcome.solution().unwrap();
        replay(&puzzle, solution);
        prop_assert_eq!(solution.length(), plain.length());
        prop_assert_eq!(three.outcome.solution(), Some(solution));
    }
}

#[test]
fn relay_layers_save_memory_and_give_the_same_solution() {
    for (name, algorithm) in [("maxi-ma", Algorithm::Bfs), ("moveit-1", Algorithm::Auto)] {
        let puzzle = board(name);
        let [relays, all] = [2, u64::MAX].map(|least_freed_layer| {
            let mut tuning = Tuning::default().without_beams();
            tuning.engine.least_freed_layer = least_freed_layer;
            Search::new(&puzzle)
                .algorithm(algorithm)
                .tuning(tuning)
                .threads(1.try_into().unwrap())
                .solve()
                .unwrap()
        });
        replay(&puzzle, relays.outcome.solution().unwrap());
        assert_eq!(relays.outcome.solution(), all.outcome.solution());
        if algorithm == Algorithm::Bfs {
            assert!(3 * relays.stats.peak_memory < 2 * all.stats.peak_memory);
        }
    }
}

#[test]
fn an_unsolvable_tile_puzzle_needs_no_search() {
    for (rows, cols) in [(4, 4), (3, 7), (6, 5)] {
        let mut order: Vec<_> = (0..rows * cols).collect();
        order.swap(0, 1);
        let report = Search::new(&tiles(rows, cols, &order, 0)).solve().unwrap();
        assert!(matches!(report.outcome, Outcome::Unsolvable));
        assert_eq!(report.stats.visited, 0);
    }
}

#[test]
fn a_smaller_puzzle_with_no_solution_ends_the_search() {
    // The bar can never pass the block, wherever the many small pieces go.
    let start = "start:\nAA..B.cd.e.f\nAA..B.g.hh..\n....B..i.j.k\n.l.mB.n.oo..";
    let goal = format!("goal:\n..........AA\n..........AA{}", "\n............".repeat(2));
    let puzzle = Puzzle::parse(&format!("metric: steps\n{start}\n{goal}")).unwrap();
    assert_eq!(shortest(&Search::new(&puzzle).memory(200_000_000)), None);
}

#[test]
fn heuristics_change_the_work_and_not_the_answer() {
    for (name, metric) in
        [("moveit-2", Metric::Slides), ("tiles-2x5", Metric::Steps), ("klotski", Metric::Moves)]
    {
        let puzzle = board(name).with_metric(metric);
        let search = Search::new(&puzzle);
        let plain = shortest(&search.clone().algorithm(Algorithm::Bfs));
        assert_eq!(shortest(&search), plain);
        assert_eq!(shortest(&search.tuning(every_table())), plain);
    }
    let report = Search::new(&board("moveit-2").with_metric(Metric::Steps)).solve().unwrap();
    assert!(report.stats.visited < 1_500_000, "plain search visits 4,413,932");
}

#[test]
fn a_shared_cache_spares_work_and_what_it_holds_changes_no_solution() {
    let (cache, mut rng, mut visited) = (HeuristicCache::new(), fastrand::Rng::with_seed(3), [0; 2]);
    for _ in 0..24 {
        let mut order: Vec<_> = (0..10).collect();
        rng.shuffle(&mut order);
        // The goals differ too, and must not take one another's tables.
        let puzzle = tiles(2, 5, &order, rng.usize(..3) / 2 * 2);
        let searches = [HeuristicCache::new(), cache.clone()].map(|cache| Search::new(&puzzle).cache(cache));
        let reports = searches.map(|search| search.solve().unwrap());
        assert_eq!(reports[0].outcome.solution(), reports[1].outcome.solution());
        visited.iter_mut().zip(reports).for_each(|(sum, report)| *sum += report.stats.visited);
    }
    assert!(visited[1] < visited[0] / 2, "{visited:?}");
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn tables_from_another_start_keep_solutions_shortest(puzzle in puzzles(), seed: u64) {
        let (cache, mut rng, mut puzzle) = (HeuristicCache::new(), fastrand::Rng::with_seed(seed), puzzle);
        for _ in 0..3 {
            let search = Search::new(&puzzle).memory(50_000_000);
            let Some(_) = Truth::of(&puzzle) else { return Ok(()) };
            let plain = shortest(&search.clone().algorithm(Algorithm::Bfs));
            let shared = shortest(&search.tuning(every_table().without(Technique::Tabulating)).cache(cache.clone()));
            prop_assert_eq!(shared.as_ref().map(Solution::length), plain.as_ref().map(Solution::length));
            prop_assert!(shared.is_none_or(|solution| puzzle.verify(solution.moves()).unwrap().is_solved()));
            let mut position = puzzle.start();
            for _ in 0..100 {
                let piece = rng.choice(puzzle.pieces()).unwrap().label().to_owned();
                let mut next = position.clone();
                let played = next.try_play(&puzzle, &Move { piece, path: vec![rng.choice(Direction::ALL).unwrap()] });
                if played.is_ok() && !next.is_solved(&puzzle) {
                    position = next;
                }
            }
            puzzle = puzzle.starting_from(&position);
        }
    }
}

#[test]
fn the_shipped_policy_proves_the_fifteen_puzzle() {
    let report = Search::new(&board("fifteen")).solve().unwrap();
    assert!(matches!(report.outcome, Outcome::Optimal(solution) if solution.length() == 57));
}

#[test]
fn occupancy_bounds_a_tight_board_better_than_an_emptier_one() {
    let report =
        Search::new(&board("klotski")).tuning(Tuning::scaled_down().using_every_table()).solve().unwrap();
    let note_of_first = report.stats.notes.iter().find(|note| note.contains("occupancy")).unwrap();
    let bound: usize =
        note_of_first.trim_end_matches(" from the end").rsplit(' ').next().unwrap().parse().unwrap();
    assert!((12..=81).contains(&bound), "{note_of_first}");
}

#[test]
fn a_proof_that_is_cut_short_gives_the_best_solution_found() {
    let puzzle = board("fifteen");
    let cancel = slidebox_search::Cancel::new();
    let search =
        Search::new(&puzzle).memory(6_000_000).disk(0).cancel(cancel.clone()).on_progress(|progress| {
            if progress.best_length.is_some() {
                cancel.cancel();
            }
        });
    let search = search.timeout(std::time::Duration::from_secs(600));
    let Outcome::Feasible { solution, lower_bound, stopped, .. } = search.solve().unwrap().outcome else {
        panic!("six megabytes hold a solution but no proof")
    };
    assert!(puzzle.verify(solution.moves()).unwrap().is_solved());
    assert!((lower_bound..=solution.length()).contains(&57));
    assert_eq!(stopped, Some(Limit::Interrupt));
}

#[test]
fn only_level_searches_list_solutions() {
    let puzzle = board("klotski");
    assert!(matches!(Search::new(&puzzle).algorithm(Algorithm::Greedy).solve_all(), Err(Error::CannotList)));
}
