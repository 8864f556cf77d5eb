//! CSPLib's three formats, which are a small part of Essence':
//!
//! | List     | Holds                                   | Counts from |
//! |----------|-----------------------------------------|-------------|
//! | `blocks` | `[row, col]` of blocked squares         | 1           |
//! | `init`   | `[row, col]` of given queens            | 0           |
//! | `diags`  | `[index, kind]` of excluded diagonals   | 0           |

use std::collections::HashMap;
use std::fmt::{self, Write};

use itertools::Itertools;

use super::grid::has_row_with_a_queen;
use super::text::{Flaw, Text};
use super::tokens::census;
use crate::problem::{Direction, Line, Problem, Square};
use crate::words::{is_letter, quoted};

const NUMBERS: [&str; 2] = ["n", "numdiags"];
const LISTS: [&str; 3] = ["blocks", "init", "diags"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Token<'a> {
    Word(&'a str),
    Is,
    Open,
    Close,
}

/// Commas, semicolons and quotes mean nothing that the brackets do not, so they count as spaces.
fn tokens(line: &str) -> impl Iterator<Item = Token<'_>> {
    let mut rest = line
        .split(['$', '%', '#'])
        .next()
        .and_then(|code| code.split("//").next())
        .unwrap_or_default();
    std::iter::from_fn(move || {
        let is_space = |c: char| c.is_whitespace() || ",;\"'".contains(c);
        rest = rest.trim_start_matches(is_space);
        let (token, length) = match rest.chars().next()? {
            '=' | ':' => (Token::Is, 1),
            '[' | '(' | '{' => (Token::Open, 1),
            ']' | ')' | '}' => (Token::Close, 1),
            _ => {
                let length = rest
                    .find(|c| is_space(c) || "=:[](){}".contains(c))
                    .unwrap_or(rest.len());
                let word = &rest[..length];
                (
                    if word.eq_ignore_ascii_case("be") {
                        Token::Is
                    } else {
                        Token::Word(word)
                    },
                    length,
                )
            }
        };
        rest = &rest[length..];
        Some(token)
    })
}

fn one_of(names: &[&'static str], token: Token<'_>) -> Option<&'static str> {
    let Token::Word(word) = token else {
        return None;
    };
    names
        .iter()
        .copied()
        .find(|name| name.eq_ignore_ascii_case(word))
}

/// Whether the text is in this format beyond doubt. A lone `n = 8` could be a drawn board's title.
pub(super) fn has_list(text: &Text) -> bool {
    let sets_list =
        |(name, is, open)| one_of(&LISTS, name).is_some() && is == Token::Is && open == Token::Open;
    let lets = |line| {
        tokens(line)
            .next()
            .is_some_and(|first| one_of(&["letting"], first).is_some())
    };
    text.lines()
        .any(|(_, line)| lets(line) || tokens(line).tuple_windows().any(sets_list))
}

/// A problem, and apart from it the diagonals to exclude, if there is a list of them.
type ProblemAndDiagonals = (Problem, Option<Vec<Line>>);

/// A pair of numbers and the line on which it starts.
type Pair = (usize, [i64; 2]);

#[derive(Default)]
struct Values {
    numbers: HashMap<&'static str, (usize, i64)>,
    lists: HashMap<&'static str, Vec<Pair>>,
}

pub(super) fn read(text: &Text) -> Result<ProblemAndDiagonals, Flaw> {
    let first = text.lines().find(|(_, line)| starts_statement(line));
    let is_code = |&(number, line): &(usize, &str)| {
        first.is_some_and(|(first, _)| number >= first) && !is_prose(line)
    };
    if let Some((number, line)) = text
        .lines()
        .find(|line| first.is_some() && !is_code(line) && is_data(line.1))
    {
        return Err(Flaw::at(
            number,
            format!(
                "{} is not expected here; a file sets n, and blocks, init or diags, or it is a drawn board",
                quoted(line)
            ),
        ));
    }
    let values = statements(
        &mut text
            .lines()
            .filter(is_code)
            .flat_map(|(number, line)| tokens(line).map(move |token| (number, token))),
    )?;
    values.into_problem(first.is_some_and(|(_, line)| line.trim_start().starts_with(['{', '"'])))
}

/// Whether a line that would be skipped as a title says something about the board.
fn is_data(line: &str) -> bool {
    let (numbers, words) = census(line);
    !line.trim_start().starts_with(['$', '%', '#', '/'])
        && (numbers > words.max(1) || has_row_with_a_queen(line, 4))
}

