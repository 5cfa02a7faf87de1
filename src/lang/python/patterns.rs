//! Python's `match` statement and its patterns.

use super::lowering::{ANY_SPACE, Python};
use super::nodes::is_path;
use crate::facts::{Expr, ExprId, SiteKind, Spaces};
use crate::lang::control::ControlFlowLowering;
use crate::lang::syntax::Node;

/// The value that a `match` statement tests.
#[derive(Default)]
struct MatchSubject<'t> {
    value: ExprId,
    /// Its text, if it is a name or an attribute, which each case narrows.
    path: Option<&'t str>,
}

impl Python {
    /// `match subject: case pattern if guard: …`
    pub(super) fn match_statement(&mut self, node: Node) {
        let subject = self.match_subject(node);
        let mut unmatched = subject.value;
        let before_cases = self.builder.flow;
        let mut branch_ends = vec![before_cases];
        for case in node.field_children("body") {
            self.builder.flow = before_cases;
            let guard = case.field("guard");
            for pattern in case.children().filter(|part| part.is("case_pattern")) {
                let matched = self.pattern(pattern, unmatched);
                if let Some(path) = subject.path
                    && matched != subject.value
                {
                    self.builder.narrow(path, matched);
                }
                // `case Leaf():` takes every leaf, so the later cases get none.
                if let Expr::Narrowed { subject, class, holds: true } =
                    *self.builder.facts().expr(matched)
                    && pattern.text().ends_with("()")
                    && guard.is_none()
                {
                    unmatched =
                        self.builder.add_expr(Expr::Narrowed { subject, class, holds: false });
                }
            }
            let test = self.optional_condition(guard.and_then(Node::first_child));
            self.builder.flow = test.when_true;
            self.block(case.field("consequence"));
            branch_ends.push(self.builder.flow);
        }
        self.builder.flow = self.builder.join_flows(&branch_ends);
    }

    /// Lowers the subject. Nothing is known of one that has several parts, as in `match a, b:`.
    fn match_subject<'t>(&mut self, statement: Node<'t>) -> MatchSubject<'t> {
        let mut subject = MatchSubject::default();
        for (index, part) in statement.fields("subject").enumerate() {
            let value = self.expression(part);
            let path = if is_path(part) { Some(part.text()) } else { None };
            subject =
                if index == 0 { MatchSubject { value, path } } else { MatchSubject::default() };
        }
        subject
    }

    /// Binds a pattern's names, and returns the subject as the pattern has narrowed it.
    fn pattern(&mut self, node: Node, subject: ExprId) -> ExprId {
        match node.kind() {
            "case_pattern" | "union_pattern" => return self.alternatives(node, subject),
            "as_pattern" => return self.as_pattern(node, subject),
            "class_pattern" => return self.class_pattern(node, subject),
            // A name with dots is a constant to compare with, and a single name captures.
            "dotted_name" if node.children().count() > 1 => {
                self.dotted_name(node);
            }
            "dotted_name" => self.bind_variable(node.text(), None, subject, None),
            "splat_pattern" => {
                for name in node.children() {
                    self.bind_local_target(name, ExprId::UNKNOWN);
                }
            }
            "list_pattern" | "tuple_pattern" => {
                let element = self.element_of(subject);
                for (index, part) in node.children().enumerate() {
                    let item = self.builder.tuple_element(subject, index, element);
                    self.pattern(part, item);
                }
            }
            "dict_pattern" => {
                let mut field = ExprId::UNKNOWN;
                for part in node.children() {
                    if part.is("string") {
                        field = self.keyed_field(subject, part);
                    } else {
                        self.pattern(part, std::mem::take(&mut field));
                    }
                }
            }
            _ => {
                for part in node.children() {
                    self.pattern(part, ExprId::UNKNOWN);
                }
            }
        }
        subject
    }

    /// `first | second`
    fn alternatives(&mut self, node: Node, subject: ExprId) -> ExprId {
        let options: Vec<_> = node.children().map(|option| self.pattern(option, subject)).collect();
        if options.is_empty() { subject } else { self.builder.union(options) }
    }

    /// `pattern as name`
    fn as_pattern(&mut self, node: Node, subject: ExprId) -> ExprId {
        let matched = node.first_child().map_or(subject, |inner| self.pattern(inner, subject));
        for name in node.children().skip(1) {
            self.bind_local_target(name, matched);
        }
        matched
    }

    /// `Point(first, y=second)`
    fn class_pattern(&mut self, node: Node, subject: ExprId) -> ExprId {
        let class = node.first_child().map_or(ExprId::UNKNOWN, |name| self.dotted_name(name));
        let class = self.builder.instance(class);
        let matched = self.builder.add_expr(Expr::Narrowed { subject, class, holds: true });
        for argument in node.children().skip(1).filter_map(Node::first_child) {
            if argument.is("keyword_pattern")
                && let Some(name) = argument.first_child()
            {
                let field =
                    self.builder.add_member_site(matched, name.text(), ANY_SPACE, name.line());
                self.pattern(argument.children().nth(1).unwrap_or(argument), field);
            } else {
                self.pattern(argument, ExprId::UNKNOWN);
            }
        }
        matched
    }

    /// `a.b.c`, with a reference for each of its names.
    fn dotted_name(&mut self, node: Node) -> ExprId {
        let mut path = None;
        for name in node.children() {
            let expr = match path {
                Some(base) => self.builder.member(base, name.text(), ANY_SPACE),
                None => self.builder.use_name(name.text(), Spaces::VALUE),
            };
            self.builder.add_site(SiteKind::Reference, expr, name.text(), name.line());
            path = Some(expr);
        }
        path.unwrap_or(ExprId::UNKNOWN)
    }
}
