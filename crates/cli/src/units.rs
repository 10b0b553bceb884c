//! Quantities as people type and read them.

use std::fmt::Display;
use std::time::Duration;

use bytesize::ByteSize;
use slidebox_core::Metric;

pub fn parse_size(text: &str) -> Result<u64, &'static str> {
    text.parse::<ByteSize>().map(|size| size.as_u64()).or(Err("give a size, as in 500MB or 2GiB"))
}

/// A bare number is in seconds.
pub fn parse_duration(text: &str) -> Result<Duration, &'static str> {
    [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("h", 3600.0), ("", 1.0)]
        .into_iter()
        .find_map(|(unit, seconds)| Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? * seconds))
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("give a time, as in 30, 1.5s, 500ms, 5m or 2h")
}

/// A whole number of any size, with commas between the thousands.
pub fn grouped(number: impl Display) -> String {
    let digits: Vec<char> = number.to_string().chars().collect();
    digits.rchunks(3).rev().map(String::from_iter).collect::<Vec<_>>().join(",")
}

/// `1 position`, `25,955 positions`.
pub fn counted(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    let plural = if number == "1" { "" } else { "s" };
    format!("{number} {noun}{plural}")
}

/// `1 step`, `81 moves`: a length never appears without its metric.
pub fn length(length: usize, metric: Metric) -> String {
    counted(length, metric.name().trim_end_matches('s'))
}

pub fn size(bytes: u64) -> String {
    ByteSize(bytes).display().si().to_string()
}

pub fn duration(time: Duration) -> String {
    match time.as_secs() {
        0 => format!("{:.1} ms", time.as_secs_f64() * 1e3),
        1..100 => format!("{:.1} s", time.as_secs_f64()),
        seconds => format!("{} min {} s", seconds / 60, seconds % 60),
    }
}

/// So many a second, as in `4.2M/s`.
pub fn rate(count: u64, time: Duration) -> String {
    match count as f64 / time.as_secs_f64().max(1e-6) {
        rate @ 1e6.. => format!("{:.1}M/s", rate / 1e6),
        rate @ 1e4.. => format!("{:.0}k/s", rate / 1e3),
        rate => format!("{}/s", grouped(rate.round() as u64)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_take_units_and_refuse_nonsense() {
        for (text, millis) in
            [("2", 2000), ("1.5s", 1500), ("250ms", 250), ("2m", 120_000), ("1h", 3_600_000)]
        {
            assert_eq!(parse_duration(text), Ok(Duration::from_millis(millis)));
        }
        for text in ["", "-1", "nan", "inf", "1e99", "3 days"] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }

    #[test]
    fn numbers_read_well() {
        assert_eq!([0, 999, 1000, 1_234_567].map(grouped), ["0", "999", "1,000", "1,234,567"]);
        assert_eq!([1, 2].map(|n| length(n, Metric::Slides)), ["1 slide", "2 slides"]);
        let rates = [7, 1_490, 52_000, 4_200_000].map(|count| rate(count, Duration::from_secs(1)));
        assert_eq!(rates, ["7/s", "1,490/s", "52k/s", "4.2M/s"]);
    }
}
