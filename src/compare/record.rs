//! One result: a row of a comparison, or the answer of `count` or `solve`.

use std::hash::Hash;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::sample::Sample;
use crate::Count;
use crate::engines::ChoiceNames;
use crate::formats::typed;
use crate::long_run::shard::Stamp;
use crate::problem::{BoardSize, Problem, Rules, Square, StoredRules};
use crate::sat::Model;
use crate::search::{
    About, Counters, Family, Goal, Options, Outcome, Status, Strategy, Techniques,
};

/// The problem as the user named it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Subject {
    /// A size, or a file's path.
    pub(crate) problem: String,
    /// The number of rows, and of columns. `None` for a file that could not be read.
    pub(crate) n: Option<usize>,
    #[serde(default)]
    pub(crate) width: Option<usize>,
    #[serde(default)]
    pub(crate) walls: Vec<Square>,
    /// The pre-placed queens that flags added.
    #[serde(default)]
    pub(crate) queens: Vec<Square>,
    #[serde(default)]
    pub(crate) blocks: Vec<Square>,
    pub(crate) diagonals: Option<usize>,
    pub(crate) problem_fingerprint: Option<String>,
    /// The name of the rules.
    #[serde(default = "default_variant")]
    pub(crate) variant: String,
    /// The rules themselves, unless they are `queens`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) rules: Option<StoredRules>,
    /// A digest of the rules' content, unless they are equivalent to N-queens.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) rules_fingerprint: Option<String>,
    /// The ends of a range of pieces.
    #[serde(default)]
    pub(crate) pieces_at_least: Option<usize>,
    #[serde(default)]
    pub(crate) pieces_at_most: Option<usize>,
}

fn default_variant() -> String {
    Rules::default().name().to_owned()
}

impl Subject {
    pub(crate) fn of(name: String, problem: &Problem) -> Self {
        let rules = problem.rules();
        Self {
            variant: rules.name().to_owned(),
            rules: (!rules.are_default()).then(|| rules.stored().clone()),
            rules_fingerprint: (!rules.are_queens()).then(|| rules.fingerprint()),
            pieces_at_least: rules.stored().pieces_at_least,
            pieces_at_most: rules.stored().pieces_at_most,
            width: Some(problem.width()),
            walls: problem.walls().to_vec(),
            problem: name,
            n: Some(problem.n()),
            problem_fingerprint: Some(problem.fingerprint()),
            ..Self::default()
        }
    }

    pub(crate) fn rules_title(&self) -> String {
        self.rules
            .as_ref()
            .map_or(self.variant.clone(), StoredRules::title)
    }

    /// Returns the subject's contribution to the id of a sweep. It must be the same in all
    /// releases, so that their shards can be joined.
    pub(super) fn stamp(&self) -> String {
        let Self {
            problem,
            n,
            queens,
            blocks,
            diagonals,
            problem_fingerprint,
            ..
        } = self;
        let squares = format!("queens: {queens:?}, blocks: {blocks:?}, diagonals: {diagonals:?}");
        format!(
            "Subject {{ problem: {problem:?}, n: {n:?}, {squares}, problem_fingerprint: {problem_fingerprint:?} }}"
        )
    }

    pub(crate) fn size(&self) -> Option<BoardSize> {
        self.n.map(|rows| BoardSize {
            rows,
            cols: self.width.unwrap_or(rows),
        })
    }

    /// Whether the user named the problem by its size.
    pub(crate) fn is_size(&self) -> bool {
        self.n.is_some() && typed::board_size(&self.problem).and_then(Result::ok) == self.size()
    }

    /// "n = 8", "size 4x6", or the name of a file.
    pub(crate) fn name(&self) -> String {
        self.size()
            .filter(|_| self.is_size())
            .map_or_else(|| self.problem.clone(), BoardSize::label)
    }
}

