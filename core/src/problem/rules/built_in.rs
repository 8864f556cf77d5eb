//! The built-in rules, which are exactly the files in `rules/`. To add a set of rules, write its
//! file and list it here.

use std::sync::LazyLock;

use super::{Rules, StoredRules};

macro_rules! files {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../rules/", $name, ".toml")))),*]
    };
}

const FILES: &[(&str, &str)] = &files![
    "queens",
    "torus",
    "superqueens",
    "rooks",
    "regions",
    "independent",
    "bishops",
    "knights",
    "kings",
    "domination",
    "independent-domination"
];

fn parsed(&(name, text): &(&str, &str)) -> Rules {
    Rules::parse(name, text).expect("a test reads each built-in file")
}

pub(super) fn is_default(stored: &StoredRules) -> bool {
    (stored.name.as_str(), stored.text.as_str()) == FILES[0]
}

impl Default for Rules {
    fn default() -> Self {
        static QUEENS: LazyLock<Rules> = LazyLock::new(|| parsed(&FILES[0]));
        QUEENS.clone()
    }
}

impl Rules {
    /// Every built-in set of rules.
    pub fn all() -> impl Iterator<Item = Rules> {
        static ALL: LazyLock<Vec<Rules>> = LazyLock::new(|| FILES.iter().map(parsed).collect());
        ALL.iter().cloned()
    }

    /// The built-in rules of this name.
    pub fn named(name: &str) -> Option<Rules> {
        Self::all().find(|rules| rules.name().eq_ignore_ascii_case(name.trim()))
    }

    /// The default rules for a puzzle with regions.
    #[doc(hidden)]
    pub fn of_regions() -> Rules {
        Self::all().find(Rules::has_regions).unwrap_or_default()
    }

    /// The comment on the first line of their file.
    #[doc(hidden)]
    pub fn summary(&self) -> &str {
        let first = self.text().lines().next();
        first
            .and_then(|line| line.strip_prefix("# "))
            .unwrap_or_default()
    }
}
