//! The address by which puzz.link and its mirrors share a Star Battle puzzle. Nothing is fetched.
//!
//! After `?starbattle/` come the width, the height, the stars and the borders. Each digit of the
//! borders is in base 32, and holds five bits, the highest first. The first digits say which
//! squares have a border on their right, row by row. The others say which have one below.

use super::regions::Puzzle;
use super::skipped::Skipped;
use super::text::{ParseError, Text};
use super::tokens::is_comment;
use crate::problem::{MAX_N_UNDER_RULES as MAX_N, Problem};

const MARKS: [&str; 2] = ["?starbattle/", "?starbattle_edit/"];

/// What follows the kind of puzzle, if the text has such an address.
pub(crate) fn data_in(text: &str) -> Option<&str> {
    let (_, rest) = MARKS.iter().find_map(|mark| text.split_once(mark))?;
    rest.split(|sign: char| !sign.is_ascii_alphanumeric() && sign != '/')
        .next()
}

/// `None` unless the file has an address outside its comments.
pub(super) fn read(text: &Text) -> Result<Option<Puzzle>, ParseError> {
    let lines = || text.lines().filter(|(_, words)| !is_comment(words));
    let Some((line, data)) = lines().find_map(|(line, words)| Some((line, data_in(words)?))) else {
        return Ok(None);
    };
    let mut skipped = Skipped::default();
    for (other, words) in
        lines().filter(|&(other, words)| other != line && words.contains(char::is_alphanumeric))
    {
        if data_in(words).is_some() || !words.contains(char::is_alphabetic) {
            return Err(ParseError::at(
                other,
                "this text is in the same file as the address of a puzzle; put only one puzzle in \
                 a file",
            ));
        }
        skipped.add(other, "a title", words);
    }
    let (problem, stars) = decode(data).map_err(|message| ParseError::at(line, message))?;
    Ok(Some(Puzzle {
        problem,
        stars: Some((stars, line)),
        skipped,
    }))
}

fn decode(data: &str) -> Result<(Problem, usize), String> {
    let damaged =
        || "this address is incomplete or damaged; copy the whole address again".to_owned();
    let [width, height, stars, digits] =
        data.trim_end_matches('/').split('/').collect::<Vec<_>>()[..]
    else {
        return Err(damaged());
    };
    let (Ok(n @ 1..=MAX_N), Ok(stars), true) =
        (width.parse::<usize>(), stars.parse(), width == height)
    else {
        return Err(format!(
            "the puzzle at this address is not supported; it must be square, with at most \
             {MAX_N} rows"
        ));
    };
    let digits: Vec<u32> = digits
        .chars()
        .map(|digit| digit.to_digit(32))
        .collect::<Option<_>>()
        .ok_or_else(damaged)?;
    let half = (n * (n - 1)).div_ceil(5);
    if digits.len() != 2 * half {
        return Err(damaged());
    }
    let has_border =
        |first_digit: usize, bit: usize| digits[first_digit + bit / 5] >> (4 - bit % 5) & 1 == 1;
    let is_open_right = |row: usize, col: usize| col + 1 < n && !has_border(0, row * (n - 1) + col);
    let is_open_below = |row: usize, col: usize| row + 1 < n && !has_border(half, row * n + col);

    let mut labels = vec![vec![String::new(); n]; n];
    let mut regions = 0;
    for start in 0..n * n {
        let mut waiting = vec![(start / n, start % n)];
        regions += usize::from(labels[start / n][start % n].is_empty());
        while let Some((row, col)) = waiting.pop() {
            if labels[row][col].is_empty() {
                labels[row][col] = if n <= 26 && regions <= 26 {
                    char::from(b'@' + regions as u8).to_string()
                } else {
                    regions.to_string()
                };
                waiting.extend(is_open_right(row, col).then_some((row, col + 1)));
                waiting.extend(is_open_below(row, col).then_some((row + 1, col)));
                waiting.extend(
                    col.checked_sub(1)
                        .map(|left| (row, left))
                        .filter(|&(row, left)| is_open_right(row, left)),
                );
                waiting.extend(
                    row.checked_sub(1)
                        .map(|above| (above, col))
                        .filter(|&(above, col)| is_open_below(above, col)),
                );
            }
        }
    }
    Ok((
        Problem::of_regions(&labels).map_err(|error| error.to_string())?,
        stars,
    ))
}
