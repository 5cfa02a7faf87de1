//! Statements: declarations of variables, and control flow.

use super::jsdoc::Doc;
use super::*;
use crate::facts::*;
use crate::lang::control::{Control, Test};

/// How the names in a pattern are bound.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Binds {
    In(ScopeId),
    Parameter,
    /// They are declared already.
    Assignment,
}

impl TypeScript {
    pub(super) fn statements(&mut self, parent: Node) {
        for node in parent.parts() {
            if node.is_comment() {
                self.doc_declarations(node);
            } else if node.is_named() {
                self.statement(node, Doc::before(node));
            }
        }
    }

    fn nested(&mut self, node: Option<Node>) {
        if let Some(node) = node {
            self.statement(node, Doc::default());
        }
    }

    pub(super) fn statement(&mut self, node: Node, doc: Doc) {
        match node.kind() {
            "import_statement" => self.import(node),
            "export_statement" => self.export(node, doc),
            "import_alias" => self.import_alias(node),
            "lexical_declaration" | "variable_declaration" => {
                let binds = self.binds_of(node.is("variable_declaration"));
                for declarator in node.children().filter(|child| child.is("variable_declarator")) {
                    self.declarator(declarator, node, binds, doc);
                }
            }
            "function_declaration" | "generator_function_declaration" | "function_signature" => {
                self.function_declaration(node, doc);
            }
            "class_declaration" | "abstract_class_declaration" => {
                let decl = self.class(node, node.field("name").map(Named::from), doc);
                self.bind_item(decl);
            }
            "interface_declaration" => self.interface(node, doc),
            "enum_declaration" => self.enumeration(node, doc),
            "type_alias_declaration" => self.type_alias(node, doc),
            "internal_module" | "module" => self.namespace(node, doc),
            "ambient_declaration" if node.has_token("global") => {
                let outer = std::mem::replace(&mut self.is_global, true);
                node.children().for_each(|block| self.statements(block));
                self.is_global = outer;
            }
            "ambient_declaration" | "expression_statement" => {
                node.children().for_each(|inner| self.statement(inner, doc))
            }
            "assignment_expression" => drop(self.assignment(node, doc)),
            "statement_block" => {
                self.b.open(ScopeKind::Block);
                self.statements(node);
                self.b.close();
            }
            "return_statement" => {
                let expected = self.body.expected;
                let value = node.first().map_or(ExprId::NULL, |value| self.expecting(value, expected));
                self.return_value(value);
            }
            "throw_statement" => {
                self.nested(node.first());
                self.stop();
            }
            "break_statement" => self.break_out(),
            "continue_statement" => self.continue_loop(),
            "if_statement" => {
                let test = self.optional_test(node.field("condition"));
                let otherwise = node.field("alternative").and_then(Node::first);
                self.branch(
                    test,
                    |this| this.nested(node.field("consequence")),
                    |this| this.nested(otherwise),
                );
            }
            "for_statement" | "for_in_statement" | "while_statement" | "do_statement" => {
                self.loop_statement(node)
            }
            "switch_statement" => self.switch(node),
            "try_statement" => self.try_statement(node),
            "labeled_statement" => self.nested(node.field("body")),
            "empty_statement" | "hash_bang_line" => {}
            _ => drop(self.expression(node)),
        }
    }

    /// Binds a function, class or type in the current scope.
    pub(super) fn bind_item(&mut self, decl: DeclId) {
        self.b.bind(self.b.scope, decl, Binding::Hoisted);
        self.publish(decl);
    }

    fn publish(&mut self, decl: DeclId) {
        if self.is_global && self.b.scope == ScopeId::ROOT {
            let facts = self.b.facts();
            self.b.provide(Key::global(facts.names.name(facts.decl(decl).name)), decl);
        }
    }

    fn binds_of(&self, is_var: bool) -> Binds {
        Binds::In(if is_var { self.b.enclosing(|kind| kind != ScopeKind::Block) } else { self.b.scope })
    }

