use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

pub const QUEENS: &str = env!("CARGO_BIN_EXE_queens");

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A temporary folder in which commands run.
pub struct TestDir(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl TestDir {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// A command line, in which `queens` is the program under test.
    pub fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).unwrap();
        let mut command = Command::new(if words[0] == "queens" {
            QUEENS
        } else {
            &words[0]
        });
        command
            .args(&words[1..])
            .current_dir(self.0.path())
            .env_remove("QUEENS_SIMD")
            .env("QUEENS", QUEENS)
            .env("DESK", self.0.path());
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        self.feed(line, "")
    }

    pub fn feed(&self, line: &str, input: &str) -> Ran {
        let output = assert_cmd::Command::from_std(self.command(line))
            .write_stdin(input)
            .timeout(Duration::from_secs(900))
            .output();
        Ran::from(output.unwrap_or_else(|error| panic!("{line}: {error}")))
    }

    /// The output of a command that must succeed.
    pub fn out(&self, line: &str) -> String {
        self.run(line).expect(0).out
    }

    pub fn json(&self, line: &str) -> Value {
        self.run(&format!("{line} --format json")).json()
    }

    pub fn spawn(&self, line: &str) -> Child {
        self.command(line)
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code().unwrap_or(-1),
            out: text(&output.stdout),
            err: text(&output.stderr),
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn expect(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self:#?}");
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.out.contains(text) || self.err.contains(text),
            "no {text:?} in {self:#?}"
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        let document: Value =
            serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {self:#?}"));
        assert_eq!(document["schema"], 1);
        document
    }
}

/// Whether this system has the Landlock that `mark` needs.
pub fn can_confine() -> bool {
    #[cfg(target_os = "linux")]
    {
        use landlock::{ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr};
        let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
        strict.handle_access(AccessFs::from_all(ABI::V3)).is_ok()
    }
    #[cfg(not(target_os = "linux"))]
    false
}

/// The start of a `mark` command that works on this system.
pub fn mark() -> &'static str {
    if can_confine() {
        "queens mark"
    } else {
        "queens mark --unconfined"
    }
}

/// The rows that `mark` gives with these arguments.
pub fn marks(dir: &TestDir, arguments: &str) -> Vec<Value> {
    let document = dir.json(&format!("{} {arguments}", mark()));
    document["results"].as_array().unwrap().clone()
}

/// Python code for `boards(n)`, which yields every solution as a tuple of columns from 0.
pub const PYTHON_BOARDS: &str = "import itertools, os, sys
def boards(n):
    for p in itertools.permutations(range(n)):
        if len({c + r for r, c in enumerate(p)}) == n == len({c - r for r, c in enumerate(p)}):
            yield p
";

/// One field of each item of a JSON list.
pub fn each(list: &Value, field: &str) -> Value {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item[field].clone())
        .collect()
}

#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(
            started.elapsed() < Duration::from_secs(120),
            "it never happened"
        );
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[cfg(unix)]
pub fn stop_with(child: Child, signal: nix::sys::signal::Signal) -> Ran {
    nix::sys::signal::kill(nix::unistd::Pid::from_raw(child.id().cast_signed()), signal).unwrap();
    Ran::from(child.wait_with_output().unwrap())
}

/// The ids of the processes that were started from the desk. They work in its folder, or have it in
/// their environment.
#[cfg(target_os = "linux")]
pub fn processes(dir: &TestDir) -> Vec<i32> {
    let folder = dir.path("").canonicalize().unwrap();
    let all = std::fs::read_dir("/proc").unwrap().flatten();
    let marker = format!("DESK={}\0", dir.0.path().display());
    let here = all.filter(|entry| {
        let environment = std::fs::read(entry.path().join("environ")).unwrap_or_default();
        String::from_utf8_lossy(&environment).contains(&marker)
            || entry
                .path()
                .join("cwd")
                .read_link()
                .is_ok_and(|cwd| cwd == folder)
    });
    here.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect()
}
