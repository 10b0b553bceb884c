//! Lists the keys of all the paths of a diagram.

use std::ops::Range;

use hashbrown::HashMap;
use slidebox_core::by_width;
use slidebox_core::engine::{KeyBuf, KeyWords, Keys, PlacementId, Space, Words};

use super::{Diagram, Group, Node, of_whole_board};
use crate::error::Halting;
use crate::runtime::{Lease, Runtime};

/// The most keys that one task lists.
const TASK: u64 = 1 << 19;

/// The keys of all the arrangements, of which there are `count`. Those that are near in the list differ little.
pub fn list(space: &Space, count: usize, runtime: Runtime) -> Halting<(Keys, Lease)> {
    let Runtime { memory, stop, workers, .. } = runtime;
    let board = space.board();
    let width = space.width();
    let lease = memory.reserve(count.saturating_mul(8 * width))?;
    let (diagram, root) = of_whole_board(board, &Group::all(board), memory, &mut |_, _| stop.poll())?;
    let mut keys = Keys::from_words(workers.tabulate(count * width, |_| 0)?, width);
    let mut rest = keys.words_mut();
    let tasks = cut(&diagram, root).into_iter().filter_map(|beginnings| {
        let size: u64 = beginnings.iter().map(|&(_, node)| diagram.paths(node)).sum();
        Some((beginnings, rest.split_off_mut(..size as usize * width)?))
    });
    workers.for_each(tasks, count as u64 / 16, |(beginnings, words)| {
        let sum = KeyBuf::from_elem(0, width);
        let placed = vec![0; board.classes.len()];
        let mut lister =
            Lister { space, diagram: &diagram, words, len: 0, sum, placed, listed: HashMap::new() };
        for (ids, node) in beginnings {
            lister.place(&ids, node);
        }
        Ok(())
    })?;
    Ok((keys, lease))
}

/// Some placements, and the node that they lead to.
type Beginning = (Vec<PlacementId>, Node);

/// The beginnings of all paths in order, in groups that each make a task.
fn cut(diagram: &Diagram, root: Node) -> Vec<Vec<Beginning>> {
    let mut groups = Vec::new();
    let mut group = Vec::new();
    let mut space_left = TASK;
    let mut pending = vec![(Vec::new(), root)];
    while let Some((ids, node)) = pending.pop() {
        let paths = diagram.paths(node);
        if paths > TASK {
            let edges = diagram.edges(node).iter().rev();
            pending.extend(edges.map(|edge| ([&ids[..], edge.placed.as_slice()].concat(), edge.to)));
            continue;
        }
        if paths > space_left {
            groups.push(std::mem::take(&mut group));
            space_left = TASK;
        }
        space_left -= paths;
        group.push((ids, node));
    }
    groups.push(group);
    groups
}

/// A key is a sum over its pieces. So a node's completions are listed once, and after that copied with an offset.
struct Lister<'a> {
    space: &'a Space,
    diagram: &'a Diagram,
    /// The first `len` have been written.
    words: &'a mut [u64],
    len: usize,
    /// The sum of the pieces on the path so far, and how many there are of each class.
    sum: KeyBuf,
    placed: Vec<usize>,
    /// By node, the words where its completions were first listed, and the sum of the pieces before it there.
    listed: HashMap<u32, (Range<usize>, KeyBuf)>,
}

impl Lister<'_> {
    fn visit(&mut self, node: Node) {
        let first = self.len;
        if node == Node::END {
            self.len += self.sum.len();
            return self.words[first..self.len].copy_from_slice(&self.sum);
        }
        if let Some((span, first_sum)) = self.listed.get(&node.0) {
            let mut offset = self.sum.clone();
            offset.subtract(first_sum);
            self.len += span.len();
            self.words.copy_within(span.clone(), first);
            return by_width!(offset.len(), add_to_each(&mut self.words[first..self.len], &offset));
        }
        for edge in self.diagram.edges(node) {
            self.place(edge.placed.as_slice(), edge.to);
        }
        self.listed.insert(node.0, (first..self.len, self.sum.clone()));
    }

    /// Lists the completions of `node`, after pieces at `ids`.
    fn place(&mut self, ids: &[PlacementId], node: Node) {
        let [id, later @ ..] = ids else { return self.visit(node) };
        let class = self.space.board()[*id].class;
        let weight = self.space.weight(*id, self.placed[class]);
        self.sum.add(weight);
        self.placed[class] += 1;
        self.place(later, node);
        self.placed[class] -= 1;
        self.sum.subtract(weight);
    }
}

fn add_to_each<const N: usize>(words: &mut [u64], offset: &KeyWords) {
    words.as_chunks_mut::<N>().0.iter_mut().for_each(|key| key.add(&offset[..N]));
}
