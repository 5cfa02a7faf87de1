//! The symbol to rename, and whether the two names allow that.

use serde::Deserialize;

use crate::error::{Error, Kind, Result};
use crate::index::{Index, VersionReader, lookup};
use crate::lang::{Dialect, IdentifierRules};
use crate::store::{named_params, query};

#[derive(Deserialize)]
pub struct SymbolRow {
    pub id: i64,
    pub name: String,
    pub qualified_name: String,
    pub kind: String,
    pub path: String,
    pub line: u32,
    pub column: Option<u32>,
}

pub struct Subject {
    pub symbol: SymbolRow,
    /// The old name, without any sigil.
    pub old_name: String,
    /// The new name, likewise.
    pub new_name: String,
    pub dialect: &'static Dialect,
    pub rules: &'static IdentifierRules,
}

impl Subject {
    pub fn find(index: Index, reader: &VersionReader, input: &str, new_name: &str) -> Result<Self> {
        let id = lookup::one_definition(index, input)?.id;
        let symbol: Option<SymbolRow> =
            index.store.row(query!("rename/subject"), named_params! {":id": id})?;
        let language = symbol.as_ref().and_then(|symbol| reader.language_of(&symbol.path));
        let rules = language.and_then(|language| language.identifier_rules());
        let (Some(symbol), Some(language), Some(rules)) = (symbol, language, rules) else {
            let message = format!("loom does not resolve every name in the language of `{input}`");
            return Err(Error::new(Kind::Refused, message).with_hint(HOW_TO_RENAME_BY_HAND));
        };
        let subject = Self {
            old_name: rules.without_sigils(&symbol.name).to_owned(),
            new_name: rules.without_sigils(new_name.trim()).to_owned(),
            symbol,
            dialect: language.dialect,
            rules,
        };
        subject.check_old_name()?;
        subject.check_new_name(language.name)?;
        Ok(subject)
    }

    /// The error for a rename that no other new name would make possible.
    pub fn cannot_be_renamed(&self, reason: &str) -> Error {
        let message = format!("`{}` cannot be renamed: {reason}", self.symbol.qualified_name);
        Error::new(Kind::Refused, message).with_hint(HOW_TO_RENAME_BY_HAND)
    }

    /// The error for a new name that would change what the code means.
    pub fn conflict(&self, reason: &str) -> Error {
        let Self { symbol, new_name, .. } = self;
        let message =
            format!("`{}` cannot be called `{new_name}`: {reason}", symbol.qualified_name);
        Error::new(Kind::Refused, message).with_hint("choose another name")
    }

    /// Whether the symbol may be a member of a type.
    pub fn is_member(&self) -> bool {
        self.symbol.qualified_name != self.symbol.name
            || matches!(self.symbol.kind.as_str(), "method" | "property" | "field")
    }

    fn is_function(&self) -> bool {
        matches!(self.symbol.kind.as_str(), "function" | "method" | "overload" | "prototype")
    }

    fn has_special_meaning(&self, name: &str) -> bool {
        self.rules.is_called_implicitly(name) && (self.is_function() || name.starts_with("__"))
    }

    fn check_old_name(&self) -> Result<()> {
        let is_anonymous_export = self.dialect.has_default_exports
            && matches!(self.symbol.qualified_name.as_str(), "default" | "exports");
        let is_named = self.symbol.column.is_some() && self.rules.is_identifier(&self.old_name);
        if !is_named || is_anonymous_export {
            return Err(self.cannot_be_renamed("it has no ordinary name in the source"));
        }
        if self.has_special_meaning(&self.old_name) {
            return Err(self.cannot_be_renamed("the language itself finds it by that name"));
        }
        Ok(())
    }

    fn check_new_name(&self, language: &str) -> Result<()> {
        let Self { old_name, new_name, rules, .. } = self;
        let problem = if !rules.is_identifier(new_name) {
            format!("`{new_name}` is not a valid name in {language}")
        } else if rules.is_keyword(new_name) {
            format!("`{new_name}` is a keyword in {language}")
        } else if self.has_special_meaning(new_name) {
            format!("`{new_name}` has a special meaning in {language}")
        } else if new_name == old_name {
            format!("`{}` is called that already", self.symbol.qualified_name)
        } else if new_name.starts_with('#') != old_name.starts_with('#') {
            "a rename cannot add or remove the `#` of a private member".to_owned()
        } else {
            return Ok(());
        };
        Err(Error::new(Kind::Invalid, problem).with_hint("choose another name"))
    }
}

const HOW_TO_RENAME_BY_HAND: &str = "`loom query rename` lists the lines to change by hand";
