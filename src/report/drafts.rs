//! Which plots a comparison has, and their points.

use itertools::Itertools;

use super::figures::{duration, grouped};
use super::overview::{Level, Transition, by_size, is_a_set, median_time};
use super::plot::{Draft, Point, Scale, Style};
use super::view::heading;
use crate::compare::{self, Comparison, Record};
use crate::search::Status;
use crate::words::printable;

/// The plots of a comparison. One that it has no data for has no points.
pub(super) fn plots(comparison: &Comparison) -> Vec<Draft> {
    let contenders = comparison.by_contender();
    let transition = Transition::of(comparison)
        .into_iter()
        .flat_map(|transition| phase_transition(&transition));
    let others = [
        times(&contenders),
        formulas(comparison),
        instances(&contenders),
    ]
    .into_iter()
    .chain(scatter(comparison));
    transition.chain(others).collect()
}

/// The median time of the rows, or the limit if they timed out.
fn timed(x: usize, place: &str, rows: &[&Record]) -> Option<Point> {
    let limit = || {
        rows.iter()
            .find(|row| row.status == Status::Timeout)
            .map(|row| row.cost(1.0))
            .filter(|limit| limit.is_finite() && *limit > 0.0)
    };
    let (y, is_timeout) = median_time(rows)
        .map(|time| (time, false))
        .or_else(|| Some((limit()?, true)))?;
    let tip = format!(
        "{place}: {}{}",
        if is_timeout { "timed out after " } else { "" },
        duration(y)
    );
    Some(Point {
        x: x as f64,
        y,
        is_timeout,
        tip,
    })
}

fn against_size(title: &str, y: (&str, Scale), series: Vec<(String, Vec<Point>)>) -> Draft {
    let sizes = series
        .iter()
        .flat_map(|(_, points)| points)
        .map(|point| point.x)
        .minmax()
        .into_option();
    let x = match sizes
        .is_some_and(|(least, most)| least > 0.0 && most >= 100.0 && most >= 30.0 * least)
    {
        true => ("board size n (log scale)".to_owned(), Scale::Amount),
        false => ("board size n".to_owned(), Scale::Whole),
    };
    Draft {
        title: title.to_owned(),
        x,
        y: (y.0.to_owned(), y.1),
        style: Style::Lines,
        series,
    }
}

fn times(contenders: &[Vec<&Record>]) -> Draft {
    let point = |rows: Vec<&Record>| {
        rows[0]
            .subject
            .n
            .and_then(|n| timed(n, &format!("n = {n}"), &rows))
    };
    let series = contenders.iter().map(|rows| {
        (
            rows[0].label.clone(),
            by_size(rows).into_iter().filter_map(point).collect(),
        )
    });
    against_size(
        "Time against board size",
        ("median time (log scale)", Scale::Seconds),
        series.collect(),
    )
}

fn formulas(comparison: &Comparison) -> Draft {
    let rows = comparison
        .results
        .iter()
        .filter(|row| row.clauses > Some(0))
        .collect_vec();
    let names_model = !rows.iter().filter_map(|row| row.model()).all_equal();
    let names_rules = !rows
        .iter()
        .map(|row| &row.subject.rules_fingerprint)
        .all_equal();
    let name = |row: &Record| {
        [
            row.model().filter(|_| names_model),
            row.encoding(),
            row.cardinality(),
            row.encoder.as_deref(),
            names_rules.then_some(row.subject.variant.as_str()),
        ]
        .into_iter()
        .flatten()
        .join("/")
    };
    let point = |rows: Vec<&Record>| {
        let (n, clauses) = rows[0].subject.n.zip(rows[0].clauses)?;
        Some(Point {
            x: n as f64,
            y: clauses as f64,
            is_timeout: false,
            tip: format!("n = {n}: {} clauses", grouped(clauses)),
        })
    };
    let kinds = compare::grouped(rows.iter().copied(), |row| {
        (name(row), row.subject.rules_fingerprint.clone())
    });
    let series = kinds.iter().filter(|_| kinds.len() > 1).map(|rows| {
        (
            name(rows[0]),
            by_size(rows).into_iter().filter_map(point).collect(),
        )
    });
    against_size(
        "CNF size against board size",
        ("clauses (log scale)", Scale::Amount),
        series.collect(),
    )
}

