//! A certificate, as a folder: the boards, and a formula with its proof, or one such pair for each
//! case.

use std::fmt;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rayon::prelude::*;

use super::whole_file::{WholeFile, WriteError};
use crate::analysis::ProveError;
use crate::analysis::prove::{all_solutions, refute_others};
use crate::analysis::prove_by_cases::{CaseProofs, TRUSTED};
use crate::limit::Limit;
use crate::problem::{Problem, Solution};
use crate::search::Options;
use crate::words::{counted, printable, quoted, wrapped};

pub(crate) const CERTIFICATE: [&str; 3] = ["solutions.txt", "problem.cnf", "proof.drat"];
const CASES: &str = "cases";

#[derive(Debug, thiserror::Error)]
pub(crate) enum CertificateError {
    #[error(transparent)]
    Prove(#[from] ProveError),
    #[error(transparent)]
    Write(#[from] WriteError),
    #[error("prove has no engine {}; choose from sat, frames", quoted(.0))]
    Engine(String),
    #[error(
        "the engine frames can only prove the smallest number of queens that dominate a board; \
         use --engine sat"
    )]
    NoFrames,
}

pub(crate) struct Certificate<'a> {
    problem: &'a Problem,
    folder: &'a Path,
    boards: Vec<Solution>,
    /// The number of cases, or `None` if the proof is a single formula.
    cases: Option<usize>,
}

impl<'a> Certificate<'a> {
    /// Writes all its files, or none.
    pub(crate) fn write(
        problem: &'a Problem,
        engine: Option<&str>,
        options: &Options,
        folder: &'a Path,
        limit: &Limit,
    ) -> Result<Self, CertificateError> {
        let by_cases = match engine.map(str::to_lowercase).as_deref() {
            None | Some("auto") => CaseProofs::suit(problem) && options.model.is_none(),
            Some("sat") => false,
            Some("frames" | "sat-frames") if CaseProofs::takes(problem) => true,
            Some("frames" | "sat-frames") => return Err(CertificateError::NoFrames),
            Some(other) => return Err(CertificateError::Engine(other.to_owned())),
        };
        let boards = all_solutions(problem, limit)?;
        let choices = options.choices();
        let best = boards.first().filter(|_| by_cases);
        let proofs = best.and_then(|best| CaseProofs::against(problem, best, choices));

        fs::create_dir_all(folder).map_err(WriteError::of(folder))?;
        let [list_path, cnf_path, proof_path] = CERTIFICATE.map(|name| folder.join(name));
        let mut list = WholeFile::create(&list_path)?;
        list.write_all(listed(problem, &boards).as_bytes())
            .map_err(WriteError::of(&list_path))?;
        if let Some(proofs) = &proofs {
            write_cases(proofs, folder, limit)?;
            remove_files([cnf_path, proof_path])?;
        } else {
            let mut cnf = WholeFile::create(&cnf_path)?;
            let mut proof = WholeFile::create(&proof_path)?;
            let proved = refute_others(problem, &boards, choices, limit, &mut cnf, &mut proof);
            naming_files(proved, &cnf_path, &proof_path)?;
            [proof, cnf].into_iter().try_for_each(WholeFile::finish)?;
            remove_cases(&folder.join(CASES))?;
        }
        list.finish()?;
        Ok(Self {
            problem,
            folder,
            boards,
            cases: proofs.as_ref().map(CaseProofs::len),
        })
    }

    /// Returns the JSON fields. A certificate of an optimum says nothing about the count.
    pub(crate) fn fields(&self, name: &str) -> serde_json::Value {
        let Self {
            problem,
            folder,
            boards,
            cases,
        } = self;
        let is_of_count = problem.rules().objective().is_none() || boards.is_empty();
        let mut files = CERTIFICATE.map(|name| folder.join(name)).to_vec();
        if let &Some(cases) = cases {
            files.truncate(1);
            files.extend((0..cases).flat_map(|case| case_files(&folder.join(CASES), case, cases)));
        }
        let mut fields = serde_json::json!({
            "problem": name,
            "n": problem.n(), "width": problem.width(), "walls": problem.walls(),
            "variant": problem.rules().name(),
            "status": "complete",
            "count": is_of_count.then_some(boards.len()),
            "pieces": boards.iter().map(Solution::len).all_equal_value().ok(),
            "files": files.iter().map(|path| path.display().to_string()).collect_vec(),
        });
        if cases.is_some() {
            (fields["cases"], fields["trusted"]) = ((*cases).into(), TRUSTED.into());
        }
        fields
    }
}

