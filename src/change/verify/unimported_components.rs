//! Elements that still pass a prop or listen to an event that a Vue component has lost, where
//! nothing but their name ties them to it. Nuxt and `app.component` make components global.

use rustc_hash::FxHashSet;

use super::comparison::Comparison;
use super::problem::{Fault, Level, Problem, ProblemKind};
use crate::change::files::{FileChange, outline_of};
use crate::facts::{Expr, Facts, Label, Site, SiteKind, Symbol, SymbolKind};
use crate::text::paths::{extension_of, file_name};

const VUE_EXTENSION: &str = "vue";
/// What the prop that takes an event's listener starts with, as in `onSave`.
const LISTENER_PREFIX: &str = "on";

/// A component, and the props and events that its file no longer has.
struct Loss<'c> {
    path: &'c str,
    /// The file's name, in the form that `plain_name` gives.
    component: String,
    fields: Vec<&'c Symbol>,
}

pub fn find(comparison: &Comparison) -> Vec<Problem> {
    let losses: Vec<Loss> = comparison.change.files.iter().filter_map(Loss::of).collect();
    if losses.is_empty() {
        return Vec::new();
    }
    let after = comparison.after;
    let mut problems = Vec::new();
    for path in after.paths().filter(|path| extension_of(path) == VUE_EXTENSION) {
        let Some(unit) = after.unit(path) else { continue };
        let facts = &unit.facts;
        for element in facts.sites.iter().filter(|site| site.kind == SiteKind::Element) {
            let tag = facts.names.text(element.name);
            let component = plain_name(tag);
            for loss in losses.iter().filter(|loss| loss.component == component) {
                if let Some(field) = loss.field_used_by(element, facts)
                    && !after.declares(path, tag)
                {
                    let Symbol { name, qualified_name, .. } = field;
                    let message = format!("<{tag}> still has `{name}`, which {} lost", loss.path);
                    let fault = Fault::new(Level::Check, qualified_name, message);
                    problems.push(fault.at(ProblemKind::Leftover, path, element.line));
                }
            }
        }
    }
    problems
}

impl<'c> Loss<'c> {
    fn of(file: &'c FileChange) -> Option<Self> {
        let new = file.new.as_ref()?;
        if extension_of(&new.path) != VUE_EXTENSION || file.is_of_unknown_size() {
            return None;
        }
        let kept_names: FxHashSet<&str> =
            outline_of(Some(new)).iter().map(|symbol| symbol.qualified_name.as_str()).collect();
        let is_lost = |symbol: &&Symbol| {
            is_prop_or_event(symbol) && !kept_names.contains(symbol.qualified_name.as_str())
        };
        let fields: Vec<&Symbol> = outline_of(file.old.as_ref()).iter().filter(is_lost).collect();
        let component = plain_name(file_name(&new.path).split('.').next()?);
        if fields.is_empty() { None } else { Some(Self { path: &new.path, component, fields }) }
    }

    fn field_used_by(&self, element: &Site, facts: &Facts) -> Option<&'c Symbol> {
        let Expr::ExpectedObject { keys, .. } = facts.expr(element.expr) else { return None };
        let mut passed_names = FxHashSet::default();
        for key in keys {
            if let Label::Named(name) = key.label {
                passed_names.insert(plain_name(facts.names.text(name)));
            }
        }
        self.fields.iter().copied().find(|field| {
            let name = plain_name(&field.name);
            passed_names.contains(&name)
                || passed_names.contains(&format!("{LISTENER_PREFIX}{name}"))
        })
    }
}

/// Whether a symbol is a field of something with a name such as `props`, `RowProps` or `emits`.
fn is_prop_or_event(symbol: &Symbol) -> bool {
    let Some((owner, _)) = symbol.qualified_name.split_once('.') else { return false };
    let owner = owner.to_lowercase();
    symbol.kind == SymbolKind::Field && (owner.ends_with("props") || owner.ends_with("emits"))
}

/// A name without what tells `max-size` from `maxSize`.
fn plain_name(name: &str) -> String {
    name.replace('-', "").to_lowercase()
}
