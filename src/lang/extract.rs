//! Takes one file from its text to everything that the index stores of it.

use super::compile_commands::CompileCommands;
use super::endpoints::Endpoint;
use super::language::Language;
use super::lowered::LoweredFile;
use super::{c, pack, symbols};
use crate::facts::{Facts, MAX_ROWS_PER_FILE, Outline};
use crate::text::body::Lines;

/// Everything that was read from one file.
pub struct ExtractedFile {
    pub facts: Facts,
    pub outline: Outline,
    /// Why some of the file may be missing from the facts.
    pub partial: Option<String>,
    /// The line of each syntax error.
    pub errors: Vec<u32>,
    pub endpoints: Vec<Endpoint>,
}

impl Language {
    /// Parses a file. The error is the reason for skipping it.
    pub fn extract(&'static self, path: &str, text: &str) -> Result<ExtractedFile, String> {
        self.extract_as_built(path, text, &CompileCommands::default())
    }

    /// Like `extract`, with the macros that the build defines for a C or C++ file.
    pub fn extract_as_built(
        &'static self,
        path: &str,
        text: &str,
        commands: &CompileCommands,
    ) -> Result<ExtractedFile, String> {
        let LoweredFile { mut builder, partial, summary } = self.lower(path, text, commands)?;
        builder.locate_names(text);
        let (facts, mut outline) = builder.finish();
        if outline.len() >= MAX_ROWS_PER_FILE as usize {
            return Err(format!("more than {MAX_ROWS_PER_FILE} definitions"));
        }
        let lines = Lines::new(text);
        symbols::hash_bodies(&mut outline, &lines, text.len());
        summary.describe_symbols(&mut outline, &lines, self.name);
        let endpoints = summary.endpoints.finish(&outline);
        Ok(ExtractedFile { facts, outline, partial, errors: summary.error_lines, endpoints })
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
