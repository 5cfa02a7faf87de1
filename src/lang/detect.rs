//! Tells what kind of file a path is: by its name, its extension, its `#!` line or its text.

use super::dependencies::ManifestFormat;
use super::language::Language;
use super::modules::Manifest;
use super::{c, catalog, pack, templates};
use crate::text::paths::{extension_of, file_name};

#[derive(Clone, Copy)]
pub enum FileClass {
    Source(&'static Language),
    /// A file that says where modules live or what they need, with its format. It is watched.
    Manifest(&'static str),
    /// A file without an extension, which may name its language in a `#!` line.
    Script,
    /// A file that is listed, with its format if that is known, but never opened.
    Data(Option<&'static str>),
}

impl FileClass {
    /// Whether the file is a program's source or a manifest, rather than a document or data.
    pub fn is_code(self) -> bool {
        match self {
            Self::Source(language) => language.is_program(),
            Self::Manifest(_) => true,
            Self::Script | Self::Data(_) => false,
        }
    }
}

/// Each data format, with its extensions.
const DATA_FORMATS: [(&str, &[&str]); 8] = [
    ("json", &["json", "jsonc", "jsonl"]),
    ("toml", &["toml"]),
    ("yaml", &["yaml", "yml"]),
    ("xml", &["xml"]),
    ("ini", &["ini", "cfg"]),
    ("gettext", &["po", "pot"]),
    ("html", &["html", "htm"]),
    ("lock", &["lock"]),
];

/// Names that keep their meaning before an unknown extension, as in `Dockerfile.dev`.
const NAMES_WITH_VARIANTS: [&str; 4] = ["Dockerfile", "Containerfile", "Makefile", "Jenkinsfile"];

/// Recognises one of the languages that share an extension.
struct TextRule {
    extension: &'static str,
    language: &'static str,
    /// Tests the start of the file's text.
    matches: fn(&str) -> bool,
}

/// The first rule that matches decides. If none does, the language that lists the extension has it.
const TEXT_RULES: &[TextRule] = &[
    TextRule {
        extension: "h",
        language: "objc",
        matches: |text| has_line_starting(text, &["@interface", "@protocol"]),
    },
    TextRule { extension: "h", language: "cpp", matches: c::looks_like_cpp },
    TextRule {
        extension: "m",
        language: "matlab",
        matches: |text| !has_line_starting(text, &["#i", "#define", "@", "//", "/*"]),
    },
    TextRule {
        extension: "pl",
        language: "perl",
        matches: |text| has_line_starting(text, &["use ", "my ", "sub ", "package ", "#!"]),
    },
    TextRule {
        extension: "pl",
        language: "prolog",
        matches: |text| text.lines().any(|line| line.starts_with(":-") || line.ends_with(":-")),
    },
    TextRule {
        extension: "v",
        language: "coq",
        matches: |text| {
            has_line_starting(text, &["Require ", "From ", "Theorem ", "Lemma ", "Definition "])
        },
    },
    TextRule {
        extension: "v",
        language: "v",
        matches: |text| has_line_starting(text, &["fn ", "pub fn "]),
    },
    TextRule {
        extension: "fs",
        language: "glsl",
        matches: |text| has_line_starting(text, &["#version", "uniform ", "varying ", "void main"]),
    },
    TextRule {
        extension: "pp",
        language: "pascal",
        matches: |text| has_line_starting(text, &["unit ", "program ", "Unit ", "Program ", "{$"]),
    },
    TextRule {
        extension: "cl",
        language: "commonlisp",
        matches: |text| has_line_starting(text, &["(def", "(in-package"]),
    },
    TextRule {
        extension: "cls",
        language: "latex",
        matches: |text| has_line_starting(text, &["\\NeedsTeXFormat", "\\ProvidesClass"]),
    },
    TextRule {
        extension: "cls",
        language: "vba",
        matches: |text| has_line_starting(text, &["Attribute VB_"]),
    },
    TextRule { extension: "d", language: "make", matches: looks_like_dependency_file },
];
/// The extensions of the manifests that are programs.
const PROGRAM_EXTENSIONS: [&str; 7] = ["py", "js", "mjs", "cjs", "ts", "mts", "cts"];
/// How much of a text `TEXT_RULES` look at.
const MAX_SAMPLE_BYTES: usize = 16 * 1024;

/// Tells what a file is from its path alone.
pub fn classify(path: &str) -> FileClass {
    let name = file_name(path);
    let extension = extension_of(name).to_ascii_lowercase();
    let format = data_format(&extension);
    // A manifest that is a program, as `setup.py` is, stays source.
    let is_manifest = Manifest::reader(path).is_some() || ManifestFormat::of(path).is_some();
    if is_manifest && !PROGRAM_EXTENSIONS.contains(&extension.as_str()) {
        return FileClass::Manifest(format.unwrap_or("manifest"));
    }
    if let Some(language) = language_of_file_name(name) {
        return FileClass::Source(language);
    }
    if !name.contains('.') {
        return FileClass::Script;
    }
    if let Some(language) = templates::language_of_path(path) {
        return FileClass::Source(language);
    }
    if format.is_some() {
        return FileClass::Data(format);
    }
    let language = catalog::with_extension(&extension)
        .or_else(|| language_of_variant(name, &extension))
        .or_else(|| pack::with_extension(&extension));
    match language {
        Some(language) => FileClass::Source(language),
        None => FileClass::Data(None),
    }
}

/// The language of a file whose whole name says more than its extension does.
fn language_of_file_name(name: &str) -> Option<&'static Language> {
    let language = match name {
        "CMakeLists.txt" => "cmake",
        "Makefile" | "makefile" | "GNUmakefile" | "Makefile.am" | "Makefile.in" | "Kbuild" => {
            "make"
        }
        "Dockerfile" | "dockerfile" | "Containerfile" => "dockerfile",
        "Jenkinsfile" => "groovy",
        "Rakefile" | "Gemfile" | "Guardfile" | "Podfile" | "Vagrantfile" | "Brewfile"
        | "Fastfile" => "ruby",
        ".bashrc" | ".bash_profile" | ".bash_aliases" | ".profile" | ".envrc" | "PKGBUILD" => {
            "bash"
        }
        ".zshrc" | ".zshenv" | ".zprofile" => "zsh",
        ".Rprofile" => "r",
        ".emacs" => "elisp",
        ".vimrc" => "vim",
        "SConstruct" | "SConscript" => "python",
        "BUILD" | "WORKSPACE" | "Tiltfile" => "starlark",
        "justfile" | "Justfile" => "just",
        _ => return None,
    };
    Language::named(language)
}

/// The language of a file such as `Dockerfile.dev`.
fn language_of_variant(name: &str, extension: &str) -> Option<&'static Language> {
    let (base_name, _) = name.split_once('.')?;
    if !NAMES_WITH_VARIANTS.contains(&base_name) || extension == "dockerignore" {
        return None;
    }
    language_of_file_name(base_name)
}

/// The data format that has this lower-case word as its name or as one of its extensions.
pub fn data_format(word: &str) -> Option<&'static str> {
    let (format, _) = DATA_FORMATS
        .iter()
        .find(|(format, extensions)| *format == word || extensions.contains(&word))?;
    Some(format)
}

