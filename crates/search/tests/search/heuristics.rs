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
use slidebox_core::Puzzle;
use slidebox_core::engine::AnySpace;

use self::naive::{State, Truth};
use super::distances::Distances;
use super::patterns::PatternSelector;
use super::*;
use crate::{Layers, Search};

/// Calls `check` with each small board, and its positions as keys.
fn each_board(cases: usize, mut check: impl FnMut(&Space<u64>, &Truth, &[u64])) {
    let mut runner = TestRunner::deterministic();
    let generated = (0..cases).map(|_| generate::puzzles().new_tree(&mut runner).unwrap().current());
    // Single tiles with one hole, which have zero-aware databases. A reflection keeps the last two goals.
    let tiles = [
        "start:\nabc\nde.\ngoal:\ncab\nde.",
        "start:\n.ab\ncde\nfg#\ngoal:\n.c.\na..\n...",
        "start:\n.a#\nbcd\n#ef\ngoal:\n.b.\nacf\n.d.",
    ];
    let tiles = tiles.map(|text| Puzzle::parse(text).unwrap());
    for puzzle in generated.chain(tiles) {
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
                    let cache = HeuristicCache::new();
                    let mut builder = HeuristicBuilder::new(resources, &space, &cache);
                    Ok([5, 75, 400, 5000, 50_000].map(|work| builder.improve(work, work).unwrap()))
                });
            for whole in built.unwrap().into_iter().flatten() {
                let (zero, additive) = (|| Heuristic::zero(&space), whole.additive.clone());
                let sum = || Heuristic { additive: additive.clone(), ..zero() };
                let is_zero_aware = |database: &Arc<PatternDatabase>| {
                    zero_aware::cost(space.board(), &database.classes).is_some()
                };
                let kind = match &additive[..] {
                    all if all.iter().any(is_zero_aware) => "zero-aware",
                    [_] => "pattern",
                    _ => "additive",
                };
                check(kind, &sum().of(&canonical));
                if !whole.images.is_empty() {
                    check("images", &Heuristic { images: whole.images.clone(), ..sum() }.of(&canonical));
                }
                if let Some((routes, _)) = &whole.routes {
                    let routes = Some((Arc::clone(routes), routes.split(&space, &[])));
                    check("routes", &Heuristic { routes, ..zero() }.of(&canonical));
                }
                check(
                    "perimeter",
                    &Heuristic { perimeter: whole.perimeter.clone(), ..zero() }.of(&canonical),
                );
                check(
                    "occupancy",
                    &Heuristic { occupancy: whole.occupancy.clone(), ..zero() }.of(&canonical),
                );
                check("maximum", &whole.of(&canonical));
            }
        }
    });
    let kinds = "additive distances images maximum occupancy pattern perimeter routes zero-aware";
    assert_eq!(Vec::from_iter(informed).join(" "), kinds);
}

#[test]
fn databases_built_on_dense_layers_are_the_same() {
    let mut dense = 0;
    each_board(300, |space, _, keys| {
        for pattern in PatternSelector::new(space).additive(30_000) {
            let [on_sharded, on_dense] = [Layers::Sharded, Layers::Dense].map(|layers| {
                Search::new(&space.board().puzzle).layers(layers).with_resources(|resources, _| {
                    let additive = PatternDatabase::of_all(resources, space, &pattern).unwrap().map(Arc::new);
                    let distances =
                        Heuristic { additive: Vec::from_iter(additive), ..Heuristic::zero(space) }.of(keys);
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
