//! Levels with doors: what `properties` and `surveys` do not hold to the naive solver already.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::time::Duration;

use fastrand::Rng;
use proptest::prelude::*;
use slidebox_core::{Cell, Metric, Puzzle, Terrain};
use slidebox_search::tuning::{Technique, Tuning};
use slidebox_search::{
    Algorithm, Error, GraphItem, GraphScope, Level, LevelRequest, Limit, Outcome, Search, Solution,
};

use crate::anytime::assert_solves;
use crate::generate::door_puzzles;
use crate::naive::{State, Truth, state_of};
use crate::{board, seeded};

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_algorithm_claims_more_than_is_so(puzzle in door_puzzles()) {
        let Some(truth) = Truth::of(&puzzle) else { return Ok(()) };
        let with_clearing = Tuning::scaled_down();
        let algorithms = [Algorithm::Auto, Algorithm::AStar, Algorithm::Greedy, Algorithm::Dfs, Algorithm::Beam];
        for algorithm in algorithms {
            for tuning in [with_clearing, with_clearing.without(Technique::Clearing)] {
                let search = Search::new(&puzzle).algorithm(algorithm).tuning(tuning);
                let search = if algorithm == Algorithm::Beam { search.effort(20_000) } else { search };
                match search.solve().unwrap().outcome {
                    Outcome::Optimal(solution) => {
                        assert_solves(&puzzle, &solution);
                        prop_assert_eq!(Some(solution.length()), truth.length(), "{}", puzzle);
                    }
                    Outcome::Feasible { solution, lower_bound, .. } => {
                        assert_solves(&puzzle, &solution);
                        prop_assert!(Some(lower_bound) <= truth.length(), "{}", puzzle);
                        prop_assert!(!matches!(algorithm, Algorithm::Auto | Algorithm::AStar));
                    }
                    Outcome::Unsolvable => prop_assert_eq!(truth.length(), None, "{}", puzzle),
                    Outcome::Stopped { .. } => prop_assert_eq!(algorithm, Algorithm::Beam),
                }
            }
        }
    }

    #[test]
    fn the_graph_has_every_move_once_and_the_distances_to_the_goal(puzzle in door_puzzles()) {
        let Some(truth) = Truth::of(&puzzle) else { return Ok(()) };
        let distances = truth.distances();
        let mut nodes = Vec::<State>::new();
        let mut edges = Vec::new();
        let graph = Search::new(&puzzle).graph(GraphScope::Reachable, |item| {
            match item {
                GraphItem::Node { position, to_goal, .. } => {
                    let state = state_of(&puzzle, &position);
                    assert_eq!(to_goal, distances.get(&state).map(|moves| moves + 1), "{puzzle}");
                    nodes.push(state);
                }
                GraphItem::Edge(a, b) => {
                    edges.push([a, b].map(|id| nodes[id as usize].clone()));
                    if !GraphItem::are_directed(&puzzle) {
                        edges.push([b, a].map(|id| nodes[id as usize].clone()));
                    }
                }
            }
            ControlFlow::Continue(())
        });
        let pairs = truth.graph.iter().flat_map(|(from, all)| all.iter().map(move |to| [from.clone(), to.clone()]));
        let expected: BTreeSet<_> = pairs.collect();
        edges.sort();
        prop_assert_eq!((graph.unwrap().answer, nodes.len()), (Ok(()), truth.graph.len()));
        prop_assert_eq!(edges, Vec::from_iter(expected));
    }
}

/// Dominoes on a square of this side, with a door of two cells in each wall.
fn crowded(side: usize, seed: u64) -> Puzzle {
    let mut rng = Rng::with_seed(seed);
    let mut builder = Puzzle::builder(side + 2, side + 2);
    for along in 0..side + 2 {
        for cell in [(0, along), (side + 1, along), (along, 0), (along, side + 1)] {
            builder = builder.terrain(Cell::new(cell.0, cell.1), Terrain::Wall);
        }
    }
    let mut labels = [const { Vec::new() }; 4];
    for (row, col) in (1..=side).flat_map(|row| (1..side).step_by(2).map(move |col| (row, col))) {
        if rng.u8(..5) > 0 {
            let label = format!("{row}-{col}");
            builder = builder.piece(&label, Cell::new(row, col), &["xx"]);
            labels[rng.usize(..4)].push(label);
        }
    }
    let doors =
        [[(0, 3), (0, 4)], [(side + 1, 5), (side + 1, 6)], [(2, 0), (3, 0)], [(6, side + 1), (7, side + 1)]];
    for ((mark, cells), labels) in ["N", "S", "W", "E"].into_iter().zip(doors).zip(labels) {
        builder = builder.door(mark, cells.map(|(row, col)| Cell::new(row, col)), labels);
    }
    builder.build().unwrap()
}

#[test]
fn clearing_solves_forty_pieces_before_any_beam_has_run() {
    for metric in [Metric::Moves, Metric::Slides, Metric::Steps] {
        let puzzle = crowded(10, 1).with_metric(metric);
        assert!(puzzle.pieces().len() >= 38);
        let search = Search::new(&puzzle).algorithm(Algorithm::Beam).effort(0);
        assert_solves(&puzzle, search.solve().unwrap().outcome.solution().unwrap());
        let without = search.tuning(Tuning::default().without(Technique::Clearing));
        assert!(without.solve().unwrap().outcome.solution().is_none());
    }
}

