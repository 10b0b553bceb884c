//! Every place where each class of piece can stand, and the steps between those places.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::{Cell, Direction, Metric, Objective, Piece, Puzzle, Terrain};

/// An index into [`Atlas::placements`]. Ids ascend by class, then by anchor in reading order.
pub type PlacementId = u32;

/// One class of piece at one anchor.
#[derive(Debug)]
pub struct Placement {
    /// An index into [`Atlas::classes`].
    pub class: usize,
    /// The first covered cell in reading order.
    pub anchor: Cell,
    /// The covered cells, ascending, as indices into [`Atlas::floor`].
    pub cells: Vec<usize>,
    /// Where a step leads on an otherwise empty board, in the order of [`Direction::ALL`].
    pub steps: [Option<PlacementId>; 4],
}

/// A group of interchangeable pieces.
#[derive(Debug)]
pub struct Class {
    /// How many pieces it has.
    pub pieces: usize,
    /// Where they can stand.
    pub placements: Range<PlacementId>,
}

/// How far one move may take a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Up to this many cells in a straight line.
    Line(usize),
    /// Along any free path.
    Anywhere,
}

/// A way for the hero to leave the board.
#[derive(Debug)]
pub struct Doorway {
    /// The threshold: where the hero stands before its last step.
    pub from: PlacementId,
    pub(super) direction: usize,
    /// The cells that no other piece may cover.
    pub clear: Vec<usize>,
}

/// What ends the puzzle.
#[derive(Debug)]
pub enum Finish {
    /// Nothing: there is no objective, or walls alone rule it out.
    Never,
    /// All of these placements, ascending, are occupied.
    Goal(Vec<PlacementId>),
    /// The only piece of class `hero` takes one of the doorways.
    Exit {
        /// The hero's class.
        hero: usize,
        /// The ways out.
        doorways: Vec<Doorway>,
    },
}

/// The geometry of a puzzle, as tables.
///
/// Only placements that a piece could reach on an otherwise empty board are listed, and only the cells
/// that they cover are numbered. Walls, axis locks and gates therefore cost nothing during a search.
#[derive(Debug)]
pub struct Atlas {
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
}

impl Atlas {
    /// Tabulates a puzzle.
    pub fn new(puzzle: &Puzzle) -> Self {
        let class_count = puzzle.pieces().iter().map(|piece| piece.class() + 1).max().unwrap_or(0);
        let mut classes = Vec::new();
        let mut footprints = Vec::new();
        for class in 0..class_count {
            let members: Vec<_> = puzzle.pieces().iter().filter(|piece| piece.class() == class).collect();
            let first = footprints.len() as PlacementId;
            footprints
                .extend(reachable_footprints(puzzle, &members).into_iter().map(|cells| (members[0], cells)));
            classes.push(Class { pieces: members.len(), placements: first..footprints.len() as PlacementId });
        }
        let floor: BTreeSet<Cell> = footprints.iter().flat_map(|(_, cells)| cells).copied().collect();
        let mut atlas = Self {
            puzzle: puzzle.clone(),
            reach: reach(puzzle, floor.len()),
            floor: floor.into_iter().collect(),
            classes,
            placements: Vec::new(),
            start: Vec::new(),
            finish: Finish::Never,
        };
        atlas.placements = (footprints.iter())
            .map(|(piece, cells)| Placement {
                class: piece.class(),
                anchor: cells[0],
                cells: atlas.number(cells),
                steps: [None; 4],
            })
            .collect();
        for (id, (piece, cells)) in footprints.iter().enumerate() {
            atlas.placements[id].steps = Direction::ALL
                .map(|direction| atlas.find(piece.class(), step(puzzle, piece, cells, direction)?[0]));
        }
        atlas.start =
            puzzle.pieces().iter().filter_map(|piece| atlas.find(piece.class(), piece.cells()[0])).collect();
        atlas.finish = atlas.locate_finish();
        atlas
    }

    /// The placement with this id.
    #[inline]
    pub fn placement(&self, id: PlacementId) -> &Placement {
        &self.placements[id as usize]
    }

    /// The placement of `class` at `anchor`, if a piece could ever stand there.
    pub fn find(&self, class: usize, anchor: Cell) -> Option<PlacementId> {
        let range = &self.classes[class].placements;
        let placements = &self.placements[range.start as usize..range.end as usize];
        let index = placements.binary_search_by_key(&anchor, |placement| placement.anchor).ok()?;
        Some(range.start + index as PlacementId)
    }

    /// The moves that remain from a finished position: one to leave by an exit, none at a goal.
    pub fn closing_moves(&self) -> usize {
        usize::from(matches!(self.finish, Finish::Exit { .. }))
    }

    /// What one move may do, in words that never change: saved searches are told apart by them.
    pub fn describe_reach(&self) -> String {
        match self.reach {
            Reach::Line(limit) => format!("line {limit}"),
            Reach::Anywhere => "anywhere".to_owned(),
        }
    }

