//! Messages that name a setting. The command line, Python and the playground each name it in their
//! own way.

use std::fmt;
use std::ops::Add;

use serde::{Deserialize, Serialize};

/// A setting that a message suggests or mentions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hint {
    /// The board size of a formula, with the value to use if that is known.
    Size(Option<String>),
    /// The one board size at which to mark a class.
    MarkAtSize(String),
    /// The kind of numbering. With the value to use, it follows directly after a [`Hint::Size`].
    Numbering(Option<String>),
    /// The numbering itself, square by square.
    Map,
    Problem,
    /// The formula that a solver's answer belongs to.
    Formula,
    Queen,
    Block,
    Wall,
    Rules,
    /// The built-in rules `independent`.
    IndependentRules,

    Stars,
    Pieces,
    UpToSymmetry,
    Timeout,
    /// The command that runs a submission.
    Run,
    AllowRead,
    Unconfined,
    MaxMemory,
    /// Solutions drawn uniformly at random.
    Random,
    /// Any number of pieces, in place of an objective.
    AnyPieces,
}

/// How an interface names each setting.
pub type Wording = fn(&Hint) -> String;

/// Names a setting by its flag. Messages print in this wording unless another is asked for.
pub fn command_line(hint: &Hint) -> String {
    let flag = match hint {
        Hint::Size(Some(n)) | Hint::MarkAtSize(n) => return format!("--size {n}"),
        Hint::Numbering(Some(name)) => return format!(" --numbering {name}"),
        Hint::Size(None) => "--size N",
        Hint::Numbering(None) => "--numbering",
        Hint::Map => "--map FILE, with a line of ROW COL LITERAL... for each square",
        Hint::Problem => "--problem FILE",
        Hint::Formula => "--cnf FILE",
        Hint::Queen => "--queen",
        Hint::Block => "--block",
        Hint::Wall => "--wall",
        Hint::IndependentRules => "--rules independent",
        Hint::Rules => "--rules",

        Hint::Stars => "--stars",
        Hint::Pieces => "--pieces K",
        Hint::UpToSymmetry => "--up-to-symmetry",
        Hint::Timeout => "--timeout",
        Hint::Run => "--run",
        Hint::AllowRead => "--allow-read PATH",
        Hint::Unconfined => "--unconfined",
        Hint::MaxMemory => "--max-memory",
        Hint::Random => "--random",
        Hint::AnyPieces => "--pieces any",
    };
    flag.to_owned()
}

/// Text with hints in it. Build one with `+`: `text("add ") + Hint::Timeout`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message(Vec<Part>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Part {
    Text(String),
    Hint(Hint),
}

/// Starts a message with plain text.
pub fn text(text: impl ToString) -> Message {
    text.to_string().into()
}

impl Message {
    /// Returns the finished text, with each hint in this wording.
    pub fn worded(&self, wording: Wording) -> String {
        let word = |part: &Part| match part {
            Part::Text(text) => text.clone(),
            Part::Hint(hint) => wording(hint),
        };
        self.0.iter().map(word).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0
            .iter()
            .all(|part| matches!(part, Part::Text(text) if text.is_empty()))
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(command_line))
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self(vec![Part::Text(text)])
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Hint> for Message {
    fn from(hint: Hint) -> Self {
        Self(vec![Part::Hint(hint)])
    }
}

impl<T: Into<Message>> Add<T> for Message {
    type Output = Self;

    fn add(mut self, rest: T) -> Self {
        self.0.extend(rest.into().0);
        self
    }
}