#[test]
fn beams_shorten_what_clearing_finds() {
    let puzzle = crowded(10, 1).with_metric(Metric::Steps);
    let [first, later] = [0, 10_000_000].map(|effort| {
        let report = Search::new(&puzzle).algorithm(Algorithm::Beam).effort(effort).solve().unwrap();
        report.outcome.solution().unwrap().length()
    });
    assert!(later < first, "{later} and {first}");
}

proptest! {
    #![proptest_config(seeded(3))]

    /// The clock may cut the shortest of these runs anywhere, and the claim still holds.
    #[test]
    fn more_time_or_work_never_loses_an_answer(seed: u64) {
        let puzzle = crowded(10, seed);
        let length = |milliseconds, effort| {
            let search = Search::new(&puzzle).tuning(Tuning::default().without(Technique::Clearing));
            let report = search.timeout(Duration::from_millis(milliseconds)).effort(effort).solve().unwrap();
            report.outcome.solution().map_or(usize::MAX, Solution::length)
        };
        let lengths = [length(300, 2_000_000), length(3_600_000, 2_000_000), length(7_200_000, 3_000_000)];
        prop_assert!(lengths.iter().rev().is_sorted() && lengths[2] < usize::MAX, "{:?}", lengths);
    }
}

#[test]
fn letting_pieces_out_at_once_spares_most_of_a_proof() {
    let puzzle = board("doors-2");
    let alone = Tuning::default().without_beams().without(Technique::Clearing);
    let [with, without] = [alone, alone.without(Technique::Eagerness)]
        .map(|tuning| Search::new(&puzzle).tuning(tuning).solve().unwrap().stats.visited);
    assert!(3 * with < 2 * without, "{with} and {without}");
}

#[test]
fn the_most_pieces_fit_a_key_on_the_largest_board() {
    let mut builder = Puzzle::builder(32, 32).metric(Metric::Steps);
    for index in 1..=255 {
        let label = format!("p{index}");
        builder = builder.piece_on(&label, [Cell::new(index / 32, index % 32)]).door(
            "D",
            [Cell::new(0, 0)],
            [label],
        );
    }
    assert_eq!(Search::new(&builder.build().unwrap()).count(Some(1)).unwrap().layers, [1, 34]);
}

#[test]
fn a_count_and_a_proof_resume() {
    let puzzle = board("doors-2");
    let [counting, solving] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let search = Search::new(&puzzle).tuning(Tuning::default().without(Technique::Clearing));
    let saved = search.clone().work_dir(counting.path());
    assert_eq!(saved.count(Some(3)).unwrap().stopped, Some(Limit::Depth));
    assert_eq!(saved.count(Some(9)).unwrap().layers, search.count(Some(9)).unwrap().layers);

    let saved = search.clone().work_dir(solving.path());
    assert_eq!(saved.clone().effort(2000).solve().unwrap().outcome.limit(), Some(Limit::Effort));
    let [resumed, whole] = [&saved, &search].map(|search| match search.solve().unwrap().outcome {
        Outcome::Optimal(solution) => solution.length(),
        other => panic!("{other:?}"),
    });
    assert_eq!(resumed, whole);
    assert!(matches!(saved.solve_all(), Err(Error::WorkDir { .. })), "its layers lack most solutions");
}

#[test]
fn a_survey_is_refused() {
    assert!(matches!(Search::new(&board("doors-1")).survey(), Err(Error::CannotSurvey)));
}

fn levels(change: impl FnOnce(&mut LevelRequest)) -> Vec<Level> {
    let mut request = LevelRequest::default();
    request.count = 2.try_into().unwrap();
    change(&mut request);
    let model = Puzzle::parse("door: 1 a b\ndoor: 2 c d\nstart:\n11##\naab.\n.cc2\nd..2").unwrap();
    let mut levels = Vec::new();
    let made = Search::new(&model).generate(&request, |level| {
        levels.push(level);
        ControlFlow::Continue(())
    });
    assert_eq!(made.unwrap().answer, Ok(2));
    levels
}

#[test]
fn generated_levels_have_the_figures_that_they_claim() {
    for (vary, minimal) in [(false, false), (true, false), (true, true)] {
        let made = levels(|request| {
            request.lengths = Some(4..=9);
            request.vary = vary;
            request.minimal = minimal;
        });
        for Level { puzzle, length, idle_moves, solutions, positions, .. } in made {
            let Some(truth) = Truth::of(&puzzle) else { continue };
            assert!((4..=9).contains(&length));
            assert_eq!((Some(length), solutions), (truth.length(), Some(truth.solutions())), "{puzzle}");
            assert_eq!(positions, Some(truth.graph.len() as u64));
            assert_eq!(idle_moves, Some(length - puzzle.leavers().count()));
            assert!(!minimal || idle_moves > Some(0), "{puzzle}");
        }
    }
}
