//! The ways in which a TypeScript type has names that it does not declare.

use crate::lang::closedness::Closedness;

pub(super) static CLOSEDNESS: Closedness = Closedness {
    extensions: "ts tsx mts cts",
    types_bind: true,
    module_openers: "",
    own_module_name: None,
    class_openers: "",
    // An index signature, and the signatures that make a value a function.
    catch_alls: "[] () new()",
    construction_hooks: "",
    is_implicit,
};

/// The members of every object and of every class, and what a module's interop adds.
fn is_implicit(name: &str) -> bool {
    let names = "constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString \
                 toString valueOf apply arguments bind call caller length name prototype default \
                 then";
    names.split(' ').any(|implicit| implicit == name)
}
