//! Why one piece of code may run another, and how much that says.

use serde::Deserialize;

/// The reason for a step of the search. The queries in `test_selection/steps` write these names.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// The search starts here.
    Start,
    /// The search starts here, although the change may not affect it.
    PossibleStart,
    /// A call, a reference or a link.
    Use,
    /// A function or a class is named without being called, as a callback or a type is.
    Mention,
    /// The step from a group to one of its places. The step before it holds the reason.
    MemberOfGroup,
    Nested,
    Accessor,
    TestClass,
    Conftest,
    /// What tests depend on without a call, such as their set-up.
    Input,
    PossibleInput,
    SetupFile,
    Mock,
    Subprocess,
    PartialAddress,
    UrlName,
    HandlerClass,
    PossibleLink,
    InheritedTest,
    PlatformVariant,
    Override,
    ImportedName,
    OnlyName,
    SameName,
    DynamicImport,
    AdminSite,
    Redirect,
    Registered,
    Setting,
    Implicit,
    PartOfType,
    UnknownAddress,
    DeclaresRoute,
    StaticFile,
}

impl Reason {
    /// How much less likely a test is to fail for lying beyond such a step, where a call costs 1.
    pub fn cost(self) -> u32 {
        match self {
            Self::Start | Self::MemberOfGroup | Self::Accessor => 0,
            Self::Use | Self::Nested | Self::TestClass | Self::Conftest | Self::Input => 1,
            Self::PartialAddress | Self::UrlName | Self::PossibleStart => 1,
            Self::HandlerClass | Self::InheritedTest | Self::PlatformVariant | Self::OnlyName => 2,
            Self::SetupFile => 2,
            Self::Mention | Self::Mock | Self::Subprocess => 3,
            Self::Override | Self::ImportedName | Self::DynamicImport | Self::AdminSite => 3,
            Self::PossibleLink | Self::SameName | Self::Redirect | Self::Registered => 4,
            Self::Setting | Self::Implicit | Self::PossibleInput => 5,
            Self::PartOfType | Self::UnknownAddress | Self::DeclaresRoute | Self::StaticFile => 8,
        }
    }

    /// Why the step is only possible, said of the code that it leads to from the test's side. It
    /// is `None` for a certain step.
    pub fn doubt(self) -> Option<&'static str> {
        Some(match self {
            Self::Start
            | Self::Use
            | Self::Mention
            | Self::MemberOfGroup
            | Self::Nested
            | Self::Accessor
            | Self::TestClass
            | Self::Conftest
            | Self::SetupFile
            | Self::Input => return None,
            Self::Mock => "the mock may be loaded in the place of a module",
            Self::Subprocess => "the test may start that program",
            Self::PossibleInput => "it may be used there without being named",
            Self::PossibleStart => "the change may affect it",
            Self::PartialAddress => "the known parts of the address fit it",
            Self::UrlName => "the test makes its address from its name",
            Self::HandlerClass => "the framework makes one to run the handler",
            Self::PossibleLink => "a framework's rule may lead to it",
            Self::InheritedTest => "it inherits the test",
            Self::PlatformVariant => "it is a variant, for another platform, of what is called",
            Self::Override => "it overrides the method that is called",
            Self::ImportedName => "an unknown call has its name, in a file that imports its file",
            Self::OnlyName => "an unknown use has its name, and loom has nothing else to go by",
            Self::SameName => "its name is used on a value of unknown type",
            Self::DynamicImport => "its module is imported at run time",
            Self::AdminSite => "the request is for no declared route, so a library may serve it",
            Self::Redirect => "the code makes its address, and the test follows such addresses",
            Self::Registered => "it is registered there",
            Self::Setting => "the framework reads this setting",
            Self::Implicit => "the language or a library may call it without naming it",
            Self::PartOfType => "it is a part of that type",
            Self::UnknownAddress => "loom cannot tell which route the request is for",
            Self::DeclaresRoute => "its route is declared there, and no test's request is known",
            Self::StaticFile => "a browser would load it",
        })
    }
}
