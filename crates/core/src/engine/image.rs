//! The mirror image of a batch.

use std::ops::Range;
use std::sync::Arc;

use super::batch::{Batch, LANES, LaneMove};
use super::mirror::Mirror;
use super::{PlacementId, Simd};

/// It keeps its buffers from batch to batch.
#[derive(Clone)]
pub struct Image {
    /// The images of the last positions that it was given.
    pub batch: Batch,
    mirror: Arc<Mirror>,
    /// The slots of each class, the first slot of its image, and whether that must be in order.
    classes: Vec<(Range<usize>, usize, bool)>,
    unsorted: Vec<[PlacementId; LANES]>,
    /// For each slot of the original, the slot of its image.
    twins: Vec<[u32; LANES]>,
}

impl Image {
    pub(super) fn new(
        mirror: &Arc<Mirror>,
        slots: &[Range<usize>],
        is_ordered: impl Fn(usize) -> bool,
    ) -> Self {
        let firsts = mirror.partners.iter().map(|&partner| slots[partner].start);
        let classes = slots
            .iter()
            .zip(firsts)
            .map(|(own, first)| (own.clone(), first, own.len() > 1 && is_ordered(first)));
        let batch = Batch::new(slots.iter().map(Range::len).sum());
        let unsorted = batch.slots.clone();
        let twins = vec![[0; LANES]; batch.slots.len()];
        Self { batch, mirror: Arc::clone(mirror), classes: classes.collect(), unsorted, twins }
    }

    /// The image of one placement.
    pub fn of(&self, id: PlacementId) -> PlacementId {
        self.mirror.image(id)
    }

    /// Fills [`Self::batch`].
    pub fn reflect(&mut self, simd: Simd, batch: &Batch) {
        let Self { batch: sorted, mirror, classes, unsorted, twins } = self;
        sorted.lanes = batch.lanes;
        simd.run(
            #[inline(always)]
            || {
                for &(ref slots, first, is_ordered) in &*classes {
                    for slot in slots.clone() {
                        unsorted[slot]
                            .iter_mut()
                            .zip(batch.slot(slot))
                            .for_each(|(image, &id)| *image = mirror.image(id));
                    }
                    for (twin, slot) in (first..).zip(slots.clone()) {
                        let ids = &unsorted[slot];
                        if !is_ordered {
                            twins[slot] = [twin as u32; LANES];
                            sorted.slots[twin] = *ids;
                            continue;
                        }
                        // Counting the ids that are smaller sorts them with no branch to mispredict.
                        let mut places = [first as u32; LANES];
                        for others in &unsorted[slots.clone()] {
                            (0..LANES).for_each(|lane| places[lane] += u32::from(others[lane] < ids[lane]));
                        }
                        (0..batch.lanes.min(LANES))
                            .for_each(|lane| sorted.slots[places[lane] as usize][lane] = ids[lane]);
                        twins[slot] = places;
                    }
                }
            },
        );
    }

    #[inline(always)]
    pub(super) fn of_move(&self, play: LaneMove) -> LaneMove {
        LaneMove::new(
            self.mirror.image(play.to()),
            self.twins[play.slot()][play.lane()] as usize,
            play.lane(),
        )
    }
}
