//! Turning what is reached, and how strongly, into rows.

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Code, Symbol};
use super::doubt::{Cause, Doubt};
use super::graph::{Graph, Link, Node, Reached, Strength};
use super::rows::{Category, Definition, Standing, Unused};
use super::targets::{Name, NameKind};
use crate::index::Certainty;
use crate::text::paths::file_name;

#[derive(Clone, Copy)]
enum Verdict {
    Used,
    ProbablyUsed(Option<Doubt>),
    OnlyTests(Option<Doubt>),
    PossiblyUsed(Doubt),
    Unreached,
}

pub struct Verdicts<'a> {
    code: &'a Code,
    graph: &'a Graph,
    from_start: Reached,
    /// What is reached if the tests are entry points too.
    with_tests: Reached,
    /// What other reached code uses. It gets no row of its own, since its user has one if need be.
    supported: FxHashSet<Node>,
    /// What the tests themselves use, with a place where they do.
    tested: FxHashMap<Node, Option<Doubt>>,
}

impl<'a> Verdicts<'a> {
    pub fn of(code: &'a Code, graph: &'a Graph) -> Self {
        let from_start = graph.reach(&[Node::Start]);
        let with_tests = graph.reach(&[Node::Start, Node::Tests]);
        let is_code = |node: &Node| matches!(node, Node::File(_) | Node::Symbol(_));
        let is_use = |link: &Link| !code.is_within(link.from, link.to);
        let supported = graph.used_directly(with_tests.keys().copied().filter(is_code), is_use);
        let test_links = graph.links_from(Node::Tests).iter().filter(|it| !it.strength.is_weak());
        let tested = test_links.map(|link| (link.to, link.strength.doubt())).collect();
        Self { code, graph, from_start, with_tests, supported, tested }
    }

    fn verdict(&self, node: Node) -> Verdict {
        let Some(&best) = self.with_tests.get(&node) else { return Verdict::Unreached };
        let in_production = self.from_start.get(&node).copied();
        let doubt = in_production.unwrap_or(best).doubt();
        match in_production {
            Some(Strength::Proven) => Verdict::Used,
            Some(Strength::Likely(_)) => Verdict::ProbablyUsed(doubt),
            _ if self.supported.contains(&node) => Verdict::ProbablyUsed(doubt),
            _ => match (self.tested.get(&node), doubt) {
                // What was seen to run, though no test names it, is run by something unknown.
                (Some(&Some(seen)), _) if seen.cause == Cause::SeenToRun => {
                    Verdict::ProbablyUsed(Some(seen))
                }
                (Some(&place), _) => Verdict::OnlyTests(place),
                (None, Some(doubt)) if best.is_weak() || in_production.is_some() => {
                    Verdict::PossiblyUsed(doubt)
                }
                (None, _) => Verdict::ProbablyUsed(doubt),
            },
        }
    }

    /// The rows of files and definitions.
    pub fn code_rows(&self) -> Vec<Unused> {
        let mut rows_by_node: FxHashMap<Node, Unused> = FxHashMap::default();
        for file in self.code.files.values().filter(|file| !file.is_test) {
            let definition = Definition {
                path: file.path.clone(),
                line: 1,
                end_line: file.lines.max(1),
                kind: Category::File.to_string(),
                name: file_name(&file.path).to_owned(),
                qualified_name: file.path.clone(),
            };
            if let Some(row) = self.row(self.verdict(file.node()), Category::File, definition) {
                rows_by_node.insert(file.node(), row);
            }
        }
        for symbol in self.code.candidates() {
            let node = Node::Symbol(symbol.id);
            let verdict = self.verdict(node);
            if matches!(verdict, Verdict::Used) || self.is_covered(node, verdict) {
                continue;
            }
            let is_export = symbol.is_exported && symbol.parent_id.is_none();
            let category = if is_export { Category::Export } else { Category::Definition };
            if let Some(row) = self.row(verdict, category, self.definition_of(symbol)) {
                rows_by_node.insert(node, row);
            }
        }
        self.add_users(&mut rows_by_node);
        rows_by_node.into_values().collect()
    }

    /// Whether the row of a file or a class around a definition says all that its own would.
    fn is_covered(&self, node: Node, verdict: Verdict) -> bool {
        self.code.outwards_from(node).skip(1).any(|holder| match self.verdict(holder) {
            Verdict::Unreached => true,
            Verdict::OnlyTests(_) | Verdict::PossiblyUsed(_) => {
                !matches!(verdict, Verdict::Unreached)
            }
            Verdict::Used | Verdict::ProbablyUsed(_) => false,
        })
    }

