//! Reading and writing at an offset, from any number of threads.

#[cfg(unix)]
pub use self::at_once::{read_exact_at, write_all_at};
#[cfg(not(unix))]
pub use self::by_seeking::{read_exact_at, write_all_at};

#[cfg(unix)]
mod at_once {
    use std::fs::File;
    use std::io;
    use std::os::unix::fs::FileExt;

    pub fn read_exact_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
        file.read_exact_at(bytes, offset)
    }

    pub fn write_all_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
        file.write_all_at(bytes, offset)
    }
}

/// Elsewhere a file has one cursor, so threads take turns.
#[cfg(not(unix))]
mod by_seeking {
    use std::fs::File;
    use std::io::{self, Read, Seek, SeekFrom, Write};

    use parking_lot::Mutex;

    static CURSORS: Mutex<()> = Mutex::new(());

    pub fn read_exact_at(mut file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
        let _turn = CURSORS.lock();
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(bytes)
    }

    pub fn write_all_at(mut file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
        let _turn = CURSORS.lock();
        file.seek(SeekFrom::Start(offset))?;
        file.write_all(bytes)
    }
}