/// One contender on one problem. It serializes with all the fields of a result in the JSON of
/// `compare`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    #[serde(flatten)]
    pub(crate) subject: Subject,
    /// In a comparison, the name that distinguishes this row from the others on the same problem.
    #[serde(
        rename = "contender",
        default,
        skip_serializing_if = "String::is_empty"
    )]
    pub(crate) label: String,
    /// For `auto`, the engine that it chose; for another solver, its command.
    pub(crate) engine: String,
    #[serde(default)]
    pub(crate) auto: bool,
    #[serde(flatten)]
    pub(crate) choices: ChoiceNames,
    #[serde(flatten)]
    pub(crate) strategy: Strategy,
    /// Whether the engine would have used symmetry, but was told not to.
    #[serde(default)]
    pub(crate) no_symmetry: bool,
    /// The command that made the formula, if it is not our formula.
    pub(crate) encoder: Option<String>,
    pub(crate) goal: Goal,
    /// `None` for another program.
    pub(crate) threads: Option<usize>,
    pub(crate) seed: Option<u64>,
    /// Whether the seed shuffled the formula.
    #[serde(default)]
    pub(crate) shuffled: bool,
    #[serde(default)]
    pub(crate) uses: Techniques,
    /// For an external solver, the method by which its answer was obtained.
    pub(crate) method: Option<String>,
    /// The version of another program, if it reports one.
    pub(crate) version: Option<String>,

    pub(crate) status: Status,
    pub(crate) reason: Option<String>,
    pub(crate) count: Option<Count>,
    /// The number of pieces in each solution; under an objective, the best that was found.
    pub(crate) pieces: Option<usize>,
    /// Under an objective, the best number of pieces that may still be possible.
    pub(crate) bound: Option<usize>,
    /// From `solve` and `count`, if they end before the optimum is proved: the best placement
    /// found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) best: Option<Vec<Square>>,
    /// For `solve` on a puzzle with regions, whether the solution is unique.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) only_solution: Option<bool>,
    /// Whether the count is of symmetry classes.
    #[serde(default)]
    pub(crate) unique: bool,
    /// The published count, if there is one.
    pub(crate) published: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) published_pieces: Option<usize>,
    /// Whether the engine returned an invalid board, or gave different counts in different runs.
    #[serde(default)]
    pub(crate) wrong_answer: bool,

    pub(crate) seconds: Option<f64>,
    #[serde(default)]
    pub(crate) samples: Vec<f64>,
    pub(crate) cpu_seconds: Option<f64>,
    pub(crate) encode_seconds: Option<f64>,
    pub(crate) solve_seconds: Option<f64>,
    pub(crate) timeout_seconds: Option<f64>,
    pub(crate) peak_bytes: Option<u64>,
    pub(crate) variables: Option<u64>,
    pub(crate) helper_variables: Option<u64>,
    pub(crate) clauses: Option<u64>,
    /// A digest of the clauses, in a comparison of several formulas.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) formula_fingerprint: Option<String>,
    pub(crate) counters: Option<Counters>,

    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) puzzle: Option<Puzzle>,
    /// In a sharded sweep, the row's position in the whole sweep.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) position: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) shard: Option<Stamp>,
    /// If several comparisons are shown together, the file that this row is from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) source: Option<String>,
}

impl Record {
    /// The problem's name: its size, or its file.
    pub fn problem(&self) -> &str {
        &self.subject.problem
    }

    /// The engine that ran, or another program's command.
    pub fn engine(&self) -> &str {
        &self.engine
    }

    /// The model, if there was a formula.
    pub fn model(&self) -> Option<&str> {
        // Files of the first release have only one model, and do not name it.
        self.choices
            .model
            .as_deref()
            .or(self.encoding().map(|_| Model::default().name()))
    }

    /// The at-most-one encoding, if the run had a formula that uses one.
    pub fn encoding(&self) -> Option<&str> {
        self.choices.encoding.as_deref()
    }

    /// The cardinality encoding, if the run had a formula that uses one.
    pub fn cardinality(&self) -> Option<&str> {
        self.choices.cardinality.as_deref()
    }

    /// The name of the rules.
    pub fn variant(&self) -> &str {
        &self.subject.variant
    }

    /// The number of pieces in each solution, if the run is complete and all solutions have the
    /// same number.
    pub fn pieces(&self) -> Option<usize> {
        self.pieces.filter(|_| self.status == Status::Complete)
    }

    /// Under an objective, the smallest and the largest value that the optimum can have.
    pub(crate) fn optimum(&self) -> Option<(usize, usize)> {
        self.pieces
            .zip(self.bound)
            .map(|(pieces, bound)| (pieces.min(bound), pieces.max(bound)))
    }

