//! Runs the `console` blocks of the README and the docs, and compares their output, timings aside.
//!
//! To refresh them, set `QUEENS_UPDATE_DOCS` to a release binary and run these tests, the ignored one too.

use std::path::Path;

use regex::Regex;

use crate::support::{Desk, in_repository};

/// The docs show what a release build does within the default time limit. The build under test is slower, and
/// shares the machine, so its comparisons get longer.
fn command(stage: &str, release: Option<&str>) -> String {
    match (stage.strip_prefix("queens "), release) {
        (Some(rest), Some(binary)) => format!("{binary} {rest}"),
        (Some(rest), None) if rest.starts_with("compare") && !rest.contains("--timeout") => {
            format!("{stage} --timeout 10m")
        }
        _ => stage.to_owned(),
    }
}

/// Stands in for a shell: pipes, `> FILE`, `echo`, `head`, `tail` and `grep -v`.
fn run_line(desk: &Desk, line: &str, release: Option<&str>) -> String {
    let (line, target) = line
        .split_once(" > ")
        .map_or((line, None), |(line, target)| (line, Some(target)));
    let (mut piped, mut messages) = (String::new(), String::new());
    for stage in line.split(" | ") {
        let words = shlex::split(stage).unwrap();
        let lines: Vec<&str> = piped.split_inclusive('\n').collect();
        piped = match &words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["echo", rest @ ..] => rest.join(" ") + "\n",
            ["head", "-n", count] => lines.into_iter().take(count.parse().unwrap()).collect(),
            ["tail", "-n", count] => {
                lines[lines.len() - count.parse::<usize>().unwrap()..].concat()
            }
            ["grep", "-v", text] => lines
                .into_iter()
                .filter(|line| !line.contains(text))
                .collect(),
            _ => {
                let ran = desk.feed(&command(stage, release), &piped);
                messages += &ran.err;
                ran.out
                    .split_inclusive('\n')
                    .filter(|line| !line.contains("debug build") && !line.contains("machine busy"))
                    .collect()
            }
        };
    }
    if let Some(target) = target {
        desk.write(target, std::mem::take(&mut piped));
    }
    messages + &piped
}

fn without_timings(text: &str) -> String {
    let measured = Regex::new(
        r"[\d.,]+ (ns|µs|ms|s|MB|GB)\b|±\d+%|[\d.,]+x( +#+)?|\(log\)|-{5,}|\((avx512|avx2|neon|portable)\)",
    )
    .unwrap();
    measured
        .replace_all(text, "")
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

/// Checks the blocks that use other programs, or those that do not. Returns how many commands ran.
fn check_page(path: &Path, other_programs: bool) -> usize {
    let update = std::env::var("QUEENS_UPDATE_DOCS").ok();
    let (desk, page, mut commands) = (Desk::new(), std::fs::read_to_string(path).unwrap(), 0);
    let needs_other = Regex::new(r"(?m)^\$ .*\b(cadical|clasp|rate|minizinc --)").unwrap();
    let refreshed = Regex::new(r"(?s)```(?:console\n|toml\n# (?<file>\S+\.toml)\n)(?<body>.*?)```")
        .unwrap()
        .replace_all(&page, |block: &regex::Captures<'_>| {
            if let Some(file) = block.name("file") {
                desk.write(file.as_str(), &block["body"]);
            }
            if block.name("file").is_some()
                || needs_other.is_match(&block["body"]) != other_programs
            {
                return block[0].to_owned();
            }
            let lines = block["body"]
                .lines()
                .filter_map(|line| line.strip_prefix("$ "));
            let actual: String = lines
                .inspect(|_| commands += 1)
                .map(|line| format!("$ {line}\n{}", run_line(&desk, line, update.as_deref())))
                .collect();
            assert!(
                update.is_some() || without_timings(&actual) == without_timings(&block["body"]),
                "{path:?} shows\n{}\nbut this is printed:\n{actual}",
                &block["body"]
            );
            format!("```console\n{actual}```")
        });
    if update.is_some() {
        std::fs::write(path, refreshed.as_bytes()).unwrap();
    }
    commands
}

fn check_all(other_programs: bool) -> usize {
    let docs = in_repository("docs")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages
        .chain([in_repository("README.md")])
        .map(|path| check_page(&path, other_programs))
        .sum()
}

#[test]
fn the_docs_show_real_output() {
    assert!(check_all(false) > 25);
}

#[test]
#[ignore = "needs cadical, pdflatex with pgfplots, and pdftotext"]
fn the_manuals_figure_and_table_fit_on_a_page_each() {
    let (desk, manual) = (Desk::new(), in_repository("docs/experiments.md"));
    let manual = std::fs::read_to_string(manual).unwrap();
    let blocks = Regex::new(r"(?s)```sh\n(queens [^`]*--output (\w+)\.tex)\n```").unwrap();
    let mut names = Vec::new();
    for (_, [commands, name]) in blocks.captures_iter(&manual).map(|block| block.extract()) {
        let commands = commands.replace("\\\n", "");
        assert_eq!(commands.lines().count(), 2);
        for line in commands.lines() {
            desk.out(line);
        }
        let packages = r"\usepackage{booktabs}\usepackage{pgfplots}";
        desk.write(
            "main.tex",
            format!(r"\documentclass{{article}}{packages}\begin{{document}}\input{{{name}}}\end{{document}}"),
        );
        let log = desk.out("pdflatex -interaction=nonstopmode -halt-on-error main.tex");
        assert!(
            log.contains("(1 page") && !log.contains("Overfull"),
            "{log}"
        );
        names.push(name.to_owned() + &desk.out("pdftotext main.pdf -"));
    }
    assert!(names[0].contains("Figure 1") && names[0].contains("median nodes"));
    assert!(names[1].contains("Table 1") && names[1].contains("cadical/product"));
}

#[test]
#[ignore = "needs cadical, clasp and rate"]
fn the_docs_show_real_output_of_other_programs() {
    assert!(check_all(true) > 2);
}
