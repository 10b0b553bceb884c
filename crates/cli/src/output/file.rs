//! Files that are written whole or not at all.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

/// It has no name until it is closed, so that the system frees it however the process ends. It takes the place of
/// any old file only when it is committed.
pub struct NewFile {
    writer: BufWriter<File>,
    /// A pipe or a device has none, and is written directly.
    target: Option<Target>,
    bytes: u64,
}

struct Target {
    path: PathBuf,
    /// Those of the old file.
    permissions: Option<Permissions>,
}

impl NewFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let mut permissions = None;
        if path.exists() {
            // Opening it shows whether it may be written.
            let old = File::options().write(true).open(&path)?;
            let metadata = old.metadata()?;
            if !metadata.is_file() {
                return Ok(Self { writer: BufWriter::new(old), target: None, bytes: 0 });
            }
            permissions = Some(metadata.permissions());
        }
        let writer = BufWriter::new(tempfile::tempfile_in(folder(&path))?);
        Ok(Self { writer, target: Some(Target { path, permissions }), bytes: 0 })
    }

    pub fn bytes_on_disk(&self) -> u64 {
        if self.target.is_some() { self.bytes } else { 0 }
    }

    /// Writes it out and closes it. The function that it returns gives it its name.
    pub fn close(self) -> io::Result<impl FnOnce() -> io::Result<()>> {
        let file = self.writer.into_inner()?;
        let mut names = None;
        if let Some(Target { path, permissions }) = self.target {
            let name = |name: &Path| give_name(&file, name, permissions.as_ref());
            let interim = tempfile::Builder::new().make_in(folder(&path), name)?;
            names = Some((interim.into_temp_path(), path));
        }
        Ok(|| names.map_or(Ok(()), |(interim, path)| Ok(interim.persist(path)?)))
    }

    pub fn commit(self) -> io::Result<()> {
        self.close()?()
    }
}

impl Write for NewFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).inspect(|&written| self.bytes += written as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Links a nameless file into its folder, or copies it where the system or the file system cannot do that.
fn give_name(mut file: &File, name: &Path, permissions: Option<&Permissions>) -> io::Result<()> {
    let restrict = |file: &File| permissions.map_or(Ok(()), |old| file.set_permissions(old.clone()));
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{AtFlags, CWD, linkat};
        use std::os::fd::AsRawFd;

        restrict(file)?;
        file.sync_data()?;
        let open = format!("/proc/self/fd/{}", file.as_raw_fd());
        if linkat(CWD, open, CWD, name, AtFlags::SYMLINK_FOLLOW).is_ok() {
            return Ok(());
        }
    }
    file.rewind()?;
    let mut copy = File::create_new(name)?;
    let copied = restrict(&copy).and_then(|()| io::copy(&mut file, &mut copy)).and_then(|_| copy.sync_data());
    copied.inspect_err(|_| drop(fs::remove_file(name)))
}

pub fn folder(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub fn write(path: &Path, parts: impl IntoIterator<Item = String>) -> io::Result<()> {
    let mut file = NewFile::create(path)?;
    parts.into_iter().try_for_each(|part| file.write_all(part.as_bytes()))?;
    file.commit()
}
