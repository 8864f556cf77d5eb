//! Advice is worded for the command line. This puts it in the terms of the other fronts.

use crate::analysis::check::HOW_TO_MAP;

/// A phrase with flags, and the same in Python and in the page. The longer ones come first.
const PHRASES: [(&str, &str, &str); 22] = [
    ("--allow-read PATH", "allow_read=", ""),
    ("--allow-read", "allow_read=", ""),
    ("--unconfined", "unconfined=True", ""),
    ("--max-memory", "max_memory=", ""),
    ("--run", "run=", ""),
    (
        "`queens rules superqueens` prints a file",
        "queens.rules() has files",
        "choose built-in rules",
    ),
    ("add --stars ", "add stars=", "set the stars to "),
    ("add --pieces K", "add pieces=K", "set the pieces to K"),
    (
        HOW_TO_MAP,
        "square=, a function from a row and a column to its variable",
        "a formula whose squares are numbered row by row, from 1",
    ),
    (
        "--problem FILE, or --size N and its --queen and --block",
        "problem=",
        "it as the board",
    ),
    ("--problem FILE", "problem=", "it as the board"),
    ("Give --numbering, or ", "Give numbering=, or ", "Give "),
    ("--cnf FILE", "cnf=", "the formula"),
    ("--size N", "n=", "the size"),
    ("--size ", "n=", "size "),
    (" --numbering ", ", numbering=", ", numbered "),
    (
        "--up-to-symmetry",
        "up_to_symmetry=True",
        "\"up to symmetry\"",
    ),
    ("--timeout", "timeout=", "wait"),
    ("--rules", "rules=", "the rules"),
    ("--stars", "stars=", "stars"),
    ("--pieces K", "pieces=", "a number of pieces"),
    ("--pieces", "pieces=", "pieces"),
];

pub(super) fn reworded(text: &str, is_page: bool) -> String {
    let text = text
        .replace("--size is", "the size is")
        .replace("leave --size out", "leave it out");
    PHRASES.iter().fold(text, |text, &(flags, python, page)| {
        text.replace(flags, if is_page { page } else { python })
    })
}
