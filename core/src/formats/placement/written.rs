//! Reads placements that are written as numbers or squares. This file sorts the text into data and
//! captions. [`grouping`] then decides what the data mean.

use super::grouping::{self, Break, Data, Run, Style};
use super::phrases::{self, COLUMN, Queen, ROW};
use super::{Base, Context, Each, check_title, holds_none, other_size};
use crate::formats::skipped::Skipped;
use crate::formats::text::ParseError;
use crate::formats::tokens::{self, Token, TokenKind, Tokens, census};
use crate::limit::Limit;
use crate::problem::symmetry::Symmetries;
use crate::problem::{Problem, Square};
use crate::words::quoted;

/// The placements that one line lists, if it lists any.
pub(super) fn on_one_line(text: &str, problem: &Problem) -> Vec<Vec<Square>> {
    let mut placements = Vec::new();
    let context = Context {
        problem,
        may_be_empty: true,
        first: None,
        limit: &Limit::default(),
    };
    let read = read(text, context, &mut Skipped::default(), &mut |_, queens| {
        placements.push(queens)
    });
    read.map_or(Vec::new(), |_| placements)
}

pub(super) fn read(
    text: &str,
    context: Context<'_>,
    skipped: &mut Skipped,
    each: Each<'_>,
) -> Result<Base, ParseError> {
    let Context { problem, limit, .. } = context;
    let mut reader = Reader {
        problem,
        skipped,
        data: Data::default(),
        pending: Break::Hard,
        atom: None,
        heading: None,
        first_stranger: None,
        has_absent: false,
        is_in_own_brackets: false,
    };
    for (position, statement) in statements(text).enumerate() {
        if position % 1024 == 1023 && limit.is_reached() {
            return Err(ParseError::stopped());
        }
        let (line, statement) = statement?;
        reader.statement(line, statement)?;
    }
    if !reader.data.runs.is_empty() {
        return grouping::deliver(reader.data, problem.size(), context.first, each);
    }

    let advice = "the file contains no placement; write a drawn board, a list of columns, or a list of \
         squares";
    match reader.first_stranger {
        _ if holds_none(text, context) => {
            // The text was the answer itself, so it was not skipped as a title.
            *skipped = Skipped::default();
            Ok(Base::Told)
        }
        Some(token) => Err(ParseError::at(
            token.line,
            format!("{advice}, not {}", quoted(token.text)),
        )),
        None => Err(ParseError::general(advice)),
    }
}

/// Returns the lines. Lines that belong to one pair of brackets are joined.
pub(super) fn statements(
    mut rest: &str,
) -> impl Iterator<Item = Result<(usize, &str), ParseError>> {
    let mut next_line = 1;
    std::iter::from_fn(move || {
        let line = next_line;
        let mut length = 0;
        let mut depth = 0_usize;
        for part in rest.split_inclusive('\n') {
            let opened = part.matches(['[', '(', '{']).count();
            let closed = part.matches([']', ')', '}']).count();
            (next_line, length, depth) = (
                next_line + 1,
                length + part.len(),
                (depth + opened).saturating_sub(closed),
            );
            if next_line == line + 1
                && (part.trim_end().ends_with(char::is_alphabetic) || part.starts_with(['#', '%']))
            {
                depth = 0;
            }
            if depth == 0 {
                break;
            }
        }
        let statement;
        (statement, rest) = rest.split_at(length);
        (length > 0).then(|| {
            if depth == 0 {
                Ok((line, statement.trim()))
            } else {
                Err(ParseError::at(
                    line,
                    "a bracket is not closed; close it, or check whether the file is complete",
                ))
            }
        })
    })
}

/// Which fields of a table hold the row and the column.
#[derive(Clone, Copy)]
struct Heading {
    row: usize,
    col: usize,
    width: usize,
}

struct Reader<'a> {
    problem: &'a Problem,
    skipped: &'a mut Skipped,
    data: Data,
    /// What separates the next item from the previous one.
    pending: Break,
    atom: Option<&'a str>,
    heading: Option<Heading>,
    first_stranger: Option<Token<'a>>,
    /// Whether this statement says of some square that it is empty.
    has_absent: bool,
    is_in_own_brackets: bool,
}

