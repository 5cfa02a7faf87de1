//! Finding the places in a file at which rules generate something.

use rustc_hash::FxHashMap;

use super::classes::{ClassPlace, class_places};
use super::matching::Matcher;
use super::written::{Bindings, Written, WrittenCaptures};
use crate::facts::{Builder, DeclKind, SiteKind, SymbolId};
use crate::frameworks::{Definition, MatcherKind, Rule};
use crate::text::paths::{below, folders_above};

/// `inside` looks at this many of the blocks that end after a call.
const MAX_SEARCHED_BLOCKS: usize = 64;

/// One match of one rule.
pub struct Found<'r> {
    pub rule: &'r Rule,
    pub bindings: Bindings,
    /// The class that is matched, or whose body holds the match.
    pub class: Option<ClassPlace>,
    /// The symbol that holds the match.
    pub owner: Option<SymbolId>,
    pub line: u32,
}

struct Finder<'b> {
    builder: &'b Builder,
    matcher: Matcher<'b>,
    classes: FxHashMap<SymbolId, ClassPlace>,
}

/// Every match of the rules. Unlike those that make links, all the rules that match a place count.
pub fn find_matches<'r>(builder: &Builder, path: &str, rules: &'r [Rule]) -> Vec<Found<'r>> {
    let mut finder = None;
    let mut found = Vec::new();
    for rule in rules {
        let Some(start) = path_captures(rule, path) else { continue };
        let finder = finder.get_or_insert_with(|| Finder {
            builder,
            matcher: Matcher { facts: builder.facts() },
            classes: class_places(builder.facts()),
        });
        let matches = match rule.matcher {
            MatcherKind::Call => finder.calls(rule, &start),
            MatcherKind::Field | MatcherKind::Definition | MatcherKind::Class => {
                finder.declarations(rule, &start)
            }
            _ => Vec::new(),
        };
        found.extend(matches.into_iter().filter_map(|matched| finder.complete(matched)));
    }
    found
}

/// What `under` captures. Facts cannot know where a project starts, so any folder may be its root.
fn path_captures(rule: &Rule, path: &str) -> Option<Bindings> {
    if rule.under.is_empty() {
        return Some(Bindings::new());
    }
    let mut tails = folders_above(path).filter_map(|folder| below(path, folder));
    let found = tails.find_map(|tail| rule.under.iter().find_map(|glob| glob.captures(tail)))?;
    Some(found.into_iter().map(|(name, text)| (name.into(), Written::Text(text.into()))).collect())
}

impl Finder<'_> {
    fn calls<'r>(&self, rule: &'r Rule, start: &Bindings) -> Vec<Found<'r>> {
        let mut found = Vec::new();
        for (index, site) in (0..).zip(&self.builder.facts().sites) {
            if site.kind != SiteKind::Call {
                continue;
            }
            let mut attempts =
                rule.patterns.iter().map(|it| self.matcher.call(it, site.expr, start));
            let matches = attempts.find(|matches| !matches.is_empty());
            for bindings in matches.into_iter().flatten() {
                let class = site.owner.and_then(|owner| self.classes.get(&owner).copied());
                let Some(bindings) = self.inside(rule, index, class, bindings) else { continue };
                found.push(Found { rule, bindings, class, owner: site.owner, line: site.line });
            }
        }
        found
    }

    /// Adds what `inside` captures from a base of the `class`, or from a call whose block holds
    /// the site with this index.
    fn inside(
        &self,
        rule: &Rule,
        index: u32,
        class: Option<ClassPlace>,
        bindings: Bindings,
    ) -> Option<Bindings> {
        if rule.inside.is_empty() {
            return Some(bindings);
        }
        if let Some(class) = class
            && let Some(found) =
                rule.inside.iter().find_map(|it| self.matcher.base(it, class, &bindings))
        {
            return Some(found);
        }
        let blocks = &self.builder.facts().values.blocks;
        let first = blocks.partition_point(|block| block.sites.end <= index);
        let later = blocks[first..].iter().take(MAX_SEARCHED_BLOCKS);
        later.filter(|block| block.sites.contains(&index)).find_map(|block| {
            rule.inside.iter().find_map(|it| self.matcher.call(it, block.call, &bindings).pop())
        })
    }

    /// `field` matches the variables in a class's body, and the other matchers classes.
    fn declarations<'r>(&self, rule: &'r Rule, start: &Bindings) -> Vec<Found<'r>> {
        let facts = self.builder.facts();
        let mut found = Vec::new();
        for decl in &facts.decls {
            let Some(id) = decl.symbol else { continue };
            let symbol = self.builder.symbol(id);
            let (class, value) = match (rule.matcher, &decl.kind) {
                (MatcherKind::Definition | MatcherKind::Class, DeclKind::Class(_)) => {
                    (Some(id), None)
                }
                (MatcherKind::Field, &DeclKind::Variable { value, .. }) => {
                    (symbol.parent, Some(Written::of(facts, value)))
                }
                _ => continue,
            };
            let Some(&class) = class.and_then(|class| self.classes.get(&class)) else { continue };
            let mut attempts = rule.patterns.iter().map(|pattern| {
                if rule.matcher == MatcherKind::Class {
                    return Vec::from_iter(self.matcher.base(pattern, class, start));
                }
                let named = Vec::from_iter(self.matcher.name(pattern, &symbol.name, start));
                match &pattern.value {
                    Some(wanted) => self.matcher.extend(named, wanted, value.as_ref()),
                    None => named,
                }
            });
            for bindings in attempts.find(|matches| !matches.is_empty()).into_iter().flatten() {
                let class = Some(class);
                found.push(Found { rule, bindings, class, owner: Some(id), line: symbol.line });
            }
        }
        found
    }

    /// Adds `{class}` and the variables of `let`, and tests `has` and `lacks`.
    fn complete<'r>(&self, mut found: Found<'r>) -> Option<Found<'r>> {
        let facts = self.builder.facts();
        if let Some(class) = found.class {
            let name = self.builder.symbol(class.symbol).qualified_name.clone();
            found.bindings.insert(0, ("class".to_owned(), Written::EnclosingClass(name)));
        }
        for (name, definition) in &found.rule.variables {
            let Definition::FirstOf(texts) = definition else { continue };
            let captures = WrittenCaptures { facts, bindings: &found.bindings };
            if let Some(value) = texts.iter().find_map(|text| captures.render(text)) {
                found.bindings.push((name.clone(), value));
            }
        }
        let captures = WrittenCaptures { facts, bindings: &found.bindings };
        let is_present = |text| captures.render(text).is_some();
        if found.rule.has.iter().all(is_present) && !found.rule.lacks.iter().any(is_present) {
            Some(found)
        } else {
            None
        }
    }
}
