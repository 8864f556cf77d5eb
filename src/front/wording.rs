//! How Python and the playground name the settings that messages mention.

use crate::message::Hint;

pub(super) fn python(hint: &Hint) -> String {
    let keyword = match hint {
        Hint::Size(Some(n)) if n.contains('x') => return format!("n={n:?}"),
        Hint::MarkAtSize(n) if n.contains('x') => return format!("sizes={n:?}"),
        Hint::Size(Some(n)) => return format!("n={n}"),
        Hint::MarkAtSize(n) => return format!("sizes={n}"),
        Hint::Numbering(Some(name)) => return format!(", numbering={name:?}"),
        Hint::Size(None) => "n=",
        Hint::Numbering(None) => "numbering=",
        Hint::Map => "square=, a function from a row and a column to its variable",
        Hint::Problem => "problem=",
        Hint::Formula => "cnf=",
        Hint::Queen => "the queen",
        Hint::Block => "the block",
        Hint::Wall => "the wall",
        Hint::IndependentRules => "rules=\"independent\"",
        Hint::Rules => "rules=",

        Hint::Stars => "stars=",
        Hint::Pieces => "pieces=K",
        Hint::UpToSymmetry => "up_to_symmetry=True",
        Hint::Timeout => "timeout=",
        Hint::Run => "run=",
        Hint::AllowRead => "allow_read=",
        Hint::Unconfined => "unconfined=True",
        Hint::MaxMemory => "max_memory=",
        Hint::Random => "random=True",
        Hint::AnyPieces => "pieces=\"any\"",
    };
    keyword.to_owned()
}

pub(super) fn playground(hint: &Hint) -> String {
    let name = match hint {
        Hint::Size(Some(n)) | Hint::MarkAtSize(n) => return format!("size {n}"),
        Hint::Numbering(Some(name)) => return format!(", numbered {name}"),
        Hint::Size(None) => "the size",
        Hint::Numbering(None) => "the size and the rules",
        Hint::Map => "a formula whose squares are numbered row by row, from 1",
        Hint::Problem => "it as the board",
        Hint::Formula => "the formula",
        Hint::Queen => "the piece",
        Hint::Block => "the block",
        Hint::Wall => "the wall",
        Hint::IndependentRules => "the rules \"independent\"",
        Hint::Rules => "the choice of rules",

        Hint::Stars => "the number of stars",
        Hint::Pieces => "a number K of pieces",
        Hint::UpToSymmetry => "\"up to symmetry\"",
        Hint::Timeout => "wait",
        Hint::Random => "the button \"Random solution\"",
        Hint::AnyPieces => "\"any\" as the number of pieces",
        // The playground runs no submissions.
        Hint::Run | Hint::AllowRead | Hint::Unconfined | Hint::MaxMemory => "the command line",
    };
    name.to_owned()
}
