//! The filter `before_actions`: what a Rails controller runs before one of its actions.
//!
//! The answer depends on the order of the calls in every ancestor, which no rule can express.

use rustc_hash::FxHashMap;

use crate::link::evaluation::{Call, Evaluator, Operand};
use crate::resolve::Definition;

/// The calls of each controller that has been asked about, since it has many actions.
#[derive(Default)]
pub struct RailsCallbacks<'a>(FxHashMap<Definition<'a>, Vec<CallbackCall>>);

/// A call such as `before_action :authenticate, only: :show`.
struct CallbackCall {
    change: CallbackChange,
    names: Vec<String>,
    /// Each list is `None` if it is not given, or not wholly known.
    only: Option<Vec<String>>,
    except: Option<Vec<String>>,
}

#[derive(Clone, Copy, PartialEq)]
enum CallbackChange {
    Append,
    Prepend,
    Skip,
}

impl CallbackCall {
    fn applies_to(&self, action: &str) -> bool {
        let has_action = |actions: &Vec<String>| actions.iter().any(|listed| listed == action);
        self.only.as_ref().is_none_or(has_action) && !self.except.as_ref().is_some_and(has_action)
    }
}

impl<'a> RailsCallbacks<'a> {
    /// The names of the methods, in the order in which they run. One that depends on `if:` or
    /// `unless:` is listed, since it may run.
    pub fn before_actions(
        &mut self,
        evaluator: &mut Evaluator<'_, 'a>,
        controller: Definition<'a>,
        action: &str,
    ) -> Vec<String> {
        let calls =
            self.0.entry(controller).or_insert_with(|| callback_calls(evaluator, controller));
        let mut callbacks: Vec<&String> = Vec::new();
        for call in calls.iter() {
            let applies = call.applies_to(action);
            // Naming a callback again replaces the earlier one, with its `only:` and `except:`.
            if applies || call.change != CallbackChange::Skip {
                callbacks.retain(|callback| !call.names.contains(callback));
            }
            match call.change {
                CallbackChange::Append if applies => callbacks.extend(&call.names),
                CallbackChange::Prepend if applies => {
                    callbacks.splice(0..0, call.names.iter().rev());
                }
                _ => {}
            }
        }
        callbacks.into_iter().cloned().collect()
    }
}

/// The calls in a controller and in its ancestors, in the order in which Ruby runs them.
fn callback_calls<'a>(
    evaluator: &mut Evaluator<'_, 'a>,
    controller: Definition<'a>,
) -> Vec<CallbackCall> {
    let mut classes = evaluator.inquiry.ancestors(controller);
    classes.reverse();
    classes.push(controller);
    let mut calls = Vec::new();
    for class in classes {
        for site in evaluator.calls_in_class(class).iter() {
            let change = match class.unit.facts.names.text(site.name) {
                "before_action" | "append_before_action" => CallbackChange::Append,
                "prepend_before_action" => CallbackChange::Prepend,
                "skip_before_action" => CallbackChange::Skip,
                _ => continue,
            };
            let operand = Operand::from(class).sibling(site.expr);
            let Some(call) = evaluator.written_call(operand) else { continue };
            let is_conditional = call.keyword("if").or(call.keyword("unless")).is_some();
            if change != CallbackChange::Skip || !is_conditional {
                calls.push(read_call(evaluator, change, &call));
            }
        }
    }
    calls
}

fn read_call<'a>(
    evaluator: &mut Evaluator<'_, 'a>,
    change: CallbackChange,
    call: &Call<'a>,
) -> CallbackCall {
    let items: Vec<_> = call.positional.iter().flat_map(|&list| evaluator.items(list)).collect();
    let names = items.into_iter().filter_map(|item| evaluator.known_text(item)).collect();
    let mut actions_under = |keyword| {
        let listed = evaluator.texts(call.keyword(keyword)?);
        listed.iter().map(|text| text.as_known().map(str::to_owned)).collect()
    };
    CallbackCall { change, names, only: actions_under("only"), except: actions_under("except") }
}
