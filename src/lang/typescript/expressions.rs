//! Expressions: the choice of how to lower each one, and names, literals and operators.

use super::doc_comments::DocComment;
use super::literals::is_plain_literal;
use super::member_names::INDEX_SIGNATURE;
use super::nodes::{is_logical, is_plain_string, property_name, unquoted, uses_expected_type};
use super::state::TypeScript;
use crate::facts::{Expr, ExprId, SiteKind, Spaces, Value};
use crate::lang::control::{ControlFlowLowering, ExpressionLowering};
use crate::lang::symbols::DefinedName;
use crate::lang::syntax::Node;

/// A name or a member access that has been lowered, but not yet recorded as a site.
pub struct LoweredPath<'t> {
    pub expr: ExprId,
    /// The `c` of `a.b.c`.
    pub last_name: Node<'t>,
}

impl ExpressionLowering for TypeScript {
    fn expression_expecting(&mut self, node: Node, expected: ExprId) -> ExprId {
        match node.kind() {
            "identifier" | "shorthand_property_identifier" => {
                let value = self.lower_reference(node, Spaces::VALUE);
                self.unwrapped_in_markup(node.text(), value)
            }
            "member_expression" => {
                let member = self.lower_reference(node, Spaces::VALUE);
                self.builder.narrowable_member(node.text(), member)
            }
            "call_expression" | "new_expression" => self.lower_call(node, expected),
            "this" => self.receiver.value,
            "meta_property" => self.builder.use_name(node.text(), Spaces::VALUE),
            "super" => match self.receiver.owner {
                Some(owner) => {
                    self.builder.add_expr(Expr::Super { class: owner.decl, after: None })
                }
                None => ExprId::UNKNOWN,
            },

            "null" | "undefined" => ExprId::NULL,
            "true" | "false" => self.lower_literal(node, "Boolean"),
            "number" => self.lower_literal(node, "Number"),
            "regex" => self.lower_literal(node, "RegExp"),
            "string" => self.lower_literal(node, "String"),
            "template_string" => self.lower_template_string(node),
            "arrow_function" | "function_expression" | "generator_function" => {
                self.lower_function_expression(node, expected)
            }
            "class" => {
                let name = node.field("name").map(DefinedName::from);
                let decl = self.lower_class(node, name, DocComment::default());
                self.builder.add_expr(Expr::Declared(decl))
            }
            "object" => self.lower_object(node, expected, None).value,
            "array" => self.lower_array(node, expected),
            "spread_element" => {
                let items = self.optional_expression_expecting(node.first_child(), expected);
                let element = self.element_of(items);
                self.builder.with_value(element, Value::Spread(items))
            }

            "parenthesized_expression" => self.lower_parenthesized(node, expected),
            "non_null_expression" => match node.first_child() {
                Some(operand) => self.lower_non_null_operand(operand),
                None => ExprId::UNKNOWN,
            },
            "as_expression" | "satisfies_expression" | "type_assertion" => {
                self.lower_cast(node, expected)
            }
            // `makeBox<Cart>`, with no call.
            "instantiation_expression" => {
                let generic = self.optional_expression(node.first_child());
                self.with_type_arguments(generic, node)
            }
            "await_expression" => {
                let expected = match expected {
                    ExprId::UNKNOWN => expected,
                    _ => self.builder.builtin("Promise", &[expected]),
                };
                let promise = self.optional_expression_expecting(node.first_child(), expected);
                self.awaited(promise)
            }
            "yield_expression" => self.lower_yield(node),
            "subscript_expression" => {
                let base = self.optional_expression(node.field("object"));
                let key = node.field("index");
                let key_value = self.optional_expression(key);
                let typed = match key {
                    Some(key) if !matches!(key.kind(), "string" | "number") => {
                        self.indexed(base, key_value)
                    }
                    _ => self.index_into(base, key),
                };
                self.builder.subscript(typed, base, key_value)
            }
            "assignment_expression" => self.lower_assignment(node, DocComment::default()),
            "augmented_assignment_expression" => self.lower_augmented_assignment(node),
            "ternary_expression" => self.lower_ternary(node, expected),
            "binary_expression" if is_logical(node) => self.lower_logical(node, expected),
            "binary_expression" | "unary_expression" => self.lower_operator(node),
            "sequence_expression" => {
                let mut last_value = ExprId::UNKNOWN;
                for part in node.children() {
                    last_value = self.expression(part);
                }
                last_value
            }

            "jsx_expression" => self.optional_expression_expecting(node.first_child(), expected),
            "jsx_element" | "jsx_opening_element" | "jsx_self_closing_element" => {
                self.lower_jsx(node)
            }
            "jsx_closing_element" | "jsx_text" | "property_identifier" | "type_identifier" => {
                ExprId::UNKNOWN
            }
            "type_annotation" | "type_arguments" => self.lower_type(node),
            // The value is not known, but the code inside may still call and refer to things.
            _ => {
                self.lower_statements(node);
                ExprId::UNKNOWN
            }
        }
    }
}

