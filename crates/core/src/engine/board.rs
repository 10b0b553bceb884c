//! Every place where each class of piece can stand, and the steps between those places.

use std::collections::BTreeSet;
use std::ops::Index;

use super::{CellSet, Class, Placement, PlacementId};
use crate::{Cell, Direction, Metric, Objective, Piece, Puzzle, Target, Terrain};

/// How far one move may take a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Up to this many cells in a straight line.
    Line(usize),
    /// Along any free path.
    Anywhere,
}

/// A way for the pieces of one class to leave the board.
#[derive(Debug)]
pub struct Doorway {
    /// The threshold: where a piece stands before its last step.
    pub from: PlacementId,
    /// The last step, as an index into [`Direction::ALL`].
    pub direction: usize,
    /// The cells that no other piece may cover.
    pub clear: Vec<usize>,
}

/// What ends the puzzle.
#[derive(Debug)]
pub enum Finish {
    /// Nothing: there is no objective, or walls alone rule it out.
    Never,
    /// All the placements of one of these goals are occupied. The goals ascend, and so does each.
    Goal(Vec<Vec<PlacementId>>),
    /// The last piece that has a door, which may be a lone hero, takes one of the doorways.
    Exit,
}

/// The geometry of a puzzle, as tables. Index it by a [`PlacementId`].
///
/// Only placements that a piece could reach on an otherwise empty board are listed, and only the cells
/// that they cover are numbered. Walls, axis locks and gates therefore cost nothing during a search.
#[derive(Debug)]
pub struct Board {
    /// The puzzle described.
    pub puzzle: Puzzle,
    /// The cells that some placement covers, in reading order.
    pub floor: Vec<Cell>,
    /// The classes, numbered as in the puzzle.
    pub classes: Vec<Class>,
    /// Every placement of every class.
    pub placements: Vec<Placement>,
    /// Where each of the puzzle's pieces starts.
    pub start: Vec<PlacementId>,
    /// What one move may do.
    pub reach: Reach,
    /// What ends the puzzle.
    pub finish: Finish,
    /// How many pieces must leave.
    pub leavers: usize,
    pub(super) doorways: Vec<Doorway>,
}

impl Board {
    /// Tabulates a puzzle.
    pub fn new(puzzle: &Puzzle) -> Self {
        let classes: Vec<_> =
            founders(puzzle).map(|piece| (piece, reachable_anchors(puzzle, piece))).collect();
        let index = |cell: Cell| cell.row * puzzle.cols() + cell.col;
        let mut is_floor = vec![false; puzzle.rows() * puzzle.cols()];
        for (piece, anchors) in &classes {
            let cells = anchors.iter().flat_map(|&anchor| puzzle.footprint(*piece, anchor));
            cells.for_each(|cell| is_floor[index(cell)] = true);
        }
        let floor: Vec<_> = puzzle.cells().filter(|&cell| is_floor[index(cell)]).collect();
        let mut numbers = vec![0; is_floor.len()];
        floor.iter().enumerate().for_each(|(number, &cell)| numbers[index(cell)] = number);

        let mut board = Self {
            puzzle: puzzle.clone(),
            reach: reach(puzzle, floor.len()),
            floor,
            classes: Vec::new(),
            placements: Vec::with_capacity(classes.iter().map(|(_, anchors)| anchors.len()).sum()),
            start: Vec::new(),
            finish: Finish::Never,
            leavers: puzzle.leavers().count(),
            doorways: Vec::new(),
        };
        for (class, (founder, anchors)) in classes.iter().enumerate() {
            let piece = &puzzle.pieces()[*founder];
            let first = board.placements.len() as u32;
            let mut ids = vec![None; is_floor.len()];
            anchors.iter().zip(first..).for_each(|(&anchor, id)| ids[index(anchor)] = Some(PlacementId(id)));
            let step =
                |from, way| ids[index(puzzle.neighbour(from, way).filter(|_| piece.axis().allows(way))?)];
            board.placements.extend(anchors.iter().map(|&anchor| Placement {
                class,
                anchor,
                cells: puzzle.footprint(*founder, anchor).map(|cell| numbers[index(cell)]).collect(),
                steps: Direction::ALL.map(|way| step(anchor, way)),
            }));
            let pieces = puzzle.pieces().iter().filter(|piece| piece.class() == class).count();
            let has_door = puzzle.doors_of(*founder).next().is_some();
            let gone = if has_door && !board.is_reversible() { pieces } else { 0 };
            // Anchors below the grid keep the class's placements in order.
            board.placements.extend((0..gone).map(|nth| Placement {
                class,
                anchor: Cell::new(puzzle.rows(), nth),
                cells: Vec::new(),
                steps: [None; 4],
            }));
            let ids = first..board.placements.len() as u32;
            board.classes.push(Class { pieces, area: piece.cells().len(), has_door, ids, gone: gone as u32 });
        }
        board.start =
            puzzle.pieces().iter().filter_map(|piece| board.find(piece.class(), piece.cells()[0])).collect();
        board.doorways = board.locate_doorways();
        board.finish = board.locate_finish();
        board
    }

