//! The graph of shortest solutions, which can be counted and listed without storing any of them.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use num_bigint::BigUint;
use slidebox_bfs::runtime::Workers;
use slidebox_bfs::{Backtrace, Halting, KeyIndex, Paths};
use slidebox_core::engine::{Board, KeySlice, Keys, PlacementId, Shift, Space};
use slidebox_core::{Direction, Move, Puzzle};

const OUTSIDE: PlacementId = PlacementId(u32::MAX);

/// Moves that solve a puzzle, in its own labels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    moves: Vec<Move>,
}

impl Solution {
    pub(crate) fn of(moves: Vec<Move>) -> Self {
        Self { moves }
    }

    /// The solution that a path makes, if it replays by the plain rules.
    pub(crate) fn replayed(board: &Board, path: &[Shift]) -> Option<Self> {
        let moves = board.narrate(path.iter().copied())?;
        board.puzzle.verify(&moves).ok()?.is_solved().then_some(Self { moves })
    }

    /// The moves, each of which costs 1 in the puzzle's metric.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The number of moves.
    pub fn length(&self) -> usize {
        self.moves.len()
    }
}

/// Every shortest solution of a puzzle. There is at least one.
#[derive(Clone)]
pub struct Solutions {
    /// It has the rules of the puzzle, and may have another start.
    board: Arc<Board>,
    /// Where each of the puzzle's pieces starts, and what it is called.
    start: Vec<PlacementId>,
    labels: Arc<[String]>,
    layers: Arc<[Layer]>,
}

/// The moves from the positions at one depth to those at the next. Every move leads on to the goal.
pub struct Layer {
    /// The moves of position `n` are `moves[starts[n]..starts[n + 1]]`.
    starts: Vec<usize>,
    moves: Vec<(Shift, usize)>,
    destinations: usize,
}

impl Solutions {
    pub(crate) fn new(
        board: &Arc<Board>,
        puzzle: &Puzzle,
        start: Vec<PlacementId>,
        layers: Vec<Layer>,
    ) -> Self {
        let labels = puzzle.pieces().iter().map(|piece| piece.label().to_owned()).collect();
        Self { board: Arc::clone(board), start, labels, layers: layers.into() }
    }

    /// Follows the backtrace forward from the start. It may use symmetry; the solutions never do.
    pub(crate) fn along(space: &Space, backtrace: Backtrace, workers: &Workers) -> Halting<Self> {
        let Backtrace { layers: wanted, paths, mut lease } = backtrace;
        let mut positions = Keys::of(&space.start());
        let mut layers = Vec::new();
        let mut bytes = lease.bytes() as usize;
        for wanted in &wanted[1..] {
            // Each has two images, with a number and a few moves each.
            lease.resize(bytes + wanted.len() * 2 * (KeyIndex::bytes_per_key(space.width()) + 64))?;
            let mut index = KeyIndex::new(space.width());
            index.insert_all(wanted.as_slice());
            for images in workers.map_keys(wanted.as_slice(), |keys| space.images(keys))? {
                index.insert_all(images.as_slice());
            }
            let parts =
                workers.map_keys(positions.as_slice(), |keys| Layer::towards(space, keys, &index, paths))?;
            let layer;
            (layer, positions) = Layer::joined(parts, index.keys());
            bytes += layer.bytes();
            layers.push(layer);
        }
        lease.resize(bytes)?;
        let board = space.board();
        Ok(Self::new(board, &board.puzzle, board.start.clone(), layers))
    }

    /// One solution that is known to be shortest, where no other is wanted.
    pub(crate) fn only(board: &Arc<Board>, path: &[Shift]) -> Self {
        let layer = |&shift: &Shift| Layer { starts: vec![0, 1], moves: vec![(shift, 0)], destinations: 1 };
        Self::new(board, &board.puzzle, board.start.clone(), path.iter().map(layer).collect())
    }

    /// The positions that they pass through, at each depth.
    pub(crate) fn positions(&self, space: &Space) -> impl Iterator<Item = Keys> {
        let mut layers = self.layers.iter();
        std::iter::successors(Some(Keys::of(&space.start())), move |keys| {
            let layer = layers.next()?;
            let mut next = space.keys();
            for (key, span) in keys.iter().zip(layer.starts.windows(2)) {
                for &(shift, to) in &layer.moves[span[0]..span[1]] {
                    // Positions are numbered as they are first reached.
                    if to == next.len() {
                        let mut ids = space.decode(key);
                        shift.apply(&mut ids);
                        next.push(&space.encode(&ids));
                    }
                }
            }
            Some(next)
        })
    }

    /// The length of each solution.
    pub fn length(&self) -> usize {
        self.layers.len() + self.board.closing_moves()
    }

    /// How many solutions there are. Two differ when their sequences of positions differ.
    pub fn count(&self) -> BigUint {
        let mut ways = vec![BigUint::from(1_u8)];
        for layer in &*self.layers {
            let mut onward = vec![BigUint::ZERO; layer.destinations];
            for (ways, span) in ways.iter().zip(layer.starts.windows(2)) {
                layer.moves[span[0]..span[1]].iter().for_each(|&(_, to)| onward[to] += ways);
            }
            ways = onward;
        }
        ways.into_iter().sum()
    }

    pub(super) fn board(&self) -> &Board {
        &self.board
    }

