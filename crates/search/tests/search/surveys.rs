//! Hints, the hardest position and graphs.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use proptest::prelude::*;
use slidebox_search::tuning::Tuning;
use slidebox_search::{GraphItem, GraphScope, Hint, Outcome, Search};

use crate::generate::{door_puzzles, puzzles};
use crate::naive::{Truth, state_of};
use crate::{board, seeded};

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn following_the_hints_from_the_start_or_the_hardest_position_is_shortest(puzzle in prop_oneof![2 => puzzles(), 1 => door_puzzles()]) {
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

    #[test]
    fn the_shortest_graph_has_the_positions_of_shortest_solutions(puzzle in prop_oneof![2 => puzzles(), 1 => door_puzzles()]) {
        let Some(truth) = Truth::of(&puzzle) else { return Ok(()) };
        let (distances, start) = (truth.distances(), state_of(&puzzle, &puzzle.start()));
        let (mut expected, mut edges) = (BTreeSet::new(), 0);
        let mut pending: Vec<_> = distances.get_key_value(&start).into_iter().collect();
        while let Some((&state, distance)) = pending.pop() {
            if expected.insert(state.clone()) {
                let before = pending.len();
                let neighbours = truth.graph[state].iter().filter_map(|next| distances.get_key_value(next));
                pending.extend(neighbours.filter(|(_, other)| *other < distance));
                edges += pending.len() - before;
            }
        }
        let (mut nodes, mut sent_edges) = (Vec::new(), 0);
        let graph = Search::new(&puzzle).tuning(Tuning::scaled_down()).graph(GraphScope::Shortest, |item| {
            match item {
                GraphItem::Node { position, .. } => nodes.push(state_of(&puzzle, &position)),
                GraphItem::Edge(..) => sent_edges += 1,
            }
            ControlFlow::Continue(())
        });
        nodes.sort();
        prop_assert_eq!((graph.unwrap().answer, nodes, sent_edges), (Ok(()), Vec::from_iter(expected), edges));
    }
}

#[test]
fn the_shortest_graph_is_pruned_as_a_proof_is() {
    let puzzle = board("moveit-2").with_metric(slidebox_core::Metric::Steps);
    let graph = Search::new(&puzzle).graph(GraphScope::Shortest, |_| ControlFlow::Continue(())).unwrap();
    assert!(graph.answer.is_ok() && graph.stats.visited < 1_500_000, "plain search visits 4,413,932");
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
