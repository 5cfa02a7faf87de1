//! Calls of methods, `super` and `yield`.

use super::declaring_calls::declaration_by_call;
use crate::lang::class_based::{Argument, Call, Construct, NameUse};
use crate::lang::syntax::Node;

/// The scope of what is defined outside every class and module, in any file.
pub fn top_level<'t>() -> Construct<'t> {
    Construct::AbsolutePackage("".into())
}

/// A bare name is a local variable if there is one, and otherwise a call without arguments.
pub fn variable_or_call(name: Node) -> Construct {
    let call = match name.text() {
        "new" => Construct::This.instantiate(Some(name.into()), Vec::new()),
        _ => method_without_receiver(name).call(Vec::new()),
    };
    Construct::LocalOr(name.into(), Box::new(call))
}

/// A method of `self`, or else one at the top level.
fn method_without_receiver(name: Node) -> Construct {
    let method_of_self = Construct::This.member(name, NameUse::Value);
    method_of_self.or_if_unresolved(top_level().member(name, NameUse::Value))
}

/// `receiver.name(…) { … }`
pub fn call(node: Node) -> Construct {
    let Some(name) = node.field("method") else {
        return Construct::children_then(node, Construct::Unknown);
    };
    let receiver = node.field("receiver");
    if receiver.is_none()
        && let Some(declaration) = declaration_by_call(node, name.text())
    {
        return declaration;
    }
    let arguments = node.field_children("arguments").map(argument).collect();
    let call = match receiver {
        Some(receiver) => call_with_receiver(receiver.into(), name, arguments),
        None => call_without_receiver(name, arguments),
    };
    match node.field("block") {
        Some(block) => Construct::WithBlock(Box::new(call), block),
        None => call,
    }
}

fn call_with_receiver<'t>(
    receiver: Construct<'t>,
    name: Node<'t>,
    arguments: Vec<Argument<'t>>,
) -> Construct<'t> {
    match name.text() {
        "new" => receiver.instantiate(Some(name.into()), arguments),
        "class" => receiver.type_of(),
        _ => receiver.member(name, NameUse::Value).call(arguments),
    }
}

fn call_without_receiver<'t>(name: Node<'t>, arguments: Vec<Argument<'t>>) -> Construct<'t> {
    match name.text() {
        "super" => super_call(name, arguments),
        "new" => Construct::This.instantiate(Some(name.into()), arguments),
        // These never return, so they add nothing to the type of the code around them.
        "raise" | "fail" => {
            method_without_receiver(name).call(arguments).followed_by(Construct::Null)
        }
        _ => method_without_receiver(name).call(arguments),
    }
}

/// `super` without parentheses passes on the arguments of the method around it.
pub fn bare_super(keyword: Node) -> Construct {
    super_call(keyword, vec![Argument::unknown_spread(Construct::Unknown)])
}

fn super_call<'t>(keyword: Node<'t>, arguments: Vec<Argument<'t>>) -> Construct<'t> {
    let call = Call {
        callee: Construct::OverriddenMethod,
        site_name: Some(keyword.into()),
        arguments,
        is_construction: false,
    };
    call.into()
}

/// `yield a, b`. The block that it calls is unknown, so only the arguments are lowered.
pub fn yield_call(node: Node) -> Construct {
    let mut steps = Vec::new();
    if let Some(list) = node.first_child() {
        steps.extend(list.children().map(|child| argument(child).value));
    }
    steps.push(Construct::Unknown);
    Construct::Sequence(steps)
}

fn argument(node: Node) -> Argument {
    match node.kind() {
        // `size: 1`
        "pair" if node.field("key").is_some_and(|key| key.is("hash_key_symbol")) => {
            Argument::labelled(node.field("key"), node.field("value"))
        }
        // `key => 1`, `*items`, `**options` or `...`
        "pair" | "splat_argument" | "hash_splat_argument" | "forward_argument" => {
            Argument::unknown_spread(node)
        }
        // `&block`, whose value is no argument.
        "block_argument" => {
            Argument::unknown_spread(Construct::children_then(node, Construct::Unknown))
        }
        _ => Argument::positional(node),
    }
}
