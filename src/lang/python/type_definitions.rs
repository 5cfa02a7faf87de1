//! Python's type aliases and type variables.

use super::lowering::{ANY_SPACE, Python};
use super::nodes::{last_name, without_type_wrapper};
use crate::facts::{Binding, DeclId, DeclKind, ExprId, ScopeKind, SymbolKind};
use crate::lang::naming::{is_capitalised, looks_like_type};
use crate::lang::symbols::Lowering;
use crate::lang::syntax::Node;

/// The built-in classes that aliases often name, and that are not capitalised.
const LOWERCASE_CLASSES: [&str; 8] =
    ["list", "dict", "set", "frozenset", "tuple", "type", "str", "int"];

impl Python {
    /// Declares `[T, U: Bound]` in the current scope.
    pub(super) fn type_parameters(&mut self, list: Option<Node>) -> Box<[DeclId]> {
        let Some(list) = list else { return Box::default() };
        let parameters = list.children().map(without_type_wrapper);
        parameters.map(|parameter| self.type_parameter(parameter)).collect()
    }

    fn type_parameter(&mut self, parameter: Node) -> DeclId {
        let mut parts = parameter.children();
        let name = parts.next().unwrap_or(parameter);
        let bounds = parts.map(|bound| self.type_bound(without_type_wrapper(bound))).collect();
        let kind = DeclKind::Generic { bounds, default: None };
        self.builder.declare(name.text(), ANY_SPACE, Binding::Hoisted, kind)
    }

    /// `Bound`, or the choices `(A, B)`.
    fn type_bound(&mut self, node: Node) -> ExprId {
        if node.is("tuple") {
            self.union_annotation(node.children())
        } else {
            self.annotation(node)
        }
    }

    /// `type Name[T] = …`
    pub(super) fn type_alias_statement(&mut self, node: Node) {
        let Some(left) = node.field("left").map(without_type_wrapper) else { return };
        let name = left.first_child().unwrap_or(left);
        let symbol = self.define(name.into(), SymbolKind::Type, node, None, None);
        self.builder.open_scope(ScopeKind::Block);
        self.type_metadata.clear();
        let generics = self.type_parameters(left.child_of_kind("type_parameter"));
        let target = self.with_owner(Some(symbol), |this| {
            node.field("right").map_or(ExprId::UNKNOWN, |right| this.annotation(right))
        });
        self.builder.close_scope();
        let decl = self.bind_name(name.text(), DeclKind::Alias { generics, target });
        self.builder.decl_mut(decl).symbol = Some(symbol);
        let metadata = std::mem::take(&mut self.type_metadata);
        self.annotate(decl, &metadata);
    }

    /// The type that an assignment to `name` defines, if it is like `Items = list[Item]`,
    /// `Id = NewType(…)` or `T = TypeVar(…)`.
    pub(super) fn assigned_type(
        &mut self,
        name: &str,
        annotation: Option<Node>,
        value: Node,
    ) -> Option<DeclKind> {
        let is_alias = match annotation {
            Some(annotation) => last_name(without_type_wrapper(annotation)) == "TypeAlias",
            None => {
                self.builder.scope_kind().has_members()
                    && is_capitalised(name)
                    && spells_type(value)
            }
        };
        if is_alias {
            return Some(self.alias_of(value));
        }
        match last_name(value.field("function")?) {
            "NewType" => {
                let underlying_type = value.field_children("arguments").nth(1)?;
                Some(self.alias_of(underlying_type))
            }
            "TypeVar" | "ParamSpec" | "TypeVarTuple" => Some(self.type_variable(value)),
            _ => None,
        }
    }

    fn alias_of(&mut self, target: Node) -> DeclKind {
        DeclKind::Alias { generics: Box::default(), target: self.annotation(target) }
    }

    /// `TypeVar("T", A, B)` or `TypeVar("T", bound=A, default=B)`
    fn type_variable(&mut self, call: Node) -> DeclKind {
        let arguments = call.field_children("arguments").skip(1);
        let mut keyword_type = |keyword| {
            let argument = arguments.clone().find(|node| node.field_text("name") == keyword)?;
            Some(self.annotation(argument.field("value")?))
        };
        let mut bounds = Vec::from_iter(keyword_type("bound"));
        let default = keyword_type("default");
        let choices = self.union_annotation(arguments.filter(|node| !node.is("keyword_argument")));
        if choices != ExprId::UNKNOWN {
            bounds.push(choices);
        }
        DeclKind::Generic { bounds, default }
    }
}

/// Whether a value can only be meant as a type, as `Optional[Item]` and `Item | None` are.
fn spells_type(node: Node) -> bool {
    match node.kind() {
        "parenthesized_expression" => node.first_child().is_some_and(spells_type),
        "subscript" => node.field("value").is_some_and(names_class),
        "binary_operator" if node.field_text("operator") == "|" => {
            node.children().all(|side| side.is("none") || names_class(side) || spells_type(side))
        }
        _ => false,
    }
}

fn names_class(node: Node) -> bool {
    let name = last_name(node);
    looks_like_type(name) || LOWERCASE_CLASSES.contains(&name)
}
