//! Rust's expressions, apart from calls, closures and macros.
//!
//! `?`, `.await`, `for` and `*` are typed by an associated type of their operand.

use super::lowering::Rust;
use super::nodes::identifier;
use crate::facts::{DeclKind, Expr, ExprId, SiteKind, Spaces};
use crate::lang::control::ExpressionLowering;
use crate::lang::syntax::Node;

/// The type of a `match` is taken from at most this many of its arms.
const SAMPLED_ARMS: usize = 4;

impl ExpressionLowering for Rust {
    fn expression_expecting(&mut self, node: Node, expected: ExprId) -> ExprId {
        match node.kind() {
            "identifier" | "scoped_identifier" | "generic_function" => {
                self.path(node, Spaces::VALUE)
            }
            "self" => self.builder.use_name("self", Spaces::VALUE),
            "field_expression" => self.field_expression(node),
            "call_expression" => self.call(node, expected),
            "struct_expression" => self.struct_literal(node),
            "macro_invocation" => self.macro_call(node, expected),
            "closure_expression" => self.closure(node, expected),
            "assignment_expression" => self.assignment(node),

            // Blocks.
            "block" => self.in_block_scope(|this| this.statements(node, expected)),
            "unsafe_block" | "const_block" | "parenthesized_expression" | "else_clause" => {
                self.optional_expression_expecting(node.first_child(), expected)
            }
            "async_block" => {
                let output = self.optional_expression(node.first_child());
                self.builder.builtin("Async", &[output])
            }

            // Operators.
            "reference_expression" => {
                self.optional_expression_expecting(node.field("value"), expected)
            }
            "await_expression" => self.associated_type_of(node.first_child(), "Output"),
            "try_expression" => self.associated_type_of(node.first_child(), "Unwrapped"),
            "unary_expression" => self.unary_expression(node),
            "binary_expression" => self.binary_expression(node),
            "index_expression" => self.index_expression(node),
            "type_cast_expression" => {
                let value = self.optional_expression(node.field("value"));
                let target = self.optional_annotation(node.field("type"));
                self.builder.first_known(target, value)
            }

            // Literals.
            "tuple_expression" => {
                let items: Vec<_> = node.children().map(|item| self.expression(item)).collect();
                let typed = self.builder.add_expr(Expr::Tuple(items.as_slice().into()));
                self.builder.list(typed, items)
            }
            "array_expression" => self.collection("Array", node),
            "range_expression" if node.has_token("..=") => self.collection("RangeInclusive", node),
            "range_expression" => self.collection("Range", node),
            "string_literal" | "raw_string_literal" => {
                let class = if node.text().starts_with('b') { "Slice" } else { "str" };
                let typed = self.builder.builtin(class, &[]);
                self.literal(node, typed)
            }
            "boolean_literal" => {
                let typed = self.builder.builtin("bool", &[]);
                self.literal(node, typed)
            }
            "char_literal" => self.builder.builtin("char", &[]),
            "integer_literal" | "float_literal" => {
                let typed = self.builder.builtin(number_class(node.text()), &[]);
                self.literal(node, typed)
            }
            "unit_expression" => ExprId::NULL,

            // Control flow.
            "if_expression" => self.if_expression(node, expected),
            "match_expression" => self.match_expression(node, expected),
            "let_condition" => {
                let value = self.optional_expression(node.field("value"));
                self.pattern_of(node, value);
                ExprId::UNKNOWN
            }
            "for_expression" => self.for_expression(node),
            "while_expression" => {
                self.in_block_scope(|this| this.statements(node, ExprId::UNKNOWN))
            }
            "loop_expression" => {
                let outer_break_value = std::mem::take(&mut self.break_value);
                self.optional_expression(node.field("body"));
                std::mem::replace(&mut self.break_value, outer_break_value)
            }
            "break_expression" => {
                let operand = node.children().find(|part| !part.is("label"));
                let value = self.optional_expression(operand);
                self.break_value = self.builder.first_known(self.break_value, value);
                ExprId::NULL
            }
            "return_expression" => {
                for value in node.children() {
                    let value = self.expression_expecting(value, self.return_type);
                    self.builder.add_return(value);
                }
                ExprId::NULL
            }

            "continue_expression" | "lifetime" | "label" | "token_tree" | "attribute_item" => {
                ExprId::NULL
            }
            _ => {
                self.statements(node, ExprId::UNKNOWN);
                ExprId::UNKNOWN
            }
        }
    }
}

impl Rust {
    /// Lowers an operand, and returns a value of its associated type `name`.
    fn associated_type_of(&mut self, operand: Option<Node>, name: &str) -> ExprId {
        let operand = self.optional_expression(operand);
        self.builder.via_member(operand, name)
    }

