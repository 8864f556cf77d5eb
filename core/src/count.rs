//! A number of solutions, exact at any size.

use std::fmt;
use std::str::FromStr;

use num_bigint::BigUint;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serde_json::value::RawValue;

/// No board has a count this long, and parsing a much longer number would take minutes.
const MAX_DIGITS: usize = 400_000;

/// An exact number of solutions. It prints, parses and serializes to JSON as a plain integer with
/// all its digits.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(pub(crate) BigUint);

impl Count {
    /// The number, if it fits in 64 bits.
    pub fn to_u64(&self) -> Option<u64> {
        u64::try_from(&self.0).ok()
    }

    /// The number, or `u64::MAX` if it is larger.
    #[doc(hidden)]
    pub fn saturated(&self) -> u64 {
        self.to_u64().unwrap_or(u64::MAX)
    }

    /// This number minus the other, or 0 if the other is larger.
    #[doc(hidden)]
    pub fn saturating_sub(&self, other: u64) -> Self {
        if *self > other {
            Self(&self.0 - other)
        } else {
            Self::default()
        }
    }

    /// Returns this number as a fraction of `whole`, or 0 if `whole` is 0. The result is only
    /// precise enough to shade a picture.
    #[doc(hidden)]
    pub fn share_of(&self, whole: &Self) -> f64 {
        let excess = whole.0.bits().saturating_sub(60);
        let [part, whole] = [self, whole].map(|count| Self(&count.0 >> excess).saturated());
        part as f64 / whole.max(1) as f64
    }
}

impl From<u64> for Count {
    fn from(number: u64) -> Self {
        Self(number.into())
    }
}

impl PartialEq<u64> for Count {
    fn eq(&self, other: &u64) -> bool {
        self.to_u64() == Some(*other)
    }
}

impl PartialOrd<u64> for Count {
    fn partial_cmp(&self, other: &u64) -> Option<std::cmp::Ordering> {
        Some(
            self.to_u64()
                .map_or(std::cmp::Ordering::Greater, |own| own.cmp(other)),
        )
    }
}

impl<'a> std::iter::Sum<&'a Count> for Count {
    fn sum<I: Iterator<Item = &'a Count>>(counts: I) -> Self {
        Self(counts.map(|count| &count.0).sum())
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The error for a text that is not a valid [`Count`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a count must be a whole number of up to {MAX_DIGITS} digits, without a sign")]
pub struct ParseCountError(());

impl FromStr for Count {
    type Err = ParseCountError;

    fn from_str(digits: &str) -> Result<Self, ParseCountError> {
        let is_plain =
            digits.len() <= MAX_DIGITS && digits.bytes().all(|byte| byte.is_ascii_digit());
        is_plain
            .then(|| digits.parse().ok())
            .flatten()
            .map(Self)
            .ok_or(ParseCountError(()))
    }
}

// A `serde_json::Value` would round a long number to a float, so a count must be written and read
// directly.
impl Serialize for Count {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.to_u64() {
            Some(number) => serializer.serialize_u64(number),
            None => RawValue::from_string(self.to_string())
                .map_err(ser::Error::custom)?
                .serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Box::<RawValue>::deserialize(deserializer)?
            .get()
            .parse()
            .map_err(de::Error::custom)
    }
}