    /// How the run ended.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The count, if the run is complete and the count fits in 64 bits. [`Self::count_exact`] has
    /// no such limit.
    pub fn count(&self) -> Option<u64> {
        self.count_exact()?.to_u64()
    }

    /// The count, if the run is complete.
    pub fn count_exact(&self) -> Option<&Count> {
        self.count
            .as_ref()
            .filter(|_| self.status == Status::Complete)
    }

    /// How many solutions were found, however the run ended. It is `u64::MAX` if there are more.
    pub(crate) fn found(&self) -> u64 {
        self.count.as_ref().map_or(0, Count::saturated)
    }

    /// A row that has not run.
    pub(crate) fn new(subject: Subject, engine: &str, goal: Goal, options: &Options) -> Self {
        Self {
            subject,
            engine: engine.to_owned(),
            auto: false,
            choices: ChoiceNames::of(options),
            strategy: options.strategy,
            pieces: None,
            bound: None,
            best: None,
            only_solution: None,
            published_pieces: None,
            goal,
            no_symmetry: options.no_symmetry,
            encoder: None,
            threads: Some(1),
            seed: options.seed,
            shuffled: false,
            uses: Techniques::default(),
            method: None,
            version: None,
            cpu_seconds: None,
            status: Status::Skipped,
            reason: None,
            count: None,
            unique: false,
            published: None,
            wrong_answer: false,
            seconds: None,
            samples: Vec::new(),
            encode_seconds: None,
            solve_seconds: None,
            timeout_seconds: None,
            peak_bytes: None,
            variables: None,
            helper_variables: None,
            clauses: None,
            formula_fingerprint: None,
            counters: None,
            shard: None,
            label: String::new(),
            puzzle: None,
            position: None,
            source: None,
        }
    }

    /// `asked` is the engine that the user named.
    pub(crate) fn of_one_run(
        subject: Subject,
        rules: &Rules,
        asked: About,
        goal: Goal,
        options: &Options,
        outcome: Outcome,
    ) -> Self {
        let best = outcome
            .best()
            .filter(|_| outcome.pieces() != outcome.bound())
            .map(|best| best.queens().collect());
        let sample = Sample::of(outcome, options);
        let mut record = Self {
            best,
            auto: asked.family == Family::Chooser,
            ..Self::new(subject, asked.name, goal, options)
        };
        record.choices.cardinality = rules
            .needs_cardinality()
            .then(|| options.choices().cardinality.name().to_owned());
        record.absorb(&sample);
        record.set_times(&[sample]);
        record
    }

    /// Copies everything from a sample except its time.
    pub(crate) fn absorb(&mut self, sample: &Sample) {
        self.status = sample.status;
        self.reason.clone_from(&sample.reason);
        self.count.clone_from(&sample.count);
        self.wrong_answer = sample.wrong_answer;
        (self.pieces, self.bound) = (sample.pieces.pieces, sample.pieces.bound);
        self.peak_bytes = self.peak_bytes.max(sample.peak_bytes);
        self.counters = self.counters.or(sample.counters);
        if let Some(setup) = sample.setup.clone() {
            (self.engine, self.threads, self.uses, self.method) =
                (setup.engine, setup.threads, setup.uses, setup.method);
            (self.version, self.strategy) = (setup.version, setup.strategy);
            let choices = &mut self.choices;
            if self.encoder.is_none() {
                (choices.model, choices.encoding) = (setup.model, setup.encoding);
            }
            let model = choices
                .model
                .as_ref()
                .and_then(|name| name.parse::<Model>().ok());
            choices.cardinality.take_if(|_| model.is_none());
            choices.rows_only &= model.is_some_and(|model| model.fills_columns);
            choices.break_symmetry &= model.is_some() || self.method.is_some();
        }
        self.note_shuffling();
        if let Some((board_variables, size)) = sample.formula {
            self.variables = Some(board_variables as u64 + size.auxiliaries);
            (self.helper_variables, self.clauses) = (Some(size.auxiliaries), Some(size.clauses));
        }
    }

    /// Fills in the fields that earlier releases did not store.
    pub(super) fn complete_stored(&mut self) {
        self.subject.width = self.subject.width.or(self.subject.n);
        self.note_shuffling();
    }

