//! Takes one file from its text to everything that the index stores of it.

use super::compile_commands::CompileCommands;
use super::generated::add_generated_declarations;
use super::language::Language;
use super::lowered::LoweredFile;
use super::{c, pack, symbols};
use crate::facts::{FIRST_NAME_ROW, Facts, Outline, UnstoredNames};
use crate::frameworks::RuleSet;
use crate::text::ColumnShifts;
use crate::text::body::Lines;

/// Everything that was read from one file.
pub struct ExtractedFile {
    pub facts: Facts,
    pub outline: Outline,
    pub unstored: UnstoredNames,
    /// Why some of the file may be missing from the facts.
    pub partial: Option<String>,
    /// The line of each syntax error.
    pub errors: Vec<u32>,
}

impl ExtractedFile {
    /// Moves every column, for a file that was parsed with parts of its lines replaced.
    pub fn shift_columns(&mut self, shifts: &ColumnShifts) {
        let shift = |line: u32, column: &mut Option<u32>| {
            *column = column.map(|column| shifts.shifted(line, column));
        };
        for symbol in &mut self.outline {
            shift(symbol.line, &mut symbol.column);
        }
        for site in self.facts.sites.iter_mut().chain(&mut self.unstored.sites) {
            shift(site.line, &mut site.column);
        }
        for import in &mut self.facts.imports {
            shift(import.line, &mut import.column);
        }
        self.facts.values.shift_columns(|line, column| shifts.shifted(line, column));
        for position in self.unstored.declarations.iter_mut().flatten() {
            position.column = shifts.shifted(position.line, position.column);
        }
    }
}

impl Language {
    /// Parses a file. The error is the reason for skipping it.
    pub fn extract(&'static self, path: &str, text: &str) -> Result<ExtractedFile, String> {
        self.extract_as_built(path, text, &CompileCommands::default(), None)
    }

    /// Like `extract`, with the macros that the build defines for a C or C++ file, and with
    /// the declarations that the `rules` of frameworks generate.
    pub fn extract_as_built(
        &'static self,
        path: &str,
        text: &str,
        commands: &CompileCommands,
        rules: Option<&RuleSet>,
    ) -> Result<ExtractedFile, String> {
        let LoweredFile { mut builder, partial, summary } = self.lower(path, text, commands)?;
        let lines = Lines::new(text);
        builder.locate_names(text);
        if let Some(rules) = rules {
            let generating = &rules.for_parsing(self.dialect.name).generating;
            add_generated_declarations(&mut builder, path, &lines, generating);
        }
        builder.search_for_remaining_names(&lines);
        let (mut facts, mut outline, unstored) = builder.finish_with_unstored_names();
        facts.is_template = self.is_template();
        if let Some(rules) = rules {
            facts.frameworks = rules.frameworks_imported_by(&facts);
        }
        if outline.len() >= FIRST_NAME_ROW as usize {
            return Err(format!("more than {FIRST_NAME_ROW} definitions"));
        }
        symbols::hash_bodies(&mut outline, &lines, text.len());
        summary.describe_symbols(&mut outline, &lines, self.name);
        let errors = summary.error_lines;
        Ok(ExtractedFile { facts, outline, unstored, partial, errors })
    }

    fn lower(
        &'static self,
        path: &str,
        text: &str,
        commands: &CompileCommands,
    ) -> Result<LoweredFile, String> {
        if let Some(result) = pack::read(self, text) {
            return result;
        }
        if let Some(result) = c::read_as_built(self, path, text, commands) {
            return result;
        }
        (self.read)(path, text)
    }
}
