//! A sheet in several files: `x.svg`, `x-page-2.svg` and so on.
//!
//! The user names only the first. So each later page ends in a checksum of its name and its picture, and a file is
//! replaced or removed only if that shows it to be such a page, neither edited nor renamed since.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::file::{NewFile, folder};

const CHECKSUM_OPENING: &str = "<!-- slidebox page, version 1, checksum ";

/// Writes all the pages or none, removes those left from a longer sheet, and says how many it wrote.
pub fn write(first: &Path, pages: impl Iterator<Item = String>) -> io::Result<usize> {
    let mut paths = Vec::new();
    let mut commits = Vec::new();
    for (number, mut page) in (1..).zip(pages) {
        let path = path_of(first, number);
        if number > 1 {
            refuse_foreign(&path)?;
            page += &checksum_line(&path, &page);
        }
        let mut file = NewFile::create(&path)?;
        file.write_all(page.as_bytes())?;
        commits.push(file.close()?);
        paths.push(path);
    }
    commits.into_iter().try_for_each(|commit| commit())?;
    remove_stale(first, &paths)?;
    Ok(paths.len())
}

fn prefix(first: &Path) -> OsString {
    let mut prefix = first.file_stem().unwrap_or_default().to_owned();
    prefix.push("-page-");
    prefix
}

fn path_of(first: &Path, number: usize) -> PathBuf {
    if number == 1 {
        return first.to_owned();
    }
    let mut name = prefix(first);
    name.push(format!("{number}.svg"));
    first.with_file_name(name)
}

fn refuse_foreign(path: &Path) -> io::Result<()> {
    if path.symlink_metadata().is_err() || is_untouched_page(path) {
        return Ok(());
    }
    Err(io::Error::other(format!(
        "the sheet would overwrite {}, which is no page of it or has been edited; move that file, or choose another \
         --output",
        path.display()
    )))
}

fn remove_stale(first: &Path, written: &[PathBuf]) -> io::Result<()> {
    let prefix = prefix(first);
    // A folder may let files be written but not listed.
    for entry in fs::read_dir(folder(first)).into_iter().flatten() {
        let name = entry?.file_name();
        let rest = name.as_encoded_bytes().strip_prefix(prefix.as_encoded_bytes());
        let number = rest.and_then(|rest| rest.strip_suffix(b".svg"));
        let is_numbered = number.is_some_and(|number| number.iter().all(u8::is_ascii_digit));
        let path = first.with_file_name(&name);
        if is_numbered && !written.contains(&path) && is_untouched_page(&path) {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}

fn is_untouched_page(path: &Path) -> bool {
    // Reading a pipe could wait for ever.
    let text = if path.is_file() { fs::read_to_string(path).unwrap_or_default() } else { return false };
    text.rfind(CHECKSUM_OPENING).is_some_and(|end| text[end..] == checksum_line(path, &text[..end]))
}

fn checksum_line(path: &Path, picture: &str) -> String {
    let mut checksum = crc32fast::Hasher::new();
    checksum.update(path.file_name().unwrap_or_default().as_encoded_bytes());
    checksum.update(picture.as_bytes());
    format!("{CHECKSUM_OPENING}{:08x} -->\n", checksum.finalize())
}
