//! Answers questions about all solutions together: the counts for each number of pieces, the counts
//! for each square, and uniform samples.
//!
//! There are two methods. `zdd` computes the answer from its layers. Any other engine lists the
//! solutions one by one. `auto` uses the method that counts the problem sooner, and lists the
//! solutions if the diagram needs too much memory.

use std::collections::BTreeMap;
use std::sync::Mutex;

use itertools::Itertools;
use num_bigint::BigUint;

use super::auto::Searches;
use super::estimate::more_solutions_than;
use super::zdd::{self, Diagram, Zdd};
use crate::count::Count;
use crate::problem::{Problem, Solution, Square};
use crate::search::{Breakdown, CountOfPieces, Engine, Family, Flow, Run, Stop, lock, optimum};

/// Listing more solutions than this would take many minutes.
pub const MAX_LISTED: u64 = 100_000_000;
/// One pass over the solutions draws up to this many samples.
const SAMPLES_PER_LISTING: u64 = 100_000;

fn is_zdd(engine: &dyn Engine) -> bool {
    engine.about().name == Zdd.about().name
}

fn is_auto(engine: &dyn Engine) -> bool {
    engine.about().family == Family::Chooser
}

/// Counts the solutions for each number of pieces.
pub fn by_pieces(engine: &dyn Engine, run: &Run<'_>) -> Flow {
    let problem = run.problem();
    let table = if problem.rules().objective().is_some() || problem.geometry().pieces().is_some() {
        optimum::search(engine, run)?;
        let (count, pieces) = run.count_and_pieces();
        BTreeMap::from_iter(pieces.map(|pieces| (pieces, count)))
    } else if is_zdd(engine) {
        zdd::count(problem, true, run)?.by_pieces
    } else {
        let listed = Mutex::new(BTreeMap::new());
        let tally = |solution: Solution| {
            *lock(&listed).entry(solution.len()).or_insert(0_u64) += 1;
            Ok(())
        };
        let by_layers = if is_auto(engine) {
            zdd::count_alongside(problem, true, run, &|| true, |run| {
                // To build and validate a solution takes about this many nanoseconds.
                let work = 10 * problem.geometry().memberships(problem.rules().list());
                run.list(&Searches, problem, &|solution| {
                    run.count_steps(work).and_then(|()| tally(solution))
                })
            })?
        } else {
            run.list(engine, problem, &tally)?;
            None
        };
        by_layers.map_or_else(
            || {
                lock(&listed)
                    .iter()
                    .map(|(&pieces, &count)| (pieces, count.into()))
                    .collect()
            },
            |totals| totals.by_pieces,
        )
    };
    run.set_count(&table.values().sum());
    run.note().breakdown(Breakdown::ByPieces(
        table
            .into_iter()
            .filter(|(_, count)| *count > 0)
            .map(|(pieces, count)| CountOfPieces { pieces, count })
            .collect(),
    ));
    Ok(())
}

/// Counts, for each square, the solutions that have a piece there.
pub fn by_square(engine: &dyn Engine, run: &Run<'_>) -> Flow {
    let problem = run.problem();
    let size = problem.size();
    let method = Method::choose(engine, "the counts for each square are", run)?;
    let mut counts = vec![Count::default(); size.area()];
    match &method {
        Method::Diagram(diagram) => {
            let open = diagram.by_square(run).map_err(|stop| {
                run.keep_going().map_or(stop, |()| {
                    run.give_up("the counts for each square need more memory; raise --max-memory")
                })
            })?;
            let given = problem
                .queens()
                .iter()
                .map(|&given| (given, diagram.count.clone()));
            open.into_iter()
                .chain(given)
                .for_each(|(square, count)| counts[size.index_of(square)] = count);
        }
        Method::Listing(listing) => {
            let listed = Mutex::new(vec![0_u64; size.area()]);
            listing.each(run, |_, solution| {
                let mut listed = lock(&listed);
                solution
                    .queens()
                    .for_each(|piece| listed[size.index_of(piece)] += 1);
                Ok(())
            })?;
            counts = lock(&listed).iter().map(|&count| count.into()).collect();
        }
    }
    run.set_count(&method.count());
    run.note().breakdown(Breakdown::BySquare(
        counts.chunks(size.cols).map(<[Count]>::to_vec).collect(),
    ));
    Ok(())
}

