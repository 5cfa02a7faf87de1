//! The strings that name a field of a `TypedDict`: in subscripts, in literals, and given to `get`.

use super::lowering::Python;
use super::nodes::plain_string;
use crate::facts::{Expr, ExprId, Spaces};
use crate::lang::syntax::Node;

/// The methods of a dictionary that take a key first, and return its value.
const KEY_METHODS: [&str; 3] = ["get", "pop", "setdefault"];

impl Python {
    /// Records a use of the field that `key` names if `dictionary` has fields, and returns it.
    pub(super) fn keyed_field(&mut self, dictionary: ExprId, key: Node) -> ExprId {
        let Some(name) = field_name(key) else { return ExprId::UNKNOWN };
        if dictionary == ExprId::UNKNOWN {
            return ExprId::UNKNOWN;
        }
        let owner = self.builder.add_expr(Expr::Keyed(dictionary));
        self.builder.add_member_site(owner, name, Spaces::VALUE, key.line())
    }

    /// The field that a call such as `order.get("total")` reads.
    pub(super) fn field_read_by_call(&mut self, callee: ExprId, arguments: &[Node]) -> ExprId {
        let facts = self.builder.facts();
        match (facts.expr(callee), arguments.first()) {
            (&Expr::Member { base, name, .. }, Some(&key))
                if KEY_METHODS.contains(&facts.names.text(name)) =>
            {
                self.keyed_field(base, key)
            }
            _ => ExprId::UNKNOWN,
        }
    }
}

/// Whether a value is written with keys that the type expected of it may declare.
pub fn has_keys(value: Node) -> bool {
    match value.kind() {
        "dictionary" | "dictionary_comprehension" => true,
        "list" | "parenthesized_expression" | "conditional_expression" => {
            value.children().any(has_keys)
        }
        "list_comprehension" => value.field("body").is_some_and(has_keys),
        _ => false,
    }
}

/// The text of a string that could be the name of a field.
fn field_name<'t>(key: Node<'t>) -> Option<&'t str> {
    let text = plain_string(key)?;
    let is_word = text.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    if is_word && !text.is_empty() { Some(text) } else { None }
}