    /// The most memory that [`Self::new`] can take.
    pub fn most_bytes(puzzle: &Puzzle) -> usize {
        let bytes = |piece: usize| size_of::<(Placement, Cell)>() + 8 * puzzle.pieces()[piece].cells().len();
        founders(puzzle).map(bytes).sum::<usize>() * puzzle.rows() * puzzle.cols()
    }

    /// No position has more moves than this. A move begins with a step into a free cell, from one of four sides.
    pub fn most_moves(&self) -> usize {
        let free =
            self.floor.len() - self.classes.iter().map(|class| class.pieces * class.area).sum::<usize>();
        let widest = self.classes.iter().map(|class| class.placements().len()).max().unwrap_or(0);
        // Each piece that leaves makes more room.
        let free = if self.is_reversible() { free } else { self.floor.len() };
        match self.reach {
            Reach::Line(limit) => 4 * self.start.len().min(free) * limit,
            Reach::Anywhere => self.start.len().min(4 * free) * widest,
        }
    }

    /// Every placement, with its id.
    pub fn each(&self) -> impl Iterator<Item = (PlacementId, &Placement)> {
        (0..).map(PlacementId).zip(&self.placements)
    }

    /// The cells that pieces at these placements cover.
    #[inline]
    pub fn covered<const W: usize>(&self, ids: &[PlacementId]) -> CellSet<W> {
        CellSet::of(ids.iter().flat_map(|&id| &self[id].cells))
    }

    /// Adds the cells of a piece at `id` to `cells`, or removes them.
    #[inline]
    pub fn cover(&self, id: PlacementId, cells: &mut CellSet, is_covered: bool) {
        self[id].cells.iter().for_each(|&cell| cells.set(cell, is_covered));
    }

    /// Whether a piece at `id` would cover none of `blocked`.
    #[inline]
    pub fn fits(&self, id: PlacementId, blocked: &CellSet) -> bool {
        !self[id].cells.iter().any(|&cell| blocked.contains(cell))
    }

    /// The placement of `class` at `anchor`, if a piece could ever stand there.
    pub fn find(&self, class: usize, anchor: Cell) -> Option<PlacementId> {
        let range = &self.classes[class].ids;
        let placements = &self.placements[range.start as usize..range.end as usize];
        let index = placements.binary_search_by_key(&anchor, |placement| placement.anchor).ok()?;
        Some(PlacementId(range.start + index as u32))
    }

    /// The moves that remain from a finished position: one to leave by an exit, none at a goal.
    pub fn closing_moves(&self) -> usize {
        usize::from(matches!(self.finish, Finish::Exit))
    }

    /// Whether the move that brings the hero to a doorway can be the one that leaves by it.
    pub fn leaves_in_passing(&self) -> bool {
        self.closing_moves() > 0 && self.reach != Reach::Line(1)
    }

    /// The ways out, in the order of their thresholds; none unless the puzzle has an exit or doors.
    pub fn doorways(&self) -> &[Doorway] {
        &self.doorways
    }

    /// The placements that each way of finishing needs: those of a goal, or one from which the hero steps out.
    pub fn goals(&self) -> Vec<Vec<PlacementId>> {
        match &self.finish {
            Finish::Goal(goals) => goals.clone(),
            _ => self.doorways().iter().map(|doorway| vec![doorway.from]).collect(),
        }
    }

