//! Finds the files that a command needs in order to run: the system's folders, and the
//! installations of the interpreters and solvers that it names.
//!
//! Landlock can grant a folder, but cannot exclude a part of it. So a folder is never granted if it
//! contains a private folder, such as the home folder or the class's files.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use super::confinement::Confinement;
use super::kind::{FILE, is_executable};

const SYSTEM: &str = "/bin /sbin /lib /lib32 /lib64 /usr /etc /proc /sys /nix/store /gnu/store \
    /var/cache/fontconfig /dev/zero /dev/random /dev/urandom";

/// The usual parts of an installation. Other files beside them may be the user's own.
const PARTS: &str = "bin sbin lib lib32 lib64 libexec include share share/minizinc etc conf local \
    Cellar opt pyvenv.cfg release";

/// The folders in the home folder that have the name of a part, but hold personal files.
const PERSONAL: [&str; 5] = ["", ".local/share", "share", "etc", "conf"];

/// A submission gets the environment variables that tell programs where they are installed, and the
/// locale.
const KEPT_PREFIXES: [&str; 7] = ["LANG", "LC_", "PYTHON", "PYENV_", "MZN_", "OMP_", "QUEENS_"];
const KEPT_SUFFIXES: [&str; 6] = ["PATH", "_HOME", "ROOT", "_PREFIX", "_ENV", "_LICENSE_FILE"];

/// Prints the interpreter, the base of the user's own packages, and the folders that it is
/// installed in.
const ASK_PYTHON: &str = "import site, sys
print(sys.executable, site.getuserbase(), sys.prefix, sys.base_prefix, *sys.path, sep='\\n')";

pub(crate) struct Installations {
    /// No granted folder may contain one of these.
    private: Vec<PathBuf>,
    /// The files and folders that the user allows.
    allowed: Vec<PathBuf>,
    /// The result for each command that was looked at.
    known: BTreeMap<Vec<String>, (String, Confinement)>,
}

impl Installations {
    /// `class` holds the submissions and their problems.
    pub(crate) fn new<'a>(class: impl Iterator<Item = &'a Path>, allowed: &[PathBuf]) -> Self {
        let mut private = BTreeSet::from([env::temp_dir()]);
        private.extend(env::current_dir());
        private.extend(
            env::home_dir()
                .iter()
                .flat_map(|home| PERSONAL.map(|name| home.join(name))),
        );
        for file in class {
            private.extend(
                std::path::absolute(file)
                    .ok()
                    .as_deref()
                    .and_then(Path::parent)
                    .map(Path::to_owned),
            );
            private.extend(
                fs::canonicalize(file)
                    .ok()
                    .as_deref()
                    .and_then(Path::parent)
                    .map(Path::to_owned),
            );
        }
        Self {
            private: private
                .iter()
                .filter_map(|folder| fs::canonicalize(folder).ok())
                .collect(),
            allowed: allowed.to_vec(),
            known: BTreeMap::new(),
        }
    }

    /// Returns the confinement under which `command` can run the submission `file`.
    ///
    /// A version manager's shim for Python cannot work without the user's home folder. So it is
    /// replaced in `command` by the real interpreter.
    pub(crate) fn confine(&mut self, command: &mut [String], file: &Path) -> Confinement {
        let mut words = command.to_vec();
        if command[0] == FILE {
            // A student wrote this line, so it may only name programs on the search path.
            let script = script_text(file).unwrap_or_default();
            let first_line = script.lines().next().unwrap_or_default();
            let programs = words_in(first_line).filter(|word| is_on_search_path(Path::new(word)));
            words.extend(programs.map(str::to_owned));
        }
        if !self.known.contains_key(&words) {
            let found = self.search(&words);
            self.known.insert(words.clone(), found);
        }
        let (program, confinement) = self.known[&words].clone();
        command[0] = program;
        confinement
    }

    fn search(&self, command: &[String]) -> (String, Confinement) {
        let is_kept = |name: &str| {
            KEPT_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
                || KEPT_SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
                    && !name.starts_with("XDG_")
        };
        let mut search = Search {
            private: &self.private,
            readable: self.allowed.iter().cloned().collect(),
            environment: env::vars_os()
                .filter(|(name, _)| name.to_str().is_some_and(is_kept))
                .collect(),
            visited: BTreeSet::new(),
            interpreters: BTreeMap::new(),
        };
        for path in SYSTEM.split_whitespace() {
            search.grant(Path::new(path));
        }
        for name in ["LD_LIBRARY_PATH", "CLASSPATH"] {
            for path in env::split_paths(&env::var_os(name).unwrap_or_default()) {
                search.grant(&path);
            }
        }
        for argument in command {
            for word in words_in(argument).chain([argument.as_str()]) {
                search.grant(Path::new(word));
                search.add_program(Path::new(word));
            }
        }
        let program = which::which(&command[0]).ok().filter(|path| is_shim(path));
        let interpreter = program.and_then(|shim| search.interpreters.remove(&shim));
        let confinement = Confinement {
            readable: search.readable.into_iter().map(OsString::from).collect(),
            environment: search.environment.into_iter().collect(),
        };
        (
            interpreter.unwrap_or_else(|| command[0].clone()),
            confinement,
        )
    }
}

/// What has been found so far for one command.
struct Search<'a> {
    private: &'a [PathBuf],
    readable: BTreeSet<PathBuf>,
    environment: BTreeMap<OsString, OsString>,
    visited: BTreeSet<PathBuf>,
    /// For each Python command, the interpreter that it starts.
    interpreters: BTreeMap<PathBuf, String>,
}

