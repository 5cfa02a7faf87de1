//! Adding the declarations that one match generates.

use super::classes::ClassPlace;
use super::finding::{Found, find_matches};
use super::written::{Written, WrittenCaptures, last_name};
use crate::facts::{
    Binding, Builder, DeclId, DeclKind, Expr, ExprId, Extension, Flags, Function, Key, Marks, Name,
    NameId, Parameter, ParameterKind, ScopeId, ScopeKind, Spaces, SymbolId, SymbolKind,
};
use crate::frameworks::{AutoImport, Define, MemberForm, Rendered, Rule, RuleText, Step, TypeText};
use crate::lang::symbols::{DefinedName, new_symbol};
use crate::text::body::Lines;

/// A method that a rule generates takes any arguments.
const ANY_PARAMETERS: [ParameterKind; 2] = [ParameterKind::Rest, ParameterKind::RestNamed];

/// Where generated members go.
struct Container {
    members: ScopeId,
    /// What the qualified names of their symbols start with.
    name_prefix: String,
    lookup: Lookup,
}

/// How other files find a container's members.
#[derive(Clone, Copy)]
enum Lookup {
    InClass(ClassPlace),
    /// Through this extension, which is provided under each member's name.
    Distant(DeclId),
}

struct Generator<'g> {
    builder: &'g mut Builder,
    found: &'g Found<'g>,
    /// The line of the match, which serves as the signature.
    header: &'g str,
}

/// Adds what `rules` generate in the file at `path`. Its texts must have their columns by now.
pub fn add_generated_declarations(
    builder: &mut Builder,
    path: &str,
    lines: &Lines,
    rules: &[Rule],
) {
    for found in &find_matches(builder, path, rules) {
        let header = lines.span(found.line, found.line);
        let mut generator = Generator { builder, found, header };
        generator.enter_class();
        let effects = &found.rule.resolver_effects;
        for text in &effects.register {
            generator.register(text);
        }
        for define in &effects.define {
            generator.define(define);
        }
        for auto_import in &effects.auto_import {
            generator.share(auto_import);
        }
    }
    builder.scope = ScopeId::ROOT;
}

