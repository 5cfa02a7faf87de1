//! Python's assignments, and the variables and fields that they declare.

use super::keys::has_keys;
use super::lowering::{ANY_SPACE, OuterScope, Python};
use crate::facts::{Binding, DeclKind, Expr, ExprId, Flags, ScopeKind, SymbolId, SymbolKind};
use crate::lang::control::ControlFlowLowering;
use crate::lang::symbols::{Lowering, variable_kind};
use crate::lang::syntax::Node;

impl Python {
    /// `target: Type = value` or `target += value`. Returns the value.
    pub(super) fn assignment(&mut self, node: Node) -> ExprId {
        let Some(target) = node.field("left") else { return ExprId::UNKNOWN };
        if target.text() == "__all__" {
            self.record_exported_names(node);
        }
        if let Some(value) = node.field("right") {
            self.repeat_names_in_assignment(target, value);
        }
        if node.is("augmented_assignment") {
            let old_value = self.expression(target);
            let right = node.field("right");
            let operand = self.optional_expression(right);
            let adds_text_or_items = right.is_some_and(|right| {
                !right.is("integer") && target.text_until(right).contains("+=")
            });
            if target.is("identifier") && adds_text_or_items {
                self.add_to_variable(target.text(), old_value, operand);
            }
            return operand;
        }
        let symbol =
            if target.is("identifier") { self.define_variable_symbol(target, node) } else { None };
        self.with_owner(symbol, |this| this.plain_assignment(node, target, symbol))
    }

    fn plain_assignment(&mut self, node: Node, target: Node, symbol: Option<SymbolId>) -> ExprId {
        let annotation = node.field("type");
        let right = node.field("right");
        self.type_metadata.clear();
        if let Some(right) = right
            && target.is("identifier")
            && let Some(kind) = self.assigned_type(target.text(), annotation, right)
        {
            let decl = self.bind_name(target.text(), kind);
            self.builder.decl_mut(decl).symbol = symbol;
            let metadata = std::mem::take(&mut self.type_metadata);
            self.annotate(decl, &metadata);
            return ExprId::UNKNOWN;
        }

        let expected = annotation.map_or(ExprId::UNKNOWN, |annotation| self.annotation(annotation));
        let metadata = std::mem::take(&mut self.type_metadata);
        let declared = if expected == ExprId::UNKNOWN { None } else { Some(expected) };
        let value = match right {
            // The target's own type says which keys the value has.
            Some(right) if target.is("subscript") && has_keys(right) => {
                let expected = self.expression(target);
                let value = self.expression_expecting(right, expected);
                self.builder.add_write(expected, value, target.line());
                return value;
            }
            Some(right) => self.expression_expecting(right, expected),
            None => ExprId::UNKNOWN,
        };
        match target.kind() {
            "identifier" => self.bind_variable(target.text(), declared, value, symbol),
            "attribute" => self.bind_attribute(target, declared, value, node),
            _ => self.bind_target(target, value),
        }
        if !metadata.is_empty()
            && let Some(decl) = self.builder.visible_decl(target.text())
        {
            self.annotate(decl, &metadata);
        }
        value
    }

    /// Binds the names in the target of an assignment, a `for` or a `with`.
    pub(super) fn bind_target(&mut self, target: Node, value: ExprId) {
        match target.kind() {
            "identifier" => {
                let symbol = self.define_variable_symbol(target, target);
                self.bind_variable(target.text(), None, value, symbol);
            }
            "attribute" => self.bind_attribute(target, None, value, target),
            "as_pattern_target" | "parenthesized_expression" => {
                for inner in target.children() {
                    self.bind_target(inner, value);
                }
            }
            "pattern_list" | "tuple_pattern" | "list_pattern" | "tuple" | "list"
            | "expression_list" => self.bind_unpacked(target, value),
            "list_splat_pattern" | "list_splat" => {
                let list = self.builder.builtin("list", &[value]);
                for inner in target.children() {
                    self.bind_target(inner, list);
                }
            }
            _ => self.write_to(target, value),
        }
    }

