//! Classes, interfaces and enums. Each is lowered to a class, whose members `members.rs` declares.

use super::doc_comments::DocComment;
use super::nodes::property_name;
use super::state::{Definition, MemberOwner, Receiver, TypeScript};
use crate::facts::{
    Binding, Class, DeclId, DeclKind, Expr, ExprId, Flags, ScopeKind, Spaces, SymbolId, SymbolKind,
};
use crate::lang::control::ExpressionLowering;
use crate::lang::symbols::{DefinedName, Lowering};
use crate::lang::syntax::Node;

impl TypeScript {
    /// Lowers a class declaration or a class expression. The caller binds the declaration.
    pub(super) fn lower_class(
        &mut self,
        node: Node,
        name: Option<DefinedName>,
        doc: DocComment,
    ) -> DeclId {
        let decorators = self.lower_decorators(node);
        self.note_decorated_signatures(node);
        let body = node.field("body");
        let symbol = name.map(|name| self.define(name, SymbolKind::Class, node, body, doc.text()));
        let name = name.unwrap_or_else(|| DefinedName { text: "", line: node.line() });
        let owner = self.add_class(name.text, Spaces::VALUE_OR_TYPE, symbol);
        self.annotate(owner.decl, &decorators);
        let is_abstract = node.is("abstract_class_declaration");
        self.builder.decl_mut(owner.decl).flags.set(Flags::ABSTRACT, is_abstract);

        self.with_owner(symbol, |this| {
            this.builder.open_scope(ScopeKind::Block);
            let is_expression = node.is("class");
            if is_expression {
                this.bind_inner_name(node, owner.decl);
            }
            let generics = this.declare_type_parameters(node, doc);
            let outer_receiver = std::mem::take(&mut this.receiver);
            let bases = this.lower_class_bases(node, doc);
            this.set_generics_and_bases(owner, generics, bases);
            this.builder.add_inheritance_site(owner.decl, name.line);
            if let Some(body) = body {
                this.lower_members(body, owner, ExprId::UNKNOWN);
            }
            this.receiver = outer_receiver;
            this.builder.close_scope();
        });
        owner.decl
    }

    /// Lowers `extends Base implements A, B`, and makes `super` mean `Base`.
    fn lower_class_bases(&mut self, class: Node, doc: DocComment) -> Vec<ExprId> {
        let mut bases = Vec::new();
        if let Some(heritage) = class.child_of_kind("class_heritage") {
            for clause in heritage.children() {
                if clause.is("implements_clause") {
                    bases.extend(clause.children().map(|interface| self.lower_type(interface)));
                } else {
                    bases.push(self.lower_superclass(clause, doc));
                }
            }
        }
        if let Some(interface) = self.documented_type(doc, &["implements"]) {
            bases.push(interface);
        }
        bases
    }

    fn lower_superclass(&mut self, clause: Node, doc: DocComment) -> ExprId {
        // JavaScript's grammar has no node for the clause, but only the expression.
        let expression =
            if clause.is("extends_clause") { clause.field("value") } else { Some(clause) };
        let superclass = self.optional_expression(expression);
        self.receiver.base_class = self.with_type_arguments(superclass, clause);
        // `@extends {Box<Cart>}` is preferred, since it can give type arguments.
        match self.documented_type(doc, &["extends", "augments"]) {
            Some(documented) => documented,
            None => self.builder.instance(self.receiver.base_class),
        }
    }

    pub(super) fn lower_interface(&mut self, node: Node, doc: DocComment) {
        let Some(name) = node.field("name") else { return };
        let body = node.field("body");
        let definition = Definition { name: name.into(), node, doc };
        let symbol = self.add_symbol(definition, SymbolKind::Interface, body);
        let owner = self.add_class(name.text(), Spaces::TYPE, Some(symbol));
        self.builder.decl_mut(owner.decl).flags |= Flags::STRUCTURAL;

        self.with_owner(Some(symbol), |this| {
            this.builder.open_scope(ScopeKind::Block);
            let generics = this.declare_type_parameters(node, doc);
            let bases = match node.child_of_kind("extends_type_clause") {
                Some(clause) => this.lower_child_types(clause),
                None => Vec::new(),
            };
            this.set_generics_and_bases(owner, generics, bases);
            this.builder.add_inheritance_site(owner.decl, name.line());
            if let Some(body) = body {
                this.lower_members(body, owner, ExprId::UNKNOWN);
            }
            this.builder.close_scope();
        });
        self.bind_hoisted(owner.decl);
    }

