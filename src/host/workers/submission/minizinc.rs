//! Asks MiniZinc about a student's model, and gets its solutions regardless of the model's own
//! output item.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Deserialize;

use super::model::{Model, Question, SizeConstant, read_answers, solver_text};
use super::model_text::ModelText;
use super::options::{assignments, remove_switches, take_values};
use super::order::RunError;
use super::runner::{Runner, first_lines};
use crate::analysis::grading::{Grade, Graded};
use crate::formats::language::data;
use crate::host::files::extension_among;
use crate::message::{Hint, Message};
use crate::problem::Problem;
use crate::search::Goal;
use crate::words::{enumerated, quoted};

/// A parameter with one of these names is more likely to be the size than any other.
const USUAL_NAMES: [&str; 3] = ["n", "N", "size"];
/// A model that leaves its size unset is run at this size to see whether it has an error of its
/// own.
const USUAL_SIZE: usize = 8;

pub(super) struct MiniZinc<'a> {
    runner: &'a Runner<'a>,
    source: ModelText,
    /// The user's command, without the options that we set.
    command: Vec<String>,
    /// The values that the user's command gives to parameters which the model leaves unset.
    given_values: Vec<(String, String)>,
    /// The parts of the problem that the model leaves unset, other than its size.
    wanted_data: Vec<String>,
    size_constants: Vec<SizeConstant>,
    /// Where the model gives `width` a value of its own, if it does.
    width_at: Option<Range<usize>>,
}

/// What `--model-interface-only` and `--model-types-only` print.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Interface {
    /// The parameters that have no value.
    input: BTreeMap<String, Type>,
    var_types: Declarations,
}

#[derive(Default, Deserialize)]
struct Declarations {
    vars: BTreeMap<String, Type>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Type {
    r#type: String,
    dim: usize,
    set: bool,
}

impl Type {
    fn is_integer(&self) -> bool {
        self.r#type == "int" && self.dim == 0 && !self.set
    }
}

impl<'a> MiniZinc<'a> {
    pub(super) fn new(runner: &'a Runner<'a>, text: String) -> Result<Self, RunError> {
        let mut command = runner.order.command.clone();
        let settings = take_values(&mut command, &["-D", "--cmdline-data"]);
        take_values(&mut command, &["-n", "--num-solutions", "--output-mode"]);
        remove_switches(
            &mut command,
            &[
                "-a",
                "--all",
                "--all-solutions",
                "--all-satisfaction",
                "--json-stream",
            ],
        );
        remove_switches(
            &mut command,
            &[
                "--output-objective",
                "--output-time",
                "-i",
                "--intermediate",
            ],
        );
        let mut model = Self {
            runner,
            source: ModelText::new(text, "/*", "*/"),
            command,
            given_values: assignments(settings.iter().flat_map(|setting| setting.split(';'))),
            wanted_data: Vec::new(),
            size_constants: Vec::new(),
            width_at: None,
        };
        let interface = model.interface()?;
        model.find_parameters(interface)?;
        Ok(model)
    }

    fn interface(&self) -> Result<Interface, RunError> {
        let ask = |command: &[String]| {
            let options = ["--model-interface-only", "--model-types-only"].map(str::to_owned);
            self.run(
                &[command, &options].concat(),
                None,
                &self.runner.order.problems[0],
            )
        };
        let output = ask(&self.command).or_else(|error| {
            let without_data = self
                .command
                .iter()
                .filter(|word| extension_among(Path::new(word), "dzn json").is_none());
            let without_data = without_data.cloned().collect_vec();
            if without_data.len() == self.command.len() {
                return Err(error);
            }
            ask(&without_data)?;
            Err(RunError::unknown(
                Message::from("it does not declare the parameters of the data file in ")
                    + Hint::Run,
            ))
        })?;
        let mut parts = serde_json::Deserializer::from_str(&output).into_iter::<Interface>();
        match (parts.next(), parts.next()) {
            (Some(Ok(first)), Some(Ok(second))) => Ok(Interface {
                input: first.input,
                ..second
            }),
            _ => {
                let remark = "MiniZinc does not list its parameters";
                Err(Graded::new(Grade::Unknown, remark)
                    .with_details(first_lines(&output))
                    .into())
            }
        }
    }

