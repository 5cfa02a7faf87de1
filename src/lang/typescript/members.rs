//! The members of classes, interfaces, object literals and object types.

use super::doc_comments::DocComment;
use super::kept_objects::Holder;
use super::member_names::{CALL_SIGNATURE, CONSTRUCT_SIGNATURE, INDEX_SIGNATURE};
use super::nodes::{is_function_expression, property_name, without_parentheses};
use super::state::{Definition, MemberOwner, Receiver, TypeScript};
use crate::facts::{DeclId, Entry, Expr, ExprId, Flags, Spaces, SymbolKind};
use crate::lang::control::ExpressionLowering;
use crate::lang::symbols::DefinedName;
use crate::lang::syntax::Node;

/// One member that is being lowered.
#[derive(Clone, Copy)]
pub struct Member<'t> {
    pub node: Node<'t>,
    pub doc: DocComment<'t>,
    pub owner: MemberOwner,
    /// `STATIC` and `ABSTRACT`, where they apply.
    flags: Flags,
    /// The type that is expected of the object literal that holds the member.
    pub expected_object: ExprId,
    /// What keeps that literal.
    pub holder: Option<Holder>,
}

impl TypeScript {
    /// Declares the members in `body`. `expected` is the type that an object literal should have.
    /// Returns the entries of an object literal.
    pub(super) fn lower_members(
        &mut self,
        body: Node,
        owner: MemberOwner,
        expected: ExprId,
    ) -> Vec<Entry> {
        let mut entries = Vec::new();
        let outer_receiver = self.receiver;
        let holder = self.kept_objects.holder_of(body);
        for node in body.children() {
            let flags = member_flags(node, body);
            self.receiver = if sees_outer_receiver(node, body) {
                outer_receiver
            } else if let Some(value) = self.vue_instance_in(body) {
                Receiver { value, is_component: true, ..self.receiver_in(owner, flags) }
            } else if expected != ExprId::UNKNOWN {
                let value =
                    self.builder.add_expr(Expr::ThisInObject { object: owner.decl, expected });
                Receiver { value, ..self.receiver_in(owner, flags) }
            } else {
                self.receiver_in(owner, flags)
            };
            let doc = DocComment::before(node);
            let member = Member { node, doc, owner, flags, expected_object: expected, holder };
            entries.extend(self.lower_member(member, body));
        }
        self.receiver = outer_receiver;
        entries
    }

    fn lower_member(&mut self, member: Member, body: Node) -> Option<Entry> {
        match member.node.kind() {
            "method_definition" | "method_signature" | "abstract_method_signature" => {
                let name = self.lower_member_name(member.node.field("name")?);
                let method = self.lower_method(member, name);
                if body.is("object") {
                    return Some(self.entry_of_method(name, method));
                }
            }
            "public_field_definition" | "field_definition" | "property_signature" => {
                self.lower_field(member);
            }
            "pair" | "shorthand_property_identifier" => {
                return Some(self.lower_object_property(member));
            }
            "spread_element" => return self.lower_object_spread(member),
            "decorator" => self.lower_leading_decorator(member.node),
            "call_signature" => self.lower_signature(member, CALL_SIGNATURE),
            "construct_signature" => self.lower_signature(member, CONSTRUCT_SIGNATURE),
            "index_signature" => self.lower_index_signature(member),
            "class_static_block" => {
                for block in member.node.fields("body") {
                    self.lower_statement(block, member.doc);
                }
            }
            _ => {
                self.expression(member.node);
            }
        }
        None
    }

    fn lower_method(&mut self, member: Member, name: DefinedName) -> DeclId {
        let Member { node, doc, owner, mut flags, expected_object, .. } = member;
        let decorators = self.lower_decorators(node);
        let is_getter = node.has_token("get") || node.has_token("static get");
        let is_setter = node.has_token("set");
        flags.set(Flags::GETTER, is_getter);
        let kind = if is_getter || is_setter { SymbolKind::Property } else { SymbolKind::Method };

        let expected = self.expected_member(expected_object, name.text);
        let decl = self.lower_named_function(node, Definition { name, node, doc }, kind, expected);
        self.builder.decl_mut(decl).flags |= flags;
        self.annotate(decl, &decorators);
        self.add_key_use(member);
        // A setter is not bound, so that the property's name leads to its getter.
        if !is_setter {
            self.mark_overloads(owner.members, decl, node);
            self.bind_member(owner, decl, flags);
        }
        decl
    }

