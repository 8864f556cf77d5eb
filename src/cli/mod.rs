//! The command line. This is the only part of the library that prints.

mod check;
mod compare;
mod completions;
mod count;
mod decode;
mod destination;
mod engines;
mod exit;
mod explain;
mod export;
mod generate;
mod gradebook;
mod help;
mod mark;
mod merge;
mod output;
mod prove;
mod report;
mod rules;
mod solve;
mod terminal;
mod trace;
mod verify;

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::commands::supervisor::{Runtime, Supervisor};
use crate::commands::{CommandError, Context, ErrorKind, Listener, Progress};
use crate::engines::Engines;
use crate::host::Workers;
use crate::host::signals::{listen_for_signals, was_signalled};
use crate::limit::Limit;
use crate::message;
use crate::vector::Backend;
use exit::Exit;
use terminal::Terminal;

/// Solve N-queens and related puzzles by SAT and by search, and compare the methods
#[derive(Parser)]
#[command(name = "queens", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Time several engines on the same problems, and check that their answers agree
    Compare(compare::Args),
    /// Count the solutions
    Count(count::Args),
    /// Show one solution, or more
    Solve(solve::Args),
    /// Write the problem as a DIMACS CNF file, or in another solver's language
    Export(export::Args),
    /// Turn a SAT solver's output into boards, and verify them
    Decode(decode::Args),
    /// Test whether your CNF formula describes the problem correctly
    Check(check::Args),
    /// Test whether your placements are solutions
    Verify(verify::Args),
    /// Run students' programs and models in a sandbox, and mark their answers
    Mark(mark::Args),
    /// Write a proof of the count or the optimum that another program can check
    Prove(prove::Args),
    /// Explain why a problem has no solution
    Explain(explain::Args),
    /// Make random puzzles
    Generate(generate::Args),
    /// Show a search step by step, as text or as a web page
    Trace(trace::Args),
    /// Add up the parts of a count that was split with --shard
    Merge(merge::Args),
    /// Turn saved comparisons into tables and plots
    Report(report::Args),
    /// List the built-in rules, or print one set of rules to edit
    Rules(rules::Args),
    /// List the engines, the SAT models and the encodings
    Engines(engines::Args),
    /// Print a script that lets your shell complete these commands
    Completions(completions::Args),
}

impl Command {
    /// The time limit for the whole command. The limits of `compare`, `check`, `verify` and `mark`
    /// apply to each run or file instead.
    fn timeout(&self) -> Option<Duration> {
        match self {
            Self::Count(args) => args.request.engine.timeout,
            Self::Solve(args) => args.request.engine.timeout,
            Self::Prove(args) => args.request.timeout,
            Self::Explain(args) => args.request.timeout,
            _ => None,
        }
    }

    /// Whether the command has something to save or to show after Ctrl-C. The others just end.
    fn handles_signals(&self) -> bool {
        matches!(
            self,
            Self::Compare(_)
                | Self::Count(_)
                | Self::Solve(_)
                | Self::Check(_)
                | Self::Verify(_)
                | Self::Mark(_)
                | Self::Prove(_)
                | Self::Explain(_)
        )
    }

    /// A line of progress would get in the way of boards that stream to the terminal, or of a
    /// formula that is typed in.
    fn shows_progress(&self) -> bool {
        match self {
            Self::Solve(args) => {
                args.request.max_solutions() == 1 || !std::io::stdout().is_terminal()
            }
            Self::Check(args) => !args.files.contains(&"-".into()),
            _ => true,
        }
    }
}

/// After its limit or a signal, a command has this long to save and print what it has.
const TIME_TO_FINISH: Duration = Duration::from_secs(2);

/// Runs the `queens` command line on the process's arguments, with these engines.
///
/// Call it first thing in `main`, and return what it returns. `compare` starts the running program
/// again for each of its rows, and those processes must get here with the same engines.
pub fn run_cli(engines: Engines) -> ExitCode {
    if let Some(code) = Workers::serve(&engines) {
        return code;
    }
    run_command_line(
        engines,
        Launch {
            words: std::env::args_os().collect(),
            workers: Workers::this_program(),
        },
    )
    .into()
}

/// How the program was started, and how it starts itself again.
pub(crate) struct Launch {
    pub(crate) words: Vec<OsString>,
    pub(crate) workers: Workers,
}