    /// Records whether the formula was shuffled. Among our engines only `sat` shuffles. It always
    /// did, although older files do not say so.
    fn note_shuffling(&mut self) {
        self.shuffled |= self.seed.is_some() && self.threads.is_some() && self.engine == "sat";
    }

    /// Takes the total time and its two parts from the median run, so that they add up.
    pub(crate) fn set_times(&mut self, samples: &[Sample]) {
        self.samples = samples.iter().map(|sample| sample.seconds).collect();
        let mut sorted: Vec<&Sample> = samples.iter().collect();
        sorted.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let Some(last) = sorted.len().checked_sub(1) else {
            return;
        };
        let (low, high) = (sorted[last / 2], sorted[last.div_ceil(2)]);
        let seconds = low.seconds.midpoint(high.seconds);
        self.seconds = Some(seconds);
        self.cpu_seconds = low
            .cpu_seconds
            .zip(high.cpu_seconds)
            .map(|(low, high)| low.midpoint(high));
        self.encode_seconds = low
            .encode_seconds
            .zip(high.encode_seconds)
            .map(|(low, high)| low.midpoint(high).min(seconds));
        self.solve_seconds = self.encode_seconds.map(|encoding| seconds - encoding);
    }

    /// The median time in seconds, if the run is complete.
    pub fn time(&self) -> Option<f64> {
        self.seconds.filter(|seconds| {
            self.status == Status::Complete && seconds.is_finite() && *seconds > 0.0
        })
    }

    /// The median distance of the samples from their median, as a fraction of that median.
    pub(crate) fn spread(&self) -> Option<f64> {
        let median = self.time().filter(|_| self.samples.len() > 1)?;
        let mut distances: Vec<f64> = self
            .samples
            .iter()
            .map(|sample| (sample - median).abs() / median)
            .collect();
        distances.sort_by(f64::total_cmp);
        Some(distances[distances.len() / 2])
    }

    /// The seed, if one was given.
    pub fn seed(&self) -> Option<u64> {
        self.seed
    }

    /// What reports call the row's contender, such as `sat/sequential (rows only)`.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// Whether the contender ran, and had its full time limit.
    pub(crate) fn was_tried(&self) -> bool {
        !matches!(self.status, Status::Skipped | Status::Interrupted)
    }

    /// Whether the row was skipped because its contender had timed out on a smaller board.
    pub(crate) fn was_skipped_after_timeout(&self) -> bool {
        self.status == Status::Skipped && self.reason.is_some()
    }

