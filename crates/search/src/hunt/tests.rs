use std::time::{Duration, Instant};

use slidebox_core::Puzzle;
use slidebox_core::engine::{Key, Space, SpaceUser, with_space};

use super::Hunter;
use super::attempt::Sighting;
use super::planner::Planner;
use crate::context::Context;
use crate::options::Options;
use crate::solve::textbook::{astar, dfs};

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

/// Sends a few planners, checks every way that they take, and says whether one reached the finish.
struct Plan;

impl SpaceUser for Plan {
    type Output = bool;

    fn run<K: Key>(self, space: Space<K>) -> bool {
        let options = Options::default();
        let (context, mut rng) = (Context::new(&options), fastrand::Rng::with_seed(0));
        (0..4).any(|_| {
            let mut planner = Planner::new(&context, &space, &[space.start()], &mut rng, 64 << 20).unwrap();
            for _ in 0..2000 {
                match planner.advance(&context, &space) {
                    Ok(Sighting::Nothing) if planner.visited_in_vain() < 20_000 => {}
                    Ok(Sighting::Solution(path)) => {
                        assert_solves(&space, &path);
                        return true;
                    }
                    _ => break,
                }
            }
            assert_is_legal(&space, &planner.foothold(&space).1);
            false
        })
    }
}

fn assert_is_legal<K: Key>(space: &Space<K>, path: &[K]) {
    assert_eq!(path[0], space.start());
    for pair in path.windows(2) {
        let mut neighbours = Vec::new();
        space.expander().expand(&pair[..1], &mut neighbours);
        assert!(neighbours.contains(&pair[1]));
    }
}

fn assert_solves<K: Key>(space: &Space<K>, path: &[K]) {
    assert_is_legal(space, path);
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
fn planners_make_only_legal_moves_and_solve_some_boards() {
    // A planner may give up on a board that has a solution. The hunt has scouts for those.
    let solved =
        [GOAL, EXIT, TILES, KLOTSKI, GATE].map(|text| with_space(&Puzzle::parse(text).unwrap(), Plan));
    assert!(solved.contains(&true));
}