impl<'a> Reader<'a> {
    fn statement(&mut self, line: usize, text: &'a str) -> Result<(), ParseError> {
        let values = self.data.values.len();
        let runs = self.data.runs.len();
        let before = self.pending.max(Break::Line);
        (self.pending, self.has_absent) = (before, false);
        let mut tokens = Tokens::new(line, text);
        if tokens.peek().is_none() {
            self.pending = before.max(Break::Blank);
            return check_title(line, text, self.problem);
        }
        if let Some(queen) = self.heading.and_then(|heading| table_row(tokens, heading)) {
            self.add(line, Style::Pairs, &queen);
            return Ok(());
        }
        if self.heading.is_some() && census(text).1 == 0 && !text.contains(['(', '[']) {
            return Err(ParseError::at(
                line,
                "the heading says that each line has a row and a column, but this line does not; \
                 write both",
            ));
        }
        if let Some(rest) = after_ordinal(text) {
            let ordinal = tokens.number();
            let mut ahead = Tokens::new(line, rest);
            if let (Some(row), Some(col), None) = (
                ordinal,
                ahead
                    .number()
                    .filter(|_| rest.len() < 3 || self.problem.width() > 10),
                ahead.peek(),
            ) {
                self.add(line, Style::Labelled, &[row, col]);
                return Ok(());
            }
            (tokens, self.pending) = (Tokens::new(line, rest), Break::Hard);
        }
        let stranger = self.items(&mut tokens)?;
        let is_lone = self.data.values.len() == values + 1;
        self.data.has_marks |= is_lone
            && !text
                .trim_end_matches([',', ';', '.', ']', '"'])
                .ends_with(char::is_numeric);
        match &mut self.data.runs[runs..] {
            // A label before a single queen, as in `Move 1: b4`, does not start a placement.
            [only]
                if stranger.is_none()
                    && only.style != Style::Numbers
                    && self.data.values.len() == values + 2 =>
            {
                (only.before, self.pending) = (before, Break::None);
            }
            [_, ..] if stranger.is_none() => {}
            [] if stranger.is_none() && self.has_absent => {}
            _ => {
                self.data.values.truncate(values);
                self.data.runs.truncate(runs);
                self.caption(line, text, stranger)?;
            }
        }
        Ok(())
    }

