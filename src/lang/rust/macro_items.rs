//! The items that a macro call declares.

use itertools::Itertools;

use super::attributes::Attributes;
use super::cfg;
use super::grammar::GRAMMAR;
use super::lowering::{Rust, parse_fragment};
use super::nodes::inner_text;
use crate::facts::{Expr, ExprId, Flags};
use crate::lang::symbols::Lowering;
use crate::lang::syntax::{Node, Tree};

/// The most text that the macros of one file may expand to.
const MAX_EXPANDED_BYTES: usize = 1 << 20;

/// The names that show an attribute to be a condition, such as `#![unix]` or `#![all(…)]`.
const CONDITION_NAMES: [&str; 5] = ["unix", "windows", "all", "any", "not"];

impl Rust {
    /// Lowers the items that one of this file's macros makes.
    /// Returns `false` if the macro has no template that fits the arguments.
    pub(super) fn try_expand_template(&mut self, name: &str, tokens: Node) -> bool {
        let Some(templates) = self.templates.get(name) else { return false };
        let mut attempts =
            templates.iter().map(|template| (template.expand(inner_text(tokens)), template.line));
        let Some((expansions, line)) = attempts.find(|(texts, _)| !texts.is_empty()) else {
            return false;
        };
        for expansion in expansions {
            self.expanded_bytes += expansion.len();
            if self.expanded_bytes <= MAX_EXPANDED_BYTES {
                self.statements_in_text(&expansion, line);
            }
        }
        true
    }

    /// Lowers the contents of a macro that may pass items through, as in `name! { fn f() {} }`.
    ///
    /// Each item remembers the macros around it, since their definitions may disable it.
    pub(super) fn wrapped_items(
        &mut self,
        tokens: Node,
        callee: ExprId,
        expected: ExprId,
    ) -> ExprId {
        let outer_defaults = self.builder.decl_defaults;
        let wrappers = outer_defaults.wrappers.into_iter().chain([callee]).collect();
        self.builder.decl_defaults.wrappers = Some(self.builder.add_expr(Expr::Tuple(wrappers)));
        let value = match Tree::parse(&GRAMMAR, inner_text(tokens), tokens.line()) {
            Some(tree) if tree.is_clean() || has_item_with_body(tree.root()) => {
                if has_false_inner_condition(tree.root()) {
                    self.builder.decl_defaults.flags |= Flags::INACTIVE;
                }
                self.statements(tree.root(), expected)
            }
            _ => self.macro_arguments(tokens).first().copied().unwrap_or(ExprId::UNKNOWN),
        };
        self.builder.decl_defaults = outer_defaults;
        value
    }

    /// `if #[cfg(a)] { … } else if #[cfg(b)] { … } else { … }`
    pub(super) fn cfg_chain(&mut self, tokens: Node) {
        let outer_defaults = self.builder.decl_defaults;
        let mut is_earlier_branch_taken = false;
        let mut condition_holds = true;
        for group in tokens.children().filter(|group| group.is("token_tree")) {
            let is_condition = group.text().starts_with('[');
            if is_condition {
                condition_holds = group.child_of_kind("token_tree").is_none_or(cfg::holds);
                continue;
            }
            if is_earlier_branch_taken || !condition_holds {
                self.builder.decl_defaults.flags |= Flags::INACTIVE;
            }
            self.statements_in_text(inner_text(group), group.line());
            self.builder.decl_defaults = outer_defaults;
            is_earlier_branch_taken |= condition_holds;
            // A final `else` has no condition of its own.
            condition_holds = true;
        }
    }

    /// `static NAME: Type = value;` or `static ref NAME: Type = value;`, any number of times.
    /// `wrapper` is the class of the stub that the macro puts around each type.
    pub(super) fn statics(&mut self, tokens: Node, wrapper: Option<&str>) {
        let source = format!("{};", inner_text(tokens).replace("static ref ", "static "));
        let Some(tree) = parse_fragment(&source, tokens.line()) else { return };
        self.in_copy(&source, inner_text(tokens), |this| {
            for item in tree.root().children().filter(|item| item.is("static_item")) {
                this.constant_item(item, &Attributes::before(item), wrapper);
            }
        });
    }
}

/// Whether a macro's arguments start with `if #[cfg(…)]`.
pub fn is_cfg_chain(tokens: Node) -> bool {
    let mut parts = tokens.all_children().filter(|part| !part.is_comment());
    if parts.next().is_none_or(|first| first.text() != "if") {
        return false;
    }
    let first_group = parts.find(|part| part.is("token_tree"));
    first_group.is_some_and(|group| group.text().starts_with("[cfg"))
}

/// Whether the first thing that a macro's arguments declare is a `static ref`, which is the usual
/// spelling of a static that is computed on first use.
pub fn declares_lazy_statics(tokens: Node) -> bool {
    let is_preamble = |part: &Node| {
        part.is_comment() || part.is("token_tree") || matches!(part.text(), "#" | "pub")
    };
    let words = tokens.all_children().skip_while(is_preamble).map(Node::text);
    words.take(2).collect_tuple() == Some(("static", "ref"))
}

/// An item with a body is worth lowering even where the syntax around it is the macro's own.
fn has_item_with_body(root: Node) -> bool {
    root.children().any(|node| node.kind().ends_with("_item") && node.field("body").is_some())
}

/// Whether the items come with a false condition as an inner attribute, as in `#![windows]`.
fn has_false_inner_condition(root: Node) -> bool {
    let Some(attribute) = root.child_of_kind("inner_attribute_item").and_then(Node::first_child)
    else {
        return false;
    };
    if !attribute.first_child().is_some_and(|name| CONDITION_NAMES.contains(&name.text())) {
        return false;
    }
    // The condition is evaluated by putting it on an item in the ordinary way.
    let source = format!("#[cfg({})] struct S;", attribute.text());
    let Some(tree) = Tree::parse(&GRAMMAR, &source, 1) else { return false };
    let item = tree.root().child_of_kind("struct_item");
    item.is_some_and(|item| Attributes::before(item).is_inactive)
}
