//! Defines a new at-most-one encoding, checks it, compares it with the built-in encodings, and
//! writes a report.
//!
//! ```text
//! cargo run --release --example own_encoding -- report.html
//! ```

use std::error::Error;
use std::process::ExitCode;

use queens::analysis::{Clues, Verdict, check};
use queens::compare::Sweep;
use queens::host::Workers;
use queens::report::Format;
use queens::sat::{Choices, Cnf, Formula, Lit};
use queens::{Dimacs, Encoding, Engines, Limit, Problem};

const HALVING: Encoding = Encoding::new(
    "halving",
    "A helper says which half may have a queen.",
    halving,
);

/// Splits the literals into two halves. An auxiliary variable chooses the half that may have a true
/// literal, and each half is encoded in the same way.
fn halving(literals: &[Lit], cnf: &mut Cnf<'_>) {
    if literals.len() < 2 {
        return;
    }
    let (left, right) = literals.split_at(literals.len() / 2);
    let is_left = cnf.auxiliary();
    left.iter()
        .for_each(|&literal| cnf.implies(literal, is_left));
    right
        .iter()
        .for_each(|&literal| cnf.implies(literal, !is_left));
    halving(left, cnf);
    halving(right, cnf);
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let engines = Engines::default().with_encoding(HALVING);
    if let Some(code) = Workers::serve(&engines) {
        return Ok(code);
    }
    let path = std::env::args_os()
        .nth(1)
        .ok_or("name the HTML file to write")?;

    let choices = Choices {
        encoding: HALVING,
        ..Choices::default()
    };
    let formula = Formula::new(&Problem::new(8)?, choices)?;
    let marking = check(
        &Dimacs::from_clauses(formula.clauses()),
        &Clues::default(),
        &Limit::default(),
    )?;
    println!("{marking}");
    if marking.verdict() != Verdict::Correct {
        return Ok(ExitCode::FAILURE);
    }

    let sweep = Sweep::new(&engines)
        .sizes(4..=9)?
        .encodings(["halving", "pairwise", "sequential"]);
    let comparison = sweep.workers(Workers::this_program()).run()?;
    print!("{}", comparison.render(Format::Table)?);
    std::fs::write(path, comparison.render(Format::Html)?)?;
    Ok(if comparison.has_wrong_answer() {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    })
}
