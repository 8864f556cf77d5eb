//! Finds facts in the free text that other programs print: a count, "no solution", a version, or
//! statistics.

use itertools::Itertools;

use crate::count::Count;
use crate::search::Counters;

/// Lower-case words and numbers. A number keeps its decimal point and the marks that group its
/// digits.
fn words(line: &str) -> Vec<String> {
    let pieces = line.split(|sign: char| !sign.is_alphanumeric() && !".,_'".contains(sign));
    pieces
        .map(|word| word.trim_matches(['.', ',', '\'']).to_lowercase())
        .filter(|word| !word.is_empty())
        .collect()
}

fn whole(word: &str) -> Option<Count> {
    let mut groups = word.split([',', '_', '\'']);
    (groups.next().is_some() && groups.all(|group| group.len() == 3))
        .then(|| word.replace([',', '_', '\''], "").parse().ok())?
}

/// A model counter's answer, as in the competitions, or that of clasp.
pub fn model_count(text: &str) -> Option<Count> {
    let mut previous = "";
    let counts = text.lines().filter_map(|line| {
        let follows_title = std::mem::replace(&mut previous, line).trim() == "# solutions";
        match line.split_whitespace().collect_vec()[..] {
            ["s", "mc" | "pmc", count] | ["c", "s", "exact", _, "int", count] => count.parse().ok(),
            ["c", "Models", ":", count] | ["Models", ":", count] | ["s", count] => {
                count.parse().ok()
            }
            [count] if follows_title => count.parse().ok(),
            _ => None,
        }
    });
    counts.last()
}

/// The number of solutions for size `n`, if the text leaves no doubt about it.
pub fn count(text: &str, n: usize) -> Option<Count> {
    const NOUNS: [&str; 9] = [
        "solutions",
        "solution",
        "count",
        "total",
        "ways",
        "placements",
        "models",
        "answer",
        "result",
    ];
    const OTHER_COUNTS: [&str; 9] = [
        "unique",
        "fundamental",
        "classes",
        "nodes",
        "calls",
        "steps",
        "backtracks",
        "threads",
        "tried",
    ];
    let has =
        |line: &[String], wanted: &[&str]| line.iter().any(|word| wanted.contains(&word.as_str()));
    let lines = text
        .lines()
        .map(words)
        .filter(|line| !line.is_empty())
        .collect_vec();
    let is_bare =
        |line: &&Vec<String>| line.len() <= 2 && line.iter().all(|word| whole(word).is_some());
    // "Solution 3" is the heading of a board, and "total time" is not a count.
    let is_about_solutions = |line: &&Vec<String>| {
        lines.len() == 1
            && has(line, &["n", "queens"])
            && line.contains(&n.to_string())
            && !has(line, &OTHER_COUNTS)
            || has(line, &NOUNS[..3]) && line[0] != "solution"
            || has(line, &NOUNS[2..]) && !has(line, &OTHER_COUNTS) && !has(line, &["time"])
    };
    let named = lines
        .iter()
        .filter(is_about_solutions)
        .flat_map(|line| amounts(line, n, &OTHER_COUNTS))
        .unique()
        .collect_vec();
    let bare = match lines
        .iter()
        .filter(is_bare)
        .unique()
        .exactly_one()
        .map(Vec::as_slice)
    {
        // `9,352` may be the size and the count, and `[0]` is a board.
        Ok([count]) if count.starts_with(&format!("{n},")) || n == 1 && text.contains('[') => None,
        Ok([count]) => whole(count).filter(|count| lines.len() == 1 || *count != n as u64),
        Ok([size, count]) if *size == n.to_string() => whole(count).filter(|_| n != 2),
        _ => None,
    };
    match &named[..] {
        _ if text.trim().parse::<i64>().is_ok_and(i64::is_negative) => None,
        [count] => model_count(text).or(Some(count.clone())),
        [] => model_count(text)
            .or(bare)
            .or(says_none(text).then(Count::default)),
        _ => model_count(text),
    }
}

