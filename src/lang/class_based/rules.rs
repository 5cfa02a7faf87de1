//! What the lowering is told about a language, and about one file.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use super::construct::{Construct, NameUse};
use super::written::ValueRules;
use crate::facts::{Flags, Spaces};
use crate::lang::dialect::Dialect;
use crate::lang::syntax::Node;
use crate::lang::test_blocks::TestBlocks;

/// How one language is lowered.
pub struct LoweringRules {
    /// Says which construct a node is.
    pub read: for<'t> fn(Node<'t>) -> Construct<'t>,
    /// This is `None` for a language that no framework's rules read.
    pub values: Option<&'static ValueRules>,
    pub dialect: &'static Dialect,
    /// Where variables are declared, which is either beside functions or apart from them.
    pub variable_spaces: Spaces,
    /// Where a name is looked up when it is read.
    pub value_spaces: Spaces,
    /// Where a name is looked up when it is called.
    pub callee_spaces: Spaces,
    pub visible_members: VisibleMembers,
    /// Whether code sees the members of the packages around its own.
    pub sees_outer_packages: bool,
    /// Whether `value.name` may be a function that is declared apart from the value's type.
    pub has_extension_functions: bool,
    /// Whether a lambda takes `this` from the type that is expected of it.
    pub lambdas_take_receivers: bool,
    /// Whether a lambda can stand for an interface with one abstract method.
    pub lambdas_fit_interfaces: bool,
    /// Whether types that differ only in their number of type parameters are different types.
    pub counts_type_parameters: bool,
    /// Whether extensions see a class's type parameters.
    pub generics_are_members: bool,
    /// Whether a named argument of a constructor can be known to set the field of that name.
    pub labels_can_name_fields: bool,
    /// Whether the type of a local variable can matter to a call. In C it only leads to fields.
    pub tracks_local_types: bool,
}

/// Which of its members a class's code can use by their bare names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum VisibleMembers {
    Nothing,
    Static,
    All,
}

impl LoweringRules {
    /// Returns the rules that most languages have.
    pub const fn new(
        read: for<'t> fn(Node<'t>) -> Construct<'t>,
        dialect: &'static Dialect,
    ) -> Self {
        Self {
            read,
            values: None,
            dialect,
            variable_spaces: Spaces::VALUE,
            value_spaces: Spaces::VALUE_OR_TYPE,
            callee_spaces: Spaces::VALUE_OR_TYPE,
            visible_members: VisibleMembers::All,
            sees_outer_packages: false,
            has_extension_functions: false,
            lambdas_take_receivers: false,
            lambdas_fit_interfaces: false,
            counts_type_parameters: false,
            generics_are_members: false,
            labels_can_name_fields: true,
            tracks_local_types: true,
        }
    }

    pub(super) fn spaces_for(&self, name_use: NameUse) -> Spaces {
        match name_use {
            NameUse::Value => self.value_spaces,
            NameUse::Callee => self.callee_spaces | Spaces::CALLED,
            NameUse::Type => Spaces::TYPE,
            NameUse::Any => Spaces::all(),
        }
    }

    /// Returns the name that a type is declared and looked up under.
    pub(super) fn type_key<'n>(&self, name: &'n str, num_type_parameters: usize) -> Cow<'n, str> {
        if num_type_parameters > 0 && self.counts_type_parameters {
            format!("{name}`{num_type_parameters}").into()
        } else {
            name.into()
        }
    }
}

/// What is known of a file besides its syntax.
#[derive(Default)]
pub struct FileSettings {
    /// Whether it is the stub that declares the language's standard types.
    pub is_stub: bool,
    /// Whether it is the code of a template, whose `this` is `Expr::Context`.
    pub is_template: bool,
    /// Whether other files include its text, and so see even what it keeps private.
    pub is_header: bool,
    /// The lines that the default build leaves out, in order.
    pub inactive_lines: Vec<RangeInclusive<u32>>,
    /// The lines that only some of the build's commands take, in order.
    pub disputed_lines: Vec<RangeInclusive<u32>>,
    /// Whether the build's real flags decided those lines. If so, they also say which imports are
    /// made.
    pub is_build_known: bool,
    pub test_blocks: TestBlocks,
}

impl FileSettings {
    /// Returns the flags that a declaration gets from standing on `line`.
    pub(super) fn flags_at(&self, line: u32) -> Flags {
        let has_line = |ranges: &[RangeInclusive<u32>]| {
            let index = ranges.partition_point(|lines| *lines.end() < line);
            ranges.get(index).is_some_and(|lines| lines.contains(&line))
        };
        let mut flags = Flags::empty();
        flags.set(Flags::INACTIVE, has_line(&self.inactive_lines));
        flags.set(Flags::DISPUTED, has_line(&self.disputed_lines));
        flags
    }
}
