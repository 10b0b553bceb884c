//! Each heuristic against the true distance, at every position of generated boards.
//!
//! It needs private items, so it is compiled into the library as a module of `heuristic`.

#[path = "generate.rs"]
#[expect(dead_code, reason = "it serves other tests too")]
mod generate;
#[path = "naive.rs"]
#[expect(dead_code, reason = "it serves other tests too")]
mod naive;

use std::collections::{BTreeMap, BTreeSet};

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use slidebox_core::engine::AnySpace;

use self::naive::{State, Truth};
use super::distances::Distances;
use super::patterns::PatternSelector;
use super::*;
use crate::{Layers, Search};

/// Calls `check` with each small board, and its positions as keys.
fn each_board(cases: usize, mut check: impl FnMut(&Space<u64>, &Truth, &[u64])) {
    let mut runner = TestRunner::deterministic();
    for _ in 0..cases {
        let puzzle = generate::puzzles().new_tree(&mut runner).unwrap().current();
        let (Some(truth), AnySpace::Bits64(space)) = (Truth::of(&puzzle), AnySpace::new(&puzzle)) else {
            continue;
        };
        let ids = |state: &State| -> Vec<_> {
            state.iter().map(|&(class, at)| space.board().find(class, at).unwrap()).collect()
        };
        let keys: Vec<_> = truth.graph.keys().map(|state| space.encode(&ids(state))).collect();
        if !crate::solve::is_plainly_unsolvable(space.board()) {
            check(&space, &truth, &keys);
        }
    }
}

/// Says whether the heuristic knew of any distance over 1.
fn assert_admissible_and_consistent(space: &Space<u64>, truth: &Truth, values: &[u16]) -> bool {
    let (puzzle, distances) = (&space.board().puzzle, truth.distances());
    let values: BTreeMap<_, _> = truth.graph.keys().zip(values.iter().copied()).collect();
    for (state, &value) in &values {
        assert!(
            distances.get(state).is_none_or(|&distance| usize::from(value) <= distance),
            "{value} at {state:?} in\n{puzzle}"
        );
        assert!(
            truth.graph[*state].iter().all(|next| values[next].abs_diff(value) <= 1),
            "{value} at {state:?} in\n{puzzle}"
        );
    }
    values.values().any(|value| (2..DEAD_END).contains(value))
}

#[test]
fn every_heuristic_is_admissible_and_consistent() {
    let mut informed = BTreeSet::new();
    each_board(600, |space, truth, keys| {
        let mut check = |kind, values: &[u16]| {
            informed.extend(assert_admissible_and_consistent(space, truth, values).then_some(kind));
        };
        let distances = Distances::in_moves(space.board());
        check(
            "distances",
            &keys.iter().map(|&key| distances.total(&space.decode(key)) as u16).collect::<Vec<_>>(),
        );
        for space in [Some(space.clone()), space.with_symmetry(false, true)].into_iter().flatten() {
            let canonical: Vec<_> = keys.iter().map(|&key| space.canonical(key)).collect();
            let built =
                Search::new(&space.board().puzzle).lower_thresholds().with_resources(|resources, _| {
                    let mut builder = HeuristicBuilder::new(resources, &space);
                    Ok([20, 300, 5000].map(|entries| builder.improve(entries).unwrap()))
                });
            for whole in built.unwrap().into_iter().flatten() {
                check("occupancy", &Heuristic { sums: Vec::new(), ..whole.clone() }.of(&canonical));
                for sum in &whole.sums {
                    let alone = Heuristic { sums: vec![sum.clone()], occupancy: None, ..whole };
                    check(if sum.len() > 1 { "additive" } else { "pattern" }, &alone.of(&canonical));
                }
                check("maximum", &whole.of(&canonical));
            }
        }
    });
    assert_eq!(Vec::from_iter(informed), ["additive", "distances", "maximum", "occupancy", "pattern"]);
}

#[test]
fn databases_built_on_dense_layers_are_the_same() {
    let mut dense = 0;
    each_board(300, |space, _, keys| {
        for pattern in PatternSelector::new(space).sums(2000).concat() {
            let [on_sharded, on_dense] = [Layers::Sharded, Layers::Dense].map(|layers| {
                Search::new(&space.board().puzzle).layers(layers).with_resources(|resources, _| {
                    let mut distances = vec![0; keys.len()];
                    PatternDatabase::new(resources, space, &pattern)
                        .unwrap()
                        .inspect(|it| it.add_distances(keys, &mut distances));
                    dense += resources
                        .stats()
                        .notes
                        .iter()
                        .filter(|note| note.starts_with("dense layers"))
                        .count();
                    Ok(distances)
                })
            });
            assert_eq!(on_sharded.unwrap(), on_dense.unwrap(), "{}", space.board().puzzle);
        }
    });
    assert!(dense > 50, "{dense}");
}
