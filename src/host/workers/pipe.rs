//! Reads another program's output. A separate thread empties the pipe, so the program never waits
//! for us. We also never wait for one of its children that keeps the pipe open.

use std::io::{self, Cursor, Read};
use std::sync::{Arc, Condvar, Mutex};
use std::thread;
use std::time::Duration;

use crate::search::lock;

/// Output up to this size is read only once the program has ended, so that reading cannot slow it
/// down.
const HELD_BACK: usize = 16 << 20;
/// This many bytes are kept from each end of the output, where banners and statistics are.
const KEPT: usize = 64 << 10;

#[derive(Default)]
struct State {
    bytes: Vec<u8>,
    has_program_ended: bool,
    is_closed: bool,
}

#[derive(Clone, Default)]
pub(super) struct Pipe(Arc<(Mutex<State>, Condvar)>);

impl Pipe {
    /// Buffers everything that has not been read yet, up to a limit at which the program has to
    /// wait.
    pub(super) fn of_output(stream: impl Read + Send + 'static) -> io::Result<Self> {
        Self::emptying(stream, usize::MAX)
    }

    /// Keeps only the start of the stream.
    pub(super) fn of_errors(stream: impl Read + Send + 'static) -> io::Result<Self> {
        Self::emptying(stream, 8 << 10)
    }

    fn emptying(mut stream: impl Read + Send + 'static, most: usize) -> io::Result<Self> {
        let pipe = Self::default();
        let own = pipe.clone();
        thread::Builder::new().spawn(move || {
            let mut buffer = vec![0; KEPT];
            while let Ok(length @ 1..) = stream.read(&mut buffer) {
                let (state, changed) = &*own.0;
                let is_full = |state: &mut State| {
                    state.bytes.len() > 2 * HELD_BACK && !state.has_program_ended
                };
                let state = changed.wait_while(lock(state), is_full).ok();
                let Some(mut state) = state.filter(|state| !state.is_closed) else {
                    return;
                };
                let room = most - state.bytes.len();
                state.bytes.extend(&buffer[..length.min(room)]);
                if state.bytes.len() >= HELD_BACK {
                    changed.notify_all();
                }
            }
            own.change(|state| state.is_closed = true);
        })?;
        Ok(pipe)
    }

    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let (state, changed) = &*self.0;
        (change(&mut lock(state)), changed.notify_all()).0
    }

    /// Waits for the other end to close, but no longer than this.
    pub(super) fn closes_within(&self, time: Duration) -> bool {
        let (state, changed) = &*self.0;
        let waited = changed.wait_timeout_while(lock(state), time, |state| !state.is_closed);
        waited.is_ok_and(|(state, _)| state.is_closed)
    }

    /// Closes the pipe after the program has ended. Output that arrives later than `grace` is not
    /// from the program.
    pub(super) fn close(&self, grace: Duration) {
        self.change(|state| state.has_program_ended = true);
        self.closes_within(grace);
        self.change(|state| state.is_closed = true);
    }

    /// Returns the next chunk, which is empty at the end.
    pub(super) fn take(&self) -> Vec<u8> {
        let (state, changed) = &*self.0;
        let is_early = |state: &mut State| state.bytes.len() < HELD_BACK && !state.is_closed;
        drop(changed.wait_while(lock(state), is_early));
        self.change(|state| std::mem::take(&mut state.bytes))
    }
}

/// Reads a pipe, and keeps the two ends of what passes.
pub(super) struct Reader {
    pipe: Pipe,
    current: Cursor<Vec<u8>>,
    head: Vec<u8>,
    tail: Vec<u8>,
}

impl Reader {
    pub(super) fn new(pipe: Pipe) -> Self {
        Self {
            pipe,
            current: Cursor::default(),
            head: Vec::new(),
            tail: Vec::new(),
        }
    }

    /// Returns the start and the end of the output. The rest is read and discarded, so that the
    /// program can finish.
    pub(super) fn ends(mut self) -> [String; 2] {
        while self.advance() {}
        [self.head, self.tail].map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    }

    fn advance(&mut self) -> bool {
        let stretch = self.pipe.take();
        self.head
            .extend(stretch.iter().take(KEPT - self.head.len()));
        self.tail
            .extend(&stretch[stretch.len().saturating_sub(KEPT)..]);
        self.tail.drain(..self.tail.len().saturating_sub(KEPT));
        self.current = Cursor::new(stretch);
        !self.current.get_ref().is_empty()
    }
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.current.position() == self.current.get_ref().len() as u64 {
            self.advance();
        }
        self.current.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_pipe_that_stays_open_gives_what_it_has() {
        let (stream, mut held_open) = io::pipe().unwrap();
        let pipe = Pipe::of_output(stream).unwrap();
        held_open.write_all(b"92\n").unwrap();
        while pipe.change(|state| state.bytes.is_empty()) {
            thread::yield_now();
        }
        pipe.close(Duration::from_millis(1));
        assert_eq!(Reader::new(pipe).ends(), ["92\n"; 2]);
    }

    #[test]
    fn a_long_output_arrives_whole() {
        let pipe = Pipe::of_output(io::repeat(b'x').take(100 << 20)).unwrap();
        let length = io::copy(&mut Reader::new(pipe), &mut io::sink());
        assert_eq!(length.unwrap(), 100 << 20);
    }
}
