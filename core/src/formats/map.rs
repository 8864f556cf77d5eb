//! Reads a variable numbering from a file. Each line is `ROW COL LITERAL...`, counted from 1.

use std::collections::BTreeMap;

use super::text::{InputError, MAX_PROBLEM_BYTES, ParseError, Source};
use crate::problem::{BoardSize, Col, Row, Square};
use crate::sat::{Lit, Numbering};
use crate::words::{is_letter, quoted};

const MAX_N: usize = 1_000;

impl Numbering {
    /// Reads lines of `ROW COL LITERAL...`. The board is the smallest that has all those squares.
    pub fn read(mut source: Source<'_>) -> Result<Self, InputError> {
        let name = source.name().to_owned();
        let (mut entries, mut is_transposed) = (BTreeMap::<Square, Vec<Lit>>::new(), false);
        let mut owners = BTreeMap::new();
        while let Some((number, line)) = source.next_line(MAX_PROBLEM_BYTES)? {
            let parse_error = |message: String| ParseError::at(number, message).in_file(&name);
            let line = line.split(['#', '%']).next().unwrap_or_default();
            let mut words = line
                .split([' ', '\t', ',', ';', ':', '|', '(', ')', '"'])
                .filter(|word| !word.is_empty())
                .peekable();
            let Some(first) = words.peek().map(|word| word.to_lowercase()) else {
                continue;
            };
            if first == "c" || first.starts_with(is_letter) && entries.is_empty() {
                is_transposed |= first.starts_with("col")
                    && words
                        .nth(1)
                        .is_some_and(|word| word.eq_ignore_ascii_case("row"));
                continue;
            }
            let (square, literals) = entry(words, is_transposed).map_err(parse_error)?;
            if let Some(other) = owners
                .insert(literals.clone(), square)
                .filter(|&other| other != square)
            {
                return Err(parse_error(format!(
                    "{square} has the same literals as {other}; correct one of them"
                )));
            }
            if entries
                .insert(square, literals.clone())
                .is_some_and(|earlier| earlier != literals)
            {
                return Err(parse_error(format!(
                    "{square} appears a second time; keep only one line for each square"
                )));
            }
        }
        let n = entries
            .keys()
            .map(|square| square.row.index().max(square.col.index()) + 1)
            .max();
        let n = n.ok_or_else(|| {
            ParseError::general(
                "the map lists no squares; write a line ROW COL LITERAL... for each square",
            )
            .in_file(&name)
        })?;
        Ok(Self::table(n, entries))
    }
}

fn entry<'a>(
    words: impl Iterator<Item = &'a str>,
    is_transposed: bool,
) -> Result<(Square, Vec<Lit>), String> {
    let number = |word: &str| {
        word.parse().map_err(|_| {
            format!(
                "{} is not a whole number; write ROW COL LITERAL...",
                quoted(word)
            )
        })
    };
    let numbers: Vec<i64> = words
        .take(MAX_N + 4)
        .map(number)
        .collect::<Result<_, _>>()?;
    // People who write DIMACS end a line with 0 out of habit.
    let (&[first, second], literals @ [_, ..]) = numbers
        .strip_suffix(&[0])
        .unwrap_or(&numbers)
        .split_first_chunk()
        .unwrap_or((&[0, 0], &[]))
    else {
        return Err(
            "each line needs a row, a column and at least one literal; variables count from 1"
                .to_owned(),
        );
    };
    let [row, col] = if is_transposed {
        [second, first]
    } else {
        [first, second]
    }
    .map(|number| u64::try_from(number).unwrap_or(0));
    let square = Row::from_number(row)
        .zip(Col::from_number(col))
        .map(Square::from)
        .filter(|&square| BoardSize::from(MAX_N).contains(square));
    let square = square.ok_or_else(|| {
        format!("this square is off the board; rows and columns run from 1 to at most {MAX_N}")
    })?;
    if literals.len() > MAX_N {
        return Err(format!(
            "a square can have at most {MAX_N} literals; shorten this line"
        ));
    }
    let literal = |&number: &i64| {
        Lit::from_dimacs(number)
            .ok_or_else(|| format!("{number} is not a valid literal; variables count from 1"))
    };
    Ok((
        square,
        literals.iter().map(literal).collect::<Result<_, _>>()?,
    ))
}
