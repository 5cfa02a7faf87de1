//! `loom compress`.

use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;

use super::framework::{Command, Effect, InputFile, Output, Text, TextKind, positional};
use crate::context::compress::{self, Compression, Input, Mode, Options, TextType};
use crate::error::Result;

pub fn command() -> Command {
    Command::standalone("compress", run)
        .effect(Effect::Reads)
        .example("seq -f 'fetched %g of 99' 99 | loom compress --mode aggressive")
}

/// Shorten a log, some notes or a rule file, and keep what must be acted on.
///
/// Errors, stack frames, obligations, negations, numbers, paths and code are never reworded. A
/// note on standard error says what was dropped. It needs no repository.
#[derive(Deserialize, JsonSchema)]
struct CompressArgs {
    /// The file to shorten. Without one, standard input is read.
    #[schemars(transform = positional)]
    file: Option<InputFile>,
    /// The text itself, instead of a file.
    text: Option<String>,
    /// How much to drop: balanced drops the least, aggressive more, and terse the most.
    #[schemars(extend("default" = "balanced"))]
    mode: Mode,
    /// The kind of text. By default, loom guesses it from the file's name and content.
    #[serde(rename = "type")]
    text_type: Option<TextType>,
    /// Keep dropping the least important parts until the text fits in this many tokens.
    max_tokens: Option<usize>,
}

fn run(folder: &Path, args: CompressArgs) -> Result<Compression> {
    let input = Input { folder, file_name: args.file.as_deref().unwrap_or("-"), text: args.text };
    let options =
        Options { mode: args.mode, text_type: args.text_type, max_tokens: args.max_tokens };
    compress::run(input, options)
}

impl Output for Compression {
    fn write(&self, text: &mut Text) {
        text.raw(&self.text);
    }

    fn text_kind(&self) -> TextKind {
        TextKind::Document
    }

    fn remarks(&self) -> Vec<String> {
        let Self { text_type, tokens_before, tokens, dropped, .. } = self;
        vec![format!("{text_type}: about {tokens_before} tokens to {tokens}; dropped {dropped}")]
    }
}
