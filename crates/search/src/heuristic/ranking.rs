//! Numbers the arrangements of a pattern, so that a database needs no keys.
//!
//! A rank has a digit for each class: the rank of its set of placements among all sets of that size. Lone pieces that
//! have the same anchors to choose from never share one, so each skips those taken before it. For tiles that is the
//! rank of a partial permutation, and no number is wasted.

use slidebox_core::engine::{Batch, LANES, Simd, Space, binomial};

/// A rank shares a word with its distance.
const MOST_RANKS: u64 = 1 << 56;

pub struct Ranking {
    terms: Vec<Term>,
    /// Every rank is below this.
    pub range: u64,
}

/// What one piece adds to a rank.
struct Term {
    /// Its slot, and the first placement of its class.
    piece: (usize, u32),
    /// The same for each piece whose anchor it skips.
    skipped: Vec<(usize, u32)>,
    stride: u64,
    /// By the index of its placement, for a piece after the first of its class. The first counts as the index itself.
    binomials: Vec<u64>,
}

impl Ranking {
    /// The ranks depend on the order of `classes`, and not on their numbers. `None` if there would be too many.
    pub fn new(space: &Space, classes: &[usize]) -> Option<Self> {
        let board = space.board();
        let mut terms = Vec::new();
        let mut range = 1_u64;
        let anchors = |class: usize| board.classes[class].placements().map(|id| board[id].anchor);
        let piece =
            |class: usize, nth: usize| (space.slots(class).start + nth, board.classes[class].first().0);
        for (place, &class) in classes.iter().enumerate().rev() {
            let pieces = board.classes[class].pieces;
            let placements = anchors(class).len();
            let is_rival = |&&other: &&usize| {
                pieces == 1 && board.classes[other].pieces == 1 && anchors(other).eq(anchors(class))
            };
            let skipped: Vec<_> =
                classes[..place].iter().filter(is_rival).map(|&other| piece(other, 0)).collect();
            terms.extend((0..pieces).map(|nth| {
                let binomials =
                    (0..placements).filter(|_| nth > 0).map(|index| binomial(index, nth + 1)).collect();
                Term { piece: piece(class, nth), skipped: skipped.clone(), stride: range, binomials }
            }));
            range = range
                .checked_mul(binomial(placements - skipped.len(), pieces))
                .filter(|&range| range < MOST_RANKS)?;
        }
        Some(Self { terms, range })
    }

    /// The rank of each position. Lanes past the last have no meaning.
    pub fn ranks(&self, batch: &Batch) -> [u64; LANES] {
        Simd::best().run(
            #[inline(always)]
            || {
                let mut ranks = [0_u64; LANES];
                for Term { piece: (slot, first), skipped, stride, binomials } in &self.terms {
                    let ids = &batch.slots[*slot];
                    let mut digits = [0_u32; LANES];
                    (0..LANES).for_each(|lane| digits[lane] = ids[lane].0.wrapping_sub(*first));
                    for (slot, other_first) in skipped {
                        let others = &batch.slots[*slot];
                        let gap = first.wrapping_sub(*other_first);
                        (0..LANES).for_each(|lane| {
                            digits[lane] = digits[lane]
                                .wrapping_sub(u32::from(others[lane].0.wrapping_add(gap) < ids[lane].0));
                        });
                    }
                    if binomials.is_empty() {
                        (0..LANES).for_each(|lane| {
                            ranks[lane] =
                                ranks[lane].wrapping_add(u64::from(digits[lane]).wrapping_mul(*stride));
                        });
                    } else {
                        ranks[..batch.lanes]
                            .iter_mut()
                            .zip(digits)
                            .for_each(|(rank, digit)| *rank += binomials[digit as usize] * stride);
                    }
                }
                ranks
            },
        )
    }
}