fn instances(contenders: &[Vec<&Record>]) -> Draft {
    const MOST_NAMED: usize = 20;
    let decided = |rows: &Vec<&Record>| {
        let files = || rows.iter().filter(|row| !row.subject.is_size());
        let times = files()
            .filter_map(|row| Some((row.time()?, &row.subject)))
            .sorted_by(|a, b| a.0.total_cmp(&b.0));
        let point = |(rank, (time, subject))| Point {
            x: time,
            y: f64::from(rank),
            is_timeout: false,
            tip: format!("{}: {}", printable(&heading(subject)), duration(time)),
        };
        let (mut points, timeouts) = (
            (1_u32..).zip(times).map(point).collect_vec(),
            files().filter(|row| row.status == Status::Timeout),
        );
        if let Some(limit) = timeouts
            .clone()
            .find_map(|row| row.timeout_seconds)
            .filter(|&limit| limit > 0.0)
        {
            let names = timeouts
                .clone()
                .take(MOST_NAMED)
                .map(|row| printable(&row.subject.problem))
                .chain(timeouts.skip(MOST_NAMED).take(1).map(|_| "…".to_owned()));
            points.push(Point {
                x: limit,
                y: points.len() as f64,
                is_timeout: true,
                tip: format!("timed out on {}", names.format(", ")),
            });
        }
        (rows[0].label.clone(), points)
    };
    Draft {
        title: "Instances solved against time".to_owned(),
        x: (
            "time for each instance (log scale)".to_owned(),
            Scale::Seconds,
        ),
        y: ("instances solved or refuted".to_owned(), Scale::Whole),
        style: Style::Staircase,
        series: contenders.iter().map(decided).collect(),
    }
}

fn phase_transition(Transition { kind, levels }: &Transition<'_>) -> [Draft; 2] {
    let sizes = levels.chunk_by(|a, b| a.n == b.n).collect_vec();
    let solvable = |level: &Level<'_>| {
        let tip = format!(
            "{} {kind}: {} of {}",
            level.amount, level.solvable, level.decided
        );
        (level.decided > 0).then(|| Point {
            x: level.amount as f64,
            y: 100.0 * level.solvable as f64 / level.decided as f64,
            is_timeout: false,
            tip,
        })
    };
    let shares = sizes.iter().map(|levels| {
        (
            format!("n = {}", levels[0].n),
            levels.iter().filter_map(solvable).collect(),
        )
    });
    let mut times: Vec<(String, Vec<Point>)> = Vec::new();
    for (level, rows) in levels
        .iter()
        .flat_map(|level| level.by_contender.iter().map(move |rows| (level, rows)))
    {
        let label = if sizes.len() > 1 {
            format!("{}, n = {}", rows[0].label, level.n)
        } else {
            rows[0].label.clone()
        };
        let point = timed(level.amount, &format!("{} {kind}", level.amount), rows);
        match times.iter_mut().find(|(known, _)| *known == label) {
            Some((_, points)) => points.extend(point),
            None => times.push((label, Vec::from_iter(point))),
        }
    }
    let draft = |title: &str, y: &str, scale, series| Draft {
        title: format!("{title} against {kind}"),
        x: (format!("number of {kind}"), Scale::Whole),
        y: (y.to_owned(), scale),
        style: Style::Lines,
        series,
    };
    [
        draft(
            "Share solvable",
            "solvable, of those decided",
            Scale::Percent,
            shares.collect(),
        ),
        draft("Time", "median time (log scale)", Scale::Seconds, times),
    ]
}

/// The two contenders with the best PAR-2, with a point for each instance and seed.
fn scatter(comparison: &Comparison) -> Option<Draft> {
    if !is_a_set(comparison) {
        return None;
    }
    let best_first = comparison
        .summary
        .iter()
        .sorted_by(|a, b| a.par2_seconds.total_cmp(&b.par2_seconds));
    let (first, second) = best_first
        .map(|standing| &standing.contender)
        .next_tuple()?;
    let mut series =
        ["solvable", "unsolvable", "undecided"].map(|kind| (kind.to_owned(), Vec::new()));
    for race in comparison.by_race() {
        let [Some(a), Some(b)] =
            [first, second].map(|label| race.iter().find(|row| row.label == *label))
        else {
            continue;
        };
        let (x, y, seed) = (
            a.cost(1.0),
            b.cost(1.0),
            a.seed
                .map(|seed| format!(", seed {seed}"))
                .unwrap_or_default(),
        );
        let tip = format!(
            "{}{seed}: {} and {}",
            printable(&heading(&a.subject)),
            duration(x),
            duration(y)
        );
        let point = Point {
            x,
            y,
            is_timeout: a.count().and(b.count()).is_none(),
            tip,
        };
        let kind = a
            .count()
            .or(b.count())
            .map_or(2, |count| usize::from(count == 0));
        series[kind].1.extend(
            [x, y]
                .iter()
                .all(|time| time.is_finite() && *time > 0.0)
                .then_some(point),
        );
    }
    let axis = |label: &String| (label.clone(), Scale::Seconds);
    (series.iter().map(|(_, points)| points.len()).sum::<usize>() > 1).then(|| Draft {
        title: "One contender against another".to_owned(),
        x: axis(first),
        y: axis(second),
        style: Style::Scatter,
        series: series.into(),
    })
}
