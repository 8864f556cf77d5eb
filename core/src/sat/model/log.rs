//! The log model: each row writes its column in binary, counted from 0, with the low bit first.
//!
//! ```text
//! not (the bits of row r spell k)                    for each k that is past the last column
//! not (those of r spell c, and those of s spell d)   for each two squares (r,c) and (s,d) that attack
//! ```
//!
//! This model has the fewest variables, and the weakest propagation. A queen rules out nothing in
//! another row until all but one bit of that row are known.
//!
//! Size: n log n variables, and about 7n^3/6 clauses of 2 log n literals. Source: Iwama and
//! Miyazaki, "SAT-Variable Complexity of Hard Combinatorial Problems", 1994.

use super::board::NumberedBoard;
use super::direct;
use super::kind::{Code, Model, unless_binary};
use crate::sat::{Cnf, Lit};

fn encode(board: &NumberedBoard, cnf: &mut Cnf<'_>) {
    let n = board.width();
    cnf.section(|| "no row has a column beyond the last one".to_owned());
    for row in 0..board.numbered_rows() {
        for too_large in n..n.next_power_of_two() {
            cnf.not_all(&in_binary(&CODE.variables(row, n), too_large));
        }
    }
    board.forbid_clashes(cnf);
}

fn in_binary(bits: &[Lit], number: usize) -> Vec<Lit> {
    let mut literals = Vec::new();
    for (place, &bit) in bits.iter().enumerate() {
        literals.push(if number >> place & 1 == 1 { bit } else { !bit });
    }
    literals
}

const CODE: Code = Code {
    width: |n| n.next_power_of_two().ilog2() as usize,
    literals: in_binary,
    meaning: |place, value| format!("bit {place} = {}", u8::from(value)),
    summary: "log: each row's column from 0, low bit first",
};

pub(super) const MODEL: Model = Model {
    name: "log",
    summary: "Each row's column as a binary number. A clause for each attacking pair.",
    code: Some(CODE),
    uses_encoding: false,
    fills_columns: false,
    lacks: unless_binary,
    encode,
    ..direct::MODEL
};
