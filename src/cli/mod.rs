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
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use clap::{CommandFactory, Parser, Subcommand};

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

/// N-queens by SAT and by native search, cross-checked and fairly timed
#[derive(Parser)]
#[command(name = "queens", version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "Examples:
  queens compare                         SAT against backtracking, for n = 4 to 10
  queens solve 8 --queen b4              a solution with a queen on b4
  queens count 16                        the number of solutions, on all cores
  queens solve 8 --rules domination      the fewest queens that cover the board
  queens export 8 | cadical | queens decode -

Exit codes: 0 answered, 1 the answer is no, 2 bad usage or input, 3 no answer within the limits,
4 engines disagree, 130 interrupted.";

#[derive(Subcommand)]
enum Command {
    /// Run engines side by side, and check that they agree
    Compare(compare::Args),
    /// Print the number of solutions
    Count(count::Args),
    /// Draw the first solution, or more
    Solve(solve::Args),
    /// Write the problem as DIMACS CNF, or as LP, OPB, ASP, SMT-LIB, MiniZinc or data
    Export(export::Args),
    /// Turn a SAT solver's output into verified boards
    Decode(decode::Args),
    /// Say whether a CNF, written by anyone, models the problem
    Check(check::Args),
    /// Say whether placements solve a problem
    Verify(verify::Args),
    /// Run students' models and programs, confined, and mark their boards
    Mark(mark::Args),
    /// Write a certificate of the number of solutions, or of an optimum
    Prove(prove::Args),
    /// Name a minimal reason why there is no solution
    Explain(explain::Args),
    /// Write random problems: puzzles with regions, or CSPLib's kinds
    Generate(generate::Args),
    /// Show a search step by step, as text or as a page
    Trace(trace::Args),
    /// Add up the results of shards
    Merge(merge::Args),
    /// Render saved comparisons in another format
    Report(report::Args),
    /// List the built-in rules, or print some to be edited
    Rules(rules::Args),
    /// List the engines, the models and the encodings
    Engines(engines::Args),
    /// Print a script that teaches a shell to complete these commands
    Completions(completions::Args),
}

impl Command {
    /// The limit on the whole command. Those of `compare`, `check`, `verify` and `mark` are on each of many parts.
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

    /// A line of progress would get in the way of boards that stream to the terminal, or of a formula that is typed in.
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
const LAST_WORDS: Duration = Duration::from_secs(2);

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

/// Gives the exit code.
pub(crate) fn run_command_line(engines: Engines, launch: Launch) -> u8 {
    let command = match Cli::try_parse_from(&launch.words) {
        Ok(cli) => cli.command,
        Err(error) => {
            let _ = error.print();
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
    let supervisor = Supervisor::start(Runtime::Process, LAST_WORDS, move |_| {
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
                format!("{how}; any output is incomplete"),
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
        let cli = Cli::command();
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