    fn declarator(&mut self, node: Node, statement: Node, binds: Binds, doc: Doc) {
        let (Some(name), Binds::In(scope)) = (node.field("name"), binds) else { return };
        let value = node.field("value");
        if value.is_some_and(|value| self.required(name, value, scope)) {
            return;
        }
        if !name.is("identifier") {
            let declared = self.declared_type(node, doc);
            let value = self.optional(value);
            return self.pattern(name, declared.unwrap_or(value), binds);
        }

        // `const a = 1, b = 2` holds two definitions; a lone one starts at its keyword.
        let whole = if statement.children().count() == 1 { statement } else { node };
        let decl = match value.map(bare) {
            Some(function) if is_function(function) => {
                let expected = self.declared_type(node, doc).unwrap_or_default();
                self.named_function(function, name.into(), SymbolKind::Function, whole, expected, doc)
            }
            Some(class) if class.is("class") => self.class(class, Some(name.into()), doc),
            _ => {
                let is_member = self.b.facts().scope(scope).kind.has_members();
                let kind = match statement.has_token("const") {
                    _ if value.is_some_and(wraps_function) => Some(SymbolKind::Function),
                    true => is_member.then_some(SymbolKind::Constant),
                    false => is_member.then_some(SymbolKind::Variable),
                };
                let symbol =
                    kind.map(|kind| self.define(name.into(), kind, whole, wrapped_body(value), doc.text()));
                self.variable(name.text(), symbol, node, value, doc)
            }
        };
        self.b.bind(scope, decl, Binding::Flowing);
        self.publish(decl);
    }

    /// A variable or field whose type, if it has one, is in `typed` or in `doc`.
    pub(super) fn variable(
        &mut self,
        name: &str,
        symbol: Option<SymbolId>,
        typed: Node,
        value: Option<Node>,
        doc: Doc,
    ) -> DeclId {
        let decl = self.b.decl(name, ANY, DeclKind::Link(ExprId::UNKNOWN));
        self.inside(symbol, |this| {
            let declared = this.declared_type(typed, doc);
            let expected = declared.unwrap_or_default();
            let value = match value {
                Some(object) if object.is("object") => {
                    let shape = this.object(object, expected, symbol);
                    this.shapes.insert(decl, shape);
                    this.instance_of(shape)
                }
                Some(value) => this.expecting(value, expected),
                None => ExprId::NULL,
            };
            // In JavaScript any variable that holds a class can be used as a type.
            let spaces = if this.is_typed { Spaces::VALUE } else { ANY };
            let entry = this.b.decl_mut(decl);
            (entry.kind, entry.symbol, entry.spaces) =
                (DeclKind::Variable { declared, value }, symbol, spaces);
        });
        decl
    }

    pub(super) fn declared_type(&mut self, node: Node, doc: Doc) -> Option<ExprId> {
        match node.field("type") {
            Some(annotation) => Some(self.annotation(annotation)),
            None => self.doc_type(doc, &["type", "enum"]),
        }
    }

    pub(super) fn pattern(&mut self, node: Node, value: ExprId, binds: Binds) {
        match node.kind() {
            "identifier" | "shorthand_property_identifier_pattern" => {
                self.bind_variable(node, None, value, binds)
            }
            "assignment_pattern" | "object_assignment_pattern" => {
                let default =
                    node.field("right").map_or(ExprId::UNKNOWN, |right| self.expecting(right, value));
                let value = self.b.either(value, default);
                node.fields("left").for_each(|left| self.pattern(left, value, binds));
            }
            "object_pattern" => {
                for part in node.children() {
                    let target = part.field("value").unwrap_or(part);
                    let key = part.field("key").or(part.field("left")).unwrap_or(part);
                    if part.is("rest_pattern") {
                        self.pattern(part, value, binds);
                        continue;
                    }
                    let member = self.b.member(value, unquoted(key), Spaces::VALUE);
                    self.b.site(SiteKind::Reference, member, unquoted(key), key.line());
                    self.pattern(target, member, binds);
                }
            }
            "array_pattern" => {
                let element = self.element(value);
                let mut index = 0;
                let mut previous: Option<Node> = None;
                for part in node.children() {
                    // A hole, as in `[, second]`, is only a comma.
                    index += previous
                        .map_or(node.text_before(Some(part)), |p| p.text_until(part))
                        .matches(',')
                        .count();
                    let item =
                        if part.is("rest_pattern") { value } else { self.b.position(value, index, element) };
                    self.pattern(part, item, binds);
                    previous = Some(part);
                }
            }
            "rest_pattern" => node.children().for_each(|inner| self.pattern(inner, value, binds)),
            _ => drop(self.expression(node)),
        }
    }

