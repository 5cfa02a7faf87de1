//! One rule: what it matches, what narrows that, what it computes, and its effects.

use strum::IntoEnumIterator;

use super::document::{Fault, Node, ReadResult, Table};
use super::effects::Effects;
use super::kinds::{is_plain_word, read_plain_word};
use super::name_pattern::NamePattern;
use super::pattern::{Pattern, Reach};
use super::resolver_effects::ResolverEffects;
use super::rule_text::RuleText;
use super::vocabulary::Vocabulary;

#[derive(Debug, Clone)]
pub struct Rule {
    /// What edges call the rule, after the name of its framework.
    pub name: String,
    /// Its index among the rules of its file.
    pub position: usize,
    /// Where the rule starts in its file.
    pub line: u32,
    /// The languages of the files that it is matched in. A `file` rule is matched in all.
    pub languages: Vec<String>,
    pub when: When,
    pub matcher: MatcherKind,
    /// The alternatives, of which the first that matches counts.
    pub patterns: Vec<Pattern>,
    /// The file's path must match one of these, if there are any.
    pub under: Vec<NamePattern>,
    /// One of these must match something around the match, if there are any.
    pub inside: Vec<Pattern>,
    /// These add their captures where they match.
    pub with: Vec<Pattern>,
    /// Like `with`, for the annotations of what the subject overrides or inherits from.
    pub inherited: Vec<Pattern>,
    /// The variables of `let` that do not depend on a row of `each`.
    pub variables: Variables,
    pub has: Vec<RuleText>,
    pub lacks: Vec<RuleText>,
    /// What the calls inside the matched call's block inherit.
    pub scope: Variables,
    /// Gives the call's block a name. Its calls are then matched only where it is included.
    pub block: Option<RuleText>,
    pub include: Include,
    /// The effects are repeated for each row, and within a row for each item of a list.
    pub each: Vec<Variables>,
    /// The variables of `let` that are computed again for each row.
    pub row_variables: Variables,
    /// `where`: a row has effects only if all of these are present.
    pub conditions: Vec<RuleText>,
    pub effects: Effects,
    pub resolver_effects: ResolverEffects,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumIter, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum MatcherKind {
    Call,
    Annotation,
    Element,
    Read,
    Class,
    Method,
    Field,
    Definition,
    Export,
    Parameter,
    Record,
    File,
    Key,
}

/// The signs that a folder is a project which uses the framework. Any one is enough.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct When {
    pub dependencies: Vec<String>,
    /// Paths from the project's folder.
    pub files: Vec<String>,
}

/// What is matched as if it stood in the call's block.
#[derive(Debug, Clone, Default)]
pub struct Include {
    /// The names of blocks in the same file.
    pub blocks: Vec<RuleText>,
    /// Paths from the project's folder.
    pub files: Vec<RuleText>,
}

/// Names with their definitions, in the order in which they are computed.
pub type Variables = Vec<(String, Definition)>;

#[derive(Debug, Clone)]
pub enum Definition {
    /// The first of these texts that is present.
    FirstOf(Vec<RuleText>),
    Record(Variables),
}

/// What a rule takes from its file unless it says otherwise.
pub(super) struct Defaults<'f> {
    pub languages: &'f [String],
    pub when: &'f When,
}

impl When {
    pub fn is_empty(&self) -> bool {
        self.dependencies.is_empty() && self.files.is_empty()
    }

    pub(super) fn read(node: Node) -> ReadResult<Self> {
        let mut table = node.table()?;
        let dependencies = table.strings("dependency")?;
        let files = table.strings("file")?;
        table.finish()?;
        Ok(Self { dependencies, files })
    }
}

impl Rule {
    /// Whether `link` matches the rule. One without any effect is matched too, since it keeps later
    /// rules from a site.
    pub fn is_for_linking(&self) -> bool {
        !self.effects.is_empty() || self.affects_nested_calls() || self.resolver_effects.is_empty()
    }

