//! The bytes of a saved search, in format version 1. Nothing here may change; a new format gets a new module.
//!
//! ```text
//! header                  "SLIDEBOX", the version (1), and the CRC-32 of the identity
//! slidebox.NNNNNN.keys    header, then blocks of keys in the `codec`, end to end
//! slidebox.index          header, identity, `Index`, and the CRC-32 of all that
//! slidebox.best           header, identity, `Best`, and the CRC-32 of all that
//! ```
//!
//! The version and those checksums are 32-bit little-endian. The rest is in postcard's wire format: a number is an
//! unsigned LEB128, a list or a string is its length and then its items, an option is 0, or 1 and its value, and
//! a struct or a pair is its fields in order. The identity is a list of pairs of strings.
//!
//! Also part of the format are the layout of keys (the core's `packing`), their hash ([`Words::hash64`]), and
//! the bits of it that choose a key's shard (`Sharding::shard_of`) and its process (`Partition::owner`).
//!
//! [`Words::hash64`]: slidebox_core::engine::Words::hash64

pub mod codec;
mod identity;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use self::identity::identity;
use crate::runtime::Facts;

const MAGIC_AND_VERSION: &[u8] = b"SLIDEBOX\x01\0\0\0";
pub const HEADER_LEN: usize = 16;

pub const INDEX: &str = "slidebox.index";
pub const BEST: &str = "slidebox.best";
/// Each is written whole under this name, and then renamed.
pub const NEXT_INDEX: &str = "slidebox.index.next";
pub const NEXT_BEST: &str = "slidebox.best.next";

pub fn segment_name(number: u32) -> String {
    format!("slidebox.{number:06}.keys")
}

/// The state of a search between two layers. One with no layers only claims the folder.
#[derive(Default, Serialize, Deserialize)]
pub struct Index {
    pub depth: u64,
    /// The positions at that depth that have yet to be expanded.
    pub frontier: u64,
    pub lower_bound: u64,
    /// The positions in each layer.
    pub sizes: Vec<u64>,
    /// For each layer, a power of two of shards.
    pub layers: Vec<Vec<Shard>>,
    /// For a search with an f-limit, the runs that wait, each list with its depth.
    pub open: Option<Vec<(u64, Vec<Run>)>>,
    /// A random number that the processes of a cluster put on the same save.
    pub stamp: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Shard {
    pub expanded: Vec<Run>,
    pub unexpanded: Vec<Run>,
}

#[derive(Serialize, Deserialize)]
pub struct Run {
    pub keys: u32,
    pub block: Address,
}

/// Where a block lies: the number in its file's name, and its bytes there.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Address {
    pub segment: u32,
    pub offset: u64,
    pub len: u32,
    /// Their CRC-32.
    pub checksum: u32,
}

/// The best solution so far: for each move, the placements that it leaves and reaches.
#[derive(Serialize, Deserialize)]
pub struct Best(pub Vec<(u32, u32)>);

/// Why a file cannot be used.
pub enum Unreadable {
    Damaged(&'static str),
    OtherVersion,
    /// It differs in the fact of this name.
    OtherSearch(String),
}

pub fn header(identity: &Facts) -> Vec<u8> {
    [MAGIC_AND_VERSION, &crc32fast::hash(&postcard(identity)).to_le_bytes()].concat()
}

/// The file that holds an [`Index`] or a [`Best`].
pub fn encode(identity: &Facts, body: &impl Serialize) -> Vec<u8> {
    let mut bytes = [header(identity), postcard(identity), postcard(body)].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

pub fn decode<T: DeserializeOwned>(identity: &Facts, bytes: &[u8]) -> Result<T, Unreadable> {
    let is_whole =
        |(content, checksum): &(&[u8], &[u8; 4])| crc32fast::hash(content).to_le_bytes() == **checksum;
    let (content, _) =
        bytes.split_last_chunk().filter(is_whole).ok_or(Unreadable::Damaged("it fails its checksum"))?;
    let rest = content.get(HEADER_LEN..).ok_or(Unreadable::Damaged("it is cut short"))?;
    if !content.starts_with(MAGIC_AND_VERSION) {
        return Err(Unreadable::OtherVersion);
    }
    let garbled = |_| Unreadable::Damaged("it cannot be decoded");
    let (theirs, body) = postcard::take_from_bytes::<Facts>(rest).map_err(garbled)?;
    if theirs != *identity {
        return Err(Unreadable::OtherSearch(identity.first_difference(&theirs).unwrap_or("kind").to_owned()));
    }
    postcard::from_bytes(body).map_err(garbled)
}

fn postcard(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("plain data can be encoded")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bytes_are_as_documented() {
        let run = |keys| vec![Run { keys, block: Address { segment: 7, offset: 300, len: 8, checksum: 9 } }];
        let layers = vec![vec![Shard { expanded: run(5), unexpanded: Vec::new() }]];
        let open = Some(vec![(10, run(6))]);
        let index = Index { depth: 1, frontier: 2, lower_bound: 3, sizes: vec![4], layers, open, stamp: 11 };
        let identity = Facts::default().with("a", "bc");
        let body = [1, 2, 3, 1, 4, 1, 1, 1, 5, 7, 172, 2, 8, 9, 0, 1, 1, 10, 1, 6, 7, 172, 2, 8, 9, 11];
        let file =
            [&b"SLIDEBOX\x01\0\0\0\x79\x26\x90\x44\x01\x01a\x02bc"[..], &body, b"\x54\xbb\xfa\x14"].concat();
        assert_eq!(encode(&identity, &index), file);
        assert_eq!(postcard(&Best(vec![(1, 2), (2, 128)])), [2, 1, 2, 2, 128, 1]);
    }
}
