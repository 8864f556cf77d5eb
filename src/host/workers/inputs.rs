//! The inputs of another program: the files and numbers that replace the placeholders in its
//! command.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::child::ProgramError;
use super::command::{SolverCommand, SolverTask};
use super::known::RESULT;
use crate::formats::dimacs_writer::Comments;
use crate::formats::language::{Language, Statement};
use crate::formats::problem_text;
use crate::problem::Problem;
use crate::sat::Formula;
use crate::search::{Limit, Options};

pub(super) struct Inputs<'a> {
    problem: &'a Problem,
    options: &'a Options,
    scratch: &'a Path,
    pub(super) limit: Limit,
    /// The time spent on writing files.
    pub(super) writing: Duration,
}

impl<'a> Inputs<'a> {
    pub(super) fn new(
        problem: &'a Problem,
        options: &'a Options,
        scratch: &'a Path,
        limit: Limit,
    ) -> Self {
        Self {
            problem,
            options,
            scratch,
            limit,
            writing: Duration::ZERO,
        }
    }

    pub(super) fn path(&self, extension: &str) -> PathBuf {
        self.scratch.join("queens").with_extension(extension)
    }

    pub(super) fn write(
        &mut self,
        extension: &str,
        contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), ProgramError> {
        let started = Instant::now();
        let mut file = BufWriter::new(self.limit.guard(File::create(self.path(extension))?));
        let written = contents(&mut file).and_then(|()| file.flush());
        self.writing += started.elapsed();
        self.limit.check().map_err(|_| ProgramError::Timeout)?;
        Ok(written?)
    }

    pub(super) fn state(
        &mut self,
        language: &Language,
        statement: &Statement<'_>,
    ) -> Result<(), ProgramError> {
        language
            .unsupported_reason(statement)
            .map_or(Ok(()), |reason| Err(ProgramError::Unsupported(reason)))?;
        self.write(language.extension, |out| language.write(out, statement))
    }

    /// Writes each file that the command names, as `export` would, except the file in the language
    /// `but`.
    pub(super) fn export(
        &mut self,
        command: &SolverCommand,
        but: Option<&str>,
    ) -> Result<(), ProgramError> {
        let problem = self.problem;
        if command.has("{problem}") {
            let text = problem_text(problem);
            self.write("param", |out| out.write_all(text.as_bytes()))?;
        }
        for name in command
            .languages()
            .into_iter()
            .filter(|&name| Some(name) != but)
        {
            if let Some(language) = Language::named(name) {
                self.state(
                    language,
                    &Statement {
                        problem,
                        is_compact: false,
                        break_symmetry: false,
                        known: &[],
                    },
                )?;
            } else {
                let formula = Formula::new(problem, self.options.choices())?;
                self.write(name, |out| formula.write_dimacs(out, Comments::default()))?;
            }
        }
        Ok(())
    }

    /// Like [`Self::with_size`], for a program that must be given the whole problem.
    pub(super) fn for_program(&mut self, command: &SolverCommand) -> Result<Command, ProgramError> {
        let problem = self.problem;
        let has_puzzle =
            !problem.is_plain() || problem.regions().is_some() || !problem.walls().is_empty();
        if !command.has("{problem}") && command.languages().is_empty() {
            if has_puzzle {
                let reason = "its command passes only the size, but this board has queens, blocked \
                     squares, walls or regions; put {problem} in the command";
                return Err(ProgramError::Unsupported(reason.to_owned()));
            } else if !problem.size().is_square() && !command.has("{width}") {
                let reason = "its command does not pass the number of columns, but this board is not \
                     square; put {n} and {width}, or {problem}, in the command";
                return Err(ProgramError::Unsupported(reason.to_owned()));
            }
        }
        let ((arguments, input), mut program) =
            (self.with_size(command)?, Command::new(&command.program));
        program.args(arguments).stdin(input);
        Ok(program)
    }

    /// Builds the command of a solver. It runs in the scratch folder, because some solvers leave
    /// files in their working folder.
    pub(super) fn for_solver(&self, command: &SolverCommand, purpose: SolverTask) -> Command {
        let mut solver = Command::new(&command.program);
        solver
            .args(self.fill(&command.as_solver(purpose), Some(command.language())))
            .current_dir(self.scratch)
            .stdin(Stdio::null());
        solver
    }

    /// Like [`Self::export`], and also returns the arguments and a standard input that holds the
    /// size. For a rectangle, that input has two lines: the rows, and then the columns.
    pub(super) fn with_size(
        &mut self,
        command: &SolverCommand,
    ) -> Result<(Vec<OsString>, Stdio), ProgramError> {
        self.export(command, None)?;
        let size = self.problem.size();
        fs::write(
            self.path("size"),
            if size.is_square() {
                format!("{size}\n")
            } else {
                format!("{}\n{}\n", size.rows, size.cols)
            },
        )?;
        Ok((
            self.fill(&command.arguments, None),
            File::open(self.path("size"))?.into(),
        ))
    }

    /// Replaces the placeholders by their values. `own` is the language of the file that `{}`
    /// stands for. Other braces are left unchanged.
    fn fill(&self, words: &[String], own: Option<&str>) -> Vec<OsString> {
        let value = |placeholder: &str| -> Option<OsString> {
            Some(match placeholder.strip_prefix('{')?.strip_suffix('}')? {
                "n" => self.problem.n().to_string().into(),
                "width" => self.problem.width().to_string().into(),
                "seed" => self.options.seed.unwrap_or(1).to_string().into(),
                "problem" => self.path("param").into(),
                name if name == "cnf" || Language::named(name).is_some() => self.path(name).into(),
                _ => return None,
            })
        };
        let fill = |piece: &str| {
            let (text, placeholder) = piece.split_at(piece.rfind('{').unwrap_or(0));
            [
                text.into(),
                value(placeholder).unwrap_or(placeholder.into()),
            ]
        };
        let filled = |word: &String| match (word.as_str(), own) {
            ("{}", Some(own)) => self.path(own).into(),
            (RESULT, Some(_)) => self.path("result").into(),
            _ => word.split_inclusive('}').flat_map(fill).collect(),
        };
        words.iter().map(filled).collect()
    }
}

impl From<crate::sat::NoFormula> for ProgramError {
    fn from(error: crate::sat::NoFormula) -> Self {
        Self::Unsupported(error.cause().to_owned())
    }
}
