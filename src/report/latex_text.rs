//! Makes users' text safe for LaTeX.

/// Works with the default font encoding. pdfLaTeX stops at letters beyond Latin ones, so those are
/// spelled as code points.
pub(super) fn escaped(text: &str) -> String {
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
            // After a line break these would be read as its argument; dashes and quotes would
            // merge.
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
