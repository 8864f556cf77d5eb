//! CSPLib's three formats, which are a small part of Essence':
//!
//! | List     | Holds                                   | Counts from |
//! |----------|-----------------------------------------|-------------|
//! | `blocks` | `[row, col]` of blocked squares         | 1           |
//! | `init`   | `[row, col]` of pre-placed queens            | 0           |
//! | `diags`  | `[index, kind]` of excluded diagonals   | 0           |
//!
//! The data that `export` writes for MiniZinc and ASP are read here too. They have `given` and
//! `blocked`, which count from 1, and may have `width`, `wall`, `region` and `stars`.

use std::collections::HashMap;
use std::fmt::{self, Write};

use itertools::Itertools;

use super::drawn_board::is_board_sign;
use super::language::data::{self, Value};
use super::regions::Puzzle;
use super::skipped::Skipped;
use super::text::{ParseError, Text};
use super::tokens::{TokenKind, Tokens, census, is_comment};
use crate::problem::{Direction, Line, Piece, Problem, Square};
use crate::words::{is_letter, quoted};

const NUMBERS: [&str; 5] = ["n", "numdiags", "size", "stars", "width"];
/// The first six mark a file as being in this format. A JSON file of regions may have the last one
/// too.
const LISTS: [&str; 7] = [
    "blocks", "init", "diags", "given", "blocked", "wall", "region",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Token<'a> {
    Word(&'a str),
    Is,
    Open,
    Close,
}

fn tokens(line: &str) -> impl Iterator<Item = Token<'_>> {
    Tokens::new(0, line.split(['$', '#']).next().unwrap_or_default()).map(|token| {
        match token.kind {
            _ if token.is_word(&["be"]) => Token::Is,
            TokenKind::Is => Token::Is,
            TokenKind::Open => Token::Open,
            TokenKind::Close => Token::Close,
            TokenKind::Number(_) | TokenKind::Word | TokenKind::Odd => Token::Word(token.text),
        }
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

/// Whether the text is certainly in this format. A single `n = 8` could also be the title of a
/// drawn board.
pub(super) fn has_list(text: &Text) -> bool {
    let sets_list = |(name, is, open)| {
        one_of(&LISTS[..6], name).is_some() && is == Token::Is && open == Token::Open
    };
    let lets = |line| {
        tokens(line)
            .next()
            .is_some_and(|first| one_of(&["letting"], first).is_some())
    };
    // A caption such as `blocked: (3,1)` does not set a list.
    let may_set = |line: &str| {
        line.contains('[')
            || line.contains('=') && line.contains(['(', '{'])
            || line.to_ascii_lowercase().contains("letting")
    };
    let lines = text
        .lines()
        .filter(|(_, line)| may_set(line) || line.starts_with("size("));
    { lines }.any(|(_, line)| {
        lets(line) || line.starts_with("size(") || tokens(line).tuple_windows().any(sets_list)
    })
}

/// A problem, and separately the diagonals to exclude, if the file lists any.
type ProblemAndDiagonals = (Puzzle, Option<Vec<Line>>);

/// A pair of numbers and the line on which it starts.
type Pair = (usize, [i64; 2]);

#[derive(Default)]
struct Values {
    numbers: HashMap<&'static str, (usize, i64)>,
    lists: HashMap<&'static str, Vec<Pair>>,
    /// The region of each square, row by row.
    regions: Vec<i64>,
    skipped: Skipped,
}

pub(super) fn read(text: &Text) -> Result<ProblemAndDiagonals, ParseError> {
    let first = text.lines().find(|(_, line)| starts_statement(line));
    let is_code = |&(number, line): &(usize, &str)| {
        first.is_some_and(|(first, _)| number >= first) && !is_prose(line)
    };
    if let Some((number, line)) = text
        .lines()
        .find(|line| first.is_some() && !is_code(line) && is_data(line.1))
    {
        return Err(ParseError::at(
            number,
            format!(
                "{} is not expected here; a problem file must be a drawn board, or must set n and \
                 then blocks, init or diags",
                quoted(line)
            ),
        ));
    }
    let mut values = statements(
        &mut text
            .lines()
            .filter(is_code)
            .flat_map(|(number, line)| tokens(line).map(move |token| (number, token))),
    )?;
    for (number, line) in text
        .lines()
        .filter(|line| !is_code(line) && !is_comment(line.1) && line.1.contains(is_letter))
    {
        // Essence' files start by naming their language.
        if !line.starts_with("language ") {
            values.skipped.add(number, "a title", line);
        }
    }
    values.into_problem(first.is_some_and(|(_, line)| line.trim_start().starts_with(['{', '"'])))
}

/// Whether a line that would be skipped as a title says something about the board.
fn is_data(line: &str) -> bool {
    let (numbers, words) = census(line);
    let signs = || line.chars().filter(|sign| !" \t,;|".contains(*sign));
    let is_drawn = signs().all(|sign| is_board_sign(sign, Piece::Queen)) && !signs().all_equal();
    !is_comment(line) && (numbers > words || is_drawn)
}

fn name_of(token: Token<'_>) -> Option<&'static str> {
    one_of(&NUMBERS, token).or(one_of(&LISTS, token))
}

/// Whether the line starts a statement. The lines before the first statement are a title, or name
/// the language.
fn starts_statement(line: &str) -> bool {
    match tokens(line)
        .skip_while(|&token| token == Token::Open)
        .take(4)
        .collect::<Vec<_>>()[..]
    {
        [first, ..] if one_of(&["letting"], first).is_some() => true,
        [_, Token::Is, Token::Open, ..] => true,
        [first, Token::Open, ..] => name_of(first).is_some() && line.trim_end().ends_with(")."),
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

fn statements<'a>(
    tokens: &mut impl Iterator<Item = (usize, Token<'a>)>,
) -> Result<Values, ParseError> {
    let mut values = Values::default();
    while let Some((line, token)) = tokens.next() {
        let word = match token {
            Token::Word(word) if !word.eq_ignore_ascii_case("letting") => word,
            // Braces around the whole text, as in JSON, are harmless. Any data in them is still
            // rejected below.
            _ => continue,
        };
        let Some(name) = name_of(token) else {
            let known = "a problem file sets n, and then blocks, init or diags";
            return Err(ParseError::at(
                line,
                format!("{} is not expected here; {known}", quoted(word)),
            ));
        };
        match tokens.next() {
            Some((_, Token::Is)) => {}
            Some((_, Token::Open)) => {
                values.add_fact(name, line, &numbers_until_closed(name, line, None, tokens)?)?;
                continue;
            }
            _ => {
                return Err(ParseError::at(
                    line,
                    format!("{name} has no value; write `{name} = ...`"),
                ));
            }
        }
        let is_new = if name == "region" {
            let numbers = bracketed(name, line, None, tokens)?
                .into_iter()
                .map(|(_, number)| number);
            std::mem::replace(&mut values.regions, numbers.collect()).is_empty()
        } else if LISTS.contains(&name) {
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
            return Err(ParseError::at(
                line,
                format!("{name} is set a second time; remove one of the two"),
            ));
        }
    }
    Ok(values)
}

fn number(line: usize, token: Option<Token<'_>>) -> Result<i64, ParseError> {
    let Some(Token::Word(word)) = token else {
        return Err(ParseError::at(line, "a number is missing here; add it"));
    };
    let whole = word.strip_suffix(".0").unwrap_or(word);
    whole.parse().map_err(|_| {
        ParseError::at(
            line,
            format!(
                "{} is not a valid size, row or column; write a whole number that fits the board",
                quoted(word)
            ),
        )
    })
}

fn not_pairs(name: &str, line: usize) -> ParseError {
    ParseError::at(
        line,
        format!("{name} must be a list of pairs, as in [[1,2], [3,4]]"),
    )
}

fn list<'a>(
    name: &str,
    start: usize,
    tokens: &mut impl Iterator<Item = (usize, Token<'a>)>,
) -> Result<Vec<Pair>, ParseError> {
    let numbers = bracketed(name, start, Some(2), tokens)?;
    if !numbers.len().is_multiple_of(2) {
        return Err(not_pairs(name, start));
    }
    Ok(numbers
        .into_iter()
        .tuples()
        .map(|((line, first), (_, second))| (line, [first, second]))
        .collect())
}

fn bracketed<'a>(
    name: &str,
    start: usize,
    row_length: Option<usize>,
    tokens: &mut impl Iterator<Item = (usize, Token<'a>)>,
) -> Result<Vec<(usize, i64)>, ParseError> {
    match tokens.next() {
        Some((_, Token::Open)) => numbers_until_closed(name, start, row_length, tokens),
        _ => Err(not_pairs(name, start)),
    }
}

/// The numbers of a list whose bracket is open, each with its line. Its rows may have brackets of
/// their own.
fn numbers_until_closed<'a>(
    name: &str,
    start: usize,
    row_length: Option<usize>,
    tokens: &mut impl Iterator<Item = (usize, Token<'a>)>,
) -> Result<Vec<(usize, i64)>, ParseError> {
    let unclosed = || {
        format!(
            "the list of {name} is not closed; add the missing ']', or check whether the file is \
             complete"
        )
    };
    let mut next = || {
        tokens
            .next()
            .ok_or_else(|| ParseError::at(start, unclosed()))
    };
    // MiniZinc separates rows with bars, which are not tokens. In CSPLib's lists, every pair has
    // brackets.
    let needs_rows = LISTS[..3].contains(&name);
    let mut numbers = Vec::new();
    let mut row_start = None;
    loop {
        match (next()?, row_start) {
            // Essence' tools add the index domain to a list: `[1, 2; int(1..2)]`.
            ((_, token), _) if one_of(&["int"], token).is_some() => {
                while next()?.1 != Token::Close {}
            }
            ((_, Token::Open), None) => row_start = Some(numbers.len()),
            ((_, Token::Close), None) => return Ok(numbers),
            ((_, Token::Close), Some(first))
                if row_length.is_none_or(|length| first + length == numbers.len()) =>
            {
                row_start = None
            }
            ((line, token @ Token::Word(_)), _) if row_start.is_some() || !needs_rows => {
                numbers.push((line, number(line, Some(token))?))
            }
            ((line, _), _) => return Err(not_pairs(name, line)),
        }
    }
}

impl Values {
    /// Adds a fact of ASP, such as `given(1,2).`
    fn add_fact(
        &mut self,
        name: &'static str,
        line: usize,
        arguments: &[(usize, i64)],
    ) -> Result<(), ParseError> {
        let size = self.numbers.get("size").map_or(0, |&(_, size)| size);
        let is_next_square = |row: i64, col: i64| {
            size > 0
                && [row, col]
                    == [
                        self.regions.len() as i64 / size + 1,
                        self.regions.len() as i64 % size + 1,
                    ]
        };
        match (name, arguments) {
            ("size" | "stars" | "width", &[value]) if !self.numbers.contains_key(name) => {
                _ = self.numbers.insert(name, value)
            }
            ("given" | "blocked" | "wall", &[(_, row), (_, col)]) => {
                self.lists.entry(name).or_default().push((line, [row, col]))
            }
            ("region", &[(_, row), (_, col), (_, region)]) if is_next_square(row, col) => {
                self.regions.push(region)
            }
            _ => {
                return Err(ParseError::at(
                    line,
                    "this fact is not expected; write size(N), width(W), given(R,C), blocked(R,C), wall(R,C), stars(K), and region(R,C,K) row by row",
                ));
            }
        }
        Ok(())
    }

    fn into_problem(self, is_json: bool) -> Result<ProblemAndDiagonals, ParseError> {
        let sizes = ["n", "size"].map(|name| self.numbers.get(name));
        let Ok(&(line, n)) = sizes
            .into_iter()
            .flatten()
            .unique_by(|(_, size)| size)
            .exactly_one()
        else {
            return Err(ParseError::general(if self.lists.is_empty() {
                "the file contains no problem; write a drawn board (Q, . and #), a grid of \
                 region labels, or a CSPLib file (letting n = 8 ...)"
            } else {
                "the board size is missing or is set twice; write exactly one line such as \
                 `letting n = 8`"
            }));
        };
        let size = usize::try_from(n).map_err(|_| ParseError::at(line, "n must be at least 1"))?;
        let &(line, width) = self.numbers.get("width").unwrap_or(&(line, n));
        let cols =
            usize::try_from(width).map_err(|_| ParseError::at(line, "width must be at least 1"))?;
        let mut problem =
            Problem::rectangle(size, cols).map_err(|error| ParseError::at(line, error))?;
        if width != n && (!self.regions.is_empty() || self.lists.contains_key("diags")) {
            return Err(ParseError::at(
                line,
                "regions and diags need a square board; make width equal to n, or leave it out",
            ));
        }
        if !self.regions.is_empty() {
            let rows = self
                .regions
                .chunks(size)
                .map(|row| row.iter().map(i64::to_string).collect_vec());
            problem = Problem::of_regions(&rows.collect_vec()).map_err(ParseError::general)?;
        }
        if let Some(name) = ["given", "blocked", "wall"]
            .into_iter()
            .find(|name| is_json && self.lists.contains_key(name))
        {
            return Err(ParseError::general(format!(
                "in JSON, {name} may count from 0 or from 1; write `letting {name} = [...]`, which counts from 1"
            )));
        }
        let stars = self
            .numbers
            .get("stars")
            .map(|&(line, stars)| (usize::try_from(stars).unwrap_or(0), line));
        let first_block = if is_json && !self.lists.contains_key("init") {
            self.first_of_json_blocks([n, width])?
        } else {
            1
        };
        let squares = |name, first| self.squares(name, first, [n, width]);
        let queens = [squares("init", 0)?, squares("given", 1)?].concat();
        let blocks = [squares("blocks", first_block)?, squares("blocked", 1)?].concat();
        let problem = problem
            .with_walls(squares("wall", 1)?)
            .and_then(|problem| problem.with_queens(queens)?.with_blocks(blocks))
            .map_err(ParseError::general)?;
        let diagonals = self
            .lists
            .get("diags")
            .map(|pairs| pairs.iter().map(|&pair| diagonal(pair, n)).try_collect());
        let diagonals: Option<Vec<Line>> = diagonals.transpose()?;
        let listed = diagonals.as_ref().map_or(0, Vec::len);
        match self.numbers.get("numdiags") {
            Some(&(line, declared)) if declared != listed as i64 => Err(ParseError::at(
                line,
                format!(
                    "numdiags is {declared}, but {listed} diagonals are listed; correct it, and \
                     use --diagonals to exclude fewer"
                ),
            )),
            _ => Ok((
                Puzzle {
                    problem,
                    stars,
                    skipped: self.skipped,
                },
                diagonals,
            )),
        }
    }

    /// CSPLib's blocks count from 1, and those of PyCSP3's JSON from 0.
    fn first_of_json_blocks(&self, [rows, cols]: [i64; 2]) -> Result<i64, ParseError> {
        let blocks = self.lists.get("blocks").map_or(&[][..], Vec::as_slice);
        let has = |row: i64, col: i64| {
            blocks
                .iter()
                .any(|(_, pair)| pair[0] == row || pair[1] == col)
        };
        match blocks.first() {
            _ if has(0, 0) => Ok(0),
            Some(&(line, _)) if !has(rows, cols) => Err(ParseError::at(
                line,
                "it is not clear whether these JSON blocks count from 0 or from 1; write `letting \
                 blocks = [...]`, which counts from 1",
            )),
            _ => Ok(1),
        }
    }

    fn squares(&self, name: &str, first: i64, sides: [i64; 2]) -> Result<Vec<Square>, ParseError> {
        let [last_row, last_col] = sides.map(|side| first + side - 1);
        let square = |&(line, [row, col]): &Pair| {
            if (first..=last_row).contains(&row) && (first..=last_col).contains(&col) {
                return Ok(Square::at((row - first) as usize, (col - first) as usize));
            }
            let counts = if name == "blocks" {
                "blocks count".to_owned()
            } else {
                format!("{name} counts")
            };
            let last = if last_row == last_col {
                last_row.to_string()
            } else {
                format!("[{last_row},{last_col}]")
            };
            Err(ParseError::at(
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

fn diagonal((line, [index, kind]): Pair, n: i64) -> Result<Line, ParseError> {
    let direction = match kind {
        0 => Direction::Falling,
        1 => Direction::Rising,
        _ => {
            return Err(ParseError::at(
                line,
                format!("[{index},{kind}] is not a diagonal; its second number must be 0 or 1"),
            ));
        }
    };
    if !(0..2 * n - 1).contains(&index) {
        return Err(ParseError::at(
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

/// Writes any problem in this format. An excluded diagonal is written as its squares. Both lists
/// are written even if they are empty.
pub fn text(problem: &Problem) -> String {
    let blocks = problem
        .blocked_squares()
        .unique()
        .map(|block| format!("[{},{}]", block.row, block.col));
    let queens = problem
        .queens()
        .iter()
        .map(|queen| queen.indices())
        .map(|(row, col)| format!("[{row},{col}]"));
    let mut text = format!(
        "letting n = {}\nletting init = [{}]\nletting blocks = [{}]\n",
        problem.n(),
        queens.format(","),
        blocks.format(",")
    );
    if !problem.is_regular() {
        let walls = problem
            .walls()
            .iter()
            .map(|wall| format!("[{},{}]", wall.row, wall.col));
        text += &format!(
            "letting width = {}\nletting wall = [{}]\n",
            problem.width(),
            walls.format(",")
        );
    }
    for (name, value) in data::parameters(problem)
        .into_iter()
        .filter(|_| problem.regions().is_some())
    {
        match value {
            Value::Grid(rows) => text += &format!("letting {name} = {rows:?}\n"),
            Value::Number(stars) if name == "stars" => {
                text += &format!("letting {name} = {stars}\n")
            }
            _ => {}
        }
    }
    text
}

pub fn write_blocked(out: &mut dyn Write, n: usize, blocks: &[Square]) -> fmt::Result {
    let pairs = blocks.iter().format_with(",\n", |block, f| {
        f(&format_args!("[{},{}]", block.row, block.col))
    });
    writeln!(out, "letting n = {n}\nletting blocks = [{pairs}]")
}

pub fn write_completion(out: &mut dyn Write, n: usize, queens: &[Square]) -> fmt::Result {
    let indices = queens.iter().map(|queen| queen.indices());
    let pairs = indices.format_with(",\n", |(row, col), f| f(&format_args!("[{row},{col}]")));
    writeln!(out, "letting n = {n}\nletting init = [{pairs}]")
}

pub fn write_diagonals(out: &mut dyn Write, n: usize, diagonals: &[Line]) -> fmt::Result {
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
