use std::time::{Duration, Instant};

use slidebox_core::Puzzle;
use slidebox_core::engine::{Key, Space, SpaceUser, with_space};

use super::planner::Planner;
use super::scout::Sighting;
use super::{Hunter, astar, dfs};
use crate::context::Context;
use crate::options::Options;

const GOAL: &str = "start:\naab.\nc.fd\nce..\ngoal:\n....\n....\n..aa";
const EXIT: &str = "hero: a\nstart:\nab.#\nc.d#\n.ee@";
const TILES: &str = "start:\n.54\n321\ngoal:\n123\n45.";
const KLOTSKI: &str = "start:\nabbc\nabbc\ndeef\ndghf\ni..j\ngoal:\n....\n....\n....\n.bb.\n.bb.";
const GATE: &str = "horizontal: c\nstart:\naab.#..\naac.=..\ndef.=..\ngoal:\n.......\n.....aa\n.....aa";
const SOLVED: &str = "start:\na.\ngoal:\na.";
const BLOCKED: &str = "start:\nab.\ngoal:\n..a";

/// Hunts until the result is that of A*, checking every path on the way.
struct Hunt {
    memory: u64,
    adopts: bool,
}

impl SpaceUser for Hunt {
    type Output = ();

    fn run<K: Key>(self, space: Space<K>) {
        let unlimited = Options::default();
        let shortest = astar(&Context::new(&unlimited), &space).unwrap().map(|path| path.len());
        // The timeout only turns a hang into a failure.
        let timeout = Some(Duration::from_secs(120));
        let options =
            Options { memory: Some(self.memory), threads: 1.try_into().ok(), timeout, ..unlimited.clone() };
        let context = Context::new(&options);
        let mut hunter = Hunter::new(&context, &space, 0);
        if self.adopts {
            let path = dfs(&context, &space).unwrap().unwrap();
            hunter.adopt(&path);
            assert_eq!(hunter.best(), Some(&path[..]));
        }
        while hunter.best().map(<[K]>::len) != shortest || hunter.is_unsolvable() != shortest.is_none() {
            hunter.work(&context, Instant::now() + Duration::from_micros(100)).unwrap();
            hunter.best().inspect(|path| assert_solves(&space, path));
        }
        assert!(context.memory.peak() <= self.memory);
    }
}

/// Sends planners until one finds a solution, and checks it.
struct Plan;

impl SpaceUser for Plan {
    type Output = ();

    fn run<K: Key>(self, space: Space<K>) {
        let options = Options { timeout: Some(Duration::from_secs(120)), ..Options::default() };
        let (context, mut rng) = (Context::new(&options), fastrand::Rng::with_seed(0));
        loop {
            let mut planner = Planner::new(&context, &space, &[space.start()], &mut rng, 64 << 20).unwrap();
            while planner.visited_in_vain() < 100_000 {
                context.poll().unwrap();
                match planner.advance(&context, &space) {
                    Ok(Sighting::Nothing) => {}
                    Ok(Sighting::Solution(path)) => return assert_solves(&space, &path),
                    _ => break,
                }
            }
        }
    }
}

fn assert_solves<K: Key>(space: &Space<K>, path: &[K]) {
    assert_eq!(path[0], space.start());
    for pair in path.windows(2) {
        let mut neighbours = Vec::new();
        space.expander().expand(&pair[..1], &mut neighbours);
        assert!(neighbours.contains(&pair[1]));
    }
    let mut finished = Vec::new();
    space.select_finished(&path[path.len() - 1..], &mut finished);
    assert_eq!(finished.len(), 1);
}

fn hunt(boards: &[&str], memory: u64, adopts: bool) {
    for board in boards {
        for metric in ["steps", "slides", "moves"] {
            let puzzle = Puzzle::parse(&format!("metric: {metric}\n{board}")).unwrap();
            with_space(&puzzle, Hunt { memory, adopts });
        }
    }
}

#[test]
fn the_hunter_reaches_the_optimum_of_tiny_boards() {
    hunt(&[GOAL, EXIT, TILES, SOLVED], 64 << 20, false);
}

#[test]
fn the_hunter_notices_that_there_is_no_solution() {
    hunt(&[BLOCKED], 64 << 20, false);
}

#[test]
fn the_hunter_shortens_an_adopted_path() {
    hunt(&[GOAL, EXIT], 64 << 20, true);
}

#[test]
fn the_hunter_makes_do_with_little_memory() {
    hunt(&[GOAL], 1 << 20, false);
}

#[test]
fn a_planner_makes_legal_moves_to_the_finish() {
    for board in [GOAL, EXIT, TILES, KLOTSKI, GATE] {
        for metric in ["steps", "slides", "moves"] {
            with_space(&Puzzle::parse(&format!("metric: {metric}\n{board}")).unwrap(), Plan);
        }
    }
}
