//! What a name means: through imports and re-exports, to declarations.

use std::cmp::Reverse;

use super::lookup::NameQuery;
use super::resolver::Resolver;
use super::types::{Access, Def, Meaning, Meanings, Member, Members, Ty};
use super::unit::{FileId, Unit};
use crate::facts::{DeclId, DeclKind, Expr, ExprId, Flags, Key, ScopeId, Spaces};

impl<'a> Resolver<'a> {
    /// What an expression names, in those of its namespaces that are `wanted`. Empty for a miss.
    pub(super) fn meanings(
        &mut self,
        unit: &'a Unit,
        expr: ExprId,
        wanted: Spaces,
    ) -> Meanings<'a> {
        self.step(Meanings::new(), |this| match *unit.facts.expr(expr) {
            Expr::Free { name, scope, spaces } => {
                this.free_name(unit, scope, NameQuery::written_in(unit, name, spaces & wanted))
            }
            Expr::Local { decl, spaces, flowing } => {
                this.local_name(unit, &[decl], spaces & wanted, local_access(flowing))
            }
            Expr::Locals { ref decls, spaces, flowing } => {
                this.local_name(unit, decls, spaces & wanted, local_access(flowing))
            }
            Expr::Member { base, name, spaces } => {
                let query = NameQuery::written_in(unit, name, spaces & wanted);
                if !this.given.is_empty()
                    && let Some(meanings) = this.member_of_context(unit, base, query)
                {
                    return meanings;
                }
                if let Some(meanings) = this.member_of_merged_namespace(unit, base, query) {
                    return meanings;
                }
                let base = this.type_of(unit, base);
                let mut meanings = this.member(base, query);
                if matches!(base, Ty::Module(..) | Ty::Folder(_)) {
                    for meaning in &mut meanings {
                        *meaning = this.with_written_path(unit, expr, *meaning);
                    }
                }
                meanings
            }
            Expr::Extended { member, name } => this.member_or_extension(unit, member, name),
            Expr::FirstFound(first, second) => this.first_with_meaning(unit, first, second, wanted),
            Expr::FieldOrKey { field, key } => {
                let reading = this.field_or_key(unit, field, key);
                this.meanings(unit, reading, wanted)
            }
            Expr::ClassByText { text, scope } => {
                this.class_by_text(unit, scope, unit.facts.names.text(text))
            }
            Expr::Declared(id) => this.meanings_of_def(Def { unit, id }, wanted),
            _ => Meaning::Value(this.type_of(unit, expr)).alone(),
        })
    }

    /// What `first` means, or what `second` does if `first` is only unknown or external.
    fn first_with_meaning(
        &mut self,
        unit: &'a Unit,
        first: ExprId,
        second: ExprId,
        wanted: Spaces,
    ) -> Meanings<'a> {
        let preferred = self.meanings(unit, first, wanted);
        let is_vague = |meaning: &Meaning| {
            matches!(meaning, Meaning::Value(Ty::Unknown | Ty::ExternalName(_)))
        };
        if !preferred.iter().all(is_vague) {
            return preferred;
        }
        let fallback = self.meanings(unit, second, wanted);
        if fallback.iter().all(|&meaning| meaning == Meaning::UNKNOWN) {
            preferred
        } else {
            fallback
        }
    }

    /// A name that its file has bound to `decls`.
    fn local_name(
        &mut self,
        unit: &'a Unit,
        decls: &[DeclId],
        spaces: Spaces,
        access: Access,
    ) -> Meanings<'a> {
        let members = decls
            .iter()
            .map(|&id| Member { def: Def { unit, id }, bindings: &[], access })
            .filter(|member| member.def.decl().spaces.intersects(spaces))
            .collect();
        let meanings = self.meanings_of_members(members, spaces);
        // An import hides only the namespaces that it turns out to fill.
        if meanings.is_empty()
            && self.dialect.packages_need_no_import
            && let Some(&id) = decls.first()
        {
            let import = Def { unit, id };
            return self.free_name(unit, import.decl().scope, NameQuery::name_of(import, spaces));
        }
        meanings
    }

    /// A name that its file does not declare. It comes from a glob import, a package, the standard
    /// library or a global declaration.
    fn free_name(&mut self, unit: &'a Unit, scope: ScopeId, query: NameQuery<'a>) -> Meanings<'a> {
        if query.spaces.is_empty() {
            return Meanings::new();
        }
        if self.dialect.has_packages {
            let meanings = self.name_in_sight(unit, scope, query);
            if self.dialect.has_preprocessor && query.spaces.contains(Spaces::CALLED) {
                return self.follow_macro_renames(unit, scope, query.spaces, meanings);
            }
            return meanings;
        }
        for scope in unit.facts.scopes_around(scope) {
            let imported = self.name_through_globs(unit, scope, query);
            if !imported.is_empty() {
                return imported;
            }
            let merged = self.name_in_whole_namespace(unit, scope, query);
            if !merged.is_empty() {
                return merged;
            }
        }
        let standard = self.declared_in_stub(query);
        if !standard.is_empty() {
            return self.meanings_of_members(standard, query.spaces);
        }
        if self.dialect.packages_need_no_import && query.spaces.contains(Spaces::TYPE) {
            let package = self.imported_module(unit, query.text);
            if package != Ty::Unknown {
                return Meaning::Value(package).alone();
            }
        }
        let global = self.global_name(unit, query);
        if !global.is_empty() {
            return global;
        }
        if self.stub.is_global(query.name) {
            return Meaning::Value(self.external_global(query.text)).alone();
        }
        self.auto_imported(unit, query)
    }

    /// The declarations of a name that `from` can use without an import.
    pub(super) fn global_name(&mut self, from: &'a Unit, query: NameQuery<'a>) -> Meanings<'a> {
        let mut members: Members = self
            .provided_in_tree_of(from, query.text, Key::global(query.name))
            .iter()
            .filter(|def| def.name() == query.name && def.decl().spaces.intersects(query.spaces))
            .map(|def| def.as_member())
            .collect();
        if self.dialect.merges_declarations {
            members
                .extend(self.globals_of_libraries(from, query).iter().map(|def| def.as_member()));
        }
        if self.dialect.globals_stay_in_package && !members.is_empty() {
            let root = self.root_module(from);
            members.retain(|member| self.root_module(member.def.unit) == root);
        }
        self.meanings_of_members(members, query.spaces)
    }

    pub(super) fn meanings_of_def(&mut self, def: Def<'a>, spaces: Spaces) -> Meanings<'a> {
        self.meanings_of_members(Members::from_slice(&[def.as_member()]), spaces)
    }

    /// Turns the declarations that one lookup found into meanings, likeliest first.
    /// It follows imports, and groups overloads into one meaning.
    pub(super) fn meanings_of_members(
        &mut self,
        mut members: Members<'a>,
        spaces: Spaces,
    ) -> Meanings<'a> {
        if members.len() > 1 {
            self.prefer(&mut members, |this, member| this.is_active(member.def));
            if self.dialect.has_packages {
                self.choose_among_same_name(&mut members, spaces);
            }
        }
        let mut meanings = Meanings::new();
        if members.len() > 1 && members.iter().any(|member| self.is_overload(member.def)) {
            let overloads: Members =
                members.iter().copied().filter(|member| member.def.is_function()).collect();
            meanings.push(Meaning::Value(Ty::Function(self.alloc_slice(&overloads))));
            members.retain(|member| !member.def.is_function());
        }
        members.sort_by_key(|member| self.likelihood(member.def));
        for member in members {
            let DeclKind::Link(target) = member.def.decl().kind else {
                meanings.push(Meaning::Declared(member));
                continue;
            };
            for &meaning in self.follow_link(member.def, target, spaces) {
                let meaning = match meaning {
                    Meaning::Declared(linked) if linked.bindings.is_empty() => {
                        Meaning::Declared(Member { bindings: member.bindings, ..linked })
                    }
                    other => other,
                };
                if !meanings.contains(&meaning) {
                    meanings.push(meaning);
                }
            }
        }
        // Beside `mod parse`, the import `use parse::parse` depends on itself, and so is unknown.
        let is_module = |meaning: &Meaning| matches!(meaning, Meaning::Value(Ty::Module(..)));
        if self.dialect.declares_modules && meanings.iter().any(is_module) {
            meanings.retain(|meaning| *meaning != Meaning::UNKNOWN);
        }
        meanings
    }

    fn is_overload(&self, def: Def<'a>) -> bool {
        def.has_flag(Flags::OVERLOAD) || (self.dialect.is_static && def.is_function())
    }

    fn likelihood(&self, def: Def<'a>) -> Likelihood {
        match def.decl().kind {
            DeclKind::Function(_) | DeclKind::Class(_) if self.dialect.last_definition_wins => {
                Likelihood::ReplaceableDefinition(Reverse(def.id))
            }
            DeclKind::Variable { .. } => Likelihood::Assignment,
            _ => Likelihood::OtherDeclaration,
        }
    }

    /// What the import or re-export `link` leads to.
    fn follow_link(&mut self, link: Def<'a>, target: ExprId, spaces: Spaces) -> &'a [Meaning<'a>] {
        if let Some(known) = self.memo.links.get(&(link, spaces)) {
            return known;
        }
        if self.links_in_progress.contains(&(link, spaces)) {
            return &[];
        }
        let cutoffs_before = self.cutoffs;
        self.links_in_progress.push((link, spaces));
        let meanings = self.meanings(link.unit, target, spaces);
        self.links_in_progress.pop();
        let meanings = self.alloc_slice(&meanings);
        if self.can_memoise(meanings, cutoffs_before) {
            self.memo.links.insert((link, spaces), meanings);
        }
        meanings
    }

    /// The declarations of a name in a scope that has members.
    /// Every read of another file's members comes through here, so that it is recorded.
    pub(super) fn declared_in(
        &mut self,
        unit: &'a Unit,
        scope: ScopeId,
        query: NameQuery<'a>,
    ) -> Members<'a> {
        if unit != self.current && !unit.is_external() {
            self.reads.insert(Key::member(unit.path_name, query.name));
        }
        if !unit.has_dialect(self.dialect) {
            return Members::new();
        }
        unit.facts
            .members_named(scope, query.name)
            .map(|id| Def { unit, id })
            .filter(|def| def.decl().spaces.intersects(query.spaces))
            .map(Def::as_member)
            .collect()
    }

    pub(super) fn declared_in_stub(&mut self, query: NameQuery<'a>) -> Members<'a> {
        self.declared_in(self.stub, ScopeId::ROOT, query)
    }

    /// The files that provide something under `key`.
    /// Every read of something provided starts here, so that it is recorded.
    pub(super) fn providers(&mut self, key: Key) -> Box<dyn Iterator<Item = FileId> + 'a> {
        self.reads.insert(key);
        self.world.providers(key)
    }

    /// What these files and the stub provide under `key`.
    pub(super) fn provided_by<F: IntoIterator<Item = FileId>>(
        &self,
        files: F,
        key: Key,
    ) -> impl Iterator<Item = Def<'a>> + use<'a, F> {
        let world = self.world;
        let dialect = self.dialect;
        let units = files.into_iter().filter_map(|id| world.unit_by_id(id)).chain([self.stub]);
        units
            .filter(move |unit| unit.has_dialect(dialect))
            .flat_map(move |unit| unit.facts.provided_under(key).map(move |id| Def { unit, id }))
    }

    /// What any file provides under `key`.
    pub(super) fn provided(&mut self, key: Key) -> &'a [Def<'a>] {
        if let Some(known) = self.memo.provided.get(&key) {
            return known;
        }
        let defs: Vec<Def> = self.provided_lazily(key).collect();
        let defs = self.alloc_slice(&defs);
        self.memo.provided.insert(key, defs);
        defs
    }

    /// Like `provided`, but it loads each file only when the iterator reaches it.
    pub(super) fn provided_lazily(&mut self, key: Key) -> impl Iterator<Item = Def<'a>> + use<'a> {
        let files = self.providers(key);
        self.provided_by(files, key)
    }
}

/// How likely one of several declarations of a name is to be meant, likeliest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Likelihood {
    /// Of several definitions, the last is likeliest to be in force.
    ReplaceableDefinition(Reverse<DeclId>),
    OtherDeclaration,
    /// An assignment says less about a name than any definition does.
    Assignment,
}

fn local_access(is_just_assigned: bool) -> Access {
    if is_just_assigned { Access::JustAssigned } else { Access::Plain }
}
