//! What stands around a place in a file: its blocks, the list that holds it, its chain of calls.
//!
//! Each table is made when a match first needs it, so a file without matches pays for none.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::arguments::ArgumentSites;
use crate::facts::{Annotation, DeclId, DeclKind, Expr, ExprId, Facts, SiteKind, SymbolId, Value};

/// What holds a call, as `urlpatterns` holds each `path(…)`.
#[derive(Clone, Copy)]
pub enum Holder {
    Variable(DeclId),
    /// A list that no variable has, such as an argument.
    List(ExprId),
}

pub struct Surroundings<'a> {
    facts: &'a Facts,
    argument_sites: OnceCell<ArgumentSites<'a>>,
    blocks: OnceCell<SiteTree>,
    named_functions: OnceCell<SiteTree>,
    holders: OnceCell<FxHashMap<ExprId, Holder>>,
    next_calls: OnceCell<FxHashMap<ExprId, ExprId>>,
    values_by_target: OnceCell<FxHashMap<ExprId, ExprId>>,
    annotations_by_expr: OnceCell<FxHashMap<ExprId, Vec<usize>>>,
    decls_by_symbol: OnceCell<FxHashMap<SymbolId, DeclId>>,
    sites_by_expr: OnceCell<FxHashMap<ExprId, usize>>,
}

/// How some ranges of a file's sites lie inside each other. A range is known by its position.
struct SiteTree {
    innermost_by_site: Vec<Option<usize>>,
    parents: Vec<Option<usize>>,
}

impl<'a> Surroundings<'a> {
    pub fn of(facts: &'a Facts) -> Self {
        Self {
            facts,
            argument_sites: OnceCell::new(),
            blocks: OnceCell::new(),
            holders: OnceCell::new(),
            next_calls: OnceCell::new(),
            named_functions: OnceCell::new(),
            values_by_target: OnceCell::new(),
            annotations_by_expr: OnceCell::new(),
            decls_by_symbol: OnceCell::new(),
            sites_by_expr: OnceCell::new(),
        }
    }

    /// The calls whose blocks hold a site, the innermost first.
    pub fn calls_around(&self, site: usize) -> impl Iterator<Item = ExprId> {
        let blocks = &self.facts.values.blocks;
        let tree = self.blocks.get_or_init(|| {
            let ranges: Vec<_> = blocks.iter().map(|block| block.sites.clone()).collect();
            SiteTree::new(&ranges, self.facts)
        });
        tree.around(site).map(|block| blocks[block].call)
    }

    pub fn argument_sites(&self) -> &ArgumentSites<'a> {
        self.argument_sites.get_or_init(|| ArgumentSites::of(self.facts))
    }

    pub fn holder_of(&self, call: ExprId) -> Option<Holder> {
        self.holders.get_or_init(|| find_holders(self.facts)).get(&call).copied()
    }

    /// The calls that follow `call` in its chain.
    pub fn calls_after(&self, call: ExprId) -> Vec<ExprId> {
        let next_calls = self.next_calls.get_or_init(|| find_next_calls(self.facts));
        let first = next_calls.get(&call).copied();
        std::iter::successors(first, |call| next_calls.get(call).copied()).collect()
    }

    /// The value that is assigned to a member or a subscript at `target`.
    pub fn value_assigned_to(&self, target: ExprId) -> Option<ExprId> {
        let values = self.values_by_target.get_or_init(|| {
            self.facts.values.writes.iter().rev().map(|write| (write.target, write.value)).collect()
        });
        values.get(&target).copied()
    }

    /// The annotations that some of the sites are, in the order of the file's annotations.
    pub fn annotations_among(&self, sites: Range<usize>) -> Vec<&'a Annotation> {
        let annotations = &self.facts.values.annotations;
        let by_expr = self.annotations_by_expr.get_or_init(|| {
            let mut by_expr: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for (position, annotation) in annotations.iter().enumerate() {
                by_expr.entry(annotation.expr).or_default().push(position);
            }
            by_expr
        });
        let positions = self.facts.sites[sites].iter().filter_map(|site| by_expr.get(&site.expr));
        positions.flatten().sorted().dedup().map(|&position| &annotations[position]).collect()
    }

    /// The position of the site of `expr` among the file's sites.
    pub fn site_of(&self, expr: ExprId) -> Option<usize> {
        let positions = self.sites_by_expr.get_or_init(|| {
            self.facts.sites.iter().zip(0..).map(|(site, position)| (site.expr, position)).collect()
        });
        positions.get(&expr).copied()
    }

    /// The functions with a symbol whose bodies hold the site of `expr`, the innermost first.
    pub fn named_functions_around(&self, expr: ExprId) -> Vec<DeclId> {
        let Some(site) = self.site_of(expr) else { return Vec::new() };
        let bodies = &self.facts.values.bodies;
        let tree = self.named_functions.get_or_init(|| {
            let mut ranges = Vec::new();
            for body in bodies {
                let has_symbol = self.facts.decl(body.function).symbol.is_some();
                ranges.push(if has_symbol { body.sites.clone() } else { 0..0 });
            }
            SiteTree::new(&ranges, self.facts)
        });
        tree.around(site).map(|body| bodies[body].function).collect()
    }

    pub fn decl_of(&self, symbol: SymbolId) -> Option<DeclId> {
        let decls = self.decls_by_symbol.get_or_init(|| {
            let mut decls = FxHashMap::default();
            for id in self.facts.decl_ids() {
                if let Some(symbol) = self.facts.decl(id).symbol {
                    decls.entry(symbol).or_insert(id);
                }
            }
            decls
        });
        decls.get(&symbol).copied()
    }
}

