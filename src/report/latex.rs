//! Tables and figures for `\input`. The tables need only the booktabs package.
//!
//! Nothing floats, so that it may also be put inside a float of the user's.

use itertools::Itertools;

use super::contents::Contents;
use super::error::RenderError;
use super::latex_text::escaped;
use super::pgfplots;
use super::table::{Cell, Table, TableWidth};

/// A `tabular` cannot break across pages, so a longer table is cut into several.
const ROWS_ON_A_PAGE: usize = 36;
/// The room for a table, measured in digits of `\footnotesize` in the class `article`. A line there
/// has room for 81.
const ROOM: TableWidth = TableWidth {
    line: 80.0,
    gap: 1.9,
    shortest_label: 22,
    width,
};

/// Renders the report. If the user picked items for a paper, the notes become comments, unless an
/// answer is wrong.
pub(super) fn render(contents: &Contents, has_notes: bool) -> Result<String, RenderError> {
    let mut text = "% Needs \\usepackage{booktabs}.\n".to_owned();
    for table in &contents.tables {
        let mut cut_labels = Vec::new();
        let pieces = table.fitted(&ROOM, &mut cut_labels);
        let in_full = cut_labels
            .iter()
            .enumerate()
            .map(|(index, label)| format!(" [{}] is {label}.", index + 1))
            .join("");
        let mut caption = Some(caption(
            "table",
            table.name,
            &format!("{}. {}{in_full}", table.title, table.caption),
        ));
        for tabular in pieces.iter().flat_map(tabulars) {
            text += &block(&(caption.take().unwrap_or_default() + &tabular));
        }
    }
    if let Some(first) = contents.plots.first() {
        let titles = contents
            .plots
            .iter()
            .map(|plot| format!("{}.", plot.title))
            .join(" ");
        text += pgfplots::NEEDS;
        text +=
            &block(&(pgfplots::render(&contents.plots)? + &caption("figure", first.name, &titles)));
    }
    let notes = contents.notes.iter().chain([&contents.verdict]);
    Ok(if has_notes {
        let notes = notes
            .map(|note| format!("\\noindent {}\\par\n", breakable(note)))
            .join("");
        format!("{text}{{\\footnotesize\\raggedright\n{notes}}}\n")
    } else {
        text + &notes.map(|note| format!("% {note}\n")).join("")
    })
}

fn block(body: &str) -> String {
    format!(
        "\\begin{{center}}\\begin{{minipage}}{{\\linewidth}}\\centering\n{body}\\end{{minipage}}\\end{{center}}\n"
    )
}

fn caption(kind: &str, name: &str, text: &str) -> String {
    format!(
        "\\expandafter\\def\\csname @captype\\endcsname{{{kind}}}\n\\caption{{{}}}\\label{{{}:{name}}}\\smallskip\n",
        breakable(text.trim()),
        &kind[..3]
    )
}

fn cell(cell: &Cell) -> String {
    match &cell.lines()[..] {
        [line] => escaped(line),
        digits => format!(
            "\\begin{{tabular}}[t]{{@{{}}l@{{}}}}{}\\end{{tabular}}",
            digits.join("\\\\")
        ),
    }
}

fn tabulars(table: &Table) -> Vec<String> {
    let layout = table
        .columns
        .iter()
        .map(|column| if column.is_numeric { 'r' } else { 'l' })
        .join("");
    let names = table
        .columns
        .iter()
        .map(|column| escaped(&column.name))
        .join(" & ");
    // Each line, and whether it starts a group that stands apart.
    let mut lines = Vec::new();
    for group in &table.groups {
        let heading = group.heading.iter().map(|heading| {
            let columns = table.columns.len();
            let text = escaped(&crate::words::shortened(heading, 70));
            format!("\\multicolumn{{{columns}}}{{l}}{{\\texttt{{{text}}}}}")
        });
        let rows = group
            .rows
            .iter()
            .map(|row| row.iter().map(cell).join(" & "));
        let own = heading.chain(rows).collect_vec();
        let stands_apart = own.len() > 1;
        lines.extend(
            own.into_iter()
                .enumerate()
                .map(|(position, line)| (line, position == 0 && stands_apart)),
        );
    }
    let tabular = |lines: &[(String, bool)]| {
        let line = |(position, (line, is_apart)): (usize, &(String, bool))| {
            format!(
                "{}{line} \\\\\n",
                if *is_apart && position > 0 {
                    "\\addlinespace\n"
                } else {
                    ""
                }
            )
        };
        format!(
            "\\footnotesize\\setlength{{\\tabcolsep}}{{4pt}}\n\\begin{{tabular}}{{@{{}}{layout}@{{}}}}\n\\toprule\n{names} \\\\\n\\midrule\n{}\\bottomrule\n\\end{{tabular}}\n",
            lines.iter().enumerate().map(line).join("")
        )
    };
    lines.chunks(ROWS_ON_A_PAGE).map(tabular).collect()
}

/// Returns an upper bound on the text's width in Computer Modern, measured in digits.
fn width(text: &str) -> f64 {
    let of = |sign: char| match sign {
        '0'..='9' | 'a' | 'c' | 'e' | 'g' | 'o' | 'z' | '/' => 1.0,
        'i' | 'l' | 'j' | 'f' | '.' | ',' | ':' | '[' | ']' | '-' | ' ' => 0.7,
        'r' | 's' | 't' | '(' | ')' => 0.8,
        'M' | 'W' => 2.1,
        'm' | '%' | '#' => 1.7,
        'w' => 1.5,
        'a'..='z' | 'µ' => 1.2,
        '!'..='ÿ' => 1.6,
        _ => 11.0,
    };
    text.chars().map(of).sum()
}

/// A long word, such as a path, may break anywhere.
fn breakable(text: &str) -> String {
    let word = |word: &str| match word.chars().count() {
        ..=16 => escaped(word),
        _ => word
            .chars()
            .map(|sign| escaped(&sign.to_string()))
            .join("\\hskip0pt plus.5pt{}"),
    };
    text.split(' ').map(word).join(" ")
}