/// The whole numbers in a line that are not the size, a time, or one of the `other` counts.
fn amounts(line: &[String], n: usize, other: &[&str]) -> Vec<Count> {
    const BEFORE: [&str; 9] = [
        "n", "size", "for", "x", "in", "time", "took", "elapsed", "seed",
    ];
    const AFTER: [&str; 14] = [
        "queens",
        "queen",
        "x",
        "by",
        "s",
        "ms",
        "us",
        "µs",
        "ns",
        "sec",
        "secs",
        "seconds",
        "milliseconds",
        "microseconds",
    ];
    let word = |position: Option<usize>| {
        position
            .and_then(|position| line.get(position))
            .map_or("", String::as_str)
    };
    let found = (0..line.len()).filter_map(|position| {
        let [earlier, before, after] = [
            position.checked_sub(2),
            position.checked_sub(1),
            Some(position + 1),
        ]
        .map(word);
        // In "92 solutions (12 unique)" the noun belongs to the number before it.
        let has_label =
            ["solutions", "count", "total"].contains(&before) && whole(earlier).is_none();
        let is_other = other.contains(&before)
            || has_label && other.contains(&earlier)
            || !has_label && other.contains(&after);
        whole(&line[position]).filter(|_| {
            !BEFORE.contains(&before) && before != "by" && !AFTER.contains(&after) && !is_other
        })
    });
    let found = found.collect_vec();
    // A number that equals the size is the count only if the line has no other.
    found
        .iter()
        .filter(|&amount| *amount != n as u64 || found.iter().all_equal())
        .cloned()
        .collect()
}

/// Whether the text says that there is no solution, and not merely that none was found in time.
pub fn says_none(text: &str) -> bool {
    const PHRASES: [&str; 12] = [
        "no solution",
        "no solutions",
        "no placement",
        "not solvable",
        "does not exist",
        "unsat",
        "unsatisfiable",
        "unsolvable",
        "infeasible",
        "impossible",
        "solution none",
        "solution false",
    ];
    let is_bare = ["none", "null", "nil", "false", "no", "[]", "-1"]
        .iter()
        .any(|word| text.trim().eq_ignore_ascii_case(word));
    is_bare || says(text, &PHRASES) && !gives_up(text)
}

pub fn gives_up(text: &str) -> bool {
    says(
        text,
        &[
            "unknown",
            "timeout",
            "timed out",
            "limit reached",
            "limit exceeded",
            "within the time",
            "gave up",
            "giving up",
            "interrupted",
        ],
    )
}

fn says(text: &str, phrases: &[&str]) -> bool {
    let all = format!(" {} ", words(text).join(" "));
    phrases
        .iter()
        .any(|phrase| all.contains(&format!(" {phrase} ")))
}

/// The text without the escape sequences that colour it in a terminal.
pub fn without_colours(text: &str) -> String {
    let mut parts = text.split("\u{1b}[");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |plain, part| {
        plain
            + part
                .split_once(|sign: char| sign.is_ascii_alphabetic())
                .map_or(part, |(_, rest)| rest)
    })
}

/// The text without a prompt such as `Enter n: `, for each place where one could end.
///
/// A program's input is not echoed, so its first answer lands on the same line as its prompt.
pub fn without_prompt(text: &str) -> impl Iterator<Item = String> {
    const FIRST_LINES: usize = 12;
    const MAX_PROMPT_LENGTH: usize = 120;
    let mut start = 0;
    let mut prompts = Vec::new();
    for line in text.split_inclusive('\n').take(FIRST_LINES) {
        let mut ends = Vec::new();
        let mut letters = 0;
        let mut end_of_words = None;
        for (at, sign) in line.char_indices().take(MAX_PROMPT_LENGTH) {
            letters = if sign.is_alphabetic() { letters + 1 } else { 0 };
            if letters > 1 || letters == 1 && "nN".contains(sign) {
                end_of_words = Some(at + sign.len_utf8());
            } else if ":?>=".contains(sign) && (end_of_words.is_some() || at < 3) {
                ends.push(at + 1);
            }
        }
        // The prompt must not hold a board itself.
        let is_prompt = |&end: &usize| {
            line[..end]
                .matches(|sign: char| sign.is_ascii_digit())
                .count()
                <= 4
        };
        let ends = ends
            .into_iter()
            .chain(end_of_words)
            .filter(is_prompt)
            .filter(|&end| !line[end..].trim().is_empty());
        prompts.extend(ends.map(|end| start..start + end));
        start += line.len();
    }
    prompts
        .into_iter()
        .take(FIRST_LINES)
        .map(|prompt| [&text[..prompt.start], &text[prompt.end..]].concat())
}

