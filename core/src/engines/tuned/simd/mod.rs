//! Tuned backtracking: the search with three bit masks, run on the cubes of `cubes.rs` with vector
//! instructions and threads.

mod levels;

use sha2::Sha256;

use crate::engines::cubes::{Cube, Cubes, Cut};
use crate::problem::symmetry::{Symmetries, Symmetry};
use crate::problem::{Classic, OpenBoard, Problem, Square};
use crate::search::split::{self, Split, Worker};
use crate::search::{
    About, Engine, Family, Flow, Goal, Identity, Options, Run, Scope, Stop, Techniques,
};
use levels::{Levels, OpenRow};

/// With at most this many rows, making cubes and starting threads takes longer than the time that
/// they save.
const MAX_ROWS_IN_ONE_PIECE: usize = 13;

pub(crate) struct Simd;

impl Engine for Simd {
    fn about(&self) -> About {
        About {
            techniques: Techniques::ALL,
            family: Family::Tuned,
            can_forgo_symmetry: true,
            scope: Scope::Classic,
            splitter: Some(|problem, options| Some(Box::new(Tasks::new(problem, options)))),
            ..About::new(
                "simd",
                "Backtracking with symmetry, vector instructions and threads.",
            )
            .up_to(u32::BITS as usize)
        }
    }

    fn declines(&self, problem: &Problem, goal: Goal, _: &Options) -> Option<String> {
        (goal != Goal::Count && !problem.is_queens())
            .then(|| "can count the solutions under these rules, but cannot show them".to_owned())
    }

    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop> {
        if run.goal() == Goal::Count && problem.open_rows() <= MAX_ROWS_IN_ONE_PIECE {
            return count_in_one_piece(problem, run);
        }
        let tasks = Tasks::new(problem, run.options());
        if run.goal() == Goal::Count {
            return split::count_all(&tasks, run);
        }
        // A lane does not record how it reached its state, so boards are listed without vectors.
        run.note()
            .techniques(|techniques| techniques.vectors = false);
        tasks.cubes.for_each(run, |cube| {
            let rows = tasks.rows.after(&cube.queens);
            Lister {
                cube,
                n: problem.n(),
                run,
                queens: Vec::new(),
                placements: 0,
            }
            .list(&rows, 0, 0, 0)
        })
    }
}

/// Returns the problem to search, and the number of solutions that each of its solutions stands
/// for. On a plain torus, every shift of a solution is a solution, so the queen of the first row
/// can be fixed in the first column.
fn unshifted(problem: &Problem, options: &Options) -> (Problem, u64) {
    if problem.rules().classic() == Some(Classic::Torus)
        && problem.is_plain()
        && !options.no_symmetry
    {
        (
            problem.clone().with([Square::at(0, 0)], []),
            problem.n() as u64,
        )
    } else {
        (problem.clone(), 1)
    }
}

/// Counts on one thread. The only symmetry used is the reflection: a first queen on the left also
/// stands for one on the right.
fn count_in_one_piece(problem: &Problem, run: &Run<'_>) -> Flow {
    let (problem, shifts) = &unshifted(problem, run.options());
    let n = problem.n();
    let board = OpenBoard::new(problem);
    let mut rows = Rows::new(&board).after(&[]);
    let has_mirror = !rows.is_empty() && run.options().group(problem).has_mirror();
    run.note().techniques(|techniques| {
        (techniques.symmetry, techniques.threads) = (has_mirror || *shifts > 1, false)
    });
    let left = (1 << (n / 2)) - 1;
    let middle = (n as u32 % 2) << (n / 2);
    let parts: &[(u32, u64)] = if has_mirror {
        &[(left, 2), (middle, 1)]
    } else {
        &[(u32::MAX, 1)]
    };
    let mut levels = Levels::new(board.classic(), n);
    let allowed = rows.first().map_or(0, |first| first.allowed);
    for &(columns, weight) in parts {
        rows.iter_mut()
            .take(1)
            .for_each(|first| first.allowed = allowed & columns);
        run.add_to_count(shifts * weight * levels.count(&rows, run)?);
    }
    Ok(())
}

/// The open rows of a board, each with the columns of its open squares.
struct Rows {
    open: Vec<(usize, u32)>,
    classic: Classic,
    n: usize,
}