impl Search<'_> {
    /// Grants an absolute path. Of a folder that contains a private one, only the usual parts are
    /// granted.
    fn grant(&mut self, path: &Path) {
        let Some(real) = path
            .is_absolute()
            .then(|| fs::canonicalize(path).ok())
            .flatten()
        else {
            return;
        };
        if !self
            .private
            .iter()
            .any(|private| private.starts_with(&real))
        {
            self.readable.insert(real);
        } else if !self.private.contains(&real)
            && real.parent().is_some()
            && self.visited.insert(real.clone())
        {
            self.grant_parts(&real);
        }
    }

    fn grant_parts(&mut self, prefix: &Path) {
        for part in PARTS.split_whitespace() {
            self.grant(&prefix.join(part));
        }
    }

    /// Grants the installation of a program, given by its bare name or its absolute path.
    fn add_program(&mut self, name: &Path) {
        let found = if name.is_absolute() || name.components().count() == 1 {
            which::which(name).ok()
        } else {
            None
        };
        let Some(program) =
            found.filter(|path| path.is_absolute() && self.visited.insert(path.clone()))
        else {
            return;
        };
        let Some(folder) = program.parent() else {
            return;
        };
        self.grant(&program);
        match folder.parent() {
            Some(manager) if is_shim(&program) => self.grant(manager),
            Some(prefix) if folder.ends_with("bin") => self.grant_parts(prefix),
            _ => self.grant_libraries(folder),
        }
        if let Ok(target) = fs::read_link(&program) {
            self.add_program(&folder.join(target));
        }
        // A script needs its interpreter, and the programs that it starts.
        let script = script_text(&program).filter(|_| !is_shim(&program));
        for word in words_in(&script.unwrap_or_default()) {
            self.add_program(Path::new(word));
        }
        let name = program.file_name().unwrap_or_default().to_string_lossy();
        match name.trim_end_matches(|sign: char| sign.is_ascii_digit() || sign == '.') {
            "python" | "pypy" => self.ask_python(&program),
            "minizinc" => self.ask_minizinc(&program),
            _ => {}
        }
    }

    /// Grants what an unpacked archive has beside its program.
    fn grant_libraries(&mut self, folder: &Path) {
        if fs::canonicalize(folder).is_ok_and(|real| !self.private.contains(&real)) {
            self.grant_parts(folder);
        }
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            if entry
                .file_name()
                .to_string_lossy()
                .split('.')
                .skip(1)
                .any(|extension| extension == "so")
            {
                self.grant(&entry.path());
            }
        }
    }

    fn ask_python(&mut self, program: &Path) {
        let answer = output_of(program, &["-c", ASK_PYTHON]);
        let lines: Vec<&str> = answer.lines().collect();
        let [
            interpreter,
            user_base,
            prefix,
            base_prefix,
            module_folders @ ..,
        ] = &lines[..]
        else {
            return;
        };
        self.interpreters
            .insert(program.to_owned(), (*interpreter).to_owned());
        self.environment
            .insert("PYTHONUSERBASE".into(), user_base.into());
        self.grant(Path::new(interpreter));
        self.grant_parts(Path::new(prefix));
        self.grant_parts(Path::new(base_prefix));
        for folder in module_folders {
            self.grant(Path::new(folder));
        }
    }

    /// MiniZinc's solvers are programs of their own, which may be installed anywhere.
    fn ask_minizinc(&mut self, program: &Path) {
        let solvers: Value =
            serde_json::from_str(&output_of(program, &["--solvers-json"])).unwrap_or_default();
        let mut folders = BTreeSet::new();
        for solver in solvers.as_array().into_iter().flatten() {
            let path = |field: &str| solver["extraInfo"][field].as_str().map(Path::new);
            if let Some(executable) = path("executable") {
                self.add_program(executable);
            }
            folders.extend(path("configFile").and_then(Path::parent));
            path("mznlib")
                .into_iter()
                .for_each(|library| self.grant(library));
        }
        folders.iter().for_each(|folder| self.grant(folder));
        if let Ok(search_path) = env::join_paths(folders) {
            self.environment
                .insert("MZN_SOLVER_PATH".into(), search_path);
        }
        self.grant(Path::new(
            &env::var_os("MZN_STDLIB_DIR").unwrap_or_default(),
        ));
    }
}

/// Whether the program is a shim of a version manager, such as pyenv.
fn is_shim(program: &Path) -> bool {
    program
        .parent()
        .is_some_and(|folder| folder.ends_with("shims"))
}

fn is_on_search_path(program: &Path) -> bool {
    let search_path = env::var_os("PATH").unwrap_or_default();
    program.components().count() == 1
        || is_executable(program)
            && env::split_paths(&search_path).any(|folder| program.parent() == Some(&folder))
}

/// Returns the start of a file that begins with `#!`, without those two characters and without its
/// comments.
fn script_text(file: &Path) -> Option<String> {
    let mut start = Vec::new();
    File::open(file)
        .ok()?
        .take(4 << 10)
        .read_to_end(&mut start)
        .ok()?;
    let text = String::from_utf8_lossy(start.strip_prefix(b"#!")?);
    Some(
        text.split_inclusive('\n')
            .filter(|line| !line.trim_start().starts_with('#'))
            .collect(),
    )
}

/// The names and paths in a line of a shell.
fn words_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|sign: char| sign.is_whitespace() || "\"'`=:;&|()<>".contains(sign))
        .filter(|word| !word.is_empty())
}

/// What one of the user's programs prints. It runs in an empty folder, where it cannot load a
/// student's file.
fn output_of(program: &Path, arguments: &[&str]) -> String {
    let output = tempfile::tempdir().and_then(|folder| {
        Command::new(program)
            .args(arguments)
            .current_dir(&folder)
            .stdin(Stdio::null())
            .output()
    });
    output
        .map(|output| String::from_utf8_lossy(&output.stdout).into_owned())
        .unwrap_or_default()
}
