//! A short list of keys, wherever it is kept: as it is, packed, or on disk.
//!
//! Only a plain run keeps its keys' last moves. Without them a search generates more, and finds the same.

use std::sync::Arc;

use slidebox_core::engine::{KeySlice, Keys, LastMove, NodeSlice};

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
    /// With a last move for each key, or for none.
    Plain(Box<[u64]>, Box<[LastMove]>),
    Packed(Box<[u8]>),
    Stored(Block),
    /// On disk, but not sorted or packed.
    Spilled(Block),
}

/// The buffers that runs are read through.
pub struct Reader {
    bytes: Vec<u8>,
    keys: Keys,
    unknown: Vec<LastMove>,
}

impl Reader {
    /// For keys of `width` words.
    pub fn new(width: usize) -> Self {
        Self { bytes: Vec::new(), keys: Keys::new(width), unknown: Vec::new() }
    }

    pub fn read<'a>(&'a mut self, run: &'a Run) -> Halting<KeySlice<'a>> {
        run.read(&mut self.bytes, &mut self.keys)
    }

    pub fn read_nodes<'a>(&'a mut self, run: &'a Run) -> Halting<NodeSlice<'a>> {
        let last_moves = match &run.body {
            Body::Plain(_, last_moves) if !last_moves.is_empty() => &last_moves[..],
            _ => {
                self.unknown.resize(run.len(), LastMove::UNKNOWN);
                &self.unknown
            }
        };
        Ok(NodeSlice { keys: run.read(&mut self.bytes, &mut self.keys)?, last_moves })
    }
}

impl Run {
    /// The most keys of `width` words that a run holds.
    pub fn most_keys(width: usize) -> usize {
        MOST_BYTES / (8 * width)
    }

    /// Adds `nodes` to `runs`: in memory if there is room, or else on disk.
    pub fn store(Storage { memory, disk }: Storage, nodes: NodeSlice, runs: &mut Vec<Self>) -> Halting<()> {
        for NodeSlice { keys, last_moves } in nodes.chunks(Self::most_keys(nodes.keys.width())) {
            let fits = !disk.is_allowed() || memory.would_be_within(keys.bytes(), ROOM_FOR_KEYS);
            let body = if fits {
                let is_any_known = last_moves.iter().any(|&last_move| last_move != LastMove::UNKNOWN);
                Body::Plain(
                    keys.words().into(),
                    if is_any_known { last_moves.into() } else { Box::default() },
                )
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
            body: Body::Plain(keys.words().into(), Box::default()),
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

    fn read<'a>(&'a self, bytes: &mut Vec<u8>, keys: &'a mut Keys) -> Halting<KeySlice<'a>> {
        keys.clear();
        match &self.body {
            Body::Plain(words, _) => return Ok(KeySlice::new(words, self.width())),
            Body::Packed(packed) => codec::unpack(packed, self.len(), keys),
            Body::Stored(block) => {
                block.read(bytes)?;
                codec::unpack(bytes, self.len(), keys);
            }
            Body::Spilled(block) => {
                block.read(bytes)?;
                read_keys(bytes, 8 * self.width(), keys);
            }
        }
        Ok(keys.as_slice())
    }

    /// Where it lies, if it has been evicted.
    pub fn block(&self) -> Option<&Block> {
        if let Body::Stored(block) = &self.body { Some(block) } else { None }
    }

    fn is_plain(&self) -> bool {
        matches!(self.body, Body::Plain(..))
    }

    /// Frees what only expanding it needs.
    pub fn forget_last_moves(&mut self) -> Halting<()> {
        let Body::Plain(_, last_moves) = &mut self.body else { return Ok(()) };
        *last_moves = Box::default();
        self.lease.resize(self.body.bytes())
    }

    /// Sorts and packs it, if it is plain.
    pub fn pack(&mut self) -> Halting<()> {
        if let Body::Plain(words, _) = &self.body {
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
            Body::Plain(words, _) => disk.store(&packed(KeySlice::new(words, self.width()).to_keys()))?,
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
                Self::Plain(words, last_moves) => size_of_val(&**words) + size_of_val(&**last_moves),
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
