//! The engine against the naive solver, on generated boards.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use proptest::prelude::*;
use slidebox_core::Puzzle;
use slidebox_search::tuning::Tuning;
use slidebox_search::{Algorithm, BigUint, Layers, Outcome, Search, Solution};

use crate::generate::{door_puzzles, puzzles, wide_door_puzzles, wide_puzzles};
use crate::naive::{State, Truth, state_of};
use crate::seeded;

/// Replays a solution and returns the positions that it passes through.
pub fn replay(puzzle: &Puzzle, solution: &Solution) -> Vec<State> {
    let replay = puzzle.verify(solution.moves()).unwrap_or_else(|error| panic!("{error} in\n{puzzle}"));
    assert!(replay.is_solved(), "{puzzle}");
    // The hero may pause at an ending and then leave, which a replay joins into one move.
    let leaves = !puzzle.doors().is_empty();
    let pauses = leaves && matches!(solution.moves(), [.., a, b] if a.piece == b.piece);
    let joined = solution.length() - replay.length(puzzle.metric());
    assert!(joined <= usize::from(pauses), "{puzzle}");
    let mut position = puzzle.start();
    let mut states = vec![state_of(puzzle, &position)];
    for played in &solution.moves()[..solution.length() - usize::from(leaves)] {
        position.try_play(puzzle, played).unwrap();
        states.push(state_of(puzzle, &position));
    }
    states
}

fn assert_agrees(puzzle: &Puzzle, search: &Search, truth: &Truth) {
    let count = search.count(None).unwrap();
    assert_eq!((&count.layers, count.stopped), (&truth.layers, None), "{puzzle}");
    match (search.solve().unwrap().outcome, search.solve_all().unwrap().outcome) {
        (Outcome::Unsolvable, Outcome::Unsolvable) => assert_eq!(truth.length(), None, "{puzzle}"),
        (Outcome::Optimal(one), Outcome::Optimal(all)) => {
            replay(puzzle, &one);
            assert_eq!([Some(one.length()), Some(all.length())], [truth.length(); 2], "{puzzle}");
            assert_eq!(all.count(), truth.solutions(), "{puzzle}");
            let listed: BTreeSet<_> = all.iter().take(30).map(|solution| replay(puzzle, &solution)).collect();
            assert_eq!(BigUint::from(listed.len()), truth.solutions().min(30_u8.into()), "{puzzle}");
        }
        outcomes => panic!("{outcomes:?} for\n{puzzle}"),
    }
}

fn assert_every_setting_agrees(puzzle: &Puzzle) {
    if let Some(truth) = Truth::of(puzzle) {
        for (layers, symmetry) in
            [Layers::Sharded, Layers::Dense].into_iter().flat_map(|kind| [(kind, true), (kind, false)])
        {
            let search = Search::new(puzzle).layers(layers).symmetry(symmetry);
            if layers == Layers::Sharded {
                assert_agrees(puzzle, &search.clone().algorithm(Algorithm::Bfs), &truth);
                let shipped = Tuning::scaled_down();
                assert_agrees(puzzle, &search.clone().tuning(shipped), &truth);
                assert_agrees(
                    puzzle,
                    &search.tuning(shipped.using_every_table()).threads(3.try_into().unwrap()),
                    &truth,
                );
            } else if puzzle.cells().count() <= 25 {
                // A small budget passes over the boards whose tables would be slow to build.
                assert_agrees(puzzle, &search.clone().memory(1_000_000), &truth);
                assert_agrees(
                    puzzle,
                    &search.layers(Layers::Auto).algorithm(Algorithm::Bfs).tuning(Tuning::scaled_down()),
                    &truth,
                );
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn layers_lengths_and_solutions_are_right(puzzle in puzzles()) {
        assert_every_setting_agrees(&puzzle);
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn layers_lengths_and_solutions_are_right_with_doors(puzzle in door_puzzles()) {
        assert_every_setting_agrees(&puzzle);
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn wide_keys_and_bitboards_are_right_with_doors(puzzle in wide_door_puzzles()) {
        assert_every_setting_agrees(&puzzle);
    }

    #[test]
    fn wide_keys_and_bitboards_are_right(puzzle in wide_puzzles()) {
        assert_every_setting_agrees(&puzzle);
    }

    #[test]
    fn each_ending_is_listed_once_shortest_first(puzzle in prop_oneof![2 => puzzles(), 1 => door_puzzles()]) {
        let Some(truth) = Truth::of(&puzzle) else { return Ok(()) };
        let mut listed = Vec::new();
        let endings = Search::new(&puzzle).endings(|solution, _| {
            listed.push((replay(&puzzle, &solution).pop().unwrap(), solution.length()));
            ControlFlow::Continue(())
        });
        prop_assert_eq!((endings.unwrap().answer, listed.len()), (Ok(()), truth.endings.len()));
        prop_assert!(listed.is_sorted_by_key(|(_, length)| length));
        let expected: BTreeMap<_, _> = truth.endings.into_iter().map(|(state, (length, _))| (state, length)).collect();
        prop_assert_eq!(listed.into_iter().collect::<BTreeMap<_, _>>(), expected);
    }
}
