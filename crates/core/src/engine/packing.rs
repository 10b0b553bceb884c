//! Chooses the bit field that each class of piece gets in a key.
//!
//! Saved searches hold keys, so the choices made here are part of their format.

use super::{Board, Class};

/// A ranked field is read through a table, which should be quick to build and stay near the cache.
const MOST_RANKS: u64 = 1 << 19;

/// How a field holds the set of placements that a class occupies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Encoding {
    /// Each placement's index, ascending, in `bits` bits. Pieces that have left share one.
    List { bits: u32 },
    /// One bit for each placement.
    Bitmap,
    /// The set's rank among all sets of its size: the smallest form, and the slowest to read.
    Rank,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Field {
    pub class: usize,
    pub encoding: Encoding,
    pub shift: u32,
    pub width: u32,
}

/// Lays out a key of fewer than `capacity` bits, ranking as few classes as that allows.
pub(super) fn pack(board: &Board, capacity: u32) -> Option<Vec<Field>> {
    let mut fields: Vec<_> =
        board.classes.iter().enumerate().map(|(index, class)| plain_field(index, class)).collect();
    let mut rankable: Vec<_> = (board.classes.iter().enumerate())
        .filter(|(_, class)| class.placements().len() <= 256)
        .map(|(index, class)| (binomial(class.placements().len(), class.pieces), index))
        .filter(|&(ranks, index)| ranks <= MOST_RANKS && bits_for(ranks) < fields[index].width)
        .collect();
    rankable.sort_unstable_by(|a, b| b.cmp(a));
    while fields.iter().map(|field| field.width).sum::<u32>() >= capacity {
        let (ranks, index) = rankable.pop()?;
        fields[index].encoding = Encoding::Rank;
        fields[index].width = bits_for(ranks);
    }

    // Large pieces move least. With them in the high bits, sorted keys lie close together.
    fields.sort_by_key(|field| board.classes[field.class].area);
    let mut shift = 0;
    for field in &mut fields {
        field.shift = shift;
        shift += field.width;
    }
    fields.sort_by_key(|field| field.class);
    Some(fields)
}

fn plain_field(index: usize, class: &Class) -> Field {
    let places = class.placements().len() as u32;
    let bits = bits_for(u64::from(places).min(class.on_board() as u64 + 1));
    let listed = bits * class.pieces as u32;
    let (encoding, width) = if places <= 64 && places <= listed {
        (Encoding::Bitmap, places)
    } else {
        (Encoding::List { bits }, listed)
    };
    Field { class: index, encoding, shift: 0, width }
}

/// The bits needed to tell `values` things apart.
fn bits_for(values: u64) -> u32 {
    values.next_power_of_two().ilog2()
}

/// `n` choose `k`, or `u64::MAX` if that is larger.
pub fn binomial(n: usize, k: usize) -> u64 {
    let Some(rest) = n.checked_sub(k) else { return 0 };
    (0..k.min(rest))
        .try_fold(1, |product: u64, i| {
            u64::try_from(u128::from(product) * (n - i) as u128 / (i + 1) as u128).ok()
        })
        .unwrap_or(u64::MAX)
}
