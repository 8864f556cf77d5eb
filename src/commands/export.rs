//! `export`: a problem as a CNF, or in another language.

use std::io::{self, Write};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::context::Context;
use super::error::{CommandError, ErrorKind};
use super::options::{ModelOptions, note_unused_by_rules};
use crate::formats::dimacs_writer::{Comments, Projection};
use crate::formats::language::{ExportFormat, Language, Statement};
use crate::problem::Problem;
use crate::report::figures::grouped;
use crate::sat::{Choices, Formula};
use crate::search::Options;

#[derive(Default, clap::Args)]
pub(crate) struct Request {
    /// The output format [default: from the name of --output, or else dimacs]
    #[arg(short, long, ignore_case = true, value_parser = format_parser())]
    pub(crate) format: Option<ExportFormat>,
    /// How to declare the board's variables for programs that count models [default: all if a board
    /// does not determine the auxiliary variables, and otherwise none]
    #[arg(long, value_name = "HOW", ignore_case = true)]
    pub(crate) projection: Option<Declaration>,
    /// Put a comment above each group of clauses
    ///
    /// Sat4j and GLPK reject such comments.
    #[arg(long)]
    pub(crate) annotate: bool,
    /// Give variables only to the open squares. Comments in the file list the numbering
    #[arg(long)]
    pub(crate) compact: bool,
    /// Shuffle the variables, clauses and literals, as `compare --seed` does. Comments in the file
    /// list the numbering
    #[arg(long, value_name = "SEED", conflicts_with_all = ["annotate", "force"])]
    pub(crate) shuffle: Option<u64>,
    /// Write a CNF even if it has over 100 million clauses
    #[arg(long)]
    pub(crate) force: bool,
    #[command(flatten)]
    pub(crate) model: ModelOptions,
    /// A lower limit on the clauses, for an interface that holds the whole formula in memory.
    #[arg(skip)]
    pub(crate) max_clauses: Option<u64>,
}

fn format_parser() -> impl TypedValueParser<Value = ExportFormat> {
    let value = |format: ExportFormat| {
        let help = format
            .0
            .map_or("Clauses, for SAT solvers and model counters", |language| {
                language.summary
            });
        let is_alias =
            |extension: &&str| !ExportFormat::all().any(|other| other.word() == *extension);
        PossibleValue::new(format.word())
            .aliases(Some(format.extension()).filter(is_alias))
            .help(help)
    };
    PossibleValuesParser::new(ExportFormat::all().map(value))
        .try_map(|name| ExportFormat::named(&name).ok_or("this format is not known"))
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Declaration {
    /// No declaration. Every solver can read this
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

/// A checked request, which can export any number of problems.
pub(crate) struct Exporter<'a> {
    request: &'a Request,
    pub(crate) options: Options,
}

/// A problem that is ready to be written.
pub(crate) enum Answer<'a> {
    Formula(Box<Formula>, Comments),
    Model(&'static Language, Statement<'a>),
}

impl<'a> Exporter<'a> {
    pub(crate) fn new(request: &'a Request, context: &Context) -> Result<Self, CommandError> {
        let options = request.model.options(context)?;
        if let Some(ExportFormat(Some(language))) = request.format {
            let chooses_clauses = Choices {
                break_symmetry: false,
                ..options.choices()
            } != Choices::default();
            let has_cnf_flags = chooses_clauses
                || request.projection.is_some()
                || request.annotate
                || request.shuffle.is_some();
            if has_cnf_flags || request.compact && !language.has_squares {
                context.tip(format!(
                    "the flags for CNF formulas have no effect on the {} model",
                    language.name
                ));
            }
        }
        Ok(Self { request, options })
    }

    /// Tells the user of anything surprising about exporting this problem.
    pub(crate) fn give_tips(&self, problem: &Problem, context: &Context) {
        if let Some(violation) = problem.contradiction() {
            context.tip(format!(
                "the model has no solution: {}",
                violation.about_preplaced()
            ));
        }
        note_unused_by_rules(&self.options, problem, context);
    }

    pub(crate) fn run<'p>(&self, problem: &'p Problem) -> Result<Answer<'p>, CommandError> {
        let request = self.request;
        let choices = self.options.choices();
        if let Some(ExportFormat(Some(language))) = request.format {
            let statement = Statement {
                problem,
                is_compact: request.compact,
                break_symmetry: choices.break_symmetry,
                known: &[],
            };
            return match language.unsupported_reason(&statement) {
                Some(cause) => Err(CommandError::input(cause)),
                None => Ok(Answer::Model(language, statement)),
            };
        }
        let mut formula = Formula::within_limits(problem, choices, request.compact, request.force)?;
        if request
            .max_clauses
            .is_some_and(|max| formula.weight() > max)
        {
            let clauses = grouped(formula.size().clauses);
            let message = format!(
                "this CNF has {clauses} clauses, which is too many to hold as lists; use the \
                 direct model with the sequential encoding, or write a file with `queens export`"
            );
            return Err(CommandError::new(ErrorKind::TooLarge, message));
        }
        if let Some(seed) = request.shuffle {
            formula = formula.shuffled(seed);
        }
        let projection = request.projection.map(|declaration| match declaration {
            Declaration::None => Projection::None,
            Declaration::Ind => Projection::Ind,
            Declaration::Show => Projection::Show,
            Declaration::Clasp => Projection::Clasp,
            Declaration::All => Projection::All,
        });
        Ok(Answer::Formula(
            Box::new(formula),
            Comments {
                projection,
                annotate: request.annotate,
            },
        ))
    }
}

impl Answer<'_> {
    pub(crate) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Formula(formula, comments) => formula.write_dimacs(out, *comments),
            Self::Model(language, statement) => language.write(out, statement),
        }
    }
}