    fn find_parameters(
        &mut self,
        Interface {
            input: mut unset,
            var_types,
        }: Interface,
    ) -> Result<(), RunError> {
        let names_of_size = self.given_values.iter().filter(|(_, value)| value == "{n}");
        let mut preferred = names_of_size.map(|(name, _)| name.clone()).collect_vec();
        preferred.extend(USUAL_NAMES.map(str::to_owned));
        let rank = |name: &str| {
            preferred
                .iter()
                .position(|other| other == name)
                .unwrap_or(usize::MAX)
        };

        // The first parameter that the user's command sets to `{n}` is left unset, to be confirmed
        // as the size.
        let users_size = self
            .given_values
            .iter()
            .position(|(name, value)| value == "{n}" && unset.contains_key(name));
        users_size.map(|position| self.given_values.remove(position));
        self.given_values
            .retain(|(name, _)| unset.remove(name).is_some());
        for (name, _) in data::parameters(&self.runner.order.problems[0]) {
            if name != "n" && unset.remove(name).is_some() {
                self.wanted_data.push(name.to_owned());
            }
        }
        let size = unset
            .iter()
            .filter(|(_, kind)| kind.is_integer())
            .map(|(name, _)| name)
            .min_by_key(|name| rank(name));
        if let Some(name) = size.cloned() {
            unset.remove(&name);
            self.size_constants.push(SizeConstant {
                name,
                value_at: None,
                is_repeated: false,
            });
        } else {
            self.size_constants = self.constants_with_values(&var_types.vars);
            self.size_constants
                .sort_by_key(|constant| rank(&constant.name));
        }
        if self.runner.order.has_rectangles() {
            let width = self
                .constants_with_values(&var_types.vars)
                .into_iter()
                .find(|constant| constant.name == "width");
            self.width_at = width.and_then(|constant| constant.value_at);
            self.size_constants
                .retain(|constant| constant.name != "width");
        }
        match unset.keys().next() {
            None => Ok(()),
            Some(first) => Err(RunError::unknown(
                Message::from(format!(
                    "it needs a value for {}; add one to the command, as in ",
                    enumerated(unset.keys().map(|name| quoted(name)))
                )) + Hint::Run
                    + format!(" 'minizinc -D {first}=... {{file}}'"),
            )),
        }
    }

    /// The integers that an item sets to a plain number, as in `int: n = 8;`.
    fn constants_with_values(&self, declared: &BTreeMap<String, Type>) -> Vec<SizeConstant> {
        let constant = |item: Range<usize>| {
            let (left, right) = self.source.code()[item.clone()].split_once('=')?;
            let words = self
                .source
                .words(item.start..item.start + left.len())
                .map(|(_, word)| word)
                .collect_vec();
            let (start, number) = self
                .source
                .words(item.start + left.len()..item.end)
                .next()?;
            let name = words
                .last()
                .filter(|name| declared.get(**name).is_some_and(Type::is_integer))?;
            let is_plain = right.trim_end_matches(';').trim().parse::<usize>().is_ok();
            let is_parameter = !["var", "constraint"].contains(&words[0]);
            (is_plain && is_parameter).then(|| self.source.constant_with_value(name, start, number))
        };
        self.source
            .statements(b';')
            .into_iter()
            .filter_map(constant)
            .collect()
    }

    fn items(&self, keyword: &str) -> impl Iterator<Item = Range<usize>> {
        let items = self.source.statements(b';').into_iter();
        items.filter(move |item| {
            self.source
                .words(item.clone())
                .next()
                .is_some_and(|(_, word)| word == keyword)
        })
    }

    /// Runs `command` on the student's file, or on a copy that has the text `changed`.
    fn run(
        &self,
        command: &[String],
        changed: Option<String>,
        problem: &Problem,
    ) -> Result<String, RunError> {
        let mut file = PathBuf::from(&self.runner.order.file);
        let mut command = command.to_vec();
        if let Some(text) = changed {
            command.extend([
                "-I".to_owned(),
                file.with_file_name("").display().to_string(),
            ]);
            file = self.runner.write_input("submission.mzn", &text)?;
        }
        solver_text(self.runner.run(&command, &file, problem)?, &[0])
    }

