//! Reads what another solver prints, in bounded memory, and believes none of its boards unseen.

use std::collections::HashSet;
use std::io::{self, Cursor, Read};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use crate::formats::solver_output::{self, Assignment, Claim, SolverOutput};
use crate::formats::text::{Flaw, InputError, Source};
use crate::problem::{Col, Fault, Problem, Solution, Square};
use crate::sat::Numbering;

/// Output up to this size is read only once the solver has ended, so that reading cannot slow it down.
const HELD_BACK: u64 = 16 << 20;
const CHUNK: u64 = 1 << 20;
const MOST_CHUNKS_WAITING: usize = 16;

/// A stream that is emptied by a thread of its own.
pub(super) struct Drained {
    chunks: Receiver<Vec<u8>>,
    current: Cursor<Vec<u8>>,
}

impl Drained {
    pub(super) fn start(mut stream: impl Read + Send + 'static) -> io::Result<Self> {
        let (sender, chunks) = mpsc::sync_channel(MOST_CHUNKS_WAITING);
        thread::Builder::new().spawn(move || {
            for size in [HELD_BACK].into_iter().chain(std::iter::repeat(CHUNK)) {
                let mut chunk = Vec::new();
                if stream.by_ref().take(size).read_to_end(&mut chunk).unwrap_or(0) == 0 {
                    return;
                }
                // If nobody reads on, the solver is still left to end by itself.
                let _ = sender.send(chunk);
            }
        })?;
        Ok(Self { chunks, current: Cursor::default() })
    }
}

impl Read for Drained {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.current.position() == self.current.get_ref().len() as u64 {
            self.current = Cursor::new(self.chunks.recv().unwrap_or_default());
        }
        self.current.read(buffer)
    }
}

/// What one run of a solver said.
#[derive(Default)]
pub(super) struct Answers {
    pub(super) boards: HashSet<Solution>,
    pub(super) invalid: Option<Fault>,
    pub(super) claim: Option<Claim>,
    /// Why the rest could not be read.
    pub(super) garbled: Option<InputError>,
    /// Models that were not known to be whole when they came.
    rest: SolverOutput,
}

impl Answers {
    /// Without a numbering it is MiniZinc's output.
    pub(super) fn read(source: Source<'_>, problem: &Problem, numbering: Option<&Numbering>) -> Self {
        let mut answers = Self::default();
        let read = match numbering {
            Some(numbering) => solver_output::read_passing_on(
                source,
                Some(&mut |model| answers.add_model(model, problem, numbering)),
            )
            .map(|rest| (answers.claim, answers.rest) = (rest.claim, rest)),
            None => answers.read_minizinc(source, problem),
        };
        Self { garbled: read.err(), ..answers }
    }

    /// For a solver that ended by itself. One that was killed may have stopped anywhere.
    pub(super) fn finish(&mut self, problem: &Problem, numbering: &Numbering) {
        let rest = std::mem::take(&mut self.rest);
        if let Err(flaw) = rest.models().try_for_each(|model| self.add_model(model, problem, numbering)) {
            self.garbled.get_or_insert(flaw.in_file(&rest.name));
        }
    }

    fn add_model(
        &mut self,
        model: Assignment<'_>,
        problem: &Problem,
        numbering: &Numbering,
    ) -> Result<(), Flaw> {
        model.queens(numbering).map(|queens| self.add(problem, &queens))
    }

    fn add(&mut self, problem: &Problem, queens: &[Square]) {
        match Solution::new(problem, queens) {
            Ok(solution) => _ = self.boards.insert(solution),
            Err(fault) => _ = self.invalid.get_or_insert(fault),
        }
    }

    fn read_minizinc(&mut self, mut source: Source<'_>, problem: &Problem) -> Result<(), InputError> {
        while let Some((_, line)) = source.next_line(u64::MAX)? {
            match line.trim() {
                "==========" | "=====UNSATISFIABLE=====" => self.claim = Some(Claim::Unsatisfiable),
                "=====UNKNOWN=====" => self.claim = Some(Claim::Unknown),
                list => {
                    if let Ok(columns) = serde_json::from_str::<Vec<Col>>(list) {
                        self.add(
                            problem,
                            &Vec::from_iter(
                                columns
                                    .into_iter()
                                    .enumerate()
                                    .map(|(row, col)| Square::at(row, col.index())),
                            ),
                        );
                    }
                }
            }
        }
        Ok(())
    }
}
