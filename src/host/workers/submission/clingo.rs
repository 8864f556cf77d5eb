//! Asks clingo for the answer sets of a student's program.

use std::ops::Range;
use std::path::PathBuf;

use itertools::Itertools;

use super::model::{Model, Question, SizeConstant, solver_text};
use super::model_text::ModelText;
use super::options::{assignments, remove_switches, take_values};
use super::order::RunError;
use super::runner::Runner;
use crate::formats::language::data;
use crate::problem::Problem;

/// The exit codes for "stopped early", "satisfiable", "unsatisfiable" and "all found", or their
/// sums.
const ANSWER_CODES: [i32; 6] = [0, 1, 10, 11, 20, 30];
/// A number after one of these options is its value. Any other number is the number of answers.
const OPTIONS_WITH_NUMBERS: [&str; 6] = [
    "-t",
    "--parallel-mode",
    "--time-limit",
    "--solve-limit",
    "--seed",
    "--rand-freq",
];
/// Each constant that is tried as the size costs runs of the solver.
const MAX_SIZE_CONSTANTS: usize = 6;
/// Stands for the fact `size(N)` among the constants, if the program uses it and does not define
/// it.
const SIZE_FACT: &str = "size/1";

pub(super) struct Clingo<'a> {
    runner: &'a Runner<'a>,
    source: ModelText,
    /// The user's command, without the options that we set.
    command: Vec<String>,
    size_constants: Vec<SizeConstant>,
    /// The constants that are set with `--const`. The others are facts, such as `size(8).`
    named_constants: Vec<String>,
    /// The predicates of the problem's data that the program uses and does not define.
    wanted_data: Vec<&'static str>,
    /// Whether we set a constant `width`, or the user's command does.
    has_width_constant: bool,
}

impl<'a> Clingo<'a> {
    pub(super) fn new(runner: &'a Runner<'a>, text: String) -> Self {
        let mut words = runner.order.command.clone();
        let settings = take_values(&mut words, &["-c", "--const"]);
        take_values(
            &mut words,
            &[
                "-n",
                "--models",
                "--opt-mode",
                "--outf",
                "-e",
                "--enum-mode",
            ],
        );
        remove_switches(&mut words, &["-q", "--quiet", "-V", "--verbose"]);
        let mut command: Vec<String> = Vec::new();
        for word in words {
            let is_value = command
                .last()
                .is_some_and(|last| OPTIONS_WITH_NUMBERS.contains(&last.as_str()));
            if is_value || word.parse::<u64>().is_err() {
                command.push(word);
            }
        }
        let (sizes, others): (Vec<_>, Vec<_>) = assignments(settings.iter().map(String::as_str))
            .into_iter()
            .partition(|(_, value)| value == "{n}");
        let mut program = Self {
            runner,
            source: ModelText::new(text, "%*", "*%"),
            command,
            size_constants: Vec::new(),
            named_constants: Vec::new(),
            wanted_data: Vec::new(),
            has_width_constant: false,
        };
        let predicates = data::parameters(&runner.order.problems[0])
            .into_iter()
            .map(|(name, _)| data::predicate(name));
        program.wanted_data = predicates
            .filter(|name| program.needs_facts(name))
            .collect();
        program.find_size_constants(sizes.iter().map(|(name, _)| name.as_str()).collect());
        program
            .size_constants
            .retain(|constant| others.iter().all(|(name, _)| *name != constant.name));
        let is_set_by_user = others
            .iter()
            .any(|(name, value)| name == "width" || value == "{width}");
        let is_named = program.named_constants.iter().any(|name| name == "width");
        if runner.order.has_rectangles() && is_named && !is_set_by_user {
            program
                .size_constants
                .retain(|constant| constant.name != "width");
            program.command.push("--const=width={width}".to_owned());
        }
        program.has_width_constant = is_named || is_set_by_user;
        let first = program
            .size_constants
            .first()
            .map(|constant| constant.name.clone());
        let kept = others.iter().chain(
            sizes
                .iter()
                .filter(|(name, _)| Some(name) != first.as_ref()),
        );
        program
            .command
            .extend(kept.map(|(name, value)| format!("--const={name}={value}")));
        program
    }

    /// Whether the program uses the predicate, and no rule has it in its head.
    fn needs_facts(&self, predicate: &str) -> bool {
        let code = self.source.code();
        let mut is_used = false;
        for statement in self.source.statements(b'.') {
            for (at, word) in self.source.words(statement.clone()) {
                if word != predicate || !code[at + word.len()..].trim_start().starts_with('(') {
                    continue;
                }
                // In a head such as `{ q(R,C) : size(N) }`, what follows a colon is a condition.
                let before = &code[statement.start..at];
                let element = before.rsplit([';', '}']).next().unwrap_or_default();
                if !(before.starts_with('#')
                    || before.contains(":-")
                    || before.contains(":~")
                    || element.contains(':'))
                {
                    return false;
                }
                is_used = true;
            }
        }
        is_used
    }

