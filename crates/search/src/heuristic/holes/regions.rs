//! The regions of plain floor that large pieces cut off from one another, and how holes pass among them.

use slidebox_core::engine::{Board, PlacementId};

use super::Floor;

/// Marks of cells that are in no region. Regions are numbered below these, in reading order.
const UNSEEN: u16 = u16::MAX - 2;
const GATE: u16 = u16::MAX - 1;
const COVERED: u16 = u16::MAX;

pub struct Regions {
    region_of: Vec<u16>,
    sizes: Vec<u16>,
}

impl Regions {
    /// The regions between the pieces at `pattern`.
    pub fn between(board: &Board, floor: &Floor, pattern: &[PlacementId]) -> Self {
        let mut region_of: Vec<_> = (0..board.floor.len())
            .map(|cell| if floor.gates.contains(cell) { GATE } else { UNSEEN })
            .collect();
        for &cell in pattern.iter().flat_map(|&id| &board[id].cells) {
            region_of[cell] = COVERED;
        }
        let mut sizes = Vec::new();
        let mut pending = Vec::with_capacity(region_of.len());
        for seed in 0..region_of.len() {
            if region_of[seed] != UNSEEN {
                continue;
            }
            let region = sizes.len() as u16;
            let mut size = 0;
            region_of[seed] = region;
            pending.push(seed);
            while let Some(cell) = pending.pop() {
                size += 1;
                for next in floor.neighbours[cell] {
                    if region_of[next] == UNSEEN {
                        region_of[next] = region;
                        pending.push(next);
                    }
                }
            }
            sizes.push(size);
        }
        Self { region_of, sizes }
    }

    /// The holes of each region, in the position with the placements `ids`.
    pub fn holes(&self, board: &Board, ids: &[PlacementId]) -> Vec<u16> {
        let mut holes = self.sizes.clone();
        let covered = ids.iter().flat_map(|&id| &board[id].cells).map(|&cell| self.region_of[cell]);
        covered.filter(|&region| region < UNSEEN).for_each(|region| holes[region as usize] -= 1);
        holes
    }

    /// What is left of `holes` once a piece has entered these cells, if there are enough.
    pub fn spend(&self, holes: &[u16], cells: impl Iterator<Item = usize>) -> Option<Vec<u16>> {
        let mut spare = holes.to_vec();
        for cell in cells {
            match self.region_of[cell] {
                GATE => {}
                COVERED => return None,
                region => spare[region as usize] = spare[region as usize].checked_sub(1)?,
            }
        }
        Some(spare)
    }

    /// The holes of each region after a step, for every way in which the `spare` holes of those `before` can divide.
    pub fn divisions(&self, before: &Self, spare: Vec<u16>) -> impl Iterator<Item = Vec<u16>> + use<> {
        let (vacated, parts) = self.parts(before);
        // Each has the holes of the parts before its index, and the spare holes that are left for the others.
        let mut partial = vec![(0, vacated, spare)];
        std::iter::from_fn(move || {
            loop {
                let (index, holes, spare) = partial.pop()?;
                let Some(&Part { old, new, size }) = parts.get(index) else { return Some(holes) };
                let later = parts[index + 1..].iter().filter(|part| part.old == old);
                let room_later = later.map(|part| part.size).sum();
                for taken in spare[old].saturating_sub(room_later)..=spare[old].min(size) {
                    let mut holes = holes.clone();
                    let mut spare = spare.clone();
                    holes[new] += taken;
                    spare[old] -= taken;
                    partial.push((index + 1, holes, spare));
                }
            }
        })
    }

    /// The cells of each region that a step has vacated, and the parts that it has from the regions before.
    fn parts(&self, before: &Self) -> (Vec<u16>, Vec<Part>) {
        let mut vacated = vec![0; self.sizes.len()];
        let mut parts: Vec<Part> = Vec::new();
        for (&old, &new) in before.region_of.iter().zip(&self.region_of).filter(|&(_, &new)| new < UNSEEN) {
            let is_vacated = old == COVERED;
            let old = usize::from(old);
            let new = usize::from(new);
            if is_vacated {
                vacated[new] += 1;
            } else if let Some(part) = parts.iter_mut().rfind(|part| part.old == old && part.new == new) {
                part.size += 1;
            } else {
                parts.push(Part { old, new, size: 1 });
            }
        }
        (vacated, parts)
    }
}

/// The cells that a region from before a step has in common with one from after it.
#[derive(Clone, Copy)]
struct Part {
    old: usize,
    new: usize,
    size: u16,
}
