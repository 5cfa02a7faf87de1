//! What is written among a call's arguments: where each label is, and which calls are there.

use rustc_hash::FxHashMap;

use crate::facts::{Expr, ExprId, Facts, Name, Site, SiteKind};

pub struct ArgumentSites<'a> {
    facts: &'a Facts,
    labels: FxHashMap<(ExprId, Name), &'a Site>,
    /// The position of each call's own site.
    calls: FxHashMap<ExprId, usize>,
}

impl<'a> ArgumentSites<'a> {
    pub fn of(facts: &'a Facts) -> Self {
        let mut sites = Self { facts, labels: FxHashMap::default(), calls: FxHashMap::default() };
        for (index, site) in facts.sites.iter().enumerate() {
            if site.kind == SiteKind::Call {
                sites.calls.insert(site.expr, index);
            } else if let Some(call) = labelled_call(facts, site) {
                sites.labels.insert((call, facts.names.name(site.name)), site);
            }
        }
        sites
    }

    pub fn label(&self, call: ExprId, name: &str) -> Option<&'a Site> {
        self.labels.get(&(call, Name::of(name))).copied()
    }

    /// The calls with one of these `names` anywhere among the arguments of `call`, even in an
    /// operand such as that of `Q(a=1) | Q(b=2)`. What another method is given is left out.
    ///
    /// A call gets its id before its arguments get theirs, and its site after theirs.
    pub fn calls_inside(&self, call: ExprId, names: &[String]) -> Vec<ExprId> {
        let end = self.calls.get(&call).copied().unwrap_or(0);
        let earlier = self.facts.sites[..end].iter().rev();
        let mut found = Vec::new();
        let mut other_method = None;
        for site in earlier.filter(|site| site.kind == SiteKind::Call) {
            if site.expr < call {
                break;
            }
            if other_method.is_some_and(|other| site.expr > other) {
                continue;
            }
            if names.iter().any(|name| name == self.facts.names.text(site.name)) {
                found.push(site.expr);
            } else if self.has_receiver(site.expr) {
                other_method = Some(site.expr);
            }
        }
        found
    }

    fn has_receiver(&self, call: ExprId) -> bool {
        let Expr::Call { callee, .. } = *self.facts.expr(call) else { return false };
        matches!(self.facts.expr(callee), Expr::Member { .. })
    }
}

/// The call in which a site is the label of an argument.
fn labelled_call(facts: &Facts, site: &Site) -> Option<ExprId> {
    if site.kind == SiteKind::Label {
        return Some(site.expr);
    }
    let Expr::Member { base, .. } = *facts.expr(site.expr) else { return None };
    let Expr::FieldOwner { call, .. } = *facts.expr(base) else { return None };
    Some(call)
}
