//! How a language behaves, as far as the resolver and the checks need to know.
//!
//! Each field describes one behaviour. Code that needs a new distinction between languages adds a
//! field for it, and never infers the language from the fields that are here.

use std::fmt;

use super::closedness::Closedness;
use super::external_naming::ExternalNaming;
use super::lowered::FileReader;
use super::modules::{Files, Layout, ModuleLocation};
use super::projects::Project;
use crate::facts::{Erasure, Facts};

/// The rules shared by languages that can call each other, such as Java and Kotlin.
/// No edge leads from one dialect to another.
pub struct Dialect {
    pub name: &'static str,

    // The standard library.
    /// The reader and the source of the stub, which declares the standard types that pass values
    /// through, such as lists and futures.
    pub(super) stub: Option<(FileReader, &'static str)>,
    /// The other names that need no import, separated by white space.
    pub globals: &'static str,
    /// Those of the `globals` that are a library's, such as a test runner's, if one is installed.
    pub library_globals: &'static [&'static str],
    /// Whether a name that nothing in sight declares is assumed to be external.
    /// The second argument says whether the name must be a type.
    pub is_predeclared: fn(&str, bool) -> bool,
    /// How what lies outside the repository gets its package and its import path.
    pub externals: ExternalNaming,
    /// The standard class whose members every value has.
    pub root_class: Option<&'static str>,
    /// The standard class whose members a tuple has.
    pub tuple_class: &'static str,
    /// The standard class that holds a function's remaining arguments.
    pub array_class: &'static str,
    /// The standard numeric classes, narrowest first.
    pub numeric_classes: &'static [&'static str],
    /// The standard class of a literal such as `1`, if that takes whichever numeric type is needed.
    pub untyped_number_class: Option<&'static str>,
    /// The standard classes of the keys that name a member, and an item of a list.
    pub string_class: &'static str,
    pub number_class: &'static str,
    /// The standard class of some strings, of which it is not known which they are.
    pub unlisted_strings_class: &'static str,
    /// The standard classes whose values are not objects.
    pub primitive_classes: &'static [&'static str],

    // Members with a special meaning.
    /// The member that gives the type of every member that is not declared: an index signature.
    pub index_signature: &'static str,
    /// The member of an expected type that says what else `this` is inside an object literal.
    pub this_marker: &'static str,
    /// The member that runs when a class is constructed.
    pub constructor: &'static str,
    /// The member that runs when an instance is called.
    pub call_member: &'static str,
    /// The member that runs when `new` is applied to an instance.
    pub construct_member: Option<&'static str>,
    /// The member that stands for a whole module, as `module.exports` does.
    pub module_value: Option<&'static str>,
    /// The member that names what a pointer leads to. A lookup that misses continues there.
    pub pointee_member: Option<&'static str>,
    /// The member that decides what reading an attribute gives, as `__get__` does.
    pub descriptor_member: Option<&'static str>,
    /// The member that only maps and lists have, whose literals have keys where others have fields.
    pub index_member: Option<&'static str>,
    /// The members that give the value held by an external generic type.
    pub unwrapping_members: &'static [&'static str],

    // Types.
    /// Whether every signature is typed, and types flow only from arguments to results. Functions
    /// with one name are then overloads, and external code can return a type of the repository only
    /// if it was given one. False where a later use can decide a type, as with Rust's `collect()`.
    pub is_static: bool,
    /// Whether types fit each other by their shape, and can be computed from other types, as with
    /// `keyof`. A constant then keeps its own type where it is passed on.
    pub has_computed_types: bool,
    /// Whether a compiler rejects a call that does not fit its function.
    pub is_type_checked: bool,
    /// Whether an assigned value overrides a variable's declared type, rather than only choosing
    /// an option of a union.
    pub assignment_narrows: bool,
    /// Whether a constructor with one parameter converts its argument implicitly.
    pub converts_implicitly: bool,
    /// Whether an external generic type may pass calls on to the value that it holds.
    pub has_forwarding_wrappers: bool,
    /// Whether any value that `new` accepts can stand where a class is expected, as a base does.
    pub values_can_be_classes: bool,
    /// Whether one value can be unpacked into itself and a flag, as in `value, ok := table[key]`.
    pub has_comma_ok: bool,
    /// The opening and the closing bracket with which `loom debug` shows type arguments.
    pub type_brackets: (char, char),
    /// The word with which `loom debug` shows a method's receiver.
    pub receiver_keyword: &'static str,

    // Classes and interfaces.
    /// How a type comes to have an interface.
    pub conformance: Conformance,
    /// Where it is an error that a class lacks a member that its bases require.
    pub enforcement: Enforcement,
    /// How static members and instance members are kept apart.
    pub static_members: StaticMembers,
    /// Whether a class can have parts elsewhere: methods out of line, extensions, reopened classes.
    pub has_parts: bool,
    /// Whether a module may exist only because classes are declared in it, as an autoloader has it.
    pub has_implied_modules: bool,
    /// Whether a field that a class only assigns keeps the type that a base declares for it.
    pub fields_inherit_types: bool,
    /// Whether a member of the root class is meant even where an unknown type may have its own.
    pub trusts_root_class: bool,
    /// Whether a type has only the members that it and its bases declare, so no library adds any.
    pub has_closed_types: bool,

    // Calls.
    /// Whether an argument must carry its parameter's name, if the parameter has one.
    pub requires_labels: bool,
    /// Whether `name()` may call a method of the enclosing class, so that an override may run.
    pub bare_calls_dispatch: bool,
    /// Whether a property gives a value's class to call, as in `self.__class__()`.
    pub has_class_property: bool,
    /// Whether an element such as `<Cart />` calls a component, with props that it need not take.
    pub has_jsx: bool,
    /// The external functions that copy their first argument, with new values for named fields.
    pub copying_functions: &'static [&'static str],
    /// The generated method that copies its receiver, with new values for named fields.
    pub copying_method: Option<&'static str>,
    /// The functions, each after its package, whose result the stub describes even if the package
    /// is installed. Their own declarations hide the function that they wrap.
    pub wrappers_in_stub: &'static [(&'static str, &'static str)],
    /// The class that a call of an external function makes, given the function's owner and name.
    pub constructed_by: for<'n> fn(&'n str, &'n str) -> Option<&'n str>,

    // Names and scopes.
    /// Whether a name that a file does not bind is sought in the enclosing classes and in packages
    /// that many files add to, rather than in modules of one file each.
    pub has_packages: bool,
    /// Whether a name that the repository does not add to a package is sought in libraries.
    pub libraries_add_to_packages: bool,
    /// Whether an undeclared name can be a package, as `serde` is in `serde::de`.
    pub packages_need_no_import: bool,
    /// Whether an import without an alias binds the name that the package gives itself.
    pub packages_name_themselves: bool,
    /// Whether a name that needs no import is visible only within its own tree of modules.
    pub globals_stay_in_package: bool,
    /// Whether interfaces, namespaces and modules of one name merge, whichever files declare them.
    pub merges_declarations: bool,
    /// Whether a later definition of a function or class replaces an earlier one.
    pub last_definition_wins: bool,
    /// Whether a file can use only the standard names and what it declares or imports.
    pub has_closed_scopes: bool,

    // Modules and builds.
    /// Finds a module from the import's text and the path of the importing file.
    pub locate: fn(&str, &str, &Layout, &mut dyn Files) -> ModuleLocation,
    /// Finds a submodule from its parent's path and its name, where submodules are not declared.
    pub locate_child: Option<LocateChild>,
    /// Whether a file becomes a module through a declaration in its parent, which a build can omit.
    pub declares_modules: bool,
    /// Whether a module can have an export called `default`, which `export *` does not pass on.
    pub has_default_exports: bool,
    /// Whether a module offers only what its text declares, so no macro or other file adds to it.
    pub has_closed_modules: bool,
    /// `None` if a name that a library does not declare may be there all the same.
    pub closedness: Option<&'static Closedness>,
    /// Whether an imported file becomes a part of the importing one, as with `#include`.
    pub includes_text: bool,
    /// Whether macros rewrite the text before it is parsed, so that they can rename anything.
    pub has_preprocessor: bool,
    /// Whether a `compile_commands.json` says how the files are compiled.
    pub uses_compile_commands: bool,
    /// What happens when files import each other.
    pub import_cycles: ImportCycles,
    /// Which imports the compiler leaves out of the file at a path.
    pub erasure: fn(&str, &Layout) -> Erasure,
    /// Lists the projects that are compiled separately, where manifests define any.
    pub projects: Option<fn(&Layout) -> Vec<Project>>,
}

