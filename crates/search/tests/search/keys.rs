//! Keys unpack to the positions that were packed, at every width.

use proptest::prelude::*;
use slidebox_core::engine::{Key, Space, SpaceUser, with_space};
use slidebox_core::{Cell, Metric, Puzzle};

use crate::generate::wide_puzzles;
use crate::{board, seeded};

/// Walks at random, checking each key on the way, and gives the width of the keys.
struct Walk;

impl SpaceUser for Walk {
    type Output = u32;

    fn run<K: Key>(self, space: Space<K>) -> u32 {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut key = space.start();
        let mut start = space.atlas().start.clone();
        start.sort_unstable();
        assert_eq!(space.decode(key), start);
        for _ in 0..200 {
            let mut ids = space.decode(key);
            assert!(ids.is_sorted_by(|a, b| a < b));
            rng.shuffle(&mut ids);
            assert_eq!(space.encode(ids), key);

            let (mut neighbours, mut back) = (Vec::new(), Vec::new());
            space.expander().expand(&[key], &mut neighbours);
            let Some(next) = rng.choice(neighbours) else { break };
            space.expander().expand(&[next], &mut back);
            assert!(back.contains(&key));
            key = next;
        }
        K::BITS
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn keys_round_trip(puzzle in wide_puzzles()) {
        prop_assert!(with_space(&puzzle, Walk) >= 64);
    }
}

#[test]
fn each_board_gets_the_narrowest_key() {
    assert_eq!(with_space(&board("klotski"), Walk), 64);
    assert_eq!(with_space(&board("fifteen"), Walk), 64);
    assert_eq!(with_space(&board("climb-24"), Walk), 128);
}

#[test]
fn the_largest_board_fits() {
    let cell = |index: usize| Cell { row: index / 32, col: index % 32 };
    let singles = (0..255).fold(Puzzle::builder(32, 32), |builder, index| {
        builder.piece_on(index.to_string(), [cell(4 * index)])
    });
    assert_eq!(with_space(&singles.metric(Metric::Steps).build().unwrap(), Walk), 2560);
}
