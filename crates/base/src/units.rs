//! Times, sizes and counts as users type them.

use std::time::Duration;

/// Zero stays zero, and nothing else becomes it.
pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.trim().parse().ok().filter(|number| (0.0..f64::INFINITY).contains(number));
    let seconds: f64 = seconds.ok_or("give a number of seconds, such as 2.5, or 0 for no limit")?;
    let least = if seconds > 0.0 { Duration::from_nanos(1) } else { Duration::ZERO };
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX).max(least))
}

/// Bytes, or K, M, G or T in powers of 1024, with `B` or `iB` after them or not.
pub fn size(text: &str) -> Result<u64, String> {
    let text = text.trim().to_ascii_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let refusal = "give a size above zero, such as 512M or 8G";
    let power = match unit {
        "" | "b" => 0,
        "k" | "kb" | "kib" => 1,
        "m" | "mb" | "mib" => 2,
        "g" | "gb" | "gib" => 3,
        "t" | "tb" | "tib" => 4,
        _ => return Err(refusal.into()),
    };
    let bytes = number.trim().parse::<f64>().or(Err(refusal))? * 1024f64.powi(power);
    if bytes >= 1.0 { Ok(bytes as u64) } else { Err(refusal.into()) }
}

/// A count of one or more.
pub fn positive(text: &str) -> Result<usize, String> {
    let count = text.trim().parse().ok().filter(|&count| count > 0);
    count.ok_or_else(|| "give a whole number from 1 up".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes() {
        for (text, bytes) in [
            ("512M", 512 << 20),
            ("8g", 8 << 30),
            ("1.5 GiB", 3 << 29),
            ("64KB", 64 << 10),
            ("100", 100),
        ] {
            assert_eq!(size(text), Ok(bytes));
        }
        assert!(["", "0", "-1G", "G", "1X", "1,5G", "nan"].iter().all(|text| size(text).is_err()));
    }

    #[test]
    fn times() {
        assert_eq!(seconds("2.5"), Ok(Duration::from_millis(2500)));
        assert_eq!(seconds("1e-12"), Ok(Duration::from_nanos(1)));
        assert_eq!(seconds("1e300"), Ok(Duration::MAX));
        assert!(["", "-1", "nan", "inf", "soon"].iter().all(|text| seconds(text).is_err()));
    }
}