fn name_of(token: Token<'_>) -> Option<&'static str> {
    one_of(&NUMBERS, token).or(one_of(&LISTS, token))
}

/// Lines before the first of these are a title, or name the language.
fn starts_statement(line: &str) -> bool {
    match tokens(line)
        .skip_while(|&token| token == Token::Open)
        .take(4)
        .collect::<Vec<_>>()[..]
    {
        [first, ..] if one_of(&["letting"], first).is_some() => true,
        [_, Token::Is, Token::Open, ..] => true,
        [first, Token::Is, ..] => name_of(first).is_some(),
        _ => false,
    }
}

/// A line of words that sets nothing and holds no data, such as a footer.
fn is_prose(line: &str) -> bool {
    let is_plain_word = |token| matches!(token, Token::Word(_)) && name_of(token).is_none();
    line.trim_start().starts_with(is_letter)
        && !starts_statement(line)
        && tokens(line).all(is_plain_word)
}

fn statements<'a>(tokens: &mut impl Iterator<Item = (usize, Token<'a>)>) -> Result<Values, Flaw> {
    let mut values = Values::default();
    while let Some((line, token)) = tokens.next() {
        let word = match token {
            Token::Word(word) if !word.eq_ignore_ascii_case("letting") => word,
            // Braces around the whole, as in JSON, are harmless. Any data in them is still refused below.
            _ => continue,
        };
        let Some(name) = name_of(token) else {
            let known = "a file sets n, and blocks, init or diags";
            return Err(Flaw::at(
                line,
                format!("{} is not expected here; {known}", quoted(word)),
            ));
        };
        if !matches!(tokens.next(), Some((_, Token::Is))) {
            return Err(Flaw::at(
                line,
                format!("{name} has no value; write `{name} = ...`"),
            ));
        }
        let is_new = if LISTS.contains(&name) {
            values
                .lists
                .insert(name, list(name, line, tokens)?)
                .is_none()
        } else {
            let value = number(line, tokens.next().map(|(_, token)| token))?;
            values
                .numbers
                .insert(name, (line, value))
                .is_none_or(|(_, earlier)| earlier == value)
        };
        if !is_new {
            return Err(Flaw::at(
                line,
                format!("{name} is set a second time; keep one"),
            ));
        }
    }
    Ok(values)
}

fn number(line: usize, token: Option<Token<'_>>) -> Result<i64, Flaw> {
    let Some(Token::Word(word)) = token else {
        return Err(Flaw::at(line, "a number is missing"));
    };
    let whole = word.strip_suffix(".0").unwrap_or(word);
    whole.parse().map_err(|_| {
        Flaw::at(
            line,
            format!("{} is not a whole number that fits a board", quoted(word)),
        )
    })
}

fn list<'a>(
    name: &str,
    start: usize,
    tokens: &mut impl Iterator<Item = (usize, Token<'a>)>,
) -> Result<Vec<Pair>, Flaw> {
    let not_pairs = |line| {
        Flaw::at(
            line,
            format!("{name} must be a list of pairs, as in [[1,2], [3,4]]"),
        )
    };
    let unclosed = || {
        format!("the list of {name} is not closed; the file may be cut short, or a ']' is missing")
    };
    let mut next = || tokens.next().ok_or_else(|| Flaw::at(start, unclosed()));
    if next()?.1 != Token::Open {
        return Err(not_pairs(start));
    }
    let (mut pairs, mut open): (Vec<Pair>, Option<(usize, Vec<i64>)>) = (Vec::new(), None);
    loop {
        match (next()?, &mut open) {
            // Essence' tools add the index domain to a list: `[1, 2; int(1..2)]`.
            ((_, token), _) if one_of(&["int"], token).is_some() => {
                while next()?.1 != Token::Close {}
            }
            ((line, Token::Open), None) => open = Some((line, Vec::new())),
            ((_, Token::Close), None) => return Ok(pairs),
            ((_, Token::Close), Some((line, numbers))) => {
                pairs.push((*line, numbers[..].try_into().map_err(|_| not_pairs(*line))?));
                open = None;
            }
            ((line, token @ Token::Word(_)), Some((_, numbers))) => {
                numbers.push(number(line, Some(token))?)
            }
            ((line, _), _) => return Err(not_pairs(line)),
        }
    }
}

