//! Per language: syntax to facts, and where its modules live.
//!
//! A language describes; it never evaluates. What the engine must know of it is a `Dialect`.

mod control;
mod detect;
mod modules;
mod python;
mod rust;
mod symbols;
mod syntax;
mod typescript;

use crate::facts::{Builder, Facts, MAX_ROWS_PER_FILE, Outline};
pub use detect::{FileClass, classify, is_test, language_of_script};
pub use modules::{Files, Layout, Located, Manifest, child, folder_of, folders_above, is_within, join};
use syntax::{Grammar, Node, Tree};

pub static LANGUAGES: [&Language; 5] =
    [&python::PYTHON, &typescript::TYPESCRIPT, &typescript::TSX, &typescript::JAVASCRIPT, &rust::RUST];

/// One grammar, and the files that are parsed with it.
pub struct Language {
    pub name: &'static str,
    extensions: &'static [&'static str],
    /// Programs that name this language in a `#!` line.
    interpreters: &'static [&'static str],
    grammar: Grammar,
    /// Walks the tree of the file at a path.
    lower: fn(Node, &str) -> Builder,
    pub dialect: &'static Dialect,
}

/// What languages that can call each other share. No edge leads from one dialect to another.
pub struct Dialect {
    pub name: &'static str,
    /// The standard types that pass values through, written in the language itself.
    stub_source: &'static str,
    pub stub_language: &'static Language,
    /// Other names that need no import, separated by white space.
    pub globals: &'static str,
    /// The member that constructing a class runs.
    pub constructor: &'static str,
    /// The member that calling an instance runs.
    pub call_member: &'static str,
    /// The member that constructing with an instance runs.
    pub construct_member: Option<&'static str>,
    /// The member that stands for a whole module, as `module.exports` does.
    pub module_value: Option<&'static str>,
    /// The member that names what a pointer leads to. Lookups that miss go on there.
    pub pointee_member: Option<&'static str>,
    /// The member that makes an attribute's value stand for something else.
    pub descriptor_member: Option<&'static str>,
    /// The standard class whose members a tuple has.
    pub tuple_class: &'static str,
    /// The standard class whose members every value has.
    pub root_class: Option<&'static str>,
    /// Whether an assigned value overrides the variable's declared type, rather than only choosing from a union.
    pub assignment_narrows: bool,
    /// Whether `value.member` finds the static members of the value's type.
    pub instances_see_statics: bool,
    /// Whether members can be declared apart from their type.
    pub has_extensions: bool,
    /// Whether an undeclared name can be a package, as in `serde::de`.
    pub packages_need_no_import: bool,
    /// Whether a name that needs no import reaches only within its own tree of modules.
    pub globals_stay_in_package: bool,
    /// Whether calling a name from outside (its owner, and itself) makes an instance, and of which.
    pub constructed_by: for<'n> fn(&'n str, &'n str) -> Option<&'n str>,
    /// Finds a module from its text and the path of the file that imports it.
    pub locate: fn(&str, &str, &Layout, &mut dyn Files) -> Located,
    /// Finds the module of a name inside the module at a path, where that takes no declaration.
    pub locate_child: Option<LocateChild>,
}

type LocateChild = fn(&str, &str, &mut dyn Files) -> Located;

pub struct Extracted {
    pub facts: Facts,
    pub outline: Outline,
    /// Why some of the file may be missing from the facts.
    pub partial: Option<String>,
}

impl Language {
    /// Parses a file. The error is the reason for skipping it.
    pub fn extract(&'static self, path: &str, text: &str) -> Result<Extracted, String> {
        let tree = Tree::parse(&self.grammar, text, 1).ok_or("too costly to parse")?;
        let (facts, mut outline) = (self.lower)(tree.root(), path).finish();
        symbols::hash_bodies(&mut outline, text);
        if outline.len() >= MAX_ROWS_PER_FILE as usize {
            return Err(format!("more than {MAX_ROWS_PER_FILE} definitions"));
        }
        Ok(Extracted { facts, outline, partial: tree.fault() })
    }

    /// The name under which the store tells this grammar from the others of its language.
    pub fn key(&self) -> &'static str {
        self.extensions[0]
    }

    pub fn by_key(key: &str) -> Option<&'static Self> {
        LANGUAGES.into_iter().find(|language| language.key() == key)
    }
}

impl Dialect {
    pub fn stub(&self) -> Facts {
        self.stub_language.extract("", self.stub_source).map_or_else(|_| Facts::empty(), |stub| stub.facts)
    }

    pub fn is(&self, other: &Dialect) -> bool {
        std::ptr::eq(self, other)
    }
}

fn is_capitalised(name: &str) -> bool {
    name.trim_start_matches('_').starts_with(char::is_uppercase)
}

/// `Cart`, but neither `cart` nor `MAX_SIZE`.
fn looks_like_type(name: &str) -> bool {
    is_capitalised(name) && name.contains(char::is_lowercase)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stubs_parse_cleanly() {
        for language in LANGUAGES {
            let dialect = language.dialect;
            let stub = dialect.stub_language.extract("", dialect.stub_source).unwrap();
            assert_eq!(stub.partial, None, "{}", dialect.name);
        }
    }
}
