//! Results for people: tables, plots and pages. [`compare`](crate::compare) has an example.

mod account;
mod boards;
mod catalogue;
mod csv;
mod drafts;
mod drawn_account;
mod error;
mod explanation;
pub(crate) mod figures;
mod format;
mod grades;
mod latex;
mod markdown;
mod marking;
mod notes;
mod overview;
mod pages;
mod picture;
mod plot;
pub(crate) mod solutions;
mod summary;
pub(crate) mod table;
pub(crate) mod terminal;
mod trace;
mod view;

pub(crate) use account::Account;
pub(crate) use boards::Submission;
pub(crate) use catalogue::{built_in_rules, catalogue, parts_by_flag};
pub use error::RenderError;
pub use format::Format;
pub(crate) use notes::missing_parts;
pub use pages::picture;
pub(crate) use picture::CROWN;
