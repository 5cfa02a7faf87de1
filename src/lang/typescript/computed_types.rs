//! The types that are computed from other types: `T[K]`, conditional types and mapped types.

use super::member_names::INDEX_SIGNATURE;
use super::state::TypeScript;
use crate::facts::{
    Binding, Conditional, DeclId, DeclKind, Expr, ExprId, Mapping, Optionality, ScopeKind, Spaces,
};
use crate::lang::syntax::Node;

impl TypeScript {
    /// `Cart["items"]` or `Shapes[Kind]`
    pub(super) fn lower_lookup_type(&mut self, node: Node) -> ExprId {
        let mut children = node.children();
        let object = self.lower_optional_type(children.next());
        let key = self.lower_optional_type(children.next());
        self.indexed(object, key)
    }

    pub(super) fn indexed(&mut self, object: ExprId, key: ExprId) -> ExprId {
        self.builder.add_expr_unless_unknown(object, Expr::Indexed { object, key })
    }

    /// `List[number]`. Unlike `element_of`, it waits until a generic list is known.
    pub(super) fn item_of_list_type(&mut self, list: ExprId) -> ExprId {
        let number = self.builder.builtin("Number", &[]);
        self.indexed(list, number)
    }

    /// `Checked extends Pattern ? Then : Otherwise`
    pub(super) fn lower_conditional_type(&mut self, node: Node) -> ExprId {
        let scope = self.builder.scope;
        let checked = self.lower_optional_type(node.field("left"));

        // The names that `infer` declares are seen in the pattern and in the first branch.
        self.builder.open_scope(ScopeKind::Block);
        let mut inferred = Vec::new();
        let mut pattern = ExprId::UNKNOWN;
        if let Some(right) = node.field("right") {
            self.declare_inferred_types(right, &mut inferred);
            pattern = self.lower_pattern_type(right);
        }
        let then = self.lower_optional_type(node.field("consequence"));
        self.builder.close_scope();

        let otherwise = self.lower_optional_type(node.field("alternative"));
        let inferred = inferred.into();
        let conditional = Conditional { scope, checked, pattern, inferred, then, otherwise };
        self.builder.add_expr(Expr::Conditional(Box::new(conditional)))
    }

    /// As a pattern, `object` tells objects from primitives. Elsewhere it says nothing of a value.
    fn lower_pattern_type(&mut self, node: Node) -> ExprId {
        if node.text() == "object" {
            return self.builder.builtin("__Object", &[]);
        }
        self.lower_type(node)
    }

    /// Declares the name of each `infer Item extends Bound` in a pattern.
    fn declare_inferred_types(&mut self, node: Node, inferred: &mut Vec<DeclId>) {
        if !node.is("infer_type") {
            // A nested conditional type declares the names in its own pattern.
            let is_nested = node.is("conditional_type");
            for child in node.children().filter(|child| !is_nested || child.field_name() != "right")
            {
                self.declare_inferred_types(child, inferred);
            }
            return;
        }
        let mut children = node.children();
        let Some(name) = children.next().map(Node::text) else { return };
        if self.builder.decls_bound_in(self.builder.scope, name).next().is_some() {
            return;
        }
        let bounds = children.map(|bound| self.lower_type(bound)).collect();
        let kind = DeclKind::Generic { bounds, default: None };
        inferred.push(self.builder.declare(name, Spaces::TYPE, Binding::Hoisted, kind));
    }

    /// `infer Item`, whose name the conditional type around it has declared.
    pub(super) fn lower_infer_type(&mut self, node: Node) -> ExprId {
        let name = self.use_name(node.first_child().map_or("", Node::text), Spaces::TYPE);
        self.builder.instance(name)
    }

    /// `{ [Key in Keys as NewKey]?: Value }`. Returns `None` for any other type.
    pub(super) fn lower_mapped_type(&mut self, node: Node) -> Option<ExprId> {
        let signature = node.child_of_kind("index_signature")?;
        let clause = signature.child_of_kind("mapped_type_clause")?;
        let scope = self.builder.scope;
        let keys = self.lower_optional_type(clause.field("type"));

        self.builder.open_scope(ScopeKind::Block);
        let kind = DeclKind::Generic { bounds: vec![keys], default: None };
        let name = clause.field_text("name");
        let key = self.builder.declare(name, Spaces::TYPE, Binding::Hoisted, kind);
        let renamed = clause.field("alias").map(|alias| self.lower_type(alias));
        let annotation = signature.field("type");
        let declared = self.lower_optional_type(annotation);
        let value = self.add_variable_decl(INDEX_SIGNATURE, Some(declared), ExprId::UNKNOWN);
        self.builder.close_scope();

        let optionality = match annotation.map(Node::kind) {
            Some("opting_type_annotation" | "adding_type_annotation") => Optionality::Added,
            Some("omitting_type_annotation") => Optionality::Removed,
            _ => Optionality::Kept,
        };
        let mapping = Mapping { scope, key, keys, renamed, value, optionality };
        Some(self.builder.add_expr(Expr::Mapped(Box::new(mapping))))
    }
}
