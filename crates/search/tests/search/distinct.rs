//! Distinct solutions, against sorting the moves of every solution.

use std::collections::BTreeSet;

use proptest::prelude::*;
use slidebox_core::{Cell, Metric, Puzzle};
use slidebox_search::{Limit, Outcome, Search, Solution, Solutions};

use crate::generate::{door_puzzles, puzzles};
use crate::naive::Truth;
use crate::{board, seeded};

fn all_of(puzzle: &Puzzle) -> Option<Solutions> {
    match Search::new(puzzle).solve_all().unwrap().outcome {
        Outcome::Optimal(all) => Some(all),
        _ => None,
    }
}

/// Each move as a kind of piece, where it starts, and where it stops unless it leaves.
fn sorted_moves(puzzle: &Puzzle, solution: &Solution) -> Vec<(usize, Cell, Option<Cell>)> {
    let mut position = puzzle.start();
    let mut moves = Vec::new();
    for played in solution.moves() {
        let piece = puzzle.piece_index(&played.piece).unwrap();
        let from = position.anchor(piece);
        position.try_play(puzzle, played).unwrap();
        moves.push((
            puzzle.pieces()[piece].class(),
            from,
            (!position.has_left(piece)).then(|| position.anchor(piece)),
        ));
    }
    moves.sort();
    moves
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn they_are_the_first_of_each_set_of_moves(puzzle in prop_oneof![puzzles(), door_puzzles()]) {
        let Some(_) = Truth::of(&puzzle).filter(|truth| truth.solutions() <= 2000_u32.into()) else { return Ok(()) };
        let Some(all) = all_of(&puzzle) else { return Ok(()) };
        let mut seen = BTreeSet::new();
        let expected: Vec<_> = all.iter().filter(|solution| seen.insert(sorted_moves(&puzzle, solution))).collect();
        prop_assert_eq!(all.distinct().count(), expected.len(), "{}", puzzle);
        prop_assert_eq!(all.distinct().collect::<Vec<_>>(), expected, "{}", puzzle);
    }
}

#[test]
fn klotski_has_few() {
    let counts = [Metric::Moves, Metric::Slides, Metric::Steps]
        .map(|metric| all_of(&board("klotski").with_metric(metric)).unwrap().distinct().count());
    assert_eq!(counts, [8, 128, 32]);
}

#[test]
fn the_first_of_too_many_come_at_once_and_a_limit_ends_their_count() {
    let corner = Puzzle::builder(30, 30).piece("a", Cell::new(0, 0), &["x"]).goal("a", Cell::new(29, 29));
    let all = all_of(&corner.metric(Metric::Steps).build().unwrap()).unwrap();
    assert_eq!(all.distinct().take(3).collect::<Vec<_>>(), all.iter().take(3).collect::<Vec<_>>());
    let poll = &mut |bytes| if bytes > 1 << 20 { Err(Limit::Memory) } else { Ok(()) };
    assert_eq!(slidebox_search::Listing::new(&all, true).try_count(poll), Err(Limit::Memory));
}