    /// The first row of the race in which the same solver got the very same formula. That is this
    /// row itself if there is no earlier one.
    pub(crate) fn first_identical<'a>(&'a self, race: &[&'a Record]) -> &'a Record {
        let solver = |row: &Record| Contender {
            choices: ChoiceNames::default(),
            ..row.contender()
        };
        let is_identical = |other: &&Record| {
            self.formula_fingerprint.is_some()
                && other.formula_fingerprint == self.formula_fingerprint
                && solver(other) == solver(self)
        };
        race.iter().copied().find(is_identical).unwrap_or(self)
    }

    /// A key that is equal for rows that answer the same question.
    pub(crate) fn question(&self) -> impl Hash + Eq {
        let Subject {
            problem,
            problem_fingerprint,
            diagonals,
            ..
        } = &self.subject;
        (problem, problem_fingerprint, diagonals, self.goal.name())
    }

    /// A key that is equal for rows that compete with each other.
    pub(crate) fn race(&self) -> impl Hash + Eq {
        (self.question(), self.seed)
    }

    pub(super) fn problem_key(&self) -> ProblemKey {
        let Subject {
            problem,
            problem_fingerprint,
            diagonals,
            ..
        } = &self.subject;
        (
            problem.clone(),
            problem_fingerprint.clone(),
            *diagonals,
            self.goal.name(),
        )
    }

    pub(crate) fn key(&self) -> RowKey {
        RowKey(self.problem_key(), self.contender(), self.seed)
    }

    /// A key that distinguishes this row's contender from the others on the same problem.
    pub(crate) fn contender(&self) -> Contender {
        Contender {
            engine: if self.auto {
                "auto".to_owned()
            } else {
                self.engine.clone()
            },
            choices: if self.auto {
                ChoiceNames {
                    model: None,
                    encoding: None,
                    cardinality: None,
                    ..self.choices
                }
            } else {
                ChoiceNames {
                    model: self.model().map(str::to_owned),
                    ..self.choices.clone()
                }
            },
            strategy: self.strategy.unusual(),
            rules: self.subject.rules_fingerprint.clone(),
            no_symmetry: self.no_symmetry,
            encoder: self.encoder.clone(),
            shuffled: self.shuffled && self.threads.is_none(),
            goal: self.goal.name(),
            source: self.source.clone(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Contender {
    pub(crate) engine: String,
    pub(crate) choices: ChoiceNames,
    /// Only the options that differ from the default, because older files record none.
    pub(crate) strategy: Strategy,
    pub(crate) no_symmetry: bool,
    pub(crate) encoder: Option<String>,
    /// Whether an external solver got a shuffled formula. In older files it never did.
    pub(crate) shuffled: bool,
    pub(crate) goal: &'static str,
    pub(crate) source: Option<String>,
    /// The same engine under other rules is a different contender, so that no figure mixes the two.
    pub(crate) rules: Option<String>,
}

impl Contender {
    /// Like [`Subject::stamp`].
    pub(super) fn stamp(&self) -> String {
        let Self {
            engine,
            choices:
                ChoiceNames {
                    model,
                    encoding,
                    cardinality,
                    rows_only,
                    break_symmetry,
                },
            strategy,
            no_symmetry,
            encoder,
            goal,
            source,
            ..
        } = self;
        let formula = format!("engine: {engine:?}, model: {model:?}, encoding: {encoding:?}");
        let switches = format!(
            "rows_only: {rows_only}, break_symmetry: {break_symmetry}, no_symmetry: {no_symmetry}"
        );
        let rest = format!("encoder: {encoder:?}, goal: {goal:?}, source: {source:?}");
        let mut stamp = format!("Contender {{ {formula}, {switches}, {rest} }}");
        stamp.extend(cardinality.as_deref());
        stamp.extend(
            strategy
                .flags()
                .iter()
                .flat_map(|(flag, value)| [*flag, value]),
        );
        stamp
    }
}

/// Identifies a row across runs, and across the parts of a sweep.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct RowKey(ProblemKey, Contender, Option<u64>);

/// The name, the fingerprint and the number of diagonals of a problem, and the goal.
pub(super) type ProblemKey = (String, Option<String>, Option<usize>, &'static str);

/// How many of each kind of constraint a puzzle has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Puzzle {
    pub(crate) queens: usize,
    pub(crate) blocks: usize,
    pub(crate) diagonals: usize,
}

/// Cross-checks the rows of one problem. All exact counts, including the published count, must be
/// equal, and no lower bound may exceed them. The bounds on the optimum must have a common value.
#[derive(Default)]
pub(super) struct Agreement {
    least_exact: Option<Count>,
    greatest: Option<Count>,
    optimum: Option<(usize, usize)>,
}

impl Agreement {
    /// Whether the rows so far agree.
    pub(super) fn holds_with(&mut self, row: &Record) -> bool {
        let published = row.published.map(Count::from);
        self.least_exact = [
            self.least_exact.take(),
            row.count_exact().cloned(),
            published.clone(),
        ]
        .into_iter()
        .flatten()
        .min();
        self.greatest = self.greatest.take().max(row.count.clone()).max(published);
        let ranges = [
            self.optimum,
            row.optimum(),
            row.published_pieces.map(|pieces| (pieces, pieces)),
        ];
        self.optimum = ranges
            .into_iter()
            .flatten()
            .reduce(|a, b| (a.0.max(b.0), a.1.min(b.1)));
        (self.least_exact.is_none() || self.least_exact == self.greatest)
            && self.optimum.is_none_or(|(least, most)| least <= most)
    }
}

/// Groups the rows by a key. The groups are in the order of their first rows.
pub(crate) fn grouped<'a, K: std::hash::Hash + Eq>(
    records: impl IntoIterator<Item = &'a Record>,
    key: impl Fn(&'a Record) -> K,
) -> Vec<Vec<&'a Record>> {
    let groups = records
        .into_iter()
        .enumerate()
        .into_group_map_by(|&(_, record)| key(record));
    let in_order = groups.into_values().sorted_by_key(|group| group[0].0);
    in_order
        .map(|group| group.into_iter().map(|(_, record)| record).collect())
        .collect()
}
