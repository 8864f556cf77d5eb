//! Arranges the help. `-h` shows the common flags and two examples; `--help` shows everything, in
//! groups.

use clap::{Arg, Command};
use itertools::Itertools;

/// The commands, grouped by what the user wants to do, each with the flags that its `-h` shows.
const COMMANDS: [(&str, &[(&str, &str)]); 4] = [
    (
        "Solve and count",
        &[
            (
                "solve",
                "all limit random engine stats queen block rules pieces timeout format",
            ),
            (
                "count",
                "by unique engine stats queen block rules pieces timeout format output",
            ),
            ("explain", "queen block wall rules pieces timeout format"),
            ("generate", "count stars solutions seed output"),
            ("rules", "format"),
        ],
    ),
    (
        "Study and compare methods",
        &[
            ("trace", "engine all seed queen block rules format output"),
            (
                "compare",
                "engine goal solver encoding stats timeout rules format output",
            ),
            ("report", "list contender only measure format output"),
            ("engines", "format"),
        ],
    ),
    (
        "Work with SAT solvers",
        &[
            (
                "export",
                "output format annotate model encoding break-symmetry queen block rules pieces",
            ),
            ("decode", "cnf size rules format"),
            ("prove", "output queen block rules pieces timeout format"),
        ],
    ),
    (
        "Check answers, and more",
        &[
            (
                "verify",
                "all up-to-symmetry queen block rules pieces format",
            ),
            (
                "check",
                "size numbering map up-to-symmetry problem rules pieces format",
            ),
            (
                "mark",
                "size run goal up-to-symmetry timeout problem rules format",
            ),
            ("merge", "format"),
            ("completions", ""),
        ],
    ),
];

/// The headings of `--help`, with their flags. Other flags keep the heading that they were declared
/// with.
const HEADINGS: [(&str, &str); 4] = [
    (
        "The problem",
        "size problem queen block wall diagonals rules stars pieces",
    ),
    (
        "How to run",
        "engine threads timeout max-memory runs stats no-symmetry",
    ),
    ("Output", "format output measure only contender list"),
    ("Long runs", "checkpoint shard jobs resume"),
];

const EXAMPLES: &str = "Examples:
  queens 8        # solve the 8 by 8 board
  queens compare  # time SAT against backtracking";

const EXIT_CODES: &str = "Exit codes:
  0    The command gave its answer
  1    The answer is no: there is no solution, or the file is wrong
  2    The command line or the input cannot be used
  3    There was no answer within the limits of time or memory
  4    Engines disagree, or one of them gave a wrong answer
  130  The command was interrupted";

/// Returns the command line's definition with its help arranged.
pub(super) fn arrange(cli: Command) -> Command {
    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{}\n{{after-help}}",
        command_list(&cli)
    );
    let more =
        "`queens COMMAND -h` shows the common flags of a command, and `--help` shows all of them.";
    let cli = cli
        .help_template(template.replace("\n\n{after-help}", "{after-help}"))
        .after_help(format!("{EXAMPLES}\n\n{more}"))
        .after_long_help(format!(
            "{EXAMPLES}\n\n{EXIT_CODES}\n\n{more}\n`queens --version` prints the version."
        ));
    let commands = COMMANDS.iter().flat_map(|(_, commands)| commands.iter());
    commands.fold(cli, |cli, (name, common)| {
        cli.mut_subcommand(name, |command| arrange_command(command, common))
    })
}

fn command_list(cli: &Command) -> String {
    let line = |(name, _): &(&str, &str)| {
        let about = cli
            .find_subcommand(name)
            .and_then(Command::get_about)
            .map(ToString::to_string);
        format!("  {name:13}{}\n", about.unwrap_or_default())
    };
    COMMANDS
        .iter()
        .map(|(group, commands)| format!("{group}:\n{}", commands.iter().map(line).join("")))
        .join("\n")
}

fn arrange_command(command: Command, common: &str) -> Command {
    let examples = command
        .get_after_help()
        .map(ToString::to_string)
        .unwrap_or_default();
    let first_two = examples.lines().take(3).join("\n");
    let has_flag =
        |flags: &str, arg: &Arg| flags.split(' ').any(|flag| arg.get_long() == Some(flag));
    command
        .after_help(first_two)
        .after_long_help(examples)
        .mut_args(|arg| {
            if arg.is_positional() {
                return arg.help_heading(None::<&str>);
            }
            let is_common = has_flag(common, &arg);
            match HEADINGS.iter().find(|(_, flags)| has_flag(flags, &arg)) {
                Some((heading, _)) => arg.help_heading(heading),
                None => arg,
            }
            .hide_short_help(!is_common)
        })
}

/// Prints the help or the usage error. clap takes `{n}` in a help text for a line break, so those
/// texts have `{N}`.
pub(super) fn print(message: &clap::Error) {
    let text = message.render().to_string();
    let _ = if text.contains("{N}") && !message.use_stderr() {
        super::output::print(&text.replace("{N}", "{n}")).is_ok()
    } else {
        message.print().is_ok()
    };
}
