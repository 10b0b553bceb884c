//! Quantities as people type them.

use std::ops::RangeInclusive;
use std::time::Duration;

use bytesize::ByteSize;

pub fn parse_size(text: &str) -> Result<u64, &'static str> {
    text.parse::<ByteSize>().map(|size| size.as_u64()).or(Err("give a size, as in 500MB or 2GiB"))
}

/// A small number without a unit is far more likely megabytes or gigabytes than a budget that anyone wants.
pub fn parse_memory(text: &str) -> Result<u64, String> {
    match (parse_size(text)?, text.trim().parse::<f64>()) {
        (1..100_000, Ok(number)) => {
            Err(format!("that is in bytes, and too little for any search; try {number}MB or {number}GB"))
        }
        (..10_000, _) => Err("that is too little for any search; give a size such as 64MB or 2GB".to_owned()),
        (bytes, _) => Ok(bytes),
    }
}

/// A bare number is in seconds.
pub fn parse_duration(text: &str) -> Result<Duration, &'static str> {
    [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("h", 3600.0), ("", 1.0)]
        .into_iter()
        .find_map(|(unit, seconds)| Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? * seconds))
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("give a time, as in 30, 1.5s, 500ms, 5m or 2h")
}

/// Both ends are included, and either may be left open.
pub fn parse_lengths(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (least, most) = text.split_once("..=").or_else(|| text.split_once("..")).unwrap_or((text, text));
    let end = |end: &str, open| if end.is_empty() { Some(open) } else { end.trim().parse().ok() };
    match (end(least, 1), end(most, usize::MAX)) {
        (Some(least), Some(most)) if least.max(1) <= most => Ok(least..=most),
        (Some(_), Some(0)) => Err("a level takes at least one move"),
        (Some(_), Some(_)) => Err("the least length is above the greatest"),
        _ => Err("give lengths, as in 20..30, 20.., ..30 or 25"),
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
}
