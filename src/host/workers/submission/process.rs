//! One process of a submission or its solver, in the scratch folder, with a limit on time and output.

use std::ffi::OsString;
use std::fs;
use std::process::Command;

use itertools::Itertools;

use super::kind::FILE;
use super::{Attempt, Ending, Kind, boards};
use crate::analysis::grading::Grade;

use crate::formats::text::Source;
use crate::host::workers::child::{self, Halt};
use crate::host::workers::{SolverCommand, inputs::Inputs};
use crate::search::Options;
use crate::words::{printable, quoted};

const MOST_OUTPUT: u64 = 64 << 20;

impl Attempt<'_> {
    /// What the order's command prints, with more `flags`. A `copy`, with its extension, stands in for the file.
    pub(super) fn run(
        &self,
        copy: Option<(&str, &str)>,
        flags: &[String],
    ) -> Result<String, Ending> {
        let (order, options) = (self.order, Options::default());
        let command = SolverCommand::of_words(&order.command);
        let cannot_start = |halt: Halt| match halt {
            Halt::Timeout => self.timeout(),
            Halt::Failed(reason) if command.program == FILE => Ending::new(Grade::Failed, reason),
            Halt::Unsupported(reason) => Ending::new(Grade::Unknown, reason),
            Halt::Failed(reason) | Halt::GaveUp(reason) | Halt::InvalidBoard(reason) => {
                Ending::Ours(format!("{}: {reason}", quoted(&command.program)))
            }
        };
        let mut inputs = Inputs::new(&self.problem, &options, self.scratch, self.running.clone());
        let (arguments, input) = inputs.with_size(&command).map_err(cannot_start)?;
        let mut file = order.file.clone();
        if let Some((extension, text)) = copy {
            file = self
                .scratch
                .join("submission")
                .with_extension(extension)
                .into();
            fs::write(&file, text).map_err(|error| cannot_start(error.into()))?;
        }
        let with_file = |word: OsString| match word.to_str() {
            Some(word) => {
                Itertools::intersperse(word.split(FILE).map(OsString::from), file.clone()).collect()
            }
            None => word,
        };
        let mut program = Command::new(with_file(command.program.clone().into()));
        program
            .args(arguments.into_iter().map(with_file))
            .args(flags)
            .stdin(input);

        let read = |mut source: Source<'_>| {
            let text = source.whole_or_empty(MOST_OUTPUT);
            if text.as_ref().is_err_and(|error| !error.was_stopped()) {
                self.running.cancel();
            }
            Some(text)
        };

        let (finished, text) =
            child::run(&mut program, &self.running, read).map_err(cannot_start)?;
        let (text, exit) = match (text, finished.exit) {
            (Some(Ok(text)), Some(exit)) => (text.0, exit),
            (Some(Err(error)), _) if !error.was_stopped() => {
                return Err(Ending::new(Grade::Failed, error));
            }
            _ => return Err(self.timeout()),
        };
        // An SMT solver ends with 1 once it has been asked for a model that is not there.
        let says_none = || {
            !text.trim().is_empty()
                && boards(&text, &self.problem).is_ok_and(|boards| boards.is_empty())
        };
        let may_be_one =
            exit.code() == Some(1) && (order.kind == Kind::Smt && !text.is_empty() || says_none());
        if finished.code(if may_be_one { &[1] } else { &[] }).is_ok() {
            return Ok(text);
        }
        let message = first_lines(if finished.errors.trim().is_empty() {
            &finished.head
        } else {
            &finished.errors
        });
        Err(match finished.errors.contains("ModuleNotFoundError") {
            true => Ending::Theirs(
                Grade::Unknown,
                "it needs a module that is not installed here".to_owned(),
                message,
            ),
            false => Ending::Theirs(Grade::Failed, format!("it ended with {exit}"), message),
        })
    }

    fn timeout(&self) -> Ending {
        let limit = humantime::format_duration(self.order.timeout);
        Ending::new(Grade::Timeout, format!("it did not end within {limit}"))
    }
}

/// And the last, which in a traceback has the cause.
pub(super) fn first_lines(message: &str) -> String {
    let mut lines = message
        .lines()
        .filter(|line| !line.trim().is_empty())
        .collect_vec();
    if lines.len() > 7 {
        lines.splice(5..lines.len() - 1, ["..."]);
    }
    let short = |line: &&str| {
        printable(
            &line
                .replace('\t', "  ")
                .chars()
                .take(200)
                .collect::<String>(),
        ) + "\n"
    };
    lines.iter().map(short).collect()
}
