//! Reflections that map a puzzle's moves onto themselves.
//!
//! The test is made on the placements, so walls, gates, axis locks and the set of pieces are all covered by
//! one question: does every placement have an image, with the same steps reflected?

use super::pruning::Ranking;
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
        (0..2).filter_map(|axis| Self::new(board, axis, false))
    }

    /// The reflections, diagonal ones too, that preserve every move and the goal. They may swap goal pieces.
    pub fn of_goal(board: &Board) -> impl Iterator<Item = Self> {
        (0..4).filter_map(|axis| Self::new(board, axis, true)).filter(|mirror| mirror.keeps_finish(board))
    }

    fn new(board: &Board, axis: usize, follows_goal: bool) -> Option<Self> {
        if !board.is_reversible() {
            return None;
        }
        let span = |coordinate: fn(&Cell) -> usize| {
            let values = || board.floor.iter().map(coordinate);
            (values().min().unwrap_or(0), values().max().unwrap_or(0))
        };
        let (top, bottom) = span(|cell| cell.row);
        let (left, right) = span(|cell| cell.col);
        let directions = [[0, 1, 3, 2], [1, 0, 2, 3], [2, 3, 0, 1], [3, 2, 1, 0]][axis];
        let reflect = |Cell { row, col }| match axis {
            0 => Cell::new(row, left + right - col),
            1 => Cell::new(top + bottom - row, col),
            2 => Cell::new(top + col - left, left + row - top),
            _ => Cell::new(top + right - col, left + bottom - row),
        };
        let cells = board.floor.iter().map(|&cell| board.floor.binary_search(&reflect(cell)).ok());
        let mut mirror = Self {
            images: Vec::new(),
            partners: Vec::new(),
            directions,
            cells: cells.collect::<Option<_>>()?,
        };
        let mut partners: Vec<usize> = Vec::new();
        let targets = if follows_goal { board.targets() } else { Vec::new() };
        for class in 0..board.classes.len() {
            let target = targets.iter().find(|&&id| board[id].class == class);
            let image = target.map(|&id| mirror.reflect_cells(&board[id].cells));
            let by_goal = targets
                .iter()
                .find(|&&id| Some(&board[id].cells) == image.as_ref())
                .map(|&id| board[id].class);
            // Otherwise a class prefers itself, so that a goal piece is never swapped for a look-alike.
            let earlier = partners.iter().position(|&partner| partner == class);
            let unpaired = (class..board.classes.len()).filter(|other| !partners.contains(other));
            let (partner, images) = (earlier.into_iter().chain(by_goal).chain(unpaired))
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
        let own = &board.classes[class];
        let theirs = &board.classes[other];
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

    /// A ranking of moves that one of the [candidates](Self::candidates) keeps.
    pub fn ranking(&self) -> Ranking {
        let keeps_up = self.directions[0] == 0;
        if keeps_up { Ranking::Row } else { Ranking::Column }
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
            Finish::Goal(goals) => goals.iter().all(|goal| goals.contains(&self.reflect(goal))),
            Finish::Exit => board.doorways().iter().all(|doorway| {
                let clear = self.reflect_cells(&doorway.clear);
                board.doorways().iter().any(|other| {
                    other.from == self.image(doorway.from)
                        && other.direction == self.directions[doorway.direction]
                        && other.clear.iter().all(|cell| clear.contains(cell))
                })
            }),
        }
    }
}
