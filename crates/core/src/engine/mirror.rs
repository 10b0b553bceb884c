//! Reflections that map a puzzle's moves onto themselves.
//!
//! The test is made on the placements, so walls, gates, axis locks and the set of pieces are all covered by
//! one question: does every placement have an image, with the same steps reflected?

use super::{Board, Finish, PlacementId};
use crate::Cell;

/// The image of each placement under one reflection.
pub(super) struct Mirror {
    images: Vec<PlacementId>,
    /// The image of each class.
    pub partners: Vec<usize>,
    /// The image of each direction.
    directions: [usize; 4],
    /// The image of each floor cell.
    cells: Vec<usize>,
}

impl Mirror {
    /// The left-to-right and top-to-bottom reflections, where they preserve every move.
    pub fn candidates(board: &Board) -> impl Iterator<Item = Self> {
        let span = |coordinate: fn(&Cell) -> usize| {
            let values = || board.floor.iter().map(coordinate);
            values().min().unwrap_or(0) + values().max().unwrap_or(0)
        };
        let (rows, cols) = (span(|cell| cell.row), span(|cell| cell.col));
        let sideways = Self::new(board, [0, 1, 3, 2], |cell| Cell { col: cols - cell.col, ..cell });
        let upside_down = Self::new(board, [1, 0, 2, 3], |cell| Cell { row: rows - cell.row, ..cell });
        sideways.into_iter().chain(upside_down)
    }

    fn new(board: &Board, directions: [usize; 4], reflect: impl Fn(Cell) -> Cell) -> Option<Self> {
        let cells = board.floor.iter().map(|&cell| board.floor.binary_search(&reflect(cell)).ok());
        let mut mirror = Self {
            images: Vec::new(),
            partners: Vec::new(),
            directions,
            cells: cells.collect::<Option<_>>()?,
        };
        let mut partners: Vec<usize> = Vec::new();
        for class in 0..board.classes.len() {
            // A class prefers itself, so that a goal piece is never swapped for a look-alike.
            let earlier = partners.iter().position(|&partner| partner == class);
            let unpaired = (class..board.classes.len()).filter(|other| !partners.contains(other));
            let (partner, images) = (earlier.into_iter().chain(unpaired))
                .find_map(|other| Some((other, mirror.class_images(board, class, other)?)))?;
            partners.push(partner);
            mirror.images.extend(images);
        }
        mirror.partners = partners;
        let undoes_itself = board.each().all(|(id, _)| mirror.image(mirror.image(id)) == id);
        undoes_itself.then_some(mirror)
    }

    /// The images of the placements of `class`, if `other` is its reflection.
    fn class_images(&self, board: &Board, class: usize, other: usize) -> Option<Vec<PlacementId>> {
        let (own, theirs) = (&board.classes[class], &board.classes[other]);
        if (own.pieces, own.placements().len()) != (theirs.pieces, theirs.placements().len()) {
            return None;
        }
        let images: Vec<_> = own
            .placements()
            .map(|id| {
                let cells = self.reflect_cells(&board[id].cells);
                board.find(other, board.floor[cells[0]]).filter(|&image| board[image].cells == cells)
            })
            .collect::<Option<_>>()?;
        let image_of = |id: PlacementId| images[(id.0 - own.first().0) as usize];
        let keeps_steps = own.placements().all(|id| {
            let reflected = board[image_of(id)].steps;
            (0..4).all(|way| board[id].steps[way].map(image_of) == reflected[self.directions[way]])
        });
        keeps_steps.then_some(images)
    }

    fn reflect_cells(&self, cells: &[usize]) -> Vec<usize> {
        let mut images: Vec<_> = cells.iter().map(|&cell| self.cells[cell]).collect();
        images.sort_unstable();
        images.dedup();
        images
    }

    #[inline]
    pub fn image(&self, id: PlacementId) -> PlacementId {
        self.images[id]
    }

    /// The images of `ids`, ascending.
    pub fn reflect(&self, ids: &[PlacementId]) -> Vec<PlacementId> {
        let mut images: Vec<_> = ids.iter().map(|&id| self.image(id)).collect();
        images.sort_unstable();
        images
    }

    /// Whether the start is its own image. Layer sizes can be halved only then.
    pub fn keeps_start(&self, board: &Board) -> bool {
        board.start.iter().all(|&id| board.start.contains(&self.image(id)))
    }

    /// Whether the image of a solved position is solved. Lengths survive the reflection only then.
    pub fn keeps_finish(&self, board: &Board) -> bool {
        match &board.finish {
            Finish::Never => true,
            Finish::Goal(goal) => self.reflect(goal) == *goal,
            Finish::Exit { doorways, .. } => doorways.iter().all(|doorway| {
                let clear = self.reflect_cells(&doorway.clear);
                doorways.iter().any(|other| {
                    other.from == self.image(doorway.from)
                        && other.direction == self.directions[doorway.direction]
                        && other.clear.iter().all(|cell| clear.contains(cell))
                })
            }),
        }
    }
}
