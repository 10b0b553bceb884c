//! The stretches of plain floor that heavy pieces cut off from one another, and how holes pass among them.

use std::cmp::Reverse;

use slidebox_core::Terrain;
use slidebox_core::engine::{Atlas, PlacementId, Shift};

use crate::hunt::focus::floor_beside;

/// Marks of cells that are in no pool. Pools are numbered below these, in reading order.
const UNSEEN: u16 = u16::MAX - 2;
const GATE: u16 = u16::MAX - 1;
const COVERED: u16 = u16::MAX;

pub struct Pools {
    /// Padded with the cell itself.
    neighbours: Vec<[u16; 4]>,
    blank: Vec<u16>,
    pool_of: Vec<u16>,
    count: usize,
}

impl Pools {
    pub fn new(atlas: &Atlas) -> Self {
        let neighbours = (0..atlas.floor.len()).map(|cell| {
            let mut beside = floor_beside(atlas, cell);
            [(); 4].map(|()| beside.next().unwrap_or(cell) as u16)
        });
        let mark = |&cell| if atlas.puzzle.terrain(cell) == Terrain::Floor { UNSEEN } else { GATE };
        let blank = atlas.floor.iter().map(mark).collect();
        Self { neighbours: neighbours.collect(), blank, pool_of: Vec::new(), count: 0 }
    }

    /// Finds the pools between the pieces at `heavy`.
    pub fn survey(&mut self, atlas: &Atlas, heavy: &[PlacementId]) {
        self.pool_of.clone_from(&self.blank);
        for &cell in heavy.iter().flat_map(|&id| &atlas.placement(id).cells) {
            self.pool_of[cell] = COVERED;
        }
        self.count = 0;
        let mut pending = Vec::with_capacity(self.blank.len());
        for seed in 0..self.blank.len() {
            if self.pool_of[seed] != UNSEEN {
                continue;
            }
            self.pool_of[seed] = self.count as u16;
            pending.push(seed as u16);
            while let Some(cell) = pending.pop() {
                for next in self.neighbours[cell as usize] {
                    if self.pool_of[next as usize] == UNSEEN {
                        self.pool_of[next as usize] = self.count as u16;
                        pending.push(next);
                    }
                }
            }
            self.count += 1;
        }
    }

    /// The holes of each pool, in the position with the placements `ids`.
    pub fn holes(&self, atlas: &Atlas, ids: &[PlacementId]) -> Vec<u16> {
        let mut holes = vec![0; self.count];
        self.pool_of.iter().filter(|&&pool| pool < UNSEEN).for_each(|&pool| holes[pool as usize] += 1);
        let covered = ids.iter().flat_map(|&id| &atlas.placement(id).cells).map(|&cell| self.pool_of[cell]);
        covered.filter(|&pool| pool < UNSEEN).for_each(|pool| holes[pool as usize] -= 1);
        holes
    }

    /// What is left of `holes` once a heavy piece has taken those that `shift` needs, if there are enough.
    pub fn spend(&self, atlas: &Atlas, holes: &[u16], shift: Shift) -> Option<Vec<u16>> {
        let (mut spare, own) = (holes.to_vec(), &atlas.placement(shift.from).cells);
        for cell in &atlas.placement(shift.to).cells {
            match self.pool_of[*cell] {
                GATE => {}
                COVERED => drop(own.binary_search(cell).ok()?),
                pool => spare[pool as usize] = spare[pool as usize].checked_sub(1)?,
            }
        }
        Some(spare)
    }

    /// The holes of each pool after a step, given the pools before it and their `spare` holes.
    ///
    /// Where a pool splits, its holes are taken to be in the largest part. Trying every division would
    /// multiply the sketches, and a wrong guess only costs a new plan.
    pub fn inherit(&self, before: &Self, mut spare: Vec<u16>) -> Vec<u16> {
        let mut holes = vec![0; self.count];
        let mut parts: Vec<((u16, u16), u16)> = Vec::new();
        for (&old, &new) in before.pool_of.iter().zip(&self.pool_of).filter(|&(_, &new)| new < UNSEEN) {
            if old == COVERED {
                holes[new as usize] += 1;
            } else if let Some((_, size)) = parts.iter_mut().rfind(|(pools, _)| *pools == (old, new)) {
                *size += 1;
            } else {
                parts.push(((old, new), 1));
            }
        }
        parts.sort_by_key(|&(_, size)| Reverse(size));
        for ((old, new), size) in parts {
            let taken = size.min(spare[old as usize]);
            spare[old as usize] -= taken;
            holes[new as usize] += taken;
        }
        holes
    }
}
