//! Input as UTF-8 lines, with a view of what is coming.

use std::io::{self, Read};

use self::decoding::{Decoded, decoded};

#[cfg(not(only_utf8))]
mod decoding {
    pub type Decoded<R> = encoding_rs_io::DecodeReaderBytes<R, Vec<u8>>;

    pub fn decoded<R: std::io::Read>(reader: R) -> Decoded<R> {
        encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader)
    }
}

/// JavaScript hands over strings, and the decoder's tables would be an eighth of the static site.
#[cfg(only_utf8)]
mod decoding {
    pub type Decoded<R> = R;

    pub use std::convert::identity as decoded;
}

const CHUNK: usize = 8 << 10;

/// Text in UTF-8, or UTF-16 with a byte-order mark. Every kind of line ending comes out as `\n`.
pub(super) struct Source<R> {
    reader: Decoded<R>,
    buffer: Vec<u8>,
    /// How much of the buffer has been taken.
    taken: usize,
    is_after_return: bool,
    is_exhausted: bool,
    /// What stopped the reading, if it was not the end.
    pub failure: Option<io::Error>,
    /// The place of the next byte. Lines count from 1, and characters of the line from 0.
    pub line: usize,
    pub column: usize,
    pub offset: u64,
}

impl<R: Read> Source<R> {
    pub fn new(reader: R) -> Self {
        Self {
            reader: decoded(reader),
            buffer: Vec::new(),
            taken: 0,
            is_after_return: false,
            is_exhausted: false,
            failure: None,
            line: 1,
            column: 0,
            offset: 0,
        }
    }

    /// What has been read and not yet taken.
    pub fn ahead(&self) -> &[u8] {
        &self.buffer[self.taken..]
    }

    /// Reads some more, and says whether there was any.
    pub fn fill(&mut self) -> bool {
        self.buffer.drain(..std::mem::take(&mut self.taken));
        let before = self.buffer.len();
        let mut chunk = [0; CHUNK];
        while !self.is_exhausted && self.buffer.len() == before {
            match self.reader.read(&mut chunk) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => (self.failure, self.is_exhausted) = (Some(error), true),
                Ok(0) => self.is_exhausted = true,
                Ok(len) if !self.is_after_return && !chunk[..len].contains(&b'\r') => {
                    self.buffer.extend(&chunk[..len]);
                }
                Ok(len) => {
                    for &byte in &chunk[..len] {
                        let ends_pair =
                            std::mem::replace(&mut self.is_after_return, byte == b'\r') && byte == b'\n';
                        self.buffer.extend((!ends_pair).then_some(if byte == b'\r' { b'\n' } else { byte }));
                    }
                }
            }
        }
        self.buffer.len() > before
    }

    /// The next byte.
    pub fn peek(&mut self) -> Option<u8> {
        if self.ahead().is_empty() {
            self.fill();
        }
        self.ahead().first().copied()
    }

    /// The length, with its ending, of the line that starts `skip` bytes ahead. It is cut just past `most`.
    pub fn line_len(&mut self, skip: usize, most: usize) -> usize {
        let mut searched = 0;
        loop {
            let rest = &self.ahead()[skip..];
            let found = rest[searched..].iter().position(|&byte| byte == b'\n').map(|at| searched + at + 1);
            searched = rest.len();
            if found.is_some() || searched > most || !self.fill() {
                return found.unwrap_or(searched).min(most + 1);
            }
        }
    }

    pub fn take(&mut self, len: usize) -> &[u8] {
        let bytes = &self.buffer[self.taken..][..len];
        for &byte in bytes {
            if byte == b'\n' {
                (self.line, self.column) = (self.line + 1, 0);
            } else {
                // The later bytes of a character are 10xxxxxx.
                self.column += usize::from(byte >> 6 != 0b10);
            }
        }
        self.taken += len;
        self.offset += len as u64;
        bytes
    }

    /// Reads no more.
    pub fn close(&mut self) {
        (self.taken, self.is_exhausted) = (self.buffer.len(), true);
    }
}
