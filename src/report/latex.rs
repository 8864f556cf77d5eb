//! Tables for `\input`, in the style of the booktabs package.

use itertools::Itertools;

use super::summary::Summary;
use super::table::Table;

/// A `tabular` cannot break across pages, so a longer table is cut into several.
const ROWS_ON_A_PAGE: usize = 36;

pub(super) fn render(summary: &Summary) -> String {
    let tables = summary.tables.iter().map(lay_out).join("");
    let notes = summary
        .notes
        .iter()
        .chain([&summary.verdict])
        .map(|note| format!("\\noindent {}\\par\n", escaped(note)))
        .join("");
    format!("% Needs \\usepackage{{booktabs}}.\n{tables}{{\\footnotesize\n{notes}}}\n")
}

fn lay_out(table: &Table) -> String {
    let layout = table
        .columns
        .iter()
        .map(|column| if column.is_numeric { 'r' } else { 'l' })
        .join("");
    let names = table
        .columns
        .iter()
        .map(|column| escaped(column.name))
        .join(" & ");
    let start = format!(
        "% {}\n\\begin{{center}}\\footnotesize\n\\begin{{tabular}}{{{layout}}}\n\\toprule\n{names} \\\\\n\\midrule\n",
        table.title
    );
    let end = "\\bottomrule\n\\end{tabular}\n\\end{center}\n";

    let (mut text, mut rows) = (start.clone(), 0);
    for group in &table.groups {
        let height = group.rows.len() + usize::from(group.heading.is_some());
        if rows > 0 && rows + height > ROWS_ON_A_PAGE {
            text += &format!("{end}{start}");
            rows = 0;
        } else if rows > 0 && height > 1 {
            text += "\\addlinespace\n";
        }
        rows += height;
        if let Some(heading) = &group.heading {
            text += &format!(
                "\\multicolumn{{{}}}{{l}}{{\\texttt{{{}}}}} \\\\\n",
                table.columns.len(),
                escaped(heading)
            );
        }
        text.extend(group.rows.iter().map(|row| {
            format!(
                "{} \\\\\n",
                row.iter()
                    .map(|cell| escaped(&cell.to_string()))
                    .join(" & ")
            )
        }));
    }
    text + end
}

/// Works with the default font encoding. pdfLaTeX stops at letters beyond Latin ones, so those are
/// spelled as code points.
fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => safe.extend(['\\', character]),
            '\\' => safe += "\\textbackslash{}",
            '~' => safe += "\\textasciitilde{}",
            '^' => safe += "\\textasciicircum{}",
            '<' => safe += "\\textless{}",
            '>' => safe += "\\textgreater{}",
            '|' => safe += "\\textbar{}",
            '"' => safe += "\\texttt{\"}",
            'µ' => safe += "$\\mu$",
            '±' => safe += "$\\pm$",
            // After a line break these would be read as its argument; dashes and quotes would merge.
            '[' | ']' | '*' | '`' => safe.extend(['{', character, '}']),
            '-' if safe.ends_with('-') => safe += "{}-",
            ' '..='~' | 'À'..='Ï' | 'Ñ'..='Ý' | 'ß'..='ï' | 'ñ'..='ý' => {
                safe.push(character)
            }
            _ => safe += &format!("(U+{:04X})", u32::from(character)),
        }
    }
    safe
}
