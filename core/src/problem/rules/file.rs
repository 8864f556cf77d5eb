//! Reads a rules file. Every file that is valid in version 1 must stay readable, with the same
//! meaning.

use std::collections::HashSet;

use itertools::Itertools;
use serde::Deserialize;
use toml::Spanned;

use super::rule::{Piece, Rule, Shape};
use super::{Definition, Objective, RulesError};

use crate::problem::{Col, Direction, Row, Square};
use crate::words::quoted;

const VERSION: i64 = 1;
const MAX_RULES: usize = 1_000;
const MAX_NAME_LENGTH: usize = 60;
/// The number of squares of the largest board.
pub(super) const MAX_NUMBER: usize = 1_000_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: Option<u64>,
    name: Option<Spanned<String>>,
    piece: Option<Spanned<String>>,
    #[serde(default)]
    wrap: bool,
    objective: Option<Spanned<String>>,
    rules: Vec<Spanned<Entry>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[serde(expecting = "a rule, such as { each = \"row\", exactly = 1 }")]
struct Entry {
    each: String,
    name: Option<String>,
    exactly: Option<toml::Value>,
    #[serde(alias = "at_least")]
    at_least: Option<toml::Value>,
    #[serde(alias = "at_most")]
    at_most: Option<toml::Value>,
    by: Option<Vec<i64>>,
    size: Option<Vec<i64>>,
    piece: Option<String>,
    squares: Option<Vec<Vec<i64>>>,
}

/// Parses the rules. `name` is used if the text gives no name.
pub(super) fn parse(text: &str, name: &str, stars: usize) -> Result<Definition, RulesError> {
    #[derive(Deserialize)]
    struct Versioned {
        version: Option<Spanned<toml::Value>>,
    }
    let line_at = |offset: usize| 1 + text.bytes().take(offset).filter(|&b| b == b'\n').count();
    let at = |offset: usize| move |message: String| RulesError::at(line_at(offset), message);
    let unreadable = |error: toml::de::Error, remedy: &str| {
        let cause = error.message().replace("field", "key");
        let remedy = if cause == "the file has no list `rules`" {
            "add a list such as rules = [{ each = \"row\", exactly = 1 }]"
        } else {
            remedy
        };
        RulesError::at(
            line_at(error.span().map_or(0, |span| span.start)),
            format!("{cause}; {remedy}"),
        )
    };

    // A later version may have other keys, so its number is looked at first.
    let Versioned { version } = toml::from_str(text).map_err(|error| {
        unreadable(
            error,
            "check the commas, quotes and brackets on this line and the line above",
        )
    })?;
    if let Some(version) = version {
        let at = at(version.span().start);
        match version.get_ref().as_integer() {
            Some(VERSION) => {}
            Some(other) => {
                return Err(at(format!(
                    "these rules have version {other}, but this version of queens reads version \
                     {VERSION}; correct the number, or use a newer queens"
                )));
            }
            None => {
                return Err(at(format!(
                    "a version is a whole number without quotes; write version = {VERSION}"
                )));
            }
        }
    }
    let file: File =
        toml::from_str(text).map_err(|error| unreadable(error, "correct this line"))?;
    if let Some(extra) = file.rules.get(MAX_RULES) {
        let message = format!("a file can have at most {MAX_RULES} rules; remove some");
        return Err(at(extra.span().start)(message));
    }

    let mut definition = Definition {
        name: name.to_owned(),
        piece: Piece::Queen,
        wrap: file.wrap,
        objective: None,
        rules: Vec::new(),
        has_stars: false,
        piece_line: None,
    };
    if let Some(name) = &file.name {
        definition.name = checked_name(name.get_ref()).map_err(at(name.span().start))?;
    }
    if let Some(piece) = &file.piece {
        let chosen = choose("piece", piece.get_ref(), &Piece::ALL, Piece::name);
        definition.piece = chosen.map_err(at(piece.span().start))?;
        definition.piece_line = Some(line_at(piece.span().start));
    }
    if let Some(objective) = &file.objective {
        let all = [Objective::Fewest, Objective::Most];
        let chosen = choose("objective", objective.get_ref(), &all, Objective::name);
        definition.objective = Some(chosen.map_err(at(objective.span().start))?);
    }
    for entry in &file.rules {
        let line = line_at(entry.span().start);
        add(entry.get_ref(), line, stars, &mut definition).map_err(at(entry.span().start))?;
    }
    Ok(definition)
}