impl SiteTree {
    fn new(ranges: &[Range<u32>], facts: &Facts) -> Self {
        let mut unopened: Vec<usize> = (0..ranges.len()).collect();
        unopened.retain(|&range| !ranges[range].is_empty());
        // Ranges are taken from the end, so the next to open comes last, and of two the outer.
        unopened.sort_by_key(|&range| (Reverse(ranges[range].start), ranges[range].end));
        let mut tree = Self { innermost_by_site: Vec::new(), parents: vec![None; ranges.len()] };
        let mut open: Vec<usize> = Vec::new();
        for site in 0..facts.sites.len() as u32 {
            while open.pop_if(|range| ranges[*range].end <= site).is_some() {}
            while let Some(range) = unopened.pop_if(|range| ranges[*range].start <= site) {
                tree.parents[range] = open.last().copied();
                open.push(range);
            }
            tree.innermost_by_site.push(open.last().copied());
        }
        tree
    }

    /// The ranges that hold a site, the innermost first.
    fn around(&self, site: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.innermost_by_site[site], |&range| self.parents[range])
    }
}

fn find_next_calls(facts: &Facts) -> FxHashMap<ExprId, ExprId> {
    let mut next_calls = FxHashMap::default();
    for site in facts.sites.iter().filter(|site| site.kind == SiteKind::Call) {
        let Expr::Call { mut callee, .. } = *facts.expr(site.expr) else { continue };
        if let Expr::Extended { member, .. } = *facts.expr(callee) {
            callee = member;
        }
        if let Expr::Member { base, .. } = *facts.expr(callee)
            && base < site.expr
        {
            next_calls.insert(base, site.expr);
        }
    }
    next_calls
}

fn find_holders(facts: &Facts) -> FxHashMap<ExprId, Holder> {
    let mut search =
        HolderSearch { facts, holders: FxHashMap::default(), visited: FxHashSet::default() };
    for id in facts.decl_ids() {
        if let DeclKind::Variable { value, .. } = facts.decl(id).kind {
            search.assign(value, Holder::Variable(id));
        }
    }
    // A list has a higher id than its items, so the outer lists come first.
    let lists = facts.values.iter().filter(|(_, value)| matches!(value, Value::List(_)));
    let lists: Vec<ExprId> = lists.map(|(list, _)| list).collect();
    for list in lists.into_iter().rev() {
        search.assign(list, Holder::List(list));
    }
    search.holders
}

struct HolderSearch<'a> {
    facts: &'a Facts,
    holders: FxHashMap<ExprId, Holder>,
    visited: FxHashSet<ExprId>,
}

impl HolderSearch<'_> {
    /// Gives the calls in `start` to `holder`. Outside any list, a call only wraps its arguments,
    /// as in `urlpatterns = i18n_patterns(path(…))`. Inside one, it is an item, and keeps them.
    fn assign(&mut self, start: ExprId, holder: Holder) {
        let mut outside_lists = vec![start];
        let mut inside_lists = Vec::new();
        while let Some(expr) = outside_lists.pop() {
            match (self.facts.value(expr), self.facts.expr(expr)) {
                (Some(Value::List(_)), _) => inside_lists.push(expr),
                _ if !self.visited.insert(expr) => {}
                (Some(value), _) => outside_lists.extend(parts_of(value)),
                (None, Expr::Call { arguments, .. }) => {
                    self.holders.insert(expr, holder);
                    outside_lists.extend(arguments.iter().map(|argument| argument.value));
                }
                (None, _) => {}
            }
        }
        while let Some(expr) = inside_lists.pop() {
            if !self.visited.insert(expr) {
                continue;
            }
            match self.facts.value(expr) {
                Some(value) => inside_lists.extend(parts_of(value)),
                None => {
                    self.holders.insert(expr, holder);
                }
            }
        }
    }
}

fn parts_of(value: &Value) -> &[ExprId] {
    match value {
        Value::List(parts) | Value::Joined(parts) | Value::Choice(parts) => parts,
        Value::Fallback(parts) => parts,
        Value::Spread(inner) => std::slice::from_ref(inner),
        _ => &[],
    }
}
