//! A placement to be verified: a drawn board, a list of columns, chess squares, or pairs.

use itertools::Itertools;

use super::grid;
use super::squares::TypedSquare;
use super::text::MOST_PROBLEM_BYTES;
use super::text::{Flaw, InputError, Source};
use crate::problem::Square;
use crate::words::quoted;

/// The queens of a placement for a board of size `n`. They may break any rule.
pub(crate) fn read(mut source: Source<'_>, n: usize) -> Result<Vec<Square>, InputError> {
    let lines = source.all_lines(MOST_PROBLEM_BYTES)?;
    parse(&lines, n).map_err(|flaw| flaw.in_file(source.name()))
}

fn parse(lines: &[(usize, String)], n: usize) -> Result<Vec<Square>, Flaw> {
    if let Some(columns) = from_json(lines) {
        return from_columns(&columns?, n);
    }
    let is_drawn = || lines.iter().any(|(_, line)| grid::is_row_with_a_queen(line, n));
    // A drawn board has a line for each row, so one long list is not searched for one.
    match if lines.len() > 1 || n == 1 { grid::read(lines) } else { Ok(None) } {
        Ok(Some(grid)) if grid.is_blank => from_words(lines, n),
        Ok(Some(grid)) if grid.n == n && !(n == 1 && lines.iter().any(|(_, line)| line.trim() == "0")) => {
            Ok(grid.queens)
        }
        // A few lines of a long list, such as `10,1` and `11,0`, can form a small board by chance.
        Ok(Some(grid)) if grid.n > 1 && (2 * grid.n >= n || lines.len() < n || is_drawn()) => {
            Err(Flaw::general(format!("the drawn board has size {}, and the problem {n}", grid.n)))
        }
        // The labels of a flawed drawing must not pass for a list of columns.
        Err(flaw) if is_drawn() => Err(flaw),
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

/// Also as spreadsheets and NumPy write whole numbers: `2.00`, `2E+00`. But `1.000` may be a thousand.
fn as_number(word: &str) -> Option<u64> {
    word.parse().ok().or_else(|| {
        let is_unclear = word.split_once('.').is_some_and(|(_, decimals)| matches!(decimals, "" | "000"));
        let value: f64 = word.parse().ok()?;
        (!is_unclear && value >= 0.0 && value.fract() == 0.0).then_some(value as u64)
    })
}

/// The size in a line such as `n = 8` or `Board size: 8`.
fn stated_size(line: &str) -> Option<u64> {
    let (label, value) = line.split_once([':', '='])?;
    let name = label.split_whitespace().next_back()?;
    ["n", "size"].iter().find(|known| name.eq_ignore_ascii_case(known))?;
    value.trim_matches(|c: char| c.is_whitespace() || ",;".contains(c)).parse().ok()
}

/// The numbers of a file, and how they are laid out.
#[derive(Default)]
struct Numbers {
    values: Vec<u64>,
    /// Each line that has any, and how many.
    widths: Vec<(usize, usize)>,
    brackets: usize,
}

fn from_words(lines: &[(usize, String)], n: usize) -> Result<Vec<Square>, Flaw> {
    let mixed = || Flaw::general("it mixes chess squares and numbers; use one of the two");
    let (mut numbers, mut chess) = (Numbers::default(), Vec::new());
    // A line with both text and a number is a caption, unless it stands amid the data.
    let mut flaw_if_more_follows = None;
    for (number, line) in lines {
        match stated_size(line) {
            Some(size) if size == n as u64 => continue,
            Some(size) => {
                return Err(Flaw::at(*number, format!("it is for size {size}, and the problem has {n}")));
            }
            None => {}
        }
        let data = line.rsplit([':', '=']).next().unwrap_or_default();
        let words = || {
            data.split(|c: char| c.is_whitespace() || ",;|[](){}\"'".contains(c))
                .filter(|word| !word.is_empty())
        };
        let before = numbers.values.len() + chess.len();
        if let Some(values) = words().map(as_number).collect::<Option<Vec<_>>>() {
            numbers.widths.extend((!values.is_empty()).then_some((*number, values.len())));
            numbers.values.extend(values);
            numbers.brackets += data.matches(['[', '(']).count();
        } else if let Some(squares) = words().map(TypedSquare::from_chess).collect::<Option<Vec<_>>>() {
            for square in squares {
                chess.push(square.on_board(n).map_err(|error| Flaw::at(*number, error))?);
            }
        } else {
            let (good, bad): (Vec<&str>, Vec<&str>) = words()
                .partition(|word| as_number(word).is_some() || TypedSquare::from_chess(word).is_some());
            let stranger = quoted(bad.first().ok_or_else(mixed)?);
            let flaw = Flaw::at(*number, format!("{stranger} is neither a column nor a square; correct it"));
            if good.len() > 2 * bad.len() {
                return Err(flaw);
            }
            if !good.is_empty() && (1..n).contains(&before) {
                flaw_if_more_follows.get_or_insert(flaw);
            }
        }
        if let Some(flaw) = flaw_if_more_follows.take_if(|_| numbers.values.len() + chess.len() > before) {
            return Err(flaw);
        }
    }
    match (numbers.values.is_empty(), chess.is_empty()) {
        (true, true) => {
            Err(Flaw::general("no placement found; give a drawn board, a list of columns, or chess squares"))
        }
        (true, false) => Ok(chess),
        (false, false) => Err(mixed()),
        (false, true) => from_numbers(&numbers, n),
    }
}

fn from_numbers(numbers: &Numbers, n: usize) -> Result<Vec<Square>, Flaw> {
    let (values, widths) = match (&numbers.values[..], &numbers.widths[..]) {
        // The size may stand alone on the first line.
        ([size, values @ ..], [(_, 1), widths @ ..])
            if *size == n as u64 && values.len() >= n && widths.iter().all(|&(_, width)| width > 1) =>
        {
            (values, widths)
        }
        whole => whole,
    };
    let lines_of = |wanted: usize| widths.iter().filter(|&&(_, width)| width == wanted).count();
    let one_pair_a_line = lines_of(2) > (widths.len() / 2).max(1) && values.len() != n;
    if one_pair_a_line && let Some(&(line, _)) = widths.iter().find(|&&(_, width)| width != 2) {
        return Err(Flaw::at(line, "the other lines are pairs; give a row and a column here too"));
    }
    let in_brackets = values.len().is_multiple_of(2)
        && ((values.len() / 2).max(2)..values.len()).contains(&numbers.brackets);
    if one_pair_a_line || in_brackets {
        let pairs = counted_from_zero(values, n)?.into_iter().tuples();
        Ok(pairs.map(|(row, col)| Square::at(row, col)).collect())
    } else if widths.len() > 1 && lines_of(n) == widths.len() {
        Err(Flaw::general(format!("it holds {} placements; give one", widths.len())))
    } else {
        from_columns(values, n)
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
