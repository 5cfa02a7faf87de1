//! TypeScript's types. Those that are computed from others are in `computed_types.rs`.

use super::doc_comments::DocComment;
use super::imports::ImportPurpose;
use super::member_names::CONSTRUCT_SIGNATURE;
use super::nodes::is_repaired_import;
use super::state::{Definition, MemberOwner, TypeScript};
use crate::facts::{
    Argument, Binding, DeclId, DeclKind, Expr, ExprId, Flags, ScopeKind, SiteKind, Spaces,
    SymbolId, SymbolKind,
};
use crate::lang::control::ExpressionLowering;
use crate::lang::symbols::Lowering;
use crate::lang::syntax::Node;

impl TypeScript {
    /// Lowers a type to a value of that type.
    pub(super) fn lower_type(&mut self, node: Node) -> ExprId {
        self.in_erased_code(|this| this.lower_type_by_kind(node))
    }

    pub(super) fn lower_optional_type(&mut self, node: Option<Node>) -> ExprId {
        match node {
            Some(node) => self.lower_type(node),
            None => ExprId::UNKNOWN,
        }
    }

    /// Lowers each child of `parent` as a type.
    pub(super) fn lower_child_types(&mut self, parent: Node) -> Vec<ExprId> {
        parent.children().map(|child| self.lower_type(child)).collect()
    }

    fn lower_type_by_kind(&mut self, node: Node) -> ExprId {
        match node.kind() {
            // These only wrap another type.
            "type_annotation"
            | "opting_type_annotation"
            | "omitting_type_annotation"
            | "adding_type_annotation"
            | "parenthesized_type"
            | "readonly_type"
            | "optional_type"
            | "flow_maybe_type"
            | "constraint"
            | "default_type" => self.lower_optional_type(node.first_child()),
            // The elements of `[x: number, y?: number]` are parsed as parameters.
            "required_parameter" | "optional_parameter" => {
                let item = self.lower_optional_type(node.field("type"));
                let is_rest = node.child_of_kind("rest_pattern").is_some();
                if is_rest { self.builder.add_expr(Expr::Spread(item)) } else { item }
            }
            "predefined_type" => self.lower_predefined_type(node),
            "literal_type" => self.lower_literal_type(node),
            "template_literal_type" => {
                for part in node.children_of_kind("template_type").flat_map(Node::children) {
                    self.lower_type(part);
                }
                self.builder.builtin("__UnlistedStrings", &[])
            }
            "this_type" | "this" => match self.receiver.owner {
                Some(owner) => self.builder.add_expr(Expr::This(owner.decl)),
                None => ExprId::UNKNOWN,
            },
            "type_identifier" if node.text() == "bigint" => self.builder.builtin("__BigInt", &[]),
            "type_identifier"
            | "identifier"
            | "nested_type_identifier"
            | "member_expression"
            | "call_expression" => {
                let class = self.lower_type_path(node, Spaces::TYPE);
                self.builder.instance(class)
            }
            "generic_type" => self.lower_generic_type(node),
            "array_type" => {
                let element = self.lower_optional_type(node.first_child());
                self.builder.builtin("Array", &[element])
            }
            "rest_type" => {
                let items = self.lower_optional_type(node.first_child());
                self.builder.add_expr(Expr::Spread(items))
            }
            "tuple_type" => {
                let elements = self.lower_child_types(node);
                self.builder.add_expr(Expr::Tuple(elements.into()))
            }
            "union_type" => {
                let options = self.lower_operands(node);
                self.builder.union(options)
            }
            "intersection_type" => {
                let parts = self.lower_operands(node);
                self.builder.intersection(parts)
            }
            "function_type" | "constructor_type" => self.lower_function_type(node),
            "object_type" => self.lower_object_type(node, None),
            "type_query" => self.lower_typeof(node),
            "lookup_type" => self.lower_lookup_type(node),
            "conditional_type" => self.lower_conditional_type(node),
            "infer_type" => self.lower_infer_type(node),
            "index_type_query" => {
                let object = self.lower_optional_type(node.first_child());
                self.builder.add_expr(Expr::KeyOf(object))
            }
            // The type is not understood, but the names in it are still references.
            _ => {
                for child in node.children() {
                    self.lower_type(child);
                }
                ExprId::UNKNOWN
            }
        }
    }

    /// Lowers the operands of `A | B | C` or `A & B & C`, which the grammar nests to the left.
    fn lower_operands(&mut self, node: Node) -> Vec<ExprId> {
        let mut from_the_right = Vec::new();
        let mut pending = vec![node];
        while let Some(next) = pending.pop() {
            if next.kind() == node.kind() {
                pending.extend(next.children());
            } else {
                from_the_right.push(next);
            }
        }
        from_the_right.into_iter().rev().map(|operand| self.lower_type(operand)).collect()
    }

    fn lower_predefined_type(&mut self, node: Node) -> ExprId {
        match node.text() {
            "string" => self.builder.builtin("String", &[]),
            "number" => self.builder.builtin("Number", &[]),
            "boolean" => self.builder.builtin("Boolean", &[]),
            "symbol" | "unique symbol" => self.builder.builtin("__Symbol", &[]),
            "never" => self.builder.add_expr(Expr::Union(Box::default())),
            "void" | "undefined" => ExprId::NULL,
            _ => ExprId::UNKNOWN,
        }
    }