impl Rows {
    fn new(board: &OpenBoard) -> Self {
        let allowed = |row: usize| {
            board
                .row(row)
                .iter()
                .map(|square| 1 << square.col.index())
                .sum()
        };
        Self {
            open: board.rows.iter().map(|&row| (row, allowed(row))).collect(),
            classic: board.classic(),
            n: board.n,
        }
    }

    fn after(&self, queens: &[Square]) -> Vec<OpenRow> {
        let mut rows: Vec<OpenRow> = Vec::with_capacity(self.open.len());
        for &(index, allowed) in &self.open {
            if queens.iter().any(|queen| queen.row.index() == index) {
                continue;
            }
            let attacked = queens.iter().fold(0, |attacked, queen| {
                let distance = queen.row.index().abs_diff(index);
                attacked
                    | self
                        .classic
                        .attacked_columns(queen.col.index(), distance, self.n)
            });
            let from_previous = rows.last().map_or(0, |previous| index - previous.index) as u32;
            rows.push(OpenRow {
                index,
                from_previous,
                allowed: allowed & !attacked,
            });
        }
        rows
    }
}

struct Tasks {
    cubes: Cubes,
    group: Symmetries,
    rows: Rows,
    shifts: u64,
}

impl Tasks {
    /// Smaller tasks would not fill the vectors.
    const MIN_ROWS: usize = 11;

    fn new(problem: &Problem, options: &Options) -> Self {
        let (problem, shifts) = unshifted(problem, options);
        let board = OpenBoard::new(&problem);
        let group = options.group(&problem);
        Self {
            shifts,
            rows: Rows::new(&board),
            cubes: Cubes::new(board, &group, Cut::TopRow, Self::MIN_ROWS),
            group,
        }
    }

    /// Returns the image of the cube whose first rows have the fewest choices, because its search
    /// tree is the smallest. All images of a cube have the same count.
    fn cheapest_image(&self, cube: &Cube) -> Vec<OpenRow> {
        let image = |symmetry: &Symmetry| {
            self.rows
                .after(&symmetry.image(&cube.queens, self.cubes.board.n))
        };
        let choices = |rows: &Vec<OpenRow>| {
            let early = rows.iter().take(rows.len() * 2 / 3);
            early.fold(1_u128, |product, row| {
                product * u128::from(row.allowed.count_ones())
            })
        };
        self.group
            .members()
            .iter()
            .map(image)
            .min_by_key(choices)
            .unwrap_or_default()
    }
}

impl Split for Tasks {
    fn engine(&self) -> Identity {
        Simd.about().identity()
    }

    fn scheme(&self) -> &'static str {
        "ring-rows/1"
    }

    fn tasks(&self) -> usize {
        self.cubes.list.len()
    }

    fn fingerprint(&self, hasher: &mut Sha256) {
        self.cubes.fingerprint(hasher);
    }

    fn worker<'a>(&'a self, run: &'a Run<'a>) -> Worker<'a> {
        let mut levels = Levels::new(self.rows.classic, self.rows.n);
        Box::new(move |task| {
            let cube = &self.cubes.list[task];
            Ok(self.shifts * cube.weight() * levels.count(&self.cheapest_image(cube), run)?)
        })
    }
}

/// Lists the solutions of one cube.
struct Lister<'a> {
    cube: &'a Cube,
    n: usize,
    run: &'a Run<'a>,
    queens: Vec<Square>,
    placements: u16,
}

impl Lister<'_> {
    fn list(&mut self, rows: &[OpenRow], above: u32, falling: u32, rising: u32) -> Flow {
        let Some((row, below)) = rows.split_first() else {
            return self.cube.report(&self.queens, self.n, self.run);
        };
        let (falling, rising) = (falling << row.from_previous, rising >> row.from_previous);
        let mut safe = row.allowed & !(above | falling | rising);
        while safe != 0 {
            let bit = safe & safe.wrapping_neg();
            safe ^= bit;
            self.placements = self.placements.wrapping_add(1);
            if self.placements == 0 {
                self.run.keep_going()?;
            }
            self.queens
                .push(Square::at(row.index, bit.trailing_zeros() as usize));
            self.list(below, above | bit, falling | bit, rising | bit)?;
            self.queens.pop();
        }
        Ok(())
    }
}
