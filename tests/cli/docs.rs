//! Runs the `console` blocks of the README and the docs, and compares their output, timings aside.
//!
//! A line of three dots in a block stands for any number of lines. A `toml` or `python` block that
//! starts with a comment such as `# mine.toml` is saved under that name.
//!
//! To refresh them, set `QUEENS_UPDATE_DOCS` to a release binary and run these tests, the ignored
//! one too.

use std::path::{Path, PathBuf};

use regex::Regex;

use crate::support::{TestDir, in_repository};

/// The docs show what a release build does within the default time limit. The build under test is
/// slower, and shares the machine, so its comparisons get longer.
fn command(stage: &str, release: Option<&str>) -> String {
    match (stage.strip_prefix("queens "), release) {
        (Some(rest), Some(binary)) => format!("{binary} {rest}"),
        (Some(rest), None) if rest.starts_with("compare") && !rest.contains("--timeout") => {
            format!("{stage} --timeout 10m")
        }
        _ => stage.to_owned(),
    }
}

/// Stands in for a shell: pipes, `> FILE`, `>> FILE`, `echo`, `cat` and `grep -v`.
fn run_line(dir: &TestDir, line: &str, release: Option<&str>) -> String {
    let appends = line.contains(" >> ");
    let line = &line.replace(" >> ", " > ");
    let (line, target) = line
        .split_once(" > ")
        .map_or((line.as_str(), None), |(line, target)| (line, Some(target)));
    let mut piped = String::new();
    let mut messages = String::new();
    for stage in line.split(" | ") {
        let words = shlex::split(stage).unwrap();
        let lines: Vec<&str> = piped.split_inclusive('\n').collect();
        piped = match &words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["echo", rest @ ..] => rest.join(" ") + "\n",
            ["cat", file] => dir.read(file),
            ["grep", "-v", text] => lines
                .into_iter()
                .filter(|line| !line.contains(text))
                .collect(),
            _ => {
                let ran = dir.feed(&command(stage, release), &piped);
                messages += &ran.err;
                ran.out.split_inclusive('\n').collect()
            }
        };
    }
    if let Some(target) = target {
        let earlier = if appends {
            dir.read(target)
        } else {
            String::new()
        };
        dir.write(target, earlier + &std::mem::take(&mut piped));
    }
    let about_the_machine = Regex::new(
        r"(?m)^(This is a debug build|The machine seems to have been busy).*\n(  .*\n)*",
    )
    .unwrap();
    about_the_machine
        .replace_all(&(messages + &piped), "")
        .into_owned()
}

/// Whether the block shows this output, apart from timings and the lines that it leaves out.
fn shows(block: &str, output: &str) -> bool {
    let parts: Vec<String> = block
        .split("\n...\n")
        .map(|part| regex::escape(&without_timings(part)))
        .collect();
    Regex::new(&format!("^{}$", parts.join(".*")))
        .unwrap()
        .is_match(&without_timings(output))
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

/// Returns how many commands ran. With `other_programs` it checks the pages that need those, in
/// full. Otherwise it checks the blocks that do not need them.
fn check_page(path: &Path, other_programs: bool) -> usize {
    let update = std::env::var("QUEENS_UPDATE_DOCS").ok();
    let dir = TestDir::new();
    let page = std::fs::read_to_string(path).unwrap();
    let mut commands = 0;
    let needs_other = Regex::new(r"(?m)^\$ .*\b(cadical|clasp|rate|minisat|python3)\b").unwrap();
    if other_programs && !needs_other.is_match(&page) {
        return 0;
    }
    let mut mismatches = String::new();
    let refreshed = Regex::new(
        r"(?s)```(?:console\n|(?:toml|python)\n# (?<file>\S+\.(?:toml|py))\n)(?<body>.*?)```",
    )
    .unwrap()
    .replace_all(&page, |block: &regex::Captures<'_>| {
        if let Some(file) = block.name("file") {
            dir.write(file.as_str(), &block["body"]);
        }
        if block.name("file").is_some() || needs_other.is_match(&block["body"]) && !other_programs {
            return block[0].to_owned();
        }
        let lines = block["body"]
            .lines()
            .filter_map(|line| line.strip_prefix("$ "));
        let actual: String = lines
            .inspect(|_| commands += 1)
            .map(|line| format!("$ {line}\n{}", run_line(&dir, line, update.as_deref())))
            .collect();
        if update.is_some() && !block["body"].contains("\n...\n") {
            return format!("```console\n{actual}```");
        } else if !shows(&block["body"], &actual) {
            mismatches += &format!(
                "{path:?} shows\n{}\nbut this is printed:\n{actual}\n",
                &block["body"]
            );
        }
        block[0].to_owned()
    });
    if update.is_some() {
        std::fs::write(path, refreshed.as_bytes()).unwrap();
    }
    assert!(mismatches.is_empty(), "{mismatches}");
    commands
}

