//! The XML files of Android's strings and of .NET's resources.

use std::sync::LazyLock;

use regex::Regex;

use super::document::Document;
use super::locator::Locator;

/// Matches `<string name="key">` and `<data name="key">`.
static NAMED_ELEMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"<(?:string|plurals|data)\s+name="([^"]+)""#).expect("the pattern is valid")
});

pub fn parse(text: &str) -> Document {
    let mut locator = Locator::new(text);
    let names = NAMED_ELEMENT.captures_iter(text).filter_map(|element| element.get(1));
    Document::of_keys(names.map(|name| locator.scalar(name.as_str(), name.start())))
}
