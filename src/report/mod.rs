//! Results for people: tables, plots and pages. [`compare`](crate::compare) has an example.

mod aggregates;
pub(crate) mod artwork;
mod boards;
pub(crate) mod breakdown;
mod catalogue;
mod contents;
mod csv;
mod error;
mod explanation;
pub(crate) mod figures;
mod format;
mod grades;
mod latex;
mod latex_text;
mod layout;
mod markdown;
mod marking;
mod notes;
mod pages;
mod pgfplots;
mod plot;
mod plot_points;
mod render;
#[cfg(test)]
mod round_trip_tests;
mod rows;
mod size_axis;
pub(crate) mod solutions;
pub(crate) mod table;
pub(crate) mod terminal;
mod trace;
mod verdict_html;
mod verdict_report;
mod view;

pub(crate) use boards::Submission;
pub(crate) use catalogue::{built_in_rules, catalogue, parts_by_flag};
pub(crate) use contents::{Item, Selection};
pub use error::RenderError;
pub use format::Format;
pub(crate) use notes::{caveats, missing_parts};
pub use pages::picture;
pub(crate) use pages::puzzle_picture;
pub(crate) use verdict_report::VerdictReport;
