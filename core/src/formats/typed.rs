//! Settings as people type them. An error says what to write.

use std::num::NonZeroUsize;
use std::time::Duration;

use crate::problem::{BoardSize, MAX_N};
use crate::words::quoted;

const MAX_THREADS: usize = 1024;

pub fn duration(text: &str) -> Result<Duration, String> {
    let bare_seconds = text
        .trim()
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let time = bare_seconds.or_else(|| humantime::parse_duration(text).ok());
    time.filter(|time| !time.is_zero())
        .ok_or_else(|| "write a time above zero, such as 500ms, 10s, 5m or 2h".to_owned())
}

/// An amount of memory in bytes, such as `500MB` or `2GiB`.
pub fn memory(text: &str) -> Result<u64, String> {
    let bytes = parse_size::parse_size(text)
        .ok()
        .filter(|&bytes| bytes >= 1_000_000);
    bytes.ok_or_else(|| "write an amount of at least 1 MB, such as 500MB or 2GB".to_owned())
}

pub fn threads(text: &str) -> Result<NonZeroUsize, String> {
    let threads = text
        .parse()
        .ok()
        .filter(|threads: &NonZeroUsize| threads.get() <= MAX_THREADS);
    threads.ok_or_else(|| format!("write a number from 1 to {MAX_THREADS}"))
}

/// The default number of threads.
pub fn all_cores() -> NonZeroUsize {
    std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
}

/// Parses a size. Returns `None` if the text is not a number at all.
pub fn size(text: &str) -> Option<Result<usize, String>> {
    let text = text.trim();
    let digits = text.trim_start_matches(['-', '+']).replace(['_', ','], "");
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    // `4,5` is more likely two sizes than 45.
    let is_grouped_well = text.split(',').skip(1).all(|group| group.len() == 3);
    let n = digits
        .parse()
        .ok()
        .filter(|n| (1..=MAX_N).contains(n) && !text.starts_with('-') && is_grouped_well);
    is_number.then(|| {
        n.ok_or_else(|| {
            format!(
                "a board cannot have size {}; give one size from 1 to {MAX_N}",
                quoted(text)
            )
        })
    })
}

/// The signs that people put between the two sides of a board.
pub const TIMES: [char; 3] = ['x', 'X', '×'];

/// Reads `8` or `4x6`. Returns `None` if the text has neither form.
pub fn board_size(text: &str) -> Option<Result<BoardSize, String>> {
    let Some((rows, cols)) = text.split_once(TIMES) else {
        return Some(size(text)?.map(BoardSize::from));
    };
    Some(match (size(rows)?, size(cols)?) {
        (Ok(rows), Ok(cols)) => Ok(BoardSize { rows, cols }),
        _ => Err(format!(
            "a board cannot have size {}; give each side a length from 1 to {MAX_N}",
            quoted(text)
        )),
    })
}

/// Like [`board_size`], but any text that is not a size is an error.
pub fn one_board_size(text: &str) -> Result<BoardSize, String> {
    board_size(text).unwrap_or_else(|| {
        Err(format!(
            "{} is not a board size; write a size such as 8 or 4x6",
            quoted(text)
        ))
    })
}