/// Reports `samples` solutions, each drawn uniformly and independently. The same seed gives the
/// same solutions.
pub fn sample(engine: &dyn Engine, samples: u64, run: &Run<'_>) -> Flow {
    let method = Method::choose(engine, "uniform sampling is", run)?;
    let count = method.count();
    let mut rng = run.options().rng();
    let mut left = if count == 0 { 0 } else { samples };
    while left > 0 {
        let numbers = (0..left.min(SAMPLES_PER_LISTING)).map(|_| random_below(&count, &mut rng));
        match &method {
            Method::Diagram(diagram) => numbers
                .into_iter()
                .try_for_each(|number| run.found(diagram.solution(number)))?,
            Method::Listing(listing) => {
                let numbers = numbers.map(|number| number.saturated()).collect_vec();
                let solutions = listing.pick(&numbers, run)?;
                numbers
                    .iter()
                    .try_for_each(|number| run.found(solutions[number].iter().copied()))?;
            }
        }
        left = left.saturating_sub(SAMPLES_PER_LISTING);
    }
    Ok(())
}

/// Draws numbers with as many bits as the bound, until one is below it. So every number is equally
/// likely.
fn random_below(bound: &Count, rng: &mut fastrand::Rng) -> Count {
    let bits = bound.0.bits();
    loop {
        let digits = (0..bits.div_ceil(32)).map(|_| rng.u32(..)).collect();
        let number = Count(BigUint::new(digits) >> (bits.next_multiple_of(32) - bits));
        if number < *bound {
            return number;
        }
    }
}

enum Method<'a> {
    Diagram(Diagram),
    Listing(Listing<'a>),
}

impl<'a> Method<'a> {
    /// Chooses the method. If neither is feasible, the error message starts with `subject`.
    fn choose(engine: &'a dyn Engine, subject: &str, run: &Run<'_>) -> Result<Self, Stop> {
        let problem = run.problem();
        let out_of_reach =
            |cause: &str| run.give_up(format!("{subject} out of reach, because {cause}"));
        let from_diagram = || {
            run.introduce(&Zdd);
            let diagram = zdd::diagram(problem, run)?;
            run.note().optimum(problem, diagram.optimum);
            Ok(Self::Diagram(diagram))
        };
        if is_zdd(engine) {
            return from_diagram();
        }
        let too_many = format!(
            "there are over {} million solutions to list",
            MAX_LISTED / 1_000_000
        );
        let counted = if more_solutions_than(problem, MAX_LISTED as f64).is_some() {
            None
        } else {
            run.count_up_to(engine, MAX_LISTED)?
        };
        let mut cause = format!("{too_many}. Try a smaller board, or pre-place some pieces");
        if run.engine_name() == Some(Zdd.about().name) {
            match from_diagram().map_err(|stop| (stop, run.take_back_giving_up())) {
                Err((_, Some(reason))) => {
                    cause = format!("{too_many}, and the diagram is too large: {reason}")
                }
                result => return result.map_err(|(stop, _)| stop),
            }
        }
        let count = counted.ok_or_else(|| out_of_reach(&cause))?;
        let best = problem.rules().objective().and(run.count_and_pieces().1);
        Ok(Self::Listing(Listing {
            engine: if is_auto(engine) { &Searches } else { engine },
            problem: problem.with_total(best.map(|best| (best, best))),
            count,
        }))
    }

    fn count(&self) -> Count {
        match self {
            Self::Diagram(diagram) => diagram.count.clone(),
            Self::Listing(listing) => listing.count.into(),
        }
    }
}

/// The solutions of a problem without an objective, whose number is known.
struct Listing<'a> {
    engine: &'a dyn Engine,
    problem: Problem,
    count: u64,
}

impl Listing<'_> {
    /// Calls `each` with every solution and its number, counted from 0. The run fails if the list
    /// disagrees with the count.
    fn each(&self, run: &Run<'_>, each: impl Fn(u64, Solution) -> Flow + Sync) -> Flow {
        let listed = Mutex::new(0);
        if self.count > 0 {
            run.list(self.engine, &self.problem, &|solution| {
                let mut listed = lock(&listed);
                *listed += 1;
                each(*listed - 1, solution)
            })?;
        }
        let listed = *lock(&listed);
        if listed == self.count {
            Ok(())
        } else {
            Err(run.fail(format!(
                "the engine counted {} solutions, but listed {listed}",
                self.count
            )))
        }
    }

    /// The solutions with these numbers.
    fn pick(&self, numbers: &[u64], run: &Run<'_>) -> Result<BTreeMap<u64, Vec<Square>>, Stop> {
        let wanted = numbers
            .iter()
            .copied()
            .sorted_unstable()
            .dedup()
            .collect_vec();
        let picked = Mutex::new(BTreeMap::new());
        let flow = self.each(run, |number, solution| {
            let mut picked = lock(&picked);
            if wanted.get(picked.len()) == Some(&number) {
                picked.insert(number, solution.queens().collect());
            }
            if picked.len() < wanted.len() {
                Ok(())
            } else {
                Err(Stop(()))
            }
        });
        let picked = std::mem::take(&mut *lock(&picked));
        if picked.len() == wanted.len() {
            Ok(picked)
        } else {
            Err(flow.err().unwrap_or(Stop(())))
        }
    }
}
