//! Lowers classes, interfaces, extensions, aliases and their type parameters.

use std::mem;

use itertools::Itertools;

use super::construct::{Class, Construct, DefinedName, Extension, SymbolHeader, TypeParameter};
use super::rules::VisibleMembers;
use super::walker::{DeclarationLevel, EnclosingType, NO_LINE, Walker};
use crate::facts::{
    self, Binding, DeclId, DeclKind, Expr, ExprId, Flags, Key, Name, ScopeId, ScopeKind, Spaces,
    SymbolKind,
};
use crate::lang::symbols::Lowering;

impl Walker {
    /// Returns the class or, if it is anonymous, an instance of it.
    pub(super) fn lower_class(&mut self, class: Class) -> ExprId {
        let Class { header, generics, bases, body } = class;
        let name = match header {
            Some(header) => self.rules.type_key(header.name.text, generics.len()),
            None => "".into(),
        };
        let line = header.map_or(NO_LINE, |header| header.name.line);
        let flags = header.map_or(Flags::empty(), |header| self.class_flags(header));
        let symbol = header.and_then(|header| self.add_symbol(header));
        // The declaration gets its real kind once its bases are lowered.
        let decl = self.builder.add_decl(&name, Spaces::TYPE, DeclKind::Link(ExprId::UNKNOWN));
        self.builder.decl_mut(decl).symbol = symbol;
        let class_value = self.builder.add_expr(Expr::Declared(decl));
        // Each part of a partial class is an extension of whichever part stands for them all.
        let is_partial = flags.contains(Flags::PARTIAL);
        let whole_class = if is_partial { Some(self.sibling_type(&name)) } else { None };

        self.builder.open_scope(ScopeKind::Block);
        self.with_owner(symbol, |walker| {
            let generics = walker.declare_type_parameters(generics);
            let bases = walker.values_of(bases);
            let enclosing = match whole_class {
                Some(whole_class) => {
                    walker.define_class(decl, generics.clone(), Vec::new());
                    let target = walker.instance_with_parameters(whole_class, &generics);
                    walker.add_extension(&name, generics, target, bases)
                }
                None => walker.define_whole_class(decl, generics, bases),
            };
            walker.lower_members(EnclosingType { symbol, ..enclosing }, body, line);
        });
        self.builder.close_scope();

        if flags.contains(Flags::INTERFACE) {
            self.finish_interface(decl);
        }
        let Some(header) = header else { return self.builder.instance(class_value) };
        self.annotate(decl, header.declaration);
        self.class_names.insert(self.builder.facts().decl(decl).name);
        self.register(decl, flags, line, Binding::Hoisted);
        class_value
    }

    fn class_flags(&self, header: SymbolHeader) -> Flags {
        let mut flags = header.flags | Flags::STATIC;
        if self.is_local() {
            flags.remove(Flags::PARTIAL);
        }
        if is_declared_abstract(header) {
            flags |= Flags::ABSTRACT;
        }
        // Where files include each other's text, only a header's types can be named elsewhere.
        if self.rules.dialect.includes_text {
            flags.set(Flags::PRIVATE, !self.settings.is_header);
        }
        flags
    }

    /// Makes `decl` a class, and returns the scope of its members.
    fn define_class(
        &mut self,
        decl: DeclId,
        generics: Box<[DeclId]>,
        bases: Vec<ExprId>,
    ) -> ScopeId {
        let members = self.builder.new_scope(ScopeKind::Members);
        let class = facts::Class { generics, bases, members };
        self.builder.decl_mut(decl).kind = DeclKind::Class(Box::new(class));
        members
    }

    /// Defines a class that is not partial, and so holds its members itself.
    fn define_whole_class(
        &mut self,
        decl: DeclId,
        generics: Box<[DeclId]>,
        bases: Vec<ExprId>,
    ) -> EnclosingType {
        let first_base = bases.first().copied().unwrap_or(ExprId::UNKNOWN);
        let members = self.define_class(decl, generics.clone(), bases);
        if self.rules.generics_are_members {
            for generic in generics {
                let link = self.add_link_to(generic, "", Spaces::TYPE);
                self.builder.decl_mut(link).name = self.builder.facts().decl(generic).name;
                self.builder.bind(members, link, Binding::Member);
            }
        }
        let instance = self.builder.add_expr(Expr::This(decl));
        EnclosingType { decl, members, symbol: None, extended_name: None, instance, first_base }
    }

    /// Looks up a type in the class or package that new declarations belong to.
    fn sibling_type(&mut self, name: &str) -> ExprId {
        let container = match self.declaring_type() {
            Some(declaring_type) => self.builder.add_expr(Expr::TypeOf(declaring_type.instance)),
            None => self.absolute_package(&self.package_name.clone()),
        };
        self.builder.member(container, name, Spaces::TYPE)
    }

