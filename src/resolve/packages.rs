//! Names in languages whose packages many files add to.
//!
//! A file of such a language binds only its locals. Any other name is sought in the globs of the
//! scopes around it, which stand for the class's members, the imports, the file's package and the
//! packages that it opens. The package with the empty name is the outermost one.

use smallvec::SmallVec;

use super::lookup::{MemberLookup, Miss, NameQuery, SearchResult, found_or};
use super::resolver::{PackageUse, Resolver};
use super::types::{Access, Def, Meaning, Meanings, Members, Ty, Types};
use super::unit::{FileId, Unit};
use crate::facts::{DeclKind, Flags, Key, Name, SHARED_GLOB, ScopeId, Spaces};

impl<'a> Resolver<'a> {
    /// What a name means that is written in `scope` and is not a local.
    pub(super) fn name_in_sight(
        &mut self,
        unit: &'a Unit,
        scope: ScopeId,
        query: NameQuery<'a>,
    ) -> Meanings<'a> {
        let mut candidates = Meanings::new();
        let mut miss = Miss::Absent;
        // The values whose members are in sight, such as `this`, innermost first.
        let mut receivers = Types::new();
        let scopes = unit.facts.scopes_around(scope);
        for glob in scopes.flat_map(|scope| unit.facts.scope(scope).globs.iter().rev()) {
            for &source in self.type_of(unit, glob.source).options() {
                if matches!(source, Ty::Instance(..) | Ty::Parameter(_) | Ty::ExternalValue(..)) {
                    receivers.push(source);
                }
                match self.search_glob_source(source, query) {
                    Ok(mut meanings) if query.wants_all_candidates() => {
                        meanings.retain(|meaning| !candidates.contains(meaning));
                        candidates.extend(meanings);
                    }
                    Ok(meanings) => {
                        return self.apply_to_implicit_receiver(meanings, &receivers, query.spaces);
                    }
                    Err(source_miss) => miss = miss.max(source_miss),
                }
            }
        }
        let undeclared = self.undeclared_name(query, miss);
        if let [Meaning::Value(Ty::ExternalName(external))] = undeclared[..]
            && external.is_opaque
            && receivers.iter().all(|&receiver| self.external_members_stay_external(receiver))
        {
            return Meaning::Value(Ty::ANY_EXTERNAL).alone();
        }
        if query.wants_all_candidates() {
            candidates.extend(undeclared);
            return candidates;
        }
        self.apply_to_implicit_receiver(undeclared, &receivers, query.spaces)
    }

    /// What a name means that nothing in sight declares. `miss` is how the search for it ended.
    fn undeclared_name(&mut self, query: NameQuery<'a>, miss: Miss) -> Meanings<'a> {
        let standard = self.declared_in_stub(query);
        if !standard.is_empty() || query.wants_all_candidates() {
            return self.meanings_of_members(standard, query.spaces);
        }
        let is_type = query.spaces == Spaces::TYPE;
        // An unknown base may provide any value, so only a type is still judged by its spelling.
        let can_judge_by_spelling = miss != Miss::Unsure || is_type;
        let is_predeclared = self.stub.is_global(query.name)
            || (can_judge_by_spelling && (self.dialect.is_predeclared)(query.text, is_type));
        let is_inherited = miss == Miss::External && self.dialect.is_static;
        if !(is_predeclared || is_inherited) || self.is_in_unseen_header(query) {
            return Meanings::new();
        }
        let external = if is_predeclared {
            self.external_global(query.text)
        } else {
            self.opaque_external_name(query.text)
        };
        Meaning::Value(external).alone()
    }

    /// What a package, a list of imports, a class or a value brings into sight under a name.
    pub(super) fn search_glob_source(
        &mut self,
        source: Ty<'a>,
        query: NameQuery<'a>,
    ) -> SearchResult<'a> {
        match source {
            Ty::Unknown | Ty::Null => Err(Miss::Absent),
            Ty::ExternalName(_) => Err(Miss::External),
            Ty::Package(from, package) => {
                found_or(self.name_in_package(from, package, query), Miss::Absent)
            }
            Ty::Module(unit, import_scope) => {
                let imports = if self.dialect.packages_name_themselves {
                    self.imports_named(unit, import_scope, query.name)
                } else {
                    self.declared_in(unit, import_scope, query)
                };
                found_or(self.meanings_of_members(imports, query.spaces), Miss::Absent)
            }
            Ty::Class(&instance) => self.search(instance, MemberLookup::on_class(instance, query)),
            receiver => self.search(receiver, MemberLookup::on_instance(receiver, query)),
        }
    }

    /// What `package.name` means in the file `from`.
    pub(super) fn package_member(
        &mut self,
        from: &'a Unit,
        package: &'a str,
        query: NameQuery<'a>,
    ) -> Meanings<'a> {
        let meanings = self.name_in_package(from, package, query);
        if !meanings.is_empty() {
            return meanings;
        }
        if package.is_empty() {
            return self.undeclared_name(query, Miss::Absent);
        }
        // A namespace that the repository adds to may still be mostly external.
        if self.is_standard_package(package) || !self.has_package(from, package) {
            return self.name_in_external(self.external_module(package), query);
        }
        Meanings::new()
    }

    /// Whether a package is inside one that the language or its framework provides, like `System`.
    pub(super) fn is_standard_package(&self, package: &str) -> bool {
        let outermost = package.split_once('.').map_or(package, |(outermost, _)| outermost);
        self.stub.is_global(Name::of(outermost))
    }

    /// What a package declares under a name, or else what it imports for all of its files.
    fn name_in_package(
        &mut self,
        from: &'a Unit,
        package: &'a str,
        query: NameQuery<'a>,
    ) -> Meanings<'a> {
        if from == self.stub {
            return Meanings::new();
        }
        let key = (from.id, Name::of(package), query.name, query.spaces);
        if let Some(known) = self.memo.package_names.get(&key) {
            return Meanings::from_slice(known);
        }
        let cutoffs_before = self.cutoffs;
        let mut meanings = self.declaration_or_subpackage(from, package, query);
        if meanings.is_empty() {
            meanings = self.name_through_shared_globs(from, package, query);
        }
        if package.is_empty() && (meanings.is_empty() || query.wants_all_candidates()) {
            meanings.extend(self.name_through_project_usings(from, query));
        }
        if self.can_memoise(&meanings, cutoffs_before) {
            self.memo.package_names.insert(key, self.alloc_slice(&meanings));
        }
        meanings
    }

    /// What a name means through the glob imports that all the files of `package` share.
    fn name_through_shared_globs(
        &mut self,
        from: &'a Unit,
        package: &'a str,
        query: NameQuery<'a>,
    ) -> Meanings<'a> {
        let glob_query = NameQuery::new(SHARED_GLOB, Spaces::all());
        let mut globs = self.declared_in_package(from, package, glob_query);
        globs.sort_by_cached_key(|glob| self.distance_to(glob.def));
        let mut meanings = Meanings::new();
        for glob in globs {
            let DeclKind::Link(source) = glob.def.decl().kind else { continue };
            for &source in self.type_of(glob.def.unit, source).options() {
                if !meanings.is_empty() && !query.wants_all_candidates() {
                    break;
                }
                if let Ty::Package(_, opened) = source {
                    meanings.extend(self.declaration_or_subpackage(from, opened, query));
                } else if let Ok(offered) = self.search_glob_source(source, query) {
                    meanings.extend(offered);
                }
            }
        }
        meanings
    }

    /// What a package declares under a name, or else the package of that name inside it.
    pub(super) fn declaration_or_subpackage(
        &mut self,
        from: &'a Unit,
        package: &'a str,
        query: NameQuery<'a>,
    ) -> Meanings<'a> {
        let mut members = self.declared_in_package(from, package, query);
        let has_prototype = members.iter().any(|member| member.def.has_flag(Flags::PROTOTYPE));
        if has_prototype && !package.is_empty() {
            members.extend(self.defined_out_of_line(from, package, query));
        }
        if self.dialect.includes_text {
            self.retain_linkable(from, &mut members);
            if self.depends_on_unknown_build(from, &members) {
                return Meaning::UNKNOWN.alone();
            }
        }
        let meanings = self.meanings_of_members(members, query.spaces);
        if from == self.current {
            self.record_package_uses(package, &meanings);
        }
        if !meanings.is_empty() || !query.spaces.contains(Spaces::TYPE) {
            return meanings;
        }
        let subpackage = if package.is_empty() {
            query.text
        } else {
            self.arena.alloc_str(&[package, query.text].join("."))
        };
        if !self.has_package(from, subpackage) {
            return Meanings::new();
        }
        Meaning::Value(Ty::Package(from, subpackage)).alone()
    }

    /// The definitions that name their namespace, as `void shop::pay() {}` does.
    fn defined_out_of_line(
        &mut self,
        from: &'a Unit,
        package: &'a str,
        query: NameQuery<'a>,
    ) -> Members<'a> {
        let namespace = Ty::Package(from, package);
        let innermost = package.rsplit_once('.').map_or(package, |(_, innermost)| innermost);
        let lookup = MemberLookup { query, receiver: namespace, access: Access::Plain };
        self.members_from_parts(Name::of(innermost), namespace, lookup)
    }

    /// Records the files that declare `meanings`, since an import of the package leads to those.
    fn record_package_uses(&mut self, package: &'a str, meanings: &[Meaning<'a>]) {
        for member in meanings.iter().filter_map(|meaning| meaning.members().first()) {
            let unit = member.def.unit;
            if unit != self.current && !unit.is_external() {
                self.package_uses.insert(PackageUse { package, path: &unit.path, file: unit.id });
            }
        }
    }

    /// What `from` declares privately in a package, and what other files add that `from` can see.
    fn declared_in_package(
        &mut self,
        from: &'a Unit,
        package: &'a str,
        query: NameQuery<'a>,
    ) -> Members<'a> {
        let package_text = package;
        let package = Name::of(package);
        let mut members = Members::new();
        self.add_private_declarations(from, package, query, &mut members);
        // A header also sees the names of the file that it is a part of.
        if self.dialect.includes_text && from != self.current {
            self.add_private_declarations(self.current, package, query, &mut members);
        }
        let private_count = members.len();

        // Hundreds of large headers may define one macro, so only those in sight are loaded.
        let header_key = Key::in_header(package, query.name);
        let mut headers: SmallVec<[FileId; 4]> = SmallVec::new();
        if self.dialect.includes_text {
            let providers = self.providers(header_key);
            headers.extend(providers.filter(|&file| self.include_position(from, file).is_some()));
        }
        let public = self.provided(Key::in_package(package, query.name)).iter().copied();
        let is_match = |def: &Def| {
            def.name() == query.name
                && def.decl().spaces.intersects(query.spaces)
                && is_scope_of_package(def.unit, def.decl().scope, package)
        };
        let matching = public.chain(self.provided_by(headers, header_key)).filter(is_match);
        members.extend(matching.map(Def::as_member));
        members[private_count..].sort_by_key(|member| (&member.def.unit.path, member.def.id));
        if !members.is_empty() {
            self.retain_visible_to_project(from, &mut members);
        }
        if members.is_empty() && query.text != SHARED_GLOB {
            let installed = self.installed_in_package(package_text, query).iter().copied();
            members.extend(installed.filter(is_match).map(Def::as_member));
        }
        members
    }

    fn add_private_declarations(
        &mut self,
        unit: &'a Unit,
        package: Name,
        query: NameQuery<'a>,
        members: &mut Members<'a>,
    ) {
        for &scope in &unit.facts.packages {
            if is_scope_of_package(unit, scope, package) {
                members.extend(self.declared_in(unit, scope, query));
            }
        }
    }

    /// Whether a header declares the name, though no include is known to lead to that header.
    fn is_in_unseen_header(&mut self, query: NameQuery<'a>) -> bool {
        if !self.dialect.includes_text || self.stub.is_global(query.name) {
            return false;
        }
        let outermost = Name::of("");
        let mut is_declared = |key| self.provided_lazily(key).any(|def| def.name() == query.name);
        is_declared(Key::in_package(outermost, query.name))
            || is_declared(Key::in_header(outermost, query.name))
    }

    /// Whether any file that `from` can see adds to a package, or to one inside it.
    fn has_package(&mut self, from: &'a Unit, package: &str) -> bool {
        let name = Name::of(package);
        // Thousands of files out of sight may share the namespaces around the current file, so
        // those are answered from the file itself.
        if from == self.current {
            let mut declarations = from.facts.provided_under(Key::package(name));
            if declarations.any(|id| Def { unit: from, id }.name() == name) {
                return true;
            }
        }
        self.first_file_of_package(from, package).is_some()
    }

    /// The first file that `from` can see and that adds to a package, or to one inside it.
    pub(super) fn first_file_of_package(
        &mut self,
        from: &'a Unit,
        package: &str,
    ) -> Option<FileId> {
        let name = Name::of(package);
        let memo_key = (self.main_project_of(from), name);
        if let Some(&known) = self.memo.first_package_files.get(&memo_key) {
            return known;
        }
        let key = Key::package(name);
        let files = self.providers(key).filter(|&file| self.can_see(from, file));
        let first = self.provided_by(files, key).find(|def| def.name() == name);
        let file = first.map(|def| def.unit.id);
        self.memo.first_package_files.insert(memo_key, file);
        file
    }
}

fn is_scope_of_package(unit: &Unit, scope: ScopeId, package: Name) -> bool {
    unit.facts.scope(scope).package.is_some_and(|name| unit.facts.names.name(name) == package)
}
