//! The solvers that work when they are given only by name. To add a solver, add an entry.

use crate::formats::dimacs_writer::Projection;

/// An option that a solver needs, unless the user has given it in one of its spellings.
pub(super) struct Flag {
    /// The spellings of the option. We use the first. [`NUMBER`] stands for a bare number.
    pub(super) spellings: &'static [&'static str],
    pub(super) value: Option<&'static str>,
}

pub(super) const NUMBER: &str = "<number>";
/// Stands for the file that holds the answer, if that is not on standard output.
pub(super) const RESULT: &str = "{result}";

#[derive(Clone, Copy)]
pub(super) enum Counting {
    /// The solver finds one solution, which is then forbidden in its next run.
    Reruns,
    /// With these options, the solver lists all solutions.
    Lists(&'static [Flag]),
    /// The solver prints a count, but no solutions.
    Counts,
    /// Like `Counts`, but the count is an estimate.
    Estimates,
}

pub(super) struct Known {
    pub(super) names: &'static [&'static str],
    /// The extension of the files that it reads.
    pub(super) language: &'static str,
    pub(super) needs: &'static [Flag],
    /// The arguments that must come after all others.
    pub(super) last: &'static [&'static str],
    pub(super) counting: Counting,
    pub(super) projection: Projection,
    /// The options that make the solver print its counters.
    pub(super) statistics: &'static [Flag],
    pub(super) version: Option<&'static str>,
}

const fn flag(spellings: &'static [&'static str]) -> Flag {
    Flag {
        spellings,
        value: None,
    }
}

const fn set(spellings: &'static [&'static str], value: &'static str) -> Flag {
    Flag {
        spellings,
        value: Some(value),
    }
}

/// Any other solver is assumed to follow the rules of the SAT competitions.
pub(super) const UNKNOWN: Known = Known {
    names: &[],
    language: "cnf",
    needs: &[],
    last: &[],
    counting: Counting::Reruns,
    projection: Projection::None,
    statistics: &[],
    version: None,
};

const USUAL: Known = Known {
    version: Some("--version"),
    ..UNKNOWN
};
const ALL_MODELS: Flag = set(&["-n", "--models", NUMBER], "0");
const STATS: Flag = flag(&["--stats", "-s"]);

pub(super) const KNOWN: &[Known] = &[
    Known {
        names: &["cadical", "kissat"],
        ..USUAL
    },
    Known {
        names: &["minisat", "minisat2"],
        last: &[RESULT],
        ..UNKNOWN
    },
    Known {
        names: &["glucose", "glucose_static", "glucose-simp", "glucose-syrup"],
        needs: &[flag(&["-model"])],
        ..UNKNOWN
    },
    Known {
        names: &["picosat"],
        counting: Counting::Lists(&[flag(&["--all"])]),
        statistics: &[flag(&["-v"])],
        ..USUAL
    },
    Known {
        names: &["cryptominisat", "cryptominisat5"],
        counting: Counting::Lists(&[set(&["--verb"], "0"), set(&["--maxsol"], "2000000000")]),
        projection: Projection::Ind,
        ..USUAL
    },
    Known {
        names: &["clasp"],
        counting: Counting::Lists(&[ALL_MODELS, flag(&["--parse-ext"]), flag(&["--project"])]),
        projection: Projection::Clasp,
        statistics: &[STATS],
        ..USUAL
    },
    Known {
        names: &["clasp"],
        language: "opb",
        counting: Counting::Lists(&[ALL_MODELS, flag(&["--quiet=0", "--quiet", "-q"])]),
        statistics: &[STATS],
        ..USUAL
    },
    Known {
        names: &["ganak", "gpmc"],
        counting: Counting::Counts,
        projection: Projection::Show,
        ..UNKNOWN
    },
    // This solver supports projection only through a separate file. Its second version has the same
    // name, but other flags.
    Known {
        names: &["d4"],
        needs: &[flag(&["-mc", "-i", "--input"])],
        counting: Counting::Counts,
        ..UNKNOWN
    },
    Known {
        names: &["sharpsat", "sharpsat-td", "sharpsattd", "d4v2"],
        counting: Counting::Counts,
        ..UNKNOWN
    },
    Known {
        names: &["approxmc"],
        counting: Counting::Estimates,
        projection: Projection::Show,
        ..UNKNOWN
    },
    Known {
        names: &["minizinc"],
        language: "mzn",
        needs: &[set(&["--solver"], "gecode")],
        counting: Counting::Lists(&[flag(&[
            "-a",
            "--all-solutions",
            "--all",
            "--all-satisfaction",
        ])]),
        statistics: &[flag(&["--statistics", "-s", "--solver-statistics"])],
        ..USUAL
    },
    Known {
        names: &["clingo"],
        language: "asp",
        counting: Counting::Lists(&[ALL_MODELS]),
        statistics: &[STATS],
        ..USUAL
    },
    Known {
        names: &["highs"],
        language: "lp",
        needs: &[set(&["--solution_file"], RESULT)],
        ..USUAL
    },
    Known {
        names: &["cbc"],
        language: "lp",
        last: &["solve", "solution", RESULT],
        version: Some("-quit"),
        ..UNKNOWN
    },
    Known {
        names: &["glpsol"],
        language: "lp",
        needs: &[flag(&["--lp", "--cpxlp"]), set(&["-o", "--output"], RESULT)],
        ..USUAL
    },
    Known {
        names: &["z3"],
        language: "smt2",
        statistics: &[flag(&["-st"])],
        ..USUAL
    },
    Known {
        names: &["cvc5"],
        language: "smt2",
        ..USUAL
    },
];
