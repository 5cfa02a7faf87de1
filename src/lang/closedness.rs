//! When a library's source shows all the names that a module or a class has.

/// What a language must say for `verify` to stop the use of a name that a library lacks. Each list
/// has words that are separated by white space.
pub struct Closedness {
    /// The extensions of the files whose text is trusted, in a library and in its user.
    pub extensions: &'static str,
    /// Whether a compiler holds a value to its written type. If not, it may be of any subclass.
    pub types_bind: bool,
    /// A file that mentions one of these may add names to its module as it runs.
    pub module_openers: &'static str,
    /// A module that passes this variable to a function lets that function add names to it.
    pub own_module_name: Option<&'static str>,
    /// A file that mentions one of these may add members to its classes as it runs.
    pub class_openers: &'static str,
    /// A module or a class that declares one of these may have any name.
    pub catch_alls: &'static str,
    /// A class that declares one of these may make something other than a plain instance.
    pub construction_hooks: &'static str,
    /// Whether anything may have a name, though nothing declares it.
    pub is_implicit: fn(&str) -> bool,
}
