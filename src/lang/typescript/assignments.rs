//! Assignments. In JavaScript, many of them declare something: an export, a field, a method on a
//! prototype, or a property of a function.

use super::doc_comments::DocComment;
use super::member_names::{DEFAULT_EXPORT, MODULE_VALUE};
use super::nodes::{is_function_expression, is_path, property_name, without_parentheses};
use super::patterns::PatternBinding;
use super::state::{Definition, MemberOwner, TypeScript};
use crate::facts::{Binding, DeclId, DeclKind, Expr, ExprId, Flags, ScopeId, Spaces, SymbolKind};
use crate::lang::control::{ControlFlowLowering, ExpressionLowering};
use crate::lang::symbols::{DefinedName, Lowering};
use crate::lang::syntax::Node;

impl TypeScript {
    /// `left = right`
    pub(super) fn lower_assignment(&mut self, node: Node, doc: DocComment) -> ExprId {
        let Some(left) = node.field("left") else { return ExprId::UNKNOWN };
        let Some(right) = node.field("right") else { return ExprId::UNKNOWN };
        if let Some(decl) = self.lower_declaring_assignment(node, left, right, doc) {
            return self.builder.add_expr(Expr::Declared(decl));
        }
        if matches!(left.kind(), "object_pattern" | "array_pattern") {
            let value = self.expression(right);
            self.lower_pattern(left, value, PatternBinding::Assign);
            return value;
        }
        let target = self.expression(left);
        let value = self.expression_expecting(right, target);
        self.builder.note_assignment(target, value);
        if left.is("identifier") {
            self.builder.assign(left.text(), value);
        } else {
            self.builder.add_write(target, value, left.line());
        }
        value
    }

    /// `total += price` or `cache ??= new Map()`
    pub(super) fn lower_augmented_assignment(&mut self, node: Node) -> ExprId {
        let left = node.field("left");
        let old_value = self.optional_expression(left);
        let right = node.field("right");
        let operand = self.optional_expression_expecting(right, old_value);
        if let Some(name) = left.filter(|left| left.is("identifier")) {
            let is_count = right.is_some_and(|right| right.is("number"));
            match node.field_text("operator") {
                "??=" | "||=" => {
                    let new_value = self.either(old_value, operand);
                    self.builder.assign(name.text(), new_value);
                }
                "+=" if !is_count => self.add_to_variable(name.text(), old_value, operand),
                _ => {}
            }
        }
        self.builder.first_known(old_value, operand)
    }

    /// Lowers `object.name = value` as a declaration. Returns `None` if it declares nothing.
    fn lower_declaring_assignment(
        &mut self,
        node: Node,
        left: Node,
        value: Node,
        doc: DocComment,
    ) -> Option<DeclId> {
        let object = left.field("object")?;
        let name = property_name(left.field("property")?);
        let mut definition = Definition { name, node, doc };
        let exports = self.builder.facts().exports;
        if self.is_exports_object(left) {
            definition.name.text = MODULE_VALUE;
            Some(self.declare_assigned_member(exports, definition, value))
        } else if self.is_exports_object(object) {
            Some(self.declare_assigned_member(exports, definition, value))
        } else if object.is("this") {
            self.declare_field_of_receiver(definition, value)
        } else {
            self.declare_property_of_name(object, definition, value)
        }
    }

    /// `this.name = value`
    fn declare_field_of_receiver(&mut self, definition: Definition, value: Node) -> Option<DeclId> {
        if self.receiver.is_component {
            return None;
        }
        let owner = match self.receiver.owner {
            Some(owner) => owner,
            None => self.shape_of(self.receiver.function?)?,
        };
        // TypeScript declares its fields in the body of the class.
        if self.has_type_syntax() {
            return None;
        }
        Some(self.declare_property(owner, definition, value, Flags::empty()))
    }

    /// `Cart.name = value`, `Cart.prototype.name = value` or `Cart.prototype = { … }`
    fn declare_property_of_name(
        &mut self,
        object: Node,
        definition: Definition,
        value: Node,
    ) -> Option<DeclId> {
        let is_on_prototype = object.field_text("property") == "prototype";
        let holder_name = if is_on_prototype { object.field("object")? } else { object };
        if !holder_name.is("identifier") {
            return None;
        }
        let holder = self.builder.visible_decl(holder_name.text())?;
        if !self.can_gain_property(holder, value) {
            return None;
        }
        let owner = self.shape_of(holder)?;
        self.expression(holder_name);

        if definition.name.text == "prototype" && value.is("object") {
            self.with_owner(owner.symbol, |this| this.lower_members(value, owner, ExprId::UNKNOWN));
            return Some(owner.decl);
        }
        let holder_kind = &self.builder.facts().decl(holder).kind;
        let is_on_instance = is_on_prototype || matches!(holder_kind, DeclKind::Variable { .. });
        let flags = if is_on_instance { Flags::empty() } else { Flags::STATIC };
        Some(self.declare_property(owner, definition, value, flags))
    }

    /// Whether assigning `value` to a property of `holder` declares that property.
    fn can_gain_property(&self, holder: DeclId, value: Node) -> bool {
        match self.builder.facts().decl(holder).kind {
            DeclKind::Function(_) => true,
            // TypeScript lets only functions gain properties.
            _ if self.has_type_syntax() => false,
            DeclKind::Class(_) => true,
            // A variable that has no shape yet gains one only when it is given a new function.
            DeclKind::Variable { .. } => {
                self.shapes.contains_key(&holder)
                    || is_function_expression(without_parentheses(value))
            }
            _ => false,
        }
    }

