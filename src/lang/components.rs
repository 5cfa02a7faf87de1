//! Vue and Svelte components. Their scripts are read as JavaScript or TypeScript, and their markup
//! is searched for uses of what the scripts declare.

use std::sync::LazyLock;

use regex::Regex;

use super::language::Language;
use super::lowered::LoweredFile;
use super::typescript::{JAVASCRIPT, TSX, TYPESCRIPT};
use crate::facts::{Argument, Builder, Expr, ScopeId, SiteKind, Spaces};

pub static VUE: Language = Language {
    name: "vue",
    extensions: &["vue"],
    interpreters: &[],
    read,
    grammar: None,
    dialect: TYPESCRIPT.dialect,
};

pub static SVELTE: Language = Language {
    name: "svelte",
    extensions: &["svelte"],
    interpreters: &[],
    read,
    grammar: None,
    dialect: TYPESCRIPT.dialect,
};

/// The parts of a component that are not markup.
static BLOCK: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r#"(?isx)
          <!--.*?-->
        | <style\b.*?</style\s*>
        | <script\b (?<attributes> (?: "[^"]*" | '[^']*' | [^>"'] )* ) > (?<code>.*?) </script\s*>
        "#,
    )
});

/// The places where markup holds code.
static CODE_IN_MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r#"(?x)
          \{ [^{}]* \}                                # An expression in braces.
        | \s (?: [@:\#] | v- ) [^\s=>]* = "[^"]*"     # A directive with its value.
        | < [A-Z][A-Za-z0-9_]*                        # A component's tag.
        "#,
    )
});

/// A name in such code. Strings are matched too, so that the words in them are skipped.
static NAME_IN_CODE: LazyLock<Regex> = LazyLock::new(|| {
    compile(r"'[^']*'|(?<dot>\.)?(?<name>[A-Za-z_$][A-Za-z0-9_$]*)(?<call>\s*\()?")
});

fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a built-in pattern is valid")
}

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
fn push_blanks(text: &mut String, skipped: &str) {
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

fn read(path: &str, text: &str) -> Result<LoweredFile, String> {
    let component = Component::split(text);
    let mut lowered = (component.script_language.read)(path, &component.script)?;
    add_sites_in_markup(&mut lowered.builder, &component.markup);
    lowered.builder.locate_names(&component.script);
    lowered.builder.locate_names(&component.markup);
    Ok(lowered)
}

/// Adds a site for each use in the markup of a name that the script declares at its top level.
fn add_sites_in_markup(builder: &mut Builder, markup: &str) {
    let mut line = 1;
    let mut counted_to = 0;
    for code in CODE_IN_MARKUP.find_iter(markup) {
        let start = code.start() + directive_name_length(code.as_str());
        for captures in NAME_IN_CODE.captures_iter(&markup[start..code.end()]) {
            let Some(name) = captures.name("name") else { continue };
            let is_member = captures.name("dot").is_some();
            if is_member || builder.decls_bound_in(ScopeId::ROOT, name.as_str()).next().is_none() {
                continue;
            }
            let offset = start + name.start();
            line += markup[counted_to..offset].matches('\n').count() as u32;
            counted_to = offset;

            let value = builder.use_name(name.as_str(), Spaces::VALUE);
            if captures.name("call").is_some() {
                let arguments = Box::new([Argument::ANY]);
                let call =
                    builder.add_expr(Expr::Call { callee: value, arguments, constructs: false });
                builder.add_site(SiteKind::Call, call, name.as_str(), line);
            } else {
                builder.add_site(SiteKind::Reference, value, name.as_str(), line);
            }
        }
    }
}

/// If `code` is a directive such as `@click="save"`, the length of the part before its value.
fn directive_name_length(code: &str) -> usize {
    if code.ends_with('"') { code.find('=').unwrap_or(0) } else { 0 }
}
