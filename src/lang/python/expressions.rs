//! Python's expressions, apart from calls, lambdas and assignments.

use super::keys::has_keys;
use super::lowering::Python;
use super::nodes::{plain_string, string_content, without_star};
use crate::facts::{Argument, Entry, Expr, ExprId, MAX_ITEMS, ScopeKind, SiteKind, Spaces, Value};
use crate::lang::control::ControlFlowLowering;
use crate::lang::syntax::Node;

/// A literal's element type is taken from this many of its elements.
const SAMPLED_ELEMENTS: usize = 4;
/// A longer string, counted with its quotes, is taken to be data and not a choice of overload.
const MAX_CONSTANT_BYTES: usize = 24;

impl Python {
    pub(super) fn optional_expression(&mut self, node: Option<Node>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.expression(node))
    }

    pub(super) fn expression(&mut self, node: Node) -> ExprId {
        self.expression_expecting(node, ExprId::UNKNOWN)
    }

    fn optional_expression_expecting(&mut self, node: Option<Node>, expected: ExprId) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.expression_expecting(node, expected))
    }

    /// The `expected` type gives meaning to a lambda's parameters and to a dictionary's keys.
    pub(super) fn expression_expecting(&mut self, node: Node, expected: ExprId) -> ExprId {
        match node.kind() {
            "identifier" | "attribute" => self.reference(node),
            "call" => self.call(node),
            "none" => ExprId::NULL,
            "true" | "false" => {
                let typed = self.builder.builtin("bool", &[]);
                self.builder.typed_text(typed, node.kind(), node.line())
            }
            "integer" => {
                let typed = self.builder.builtin("int", &[]);
                self.builder.typed_text(typed, node.text(), node.line())
            }
            "float" => self.builder.builtin("float", &[]),
            "string" | "concatenated_string" => self.string(node),
            "comparison_operator" => self.comparison(node),
            "not_operator" | "boolean_operator" => self.condition_value(node),
            "binary_operator" => self.binary_operator(node),
            "unary_operator" => self.unary_operator(node),
            "parenthesized_expression" => {
                self.optional_expression_expecting(node.first_child(), expected)
            }
            "subscript" => self.subscript(node),
            "await" => {
                let awaitable = self.optional_expression(node.first_child());
                self.awaited_value(awaitable)
            }
            "conditional_expression" => self.conditional_expression(node, expected),
            "assignment" | "augmented_assignment" => self.assignment(node),
            "named_expression" => self.named_expression(node),
            "lambda" => self.lambda(node, expected),
            "tuple" | "expression_list" => self.tuple(node),
            "list" => self.collection("list", node, expected),
            "set" => self.collection("set", node, expected),
            "dictionary" => self.dictionary(node, expected),
            "list_splat" => {
                let iterable = self.optional_expression(node.first_child());
                let element = self.element_of(iterable);
                self.builder.with_value(element, Value::Spread(iterable))
            }
            "dictionary_splat" => {
                let dictionary = self.optional_expression(node.first_child());
                self.builder.spread(dictionary)
            }
            "list_comprehension" => self.comprehension("list", node, expected),
            "set_comprehension" => self.comprehension("set", node, expected),
            "dictionary_comprehension" => self.comprehension("dict", node, expected),
            "generator_expression" => self.comprehension("Iterator", node, expected),
            "yield" => self.yield_expression(node),
            "keyword_argument" => self.optional_expression(node.field("value")),
            _ => {
                self.block(Some(node));
                ExprId::UNKNOWN
            }
        }
    }

    /// `name` or `object.name`, recorded as a reference.
    fn reference(&mut self, node: Node) -> ExprId {
        let (expr, name) = self.unrecorded_path(node, Spaces::VALUE);
        self.builder.add_site(SiteKind::Reference, expr, name.text(), name.line());
        if node.is("attribute") { self.builder.narrowable_member(node.text(), expr) } else { expr }
    }

    /// `name` or `object.name`, with the node of that name, whose site the caller records.
    pub(super) fn unrecorded_path<'t>(
        &mut self,
        node: Node<'t>,
        spaces: Spaces,
    ) -> (ExprId, Node<'t>) {
        let Some(name) = node.field("attribute") else {
            return (self.builder.use_name(node.text(), spaces), node);
        };
        let object = self.optional_expression(node.field("object").map(without_star));
        let member = match name.text() {
            "__class__" => self.builder.add_expr(Expr::TypeOf(object)),
            text => self.builder.member(object, text, spaces),
        };
        (member, name)
    }

    /// Like `expression`, but a constant is a type of its own.
    pub(super) fn constant_or_expression(&mut self, node: Node) -> ExprId {
        match self.constant(node) {
            Some(typed) if node.is("string") => self.typed_string(node, typed),
            Some(typed) => self.builder.typed_text(typed, node.kind(), node.line()),
            None => self.expression(node),
        }
    }

    /// A constant that can choose between overloads, as in `open(path, "rb")`.
    fn constant(&mut self, node: Node) -> Option<ExprId> {
        match node.kind() {
            "true" | "false" => Some(self.builder.literal("bool", node.text())),
            "string" => {
                let has_prefix = !node.text().starts_with(['"', '\'']);
                let content = string_content(node).map_or("", Node::text);
                let is_short = node.text().len() <= MAX_CONSTANT_BYTES;
                if has_prefix || !(is_short || may_name_class(content)) {
                    return None;
                }
                Some(self.builder.literal("str", content))
            }
            _ => None,
        }
    }

    /// Lowers an operand whose value no rule can reach, so that a literal need not be kept.
    pub(super) fn unread_operand(&mut self, node: Node) -> ExprId {
        if node.is("integer") || plain_string(node).is_some() {
            return ExprId::UNKNOWN;
        }
        self.expression(node)
    }

    /// `-operand`, which has the operand's type and not its value.
    fn unary_operator(&mut self, node: Node) -> ExprId {
        match node.field("argument") {
            Some(number) if number.is("integer") => {
                let typed = self.builder.builtin("int", &[]);
                self.builder.typed_text(typed, node.text(), node.line())
            }
            operand => self.optional_expression(operand),
        }
    }

    /// `left < right`, or `"key" in dictionary`.
    fn comparison(&mut self, node: Node) -> ExprId {
        let operands: Vec<ExprId> = node.children().map(|part| self.unread_operand(part)).collect();
        if let (Some(key), &[_, dictionary]) = (node.first_child(), &operands[..])
            && (node.has_token("in") || node.has_token("not in"))
        {
            self.keyed_field(dictionary, key);
        }
        self.builder.builtin("bool", &[])
    }

    /// `left + right`, which gives what the left operand's method returns.
    fn binary_operator(&mut self, node: Node) -> ExprId {
        let left = self.optional_expression(node.field("left"));
        let right = self.optional_expression(node.field("right"));
        let method = match node.field_text("operator") {
            "+" => "__add__",
            "-" => "__sub__",
            "*" => "__mul__",
            "/" => "__truediv__",
            "%" => "__mod__",
            "|" => "__or__",
            "&" => "__and__",
            "@" => "__matmul__",
            _ => return ExprId::UNKNOWN,
        };
        let typed = self.builder.via_member(left, method);
        match method {
            "__add__" => self.builder.joined(typed, vec![left, right]),
            // These format a string and extend a path, and are worth a call of their method.
            "__mod__" | "__truediv__" if left != ExprId::UNKNOWN => {
                let callee = self.builder.member(left, method, Spaces::VALUE);
                let arguments = Box::from([Argument::positional(right)]);
                let call =
                    self.builder.add_expr(Expr::Call { callee, arguments, constructs: false });
                self.builder.retyped(typed, call)
            }
            _ => typed,
        }
    }

    /// `consequence if condition else alternative`
    fn conditional_expression(&mut self, node: Node, expected: ExprId) -> ExprId {
        let mut parts = node.children();
        let consequence = parts.next();
        let condition = parts.next();
        let alternative = parts.next();
        let test = self.optional_condition(condition);
        let [first, second] = self.branch(
            test,
            |this| this.optional_expression_expecting(consequence, expected),
            |this| this.optional_expression_expecting(alternative, expected),
        );
        self.either(first, second)
    }

    /// `yield value` or `yield from values`. What the caller sends back is not known.
    fn yield_expression(&mut self, node: Node) -> ExprId {
        let mut value = self.optional_expression(node.first_child());
        if node.has_token("from") {
            value = self.element_of(value);
        }
        self.body.yielded.push(value);
        ExprId::UNKNOWN
    }

    /// `base[key]`
    fn subscript(&mut self, node: Node) -> ExprId {
        let base = self.optional_expression(node.field("value").map(without_star));
        let mut key_value = ExprId::UNKNOWN;
        for key in node.fields("subscript") {
            key_value = self.expression(key);
        }
        let Some(key) = node.field("subscript") else {
            return self.builder.via_member(base, "__getitem__");
        };
        if key.is("slice") {
            return self.builder.of_unknown_value(base);
        }
        let field = self.keyed_field(base, key);
        let item = self.item_at(base, key);
        let typed = self.builder.first_known(item, field);
        self.builder.subscript(typed, base, key_value)
    }

    /// What `base[key]` gives, if `base` is a collection or a tuple.
    fn item_at(&mut self, base: ExprId, key: Node) -> ExprId {
        // A constant key may choose an overload of `__getitem__`.
        if let Some(constant) = self.constant(key) {
            let callee = self.builder.member(base, "__getitem__", Spaces::VALUE);
            let arguments = Box::from([Argument::positional(constant)]);
            let call = Expr::Call { callee, arguments, constructs: false };
            return self.builder.add_expr_unless_unknown(base, call);
        }
        let item = self.builder.via_member(base, "__getitem__");
        let Ok(index) = key.text().parse() else { return item };
        self.builder
            .add_expr_unless_unknown(base, Expr::TupleElement { base, index, otherwise: item })
    }

    /// `(a, b)`. Each item keeps its own type, unless a `*items` hides their positions.
    fn tuple(&mut self, node: Node) -> ExprId {
        if node.children().any(|item| item.is("list_splat")) {
            return self.collection("tuple", node, ExprId::UNKNOWN);
        }
        let items: Vec<_> = node.children().map(|item| self.expression(item)).collect();
        let typed = self.builder.add_expr(Expr::Tuple(items.as_slice().into()));
        self.builder.list(typed, items)
    }

    fn collection(&mut self, class: &str, node: Node, expected: ExprId) -> ExprId {
        let expected_item = self.element_of(expected);
        let mut items = Vec::new();
        for item in node.children() {
            if items.len() > MAX_ITEMS {
                self.unread_operand(item);
            } else {
                items.push(self.expression_expecting(item, expected_item));
            }
        }
        let element = self.builder.union(items.iter().copied().take(SAMPLED_ELEMENTS).collect());
        let typed = self.builder.builtin(class, &[element]);
        self.builder.list(typed, items)
    }

    fn dictionary(&mut self, node: Node, expected: ExprId) -> ExprId {
        let mut keys = Vec::new();
        let mut values = Vec::new();
        let mut entries = Vec::new();
        for item in node.children() {
            let [key, value] = self.item_type_arguments(item, expected);
            if keys.len() < SAMPLED_ELEMENTS {
                keys.push(key);
                values.push(value);
            }
            if item.is("dictionary_splat") {
                entries.push(Entry { key: ExprId::UNKNOWN, value: key });
            } else {
                entries.push(Entry { key, value });
            }
        }
        let key = self.builder.union(keys);
        let value = self.builder.union(values);
        let typed = self.builder.builtin("dict", &[key, value]);
        self.builder.record(typed, entries)
    }

    /// The type arguments that an item gives its collection: two for `key: value`, or else one.
    /// `expected` is the type that is expected of the whole collection.
    fn item_type_arguments(&mut self, item: Node, expected: ExprId) -> [ExprId; 2] {
        let (Some(key), Some(value)) = (item.field("key"), item.field("value")) else {
            let expected_item = self.element_of(expected);
            return [self.expression_expecting(item, expected_item), ExprId::UNKNOWN];
        };
        let field = self.keyed_field(expected, key);
        let mut expected_value = ExprId::UNKNOWN;
        if has_keys(value) {
            let any_value = self.builder.via_member(expected, "__getitem__");
            expected_value = self.builder.first_known(field, any_value);
        }
        [self.expression(key), self.expression_expecting(value, expected_value)]
    }

    /// `[body for x in items if condition]`, which makes a collection of the given class.
    fn comprehension(&mut self, class: &str, node: Node, expected: ExprId) -> ExprId {
        let outer_scope = self.builder.scope;
        let flow_before = self.builder.flow;
        for clause in node.children() {
            if clause.is("for_in_clause") {
                // The iterable cannot see the loop's variable, so it is lowered first.
                let element = self.loop_element(clause);
                self.builder.open_scope(ScopeKind::Block);
                for target in clause.fields("left") {
                    self.bind_target(target, element);
                }
            } else if clause.is("if_clause") {
                self.builder.flow = self.optional_condition(clause.first_child()).when_true;
            }
        }
        let type_arguments = match node.field("body") {
            Some(body) => self.item_type_arguments(body, expected),
            None => [ExprId::UNKNOWN; 2],
        };
        self.builder.scope = outer_scope;
        self.builder.merge_flow(flow_before);
        self.builder.builtin(class, &type_arguments)
    }

    /// What a `for` statement or clause gives its variable.
    pub(super) fn loop_element(&mut self, node: Node) -> ExprId {
        let iterable = self.optional_expression(node.field("right"));
        if !node.has_token("async") {
            return self.element_of(iterable);
        }
        let iterator = self.builder.via_member(iterable, "__aiter__");
        let awaitable = self.builder.via_member(iterator, "__anext__");
        self.awaited_value(awaitable)
    }

    pub(super) fn element_of(&mut self, iterable: ExprId) -> ExprId {
        let iterator = self.builder.via_member(iterable, "__iter__");
        self.builder.via_member(iterator, "__next__")
    }

    /// What `await` gives. The member `__returned__` exists only in `standard.stub`.
    pub(super) fn awaited_value(&mut self, awaitable: ExprId) -> ExprId {
        let generator = self.builder.via_member(awaitable, "__await__");
        self.builder.via_member(generator, "__returned__")
    }
}

/// Whether a text is like `shop.LineItem`, by which a framework may name a class.
fn may_name_class(text: &str) -> bool {
    let name = text.split_once('.').map_or(text, |(_, name)| name);
    name.starts_with(char::is_uppercase)
        && text.chars().all(|it| it.is_alphanumeric() || matches!(it, '_' | '.'))
}