    pub(super) fn bind_variable(
        &mut self,
        name: Node,
        declared: Option<ExprId>,
        value: ExprId,
        binds: Binds,
    ) {
        let scope = match binds {
            Binds::In(scope) => scope,
            Binds::Parameter => self.b.scope,
            Binds::Assignment => {
                self.expression(name);
                self.b.assign(name.text(), value);
                return;
            }
        };
        let decl = self.b.decl(name.text(), Spaces::VALUE, DeclKind::Variable { declared, value });
        if self.b.facts().scope(scope).kind.has_members() {
            self.b.decl_mut(decl).symbol =
                Some(self.define(name.into(), SymbolKind::Variable, name, None, None));
        }
        self.b.decl_mut(decl).flags.set(Flags::PARAMETER, binds == Binds::Parameter);
        self.b.bind(scope, decl, Binding::Flowing);
    }

    fn namespace(&mut self, node: Node, doc: Doc) {
        let Some(name) = node.field("name") else { return };
        let outer = self.b.scope;
        let symbol =
            self.define(property_name(name), SymbolKind::Module, node, node.field("body"), doc.text());
        let is_dotted = name.is("nested_identifier");
        for part in unquoted(name).split(|c| is_dotted && c == '.') {
            let members = self.b.new_scope(ScopeKind::Namespace);
            let namespace = self.b.expr(Expr::Namespace(members));
            let decl = self.b.decl(part, ANY, DeclKind::Link(namespace));
            self.bind_item(decl);
            self.b.scope = members;
        }
        self.inside(Some(symbol), |this| node.fields("body").for_each(|body| this.statements(body)));
        self.b.close();
        self.b.scope = outer;
    }

    fn loop_statement(&mut self, node: Node) {
        self.b.open(ScopeKind::Block);
        self.nested(node.field("initializer"));
        let items = self.optional(node.field("right"));
        let condition = node.field("condition").filter(|condition| !condition.is("empty_statement"));
        let broken = self.repeat(condition, |this| {
            if let Some(left) = node.field("left") {
                let mut element =
                    if node.has_token("of") { this.element(items) } else { this.b.builtin("String", &[]) };
                if node.has_token("await") {
                    element = this.awaited(element);
                }
                let kind = node.field("kind").map(Node::text);
                let binds = kind.map_or(Binds::Assignment, |kind| this.binds_of(kind == "var"));
                this.pattern(left, element, binds);
            }
            this.nested(node.field("body"));
            this.nested(node.field("increment"));
        });
        self.b.merge(broken);
        self.b.close();
    }

    fn switch(&mut self, node: Node) {
        let tested = node.field("value").map(bare);
        let subject = self.optional(tested);
        let subject = self.owner_of(subject);
        let union = tested.and_then(|tested| {
            tested.field("object").filter(|&path| self.may_be_union(path)).zip(tested.field("property"))
        });
        let before = self.stop();
        self.b.open(ScopeKind::Block);
        let broken = self.breakable(None, |this| {
            for case in node.children_of("body") {
                let fallen = std::mem::replace(&mut this.b.flow, before);
                if let Some((path, name)) = union
                    && let Some(value) = case.field("value").and_then(|label| this.constant(label))
                {
                    let name = this.b.name(name.text());
                    let chosen = this.b.expr(Expr::Having { subject, name, value, holds: true });
                    this.b.narrow(path.text(), chosen);
                }
                this.b.merge(fallen);
                this.statements(case);
            }
        });
        self.b.close();
        self.b.merge(broken);
        if !node.children_of("body").any(|case| case.is("switch_default")) {
            self.b.merge(before);
        }
    }

    fn try_statement(&mut self, node: Node) {
        let before = self.b.flow;
        self.nested(node.field("body"));
        if let Some(handler) = node.field("handler") {
            let completed = self.b.flow;
            self.b.merge(before);
            let scope = self.b.open(ScopeKind::Block);
            handler
                .fields("parameter")
                .for_each(|error| self.pattern(error, ExprId::UNKNOWN, Binds::In(scope)));
            self.nested(handler.field("body"));
            self.b.close();
            self.b.merge(completed);
        }
        self.nested(node.field("finalizer").and_then(|finalizer| finalizer.field("body")));
    }

