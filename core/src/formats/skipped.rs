//! What a reader skipped, so that the user can see that none of it was meant as data.

use crate::words::{counted, quoted};

/// A file of many solutions has a title for each, so only the first lines are named.
const MAX_NOTES: usize = 4;

#[derive(Clone, Debug, Default)]
pub struct Skipped {
    notes: Vec<String>,
    others: usize,
}

impl Skipped {
    /// Records a skipped line. `taken_for` completes the sentence "It was skipped as ...".
    pub(crate) fn add(&mut self, line: usize, taken_for: &str, text: &str) {
        if self.notes.len() < MAX_NOTES {
            self.notes.push(format!(
                "line {line}: {} was skipped as {taken_for}",
                quoted(text)
            ));
        } else {
            self.others += 1;
        }
    }

    pub fn notes(&self) -> Vec<String> {
        let rest = (self.others > 0)
            .then(|| format!("the same applies to {}", counted(self.others, "more line")));
        self.notes.iter().cloned().chain(rest).collect()
    }
}
