//! Keys in any order as their low bytes. It is quick, and for keys that are soon read back or are sent away.

use slidebox_core::engine::Key;

/// Appends the lowest `width` bytes of each key, which must have no others set.
pub fn write_keys<K: Key>(keys: &[K], width: usize, bytes: &mut Vec<u8>) {
    let first = bytes.len();
    let end = bytes.len() + keys.len() * width;
    // Each key is written whole, and the next covers what it did not need.
    bytes.resize(end + size_of::<K>(), 0);
    for (key, at) in keys.iter().zip((first..).step_by(width)) {
        for (word, shift) in bytes[at..][..size_of::<K>()].as_chunks_mut().0.iter_mut().zip((0..).step_by(64))
        {
            *word = key.bits_from(shift).to_le_bytes();
        }
    }
    bytes.truncate(end);
}

/// Appends the keys that [`write_keys`] wrote.
pub fn read_keys<K: Key>(bytes: &[u8], width: usize, keys: &mut Vec<K>) {
    let mask = if width < size_of::<K>() { K::shifted(1, 8 * width as u32).plus(K::NONE) } else { K::NONE };
    let read = |bytes: &[u8]| {
        let words = bytes[..size_of::<K>()].as_chunks().0.iter().zip((0..).step_by(64));
        words.fold(K::ZERO, |key, (&word, shift)| key | K::shifted(u64::from_le_bytes(word), shift)) & mask
    };
    let whole = bytes.windows(size_of::<K>()).step_by(width);
    let rest = &bytes[whole.len() * width..];
    keys.extend(whole.map(read));
    keys.extend(rest.chunks_exact(width).map(|short| read(&[short, &vec![0; size_of::<K>()]].concat())));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_of_every_width_come_back() {
        let mut rng = fastrand::Rng::with_seed(5);
        for (width, count) in (1..=16).flat_map(|width| (0..20).map(move |count| (width, count))) {
            let keys: Vec<u128> = (0..count).map(|_| rng.u128(..) >> (128 - 8 * width)).collect();
            let mut bytes = Vec::new();
            let mut back = Vec::<u128>::new();
            keys.chunks(7).for_each(|keys| write_keys(keys, width, &mut bytes));
            read_keys(&bytes, width, &mut back);
            assert_eq!((bytes.len(), back), (count * width, keys));
        }
    }
}