    /// Reads data and labels, up to a token that is neither.
    fn items(&mut self, tokens: &mut Tokens<'a>) -> Result<Option<Token<'a>>, ParseError> {
        let size = self.problem.size();
        let n = size.rows;
        let mut label = None;
        let most_digits = if n.max(size.cols) > 10 { 9 } else { 2 };
        while let Some(token) = tokens.peek() {
            let line = token.line;
            let known = self.data.values.len();
            let on_line = |message: String| ParseError::at(line, message);
            let from_one =
                |square: Square| <[usize; 2]>::from(square.indices()).map(|index| index as u32 + 1);
            if label.is_none()
                && let Some(first) = tokens.number_amid_numbers(most_digits)
            {
                self.add(line, Style::Numbers, &[first]);
                self.data.values.extend(std::iter::from_fn(|| {
                    tokens.number_amid_numbers(most_digits)
                }));
            } else if let Some(queen) = phrases::queen(tokens, size) {
                self.queen(line, queen)?;
            } else if let TokenKind::Number(value) = token.kind
                && !{ *tokens }
                    .nth(1)
                    .is_some_and(|next| next.kind == TokenKind::Is)
            {
                tokens.next();
                if phrases::is_digit_string(&token, size) {
                    self.pending = Break::Hard;
                    self.add(
                        line,
                        Style::Numbers,
                        &Vec::from_iter(token.text.bytes().map(|digit| u32::from(digit - b'0'))),
                    );
                    self.pending = Break::Hard;
                } else if label.is_some_and(|(_, is_direct)| is_direct) && n > 1 && { *tokens }
                    .number()
                    .is_none()
                {
                    // A field such as `Solutions: 2`.
                    label = None;
                } else {
                    self.add(line, Style::Numbers, &[value]);
                }
            } else if let Some(stated) = tokens::stated_size(tokens, size) {
                if stated != size && (stated.rows != n || self.problem.regions().is_none()) {
                    return Err(other_size(line, stated, size));
                }
                tokens.a(TokenKind::Is);
            } else if let Some(queens) = tokens.attempt(|tokens| phrases::fen(tokens, size)) {
                self.pending = Break::Hard;
                self.add(
                    line,
                    Style::Squares,
                    &Vec::from_iter(queens.map_err(on_line)?.into_iter().flat_map(from_one)),
                );
                self.pending = Break::Hard;
            } else if let Some(value) = tokens.attempt(phrases::numpy_number) {
                self.add(line, Style::Numbers, &[value]);
            } else if let Some(square) = tokens.attempt(phrases::chess) {
                match square.on_board(size) {
                    Ok(square) => self.add(line, Style::Squares, &from_one(square)),
                    Err(_)
                        if tokens
                            .any(|other| other.kind == TokenKind::Word && other.text.len() > 2) =>
                    {
                        return Ok(Some(token));
                    }
                    Err(message) => return Err(on_line(message)),
                }
            } else if phrases::decoration(tokens).is_some() {
            } else if tokens
                .take_if(|token| matches!(token.kind, TokenKind::Open | TokenKind::Close))
                .is_some()
            {
                self.bracket(token, *tokens);
                label = label.map(|(token, _)| (token, false));
            } else if tokens.attempt(phrases::label).is_some() {
                (label, self.pending) = (Some((token, true)), Break::Hard);
            } else {
                return Ok(Some(token));
            }
            label.take_if(|_| self.data.values.len() > known);
        }
        Ok(label.map(|(token, _)| token))
    }

    /// Brackets separate placements, unless they hold only one queen, as in `{"row": 1, "col": 2}`.
    fn bracket(&mut self, token: Token<'_>, mut after: Tokens<'a>) {
        let holds_one = match token.kind {
            TokenKind::Open => phrases::queen(&mut after, self.problem.size())
                .and(after.a(TokenKind::Close))
                .is_some(),
            _ => self.is_in_own_brackets,
        };
        self.is_in_own_brackets = holds_one && token.kind == TokenKind::Open;
        self.pending = self
            .pending
            .max(if holds_one { Break::None } else { Break::Hard });
    }

    fn queen(&mut self, line: usize, queen: Queen<'a>) -> Result<(), ParseError> {
        match queen {
            Queen::Pair(_, Some(name)) if *self.atom.get_or_insert(name) != name => {
                let first = self.atom.unwrap_or_default();
                return Err(ParseError::at(
                    line,
                    format!(
                        "it is not clear whether {} or {} are the queens; print only the queens",
                        quoted(first),
                        quoted(name)
                    ),
                ));
            }
            Queen::Pair(pair, _) => self.add(line, Style::Pairs, &pair),
            Queen::Labelled(pair) => self.add(line, Style::Labelled, &pair),
            Queen::Absent => self.has_absent = true,
        }
        Ok(())
    }

    fn add(&mut self, line: usize, style: Style, values: &[u32]) {
        let before = std::mem::replace(&mut self.pending, Break::None);
        if before != Break::None || self.data.runs.last().is_none_or(|run| run.style != style) {
            self.data.runs.push(Run {
                start: self.data.values.len() as u32,
                line: line as u32,
                style,
                before,
            });
        }
        self.data.values.extend(values);
    }

    /// Treats a line that is not all data as a caption, unless it could be data with a typing
    /// mistake.
    fn caption(
        &mut self,
        line: usize,
        text: &'a str,
        stranger: Option<Token<'a>>,
    ) -> Result<(), ParseError> {
        let (n, (numbers, words)) = (self.problem.n(), census(text));
        check_title(line, text, self.problem)?;
        self.pending = Break::Hard;
        let Some(stranger) = stranger else {
            return Ok(());
        };
        if numbers == 0 && self.read_heading(line, text)? {
            return Ok(());
        }
        let parse_error = || {
            ParseError::at(
                stranger.line,
                format!(
                    "{} is neither a column nor a square; correct it",
                    quoted(stranger.text)
                ),
            )
        };
        let coordinates = Tokens::new(line, text)
            .filter(|token| matches!(token.kind, TokenKind::Number(value) if value as usize <= n.max(self.problem.width())))
            .count();
        let is_table_row = numbers > 0
            && numbers + words == 2
            && text.trim_end_matches([',', ';']).contains([',', ';', '\t']);
        if numbers > words && (numbers > 1 || words == 0) || coordinates >= n.max(3) || is_table_row
        {
            return Err(parse_error());
        }
        self.skipped.add(line, "a title", text);
        self.first_stranger.get_or_insert(stranger);
        let is_label = Tokens::new(line, text).any(|token| token.kind == TokenKind::Is);
        // `Solution 2:` is a label for certain. `Row 2: ?` is not.
        if !is_label || !text.starts_with(stranger.text) {
            self.data
                .note_caption(numbers > 0 || words == 1, parse_error);
        }
        Ok(())
    }

    /// Reads a table's heading, such as `col,row`.
    fn read_heading(&mut self, line: usize, text: &str) -> Result<bool, ParseError> {
        let place = |names: &[&str]| Tokens::new(line, text).position(|token| token.is_word(names));
        let width = Tokens::new(line, text).count();
        if let (Some(row), Some(col), ..=4) = (place(&ROW), place(&COLUMN), width) {
            self.heading = Some(Heading { row, col, width });
            return Ok(true);
        }
        if width == 2
            && place(&["x"]).and(place(&["y"])).is_some()
            && !Symmetries::of(self.problem).has_transposition()
        {
            return Err(ParseError::at(
                line,
                "x could be the row or the column, and for this puzzle that matters; write row,col or col,row",
            ));
        }
        Ok(false)
    }
}

/// Reads a row and a column according to the heading. The heading may lack a name for an index
/// column in front.
fn table_row(tokens: Tokens<'_>, Heading { row, col, width }: Heading) -> Option<[u32; 2]> {
    let fields = Vec::from_iter(tokens.take(width + 2));
    let number = |place: usize| fields.get(place)?.number();
    let index = usize::from(fields.len() == width + 1 && number(width).is_some());
    let is_plain = fields
        .iter()
        .all(|field| matches!(field.kind, TokenKind::Number(_) | TokenKind::Word));
    (is_plain && (fields.len() <= width + index || width > 2))
        .then_some([number(index + row)?, number(index + col)?])
}

/// What follows `1. ` or `1) `, unless all numbers end in a point, as NumPy's do.
fn after_ordinal(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(|sign: char| sign.is_ascii_digit());
    let after = rest
        .strip_prefix(". ")
        .or(rest.strip_prefix(") "))
        .filter(|_| rest.len() < text.len())?;
    Some(after.trim()).filter(|after| !after.contains(". "))
}
