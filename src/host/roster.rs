//! Pairs each student's file with the problem of the same name, for `--problem DIR`.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::files::{FolderError, extension_among, files_in, name_of};
use crate::formats::text::InputError;
use crate::problem::Problem;

/// A folder of problems may also hold their pictures and handouts.
const NOT_PROBLEMS: &str = "doc docx htm html jpeg jpg odt pdf png svg tex zip";

/// One row of a gradebook.
pub(crate) struct Entry {
    /// A student's file, or a problem for which there is none.
    pub(crate) file: PathBuf,
    /// The problems on which the file is judged, the smallest first, or why it cannot be judged.
    pub(crate) problems: Result<Vec<Problem>, InputError>,
}

pub(crate) struct Roster {
    pub(crate) entries: Vec<Entry>,
    /// What to tell the user about problems that have no row.
    pub(crate) warning: Option<String>,
}

impl Roster {
    /// Gives every file the same problems.
    pub(crate) fn with_same_problems(files: Vec<PathBuf>, problems: Vec<Problem>) -> Self {
        let problems = problems
            .into_iter()
            .sorted_by_key(Problem::size)
            .dedup()
            .collect_vec();
        let entry = |file| Entry {
            file,
            problems: Ok(problems.clone()),
        };
        Self {
            entries: files.into_iter().map(entry).collect(),
            warning: None,
        }
    }

    /// Gives each file the problem in `folder` that has its name, or else the name of a folder that
    /// it is in.
    ///
    /// If the files are a whole class, each problem that is left over gets a row of its own.
    pub(crate) fn with_own_problems(
        mut files: Vec<PathBuf>,
        is_whole_class: bool,
        folder: &Path,
        load: &mut dyn FnMut(&Path) -> Result<Problem, String>,
    ) -> Result<Self, FolderError> {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let real_folder = real(folder);
        // The folder of problems may lie inside the folder of the class.
        if files
            .iter()
            .any(|file| !real(file).starts_with(&real_folder))
        {
            files.retain(|file| !real(file).starts_with(&real_folder));
        }
        let submitted: HashSet<PathBuf> = files.iter().map(|file| real(file)).collect();
        let mut problem_files = files_in(folder)?;
        problem_files.retain(|file| {
            extension_among(file, NOT_PROBLEMS).is_none() && !submitted.contains(&real(file))
        });
        let by_name: HashMap<String, Vec<&PathBuf>> = problem_files
            .iter()
            .into_group_map_by(|file| student_name(file));

        let mut claimed = HashSet::new();
        let mut entries = Vec::new();
        for file in files {
            let name = file
                .ancestors()
                .map(student_name)
                .find(|name| by_name.contains_key(name));
            let problem = match &name {
                Some(name) => one_problem(&by_name[name], load),
                None => Err(format!(
                    "no problem in {} has the same name as this file; add one",
                    name_of(folder)
                )),
            };
            claimed.extend(name);
            let problems = problem
                .map(|problem| vec![problem])
                .map_err(|cause| InputError::unmatched(&name_of(&file), cause));
            entries.push(Entry { file, problems });
        }

        let left_over = problem_files
            .iter()
            .filter(|file| claimed.insert(student_name(file)))
            .collect_vec();
        let mut warning = None;
        if is_whole_class {
            entries.extend(left_over.into_iter().map(|file| Entry {
                file: file.clone(),
                problems: Err(InputError::unmatched(
                    &name_of(file),
                    "no submission has the same name as this problem",
                )),
            }));
        } else if !left_over.is_empty() {
            let names = left_over.iter().map(|file| name_of(file)).join(", ");
            warning = Some(format!(
                "none of the named files matches these problems: {names}"
            ));
        }
        Ok(Self { entries, warning })
    }
}

/// A file's name in lower case, without its extension and without `.gz`.
fn student_name(file: &Path) -> String {
    let unpacked = if extension_among(file, "gz").is_some() {
        file.with_extension("")
    } else {
        file.to_owned()
    };
    unpacked
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

/// The problem that all these files state. A lecturer may keep it in several formats.
fn one_problem(
    files: &[&PathBuf],
    load: &mut dyn FnMut(&Path) -> Result<Problem, String>,
) -> Result<Problem, String> {
    let mut load = |file: &Path| {
        load(file).map_err(|error| format!("the problem for this file cannot be used: {error}"))
    };
    let content = |problem: &Problem| {
        problem
            .emptied()
            .with(problem.queens().to_vec(), problem.blocked_squares())
            .fingerprint()
    };
    let first = load(files[0])?;
    for other in &files[1..] {
        if content(&load(other)?) != content(&first) {
            return Err(format!(
                "{} and {} have the same name, but are different problems; remove one of them",
                name_of(files[0]),
                name_of(other)
            ));
        }
    }
    Ok(first)
}
