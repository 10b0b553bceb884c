//! Every rectangle of tiles that can be solved is solved, whatever its goal.

use fastrand::Rng;
use proptest::prelude::*;
use slidebox_core::{Cell, Metric, Puzzle};
use slidebox_search::tuning::{Technique, Tuning};
use slidebox_search::{Algorithm, Outcome, Search};

use crate::anytime::assert_solves;
use crate::naive::Truth;
use crate::seeded;

/// Tiles that go from one shuffle to another. The goal leaves out `unaimed` of them, and `alike` are one class.
fn shuffled(rng: &mut Rng, (rows, cols): (usize, usize), [holes, unaimed, alike]: [usize; 3]) -> Puzzle {
    let mut cells: Vec<_> = (0..rows * cols).map(|index| Cell::new(index / cols, index % cols)).collect();
    let labels: Vec<_> = (0..cells.len() - holes).map(|tile| tile.to_string()).collect();
    let mut builder = Puzzle::builder(rows, cols).metric(*rng.choice(Metric::ALL).unwrap());
    rng.shuffle(&mut cells);
    builder =
        labels.iter().zip(&cells).fold(builder, |builder, (label, &cell)| builder.piece_on(label, [cell]));
    rng.shuffle(&mut cells);
    let aimed = labels.iter().zip(&cells).skip(unaimed.min(labels.len() - 1));
    builder = aimed.fold(builder, |builder, (label, &cell)| builder.goal_on(label, [cell]));
    if alike > 1 && labels.len() > 1 {
        builder = builder.alike(labels.iter().rev().take(alike));
    }
    builder.build().unwrap()
}

/// Whether placing alone, with no beam, solves it.
fn is_placed(puzzle: &Puzzle) -> bool {
    let search =
        Search::new(puzzle).algorithm(Algorithm::Beam).tuning(Tuning::default().without(Technique::Homing));
    let outcome = search.effort(0).solve().unwrap().outcome;
    outcome.solution().inspect(|solution| assert_solves(puzzle, solution)).is_some()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn small_rectangles_are_placed_if_they_can_be_solved(
        seed: u64,
        shape in prop::sample::select(vec![(2, 2), (2, 3), (3, 2)]),
        holes in 1..=2_usize,
        unaimed in 0..=2_usize,
        alike in 0..=2_usize,
    ) {
        let puzzle = shuffled(&mut Rng::with_seed(seed), shape, [holes, unaimed, alike]);
        prop_assert_eq!(is_placed(&puzzle), Truth::of(&puzzle).unwrap().length().is_some(), "{}", puzzle);
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn larger_rectangles_are_placed_unless_parity_forbids(
        seed: u64,
        shape in (2..=6_usize, 3..=7_usize),
        extras in prop::sample::select(vec![[1, 0, 0], [1, 1, 0], [1, 5, 0], [1, 0, 3], [2, 0, 0], [3, 0, 0]]),
    ) {
        let puzzle = shuffled(&mut Rng::with_seed(seed), shape, extras);
        let is_ruled_out = || matches!(Search::new(&puzzle).solve().unwrap().outcome, Outcome::Unsolvable);
        prop_assert!(is_placed(&puzzle) || is_ruled_out(), "{}", puzzle);
    }
}

/// The first shuffle of distinct tiles that parity allows, and its length when placed.
fn solvable(shape: (usize, usize)) -> (Puzzle, usize) {
    let placed = |seed| {
        let puzzle = shuffled(&mut Rng::with_seed(seed), shape, [1, 0, 0]);
        let outcome = Search::new(&puzzle).algorithm(Algorithm::Beam).effort(0).solve().unwrap().outcome;
        let solution = outcome.solution()?;
        assert!(puzzle.verify(solution.moves()).unwrap().is_solved());
        Some((puzzle, solution.length()))
    };
    (0..8).find_map(placed).expect("half of all shuffles can be solved")
}

#[test]
fn the_most_tiles_are_placed() {
    for shape in [(16, 16), (2, 40)] {
        assert!(solvable(shape).1 > 1000);
    }
}

#[test]
fn a_beam_beats_placing() {
    for shape in [(7, 7), (3, 14)] {
        let (puzzle, placed) = solvable(shape);
        let search = Search::new(&puzzle).algorithm(Algorithm::Beam).width(100.try_into().unwrap());
        let solution = search.solve().unwrap().outcome.solution().cloned().unwrap();
        assert_solves(&puzzle, &solution);
        assert!(4 * solution.length() < 3 * placed, "{} against {placed}", solution.length());
    }
}

#[test]
fn tiles_have_a_solution_however_early_the_limit_comes() {
    let puzzle = crate::board("fifteen");
    let report = Search::new(&puzzle).timeout(std::time::Duration::ZERO).solve().unwrap();
    assert!(puzzle.verify(report.outcome.solution().unwrap().moves()).unwrap().is_solved());
}
