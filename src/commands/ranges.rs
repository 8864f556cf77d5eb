//! Ranges of numbers: `4..10`, `4..=10`, `10..100:10`. Both ends are included.

use std::str::FromStr;

use itertools::Itertools;

const MOST_VALUES: u64 = 10_000;

/// A number, a range, or several with commas between them.
#[derive(Clone, Debug)]
pub(crate) struct Values {
    pub(crate) list: Vec<u64>,
    /// Whether it was written as more than a number.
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

/// `None` if the text is no range, which it is not if `number` gives `None` for an end.
pub(crate) fn range(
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
            "the step of {text} must be a whole number from 1 on, as in 10..100:10"
        )),
        ([Ok(first), Ok(last)], _) if first > last => {
            Err(format!("the range {text} is empty; write {last}..{first}"))
        }
        ([Ok(first), Ok(last)], Ok(step)) if (last - first) / u64::from(step) >= MOST_VALUES => {
            Err(format!(
                "the range {text} has more than {MOST_VALUES} values; add a step, as in 10..100:10"
            ))
        }
        ([Ok(first), Ok(last)], Ok(step)) => Ok((first..=last).step_by(step as usize).collect()),
    })
}
