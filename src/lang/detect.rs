//! What kind of file a path is.

use super::{Language, Manifest, languages};

#[derive(Clone, Copy)]
pub enum FileClass {
    Source(&'static Language),
    /// Says where modules live, so it is read and watched.
    Manifest(&'static str),
    /// Has no extension, and may name its language in a `#!` line.
    Script,
    /// Listed with its format, if that is known, but never opened.
    Data(Option<&'static str>),
}

const DATA_FORMATS: [(&str, &[&str]); 10] = [
    ("json", &["json", "jsonc", "jsonl"]),
    ("toml", &["toml"]),
    ("yaml", &["yaml", "yml"]),
    ("xml", &["xml"]),
    ("ini", &["ini", "cfg"]),
    ("gettext", &["po", "pot"]),
    ("markdown", &["md", "markdown"]),
    ("html", &["html", "htm"]),
    ("css", &["css"]),
    ("lock", &["lock"]),
];

pub fn classify(path: &str) -> FileClass {
    let name = path.rsplit('/').next().unwrap_or(path);
    let Some((_, extension)) = name.rsplit_once('.') else { return FileClass::Script };
    let listed = |extensions: &[&str]| extensions.iter().any(|known| known.eq_ignore_ascii_case(extension));
    if let Some(language) = languages().find(|language| listed(language.extensions)) {
        return FileClass::Source(language);
    }
    match DATA_FORMATS.iter().find(|(_, extensions)| listed(extensions)) {
        Some((format, _)) if Manifest::reader(path).is_some() => FileClass::Manifest(format),
        format => FileClass::Data(format.map(|(format, _)| *format)),
    }
}

/// The language that a `#!` line at the start of `text` names.
pub fn language_of_script(text: &str) -> Option<&'static Language> {
    let mut words = text.lines().next()?.strip_prefix("#!")?.split_whitespace();
    let program = words.find_map(|word| {
        let name = word.rsplit('/').next()?;
        (name != "env" && !name.starts_with('-') && !name.contains('=')).then_some(name)
    })?;
    let program = program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    languages().find(|language| language.interpreters.contains(&program))
}

pub fn is_test(path: &str) -> bool {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let stem = name.split('.').next().unwrap_or(name);
    folders.split('/').any(|folder| matches!(folder, "tests" | "test" | "__tests__" | "spec" | "e2e"))
        || matches!(stem, "tests" | "conftest")
        || stem.starts_with("test_")
        || ["_test", "_tests", "_spec"].iter().any(|suffix| stem.ends_with(suffix))
        || name.contains(".test.")
        || name.contains(".spec.")
}
