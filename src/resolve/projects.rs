//! What a file's project lets it see, and the imports that the project adds to it.

use super::lookup::NameQuery;
use super::resolver::Resolver;
use super::types::{Meaning, Meanings, Members, Ty};
use super::unit::{FileId, Unit};
use crate::facts::{DeclKind, Spaces};
use crate::lang::{ProjectId, UsingKind};

impl<'a> Resolver<'a> {
    /// The projects that compile a file.
    pub(super) fn projects_of(&self, file: FileId) -> &'a [ProjectId] {
        if self.dialect.projects.is_some() { self.world.projects_of(file) } else { &[] }
    }

    /// The project in which a file's names are resolved.
    pub(super) fn main_project_of(&self, unit: &Unit) -> Option<ProjectId> {
        self.projects_of(unit.id).first().copied()
    }

    /// Whether `from` can name what `file` declares.
    pub(super) fn can_see(&self, from: &Unit, file: FileId) -> bool {
        let Some(viewer) = self.main_project_of(from) else { return true };
        let owners = self.projects_of(file);
        owners.is_empty() || owners.iter().any(|&owner| self.world.projects().sees(viewer, owner))
    }

    /// Whether some program may hold both the current file and `other`.
    pub(super) fn is_built_with(&self, other: &Unit) -> bool {
        match (self.projects_of(self.current.id), self.projects_of(other.id)) {
            (&[first], &[second]) => self.world.projects().are_built_together(first, second),
            _ => true,
        }
    }

    /// Of what files add to a package, keeps what the project of `from` has in sight.
    pub(super) fn retain_visible_to_project(&mut self, from: &'a Unit, members: &mut Members<'a>) {
        let Some(project) = self.main_project_of(from) else { return };
        members.retain(|member| {
            let file = member.def.unit.id;
            let decl = member.def.decl();
            // A global import holds only in the project that has it.
            if matches!(decl.kind, DeclKind::Link(_)) && decl.spaces.contains(Spaces::TYPE) {
                self.projects_of(file).contains(&project)
            } else {
                self.can_see(from, file)
            }
        });
        // A project's own type hides one of the same name in a project that it references.
        if members.len() > 1 && members.iter().all(|member| member.def.is_class()) {
            self.prefer(members, |this, member| {
                let owners = this.projects_of(member.def.unit.id);
                owners.is_empty() || owners.contains(&project)
            });
        }
    }

    /// What a name means through the `Using` items of the project of `from`.
    pub(super) fn name_through_project_usings(
        &mut self,
        from: &'a Unit,
        query: NameQuery<'a>,
    ) -> Meanings<'a> {
        let mut meanings = Meanings::new();
        let Some(project) = self.main_project_of(from) else { return meanings };
        for using in &self.world.projects().get(project).usings {
            let is_still_sought = meanings.is_empty() || query.wants_all_candidates();
            match &using.kind {
                UsingKind::Alias(alias)
                    if alias == query.text && query.spaces.contains(Spaces::TYPE) =>
                {
                    return self.meanings_of_full_name(from, &using.target);
                }
                UsingKind::Namespace if is_still_sought => {
                    // Importing a namespace does not bring in the namespaces inside it.
                    let mut offered = self.declaration_or_subpackage(from, &using.target, query);
                    offered.retain(|meaning| !matches!(meaning, Meaning::Value(Ty::Package(..))));
                    meanings.extend(offered);
                }
                UsingKind::Static if is_still_sought => {
                    let target = self.meanings_of_full_name(from, &using.target);
                    let class = self.type_of_meanings(&target);
                    if let Ok(offered) = self.search_glob_source(class, query) {
                        meanings.extend(offered);
                    }
                }
                UsingKind::Alias(_) | UsingKind::Namespace | UsingKind::Static => {}
            }
        }
        meanings
    }

    /// The namespace or type with a name such as `Shop.Money.Cents` or `Shop.Box<int>`.
    fn meanings_of_full_name(&mut self, from: &'a Unit, written: &'a str) -> Meanings<'a> {
        // A generic type is declared under its name and the number of its parameters.
        let full_name = match written.split_once('<') {
            Some((name, arguments)) => {
                self.arena.alloc_str(&format!("{name}`{}", count_type_arguments(arguments)))
            }
            None => written,
        };
        let mut segments = full_name.split('.');
        let first = segments.next().unwrap_or(full_name);
        let mut meanings =
            self.declaration_or_subpackage(from, "", NameQuery::new(first, Spaces::TYPE));
        if meanings.is_empty() {
            meanings.push(Meaning::Value(Ty::ExternalName(self.external_module(first))));
        }
        for segment in segments {
            let outer = self.type_of_meanings(&meanings);
            meanings = self.member(outer, NameQuery::new(segment, Spaces::TYPE));
        }
        meanings
    }
}

/// `arguments` is the text that follows the opening angle bracket.
fn count_type_arguments(arguments: &str) -> usize {
    let mut depth = 0;
    let mut count = 1;
    for character in arguments.chars() {
        match character {
            '<' | '(' | '[' => depth += 1,
            '>' | ')' | ']' => depth -= 1,
            ',' if depth == 0 => count += 1,
            _ => {}
        }
    }
    count
}
