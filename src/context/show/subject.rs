//! Deciding what an argument of `show` names.

use std::ops::RangeInclusive;

use crate::error::{Error, Kind, Result};
use crate::index::Index;
use crate::index::lookup::{self, PathOrSymbol};
use crate::index::subjects::{self, OutsideSubject};
use crate::text::{MAX_QUOTED_BYTES, clip};

pub enum Subject {
    Lines {
        path: String,
        range: RangeInclusive<u32>,
    },
    File(String),
    /// The ids of all definitions of a name.
    Symbols(Vec<i64>),
    Outside(Box<OutsideSubject>),
}

impl Subject {
    /// What else the text could have meant is added to `notices`.
    pub fn resolve(index: Index, input: &str, notices: &mut Vec<String>) -> Result<Self> {
        if let Some((path, range)) = input.rsplit_once(':')
            && !path.ends_with(':')
            && looks_like_range(range)
        {
            let range = parse_range(range).ok_or_else(|| invalid_range(range))?;
            return Ok(Self::Lines { path: lookup::file(index, path)?, range });
        }
        let found = subjects::find(index, input, lookup::path_or_symbol)?;
        notices.extend(found.notices);
        let target = match found.subject {
            subjects::Subject::InRepository(target) => target,
            subjects::Subject::Outside(outside) => return Ok(Self::Outside(outside)),
        };
        match target {
            PathOrSymbol::Path(_) => lookup::file(index, input).map(Self::File),
            PathOrSymbol::Definitions(definitions) => {
                Ok(Self::Symbols(definitions.iter().map(|definition| definition.id).collect()))
            }
        }
    }
}

fn looks_like_range(text: &str) -> bool {
    text.contains('-') && text.starts_with(|first: char| first.is_ascii_digit() || first == '-')
}

/// Reads `10-40`, or `10-` for the rest of a file.
fn parse_range(text: &str) -> Option<RangeInclusive<u32>> {
    let (first, last) = text.split_once('-')?;
    let first = first.parse().ok()?;
    let last = if last.is_empty() { u32::MAX } else { last.parse().ok()? };
    if 1 <= first && first <= last { Some(first..=last) } else { None }
}

fn invalid_range(text: &str) -> Error {
    Error::new(Kind::Usage, format!("`{}` is not a range of lines", clip(text, MAX_QUOTED_BYTES)))
        .with_hint("lines count from 1, and the smaller number comes first, as in PATH:10-40")
}
