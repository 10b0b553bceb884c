//! Keys unpack to the positions that were packed, and have their neighbours, at every width and on every instruction set.

use proptest::prelude::*;
use slidebox_core::engine::{KeyBuf, KeySlice, Simd, Space};
use slidebox_core::{Cell, KeyCodec, Metric, Puzzle};

use crate::generate::{puzzles, wide_puzzles};
use crate::naive::{State, Truth};
use crate::{board, seeded};

/// Walks at random, checking each key on the way, and gives the width of the keys.
fn key_width(puzzle: &Puzzle) -> usize {
    let space = Space::new(puzzle);
    let mut rng = fastrand::Rng::with_seed(1);
    let mut key = space.start();
    let mut expander = space.expander();
    let mut last = None;
    assert_eq!(space.decode(&key), space.board().sorted_start());
    for _ in 0..200 {
        let mut ids = space.decode(&key);
        assert!(ids.is_sorted_by(|a, b| a < b));
        rng.shuffle(&mut ids);
        assert_eq!(space.encode(&ids), key);
        let [mut one_by_one, mut by_batch] = [space.keys(), space.keys()];
        space.each_neighbour(&key, &mut |_, neighbour, _| one_by_one.push(neighbour));
        expander.expand(KeySlice::of(&key), &mut by_batch);
        one_by_one.sort();
        by_batch.sort();
        assert_eq!(one_by_one, by_batch);
        assert!(last.replace(key).is_none_or(|last| by_batch.as_slice().binary_search(&last).is_some()));
        let Some(next) = rng.choice(&by_batch) else { break };
        key = KeyBuf::from_slice(next);
    }
    64 * space.width()
}

fn assert_moves_follow_the_plain_rule(space: &Space, truth: &Truth) {
    let key = |state: &State| {
        let ids = state.iter().map(|&(class, at)| space.board().find(class, at).unwrap());
        space.encode(&ids.collect::<Vec<_>>())
    };
    let graph: Vec<_> = truth.graph.iter().collect();
    for simd in Simd::supported() {
        let mut expander = space.with_simd(simd).expander();
        // Whole batches, and one that leaves lanes unused.
        for part in graph.chunks(150) {
            let [mut keys, mut found, mut expected] = [space.keys(), space.keys(), space.keys()];
            for (state, neighbours) in part {
                keys.push(&key(state));
                neighbours.iter().for_each(|neighbour| expected.push(&key(neighbour)));
            }
            expander.expand(keys.as_slice(), &mut found);
            found.sort();
            expected.sort();
            assert_eq!(found, expected, "{simd:?} on\n{}", space.board().puzzle);
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_instruction_set_finds_the_same_moves(puzzle in prop_oneof![4 => puzzles(), 1 => wide_puzzles()], width in prop::sample::select(vec![1, 1, 2, 4, 10])) {
        let Some(truth) = Truth::of(&puzzle) else { return Ok(()) };
        assert_moves_follow_the_plain_rule(&Space::new(&puzzle).widened(width), &truth);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn keys_round_trip(puzzle in wide_puzzles()) {
        prop_assert!(key_width(&puzzle) >= 64);
    }

    #[test]
    fn positions_pack_into_public_keys_and_back(puzzle in prop_oneof![puzzles(), wide_puzzles()]) {
        let Some(codec) = KeyCodec::new(&puzzle) else {
            prop_assert!(key_width(&puzzle) > 128);
            return Ok(());
        };
        let mut rng = fastrand::Rng::with_seed(1);
        let mut position = puzzle.start();
        for _ in 0..50 {
            prop_assert_eq!(codec.unpack(codec.pack(&position)), Some(position.canonical(&puzzle)));
            let Some(next) = rng.choice(position.legal_moves(&puzzle)) else { break };
            position.try_play(&puzzle, &next).unwrap();
            if position.is_solved(&puzzle) {
                break;
            }
        }
    }
}

#[test]
fn each_board_gets_the_narrowest_key() {
    assert_eq!(key_width(&board("klotski")), 64);
    assert_eq!(key_width(&board("fifteen")), 64);
    assert_eq!(key_width(&board("climb-24")), 128);
}

#[test]
fn a_piece_may_overtake_many_of_its_class() {
    let cell = |index: usize| Cell { row: index / 14, col: index % 14 };
    let singles = (0..40).fold(Puzzle::builder(14, 14), |builder, index| {
        builder.piece_on(index.to_string(), [cell(4 * index)])
    });
    assert!(key_width(&singles.metric(Metric::Moves).build().unwrap()) > 128);
}

#[test]
fn the_largest_board_fits() {
    let cell = |index: usize| Cell { row: index / 32, col: index % 32 };
    let singles = (0..255).fold(Puzzle::builder(32, 32), |builder, index| {
        builder.piece_on(index.to_string(), [cell(4 * index)])
    });
    assert_eq!(key_width(&singles.metric(Metric::Steps).build().unwrap()), 2560);
}
