//! The views: filters that look at code, and so come before those that change its text.
//! `link::matching` applies them.

/// A view of a value as a whole. To most of these, a text stands for the code that it names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum View {
    /// A symbol's name with those of the classes and namespaces around it, with dots.
    Qualified,
    /// The classes that a value is, is an instance of or holds, or that a text is registered for.
    Model,
    /// The class that a member or a nested class belongs to.
    Owner,
    /// A value, if it is a text.
    Literal,
    /// The path of the file that defines a symbol or a module.
    File,
    /// The class of an object, or the declared type of a parameter or a field.
    Type,
    /// What a method is called on, or what a member is taken of.
    Receiver,
    /// How code is written, without its arguments.
    Written,
    /// The class that a text names, or that the file at a path is named after.
    Class,
    /// The items of a list, each as a value of its own.
    Items,
    /// Those items that are texts, and no functions or records.
    Strings,
    /// The keys of a record.
    Keys,
    /// The values of a record.
    Values,
    /// The methods of a class, with those that it inherits within the repository.
    Methods,
    /// What is in each of FastAPI's `Depends(…)` in a list, a function's parameters or a class.
    Dependencies,
    /// The decorators that run around a Flask view.
    Decorators,
    /// The names of the parameters that pytest fills with fixtures.
    Fixtures,
}

/// A view of the items of a value. Those that need one piece of code take the last item.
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

/// A view of a chain of calls. Its argument lists the names of some methods.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum ChainView {
    /// What the value is before the last calls of those methods, which return their receiver.
    Through,
    /// The calls of those methods, each with its `name` and its last `argument`.
    Calls,
}
