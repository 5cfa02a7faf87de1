//! The names that a language's table is written with.

pub(super) use crate::facts::SymbolKind::{self, *};
pub(super) use crate::lang::dialect::Dialect;
pub(super) use crate::lang::language::Language;
pub(super) use crate::lang::outline::module_search::ModuleSearch;
pub(super) use crate::lang::outline::rule::{
    Rule, block, call, define, docstring, import, local, preamble, qualified_call, scope, skip,
};
pub(super) use crate::lang::outline::selector::Selector;
pub(super) use crate::lang::outline::table::Table;
pub(super) use crate::lang::syntax::Grammar;

/// Makes the `Language` that a static `Table` reads. This is a macro because a `Language` holds
/// plain function pointers, which cannot capture the table.
macro_rules! outline_language {
    (
        name: $name:literal,
        extensions: $extensions:expr,
        interpreters: $interpreters:expr,
        table: $table:ident,
    ) => {{
        static DIALECT: Dialect = Dialect {
            locate: |module, importer, layout, files| {
                $table.locate(module, importer, layout, files)
            },
            ..Dialect::plain($name)
        };
        Language {
            name: $name,
            extensions: &$extensions,
            interpreters: &$interpreters,
            read: |_, text| $table.read(text),
            grammar: Some(&$table.grammar),
            dialect: &DIALECT,
        }
    }};
}

pub(super) use outline_language;