    /// Solves the model with these edits and options, and with the data that it leaves unset.
    fn solve(
        &self,
        mut edits: Vec<(Range<usize>, String)>,
        options: &[&str],
        problem: &Problem,
        size: Option<&SizeConstant>,
    ) -> Result<String, RunError> {
        let mut command = self.command.clone();
        command.extend(
            ["--output-mode", "json", "--output-objective"]
                .iter()
                .chain(options)
                .map(|&word| word.to_owned()),
        );
        match size {
            Some(SizeConstant {
                value_at: Some(value),
                ..
            }) => edits.push((value.clone(), problem.n().to_string())),
            Some(SizeConstant { name, .. }) => {
                command.extend(["-D".to_owned(), format!("{name}={}", problem.n())])
            }
            None => {}
        }
        edits.extend(
            self.width_at
                .clone()
                .map(|value| (value, problem.width().to_string())),
        );
        for (name, value) in &self.given_values {
            command.extend(["-D".to_owned(), format!("{name}={value}")]);
        }
        if !self.wanted_data.is_empty() {
            let wanted = data::parameters(problem)
                .into_iter()
                .filter(|(name, _)| self.wanted_data.iter().any(|own| own == name));
            let text: String = wanted.map(|(name, value)| value.as_dzn(name)).collect();
            command.push(
                self.runner
                    .write_input("problem.dzn", &text)?
                    .display()
                    .to_string(),
            );
        }
        self.run(
            &command,
            (!edits.is_empty()).then(|| self.source.edited(edits)),
            problem,
        )
    }
}

impl Model for MiniZinc<'_> {
    fn knows_width(&self) -> bool {
        self.width_at.is_some()
            || self.wanted_data.iter().any(|name| name == "width")
            || self
                .given_values
                .iter()
                .any(|(_, value)| value == "{width}")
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
        let solve_item = self.items("solve").next();
        let replace_solve_item =
            |text: String| Vec::from_iter(solve_item.clone().map(|item| (item, text)));
        let limit = match question {
            Question::Shape => {
                let mut edits = replace_solve_item(String::new());
                edits.extend(self.items("constraint").map(|item| (item, String::new())));
                return self.solve(edits, &[], problem, size);
            }
            // The student's own search is likely to be the quickest way to one solution.
            Question::Sample => return self.solve(Vec::new(), &[], problem, size),
            Question::Boards(key, _) if key.goal == Goal::First => {
                return self.solve(Vec::new(), &[], problem, size);
            }
            Question::Boards(_, limit) => limit.map(|limit| limit.to_string()),
        };
        let listing = limit.as_ref().map_or(vec!["-a"], |limit| vec!["-n", limit]);

        // Search annotations are left out: they change no solution, and restarts make a listing
        // endless.
        let mut words = self.source.words(solve_item.clone().unwrap_or_default());
        let Some((start, goal)) = words.find(|(_, word)| ["minimize", "maximize"].contains(word))
        else {
            return self.solve(
                replace_solve_item("solve satisfy;".to_owned()),
                &listing,
                problem,
                size,
            );
        };
        // MiniZinc prints only one optimal solution. The others come from a model that requires
        // exactly that value.
        let end = solve_item.as_ref().map_or(0, |item| item.end);
        let objective = self.source.code()[start + goal.len()..end].trim_end_matches(';');
        let best = self.solve(
            replace_solve_item(format!("solve {goal} {objective};")),
            &[],
            problem,
            size,
        )?;
        match read_answers(&best)?.objective {
            Some(value) => {
                let items = format!("solve satisfy; constraint ({objective}) = {value};");
                self.solve(replace_solve_item(items), &listing, problem, size)
            }
            None => Ok(best),
        }
    }

    fn run_unchanged(&self) -> Option<Result<String, RunError>> {
        let assigned = &self.runner.order.problems[0];
        let unset = self
            .size_constants
            .iter()
            .find(|constant| constant.value_at.is_none());
        // Setting `n` does not change a model that leaves it unset. For any other name, the meaning
        // is a guess.
        if !self.wanted_data.is_empty()
            || unset.is_some_and(|size| !USUAL_NAMES.contains(&&*size.name))
        {
            return None;
        }
        let problem = self
            .runner
            .order
            .problem_of_size(USUAL_SIZE.into())
            .unwrap_or_else(|| assigned.clone());
        Some(self.solve(Vec::new(), &[], &problem, unset))
    }
}
