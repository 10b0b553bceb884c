//! A short list of keys, wherever it is kept: as it is, packed, or on disk.

use std::sync::Arc;

use slidebox_core::engine::Key;

use super::disk::{Block, Disk, Segment};
use super::version1::codec;
use crate::error::Halting;
use crate::key_bytes::{read_keys, write_keys};
use crate::runtime::{Budget, Lease};

/// A run is read whole, so this bounds what reading takes.
const MOST_BYTES: usize = 128 << 10;
/// The share of the budget, in hundredths, that may be in use when keys are put in memory. The rest is for
/// buffers, which have nowhere else to go.
const ROOM_FOR_KEYS: u64 = 80;

/// Where runs can be put.
#[derive(Clone, Copy)]
pub struct Storage<'a> {
    pub memory: &'a Budget,
    pub disk: &'a Disk,
}

pub struct Run<K> {
    len: u32,
    body: Body<K>,
    lease: Lease,
}

enum Body<K> {
    Plain(Box<[K]>),
    Packed(Box<[u8]>),
    Stored(Block),
    /// On disk, but not sorted or packed.
    Spilled(Block),
}

/// The buffers that runs are read through.
pub struct Reader<K> {
    bytes: Vec<u8>,
    keys: Vec<K>,
}

impl<K: Key> Reader<K> {
    pub const NEW: Self = Self { bytes: Vec::new(), keys: Vec::new() };

    pub fn read<'a>(&'a mut self, run: &'a Run<K>) -> Halting<&'a [K]> {
        self.keys.clear();
        match &run.body {
            Body::Plain(keys) => return Ok(keys),
            Body::Packed(bytes) => codec::unpack(bytes, run.len(), &mut self.keys),
            Body::Stored(block) => {
                block.read(&mut self.bytes)?;
                codec::unpack(&self.bytes, run.len(), &mut self.keys);
            }
            Body::Spilled(block) => {
                block.read(&mut self.bytes)?;
                read_keys(&self.bytes, size_of::<K>(), &mut self.keys);
            }
        }
        Ok(&self.keys)
    }
}

impl<K: Key> Run<K> {
    pub const MOST_KEYS: usize = MOST_BYTES / size_of::<K>();

    /// Adds `keys` to `runs`: in memory if there is room, or else on disk.
    pub fn store(Storage { memory, disk }: Storage, keys: &[K], runs: &mut Vec<Self>) -> Halting<()> {
        for keys in keys.chunks(Self::MOST_KEYS) {
            let fits = !disk.is_allowed() || memory.would_be_within(size_of_val(keys), ROOM_FOR_KEYS);
            let body = if fits {
                Body::Plain(keys.into())
            } else {
                Body::Stored(disk.store(&packed(keys.to_vec()))?)
            };
            runs.push(Self::with(memory, keys.len(), body)?);
        }
        Ok(())
    }

    /// Adds `keys` to `runs` by the quickest way that takes no memory.
    pub fn spill(
        Storage { memory, disk }: Storage,
        segment: &Arc<Segment>,
        keys: &[K],
        runs: &mut Vec<Self>,
    ) -> Halting<()> {
        let mut bytes = Vec::new();
        for keys in keys.chunks(Self::MOST_KEYS) {
            bytes.clear();
            write_keys(keys, size_of::<K>(), &mut bytes);
            runs.push(Self::with(memory, keys.len(), Body::Spilled(segment.append(disk, &bytes)?))?);
        }
        Ok(())
    }

    /// The run that a save describes.
    pub fn restored(memory: &Budget, len: u32, block: Block) -> Halting<Self> {
        Self::with(memory, len as usize, Body::Stored(block))
    }

    /// Keys that a search cannot start without, whatever the budget.
    pub fn seeds(memory: &Budget, keys: &[K]) -> Vec<Self> {
        let run = |keys: &[K]| Self {
            len: keys.len() as u32,
            body: Body::Plain(keys.into()),
            lease: memory.charge(size_of_val(keys)),
        };
        keys.chunks(Self::MOST_KEYS).map(run).collect()
    }

    fn with(memory: &Budget, len: usize, body: Body<K>) -> Halting<Self> {
        Ok(Self { len: len as u32, lease: memory.reserve(body.bytes())?, body })
    }

    pub fn len(&self) -> usize {
        self.len as usize
    }

    /// Where it lies, if it has been evicted.
    pub fn block(&self) -> Option<&Block> {
        if let Body::Stored(block) = &self.body { Some(block) } else { None }
    }

    fn is_plain(&self) -> bool {
        matches!(self.body, Body::Plain(_))
    }

    /// Sorts and packs it, if it is plain.
    pub fn pack(&mut self) -> Halting<()> {
        if let Body::Plain(keys) = &mut self.body {
            keys.sort_unstable();
            let packed = codec::pack(keys);
            self.lease.resize(Body::<K>::RECORD_BYTES + packed.len())?;
            self.body = Body::Packed(packed[..].into());
        }
        Ok(())
    }

    /// Packs the plain runs, joined up first because fewer and longer runs pack better.
    pub fn compact(memory: &Budget, runs: &mut Vec<Self>) -> Halting<()> {
        while let Some(first) = runs.iter().position(Self::is_plain) {
            let mut keys = Vec::new();
            let mut reader = Reader::NEW;
            let mut room = Self::MOST_KEYS;
            let fits = |run: &mut Self| {
                run.is_plain() && room.checked_sub(run.len()).inspect(|&left| room = left).is_some()
            };
            for run in runs.extract_if(first.., fits) {
                keys.extend_from_slice(reader.read(&run)?);
            }
            runs.push(Self::with(memory, keys.len(), Body::Packed(packed(keys)[..].into()))?);
        }
        runs.shrink_to_fit();
        Ok(())
    }

    /// Moves it to disk.
    pub fn evict(&mut self, disk: &Disk) -> Halting<()> {
        self.body = Body::Stored(match &self.body {
            Body::Plain(keys) => disk.store(&packed(keys.to_vec()))?,
            Body::Packed(bytes) => disk.store(bytes)?,
            Body::Stored(_) | Body::Spilled(_) => return Ok(()),
        });
        self.lease.resize(self.body.bytes())
    }
}

impl<K> Body<K> {
    /// Lists of runs have room to spare, and the allocator rounds up.
    const RECORD_BYTES: usize = 2 * size_of::<Run<K>>();

    /// The memory of a run with this body.
    fn bytes(&self) -> usize {
        Self::RECORD_BYTES
            + match self {
                Self::Plain(keys) => size_of_val(&**keys),
                Self::Packed(bytes) => bytes.len(),
                Self::Stored(_) | Self::Spilled(_) => 0,
            }
    }
}

fn packed<K: Key>(mut keys: Vec<K>) -> Vec<u8> {
    keys.sort_unstable();
    codec::pack(&keys)
}

/// The keys in all of `runs`.
pub fn total<K: Key>(runs: &[Run<K>]) -> u64 {
    runs.iter().map(|run| u64::from(run.len)).sum()
}
