//! The lines that a change adds to a file, split into code, comments and strings.

use crate::change::files::{FileChange, FileRole};
use crate::lang::Region;

/// The new version of a file. It has its credentials, so no part of it may be stored or shown.
pub struct ScannedFile<'c> {
    pub path: &'c str,
    pub text: &'c str,
    pub role: FileRole,
    pub language: Option<&'static str>,
    /// Only the project's own code, in a language that loom parses, is split into regions.
    pub has_regions: bool,
    pub lines: Vec<AddedLine<'c>>,
}

/// An added line, and three copies of it that have spaces in place of the other regions.
pub struct AddedLine<'c> {
    pub number: u32,
    pub text: &'c str,
    pub code: String,
    pub comments: String,
    pub strings: String,
}

impl<'c> ScannedFile<'c> {
    /// Returns `None` if no line was added. It parses the file, so it needs a deep stack.
    pub fn of(file: &'c FileChange) -> Option<Self> {
        let (text, added_lines) = file.unredacted_additions();
        if added_lines.is_empty() {
            return None;
        }
        let role = file.role();
        let regions = match (file.language(), role) {
            (Some(language), FileRole::Code) => language.regions(text),
            _ => None,
        };
        let lines_of = |region| match &regions {
            Some(regions) => regions.only(region).split('\n').map(str::to_owned).collect(),
            None => Vec::new(),
        };
        let mut code_lines = lines_of(Region::Code);
        let mut comment_lines = lines_of(Region::Comment);
        let mut string_lines = lines_of(Region::String);
        let split = |(number, text)| AddedLine {
            number,
            text,
            code: take_line(&mut code_lines, number),
            comments: take_line(&mut comment_lines, number),
            strings: take_line(&mut string_lines, number),
        };
        Some(Self {
            path: file.path(),
            text,
            role,
            language: file.language().map(|language| language.name),
            has_regions: regions.is_some(),
            lines: added_lines.into_iter().map(split).collect(),
        })
    }
}

fn take_line(lines: &mut [String], number: u32) -> String {
    lines.get_mut(number as usize - 1).map(std::mem::take).unwrap_or_default()
}
