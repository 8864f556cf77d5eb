//! The certificate of a count, as a folder of three files.

use std::io::Write;
use std::path::Path;

use itertools::Itertools;

use super::whole_file::{WholeFile, WriteError};
use crate::analysis::ProveError;
use crate::analysis::prove::{all_solutions, refute_others};
use crate::limit::Limit;
use crate::problem::{Problem, Solution};
use crate::sat::Choices;

pub(crate) const CERTIFICATE: [&str; 3] = ["solutions.txt", "problem.cnf", "proof.drat"];

#[derive(Debug, thiserror::Error)]
pub(crate) enum CertificateError {
    #[error(transparent)]
    Prove(#[from] ProveError),
    #[error(transparent)]
    Write(#[from] WriteError),
}

/// Writes the files of [`CERTIFICATE`] into `folder`, all or none, and returns the boards.
pub(crate) fn write_certificate(
    problem: &Problem,
    choices: Choices,
    folder: &Path,
    limit: &Limit,
) -> Result<Vec<Solution>, CertificateError> {
    let solutions = all_solutions(problem, limit)?;
    std::fs::create_dir_all(folder).map_err(WriteError::of(folder))?;
    let [list_path, cnf_path, proof_path] = CERTIFICATE.map(|name| folder.join(name));
    let (mut list, mut cnf, mut proof) = (
        WholeFile::create(&list_path)?,
        WholeFile::create(&cnf_path)?,
        WholeFile::create(&proof_path)?,
    );
    let mut lines = solutions
        .iter()
        .map(|solution| format!("{solution}\n"))
        .join("");
    if !problem.rules().is_permutation() {
        // The numbers alone might not tell.
        lines = match problem.rules().has_one_in_each_row() {
            true => format!("# Columns count from 1.\n{lines}"),
            false => format!(
                "# Rows and columns count from 1.\n{}",
                solutions
                    .iter()
                    .map(|solution| format!("[{}]\n", solution.queens().format(" ")))
                    .join("")
            ),
        };
    }
    list.write_all(lines.as_bytes())
        .map_err(WriteError::of(&list_path))?;
    match refute_others(problem, &solutions, choices, limit, &mut cnf, &mut proof) {
        Err(ProveError::Formula(error)) => return Err(WriteError::of(&cnf_path)(error).into()),
        Err(ProveError::Proof(error)) => return Err(WriteError::of(&proof_path)(error).into()),
        proved => proved?,
    }
    [proof, cnf, list]
        .into_iter()
        .try_for_each(WholeFile::finish)?;
    Ok(solutions)
}

/// What a certificate says, as JSON. That of an optimum says nothing of the count.
pub(crate) fn certificate_fields(
    problem: &Problem,
    name: &str,
    boards: &[Solution],
    folder: &Path,
) -> serde_json::Value {
    let is_of_count = problem.rules().objective().is_none() || boards.is_empty();
    serde_json::json!({
        "problem": name,
        "n": problem.n(),
        "variant": problem.rules().name(),
        "status": "complete",
        "count": is_of_count.then_some(boards.len()),
        "pieces": boards.iter().map(Solution::len).all_equal_value().ok(),
        "files": CERTIFICATE.map(|name| folder.join(name).display().to_string()),
    })
}
