//! The easier puzzle in which all but a few pieces blur into a crowd.
//!
//! Taking pieces off a tight board leaves so much room that the rest sail home. Here the *crowd* keeps the
//! cells that it covers and forgets only how it is cut into pieces: wherever a piece of one of its shapes
//! could be standing, that piece may move. Every real move is such a move, so distances are lower bounds,
//! and they count the work of bringing the holes to where they are needed.

use std::iter::successors;
use std::ops::ControlFlow;
use std::sync::Arc;

use slidebox_core::engine::{Atlas, Finish, PlacementId, Reach};

/// A set of floor cells.
type Cells = u128;

/// The covered cells in the low bits, and above them the ascending placements of the pieces in focus.
pub type Code = u128;

/// How near the end a position is, as a distance.
#[derive(Clone, Copy)]
pub enum Finished {
    Already = 0,
    InOneMove = 1,
}

/// What [`Blur::expand`] fills, and the buffers that it reuses.
#[derive(Default)]
pub struct Neighbours {
    pub codes: Vec<Code>,
    focus: Vec<PlacementId>,
    moved: Vec<PlacementId>,
    reached: Vec<PlacementId>,
}

/// The puzzle in which only the pieces of some classes are in focus.
pub struct Blur {
    atlas: Arc<Atlas>,
    cells: Vec<Cells>,
    is_in_focus: Vec<bool>,
    pieces_in_focus: u32,
    id_bits: u32,
    /// Each placement of the crowd's classes, with its cells and those that it could step onto.
    crowd: Vec<(PlacementId, Cells, Cells)>,
}

impl Blur {
    /// `None` if there is no crowd, or a position would not fit a [`Code`].
    pub fn new(atlas: &Arc<Atlas>, classes: &[usize]) -> Option<Self> {
        let pieces_in_focus = classes.iter().map(|&class| atlas.classes[class].pieces as u32).sum();
        let id_bits = atlas.placements.len().next_power_of_two().ilog2();
        if classes.len() == atlas.classes.len() || atlas.floor.len() as u32 + pieces_in_focus * id_bits > 127
        {
            return None;
        }
        let cells: Vec<Cells> =
            atlas.placements.iter().map(|place| place.cells.iter().map(|&cell| 1 << cell).sum()).collect();
        let is_in_focus: Vec<_> =
            atlas.placements.iter().map(|place| classes.contains(&place.class)).collect();
        let crowd = (0..).zip(&atlas.placements).filter(|&(id, _)| !is_in_focus[id as usize]);
        let crowd = crowd.map(|(id, place)| {
            let around = place.steps.iter().flatten().fold(0, |around, &to| around | cells[to as usize]);
            (id, cells[id as usize], around)
        });
        let crowd = crowd.collect();
        Some(Self { atlas: Arc::clone(atlas), cells, is_in_focus, pieces_in_focus, id_bits, crowd })
    }

    /// About how many ways there are to spread the start's holes through the crowd.
    pub fn scatterings(&self) -> f64 {
        let range = self.crowd.iter().fold(0, |range, (_, cells, _)| range | cells);
        let start =
            self.atlas.start.iter().map(|&id| (self.cells[id as usize], self.is_in_focus[id as usize]));
        let (room, holes) = start.fold((range, range), |(room, holes), (cells, is_in_focus)| {
            (if is_in_focus { room & !cells } else { room }, holes & !cells)
        });
        (0..holes.count_ones()).map(|nth| f64::from(room.count_ones() - nth) / f64::from(nth + 1)).product()
    }

    /// The code of the position with these ascending placements.
    #[inline]
    pub fn code(&self, ids: &[PlacementId]) -> Code {
        let covered = ids.iter().fold(0, |covered, &id| covered | self.cells[id as usize]);
        self.encode(covered, ids.iter().filter(|&&id| self.is_in_focus[id as usize]))
    }

    #[inline]
    fn encode<'a>(&self, covered: Cells, focus: impl Iterator<Item = &'a PlacementId>) -> Code {
        focus.fold(0, |code, &id| code << self.id_bits | Code::from(id)) << self.atlas.floor.len() | covered
    }

    /// Puts the placements in `focus`, and returns the covered cells.
    fn decode(&self, code: Code, focus: &mut Vec<PlacementId>) -> Cells {
        let (floor, id_mask) = (self.atlas.floor.len(), (1 << self.id_bits) - 1);
        let id = |nth| (code >> floor >> (nth * self.id_bits)) as PlacementId & id_mask;
        focus.clear();
        focus.extend((0..self.pieces_in_focus).rev().map(id));
        code & ((1 << floor) - 1)
    }

    /// Whether it is at the goal, or has the hero on the threshold of a clear doorway.
    fn is_finished(&self, covered: Cells, focus: &[PlacementId]) -> bool {
        match &self.atlas.finish {
            Finish::Never => false,
            Finish::Goal(goal) => goal.iter().all(|id| focus.contains(id)),
            Finish::Exit { doorways, .. } => doorways.iter().any(|door| {
                let others = covered & !self.cells[door.from as usize];
                focus.contains(&door.from) && door.clear.iter().all(|cell| others >> cell & 1 == 0)
            }),
        }
    }

    /// Lists the neighbours of a position, unless it or one of them is finished.
    pub fn expand(&self, code: Code, neighbours: &mut Neighbours) -> ControlFlow<Finished> {
        let Neighbours { codes, focus, moved, reached } = neighbours;
        let covered = self.decode(code, focus);
        if self.is_finished(covered, focus) {
            return ControlFlow::Break(Finished::Already);
        }
        codes.clear();
        let mut add = |covered, focus: &[PlacementId]| {
            codes.push(self.encode(covered, focus.iter()));
            if self.is_finished(covered, focus) {
                ControlFlow::Break(Finished::InOneMove)
            } else {
                ControlFlow::Continue(())
            }
        };
        for (slot, &from) in focus.iter().enumerate() {
            let others = covered & !self.cells[from as usize];
            for &to in self.destinations(from, others, reached) {
                moved.clone_from(focus);
                moved[slot] = to;
                moved.sort_unstable();
                add(others | self.cells[to as usize], moved)?;
            }
        }
        let crowded = focus.iter().fold(covered, |crowded, &id| crowded & !self.cells[id as usize]);
        for &(from, cells, around) in &self.crowd {
            if cells & !crowded == 0 && around & !covered != 0 {
                for &to in self.destinations(from, covered & !cells, reached) {
                    add(covered & !cells | self.cells[to as usize], focus)?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Where one move can take the piece at `from`.
    fn destinations<'a>(
        &self,
        from: PlacementId,
        others: Cells,
        reached: &'a mut Vec<PlacementId>,
    ) -> &'a [PlacementId] {
        let step = |at, way: usize| {
            self.atlas.placement(at).steps[way].filter(|&to| self.cells[to as usize] & others == 0)
        };
        reached.clear();
        reached.push(from);
        if let Reach::Line(limit) = self.atlas.reach {
            for way in 0..4 {
                reached.extend(successors(step(from, way), |&at| step(at, way)).take(limit));
            }
        } else {
            let mut explored = 0;
            while let Some(&at) = reached.get(explored) {
                explored += 1;
                for to in (0..4).filter_map(|way| step(at, way)) {
                    if !reached.contains(&to) {
                        reached.push(to);
                    }
                }
            }
        }
        &reached[1..]
    }
}