/// The language that `text` is written in, if several share the extension of `path`.
pub fn language_of_text(path: &str, text: &str) -> Option<&'static Language> {
    if let Some(language) = templates::language_of_text(path, text) {
        return Some(language);
    }
    let extension = extension_of(path);
    let sample = &text[..text.floor_char_boundary(MAX_SAMPLE_BYTES)];
    let rule = TEXT_RULES
        .iter()
        .find(|rule| rule.extension.eq_ignore_ascii_case(extension) && (rule.matches)(sample))?;
    Language::named(rule.language)
}

/// The language that a `#!` line at the start of `text` names.
pub fn language_of_script(text: &str) -> Option<&'static Language> {
    let command = text.lines().next()?.strip_prefix("#!")?;
    let program = command.split_whitespace().map(file_name).find(|word| is_interpreter(word))?;
    let unversioned = program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    catalog::languages().find(|language| language.interpreters.contains(&unversioned))
}

/// The interpreter may follow `env` with its options and variables.
fn is_interpreter(word: &str) -> bool {
    word != "env" && !word.starts_with('-') && !word.contains('=')
}

/// Whether a text is a compiler's list of dependencies for `make`, which starts with a target.
fn looks_like_dependency_file(text: &str) -> bool {
    text.lines().next().is_some_and(|line| line.contains(".o:") || line.contains(".d:"))
}

/// Whether any line starts with one of `prefixes`, after its indentation.
fn has_line_starting(text: &str, prefixes: &[&str]) -> bool {
    let mut lines = text.lines().map(str::trim_start);
    lines.any(|line| prefixes.iter().any(|prefix| line.starts_with(prefix)))
}