    /// Lowers a target that declares nothing, such as `settings.DEBUG` or `config["KEY"]`.
    fn write_to(&mut self, target: Node, value: ExprId) {
        let place = self.expression(target);
        self.builder.add_write(place, value, target.line());
    }

    /// Like `bind_target`, but a single name defines no symbol, as befits a loop's variable.
    pub(super) fn bind_local_target(&mut self, target: Node, value: ExprId) {
        if target.is("identifier") {
            self.bind_variable(target.text(), None, value, None);
        } else {
            self.bind_target(target, value);
        }
    }

    /// `first, *rest = value`. Positions are not known from the star on.
    fn bind_unpacked(&mut self, targets: Node, value: ExprId) {
        let element = self.element_of(value);
        let mut has_seen_star = false;
        for (index, target) in targets.children().enumerate() {
            has_seen_star |= target.is("list_splat_pattern");
            let item = if has_seen_star {
                element
            } else {
                self.builder.tuple_element(value, index, element)
            };
            self.bind_target(target, item);
        }
    }

    /// The first assignment to a name in a module or a class defines a symbol.
    fn define_variable_symbol(&mut self, name: Node, definition: Node) -> Option<SymbolId> {
        let kind = match self.builder.scope_kind() {
            ScopeKind::Module if name.text() != "__all__" => variable_kind(name.text()),
            ScopeKind::Members => SymbolKind::Field,
            _ => return None,
        };
        if self.builder.decls_bound_in(self.builder.scope, name.text()).next().is_some() {
            return None;
        }
        Some(self.define(name.into(), kind, definition, None, None))
    }

    pub(super) fn bind_variable(
        &mut self,
        name: &str,
        declared: Option<ExprId>,
        mut value: ExprId,
        symbol: Option<SymbolId>,
    ) {
        if self.is_declared_outer(name, OuterScope::Nonlocal) {
            self.builder.assign(name, value);
            return;
        }
        // An enum's member is an instance of the enum, whatever value is written.
        let is_only_annotated = value == ExprId::UNKNOWN && declared.is_some();
        if let Some(class) = self.class_being_defined()
            && class.is_enum
            && !name.starts_with('_')
            && !is_only_annotated
        {
            let enum_class = self.builder.add_expr(Expr::Declared(class.decl));
            let member = self.builder.instance(enum_class);
            value = self.builder.retyped(member, value);
        }
        let decl = self.bind_name(name, DeclKind::Variable { declared, value });
        self.builder.decl_mut(decl).symbol = symbol;
    }

    /// `self.name = value` declares a field. On any other object, the attribute is only a use.
    fn bind_attribute(
        &mut self,
        target: Node,
        declared: Option<ExprId>,
        value: ExprId,
        definition: Node,
    ) {
        let is_on_receiver = self.receiver_name.as_deref() == Some(target.field_text("object"));
        let (class, name) = match (self.class, target.field("attribute")) {
            (Some(class), Some(name)) if is_on_receiver => (class, name),
            _ => return self.write_to(target, value),
        };
        let kind = DeclKind::Variable { declared, value };
        let decl = self.builder.add_decl(name.text(), ANY_SPACE, kind);
        self.builder.decl_mut(decl).flags |= Flags::SET_BY_METHOD;
        let is_first = self.builder.decls_bound_in(class.members, name.text()).next().is_none();
        if is_first {
            let symbol = self.with_owner(Some(class.symbol), |this| {
                this.define(name.into(), SymbolKind::Field, definition, None, None)
            });
            self.builder.decl_mut(decl).symbol = Some(symbol);
        } else {
            self.expression(target);
        }
        self.builder.bind(class.members, decl, Binding::Member);
    }

    /// `(name := value)`, which binds outside any comprehension that it stands in.
    pub(super) fn named_expression(&mut self, node: Node) -> ExprId {
        let value = self.optional_expression(node.field("value"));
        let scope = self.builder.enclosing_scope(|kind| kind != ScopeKind::Block);
        let kind = DeclKind::Variable { declared: None, value };
        let decl = self.builder.add_decl(node.field_text("name"), ANY_SPACE, kind);
        self.builder.bind(scope, decl, Binding::Flowing);
        value
    }
}
