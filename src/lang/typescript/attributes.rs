//! An element of JSX, Vue or Svelte as the rules of frameworks see it: a call whose named
//! arguments are its attributes.

use super::state::TypeScript;
use crate::facts::{Argument, Expr, ExprId, SiteKind};
use crate::lang::symbols::DefinedName;

impl TypeScript {
    /// Adds the site of an element, unless it has no attributes. `component` is unknown for a tag
    /// that the file does not name.
    pub(super) fn add_markup(
        &mut self,
        tag: DefinedName,
        component: ExprId,
        attributes: Vec<Argument>,
    ) -> Option<ExprId> {
        if attributes.is_empty() {
            return None;
        }
        let builder = &mut self.builder;
        if component == ExprId::UNKNOWN {
            return Some(builder.add_rule_call(SiteKind::Markup, tag.text, attributes, tag.line));
        }
        let arguments = attributes.into();
        let call = builder.add_expr(Expr::Call { callee: component, arguments, constructs: false });
        builder.add_site(SiteKind::Markup, call, tag.text, tag.line);
        Some(call)
    }
}

/// Whether an attribute may name something. The others are most of all markup, and are not kept.
pub fn is_read_by_rules(attribute: &str) -> bool {
    !matches!(attribute, "class" | "className" | "style" | "key" | "ref" | "d")
        && !attribute.starts_with("aria-")
}