    /// Returns an instance of `Class<T, U>`, given the declarations of `T` and `U`.
    fn instance_with_parameters(&mut self, class: ExprId, generics: &[DeclId]) -> ExprId {
        let arguments = generics.iter().map(|&generic| {
            let parameter = self.builder.add_expr(Expr::Declared(generic));
            facts::Argument::positional(self.builder.instance(parameter))
        });
        let arguments = arguments.collect();
        let class = self.builder.specialized(class, arguments);
        self.builder.instance(class)
    }

    pub(super) fn lower_extension(&mut self, extension: Extension) {
        let Extension { path, generics, target, bases, body } = extension;
        let Some((name, qualifiers)) = path.split_last() else { return };
        let outer_scope = self.builder.scope;
        self.builder.open_scope(ScopeKind::Block);
        let generics = self.declare_type_parameters(generics);
        let target = self.lower_unreferenced_type(target);
        self.open_qualifier_scopes(qualifiers);
        let bases = self.values_of(bases);
        let enclosing = self.add_extension(name.text, generics, target, bases);

        let prefix = std::iter::once(self.builder.name_prefix.as_str())
            .chain(path.iter().map(|segment| segment.text))
            .filter(|segment| !segment.is_empty())
            .join(".");
        self.with_name_prefix(prefix, |walker| walker.lower_members(enclosing, body, name.line));
        self.builder.scope = outer_scope;
    }

    /// Opens a scope for each qualifier, since `void shop::Cart::add()` sees what `shop` has too.
    fn open_qualifier_scopes(&mut self, qualifiers: &[DefinedName]) {
        let mut outer = None;
        for name in qualifiers {
            let qualifier = match outer {
                Some(outer) => self.builder.member(outer, name.text, Spaces::TYPE),
                None => self.builder.use_name(name.text, Spaces::TYPE),
            };
            outer = Some(qualifier);
            let scope = self.builder.open_scope(ScopeKind::Block);
            self.builder.add_glob(scope, qualifier, Flags::empty());
        }
    }

    /// Adds an extension, as yet without members, of the type `target` that is called `name`.
    fn add_extension(
        &mut self,
        name: &str,
        generics: Box<[DeclId]>,
        target: ExprId,
        bases: Vec<ExprId>,
    ) -> EnclosingType {
        let members = self.builder.new_scope(ScopeKind::Members);
        let extension = facts::Extension { generics, target, interface: None, members };
        let kind = DeclKind::Extension(Box::new(extension));
        let enclosing = EnclosingType {
            decl: self.builder.add_decl(name, Spaces::empty(), kind),
            members,
            symbol: None,
            extended_name: Some(Name::of(name)),
            instance: target,
            first_base: bases.first().copied().unwrap_or(ExprId::UNKNOWN),
        };
        for base in bases.into_iter().rev() {
            self.prepend_base(enclosing, base);
        }
        enclosing
    }

    pub(super) fn lower_mixin(&mut self, base: Construct) {
        let base = self.value_of(base);
        if let Some(declaring_type) = self.declaring_type() {
            return self.prepend_base(declaring_type, base);
        }
        // At the top of a file, a mixin gives its constants to all code.
        let is_one_type = !matches!(self.builder.facts().expr(base), Expr::FirstKnown(..));
        if self.level == DeclarationLevel::Package && is_one_type {
            let class = self.builder.add_expr(Expr::TypeOf(base));
            self.share_glob(class, Flags::empty(), NO_LINE);
        }
    }

    /// Puts a base before those that a class or an extension has so far.
    fn prepend_base(&mut self, owner: EnclosingType, base: ExprId) {
        let earlier_bases = match &mut self.builder.decl_mut(owner.decl).kind {
            DeclKind::Class(class) => return class.bases.insert(0, base),
            DeclKind::Extension(extension) => extension.interface,
            _ => return,
        };
        // An extension has one interface, so several bases are kept as their intersection.
        let mut bases = vec![base];
        if let Some(earlier_bases) = earlier_bases {
            match self.builder.facts().expr(earlier_bases) {
                Expr::Intersection(several) => bases.extend(several),
                _ => bases.push(earlier_bases),
            }
        }
        let interface = self.builder.intersection(bases);
        if let DeclKind::Extension(extension) = &mut self.builder.decl_mut(owner.decl).kind {
            extension.interface = Some(interface);
        }
        if let Some(extended_name) = owner.extended_name {
            self.builder.provide(Key::extensions(extended_name), owner.decl);
        }
    }

