//! Renders a comparison in a chosen format.

use super::contents::{Contents, Selection};
use super::error::RenderError;
use super::format::Format;
use super::view::View;
use super::{csv, latex, markdown, pages, pgfplots, terminal};
use crate::compare::Comparison;

impl Comparison {
    /// The report, as `queens report` prints it.
    pub fn render(&self, format: Format) -> Result<String, RenderError> {
        self.render_part(format, &Selection::default())
    }

    pub(crate) fn render_part(
        &self,
        format: Format,
        selection: &Selection,
    ) -> Result<String, RenderError> {
        selection.suits(format)?;
        let chosen = selection.apply(self)?;
        let is_whole = selection.only.is_empty();
        match format {
            Format::Json => {
                return Ok(serde_json::to_string_pretty(&*chosen).map_err(RenderError::of)? + "\n");
            }
            Format::Csv if is_whole => return csv::render(&chosen),
            _ => {}
        }
        let view = View::new(&chosen, self, selection.measure);
        let contents = Contents::of(&view, &selection.only, format)?;
        Ok(match format {
            Format::Markdown => markdown::render(&contents),
            Format::Latex => latex::render(&contents, is_whole || self.has_wrong_answer())?,
            Format::Csv => contents
                .tables
                .iter()
                .map(csv::of_table)
                .collect::<Result<_, _>>()?,
            Format::Svg => pages::plots(&view, &contents)?,
            Format::Html => pages::findings("report.html", &view, &contents)?,
            Format::Pgfplots if contents.plots.is_empty() => {
                return Err(RenderError::of(
                    "no run finished, so there is nothing to plot",
                ));
            }
            Format::Pgfplots => pgfplots::NEEDS.to_owned() + &pgfplots::render(&contents.plots)?,
            Format::Table | Format::Json => terminal::render(&contents),
        })
    }

    /// Renders the body of the report, for use inside a larger page.
    pub(crate) fn fragment(&self, selection: &Selection) -> Result<String, RenderError> {
        let chosen = selection.apply(self)?;
        let view = View::new(&chosen, self, selection.measure);
        pages::findings(
            "comparison.html",
            &view,
            &Contents::of(&view, &selection.only, Format::Html)?,
        )
    }
}
