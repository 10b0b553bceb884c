//! Searches shared by threads that stand in for processes, against the naive solver.

use std::net::TcpListener;
use std::thread;

use proptest::prelude::*;
use slidebox_search::tuning::Tuning;
use slidebox_search::{Cluster, Outcome, Search};

use crate::generate::{door_puzzles, puzzles, wide_puzzles};
use crate::naive::Truth;
use crate::properties::replay;
use crate::seeded;

/// Every rank's answer. The ports lie below those that the system hands to outgoing connections.
fn ask<T: Send>(search: &Search, ranks: usize, question: impl Fn(Search) -> T + Sync) -> Vec<T> {
    let addresses = (26_000 + std::process::id() % 50 * 100..).map(|port| format!("127.0.0.1:{port}"));
    let hosts: Vec<_> = addresses.filter(|address| TcpListener::bind(address).is_ok()).take(ranks).collect();
    thread::scope(|scope| {
        let (hosts, question) = (&hosts, &question);
        let start = |rank| scope.spawn(move || question(search.clone().cluster(Cluster::new(hosts, rank))));
        (0..ranks).map(start).collect::<Vec<_>>().into_iter().map(|rank| rank.join().unwrap()).collect()
    })
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn every_rank_gets_the_right_answer(puzzle in prop_oneof![4 => puzzles(), 1 => wide_puzzles(), 1 => door_puzzles()], ranks in 1..=4_usize) {
        let Some(truth) = Truth::of(&puzzle) else { return Ok(()) };
        let search = Search::new(&puzzle).tuning(Tuning::scaled_down().using_every_table());
        for count in ask(&search, ranks, |search| search.count(None).unwrap()) {
            prop_assert_eq!((&count.layers, count.stopped), (&truth.layers, None));
        }
        for outcome in ask(&search, ranks, |search| search.solve_all().unwrap().outcome) {
            match outcome {
                Outcome::Unsolvable => prop_assert_eq!(truth.length(), None),
                Outcome::Optimal(all) => {
                    replay(&puzzle, &all.first());
                    prop_assert_eq!((Some(all.length()), all.count()), (truth.length(), truth.solutions()));
                }
                outcome => panic!("{outcome:?} for\n{puzzle}"),
            }
        }
    }
}
