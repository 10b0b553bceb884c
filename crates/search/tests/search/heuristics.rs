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
use slidebox_core::engine::Keys;

use self::naive::{State, Truth};
use super::distances::Distances;
use super::*;
use crate::heuristic::holes::count_holes;
use crate::policy::patterns::PatternSelector;
use crate::policy::tables::Work;
use crate::proof::tables::Tables;
use crate::tuning::Tuning;
use crate::{Layers, Search};

/// Calls `check` with each small board, and its positions as keys of at least `width` words.
fn each_board(cases: usize, width: usize, mut check: impl FnMut(&Space, &Truth, KeySlice)) {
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
        let Some(truth) = Truth::of(&puzzle) else { continue };
        let space = Space::new(&puzzle).widened(width);
        let ids = |state: &State| -> Vec<_> {
            state.iter().map(|&(class, at)| space.board().find(class, at).unwrap()).collect()
        };
        let mut keys = Keys::new(space.width());
        truth.graph.keys().for_each(|state| keys.push(&space.encode(&ids(state))));
        if !crate::proof::at_start::is_plainly_unsolvable(space.board()) {
            check(&space, &truth, keys.as_slice());
        }
    }
}

/// Says whether the heuristic knew of any distance over 1.
fn assert_admissible_and_consistent(space: &Space, truth: &Truth, values: &[u16]) -> bool {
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
    check_every_heuristic(600, 1);
}

#[test]
fn so_it_is_on_keys_wider_than_a_word() {
    check_every_heuristic(200, 2);
    check_every_heuristic(200, 4);
}

fn check_every_heuristic(cases: usize, width: usize) {
    let mut informed = BTreeSet::new();
    each_board(cases, width, |space, truth, keys| {
        let mut check = |kind, values: &[u16]| {
            informed.extend(assert_admissible_and_consistent(space, truth, values).then_some(kind));
        };
        let distances = Distances::in_moves(space.board());
        check(
            "distances",
            &keys.iter().map(|key| distances.total(&space.decode(key)) as u16).collect::<Vec<_>>(),
        );
        for space in [Some(space.clone()), space.with_symmetry(false, true)].into_iter().flatten() {
            let canonical = space.canonical(keys);
            let canonical = canonical.as_slice();
            let tuning = Tuning::default().using_every_table();
            let search = Search::new(&space.board().puzzle).tuning(tuning);
            let built = search.with_resources(|resources, peers| {
                let cache = PatternCache::new();
                let mut tables = Tables::new(resources, &space, &tuning, &cache);
                Ok([5, 75, 400, 5000, 50_000]
                    .map(|own| tables.improve(Work { own, shared: own }, peers).unwrap()))
            });
            for whole in built.unwrap().into_iter().flatten() {
                let zero = || Heuristic::zero(&space);
                let additive = whole.sum.databases().to_vec();
                let sum = || Heuristic { sum: Sum::complete(additive.clone()), ..zero() };
                let is_zero_aware = |database: &Arc<PatternDatabase>| {
                    zero_aware::cost(space.board(), &database.classes).is_some()
                };
                let kind = match &additive[..] {
                    all if all.iter().any(is_zero_aware) => "zero-aware",
                    [_] => "pattern",
                    _ => "additive",
                };
                check(kind, &sum().of(canonical));
                if whole.contents().images {
                    check("images", &Heuristic { sum: whole.sum.clone(), ..zero() }.of(canonical));
                }
                if let Some((routes, _)) = &whole.routes {
                    let routes = Some((Arc::clone(routes), routes.split(&space, &[])));
                    check("routes", &Heuristic { routes, ..zero() }.of(canonical));
                }
                check("perimeter", &Heuristic { perimeter: whole.perimeter.clone(), ..zero() }.of(canonical));
                check("occupancy", &Heuristic { occupancy: whole.occupancy.clone(), ..zero() }.of(canonical));
                check("maximum", &whole.of(canonical));
            }
        }
    });
    let kinds = "additive distances images maximum occupancy pattern perimeter routes zero-aware";
    assert_eq!(Vec::from_iter(informed).join(" "), kinds);
}

#[test]
fn counting_holes_claims_only_what_is_true() {
    let mut verdicts = 0;
    let mut better_bounds = 0;
    each_board(1000, 1, |space, truth, _| {
        let board = space.board();
        let depth = truth.length().map(|length| length - board.closing_moves());
        for allowance in [100, 1 << 16] {
            let search = Search::new(&board.puzzle);
            let count = search.with_resources(|resources, _| {
                Ok(count_holes(board, allowance, resources.memory, resources.stop))
            });
            let Some(least) = count.unwrap().unwrap().least_depth else {
                assert_eq!(depth, None, "{}", board.puzzle);
                verdicts += 1;
                continue;
            };
            assert!(depth.is_none_or(|depth| least <= depth), "{least} for\n{}", board.puzzle);
            let alone = Distances::in_moves(board).total(&board.sorted_start());
            better_bounds += usize::from(least > alone as usize);
        }
    });
    assert!(verdicts > 5 && better_bounds > 5, "{verdicts} and {better_bounds}");
}

#[test]
fn databases_built_on_dense_layers_are_the_same() {
    let mut dense = 0;
    each_board(300, 1, |space, _, keys| {
        for pattern in PatternSelector::new(space).additive(30_000) {
            let [on_sharded, on_dense] = [Layers::Sharded, Layers::Dense].map(|layers| {
                Search::new(&space.board().puzzle).layers(layers).with_resources(|resources, _| {
                    let additive = PatternDatabase::of_all(resources, space, &pattern).unwrap().map(Arc::new);
                    let distances =
                        Heuristic { sum: Sum::complete(Vec::from_iter(additive)), ..Heuristic::zero(space) }
                            .of(keys);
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
