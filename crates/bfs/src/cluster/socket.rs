//! A socket that never fails, for timely panics at one that does.
//!
//! It passes on only whole messages. When the socket breaks or falls silent, it reports the loss and then
//! ends its stream as a peer that had finished would. That needs timely's own framing, which is why
//! `Cargo.toml` pins its version.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::Arc;
use std::time::Duration;

use timely::communication::allocator::zero_copy::stream::Stream;
use timely::communication::networking::MessageHeader;

/// A message with no length ends a stream.
const END: MessageHeader =
    MessageHeader { channel: 0, source: 0, target_lower: 0, target_upper: 0, length: 0, seqno: 0 };
const LEAST_READ: usize = 256 << 10;

pub struct Socket {
    stream: TcpStream,
    on_loss: Arc<dyn Fn(&io::Error) + Send + Sync>,
    /// `buffer[start..whole]` is the rest of a whole message, and `buffer[whole..filled]` came after it.
    buffer: Vec<u8>,
    start: usize,
    whole: usize,
    filled: usize,
    has_ended: bool,
}

impl Socket {
    pub fn new(
        socket: TcpStream,
        silence: Duration,
        on_loss: impl Fn(&io::Error) + Send + Sync + 'static,
    ) -> io::Result<Self> {
        socket.set_nonblocking(false)?;
        socket.set_read_timeout(Some(silence))?;
        socket.set_write_timeout(Some(silence))?;
        Ok(Self::over(socket, Arc::new(on_loss)))
    }

    fn over(socket: TcpStream, on_loss: Arc<dyn Fn(&io::Error) + Send + Sync>) -> Self {
        Self { stream: socket, on_loss, buffer: Vec::new(), start: 0, whole: 0, filled: 0, has_ended: false }
    }

    fn await_message(&mut self) -> io::Result<MessageHeader> {
        loop {
            if let Some(header) = MessageHeader::try_read(&self.buffer[self.start..self.filled]) {
                return Ok(header);
            }
            if self.start > 0 {
                self.buffer.copy_within(self.start..self.filled, 0);
                (self.start, self.filled) = (0, self.filled - self.start);
            }
            self.buffer.resize(self.buffer.len().max(self.filled + LEAST_READ), 0);
            match self.stream.read(&mut self.buffer[self.filled..]) {
                Ok(0) => return Err(ErrorKind::UnexpectedEof.into()),
                Ok(len) => self.filled += len,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
    }

    fn hang_up(&self) {
        self.stream.shutdown(Shutdown::Both).ok();
    }
}

impl Read for Socket {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.start == self.whole && !self.has_ended {
            let header = self.await_message().or_else(|error| {
                (self.on_loss)(&error);
                self.hang_up();
                self.start = 0;
                self.buffer = Vec::new();
                END.write_to(&mut self.buffer).map(|()| END)
            })?;
            self.whole = self.start + header.required_bytes();
            self.has_ended = header.length == 0;
        }
        let len = (&self.buffer[self.start..self.whole]).read(out)?;
        self.start += len;
        Ok(len)
    }
}

impl Write for Socket {
    /// After a failure the reader finds the socket closed, and reports the loss.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write_all(bytes).unwrap_or_else(|_| self.hang_up());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stream for Socket {
    fn try_clone(&self) -> io::Result<Self> {
        Ok(Self::over(self.stream.try_clone()?, Arc::clone(&self.on_loss)))
    }

    fn set_nonblocking(&self, _: bool) -> io::Result<()> {
        Ok(())
    }

    fn shutdown(&self, how: Shutdown) -> io::Result<()> {
        self.stream.shutdown(how).or(Ok(()))
    }
}