    /// `total: number = 0`, or `onClick = () => …`, which is listed as a method.
    fn lower_field(&mut self, member: Member) {
        let Member { node, doc, owner, flags, .. } = member;
        let Some(name) = node.field("name").or(node.field("property")) else { return };
        let name = self.lower_member_name(name);
        let decorators = self.lower_decorators(node);
        let definition = Definition { name, node, doc };
        let value = node.field("value");
        let decl = match value.map(without_parentheses) {
            Some(function) if is_function_expression(function) => {
                let expected = self.declared_type(node, doc).unwrap_or(ExprId::UNKNOWN);
                self.lower_named_function(function, definition, SymbolKind::Method, expected)
            }
            _ if owner.symbol.is_some() => {
                let symbol = self.add_symbol(definition, SymbolKind::Field, None);
                self.lower_variable(name.text, Some(symbol), node, value, doc)
            }
            _ => {
                // The names in the field's type belong to the listed symbol around it.
                let symbol = self.add_unlisted_field(definition);
                let decl = self.lower_variable(name.text, None, node, value, doc);
                self.builder.decl_mut(decl).symbol = Some(symbol);
                decl
            }
        };
        self.annotate(decl, &decorators);
        self.bind_member(owner, decl, flags);
    }

    /// `(event: Event): void` or `new (): Cart`, of which a type may have several.
    fn lower_signature(&mut self, member: Member, name: &str) {
        let decl = self.add_function_decl(name);
        self.lower_function(member.node, decl, ExprId::UNKNOWN, member.doc);
        self.bind_member(member.owner, decl, Flags::OVERLOAD);
    }

    /// `[key: string]: Value`
    fn lower_index_signature(&mut self, member: Member) {
        let declared = member.node.field("type").map(|value| self.lower_type(value));
        let decl = self.add_variable_decl(INDEX_SIGNATURE, declared, ExprId::UNKNOWN);
        self.bind_member(member.owner, decl, Flags::empty());
    }

    /// The name of a member. The expression in a name such as `[Symbol.iterator]` is lowered too.
    pub(super) fn lower_member_name<'t>(&mut self, node: Node<'t>) -> DefinedName<'t> {
        if node.is("computed_property_name") {
            self.optional_expression(node.first_child());
        }
        property_name(node)
    }

    /// The type that is expected of the member `name`, in an object of the type `expected`.
    pub(super) fn expected_member(&mut self, expected: ExprId, name: &str) -> ExprId {
        if expected == ExprId::UNKNOWN {
            return ExprId::UNKNOWN;
        }
        self.builder.member(expected, name, Spaces::VALUE)
    }
}

fn member_flags(member: Node, body: Node) -> Flags {
    let is_static = member.has_token("static") || member.is("class_static_block");
    let is_in_type = matches!(body.kind(), "interface_body" | "object_type");
    let lacks_implementation = is_in_type || member.has_token("abstract");

    let mut flags = Flags::empty();
    flags.set(Flags::STATIC, is_static);
    // An optional member, as in `close?(): void`, need not be implemented.
    flags.set(Flags::ABSTRACT, lacks_implementation && !member.has_token("?"));
    flags
}

/// Whether `this` in a member means what it does around `body`. That is so throughout an object
/// type, and in the values of an object literal except for those written with `function`.
fn sees_outer_receiver(member: Node, body: Node) -> bool {
    if body.is("object_type") {
        return true;
    }
    if !matches!(member.kind(), "pair" | "spread_element" | "shorthand_property_identifier") {
        return false;
    }
    let value = member.field("value").map(without_parentheses);
    !value.is_some_and(|value| value.is("function_expression"))
}
