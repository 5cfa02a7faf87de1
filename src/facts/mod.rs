//! What one file says, in no particular language.
//!
//! Facts depend on that file's path and text alone, so they are made in parallel, stored, and
//! reused until the file changes. Names that the file itself declares are already bound to their
//! declarations. Whatever needs another file is left to `resolve`.
//!
//! Start with `Facts`, in `file.rs`. A language fills one in through a `Builder`.
//!
//! Facts are stored by the position of each field and variant, so a change to the order of either
//! is a change to the stored format.

mod addresses;
mod binding;
mod builder;
mod decl;
mod expr;
mod file;
mod fingerprint;
mod flags;
mod flow;
mod identities;
mod ids;
mod key;
mod names;
mod outline;
mod reachable;
mod scope;
mod sites;
mod slots;
mod unstored;
mod value_fingerprint;
#[allow(dead_code)]
mod value_lookup;
#[allow(dead_code)]
mod values;

pub use addresses::NameAddress;
pub use binding::Binding;
#[allow(unused_imports)]
pub use builder::{BlockStart, Builder};
pub use decl::{Class, Decl, DeclKind, Extension, Function, Parameter, ParameterKind};
pub use expr::{Argument, Conditional, Expr, Label, Mapping, Optionality};
pub use file::Facts;
pub use flags::{Flags, Spaces};
pub use flow::FlowId;
pub use identities::Identities;
pub use ids::{DeclId, ExprId, NameId, ScopeId, SymbolId};
pub use key::Key;
pub use names::{Name, loose_class_name};
pub use outline::{
    FIRST_NAME_ROW, MAX_ROWS_PER_FILE, Marks, Outline, Symbol, SymbolKind, TITLE_SEPARATOR,
};
pub use scope::{SHARED_GLOB, ScopeKind, WHOLE_NAMESPACE};
pub use sites::{Erasure, Import, NeededAs, Site, SiteKind};
pub use unstored::{Assignment, Position, UnstoredNames};
#[allow(unused_imports)]
pub use values::{
    Annotation, Block, Body, BodyParameter, Entry, MAX_ITEMS, MAX_TEXT_BYTES, Value, Values, Write,
};
