//! The tables that sum up many rows: over seeds, over a phase transition, and over everything.

use itertools::Itertools;

use super::table::{Cell, Table};
use super::view::heading;
use crate::compare::standing::{self, Standing, VIRTUAL_BEST, quartiles};
use crate::compare::{Comparison, Puzzle, Record, grouped};
use crate::search::Status;

pub(super) fn tables(
    comparison: &Comparison,
    with_totals: bool,
) -> impl DoubleEndedIterator<Item = Table> {
    [seeds(comparison), transition(comparison)]
        .into_iter()
        .chain(with_totals.then(|| totals(comparison)))
}

/// Whether it is over files or seeds, and not only over sizes.
pub(super) fn is_a_set(comparison: &Comparison) -> bool {
    !comparison.results.iter().all(|row| row.subject.is_size())
        || !comparison.results.iter().map(|row| row.seed).all_equal()
}

/// The rows on each board that was named by its size, ascending.
pub(super) fn by_size<'a>(rows: &[&'a Record]) -> Vec<Vec<&'a Record>> {
    let sized = rows.iter().copied().filter(|row| row.subject.is_size());
    grouped(sized.sorted_by_key(|row| row.subject.n), |row| {
        row.subject.n
    })
}

/// The quartiles of the times. One that a run without an answer bears on is only known to be above its figure.
fn time_quartiles(rows: &[&Record]) -> Option<[(f64, bool); 3]> {
    let [once, twice] =
        [1.0, 2.0].map(|penalty| quartiles(rows.iter().map(|row| row.cost(penalty))));
    let (once, twice) = once.zip(twice)?;
    Some([0, 1, 2].map(|index| (once[index], once[index] == twice[index])))
}

/// `None` unless over half of the rows have an answer.
pub(super) fn median_time(rows: &[&Record]) -> Option<f64> {
    let [_, (median, is_exact), _] = time_quartiles(rows)?;
    (is_exact && median.is_finite() && median > 0.0).then_some(median)
}

fn bound((seconds, is_exact): (f64, bool)) -> Cell {
    if is_exact {
        Cell::Seconds(seconds)
    } else {
        Cell::text(format!(">={}", Cell::Seconds(seconds)))
    }
}

fn share(part: usize, whole: usize) -> Cell {
    Cell::text(format!("{part}/{whole}"))
}

fn seeds(comparison: &Comparison) -> Table {
    let mut table = Table::new(
        "Over seeds",
        &[
            ">n",
            "engine",
            ">solved",
            ">lower quartile",
            ">median",
            ">upper quartile",
        ],
    );
    for rows in comparison.by_problem() {
        let (subject, contenders) = (
            &rows[0].subject,
            grouped(rows.iter().copied(), |row| row.label.clone()),
        );
        let mut size = subject.n.map(|n| Cell::Whole(n as u64));
        let line = |rows: &Vec<&Record>| {
            let solved = share(Standing::of("", rows).decided, rows.len());
            let times = time_quartiles(rows)?.map(bound);
            Some(
                [
                    size.take().unwrap_or_default(),
                    Cell::Label(rows[0].label.clone()),
                    solved,
                ]
                .into_iter()
                .chain(times)
                .collect(),
            )
        };
        let title =
            Some(heading(subject)).filter(|title| *title != format!("n = {}", subject.problem));
        table.add(
            title.as_deref(),
            contenders
                .iter()
                .filter(|rows| !rows.iter().map(|row| row.seed).all_equal())
                .filter_map(line),
        );
    }
    table
}

/// Puzzles of one size, by the number of the constraint that varies most among them.
pub(super) struct Transition<'a> {
    pub(super) kind: &'static str,
    pub(super) levels: Vec<Level<'a>>,
}

pub(super) struct Level<'a> {
    pub(super) n: usize,
    pub(super) amount: usize,
    /// The instances that some contender decided, and those of them that have a solution.
    pub(super) decided: usize,
    pub(super) solvable: usize,
    instances: usize,
    pub(super) by_contender: Vec<Vec<&'a Record>>,
}

