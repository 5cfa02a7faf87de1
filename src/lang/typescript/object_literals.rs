//! The entries of object literals. A key is a use of the expected type's member, and in a literal
//! that is kept, it also declares a member.

use super::doc_comments::DocComment;
use super::kept_objects::Holder;
use super::members::Member;
use super::nodes::{
    is_function_expression, is_path, key_of_entry, property_name, uses_expected_type,
    without_parentheses,
};
use super::state::{Definition, MemberOwner, TypeScript};
use crate::facts::{
    Argument, DeclId, DeclKind, Entry, Expr, ExprId, Flags, Label, NameAddress, Spaces, SymbolId,
    SymbolKind,
};
use crate::lang::control::ExpressionLowering;
use crate::lang::symbols::{DefinedName, Lowering};
use crate::lang::syntax::Node;

pub struct LoweredObject {
    /// The class that holds its members.
    pub shape: MemberOwner,
    pub value: ExprId,
}

impl TypeScript {
    /// Lowers an object literal. `symbol` is the variable that holds it, if there is one.
    pub(super) fn lower_object(
        &mut self,
        node: Node,
        expected: ExprId,
        symbol: Option<SymbolId>,
    ) -> LoweredObject {
        let owner = MemberOwner { symbol, ..self.add_anonymous_class() };
        let expected = self.expected_of_object(node, expected);
        let is_vue_options =
            self.vue_options().is_some_and(|options| options.start == node.byte_range().start);
        if is_vue_options {
            self.kept_objects.forget(node);
        }
        let entries = self.lower_members(node, owner, expected);
        if is_vue_options {
            self.apply_vue_options(node, owner);
        }
        let typed = self.instance_of(owner);
        LoweredObject { shape: owner, value: self.builder.record(typed, entries) }
    }

    /// What is left of the type `expected`, given the keys that `object` has.
    fn expected_of_object(&mut self, object: Node, expected: ExprId) -> ExprId {
        if expected == ExprId::UNKNOWN {
            return ExprId::UNKNOWN;
        }
        let keys = object.children().map(|entry| self.describe_key(entry)).collect();
        self.builder.add_expr(Expr::ExpectedObject { expected, keys })
    }

    fn describe_key(&mut self, entry: Node) -> Argument {
        let key = key_of_entry(entry);
        if matches!(key.kind(), "spread_element" | "computed_property_name") {
            return Argument::ANY;
        }
        let name = self.builder.intern(property_name(key).text);
        let constant = entry.field("value").and_then(|value| self.lower_constant(value));
        Argument { label: Label::Named(name), value: constant.unwrap_or(ExprId::UNKNOWN) }
    }

    /// `...source`. The object has the members of each source, and those of the last one win.
    pub(super) fn lower_object_spread(&mut self, member: Member) -> Option<Entry> {
        let source = member.node.first_child()?;
        if let Some(holder) = member.holder {
            self.kept_objects.keep(source, holder);
        }
        let source = self.expression_expecting(source, member.expected_object);
        self.edit_class(member.owner, |class| class.bases.insert(0, source));
        Some(self.builder.spread_entry(source))
    }

    /// `key: value`, or just `key`.
    pub(super) fn lower_object_property(&mut self, member: Member) -> Entry {
        let Member { node, doc, owner, expected_object, .. } = member;
        let key_node = key_of_entry(node);
        let name = property_name(key_node);
        let key = if has_computed_key(node) {
            self.optional_expression(key_node.first_child())
        } else {
            self.builder.text(name.text, name.line)
        };
        let value = node.field("value").unwrap_or(node);
        let inner = without_parentheses(value);
        let decl = if is_function_expression(inner) {
            let expected = self.expected_member(expected_object, name.text);
            let definition = Definition { name, node, doc };
            self.lower_named_function(inner, definition, SymbolKind::Method, expected)
        } else {
            self.lower_data_property(member, name, value)
        };
        self.bind_member(owner, decl, Flags::empty());
        self.add_key_use(member);
        match self.builder.facts().decl(decl).kind {
            DeclKind::Variable { value, .. } | DeclKind::Link(value) => Entry { key, value },
            _ => Entry { key, value: self.builder.add_expr(Expr::Declared(decl)) },
        }
    }

