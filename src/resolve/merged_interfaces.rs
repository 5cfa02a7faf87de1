//! Interfaces that merge with others of the same name in the same place, or with a class.
//!
//! The first part stands for the whole. The others are looked for only once it lacks a member.

use super::ambient_names::Defs;
use super::lookup::{MemberLookup, Miss, NameQuery, SearchResult};
use super::resolver::Resolver;
use super::types::{Bindings, Def, Meaning, MergedPart, PartSearch, Ty, Types};
use crate::facts::{Flags, Key, Spaces};

/// A search for a member goes through at most this many classes and their other parts.
const MAX_SEARCHED_PARTS: usize = 200;

impl<'a> Resolver<'a> {
    /// Searches a class, and then the interfaces that merge with it or with an ancestor.
    pub(super) fn search_with_merged_parts(
        &mut self,
        class: Def<'a>,
        bindings: Bindings<'a>,
        lookup: MemberLookup<'a>,
    ) -> SearchResult<'a> {
        let mut miss = match self.search_hierarchy(class, bindings, lookup, None) {
            Err(miss) if self.dialect.merges_declarations => miss,
            result => return result,
        };
        let extent = self.extent_of_search(lookup.query.text);
        let mut searched = vec![(class, bindings)];
        let mut next = 0;
        while let Some(&(class, bindings)) = searched.get(next) {
            next += 1;
            for &MergedPart { part, inherited } in self.merged_parts(class, extent) {
                if searched.iter().any(|&(known, _)| known == part) {
                    continue;
                }
                if searched.len() == MAX_SEARCHED_PARTS {
                    return Err(Miss::Unsure);
                }
                let whole = match inherited {
                    Some(inherited) => self.compose_bindings(inherited, bindings),
                    None => bindings,
                };
                // Each part has type parameters of its own, in the same order.
                let arguments: Types = whole.iter().map(|&(_, argument)| argument).collect();
                let part_bindings = self.bind_type_parameters(part, &arguments);
                let part_bindings = self.alloc_slice(&part_bindings);
                searched.push((part, part_bindings));
                match self.search_hierarchy(part, part_bindings, lookup, None) {
                    Ok(meanings) => return Ok(meanings),
                    Err(part_miss) => miss = miss.max(part_miss),
                }
            }
        }
        Err(miss)
    }

    /// loom asks every value for members such as `()` and `__element`, which other files hardly
    /// ever add. Looking there would make each file depend on many more.
    fn extent_of_search(&self, member: &str) -> PartSearch {
        let is_special = member.starts_with("__") || member.ends_with([')', ']']);
        if is_special || member == self.dialect.constructor {
            PartSearch::SameScope
        } else {
            PartSearch::Everywhere
        }
    }

    /// The other parts of a class and of each of its ancestors.
    fn merged_parts(&mut self, class: Def<'a>, extent: PartSearch) -> &'a [MergedPart<'a>] {
        if class.name_text().is_empty() {
            return &[];
        }
        if let Some(known) = self.memo.merged_parts.get(&(class, extent)) {
            return known;
        }
        // Finding the parts may ask for a member of the class again.
        self.memo.merged_parts.insert((class, extent), &[]);
        let cutoffs_before = self.cutoffs;
        let mut owners = vec![(class, None)];
        for &ancestor in self.ancestors(class) {
            if let Ty::Instance(base, inherited) = ancestor
                && !base.name_text().is_empty()
            {
                owners.push((base, Some(inherited)));
            }
        }
        let mut parts = Vec::new();
        for (owner, inherited) in owners {
            let mut others = self.parts_in_same_scope(owner);
            if extent == PartSearch::Everywhere {
                others.extend(self.parts_elsewhere(owner));
            }
            others.retain(|part| *part != owner && part.is_class());
            parts.extend(others.into_iter().map(|part| MergedPart { part, inherited }));
        }
        let parts = self.alloc_slice(&parts);
        if cutoffs_before == self.cutoffs {
            self.memo.merged_parts.insert((class, extent), parts);
        } else {
            self.memo.merged_parts.remove(&(class, extent));
        }
        parts
    }

    fn parts_in_same_scope(&mut self, class: Def<'a>) -> Defs<'a> {
        let query = NameQuery::name_of(class, Spaces::TYPE);
        let members = self.declared_in(class.unit, class.decl().scope, query);
        let mut parts: Defs = members.iter().map(|member| member.def).collect();
        // A class expression may have the name of something else in its scope.
        if !parts.contains(&class) {
            return Defs::new();
        }
        let is_interface = |def: Def| def.has_flag(Flags::STRUCTURAL);
        parts.retain(|part| is_interface(*part) || is_interface(class));
        parts
    }

    fn parts_elsewhere(&mut self, class: Def<'a>) -> Defs<'a> {
        let query = NameQuery::name_of(class, Spaces::TYPE);
        let global_key = Key::global(query.name);
        if class.unit == self.stub {
            return self.provided_as(global_key, query);
        }
        if class.unit.facts.provided_under(global_key).any(|id| id == class.id) {
            let mut parts = self.provided_as(global_key, query);
            parts.extend(self.globals_of_libraries(class.unit, query));
            return parts;
        }
        let is_shared = self.whole_namespace(class.unit, class.decl().scope).is_some();
        let mut candidates = self.additions_near(class.unit, is_shared, query);
        if candidates.is_empty() {
            return candidates;
        }
        let first = self.first_part(class);
        candidates.retain(|candidate| self.first_part(*candidate) == first);
        candidates.push(first);
        candidates
    }

    /// The declaration that is found under the name of `part` from outside its namespace.
    fn first_part(&mut self, part: Def<'a>) -> Def<'a> {
        let query = NameQuery::name_of(part, Spaces::TYPE);
        let whole = self.whole_namespace(part.unit, part.decl().scope);
        let meanings =
            self.member(whole.unwrap_or(Ty::Module(part.unit, part.decl().scope)), query);
        let mut defs = meanings.iter().flat_map(Meaning::members).map(|member| member.def);
        defs.find(|def| def.is_class()).unwrap_or(part)
    }
}