    /// Tells each certain row which other rows would break without it.
    fn add_users(&self, rows_by_node: &mut FxHashMap<Node, Unused>) {
        let files = self.code.files.values().map(|file| file.node());
        let symbols = self.code.candidates().map(|symbol| Node::Symbol(symbol.id));
        let is_unreached = |node: &Node| !self.with_tests.contains_key(node);
        // The outermost unreached node has the row.
        let row_node = |node: Node| self.code.outwards_from(node).filter(is_unreached).last();
        for node in files.chain(symbols).filter(is_unreached) {
            let Some(user) = row_node(node) else { continue };
            let Some(Unused { definition, .. }) = rows_by_node.get(&user) else { continue };
            let label = match user {
                Node::File(_) => definition.path.clone(),
                _ => format!(
                    "{} ({}:{})",
                    definition.qualified_name, definition.path, definition.line
                ),
            };
            for link in self.graph.links_from(node) {
                if let Some(used) = row_node(link.to).filter(|&used| used != user)
                    && let Some(row) = rows_by_node.get_mut(&used)
                {
                    row.delete_with.push(label.clone());
                }
            }
        }
        for row in rows_by_node.values_mut() {
            row.delete_with.sort();
            row.delete_with.dedup();
        }
    }

    /// The rows of the JavaScript exports that only their own files use.
    pub fn needless_exports(&self) -> Vec<Unused> {
        let file_of = |node: Node| self.code.outwards_from(node).last();
        let is_from_outside = |link: &Link| file_of(link.from) != file_of(link.to);
        let users = self.with_tests.keys().copied();
        let users = users
            .filter(|it| matches!(it, Node::Start | Node::Tests | Node::File(_) | Node::Symbol(_)));
        let mut used_outside = self.graph.used_directly(users.clone(), is_from_outside);
        let all_links = users.flat_map(|user| self.graph.links_from(user));
        used_outside.extend(all_links.filter(|link| is_from_outside(link)).map(|link| link.to));

        let mut rows = Vec::new();
        for symbol in self.code.candidates().filter(|it| it.is_exported && it.parent_id.is_none()) {
            let node = Node::Symbol(symbol.id);
            let is_needless = self.code.file_of(symbol).is_module()
                && self.from_start.get(&node).is_some_and(|strength| !strength.is_weak())
                && !symbol.signature.contains("export default")
                && !used_outside.contains(&node);
            if is_needless {
                let reason = "only its own file uses it, so only the export can go";
                let row = possible(Category::Export, self.definition_of(symbol), reason.to_owned());
                rows.push(Unused { standing: Standing::UsedInOwnFile, ..row });
            }
        }
        rows
    }

    /// A name is never certainly unused, since libraries and other programs ask for names too.
    pub fn name_row(&self, name: &Name) -> Option<Unused> {
        let (category, reason) = match name.kind {
            NameKind::Template => (Category::Template, "a library may still render it"),
            NameKind::Route => (Category::Route, "it may have a client outside the repository"),
            NameKind::Setting | NameKind::Env => (Category::Setting, "a library may still read it"),
            NameKind::Translation => (Category::Translation, "its key may come from data"),
        };
        let file = self.code.files.get(&name.file_id)?;
        let definition = Definition {
            path: file.path.clone(),
            line: name.line,
            end_line: if category == Category::Template { file.lines } else { name.line },
            kind: category.to_string(),
            name: name.key.clone(),
            qualified_name: name.key.clone(),
        };
        let node = Node::Symbol(name.id);
        if let Some(strength) = self.from_start.get(&node) {
            return self.row(Verdict::ProbablyUsed(strength.doubt()), category, definition);
        }
        match self.tested.get(&node) {
            Some(&place) => self.row(Verdict::OnlyTests(place), category, definition),
            None => Some(possible(category, definition, reason.to_owned())),
        }
    }

    fn definition_of(&self, symbol: &Symbol) -> Definition {
        Definition {
            path: self.code.file_of(symbol).path.clone(),
            line: symbol.line,
            end_line: symbol.end_line,
            kind: symbol.kind.clone(),
            name: symbol.name.clone(),
            qualified_name: symbol.qualified_name.clone(),
        }
    }

    fn row(&self, verdict: Verdict, category: Category, definition: Definition) -> Option<Unused> {
        let mut row = possible(category, definition, "only tests use it".to_owned());
        let doubt = match verdict {
            Verdict::Used => return None,
            Verdict::Unreached => {
                return Some(Unused { certainty: Certainty::Certain, reason: None, ..row });
            }
            Verdict::PossiblyUsed(doubt) => Some(doubt),
            Verdict::OnlyTests(doubt) => {
                row.only_tests = true;
                doubt
            }
            Verdict::ProbablyUsed(doubt) => {
                row.standing = Standing::ProbablyUsed;
                doubt
            }
        };
        if let Some(doubt) = doubt {
            let place = format!("{}:{}", self.code.files[&doubt.file_id].path, doubt.line);
            row.reason = Some(if row.only_tests {
                format!("only tests use it, as at {place}")
            } else {
                doubt.cause.explain(&place)
            });
            row.mentioned_at = Some(place);
        }
        Some(row)
    }
}

fn possible(category: Category, definition: Definition, reason: String) -> Unused {
    Unused {
        definition,
        category,
        certainty: Certainty::Possible,
        reason: Some(reason),
        mentioned_at: None,
        only_tests: false,
        delete_with: Vec::new(),
        standing: Standing::Unused,
    }
}