/// Parses the command line. If the first argument is a board size or a file, the command is
/// `solve`.
fn parse(words: &[OsString]) -> Result<Command, clap::Error> {
    let mut cli = help::arrange(Cli::command());
    let is_problem = |word: &OsString| {
        let text = word.to_string_lossy();
        let looks_like_one = text == "-"
            || text.starts_with(|sign: char| sign.is_ascii_digit())
            || text.contains(['.', '/']) && !text.starts_with('-');
        text != "help"
            && cli.find_subcommand(word).is_none()
            && (looks_like_one || Path::new(word).is_file())
    };
    let mut words = words.to_vec();
    if words.get(1).is_some_and(is_problem) {
        words.insert(1, "solve".into());
    }
    let matches = cli.try_get_matches_from_mut(words)?;
    Ok(Cli::from_arg_matches(&matches)
        .map_err(|error| error.format(&mut cli))?
        .command)
}

/// Runs a command line, and returns the exit code.
pub(crate) fn run_command_line(engines: Engines, launch: Launch) -> u8 {
    let command = match parse(&launch.words) {
        Ok(command) => command,
        Err(error) => {
            help::print(&error);
            return if error.use_stderr() {
                Exit::BadInput
            } else {
                Exit::Answered
            } as u8;
        }
    };
    let deadline = Limit::default().within(command.timeout());
    let terminal = Arc::new(Terminal::new(command.shows_progress()));
    let context = Context {
        engines,
        limit: if command.handles_signals() {
            listen_for_signals()
        } else {
            Limit::default()
        },
        runtime: Runtime::Process,
        wording: message::command_line,
        listener: terminal.clone(),
        command_line: launch.words,
        workers: Some(launch.workers),
    };
    let own_terminal = Arc::clone(&terminal);
    let supervisor = Supervisor::start(Runtime::Process, TIME_TO_FINISH, move |_| {
        run(command, &context, &own_terminal)
    });
    let result = supervisor
        .wait(|| deadline.is_reached() || was_signalled())
        .unwrap_or_else(|| {
            let how = if was_signalled() {
                "interrupted"
            } else {
                "time ran out"
            };
            Err(CommandError::new(
                ErrorKind::Stopped,
                format!("{how}, so any output is incomplete"),
            ))
        });
    terminal.progress(Progress::Done);
    result.unwrap_or_else(|error| {
        let exit = Exit::of(&error);
        output::say(
            if matches!(exit, Exit::BadInput | Exit::Disagreement) {
                "error"
            } else {
                "queens"
            },
            error.message,
        );
        exit
    }) as u8
}

fn run(command: Command, context: &Context, terminal: &Terminal) -> Result<Exit, CommandError> {
    Backend::chosen().map_err(|error| CommandError::input(error.to_string()))?;
    match command {
        Command::Compare(args) => args.run(context),
        Command::Count(args) => args.run(context),
        Command::Solve(args) => args.run(context),
        Command::Export(args) => args.run(context),
        Command::Decode(args) => args.run(context),
        Command::Check(args) => args.run(context, terminal),
        Command::Verify(args) => args.run(context, terminal),
        Command::Mark(args) => args.run(context, terminal),
        Command::Prove(args) => args.run(context),
        Command::Explain(args) => args.run(context),
        Command::Generate(args) => args.run(context),
        Command::Trace(args) => args.run(context),
        Command::Merge(args) => args.run(),
        Command::Report(args) => args.run(context),
        Command::Rules(args) => args.run(context),
        Command::Engines(args) => args.run(&context.engines),
        Command::Completions(args) => args.run(Cli::command()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_help_has_an_example_that_parses() {
        let cli = help::arrange(Cli::command());
        cli.clone().debug_assert();
        for command in cli.get_subcommands() {
            let help = command
                .clone()
                .render_long_help()
                .to_string()
                .split_once("Examples:")
                .unwrap_or_else(|| panic!("{}", command.get_name()))
                .1
                .to_owned();
            let examples: Vec<_> = help
                .lines()
                .filter_map(|line| {
                    line.find("queens ")
                        .filter(|_| line.starts_with("  "))
                        .map(|at| &line[at..])
                })
                .collect();
            assert!(!examples.is_empty(), "{}", command.get_name());
            for example in examples {
                let words = shlex::split(
                    example
                        .split(['|', '>'])
                        .next()
                        .unwrap()
                        .split("  ")
                        .next()
                        .unwrap(),
                )
                .unwrap();
                assert!(Cli::try_parse_from(words).is_ok(), "{example}");
            }
        }
    }
}
