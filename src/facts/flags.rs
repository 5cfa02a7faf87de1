//! The sets of flags that declarations and uses carry.

use bitflags::bitflags;
use serde::{Deserialize, Serialize};

bitflags! {
    /// The namespaces that a declaration lives in, or that a use looks in.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct Spaces: u8 {
        const VALUE = 1;
        const TYPE = 1 << 1;
        /// Fields, in the languages in which a field and a method may share a name.
        const FIELD = 1 << 2;
        const MACRO = 1 << 3;
        /// Functions that are called as members of a type that does not declare them.
        const EXTENSION = 1 << 4;
        /// The use is called, so it means a function rather than a variable of the same name.
        const CALLED = 1 << 5;
        const VALUE_OR_TYPE = Self::VALUE.bits() | Self::TYPE.bits();
    }

    /// The properties of a declaration or of a glob import.
    #[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct Flags: u32 {
        /// A member that belongs to the type rather than to an instance.
        const STATIC = 1;
        /// A function that is read like a field.
        const GETTER = 1 << 1;
        /// A declaration that another module's glob import does not bring in. In a package, only
        /// its own file and the files that include that one see it.
        const PRIVATE = 1 << 2;
        /// One of several signatures under one name.
        const OVERLOAD = 1 << 3;
        /// A method that takes the receiver as its first argument when it is called on its type.
        const TAKES_RECEIVER = 1 << 4;
        /// A method whose receiver is a pointer to the type, as in `self: Arc<Self>`.
        const WRAPPED_RECEIVER = 1 << 5;
        /// A declaration that a condition leaves out of the default build.
        const INACTIVE = 1 << 6;
        /// A type that values fit by their shape, without naming it as a base.
        const STRUCTURAL = 1 << 7;
        /// A glob that imports from an enclosing module, and so sees that module's private items.
        const SEES_PRIVATE = 1 << 8;
        /// A declaration that repeats an earlier one, with its type narrowed by a condition.
        const NARROWED = 1 << 9;
        /// A variable that holds whatever a caller passes.
        const PARAMETER = 1 << 10;
        /// An extension that is written for a reference to its type.
        const BY_REFERENCE = 1 << 11;
        /// A type that others implement through an extension, like a Rust trait.
        const INTERFACE = 1 << 12;
        /// A function whose body is written elsewhere.
        const PROTOTYPE = 1 << 13;
        /// One of several declarations that together make one class.
        const PARTIAL = 1 << 14;
        /// A member that subtypes must implement, or a class that may have such members.
        const ABSTRACT = 1 << 15;
        /// A macro that is defined only if no macro of its name is defined yet.
        const FALLBACK = 1 << 16;
        /// A declaration under a condition that holds for only some of the build's commands.
        const DISPUTED = 1 << 17;
        /// An import whose name is guessed from its path. The package itself may give another.
        const ASSUMED_NAME = 1 << 18;
        /// A property without a value or accessors. In an interface, that makes it abstract.
        const BODILESS = 1 << 19;
        /// A method that may be called on a constant object, as `int size() const` may.
        const CONST_RECEIVER = 1 << 20;
        /// A function with a parameter or a receiver that must be a temporary, as `T&&` must.
        const TAKES_RVALUE = 1 << 21;
        /// A property whose value is just a name, so that calling it is a call of that name.
        const FORWARDS = 1 << 22;
        /// A function that gets all its named arguments as one more positional one, as a Ruby
        /// method without keyword parameters does.
        const PACKS_KEYWORDS = 1 << 23;
        /// A function or a class that a decorator or a metaclass may make into something else.
        const ALTERED = 1 << 27;
        /// A field that is also a parameter, or the function that has such parameters.
        const PROMOTED = 1 << 28;
        /// A class whose members are read by key, as in `order["total"]`.
        const KEYED = 1 << 29;
        /// A function's `shape` that only holds the fields of an enum's variant, and is no type.
        const VARIANT_FIELDS = 1 << 30;
        /// A field that a method declares by assigning to it.
        const SET_BY_METHOD = 1 << 31;
    }
}