    pub(super) fn lower_enum(&mut self, node: Node, doc: DocComment) {
        let Some(name) = node.field("name") else { return };
        let definition = Definition { name: name.into(), node, doc };
        let symbol = self.add_symbol(definition, SymbolKind::Enum, node.field("body"));
        let owner = self.add_class(name.text(), Spaces::VALUE_OR_TYPE, Some(symbol));
        self.with_owner(Some(symbol), |this| {
            let instance = this.instance_of(owner);
            for variant in node.field_children("body") {
                this.lower_enum_variant(variant, owner, instance);
            }
        });
        self.bind_hoisted(owner.decl);
    }

    /// `Red` or `Red = 1`, which is both a value and a type.
    fn lower_enum_variant(&mut self, node: Node, owner: MemberOwner, instance: ExprId) {
        let name = property_name(node.field("name").unwrap_or(node));
        let definition = Definition { name, node, doc: DocComment::before(node) };
        let symbol = self.add_symbol(definition, SymbolKind::Variant, None);
        let written = self.optional_expression(node.field("value"));
        let text = self.builder.intern(name.text);
        let typed = self.builder.add_expr(Expr::Literal { class: instance, text });
        let value = self.builder.retyped(typed, written);
        let kind = DeclKind::Variable { declared: None, value };
        let decl = self.builder.add_decl(name.text, Spaces::VALUE_OR_TYPE, kind);
        self.builder.decl_mut(decl).symbol = Some(symbol);
        self.bind_member(owner, decl, Flags::STATIC);
    }

    /// Adds the class of an object literal or an object type.
    pub(super) fn add_anonymous_class(&mut self) -> MemberOwner {
        let owner = self.add_class("", Spaces::TYPE, None);
        self.builder.decl_mut(owner.decl).flags |= Flags::STRUCTURAL;
        owner
    }

    fn add_class(&mut self, name: &str, spaces: Spaces, symbol: Option<SymbolId>) -> MemberOwner {
        let members = self.builder.new_scope(ScopeKind::Members);
        let class = Class { generics: Box::default(), bases: Vec::new(), members };
        let decl = self.builder.add_decl(name, spaces, DeclKind::Class(Box::new(class)));
        self.builder.decl_mut(decl).symbol = symbol;
        MemberOwner { decl, members, symbol }
    }

    pub(super) fn edit_class(&mut self, owner: MemberOwner, edit: impl FnOnce(&mut Class)) {
        if let DeclKind::Class(class) = &mut self.builder.decl_mut(owner.decl).kind {
            edit(class);
        }
    }

    fn set_generics_and_bases(
        &mut self,
        owner: MemberOwner,
        generics: Box<[DeclId]>,
        bases: Vec<ExprId>,
    ) {
        self.edit_class(owner, |class| {
            class.generics = generics;
            class.bases = bases;
        });
    }

    /// Makes `decl` a member of `owner`, and adds `flags` to it.
    pub(super) fn bind_member(&mut self, owner: MemberOwner, decl: DeclId, flags: Flags) {
        self.builder.decl_mut(decl).flags |= flags;
        self.builder.bind(owner.members, decl, Binding::Member);
    }

    pub(super) fn instance_of(&mut self, owner: MemberOwner) -> ExprId {
        let class = self.builder.add_expr(Expr::Declared(owner.decl));
        self.builder.instance(class)
    }

    /// What `this` means inside a member of `owner` that has these flags.
    pub(super) fn receiver_in(&mut self, owner: MemberOwner, flags: Flags) -> Receiver {
        let instance = self.builder.add_expr(Expr::This(owner.decl));
        let value = if flags.contains(Flags::STATIC) {
            self.builder.add_expr(Expr::TypeOf(instance))
        } else {
            instance
        };
        let base_class = self.receiver.base_class;
        Receiver { value, owner: Some(owner), base_class, ..Receiver::default() }
    }
}
