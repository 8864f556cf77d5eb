//! The type that represents an at-most-one encoding.

use std::fmt;

use crate::sat::cnf::{Cnf, Size};
use crate::sat::literal::{Lit, Var};

/// An encoding of "at most one" as clauses. The default is `pairwise`; get others by name, as in
/// `"sequential".parse()`, or make one with [`Encoding::new`].
#[derive(Clone, Copy)]
pub struct Encoding {
    pub(super) name: &'static str,
    #[doc(hidden)]
    pub summary: &'static str,
    pub(super) encode: fn(&[Lit], &mut Cnf<'_>),
    /// A formula for the size, if one is known.
    pub(super) size: Option<fn(usize) -> Size>,
    /// Whether the literals determine every auxiliary variable, so that each board has exactly one
    /// model.
    pub(crate) auxiliaries_are_determined: bool,
}

impl Encoding {
    /// An encoding of your own. `encode` gets two literals or more, and must write the same clauses
    /// each time. [`Engines::with_encoding`](crate::engines::Engines::with_encoding) makes it known by name.
    ///
    /// ```
    /// use queens::sat::{Cnf, Lit};
    /// use queens::{Encoding, Engines, Options, Problem};
    ///
    /// fn no_pair(literals: &[Lit], cnf: &mut Cnf<'_>) {
    ///     for (position, &later) in literals.iter().enumerate() {
    ///         literals[..position].iter().for_each(|&earlier| cnf.implies(later, !earlier));
    ///     }
    /// }
    ///
    /// let (engines, mut options) = (Engines::default(), Options::default());
    /// options.encoding = Some(Encoding::new("no-pair", "A queen forbids the earlier ones.", no_pair));
    /// assert_eq!(queens::count(engines.get("sat").ok_or("no sat")?, &Problem::new(6)?, &options)?, 4);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub const fn new(
        name: &'static str,
        summary: &'static str,
        encode: fn(&[Lit], &mut Cnf<'_>),
    ) -> Self {
        Self {
            name,
            summary,
            encode,
            size: None,
            auxiliaries_are_determined: false,
        }
    }

    /// The name for `--encoding`.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// Adds clauses that let at most one of the literals be true.
    #[doc(hidden)]
    pub fn at_most_one(self, literals: &[Lit], cnf: &mut Cnf<'_>) {
        match self.size {
            _ if literals.len() < 2 => {}
            Some(size) => cnf.part(|| size(literals.len()), |cnf| (self.encode)(literals, cnf)),
            None if cnf.is_closed() => {}
            None => (self.encode)(literals, cnf),
        }
    }

    /// Returns the size of the encoding for `k` literals. If there is no formula for the size, a
    /// dry run measures it. For lines that are longer than any formula can have, the measured size
    /// is scaled up, which is good enough for an error message.
    pub(crate) fn size(self, k: usize) -> Size {
        const MAX_LINE_LENGTH: usize = 5_000;
        match self.size {
            _ if k < 2 => Size::default(),
            Some(size) => size(k),
            None => {
                let literals = Vec::from_iter(
                    (0..k.min(MAX_LINE_LENGTH)).map(|index| Var::from_index(index).is(true)),
                );
                let nowhere = &mut ();
                let mut cnf = Cnf::new(nowhere, literals.len());
                self.at_most_one(&literals, &mut cnf);
                cnf.size() * k.div_ceil(MAX_LINE_LENGTH)
            }
        }
    }
}

impl PartialEq for Encoding {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Encoding {}

impl fmt::Debug for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
