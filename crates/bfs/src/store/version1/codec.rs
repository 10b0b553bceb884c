//! Ascending keys as the gaps between them, in an exponential Golomb code.
//!
//! The first two bytes hold the *order*, which is the length in bits of the median gap. Bits follow, from
//! the lowest of each byte. A gap of at most `order` bits is a one and then those `order` bits. A longer
//! gap is a zero for each bit beyond the order, a one, and then all its bits but the highest.

use slidebox_core::by_width;
use slidebox_core::engine::{KeySlice, Keys, Words};

/// The most bits that are moved at once: a word, less the bits of a partly used byte.
const CHUNK: u32 = 56;

/// Packs keys that ascend.
pub fn pack(keys: KeySlice) -> Vec<u8> {
    by_width!(keys.width(), pack_arrays(keys))
}

/// Appends the `count` keys that [`pack`] wrote.
pub fn unpack(bytes: &[u8], count: usize, out: &mut Keys) {
    by_width!(out.width(), unpack_arrays(bytes, out.grow(count)));
}

fn pack_arrays<const N: usize>(keys: KeySlice) -> Vec<u8> {
    let keys = keys.arrays::<N>();
    let gap = |index: usize| {
        let mut gap = keys[index];
        gap.subtract(index.checked_sub(1).map_or(&[0; N], |before| &keys[before]));
        gap
    };
    let mut sample: Vec<_> =
        (0..keys.len()).step_by(keys.len() / 31 + 1).map(|index| gap(index).bit_length()).collect();
    sample.sort_unstable();
    let order = sample.get(sample.len() / 2).copied().unwrap_or(0);

    let mut writer = Writer { bytes: Vec::with_capacity(size_of_val(keys) + 16), pending: 0, pending_len: 0 };
    writer.put(order.into(), 16);
    for gap in (0..keys.len()).map(gap) {
        let excess = gap.bit_length().saturating_sub(order);
        (0..excess / CHUNK).for_each(|_| writer.put(0, CHUNK));
        writer.put(1 << (excess % CHUNK), excess % CHUNK + 1);
        let len = order + excess.saturating_sub(1);
        let mut shift = 0;
        while shift < len {
            writer.put(gap.bits_from(shift), (len - shift).min(CHUNK));
            shift += CHUNK;
        }
    }
    writer.put(0, 7);
    writer.bytes
}

fn unpack_arrays<const N: usize>(bytes: &[u8], words: &mut [u64]) {
    let peek = |bit: usize| {
        let rest = &bytes[bit / 8..];
        let word = rest
            .first_chunk()
            .copied()
            .unwrap_or_else(|| std::array::from_fn(|index| rest.get(index).copied().unwrap_or(0)));
        u64::from_le_bytes(word) >> (bit % 8)
    };
    let order = u32::from(peek(0) as u16);
    let mut bit = 16;
    let mut key = [0; N];
    for place in words.as_chunks_mut::<N>().0 {
        if let Some((gap, len)) = short_gap(bytes, bit, order).filter(|_| N <= 2) {
            key.add(&[(gap >> 64) as u64, gap as u64][2 - N.min(2)..]);
            bit += len as usize;
            *place = key;
            continue;
        }
        let mut excess = 0;
        loop {
            let zeros = peek(bit + excess as usize).trailing_zeros().min(CHUNK);
            excess += zeros;
            if zeros < CHUNK {
                break;
            }
        }
        bit += excess as usize + 1;
        let len = order + excess.saturating_sub(1);
        let mut shift = 0;
        key.add_shifted(u64::from(excess > 0), len);
        while shift < len {
            let bits = peek(bit + shift as usize) & ((1 << (len - shift).min(CHUNK)) - 1);
            key.add_shifted(bits, shift);
            shift += CHUNK;
        }
        bit += len as usize;
        *place = key;
    }
}

/// The gap at `bit` and the length of its code, if one read holds it all. Nearly every gap is that short.
#[inline]
fn short_gap(bytes: &[u8], bit: usize, order: u32) -> Option<(u128, u32)> {
    let window = u128::from_le_bytes(*bytes.get(bit / 8..)?.first_chunk()?) >> (bit % 8);
    let excess = (window as u64).trailing_zeros();
    let len = order + excess.saturating_sub(1);
    let code_len = excess + 1 + len;
    (excess < CHUNK && code_len <= 120).then(|| {
        let highest = 1 << len;
        let rest = window >> (excess + 1) & (highest - 1);
        (rest | if excess > 0 { highest } else { 0 }, code_len)
    })
}

struct Writer {
    bytes: Vec<u8>,
    pending: u64,
    pending_len: u32,
}

impl Writer {
    #[inline]
    fn put(&mut self, bits: u64, len: u32) {
        self.pending |= (bits & ((1 << len) - 1)) << self.pending_len;
        self.pending_len += len;
        let end = self.bytes.len();
        let whole = self.pending_len / 8;
        self.bytes.extend_from_slice(&self.pending.to_le_bytes());
        self.bytes.truncate(end + whole as usize);
        self.pending >>= 8 * whole;
        self.pending_len %= 8;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_with_gaps_of_every_size_come_back() {
        let mut rng = fastrand::Rng::with_seed(5);
        for _ in 0..2000 {
            let count = rng.usize(..40);
            let spread = rng.u32(1..128);
            let mut keys = Keys::new(2);
            for _ in 0..count {
                let key = rng.u128(..) >> rng.u32(spread..128);
                keys.push(&[(key >> 64) as u64, key as u64]);
            }
            let mut back = Keys::new(2);
            keys.sort();
            unpack(&pack(keys.as_slice()), count, &mut back);
            assert_eq!(back, keys);
        }
    }

    #[test]
    fn the_code_is_as_documented() {
        // Gaps of 2, 3 and 9: order 2, then 1 01, 1 11 and 001 100.
        assert_eq!(pack(KeySlice::new(&[2, 5, 14], 1)), [2, 0, 0b0011_1101, 0b0000_0011]);
    }
}
