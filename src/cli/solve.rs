//! `queens solve`

use std::io::{self, BufWriter};
use std::sync::Arc;

use super::exit::Exit;
use super::output::{say, unless_unread};
use crate::commands::{CommandError, Context, check_complete, solve};
use crate::report::solutions::{Layout, Listing, ListingError, SolutionStream};
use crate::search::Status;

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "Examples:
  queens solve 8                       # one solution
  queens solve 6 --all --format lines  # all solutions, one on each line
  queens solve 8 --unique              # one solution from each symmetry class
  queens solve 12 --random --limit 3   # three random solutions
  queens solve regions.txt --stars 2   # a Star Battle puzzle
  queens solve 8 --engine board --queen 2,1 --stats
  queens solve 42 --inference arc --variable mrv-middle --value middle --stats
  queens solve 1000000 --engine min-conflicts > million.txt")]
pub(super) struct Args {
    #[command(flatten)]
    pub(super) request: solve::Request,
    /// The output format
    #[arg(short, long, default_value = "boards", ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// Drawn boards. Above n = 60, lines are printed instead
    #[value(aliases = ["board", "text"])]
    Boards,
    /// One line for each solution: the column of each row's queen, or a list of squares
    #[value(aliases = ["line", "list"])]
    Lines,
    /// One JSON object with the solutions and the details of the run
    Json,
    /// A picture for slides
    Svg,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit, CommandError> {
        let layout = match self.format {
            Format::Boards => Layout::Boards,
            Format::Lines => Layout::Lines,
            Format::Json => Layout::Json,
            Format::Svg => Layout::Svg,
        };
        let cannot_list = |error: ListingError| CommandError::input(error.to_string());
        let mut solutions = solve::run(&self.request, context, |problem| {
            Listing::new(problem, layout, false)
                .map(drop)
                .map_err(cannot_list)
        })?;
        let problem = Arc::clone(&solutions.problem);
        let listing = Listing::new(&problem, layout, self.request.unique).map_err(cannot_list)?;
        let written = listing.write(
            &mut solutions,
            BufWriter::with_capacity(1 << 16, io::stdout()),
        );
        let record = solutions.record();
        let exit = if record.count() == Some(0) {
            Exit::No
        } else {
            Exit::Answered
        };
        match written {
            Ok(()) => {}
            Err(ListingError::Write(error)) => return unless_unread(Err(error)).map(|()| exit),
            Err(error) => return Err(cannot_list(error)),
        }

        // Drawn boards end with a line of remarks and counters. Other layouts print those
        // separately.
        if listing.layout != Layout::Boards {
            let remarks = listing.remarks(&record).filter(|_| layout != Layout::Json);
            listing
                .no_solution(&record)
                .into_iter()
                .chain(remarks)
                .for_each(|message| say("queens", message));
        }
        let has_last_line = listing.layout == Layout::Boards
            && (record.status == Status::Complete || record.found() > 0);
        if let Some(counters) = record.counters
            && !has_last_line
            && layout != Layout::Json
        {
            say(&record.engine, counters);
        }
        check_complete(&record).map(|()| exit)
    }
}
