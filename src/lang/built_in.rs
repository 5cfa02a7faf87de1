//! The languages that are compiled into loom, and how well each is read.
//!
//! A new language whose calls are resolved is added to `RESOLVED`. One that is read from a table is
//! added to the list in `outline` or in `patterns`.

use std::sync::LazyLock;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::language::Language;
use super::modules::Layout;
use super::projects::Projects;
use super::{
    c, components, csharp, go, jvm, outline, patterns, php, prose, python, ruby, rust, swift,
    templates, typescript,
};

/// The languages at `Level::Full`.
static RESOLVED: &[&Language] = &[
    &python::PYTHON,
    &typescript::TYPESCRIPT,
    &typescript::TSX,
    &typescript::JAVASCRIPT,
    &typescript::PRISMA,
    &components::VUE,
    &components::SVELTE,
    &rust::RUST,
    &go::GO,
    &jvm::JAVA,
    &jvm::KOTLIN,
    &c::C,
    &c::CPP,
    &csharp::CSHARP,
    &php::PHP,
    &ruby::RUBY,
    &swift::SWIFT,
];

/// The names that GitHub's Linguist and people use, each with the name that loom uses.
const ALIASES: [(&str, &str); 21] = [
    ("assembly", "asm"),
    ("batchfile", "batch"),
    ("c#", "csharp"),
    ("c++", "cpp"),
    ("common-lisp", "commonlisp"),
    ("emacs-lisp", "elisp"),
    ("f#", "fsharp"),
    ("go-template", "gotemplate"),
    ("html+django", "django"),
    ("html+erb", "erb"),
    ("makefile", "make"),
    ("objective-c", "objc"),
    ("objective-c++", "objc"),
    ("plpgsql", "sql"),
    ("protocol-buffer", "proto"),
    ("restructuredtext", "rst"),
    ("shell", "bash"),
    ("terraform", "hcl"),
    ("unix-assembly", "asm"),
    ("vim-script", "vim"),
    ("visual-basic-.net", "vb"),
];

/// How much loom understands of a language.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Level {
    /// Calls are resolved through scopes, imports and types.
    Full,
    /// Variables, tags and links are found, and the rules of frameworks say what they lead to.
    Template,
    /// Definitions, imports and call sites are found. Calls are resolved where scope alone decides.
    Outline,
    /// Definitions and call sites are found by a parser that the user installed.
    Pack,
    /// Definitions are found by what their lines look like.
    Patterns,
}

impl Level {
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

/// Every built-in language with its level.
pub fn levels() -> impl Iterator<Item = (&'static Language, Level)> {
    let resolved = RESOLVED.iter().copied();
    let outlined = outline::LANGUAGES.iter().copied().chain([&prose::MARKDOWN]);
    let by_patterns = patterns::LANGUAGES.iter().chain(&prose::MARKUP);
    resolved
        .map(|language| (language, Level::Full))
        .chain(templates::LANGUAGES.map(|language| (language, Level::Template)))
        .chain(outlined.map(|language| (language, Level::Outline)))
        .chain(by_patterns.map(|language| (language, Level::Patterns)))
}

/// The built-in language with exactly this name.
#[cfg(feature = "language-pack")]
pub fn named(name: &str) -> Option<&'static Language> {
    levels().map(|(language, _)| language).find(|language| language.name == name)
}

/// The built-in language of a lower-case extension.
pub fn with_extension(extension: &str) -> Option<&'static Language> {
    static BY_EXTENSION: LazyLock<FxHashMap<&str, &Language>> = LazyLock::new(|| {
        let mut by_extension = FxHashMap::default();
        for (language, _) in levels() {
            for &extension in language.extensions {
                by_extension.insert(extension, language);
            }
        }
        by_extension
    });
    BY_EXTENSION.get(extension).copied()
}

/// A language's name as loom spells it, given that name or an alias in any letter case.
pub fn canonical_name(name: &str) -> String {
    let name = name.to_lowercase().replace(' ', "-");
    match ALIASES.iter().find(|(alias, _)| *alias == name) {
        Some(&(_, canonical)) => canonical.to_owned(),
        None => name,
    }
}

/// The projects of every language that has any.
pub fn projects(layout: &Layout) -> Projects {
    let dialects = RESOLVED.iter().map(|language| language.dialect);
    let mut all = Vec::new();
    for dialect in dialects.unique_by(|dialect| dialect.name) {
        if let Some(list_projects) = dialect.projects {
            all.extend(list_projects(layout));
        }
    }
    Projects::new(all)
}

impl Language {
    /// Whether its calls are resolved through scopes, imports and types.
    pub fn is_resolved(&self) -> bool {
        RESOLVED.iter().any(|language| std::ptr::eq(*language, self))
    }

    /// Whether its files are templates or web pages, which have code only in parts of their text.
    pub fn is_template(&self) -> bool {
        templates::LANGUAGES.iter().any(|language| std::ptr::eq(*language, self))
    }

    /// Whether its files are code throughout, unlike documents and templates.
    pub fn is_program(&self) -> bool {
        !self.is_prose() && !self.is_template()
    }

    /// Whether a call with too few or too many arguments is an error.
    pub fn counts_arguments(&self) -> bool {
        self.is_resolved() && !matches!(self.name, "javascript" | "vue" | "svelte")
    }

    /// Whether a decorator can replace a function with one that takes other arguments.
    pub fn decorators_change_parameters(&self) -> bool {
        self.dialect.is(python::PYTHON.dialect)
    }

    /// Whether each vendor extends its syntax, as databases do with SQL. An error that the grammar
    /// finds is then nearly always in valid code.
    pub fn has_many_vendor_syntaxes(&self) -> bool {
        self.name == "sql"
    }

    /// Whether its files are style sheets, whose symbols are rules of style.
    pub fn is_style_sheet(&self) -> bool {
        matches!(self.name, "css" | "scss" | "sass" | "less" | "stylus")
    }

    /// Whether its files are documents, whose symbols are headings.
    pub fn is_prose(&self) -> bool {
        prose::MARKUP.iter().chain([&prose::MARKDOWN]).any(|prose| prose.name == self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_extension_and_so_each_key_belongs_to_one_language() {
        for (language, _) in levels() {
            assert!(!language.extensions.is_empty(), "{}", language.name);
            for extension in language.extensions {
                assert_eq!(*extension, extension.to_lowercase());
                assert!(std::ptr::eq(with_extension(extension).unwrap(), language), "{extension}");
            }
        }
    }

    /// A syntax error makes a language compile its repair patterns, which panics if one is invalid.
    #[test]
    fn every_resolved_language_reads_a_broken_file() {
        for language in RESOLVED {
            let text = "<script>class ) ( {</script><p>{ name }</p>";
            assert!(language.extract("broken", text).is_ok(), "{}", language.name);
        }
    }

    #[test]
    fn stubs_parse_cleanly() {
        for (language, _) in levels() {
            let Some((read, source)) = language.dialect.stub else { continue };
            let stub = read("", source).unwrap();
            assert_eq!(stub.partial, None, "{}", language.dialect.name);
        }
    }
}
