//! Placements with any number of pieces. Each is a line or a list of pairs, or has a pair on each
//! line.

use itertools::Itertools;

use super::grouping::Break;
use super::phrases::{self, COLUMN, Queen, ROW};
use super::written::statements;
use super::{Base, Context, Each, ONE_ON_EACH_LINE, check_title, holds_none};
use crate::formats::skipped::Skipped;
use crate::formats::text::ParseError;
use crate::formats::tokens::{self, TokenKind, Tokens, census};

use crate::problem::{Problem, Solution, Square};
use crate::words::quoted;

/// Pairs that were written together.
struct List {
    line: usize,
    pairs: Vec<[u32; 2]>,
    /// Whether this is a single pair, alone on its line.
    is_lone: bool,
    before: Break,
}

#[derive(Default)]
struct Reader<'a> {
    lists: Vec<List>,
    /// Whether it counts from 1, if a chess square or a caption says so.
    first: Option<u32>,
    has_column_first: bool,
    /// Whether the pairs are the rows of a table with a heading such as `row,col`.
    has_heading: bool,
    skipped: Skipped,
    pending: Option<Break>,
    atom: Option<&'a str>,
}

pub(super) fn read(
    text: &str,
    context: Context<'_>,
    skipped: &mut Skipped,
    each: Each<'_>,
) -> Result<Base, ParseError> {
    let Context {
        problem,
        may_be_empty: are_many,
        first,
        limit,
    } = context;
    let size = problem.size();
    let mut reader = Reader {
        first,
        ..Reader::default()
    };
    for statement in statements(text) {
        let (line, statement) = statement?;
        limit.check().map_err(|_| ParseError::stopped())?;
        reader.statement(line, statement, problem)?;
    }
    let Reader {
        lists,
        first,
        has_heading,
        ..
    } = reader;
    if !lists.is_empty() {
        *skipped = reader.skipped;
    } else if !holds_none(text, context) {
        return Err(ParseError::general(
            "the file contains no placement; write a drawn board, or a line of pairs such as \
             (1,2) (3,4)",
        ));
    }

    let pairs = || lists.iter().flat_map(|list| &list.pairs);
    let has_zero = pairs().any(|pair| pair.contains(&0));
    let has_last =
        pairs().any(|&[row, col]| row as usize == size.rows || col as usize == size.cols);
    if has_zero && (has_last || first == Some(1)) {
        return Err(ParseError::general(format!(
            "the file counts both from 0 and from 1; choose one way. When counting from 1, {}",
            size.extent()
        )));
    }
    let told = if has_zero {
        Some(0)
    } else {
        first.or(has_last.then_some(1))
    };
    let squares = |lists: &[List], first: u32| {
        let pairs = lists.iter().flat_map(|list| &list.pairs);
        pairs
            .map(|&[row, col]| Square::at((row - first) as usize, (col - first) as usize))
            .collect_vec()
    };
    let is_valid = |lists: &[List]| {
        told.map_or(0..=1, |first| first..=first)
            .any(|first| Solution::if_valid(problem, &squares(lists, first)).is_some())
    };

    // Blank lines separate single pairs into several placements only if those make more sense than
    // one placement.
    let has_one_on_each_line =
        text.contains(ONE_ON_EACH_LINE) || lists.iter().any(|list| !list.is_lone);
    let mut runs = Vec::new();
    for run in lists.chunk_by(|_, b| !has_one_on_each_line && b.before != Break::Hard) {
        let parts = run.chunk_by(|_, b| b.before != Break::Blank).collect_vec();
        let valid = parts.iter().filter(|part| is_valid(part)).count();
        let are_apart = valid == parts.len() || (are_many || valid > 0) && !is_valid(run);
        // If the number of pieces is free, the parts of one table are often valid by themselves.
        let may_be_one_table = has_heading && !are_many && problem.geometry().pieces().is_none();
        if !are_apart
            || parts.len() == 1
            || parts.len() == run.len()
            || may_be_one_table && is_valid(run)
        {
            runs.push(run);
        } else if may_be_one_table {
            return Err(ParseError::at(
                parts[1][0].line,
                "it is not clear whether the empty row above starts another placement; remove \
                 that row, or repeat the heading below it",
            ));
        } else {
            runs.extend(parts);
        }
    }
    // Single pairs are the pieces of one placement, unless each pair is a complete placement.
    for run in runs {
        let are_whole = run.len() > 1 && run.chunks(1).all(is_valid);
        let is_said = problem.geometry().pieces() == Some(1)
            || are_many && problem.rules().objective().is_some();
        if are_whole && !is_said && (are_many || !is_valid(run)) {
            return Err(ParseError::at(
                run[0].line,
                "these lines could be one placement or several; put each placement on one line, in square brackets",
            ));
        }
        for placement in run.chunks(if is_said && are_whole { 1 } else { run.len() }) {
            each(placement[0].line, squares(placement, told.unwrap_or(1)));
        }
    }
    Ok(if told.is_some() {
        Base::Told
    } else {
        Base::Open
    })
}

