//! Where keys go when memory is short or a search is to be saved.

mod positional;
mod segment;
mod work_dir;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::{env, fs, io, thread};

use crossbeam::channel::{self, Sender};
#[cfg(not(target_family = "wasm"))]
use fs4::available_space;
use parking_lot::Mutex;

pub use self::segment::{Block, Segment};
pub use self::work_dir::WorkDir;
use crate::Limit;
use crate::error::Halting;
use crate::runtime::Budget;

/// A file is freed only when all its blocks are, so none may grow past this share of the total...
const SEGMENTS: u64 = 8;
/// ...unless it is this small.
const SMALL_SEGMENT: u64 = 1 << 20;

#[derive(Default)]
pub struct Disk {
    pub budget: Budget,
    cap: Option<u64>,
    /// Known once the first file is needed.
    folder: OnceLock<PathBuf>,
    /// Where the search is to be saved, and that folder once it has been opened.
    pub save_path: Option<PathBuf>,
    pub work_dir: OnceLock<WorkDir>,
    open_segment: Mutex<Option<Arc<Segment>>>,
    closer: OnceLock<Sender<File>>,
    /// Why the first write that failed did so.
    fault: OnceLock<String>,
    /// For tests.
    writes_until_failure: AtomicU64,
}

impl Disk {
    pub fn new(cap: Option<u64>, save_path: Option<PathBuf>, failing_write: Option<u64>) -> Self {
        let writes_until_failure = failing_write.unwrap_or(u64::MAX).into();
        Self { cap, save_path, writes_until_failure, ..Self::default() }
    }

    pub fn is_allowed(&self) -> bool {
        self.cap != Some(0) && !cfg!(target_family = "wasm")
    }

    /// The most bytes that it may hold, or could if it began now.
    pub fn room(&self) -> u64 {
        match self.folder() {
            _ if !self.is_allowed() => 0,
            Some(_) => self.budget.limit(),
            None => self.room_in(&self.choose_folder()),
        }
    }

    /// The folder that holds files, if any has been made.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.get().map(PathBuf::as_path)
    }

    pub fn fault(&self) -> Option<&str> {
        self.fault.get().map(String::as_str)
    }

    /// Stores bytes that may be needed for many layers, and in a save.
    pub fn store(&self, bytes: &[u8]) -> Halting<Block> {
        let mut open = self.open_segment.lock();
        let segment = match &*open {
            Some(segment) if segment.bytes() < SMALL_SEGMENT.max(self.budget.used() / SEGMENTS) => segment,
            _ => open.insert(match self.work_dir.get() {
                Some(work_dir) => work_dir.new_segment(self)?,
                None => self.scratch()?,
            }),
        };
        let segment = Arc::clone(segment);
        drop(open);
        segment.append(self, bytes)
    }

    /// A file with no name, which the system removes however the process ends.
    pub fn scratch(&self) -> Halting<Arc<Segment>> {
        let folder = self.prepare_folder();
        let file =
            self.attempt(folder, || fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder)))?;
        Ok(Segment::new(self, file, folder.to_owned(), None, 0))
    }

    /// A thread that closes files. Freeing one takes a third of a second for each gigabyte, which must not hold up
    /// a result. If the thread cannot start, sending fails, and that closes the file too.
    fn closer(&self) -> Sender<File> {
        let start = || {
            let (sender, files) = channel::unbounded();
            thread::Builder::new().spawn(|| files.into_iter().for_each(drop)).ok();
            sender
        };
        self.closer.get_or_init(start).clone()
    }

    /// Settles where files go, and so how much room they have.
    fn prepare_folder(&self) -> &Path {
        self.folder.get_or_init(|| {
            let folder = self.choose_folder();
            self.budget.set_limit(self.room_in(&folder));
            folder
        })
    }

    fn choose_folder(&self) -> PathBuf {
        let cache = || dirs::cache_dir().unwrap_or_else(env::temp_dir).join("slidebox");
        self.work_dir.get().map_or_else(cache, |work_dir| work_dir.path().to_owned())
    }

    /// By default, three quarters of what is free.
    fn room_in(&self, folder: &Path) -> u64 {
        let free = || folder.ancestors().find_map(|path| available_space(path).ok());
        self.cap.unwrap_or_else(|| free().map_or(u64::MAX, |free| self.budget.used() + free / 4 * 3))
    }

    /// Makes one change to the disk. A failure is a limit, not an error: the search so far still holds.
    fn attempt<T>(&self, path: &Path, change: impl FnOnce() -> io::Result<T>) -> Halting<T> {
        let must_fail = self.writes_until_failure.fetch_sub(1, Relaxed) == 0;
        let result = if must_fail { Err(io::ErrorKind::StorageFull.into()) } else { change() };
        result.map_err(|error| self.give_up(format!("writing to {} failed: {error}", path.display())).into())
    }

    fn give_up(&self, cause: String) -> Limit {
        self.fault.get_or_init(|| cause);
        Limit::Disk
    }
}

#[cfg(target_family = "wasm")]
fn available_space(_: &Path) -> io::Result<u64> {
    Err(io::ErrorKind::Unsupported.into())
}
