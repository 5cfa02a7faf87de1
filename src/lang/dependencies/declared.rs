//! What a manifest of any format says about dependencies.

use rustc_hash::FxHashMap;

#[derive(Debug, Clone, PartialEq)]
pub struct DeclaredDependency {
    pub name: String,
    /// The versions that it may have, as they are written. It is empty if any will do.
    pub requirement: String,
    /// The part of the manifest that lists it, such as `devDependencies`.
    pub section: String,
    pub role: DependencyRole,
    pub line: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum DependencyRole {
    Direct,
    /// It is a member of the workspace, or another folder on this disk.
    Local,
    /// It is listed only because another dependency needs it.
    Indirect,
    /// It only sets the version for the members of a workspace that ask for it.
    Shared,
}

#[derive(Debug, Default)]
pub struct DependencyList {
    /// The name of the package that the manifest itself describes.
    pub own_name: Option<String>,
    pub dependencies: Vec<DeclaredDependency>,
    /// The requirements files that it includes, as paths from its folder.
    pub includes: Vec<String>,
}

/// Builds a list from a parser that does not tell where its values are written.
pub(super) struct ListBuilder<'t> {
    pub list: DependencyList,
    /// The numbers of the lines that have each word or each heading of a table, in order.
    lines_by_word: FxHashMap<&'t str, Vec<u32>>,
}

impl<'t> ListBuilder<'t> {
    pub fn new(text: &'t str) -> Self {
        let mut lines_by_word: FxHashMap<&str, Vec<u32>> = FxHashMap::default();
        for (number, line) in (1..).zip(text.lines()) {
            if line.trim_start().starts_with('#') {
                continue;
            }
            if line.starts_with('[') {
                lines_by_word.entry(line.trim_end()).or_default().push(number);
            }
            for word in line.split(|c: char| !c.is_alphanumeric() && !"-_.@/".contains(c)) {
                lines_by_word.entry(word).or_default().push(number);
                // A TOML key may have dots, as in `serde.workspace` or `[dependencies.serde]`.
                for part in word.split('.').filter(|&part| part != word) {
                    lines_by_word.entry(part).or_default().push(number);
                }
            }
        }
        Self { list: DependencyList::default(), lines_by_word }
    }

    pub fn add(&mut self, section: &str, name: &str, requirement: &str, role: DependencyRole) {
        self.list.dependencies.push(DeclaredDependency {
            name: name.to_owned(),
            requirement: requirement.trim().to_owned(),
            section: section.to_owned(),
            role,
            line: self.line_of(section, name),
        });
    }

    /// The first line with the name after the section's heading, or else after each of its parts.
    fn line_of(&self, section: &str, name: &str) -> u32 {
        let mut start = 1;
        for part in section.split('.') {
            start = self.next_line_with(part, start).unwrap_or(start);
        }
        let start = self.next_line_with(&format!("[{section}]"), 1).unwrap_or(start);
        self.next_line_with(name, start).or_else(|| self.next_line_with(name, 1)).unwrap_or(1)
    }

    fn next_line_with(&self, word: &str, start: u32) -> Option<u32> {
        let lines = self.lines_by_word.get(word)?;
        lines.get(lines.partition_point(|&line| line < start)).copied()
    }
}
