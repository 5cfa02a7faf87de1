//! What the engine must know of a language.

use super::{Files, Language, Layout, Located};
use crate::facts::Facts;

/// What languages that can call each other share. No edge leads from one dialect to another.
pub struct Dialect {
    pub name: &'static str,
    /// The standard types that pass values through, and the language that they are written in.
    pub(super) stub: Option<(&'static Language, &'static str)>,
    /// Other names that need no import, separated by white space.
    pub globals: &'static str,
    /// The member that constructing a class runs.
    pub constructor: &'static str,
    /// The member that calling an instance runs.
    pub call_member: &'static str,
    /// The member that constructing with an instance runs.
    pub construct_member: Option<&'static str>,
    /// The member that stands for a whole module, as `module.exports` does.
    pub module_value: Option<&'static str>,
    /// The member that names what a pointer leads to. Lookups that miss go on there.
    pub pointee_member: Option<&'static str>,
    /// The member that makes an attribute's value stand for something else.
    pub descriptor_member: Option<&'static str>,
    /// The standard class whose members a tuple has.
    pub tuple_class: &'static str,
    /// The standard class whose members every value has.
    pub root_class: Option<&'static str>,
    /// Whether an assigned value overrides the variable's declared type, rather than only choosing from a union.
    pub assignment_narrows: bool,
    /// Whether `value.member` finds the static members of the value's type.
    pub instances_see_statics: bool,
    /// Whether members can be declared apart from their type.
    pub has_extensions: bool,
    /// Whether an undeclared name can be a package, as in `serde::de`.
    pub packages_need_no_import: bool,
    /// Whether a name that needs no import reaches only within its own tree of modules.
    pub globals_stay_in_package: bool,
    /// Whether calling a name from outside (its owner, and itself) makes an instance, and of which.
    pub constructed_by: for<'n> fn(&'n str, &'n str) -> Option<&'n str>,
    /// Finds a module from its text and the path of the file that imports it.
    pub locate: fn(&str, &str, &Layout, &mut dyn Files) -> Located,
    /// Finds the module of a name inside the module at a path, where that takes no declaration.
    pub locate_child: Option<LocateChild>,
}

type LocateChild = fn(&str, &str, &mut dyn Files) -> Located;

impl Dialect {
    /// A dialect with no special rule, which others start from.
    pub(super) const fn plain(name: &'static str) -> Self {
        Self {
            name,
            stub: None,
            globals: "",
            constructor: "new()",
            call_member: "()",
            construct_member: None,
            module_value: None,
            pointee_member: None,
            descriptor_member: None,
            tuple_class: "",
            root_class: None,
            assignment_narrows: false,
            instances_see_statics: false,
            has_extensions: false,
            packages_need_no_import: false,
            globals_stay_in_package: false,
            constructed_by: |_, _| None,
            locate: |_, _, _, _| Located::Outside,
            locate_child: None,
        }
    }

    pub fn stub(&self) -> Facts {
        let stub = self.stub.and_then(|(language, source)| language.extract("", source).ok());
        stub.map_or_else(Facts::empty, |stub| stub.facts)
    }

    pub fn is(&self, other: &Dialect) -> bool {
        std::ptr::eq(self, other)
    }
}