    pub(super) fn start(&self) -> &[PlacementId] {
        &self.start
    }

    pub(super) fn labelled(&self, piece: usize, path: Vec<Direction>) -> Move {
        Move { piece: self.labels[piece].clone(), path }
    }

    /// By layer.
    pub(super) fn edge_counts(&self) -> impl Iterator<Item = usize> {
        self.layers.iter().map(|layer| layer.moves.len())
    }

    pub(super) fn shift(&self, depth: usize, choice: usize) -> Shift {
        self.layers[depth].moves[choice].0
    }

    /// The position that a list of choices, one index into each layer's moves, leads to.
    fn position_after(&self, choices: &[usize]) -> usize {
        choices.last().map_or(0, |&choice| self.layers[choices.len() - 1].moves[choice].1)
    }

    /// The moves of each solution up to its finished position.
    pub(super) fn path_length(&self) -> usize {
        self.layers.len()
    }

    /// The choices that may follow these.
    pub(super) fn choices_after(&self, choices: &[usize]) -> Range<usize> {
        let position = self.position_after(choices);
        self.layers
            .get(choices.len())
            .map_or(0..0, |layer| layer.starts[position]..layer.starts[position + 1])
    }

    /// The last of these choices. Every piece that leaves stops at one place.
    pub(super) fn last_move(&self, choices: &[usize]) -> Shift {
        let shift = self.shift(choices.len() - 1, choices[choices.len() - 1]);
        if self.board.is_gone(shift.to) { Shift { to: OUTSIDE, ..shift } } else { shift }
    }

    /// The same for the move that takes the last piece out after a whole list of choices. With a goal it is no move.
    pub(super) fn closing_move(&self, choices: &[usize]) -> Shift {
        let mut ids = self.start.clone();
        ids.sort_unstable();
        for (layer, &choice) in self.layers.iter().zip(choices) {
            layer.moves[choice].0.apply(&mut ids);
        }
        Shift { from: ids.into_iter().find(|&id| self.board.must_leave(id)).unwrap_or(OUTSIDE), to: OUTSIDE }
    }

    pub(super) fn first_choices(&self) -> Vec<usize> {
        let mut choices = Vec::new();
        self.complete(&mut choices);
        choices
    }

    /// Turns the choices like an odometer, and says whether there was a next solution.
    pub(super) fn turn(&self, choices: &mut Vec<usize>) -> bool {
        while let Some(choice) = choices.pop() {
            if choice + 1 < self.choices_after(choices).end {
                choices.push(choice + 1);
                self.complete(choices);
                return true;
            }
        }
        false
    }

    /// Makes the first choice in each layer that has none.
    fn complete(&self, choices: &mut Vec<usize>) {
        for layer in &self.layers[choices.len()..] {
            choices.push(layer.starts[self.position_after(choices)]);
        }
    }

    pub(super) fn follow(&self, choices: &[usize]) -> Solution {
        let shifts = self.layers.iter().zip(choices).map(|(layer, &choice)| layer.moves[choice].0);
        let routes = self.board.routes(self.start.clone(), shifts);
        let routes = routes.map(|route| route.expect("a search makes only legal moves"));
        Solution { moves: routes.map(|(piece, path)| self.labelled(piece, path)).collect() }
    }
}

impl Layer {
    pub fn new() -> Self {
        Self { starts: vec![0], moves: Vec::new(), destinations: 0 }
    }

    /// Adds a move of the position in hand, to the one with this place in the next layer.
    pub fn add_move(&mut self, shift: Shift, destination: usize) {
        self.moves.push((shift, destination));
        self.destinations = self.destinations.max(destination + 1);
    }

    pub fn end_position(&mut self) {
        self.starts.push(self.moves.len());
    }

    /// The moves from `positions` to the keys of `index`, which numbers their destinations.
    fn towards(space: &Space, positions: KeySlice, index: &KeyIndex, paths: Paths) -> Self {
        let mut layer = Self::new();
        for position in positions {
            space.each_neighbour(position, &mut |shift, neighbour, _| {
                if (paths == Paths::All || layer.moves.is_empty())
                    && let Some(place) = index.number(neighbour)
                {
                    layer.add_move(shift, place);
                }
            });
            layer.end_position();
        }
        layer
    }

    /// One layer made of `parts`, and those of `destinations` that it reaches, numbered as they are first reached.
    fn joined(parts: Vec<Self>, destinations: &Keys) -> (Self, Keys) {
        let mut layer = Self::new();
        layer.moves.reserve_exact(parts.iter().map(|part| part.moves.len()).sum());
        let mut numbers = vec![None; destinations.len()];
        let mut reached = Keys::new(destinations.width());
        for part in parts {
            let first = layer.moves.len();
            layer.starts.extend(part.starts[1..].iter().map(|start| first + start));
            for (shift, place) in part.moves {
                let number = *numbers[place].get_or_insert_with(|| {
                    reached.push(&destinations[place]);
                    reached.len() - 1
                });
                layer.add_move(shift, number);
            }
        }
        (layer, reached)
    }

    fn bytes(&self) -> usize {
        self.starts.capacity() * size_of::<usize>() + self.moves.capacity() * size_of::<(Shift, usize)>()
    }
}

impl fmt::Debug for Solutions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Solutions").field("length", &self.length()).finish_non_exhaustive()
    }
}
