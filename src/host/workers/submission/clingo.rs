//! Asks clingo for the answer sets of a student's program.

use itertools::Itertools;

use super::kind::{Sizing, code, is_in_name};
use super::{Attempt, Ending};

/// The constant `n`, or else the one at which ranges end.
pub(super) fn size(text: &str) -> Sizing {
    let code = code(text, ("%*", "*%"));
    let constants = || {
        let words = code
            .split_inclusive(|sign| !is_in_name(sign))
            .filter(|word| word.starts_with(char::is_lowercase) && !word.ends_with('('));
        words.map(|word| word.trim_end_matches(|sign| !is_in_name(sign)))
    };
    let ends = code
        .split("..")
        .skip(1)
        .filter_map(|rest| rest.trim_start().split(|sign| !is_in_name(sign)).next());
    let end = ends
        .unique()
        .filter(|end| constants().contains(end))
        .exactly_one()
        .ok();
    let name = constants().find(|&name| name == "n").or(end);
    name.map_or(Sizing::Fixed(None), |name| {
        Sizing::Parameter(name.to_owned())
    })
}

/// `most` is the number of answers to stop at. Under an objective only the best count.
pub(super) fn solve(attempt: &Attempt<'_>, most: Option<usize>) -> Result<String, Ending> {
    let mut flags = vec![
        "--opt-mode=optN".to_owned(),
        format!("--models={}", most.unwrap_or(0)),
    ];
    flags.extend(attempt.size().map(|size| format!("--const={size}")));
    attempt.run(None, &flags)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_size_is_a_constant() {
        let cases = [
            (
                "#const k=5. #const n=8. row(0..n-1).",
                Sizing::Parameter("n".into()),
            ),
            (
                "#const dim = 8. row(1..dim). %* 1..n *%",
                Sizing::Parameter("dim".into()),
            ),
            ("n(8). row(1..N) :- n(N). % n rows", Sizing::Fixed(None)),
        ];
        for (text, expected) in cases {
            assert_eq!(size(text), expected, "{text}");
        }
    }
}
