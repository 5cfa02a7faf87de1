//! The filters that look into calls, handlers and classes. `link::matching` applies them.

/// A filter on a value that takes no argument.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum CodeView {
    /// The last item of a list, as code and not as a text.
    LastItem,
    ButLast,
    /// The HTTP methods that texts or a library's constants stand for, in upper case.
    Verbs,
    /// What is called to get the value.
    Callee,
    /// The first parameter of a function.
    Parameter,
    /// All the dotted paths that a value answers to.
    Paths,
    /// The classes of the repository that a class inherits from.
    Bases,
    /// A method itself, unless it is abstract or belongs to an interface.
    Concrete,
    /// The decorators or attributes of a function or a class.
    Annotations,
    /// The handler inside calls that wrap it, as `view` is in `login_required(view)`.
    Unwrapped,
    /// What is called to wrap it.
    Wrappers,
    /// The parts of a value of Go's `http.Handler`.
    HttpHandler,
    /// Of a call's arguments, the paths that come first.
    LeadingPaths,
    /// Of a call's arguments, those that are neither paths nor options, without their wrappers.
    Handlers,
    /// The arguments that an object was made or injected with.
    Arguments,
    /// A text, or the name of a constant whose value is no known text.
    TextOrConstant,
    /// The keys of the routes in a list of NestJS's.
    NestRoutes,
}

/// A filter on a chain of calls. Its argument lists the names of some methods.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum ChainView {
    /// What the value is before the last calls of those methods, which return their receiver.
    Through,
    /// The calls of those methods, each with its `name` and its last `argument`.
    Calls,
}
