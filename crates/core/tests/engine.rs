//! Parts of the engine that the searches' tests would not pin down.

use slidebox_core::Puzzle;
use slidebox_core::engine::{Board, Reach, Words};

#[test]
fn carries_and_borrows_cross_words() {
    let mut key = [0, 0, u64::MAX, u64::MAX];
    key.add(&[0, 0, 0, 1]);
    assert_eq!((key, key.bit_length()), ([0, 1, 0, 0], 129));
    key.subtract(&[0, 0, 0, 2]);
    assert_eq!(key, [0, 0, u64::MAX, u64::MAX - 1]);
    key.add_shifted(3, 127);
    assert_eq!((key, key.bits_from(126)), ([0, 2, u64::MAX >> 1, u64::MAX - 1], 0b1001));
}

#[test]
fn with_one_hole_and_no_exit_every_move_is_a_step() {
    let reach = |text| Board::new(&Puzzle::parse(text).unwrap()).reach;
    assert_eq!(reach("start:\nab\nc."), Reach::Line(1));
    assert_eq!(reach("start:\nab\n.."), Reach::Anywhere);
    assert_eq!(reach("hero: a\nstart:\nba.@"), Reach::Anywhere);
}
