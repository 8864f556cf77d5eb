//! Bounds on the number of all pieces, as `--pieces` gives them.

use std::fmt;
use std::str::FromStr;

/// It prints and parses as `5`, `3..5`, `..4`, `3..` or `any`. Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PieceRange {
    pub at_least: usize,
    pub at_most: Option<usize>,
}

impl PieceRange {
    pub const ANY: Self = Self {
        at_least: 0,
        at_most: None,
    };

    pub fn exactly(pieces: usize) -> Self {
        Self {
            at_least: pieces,
            at_most: Some(pieces),
        }
    }

    /// The number of pieces, if the range allows only one number.
    pub fn exact(self) -> Option<usize> {
        self.at_most.filter(|&at_most| at_most == self.at_least)
    }

    /// "5 pieces", "3 to 5 pieces", "any number of pieces".
    pub(super) fn words(self) -> String {
        let pieces = |count| crate::words::counted(count, "piece");
        match (self.at_least, self.at_most) {
            (0, None) => "any number of pieces".to_owned(),
            (least, None) => format!("at least {}", pieces(least)),
            (least, Some(most)) if least == most => pieces(most),
            (0, Some(most)) => format!("at most {}", pieces(most)),
            (least, Some(most)) => format!("{least} to {}", pieces(most)),
        }
    }
}

impl fmt::Display for PieceRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.at_least, self.at_most) {
            (0, None) => f.write_str("any"),
            (least, None) => write!(f, "{least}.."),
            (least, Some(most)) if least == most => write!(f, "{most}"),
            (least, Some(most)) => write!(f, "{least}..{most}"),
        }
    }
}

impl FromStr for PieceRange {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let number = |word: &str| {
            word.trim().parse::<usize>().map_err(|_| {
                "write a number of pieces, a range such as 3..5, ..4 or 3.., or the word any"
                    .to_owned()
            })
        };
        let end = |word: &str| (!word.trim().is_empty()).then(|| number(word)).transpose();
        if text.eq_ignore_ascii_case("any") {
            return Ok(Self::ANY);
        }
        let Some((first, last)) = text.split_once("..") else {
            return number(text).map(Self::exactly);
        };
        let at_least = end(first)?.unwrap_or(0);
        match end(last.strip_prefix('=').unwrap_or(last))? {
            Some(at_most) if at_most < at_least => Err(format!(
                "the range {text} is empty; write {at_most}..{at_least}"
            )),
            at_most => Ok(Self { at_least, at_most }),
        }
    }
}