    fn lower_members(&mut self, enclosing: EnclosingType, body: Vec<Construct>, line: u32) {
        let class = self.builder.add_expr(Expr::TypeOf(enclosing.instance));
        let scope = self.builder.open_scope(ScopeKind::Block);
        let this = match self.rules.visible_members {
            VisibleMembers::Static => class,
            VisibleMembers::Nothing | VisibleMembers::All => enclosing.instance,
        };
        if self.rules.visible_members != VisibleMembers::Nothing {
            self.builder.add_glob(scope, this, Flags::empty());
        }

        let outer_type = self.enclosing_type.replace(enclosing);
        let outer_this = mem::replace(&mut self.this, this);
        let outer_function_scope = mem::replace(&mut self.function.scope, scope);
        let outer_method_scope = mem::replace(&mut self.method_scope, scope);
        self.at_level(DeclarationLevel::Class, |walker| walker.value_of(Construct::Sequence(body)));
        self.enclosing_type = outer_type;
        self.this = outer_this;
        self.function.scope = outer_function_scope;
        self.method_scope = outer_method_scope;

        self.builder.close_scope();
        self.builder.add_inheritance_site(enclosing.decl, line);
    }

    /// Lets types find the interfaces that they fit without naming them, or lets a lambda stand
    /// for an interface with one abstract method.
    fn finish_interface(&mut self, interface: DeclId) {
        let facts = self.builder.facts();
        let DeclKind::Class(class) = &facts.decl(interface).kind else { return };
        let members = class.members;
        let is_abstract_method = |&decl: &DeclId| {
            let member = facts.decl(decl);
            member.scope == members
                && member.flags.contains(Flags::ABSTRACT)
                && matches!(member.kind, DeclKind::Function(_))
        };
        let methods: Vec<_> =
            self.builder.decls_after(interface).filter(is_abstract_method).collect();
        let method_values: Vec<_> =
            methods.iter().map(|&method| self.builder.add_expr(Expr::Declared(method))).collect();

        if self.rules.dialect.has_structural_interfaces() {
            // Each method's name leads to a tuple of the interface and all that it requires.
            let interface_value = self.builder.add_expr(Expr::Declared(interface));
            let items = std::iter::once(interface_value).chain(method_values).collect();
            let tuple = self.builder.add_expr(Expr::Tuple(items));
            let requirements = self.builder.add_decl("", Spaces::empty(), DeclKind::Link(tuple));
            for method in methods {
                let key = Key::interfaces_requiring(self.name_of(method));
                self.builder.provide(key, requirements);
            }
        } else if self.rules.lambdas_fit_interfaces
            && let [only_method] = method_values[..]
        {
            let call_member = self.rules.dialect.call_member;
            let link =
                self.builder.add_decl(call_member, Spaces::VALUE, DeclKind::Link(only_method));
            self.builder.bind(members, link, Binding::Member);
            self.builder.decl_mut(interface).flags |= Flags::STRUCTURAL;
        }
    }

    pub(super) fn lower_alias(
        &mut self,
        header: SymbolHeader,
        generics: Vec<TypeParameter>,
        target: Construct,
    ) {
        let name = self.rules.type_key(header.name.text, generics.len());
        let mut symbol = None;
        if !self.is_local() {
            symbol = self.add_symbol(SymbolHeader { kind: SymbolKind::Type, ..header });
        }
        self.builder.open_scope(ScopeKind::Block);
        let generics = self.declare_type_parameters(generics);
        let target = self.with_owner(symbol, |walker| walker.value_of(target));
        self.builder.close_scope();

        let decl = self.builder.add_decl(&name, Spaces::TYPE, DeclKind::Alias { generics, target });
        self.builder.decl_mut(decl).symbol = symbol;
        let mut flags = header.flags;
        if self.rules.dialect.includes_text && !self.settings.is_header {
            flags |= Flags::PRIVATE;
        }
        self.register(decl, flags, header.name.line, Binding::Hoisted);
    }

    pub(super) fn declare_type_parameters(
        &mut self,
        generics: Vec<TypeParameter>,
    ) -> Box<[DeclId]> {
        let declare = |generic: TypeParameter| {
            let bounds = generic.bounds.into_iter().map(|bound| self.value_of(bound)).collect();
            let kind = DeclKind::Generic { bounds, default: None };
            self.builder.declare(generic.name, Spaces::TYPE, Binding::Hoisted, kind)
        };
        generics.into_iter().map(declare).collect()
    }
}

/// Whether a type may leave members to its subtypes.
fn is_declared_abstract(header: SymbolHeader) -> bool {
    if matches!(header.kind, SymbolKind::Interface | SymbolKind::Trait) {
        return true;
    }
    let parts = header.declaration.all_children();
    let before_name = parts.take_while(|part| !part.text().starts_with(header.name.text));
    before_name.flat_map(|part| part.text().split_whitespace()).any(|word| word == "abstract")
}
