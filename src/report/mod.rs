//! Results for people: tables, plots and pages. [`compare`](crate::compare) has an example.

mod boards;
mod csv;
mod drafts;
mod error;
mod explanation;
pub(crate) mod figures;
mod format;
mod latex;
mod markdown;
mod marking;
mod notes;
mod overview;
mod pages;
mod plot;
pub(crate) mod solutions;
mod summary;
pub(crate) mod table;
pub(crate) mod terminal;
mod trace;

pub(crate) use boards::Submission;
pub use error::RenderError;
pub use format::Format;
pub(crate) use notes::missing_parts;
