//! Rust's structs, unions and enums.
//!
//! Each struct and variant gets a constructor, which is a function that takes the fields. It serves
//! both to infer generics from a literal and to type what a pattern takes out.

use super::attributes::Attributes;
use super::lowering::Rust;
use super::nodes::identifier;
use crate::facts::{
    Argument, Binding, Class, DeclId, DeclKind, Expr, ExprId, Flags, Function, Parameter,
    ParameterKind, ScopeId, ScopeKind, Spaces, SymbolKind,
};
use crate::lang::control::ExpressionLowering;
use crate::lang::symbols::Lowering;
use crate::lang::syntax::Node;

/// The name of the member that takes a struct's fields as its parameters.
pub const CONSTRUCTOR: &str = "{}";

/// The derivable traits whose methods return the type itself. The others tell nothing of types.
const SELF_RETURNING_TRAITS: [&str; 2] = ["Clone", "Default"];

impl Rust {
    pub(super) fn data_type(&mut self, node: Node, attributes: &Attributes) {
        let name = node.field_text("name");
        let body = node.field("body");
        let is_tuple_struct = body.is_some_and(|body| body.is("ordered_field_declaration_list"));
        let kind = if node.is("enum_item") { SymbolKind::Enum } else { SymbolKind::Struct };
        // A tuple struct's fields are part of its signature, and its name can be called.
        let signature_end = if is_tuple_struct { None } else { body };
        let spaces = if is_tuple_struct { Spaces::VALUE_OR_TYPE } else { Spaces::TYPE };
        let symbol = self.define_item(node, kind, signature_end, attributes);
        // The members refer to the declaration, so it is added first and filled in later.
        let decl = self.builder.add_decl(name, spaces, DeclKind::Link(ExprId::UNKNOWN));

        self.builder.open_scope(ScopeKind::Block);
        let instance = self.with_owner(symbol, |this| this.fill_data_type(decl, node, attributes));
        self.builder.close_scope();
        self.bind_item(decl, node, symbol);
        self.annotate(decl, attributes);

        // The name of a unit struct is also its only value.
        if body.is_none() {
            let value = DeclKind::Variable { declared: None, value: instance };
            let value_decl = self.builder.add_decl(name, Spaces::VALUE, value);
            self.bind_item(value_decl, node, symbol);
        }
    }

    /// Makes `decl` a class with the type's fields or variants, and returns an instance of it.
    fn fill_data_type(&mut self, decl: DeclId, node: Node, attributes: &Attributes) -> ExprId {
        let generics = self.generics(node);
        let instance = self.generic_instance(decl, &generics);
        self.declare_self_type(instance);
        let members = self.builder.new_scope(ScopeKind::Members);
        let body = node.field("body");
        if node.is("enum_item") {
            for variant in node.field_children("body").filter(|part| part.is("enum_variant")) {
                self.variant(variant, members, instance);
            }
        } else {
            let constructor = self.constructor(CONSTRUCTOR, body, Some(members), instance);
            self.builder.bind(members, constructor, Binding::Member);
        }

        let mut bases = Vec::new();
        for derived in &attributes.derives {
            if SELF_RETURNING_TRAITS.contains(derived) {
                bases.push(self.builder.builtin(derived, &[]));
            }
        }
        if body.is_some_and(has_pinned_field) {
            bases.push(self.builder.builtin("PinProjection", &[]));
        }
        let class = Class { generics, bases, members };
        self.builder.decl_mut(decl).kind = DeclKind::Class(Box::new(class));
        instance
    }

    /// A value of `Name<T, U>`, whose arguments are the type's own parameters.
    fn generic_instance(&mut self, decl: DeclId, generics: &[DeclId]) -> ExprId {
        let mut arguments = Vec::with_capacity(generics.len());
        for &generic in generics {
            let parameter = self.builder.add_expr(Expr::Declared(generic));
            arguments.push(Argument::positional(self.builder.instance(parameter)));
        }
        let class = self.builder.add_expr(Expr::Declared(decl));
        let class = self.builder.specialized(class, arguments);
        self.builder.instance(class)
    }

