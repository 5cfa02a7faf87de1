//! The card of a package or a library's symbol: what the installed version says, and its uses.

use itertools::Itertools;
use serde::Serialize;

use super::lines::Excerpt;
use super::uses::ShownUses;
use crate::context::excerpt::first_line;
use crate::index::subjects::{Declaration, Installation, OutsideSubject};
use crate::text::{printable, tokens};

const MAX_MEMBERS: usize = 80;

#[derive(Serialize)]
pub struct LibraryCard {
    #[serde(flatten)]
    subject: OutsideSubject,
    declarations: Vec<Declaration>,
    members: Vec<String>,
    #[serde(flatten)]
    uses: ShownUses,
    #[serde(flatten)]
    excerpt: Option<Excerpt>,
    #[serde(skip)]
    max_tokens: usize,
}

impl LibraryCard {
    pub fn new(subject: OutsideSubject, wants_source: bool, max_tokens: usize) -> Self {
        let declared = subject.installed.as_ref().filter(|installed| installed.is_declared);
        let excerpt = match declared {
            Some(installed) if wants_source => Some(source_of(installed, max_tokens)),
            _ => None,
        };
        Self {
            declarations: declared.map_or_else(Vec::new, |found| found.declarations.clone()),
            members: declared.map_or_else(Vec::new, |found| found.members.clone()),
            uses: ShownUses::of(&subject),
            excerpt,
            max_tokens,
            subject,
        }
    }

    pub fn text(&self) -> String {
        let mut text = self.subject.heading() + "\n";
        if let Some(excerpt) = &self.excerpt {
            text += &excerpt.source;
            if excerpt.is_cut {
                text += "… for the rest, raise --budget\n";
            }
            return text;
        }
        let last_lines = [self.members_line(), Some(self.uses.line())];
        let last_lines: String = last_lines.iter().flatten().map(|line| indented(line)).collect();
        let mut used_tokens = tokens::estimate(&text) + tokens::estimate(&last_lines);
        for line in self.declaration_lines().iter().map(|line| indented(line)) {
            used_tokens += tokens::estimate(&line);
            if used_tokens > self.max_tokens {
                text += "  … for the rest, raise --budget\n";
                break;
            }
            text += &line;
        }
        text + &last_lines
    }

    /// The signature of each overload, and then their documentation.
    fn declaration_lines(&self) -> Vec<String> {
        let missing = match (&self.subject.installed, &self.subject.package) {
            (Some(installed), _) if installed.is_declared => None,
            (Some(_), _) => Some("the library may make it on demand, so it has no signature"),
            (None, Some(_)) => Some("install the package to see its signature and documentation"),
            (None, None) => Some("loom does not read the standard library, so it has no signature"),
        };
        let signatures = self.declarations.iter().map(|found| found.signature.as_str()).unique();
        let docs = self.declarations.iter().filter_map(|found| found.doc.as_deref()).unique();
        let lines = missing.into_iter().chain(signatures).chain(docs.flat_map(str::lines));
        lines.filter(|line| !line.trim().is_empty()).map(str::to_owned).collect()
    }

    fn members_line(&self) -> Option<String> {
        if self.members.is_empty() {
            return None;
        }
        let mut line = format!("members: {}", self.members.iter().take(MAX_MEMBERS).join(", "));
        if self.members.len() > MAX_MEMBERS {
            line += &format!(", +{}", self.members.len() - MAX_MEMBERS);
        }
        Some(line)
    }
}

fn indented(line: &str) -> String {
    format!("  {}\n", printable(line))
}

/// The lines from the first declaration to the last, or the whole file of a module.
fn source_of(installed: &Installation, max_tokens: usize) -> Excerpt {
    let lines: Vec<&str> = installed.text.lines().collect();
    let declarations = &installed.declarations;
    let first = declarations.first().map_or(1, |first| first_line(&lines, first.line));
    let last = declarations.last().map_or(lines.len() as u32, |last| last.end_line);
    Excerpt::new(&lines, first..=last, max_tokens)
}
