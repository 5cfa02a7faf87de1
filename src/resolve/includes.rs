//! What a file sees through `#include`, and which definitions it can be linked with.
//!
//! A reader notes one key for all that a file includes, however indirectly. The index changes
//! that key for every file that reaches one whose own includes have changed.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::modules::Probe;
use super::types::*;
use super::{Engine, FileId, Unit};
use crate::facts::{DeclKind, Expr, Flags, Key, Name};
use crate::lang::{Located, file_name, is_for_other_platform, is_test};

/// A header that is not whole by itself is read as part of this many of the files that include it.
const MOST_INCLUDERS: usize = 4;

/// Files, each with its place in the order in which they end.
pub type Included = FxHashMap<FileId, usize>;

impl<'a> Engine<'a> {
    /// How late `header` is included where `from` is compiled. `None` if it is not.
    pub(super) fn place_in_sight(&mut self, from: &'a Unit, header: &'a Unit) -> Option<usize> {
        if header == self.home || header == from {
            return Some(usize::MAX);
        }
        let home = self.home;
        let mut place_from = |start| self.included(start).get(&header.id).copied();
        place_from(home)
            .or_else(|| place_from(from))
            .or_else(|| self.included_with_home().get(&header.id).copied())
    }

    fn included(&mut self, start: &'a Unit) -> Rc<Included> {
        if let Some(known) = self.memo.included.get(&start.id) {
            return Rc::clone(known);
        }
        self.reads.insert(Key::includes(start.path_name));
        let (mut included, mut pending, mut ended) = (Included::default(), vec![(start.id, false)], 0);
        while let Some((id, ends)) = pending.pop() {
            if ends {
                included.insert(id, ended);
                ended += 1;
            } else if included.insert(id, included.get(&id).copied().unwrap_or(0)).is_none() {
                pending.push((id, true));
                let inner = self.world.unit_by_id(id).map_or(&[][..], |unit| self.includes_of(unit));
                pending.extend(
                    inner.iter().rev().filter(|id| !included.contains_key(id)).map(|&id| (id, false)),
                );
            }
        }
        Rc::clone(self.memo.included.entry(start.id).or_insert(Rc::new(included)))
    }

    /// What the first files that include this one see.
    fn included_with_home(&mut self) -> Rc<Included> {
        if let Some(known) = &self.memo.included_with_home {
            return Rc::clone(known);
        }
        let (home, mut all) = (self.home, Included::default());
        let name = file_name(&home.path);
        let includers = self.each_provided(Key::includers(name)).filter(|def| def.name() == Name::of(name));
        let mut taken = 0;
        for includer in includers {
            let included = self.included(includer.unit);
            if included.contains_key(&home.id) {
                included.iter().for_each(|(&id, &place)| _ = all.entry(id).or_insert(place));
                taken += 1;
            }
            if taken == MOST_INCLUDERS {
                break;
            }
        }
        Rc::clone(self.memo.included_with_home.insert(Rc::new(all)))
    }

    fn includes_of(&self, unit: &'a Unit) -> &'a [FileId] {
        unit.includes.get_or_init(|| {
            let mut probe = Probe { world: self.world, reads: Vec::new() };
            let imports = unit
                .facts
                .imports
                .iter()
                .filter(|_| unit.dialect.is_some_and(|dialect| dialect.is(self.dialect)));
            let files = imports.filter_map(|import| {
                let Expr::Module(text) = *unit.facts.expr(import.expr) else { return None };
                match (self.dialect.locate)(
                    unit.facts.names.text(text),
                    &unit.path,
                    self.world.layout(),
                    &mut probe,
                ) {
                    Located::File(path) => self.world.id_of(&path),
                    _ => None,
                }
            });
            files.collect()
        })
    }

    /// Keeps what `from` sees, with the definitions of the prototypes among that.
    /// Where it sees nothing, any definition that is not a test's may be the one that is linked.
    pub(super) fn keep_linkable(&mut self, from: &'a Unit, members: &mut Members<'a>) {
        let is_standard = members.first().is_some_and(|member| self.stub.is_global(member.def.name()));
        if members.len() < 2 && !is_standard && !members.iter().any(|member| is_test(&member.def.unit.path)) {
            return;
        }
        let mut seen: Vec<(usize, Member)> = members
            .iter()
            .filter_map(|&member| Some((self.place_in_sight(from, member.def.unit)?, member)))
            .collect();
        seen.sort_by_key(|&(place, _)| place);
        let mut seen: Members = seen.into_iter().map(|(_, member)| member).collect();
        let home = self.home;
        let is_built = |member: &Member| {
            !member.def.has(Flags::INACTIVE) && !is_for_other_platform(&member.def.unit.path, &home.path)
        };
        // The system's own function is meant, unless the default build has another in sight.
        if is_standard && !seen.iter().any(is_built) {
            return members.clear();
        }
        if seen.is_empty() {
            return members.retain(|member| !is_test(&member.def.unit.path) || is_test(&home.path));
        }
        self.prefer(&mut seen, |_, member| is_built(&member));
        let mut macros =
            seen.iter().filter(|member| matches!(member.def.decl().kind, DeclKind::Macro { .. }));
        if let Some(&defined) =
            macros.clone().rfind(|member| !member.def.has(Flags::FALLBACK)).or(macros.next())
        {
            return *members = Members::from_slice(&[defined]);
        }
        let hidden: Members = members.iter().copied().filter(|member| !seen.contains(member)).collect();
        let defined: Members =
            seen.iter().flat_map(|&prototype| self.definitions_of(prototype, &hidden)).collect();
        *members = seen;
        for definition in defined {
            if !members.contains(&definition) {
                members.push(definition);
            }
        }
    }
}
