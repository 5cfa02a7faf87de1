//! The filter `before_actions`: what a Rails controller runs before one of its actions.
//!
//! The answer depends on the order of the calls in every ancestor, which no rule can express.

use crate::link::evaluation::{Call, Evaluator, Operand};
use crate::resolve::Definition;

/// The names of the methods, in the order in which they run. One that depends on `if:` or
/// `unless:` is listed, since it may run.
pub fn before_actions<'a>(
    evaluator: &mut Evaluator<'_, 'a>,
    controller: Definition<'a>,
    action: &str,
) -> Vec<String> {
    let mut classes = evaluator.inquiry.ancestors(controller);
    classes.reverse();
    classes.push(controller);
    let mut callbacks: Vec<String> = Vec::new();
    for class in classes {
        for site in evaluator.calls_in_class(class).iter() {
            let name = class.unit.facts.names.text(site.name);
            if !name.ends_with("_action") {
                continue;
            }
            let operand = Operand::from(class).sibling(site.expr);
            if let Some(call) = evaluator.written_call(operand) {
                apply(evaluator, name, &call, action, &mut callbacks);
            }
        }
    }
    callbacks
}

fn apply<'a>(
    evaluator: &mut Evaluator<'_, 'a>,
    method: &str,
    call: &Call<'a>,
    action: &str,
    callbacks: &mut Vec<String>,
) {
    let items: Vec<_> = call.positional.iter().flat_map(|&list| evaluator.items(list)).collect();
    let names: Vec<String> =
        items.into_iter().filter_map(|item| evaluator.known_text(item)).collect();
    let applies = applies_to(evaluator, call, action);
    match method {
        "before_action" | "append_before_action" | "prepend_before_action" => {
            // Naming a callback again replaces the earlier one, with its `only:` and `except:`.
            callbacks.retain(|callback| !names.contains(callback));
            if applies && method == "prepend_before_action" {
                callbacks.splice(0..0, names.into_iter().rev());
            } else if applies {
                callbacks.extend(names);
            }
        }
        "skip_before_action" => {
            let is_conditional = call.keyword("if").or(call.keyword("unless")).is_some();
            if applies && !is_conditional {
                callbacks.retain(|callback| !names.contains(callback));
            }
        }
        _ => {}
    }
}

fn applies_to<'a>(evaluator: &mut Evaluator<'_, 'a>, call: &Call<'a>, action: &str) -> bool {
    let mut lists_action = |keyword| {
        let listed = evaluator.texts(call.keyword(keyword)?);
        let known: Option<Vec<&str>> = listed.iter().map(|text| text.as_known()).collect();
        Some(known?.contains(&action))
    };
    lists_action("only") != Some(false) && lists_action("except") != Some(true)
}
