//! Turns facts into edges, for every language. Nothing here sees a syntax tree or SQL.
//!
//! The resolver answers four questions on demand: what a name means (`names`), what type an
//! expression has (`values`), what a type's member is (`members`), and what a call returns
//! (`calls`). The questions call each other, so each file adds methods to the one `Resolver`.
//! The examples in `specification` are the quickest way in, and `loom debug why FILE:LINE` shows
//! the answers for any line of code.
//!
//! Each file is resolved by a resolver of its own, which shares no conclusions with any other.
//! A file's edges therefore depend only on the keys that it read, never on which files came before
//! it, and updating an index gives exactly what rebuilding it would.

// The data that the resolver works on.
mod ambient;
mod arguments;
mod edge;
mod import_path;
mod library;
mod lookup;
mod resolver;
mod type_equality;
mod types;
mod unit;
mod world;

// What a name means.
mod ambient_names;
mod build_conditions;
mod includes;
mod installed_packages;
mod merged_namespaces;
mod module_tree;
mod modules;
mod names;
mod package_clauses;
mod packages;
mod preprocessor;
mod projects;
mod same_name;

// What type an expression has.
mod declared_types;
mod descriptors;
mod expected_members;
mod expected_types;
mod generics;
mod inference;
mod instances;
mod narrowing;
mod structural_inference;
mod subtyping;
mod values;

// Types that are computed from others.
mod assignability;
mod computed;
mod conditional_types;
mod intersections;
mod keys;
mod mapped_types;
mod required_members;

// What a type's member is.
mod extensions;
mod externals;
mod hierarchy;
mod labels;
mod members;
mod merged_interfaces;
mod parts;

// What a call runs and returns.
mod argument_costs;
mod call_targets;
mod calls;
mod overloads;
mod prototypes;
mod signatures;

// What rule files add.
mod auto_imports;
mod framework_project;
mod generated;
mod library_classes;
mod rule_captures;
mod rule_patterns;
mod ruled_types;

// What is named outside the repository.
mod external_classes;
mod external_paths;
mod identities;
mod installed_names;
mod library_paths;

// What the rest of loom asks for.
mod absent;
mod conversions;
mod edges;
mod imports;
mod inheritance;
mod inquiry;
#[allow(dead_code)]
mod inquiry_models;
mod inquiry_paths;
pub mod inspect;
mod member_ties;
mod mentions;
mod occurrence;
mod occurrences;
mod omissions;
mod portable_types;
mod project_root;
mod requirements;
mod shortfalls;
mod structural_partners;
mod template_context;

#[cfg(test)]
mod memory_world;
#[cfg(test)]
mod specification;

pub use absent::{AbsentKind, AbsentName, absent_names};
pub use ambient::{AmbientPlace, AmbientQuery};
pub use edge::{CallForm, Edge, EdgeKind, LibrarySymbol, LibrarySymbolId, Outcome};
pub use edges::{Resolved, resolve, resolve_then};
pub use inquiry::{Inquiry, Module, Referent};
pub use installed_names::{InstalledName, find_installed};
pub use library::{LIBRARY_MARK, Library, Package, is_library_path};
pub use member_ties::inherited_occurrences;
pub use mentions::{ArgumentMatch, LookupScope, Mention, MentionKind, Target, mentions};
pub use modules::DEFAULT_EXPORT;
pub use occurrence::{Entity, Occurrence, Outside, Role, Shape, Side};
pub use occurrences::occurrences;
pub use omissions::{Omission, omissions};
pub use portable_types::PortableType;
pub use project_root::project_root;
pub use requirements::Occasion;
pub use resolver::STACK_BYTES;
pub use shortfalls::{Shortfall, has_requirements, shortfalls};
pub use structural_partners::structural_partners;
pub use template_context::{Given, TemplateName};
pub use types::Def as Definition;
pub use unit::{FileId, Include, Unit, is_standard_name};
pub use world::World;
