//! Rust's macro calls.
//!
//! Few macros are expanded. Mostly their arguments are parsed again as ordinary code, which finds
//! the calls in `assert_eq!(…)` and the items in `only_on_unix! { … }`. A macro is treated
//! specially only if it is the standard library's, if its arguments have a telling shape, or if
//! its name follows a convention that many crates share.

use super::lowering::Rust;
use super::macro_items::{declares_lazy_statics, is_cfg_chain};
use super::paths::UnrecordedPath;
use crate::facts::{Argument, Expr, ExprId, ScopeKind, SiteKind, Spaces};
use crate::lang::syntax::Node;

/// Each level of nested macro calls parses its arguments once more, so the depth is limited.
const MAX_MACRO_DEPTH: usize = 8;

impl Rust {
    /// `name!(…)`, `name![…]` or `name! { … }`
    pub(super) fn macro_call(&mut self, node: Node, expected: ExprId) -> ExprId {
        let Some(path) = node.field("macro") else { return ExprId::UNKNOWN };
        let Some(tokens) = node.child_of_kind("token_tree") else { return ExprId::UNKNOWN };
        let UnrecordedPath { expr: callee, name } = self.unrecorded_path(None, path, Spaces::MACRO);
        let Some(name) = name else { return ExprId::UNKNOWN };
        let call = self.builder.add_expr(macro_call_expr(callee, &[]));
        self.builder.add_site(SiteKind::Call, call, name.text(), name.line());
        if self.macro_depth == MAX_MACRO_DEPTH {
            return ExprId::UNKNOWN;
        }

        self.macro_depth += 1;
        let arguments = self.macro_contents(name.text(), callee, tokens, expected);
        self.macro_depth -= 1;
        self.builder.fill_expr(call, macro_call_expr(callee, &arguments));
        let first_argument = arguments.first().copied().unwrap_or(ExprId::UNKNOWN);
        let typed = self.macro_result(name.text(), callee, first_argument);
        self.macro_value(name.text(), tokens, arguments, typed)
    }

    /// Lowers what stands between a macro's brackets, and returns its arguments.
    fn macro_contents(
        &mut self,
        name: &str,
        callee: ExprId,
        tokens: Node,
        expected: ExprId,
    ) -> Vec<ExprId> {
        if matches!(name, "matches" | "assert_matches") {
            return vec![self.value_and_pattern(tokens)];
        }
        if is_cfg_chain(tokens) {
            self.cfg_chain(tokens);
            return Vec::new();
        }
        if declares_lazy_statics(tokens) {
            // A lazy static is used as its value is, so it needs no wrapper.
            self.statics(tokens, None);
            return Vec::new();
        }
        // A crate that wraps the standard `thread_local!` keeps that as the end of the name.
        if name.ends_with("thread_local") {
            self.statics(tokens, Some("LocalKey"));
            return Vec::new();
        }

        let may_hold_items = self.container.is_some()
            || self.builder.scope_kind() == ScopeKind::Module
            || tokens.text().starts_with('{');
        if !may_hold_items {
            return self.macro_arguments(tokens);
        }
        if self.try_expand_template(name, tokens) {
            return Vec::new();
        }
        vec![self.wrapped_items(tokens, callee, expected)]
    }

    /// The value of a macro call, given that of its first argument.
    fn macro_result(&mut self, name: &str, callee: ExprId, argument: ExprId) -> ExprId {
        match name {
            "vec" => self.builder.builtin("Vec", &[argument]),
            "format" => self.builder.builtin("String", &[]),
            "pin" => self.builder.builtin("Pin", &[argument]),
            "dbg" | "addr_of" | "addr_of_mut" => argument,
            "panic" | "unreachable" | "todo" | "unimplemented" => ExprId::NULL,
            // The crates for errors agree on this name for returning one.
            "bail" => ExprId::NULL,
            _ => {
                let unwrapped = self.builder.via_member(argument, "Unwrapped");
                if matches!(name, "try" | "ready") || asserts_success(name) {
                    return unwrapped;
                }
                // Only the resolver can find the definition, and see whether it works like `?`.
                let expansion = Expr::Expanded { name: callee, unwrapped };
                self.builder.add_expr_unless_unknown(unwrapped, expansion)
            }
        }
    }
}

fn macro_call_expr(callee: ExprId, arguments: &[ExprId]) -> Expr {
    let arguments = arguments.iter().copied().map(Argument::positional).collect();
    Expr::Call { callee, arguments, constructs: false }
}

/// Whether a macro asserts the successful variant of a `Result`, an `Option` or a `Poll`.
/// By the convention of assertion crates, it then gives the value inside.
fn asserts_success(name: &str) -> bool {
    matches!(name.strip_prefix("assert_"), Some("ok" | "some" | "ready"))
}
