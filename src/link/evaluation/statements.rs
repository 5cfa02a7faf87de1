//! Tables of the statements that change a variable after it has been declared.
//!
//! Each is made once for a file, since searching its statements at every site takes quadratic time.

use rustc_hash::{FxHashMap, FxHashSet};

use super::operand::{FrameId, Operand};
use crate::facts::{DeclId, Expr, ExprId, SiteKind, Value};
use crate::resolve::Unit;

/// The methods that add their last argument to a list, be that one item or another list.
const LIST_METHODS: [&str; 3] = ["append", "extend", "insert"];
const RECORD_METHODS: [&str; 2] = ["update", "merge!"];

/// What the statements of a file add to the list or the record in one variable.
#[derive(Clone, Default)]
pub struct Additions {
    /// The calls such as `variable.append(item)`.
    pub list_calls: Vec<ExprId>,
    /// The calls such as `variable.update(other)`.
    pub record_calls: Vec<ExprId>,
    pub entries: Vec<WrittenEntry>,
}

/// `variable[key] = value`
#[derive(Clone, Copy)]
pub struct WrittenEntry {
    pub key: ExprId,
    pub value: ExprId,
}

/// What an assignment gives to a variable.
#[derive(Clone, Copy, PartialEq)]
pub enum Assigned {
    Value(ExprId),
    /// A chain of calls on the variable itself, as in `app = app.route(…)`.
    ChainOnItself,
}

pub fn additions_by_variable(unit: &Unit) -> FxHashMap<DeclId, Additions> {
    let facts = &unit.facts;
    let mut additions: FxHashMap<DeclId, Additions> = FxHashMap::default();
    for site in facts.sites.iter().filter(|site| site.kind == SiteKind::Call) {
        let method = facts.names.text(site.name);
        let adds_to_list = LIST_METHODS.contains(&method);
        if !adds_to_list && !RECORD_METHODS.contains(&method) {
            continue;
        }
        let Expr::Call { callee, .. } = *facts.expr(site.expr) else { continue };
        let Some((receiver, _)) = written(unit, callee).member_access() else { continue };
        for &variable in variables_named_by(receiver) {
            let added = additions.entry(variable).or_default();
            if adds_to_list {
                added.list_calls.push(site.expr);
            } else {
                added.record_calls.push(site.expr);
            }
        }
    }
    for write in &facts.values.writes {
        let Some(&Value::Subscript { base, key }) = facts.value(write.target) else { continue };
        for &variable in variables_named_by(written(unit, base)) {
            let entry = WrittenEntry { key, value: write.value };
            additions.entry(variable).or_default().entries.push(entry);
        }
    }
    additions
}

/// The calls in each chain whose result is assigned to the variable that it starts from.
pub fn calls_assigned_back(unit: &Unit) -> FxHashSet<ExprId> {
    let mut calls = FxHashSet::default();
    for write in &unit.facts.values.writes {
        let Expr::Local { decl, .. } = *unit.facts.expr(write.target) else { continue };
        let value = written(unit, write.value);
        if value.variable_at_start_of_chain().is_none_or(|start| start.id != decl) {
            continue;
        }
        calls.insert(write.value);
        for (receiver, _) in value.written_chain() {
            if let Operand::Written { expr, .. } = receiver {
                calls.insert(expr);
            }
        }
    }
    calls
}

fn written(unit: &Unit, expr: ExprId) -> Operand<'_> {
    Operand::Written { unit, expr, frame: FrameId::NONE }
}

fn variables_named_by(name: Operand<'_>) -> &[DeclId] {
    match name.expr() {
        Some(Expr::Local { decl, .. }) => std::slice::from_ref(decl),
        Some(Expr::Locals { decls, .. }) => decls,
        _ => &[],
    }
}
