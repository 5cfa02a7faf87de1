//! The numbered source of a symbol, or of a part of a file.

use std::ops::RangeInclusive;

use serde::Serialize;

use super::card::heading;
use crate::context::excerpt::{first_line_of, last_fitting, numbered};
use crate::context::source::source_of;
use crate::error::{Error, Kind, Result};
use crate::index::symbols::Symbol;
use crate::repo::Repo;
use crate::text::{counted, printable};

#[derive(Serialize)]
pub struct SymbolSource {
    #[serde(flatten)]
    pub symbol: Symbol,
    #[serde(flatten)]
    pub excerpt: Excerpt,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename = "lines")]
pub struct FileLines {
    pub path: String,
    line: u32,
    end_line: u32,
    #[serde(flatten)]
    pub excerpt: Excerpt,
}

/// As many of the first lines of a range as fit.
#[derive(Serialize)]
pub struct Excerpt {
    pub source: String,
    pub is_cut: bool,
    #[serde(skip)]
    lines_left_out: RangeInclusive<u32>,
}

impl SymbolSource {
    pub fn read(repo: &Repo, symbol: Symbol, max_tokens: usize) -> Result<Self> {
        let text = read_file(repo, &symbol.path)?;
        let lines: Vec<&str> = text.lines().collect();
        let range = first_line_of(&symbol, &lines)..=symbol.end_line;
        Ok(Self { excerpt: Excerpt::new(&lines, range, max_tokens), symbol })
    }

    pub fn text(&self) -> String {
        heading(&self.symbol) + &self.excerpt.text(&self.symbol.path)
    }
}

impl FileLines {
    /// Without a range, it reads the whole file, which may be empty.
    pub fn read(
        repo: &Repo,
        path: String,
        range: Option<RangeInclusive<u32>>,
        max_tokens: usize,
    ) -> Result<Self> {
        let text = read_file(repo, &path)?;
        let lines: Vec<&str> = text.lines().collect();
        let mut line = 1;
        let mut end_line = lines.len() as u32;
        if let Some(range) = range {
            if *range.start() > end_line {
                let message = format!("{path} has only {}", counted(lines.len(), "line"));
                let hint = format!("see its outline: loom show {path}");
                return Err(Error::new(Kind::Usage, message).with_hint(hint));
            }
            line = *range.start();
            end_line = end_line.min(*range.end());
        }
        let excerpt = Excerpt::new(&lines, line..=end_line, max_tokens);
        Ok(Self { path, line, end_line, excerpt })
    }

    pub fn text(&self) -> String {
        let heading = format!("{}:{}-{}\n", printable(&self.path), self.line, self.end_line);
        heading + &self.excerpt.text(&self.path)
    }
}

impl Excerpt {
    pub(super) fn new(lines: &[&str], range: RangeInclusive<u32>, max_tokens: usize) -> Self {
        let last_shown = last_fitting(lines, range.clone(), max_tokens);
        let lines_left_out = last_shown + 1..=*range.end();
        Self {
            source: numbered(lines, *range.start()..=last_shown),
            is_cut: !lines_left_out.is_empty(),
            lines_left_out,
        }
    }

    fn text(&self, path: &str) -> String {
        let mut text = self.source.clone();
        if self.is_cut {
            let (first, last) = self.lines_left_out.clone().into_inner();
            text += &format!("… for the rest: loom show {}:{first}-{last}\n", printable(path));
        }
        text
    }
}

fn read_file(repo: &Repo, path: &str) -> Result<String> {
    source_of(repo, path).ok_or_else(|| {
        let message =
            format!("{path} cannot be shown: it is binary, too large, or leads out of the root");
        Error::new(Kind::Invalid, message)
            .with_hint("`loom status` lists skipped files with the reason")
    })
}
