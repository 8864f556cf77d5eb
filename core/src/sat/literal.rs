//! Variables and literals.

use std::fmt;
use std::ops::Not;

/// A Boolean variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(u32);

impl Var {
    /// The most variables that DIMACS, with its signed 32-bit numbers, can name.
    pub const MAX: u64 = i32::MAX as u64;

    pub fn from_index(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn is(self, value: bool) -> Lit {
        Lit(self.0 << 1 | u32::from(!value))
    }
}

/// A variable or its negation. `!` negates it, and it prints as in DIMACS.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lit(u32);

impl Lit {
    /// The literal with this number; `None` for 0, which ends a clause, and for numbers past 31
    /// bits.
    pub fn from_dimacs(number: i64) -> Option<Self> {
        let variable = number.unsigned_abs();
        (1..=Var::MAX)
            .contains(&variable)
            .then(|| Var(variable as u32 - 1).is(number > 0))
    }

    /// The number of the variable, counted from 1, and negative if it is negated.
    pub fn to_dimacs(self) -> i64 {
        let number = i64::from(self.var().0) + 1;
        if self.is_positive() { number } else { -number }
    }

    #[doc(hidden)]
    pub fn var(self) -> Var {
        Var(self.0 >> 1)
    }

    #[doc(hidden)]
    pub fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    /// A position for tables with an entry for each literal: below twice the number of variables.
    #[doc(hidden)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Lit {
    type Output = Lit;

    fn not(self) -> Lit {
        Lit(self.0 ^ 1)
    }
}

impl fmt::Display for Lit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_dimacs().fmt(f)
    }
}
