//! The places in a file that become edges once they are resolved: mentions of names, and imports.

use serde::{Deserialize, Serialize};

use super::ids::{ExprId, NameId, SymbolId};

/// A place that mentions a name.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Site {
    pub kind: SiteKind,
    pub expr: ExprId,
    pub name: NameId,
    pub line: u32,
    /// As `Symbol::column`.
    pub column: Option<u32>,
    /// The symbol that holds the site. It is `None` at the top level of the file.
    pub owner: Option<SymbolId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum SiteKind {
    /// The site's expression is an `Expr::Call`.
    Call,
    Reference,
    /// The site's expression is the declaration of a class or an extension that may inherit.
    Inheritance,
    /// An element that passes props to the component that it names. The site's expression is an
    /// `Expr::ExpectedObject`. It gives no edge, and serves to find the props that it lacks.
    Element,
    /// A template's tag or filter, as an `Expr::Call` of an `Expr::Free`.
    Directive,
    /// An element of JSX, Vue or HTML, as an `Expr::Call` with its attributes as named arguments.
    /// The callee is the component if the file names it, and otherwise an `Expr::Free`.
    Markup,
    /// `base["key"]`. The site has no name, and its expression has a `Value::Subscript`.
    Subscript,
    /// An argument's label, where labels make no references. The site's expression is the call.
    Label,
}

impl SiteKind {
    /// Whether only the rules of frameworks see such a site. The resolver makes no edge of it.
    pub fn is_only_for_rules(self) -> bool {
        matches!(self, Self::Directive | Self::Markup | Self::Subscript | Self::Label)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Import {
    pub line: u32,
    /// The column of `module`, as `Symbol::column`.
    pub column: Option<u32>,
    /// The module's name as it is written.
    pub module: NameId,
    /// A path whose last module is the import's target.
    pub expr: ExprId,
    /// Whether loading this file loads the target, judging by how the import is written.
    /// Only such imports make a cycle.
    pub eager: bool,
    /// Whether the import is a call that returns the whole module, as `import("./cart")` is.
    pub is_dynamic: bool,
    /// This is set if the compiler may remove the import. It lists the imported names that the file
    /// uses. The import stays if any of them turns out to be a value.
    pub kept_for: Option<Box<[(ExprId, NeededAs)]>>,
}

/// How a file uses a name that it imports. The weakest use comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum NeededAs {
    /// The name is a type in a decorated signature, which the compiler can be told to describe at
    /// run time.
    Metadata,
    Value,
}

/// Which imports a compiler removes, besides those that are marked as being for types.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Erasure {
    Nothing,
    /// It removes the imports that are not needed as `NeededAs::Value`.
    UnusedAsValue,
    /// It removes the imports that are needed neither as a value nor as `NeededAs::Metadata`.
    UnusedAsValueOrMetadata,
}