    /// Whether it adds to the facts of the file that it matches in. `build.rs` asks the same.
    pub fn generates_declarations(&self) -> bool {
        let effects = &self.resolver_effects;
        let declares = !effects.define.is_empty() || !effects.register.is_empty();
        !matches!(self.matcher, MatcherKind::File | MatcherKind::Export)
            && (declares || effects.shares_names())
    }

    pub fn affects_nested_calls(&self) -> bool {
        let includes = !self.include.blocks.is_empty() || !self.include.files.is_empty();
        includes || !self.scope.is_empty() || self.block.is_some()
    }

    /// Whether a match of `pattern` counts only in a project that shows the signs of `when`.
    /// A qualified name is sign enough.
    pub fn needs_project(&self, pattern: &Pattern) -> bool {
        let is_qualified = |pattern: &Pattern| pattern.reach == Reach::Qualified;
        !is_qualified(pattern) && (self.inside.is_empty() || !self.inside.iter().all(is_qualified))
    }

    /// Whether `under` can hold for a file, whichever folder above it is the project's.
    pub fn may_be_under(&self, path: &str) -> bool {
        self.under.is_empty() || self.under.iter().any(|glob| glob.matches_end_of(path))
    }

    pub(super) fn read(
        node: Node,
        position: usize,
        line: u32,
        defaults: &Defaults,
        mut words: Vocabulary,
    ) -> ReadResult<Self> {
        let mut table = node.table()?;
        let name = table.optional("name", read_plain_word)?;
        let own_languages = table.strings("language")?;
        let when = table.optional("when", When::read)?;
        let matcher = read_matcher(&mut table)?;
        let under = table.list("under", |node| node.parsed(NamePattern::path))?;
        let inside = table.list("inside", |node| node.parsed(Pattern::parse))?;
        let with = table.list("with", |node| node.parsed(Pattern::parse))?;
        let inherited = table.list("inherited", |node| node.parsed(Pattern::parse))?;
        let patterns = matcher.iter().flat_map(|(_, patterns)| patterns);
        for pattern in patterns.chain(&inside).chain(&with).chain(&inherited) {
            pattern.add_capture_names(&mut words.captures);
        }
        words.captures.extend(under.iter().flat_map(NamePattern::capture_names).map(String::from));
        let Some((matcher, patterns)) = matcher else { return Err(no_matcher(table)) };

        let rows = table.take("each").map(Node::items).unwrap_or_default();
        let (variables, postponed) = read_early_variables(&mut table, &rows, &mut words)?;
        let has = table.list("has", |node| words.capture(node))?;
        let lacks = table.list("lacks", |node| words.capture(node))?;
        let scope = table.optional("scope", |node| read_record(node, &mut words))?;
        let block = words.optional_text(&mut table, "block")?;
        let include = table.optional("include", |node| read_include(node, &mut words))?;
        let mut each = Vec::new();
        for row in rows {
            each.push(read_variables(row.table()?.into_fields(), &mut words)?);
        }
        let row_variables = read_variables(postponed, &mut words)?;
        let conditions = words.texts(&mut table, "where")?;
        let effects = Effects::read(&mut table, &mut words)?;
        let resolver_effects = ResolverEffects::read(&mut table, &mut words)?;
        table.finish()?;

        let languages =
            if own_languages.is_empty() { defaults.languages.to_vec() } else { own_languages };
        if languages.is_empty() && matcher != MatcherKind::File {
            return Err(node.fault("the rule has no `language`, and neither has its file"));
        }
        let name = name.unwrap_or_else(|| default_name(matcher, &patterns));
        Ok(Self {
            name,
            position,
            line,
            languages,
            when: when.unwrap_or_else(|| defaults.when.clone()),
            matcher,
            patterns,
            under,
            inside,
            with,
            inherited,
            variables,
            has,
            lacks,
            scope: scope.unwrap_or_default(),
            block,
            include: include.unwrap_or_default(),
            each,
            row_variables,
            conditions,
            effects,
            resolver_effects,
        })
    }
}

