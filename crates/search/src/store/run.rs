//! A short list of keys, wherever it is kept: as it is, packed, or on disk.

use std::sync::Arc;

use slidebox_core::engine::{KeySlice, Keys};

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

pub struct Run {
    len: u32,
    /// The words in each key.
    width: u32,
    body: Body,
    lease: Lease,
}

enum Body {
    Plain(Box<[u64]>),
    Packed(Box<[u8]>),
    Stored(Block),
    /// On disk, but not sorted or packed.
    Spilled(Block),
}

/// The buffers that runs are read through.
pub struct Reader {
    bytes: Vec<u8>,
    keys: Keys,
}

impl Reader {
    /// For keys of `width` words.
    pub fn new(width: usize) -> Self {
        Self { bytes: Vec::new(), keys: Keys::new(width) }
    }

    pub fn read<'a>(&'a mut self, run: &'a Run) -> Halting<KeySlice<'a>> {
        self.keys.clear();
        match &run.body {
            Body::Plain(words) => return Ok(KeySlice::new(words, run.width())),
            Body::Packed(bytes) => codec::unpack(bytes, run.len(), &mut self.keys),
            Body::Stored(block) => {
                block.read(&mut self.bytes)?;
                codec::unpack(&self.bytes, run.len(), &mut self.keys);
            }
            Body::Spilled(block) => {
                block.read(&mut self.bytes)?;
                read_keys(&self.bytes, 8 * run.width(), &mut self.keys);
            }
        }
        Ok(self.keys.as_slice())
    }
}

impl Run {
    /// The most keys of `width` words that a run holds.
    pub fn most_keys(width: usize) -> usize {
        MOST_BYTES / (8 * width)
    }

    /// Adds `keys` to `runs`: in memory if there is room, or else on disk.
    pub fn store(Storage { memory, disk }: Storage, keys: KeySlice, runs: &mut Vec<Self>) -> Halting<()> {
        for keys in keys.chunks(Self::most_keys(keys.width())) {
            let fits = !disk.is_allowed() || memory.would_be_within(keys.bytes(), ROOM_FOR_KEYS);
            let body = if fits {
                Body::Plain(keys.words().into())
            } else {
                Body::Stored(disk.store(&packed(keys.to_keys()))?)
            };
            runs.push(Self::with(memory, keys.len(), keys.width(), body)?);
        }
        Ok(())
    }

    /// Adds `keys` to `runs` by the quickest way that takes no memory.
    pub fn spill(
        Storage { memory, disk }: Storage,
        segment: &Arc<Segment>,
        keys: KeySlice,
        runs: &mut Vec<Self>,
    ) -> Halting<()> {
        let mut bytes = Vec::new();
        for keys in keys.chunks(Self::most_keys(keys.width())) {
            bytes.clear();
            write_keys(keys, 8 * keys.width(), &mut bytes);
            runs.push(Self::with(
                memory,
                keys.len(),
                keys.width(),
                Body::Spilled(segment.append(disk, &bytes)?),
            )?);
        }
        Ok(())
    }

    /// The run that a save describes.
    pub fn restored(memory: &Budget, len: u32, width: usize, block: Block) -> Halting<Self> {
        Self::with(memory, len as usize, width, Body::Stored(block))
    }

    /// Keys that a search cannot start without, whatever the budget.
    pub fn seeds(memory: &Budget, keys: KeySlice) -> Vec<Self> {
        let run = |keys: KeySlice| Self {
            len: keys.len() as u32,
            width: keys.width() as u32,
            body: Body::Plain(keys.words().into()),
            lease: memory.charge(keys.bytes()),
        };
        keys.chunks(Self::most_keys(keys.width())).map(run).collect()
    }

    fn with(memory: &Budget, len: usize, width: usize, body: Body) -> Halting<Self> {
        Ok(Self { len: len as u32, width: width as u32, lease: memory.reserve(body.bytes())?, body })
    }

    pub fn len(&self) -> usize {
        self.len as usize
    }

    pub fn width(&self) -> usize {
        self.width as usize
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
        if let Body::Plain(words) = &self.body {
            let packed = packed(KeySlice::new(words, self.width()).to_keys());
            self.lease.resize(Body::RECORD_BYTES + packed.len())?;
            self.body = Body::Packed(packed[..].into());
        }
        Ok(())
    }

    /// Packs the plain runs, joined up first because fewer and longer runs pack better.
    pub fn compact(memory: &Budget, runs: &mut Vec<Self>) -> Halting<()> {
        while let Some(first) = runs.iter().position(Self::is_plain) {
            let width = runs[first].width();
            let mut keys = Keys::new(width);
            let mut reader = Reader::new(width);
            let mut room = Self::most_keys(width);
            let fits = |run: &mut Self| {
                run.is_plain() && room.checked_sub(run.len()).inspect(|&left| room = left).is_some()
            };
            for run in runs.extract_if(first.., fits) {
                keys.append(reader.read(&run)?);
            }
            runs.push(Self::with(memory, keys.len(), width, Body::Packed(packed(keys)[..].into()))?);
        }
        runs.shrink_to_fit();
        Ok(())
    }

    /// Moves it to disk.
    pub fn evict(&mut self, disk: &Disk) -> Halting<()> {
        self.body = Body::Stored(match &self.body {
            Body::Plain(words) => disk.store(&packed(KeySlice::new(words, self.width()).to_keys()))?,
            Body::Packed(bytes) => disk.store(bytes)?,
            Body::Stored(_) | Body::Spilled(_) => return Ok(()),
        });
        self.lease.resize(self.body.bytes())
    }
}

impl Body {
    /// Lists of runs have room to spare, and the allocator rounds up.
    const RECORD_BYTES: usize = 2 * size_of::<Run>();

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

fn packed(mut keys: Keys) -> Vec<u8> {
    keys.sort();
    codec::pack(keys.as_slice())
}

/// The keys in all of `runs`.
pub fn total(runs: &[Run]) -> u64 {
    runs.iter().map(|run| u64::from(run.len)).sum()
}