    /// `"circle"`, `true` or `404`
    fn lower_literal_type(&mut self, node: Node) -> ExprId {
        let Some(literal) = node.first_child() else { return ExprId::UNKNOWN };
        self.lower_constant(literal).unwrap_or_else(|| self.expression(literal))
    }

    /// `typeof cart` or `typeof import("./cart")`
    fn lower_typeof(&mut self, node: Node) -> ExprId {
        let Some(operand) = node.first_child() else { return ExprId::UNKNOWN };
        if operand.text().starts_with("import(") {
            self.lower_type_path(operand, Spaces::VALUE)
        } else {
            self.expression(operand)
        }
    }

    /// Lowers `Name`, `namespace.Name` or `import("m").Name`, and records it as a reference.
    pub(super) fn lower_type_path(&mut self, node: Node, spaces: Spaces) -> ExprId {
        if node.is("call_expression") {
            return match node.field_children("arguments").find(|source| source.is("string")) {
                Some(source) => self.import_module(source, ImportPurpose::TypesOnly),
                None => ExprId::UNKNOWN,
            };
        }
        if is_repaired_import(node) {
            return self.import_module(node, ImportPurpose::TypesOnly);
        }
        let qualifier = node.field("module").or(node.field("object"));
        let last_name = node.field("name").or(node.field("property"));
        let expr = if let Some(qualifier) = qualifier
            && let Some(name) = last_name
        {
            let base = self.lower_type_path(qualifier, Spaces::VALUE_OR_TYPE);
            self.builder.member(base, name.text(), spaces)
        } else {
            self.use_name(node.text(), spaces)
        };
        let name = last_name.unwrap_or(node);
        self.builder.add_site(SiteKind::Reference, expr, name.text(), name.line());
        expr
    }

    /// `Map<string, Cart>`
    fn lower_generic_type(&mut self, node: Node) -> ExprId {
        let Some(name) = node.field("name") else { return ExprId::UNKNOWN };
        let generic = self.lower_type_path(name, Spaces::TYPE);
        let class = self.with_type_arguments(generic, node);
        self.builder.instance(class)
    }

    /// `base` with the type arguments of `node`, if that has any.
    pub(super) fn with_type_arguments(&mut self, base: ExprId, node: Node) -> ExprId {
        let arguments = node
            .field_children("type_arguments")
            .map(|argument| Argument::positional(self.lower_type(argument)))
            .collect();
        self.builder.specialized(base, arguments)
    }

    /// `(cart: Cart) => number`, or `new () => Cart`, which is short for `{ new (): Cart }`.
    fn lower_function_type(&mut self, node: Node) -> ExprId {
        let is_plain = node.is("function_type");
        let decl = self.add_function_decl(if is_plain { "" } else { CONSTRUCT_SIGNATURE });
        self.lower_function(node, decl, ExprId::UNKNOWN, DocComment::default());
        if is_plain {
            return self.builder.add_expr(Expr::Declared(decl));
        }
        let owner = self.add_anonymous_class();
        self.bind_member(owner, decl, Flags::empty());
        self.instance_of(owner)
    }

    /// `{ total: number }`. `symbol` is the alias that names the type, if there is one.
    fn lower_object_type(&mut self, node: Node, symbol: Option<SymbolId>) -> ExprId {
        if let Some(mapped) = self.lower_mapped_type(node) {
            return mapped;
        }
        let owner = MemberOwner { symbol, ..self.add_anonymous_class() };
        self.lower_members(node, owner, ExprId::UNKNOWN);
        self.instance_of(owner)
    }

    /// Declares the type parameters of `node`, or else those in its JSDoc, in the current scope.
    pub(super) fn declare_type_parameters(&mut self, node: Node, doc: DocComment) -> Box<[DeclId]> {
        let generics: Box<[DeclId]> = node
            .field_children("type_parameters")
            .map(|parameter| self.declare_type_parameter(parameter))
            .collect();
        if generics.is_empty() { self.declare_template_tags(doc) } else { generics }
    }

    /// `T extends Bound = Default`
    fn declare_type_parameter(&mut self, parameter: Node) -> DeclId {
        let bounds = parameter.fields("constraint").map(|bound| self.lower_type(bound)).collect();
        let default = parameter.field("value").map(|default| self.lower_type(default));
        let kind = DeclKind::Generic { bounds, default };
        self.builder.declare(parameter.field_text("name"), Spaces::TYPE, Binding::Hoisted, kind)
    }

    /// `type Name<T> = …`
    pub(super) fn lower_type_alias(&mut self, node: Node, doc: DocComment) {
        let Some(name) = node.field("name") else { return };
        let Some(value) = node.field("value") else { return };
        // The members of an object type are symbols, and so are left out of the signature.
        let has_members = value.is("object_type");
        let body = if has_members { Some(value) } else { None };
        let definition = Definition { name: name.into(), node, doc };
        let symbol = self.add_symbol(definition, SymbolKind::Type, body);

        self.builder.open_scope(ScopeKind::Block);
        let alias = self.with_owner(Some(symbol), |this| {
            let generics = this.declare_type_parameters(node, doc);
            let target = if has_members {
                this.lower_object_type(value, Some(symbol))
            } else {
                this.lower_type(value)
            };
            DeclKind::Alias { generics, target }
        });
        self.builder.close_scope();

        let decl = self.builder.add_decl(name.text(), Spaces::TYPE, alias);
        self.builder.decl_mut(decl).symbol = Some(symbol);
        self.bind_hoisted(decl);
    }
}
