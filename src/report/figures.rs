//! Numbers as people read them.

/// Rounds to three significant digits, or to a whole number if that has more.
pub(crate) fn rounded(value: f64) -> String {
    match value {
        ..9.995 => format!("{value:.2}"),
        ..99.95 => format!("{value:.1}"),
        _ => grouped(value.round() as u64),
    }
}

/// `14,772,512`.
pub(crate) fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

pub(crate) fn duration(seconds: f64) -> String {
    let (scale, unit) = match seconds {
        ..0.9995e-6 => (1e9, "ns"),
        ..0.9995e-3 => (1e6, "µs"),
        ..0.9995 => (1e3, "ms"),
        _ => (1.0, "s"),
    };
    format!("{} {unit}", rounded(seconds * scale))
}

pub(crate) fn bytes(bytes: u64) -> String {
    match bytes as f64 / 1e6 {
        megabytes @ ..99.95 => format!("{megabytes:.1} MB"),
        megabytes @ ..999.5 => format!("{megabytes:.0} MB"),
        megabytes => format!("{:.1} GB", megabytes / 1e3),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_never_rounds_up_to_a_fourth_digit() {
        let shown = [0.000_000_25, 0.000_999_7, 0.009_996, 0.123_4, 12.34, 1234.6].map(duration);
        assert_eq!(
            shown,
            [
                "250 ns", "1.00 ms", "10.0 ms", "123 ms", "12.3 s", "1,235 s"
            ]
        );
    }
}
