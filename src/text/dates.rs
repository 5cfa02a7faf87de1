//! The days and months that a question names.

use jiff::civil::Date;
use regex::Captures;

use super::pattern::{Pattern, pattern};

const MAX_PERIODS: usize = 8;
const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
/// It stands in where no year is named. It is a leap year, so that it has every day.
const ANY_YEAR: i16 = 2000;

/// `2026-03-04`, `2026/3` or `2026年3月4日`.
static NUMERIC_DATE: Pattern =
    pattern!(r"(?-u:\b)(?<year>[0-9]{4})[-/年](?<month>[0-9]{1,2})(?:[-/月](?<day>[0-9]{1,2}))?",);
/// `4 March 2026`, `March 4th` or `in March`, in lower case.
static WRITTEN_DATE: Pattern = pattern!(
    r"(?-u)\b(?:(?<preposition>in|during) |(?<day_before>[0-9]{1,2})(?:st|nd|rd|th)? (?:of )?)?",
    r"(?<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?",
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b",
    r"(?: (?<day>[0-9]{1,2})(?:st|nd|rd|th)?\b)?(?:,? (?<year>[0-9]{4})\b)?",
);

/// A month, or one day of it.
struct Period {
    year: Option<i16>,
    month: i8,
    day: Option<i8>,
}

/// SQL `GLOB` patterns for the ISO times that fall on the days or in the months that a text names.
pub fn time_patterns(text: &str, today: Date) -> Vec<String> {
    let text = text.to_lowercase();
    let mut periods: Vec<Period> = Vec::new();
    periods.extend(NUMERIC_DATE.captures_iter(&text).filter_map(|date| Period::numeric(&date)));
    periods.extend(WRITTEN_DATE.captures_iter(&text).filter_map(|date| Period::written(&date)));
    if text.contains("today") {
        periods.push(Period::of_day(today));
    }
    if text.contains("yesterday") {
        periods.extend(today.yesterday().map(Period::of_day));
    }
    periods.iter().take(MAX_PERIODS).flat_map(Period::patterns).collect()
}

impl Period {
    fn of_day(date: Date) -> Self {
        Self { year: Some(date.year()), month: date.month(), day: Some(date.day()) }
    }

    fn numeric(date: &Captures) -> Option<Self> {
        let month = number(date, "month")?;
        Some(Self { year: number(date, "year"), month, day: number(date, "day") })
    }

    fn written(date: &Captures) -> Option<Self> {
        let year = number(date, "year");
        let day = number(date, "day_before").or(number(date, "day"));
        // Alone, a word such as "may" or "march" need not be a month.
        if year.is_none() && day.is_none() && date.name("preposition").is_none() {
            return None;
        }
        let (month, _) = (1..).zip(MONTHS).find(|(_, name)| name.starts_with(&date["month"]))?;
        Some(Self { year, month, day })
    }

    /// There are none for a date that does not exist.
    fn patterns(&self) -> Vec<String> {
        let year = self.year.unwrap_or(ANY_YEAR);
        let Ok(date) = Date::new(year, self.month, self.day.unwrap_or(1)) else {
            return Vec::new();
        };
        let year_format = if self.year.is_some() { "%Y" } else { "????" };
        if self.day.is_none() {
            return vec![date.strftime(&format!("{year_format}-%m-*")).to_string()];
        }
        // Times are stored in UTC, where the user's day may be the one before or after.
        let days = [date.yesterday(), Ok(date), date.tomorrow()].into_iter().flatten();
        days.map(|day| day.strftime(&format!("{year_format}-%m-%d*")).to_string()).collect()
    }
}

fn number<T: std::str::FromStr>(date: &Captures, group: &str) -> Option<T> {
    date.name(group)?.as_str().parse().ok()
}
