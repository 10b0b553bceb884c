//! A folder that holds one saved search: an index, and the segments that it refers to.
//!
//! Segments are only ever appended to, and the index is replaced by a rename once all that it refers to is
//! safely on disk. Whenever the process dies, the index therefore describes a whole, earlier state.

use std::collections::btree_map::{BTreeMap, Entry};
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Block, Disk, Segment};
use crate::Error;
use crate::error::Halting;
use crate::runtime::Facts;
use crate::store::version1::{
    self, Address, BEST, Best, HEADER_LEN, INDEX, Index, NEXT_BEST, NEXT_INDEX, Unreadable,
};

pub struct WorkDir {
    path: PathBuf,
    /// Locked for as long as the search runs.
    lock: File,
    /// What makes two searches the same one.
    identity: Facts,
    /// How each of this search's files begins.
    header: Vec<u8>,
    next_number: AtomicU32,
    /// The segments that the index refers to.
    saved: Mutex<BTreeMap<u32, Arc<Segment>>>,
}

impl WorkDir {
    /// Takes the folder, and reads the state in it if there is one. A refusal leaves the folder untouched.
    pub fn open(path: &Path, identity: Facts) -> Result<(Self, Option<Index>), Error> {
        let refuse = |cause: String| Error::WorkDir { folder: path.to_owned(), cause };
        let lock = fs::create_dir_all(path)
            .and_then(|()| open_lock(path))
            .map_err(|error| refuse(error.to_string()))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => refuse("another search is using it".to_owned()),
            TryLockError::Error(error) => refuse(error.to_string()),
        })?;
        let header = version1::header(&identity);
        let (next_number, saved) = Default::default();
        let work_dir = Self { path: path.to_owned(), lock, identity, header, next_number, saved };
        let state = work_dir.read(INDEX)?;
        for (file, number) in work_dir.own_files().map_err(|error| refuse(error.to_string()))? {
            work_dir.next_number.fetch_max(number.map_or(0, |number| number.saturating_add(1)), Relaxed);
            if state.is_none() && number.is_some() {
                return Err(refuse(format!("it holds {} but no {INDEX}", file.display())));
            }
            if number.is_none() && !work_dir.is_ours(&file) {
                return Err(refuse(format!("{} belongs to something else", file.display())));
            }
        }
        Ok((work_dir, state))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The block that the index has at `address`, read once to check it.
    pub fn block(&self, disk: &Disk, address: Address) -> Halting<Block> {
        let mut saved = self.saved.lock();
        let number = address.segment;
        if let Entry::Vacant(unopened) = saved.entry(number) {
            let path = self.segment_path(number);
            let damaged = |cause: String| Error::Damaged { file: path.clone(), cause };
            let opened = File::open(&path).and_then(|file| Ok((file.metadata()?.len(), file)));
            let (len, file) = opened.map_err(|error| damaged(error.to_string()))?;
            if len <= HEADER_LEN as u64 || !self.is_ours(&path) {
                return Err(damaged("it does not begin as this search's files do".to_owned()).into());
            }
            unopened.insert(Segment::new(disk, file, path, Some(number), len));
        }
        let block = Block { segment: Arc::clone(&saved[&number]), address };
        block.read(&mut Vec::new())?;
        Ok(block)
    }

    /// Removes what a run that was killed had written since its last save. Call it once every block has been read.
    pub fn remove_leftovers(&self) {
        let saved = self.saved.lock();
        for (file, number) in self.own_files().unwrap_or_default() {
            if !number.is_some_and(|number| saved.contains_key(&number)) && self.is_ours(&file) {
                fs::remove_file(file).ok();
            }
        }
    }

    /// Writes the next index. `describe` builds the state, and must pass each block in it to its argument.
    pub fn stage<'a>(
        &'a self,
        disk: &'a Disk,
        describe: impl FnOnce(&mut dyn FnMut(&Block) -> Address) -> Index,
    ) -> Halting<Staged<'a>> {
        let mut needed = BTreeMap::new();
        let state = describe(&mut |block| {
            needed.entry(block.address.segment).or_insert_with(|| Arc::clone(&block.segment));
            block.address
        });
        needed.values().try_for_each(|segment| segment.flush(disk))?;
        self.write(disk, NEXT_INDEX, &state)?;
        disk.attempt(&self.path, || self.lock.sync_all())?;
        // From here on, a later run may take up either index.
        for segment in needed.values() {
            segment.is_saved.store(true, Relaxed);
        }
        Ok(Staged { work_dir: self, disk, needed })
    }

    /// The state in the next index, if an earlier run left a whole one.
    pub fn staged(&self) -> Option<Index> {
        self.read(NEXT_INDEX).ok()?
    }

    /// Makes the next index the index.
    pub fn promote(&self, disk: &Disk) -> Halting<()> {
        self.rename(disk, NEXT_INDEX, INDEX)
    }

    /// The best solution that an earlier run found, and the file that holds it.
    pub fn best(&self) -> Result<Option<(Best, PathBuf)>, Error> {
        Ok(self.read(BEST)?.map(|best| (best, self.path.join(BEST))))
    }

    /// Replaces the best solution. It has a file of its own, since it may be found long before the next save.
    pub fn keep_best(&self, disk: &Disk, best: &Best) -> Halting<()> {
        self.write(disk, NEXT_BEST, best)?;
        self.rename(disk, NEXT_BEST, BEST)
    }

    fn write(&self, disk: &Disk, name: &str, body: &impl Serialize) -> Halting<()> {
        let bytes = version1::encode(&self.identity, body);
        let path = self.path.join(name);
        let mut file = disk.attempt(&path, || File::create(&path))?;
        disk.attempt(&path, || file.write_all(&bytes))?;
        disk.attempt(&path, || file.sync_data())
    }

    fn rename(&self, disk: &Disk, from: &str, to: &str) -> Halting<()> {
        let path = self.path.join(to);
        disk.attempt(&path, || fs::rename(self.path.join(from), &path))?;
        disk.attempt(&self.path, || self.lock.sync_all())
    }

    pub(super) fn new_segment(&self, disk: &Disk) -> Halting<Arc<Segment>> {
        disk.prepare_folder();
        let number = self.next_number.fetch_add(1, Relaxed);
        let path = self.segment_path(number);
        let file = disk.attempt(&path, || File::create_new(&path))?;
        let segment = Segment::new(disk, file, path, Some(number), 0);
        segment.append(disk, &self.header)?;
        Ok(segment)
    }

    fn read<S: DeserializeOwned>(&self, name: &str) -> Result<Option<S>, Error> {
        let file = self.path.join(name);
        let damaged = |cause: &str| Error::Damaged { file: file.clone(), cause: cause.to_owned() };
        let refuse = |cause: String| Error::WorkDir { folder: self.path.clone(), cause };
        let bytes = match fs::read(&file) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            result => result.map_err(|error| damaged(&error.to_string()))?,
        };
        version1::decode(&self.identity, &bytes).map(Some).map_err(|why| match why {
            Unreadable::Damaged(cause) => damaged(cause),
            Unreadable::OtherVersion => {
                refuse(format!("{name} is not in format version 1; a later Slidebox may read it"))
            }
            Unreadable::OtherSearch(fact) => {
                refuse(format!("it holds another search, which differs in its {fact}"))
            }
        })
    }

    fn segment_path(&self, number: u32) -> PathBuf {
        self.path.join(version1::segment_name(number))
    }

    /// The files, other than the index and the best solution, that have names of ours, with the number of each segment.
    fn own_files(&self) -> io::Result<Vec<(PathBuf, Option<u32>)>> {
        let mut files = Vec::new();
        for entry in fs::read_dir(&self.path)? {
            let path = entry?.path();
            let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
            let number = name.split('.').nth(1).and_then(|digits| digits.parse().ok());
            if [NEXT_INDEX, NEXT_BEST].contains(&name)
                || number.is_some_and(|number| path == self.segment_path(number))
            {
                files.push((path, number));
            }
        }
        Ok(files)
    }

    /// Whether the file begins with this search's header, or with as much of it as was written.
    fn is_ours(&self, path: &Path) -> bool {
        let mut start = Vec::new();
        let read = File::open(path).and_then(|file| file.take(HEADER_LEN as u64).read_to_end(&mut start));
        read.is_ok() && self.header.starts_with(&start)
    }
}

/// A save that is safely on disk, beside the last one.
pub struct Staged<'a> {
    work_dir: &'a WorkDir,
    disk: &'a Disk,
    needed: BTreeMap<u32, Arc<Segment>>,
}

impl Staged<'_> {
    /// Makes it the last save, and lets go of the segments that only the one before it needed.
    pub fn commit(self) -> Halting<()> {
        self.work_dir.promote(self.disk)?;
        let mut saved = self.work_dir.saved.lock();
        for (number, segment) in std::mem::replace(&mut *saved, self.needed) {
            segment.is_saved.store(saved.contains_key(&number), Relaxed);
        }
        Ok(())
    }
}

/// The folder itself where the system can lock one, so that asking for the lock changes nothing.
fn open_lock(folder: &Path) -> io::Result<File> {
    if cfg!(unix) {
        File::open(folder)
    } else {
        // Windows locks only a file that may be read or written, and appending is neither.
        File::options().read(true).write(true).create(true).truncate(false).open(folder.join("slidebox.lock"))
    }
}
