//! The engines that are written for speed.

mod first_fail;
mod halves;
mod simd;

pub(super) use first_fail::FirstFail;
pub(super) use halves::Halves;
pub(super) use simd::Simd;