/// How a type comes to have an interface.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Conformance {
    /// The type names the interface among its bases.
    Declared,
    /// An `impl` block gives it the interface. All methods are declared in such blocks, and one
    /// concrete type never stands in for another.
    Traits,
    /// The type has the interface as soon as it has the interface's methods.
    Structural,
}

/// Where it is an error that a class lacks a required member.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Enforcement {
    /// At the class, unless it is declared abstract.
    Declaration,
    /// Where an instance is made.
    Instantiation,
    /// Where a value is used as the interface, which its class does not name.
    Conversion,
}

/// Which members `Type.member` and `value.member` find.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum StaticMembers {
    /// Both find either kind, though a type prefers its static members.
    Shared,
    /// A value finds only instance members, and a type finds either kind.
    HiddenFromInstances,
    /// A value finds only instance members, and a type only static ones.
    Separate,
}

/// What happens when files import each other.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ImportCycles {
    Harmless,
    /// They can fail to load or to build.
    CanFail,
    /// An imported name is read only where it is used, so they fail only on a use during loading.
    FailIfUsedWhileLoading,
}

type LocateChild = fn(&str, &str, &mut dyn Files) -> ModuleLocation;

impl Dialect {
    /// A dialect with no special rules, which the others start from.
    pub const fn plain(name: &'static str) -> Self {
        Self {
            name,

            stub: None,
            globals: "",
            library_globals: &[],
            is_predeclared: |_, _| false,
            externals: ExternalNaming::PLAIN,
            root_class: None,
            tuple_class: "",
            array_class: "Array",
            numeric_classes: &[],
            untyped_number_class: None,
            string_class: "",
            number_class: "",
            unlisted_strings_class: "",
            primitive_classes: &[],

            index_signature: "[]",
            this_marker: "",
            constructor: "new()",
            call_member: "()",
            construct_member: None,
            module_value: None,
            pointee_member: None,
            descriptor_member: None,
            index_member: None,
            unwrapping_members: &[],

            is_static: false,
            has_computed_types: false,
            is_type_checked: false,
            assignment_narrows: false,
            converts_implicitly: false,
            has_forwarding_wrappers: false,
            values_can_be_classes: false,
            has_comma_ok: false,
            type_brackets: ('<', '>'),
            receiver_keyword: "this",

            conformance: Conformance::Declared,
            enforcement: Enforcement::Declaration,
            static_members: StaticMembers::HiddenFromInstances,
            has_parts: false,
            has_implied_modules: false,
            fields_inherit_types: false,
            trusts_root_class: false,
            has_closed_types: false,

            requires_labels: false,
            bare_calls_dispatch: false,
            has_class_property: false,
            has_jsx: false,
            copying_functions: &[],
            copying_method: None,
            wrappers_in_stub: &[],
            constructed_by: |_, _| None,

            has_packages: false,
            libraries_add_to_packages: false,
            packages_need_no_import: false,
            packages_name_themselves: false,
            globals_stay_in_package: false,
            merges_declarations: false,
            last_definition_wins: false,
            has_closed_scopes: false,

            locate: |_, _, _, _| ModuleLocation::External,
            locate_child: None,
            declares_modules: false,
            has_default_exports: false,
            has_closed_modules: false,
            closedness: None,
            includes_text: false,
            has_preprocessor: false,
            uses_compile_commands: false,
            import_cycles: ImportCycles::Harmless,
            erasure: |_, _| Erasure::Nothing,
            projects: None,
        }
    }

    /// Parses the stub. A dialect without one has no standard types.
    pub fn stub(&self) -> Facts {
        let Some((read, source)) = self.stub else { return Facts::empty() };
        let Ok(stub) = read("", source) else { return Facts::empty() };
        let (facts, _) = stub.builder.finish();
        facts
    }

    /// Whether both are the same dialect.
    pub fn is(&self, other: &Dialect) -> bool {
        std::ptr::eq(self, other)
    }

    /// Whether types get their methods and interfaces from `impl` blocks.
    pub fn has_traits(&self) -> bool {
        self.conformance == Conformance::Traits
    }

    /// Whether a type has an interface as soon as it has the interface's methods.
    pub fn has_structural_interfaces(&self) -> bool {
        self.conformance == Conformance::Structural
    }
}

impl fmt::Debug for Dialect {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Dialect({})", self.name)
    }
}