    /// As [`Self::describe_reach`], for the placements, the start and the finish. Labels play no part.
    pub fn describe_board(&self) -> String {
        fn list<T: ToString>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
            items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
        }
        let placements = self.placements.iter().map(|placement| {
            let steps = placement.steps.map(|step| step.map_or(-1, i64::from));
            format!("{}:{}:{}", placement.class, list(&placement.cells, ","), list(steps, ","))
        });
        let finish = match &self.finish {
            Finish::Never => "never".to_owned(),
            Finish::Goal(goal) => format!("goal {}", list(goal, " ")),
            Finish::Exit { doorways, .. } => {
                let doorways = doorways
                    .iter()
                    .map(|door| format!("{}:{}:{}", door.from, door.direction, list(&door.clear, ",")));
                format!("exit {}", list(doorways, " "))
            }
        };
        let start: BTreeSet<_> = self.start.iter().collect();
        format!("placements {}; start {}; {finish}", list(placements, " "), list(start, " "))
    }

    /// The indices of those cells that are in [`Self::floor`].
    fn number(&self, cells: &[Cell]) -> Vec<usize> {
        cells.iter().filter_map(|cell| self.floor.binary_search(cell).ok()).collect()
    }

    fn locate_finish(&self) -> Finish {
        let class_of = |piece: usize| self.puzzle.pieces()[piece].class();
        match self.puzzle.objective() {
            None => Finish::Never,
            Some(Objective::Goal(targets)) => (targets.iter())
                .map(|target| self.find(class_of(target.piece), target.anchor))
                .collect::<Option<BTreeSet<_>>>()
                .map_or(Finish::Never, |goal| Finish::Goal(goal.into_iter().collect())),
            Some(&Objective::Exit { hero }) => {
                let piece = &self.puzzle.pieces()[hero];
                let doorways: Vec<_> = (self.classes[piece.class()].placements.clone())
                    .flat_map(|from| (0..4).filter_map(move |direction| self.doorway(piece, from, direction)))
                    .collect();
                if doorways.is_empty() {
                    Finish::Never
                } else {
                    Finish::Exit { hero: piece.class(), doorways }
                }
            }
        }
    }

    /// The hero leaves if its next step enters an exit and every one of its cells can run on into one.
    fn doorway(&self, hero: &Piece, from: PlacementId, direction: usize) -> Option<Doorway> {
        let heading = Direction::ALL[direction];
        if !hero.axis().allows(heading) {
            return None;
        }
        let mut crossed = Vec::new();
        let mut touches_exit = false;
        for &index in &self.placement(from).cells {
            let mut cell = self.puzzle.neighbour(self.floor[index], heading)?;
            touches_exit |= self.puzzle.terrain(cell) == Terrain::Exit;
            while self.puzzle.terrain(cell) != Terrain::Exit {
                if self.puzzle.terrain(cell) == Terrain::Wall {
                    return None;
                }
                crossed.push(cell);
                cell = self.puzzle.neighbour(cell, heading)?;
            }
        }
        touches_exit.then(|| Doorway { from, direction, clear: self.number(&crossed) })
    }
}

fn reach(puzzle: &Puzzle, floor_cells: usize) -> Reach {
    let longest = puzzle.rows().max(puzzle.cols());
    let covered: usize = puzzle.pieces().iter().map(|piece| piece.cells().len()).sum();
    match puzzle.metric() {
        // A piece that steps into the only hole leaves it behind, and can only step back or out by an exit.
        _ if floor_cells == covered + 1 && puzzle.hero().is_none() => Reach::Line(1),
        Metric::Steps => Reach::Line(1),
        Metric::Slides => Reach::Line(puzzle.max_slide().map_or(longest, |cap| cap.min(longest))),
        Metric::Moves => Reach::Anywhere,
    }
}

/// The cells that `piece` covers after one step from `cells`, if the terrain allows the step.
fn step(puzzle: &Puzzle, piece: &Piece, cells: &[Cell], direction: Direction) -> Option<Vec<Cell>> {
    let open = |cell: &Cell| match puzzle.terrain(*cell) {
        Terrain::Floor => true,
        Terrain::Gate => piece.passes_gates(),
        Terrain::Wall | Terrain::Exit => false,
    };
    if !piece.axis().allows(direction) {
        return None;
    }
    cells.iter().map(|&cell| puzzle.neighbour(cell, direction).filter(open)).collect()
}

fn reachable_footprints(puzzle: &Puzzle, members: &[&Piece]) -> BTreeSet<Vec<Cell>> {
    let mut found = BTreeSet::new();
    let mut pending: Vec<_> = members.iter().map(|piece| piece.cells().to_vec()).collect();
    while let Some(cells) = pending.pop() {
        if !found.contains(&cells) {
            pending.extend(Direction::ALL.iter().filter_map(|&way| step(puzzle, members[0], &cells, way)));
            found.insert(cells);
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_one_hole_and_no_exit_every_move_is_a_step() {
        let reach = |text| Atlas::new(&Puzzle::parse(text).unwrap()).reach;
        assert_eq!(reach("start:\nab\nc."), Reach::Line(1));
        assert_eq!(reach("start:\nab\n.."), Reach::Anywhere);
        assert_eq!(reach("hero: a\nstart:\nba.@"), Reach::Anywhere);
    }
}