    /// `shape.kind === "circle"` and `"radius" in shape`, which choose from a union.
    fn member_test(&mut self, node: Node, operator: &str) -> Option<Test> {
        let (left, right) = (node.field("left")?, node.field("right")?);
        let (path, name, value) = match operator {
            "in" => (right, left.is("string").then(|| unquoted(left))?, ExprId::UNKNOWN),
            _ => (left.field("object")?, left.field("property")?.text(), self.constant(right)?),
        };
        self.may_be_union(path).then(|| {
            let (left, right) = (self.expression(left), self.expression(right));
            let subject = if operator == "in" { right } else { self.owner_of(left) };
            let boolean = self.b.builtin("Boolean", &[]);
            let (test, name, is_negated) =
                (self.plain_test(boolean), self.b.name(name), operator.starts_with('!'));
            self.narrowing(test, &[(path.text(), 0)], |_, holds| Expr::Having {
                subject,
                name,
                value,
                holds: holds != is_negated,
            })
        })
    }

    /// A narrowed name no longer counts as a mention of its symbol, so only locals and members are.
    fn may_be_union(&self, path: Node) -> bool {
        let is_local = |decl| {
            matches!(self.b.facts().decl(decl), Decl { symbol: None, kind: DeclKind::Variable { .. }, .. })
        };
        is_path(path) && (path.is("member_expression") || self.b.visible(path.text()).is_some_and(is_local))
    }

    fn owner_of(&self, member: ExprId) -> ExprId {
        if let Expr::Member { base, .. } = *self.b.facts().expr(member) { base } else { ExprId::UNKNOWN }
    }

    /// Any call in a condition may be a type guard on its first argument.
    fn call_test(&mut self, node: Node) -> Test {
        let call = self.expression(node);
        let test = self.plain_test(call);
        match node.children_of("arguments").next().filter(|&first| is_path(first) && !first.is("this")) {
            Some(subject) => self.narrowing(test, &[(subject.text(), 0)], |_, holds| Expr::Guarded {
                call,
                index: 0,
                holds,
            }),
            None => test,
        }
    }
}

impl Control for TypeScript {
    fn body(&mut self) -> &mut Body {
        &mut self.body
    }

    fn test(&mut self, node: Node) -> Test {
        match (node.kind(), node.field_text("operator")) {
            ("parenthesized_expression", _) if !Doc::before(node).exists() => {
                self.optional_test(node.first())
            }
            ("unary_expression", "!") => self.negated(node.field("argument"), "Boolean"),
            ("binary_expression", operator @ ("&&" | "||" | "??")) => {
                self.short_circuit(node, operator == "&&")
            }
            ("binary_expression", "instanceof") => {
                let subject = self.optional(node.field("left"));
                let class = self.optional(node.field("right"));
                let class = self.b.instance(class);
                let boolean = self.b.builtin("Boolean", &[]);
                let test = self.plain_test(boolean);
                let Some(path) = node.field("left").filter(|&left| is_path(left)) else { return test };
                self.narrowing(test, &[(path.text(), 0)], |_, holds| Expr::Narrowed { subject, class, holds })
            }
            ("call_expression", _) => self.call_test(node),
            ("binary_expression", operator @ ("===" | "==" | "!==" | "!=" | "in"))
                if let Some(test) = self.member_test(node, operator) =>
            {
                test
            }
            _ => {
                let value = self.expression(node);
                self.plain_test(value)
            }
        }
    }
}

/// Whether a value is a function passed through a wrapper that hands back its like.
fn wraps_function(value: Node) -> bool {
    let wrapper = value.field_text("function").rsplit('.').next().unwrap_or_default();
    matches!(wrapper, "useCallback" | "memo" | "forwardRef" | "debounce" | "throttle")
        && wrapped_body(Some(value)).is_some()
}

/// The body of the function that a call is given first.
fn wrapped_body(value: Option<Node>) -> Option<Node> {
    value?.children_of("arguments").next().filter(|&first| is_function(first))?.field("body")
}
