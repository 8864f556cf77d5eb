//! The engines that are written for speed.

mod colours;
mod first_fail;
mod frames;
mod halves;
mod sets;
mod simd;

pub(super) use colours::Colours;
pub(super) use first_fail::FirstFail;
pub(super) use frames::Frames;
pub(super) use halves::Halves;
pub(super) use simd::Simd;
