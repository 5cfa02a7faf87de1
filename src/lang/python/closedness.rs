//! The ways in which Python makes names that no statement declares.

use crate::lang::closedness::Closedness;

pub(super) static CLOSEDNESS: Closedness = Closedness {
    // A stub describes code that loom has not seen, and often only a part of it.
    extensions: "py",
    types_bind: false,
    module_openers: "globals locals vars exec modules meta_path __path__ __builtins__ _convert_ \
                     global_enum",
    own_module_name: Some("__name__"),
    class_openers: "setattr __setattr__ __dict__ vars locals exec",
    catch_alls: "__getattr__ __getattribute__",
    construction_hooks: "__new__ __init_subclass__",
    is_implicit,
};

/// Names with underscores come from the interpreter, or are private and differ between versions.
/// A test's mock adds the others.
fn is_implicit(name: &str) -> bool {
    ["_", "assert_", "call_", "await_", "mock"].iter().any(|start| name.starts_with(start))
        || matches!(
            name,
            "mro" | "register" | "called" | "return_value" | "side_effect" | "reset_mock"
        )
}
