//! What a rule does where it matches: the effects that make names and links.

use super::document::{Node, ReadResult, Table};
use super::rule_text::RuleText;
use super::vocabulary::Vocabulary;

/// Texts for each of some kinds of name.
pub type TextsByKind = Vec<(String, Vec<RuleText>)>;

#[derive(Debug, Clone)]
pub struct Effects {
    pub declare: Vec<Declare>,
    pub uses: Vec<Use>,
    pub fields: Vec<Fields>,
    pub give: Vec<Give>,
    pub calls: Vec<Calls>,
    pub mount: Vec<Mount>,
    pub guard: Vec<Guard>,
    /// The groups that are applications, and so have no prefix.
    pub root: Vec<RuleText>,
    /// The symbols that the framework calls.
    pub entry: Vec<RuleText>,
}

#[derive(Debug, Clone)]
pub struct Declare {
    /// Each text declares a name of its kind.
    pub keys: TextsByKind,
    /// The handler: the first of these that exists.
    pub runs: Vec<RuleText>,
    /// The symbol that a use of the name leads straight to: the first of these that exists.
    pub means: Vec<RuleText>,
    pub guards: Vec<RuleText>,
    pub group: Option<RuleText>,
    /// The version of a route, for a mount that puts it in the path.
    pub version: Option<RuleText>,
    /// The folder or file in which the name can be used. The nearest declaration wins.
    pub visible: Option<RuleText>,
    /// Whether nothing is declared unless the handler exists.
    pub optional: bool,
    /// Whether the file's first declaration of a key is the only one that counts.
    pub once: bool,
}

#[derive(Debug, Clone)]
pub struct Use {
    pub target: UseTarget,
    /// Whether it is normal that the target does not exist.
    pub optional: bool,
    /// Whether the link is only possible, even if its target is found.
    pub possible: bool,
    /// The records whose entries a template is given as variables.
    pub passes: Vec<RuleText>,
    /// The symbol that the link starts from, if that is not the one that holds the match.
    pub from: Option<RuleText>,
}

/// What is used: the first of the texts that exists.
#[derive(Debug, Clone)]
pub enum UseTarget {
    Name { kind: String, keys: Vec<RuleText> },
    Symbol(Vec<RuleText>),
}

/// Texts and keys that name the fields of a model.
#[derive(Debug, Clone)]
pub struct Fields {
    /// What the model is known by. A name belongs to the first of these that has it.
    pub of: Vec<RuleText>,
    /// The texts, lists and records that hold the names.
    pub names: Vec<RuleText>,
    /// What joins the fields of a path that leads through related models.
    pub separator: Option<String>,
    /// The keys that are no fields, and whose values are about the same model.
    pub through: Vec<String>,
    /// Those of them under which texts are names too.
    pub lists: Vec<String>,
    /// The functions whose arguments are about the same model.
    pub helpers: Vec<String>,
    /// Whether a text under a relation's key is a field of the related model.
    pub nested_texts: bool,
    pub optional: bool,
}

/// Variables that templates get, apart from any one use of them.
#[derive(Debug, Clone)]
pub struct Give {
    /// The templates' key. One that is empty, or ends in a slash, stands for all that start so.
    pub to: RuleText,
    pub values: Vec<RuleText>,
    /// The names under which each value is a variable. Without any, its entries or members are.
    pub names: Vec<RuleText>,
    /// Whether the variable is a list of such values.
    pub as_list: bool,
}

/// A call that the framework makes on behalf of the matched one.
#[derive(Debug, Clone)]
pub struct Calls {
    pub symbol: Vec<RuleText>,
    /// A list of the positional arguments. Without it, the arguments are not known.
    pub arguments: Option<RuleText>,
    /// A record of the keyword arguments.
    pub keywords: Option<RuleText>,
    /// If this is present and not `false`, the framework passes one more argument first.
    pub bound: Option<RuleText>,
    pub optional: bool,
}

#[derive(Debug, Clone)]
pub struct Mount {
    pub group: RuleText,
    pub into: Option<RuleText>,
    /// For each kind, the first text that is present.
    pub prefix: TextsByKind,
    pub guards: Vec<RuleText>,
    /// Whether the mount counts only if the group has no other.
    pub fallback: bool,
    /// Whether the prefix is the group's own, and comes after that of each of its other mounts.
    pub own: bool,
    /// The routes that get no prefix.
    pub except: Vec<RuleText>,
    /// What comes before each route's version. Without it, versions are not in the path.
    pub version_prefix: Option<RuleText>,
    pub default_version: Option<RuleText>,
}

#[derive(Debug, Clone)]
pub struct Guard {
    pub guarded: Guarded,
    pub by: Vec<RuleText>,
    /// Only the group's routes whose path starts with this are guarded.
    pub under: Option<RuleText>,
    /// Whether it spares what the file added to the group on an earlier line.
    pub ordered: bool,
}

#[derive(Debug, Clone)]
pub enum Guarded {
    Group(RuleText),
    Symbol(RuleText),
}

impl Effects {
    pub(super) fn read(rule: &mut Table, words: &mut Vocabulary) -> ReadResult<Self> {
        Ok(Self {
            declare: rule.list("declare", |node| read_declare(node, words))?,
            uses: rule.list("use", |node| read_use(node, words))?,
            fields: rule.list("fields", |node| read_fields(node, words))?,
            give: rule.list("give", |node| read_give(node, words))?,
            calls: rule.list("calls", |node| read_calls(node, words))?,
            mount: rule.list("mount", |node| read_mount(node, words))?,
            guard: rule.list("guard", |node| read_guard(node, words))?,
            root: words.texts(rule, "root")?,
            entry: words.texts(rule, "entry")?,
        })
    }

