//! Every language that loom can read now: the built-in ones, and those of installed parsers.

use super::built_in::{self, Level};
use super::data::DATA;
use super::language::Language;
use super::pack;

/// Every language with its level. An installed parser replaces its language's line patterns.
pub fn levels() -> impl Iterator<Item = (&'static Language, Level)> {
    let not_replaced =
        built_in::levels().filter(|(language, _)| pack::named(language.name).is_none());
    let installed = pack::languages().into_iter().map(|language| (language, Level::Pack));
    not_replaced.chain(installed)
}

pub fn languages() -> impl Iterator<Item = &'static Language> {
    levels().map(|(language, _)| language)
}

/// The built-in language of a lower-case extension, or the installed parser that replaces it.
pub fn with_extension(extension: &str) -> Option<&'static Language> {
    let language = built_in::with_extension(extension)?;
    Some(pack::named(language.name).unwrap_or(language))
}

impl Language {
    /// The language with this name, alias or extension, in any letter case.
    pub fn named(name: &str) -> Option<&'static Self> {
        let name = built_in::canonical_name(name);
        languages().find(|language| language.name == name).or_else(|| with_extension(&name))
    }

    /// The language whose `key` this is.
    pub fn by_key(key: &str) -> Option<&'static Self> {
        if key == DATA.key() {
            return Some(&DATA);
        }
        with_extension(key)
            .or_else(|| pack::languages().into_iter().find(|language| language.key() == key))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_language_is_found_by_its_name_an_alias_or_an_extension() {
        let cases = [("Python", "python"), ("C++", "cpp"), ("Emacs Lisp", "elisp"), ("rs", "rust")];
        for (written, expected) in cases {
            assert_eq!(Language::named(written).unwrap().name, expected);
        }
        assert!(Language::named("klingon").is_none());
    }
}
