//! `queens export`

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use std::sync::LazyLock;

use clap::builder::PossibleValue;
use itertools::Itertools;

use super::arguments::{ModelArgs, note_idle_for_rules};
use super::exit::{Exit, Failure};
use super::output::{by_extension, file_path, folder, say, spare, stream, stream_into};
use super::problems::{self, Named, ProblemArgs};
use super::status_line::StatusLine;
use crate::engines::Engines;
use crate::formats::dimacs_writer::{Comments, Projection};
use crate::formats::language::{ExportFormat, Statement};
use crate::host::files::{extension_among, name_of};
use crate::limit::Limit;
use crate::problem::Problem;
use crate::report::figures::grouped;
use crate::sat::{Choices, Formula};
use crate::words::counted;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens export 8 --output queens8.cnf
  queens export 50 --encoding sequential | cadical | queens decode -
  queens export 8 --encoding binary --projection show    for a model counter
  queens export 8 --format lp
  queens export 8 --rules domination --pieces 5 --model lines --cardinality modulo
  queens export 10..50:10 --output cnf/")]
pub(super) struct Args {
    /// The kind of model [default: by the extension of --output, or else dimacs]
    #[arg(short, long, ignore_case = true)]
    format: Option<ExportFormat>,
    /// Write to this file; for a range or a folder of problems, a file for each in this folder
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How to declare the board's variables, for programs that count models [default: none, or all where a
    /// board does not fix the auxiliaries]
    #[arg(long, value_name = "HOW", ignore_case = true)]
    projection: Option<Declaration>,
    /// Name each group of clauses just above it; Sat4j and GLPK refuse that
    #[arg(long)]
    annotate: bool,
    /// Give only the open squares a variable; comments hold the numbering
    #[arg(long)]
    compact: bool,
    /// Shuffle the variables, clauses and literals, as `compare --seed` does; comments hold the numbering
    #[arg(long, value_name = "SEED", conflicts_with_all = ["annotate", "force"])]
    shuffle: Option<u64>,
    /// Write a CNF even if it has over 100 million clauses
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    model: ModelArgs,
}

impl clap::ValueEnum for ExportFormat {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<ExportFormat>> = LazyLock::new(|| ExportFormat::all().collect());
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let help = self
            .0
            .map_or("Clauses, for SAT solvers and model counters", |language| {
                language.summary
            });
        let alias = Some(self.extension()).filter(|&extension| extension != self.word());
        Some(PossibleValue::new(self.word()).aliases(alias).help(help))
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Declaration {
    /// Every solver reads this
    None,
    /// `c ind`: CryptoMiniSat, ApproxMC
    Ind,
    /// `c t pmc` and `c p show`: Ganak, d4
    Show,
    /// `c project`: clasp
    Clasp,
    /// All three lines: clasp and CryptoMiniSat 5.11.4
    All,
}

/// A file with one of these extensions is expected to hold something that is not DIMACS.
const OTHER_FORMATS: &str = "7z aag aig bz2 csv drat eprime fzn gz htm html ipynb jpg json md mps \
    param pb pdf pl png py smt svg tex tsv wcnf xlsx xml xz yaml zip zst";

impl Args {
    fn format(&self) -> Result<ExportFormat, Failure> {
        let output = self.output.as_deref();
        match (
            self.format.or(by_extension(output)),
            output.and_then(|path| extension_among(path, OTHER_FORMATS)),
        ) {
            (None, Some(extension)) => Err(Failure::usage(format!(
                "export writes no .{extension} files; end the name in one of .{}, or add --format dimacs to keep it",
                ExportFormat::all().map(ExportFormat::extension).join(", .")
            ))),
            (format, _) => Ok(format.unwrap_or(ExportFormat::DIMACS)),
        }
    }

    pub(super) fn run(self, engines: &Engines) -> Result<Exit, Failure> {
        let options = self.model.options(engines)?;
        let (choices, output) = (options.choices(), self.output.as_deref());
        self.problem.additions.rules.load(&Limit::default())?;
        if problems::names_many(&self.problem.problem) || self.problem.additions.has_range() {
            return self.write_each(folder(output)?, choices);
        }
        self.problem.spare(output)?;
        let (format, (problem, _)) = (self.format()?, self.problem.load(&Limit::default())?);
        if let Some(fault) = problem.contradiction() {
            say(
                "note",
                format!("the model has no solution: {}", fault.as_given()),
            );
        }
        note_idle_for_rules(&options, problem.rules());
        self.note_flags(format, choices);
        stream(output, self.writer(&problem, format, choices)?).map(|()| Exit::Answered)
    }

