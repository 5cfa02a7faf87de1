//! Converts `match` and its patterns.

use ruff_python_ast::{self as ast, Expr, Pattern};
use ruff_text_size::Ranged;

use super::converter::{Converter, NO_FIELD};

impl Converter<'_, '_> {
    pub(super) fn match_statement(&mut self, statement: &ast::StmtMatch) -> Option<()> {
        self.node(NO_FIELD, "match_statement", statement, |this| {
            this.comma_separated("subject", &statement.subject)?;
            this.node("body", "block", statement.cases.first()?, |this| {
                statement.cases.iter().try_for_each(|case| this.case_clause(case))
            })
        })
    }

    fn case_clause(&mut self, case: &ast::MatchCase) -> Option<()> {
        self.node("alternative", "case_clause", case, |this| {
            this.keyword("case", case)?;
            this.case_pattern(&case.pattern)?;
            if let Some(guard) = &case.guard {
                this.if_clause("guard", guard)?;
            }
            this.block("consequence", &case.body)
        })
    }

    /// The grammar wraps each pattern in a `case_pattern` node.
    fn case_pattern(&mut self, pattern: &Pattern) -> Option<()> {
        self.node(NO_FIELD, "case_pattern", pattern, |this| this.pattern(pattern))
    }

    fn case_patterns(&mut self, patterns: &[Pattern]) -> Option<()> {
        patterns.iter().try_for_each(|pattern| self.case_pattern(pattern))
    }

    fn pattern(&mut self, pattern: &Pattern) -> Option<()> {
        match pattern {
            Pattern::MatchValue(value) => self.value_pattern(&value.value),
            Pattern::MatchSingleton(_) => self.leaf(NO_FIELD, "none", pattern),
            Pattern::MatchSequence(list) => {
                self.node(NO_FIELD, "list_pattern", list, |this| this.case_patterns(&list.patterns))
            }
            Pattern::MatchMapping(mapping) => self.mapping_pattern(mapping),
            Pattern::MatchClass(class) => self.class_pattern(class),
            Pattern::MatchStar(star) => self.capture("splat_pattern", star.name.as_ref()),
            Pattern::MatchAs(ast::PatternMatchAs {
                pattern: Some(inner),
                name: Some(name),
                ..
            }) => self.node(NO_FIELD, "as_pattern", pattern, |this| {
                this.case_pattern(inner)?;
                this.identifier(NO_FIELD, name)
            }),
            Pattern::MatchAs(capture) => self.capture("dotted_name", capture.name.as_ref()),
            Pattern::MatchOr(union) => self
                .node(NO_FIELD, "union_pattern", union, |this| this.case_patterns(&union.patterns)),
        }
    }

    /// `{key: pattern, **rest}`
    fn mapping_pattern(&mut self, mapping: &ast::PatternMatchMapping) -> Option<()> {
        self.node(NO_FIELD, "dict_pattern", mapping, |this| {
            for (key, pattern) in mapping.keys.iter().zip(&mapping.patterns) {
                this.value_pattern(key)?;
                this.case_pattern(pattern)?;
            }
            this.capture("splat_pattern", mapping.rest.as_ref())
        })
    }

    /// `Point(first, y=second)`
    fn class_pattern(&mut self, class: &ast::PatternMatchClass) -> Option<()> {
        self.node(NO_FIELD, "class_pattern", class, |this| {
            this.value_pattern(&class.cls)?;
            this.case_patterns(&class.arguments.patterns)?;
            for keyword in &class.arguments.keywords {
                this.node(NO_FIELD, "case_pattern", keyword, |this| this.keyword_pattern(keyword))?;
            }
            Some(())
        })
    }

    fn keyword_pattern(&mut self, keyword: &ast::PatternKeyword) -> Option<()> {
        self.node(NO_FIELD, "keyword_pattern", keyword, |this| {
            this.identifier(NO_FIELD, &keyword.attr)?;
            this.case_pattern(&keyword.pattern)
        })
    }

    /// Adds the name that a pattern binds. The wildcard `_` has none.
    fn capture(&mut self, kind: &str, name: Option<&ast::Identifier>) -> Option<()> {
        let Some(name) = name else { return Some(()) };
        self.node(NO_FIELD, kind, name, |this| this.identifier(NO_FIELD, name))
    }

    /// Adds a dotted name or a constant. No constant is read, so `None` stands for them all.
    fn value_pattern(&mut self, value: &Expr) -> Option<()> {
        // A string may be a key that names a field.
        if value.is_string_literal_expr() {
            return self.expression(NO_FIELD, value);
        }
        if !value.is_name_expr() && !value.is_attribute_expr() {
            return self.leaf(NO_FIELD, "none", value);
        }
        let mut names_backwards = Vec::new();
        let mut base = value;
        while let Expr::Attribute(attribute) = base {
            names_backwards.push(attribute.attr.range());
            base = &attribute.value;
        }
        names_backwards.push(base.range());
        self.node(NO_FIELD, "dotted_name", value, |this| {
            names_backwards.into_iter().rev().try_for_each(|name| this.identifier(NO_FIELD, name))
        })
    }
}
