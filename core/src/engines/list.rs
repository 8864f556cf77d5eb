//! The list of all engines.

use std::sync::Arc;

use itertools::Itertools;

use super::csp::Csp;
use super::suggestions::suggestions;
use super::{auto, construction, groups, local, sat, textbook, tuned, zdd};
use crate::problem::Problem;
use crate::sat::{Encoding, UnknownEncoding};
use crate::search::{About, Engine, Error, Goal, Options, Strategy, unsupported_reason};
use crate::words::quoted;

/// The engines and encodings that a program offers. The default holds the built-in ones.
#[derive(Clone)]
pub struct Engines {
    engines: Vec<Arc<dyn Engine>>,
    encodings: Vec<Encoding>,
}

impl Default for Engines {
    fn default() -> Self {
        let engines: Vec<Arc<dyn Engine>> = vec![
            Arc::new(textbook::Recursive),
            Arc::new(textbook::Iterative),
            Arc::new(textbook::BoardScan),
            Arc::new(textbook::Flags),
            Arc::new(textbook::Bitmask),
            Arc::new(textbook::Backjumping),
            Arc::new(Csp::FROM_OPTIONS),
            Arc::new(Csp::forward_checking()),
            Arc::new(Csp::mrv()),
            Arc::new(Csp::mac()),
            Arc::new(textbook::Dlx),
            Arc::new(groups::Groups),
            Arc::new(local::HillClimbing),
            Arc::new(local::Annealing),
            Arc::new(local::MinConflicts::PATIENT),
            Arc::new(sat::DpllEngine),
            Arc::new(sat::CdclEngine),
            Arc::new(sat::Sat),
            Arc::new(sat::SatCubes),
            Arc::new(sat::SatFrames),
            Arc::new(tuned::Simd),
            Arc::new(tuned::Halves),
            Arc::new(tuned::Colours),
            Arc::new(tuned::FirstFail),
            Arc::new(tuned::Frames),
            Arc::new(zdd::Zdd),
            Arc::new(construction::Construction),
            Arc::new(auto::Auto),
        ];
        Self {
            engines,
            encodings: Encoding::all().collect(),
        }
    }
}

impl Engines {
    /// Adds an engine, in place of any that has the same name.
    #[must_use]
    pub fn with(mut self, engine: impl Engine + 'static) -> Self {
        self.engines
            .retain(|other| !other.about().name.eq_ignore_ascii_case(engine.about().name));
        self.engines.push(Arc::new(engine));
        self
    }

    /// Adds an at-most-one encoding, in place of any that has the same name.
    #[must_use]
    pub fn with_encoding(mut self, encoding: Encoding) -> Self {
        self.encodings
            .retain(|other| !other.name().eq_ignore_ascii_case(encoding.name()));
        self.encodings.push(encoding);
        self
    }

    /// The encoding of this name.
    pub fn encoding(&self, name: &str) -> Result<Encoding, UnknownEncoding> {
        Encoding::named(name, &self.encodings)
    }

    /// Every encoding.
    pub fn encodings(&self) -> impl Iterator<Item = Encoding> {
        self.encodings.iter().copied()
    }

    /// The engine of this name.
    pub fn get(&self, name: &str) -> Option<&dyn Engine> {
        self.shared(name).ok().map(Arc::as_ref)
    }

    /// Every engine.
    pub fn iter(&self) -> impl Iterator<Item = &dyn Engine> {
        self.engines.iter().map(Arc::as_ref)
    }

    #[doc(hidden)]
    pub fn shared(&self, name: &str) -> Result<&Arc<dyn Engine>, UnknownEngine> {
        let found = self
            .engines
            .iter()
            .find(|engine| engine.about().name.eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| UnknownEngine {
            name: name.to_owned(),
            known: self.names(|_| true),
            suggestions: suggestions(name, self.iter().map(|engine| engine.about().name)),
        })
    }

