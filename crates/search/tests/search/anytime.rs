//! Beams, homing and shortening give solutions that replay, and claim nothing that they have not shown.

use std::num::NonZeroUsize;

use proptest::prelude::*;
use slidebox_core::Puzzle;
use slidebox_search::tuning::Tuning;
use slidebox_search::{Algorithm, Error, Limit, Outcome, Search, Solution};

use crate::generate::{puzzles, wide_puzzles};
use crate::naive::Truth;
use crate::{board, seeded};

fn beam(puzzle: &Puzzle, width: usize) -> Search<'_> {
    Search::new(puzzle).algorithm(Algorithm::Beam).width(NonZeroUsize::new(width).unwrap())
}

/// Checks that the moves solve the puzzle, and that each of them costs one.
pub fn assert_solves(puzzle: &Puzzle, solution: &Solution) {
    assert!(puzzle.verify(solution.moves()).unwrap().is_solved(), "{puzzle}");
    let mut position = puzzle.start();
    for played in solution.moves() {
        let alone = puzzle.starting_from(&position).verify(std::slice::from_ref(played)).unwrap();
        assert_eq!(alone.length(puzzle.metric()), 1, "{played} in\n{puzzle}");
        position.try_play(puzzle, played).unwrap();
    }
}

/// The length that the search found, once all its claims are held to the truth.
fn checked_length(puzzle: &Puzzle, search: &Search, truth: &Truth) -> Option<usize> {
    let outcome = search.solve().unwrap().outcome;
    outcome.solution().inspect(|solution| assert_solves(puzzle, solution));
    match &outcome {
        Outcome::Optimal(solution) => assert_eq!(Some(solution.length()), truth.length(), "{puzzle}"),
        Outcome::Feasible { solution, lower_bound, stopped, .. } => {
            assert!((*lower_bound..=solution.length()).contains(&truth.length().unwrap()), "{puzzle}");
            assert!(*lower_bound < solution.length(), "it should be called optimal:\n{puzzle}");
            assert_eq!(*stopped, None);
        }
        Outcome::Unsolvable => assert_eq!(truth.length(), None, "{puzzle}"),
        Outcome::Stopped { limit, lower_bound, .. } => {
            assert!(truth.length().is_none_or(|length| *lower_bound <= length), "{puzzle}");
            assert_eq!(*limit, Limit::Width);
        }
    }
    outcome.solution().map(Solution::length)
}

/// Scaled down, a search starts with beams of one position, so that every method has its turns on a small board.
fn assert_widening_agrees(puzzle: &Puzzle) {
    if let Some(truth) = Truth::of(puzzle) {
        let search = Search::new(puzzle).algorithm(Algorithm::Beam).tuning(Tuning::scaled_down());
        assert_eq!(checked_length(puzzle, &search, &truth).is_some(), truth.length().is_some(), "{puzzle}");
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_beam_of_any_width_claims_only_what_is_true(puzzle in puzzles(), width in 1..8_usize) {
        let Some(truth) = Truth::of(&puzzle) else { return Ok(()) };
        let narrow = checked_length(&puzzle, &beam(&puzzle, width), &truth);
        // The first layer is looked at whole, however narrow the beam.
        prop_assert!(truth.length().is_none_or(|length| length > 1) || narrow == truth.length());
        prop_assert_eq!(checked_length(&puzzle, &beam(&puzzle, 2500), &truth), truth.length());
    }

    #[test]
    fn widening_solves_whatever_can_be_solved(puzzle in puzzles()) {
        assert_widening_agrees(&puzzle);
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn widening_works_on_wide_keys(puzzle in wide_puzzles()) {
        assert_widening_agrees(&puzzle);
    }
}

#[test]
fn a_beam_gives_the_same_moves_on_any_number_of_threads() {
    // Each is a fifth over the shortest.
    for (name, width, most) in [("climb-12", 2000, 70), ("fifteen", 8000, 68)] {
        let puzzle = board(name);
        let [one, two, five] = [1, 2, 5].map(|threads| {
            let report = beam(&puzzle, width).threads(NonZeroUsize::new(threads).unwrap()).solve().unwrap();
            assert_eq!(report.stats.threads > 1, threads > 1);
            report.outcome.solution().cloned().unwrap()
        });
        assert_solves(&puzzle, &one);
        assert!(one.length() <= most, "{name}: {}", one.length());
        assert_eq!((&one, &one), (&two, &five));
    }
}

#[test]
fn widening_repeats_itself() {
    let puzzle = board("climb-12");
    let [one, three] = [1, 3].map(|threads| {
        let search = Search::new(&puzzle).algorithm(Algorithm::Beam).effort(10_000_000);
        let report = search.threads(NonZeroUsize::new(threads).unwrap()).solve().unwrap();
        (report.outcome.solution().cloned().unwrap(), report.stats.visited)
    });
    assert_solves(&puzzle, &one.0);
    assert!(one.0.length() <= 70, "{}", one.0.length());
    assert_eq!(one, three);
}

#[test]
fn a_beam_that_dies_out_is_a_limit() {
    let puzzle = board("no-way-out");
    for search in [beam(&puzzle, 1), beam(&puzzle, 100_000), Search::new(&puzzle).algorithm(Algorithm::Beam)]
    {
        assert!(matches!(search.solve().unwrap().outcome, Outcome::Stopped { limit: Limit::Width, .. }));
    }
}

#[test]
fn when_the_bounds_meet_every_algorithm_says_optimal() {
    let puzzle = Puzzle::parse("start:\nabc..\n.....\n.....\ngoal:\n.....\n.....\n..abc").unwrap();
    let lengths = [Algorithm::Auto, Algorithm::Beam].map(|algorithm| {
        let search = Search::new(&puzzle).algorithm(algorithm).tuning(Tuning::scaled_down());
        let Outcome::Optimal(solution) = search.solve().unwrap().outcome else { panic!("{algorithm}") };
        solution.length()
    });
    assert_eq!(lengths, [3, 3]);
    let single = Puzzle::parse("start:\na..\ngoal:\n..a").unwrap();
    for &algorithm in Algorithm::ALL {
        let outcome = Search::new(&single).algorithm(algorithm).solve().unwrap().outcome;
        let Outcome::Optimal(solution) = outcome else { panic!("{algorithm}") };
        assert_eq!(solution.moves(), single.parse_moves("a:RR").unwrap(), "{algorithm}");
    }
}

#[test]
fn only_a_beam_takes_a_width() {
    let puzzle = board("klotski");
    assert!(matches!(beam(&puzzle, 5).algorithm(Algorithm::Auto).solve(), Err(Error::NotABeam)));
}

#[test]
fn searches_that_prove_nothing_still_bound_the_length() {
    for (name, algorithm, least, length) in [
        ("fifteen", Algorithm::Greedy, 41, 57),
        ("fifteen", Algorithm::Beam, 41, 57),
        ("klotski", Algorithm::Dfs, 10, 81),
    ] {
        let puzzle = board(name);
        let outcome = Search::new(&puzzle).algorithm(algorithm).effort(1).solve().unwrap().outcome;
        let Outcome::Feasible { solution, lower_bound, .. } = outcome else { panic!("{outcome:?}") };
        assert_solves(&puzzle, &solution);
        assert!((least..=length).contains(&lower_bound), "{name}: {lower_bound}");
    }
}
