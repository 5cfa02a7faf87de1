//! `import("…")`, and the calls that pass its module on.

use super::member_names::DEFAULT_EXPORT;
use super::nodes::{
    first_argument, is_function_expression, is_plain_string, returned_expression, unquoted,
};
use super::state::TypeScript;
use crate::facts::{Argument, Expr, ExprId, SiteKind, Spaces};
use crate::lang::control::ExpressionLowering;
use crate::lang::syntax::Node;

/// Functions that take a loader such as `() => import("./Chart")`, and whose result stands for the
/// default export of that module.
const LAZY_WRAPPERS: [&str; 4] = ["lazy", "dynamic", "loadable", "defineAsyncComponent"];

impl TypeScript {
    /// Lowers `import("…")`, which gives a promise of the module.
    pub(super) fn lower_dynamic_import(&mut self, call: Node) -> ExprId {
        let module = if let Some(source) = dynamic_import_source(call) {
            let module = self.module_expr(unquoted(source));
            self.builder.add_dynamic_import(source.line(), unquoted(source), module);
            module
        } else {
            self.note_computed_import(call);
            self.optional_expression(first_argument(call));
            ExprId::UNKNOWN
        };
        let promise = self.builder.builtin("Promise", &[module]);
        // A framework that is given the promise waits for it, so rules see the module itself.
        self.builder.retyped(promise, module)
    }

    /// Remembers the callback of `import("…").then(callback)`, whose parameter can only be that
    /// module.
    pub(super) fn note_module_callback(&mut self, call: Node) {
        let Some(method) = call.field("function") else { return };
        let is_then_of_import = method.field_text("property") == "then"
            && method.field("object").and_then(dynamic_import_source).is_some();
        if is_then_of_import {
            let callback = first_argument(call);
            self.module_callback_start = callback.map(|callback| callback.byte_range().start);
        }
    }

    /// The default export that `lazy(() => import("…"))` stands for, recorded as a reference.
    pub(super) fn lazily_loaded_export(&mut self, call: Node, callee_name: &str) -> Option<ExprId> {
        if !LAZY_WRAPPERS.contains(&callee_name) {
            return None;
        }
        let loader = first_argument(call).filter(|&loader| is_function_expression(loader))?;
        let source = dynamic_import_source(returned_expression(loader)?)?;
        let module = self.module_expr(unquoted(source));
        let export = self.builder.member(module, DEFAULT_EXPORT, Spaces::VALUE_OR_TYPE);
        self.builder.add_site(SiteKind::Reference, export, DEFAULT_EXPORT, source.line());
        Some(export)
    }

    /// The result of `Promise.all([a, b])`. Each value keeps its position, which the signature in
    /// the stub cannot express.
    pub(super) fn promise_all_result(
        &mut self,
        call: Node,
        arguments: &[Argument],
    ) -> Option<ExprId> {
        if call.field_text("function") != "Promise.all" {
            return None;
        }
        let list = arguments.first()?.value;
        let Expr::Tuple(promises) = self.builder.facts().expr(list).clone() else { return None };
        let results = promises.iter().map(|&promise| self.awaited(promise)).collect();
        let tuple = self.builder.add_expr(Expr::Tuple(results));
        Some(self.builder.builtin("Promise", &[tuple]))
    }
}

/// The string in `import("…")`, if `node` is such a call.
fn dynamic_import_source(node: Node) -> Option<Node> {
    if !node.field("function")?.is("import") {
        return None;
    }
    first_argument(node).filter(|&source| is_plain_string(source))
}
