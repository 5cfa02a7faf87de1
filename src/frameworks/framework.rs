//! One rule file, read.

use rustc_hash::FxHashMap;

use super::document::{self, Fault, Node, ReadResult, Table};
use super::kinds::{NameKind, read_kinds};
use super::rule::{Defaults, Rule, Variables, When, read_record};
use super::vocabulary::{Origin, Vocabulary};
use crate::error::{Error, Kind, Result};
use crate::facts::Name;
use crate::text::body::Lines;

/// The folder under `.loom/` that holds a repository's own rule files.
pub const RULES_FOLDER: &str = "frameworks";
const MAX_FILE_BYTES: usize = 200_000;
const MAX_RULES: usize = 1000;

#[derive(Debug)]
pub struct Framework {
    /// The file's name without `.toml`.
    pub name: String,
    /// Where the file is, for messages.
    pub path: String,
    /// If there are any, the rules apply only in a repository that imports one of these packages.
    pub imports: Vec<String>,
    /// Without `imports`, the rules apply only in a repository that shows one of these signs.
    pub when: When,
    /// The kinds of name that this file defines.
    pub kinds: Vec<NameKind>,
    /// What the variables of the scope are where no call has set them.
    pub scope: Variables,
    pub rules: Vec<Rule>,
    /// The positions of the rules with a pattern that can end in a name.
    pub(super) rules_by_last_name: FxHashMap<Name, Vec<usize>>,
}

impl Framework {
    pub(super) fn parse(
        name: &str,
        origin: Origin,
        text: &str,
        shared_kinds: &[NameKind],
    ) -> Result<Self> {
        let path = match origin {
            Origin::BuiltIn => format!("src/frameworks/{name}.toml"),
            Origin::Repository => format!(".loom/{RULES_FOLDER}/{name}.toml"),
        };
        if text.len() > MAX_FILE_BYTES {
            let message = format!("{path} is larger than {MAX_FILE_BYTES} bytes");
            return Err(Error::new(Kind::Limit, message).with_hint("split it into several files"));
        }
        let lines = Lines::new(text);
        let mut framework = Self {
            name: name.to_owned(),
            path: path.clone(),
            imports: Vec::new(),
            when: When::default(),
            kinds: Vec::new(),
            scope: Vec::new(),
            rules: Vec::new(),
            rules_by_last_name: FxHashMap::default(),
        };
        match framework.read(text, origin, &lines, shared_kinds) {
            Ok(()) => Ok(framework),
            Err(Fault { offset, message, hint }) => {
                let message = format!("{path}:{}: {message}", lines.line_at(offset));
                Err(Error::new(Kind::Config, message).with_hint(hint))
            }
        }
    }

    fn read(
        &mut self,
        text: &str,
        origin: Origin,
        lines: &Lines,
        shared_kinds: &[NameKind],
    ) -> ReadResult<()> {
        let document = document::parse(text)?;
        let mut table = Node::root(&document).table()?;
        let languages = table.strings("language")?;
        self.imports = table.strings("imports")?;
        let when = table.optional("when", When::read)?.unwrap_or_default();
        self.kinds = table.optional("kinds", read_kinds)?.unwrap_or_default();
        let scope = table.take("scope");
        let rules = table.list("rule", Ok)?;
        table.finish()?;
        if let Some(extra) = rules.get(MAX_RULES) {
            return Err(extra.fault(format!("a file can have at most {MAX_RULES} rules")));
        }

        let kinds = [shared_kinds, &self.kinds].concat();
        let scope_variables = scope_variables(scope, &rules)?;
        if let Some(scope) = scope {
            self.scope = read_record(scope, &mut Vocabulary::new(&kinds, &[], origin))?;
        }
        let defaults = Defaults { languages: &languages, when: &when };
        for (position, node) in rules.into_iter().enumerate() {
            let words = Vocabulary::new(&kinds, &scope_variables, origin);
            let rule = Rule::read(node, position, lines.line_at(node.offset), &defaults, words)?;
            for name in rule.patterns.iter().flat_map(|pattern| &pattern.last_names).flatten() {
                self.rules_by_last_name.entry(*name).or_default().push(position);
            }
            self.rules.push(rule);
        }
        self.when = when;
        Ok(())
    }
}

/// The names of the variables that have a default, or that some rule sets.
fn scope_variables(defaults: Option<Node>, rules: &[Node]) -> ReadResult<Vec<String>> {
    let mut scopes = Vec::from_iter(defaults);
    for rule in rules {
        scopes.extend(rule.table()?.take("scope"));
    }
    let tables: Vec<Table> = scopes.into_iter().map(Node::table).collect::<ReadResult<_>>()?;
    Ok(tables.into_iter().flat_map(Table::into_fields).map(|field| field.key.into()).collect())
}
