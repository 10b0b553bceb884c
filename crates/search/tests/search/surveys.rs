//! Hints and the hardest position.

use proptest::prelude::*;
use slidebox_search::{Hint, Outcome, Search};

use crate::generate::puzzles;
use crate::naive::Truth;
use crate::{board, seeded};

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn following_the_hints_from_the_start_or_the_hardest_position_is_shortest(puzzle in puzzles()) {
        let Some(truth) = Truth::of(&puzzle) else { return Ok(()) };
        let hints = Search::new(&puzzle).hints().unwrap().answer.unwrap();
        let Some(hardest) = Search::new(&puzzle).hardest().unwrap().answer.unwrap() else {
            prop_assert_eq!((truth.length(), hints.at(&puzzle.start())), (None, Hint::Unsolvable));
            return Ok(());
        };
        prop_assert!(truth.length() <= Some(hardest.length));
        prop_assert_eq!(Truth::of(&puzzle.starting_from(&hardest.position)).unwrap().length(), Some(hardest.length));
        for (mut position, length) in [(puzzle.start(), truth.length().unwrap()), (hardest.position, hardest.length)] {
            for left in (1..=length).rev() {
                let Hint::Play { next, moves_left, .. } = hints.at(&position) else { panic!("no hint for\n{puzzle}") };
                prop_assert_eq!(moves_left, left);
                position.try_play(&puzzle, &next).unwrap();
            }
            prop_assert!(position.is_solved(&puzzle) && hints.at(&position) == Hint::Solved);
        }
    }
}

#[test]
fn the_hardest_position_is_the_same_from_partway_through_its_solution() {
    let puzzle = board("hardest-4x4");
    let Outcome::Optimal(solution) = Search::new(&puzzle).solve().unwrap().outcome else {
        panic!("it has a solution")
    };
    let partway = puzzle.starting_from(puzzle.verify(&solution.moves()[..70]).unwrap().position());
    let [whole, part] =
        [puzzle, partway].map(|puzzle| Search::new(&puzzle).hardest().unwrap().answer.unwrap().unwrap());
    assert_eq!((whole.length, part.length, whole.ties), (132, 132, part.ties));
}
