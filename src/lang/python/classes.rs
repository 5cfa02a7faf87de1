//! Python's classes and their bases.

use super::decorators::DecoratorEffects;
use super::lowering::{ANY_SPACE, EnclosingClass, Python};
use super::nodes::{docstring, last_name};
use crate::facts::{Class, DeclId, DeclKind, Expr, ExprId, Flags, ScopeKind, Spaces, SymbolKind};
use crate::lang::symbols::Lowering;
use crate::lang::syntax::Node;

impl Python {
    /// `class Name(Base): …`. `decorated` is the node that holds its decorators.
    pub(super) fn class_definition(&mut self, node: Node, decorated: Option<Node>) {
        let body = node.field("body");
        let Some(name) = node.field("name") else { return self.block(body) };
        let header_end = node.all_children().find(|part| part.is_comment()).or(body);
        let symbol = self.define(name.into(), SymbolKind::Class, node, header_end, docstring(body));
        // The members refer to the declaration, so it is added first and filled in later.
        let decl = self.builder.add_decl(name.text(), ANY_SPACE, DeclKind::Link(ExprId::UNKNOWN));
        self.builder.decl_mut(decl).symbol = Some(symbol);
        self.builder.decl_mut(decl).flags |= DecoratorEffects::of(decorated).flags & Flags::ALTERED;

        self.with_owner(Some(symbol), |this| {
            let decorators = this.decorators(decorated);
            this.annotate(decl, &decorators);
            this.builder.open_scope(ScopeKind::Block);
            let mut generics = this.type_parameters(node.field("type_parameters"));
            if generics.is_empty() {
                generics = this.generics_in_bases(node);
            }
            let bases = this.bases(node, decl);
            this.builder.add_inheritance_site(decl, name.line());

            let members = this.builder.open_scope(ScopeKind::Members);
            let class = Class { generics, bases, members };
            this.builder.decl_mut(decl).kind = DeclKind::Class(Box::new(class));
            let is_enum = base_names(node).any(is_enum_base);
            this.class_body(node, EnclosingClass { decl, members, symbol, is_enum });
            this.builder.close_scope();
            this.builder.close_scope();
        });
        self.bind_decl(name.text(), decl);
    }

    fn class_body(&mut self, node: Node, class: EnclosingClass) {
        let Some(body) = node.field("body") else { return };
        let outer_class = self.class.replace(class);
        let outer_receiver_name = self.receiver_name.take();
        self.block(Some(body));
        if base_names(node).any(|name| name == "NamedTuple") {
            self.add_tuple_base(class.decl, body);
        }
        self.class = outer_class;
        self.receiver_name = outer_receiver_name;
    }

    /// Lowers the bases that members are inherited from. The others only set flags on `decl`.
    fn bases(&mut self, class: Node, decl: DeclId) -> Vec<ExprId> {
        let mut bases = Vec::new();
        for base in class.field_children("superclasses") {
            let is_keyword = base.is("keyword_argument");
            let value = if is_keyword { base.field("value") } else { Some(base) };
            if matches!(value.map(last_name), Some("ABC" | "ABCMeta")) {
                self.builder.decl_mut(decl).flags |= Flags::ABSTRACT;
            } else if is_keyword {
                self.builder.decl_mut(decl).flags |= Flags::ALTERED;
            }
            if is_keyword {
                self.optional_expression(value);
                continue;
            }
            if base_name(base) == "TypedDict" {
                self.builder.decl_mut(decl).flags |= Flags::KEYED;
            }
            match base_name(base) {
                "Protocol" => self.builder.decl_mut(decl).flags |= Flags::STRUCTURAL,
                "Generic" | "object" | "ABC" => {}
                // The base is computed, as by a call.
                "" => {
                    let computed = self.expression(base);
                    bases.push(self.builder.instance(computed));
                }
                _ => bases.push(self.annotation(base)),
            }
        }
        bases
    }

    /// A `NamedTuple` is also the tuple of its fields.
    fn add_tuple_base(&mut self, class: DeclId, body: Node) {
        let statements = body.children().filter_map(Node::first_child);
        let fields = statements.filter(|statement| statement.field("type").is_some());
        let items = fields
            .map(|field| self.builder.use_name(field.field_text("left"), Spaces::VALUE))
            .collect();
        let tuple = self.builder.add_expr(Expr::Tuple(items));
        if let DeclKind::Class(class) = &mut self.builder.decl_mut(class).kind {
            class.bases.push(tuple);
        }
    }

    /// Declares the names in `Generic[…]`, or else those in the brackets of any base.
    ///
    /// Those that prove to be type variables are the class's parameters. They may be imported, so
    /// only the resolver can tell.
    fn generics_in_bases(&mut self, class: Node) -> Box<[DeclId]> {
        let generic_bases =
            class.field_children("superclasses").filter(|base| base.is("subscript"));
        let explicit_list =
            generic_bases.clone().find(|&base| matches!(base_name(base), "Generic" | "Protocol"));

        let mut names: Vec<&str> = Vec::new();
        for base in generic_bases {
            if explicit_list.is_some_and(|list| list != base) {
                continue;
            }
            for node in base.fields("subscript").flat_map(Node::descendants) {
                if node.is("identifier") && !names.contains(&node.text()) {
                    names.push(node.text());
                }
            }
        }
        let declare = |name: &str| {
            let target = self.builder.use_name(name, Spaces::TYPE);
            self.builder.add_decl(name, Spaces::TYPE, DeclKind::Link(target))
        };
        names.into_iter().map(declare).collect()
    }
}

fn base_names<'t>(class: Node<'t>) -> impl Iterator<Item = &'t str> {
    class.field_children("superclasses").map(base_name)
}

/// The `Base` of `Base`, `module.Base` or `Base[T]`.
fn base_name<'t>(base: Node<'t>) -> &'t str {
    let class = if base.is("subscript") { base.field("value").unwrap_or(base) } else { base };
    last_name(class)
}

fn is_enum_base(name: &str) -> bool {
    name.ends_with("Enum") || name.ends_with("Flag")
}
