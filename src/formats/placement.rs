//! A placement to be verified: a drawn board, a list of columns, chess squares, or pairs.

use itertools::Itertools;

use super::squares::TypedSquare;
use super::text::{Flaw, InputError, Source, quoted};
use super::{MOST_PROBLEM_BYTES, grid};
use crate::problem::Square;

/// The queens of a placement for a board of size `n`. They may break any rule.
pub(crate) fn read(mut source: Source<'_>, n: usize) -> Result<Vec<Square>, InputError> {
    let lines = source.all_lines(MOST_PROBLEM_BYTES)?;
    parse(&lines, n).map_err(|flaw| flaw.in_file(source.name()))
}

fn parse(lines: &[(usize, String)], n: usize) -> Result<Vec<Square>, Flaw> {
    if let Some(columns) = from_json(lines) {
        return from_columns(&columns?, n);
    }
    let is_digits = |line: &str| !line.contains(|c: char| c.is_ascii_digit() && c > '1');
    let is_drawn = lines.len() <= 4 * n + 100
        && lines.iter().filter(|(_, line)| line.len() >= n.min(4) && is_digits(line)).count() >= 2;
    // A drawn board has a line for each row, so one long list is not searched for one.
    match if lines.len() > 1 || n == 1 { grid::read(lines) } else { Ok(None) } {
        Ok(Some(grid)) if grid.n == n && !(n == 1 && lines.iter().any(|(_, line)| line.trim() == "0")) => {
            Ok(grid.queens)
        }
        Ok(Some(grid)) if grid.n > 1 => {
            Err(Flaw::general(format!("the drawn board has size {}, and the problem {n}", grid.n)))
        }
        Err(flaw) if is_drawn => Err(flaw),
        _ => from_words(lines, n),
    }
}

/// What `solve --format json` prints.
fn from_json(lines: &[(usize, String)]) -> Option<Result<Vec<u64>, Flaw>> {
    #[derive(serde::Deserialize)]
    struct Document {
        solutions: Vec<Vec<u64>>,
    }
    lines.first().filter(|(_, line)| line.trim_start().starts_with('{'))?;
    let document: Document = serde_json::from_str(&lines.iter().map(|(_, line)| line).join("\n")).ok()?;
    let found = document.solutions.len();
    let only = document.solutions.into_iter().exactly_one();
    Some(only.map_err(|_| Flaw::general(format!("it holds {found} solutions; give one"))))
}

fn from_words(lines: &[(usize, String)], n: usize) -> Result<Vec<Square>, Flaw> {
    let mixed = || Flaw::general("it mixes chess squares and numbers; use one of the two");
    let (mut numbers, mut chess, mut widths) = (Vec::new(), Vec::new(), Vec::new());
    let mut brackets = 0;
    for (number, line) in lines {
        let data = line.rsplit([':', '=']).next().unwrap_or_default();
        let words = || {
            data.split(|c: char| c.is_whitespace() || ",;|[](){}\"'".contains(c))
                .filter(|word| !word.is_empty())
        };
        let as_number = |word: &str| word.strip_suffix(".0").unwrap_or(word).parse::<u64>().ok();
        if words().all(|word| as_number(word).is_some()) {
            let before = numbers.len();
            numbers.extend(words().filter_map(as_number));
            widths.extend(Some(numbers.len() - before).filter(|&width| width > 0));
            brackets += data.matches(['[', '(']).count();
        } else if let Some(squares) = words().map(TypedSquare::from_chess).collect::<Option<Vec<_>>>() {
            for square in squares {
                chess.push(square.on_board(n).map_err(|error| Flaw::at(*number, error))?);
            }
        } else {
            let (good, bad): (Vec<&str>, Vec<&str>) = words()
                .partition(|word| as_number(word).is_some() || TypedSquare::from_chess(word).is_some());
            let Some(stranger) = bad.first() else { return Err(mixed()) };
            if good.len() > 2 * bad.len() {
                return Err(Flaw::at(
                    *number,
                    format!("{} is neither a column nor a square; correct it", quoted(stranger)),
                ));
            }
        }
    }

    let one_pair_a_line = widths.len() > 1 && widths.iter().all(|&width| width == 2) && numbers.len() != n;
    let in_pairs = numbers.len().is_multiple_of(2)
        && (one_pair_a_line || brackets > 1 && brackets >= numbers.len() / 2 && brackets < numbers.len());
    match (numbers.is_empty(), chess.is_empty()) {
        (true, true) => {
            Err(Flaw::general("no placement found; give a drawn board, a list of columns, or chess squares"))
        }
        (true, false) => Ok(chess),
        (false, false) => Err(mixed()),
        _ if in_pairs => Ok(counted_from_zero(&numbers, n)?
            .into_iter()
            .tuples()
            .map(|(row, col)| Square::at(row, col))
            .collect()),
        _ if widths.len() > 1 && widths.iter().all(|&width| width == n) => {
            Err(Flaw::general(format!("it holds {} placements; give one", widths.len())))
        }
        _ => from_columns(&numbers, n),
    }
}

fn from_columns(numbers: &[u64], n: usize) -> Result<Vec<Square>, Flaw> {
    Ok(counted_from_zero(numbers, n)?
        .into_iter()
        .enumerate()
        .map(|(row, col)| Square::at(row, col))
        .collect())
}

/// A solution uses the first column and the last, so a 0 or an n tells where it counts from.
fn counted_from_zero(numbers: &[u64], n: usize) -> Result<Vec<usize>, Flaw> {
    let from_zero = numbers.contains(&0);
    if from_zero && numbers.contains(&(n as u64)) {
        return Err(Flaw::general(format!(
            "it has both 0 and {n}; count from 0 to {}, or from 1 to {n}",
            n - 1
        )));
    }
    Ok(numbers
        .iter()
        .map(|number| usize::try_from(number - u64::from(!from_zero)).unwrap_or(usize::MAX))
        .collect())
}