    /// clingo cannot list a program's constants, so they are found in its text, and confirmed by
    /// its answers.
    fn find_size_constants(&mut self, users_names: Vec<&str>) {
        let source = &self.source;
        let code = self.source.code();
        let mut constants = Vec::new();
        let mut facts = Vec::new();
        for statement in source.statements(b'.') {
            let words = source.words(statement.clone()).take(4).collect_vec();
            let bare: String = code[statement].split_whitespace().take(8).collect();
            match words[..] {
                [.., (_, number)] if number.parse::<usize>().is_err() => {}
                [(_, "const"), (_, name), (at, number)] => {
                    constants.push(source.constant_with_value(name, at, number))
                }
                [(_, name), (at, number)] if bare == format!("{name}({number}).") => {
                    facts.push(source.constant_with_value(&format!("{name}/1"), at, number));
                }
                _ => {}
            }
        }
        // A fact gives the size only if it is the one fact of its predicate.
        let counts = facts.iter().counts_by(|fact| fact.name.clone());
        facts.retain(|fact| counts[&fact.name] == 1);

        let names = source.words(0..code.len()).filter(|&(at, word)| {
            word.starts_with(char::is_lowercase)
                && !code[at + word.len()..].trim_start().starts_with(['(', '/'])
        });
        let ends_range = |at: usize| code[..at].trim_end_matches([' ', '(']).ends_with("..");
        let likely = names
            .filter(|&(at, name)| name == "n" || users_names.contains(&name) || ends_range(at));
        let likely = likely.map(|(_, name)| name).unique().collect_vec();
        let unset = |name: &str| SizeConstant {
            name: name.to_owned(),
            value_at: None,
            is_repeated: false,
        };
        for &name in &likely {
            if constants.iter().all(|constant| constant.name != name) {
                constants.push(unset(name));
            }
        }
        self.named_constants = constants
            .iter()
            .map(|constant| constant.name.clone())
            .collect();
        constants.sort_by_key(|constant| {
            let name = constant.name.as_str();
            (
                !users_names.contains(&name),
                name != "n",
                !likely.contains(&name),
            )
        });
        if let Some(position) = self
            .wanted_data
            .iter()
            .position(|&name| name == data::predicate("n"))
        {
            self.wanted_data.remove(position);
            constants.insert(0, unset(SIZE_FACT));
        }
        self.size_constants = constants
            .into_iter()
            .chain(facts)
            .take(MAX_SIZE_CONSTANTS)
            .collect();
    }

    fn integrity_constraints(&self) -> impl Iterator<Item = Range<usize>> {
        let statements = self.source.statements(b'.').into_iter();
        statements.filter(|statement| self.source.code()[statement.clone()].starts_with(":-"))
    }
}

impl Model for Clingo<'_> {
    fn knows_width(&self) -> bool {
        self.has_width_constant || self.wanted_data.contains(&"width")
    }

    fn size_constants(&self) -> &[SizeConstant] {
        &self.size_constants
    }

    fn ask(
        &self,
        question: Question<'_>,
        problem: &Problem,
        size: Option<&SizeConstant>,
    ) -> Result<String, RunError> {
        let mut command = self.command.clone();
        let mut edits = Vec::new();
        let options = match question {
            // Under an objective only the best answers count.
            Question::Boards(_, limit) => {
                format!("--opt-mode=optN --models={}", limit.unwrap_or(0))
            }
            Question::Sample => "--opt-mode=ignore --models=100".to_owned(),
            // The one answer has every atom that is true in some answer set.
            Question::Shape => {
                edits.extend(
                    self.integrity_constraints()
                        .map(|constraint| (constraint, String::new())),
                );
                "--opt-mode=ignore --enum-mode=brave --quiet=1 --models=0".to_owned()
            }
        };
        command.extend(options.split(' ').map(str::to_owned));

        let mut wanted = self.wanted_data.clone();
        match size {
            Some(size) if self.named_constants.contains(&size.name) => {
                command.push(format!("--const={}={}", size.name, problem.n()));
            }
            Some(SizeConstant {
                value_at: Some(value),
                ..
            }) => edits.push((value.clone(), problem.n().to_string())),
            Some(_) => wanted.push(data::predicate("n")),
            None => {}
        }
        if !wanted.is_empty() {
            let parameters = data::parameters(problem)
                .into_iter()
                .filter(|(name, _)| wanted.contains(&data::predicate(name)));
            let facts: String = parameters
                .map(|(name, value)| value.as_facts(name))
                .collect();
            command.push(
                self.runner
                    .write_input("problem.lp", &facts)?
                    .display()
                    .to_string(),
            );
        }
        let file = if edits.is_empty() {
            PathBuf::from(&self.runner.order.file)
        } else {
            self.runner
                .write_input("submission.lp", &self.source.edited(edits))?
        };
        solver_text(self.runner.run(&command, &file, problem)?, &ANSWER_CODES)
    }

    fn run_unchanged(&self) -> Option<Result<String, RunError>> {
        let order = self.runner.order;
        let output = self
            .runner
            .run(&self.command, order.file.as_ref(), &order.problems[0]);
        Some(output.and_then(|output| solver_text(output, &ANSWER_CODES)))
    }
}