    /// A bad file among them does not keep the others from being written.
    fn write_each(&self, folder: &Path, choices: Choices) -> Result<Exit, Failure> {
        let (format, named) = (
            self.format.unwrap_or(ExportFormat::DIMACS),
            problems::each_of(std::slice::from_ref(&self.problem.problem))?,
        );
        self.note_flags(format, choices);
        let relative = |word: &Path| {
            word.strip_prefix(&self.problem.problem)
                .ok()
                .filter(|rest| rest.file_name().is_some())
                .or(word.file_name().map(Path::new))
                .unwrap_or(word)
                .to_owned()
        };
        let stems_differ = named
            .iter()
            .map(|named| named.word.with_extension(""))
            .all_unique();
        let rules = self
            .problem
            .additions
            .rules
            .load(&Limit::default())?
            .rules
            .unwrap_or_default();
        let prefix = rules
            .name()
            .replace(|sign: char| !sign.is_alphanumeric(), "-");
        let (mut written, mut exit) = (0, Exit::Answered);
        for Named { word, .. } in &named {
            let stem = match problems::size(word) {
                Some(_) => format!("{prefix}-{}", word.display()).into(),
                None if stems_differ => relative(word).with_extension(""),
                None => relative(word),
            };
            let mut write = || {
                for (problem, subject) in self.problem.additions.load(word, &Limit::default())? {
                    let mut name = stem.clone().into_os_string();
                    name.push(
                        subject
                            .diagonals
                            .filter(|_| self.problem.additions.has_range())
                            .map(|taken| format!("-d{taken}"))
                            .unwrap_or_default(),
                    );
                    name.push(format!(".{}", format.extension()));
                    spare(
                        Some(&folder.join(&name)),
                        named
                            .iter()
                            .map(|named| named.word.as_path())
                            .filter(|input| input.file_name() == Path::new(&name).file_name()),
                    )?;
                    stream_into(&folder.join(name), self.writer(&problem, format, choices)?)?;
                    written += 1;
                }
                Ok(())
            };
            match write() {
                Err(Failure {
                    exit: Exit::BadInput,
                    message,
                }) => {
                    say(
                        "error",
                        if problems::size(word).is_some() {
                            format!("n = {}: {message}", word.display())
                        } else {
                            message
                        },
                    );
                    exit = Exit::BadInput;
                }
                other => other?,
            }
        }
        say(
            "note",
            format!("wrote {} to {}", counted(written, "file"), name_of(folder)),
        );
        Ok(exit)
    }

    fn note_flags(&self, format: ExportFormat, choices: Choices) {
        match format.0 {
            Some(language) => {
                let has_cnf_flags = self.projection.is_some()
                    || self.annotate
                    || self.shuffle.is_some()
                    || (Choices {
                        break_symmetry: false,
                        ..choices
                    }) != Choices::default();
                if has_cnf_flags || self.compact && !language.has_squares {
                    say(
                        "note",
                        format!(
                            "the flags for a CNF do nothing to the {} model",
                            language.name
                        ),
                    );
                }
            }
            None if self.projection.is_none()
                && !choices.auxiliaries_are_determined()
                && io::stderr().is_terminal() =>
            {
                say(
                    "note",
                    "the board's variables are declared for counting, in lines that Sat4j, GLPK and newer model counters refuse; --projection none, ind or show suits those",
                )
            }
            None => {}
        }
    }

    /// What writes the problem, unless that is too large.
    fn writer<'a>(
        &self,
        problem: &'a Problem,
        format: ExportFormat,
        choices: Choices,
    ) -> Result<Writer<'a>, Failure> {
        if let Some(language) = format.0 {
            let statement = Statement {
                problem,
                is_compact: self.compact,
                break_symmetry: choices.break_symmetry,
                known: &[],
            };
            language
                .refusal(&statement)
                .map_or(Ok(()), |cause| Err(Failure::usage(cause)))?;
            return Ok(Box::new(move |out| language.write(out, &statement)));
        }
        let mut formula = Formula::within_limits(problem, choices, self.compact, self.force)?;
        if let Some(seed) = self.shuffle {
            formula = formula.shuffled(seed);
        }
        let projection = self.projection.map(|declaration| match declaration {
            Declaration::None => Projection::None,
            Declaration::Ind => Projection::Ind,
            Declaration::Show => Projection::Show,
            Declaration::Clasp => Projection::Clasp,
            Declaration::All => Projection::All,
        });
        let (comments, clauses) = (
            Comments {
                projection,
                annotate: self.annotate,
            },
            formula.size().clauses,
        );
        let shows_progress = clauses > 10_000_000
            && (file_path(self.output.as_deref()).is_some() || !io::stdout().is_terminal());
        Ok(Box::new(move |out| {
            let status_line = StatusLine::new(shows_progress);
            status_line.keep_showing(format!("writing {} clauses", grouped(clauses)));
            formula.write_dimacs(out, comments)
        }))
    }
}

type Writer<'a> = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + 'a>;
