//! The ways to put some classes of piece on the board: roughly how many, and exactly which are solved.

use fastrand::Rng;
use slidebox_core::engine::{Atlas, Finish, PlacementId};

const SAMPLES: u32 = 48;

/// A board with some pieces on it.
#[derive(Clone)]
struct Board<'a> {
    atlas: &'a Atlas,
    is_covered: Vec<bool>,
    placed: Vec<PlacementId>,
}

impl<'a> Board<'a> {
    fn empty(atlas: &'a Atlas) -> Self {
        Self { atlas, is_covered: vec![false; atlas.floor.len()], placed: Vec::new() }
    }

    /// The least that each way of finishing asks of the pieces of `classes`.
    fn finishes(atlas: &'a Atlas, classes: &[usize]) -> Vec<Self> {
        let with = |ids: &[PlacementId], clear: &[usize]| {
            let mut board = Self::empty(atlas);
            ids.iter()
                .filter(|&&id| classes.contains(&atlas.placement(id).class))
                .for_each(|&id| board.put(id));
            for &cell in clear {
                board.is_covered[cell] = true;
            }
            board
        };
        match &atlas.finish {
            Finish::Never => Vec::new(),
            Finish::Goal(goal) => vec![with(goal, &[])],
            Finish::Exit { doorways, .. } => {
                doorways.iter().map(|door| with(&[door.from], &door.clear)).collect()
            }
        }
    }

    fn has_room(&self, id: PlacementId) -> bool {
        self.atlas.placement(id).cells.iter().all(|&cell| !self.is_covered[cell])
    }

    fn put(&mut self, id: PlacementId) {
        self.placed.push(id);
        self.cover(id, true);
    }

    fn cover(&mut self, id: PlacementId, is_covered: bool) {
        for &cell in &self.atlas.placement(id).cells {
            self.is_covered[cell] = is_covered;
        }
    }

    /// The class of each piece that is still to be placed.
    fn missing(&self, classes: &[usize]) -> Vec<usize> {
        let placed =
            |class| self.placed.iter().filter(|&&id| self.atlas.placement(id).class == class).count();
        classes
            .iter()
            .flat_map(|&class| vec![class; self.atlas.classes[class].pieces - placed(class)])
            .collect()
    }

    /// Knuth's estimate: place the pieces at random, and multiply the choices that there were.
    fn estimate(&self, classes: &[usize]) -> f64 {
        let (missing, mut rng, mut free) = (self.missing(classes), Rng::with_seed(1), Vec::new());
        let mut sample = || {
            let (mut board, mut ways) = (self.clone(), 1.0);
            for (index, &class) in missing.iter().enumerate() {
                free.clear();
                free.extend(self.atlas.classes[class].placements.clone().filter(|&id| board.has_room(id)));
                let orders = missing[..=index].iter().filter(|&&earlier| earlier == class).count();
                ways *= free.len() as f64 / orders as f64;
                // Drawn from a `u32`, so that every machine draws the same.
                board.put(*free.get(rng.u32(..free.len().max(1) as u32) as usize)?);
            }
            Some(ways)
        };
        (0..SAMPLES).filter_map(|_| sample()).sum::<f64>() / f64::from(SAMPLES)
    }

    /// Visits each way to add the `missing` pieces, from placement `first` on. `None` if patience runs out.
    fn complete(
        &mut self,
        missing: &[usize],
        first: PlacementId,
        patience: &mut u64,
        visit: &mut impl FnMut(&[PlacementId]) -> Option<()>,
    ) -> Option<()> {
        *patience = patience.checked_sub(1)?;
        let [class, rest @ ..] = missing else { return visit(&self.placed) };
        let placements = &self.atlas.classes[*class].placements;
        for id in first.max(placements.start)..placements.end {
            if self.has_room(id) {
                self.put(id);
                self.complete(rest, if rest.first() == Some(class) { id + 1 } else { 0 }, patience, visit)?;
                self.cover(id, false);
                self.placed.pop();
            }
        }
        Some(())
    }
}

/// About how many ways there are to place the pieces of `classes`.
pub fn estimate_all(atlas: &Atlas, classes: &[usize]) -> f64 {
    Board::empty(atlas).estimate(classes)
}

/// About how many of those are at the goal, or have the hero on the threshold of a clear doorway.
pub fn estimate_finished(atlas: &Atlas, classes: &[usize]) -> f64 {
    Board::finishes(atlas, classes).iter().map(|board| board.estimate(classes)).sum()
}

/// Visits each of those, some perhaps twice. `None` if `visit` says so, or after `patience` placings.
pub fn each_finished(
    atlas: &Atlas,
    classes: &[usize],
    mut patience: u64,
    mut visit: impl FnMut(&[PlacementId]) -> Option<()>,
) -> Option<()> {
    Board::finishes(atlas, classes)
        .into_iter()
        .try_for_each(|mut board| board.complete(&board.missing(classes), 0, &mut patience, &mut visit))
}
