//! Files that are written whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// It takes the place of any old file only when it is committed.
pub struct NewFile {
    writer: BufWriter<File>,
    /// The name that it has meanwhile, and the one to come. A pipe or a device is written directly.
    names: Option<(TempPath, PathBuf)>,
}

impl NewFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        // Opening it shows whether it may be written.
        let old = target.exists().then(|| File::options().write(true).open(&target)).transpose()?;
        let metadata = old.as_ref().map(File::metadata).transpose()?;
        if let Some(file) = old.filter(|_| metadata.as_ref().is_some_and(|it| !it.is_file())) {
            return Ok(Self { writer: BufWriter::new(file), names: None });
        }
        let (file, name) =
            tempfile::Builder::new().make_in(folder(&target), |name| File::create_new(name))?.into_parts();
        metadata.into_iter().try_for_each(|old| file.set_permissions(old.permissions()))?;
        Ok(Self { writer: BufWriter::new(file), names: Some((name, target)) })
    }

    /// Writes it out and closes it. The function that it returns gives it its name.
    pub fn close(self) -> io::Result<impl FnOnce() -> io::Result<()>> {
        let file = self.writer.into_inner()?;
        self.names.iter().try_for_each(|_| file.sync_data())?;
        Ok(|| self.names.into_iter().try_for_each(|(name, target)| Ok(name.persist(target)?)))
    }

    pub fn commit(self) -> io::Result<()> {
        self.close()?()
    }
}

impl Write for NewFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

pub fn folder(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub fn write(path: &Path, parts: impl IntoIterator<Item = String>) -> io::Result<()> {
    let mut file = NewFile::create(path)?;
    parts.into_iter().try_for_each(|part| file.write_all(part.as_bytes()))?;
    file.commit()
}

/// Writes `x.svg`, `x-page-2.svg` and so on, or none of them. `check` may refuse a name.
pub fn write_pages(
    first: &Path,
    pages: impl Iterator<Item = String>,
    check: impl Fn(&Path) -> io::Result<()>,
) -> io::Result<usize> {
    let mut commits = Vec::new();
    for (number, page) in (1..).zip(pages) {
        let mut name = first.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-page-{number}.svg"));
        let path = if number == 1 { first.to_owned() } else { first.with_file_name(name) };
        let mut file = check(&path).and_then(|()| NewFile::create(&path))?;
        file.write_all(page.as_bytes())?;
        commits.push(file.close()?);
    }
    let count = commits.len();
    commits.into_iter().try_for_each(|commit| commit()).map(|()| count)
}
