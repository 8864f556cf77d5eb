//! Ranges of numbers and of board sizes: `4..10`, `4..=10`, `10..100:10`, `6x1..40`. Both ends are
//! included.

use std::str::FromStr;

use itertools::Itertools;

use crate::formats::typed;
use crate::problem::BoardSize;
use crate::words::quoted;

const MAX_VALUES: u64 = 10_000;

/// A number, a range, or several with commas between them.
#[derive(Clone, Debug)]
pub(crate) struct Values {
    pub(crate) list: Vec<u64>,
    /// Whether it was written as a range or a list, and not as a single number.
    pub(crate) is_range: bool,
}

impl Values {
    pub(crate) fn of(values: impl IntoIterator<Item = u64>) -> Self {
        let list = Vec::from_iter(values);
        Self {
            is_range: list.len() > 1,
            list,
        }
    }

    pub(crate) fn sizes(&self) -> impl Iterator<Item = usize> + Clone {
        self.list
            .iter()
            .map(|&value| usize::try_from(value).unwrap_or(usize::MAX))
    }
}

impl FromStr for Values {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |word: &str| {
            Some(word.trim().parse::<u64>().map_err(|_| {
                "write a whole number, or a range such as 1..20 or 10..100:10".to_owned()
            }))
        };
        let part = |part: &str| {
            range(part, "..", number).unwrap_or_else(|| number(part).into_iter().collect())
        };
        let list: Vec<u64> = text.split(',').map(part).flatten_ok().try_collect()?;
        Ok(Self {
            is_range: list.len() > 1 || text.contains(".."),
            list: list.into_iter().unique().collect(),
        })
    }
}

/// Board sizes and ranges of them, with commas between them.
#[derive(Clone, Debug)]
pub(crate) struct Sizes(pub(crate) Vec<BoardSize>);

impl FromStr for Sizes {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let part = |part: &str| {
            let one = || Some(typed::board_size(part)?.map(|size| vec![size]));
            size_range(part, "..").or_else(one).unwrap_or_else(|| {
                Err("write a size such as 8 or 4x6, or a range such as 4..8 or 6x1..40".to_owned())
            })
        };
        let sizes: Vec<BoardSize> = text.split(',').map(part).flatten_ok().try_collect()?;
        Ok(Self(sizes.into_iter().unique().collect()))
    }
}

/// Reads `4..10`, `6x1..40` or `1..40x6`. Returns `None` if the text is not a range of sizes.
pub(crate) fn size_range(text: &str, dots: &str) -> Option<Result<Vec<BoardSize>, String>> {
    let number = |word: &str| Some(typed::size(word)?.map(|n| n as u64));
    let sizes = |lengths: Vec<u64>, size: &dyn Fn(usize) -> BoardSize| {
        lengths
            .into_iter()
            .map(|length| size(length as usize))
            .collect()
    };
    let Some((rows, cols)) = text.split_once(typed::TIMES) else {
        return Some(range(text, dots, number)?.map(|sides| sizes(sides, &BoardSize::from)));
    };
    Some(
        match (range(rows, dots, number), range(cols, dots, number)) {
            (None, None) => return None,
            (Some(_), Some(_)) => Err(format!(
                "{} has two ranges; only one side may be a range, as in 6x1..40",
                quoted(text)
            )),
            (Some(heights), None) => typed::size(cols)?
                .and_then(|cols| Ok(sizes(heights?, &|rows| BoardSize { rows, cols }))),
            (None, Some(widths)) => typed::size(rows)?
                .and_then(|rows| Ok(sizes(widths?, &|cols| BoardSize { rows, cols }))),
        },
    )
}

/// Reads a range. Returns `None` if the text is not a range, or if `number` returns `None` for one
/// of its ends.
fn range(
    text: &str,
    dots: &str,
    number: impl Fn(&str) -> Option<Result<u64, String>>,
) -> Option<Result<Vec<u64>, String>> {
    let (first, rest) = text.split_once(dots)?;
    let (last, step) = rest.split_once(':').unwrap_or((rest, "1"));
    let ends = [
        number(first)?,
        number(last.strip_prefix('=').unwrap_or(last))?,
    ];
    Some(match (ends, step.trim().parse::<u32>()) {
        ([Err(cause), _] | [_, Err(cause)], _) => Err(cause),
        (_, Err(_) | Ok(0)) => Err(format!(
            "the step of {text} must be a positive whole number, as in 10..100:10"
        )),
        ([Ok(first), Ok(last)], _) if first > last => {
            Err(format!("the range {text} is empty; write {last}..{first}"))
        }
        ([Ok(first), Ok(last)], Ok(step)) if (last - first) / u64::from(step) >= MAX_VALUES => {
            Err(format!(
                "the range {text} has more than {MAX_VALUES} values; add a step, as in 10..100:10"
            ))
        }
        ([Ok(first), Ok(last)], Ok(step)) => Ok((first..=last).step_by(step as usize).collect()),
    })
}
