//! The effects that change what names resolve to. `lang` and `resolve` read them, and `link` does
//! not.

use super::document::{Node, ReadResult, Table};
use super::rule_text::RuleText;
use super::type_text::TypeText;
use super::vocabulary::Vocabulary;

#[derive(Debug, Clone)]
pub struct ResolverEffects {
    /// The type of what the matched call or read gives.
    pub returns: Option<TypeText>,
    /// The type of the first parameter of a function or a block that the matched call is given.
    pub yields: Option<TypeText>,
    pub define: Vec<Define>,
    /// The texts by which `returns` and `define` may name the matched class, or the one around
    /// the match.
    pub register: Vec<RuleText>,
    pub alias: Vec<Alias>,
    pub auto_import: Vec<AutoImport>,
}

/// A member that the framework generates.
#[derive(Debug, Clone)]
pub struct Define {
    pub name: RuleText,
    pub form: MemberForm,
    /// Its other names.
    pub aliases: Vec<RuleText>,
    /// The names of further members that count as uses of this one, such as its setter.
    pub also: Vec<RuleText>,
    pub is_static: bool,
    /// The class that gets the member, if that is not the one around the match.
    pub on: Option<RuleText>,
    pub returns: Option<TypeText>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MemberForm {
    Method,
    Field,
}

/// A start of an import's text that stands for a folder.
#[derive(Debug, Clone)]
pub struct Alias {
    pub prefix: String,
    /// The folders to try in turn, from the project's own.
    pub folders: Vec<String>,
}

/// Names that the files of a project can use without an import.
#[derive(Debug, Clone)]
pub struct AutoImport {
    pub names: Vec<RuleText>,
    /// The module that exports them, if that is not the matched file.
    pub from: Option<String>,
    /// What they stand for, where a call registers them.
    pub means: Option<RuleText>,
    /// They count only if the project's `when` file has a key of this name.
    pub if_configured: Option<String>,
}

impl ResolverEffects {
    /// Whether it lets files find a module or a name that they could not import otherwise.
    pub fn shares_names(&self) -> bool {
        !self.auto_import.is_empty() || !self.alias.is_empty()
    }

    pub(super) fn read(rule: &mut Table, words: &mut Vocabulary) -> ReadResult<Self> {
        Ok(Self {
            returns: read_type(rule, "returns", words)?,
            yields: read_type(rule, "yields", words)?,
            define: rule.list("define", |node| read_define(node, words))?,
            register: words.texts(rule, "register")?,
            alias: rule.list("alias", read_alias)?,
            auto_import: rule.list("auto_import", |node| read_auto_import(node, words))?,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.returns.is_none()
            && self.yields.is_none()
            && self.define.is_empty()
            && self.register.is_empty()
            && self.alias.is_empty()
            && self.auto_import.is_empty()
    }
}

fn read_type(table: &mut Table, key: &str, words: &mut Vocabulary) -> ReadResult<Option<TypeText>> {
    table.optional(key, |node| node.parsed(|text| TypeText::parse(text, words)))
}

fn read_define(node: Node, words: &mut Vocabulary) -> ReadResult<Define> {
    let mut table = node.table()?;
    let method = words.optional_text(&mut table, "method")?;
    let field = words.optional_text(&mut table, "field")?;
    let aliases = words.texts(&mut table, "aliases")?;
    let also = words.texts(&mut table, "also")?;
    let is_static = table.flag("static")?;
    let on = words.optional_text(&mut table, "on")?;
    let returns = read_type(&mut table, "returns", words)?;
    table.finish()?;
    let (name, form) = match (method, field) {
        (Some(name), None) => (name, MemberForm::Method),
        (None, Some(name)) => (name, MemberForm::Field),
        _ => return Err(node.fault("`define` needs either `method` or `field`")),
    };
    Ok(Define { name, form, aliases, also, is_static, on, returns })
}

fn read_alias(node: Node) -> ReadResult<Alias> {
    let mut table = node.table()?;
    let prefix = table.required("prefix", Node::string)?.to_owned();
    let folders = table.strings("folder")?;
    table.finish()?;
    if prefix.is_empty() || folders.is_empty() {
        return Err(node.fault("`alias` needs a `prefix` and a `folder`"));
    }
    Ok(Alias { prefix, folders })
}

fn read_auto_import(node: Node, words: &mut Vocabulary) -> ReadResult<AutoImport> {
    if !node.is_table() {
        let names = vec![words.text(node)?];
        return Ok(AutoImport { names, from: None, means: None, if_configured: None });
    }
    let mut table = node.table()?;
    let names = words.texts(&mut table, "name")?;
    let from = table.optional("from", Node::string)?.map(str::to_owned);
    let means = words.optional_text(&mut table, "means")?;
    let if_configured = table.optional("if_configured", Node::string)?.map(str::to_owned);
    table.finish()?;
    Ok(AutoImport { names, from, means, if_configured })
}
