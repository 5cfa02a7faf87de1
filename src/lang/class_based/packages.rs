//! Lowers packages and imports. Each becomes a glob, and a later glob hides an earlier one.

use std::mem;

use super::construct::{Construct, DefinedName, Import, ImportedNames};
use super::walker::{DeclarationLevel, PackagePart, Walker};
use crate::facts::{
    Binding, DeclId, DeclKind, Expr, ExprId, Flags, Key, Name, NameId, SHARED_GLOB, ScopeId,
    ScopeKind, Spaces,
};
use crate::text::paths::file_name;

impl Walker {
    pub(super) fn lower_file(&mut self, file: Construct) {
        self.builder.set_package(ScopeId::ROOT, "");
        self.packages.insert(String::new(), PackagePart::default());
        if self.settings.is_template {
            self.this = self.builder.add_expr(Expr::Context(NameId::EMPTY));
        }
        self.value_of(file);

        let mut packages: Vec<_> = mem::take(&mut self.packages).into_iter().collect();
        packages.sort_unstable_by_key(|(_, part)| part.scope);
        for (name, part) in packages {
            self.finish_package(&name, part);
        }
    }

    /// Tells other files that a package exists, and lets this file's part of it see theirs.
    fn finish_package(&mut self, name: &str, part: PackagePart) {
        for prefix in prefixes(name) {
            let package = self.absolute_package(prefix);
            let link = self.builder.add_decl(prefix, Spaces::empty(), DeclKind::Link(package));
            self.builder.decl_mut(link).scope = ScopeId::ROOT;
            self.builder.provide(Key::package(Name::of(prefix)), link);
            if self.rules.sees_outer_packages && prefix != name {
                self.builder.add_glob(part.scope, package, Flags::empty());
            }
        }
        let package = self.absolute_package(name);
        self.builder.add_glob(part.scope, package, Flags::empty());
        if let Some(imports) = part.imports {
            let imports = self.builder.add_expr(Expr::Namespace(imports));
            self.builder.add_glob(part.scope, imports, Flags::empty());
        }
    }

    pub(super) fn absolute_package(&mut self, name: &str) -> ExprId {
        let name = self.builder.intern(name);
        self.builder.add_expr(Expr::Package(name))
    }

    /// Returns the packages that `name` may mean, from the innermost package outwards.
    pub(super) fn relative_package(&mut self, name: &str) -> ExprId {
        let full_names: Vec<String> =
            prefixes(&self.package_name).map(|outer| format!("{outer}.{name}")).collect();
        let mut options = Vec::new();
        for full_name in full_names.iter().rev() {
            options.push(self.absolute_package(full_name));
        }
        options.push(self.absolute_package(name));
        self.builder.union(options)
    }

    pub(super) fn lower_package(&mut self, name: &str, body: Option<Construct>) {
        // A package without a body takes the place of the one before it.
        let Some(body) = body else {
            self.builder.scope = ScopeId::ROOT;
            self.package_name.clear();
            return self.enter_package(name);
        };
        let outer_scope = self.builder.scope;
        let outer_name = self.package_name.clone();
        let outer_flags = self.inherited_flags;
        self.enter_package(name);
        self.value_of(body);
        self.builder.scope = outer_scope;
        self.package_name = outer_name;
        self.inherited_flags = outer_flags;
    }

    /// Enters the package that has this `name` inside the current one.
    fn enter_package(&mut self, name: &str) {
        if name.is_empty() {
            // What C++ puts in an unnamed namespace is private to the file.
            self.inherited_flags.set(Flags::PRIVATE, self.rules.dialect.includes_text);
            return;
        }
        if !self.package_name.is_empty() {
            self.package_name.push('.');
        }
        self.package_name.push_str(name);
        if !self.packages.contains_key(&self.package_name) {
            let scope = self.builder.new_scope(ScopeKind::Namespace);
            self.builder.set_package(scope, &self.package_name);
            self.packages.insert(self.package_name.clone(), PackagePart { scope, imports: None });
        }
        self.builder.scope = self.current_package().scope;
    }

    pub(super) fn lower_package_clause(&mut self, name: DefinedName) {
        let marker = self.add_marker(name.text);
        self.builder.decl_mut(marker).flags |= self.settings.flags_at(name.line);
        self.builder.provide(Key::package_clause(Name::of(&self.package_name)), marker);
    }

    /// Adds a declaration that no lookup finds. It only carries a name for other files to read.
    fn add_marker(&mut self, name: &str) -> DeclId {
        self.builder.add_decl(name, Spaces::empty(), DeclKind::Link(ExprId::UNKNOWN))
    }

    pub(super) fn lower_import(&mut self, import: Import) {
        let Import { line, text, target, names, is_shared } = import;
        let module = match &target {
            Construct::Module(module) => Some(module.clone()),
            _ => None,
        };
        let target = self.value_of(target);
        if !text.is_empty() {
            let is_left_out_of_build = self.settings.is_build_known
                && self.settings.flags_at(line).contains(Flags::INACTIVE);
            // Importing a package loads no file, since a package is compiled as a whole.
            let loads_file = module.is_some() && !self.is_local() && !is_left_out_of_build;
            self.builder.add_import(line, &text, target, loads_file);
        }
        if let Some(header) = module
            && self.rules.dialect.includes_text
        {
            let header_name = file_name(header.trim_matches(['"', '<', '>']));
            let marker = self.add_marker(header_name);
            self.builder.provide(Key::includers(header_name), marker);
        }

        let is_top_level = self.level == DeclarationLevel::Package;
        let is_shared = is_top_level && (is_shared || self.settings.is_header);
        match names {
            ImportedNames::Nothing => {}
            ImportedNames::Everything => {
                self.builder.add_glob(self.builder.scope, target, Flags::empty());
                if is_shared {
                    // A header's imports reach only the files that include it.
                    let mut flags = Flags::empty();
                    flags.set(Flags::PRIVATE, self.settings.is_header);
                    self.share_glob(target, flags, line);
                }
            }
            ImportedNames::Name(name, name_use) => {
                let spaces = self.rules.spaces_for(name_use);
                let link = self.builder.add_decl(name, spaces, DeclKind::Link(target));
                if is_top_level && !is_shared {
                    self.bind_import(link);
                } else {
                    self.register(link, Flags::empty(), line, Binding::Hoisted);
                }
            }
            ImportedNames::PackageName(assumed) => {
                let link = self.builder.add_decl(assumed, Spaces::all(), DeclKind::Link(target));
                self.builder.decl_mut(link).flags |= Flags::ASSUMED_NAME;
                self.bind_import(link);
            }
        }
    }

    /// Binds an imported name for this file's part of the current package.
    fn bind_import(&mut self, link: DeclId) {
        let part = self.packages.entry(self.package_name.clone()).or_default();
        let imports =
            *part.imports.get_or_insert_with(|| self.builder.new_scope(ScopeKind::Namespace));
        self.builder.bind(imports, link, Binding::Member);
    }

    /// Makes the members of `source` visible to all code that looks in the current package.
    pub(super) fn share_glob(&mut self, source: ExprId, flags: Flags, line: u32) {
        let link = self.builder.add_decl(SHARED_GLOB, Spaces::all(), DeclKind::Link(source));
        self.register(link, flags, line, Binding::Hoisted);
    }
}

/// Returns `a`, `a.b` and `a.b.c` for `a.b.c`.
fn prefixes(name: &str) -> impl Iterator<Item = &str> {
    let ends = name.match_indices('.').map(|(index, _)| index).chain([name.len()]);
    ends.map(|end| &name[..end]).filter(|prefix| !prefix.is_empty())
}
