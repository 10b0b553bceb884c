//! One pass of iterative-deepening A* (Korf, 1985), for distinct tiles and one hole.
//!
//! Such a board has few short cycles, so detecting duplicates spares little, and a node costs a small part of what it
//! does in the level loop. It finds one solution: the first in the order of its moves, whatever the heuristic and the threads.
#![expect(clippy::inline_always, reason = "only inlined code is compiled for the CPU chosen at run time")]

use std::ops::ControlFlow;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use slidebox_bfs::runtime::{Monitor, PerThread, Runtime, Stop};
use slidebox_bfs::{Halt, Halting};
use slidebox_core::engine::{Board, PlacementId, Shift, Simd};

use crate::Activity;
use crate::heuristic::{Pending, Term, TileSum, VIEWS};

/// The tree is cut into about one task for this many nodes, and no more than so many.
const NODES_PER_TASK: u64 = 1 << 12;
const MOST_TASKS: u64 = 1 << 11;
/// Nodes expanded between polls.
const POLL_INTERVAL: u64 = 1 << 12;

/// The cells that the hole goes through, from where it starts.
type Walk = Vec<u8>;

pub struct Pass {
    pub solution: Option<Vec<Shift>>,
    pub expanded: u64,
}

/// Looks for a solution of exactly `length` moves, among about `expected` nodes. There must be none that is shorter.
pub fn deepen(runtime: Runtime, board: &Board, sum: &TileSum, length: usize, expected: u64) -> Halting<Pass> {
    let Runtime { stop, workers, monitor, .. } = runtime;
    monitor.switch_to(Activity::Expanding);
    let visited = monitor.visited();
    let first_solved = AtomicUsize::new(usize::MAX);
    let make = || Searcher::new(board, sum, length, stop, monitor, &first_solved);
    let mut searchers = PerThread::default();
    let prefixes = searchers.get(make).prefixes((expected / NODES_PER_TASK).min(MOST_TASKS) as usize)?;
    let mut expanded = searchers.iter_mut().map(|searcher| searcher.expanded).sum();
    let subtrees = workers.map(prefixes.iter().enumerate(), expected / 8, |(index, prefix)| {
        let mut searcher = searchers.get(make);
        searcher.prefix_index = index;
        let before = searcher.expanded;
        let solution = if searcher.is_overtaken() { None } else { searcher.walks(prefix, length)?.pop() };
        if solution.is_some() {
            first_solved.fetch_min(index, Relaxed);
        }
        Ok((searcher.expanded - before, solution))
    });
    for searcher in searchers.iter_mut() {
        monitor.add_expansions(searcher.expanded, searcher.generated);
    }
    // How far threads got beyond the first solution is a matter of timing, so it is not counted.
    let solution = subtrees?.into_iter().find_map(|(nodes, solution)| {
        expanded += nodes;
        solution
    });
    monitor.set_visited(visited + expanded);
    Ok(Pass { solution: solution.map(|walk| shifts(board, &walk)), expanded })
}

struct Searcher<'a> {
    board: &'a Board,
    sum: &'a TileSum<'a>,
    stop: &'a Stop<'a>,
    monitor: &'a Monitor,
    simd: Simd,
    f_limit: usize,
    /// By cell, the cells beside it.
    neighbours: Vec<Vec<u8>>,
    /// The index of its prefix, and the least of any from which a solution has been found.
    prefix_index: usize,
    first_solved: &'a AtomicUsize,

    /// By cell. The hole's entry has no meaning.
    tiles: [u8; 256],
    terms: Vec<Term>,
    walk: Walk,
    /// The length of the walks that it lists.
    horizon: usize,
    listed: Vec<Walk>,
    halt: Option<Halt>,
    expanded: u64,
    generated: u64,
}

impl<'a> Searcher<'a> {
    fn new(
        board: &'a Board,
        sum: &'a TileSum<'a>,
        f_limit: usize,
        stop: &'a Stop<'a>,
        monitor: &'a Monitor,
        first_solved: &'a AtomicUsize,
    ) -> Self {
        let beside =
            |id: PlacementId| board[id].steps.iter().flatten().map(|&to| board[to].cells[0] as u8).collect();
        Self {
            board,
            sum,
            stop,
            monitor,
            simd: Simd::best(),
            f_limit,
            neighbours: board.classes[0].placements().map(beside).collect(),
            prefix_index: 0,
            first_solved,
            tiles: [0; 256],
            terms: Vec::new(),
            walk: Vec::new(),
            horizon: 0,
            listed: Vec::new(),
            halt: None,
            expanded: 0,
            generated: 0,
        }
    }