fn add(entry: &Entry, line: usize, stars: usize, to: &mut Definition) -> Result<(), String> {
    let mut has_stars = false;
    let mut bound = |value: &Option<toml::Value>| match value {
        None => Ok(None),
        Some(toml::Value::Integer(value)) => number(*value, 0).map(Some),
        Some(toml::Value::String(word)) if word.eq_ignore_ascii_case("stars") => {
            has_stars = true;
            Ok(Some(stars))
        }
        Some(_) => Err("a bound must be a whole number without quotes, or \"stars\"".to_owned()),
    };
    let bounds = (
        bound(&entry.exactly)?,
        bound(&entry.at_least)?,
        bound(&entry.at_most)?,
    );
    let each = choose(
        "group",
        &entry.each.replace(['_', ' '], "-"),
        &EACH,
        |each| each,
    )?;
    let (at_least, at_most) = match bounds {
        (None, None, None | Some(1)) if each == "attack" && !has_stars => (0, 1),
        _ if each == "attack" => {
            return Err(
                "an attack allows only the bound at-most = 1; write that, or leave the bound out"
                    .to_owned(),
            );
        }
        (None, None, None) => {
            return Err("this rule has no bound; add exactly, at-least or at-most".to_owned());
        }
        (None, least, most) => (least.unwrap_or(0), most.unwrap_or(Rule::UNBOUNDED)),
        (Some(exactly), None, None) => (exactly, exactly),
        _ => {
            return Err(
                "exactly cannot be combined with at-least or at-most; remove one of them"
                    .to_owned(),
            );
        }
    };
    to.has_stars |= has_stars;
    // The number of stars may still be set, so such bounds are compared once the rules meet a
    // board.
    if at_least > at_most && !has_stars {
        return Err(format!(
            "no group can hold at least {at_least} and at most {at_most} pieces; correct one of \
             the bounds"
        ));
    }

    let mut kinds = groups(each, entry)?;
    let own_name = entry.name.as_deref().map(checked_name).transpose()?;
    if let Some(name) = &own_name {
        kinds = vec![(
            name,
            kinds.into_iter().flat_map(|(_, shapes)| shapes).collect(),
        )];
    }
    for (name, shapes) in kinds {
        let name = unused_name(name, &to.rules);
        for shape in shapes {
            to.rules.push(Rule {
                name: name.clone(),
                is_named: own_name.is_some(),
                shape,
                at_least,
                at_most,
                line,
            });
        }
    }
    Ok(())
}

const EACH: [&str; 12] = [
    "attack",
    "row",
    "column",
    "diagonal",
    "falling-diagonal",
    "rising-diagonal",
    "leap",
    "window",
    "reach",
    "region",
    "board",
    "list",
];