impl Generator<'_> {
    fn captures(&self) -> WrittenCaptures<'_> {
        WrittenCaptures { facts: self.builder.facts(), bindings: &self.found.bindings }
    }

    /// The results of a text that a program could write as a name.
    fn names(&self, text: &RuleText) -> Vec<String> {
        let mut names = text.texts(&self.captures());
        names.retain(|name| {
            let word = name.strip_suffix(['?', '!', '=']).unwrap_or(name);
            !word.is_empty() && word.chars().all(|it| it.is_alphanumeric() || it == '_')
        });
        names
    }

    /// Makes the scope one from which a text names the classes that the match's code sees.
    fn enter_class(&mut self) {
        self.builder.scope = self.found.class.map_or(ScopeId::ROOT, |class| class.members);
        if let Some(class) = self.found.class.filter(|class| class.part.is_some()) {
            let instance = self.instance_of(class);
            let nested_classes = self.builder.add_expr(Expr::TypeOf(instance));
            let scope = self.builder.open_scope(ScopeKind::Block);
            self.builder.add_glob(scope, nested_classes, Flags::empty());
        }
    }

    fn instance_of(&mut self, place: ClassPlace) -> ExprId {
        let facts = self.builder.facts();
        if let Some(DeclKind::Extension(part)) = place.part.map(|part| &facts.decl(part).kind) {
            return part.target;
        }
        let class = self.builder.add_expr(Expr::Declared(place.class));
        self.builder.instance(class)
    }

    fn register(&mut self, text: &RuleText) {
        let Some(place) = self.found.class else { return };
        for name in text.texts(&self.captures()) {
            self.builder.register_class(&name, place.class);
        }
    }

    fn share(&mut self, auto_import: &AutoImport) {
        let means = auto_import.means.as_ref().and_then(|means| self.captures().render(means));
        let Some(Written::Expr(value)) = means else { return };
        if last_name(self.builder.facts(), value).is_none() {
            return;
        }
        for text in &auto_import.names {
            for name in self.names(text) {
                let link = self.builder.add_decl(&name, Spaces::VALUE, DeclKind::Link(value));
                self.builder.provide(Key::global(Name::of(&name)), link);
            }
        }
    }

    fn define(&mut self, define: &Define) {
        let Some(container) = self.container(define) else { return };
        let result = define.returns.as_ref().map_or(ExprId::UNKNOWN, |text| self.lower_type(text));
        for name in self.names(&define.name) {
            // What the class declares itself replaces the generated member, but not its variants.
            let symbol = match self.declared_symbol(&container, define, &name) {
                Some(symbol) => symbol,
                None => {
                    let symbol = self.add_symbol(&container, define, &name);
                    self.add_member(&container, define, &name, symbol, result);
                    symbol
                }
            };
            for (texts, result) in [(&define.aliases, result), (&define.also, ExprId::UNKNOWN)] {
                let variants: Vec<String> =
                    texts.iter().flat_map(|text| self.names(text)).collect();
                for variant in variants {
                    if self.declared_symbol(&container, define, &variant).is_none() {
                        self.add_member(&container, define, &variant, symbol, result);
                    }
                }
            }
        }
    }

    fn container(&mut self, define: &Define) -> Option<Container> {
        let Some(on) = &define.on else {
            let place = self.found.class?;
            let name_prefix = self.builder.symbol(place.symbol).qualified_name.clone();
            return Some(Container {
                members: place.members,
                name_prefix,
                lookup: Lookup::InClass(place),
            });
        };
        let class = self.captures().render(on)?;
        let facts = self.builder.facts();
        let class_name = match &class {
            Written::EnclosingClass(name) => name,
            _ if let Some(text) = class.literal(facts) => text,
            Written::Expr(expr) => last_name(facts, *expr)?.0,
            _ => return None,
        };
        let name_prefix = class_name.rsplit('.').next()?.to_owned();
        let target = self.instance_named_by(&class);
        let members = self.builder.new_scope(ScopeKind::Members);
        let extension = Extension { generics: Box::default(), target, interface: None, members };
        let kind = DeclKind::Extension(Box::new(extension));
        let lookup = Lookup::Distant(self.builder.add_decl("", Spaces::empty(), kind));
        Some(Container { members, name_prefix, lookup })
    }

    fn declared_symbol(
        &self,
        container: &Container,
        define: &Define,
        name: &str,
    ) -> Option<SymbolId> {
        let facts = self.builder.facts();
        let decls = self.builder.decls_bound_in(container.members, name).map(|id| facts.decl(id));
        let mut alike = decls.filter(|decl| decl.flags.contains(Flags::STATIC) == define.is_static);
        alike.find_map(|decl| decl.symbol)
    }

    fn add_symbol(&mut self, container: &Container, define: &Define, name: &str) -> SymbolId {
        let literal = self.captures().literal_reading(name);
        let place = literal.and_then(|literal| self.builder.facts().place_of(literal));
        let line = place.map_or(self.found.line, |place| place.line);
        let kind = match define.form {
            MemberForm::Method => SymbolKind::Method,
            MemberForm::Field => SymbolKind::Field,
        };
        let mut symbol =
            new_symbol(DefinedName { text: name, line }, kind, line, self.header, None);
        symbol.column = place.map(|place| place.column);
        // The framework has uses of its own for the member, so it is never dead.
        symbol.marks |= Marks::DECORATED;
        self.builder.owner = match container.lookup {
            Lookup::InClass(place) => Some(place.symbol),
            Lookup::Distant(_) => self.found.owner,
        };
        self.builder.name_prefix.clone_from(&container.name_prefix);
        self.builder.add_symbol(symbol)
    }

    fn add_member(
        &mut self,
        container: &Container,
        define: &Define,
        name: &str,
        symbol: SymbolId,
        result: ExprId,
    ) {
        let kind = match define.form {
            MemberForm::Field => DeclKind::Variable { declared: None, value: result },
            MemberForm::Method => {
                let untyped =
                    |kind| Parameter { name: NameId::EMPTY, declared: ExprId::UNKNOWN, kind };
                let parameters = ANY_PARAMETERS.map(untyped).into();
                DeclKind::Function(Box::new(Function { parameters, result, ..Function::default() }))
            }
        };
        let builder = &mut *self.builder;
        let decl = builder.add_decl(name, Spaces::VALUE, kind);
        builder.decl_mut(decl).symbol = Some(symbol);
        builder.decl_mut(decl).flags.set(Flags::STATIC, define.is_static);
        builder.bind(container.members, decl, Binding::Member);
        match container.lookup {
            Lookup::Distant(part) => builder.provide(Key::distant_member(Name::of(name)), part),
            Lookup::InClass(ClassPlace { part: Some(part), .. }) => {
                let class_name = builder.facts().names.name(builder.facts().decl(part).name);
                builder.provide(Key::extension_member(class_name, Name::of(name)), part);
            }
            Lookup::InClass(_) => {}
        }
    }

    fn lower_type(&mut self, text: &TypeText) -> ExprId {
        match text {
            TypeText::Standard { name, arguments } => {
                let arguments = self.lower_types(arguments);
                self.builder.builtin(name, &arguments)
            }
            TypeText::Library { path, arguments } => {
                let arguments = self.lower_types(arguments);
                self.builder.library_value(path, &arguments)
            }
            TypeText::Captured(text) => self.lower_capture(text).unwrap_or(ExprId::UNKNOWN),
            TypeText::ClassOf(instance) => {
                let instance = self.lower_type(instance);
                self.builder.add_expr_unless_unknown(instance, Expr::TypeOf(instance))
            }
            TypeText::Tuple(items) => {
                let items = self.lower_types(items);
                self.builder.add_expr(Expr::Tuple(items.into()))
            }
            TypeText::Intersection(parts) => {
                let parts = self.lower_types(parts);
                self.builder.intersection(parts)
            }
        }
    }

    fn lower_types(&mut self, texts: &[TypeText]) -> Vec<ExprId> {
        texts.iter().map(|text| self.lower_type(text)).collect()
    }

    /// `{class.owner}` is what the member `owner` of an instance of the class gives.
    fn lower_capture(&mut self, text: &RuleText) -> Option<ExprId> {
        let captures = self.captures();
        let (class, steps) = match text.render(&captures) {
            Rendered::Value(mut path) => (captures.get(path.first()?)?.clone(), path.split_off(1)),
            _ => (captures.render(text)?, Vec::new()),
        };
        let mut value = self.instance_named_by(&class);
        for step in steps {
            if let Step::Member(name) = step {
                value = self.builder.via_member(value, &name);
            }
        }
        Some(value)
    }

    fn instance_named_by(&mut self, class: &Written) -> ExprId {
        let class = match (class, self.found.class) {
            _ if let Some(text) = class.literal(self.builder.facts()).map(str::to_owned) => {
                self.builder.class_by_text(&text)
            }
            (&Written::Expr(expr), _) => expr,
            (Written::EnclosingClass(_), Some(place)) => return self.instance_of(place),
            _ => ExprId::UNKNOWN,
        };
        self.builder.instance(class)
    }
}