    /// The placements of all of those, ascending.
    pub fn targets(&self) -> Vec<PlacementId> {
        self.goals().into_iter().flatten().collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The indices of those cells that are in [`Self::floor`].
    fn number(&self, cells: &[Cell]) -> Vec<usize> {
        cells.iter().filter_map(|cell| self.floor.binary_search(cell).ok()).collect()
    }

    fn locate_finish(&self) -> Finish {
        let class_of = |piece: usize| self.puzzle.pieces()[piece].class();
        match self.puzzle.objective() {
            None => Finish::Never,
            Some(Objective::AnyGoal(_)) => {
                let locate = |targets: &Vec<Target>| {
                    let ids = targets.iter().map(|target| self.find(class_of(target.piece), target.anchor));
                    ids.collect::<Option<BTreeSet<_>>>().map(Vec::from_iter)
                };
                let goals: BTreeSet<_> = self.puzzle.goals().iter().filter_map(locate).collect();
                if goals.is_empty() { Finish::Never } else { Finish::Goal(goals.into_iter().collect()) }
            }
            Some(Objective::Exit { .. } | Objective::Doors) => {
                if self.trapped_piece().is_some() {
                    Finish::Never
                } else {
                    Finish::Exit
                }
            }
        }
    }

    /// The index of a piece that must leave, and could not even if it were alone on the board.
    pub fn trapped_piece(&self) -> Option<usize> {
        let mut leads_out = vec![false; self.placements.len()];
        let mut pending: Vec<_> = self.doorways.iter().map(|doorway| doorway.from).collect();
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut leads_out[id], true) {
                pending.extend(self[id].steps.iter().flatten());
            }
        }
        self.puzzle.leavers().find(|&piece| !leads_out[self.start[piece]])
    }

    fn locate_doorways(&self) -> Vec<Doorway> {
        let mut doorways = Vec::new();
        for (class, founder) in
            self.classes.iter().zip(founders(&self.puzzle)).filter(|(class, _)| class.has_door)
        {
            for from in class.placements() {
                doorways.extend((0..4).filter_map(|direction| self.doorway(founder, from, direction)));
            }
        }
        doorways
    }

    /// A piece leaves if its next step enters one of its doors and every one of its cells can run on into one.
    fn doorway(&self, piece: usize, from: PlacementId, direction: usize) -> Option<Doorway> {
        let puzzle = &self.puzzle;
        let heading = Direction::ALL[direction];
        let ahead = |&index: &usize| puzzle.neighbour(self.floor[index], heading);
        let enters_door = self[from].cells.iter().filter_map(ahead).any(|cell| puzzle.lets_out(cell, piece));
        if !enters_door || !puzzle.pieces()[piece].axis().allows(heading) {
            return None;
        }
        let mut crossed = Vec::new();
        for index in &self[from].cells {
            let mut cell = ahead(index)?;
            while !puzzle.lets_out(cell, piece) {
                if matches!(puzzle.terrain(cell), Terrain::Wall | Terrain::Exit) {
                    return None;
                }
                crossed.push(cell);
                cell = puzzle.neighbour(cell, heading)?;
            }
        }
        Some(Doorway { from, direction, clear: self.number(&crossed) })
    }
}

impl Index<PlacementId> for Board {
    type Output = Placement;

    #[inline]
    fn index(&self, id: PlacementId) -> &Placement {
        &self.placements[id]
    }
}

fn reach(puzzle: &Puzzle, floor_cells: usize) -> Reach {
    let longest = puzzle.rows().max(puzzle.cols());
    let covered: usize = puzzle.pieces().iter().map(|piece| piece.cells().len()).sum();
    match puzzle.metric() {
        // A piece that steps into the only hole leaves it behind, and can only step back or out by an exit.
        _ if floor_cells == covered + 1 && puzzle.doors().is_empty() => Reach::Line(1),
        Metric::Steps => Reach::Line(1),
        Metric::Slides => Reach::Line(puzzle.max_slide().map_or(longest, |cap| cap.min(longest))),
        Metric::Moves => Reach::Anywhere,
    }
}

/// The index of the first piece of each class.
fn founders(puzzle: &Puzzle) -> impl Iterator<Item = usize> {
    (0..).map_while(|class| puzzle.pieces().iter().position(|piece| piece.class() == class))
}

/// Where the pieces of this one's class can get to on an otherwise empty board, in reading order.
fn reachable_anchors(puzzle: &Puzzle, founder: usize) -> Vec<Cell> {
    let piece = &puzzle.pieces()[founder];
    let is_open = |cell: Option<Cell>| match cell.map(|cell| puzzle.terrain(cell)) {
        Some(Terrain::Floor) => true,
        Some(Terrain::Gate) => piece.passes_gates(),
        _ => false,
    };
    let index = |cell: Cell| cell.row * puzzle.cols() + cell.col;
    let mut is_reached = vec![false; puzzle.rows() * puzzle.cols()];
    let mut pending: Vec<_> =
        puzzle.pieces().iter().filter(|other| other.class() == piece.class()).map(Piece::anchor).collect();
    while let Some(anchor) = pending.pop() {
        let fits = || piece.cells().iter().all(|cell| is_open(cell.shifted(piece.anchor(), anchor)));
        if !is_reached[index(anchor)] && fits() {
            is_reached[index(anchor)] = true;
            let ways = Direction::ALL.into_iter().filter(|&way| piece.axis().allows(way));
            pending.extend(ways.filter_map(|way| puzzle.neighbour(anchor, way)));
        }
    }
    puzzle.cells().filter(|&cell| is_reached[index(cell)]).collect()
}
