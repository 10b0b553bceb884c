//! Short texts by their number: the latest in memory, and the rest in a temporary file.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

const MOST_IN_MEMORY: usize = 4 << 20;

pub struct NumberedTexts {
    /// Each is padded with spaces to this many bytes.
    width: usize,
    folder: PathBuf,
    file: Option<File>,
    in_file: u64,
    latest: Vec<u8>,
}

impl NumberedTexts {
    pub fn new(width: usize, folder: &Path) -> Self {
        Self { width, folder: folder.into(), file: None, in_file: 0, latest: Vec::new() }
    }

    pub fn bytes_on_disk(&self) -> u64 {
        self.in_file * self.width as u64
    }

    pub fn push(&mut self, text: &str) -> io::Result<()> {
        let end = self.latest.len() + self.width;
        self.latest.extend(text.as_bytes());
        self.latest.resize(end, b' ');
        if end > MOST_IN_MEMORY {
            let count = end / self.width / 2;
            let mut file = self.file.take().map_or_else(|| tempfile::tempfile_in(&self.folder), Ok)?;
            file.seek(SeekFrom::End(0))?;
            file.write_all(self.latest.drain(..count * self.width).as_slice())?;
            self.file = Some(file);
            self.in_file += count as u64;
        }
        Ok(())
    }

    pub fn get(&mut self, number: u64) -> io::Result<String> {
        let mut bytes = vec![0; self.width];
        match &mut self.file {
            Some(file) if number < self.in_file => {
                file.seek(SeekFrom::Start(number * self.width as u64))?;
                file.read_exact(&mut bytes)?;
            }
            _ => bytes
                .copy_from_slice(&self.latest[(number - self.in_file) as usize * self.width..][..self.width]),
        }
        bytes.truncate(bytes.trim_ascii_end().len());
        String::from_utf8(bytes).map_err(io::Error::other)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_comes_back_from_memory_or_from_the_file() {
        let mut texts = NumberedTexts::new(10_000, &std::env::temp_dir());
        for number in 0..1000 {
            texts.push(&format!("曹 {number}")).unwrap();
            assert_eq!(texts.get(number / 2).unwrap(), format!("曹 {}", number / 2));
        }
        assert_eq!(texts.bytes_on_disk(), 6_300_000);
    }
}
