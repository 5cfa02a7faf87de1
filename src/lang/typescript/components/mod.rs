//! What Vue and Svelte add to a script: props, events, and markup that holds code.
//!
//! A component's props and its events are two anonymous classes, which its module exports under
//! names that no code can write. An element's attributes are uses of their members.

mod elements;
mod interface;
mod markup;
mod svelte_markup;
mod template;
mod vue_markup;
mod vue_script;

use super::state::{Framework, TypeScript};
use crate::facts::ExprId;
use crate::lang::control::ControlFlowLowering;
use markup::Tokens;
use template::Template;

impl TypeScript {
    /// Lowers a component's markup, after its script.
    pub(super) fn lower_markup(&mut self, markup: &str, framework: Framework) {
        self.function_body(ExprId::UNKNOWN, |script| {
            let scope = script.builder.scope;
            if let Some(component) = &mut script.component {
                component.markup_scope = Some(scope);
            }
            let mut template = Template::new(script, markup);
            for token in Tokens::new(markup, framework) {
                match framework {
                    Framework::Vue => template.lower_vue_token(token),
                    Framework::Svelte => template.lower_svelte_token(token),
                }
            }
            // Some blocks may never have been closed.
            script.builder.scope = scope;
        });
    }
}
