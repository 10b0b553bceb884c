//! Keys unpack to the positions that were packed, and have their neighbours, at every width and on every instruction set.

use std::collections::BTreeSet;

use proptest::prelude::*;
use slidebox_core::engine::{Key, Simd, Space};
use slidebox_core::{Cell, Metric, Puzzle, with_space};

use crate::generate::{puzzles, wide_puzzles};
use crate::naive::{State, Truth};
use crate::{board, seeded};

/// Walks at random, checking each key on the way, and gives the width of the keys.
fn walk<K: Key>(space: &Space<K>) -> u32 {
    let (mut rng, mut key) = (fastrand::Rng::with_seed(1), space.start());
    let (mut expander, mut last) = (space.expander(), None);
    assert_eq!(space.decode(key), space.board().sorted_start());
    for _ in 0..200 {
        let mut ids = space.decode(key);
        assert!(ids.is_sorted_by(|a, b| a < b));
        rng.shuffle(&mut ids);
        assert_eq!(space.encode(&ids), key);
        let (mut one_by_one, mut by_batch) = (Vec::new(), Vec::new());
        space.each_neighbour(key, |_, neighbour, _| one_by_one.push(neighbour));
        expander.expand(&[key], &mut by_batch);
        assert_eq!(one_by_one.len(), by_batch.len());
        assert_eq!(BTreeSet::from_iter(&one_by_one), BTreeSet::from_iter(&by_batch));
        assert!(last.replace(key).is_none_or(|last| by_batch.contains(&last)));
        let Some(next) = rng.choice(by_batch) else { break };
        key = next;
    }
    K::BITS
}

fn key_width(puzzle: &Puzzle) -> u32 {
    with_space!(slidebox_core::engine::AnySpace::new(puzzle), |space| walk(space))
}

fn assert_moves_follow_the_plain_rule<K: Key>(space: &Space<K>, truth: &Truth) {
    let key = |state: &State| {
        let ids = state.iter().map(|&(class, at)| space.board().find(class, at).unwrap());
        space.encode(&ids.collect::<Vec<_>>())
    };
    let graph: Vec<_> = truth.graph.iter().collect();
    for simd in Simd::supported() {
        let mut expander = space.with_simd(simd).expander();
        // Whole batches, and one that leaves lanes unused.
        for part in graph.chunks(150) {
            let (keys, mut found) =
                (part.iter().map(|(state, _)| key(state)).collect::<Vec<_>>(), Vec::new());
            expander.expand(&keys, &mut found);
            let expected: Vec<_> =
                part.iter().flat_map(|(_, neighbours)| neighbours.iter().map(key)).collect();
            assert_eq!(found.len(), expected.len(), "{simd:?} on\n{}", space.board().puzzle);
            assert_eq!(BTreeSet::from_iter(found), BTreeSet::from_iter(expected), "{simd:?}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_instruction_set_finds_the_same_moves(puzzle in prop_oneof![4 => puzzles(), 1 => wide_puzzles()]) {
        let Some(truth) = Truth::of(&puzzle) else { return Ok(()) };
        with_space!(slidebox_core::engine::AnySpace::new(&puzzle), |space| assert_moves_follow_the_plain_rule(space, &truth));
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn keys_round_trip(puzzle in wide_puzzles()) {
        prop_assert!(key_width(&puzzle) >= 64);
    }
}

#[test]
fn each_board_gets_the_narrowest_key() {
    assert_eq!(key_width(&board("klotski")), 64);
    assert_eq!(key_width(&board("fifteen")), 64);
    assert_eq!(key_width(&board("climb-24")), 128);
}

#[test]
fn the_largest_board_fits() {
    let cell = |index: usize| Cell { row: index / 32, col: index % 32 };
    let singles = (0..255).fold(Puzzle::builder(32, 32), |builder, index| {
        builder.piece_on(index.to_string(), [cell(4 * index)])
    });
    assert_eq!(key_width(&singles.metric(Metric::Steps).build().unwrap()), 2560);
}