impl fmt::Display for Certificate<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rules = self.problem.rules();
        let path = |name| {
            printable(
                &shlex::try_quote(&self.folder.join(name).display().to_string())
                    .unwrap_or_default(),
            )
        };
        let [list, cnf, proof] = CERTIFICATE.map(path);
        let (claim, rest) = match (rules.objective(), &self.boards[..]) {
            (Some(objective), [best]) => (
                format!(
                    "The {} is {}",
                    objective.name(),
                    counted(best.len(), rules.piece().name())
                ),
                format!(
                    "the rules, plus the condition that a placement has {}",
                    objective.comparative()
                ),
            ),
            _ => (
                format!("Exactly {}", counted(self.boards.len(), "solution")),
                "the rules, plus a blocking clause for each solution".to_owned(),
            ),
        };
        writeln!(f, "{claim}.\n  {list}: the verified boards")?;
        match (self.cases, path(CASES)) {
            (None, _) => writeln!(
                f,
                "  {cnf}: {rest}\n  {proof}: the proof that this formula is unsatisfiable\nTo check the proof: rate {cnf} {proof}"
            ),
            (Some(0), _) => f.write_str(&wrapped(
                "There is no case to check, because one queen fewer would have too few diagonals \
                 to cover the border of any frame. You have to trust that counting argument. Add \
                 --engine sat for a proof that does not depend on it.",
            )),
            (Some(cases), folder) => {
                writeln!(
                    f,
                    "  {folder}: {} with one queen fewer. Each has a formula and the proof that \
                     it is unsatisfiable",
                    counted(cases, "case")
                )?;
                writeln!(
                    f,
                    "To check the proofs: for f in {folder}/*.cnf; do rate \"$f\" \"${{f%.cnf}}.drat\"; done | grep '^s ' | uniq -c"
                )?;
                f.write_str(&wrapped(&format!("You still have to trust {TRUSTED}.")))
            }
        }
    }
}

fn listed(problem: &Problem, boards: &[Solution]) -> String {
    // Unless each board is a permutation, the numbers alone might not tell where they start.
    let heading = if problem.is_permutation() {
        ""
    } else if problem.has_one_in_each_row() {
        "# Columns count from 1.\n"
    } else {
        "# Rows and columns count from 1.\n"
    };
    let line = |board: &Solution| {
        if problem.has_one_in_each_row() {
            format!("{board}\n")
        } else {
            format!("[{}]\n", board.queens().format(" "))
        }
    };
    heading.to_owned() + &boards.iter().map(line).join("")
}

fn naming_files(
    proved: Result<(), ProveError>,
    cnf: &Path,
    proof: &Path,
) -> Result<(), CertificateError> {
    proved.map_err(|error| match error {
        ProveError::Formula(error) => WriteError::of(cnf)(error).into(),
        ProveError::Proof(error) => WriteError::of(proof)(error).into(),
        error => error.into(),
    })
}

fn case_files(folder: &Path, case: usize, cases: usize) -> [PathBuf; 2] {
    let digits = cases.to_string().len();
    ["cnf", "drat"].map(|extension| folder.join(format!("case-{:0digits$}.{extension}", case + 1)))
}

/// Whether [`case_files`] could have named this file.
fn is_case_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let parts = name
        .strip_prefix("case-")
        .and_then(|rest| rest.split_once('.'));
    matches!(parts, Some((number, "cnf" | "drat")) if number.parse::<usize>().is_ok())
}

/// Removes files of an earlier certificate, which would seem to belong to the new one.
fn remove_files(paths: impl IntoIterator<Item = PathBuf>) -> Result<(), WriteError> {
    let mut existing = paths.into_iter().filter(|path| path.is_file());
    existing.try_for_each(|path| fs::remove_file(&path).map_err(WriteError::of(&path)))
}

/// Removes the cases of an earlier certificate. Any other files stay, and so does their folder.
fn remove_cases(folder: &Path) -> Result<(), WriteError> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let (cases, others): (Vec<PathBuf>, Vec<PathBuf>) = entries
        .map(|entry| entry.path())
        .partition(|path| is_case_file(path));
    remove_files(cases)?;
    if others.is_empty() && folder.is_dir() && !folder.is_symlink() {
        fs::remove_dir(folder).map_err(WriteError::of(folder))?;
    }
    Ok(())
}

/// Writes the cases into a hidden folder, which finally replaces any earlier cases.
fn write_cases(proofs: &CaseProofs, folder: &Path, limit: &Limit) -> Result<(), CertificateError> {
    let target = folder.join(CASES);
    let is_a_case = |entry: fs::DirEntry| is_case_file(&entry.path());
    if target.exists()
        && !fs::read_dir(&target).is_ok_and(|entries| entries.flatten().all(is_a_case))
    {
        return Err(WriteError::Precious(
            target,
            "a folder that contains other files than the cases of a proof",
        )
        .into());
    }
    let temp_file = tempfile::Builder::new()
        .prefix(".cases")
        .tempdir_in(folder)
        .map_err(WriteError::of(folder))?;
    let new = temp_file.path().join("new");
    let old = temp_file.path().join("old");
    fs::create_dir(&new).map_err(WriteError::of(folder))?;
    (0..proofs.len()).into_par_iter().try_for_each(|case| {
        let [cnf, proof] = case_files(&new, case, proofs.len());
        let create = |path| {
            File::create(path)
                .map(BufWriter::new)
                .map_err(WriteError::of(&target))
        };
        naming_files(
            proofs.write(case, limit, create(&cnf)?, create(&proof)?),
            &target,
            &target,
        )
    })?;
    if target.exists() {
        fs::rename(&target, old).map_err(WriteError::of(&target))?;
    }
    Ok(fs::rename(new, &target).map_err(WriteError::of(&target))?)
}
