//! Questions about a problem or a formula, other than "what are its solutions?".

pub(crate) mod check;
pub(crate) mod decode;
pub(crate) mod explain;
pub(crate) mod generate;
pub(crate) mod prove;
pub(crate) mod trace;
