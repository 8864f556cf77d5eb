//! The engines that use a SAT solver: varisat, `dpll` or `cdcl`.

mod blocking;
mod cdcl;
mod cubes;
mod dpll;
mod enumeration;
mod frames;
mod instance;
mod size;
#[cfg(test)]
mod tests;
mod trail;
mod vsids;
mod watched;

pub(super) use blocking::Sat;
pub(super) use cubes::SatCubes;
pub(super) use enumeration::{CdclEngine, DpllEngine};
pub use frames::Formulas as FrameFormulas;
pub(super) use frames::SatFrames;