/// The version in a banner, or in what `--version` printed if it `was_asked`.
pub fn version(text: &str, was_asked: bool) -> Option<String> {
    let is_dotted = |word: &&str| {
        word.trim_start_matches('v')
            .starts_with(|sign: char| sign.is_ascii_digit())
            && word.contains('.')
    };
    let is_banner = |line: &&str| {
        was_asked
            || ["version", "this is glucose"]
                .iter()
                .any(|mark| line.to_lowercase().contains(mark))
    };
    let dotted = text
        .lines()
        .take(20)
        .filter(is_banner)
        .flat_map(str::split_whitespace)
        .find(is_dotted);
    let word = dotted.or(text
        .split_whitespace()
        .exactly_one()
        .ok()
        .filter(|_| was_asked))?;
    Some(word.trim_end_matches([',', '.', ':', ')']).to_owned())
}

/// Reads counters from lines such as `c conflicts: 12`, `c 12 conflicts`, z3's `:conflicts 12` or
/// MiniZinc's `%%%mzn-stat: nodes=12`. If a name occurs several times, the last value is used.
pub fn counters(text: &str) -> Option<Counters> {
    let mut counters = Counters::default();
    for line in text.lines().map(words) {
        let line = line
            .iter()
            .map(String::as_str)
            .skip_while(|word| ["c", "mzn", "stat", "enumerated"].contains(word))
            .collect_vec();
        let (name, value) = match line[..] {
            // Rounded, as in "12 K".
            [_, _, "k" | "m", ..] => continue,
            // GLPK's last line of progress ends with the nodes that are done.
            [_, "mip", .., "tree", "is", "empty", _, _, value] => ("nodes", value),
            [value, name] if whole(value).is_some() => (name, value),
            [name, value, ..] => (name, value),
            _ => continue,
        };
        let counter = match name {
            "conflicts" => &mut counters.conflicts,
            "decisions" | "choices" => &mut counters.decisions,
            "propagations" => &mut counters.propagations,
            "restarts" => &mut counters.restarts,
            "nodes" => &mut counters.nodes,
            "failures" => &mut counters.failures,
            _ => continue,
        };
        *counter = whole(value).and_then(|value| value.to_u64()).or(*counter);
    }
    Some(counters).filter(|counters| *counters != Counters::default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_is_found_among_sizes_and_times() {
        let outputs = [
            "92",
            " 92\r\n",
            "8 92",
            "8 queens: 92",
            "1 5 8 6 3 7 2 4\n1 6 8 3 7 4 2 5\n92",
            "92\nTime: 3 ms",
            "Found 92 solutions for n = 8 in 0.003 s",
            "N=8: 92 solutions (12 unique)",
            "The 8-queens problem has 92 solutions.",
            "Board: 8x8\nTotal: 92\nTotal time: 15",
            "{\"n\": 8, \"count\": 92}",
            "Solutions: 92\nUnique solutions: 12\nNodes: 2057",
            "c s exact arb int 92",
            "s SATISFIABLE\ns mc 92",
            "Solution 1\n1 5 8 6 3 7 2 4\nSolution 2\n1 6 8 3 7 4 2 5\nNumber of solutions: 92",
        ];
        for output in outputs {
            assert_eq!(count(output, 8), Some(92.into()), "{output}");
        }
        assert_eq!(count("14,200 solutions", 12), Some(14_200.into()));
        assert_eq!(count("1 solution", 1), Some(1.into()));
        assert_eq!(count("No solution exists", 3), Some(0.into()));
    }

    #[test]
    fn a_doubtful_count_is_none() {
        let outputs = [
            "",
            "hello",
            "92\n12",
            "1 5 8 6 3 7 2 4",
            "0.25",
            "-1",
            "8\nusage: queens N",
            "error 404",
            "8,192",
            "solutions: 92\nsolutions: 40",
        ];
        for output in outputs {
            assert_eq!(count(output, 8), None, "{output}");
        }
        assert!(!says_none("no solution found within the time limit"));
    }

    #[test]
    fn versions_and_statistics_are_read() {
        assert_eq!(
            version("HiGHS version 1.15.1 Githash n/a.", true).as_deref(),
            Some("1.15.1")
        );
        assert_eq!(version("965\n", true).as_deref(), Some("965"));
        assert_eq!(version("took 0.5 s", false), None);
        let read = counters("c conflicts:  17  3.2 per second\nc 40 decisions\nc propagations : 12 K\nc decisions/conflicts : 2.35").unwrap();
        assert_eq!(
            [read.conflicts, read.decisions, read.propagations],
            [Some(17), Some(40), None]
        );
        for line in [
            "%%%mzn-stat: nodes=7",
            "  Nodes             7",
            "Enumerated nodes:               7",
            "+    14: mip =   0.000000000e+00 >=     tree is empty   0.0% (0; 7)",
        ] {
            assert_eq!(counters(line).unwrap().nodes, Some(7), "{line}");
        }
    }
}
