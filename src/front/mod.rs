//! What the Python package and the playground ask of the core: a request in JSON, and a reply.
//!
//! This is no part of the public API. It is released together with `bindings/`, and changes with it.

mod advice;
pub mod browser;
mod lab;
mod marking;
mod modelling;
#[cfg(feature = "cli")]
pub mod native;
mod racing;
mod reply;
mod request;
mod solving;
#[cfg(test)]
mod tests;

use serde_json::json;

use crate::engines::Engines;
use crate::limit::Limit;
use crate::report::{artwork, catalogue};
use crate::vector::Backend;
use reply::{Refusal, Reply};
use request::{Request, Task};

/// Where a request is answered.
#[derive(Default)]
struct Venue {
    engines: Engines,
    /// Cancels the work. The request brings its own time limit.
    limit: Limit,
    /// Hears how the work goes. Only a browser does.
    tell: Option<fn(&str)>,
    /// Without them a comparison runs in this process.
    #[cfg(feature = "host")]
    workers: Option<crate::host::Workers>,
}

impl Venue {
    fn tell(&self, news: impl FnOnce() -> serde_json::Value) {
        if let Some(tell) = self.tell {
            tell(&news().to_string());
        }
    }

    fn reworded(&self, text: &str) -> String {
        advice::reworded(text, self.tell.is_some())
    }

    fn in_own_terms(&self, refusal: Refusal) -> Refusal {
        Refusal {
            message: self.reworded(&refusal.message),
            ..refusal
        }
    }

    fn answer(&self, request: &Request) -> Result<Reply, Refusal> {
        let backend = Backend::chosen().map_err(Refusal::input)?;
        let limit = &self.limit.within(request.timeout()?);
        let in_own_terms = |refusal| self.in_own_terms(refusal);
        match request.task {
            Task::Engines => Reply::of(
                &json!({ "catalogue": catalogue(&self.engines, backend), "tints": artwork::TINTS }),
            ),
            Task::Rules => lab::rules(request, self, limit),
            Task::Scene => lab::scene(request, limit),
            Task::Size => lab::size(request, limit),
            Task::Problem => solving::problem(request, limit),
            Task::Count => solving::count(request, self, limit),
            Task::Solve => solving::solve(request, self, limit),
            Task::Explain => solving::explain(request, self, limit),
            Task::Trace => solving::trace(request, self, limit),
            Task::Clauses => modelling::clauses(request, self, limit),
            Task::Export => modelling::export(request, self, limit),
            Task::Comment => modelling::comment(request, self, limit),
            Task::Fit => marking::fit(request, limit),
            Task::Check => marking::check(request, self, limit).map_err(in_own_terms),
            Task::Decode => marking::decode(request, self, limit).map_err(in_own_terms),
            #[cfg(feature = "host")]
            Task::Mark => marking::mark(request, self),
            Task::Verify => marking::verify(request, limit),
            Task::Compare => racing::compare(request, self),
            Task::Report => racing::report(request, limit),
            Task::Generate => solving::generate(request, limit),
            #[cfg(feature = "host")]
            Task::Prove => modelling::prove(request, self, limit),
        }
    }
}