    /// Replaces the name of each family by the names of its engines. If some of those satisfy
    /// `is_able`, only they are listed.
    #[doc(hidden)]
    pub fn with_families_opened<'a>(
        &self,
        names: &'a [impl AsRef<str>],
        is_able: impl Fn(&About) -> bool,
    ) -> Vec<&'a str> {
        let opened = |name: &'a str| match self.family(name).partition::<Vec<About>, _>(&is_able) {
            (able, _) if !able.is_empty() => able.iter().map(|about| about.name).collect(),
            (_, others) if !others.is_empty() => others.iter().map(|about| about.name).collect(),
            _ => vec![name],
        };
        names.iter().map(AsRef::as_ref).flat_map(opened).collect()
    }

    /// Returns the engines of the family with this name. If an engine has the same name, there are
    /// none.
    fn family(&self, name: &str) -> impl Iterator<Item = About> {
        let is_engine = self
            .iter()
            .any(|engine| engine.about().name.eq_ignore_ascii_case(name.trim()));
        self.iter().map(Engine::about).filter(move |about| {
            !is_engine && about.family.name().eq_ignore_ascii_case(name.trim())
        })
    }

    /// Returns the engine with this name if it supports the job. Otherwise the error names an
    /// engine that does.
    #[doc(hidden)]
    pub fn taking(
        &self,
        name: &str,
        problem: &Problem,
        goal: Goal,
        options: &Options,
    ) -> Result<Arc<dyn Engine>, Error> {
        if self.family(name).next().is_some() {
            let members = self.family(name).map(|about| about.name).join(", ");
            return Err(Error::Unsupported(format!(
                "{} is a family of engines, but this command runs only one engine; choose from \
                 {members}",
                quoted(name)
            )));
        }
        let engine = self
            .shared(name)
            .map_err(|unknown| Error::Unsupported(unknown.to_string()))?;
        match unsupported_reason(engine.as_ref(), problem, goal, options)
            .filter(|_| problem.contradiction().is_none())
        {
            Some(reason) => {
                let reason = format!("{} {reason}", engine.about().name);
                Err(Error::Unsupported(auto::with_advice(
                    &reason, problem, goal, options,
                )))
            }
            None => Ok(Arc::clone(engine)),
        }
    }

    /// Returns the engines to compare if the user names none.
    #[doc(hidden)]
    pub fn usually_compared(
        goal: Goal,
        encodings_vary: bool,
        strategies: &[Strategy],
        problems: &[&Problem],
    ) -> Vec<&'static str> {
        use super::groups::Groups;
        use textbook::{Bitmask, Dlx, Recursive};
        let suits_all = |engine: &dyn Engine| {
            problems
                .iter()
                .all(|problem| engine.about().supports(problem))
        };
        let mut asked_for = Vec::from_iter(
            strategies
                .iter()
                .flat_map(|&strategy| auto::asked_for(strategy)),
        );
        asked_for.extend(encodings_vary.then_some(&sat::Sat as &dyn Engine));
        let engines: &[&dyn Engine] = match goal {
            _ if !asked_for.is_empty() => &asked_for,
            _ if suits_all(&tuned::Frames) && !problems.is_empty() => {
                &[&Groups, &sat::Sat, &tuned::Frames]
            }
            Goal::Count if !suits_all(&Dlx) => &[&Groups, &sat::Sat, &zdd::Zdd],
            _ if !suits_all(&Dlx) => &[&Groups, &sat::Sat],
            _ if !suits_all(&Recursive) => &[&Groups, &Dlx, &sat::Sat],
            Goal::First => &[&Recursive, &Bitmask, &tuned::FirstFail, &Dlx, &sat::Sat],
            _ => &[
                &Recursive,
                &Bitmask,
                &tuned::Simd,
                &sat::Sat,
                &sat::SatCubes,
            ],
        };
        engines.iter().map(|engine| engine.about().name).collect()
    }

    /// The names of some engines, for a message.
    #[doc(hidden)]
    pub fn names(&self, is_wanted: impl Fn(&About) -> bool) -> String {
        self.iter()
            .map(Engine::about)
            .filter(is_wanted)
            .map(|about| about.name)
            .join(", ")
    }
}

/// The error for a name that no engine has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no engine named {}. {}", quoted(name), suggestions.clone().unwrap_or_else(|| format!("Choose from {known}")))]
pub struct UnknownEngine {
    name: String,
    known: String,
    suggestions: Option<String>,
}
