//! Lists of items and statements, and the simplest items: constants and type aliases.

use super::attributes::Attributes;
use super::lowering::Rust;
use crate::facts::{DeclKind, ExprId, Flags, ScopeKind, Spaces, SymbolKind};
use crate::lang::control::ExpressionLowering;
use crate::lang::symbols::Lowering;
use crate::lang::syntax::Node;

impl Rust {
    /// Lowers the items and statements in `parent`, and returns the value of its last expression.
    pub(super) fn statements(&mut self, parent: Node, expected: ExprId) -> ExprId {
        let last = parent.children().last();
        let mut last_value = ExprId::NULL;
        for node in parent.children() {
            if matches!(node.kind(), "attribute_item" | "inner_attribute_item" | "label") {
                continue;
            }
            let attributes = Attributes::before(node);
            let outer_defaults = self.builder.decl_defaults;
            if attributes.is_inactive {
                self.builder.decl_defaults.flags |= Flags::INACTIVE;
            }
            let expected = if Some(node) == last { expected } else { ExprId::UNKNOWN };
            let value = self.statement(node, &attributes, expected);
            // Of two last expressions under opposite conditions, the active one counts.
            if !attributes.is_inactive {
                last_value = value;
            }
            self.builder.decl_defaults = outer_defaults;
        }
        last_value
    }

    fn statement(&mut self, node: Node, attributes: &Attributes, expected: ExprId) -> ExprId {
        match node.kind() {
            "function_item" | "function_signature_item" => self.function_item(node, attributes),
            "struct_item" | "union_item" | "enum_item" => self.data_type(node, attributes),
            "trait_item" => self.trait_item(node, attributes),
            "impl_item" => self.impl_item(node),
            "const_item" | "static_item" => self.constant_item(node, attributes, None),
            "type_item" | "associated_type" => self.type_item(node, attributes),
            "mod_item" => self.mod_item(node, attributes),
            "use_declaration" => self.use_declaration(node),
            "extern_crate_declaration" => self.extern_crate(node),
            "macro_definition" => self.macro_definition(node, attributes),
            "foreign_mod_item" => {
                if let Some(body) = node.field("body") {
                    self.statements(body, expected);
                }
            }
            "let_declaration" => self.let_declaration(node),
            "expression_statement" => return self.expression_statement(node, expected),
            _ => return self.expression_expecting(node, expected),
        }
        ExprId::NULL
    }

    /// An `if` or a `match` is such a statement even without a semicolon, and then has a value.
    fn expression_statement(&mut self, node: Node, expected: ExprId) -> ExprId {
        let Some(expression) = node.first_child() else { return ExprId::NULL };
        let value = self.expression_expecting(expression, expected);
        if node.text().ends_with(';') { ExprId::NULL } else { value }
    }

    /// A `const` or a `static`. A macro around it may put its type inside a `wrapper` of the stub.
    pub(super) fn constant_item(
        &mut self,
        node: Node,
        attributes: &Attributes,
        wrapper: Option<&str>,
    ) {
        let kind = if node.is("const_item") { SymbolKind::Constant } else { SymbolKind::Variable };
        let name = node.field_text("name");
        let symbol =
            if name == "_" { None } else { self.define_item(node, kind, None, attributes) };

        // An item inside the value is not a member of the `impl` around the constant.
        let container = self.container.take();
        let (mut declared, value) = self.with_owner(symbol, |this| {
            let declared = this.optional_annotation(node.field("type"));
            (declared, this.optional_expression_expecting(node.field("value"), declared))
        });
        self.container = container;
        if let Some(wrapper) = wrapper {
            declared = self.builder.builtin(wrapper, &[declared]);
        }

        // The declared type is all that the resolver may see.
        let value = self.builder.retyped(ExprId::UNKNOWN, value);
        let variable = DeclKind::Variable { declared: Some(declared), value };
        let decl = self.builder.add_decl(name, Spaces::VALUE, variable);
        self.builder.decl_mut(decl).flags |= Flags::STATIC;
        self.bind_item(decl, node, symbol);
    }

    /// `type Name<T> = Target;`, or in a trait `type Name: Bound;`
    fn type_item(&mut self, node: Node, attributes: &Attributes) {
        let symbol = self.define_item(node, SymbolKind::Type, None, attributes);
        self.builder.open_scope(ScopeKind::Block);
        let kind = self.with_owner(symbol, |this| {
            let generics = this.generics(node);
            if this.is_in_trait() {
                DeclKind::Generic { bounds: this.bounds(node.field("bounds")), default: None }
            } else {
                DeclKind::Alias { generics, target: this.optional_annotation(node.field("type")) }
            }
        });
        self.builder.close_scope();
        let decl = self.builder.add_decl(node.field_text("name"), Spaces::TYPE, kind);
        self.bind_item(decl, node, symbol);
    }
}