fn pages() -> impl Iterator<Item = PathBuf> {
    let docs = in_repository("docs")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let docs = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    docs.chain(["README.md", "CHANGELOG.md"].map(in_repository))
}

fn check_all(other_programs: bool) -> usize {
    let results: Vec<_> = pages()
        .map(|path| std::panic::catch_unwind(|| check_page(&path, other_programs)))
        .collect();
    results
        .into_iter()
        .map(|commands| commands.expect("see the message above"))
        .sum()
}

#[test]
fn every_link_leads_to_a_page_and_a_heading() {
    let link = Regex::new(r"\]\(([^):#]*)(?:#([^)]*))?\)").unwrap();
    let anchor = |line: &str| {
        let heading = line.trim_start_matches('#').trim().to_lowercase();
        heading
            .replace(
                |sign: char| !sign.is_alphanumeric() && !" -".contains(sign),
                "",
            )
            .replace(' ', "-")
    };
    for page in pages() {
        for found in link.captures_iter(&std::fs::read_to_string(&page).unwrap()) {
            let target = if found[1].is_empty() {
                page.clone()
            } else {
                page.with_file_name(&found[1])
            };
            let has_heading = |wanted: regex::Match<'_>| {
                let text = std::fs::read_to_string(&target).unwrap();
                text.lines()
                    .any(|line| line.starts_with('#') && anchor(line) == wanted.as_str())
            };
            assert!(
                target.exists() && found.get(2).is_none_or(has_heading),
                "{page:?}: {}",
                &found[0]
            );
        }
    }
}

#[test]
fn every_exercise_has_an_answer_that_runs() {
    for page in ["docs/tutorial.md", "docs/lessons.md"] {
        let text = std::fs::read_to_string(in_repository(page)).unwrap();
        let exercises: Vec<&str> = text.split("**Exercise.**").skip(1).collect();
        assert!(exercises.len() >= 5);
        for exercise in exercises {
            let answer = exercise
                .split_once("</details>")
                .map_or("", |(answer, _)| answer);
            assert!(answer.contains("```console\n$ "), "{exercise}");
        }
    }
}

#[test]
fn the_docs_show_real_output() {
    assert!(check_all(false) > 25);
}

#[test]
#[ignore = "needs cadical, pdflatex with pgfplots, and pdftotext"]
fn the_manuals_figure_and_table_fit_on_a_page_each() {
    let dir = TestDir::new();
    let manual = in_repository("docs/for-researchers.md");
    let manual = std::fs::read_to_string(manual).unwrap();
    let blocks = Regex::new(r"(?s)```sh\n(queens [^`]*--output (\w+)\.tex)\n```").unwrap();
    let mut names = Vec::new();
    for (_, [commands, name]) in blocks.captures_iter(&manual).map(|block| block.extract()) {
        let commands = commands.replace("\\\n", "");
        assert_eq!(commands.lines().count(), 2);
        for line in commands.lines() {
            dir.out(line);
        }
        let packages = r"\usepackage{booktabs}\usepackage{pgfplots}";
        dir.write(
            "main.tex",
            format!(r"\documentclass{{article}}{packages}\begin{{document}}\input{{{name}}}\end{{document}}"),
        );
        let log = dir.out("pdflatex -interaction=nonstopmode -halt-on-error main.tex");
        assert!(
            log.contains("(1 page") && !log.contains("Overfull"),
            "{log}"
        );
        names.push(name.to_owned() + &dir.out("pdftotext main.pdf -"));
    }
    assert!(names[0].contains("Table 1") && names[0].contains("cadical/product"));
    assert!(names[1].contains("Figure 1") && names[1].contains("median nodes"));
}

#[test]
#[ignore = "needs minisat, cadical, clasp, rate and python3"]
fn the_docs_show_real_output_of_other_programs() {
    assert!(check_all(true) > 2);
}
