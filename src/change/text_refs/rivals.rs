//! What else in the repository, or in its libraries, has a subject's name.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use super::definition::{Definition, owner_of};
use super::scope::{ReplacedFiles, SearchScope};
use super::subject::Subject;
use crate::change::files::outline_of;
use crate::change::symbols::bare_name;
use crate::error::Result;
use crate::lang::purpose::Purpose;
use crate::resolve::is_standard_name;
use crate::store::{Json, Store, named_params, query};

/// A name counts as rare if at most this many other definitions have it.
const MAX_RIVALS_OF_RARE_NAME: usize = 2;

/// How many other things have a definition's name.
#[derive(Clone, Copy, PartialEq)]
pub enum Rivalry {
    /// Nothing else has the name.
    Unique,
    /// One or two other definitions had it already.
    Rare,
    /// Many definitions have it, or a library does, or the change wrote one.
    Shared,
}

#[derive(Deserialize)]
struct NamedDefinition {
    name: String,
    qualified_name: String,
    path: String,
}

/// What the bases of a type may supply.
#[derive(Deserialize)]
struct Inheritance {
    is_inherited: bool,
    has_library_base: bool,
}

pub struct Rivals<'r> {
    scope: SearchScope<'r>,
    definitions_by_name: FxHashMap<String, Vec<NamedDefinition>>,
    /// The names under which the repository calls something of a library.
    library_names: FxHashSet<String>,
    /// The names of the definitions that the change brings.
    added_names: FxHashSet<&'r str>,
}

impl<'r> Rivals<'r> {
    pub fn of(scope: SearchScope<'r>, subjects: impl Iterator<Item = &'r Subject>) -> Result<Self> {
        let store = scope.index.store;
        let subjects = subjects.filter(|subject| !matches!(subject, Subject::File(_)));
        let names: FxHashSet<&str> = subjects.map(Subject::word).collect();
        let mut rivals = Self {
            scope,
            definitions_by_name: FxHashMap::default(),
            library_names: FxHashSet::default(),
            added_names: FxHashSet::default(),
        };
        if names.is_empty() {
            return Ok(rivals);
        }
        let nothing_replaced = ReplacedFiles::new();
        let replaced = scope.after.map_or(&nothing_replaced, |after| after.replaced);
        for definition in definitions_named(store, &names, replaced)? {
            rivals.definitions_by_name.entry(definition.name.clone()).or_default().push(definition);
        }
        // Finding the library names reads every call, so a query does without them.
        if let Some(after) = scope.after {
            let parameters =
                named_params! { ":names": Json(&names), ":affected": Json(after.affected) };
            let library_names = store.rows(query!("text_refs/library_names"), parameters)?;
            rivals.library_names = library_names.into_iter().collect();
            let arrivals = after.change.symbols.iter().filter(|symbol| symbol.has_arrived());
            rivals.added_names = arrivals.map(|symbol| bare_name(&symbol.name)).collect();
        }
        Ok(rivals)
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.definitions_by_name.contains_key(name)
    }

    /// Returns `None` if the definition is gone but every line that names it is still right.
    pub fn rivalry(&self, definition: &Definition) -> Result<Option<Rivalry>> {
        if self.scope.after.is_some() && self.owner_still_has_member(definition)? {
            return Ok(None);
        }
        let name = definition.name();
        let num_others = self.others_named_like(definition).count();
        let is_shared = num_others > MAX_RIVALS_OF_RARE_NAME
            || self.library_names.contains(name)
            || self.added_names.contains(name)
            || is_standard_name(definition.language.dialect, name);
        Ok(Some(match num_others {
            _ if is_shared => Rivalry::Shared,
            0 => Rivalry::Unique,
            _ => Rivalry::Rare,
        }))
    }

    /// Whether `Cart.total` still works after `total` was removed from `Cart`, because a base class
    /// has it, or another type named `Cart` does.
    fn owner_still_has_member(&self, definition: &Definition) -> Result<bool> {
        let Some((owner, name)) = definition.qualified_name.rsplit_once('.') else {
            return Ok(false);
        };
        let is_same_member_elsewhere = |other: &NamedDefinition| {
            owner_of(&other.qualified_name) == definition.owner() && other.path != definition.path
        };
        if self.others_named_like(definition).any(is_same_member_elsewhere) {
            return Ok(true);
        }
        let inheritance: Option<Inheritance> = self.scope.index.store.row(
            query!("text_refs/inherited"),
            named_params! { ":path": definition.path, ":owner": owner, ":name": name },
        )?;
        Ok(inheritance.is_some_and(|bases| {
            bases.is_inherited || (bases.has_library_base && self.library_names.contains(name))
        }))
    }

    fn others_named_like(&self, definition: &Definition) -> impl Iterator<Item = &NamedDefinition> {
        let same_name = self.definitions_by_name.get(definition.name()).into_iter().flatten();
        same_name.filter(|other| {
            other.path != definition.path || other.qualified_name != definition.qualified_name
        })
    }
}

/// The definitions that have one of `names`, with the `replaced` files in place of the index's.
fn definitions_named(
    store: &Store,
    names: &FxHashSet<&str>,
    replaced: &ReplacedFiles,
) -> Result<Vec<NamedDefinition>> {
    let replaced_paths: Vec<&str> = replaced.keys().copied().collect();
    let mut definitions: Vec<NamedDefinition> = store.rows(
        query!("text_refs/definitions_named"),
        named_params! { ":names": Json(names), ":replaced": Json(replaced_paths) },
    )?;
    for (&path, &version) in replaced {
        for symbol in outline_of(version) {
            if symbol.is_listed() && names.contains(symbol.name.as_str()) {
                definitions.push(NamedDefinition {
                    name: symbol.name.clone(),
                    qualified_name: symbol.qualified_name.clone(),
                    path: path.to_owned(),
                });
            }
        }
    }
    // A migration keeps the columns of its time, which nothing can mean today.
    definitions.retain(|definition| Purpose::of(&definition.path, |_| false) != Purpose::Inert);
    Ok(definitions)
}