impl<'a> Transition<'a> {
    /// `None` unless some size has several amounts, and some amount several instances.
    pub(super) fn of(comparison: &'a Comparison) -> Option<Self> {
        type Kind = (&'static str, fn(Puzzle) -> usize);
        let kinds: [Kind; 3] = [
            ("blocks", |puzzle| puzzle.blocks),
            ("queens", |puzzle| puzzle.queens),
            ("diagonals", |puzzle| puzzle.diagonals),
        ];
        let puzzles = comparison
            .results
            .iter()
            .filter_map(|row| Some((row.subject.n?, row.puzzle?, row)))
            .collect_vec();
        let spread = |(_, amount): &Kind| {
            puzzles
                .iter()
                .map(|&(n, puzzle, _)| (n, amount(puzzle)))
                .unique()
                .count()
        };
        let (kind, amount) = kinds.into_iter().max_by_key(spread)?;
        let levels = puzzles
            .iter()
            .map(|&(n, puzzle, row)| ((n, amount(puzzle)), row))
            .into_group_map();
        let level = |((n, amount), rows): ((usize, usize), Vec<&'a Record>)| {
            let instances = grouped(rows.iter().copied(), |row| row.subject.problem.clone());
            let counts = instances
                .iter()
                .filter_map(|rows| rows.iter().filter_map(|row| row.count()).max())
                .collect_vec();
            let (decided, solvable) = (
                counts.len(),
                counts.iter().filter(|&&count| count > 0).count(),
            );
            Level {
                n,
                amount,
                decided,
                solvable,
                instances: instances.len(),
                by_contender: grouped(rows, |row| row.label.clone()),
            }
        };
        let levels = levels
            .into_iter()
            .sorted_by_key(|&(place, _)| place)
            .map(level)
            .collect_vec();
        let varies = !levels.iter().map(|level| level.n).all_unique();
        (varies && levels.iter().any(|level| level.instances > 1)).then_some(Self { kind, levels })
    }
}

fn transition(comparison: &Comparison) -> Table {
    let Some(Transition { kind, levels }) = Transition::of(comparison) else {
        return Table::new("", &[]);
    };
    let mut table = Table::new(
        "Phase transition",
        &[">n", kind, ">solvable", ">undecided", "engine", ">median"],
    );
    table.columns[1].is_numeric = true;
    for levels in levels.chunk_by(|a, b| a.n == b.n) {
        let lines = levels.iter().flat_map(|level| {
            let undecided =
                Some(level.instances - level.decided).filter(|&undecided| undecided > 0);
            let whole = |number: usize| Cell::Whole(number as u64);
            let mut start = [
                whole(level.n),
                whole(level.amount),
                share(level.solvable, level.decided),
                Cell::of(undecided, whole),
            ];
            level.by_contender.iter().map(move |rows| {
                let own = [
                    Cell::Label(rows[0].label.clone()),
                    Cell::of(time_quartiles(rows), |times| bound(times[1])),
                ];
                std::mem::take(&mut start).into_iter().chain(own).collect()
            })
        });
        table.add(None, lines);
    }
    table
}

fn totals(comparison: &Comparison) -> Table {
    let mut table = Table::new(
        "Summary",
        &[
            "engine",
            ">solved",
            ">unsolvable",
            ">timed out",
            ">other",
            ">total time",
            ">PAR-2",
        ],
    );
    let line = |label: &str, rows: &[&Record]| {
        let how_many = |test: &dyn Fn(&Record) -> bool| {
            Cell::Whole(rows.iter().filter(|row| test(row)).count() as u64)
        };
        vec![
            Cell::Label(label.to_owned()),
            how_many(&|row| row.count() > Some(0)),
            how_many(&|row| row.count() == Some(0)),
            how_many(&|row| row.status == Status::Timeout),
            how_many(&|row| !matches!(row.status, Status::Complete | Status::Timeout)),
            Cell::Seconds(rows.iter().map(|row| row.cost(1.0)).sum()),
            Cell::Seconds(Standing::of(label, rows).par2_seconds),
        ]
    };
    table.add(
        None,
        comparison
            .by_contender()
            .iter()
            .map(|rows| line(&rows[0].label, rows)),
    );
    table.add(
        None,
        comparison
            .virtual_best
            .iter()
            .map(|_| line(VIRTUAL_BEST, &standing::winners(&comparison.by_race()))),
    );
    table
}
