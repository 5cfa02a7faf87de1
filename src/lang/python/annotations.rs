//! Python's type annotations.
//!
//! The special forms of `typing` are recognised by their last name, however they were imported.

use super::grammar::GRAMMAR;
use super::lowering::{Decorator, Python};
use super::nodes::{last_name, string_content, without_type_wrapper};
use crate::facts::{
    Argument, Expr, ExprId, Function, NameId, Parameter, ParameterKind, SiteKind, Spaces,
};
use crate::lang::symbols::Lowering;
use crate::lang::syntax::{Node, Tree};

/// The special forms that mean their first argument.
const TRANSPARENT_FORMS: [&str; 8] = [
    "Optional",
    "ClassVar",
    "Final",
    "Annotated",
    "Required",
    "NotRequired",
    "InitVar",
    "ReadOnly",
];

/// `Base[A, B]`, which the grammar spells in two ways.
struct AppliedType<'t> {
    base: Node<'t>,
    arguments: Vec<Node<'t>>,
}

impl<'t> AppliedType<'t> {
    fn of(node: Node<'t>) -> Option<Self> {
        match node.kind() {
            "subscript" => {
                let arguments = node.fields("subscript").collect();
                Some(Self { base: node.field("value")?, arguments })
            }
            "generic_type" => {
                let list = node.child_of_kind("type_parameter");
                let arguments = list.into_iter().flat_map(Node::children).collect();
                Some(Self { base: node.first_child()?, arguments })
            }
            _ => None,
        }
    }
}

impl Python {
    /// A value of the type that `node` spells.
    pub(super) fn annotation(&mut self, node: Node) -> ExprId {
        match node.kind() {
            "type" | "parenthesized_expression" | "expression_statement" | "module" => {
                node.first_child().map_or(ExprId::UNKNOWN, |inner| self.annotation(inner))
            }
            "none" => ExprId::NULL,
            "string" => self.quoted_annotation(node),
            "union_type" | "binary_operator" => self.union_annotation(node.children()),
            "identifier" | "attribute" => self.named_type(node, &[]),
            "generic_type" | "subscript" => match AppliedType::of(node) {
                Some(applied) => self.named_type(applied.base, &applied.arguments),
                None => ExprId::UNKNOWN,
            },
            _ => {
                self.expression(node);
                ExprId::UNKNOWN
            }
        }
    }

    pub(super) fn union_annotation<'t>(
        &mut self,
        options: impl Iterator<Item = Node<'t>>,
    ) -> ExprId {
        let options = options.map(|option| self.annotation(option)).collect();
        self.builder.union(options)
    }

    /// `"list[Item]"`
    fn quoted_annotation(&mut self, node: Node) -> ExprId {
        let Some(content) = string_content(node) else { return ExprId::UNKNOWN };
        // The parentheses let the annotation span lines.
        let source = format!("({})", content.text());
        match Tree::parse(&GRAMMAR, &source, content.line()) {
            Some(tree) if tree.is_clean() => {
                self.in_copy(&source, content.text(), |this| this.annotation(tree.root()))
            }
            _ => ExprId::UNKNOWN,
        }
    }

    /// `Base` or `Base[A, B]`, where the base is a special form or a class.
    fn named_type(&mut self, base: Node, arguments: &[Node]) -> ExprId {
        match (last_name(base), arguments) {
            ("", _) | ("Any" | "object" | "TypeAlias" | "Final" | "ClassVar", []) => {
                ExprId::UNKNOWN
            }
            ("NoReturn" | "Never", []) => ExprId::NULL,
            ("Self", []) => match self.class {
                Some(class) => self.builder.add_expr(Expr::This(class.decl)),
                None => ExprId::UNKNOWN,
            },
            ("Optional", &[inner]) => {
                let inner = self.annotation(inner);
                self.builder.union(vec![inner, ExprId::NULL])
            }
            (form, [inner, metadata @ ..]) if TRANSPARENT_FORMS.contains(&form) => {
                for &value in metadata {
                    let expr = self.expression(without_type_wrapper(value));
                    self.type_metadata.push(Decorator { expr, line: value.line() });
                }
                self.annotation(*inner)
            }
            ("Union", [_, ..]) => self.union_annotation(arguments.iter().copied()),
            ("type" | "Type" | "TypeForm", &[inner]) => {
                let inner = self.annotation(inner);
                self.builder.add_expr(Expr::TypeOf(inner))
            }
            ("Literal", [_, ..]) => {
                let values = arguments.iter().copied().map(without_type_wrapper);
                let values = values.map(|value| self.constant_or_expression(value)).collect();
                self.builder.union(values)
            }
            ("tuple" | "Tuple", &[element, rest]) if rest.text() == "..." => {
                let element = self.annotation(element);
                self.builder.builtin("tuple", &[element])
            }
            ("tuple" | "Tuple", [_, ..]) => {
                let items = arguments.iter().map(|&item| self.type_argument(item)).collect();
                self.builder.add_expr(Expr::Tuple(items))
            }
            ("Callable", &[parameters, result]) => {
                self.callable_type(without_type_wrapper(parameters), result)
            }
            _ => self.class_type(base, arguments),
        }
    }

    fn class_type(&mut self, base: Node, arguments: &[Node]) -> ExprId {
        let (class, name) = self.unrecorded_path(base, Spaces::TYPE);
        self.builder.add_site(SiteKind::Reference, class, name.text(), name.line());
        let class = self.with_type_arguments(class, arguments.iter().copied());
        self.builder.instance(class)
    }

    pub(super) fn with_type_arguments<'t>(
        &mut self,
        class: ExprId,
        arguments: impl Iterator<Item = Node<'t>>,
    ) -> ExprId {
        let arguments =
            arguments.map(|node| Argument::positional(self.type_argument(node))).collect();
        self.builder.specialized(class, arguments)
    }

    /// A variable for any number of types, `*Ts` or `Unpack[Ts]`, stands for the first of them.
    fn type_argument(&mut self, node: Node) -> ExprId {
        let node = without_type_wrapper(node);
        let unpacked = match AppliedType::of(node) {
            Some(applied) if last_name(applied.base) == "Unpack" => {
                applied.arguments.first().copied()
            }
            _ if node.is("list_splat") || node.is("splat_type") => node.first_child(),
            _ => None,
        };
        self.annotation(unpacked.unwrap_or(node))
    }

    /// `Callable[[A, B], Result]` or `Callable[..., Result]`
    fn callable_type(&mut self, parameters: Node, result: Node) -> ExprId {
        let unnamed = |declared, kind| Parameter { name: NameId::EMPTY, declared, kind };
        let parameters = if parameters.is("list") {
            let types = parameters.children().map(|parameter| self.annotation(parameter));
            types.map(|declared| unnamed(declared, ParameterKind::Required)).collect()
        } else {
            Box::from([unnamed(ExprId::UNKNOWN, ParameterKind::Rest)])
        };
        let result = self.annotation(result);
        self.builder.function_value(Function { parameters, result, ..Function::default() })
    }

    /// The `T` of the return type `TypeGuard[T]` or `TypeIs[T]`.
    pub(super) fn guarded_type(&mut self, return_type: Node) -> Option<ExprId> {
        let applied = AppliedType::of(without_type_wrapper(return_type))?;
        if !matches!(last_name(applied.base), "TypeGuard" | "TypeIs") {
            return None;
        }
        Some(self.annotation(*applied.arguments.first()?))
    }
}
