//! Formulas as students write them, right and wrong, and how often `check` misjudges those.
//!
//! The clauses and their true verdicts are worked out here, with no code of the library.

use std::collections::HashMap;

use fastrand::Rng;
use itertools::{Itertools, iproduct};
use queens::analysis::{Clues, Verdict, check};
use queens::{Dimacs, Limit, Problem, Source, Square};
use varisat::{ExtendFormula, Lit, Solver};

type Cell = (i32, i32);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Model {
    Pairwise,
    Sequential,
    Binary,
    Commander,
    Support,
    Order,
    Log,
    LogFromOne,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Order {
    RowMajor,
    Strided,
    ColumnMajor,
    Reversed,
    Snake,
    Pooled,
    Shuffled,
    /// The variables are called `x1`, `x2`, ... and numbered in the order of those names: `x1`,
    /// `x10`, `x11`.
    Alphabetical,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mistake {
    OneDirection,
    NoDiagonals,
    NeighboursOnly,
    NoShortDiagonals,
    NoColumns,
    NoQueenNeeded,
    Wraparound,
    FullDiagonals,
    ExtraPair,
    MissingPair,
    LastColumnLeftOut,
    CornerForced,
    SharedHelpers,
    HelperOnLastSquare,
    PuzzleForgotten,
    GivenShifted,
}

const MISTAKES: [Mistake; 16] = {
    use Mistake::*;
    [
        OneDirection,
        NoDiagonals,
        NeighboursOnly,
        NoShortDiagonals,
        NoColumns,
        NoQueenNeeded,
        Wraparound,
        FullDiagonals,
        ExtraPair,
        MissingPair,
        LastColumnLeftOut,
        CornerForced,
        SharedHelpers,
        HelperOnLastSquare,
        PuzzleForgotten,
        GivenShifted,
    ]
};

#[derive(Debug)]
struct Student {
    n: i32,
    model: Model,
    order: Order,
    mistakes: Vec<Mistake>,
    true_means_empty: bool,
    givens: Vec<Cell>,
    blocks: Vec<Cell>,
}

fn weighted<T: Copy>(rng: &mut Rng, choices: &[(T, usize)]) -> T {
    let all = choices
        .iter()
        .flat_map(|&(choice, weight)| vec![choice; weight])
        .collect_vec();
    all[rng.usize(..all.len())]
}

fn solutions(n: i32, queens: &mut Vec<Cell>, found: &mut Vec<Vec<Cell>>) {
    let row = queens.len() as i32;
    if row == n {
        return found.push(queens.clone());
    }
    for col in 0..n {
        if queens
            .iter()
            .all(|&(r, c)| c != col && (c - col).abs() != row - r)
        {
            queens.push((row, col));
            solutions(n, queens, found);
            queens.pop();
        }
    }
}

impl Student {
    /// Half make no mistake, and a quarter have a puzzle.
    fn new(rng: &mut Rng, n: i32, solutions: &[Vec<Cell>]) -> Self {
        use {self::Order::*, Model::*};
        let is_puzzle = rng.u8(..4) == 0;
        let solution = &solutions[rng.usize(..solutions.len())];
        let some = |rng: &mut Rng, most: usize| if is_puzzle { rng.usize(1..=most) } else { 0 };
        let givens = some(rng, 2);
        let blocks = some(rng, 4).saturating_sub(1);
        let givens = rng.choose_multiple(solution.iter().copied(), givens);
        let free = iproduct!(0..n, 0..n).filter(|cell| !givens.contains(cell));
        let mistakes = weighted(rng, &[(0, 5), (1, 4), (2, 1)]);
        Self {
            n,
            model: weighted(
                rng,
                &[
                    (Pairwise, 8),
                    (Sequential, 3),
                    (Binary, 2),
                    (Commander, 2),
                    (Support, 1),
                    (Model::Order, 2),
                    (Log, 2),
                    (LogFromOne, 2),
                ],
            ),
            order: weighted(
                rng,
                &[
                    (RowMajor, 6),
                    (Strided, 2),
                    (ColumnMajor, 3),
                    (Reversed, 2),
                    (Snake, 2),
                    (Pooled, 3),
                    (Shuffled, 2),
                    (Alphabetical, 2),
                ],
            ),
            true_means_empty: rng.u8(..12) == 0,
            mistakes: rng.choose_multiple(MISTAKES, mistakes),
            blocks: rng.choose_multiple(free, blocks),
            givens,
        }
    }

    fn makes(&self, mistake: Mistake) -> bool {
        self.mistakes.contains(&mistake)
    }

    /// The variables of each row.
    fn width(&self) -> i32 {
        match self.model {
            Model::Order => self.n - 1,
            Model::Log => (self.n - 1).ilog2() as i32 + 1,
            Model::LogFromOne => self.n.ilog2() as i32 + 1,
            _ => self.n,
        }
    }

    fn variable(&self, row: i32, place: i32) -> i32 {
        row * self.width() + place + 1
    }

    fn bits(&self, row: i32, value: i32) -> Vec<i32> {
        (0..self.width())
            .map(|bit| self.variable(row, bit) * ((value >> bit & 1) * 2 - 1))
            .collect()
    }

    /// The literals that together put a queen there.
    fn queen(&self, (row, col): Cell) -> Vec<i32> {
        match self.model {
            Model::Order => {
                let past = (col > 0).then(|| self.variable(row, col - 1));
                past.into_iter()
                    .chain((col + 1 < self.n).then(|| -self.variable(row, col)))
                    .collect()
            }
            Model::Log => self.bits(row, col),
            Model::LogFromOne => self.bits(row, col + 1),
            _ => vec![self.variable(row, col)],
        }
    }

    fn not_all(&self, cells: &[Cell]) -> Vec<i32> {
        cells
            .iter()
            .flat_map(|&cell| self.queen(cell))
            .map(|lit| -lit)
            .collect()
    }

    /// The columns and diagonals, as the student sees them.
    fn lines(&self, rng: &mut Rng) -> Vec<Vec<Cell>> {
        let n = self.n;
        let modulus = if self.makes(Mistake::Wraparound) {
            self.n
        } else {
            9 * self.n
        };
        let by = |slope: i32| {
            let line = |key| {
                iproduct!(0..n, 0..n)
                    .filter(move |(row, col)| (col + slope * row).rem_euclid(modulus) == key)
                    .collect_vec()
            };
            (0..modulus)
                .map(line)
                .filter(|line| !line.is_empty())
                .collect_vec()
        };
        let mut diagonals = [by(-1), by(1)];
        if self.makes(Mistake::OneDirection) {
            diagonals[rng.usize(..2)].clear();
        }
        let mut lines = if self.makes(Mistake::NoDiagonals) {
            Vec::new()
        } else {
            diagonals.concat()
        };
        if self.makes(Mistake::NoShortDiagonals) {
            lines.retain(|line| line.len() > 3);
        }
        if self.makes(Mistake::NeighboursOnly) {
            lines = lines
                .iter()
                .flat_map(|line| line.windows(2).map(<[Cell]>::to_vec))
                .collect();
        }
        if self.makes(Mistake::MissingPair) && !lines.is_empty() {
            let line = rng.usize(..lines.len());
            lines[line].pop();
        }
        if self.makes(Mistake::ExtraPair) {
            lines.push(rng.choose_multiple(iproduct!(0..n, 0..n), 2));
        }
        [
            if self.makes(Mistake::NoColumns) {
                Vec::new()
            } else {
                by(0)
            },
            lines,
        ]
        .concat()
    }

    fn at_most_one(&self, literals: &[i32], next: &mut i32, clauses: &mut Vec<Vec<i32>>) {
        let mut fresh = |count: usize| {
            (0..count)
                .map(|_| std::mem::replace(next, *next + 1))
                .collect_vec()
        };
        match self.model {
            Model::Sequential if literals.len() > 1 => {
                let sums = fresh(literals.len() - 1);
                for (position, &sum) in sums.iter().enumerate() {
                    clauses.extend([
                        vec![-literals[position], sum],
                        vec![-literals[position + 1], -sum],
                    ]);
                    clauses.extend(sums.get(position + 1).map(|&later| vec![-sum, later]));
                }
            }
            Model::Binary if literals.len() > 1 => {
                let bits = fresh((literals.len() - 1).ilog2() as usize + 1);
                for ((position, lit), (place, bit)) in
                    iproduct!(literals.iter().enumerate(), bits.iter().enumerate())
                {
                    clauses.push(vec![
                        -lit,
                        if position >> place & 1 == 1 {
                            *bit
                        } else {
                            -bit
                        },
                    ]);
                }
            }
            Model::Commander if literals.len() > 3 => {
                let commanders = fresh(literals.len().div_ceil(3));
                for (group, &commander) in literals.chunks(3).zip(&commanders) {
                    self.at_most_one(group, next, clauses);
                    clauses.extend(group.iter().map(|lit| vec![-lit, commander]));
                }
                self.at_most_one(&commanders, next, clauses);
            }
            _ => clauses.extend(
                literals
                    .iter()
                    .array_combinations()
                    .map(|[a, b]| vec![-a, -b]),
            ),
        }
    }

    fn clauses(&self, rng: &mut Rng) -> Vec<Vec<i32>> {
        let n = self.n;
        let lines = self.lines(rng);
        let mut clauses = Vec::new();
        let literals = |line: &[Cell]| line.iter().flat_map(|&cell| self.queen(cell)).collect_vec();
        let first_helper = n * n + i32::from(!self.makes(Mistake::HelperOnLastSquare));
        let mut next = first_helper;
        let mut at_most_one = |line: &[Cell], clauses: &mut Vec<Vec<i32>>| {
            next = if self.makes(Mistake::SharedHelpers) {
                first_helper
            } else {
                next
            };
            self.at_most_one(&literals(line), &mut next, clauses);
        };
        for row in 0..n {
            let cells = (0..n).map(|col| (row, col)).collect_vec();
            match self.model {
                Model::Order => clauses.extend(
                    (1..n - 1).map(|k| vec![-self.variable(row, k), self.variable(row, k - 1)]),
                ),
                Model::LogFromOne => clauses.extend(
                    (n..(1 << self.width()) - 1)
                        .chain([-1])
                        .map(|col| self.not_all(&[(row, col)])),
                ),
                Model::Log => {
                    clauses.extend((n..1 << self.width()).map(|code| self.not_all(&[(row, code)])))
                }
                _ => {
                    let offered =
                        &cells[..cells.len() - usize::from(self.makes(Mistake::LastColumnLeftOut))];
                    clauses
                        .extend((!self.makes(Mistake::NoQueenNeeded)).then(|| literals(offered)));
                    at_most_one(&cells, &mut clauses);
                }
            }
        }
        let pairs = lines
            .iter()
            .flat_map(|line| line.iter().copied().array_combinations::<2>())
            .collect_vec();
        match self.model {
            Model::Order | Model::Log | Model::LogFromOne => {
                clauses.extend(pairs.iter().map(|pair| self.not_all(pair)))
            }
            Model::Support => {
                for (cell, row) in
                    iproduct!(iproduct!(0..n, 0..n), 0..n).filter(|&(cell, row)| cell.0 != row)
                {
                    let is_safe = |&other: &Cell| {
                        !pairs.contains(&[cell, other]) && !pairs.contains(&[other, cell])
                    };
                    clauses.push(
                        [
                            self.not_all(&[cell]),
                            literals(&(0..n).map(|col| (row, col)).filter(is_safe).collect_vec()),
                        ]
                        .concat(),
                    );
                }
            }
            _ => {
                for line in &lines {
                    clauses.extend(self.makes(Mistake::FullDiagonals).then(|| literals(line)));
                    at_most_one(line, &mut clauses);
                }
            }
        }

        let shift = i32::from(self.makes(Mistake::GivenShifted));
        let mut forced = Vec::from_iter(self.makes(Mistake::CornerForced).then_some((0, 0)));
        if !self.makes(Mistake::PuzzleForgotten) {
            forced.extend(
                self.givens
                    .iter()
                    .map(|&(row, col)| (row, (col + shift) % n)),
            );
            clauses.extend(self.blocks.iter().map(|&cell| self.not_all(&[cell])));
        }
        clauses.extend(literals(&forced).into_iter().map(|lit| vec![lit]));
        clauses
    }

    fn truth(&self, clauses: &[Vec<i32>], solutions: &[Vec<Cell>]) -> Verdict {
        let n = self.n;
        let mut solver = Solver::new();
        let lits = |numbers: &[i32]| {
            numbers
                .iter()
                .map(|&number| Lit::from_dimacs(number as isize))
                .collect_vec()
        };
        let last = clauses
            .iter()
            .flatten()
            .map(|lit| lit.abs())
            .fold(n * n, i32::max);
        let stands = |(row, col): Cell| last + 1 + row * n + col;
        clauses
            .iter()
            .for_each(|clause| solver.add_clause(&lits(clause)));
        for cell in iproduct!(0..n, 0..n) {
            self.queen(cell)
                .into_iter()
                .for_each(|lit| solver.add_clause(&lits(&[-stands(cell), lit])));
            solver.add_clause(&lits(&[self.not_all(&[cell]), vec![stands(cell)]].concat()));
        }
        let solves = |queens: &&Vec<Cell>| {
            self.givens.iter().all(|cell| queens.contains(cell))
                && !self.blocks.iter().any(|cell| queens.contains(cell))
        };
        let mut is_tight = false;
        for queens in solutions.iter().filter(solves) {
            let board = lits(
                &iproduct!(0..n, 0..n)
                    .map(|cell| {
                        if queens.contains(&cell) {
                            stands(cell)
                        } else {
                            -stands(cell)
                        }
                    })
                    .collect_vec(),
            );
            solver.assume(&board);
            is_tight |= !solver.solve().unwrap();
            solver.add_clause(&board.iter().map(|&lit| !lit).collect_vec());
        }
        solver.assume(&[]);
        match (solver.solve().unwrap(), is_tight) {
            (false, false) => Verdict::Correct,
            (true, false) => Verdict::TooLoose,
            (false, true) => Verdict::TooTight,
            (true, true) => Verdict::Both,
        }
    }

    fn dimacs(&self, clauses: &[Vec<i32>], rng: &mut Rng) -> String {
        let n = self.n;
        let width = self.width();
        let mut used = clauses
            .iter()
            .flatten()
            .map(|lit| lit.abs())
            .chain(1..=n * width)
            .unique()
            .collect_vec();
        if self.order == Order::Alphabetical {
            used.sort_by_key(i32::to_string);
        }
        let mut pool = (1..=used.len() as i32).collect_vec();
        if self.order == Order::Shuffled {
            rng.shuffle(&mut pool);
        }
        let pool: HashMap<i32, i32> = used.into_iter().zip(pool).collect();
        let rename = |var: i32| {
            let row = (var - 1) / width;
            let place = (var - 1) % width;
            match self.order {
                Order::Pooled | Order::Shuffled | Order::Alphabetical => pool[&var],
                Order::Strided => {
                    if row < n {
                        var + row
                    } else {
                        var + n
                    }
                }
                _ if row >= n => var,
                Order::ColumnMajor => place * n + row + 1,
                Order::Reversed => n * width + 1 - var,
                Order::Snake if row % 2 == 1 => self.variable(row, width - 1 - place),
                _ => var,
            }
        };
        let sign = |lit: &i32| {
            if self.true_means_empty && lit.abs() <= n * width {
                -lit.signum()
            } else {
                lit.signum()
            }
        };
        let line = |clause: &Vec<i32>| {
            clause
                .iter()
                .map(|lit| rename(lit.abs()) * sign(lit))
                .chain([0])
                .join(" ")
        };
        let last = pool.keys().map(|&var| rename(var)).max().unwrap();
        format!(
            "p cnf {last} {}\n{}\n",
            clauses.len(),
            clauses.iter().map(line).join("\n")
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Outcome {
    AsItsAuthorMeant,
    Unknown,
    AnotherDiagnosis,
    /// Its author's numbering is no plainer than one under which it is right.
    RightOtherwise,
    WrongOnePasses,
    RightOneFails,
}

/// What `check` makes of the formula of this seed, and what that was.
pub fn judged(seed: u64) -> (Outcome, String) {
    let mut rng = Rng::with_seed(seed);
    let mut all = Vec::new();
    let n = rng.i32(4..=9);
    solutions(n, &mut Vec::new(), &mut all);
    let student = Student::new(&mut rng, n, &all);
    let clauses = student.clauses(&mut rng);
    let truth = student.truth(&clauses, &all);
    let text = student.dimacs(&clauses, &mut rng);

    let squares = |cells: &[Cell]| {
        cells
            .iter()
            .map(|(row, col)| Square::at(*row as usize, *col as usize))
            .collect_vec()
    };
    let puzzle = Problem::new(n as usize)
        .unwrap()
        .with_queens(squares(&student.givens))
        .unwrap();
    let mut clues = Clues::default();
    clues.problem =
        (!student.givens.is_empty()).then(|| puzzle.with_blocks(squares(&student.blocks)).unwrap());
    clues.n = rng.bool().then_some(n as usize);
    let marking = check(
        &Dimacs::read(Source::text(&text)).unwrap(),
        &clues,
        &Limit::default(),
    );
    let verdict = marking
        .as_ref()
        .map_or(Verdict::Unknown, |marking| marking.verdict());
    let outcome = match (truth, verdict) {
        (_, Verdict::Unknown) => Outcome::Unknown,
        _ if truth == verdict => Outcome::AsItsAuthorMeant,
        (Verdict::Correct, _) => Outcome::RightOneFails,
        (_, Verdict::Correct)
            if [Order::RowMajor, Order::Strided].contains(&student.order)
                && !student.true_means_empty =>
        {
            Outcome::WrongOnePasses
        }
        (_, Verdict::Correct) => Outcome::RightOtherwise,
        _ => Outcome::AnotherDiagnosis,
    };
    let said = marking.map_or_else(|error| error.to_string(), |marking| marking.to_string());
    (
        outcome,
        format!("seed {seed}: {student:?} is {truth:?}\n{said}"),
    )
}