    pub fn is_empty(&self) -> bool {
        let Self { declare, give, uses, fields, calls, mount, guard, root, entry } = self;
        declare.is_empty()
            && uses.is_empty()
            && calls.is_empty()
            && mount.is_empty()
            && guard.is_empty()
            && fields.is_empty()
            && give.is_empty()
            && root.is_empty()
            && entry.is_empty()
    }
}

fn read_declare(node: Node, words: &mut Vocabulary) -> ReadResult<Declare> {
    let mut table = node.table()?;
    let declare = Declare {
        runs: words.texts(&mut table, "runs")?,
        means: words.texts(&mut table, "means")?,
        guards: words.texts(&mut table, "guards")?,
        group: words.optional_text(&mut table, "group")?,
        version: words.optional_text(&mut table, "version")?,
        visible: words.optional_text(&mut table, "visible")?,
        optional: table.flag("optional")?,
        once: table.flag("once")?,
        keys: words.texts_by_kind(&mut table)?,
    };
    table.finish()?;
    if declare.keys.is_empty() {
        return Err(node.fault("`declare` needs a kind of name, such as `route`"));
    }
    Ok(declare)
}

fn read_use(node: Node, words: &mut Vocabulary) -> ReadResult<Use> {
    let mut table = node.table()?;
    let optional = table.flag("optional")?;
    let possible = table.flag("possible")?;
    let passes = words.texts(&mut table, "passes")?;
    let from = words.optional_text(&mut table, "from")?;
    let symbol = words.texts(&mut table, "symbol")?;
    let mut names = words.texts_by_kind(&mut table)?;
    table.finish()?;
    let target = match names.pop() {
        Some((kind, keys)) if names.is_empty() && symbol.is_empty() => {
            UseTarget::Name { kind, keys }
        }
        None if !symbol.is_empty() => UseTarget::Symbol(symbol),
        _ => return Err(node.fault("`use` needs either one kind of name or `symbol`")),
    };
    Ok(Use { target, optional, possible, passes, from })
}

fn read_fields(node: Node, words: &mut Vocabulary) -> ReadResult<Fields> {
    let mut table = node.table()?;
    let lists = table.strings("lists")?;
    let fields = Fields {
        of: words.texts(&mut table, "of")?,
        names: words.texts(&mut table, "names")?,
        separator: table.optional("separator", Node::string)?.map(str::to_owned),
        through: [table.strings("through")?, lists.clone()].concat(),
        lists,
        helpers: table.strings("helpers")?,
        nested_texts: table.flag("nested_texts")?,
        optional: table.flag("optional")?,
    };
    table.finish()?;
    if fields.of.is_empty() {
        return Err(node.fault("`fields` needs `of`"));
    }
    Ok(fields)
}

fn read_give(node: Node, words: &mut Vocabulary) -> ReadResult<Give> {
    let mut table = node.table()?;
    let give = Give {
        to: words.required_text(&mut table, "to")?,
        values: words.texts(&mut table, "values")?,
        names: words.texts(&mut table, "names")?,
        as_list: table.flag("as_list")?,
    };
    table.finish()?;
    Ok(give)
}

fn read_calls(node: Node, words: &mut Vocabulary) -> ReadResult<Calls> {
    let mut table = node.table()?;
    let calls = Calls {
        symbol: words.texts(&mut table, "symbol")?,
        arguments: words.optional_text(&mut table, "arguments")?,
        keywords: words.optional_text(&mut table, "keywords")?,
        bound: words.optional_text(&mut table, "bound")?,
        optional: table.flag("optional")?,
    };
    table.finish()?;
    if calls.symbol.is_empty() {
        return Err(node.fault("`calls` needs `symbol`"));
    }
    Ok(calls)
}

fn read_mount(node: Node, words: &mut Vocabulary) -> ReadResult<Mount> {
    let mut table = node.table()?;
    let prefix = table.optional("prefix", |node| {
        let mut prefixes = node.table()?;
        let prefix = words.texts_by_kind(&mut prefixes)?;
        prefixes.finish()?;
        Ok(prefix)
    })?;
    let mount = Mount {
        group: words.required_text(&mut table, "group")?,
        into: words.optional_text(&mut table, "into")?,
        prefix: prefix.unwrap_or_default(),
        guards: words.texts(&mut table, "guards")?,
        fallback: table.flag("fallback")?,
        own: table.flag("own")?,
        except: words.texts(&mut table, "except")?,
        version_prefix: words.optional_text(&mut table, "version_prefix")?,
        default_version: words.optional_text(&mut table, "default_version")?,
    };
    table.finish()?;
    Ok(mount)
}

fn read_guard(node: Node, words: &mut Vocabulary) -> ReadResult<Guard> {
    let mut table = node.table()?;
    let group = words.optional_text(&mut table, "group")?;
    let symbol = words.optional_text(&mut table, "symbol")?;
    let by = words.texts(&mut table, "by")?;
    let under = words.optional_text(&mut table, "under")?;
    let ordered = table.flag("ordered")?;
    table.finish()?;
    let guarded = match (group, symbol) {
        (Some(group), None) if !by.is_empty() => Guarded::Group(group),
        (None, Some(symbol)) if !by.is_empty() => Guarded::Symbol(symbol),
        _ => return Err(node.fault("`guard` needs `by`, and either `group` or `symbol`")),
    };
    Ok(Guard { guarded, by, under, ordered })
}
