//! Distance tables: samples, hints, and batches that turn to them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use proptest::prelude::*;
use slidebox_core::{Position, Puzzle};
use slidebox_search::batch::solve_batch;
use slidebox_search::tuning::{Technique, Tuning};
use slidebox_search::{HeuristicCache, Hint, Outcome, Sample, Search, Solution};

use crate::generate::{door_puzzles, puzzles};
use crate::naive::{Truth, state_of};
use crate::{board, seeded};

fn sample(search: &Search, count: usize, seed: u64) -> Vec<Sample> {
    let mut drawn = Vec::new();
    let survey = search.sample(count, seed, |sample| {
        drawn.push(sample);
        ControlFlow::Continue(())
    });
    assert_eq!((survey.unwrap().answer, drawn.len()), (Ok(()), count));
    drawn
}

fn starts(puzzle: &Puzzle, count: usize) -> Vec<Puzzle> {
    sample(&Search::new(puzzle), count, 1).iter().map(|it| puzzle.starting_from(&it.position)).collect()
}

fn listed(search: &Search) -> Vec<Solution> {
    match search.solve_all().unwrap().outcome {
        Outcome::Optimal(all) => all.iter().take(20).chain(all.distinct().take(5)).collect(),
        _ => Vec::new(),
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_sample_has_the_naive_lengths_and_best_moves(puzzle in prop_oneof![puzzles(), door_puzzles()], seed: u64) {
        let Some(truth) = Truth::of(&puzzle) else { return Ok(()) };
        let distances = truth.distances();
        let closing = usize::from(!puzzle.doors().is_empty());
        let search = Search::new(&puzzle).cache(HeuristicCache::new());
        for Sample { position, length, best_moves, .. } in sample(&search, 8, seed) {
            let state = state_of(&puzzle, &position);
            let distance = distances.get(&state).copied();
            prop_assert_eq!(length, distance.map(|moves| moves + closing), "{}", puzzle);
            let after = |played| {
                let mut next = position.clone();
                next.try_play(&puzzle, played).unwrap();
                next
            };
            let reached: Vec<Position> = best_moves.iter().map(after).collect();
            if distance == Some(0) {
                prop_assert!(reached.len() == closing && reached.iter().all(|next| next.is_solved(&puzzle)));
            } else {
                let nearer = truth.graph[&state].iter().filter(|&next| distances.get(next).copied() < distance);
                let expected: BTreeSet<_> = nearer.cloned().collect();
                prop_assert_eq!(reached.len(), expected.len(), "{}", puzzle);
                prop_assert_eq!(reached.iter().map(|next| state_of(&puzzle, next)).collect::<BTreeSet<_>>(), expected);
            }
            let hint = search.hint(&position).unwrap().outcome;
            prop_assert_eq!(hint.moves_left(), length);
            prop_assert_eq!(hint.best_moves().map(<[_]>::len), Some(best_moves.len()), "{}", puzzle);
        }
    }

    #[test]
    fn a_table_from_another_start_gives_the_solutions_that_a_search_does(puzzle in puzzles()) {
        let Some(_) = Truth::of(&puzzle) else { return Ok(()) };
        let cache = HeuristicCache::new();
        Search::new(&puzzle).cache(cache.clone()).hint(&puzzle.start()).unwrap();
        for start in starts(&puzzle, 4) {
            let tabulated = Search::new(&start).cache(cache.clone());
            let searched = Search::new(&start).cache(HeuristicCache::new());
            prop_assert_eq!(listed(&tabulated), listed(&searched), "{}", start);
            let [one, other] = [tabulated, searched].map(|search| search.solve().unwrap().outcome);
            prop_assert_eq!(one.solution(), other.solution(), "{}", start);
        }
    }
}

#[test]
fn every_reachable_position_is_drawn_equally_often() {
    let with_doors = "door: 1 a b\nstart:\nab.\nc..\n#1#";
    for text in ["start:\naab\nc..\nd..", with_doors] {
        let puzzle = Puzzle::parse(text).unwrap();
        let positions = Truth::of(&puzzle).unwrap().graph.len();
        let mut counts = BTreeMap::<_, f64>::new();
        for drawn in sample(&Search::new(&puzzle), 100 * positions, 5) {
            *counts.entry(state_of(&puzzle, &drawn.position)).or_default() += 1.0;
        }
        let chi_squared: f64 = counts.values().map(|count| (count - 100.0).powi(2) / 100.0).sum();
        let freedom = (positions - 1) as f64;
        assert_eq!(counts.len(), positions);
        assert!((chi_squared - freedom).abs() < 4.0 * (2.0 * freedom).sqrt(), "{chi_squared} for {freedom}");
    }
}

#[test]
fn a_seed_gives_the_same_sample_on_any_number_of_threads() {
    let klotski = board("klotski");
    let drawn = |threads: usize, seed| {
        let search = Search::new(&klotski).tuning(Tuning::scaled_down()).threads(threads.try_into().unwrap());
        sample(&search, 20, seed).into_iter().map(|it| it.position).collect::<Vec<_>>()
    };
    assert_eq!(drawn(1, 3), drawn(3, 3));
    assert_ne!(drawn(1, 3), drawn(1, 4));
}

#[test]
fn a_batch_turns_to_a_table_if_that_fits_its_budget_and_gives_the_same_solutions() {
    let starts = starts(&board("klotski"), 60);
    let run = |tuning: Tuning, memory: u64| {
        let cache = HeuristicCache::new();
        let search = |start| Search::new(start).cache(cache.clone()).tuning(tuning).memory(memory);
        let reports = solve_batch(&starts.iter().map(search).collect::<Vec<_>>()).unwrap();
        assert!(cache.bytes() <= memory / 4);
        let visited: u64 = reports.iter().map(|report| report.stats.visited).sum();
        (reports.iter().map(|report| report.outcome.solution().unwrap().clone()).collect::<Vec<_>>(), visited)
    };
    let (expected, searched) = run(Tuning::default().without(Technique::Tabulating), 1 << 30);
    let (roomy, tabulated) = run(Tuning::default(), 1 << 30);
    let (cramped, untabulated) = run(Tuning::default(), 3 << 20);
    assert!(roomy == expected && cramped == expected);
    assert!(2 * tabulated < searched.min(untabulated), "{tabulated}, {searched} and {untabulated}");
}

#[test]
fn hints_answer_for_another_start_of_the_same_pieces_and_for_no_other_puzzle() {
    let klotski = board("klotski");
    let hints = Search::new(&klotski).hints().unwrap().answer.unwrap();
    for drawn in sample(&Search::new(&klotski), 20, 2) {
        let other = klotski.starting_from(&drawn.position);
        let hint = Outcome::from(hints.at_position_of(&other, &other.start()).unwrap());
        assert_eq!(hint.moves_left(), drawn.length);
    }
    let in_steps = klotski.clone().with_metric(slidebox_core::Metric::Steps);
    for other in [board("pennant"), in_steps] {
        assert_eq!(hints.at_position_of(&other, &other.start()), None::<Hint>);
    }
}

#[test]
fn a_survey_has_the_size_of_each_component() {
    let sizes = Search::new(&board("klotski")).survey().unwrap().component_sizes.unwrap();
    assert_eq!((sizes.len(), &sizes[..2], sizes.iter().sum()), (898, &[25_955; 2][..], 65_880_u32));
}
