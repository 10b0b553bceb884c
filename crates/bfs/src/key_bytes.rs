//! Keys in any order as their low bytes. It is quick, and for keys that are soon read back or are sent away.

use slidebox_core::by_width;
use slidebox_core::engine::{KeySlice, Keys};

/// Appends the lowest `size` bytes of each key, which must have no others set.
pub fn write_keys(keys: KeySlice, size: usize, bytes: &mut Vec<u8>) {
    by_width!(keys.width(), write(keys, size, bytes));
}

/// Appends the keys that [`write_keys`] wrote.
pub fn read_keys(bytes: &[u8], size: usize, keys: &mut Keys) {
    by_width!(keys.width(), read(bytes, size, keys));
}

fn write<const N: usize>(keys: KeySlice, size: usize, bytes: &mut Vec<u8>) {
    let first = bytes.len();
    let end = first + keys.len() * size;
    // Each key is written whole, and the next covers what it did not need.
    bytes.resize(end + 8 * N, 0);
    for (key, at) in keys.arrays::<N>().iter().zip((first..).step_by(size)) {
        for (place, word) in bytes[at..][..8 * N].as_chunks_mut().0.iter_mut().zip(key.iter().rev()) {
            *place = word.to_le_bytes();
        }
    }
    bytes.truncate(end);
}

fn read<const N: usize>(bytes: &[u8], size: usize, keys: &mut Keys) {
    let mask = |nth: usize| u64::MAX.unbounded_shr(8 * (8 * nth + 8).saturating_sub(size) as u32);
    let masks: [u64; N] = std::array::from_fn(mask);
    // Each key is read whole, so the last needs something after it.
    let padded = [bytes, &vec![0; 8 * N]].concat();
    let keys = keys.grow(bytes.len() / size).as_chunks_mut::<N>().0;
    for (key, bytes) in keys.iter_mut().zip(padded.windows(8 * N).step_by(size)) {
        for ((word, &bytes), mask) in key.iter_mut().rev().zip(bytes.as_chunks().0).zip(masks) {
            *word = u64::from_le_bytes(bytes) & mask;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_of_every_size_come_back() {
        let mut rng = fastrand::Rng::with_seed(5);
        for (size, count) in (1..=16).flat_map(|size| (0..20).map(move |count| (size, count))) {
            let mut keys = Keys::new(2);
            for _ in 0..count {
                let key = rng.u128(..) >> (128 - 8 * size);
                keys.push(&[(key >> 64) as u64, key as u64]);
            }
            let mut bytes = Vec::new();
            let mut back = Keys::new(2);
            keys.as_slice().chunks(7).for_each(|keys| write_keys(keys, size, &mut bytes));
            read_keys(&bytes, size, &mut back);
            assert_eq!((bytes.len(), back), (count * size, keys));
        }
    }
}
