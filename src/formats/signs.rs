//! Other pieces and regions, redrawn in the signs that the reader of drawn boards knows.

use itertools::Itertools;

use super::grid::is_cell;
use super::text::Text;
use crate::problem::{Piece, Regions};

/// What people draw for a piece, besides the signs of a queen.
fn signs_of(piece: Piece) -> &'static str {
    ["", "Rr♜♖", "Bb♝♗", "Nn♞♘", "Kk♚♔", "*★☆⭐"][piece as usize]
}

/// The text with a `Q` for each piece of a drawn row. Every line keeps its number.
pub(super) fn as_queens(text: Text, piece: Piece, regions: Option<&Regions>) -> Text {
    let signs = signs_of(piece);
    let redrawn = |line: &str| {
        let is_of_a_row = |sign: char| {
            is_cell(sign)
                || signs.contains(sign)
                || sign.is_ascii_digit()
                || "\t,;|[]\"'!".contains(sign)
        };
        // `b4` is a square.
        let has_square = line
            .chars()
            .tuple_windows()
            .any(|(a, b)| a.is_alphabetic() && b.is_ascii_digit());
        match line.chars().all(is_of_a_row) && !has_square {
            true => line.replace(|sign| signs.contains(sign), "Q") + "\n",
            false => format!("{line}\n"),
        }
    };
    match regions.and_then(|regions| without_regions(&text, piece, regions)) {
        Some(text) => text,
        None if signs.is_empty() => text,
        None => Text(text.0.lines().map(redrawn).collect()),
    }
}

/// For boards that show the label of each empty square. `None` unless there are whole ones.
fn without_regions(text: &Text, piece: Piece, regions: &Regions) -> Option<Text> {
    let (labels, mut rows, mut redrawn) = (regions.rows(), 0, String::new());
    let is_piece = |field: &str| {
        let sign = field.trim_matches(['[', ']', '!']).chars().exactly_one();
        sign.is_ok_and(|sign| "Qq♛♕👑".contains(sign) || signs_of(piece).contains(sign))
    };
    for line in text.0.lines() {
        let mut fields = line
            .split([' ', '\t', ',', ';', '|'])
            .filter(|field| !field.is_empty())
            .collect_vec();
        if let [word] = fields[..] {
            fields = word.split_inclusive(|_| true).collect();
        }
        let own = &labels[rows % labels.len()];
        let sign = |(field, label): (&&str, &&str)| match *field {
            _ if field.eq_ignore_ascii_case(&label.replace(' ', "_")) => Some(" ."),
            "#" => Some(" #"),
            _ => is_piece(field).then_some(" Q"),
        };
        match fields.iter().zip(own).map(sign).collect::<Option<String>>() {
            Some(row) if fields.len() == own.len() => (redrawn, rows) = (redrawn + &row, rows + 1),
            _ if line.chars().all(|sign| "+-| ".contains(sign)) => {}
            _ => redrawn += line,
        }
        redrawn.push('\n');
    }
    (rows > 0 && rows % labels.len() == 0).then_some(Text(redrawn))
}
