//! One step of a trace, as data and as a sentence.

use serde::Serialize;

use crate::problem::{Col, Row, Square};

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Event {
    pub(crate) engine: &'static str,
    pub(crate) kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) row: Option<Row>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) col: Option<Col>,
    /// The queen that attacks a rejected square.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) attacker: Option<Square>,
    /// Where a moved queen stood.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) from: Option<Square>,
    /// The squares that were ruled out, or the queens of a solution, a model or a blocking clause.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) squares: Option<Vec<Square>>,
    /// A conflict set, or the row against which another is revised.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) rows: Option<Vec<Row>>,
    /// The squares of the group that is chosen or at a dead end, unless that is a row or a column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) group: Option<Vec<Square>>,
    /// In a merge of two placements, `squares` is the first and this is the second.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) merged: Option<Vec<Square>>,
    /// The later squares that both placements rule out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) ruled_out: Option<Vec<Square>>,
    /// The number of states in a finished layer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) states: Option<usize>,
    /// The attacking pairs after a move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) cost: Option<usize>,
    /// A SAT solver's level after this event.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) level: Option<usize>,
    /// The event's clause, numbered as in `export`. A literal that the event makes true comes
    /// first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) literals: Option<Vec<i64>>,
    /// The number of queens on the board, or of decisions, after this event.
    pub(crate) depth: usize,
    pub(crate) text: String,
}