    /// `base.name` or `base.0`
    fn field_expression(&mut self, node: Node) -> ExprId {
        let base = self.optional_expression(node.field("value"));
        let Some(name) = node.field("field") else { return ExprId::UNKNOWN };
        let member = self.builder.member(base, identifier(name), Spaces::FIELD);
        if let Ok(index) = name.text().parse::<u8>() {
            return self.builder.tuple_element(base, index.into(), member);
        }
        self.builder.add_site(SiteKind::Reference, member, identifier(name), name.line());
        member
    }

    /// `*operand`, `-operand` or `!operand`
    fn unary_expression(&mut self, node: Node) -> ExprId {
        let Some(operand) = node.first_child() else { return ExprId::UNKNOWN };
        let value = self.expression(operand);
        // `*self` undoes a reference, and those are erased already.
        let follows_pointer = node.has_token("*") && !operand.is("self");
        if follows_pointer { self.builder.via_member_or_self(value, "Target") } else { value }
    }

    fn binary_expression(&mut self, node: Node) -> ExprId {
        let left = self.optional_expression(node.field("left"));
        self.optional_expression(node.field("right"));
        let method = match node.field_text("operator") {
            "==" | "!=" | "<" | "<=" | ">" | ">=" | "&&" | "||" => {
                return self.builder.builtin("bool", &[]);
            }
            "+" => "add",
            "-" => "sub",
            "*" => "mul",
            "/" => "div",
            _ => return left,
        };
        self.builder.via_member_or_self(left, method)
    }

    /// `base[key]`. A range as the key is taken to give the base's own type.
    fn index_expression(&mut self, node: Node) -> ExprId {
        let base = self.optional_expression(node.first_child());
        let key = node.children().nth(1);
        self.optional_expression(key);
        let is_slicing = key.is_some_and(|key| key.is("range_expression"));
        if is_slicing { base } else { self.builder.via_member(base, "index") }
    }

    /// An array or a range, whose first item gives the type of them all.
    fn collection(&mut self, class: &str, node: Node) -> ExprId {
        let nodes = node.children().filter(|item| !item.is("attribute_item"));
        let items: Vec<ExprId> = nodes.map(|item| self.expression(item)).collect();
        let typed = self.builder.builtin(class, items.first().copied().as_slice());
        let lists_its_items = node.is("array_expression") && node.field("length").is_none();
        if lists_its_items { self.builder.list(typed, items) } else { typed }
    }

    fn if_expression(&mut self, node: Node, expected: ExprId) -> ExprId {
        // The names that `if let` binds are visible only in the first branch.
        let consequence = self.in_block_scope(|this| {
            this.optional_expression(node.field("condition"));
            this.optional_expression_expecting(node.field("consequence"), expected)
        });
        let alternative = self.optional_expression_expecting(node.field("alternative"), expected);
        self.builder.first_known(consequence, alternative)
    }

    /// Every arm has the same type, so the first that is known stands for all.
    fn match_expression(&mut self, node: Node, expected: ExprId) -> ExprId {
        let subject = self.optional_expression(node.field("value"));
        let mut values = Vec::new();
        for arm in node.field_children("body") {
            let value = self.in_block_scope(|this| {
                this.pattern_of(arm, subject);
                this.optional_expression_expecting(arm.field("value"), expected)
            });
            if value != ExprId::NULL && values.len() < SAMPLED_ARMS {
                values.push(value);
            }
        }
        let value = values.into_iter().reduce(|first, next| self.builder.first_known(first, next));
        value.unwrap_or(ExprId::NULL)
    }

    /// `for pattern in value { … }`
    fn for_expression(&mut self, node: Node) -> ExprId {
        let element = self.associated_type_of(node.field("value"), "Item");
        self.in_block_scope(|this| {
            this.pattern_of(node, element);
            this.optional_expression(node.field("body"));
            ExprId::NULL
        })
    }

    /// A local that starts as `let slot;` or `let mut slot = None;` gets the type that is assigned.
    fn assignment(&mut self, node: Node) -> ExprId {
        let target = self.optional_expression(node.field("left"));
        let assigned = self.optional_expression_expecting(node.field("right"), target);
        self.refine_local(node.field("left"), assigned);
        self.builder.add_write(target, assigned, node.line());
        ExprId::NULL
    }

    /// If `name` is a local, lets `evidence` tell the type that its initial value left open.
    pub(super) fn refine_local(&mut self, name: Option<Node>, evidence: ExprId) {
        if let Some(name) = name
            && name.is("identifier")
            && let Some(decl) = self.builder.visible_decl(name.text())
            && let DeclKind::Variable { declared: None, value } =
                self.builder.facts().decl(decl).kind
        {
            let typed = self.builder.first_known(value, evidence);
            let value = if typed == value { value } else { self.builder.retyped(typed, value) };
            self.builder.decl_mut(decl).kind = DeclKind::Variable { declared: None, value };
        }
    }
}

/// The type that an integer's suffix names, as in `1u8`, or else the stub's class for any number.
fn number_class(literal: &str) -> &str {
    literal.rfind(['u', 'i']).map_or("Number", |suffix_start| &literal[suffix_start..])
}
