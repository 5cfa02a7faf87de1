//! Vue and Svelte components. This takes each apart into its script and its markup, which
//! `typescript/components` then lowers.

use std::sync::LazyLock;

use regex::Regex;

use super::language::Language;
use super::lowered::LoweredFile;
use super::typescript::{ComponentSource, Framework, JAVASCRIPT, TSX, TYPESCRIPT, read_component};

pub static VUE: Language = Language {
    name: "vue",
    extensions: &["vue"],
    interpreters: &[],
    read: |path, text| read(path, text, Framework::Vue),
    grammar: None,
    dialect: TYPESCRIPT.dialect,
};

pub static SVELTE: Language = Language {
    name: "svelte",
    extensions: &["svelte"],
    interpreters: &[],
    read: |path, text| read(path, text, Framework::Svelte),
    grammar: None,
    dialect: TYPESCRIPT.dialect,
};

/// The parts of a component that are not markup.
static BLOCK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r#"(?isx)
          <!--.*?-->
        | <style\b.*?</style\s*>
        | <script\b (?<attributes> (?: "[^"]*" | '[^']*' | [^>"'] )* ) > (?<code>.*?) </script\s*>
        "#,
    )
    .expect("a built-in pattern is valid")
});

/// A component taken apart. Each part keeps the lines and the columns that it has in the file.
pub struct Component {
    pub script_language: &'static Language,
    pub script: String,
    markup: String,
}

impl Component {
    pub fn split(text: &str) -> Self {
        let mut script_language = &JAVASCRIPT;
        let mut script = String::new();
        let mut markup = String::new();
        let mut previous_end = 0;
        for captures in BLOCK.captures_iter(text) {
            let block = captures.get_match();
            markup.push_str(&text[previous_end..block.start()]);
            push_blanks(&mut markup, block.as_str());

            let attributes = captures.name("attributes").map_or("", |group| group.as_str());
            if let Some(code) = captures.name("code")
                && !attributes.contains("json")
            {
                push_blanks(&mut script, &text[previous_end..code.start()]);
                script.push_str(code.as_str());
                push_blanks(&mut script, &text[code.end()..block.end()]);
            } else {
                push_blanks(&mut script, &text[previous_end..block.end()]);
            }
            if let Some(language) = language_in_attributes(attributes) {
                script_language = language;
            }
            previous_end = block.end();
        }
        markup.push_str(&text[previous_end..]);
        Self { script_language, script, markup }
    }
}

/// Adds to `text` the white space that leads to the line and the column at which `skipped` ends.
pub fn push_blanks(text: &mut String, skipped: &str) {
    text.extend(skipped.matches('\n'));
    let last_line = skipped.rsplit('\n').next().unwrap_or(skipped);
    text.extend(last_line.chars().map(|_| ' '));
}

/// The language that a script's `lang` attribute names, if that is not JavaScript.
fn language_in_attributes(attributes: &str) -> Option<&'static Language> {
    let (_, value) = attributes.split_once("lang=")?;
    let value = value.trim_start_matches(['"', '\'']);
    if value.starts_with("tsx") {
        Some(&TSX)
    } else if value.starts_with("ts") || value.starts_with("typescript") {
        Some(&TYPESCRIPT)
    } else {
        None
    }
}

fn read(path: &str, text: &str, framework: Framework) -> Result<LoweredFile, String> {
    let Component { script_language, script, markup } = Component::split(text);
    let source = ComponentSource { framework, script_language, script: &script, markup: &markup };
    let mut lowered = read_component(path, &source)?;
    lowered.builder.locate_names(&script);
    lowered.builder.locate_names(&markup);
    Ok(lowered)
}