impl TypeScript {
    /// Lowers a name or a member access, and records it as a reference.
    pub(super) fn lower_reference(&mut self, node: Node, spaces: Spaces) -> ExprId {
        let LoweredPath { expr, last_name } = self.lower_path(node, spaces);
        self.builder.add_site(SiteKind::Reference, expr, last_name.text(), last_name.line());
        expr
    }

    /// Lowers a name or a member access. The caller records it as a call or as a reference.
    pub(super) fn lower_path<'t>(&mut self, node: Node<'t>, spaces: Spaces) -> LoweredPath<'t> {
        if self.is_exports_object(node) {
            let exports = self.builder.facts().exports;
            let expr = self.builder.add_expr(Expr::Namespace(exports));
            return LoweredPath { expr, last_name: node };
        }
        let Some(property) = node.field("property") else {
            return LoweredPath { expr: self.use_name(node.text(), spaces), last_name: node };
        };
        let base = self.optional_expression(node.field("object"));
        let expr = match property.text() {
            "prototype" => self.builder.instance(base),
            "constructor" => self.builder.add_expr(Expr::TypeOf(base)),
            name => self.builder.member(base, name, spaces),
        };
        LoweredPath { expr, last_name: property }
    }

    /// `(value)`, or JSDoc's cast `/** @type {Cart} */ (value)`
    fn lower_parenthesized(&mut self, node: Node, expected: ExprId) -> ExprId {
        let cast = self.documented_type(DocComment::before(node), &["type"]);
        let expected = cast.unwrap_or(expected);
        let value = self.optional_expression_expecting(node.first_child(), expected);
        match cast {
            Some(cast) => self.builder.retyped(cast, value),
            None => value,
        }
    }

    /// Lowers what stands before a `!`. The grammar reads `a - b!.c` as `(a - b)!.c`, so the value
    /// is that of the last operand.
    fn lower_non_null_operand(&mut self, node: Node) -> ExprId {
        if matches!(node.kind(), "binary_expression" | "unary_expression")
            && let Some(last_operand) = node.children().last()
        {
            self.optional_expression(node.field("left"));
            return self.lower_non_null_operand(last_operand);
        }
        self.expression(node)
    }

    /// `value as Cart`, `value satisfies Cart` or `<Cart>value`
    fn lower_cast(&mut self, node: Node, expected: ExprId) -> ExprId {
        let mut children = node.children();
        let operand;
        let annotation;
        if node.is("type_assertion") {
            annotation = children.next().and_then(Node::first_child);
            operand = children.next();
        } else {
            operand = children.next();
            annotation = children.next();
        }
        // `value as const` names no type.
        let Some(annotation) = annotation else {
            return match operand {
                Some(operand) => self.lower_as_const(operand, expected),
                None => ExprId::UNKNOWN,
            };
        };
        let target_type =
            self.lower_prop_type(annotation).unwrap_or_else(|| self.lower_type(annotation));
        let value = self.optional_expression_expecting(operand, target_type);
        if node.is("satisfies_expression") {
            value
        } else {
            self.builder.retyped(target_type, value)
        }
    }

    /// Lowers the value before `as const`, in which every list is a tuple.
    fn lower_as_const(&mut self, node: Node, expected: ExprId) -> ExprId {
        if !node.is("array") || node.child_of_kind("spread_element").is_some() {
            return self
                .lower_constant_value(node)
                .unwrap_or_else(|| self.expression_expecting(node, expected));
        }
        let expected_item = self.element_of(expected);
        let items: Vec<_> =
            node.children().map(|item| self.lower_as_const(item, expected_item)).collect();
        let typed = self.builder.add_expr(Expr::Tuple(items.as_slice().into()));
        self.builder.list(typed, items)
    }

    /// `yield value` or `yield* values`
    fn lower_yield(&mut self, node: Node) -> ExprId {
        let is_delegating = node.has_token("*");
        let sequence = self.body.expected;
        let expected = if is_delegating { sequence } else { self.element_of(sequence) };
        let operand = self.optional_expression_expecting(node.first_child(), expected);
        let yielded = if is_delegating { self.element_of(operand) } else { operand };
        self.body.yielded.push(yielded);
        ExprId::UNKNOWN
    }

    fn lower_ternary(&mut self, node: Node, expected: ExprId) -> ExprId {
        let condition = self.optional_condition(node.field("condition"));
        let [first, second] = self.branch(
            condition,
            |this| this.optional_expression_expecting(node.field("consequence"), expected),
            |this| this.optional_expression_expecting(node.field("alternative"), expected),
        );
        self.either(first, second)
    }

    /// Lowers `left && right`, `left || right` or `left ?? right`, where its value is used.
    fn lower_logical(&mut self, node: Node, expected: ExprId) -> ExprId {
        let Some(right) = node.field("right").filter(|&right| uses_expected_type(right)) else {
            return self.condition_value(node);
        };
        let left = self.optional_condition(node.field("left"));
        if node.field_text("operator") == "&&" {
            let lower_right = |this: &mut Self| this.expression_expecting(right, expected);
            let [value, _] = self.branch(left, lower_right, |_| ExprId::NULL);
            return value;
        }
        // A fallback is expected to be like the value that it stands in for.
        let left_value = left.value;
        let expected = if expected == ExprId::UNKNOWN { left_value } else { expected };
        let lower_right = |this: &mut Self| this.expression_expecting(right, expected);
        let [first, second] = self.branch(left, |_| left_value, lower_right);
        self.either(first, second)
    }

    /// What `base[key]` gives, as a value or as a type.
    pub(super) fn index_into(&mut self, base: ExprId, key: Option<Node>) -> ExprId {
        let any_item = self.builder.via_member(base, INDEX_SIGNATURE);
        let Some(key) = key else { return any_item };
        if is_plain_string(key) {
            let member = self.builder.member(base, unquoted(key), Spaces::VALUE);
            self.add_reference(member, property_name(key));
            self.builder.first_known(member, any_item)
        } else if let Ok(index) = key.text().parse::<u8>() {
            self.builder.tuple_element(base, index.into(), any_item)
        } else {
            any_item
        }
    }

    fn lower_operator(&mut self, node: Node) -> ExprId {
        let operator = node.field_text("operator");
        if matches!(operator, "!" | "instanceof") {
            return self.condition_value(node);
        }
        let mut operands = Vec::new();
        for operand in node.children() {
            if operator == "+" || !is_plain_literal(operand) {
                operands.push(self.expression(operand));
            }
        }
        match operator {
            // The result may be a string or a number, as the operands are.
            "+" if let [left, right] = operands[..] => {
                // The sum of two constants is neither of them, but has their class.
                let operand = self.builder.first_known(left, right);
                let class = self.builder.add_expr_unless_unknown(operand, Expr::TypeOf(operand));
                let typed = self.builder.instance(class);
                self.builder.joined(typed, operands)
            }
            "typeof" => self.builder.builtin("String", &[]),
            "void" => ExprId::NULL,
            "==" | "===" | "!=" | "!==" | "<" | "<=" | ">" | ">=" | "in" | "delete" => {
                self.builder.builtin("Boolean", &[])
            }
            _ => self.builder.builtin("Number", &[]),
        }
    }
}
