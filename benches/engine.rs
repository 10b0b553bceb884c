//! Keys, move generation and whole searches. Each benchmark asserts its answer.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;

use divan::counter::ItemsCount;
use divan::{Bencher, bench};
use hashbrown::HashTable;
use slidebox_bfs::runtime::Budget;
use slidebox_bfs::store::{KeySet, Wanted};
use slidebox_core::engine::{KeyBuf, KeySlice, Keys, LastMove, Nodes, Simd, Space, Words};
use slidebox_core::{Metric, Puzzle};
use slidebox_search::tuning::{Technique, Tuning};
use slidebox_search::{Layers, Outcome, Search};

fn main() {
    divan::main();
}

fn board(name: &str, metric: Metric) -> Puzzle {
    let path = format!("{}/../crates/core/boards/{name}.board", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).expect("the board is in the repository");
    Puzzle::parse(&text).expect("the board is valid").with_metric(metric)
}

/// Klotski, and all its positions.
fn klotski(metric: Metric) -> (Space, Keys) {
    let space = Space::new(&board("klotski", metric));
    let mut neighbours = Keys::of(&space.start());
    let mut seen = BTreeSet::new();
    while !neighbours.is_empty() {
        let mut layer = space.keys();
        layer.extend(neighbours.take().iter().filter(|key| seen.insert(KeyBuf::from_slice(key))));
        space.expander().expand(layer.as_slice(), &mut neighbours);
    }
    assert_eq!(seen.len(), 25_955);
    let mut keys = space.keys();
    keys.extend(seen.iter().map(|key| &key[..]));
    (space, keys)
}

#[bench]
fn unpack_and_pack_keys(bencher: Bencher) {
    let (space, keys) = klotski(Metric::Steps);
    bencher.counter(ItemsCount::new(keys.len())).bench_local(|| {
        space.decode_each(keys.as_slice(), |key, ids| assert_eq!(space.encode(ids)[..], *key));
    });
}

/// Each metric with the number of Klotski's edges in it, on each instruction set.
fn metrics_and_instructions() -> impl Iterator<Item = (Metric, usize, Simd)> {
    [(Metric::Steps, 41_948), (Metric::Slides, 44_423), (Metric::Moves, 47_151)]
        .into_iter()
        .flat_map(|(metric, edges)| Simd::supported().into_iter().map(move |simd| (metric, edges, simd)))
}

#[bench(args = metrics_and_instructions())]
fn generate_moves(bencher: Bencher, (metric, edges, simd): (Metric, usize, Simd)) {
    let (space, keys) = klotski(metric);
    let mut expander = space.with_simd(simd).expander();
    let mut neighbours = space.keys();
    bencher.counter(ItemsCount::new(keys.len())).bench_local(|| {
        neighbours.clear();
        expander.expand(keys.as_slice(), &mut neighbours);
        assert_eq!(neighbours.len(), 2 * edges);
    });
}

/// Why there is a rule for one piece beside the one for batches: whether a single move is legal, asked both ways.
#[bench(args = [false, true])]
fn test_one_move(bencher: Bencher, is_by_batch: bool) {
    let (space, keys) = klotski(Metric::Moves);
    let board = space.board();
    let mut expander = space.expander();
    let mut neighbours = space.keys();
    let mut moves = Vec::new();
    for key in keys.iter().step_by(400) {
        space.each_neighbour(key, &mut |shift, next, _| {
            moves.push((key, KeyBuf::from_slice(next), shift, board.covered(&space.decode(key))));
        });
    }
    bencher.counter(ItemsCount::new(moves.len())).bench_local(|| {
        for &(key, ref next, shift, mut covered) in &moves {
            if is_by_batch {
                neighbours.clear();
                expander.expand(KeySlice::of(key), &mut neighbours);
                assert!(neighbours.iter().any(|neighbour| *neighbour == next[..]));
            } else {
                board.cover(shift.from, &mut covered, false);
                assert!(board.can_move(shift, &covered));
            }
        }
    });
}

/// Why shards are not deduplicated in hashbrown: the new keys among the neighbours of a shard's worth, found both ways.
#[bench(args = ["KeySet", "hashbrown"])]
fn deduplicate_a_shard(bencher: Bencher, table: &str) {
    let (space, keys) = klotski(Metric::Moves);
    let known = keys.as_slice().range(..8000);
    let mut neighbours = space.keys();
    space.expander().expand(known, &mut neighbours);
    let mut offered = Nodes::new(1);
    for key in &neighbours {
        offered.push(key, LastMove::UNKNOWN);
    }
    let fresh = neighbours.iter().filter(|key| known.binary_search(key).is_none()).collect::<BTreeSet<_>>();

    let mut set = KeySet::new(1, &Budget::new(None));
    let mut by_key_set = || {
        set.reset(2 * known.len()).expect("it is small");
        set.offer(offered.as_slice()).expect("it is small");
        set.exclude(known);
        set.select(Wanted::Fresh).len()
    };
    let mut map = HashTable::<([u64; 1], LastMove)>::with_capacity(2 * known.len());
    let mut by_hashbrown = || {
        map.clear();
        for (&key, &last_move) in offered.keys.as_slice().arrays().iter().zip(&offered.last_moves) {
            let entry = map.entry(key.hash64(), |held| held.0 == key, |held| held.0.hash64());
            let held = entry.or_insert((key, last_move)).into_mut();
            held.1.0 = held.1.0.max(last_move.0);
        }
        for key in known.arrays() {
            if let Some(held) = map.find_mut(key.hash64(), |held| held.0 == *key) {
                held.1 = LastMove::SPARE;
            }
        }
        map.iter().filter(|held| held.1 != LastMove::SPARE).count()
    };
    bencher.counter(ItemsCount::new(offered.len())).bench_local(|| {
        assert_eq!(if table == "KeySet" { by_key_set() } else { by_hashbrown() }, fresh.len());
    });
}

fn tuning(technique: Technique, is_used: bool) -> Tuning {
    if is_used { Tuning::default() } else { Tuning::default().without(technique) }
}

#[bench(
    args = [(Layers::Sharded, true), (Layers::Sharded, false), (Layers::Dense, true), (Layers::Dense, false)],
    sample_count = 5,
)]
fn count_moveit_1((layers, prunes_moves): (Layers, bool)) {
    let puzzle = board("moveit-1", Metric::Steps);
    let search = Search::new(&puzzle).threads(NonZeroUsize::MIN).layers(layers);
    let count = search.tuning(tuning(Technique::Pruning, prunes_moves)).count(None);
    assert_eq!(count.expect("it can be counted").positions(), 629_784);
}

#[bench(args = [true, false], sample_count = 5)]
fn solve_fifteen(is_depth_first: bool) {
    let puzzle = board("fifteen", Metric::Steps);
    let report = Search::new(&puzzle).tuning(tuning(Technique::Deepening, is_depth_first)).solve();
    assert!(
        matches!(report.expect("it has a goal").outcome, Outcome::Optimal(found) if found.length() == 57)
    );
}

#[bench(args = [("klotski", 81), ("maxi-ma", 683), ("climb-12", 59)], sample_count = 5)]
fn solve((name, length): (&str, usize)) {
    let report = Search::new(&board(name, Metric::Moves)).solve().expect("it has a goal");
    assert!(matches!(report.outcome, Outcome::Optimal(solution) if solution.length() == length));
}

/// Its occupancy database is read alone, most of its layers are freed, and beams stop once its end is in reach.
#[bench(sample_count = 1, ignore)]
fn prove_climb_15() {
    solve(("climb-15", 148));
}