    /// The beginnings of all walks within the f-limit, just long enough that there are `count` of them.
    fn prefixes(&mut self, count: usize) -> Halting<Vec<Walk>> {
        let mut prefixes = vec![Walk::new()];
        for horizon in (2..self.f_limit).step_by(2) {
            if !(1..count).contains(&prefixes.len()) {
                break;
            }
            prefixes = self.walks(&[], horizon)?;
        }
        Ok(prefixes)
    }

    /// The walks of `horizon` moves that begin with `prefix` and stay within the f-limit. Of solutions it lists one.
    fn walks(&mut self, prefix: &[u8], horizon: usize) -> Halting<Vec<Walk>> {
        self.restart();
        for (&hole, &from) in prefix.iter().zip(prefix.iter().skip(1)) {
            let changed = self.terms_after(from, hole);
            self.walk.push(from);
            self.slide([from, hole], changed.map(|it| it.index), changed.map(Pending::term));
        }
        self.horizon = horizon;
        _ = self.descend(self.sum.sums(&self.terms));
        let walks = std::mem::take(&mut self.listed);
        self.halt.take().map_or(Ok(walks), Err)
    }

    fn restart(&mut self) {
        let (tiles, hole) = start(self.board);
        self.tiles = tiles;
        self.walk = vec![hole as u8];
        self.terms = self.sum.terms_at_start(self.board, hole);
    }

    fn is_overtaken(&self) -> bool {
        self.first_solved.load(Relaxed) < self.prefix_index
    }

    fn descend(&mut self, sums: [usize; VIEWS]) -> ControlFlow<()> {
        if self.walk.len() > self.horizon {
            self.listed.push(self.walk.clone());
            return if self.horizon == self.f_limit {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            };
        }
        self.expanded += 1;
        if self.expanded.is_multiple_of(POLL_INTERVAL) {
            self.halt = self.stop.poll().err();
            self.monitor.add_visited(POLL_INTERVAL);
            if self.halt.is_some() || self.is_overtaken() {
                return ControlFlow::Break(());
            }
        }
        self.simd.run(
            #[inline(always)]
            || self.expand(sums),
        )
    }

    #[inline(always)]
    fn expand(&mut self, sums: [usize; VIEWS]) -> ControlFlow<()> {
        let depth = self.walk.len();
        let hole = self.walk[depth - 1];
        let back = self.walk[depth.saturating_sub(2)];
        // All the children's distances are on their way before the first is needed.
        let mut children = [None; 4];
        let onward = self.neighbours[usize::from(hole)].iter().filter(|&&from| from != back);
        for (child, &from) in children.iter_mut().zip(onward) {
            *child = Some((from, self.terms_after(from, hole)));
        }
        for &(from, [own, image]) in children.iter().map_while(Option::as_ref) {
            self.generated += 1;
            let before = [self.terms[own.index], self.terms[image.index]];
            let after = [own.term(), image.term()];
            let sum = |view: usize| {
                sums[view] + usize::from(after[view].distance) - usize::from(before[view].distance)
            };
            let sums = [sum(0), sum(1)];
            if depth + sums[0].max(sums[1]) <= self.f_limit {
                self.walk.push(from);
                self.slide([from, hole], [own.index, image.index], after);
                self.descend(sums)?;
                self.slide([hole, from], [own.index, image.index], before);
                self.walk.pop();
            }
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn terms_after(&self, from: u8, hole: u8) -> [Pending<'a>; VIEWS] {
        let tile = self.tiles[usize::from(from)];
        [
            self.sum.after(&self.terms, 0, tile, [from, hole]),
            self.sum.after(&self.terms, 1, tile, [from, hole]),
        ]
    }

    /// Moves a tile, and sets the terms at `indices`.
    #[inline(always)]
    fn slide(&mut self, [from, to]: [u8; 2], indices: [usize; VIEWS], terms: [Term; VIEWS]) {
        self.tiles[usize::from(to)] = self.tiles[usize::from(from)];
        for view in 0..VIEWS {
            self.terms[indices[view]] = terms[view];
        }
    }
}

/// The tile on each cell, and the cell that has none.
fn start(board: &Board) -> ([u8; 256], usize) {
    let mut tiles = [0; 256];
    let mut hole = (0..board.floor.len()).sum::<usize>();
    for placement in board.start.iter().map(|&id| &board[id]) {
        tiles[placement.cells[0]] = placement.class as u8;
        hole -= placement.cells[0];
    }
    (tiles, hole)
}

fn shifts(board: &Board, walk: &[u8]) -> Vec<Shift> {
    let (mut tiles, _) = start(board);
    let shift = |cells: &[u8]| {
        let [to, from] = [cells[0], cells[1]];
        let tile = tiles[usize::from(from)];
        tiles[usize::from(to)] = tile;
        let at = |cell: u8| PlacementId(board.classes[usize::from(tile)].first().0 + u32::from(cell));
        Shift { from: at(from), to: at(to) }
    };
    walk.windows(2).map(shift).collect()
}