fn read_matcher(rule: &mut Table) -> ReadResult<Option<(MatcherKind, Vec<Pattern>)>> {
    let mut matcher = None;
    for kind in MatcherKind::iter() {
        let parse = match kind {
            MatcherKind::File => Pattern::parse_path,
            MatcherKind::Key => Pattern::parse_key,
            MatcherKind::Record => Pattern::parse_record,
            _ => Pattern::parse,
        };
        let patterns = rule.list(kind.into(), |node| {
            let pattern = node.parsed(parse)?;
            if pattern.reach == Reach::Chained {
                return Err(node.fault("only a pattern in `with` can start with a dot"));
            }
            Ok(pattern)
        })?;
        if !patterns.is_empty() && matcher.replace((kind, patterns)).is_some() {
            return Err(rule.node.fault("the rule has two matchers, and can have only one"));
        }
    }
    Ok(matcher)
}

fn read_include(node: Node, words: &mut Vocabulary) -> ReadResult<Include> {
    let mut table = node.table()?;
    let blocks = words.texts(&mut table, "block")?;
    let files = words.texts(&mut table, "file")?;
    table.finish()?;
    Ok(Include { blocks, files })
}

fn no_matcher(rule: Table) -> Fault {
    let names: Vec<&str> = MatcherKind::iter().map(<&str>::from).collect();
    let mut fault = rule.node.fault("the rule has no matcher");
    fault.hint = format!("give it one of {}", names.join(", "));
    fault
}

fn default_name(matcher: MatcherKind, patterns: &[Pattern]) -> String {
    match patterns.first() {
        Some(pattern) if is_plain_word(&pattern.written_name) => pattern.written_name.clone(),
        _ => <&str>::from(matcher).to_owned(),
    }
}

/// Reads the variables of `let` that need no row of `each`, and returns the others unread.
fn read_early_variables<'d>(
    rule: &mut Table<'d>,
    rows: &[Node],
    words: &mut Vocabulary,
) -> ReadResult<(Variables, Vec<Node<'d>>)> {
    let mut row_names = Vec::new();
    for row in rows {
        row_names.extend(row.table()?.into_fields().iter().map(|field| field.key.to_owned()));
    }
    let mut variables = Vec::new();
    let mut postponed = Vec::new();
    for field in rule.optional("let", Node::table)?.into_iter().flat_map(Table::into_fields) {
        let known_count = words.captures.len();
        words.captures.extend(row_names.iter().cloned());
        words.mentioned.clear();
        let definition = read_definition(field, words)?;
        words.captures.truncate(known_count);
        if words.mentioned.iter().any(|name| row_names.contains(name)) {
            row_names.push(field.key.to_owned());
            postponed.push(field);
        } else {
            words.captures.push(field.key.to_owned());
            variables.push((field.key.to_owned(), definition));
        }
    }
    Ok((variables, postponed))
}

/// Reads variables of which each can use those before it.
fn read_variables(fields: Vec<Node>, words: &mut Vocabulary) -> ReadResult<Variables> {
    let mut variables = Vec::new();
    for field in fields {
        variables.push((field.key.to_owned(), read_definition(field, words)?));
        words.captures.push(field.key.to_owned());
    }
    Ok(variables)
}

pub(super) fn read_record(node: Node, words: &mut Vocabulary) -> ReadResult<Variables> {
    let mut entries = Vec::new();
    for field in node.table()?.into_fields() {
        entries.push((field.key.to_owned(), read_definition(field, words)?));
    }
    Ok(entries)
}

fn read_definition(node: Node, words: &mut Vocabulary) -> ReadResult<Definition> {
    if node.is_table() {
        return Ok(Definition::Record(read_record(node, words)?));
    }
    let texts = node.items().into_iter().map(|item| words.text(item));
    Ok(Definition::FirstOf(texts.collect::<ReadResult<_>>()?))
}
