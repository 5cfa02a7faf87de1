//! The effects that change what names resolve to. `lang` and `resolve` read them, and `link` does
//! not.

use super::document::{Node, ReadResult, Table};
use super::rule_text::RuleText;
use super::vocabulary::Vocabulary;

#[derive(Debug, Clone)]
pub struct ResolverEffects {
    /// The type of what the matched call gives.
    pub returns: Option<RuleText>,
    pub define: Vec<Define>,
    pub alias: Vec<Alias>,
    pub auto_import: Vec<AutoImport>,
}

/// A member that the framework generates in the class around the match.
#[derive(Debug, Clone)]
pub struct Define {
    pub method: RuleText,
    pub returns: Option<RuleText>,
}

/// A start of an import's text that stands for a folder.
#[derive(Debug, Clone)]
pub struct Alias {
    pub prefix: RuleText,
    pub folder: RuleText,
}

/// A name that the matched file gives to other files without an import.
#[derive(Debug, Clone)]
pub struct AutoImport {
    pub name: RuleText,
}

impl ResolverEffects {
    pub(super) fn read(rule: &mut Table, words: &mut Vocabulary) -> ReadResult<Self> {
        Ok(Self {
            returns: words.optional_text(rule, "returns")?,
            define: rule.list("define", |node| read_define(node, words))?,
            alias: rule.list("alias", |node| read_alias(node, words))?,
            auto_import: rule
                .list("auto_import", |node| Ok(AutoImport { name: words.text(node)? }))?,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.returns.is_none()
            && self.define.is_empty()
            && self.alias.is_empty()
            && self.auto_import.is_empty()
    }
}

fn read_define(node: Node, words: &mut Vocabulary) -> ReadResult<Define> {
    let mut table = node.table()?;
    let method = words.required_text(&mut table, "method")?;
    let returns = words.optional_text(&mut table, "returns")?;
    table.finish()?;
    Ok(Define { method, returns })
}

fn read_alias(node: Node, words: &mut Vocabulary) -> ReadResult<Alias> {
    let mut table = node.table()?;
    let prefix = words.required_text(&mut table, "prefix")?;
    let folder = words.required_text(&mut table, "folder")?;
    table.finish()?;
    Ok(Alias { prefix, folder })
}
