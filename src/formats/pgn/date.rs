//! Dates, which PGN writes as `2020.01.05`, with `?` for what is not known.

#[cfg(feature = "cli")]
use std::time::SystemTime;

#[cfg(feature = "cli")]
use jiff::Timestamp;
use jiff::civil::Date;

const EXPORT: &str = "%Y.%m.%d";

/// How people write a day, once its parts are set apart by single spaces.
const TYPED: [&str; 7] =
    ["%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y"];

/// The day of `time` in UTC.
#[cfg(feature = "cli")]
pub(super) fn of(time: SystemTime) -> String {
    Timestamp::try_from(time).map_or("????.??.??".into(), |time| time.strftime(EXPORT).to_string())
}

/// A typed date in PGN's form, if it can mean only one.
pub(crate) fn exported(typed: &str) -> Option<String> {
    // Nearly every date is in that form already, and trying each other one takes long.
    if typed.len() == 10
        && Date::strptime(EXPORT, typed).is_ok_and(|day| day.year() > 999)
        && !typed.contains([' ', '+'])
    {
        return Some(typed.into());
    }
    let parts = typed.split(['.', '-', '/', ',', ' ']).filter(|part| !part.is_empty());
    let mut parts: Vec<_> = parts.take(4).collect();
    if let [digits] = parts[..]
        && digits.len() == 8
        && digits.is_ascii()
    {
        parts = vec![&digits[..4], &digits[4..6], &digits[6..]];
    }
    match parts[..] {
        [year] | [year, "??"] | [year, "??", "??"] => {
            Some(day(&[year, "1", "1"], &TYPED[..1])?.strftime("%Y.??.??").to_string())
        }
        // `2010/11` may be a season.
        [year, month] if is_season(year, month) => None,
        [year, month] | [year, month, "??"] => {
            Some(day(&[year, month, "1"], &TYPED[..1])?.strftime("%Y.%m.??").to_string())
        }
        _ => Some(day(&parts, &TYPED)?.strftime(EXPORT).to_string()),
    }
}

fn is_season(year: &str, next: &str) -> bool {
    year.parse::<u16>().is_ok_and(|year| next == format!("{:02}", (year % 100 + 1) % 100))
}

/// The day on which all the formats that fit agree. A short year could be of any century.
fn day(parts: &[&str], formats: &[&str]) -> Option<Date> {
    let text = parts.join(" ");
    let days = formats.iter().filter_map(|format| Date::strptime(format, &text).ok());
    let mut days = days.filter(|day| parts.contains(&&*day.year().to_string()) && day.year() > 999);
    days.next().filter(|&first| days.all(|other| other == first))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_time_gives_its_day_in_utc() {
        let time = SystemTime::UNIX_EPOCH + Duration::from_secs(11_017 * 86_400 - 1);
        assert_eq!(of(time), "2000.02.29");
    }
}