    fn variant(&mut self, node: Node, members: ScopeId, instance: ExprId) {
        let name = node.field_text("name");
        let body = node.field("body");
        let symbol = self.define_item(node, SymbolKind::Variant, None, &Attributes::before(node));
        let decl = if body.is_some_and(|body| body.is("field_declaration_list")) {
            self.with_owner(symbol, |this| this.variant_with_fields(name, body, instance))
        } else if body.is_some() {
            self.with_owner(symbol, |this| this.constructor(name, body, None, instance))
        } else {
            let value = DeclKind::Variable { declared: None, value: instance };
            self.builder.add_decl(name, Spaces::VALUE_OR_TYPE, value)
        };
        self.optional_expression(node.field("value"));
        let declaration = self.builder.decl_mut(decl);
        declaration.symbol = symbol;
        declaration.flags |= Flags::STATIC;
        self.builder.bind(members, decl, Binding::Member);
    }

    /// `Circle { radius: f64 }`. A variant is no type, so its constructor holds the fields.
    fn variant_with_fields(&mut self, name: &str, body: Option<Node>, instance: ExprId) -> DeclId {
        let members = self.builder.new_scope(ScopeKind::Members);
        let class = Class { generics: Box::default(), bases: Vec::new(), members };
        let shape = self.builder.add_decl("", Spaces::empty(), DeclKind::Class(Box::new(class)));
        self.builder.decl_mut(shape).flags |= Flags::VARIANT_FIELDS;
        let constructor = self.constructor(name, body, Some(members), instance);
        if let DeclKind::Function(function) = &mut self.builder.decl_mut(constructor).kind {
            function.shape = Some(shape);
        }
        constructor
    }

    /// Adds the function that takes the fields in `body`, and declares them in any `members`.
    fn constructor(
        &mut self,
        name: &str,
        body: Option<Node>,
        members: Option<ScopeId>,
        result: ExprId,
    ) -> DeclId {
        let parts = body.into_iter().flat_map(Node::children);
        let fields =
            parts.filter(|part| part.is("field_declaration") || part.field_name() == "type");
        let parameters = fields
            .enumerate()
            .map(|(index, field)| self.field_declaration(field, index, members))
            .collect();
        let function = Function { parameters, result, ..Function::default() };
        self.builder.add_decl(name, Spaces::VALUE_OR_TYPE, DeclKind::Function(Box::new(function)))
    }

    /// `name: Type`, or in a tuple only `Type`. Returns the constructor's parameter for it.
    fn field_declaration(
        &mut self,
        field: Node,
        index: usize,
        members: Option<ScopeId>,
    ) -> Parameter {
        let attributes = Attributes::before(field);
        let is_named = field.is("field_declaration");
        let name = match field.field("name") {
            Some(name) if is_named => identifier(name).to_owned(),
            _ => index.to_string(),
        };
        let symbol = if is_named && members.is_some() {
            self.define_item(field, SymbolKind::Field, None, &attributes)
        } else {
            None
        };
        let type_node = if is_named { field.field("type") } else { Some(field) };
        let declared = self.with_owner(symbol, |this| this.optional_annotation(type_node));

        if let Some(members) = members {
            let variable = DeclKind::Variable { declared: Some(declared), value: ExprId::UNKNOWN };
            let decl = self.builder.add_decl(&name, Spaces::FIELD, variable);
            let declaration = self.builder.decl_mut(decl);
            declaration.symbol = symbol;
            declaration.flags.set(Flags::INACTIVE, attributes.is_inactive);
            self.builder.bind(members, decl, Binding::Member);
            self.annotate(decl, &attributes);
        }
        Parameter { name: self.builder.intern(&name), declared, kind: ParameterKind::Optional }
    }
}

/// Whether a field is marked `#[pin]`. The crates for pinning share this mark, and each gives the
/// type a method `project` that reaches its fields.
fn has_pinned_field(body: Node) -> bool {
    body.children().any(|part| match part.kind() {
        "attribute_item" => part.text() == "#[pin]",
        "enum_variant" => part.field("body").is_some_and(has_pinned_field),
        _ => false,
    })
}