/// The shapes that an entry stands for, under their default names. Only an `attack` has several
/// names.
fn groups<'a>(each: &'a str, entry: &Entry) -> Result<Vec<(&'a str, Vec<Shape>)>, String> {
    let details: [(&[&str], _, _, _); 4] = [
        (&["leap"], "by", "[1, 2]", entry.by.is_some()),
        (&["window"], "size", "[2, 2]", entry.size.is_some()),
        (
            &["attack", "reach"],
            "piece",
            "\"queen\"",
            entry.piece.is_some(),
        ),
        (
            &["list"],
            "squares",
            "[[1, 1], [2, 3]]",
            entry.squares.is_some(),
        ),
    ];
    for (owners, key, example, is_given) in details {
        if is_given && !owners.contains(&each) {
            let owners = owners
                .iter()
                .map(|owner| format!("\"{owner}\""))
                .join(" or ");
            return Err(format!(
                "{key} is only allowed with each = {owners}; remove it here"
            ));
        } else if !is_given && owners.contains(&each) {
            return Err(format!(
                "a rule with each = \"{each}\" needs the key {key}; add it, as in {key} = \
                 {example}"
            ));
        }
    }
    let piece = || {
        choose(
            "moving piece",
            entry.piece.as_deref().unwrap_or_default(),
            &Piece::ALL[..5],
            Piece::name,
        )
    };
    let shape = match each {
        "attack" => return Ok(piece()?.attacks()),
        "row" => Shape::ROW,
        "column" => Shape::COLUMN,
        "diagonal" => return Ok(vec![(each, Shape::DIAGONALS.to_vec())]),
        "falling-diagonal" => Shape::Line(Direction::Falling),
        "rising-diagonal" => Shape::Line(Direction::Rising),
        "leap" => match pair(entry.by.as_deref().unwrap_or_default(), 0)? {
            (0, 0) => {
                return Err(
                    "a leap of [0, 0] does not move; write a leap such as [1, 2]".to_owned(),
                );
            }
            (a, b) => Shape::Leap(a.min(b), a.max(b)),
        },
        "window" => {
            let (height, width) = pair(entry.size.as_deref().unwrap_or_default(), 1)?;
            Shape::Window(height, width)
        }
        "reach" => Shape::Reach(piece()?),
        "region" => Shape::Region,
        "board" => Shape::Board,
        _ => Shape::List(listed(entry.squares.as_deref().unwrap_or_default())?),
    };
    Ok(vec![(each, vec![shape])])
}

fn listed(pairs: &[Vec<i64>]) -> Result<Vec<Square>, String> {
    let mut squares = Vec::new();
    for numbers in pairs {
        let (row, col) = pair(numbers, 0)?;
        let square = Row::from_number(row as u64).zip(Col::from_number(col as u64));
        let off_board =
            || format!("[{row}, {col}] is off the board; rows and columns count from 1");
        squares.push(square.ok_or_else(off_board)?.into());
    }
    squares.sort_unstable();
    squares.dedup();
    if squares.is_empty() {
        Err("this list has no squares; add some, or remove the rule".to_owned())
    } else {
        Ok(squares)
    }
}

fn pair(numbers: &[i64], least: usize) -> Result<(usize, usize), String> {
    match *numbers {
        [a, b] => Ok((number(a, least)?, number(b, least)?)),
        _ => Err(format!(
            "these brackets must contain two numbers, but they contain {}",
            numbers.len()
        )),
    }
}

fn number(value: i64, least: usize) -> Result<usize, String> {
    let number = usize::try_from(value).ok();
    number
        .filter(|number| (least..=MAX_NUMBER).contains(number))
        .ok_or_else(|| {
            format!("{value} is out of range; write a number from {least} to {MAX_NUMBER}")
        })
}

fn choose<T: Copy>(
    noun: &str,
    word: &str,
    all: &[T],
    name: impl Fn(T) -> &'static str,
) -> Result<T, String> {
    let mut choices = all.iter().copied();
    choices
        .find(|&choice| name(choice).eq_ignore_ascii_case(word.trim()))
        .ok_or_else(|| {
            let names = all.iter().map(|&choice| name(choice)).join(", ");
            format!("there is no {noun} {}; choose from {names}", quoted(word))
        })
}

/// Checks a name. It goes into comments in other languages, so it must be a single line.
fn checked_name(name: &str) -> Result<String, String> {
    let length = name.trim().chars().count();
    if (1..=MAX_NAME_LENGTH).contains(&length) && !name.contains(char::is_control) {
        Ok(name.trim().to_owned())
    } else {
        Err(format!(
            "a name must be one line of 1 to {MAX_NAME_LENGTH} characters; change it"
        ))
    }
}

/// Makes a name unique by adding a number: `leap`, then `leap 2`.
pub(super) fn unused_name(name: &str, earlier: &[Rule]) -> String {
    let used: HashSet<&str> = earlier.iter().map(|rule| rule.name.as_str()).collect();
    let mut unused = name.to_owned();
    let mut number = 1;
    while used.contains(unused.as_str()) {
        number += 1;
        unused = format!("{name} {number}");
    }
    unused
}
