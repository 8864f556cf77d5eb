//! `report`: saved comparisons, joined into one.

use itertools::Itertools;

use super::context::Context;
use super::error::CommandError;
use super::input::Input;
use crate::compare::Comparison;
use crate::compare::join::join;

pub(crate) fn run(files: &[Input], context: &Context) -> Result<Comparison, CommandError> {
    let files = files.iter().unique_by(|file| file.name()).collect_vec();
    let short_name = |file: &Input| match file {
        Input::Path(path) => path
            .file_stem()
            .unwrap_or(path.as_os_str())
            .to_string_lossy()
            .into_owned(),
        _ => file.name(),
    };
    let short_names_differ = files.iter().map(|file| short_name(file)).all_unique();
    let mut named = Vec::new();
    for file in files {
        let name = if short_names_differ {
            short_name(file)
        } else {
            file.name()
        };
        named.push((name, Comparison::read(file.open(&context.limit)?)?));
    }
    join(named)
        .ok_or_else(|| CommandError::input("there is nothing to report; name a saved comparison"))
}