    fn declare_property(
        &mut self,
        owner: MemberOwner,
        definition: Definition,
        value: Node,
        flags: Flags,
    ) -> DeclId {
        let declare = |this: &mut Self| {
            let outer_receiver = this.receiver;
            let method_receiver = this.receiver_in(owner, flags);
            if is_function_expression(without_parentheses(value)) {
                this.receiver = method_receiver;
            }
            let decl = this.declare_assigned_member(owner.members, definition, value);
            this.receiver = outer_receiver;
            this.builder.decl_mut(decl).flags |= flags;
            decl
        };
        // The symbol is named after its owner, but stays a child of the code that assigns it.
        let Some(owner_symbol) = owner.symbol else { return declare(self) };
        let prefix = self.builder.symbol_mut(owner_symbol).qualified_name.clone();
        self.with_name_prefix(prefix, declare)
    }

    /// The class that holds the properties of a class, function or variable. It is made when it is
    /// first needed. A parameter has none, since its value comes from elsewhere.
    fn shape_of(&mut self, holder: DeclId) -> Option<MemberOwner> {
        if let Some(&shape) = self.shapes.get(&holder) {
            return Some(shape);
        }
        let holder_decl = self.builder.facts().decl(holder);
        let symbol = holder_decl.symbol;
        if let DeclKind::Class(class) = &holder_decl.kind {
            return Some(MemberOwner { decl: holder, members: class.members, symbol });
        }
        if holder_decl.flags.contains(Flags::PARAMETER) {
            return None;
        }

        let shape = MemberOwner { symbol, ..self.add_anonymous_class() };
        self.shapes.insert(holder, shape);
        let instance = self.instance_of(shape);
        if let DeclKind::Variable { declared, value } = self.builder.facts().decl(holder).kind {
            let value = self.builder.intersection(vec![instance, value]);
            self.builder.decl_mut(holder).kind = DeclKind::Variable { declared, value };
        } else if let DeclKind::Function(function) = &mut self.builder.decl_mut(holder).kind {
            function.shape = Some(shape.decl);
        }
        Some(shape)
    }

    /// Declares the member that `name = value` makes in `scope`, which holds the file's exports or
    /// an object's members.
    pub(super) fn declare_assigned_member(
        &mut self,
        scope: ScopeId,
        definition: Definition,
        value: Node,
    ) -> DeclId {
        let is_export = scope == self.builder.facts().exports;
        let inner = without_parentheses(value);
        let decl = if is_function_expression(inner) {
            let kind = if is_export { SymbolKind::Function } else { SymbolKind::Method };
            let named = Definition { name: symbol_name(definition.name, inner), ..definition };
            self.lower_named_function(inner, named, kind, ExprId::UNKNOWN)
        } else if inner.is("class") {
            self.lower_class(inner, Some(symbol_name(definition.name, inner)), definition.doc)
        } else if is_export && let Some(target) = self.lower_exported_path(value) {
            self.add_link_decl(definition.name.text, target)
        } else {
            self.lower_assigned_value(scope, definition, value)
        };
        self.builder.decl_mut(decl).name = self.builder.intern(definition.name.text);
        self.builder.bind(scope, decl, Binding::Member);
        decl
    }

    /// Lowers a member that is neither a function nor a class. Its first assignment is its symbol.
    fn lower_assigned_value(
        &mut self,
        scope: ScopeId,
        definition: Definition,
        value: Node,
    ) -> DeclId {
        let name = definition.name.text;
        let is_export = scope == self.builder.facts().exports;
        let is_first_assignment = self.builder.decls_bound_in(scope, name).next().is_none();
        let mut symbol = None;
        if is_first_assignment && name != MODULE_VALUE {
            let kind = if is_export { SymbolKind::Variable } else { SymbolKind::Field };
            symbol = Some(self.add_symbol(definition, kind, None));
        }
        // The calls in a field's value belong to the function that assigns it.
        let value_owner = if is_export { symbol } else { None };
        let decl =
            self.lower_variable(name, value_owner, definition.node, Some(value), definition.doc);
        self.builder.decl_mut(decl).symbol = symbol;
        decl
    }

    /// Lowers an exported value that is only another name for something, such as `cart.total` or
    /// `require("./cart")`. Returns `None` for any other value.
    fn lower_exported_path(&mut self, value: Node) -> Option<ExprId> {
        if matches!(value.kind(), "identifier" | "member_expression") && is_path(value) {
            Some(self.lower_reference(value, Spaces::VALUE_OR_TYPE))
        } else {
            self.lower_require_path(value)
        }
    }
}

/// The name of the symbol for a function or class `value` that is assigned to `member`.
/// A module's value and its default export are known by the name of `value`, if that has one.
fn symbol_name<'t>(member: DefinedName<'t>, value: Node<'t>) -> DefinedName<'t> {
    match (member.text, value.field("name")) {
        (MODULE_VALUE | DEFAULT_EXPORT, Some(value_name)) => value_name.into(),
        (MODULE_VALUE, None) => DefinedName { text: "exports", ..member },
        _ => member,
    }
}
