//! Asks MiniZinc for the solutions of a student's model, whatever the model's own output says.

use itertools::Itertools;

use super::kind::{Sizing, code, is_in_name};
use super::{Attempt, Ending};

const NAMES: [&str; 3] = ["n", "N", "size"];

pub(super) fn size(text: &str) -> Sizing {
    let code = code(text, ("/*", "*/"));
    let items = code
        .split(';')
        .map(|item| item.split_once('=').unwrap_or((item, "")));
    let items = items.filter_map(|(declared, value)| {
        let (kind, name) = declared.split_once(':').unwrap_or(("", declared));
        let is_number = !kind
            .split(|sign| !is_in_name(sign))
            .any(|word| ["var", "array", "set", "bool", "float", "string"].contains(&word));
        let name = name.trim();
        (is_number && !name.is_empty() && name.chars().all(is_in_name))
            .then_some((name, value.trim()))
    });
    let values = items.into_grouping_map().max();
    let open = values
        .iter()
        .filter(|(_, value)| value.is_empty())
        .map(|(&name, _)| name);
    let named = NAMES
        .into_iter()
        .find_map(|name| values.get_key_value(name));
    match (named, open.exactly_one()) {
        (Some((name, &"")), _) => Sizing::Parameter((*name).to_owned()),
        (None, Ok(name)) => Sizing::Parameter(name.to_owned()),
        (named, _) => Sizing::Fixed(named.and_then(|(_, value)| value.parse().ok())),
    }
}

/// `most` is the number of answers to stop at.
pub(super) fn solve(attempt: &Attempt<'_>, most: Option<usize>) -> Result<String, Ending> {
    let mut flags = ["--output-mode", "json", "--output-objective"]
        .map(String::from)
        .to_vec();
    flags.extend(
        attempt
            .size()
            .into_iter()
            .flat_map(|size| ["-D".to_owned(), size]),
    );
    let listing = most.map_or(vec!["-a".to_owned()], |most| {
        vec!["-n".to_owned(), most.to_string()]
    });

    let (text, code) = (&attempt.text, code(&attempt.text, ("/*", "*/")));
    let is_word = |&(start, word): &(usize, &str)| {
        !code[..start].ends_with(is_in_name) && !code[start + word.len()..].starts_with(is_in_name)
    };
    let Some((goal, word)) = code
        .match_indices("minimize")
        .chain(code.match_indices("maximize"))
        .find(is_word)
    else {
        return attempt.run(None, &[flags, listing].concat());
    };
    // MiniZinc shows one optimum. The others come from a model that asks for just that value.
    let best = attempt.run(None, &flags)?;
    let (Some(value), false) = (attempt.answers(&best)?.objective, most == Some(1)) else {
        return Ok(best);
    };
    let end = code[goal..].find(';').map_or(code.len(), |end| goal + end);
    let objective = &text[goal + word.len()..end];
    let model = format!(
        "{}satisfy;\nconstraint ({objective}\n) = {value}{}",
        &text[..goal],
        &text[end..]
    );
    flags.extend(
        attempt
            .folder()
            .into_iter()
            .flat_map(|folder| ["-I".to_owned(), folder]),
    );
    attempt.run(Some(("mzn", &model)), &[flags, listing].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_size_is_the_number_that_a_model_leaves_open() {
        let cases = [
            (
                "int: n; int: m = n * n; var 1..n: k;",
                Sizing::Parameter("n".into()),
            ),
            (
                "% int: n = 4;\npar 1..99: dim; array[1..dim] of int: w; solve satisfy;",
                Sizing::Parameter("dim".into()),
            ),
            (
                "int: N; /* N = 5; */ N = 6; output [\"n = 7;\"];",
                Sizing::Fixed(Some(6)),
            ),
            (
                "array[1..8] of var 1..8: q; solve satisfy;",
                Sizing::Fixed(None),
            ),
        ];
        for (text, expected) in cases {
            assert_eq!(size(text), expected, "{text}");
        }
    }
}
