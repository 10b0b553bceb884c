//! A file that blocks of bytes are appended to, from any thread, and that lasts as long as any of them.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use crossbeam::channel::Sender;
use parking_lot::Mutex;

use super::Disk;
use super::positional::{read_exact_at, write_all_at};
use crate::Error;
use crate::error::Halting;
use crate::runtime::Lease;
use crate::store::version1::Address;

pub struct Segment {
    /// Present until it is handed to `closer`.
    file: Option<File>,
    closer: Sender<File>,
    /// The file's path, or for a scratch file its folder.
    path: PathBuf,
    /// The number in its name. A scratch file has none.
    number: Option<u32>,
    /// Whether the last save refers to it, so that it must outlive the search.
    pub(super) is_saved: AtomicBool,
    /// How much of it is known to have reached the disk.
    flushed: AtomicU64,
    /// Its length, as a charge to the disk budget.
    extent: Mutex<Lease>,
}

pub struct Block {
    pub(super) segment: Arc<Segment>,
    pub(super) address: Address,
}

impl Segment {
    pub(super) fn new(disk: &Disk, file: File, path: PathBuf, number: Option<u32>, len: u64) -> Arc<Self> {
        let file = Some(file);
        let extent = Mutex::new(disk.budget.charge(len as usize));
        let closer = disk.closer();
        Arc::new(Self { file, closer, path, number, is_saved: (len > 0).into(), flushed: len.into(), extent })
    }

    pub fn bytes(&self) -> u64 {
        self.extent.lock().bytes()
    }

    fn file(&self) -> &File {
        self.file.as_ref().expect("it has not been dropped")
    }

    pub(super) fn flush(&self, disk: &Disk) -> Halting<()> {
        if self.flushed.swap(self.bytes(), Relaxed) == self.bytes() {
            return Ok(());
        }
        disk.attempt(&self.path, || self.file().sync_data())
    }

    pub fn append(self: &Arc<Self>, disk: &Disk, bytes: &[u8]) -> Halting<Block> {
        let mut extent = self.extent.lock();
        let offset = extent.bytes();
        extent.resize(offset as usize + bytes.len()).map_err(|_| {
            disk.give_up(format!("the files would pass the limit of {} bytes", disk.budget.limit()))
        })?;
        drop(extent);
        disk.attempt(&self.path, || write_all_at(self.file(), bytes, offset))?;
        let len = bytes.len() as u32;
        let checksum = crc32fast::hash(bytes);
        let address = Address { segment: self.number.unwrap_or(0), offset, len, checksum };
        Ok(Block { segment: Arc::clone(self), address })
    }
}

impl Drop for Segment {
    fn drop(&mut self) {
        if self.number.is_some() && !self.is_saved.load(Relaxed) {
            // One that will not go now goes when the search is next resumed.
            fs::remove_file(&self.path).ok();
        }
        if let Some(file) = self.file.take() {
            self.closer.send(file).ok();
        }
    }
}

impl Block {
    /// Reads the block, and checks that it is what was written.
    pub fn read(&self, bytes: &mut Vec<u8>) -> Halting<()> {
        let Address { offset, len, checksum, .. } = self.address;
        bytes.resize(len as usize, 0);
        let cause = match read_exact_at(self.segment.file(), bytes, offset) {
            Ok(()) if crc32fast::hash(bytes) == checksum => return Ok(()),
            Ok(()) => format!("the block at byte {offset} fails its checksum"),
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => "it is cut short".to_owned(),
            Err(error) => error.to_string(),
        };
        Err(Error::Damaged { file: self.segment.path.clone(), cause }.into())
    }
}
