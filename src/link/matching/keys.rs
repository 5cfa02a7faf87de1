//! Lists the keys of a file that is one tree of values: a data file, or a module of settings or
//! messages that exports such a tree.

use crate::facts::{DeclId, DeclKind, Expr, ExprId, Facts, Name, SiteKind, Value};
use crate::link::matches::Place;
use crate::resolve::Unit;

/// With aliases, a short file can stand for a tree of any size.
const MAX_VISITS: usize = 200_000;
const MAX_DEPTH: usize = 32;
/// No pattern matches a longer path.
const MAX_PATH_BYTES: usize = 1000;

/// A key, or an item of a list.
pub struct DataKey<'a> {
    /// The keys that lead to it, with dots between them. An item is known by its index.
    pub path: String,
    /// The last of those keys. An item has none.
    pub written: Option<&'a str>,
    pub place: Place,
    pub value: ExprId,
}

pub fn keys_of(unit: &Unit) -> Vec<DataKey<'_>> {
    let mut walk = Walk { facts: &unit.facts, keys: Vec::new(), visits: 0 };
    for root in roots(unit) {
        walk.visit(root, "", 0);
    }
    walk.keys
}

/// The document of a data file, or the values that a module exports as a whole.
fn roots(unit: &Unit) -> Vec<ExprId> {
    let facts = &unit.facts;
    if let [document] = &facts.sites[..]
        && document.kind == SiteKind::Directive
    {
        return vec![document.expr];
    }
    let module_value = unit.dialect.and_then(|dialect| dialect.module_value);
    let names = module_value.into_iter().chain(["default"]);
    let exports = names.flat_map(|name| facts.members_named(facts.exports, Name::of(name)));
    exports.flat_map(|export| values_of(facts, export)).collect()
}

/// What a variable holds, or what a function returns.
fn values_of(facts: &Facts, decl: DeclId) -> Vec<ExprId> {
    match facts.decl(decl).kind {
        DeclKind::Variable { value, .. } | DeclKind::Link(value) => vec![value],
        _ => facts.body_of(decl).map(|body| body.returns.clone()).unwrap_or_default(),
    }
}

struct Walk<'a> {
    facts: &'a Facts,
    keys: Vec<DataKey<'a>>,
    visits: usize,
}

impl<'a> Walk<'a> {
    /// Adds the keys inside `expr`, which stands at `path`.
    fn visit(&mut self, expr: ExprId, path: &str, depth: usize) {
        self.visits += 1;
        if self.visits > MAX_VISITS || depth > MAX_DEPTH {
            return;
        }
        let facts = self.facts;
        match facts.value(expr) {
            Some(Value::Record(entries)) => {
                for entry in entries {
                    match facts.text_of(entry.key) {
                        Some(key) => self.add(path, Step::Key(key, entry.key), entry.value, depth),
                        None if entry.key == ExprId::UNKNOWN => {
                            self.visit(entry.value, path, depth + 1);
                        }
                        None => {}
                    }
                }
            }
            Some(Value::List(items)) => {
                for (index, &item) in items.iter().enumerate() {
                    self.add(path, Step::Index(index), item, depth);
                }
            }
            _ => {
                for inner in self.stands_for(expr, path.is_empty()) {
                    self.visit(inner, path, depth + 1);
                }
            }
        }
    }

    /// The expressions whose keys are those of `expr`.
    fn stands_for(&self, expr: ExprId, is_root: bool) -> Vec<ExprId> {
        let facts = self.facts;
        match (facts.value(expr), facts.expr(expr)) {
            (Some(&Value::Spread(operand)), _) => match facts.value(operand) {
                // YAML can merge a list of tables.
                Some(Value::List(tables)) => tables.to_vec(),
                _ => vec![operand],
            },
            (Some(Value::Choice(options)), _) => options.to_vec(),
            (Some(_), _) => Vec::new(),
            (None, &Expr::Local { decl, .. }) => values_of(facts, decl),
            (None, &Expr::Declared(decl)) if is_root => values_of(facts, decl),
            // Settings are often passed through functions, as in `defineConfig({ … })`.
            (None, Expr::Call { arguments, .. }) if is_root => {
                arguments.iter().take(1).map(|argument| argument.value).collect()
            }
            _ => Vec::new(),
        }
    }

    fn add(&mut self, parent: &str, step: Step<'a>, value: ExprId, depth: usize) {
        let (part, written, literal) = match step {
            Step::Key(key, expr) => (key.to_owned(), Some(key), expr),
            Step::Index(index) => (index.to_string(), None, value),
        };
        let path = if parent.is_empty() { part } else { format!("{parent}.{part}") };
        if path.len() > MAX_PATH_BYTES {
            return;
        }
        if let Some(line) = self.facts.line_of(literal) {
            let column = self.facts.place_of(literal).map(|position| position.column);
            let place = Place { line, column };
            self.keys.push(DataKey { path: path.clone(), written, place, value });
        }
        self.visit(value, &path, depth + 1);
    }
}

enum Step<'a> {
    /// A key's text, and its literal.
    Key(&'a str, ExprId),
    Index(usize),
}