    /// The entry that a method of an object literal makes.
    pub(super) fn entry_of_method(&mut self, name: DefinedName, method: DeclId) -> Entry {
        let key = self.builder.text(name.text, name.line);
        Entry { key, value: self.builder.add_expr(Expr::Declared(method)) }
    }

    fn lower_data_property(&mut self, member: Member, name: DefinedName, value: Node) -> DeclId {
        let holder = match member.holder {
            Some(holder) if !has_computed_key(member.node) => Some(holder.member(name.text)),
            _ => None,
        };
        let symbol = holder.and_then(|holder| self.symbol_of_property(member, name, holder));
        let decl = if is_path(value) && !value.is("this") {
            self.lower_forwarding_property(name.text, value, symbol)
        } else {
            if let Some(holder) = holder {
                self.kept_objects.keep(value, holder);
            }
            self.lower_property_value(member, name.text, value)
        };
        self.builder.decl_mut(decl).symbol = symbol;
        self.name_kept_callback(decl, value);

        // A key that shares an earlier one's symbol is a use of it. A shorthand is one too, so that
        // both of its meanings have a site.
        let is_shorthand = member.node.is("shorthand_property_identifier");
        if let Some(symbol) = symbol
            && (is_shorthand || !self.is_defined_at(symbol, name))
        {
            let property = self.builder.add_expr(Expr::Declared(decl));
            self.add_reference(property, name);
        }
        decl
    }

    fn symbol_of_property(
        &mut self,
        member: Member,
        name: DefinedName,
        holder: Holder,
    ) -> Option<SymbolId> {
        if let Some(shared) = self.kept_objects.symbol_of(holder) {
            return Some(shared);
        }
        if !self.kept_objects.has_room_for_symbol() {
            return None;
        }
        let definition = Definition { name, node: member.node, doc: DocComment::default() };
        let symbol = self.add_unlisted_field(definition);
        self.kept_objects.set_symbol(holder, symbol);
        Some(symbol)
    }

    /// Lowers a property whose value is only another name for something.
    fn lower_forwarding_property(
        &mut self,
        name: &str,
        path: Node,
        symbol: Option<SymbolId>,
    ) -> DeclId {
        let target = self.lower_reference(path, Spaces::VALUE_OR_TYPE);
        if symbol.is_none() {
            return self.add_link_decl(name, target);
        }
        let decl = self.add_variable_decl(name, None, target);
        let variable = self.builder.decl_mut(decl);
        variable.spaces = Spaces::VALUE_OR_TYPE;
        variable.flags |= Flags::FORWARDS;
        decl
    }

    /// Lowers a property whose value is neither a function nor another name for something.
    fn lower_property_value(&mut self, member: Member, name: &str, value: Node) -> DeclId {
        let expected = if uses_expected_type(value) {
            self.expected_member(member.expected_object, name)
        } else {
            ExprId::UNKNOWN
        };
        let declared = self.documented_type(member.doc, &["type"]);
        let expected = declared.unwrap_or(expected);
        let value = if value.is("object") {
            // The members of a nested object are named after the keys that lead to them.
            let prefix = match self.builder.name_prefix.as_str() {
                "" => name.to_owned(),
                outer_prefix => [outer_prefix, ".", name].concat(),
            };
            self.with_name_prefix(prefix, |this| this.expression_expecting(value, expected))
        } else if !value.is("number")
            && let Some(constant) = self.lower_constant_value(value)
        {
            // A constant such as `kind: "circle"` tells the object from others in a union.
            constant
        } else {
            self.expression_expecting(value, expected)
        };
        self.add_variable_decl(name, declared, value)
    }

    /// Records the key of a property or a method as a use of the expected type's member.
    pub(super) fn add_key_use(&mut self, member: Member) {
        if member.expected_object == ExprId::UNKNOWN || has_computed_key(member.node) {
            return;
        }
        let name = property_name(key_of_entry(member.node));
        let expected = self.builder.member(member.expected_object, name.text, Spaces::VALUE);
        self.add_reference(expected, name);
    }

    fn is_defined_at(&mut self, symbol: SymbolId, name: DefinedName) -> bool {
        self.builder.symbol_mut(symbol).name_address == NameAddress::of(name.text)
    }
}

fn has_computed_key(entry: Node) -> bool {
    key_of_entry(entry).is("computed_property_name")
}