impl<'a> Reader<'a> {
    fn statement(
        &mut self,
        line: usize,
        text: &'a str,
        problem: &Problem,
    ) -> Result<(), ParseError> {
        let mut tokens = Tokens::new(line, text);
        let known = self.lists.len();
        let mut pairs = Vec::new();
        let mut numbers = Vec::new();
        let mut stranger = None;
        while let Some(token) = tokens.peek() {
            if let Some(queen) = tokens.attempt(|tokens| {
                phrases::queen(tokens, 0.into())
                    .filter(|queen| !matches!(queen, Queen::Labelled(_)))
            }) {
                if let Queen::Pair(pair, name) = queen {
                    if let Some(name) = name.filter(|&name| *self.atom.get_or_insert(name) != name)
                    {
                        let first = quoted(self.atom.unwrap_or_default());
                        return Err(ParseError::at(
                            line,
                            format!(
                                "it is not clear whether {first} or {} are the pieces; print only \
                                 the pieces",
                                quoted(name)
                            ),
                        ));
                    }
                    pairs.push(pair);
                }
            } else if let Some(square) = tokens.attempt(phrases::chess) {
                let square = square
                    .on_board(problem.size())
                    .map_err(|message| ParseError::at(line, message))?;
                pairs.push([square.row.number() as u32, square.col.number() as u32]);
                self.first = Some(1);
            } else if phrases::decoration(&mut tokens).is_some()
                || pairs.is_empty() && tokens.attempt(phrases::label).is_some()
            {
            } else if tokens
                .attempt(|tokens| tokens.a(TokenKind::Open).and(tokens.a(TokenKind::Close)))
                .is_some()
            {
                self.add(line, Vec::new(), false);
            } else {
                tokens.next();
                match token.kind {
                    TokenKind::Close if token.text == "]" && !pairs.is_empty() => {
                        self.add(line, std::mem::take(&mut pairs), false)
                    }
                    TokenKind::Open | TokenKind::Close | TokenKind::Is => {}
                    TokenKind::Number(value) => numbers.push((value, token)),
                    TokenKind::Word | TokenKind::Odd => stranger = stranger.or(Some(token)),
                }
            }
        }

        let (has_pairs, (count, words)) =
            (!pairs.is_empty() || self.lists.len() > known, census(text));
        // In a table of pairs, a row with one missing or damaged cell is not a caption.
        let is_in_table = self.lists.last().is_some_and(|list| list.is_lone);
        let has_two_cells = text.split([',', ';', '\t']).count() == 2 && !text.contains(' ');
        let is_slip = count == 1 && (has_two_cells || is_in_table && words == 0);
        match (
            &numbers[..],
            stranger.or(numbers.first().map(|&(_, token)| token)),
        ) {
            (&[(a, _), (b, _)], _) if !has_pairs && (count, words) == (2, 0) => {
                self.add(
                    line,
                    vec![if self.has_column_first {
                        [b, a]
                    } else {
                        [a, b]
                    }],
                    true,
                );
            }
            (_, Some(token)) if has_pairs || is_slip || count > words.max(1) => {
                return Err(ParseError::at(
                    token.line,
                    format!(
                        "{} is not a square; under these rules, write a placement as a drawn \
                         board or as pairs such as (1,2) (3,4)",
                        quoted(if is_slip { text } else { token.text })
                    ),
                ));
            }
            _ if !pairs.is_empty() => self.add(line, pairs.clone(), pairs.len() == 1),
            _ if has_pairs => {}
            _ if !text.contains(char::is_alphanumeric) => {
                self.pending = self.pending.max(Some(Break::Blank))
            }
            _ => self.caption(line, text, problem)?,
        }
        Ok(())
    }

    fn add(&mut self, line: usize, pairs: Vec<[u32; 2]>, is_lone: bool) {
        let before = self.pending.take().unwrap_or(Break::Line);
        self.lists.push(List {
            line,
            pairs,
            is_lone,
            before,
        });
    }

    fn caption(&mut self, line: usize, text: &str, problem: &Problem) -> Result<(), ParseError> {
        let tokens = || Tokens::new(line, text.trim_start_matches(['#', '%', '/']));
        let place = |names: &[&str]| tokens().position(|token| token.is_word(names));
        if let (Some(row), Some(col)) = (place(&ROW), place(&COLUMN)) {
            self.has_column_first = col < row;
            self.has_heading |= tokens().count() == 2;
        } else if tokens().count() == 2 && place(&["x"]).and(place(&["y"])).is_some() {
            return Err(ParseError::at(
                line,
                "x could be the row or the column; write row,col or col,row",
            ));
        } else if !tokens::is_comment(text) {
            self.skipped.add(line, "a title", text);
        }
        self.pending = Some(Break::Hard);
        check_title(line, text, problem)
    }
}
