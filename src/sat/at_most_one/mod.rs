//! Six ways to say "at most one of these k literals is true".
//!
//! Each file has the encoding and a formula for its size, so that a file's header can be written,
//! or a huge job refused, before any clause is made. To add one, write its file and list it below.

mod bimander;
mod binary;
mod commander;
mod pairwise;
mod product;
mod sequential;

use std::fmt;
use std::str::FromStr;

use super::{Cnf, Lit, Size};

const ALL: [Encoding; 6] = [
    Encoding(&pairwise::ENCODING),
    Encoding(&sequential::ENCODING),
    Encoding(&binary::ENCODING),
    Encoding(&commander::ENCODING),
    Encoding(&product::ENCODING),
    Encoding(&bimander::ENCODING),
];

struct Definition {
    name: &'static str,
    summary: &'static str,
    /// Called for two literals or more.
    encode: fn(&[Lit], &mut Cnf<'_>),
    size: fn(usize) -> Size,
    /// Whether the literals fix every helper, so that each board is exactly one model.
    helpers_are_determined: bool,
}

/// An encoding of "at most one" as clauses. The default is `pairwise`; get others by name:
/// `"sequential".parse()`.
#[derive(Clone, Copy)]
pub struct Encoding(&'static Definition);

impl Encoding {
    /// Every encoding.
    pub fn all() -> impl Iterator<Item = Encoding> + Clone {
        ALL.into_iter()
    }

    /// The name that `--encoding` takes.
    pub fn name(self) -> &'static str {
        self.0.name
    }

    pub(crate) fn summary(self) -> &'static str {
        self.0.summary
    }

    pub(crate) fn helpers_are_determined(self) -> bool {
        self.0.helpers_are_determined
    }

    pub(crate) fn encode(self, literals: &[Lit], cnf: &mut Cnf<'_>) {
        if literals.len() > 1 {
            (self.0.encode)(literals, cnf);
        }
    }

    pub(crate) fn size(self, k: usize) -> Size {
        if k > 1 { (self.0.size)(k) } else { Size::default() }
    }
}

impl Default for Encoding {
    fn default() -> Self {
        Self(&pairwise::ENCODING)
    }
}

impl PartialEq for Encoding {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Encoding {}

impl fmt::Debug for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// No encoding has this name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no encoding '{0}'; choose from {names}", names = ALL.map(Encoding::name).join(", "))]
pub struct UnknownEncoding(String);

impl FromStr for Encoding {
    type Err = UnknownEncoding;

    fn from_str(name: &str) -> Result<Self, UnknownEncoding> {
        let found = Self::all().find(|encoding| encoding.name().eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| UnknownEncoding(name.to_owned()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sat::{Clauses, Var};

    fn encoded(encoding: Encoding, k: usize) -> (Clauses, Size) {
        let mut clauses = Clauses::default();
        let mut cnf = Cnf::new(&mut clauses, k);
        encoding.encode(&(0..k).map(|i| Var::from_index(i).is(true)).collect::<Vec<_>>(), &mut cnf);
        let size = cnf.size;
        (clauses, size)
    }

    #[test]
    fn short_lines_accept_exactly_the_assignments_with_at_most_one() {
        for encoding in Encoding::all() {
            for k in 0..=10 {
                let (clauses, size) = encoded(encoding, k);
                for line in 0..1u32 << k {
                    let satisfies = |helpers: &u32| {
                        let is_true = |lit: &Lit| {
                            ((line | helpers << k) >> lit.var().index() & 1 == 1) == lit.is_positive()
                        };
                        clauses.iter().all(|clause| clause.iter().any(is_true))
                    };
                    let models = (0..1u32 << size.helpers).filter(satisfies).count();
                    assert_eq!(models > 0, line.count_ones() <= 1, "{encoding:?}, k = {k}, {line:b}");
                    assert!(models <= 1 || !encoding.helpers_are_determined(), "{encoding:?}, k = {k}");
                }
            }
        }
    }

    #[test]
    fn the_size_formulas_are_exact() {
        for encoding in Encoding::all() {
            for k in 0..300 {
                assert_eq!(encoding.size(k), encoded(encoding, k).1, "{encoding:?}, k = {k}");
            }
        }
    }
}