impl Values {
    fn into_problem(self, is_json: bool) -> Result<ProblemAndDiagonals, Flaw> {
        let Some(&(line, n)) = self.numbers.get("n") else {
            return Err(Flaw::general(match self.lists.is_empty() {
                true => {
                    "no problem found; expected a drawn board (Q, . and #), a square of region labels or a CSPLib file (letting n = 8 ...)"
                }
                false => "the board size is missing; add a line such as `letting n = 8`",
            }));
        };
        let size = usize::try_from(n).map_err(|_| Flaw::at(line, "n must be at least 1"))?;
        let problem = Problem::new(size).map_err(|error| Flaw::at(line, error))?;
        let first_block = if is_json && !self.lists.contains_key("init") {
            self.first_of_json_blocks(n)?
        } else {
            1
        };
        let (queens, blocks) = (
            self.squares("init", 0, n)?,
            self.squares("blocks", first_block, n)?,
        );
        let problem = problem
            .with_queens(queens)
            .and_then(|problem| problem.with_blocks(blocks))
            .map_err(Flaw::general)?;

        let diagonals = self
            .lists
            .get("diags")
            .map(|pairs| pairs.iter().map(|&pair| diagonal(pair, n)).try_collect());
        let diagonals: Option<Vec<Line>> = diagonals.transpose()?;
        let listed = diagonals.as_ref().map_or(0, Vec::len);
        match self.numbers.get("numdiags") {
            Some(&(line, declared)) if declared != listed as i64 => Err(Flaw::at(
                line,
                format!(
                    "numdiags is {declared} but {listed} diagonals are listed; correct it, and use --diagonals to take fewer"
                ),
            )),
            _ => Ok((problem, diagonals)),
        }
    }

    /// CSPLib's blocks count from 1, and those of PyCSP3's JSON from 0.
    fn first_of_json_blocks(&self, n: i64) -> Result<i64, Flaw> {
        let blocks = self.lists.get("blocks").map_or(&[][..], Vec::as_slice);
        let has = |value: i64| blocks.iter().any(|(_, pair)| pair.contains(&value));
        match blocks.first() {
            _ if has(0) => Ok(0),
            Some(&(line, _)) if !has(n) => Err(Flaw::at(
                line,
                "JSON blocks may count from 0 or from 1, and these could do either; write `letting blocks = [...]`, which counts from 1",
            )),
            _ => Ok(1),
        }
    }

    fn squares(&self, name: &str, first: i64, n: i64) -> Result<Vec<Square>, Flaw> {
        let last = first + n - 1;
        let square = |&(line, [row, col]): &Pair| {
            if [row, col]
                .iter()
                .all(|value| (first..=last).contains(value))
            {
                return Ok(Square::at((row - first) as usize, (col - first) as usize));
            }
            let counts = if name == "init" {
                "init counts"
            } else {
                "blocks count"
            };
            Err(Flaw::at(
                line,
                format!("[{row},{col}] is off the board: {counts} from {first} to {last}"),
            ))
        };
        self.lists
            .get(name)
            .into_iter()
            .flatten()
            .map(square)
            .collect()
    }
}

fn diagonal((line, [index, kind]): Pair, n: i64) -> Result<Line, Flaw> {
    let direction = match kind {
        0 => Direction::Falling,
        1 => Direction::Rising,
        _ => {
            return Err(Flaw::at(
                line,
                format!("[{index},{kind}] is no diagonal: its kind must be 0 or 1"),
            ));
        }
    };
    if !(0..2 * n - 1).contains(&index) {
        return Err(Flaw::at(
            line,
            format!(
                "[{index},{kind}] is off the board: diags count from 0 to {}",
                2 * n - 2
            ),
        ));
    }
    Ok(Line {
        direction,
        index: index as usize,
    })
}

/// Any problem, with an excluded diagonal as its squares. Both lists are there even if they are empty.
pub(crate) fn text(problem: &Problem) -> String {
    let blocks = problem
        .blocked_squares()
        .unique()
        .map(|block| format!("[{},{}]", block.row, block.col));
    let queens = problem
        .queens()
        .iter()
        .map(|queen| queen.indices())
        .map(|(row, col)| format!("[{row},{col}]"));
    format!(
        "letting n = {}\nletting init = [{}]\nletting blocks = [{}]\n",
        problem.n(),
        queens.format(","),
        blocks.format(",")
    )
}

pub(crate) fn write_blocked(out: &mut dyn Write, n: usize, blocks: &[Square]) -> fmt::Result {
    let pairs = blocks.iter().format_with(",\n", |block, f| {
        f(&format_args!("[{},{}]", block.row, block.col))
    });
    writeln!(out, "letting n = {n}\nletting blocks = [{pairs}]")
}

pub(crate) fn write_completion(out: &mut dyn Write, n: usize, queens: &[Square]) -> fmt::Result {
    let indices = queens.iter().map(|queen| queen.indices());
    let pairs = indices.format_with(",\n", |(row, col), f| f(&format_args!("[{row},{col}]")));
    writeln!(out, "letting n = {n}\nletting init = [{pairs}]")
}

pub(crate) fn write_diagonals(out: &mut dyn Write, n: usize, diagonals: &[Line]) -> fmt::Result {
    let kind = |line: &Line| u8::from(line.direction == Direction::Rising);
    let pairs = diagonals.iter().format_with(", ", |line, f| {
        f(&format_args!("[{}, {}]", line.index, kind(line)))
    });
    writeln!(
        out,
        "n = {n}\nnumdiags = {}\ndiags = [{pairs}]",
        diagonals.len()
    )
}
