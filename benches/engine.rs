//! Keys, move generation and whole searches. Each benchmark asserts its answer.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;

use divan::counter::ItemsCount;
use divan::{Bencher, bench};
use slidebox_core::engine::{Key, Space, SpaceUser, with_space};
use slidebox_core::{Metric, Puzzle};
use slidebox_search::{Layers, Outcome, Search};

fn main() {
    divan::main();
}

fn board(name: &str, metric: Metric) -> Puzzle {
    let path = format!("{}/../boards/{name}.board", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).expect("the board is in the repository");
    Puzzle::parse(&text).expect("the board is valid").with_metric(metric)
}

/// Every position of Klotski, and what to time on them.
enum OnKlotski<'a, 'b> {
    RoundTrip(Bencher<'a, 'b>),
    Expand(Bencher<'a, 'b>, usize),
}

impl SpaceUser for OnKlotski<'_, '_> {
    type Output = ();

    fn run<K: Key>(self, space: Space<K>) {
        let (mut expander, mut neighbours) = (space.expander(), vec![space.start()]);
        let mut seen = BTreeSet::new();
        while !neighbours.is_empty() {
            let layer: Vec<_> = neighbours.drain(..).filter(|&key| seen.insert(key)).collect();
            expander.expand(&layer, &mut neighbours);
        }
        let keys: Vec<_> = seen.into_iter().collect();
        assert_eq!(keys.len(), 25_955);
        match self {
            Self::RoundTrip(bencher) => bencher.counter(ItemsCount::new(keys.len())).bench_local(|| {
                space.decode_each(&keys, |key, ids| assert_eq!(space.leading_part(ids), key));
            }),
            Self::Expand(bencher, edges) => bencher.counter(ItemsCount::new(keys.len())).bench_local(|| {
                neighbours.clear();
                expander.expand(&keys, &mut neighbours);
                assert_eq!(neighbours.len(), 2 * edges);
            }),
        }
    }
}

#[bench]
fn unpack_and_pack_keys(bencher: Bencher) {
    with_space(&board("klotski", Metric::Steps), OnKlotski::RoundTrip(bencher));
}

#[bench(args = [(Metric::Steps, 41_948), (Metric::Slides, 44_423), (Metric::Moves, 47_151)])]
fn generate_moves(bencher: Bencher, (metric, edges): (Metric, usize)) {
    with_space(&board("klotski", metric), OnKlotski::Expand(bencher, edges));
}

#[bench(args = [Layers::Sharded, Layers::Dense], sample_count = 5)]
fn count_moveit_1(layers: Layers) {
    let puzzle = board("moveit-1", Metric::Steps);
    let count = Search::new(&puzzle).threads(NonZeroUsize::MIN).layers(layers).count(None);
    assert_eq!(count.expect("it can be counted").positions(), 629_784);
}

#[bench(args = [("klotski", 81), ("maxi-ma", 683), ("climb-12", 59)], sample_count = 5)]
fn solve((name, length): (&str, usize)) {
    let report = Search::new(&board(name, Metric::Moves)).solve().expect("it has a goal");
    assert!(matches!(report.outcome, Outcome::Optimal(solution) if solution.length() == length));
}
