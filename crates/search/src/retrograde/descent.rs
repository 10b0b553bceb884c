//! Reads moves and solutions off a distance table, in the labels of any puzzle that has the table's rules.
//!
//! Moves come in the order in which a search of that puzzle would list them, so it does not show which of the two answered.

use std::ops::ControlFlow;
use std::sync::Arc;

use hashbrown::HashMap;
use slidebox_core::engine::{Board, PlacementId, Shift};
use slidebox_core::{Move, Position, Puzzle};
use smallvec::{SmallVec, smallvec};

use super::DistanceTable;
use super::rules::{Classes, Rules};
use crate::solution::{Layer, Solution, Solutions};

/// The placements of a position, in the order in which its moves are listed.
type Ordered = SmallVec<[PlacementId; 32]>;

/// A position that has been found in a table.
pub struct Entry<'a> {
    table: Arc<DistanceTable>,
    puzzle: &'a Puzzle,
    /// By the table's class, the puzzle's.
    own_classes: Classes,
    /// Where each of the puzzle's pieces stands.
    standing: Vec<PlacementId>,
    distance: Option<usize>,
}

impl<'a> Entry<'a> {
    /// A position of the table's own puzzle.
    pub fn own(table: &'a Arc<DistanceTable>, position: &Position) -> Option<Self> {
        Self::with_classes(table, &table.space.board().puzzle, &table.classes, position)
    }

    /// A position of any puzzle.
    pub fn find(table: &Arc<DistanceTable>, puzzle: &'a Puzzle, position: &Position) -> Option<Self> {
        let (rules, classes) = Rules::of(puzzle);
        (rules == table.rules).then(|| Self::with_classes(table, puzzle, &classes, position))?
    }

    pub(super) fn with_classes(
        table: &Arc<DistanceTable>,
        puzzle: &'a Puzzle,
        classes: &Classes,
        position: &Position,
    ) -> Option<Self> {
        let mut table_classes: Classes = smallvec![0; classes.len()];
        let mut own_classes = table_classes.clone();
        for (&own, &other) in classes.iter().zip(&table.classes) {
            table_classes[usize::from(own)] = other;
            own_classes[usize::from(other)] = own;
        }
        let of_pieces = puzzle.pieces().iter().map(|piece| table_classes[piece.class()].into());
        let standing = table.space.board().standing_as(position, of_pieces)?;
        let distance = table.distance(table.positions.number(&table.space.encode(&standing))?);
        Some(Self { table: Arc::clone(table), puzzle, own_classes, standing, distance })
    }

    /// How many positions the table's start reaches. Where moves can be undone, this one reaches the same.
    pub fn component_size(&self) -> u64 {
        self.table.len() as u64
    }

    /// The length of a shortest solution, if there is any.
    pub fn length(&self) -> Option<usize> {
        Some(self.distance? + self.board().closing_moves())
    }

    /// Each move that begins a shortest solution.
    pub fn best_moves(&self) -> Vec<Move> {
        let Some(distance @ 1..) = self.distance else {
            return self.distance.iter().flat_map(|_| self.narrate([])).collect();
        };
        let mut moves = Vec::new();
        _ = self.each_best(&self.start(), distance, |shift, _| {
            moves.extend(self.narrate([shift]).next());
            ControlFlow::<()>::Continue(())
        });
        moves
    }

    /// The first of [`Self::solutions`].
    pub fn solution(&self) -> Option<Solution> {
        let mut ids = self.start();
        let path = (1..=self.distance?).rev().map(|distance| {
            let best = self.each_best(&ids, distance, |shift, _| ControlFlow::Break(shift));
            let shift = best.break_value().expect("some move leads nearer");
            ids = self.ordered(shift.applied_to(&ids));
            shift
        });
        Some(Solution::of(self.narrate(path).collect()))
    }

    /// Every shortest solution, if there is any.
    pub fn solutions(&self) -> Option<Solutions> {
        let mut layers = Vec::new();
        let mut positions = vec![self.start()];
        let mut places = HashMap::new();
        for distance in (1..=self.distance?).rev() {
            let mut layer = Layer::new();
            places.clear();
            for ids in std::mem::take(&mut positions) {
                _ = self.each_best(&ids, distance, |shift, number| {
                    let place = *places.entry(number).or_insert_with(|| {
                        positions.push(self.ordered(shift.applied_to(&ids)));
                        positions.len() - 1
                    });
                    layer.add_move(shift, place);
                    ControlFlow::<()>::Continue(())
                });
                layer.end_position();
            }
            layers.push(layer);
        }
        Some(Solutions::new(self.table.space.board(), self.puzzle, self.standing.clone(), layers))
    }

    fn board(&self) -> &Board {
        self.table.space.board()
    }

    fn start(&self) -> Ordered {
        self.ordered(self.standing.iter().copied())
    }

    fn ordered(&self, ids: impl Iterator<Item = PlacementId>) -> Ordered {
        let mut ids: Ordered = ids.collect();
        ids.sort_unstable_by_key(|&id| (self.own_classes[self.board()[id].class], id));
        ids
    }

    /// Visits the moves that lead nearer than `distance`, each with the number of the position that it makes.
    fn each_best<B>(
        &self,
        ids: &[PlacementId],
        distance: usize,
        mut visit: impl FnMut(Shift, usize) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let DistanceTable { space, positions, ends, .. } = &*self.table;
        let mut consider = |shift: Shift| {
            let after: Ordered = shift.applied_to(ids).collect();
            match positions.number(&space.encode(&after)) {
                Some(number) if number < ends[distance - 1] => visit(shift, number),
                _ => ControlFlow::Continue(()),
            }
        };
        self.board().departures(ids).into_iter().try_for_each(&mut consider)?;
        self.board().try_each_move(ids, |_, shift| consider(shift))
    }

    /// The moves of `path`, and then the one that takes the last piece out, if any must leave.
    fn narrate(&self, path: impl IntoIterator<Item = Shift>) -> impl Iterator<Item = Move> {
        self.board().routes(self.standing.clone(), path).map(|route| {
            let (piece, path) = route.expect("a table has only legal moves");
            Move { piece: self.puzzle.pieces()[piece].label().to_owned(), path }
        })
    }
}
