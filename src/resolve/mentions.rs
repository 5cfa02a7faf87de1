//! Where each name in a file leads, with what no stored edge says: why a name leads nowhere, and
//! whether a call's arguments fit. `verify` compares two revisions by this.

use std::ops::ControlFlow;

use bumpalo::Bump;

use super::arguments::{Arguments, CallExpr, bind_arguments};
use super::calls::CallSyntax;
use super::edge::Outcome;
use super::modules::DEFAULT_EXPORT;
use super::resolver::Resolver;
use super::types::{Access, Computed, Def, Member, Ty};
use super::unit::{FileId, Unit};
use super::world::World;
use crate::facts::{
    Expr, ExprId, Import, Label, Name, NameId, ScopeId, Site, SiteKind, Spaces, SymbolId,
};
use crate::lang::is_template;

/// A module that mentions one of these may have names that its text does not declare.
const DYNAMIC_EXPORT_NAMES: [&str; 3] = ["__getattr__", "globals", COMMONJS_EXPORTS];
const COMMONJS_EXPORTS: &str = "exports";

/// A call, a reference or an import.
#[derive(Debug)]
pub struct Mention<'u> {
    pub kind: MentionKind,
    pub line: u32,
    pub name: &'u str,
    pub target: Target<'u>,
    /// For a call of a function of the repository, how the arguments match it.
    pub argument_match: Option<ArgumentMatch>,
}

/// How a call's arguments match a function that it runs.
#[derive(Debug, Clone, Copy)]
pub struct ArgumentMatch {
    /// The function's row.
    pub callee: i64,
    pub fits: bool,
    /// How many parameters are filled by position.
    pub positional: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum MentionKind {
    Call,
    Reference,
    Import { is_eager: bool },
}

/// Where a mention leads.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Target<'u> {
    /// To the symbol with this row.
    Symbol(i64),
    File(FileId),
    /// To a local, a module, or something external.
    Other,
    /// It is a member of a value whose type is unknown or external.
    Unknown,
    /// It was sought in the repository and not found, but external code may have it.
    MaybeExternal,
    /// `name` is the first part of the path that nothing declares.
    Missing {
        name: &'u str,
        place: LookupScope,
    },
}

/// Where a name was sought.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum LookupScope {
    /// A scope or module that has only the names that loom sees in it.
    Closed,
    /// A scope or module that may get names from elsewhere.
    Open,
    /// Among the members of a type.
    Type,
}

impl LookupScope {
    fn closed_if(is_closed: bool) -> Self {
        if is_closed { Self::Closed } else { Self::Open }
    }
}

/// The file's imports, and its mentions of the names that `is_wanted` accepts.
pub fn mentions<'u>(
    world: &'u dyn World,
    unit: &'u Unit,
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<Mention<'u>> {
    let arena = Bump::new();
    let Some(mut resolver) = Resolver::new(world, unit, &arena) else { return Vec::new() };
    let mut mentions = Vec::new();
    for site in unit.facts.code_sites() {
        if !is_wanted(unit.facts.names.text(site.name)) {
            continue;
        }
        resolver.reset_budget();
        if let Some(mention) = resolver.mention_at(unit, site) {
            mentions.push(mention);
        }
    }
    for import in &unit.facts.imports {
        resolver.reset_budget();
        resolver.add_import_mentions(unit, import, &mut mentions);
    }
    mentions
}

impl Unit {
    /// How the calls of `name` on a line of `caller` would match one of this file's functions, if
    /// they were calls of it. `symbol` is the function's index in the outline.
    /// Of several calls, one that does not fit is returned.
    pub fn match_calls(
        &self,
        symbol: usize,
        caller: &Unit,
        line: u32,
        name: &str,
    ) -> Option<ArgumentMatch> {
        let members = self.facts.scopes.iter().flat_map(|scope| &scope.members);
        let mut defs = members.map(|&(_, id)| Def { unit: self, id });
        let def = defs.find(|def| def.decl().symbol.map(SymbolId::index) == Some(symbol))?;
        let member = Member { def, bindings: &[], access: Access::OnInstance };
        let function = def.function()?;
        let callee = self.symbol_row(def.decl().symbol?);
        let is_named =
            |site: &&Site| site.line == line && caller.facts.names.text(site.name) == name;
        let sites = caller.facts.code_sites().filter(is_named);
        let calls = sites.filter_map(|site| CallExpr::at(caller, site.expr));
        let matches = calls.map(|CallExpr { arguments, .. }| ArgumentMatch {
            callee,
            fits: bind_arguments(member, function, arguments).fits,
            positional: count_positional(arguments),
        });
        matches.min_by_key(|argument_match| argument_match.fits)
    }
}

fn count_positional(arguments: Arguments) -> usize {
    arguments.list.iter().take_while(|argument| argument.label == Label::Positional).count()
}

// Some methods take the current file as `unit`, because its mentions outlive the resolver.
impl<'a> Resolver<'a> {
    fn mention_at<'u: 'a>(&mut self, unit: &'u Unit, site: &Site) -> Option<Mention<'u>> {
        let line = site.line;
        let name = unit.facts.names.text(site.name);
        match site.kind {
            SiteKind::Call => {
                let call = CallExpr::at(unit, site.expr)?;
                let targets = self.resolve_call(site.expr, None).targets;
                let mut argument_match = self.match_arguments(call);
                // A JSX element passes its props whether or not the component takes any.
                if self.is_jsx_element(name, call.arguments) {
                    argument_match = None;
                }
                let target = match targets.outcome() {
                    _ if let Some(field) = targets.read_field() => Target::Symbol(field),
                    Outcome::Resolved(row) => Target::Symbol(row),
                    Outcome::External(_) | Outcome::Unknown => {
                        self.unresolved_target(unit, call.callee)
                    }
                };
                Some(Mention { kind: MentionKind::Call, line, name, target, argument_match })
            }
            SiteKind::Reference if self.is_plain_label(unit, site.expr) => None,
            SiteKind::Reference => {
                let target = match self.resolve_reference(site.expr) {
                    Some(row) => Target::Symbol(row),
                    None => self.unresolved_target(unit, site.expr),
                };
                Some(Mention {
                    kind: MentionKind::Reference,
                    line,
                    name,
                    target,
                    argument_match: None,
                })
            }
            _ => None,
        }
    }

    /// An element is lowered to a call of its component with one unknown argument.
    fn is_jsx_element(&self, name: &str, arguments: Arguments) -> bool {
        self.dialect.has_jsx
            && !arguments.constructs
            && matches!(arguments.list, [only] if only.value == ExprId::UNKNOWN)
            && name.starts_with(char::is_uppercase)
    }

    fn add_import_mentions<'u: 'a>(
        &mut self,
        unit: &'u Unit,
        import: &Import,
        mentions: &mut Vec<Mention<'u>>,
    ) {
        let name = unit.facts.names.text(import.module);
        let kind = MentionKind::Import { is_eager: self.is_eager(import) };
        let mention =
            |target| Mention { kind, line: import.line, name, target, argument_match: None };
        let files = self.imported_files(import.expr);
        if !files.is_empty() {
            mentions.extend(files.into_iter().map(|file| mention(Target::File(file))));
        } else if self.is_module_missing(import.expr) {
            let place = LookupScope::closed_if(self.dialect.has_closed_modules);
            mentions.push(mention(Target::Missing { name, place }));
        } else {
            mentions.push(mention(Target::Other));
        }
    }

    /// Of several functions that a call may run, one that does not take its arguments is returned.
    pub(super) fn match_arguments(&mut self, call: CallExpr<'a>) -> Option<ArgumentMatch> {
        let arguments = call.arguments;
        let callee = self.type_of(self.current, call.callee);
        let takes_arguments = |member: &&Member| {
            let function = member.def.function();
            function.is_none_or(|function| bind_arguments(**member, function, arguments).fits)
        };
        let callables = self.callables(callee, CallSyntax::of(arguments));
        let matches = callables.iter().filter_map(|callable| {
            let fitting = callable.overloads.iter().find(takes_arguments);
            let member = fitting.or(callable.overloads.last())?;
            let receiver_count = usize::from(member.takes_receiver_as_argument());
            Some(ArgumentMatch {
                callee: self.row_of(member.def)?,
                fits: fitting.is_some(),
                positional: count_positional(arguments).saturating_sub(receiver_count),
            })
        });
        matches.min_by_key(|argument_match| argument_match.fits)
    }

    /// Whether an import starts at a module that ought to be in the repository, and is not.
    fn is_module_missing(&mut self, mut path: ExprId) -> bool {
        let facts = &self.current.facts;
        while let Expr::Member { base, .. } = *facts.expr(path) {
            path = base;
        }
        matches!(facts.expr(path), Expr::Module(_) | Expr::File(_))
            && self.type_of(self.current, path) == Ty::Unknown
    }

    /// Where a path leads that names no symbol.
    fn unresolved_target<'u: 'a>(&mut self, unit: &'u Unit, path: ExprId) -> Target<'u> {
        let facts = &unit.facts;
        let cutoffs_before = self.cutoffs;
        let (name, place) = match *facts.expr(path) {
            Expr::Specialized { base: inner, .. } | Expr::Extended { member: inner, .. } => {
                return self.target_of_subpath(unit, inner);
            }
            Expr::FieldOrKey { field, key } => {
                let reading = self.field_or_key(unit, field, key);
                return self.target_of_subpath(unit, reading);
            }
            Expr::FirstFound(first, second) => {
                let first = self.target_of_subpath(unit, first);
                let second = self.target_of_subpath(unit, second);
                return if second == Target::Other { second } else { first };
            }
            Expr::Free { name, scope, .. } => {
                let mut scopes = facts.scopes_around(scope);
                let has_globs = scopes.any(|scope| !facts.scope(scope).globs.is_empty());
                (name, LookupScope::closed_if(self.dialect.has_closed_scopes && !has_globs))
            }
            Expr::Local { decl, .. } => (facts.decl(decl).name, LookupScope::Open),
            Expr::Locals { ref decls, .. } if let Some(&decl) = decls.first() => {
                (facts.decl(decl).name, LookupScope::Open)
            }
            Expr::Member { base, name, .. } => {
                match self.where_member_is_sought(unit, base, name) {
                    ControlFlow::Continue(place) => (name, place),
                    ControlFlow::Break(target) => return target,
                }
            }
            _ => return Target::Unknown,
        };
        let meanings = self.meanings(unit, path, Spaces::all());
        if self.cutoffs != cutoffs_before {
            return Target::Unknown;
        }
        if meanings.is_empty() {
            return Target::Missing { name: facts.names.text(name), place };
        }
        // Whatever a file imports under a name is what the name means, so that needs no search.
        let was_sought = place == LookupScope::Type
            || (self.dialect.has_packages && !matches!(facts.expr(path), Expr::Local { .. }));
        let is_standard = place != LookupScope::Type && self.stub.is_global(facts.names.name(name));
        let is_vague = meanings.iter().all(|meaning| meaning.is_unknown_or_external());
        if was_sought && !is_standard && is_vague { Target::MaybeExternal } else { Target::Other }
    }

    fn target_of_subpath<'u: 'a>(&mut self, unit: &'u Unit, path: ExprId) -> Target<'u> {
        self.step(Target::Unknown, |this| this.unresolved_target(unit, path))
    }

    /// Where `base.name` is sought, or its target at once if the base alone decides that.
    fn where_member_is_sought<'u: 'a>(
        &mut self,
        unit: &'u Unit,
        base: ExprId,
        name: NameId,
    ) -> ControlFlow<Target<'u>, LookupScope> {
        match self.type_of(unit, base) {
            Ty::Module(module, _)
                if unit.facts.names.text(name) == DEFAULT_EXPORT
                    && self.lacks_default_export(module) =>
            {
                ControlFlow::Break(Target::Missing {
                    name: DEFAULT_EXPORT,
                    place: LookupScope::Closed,
                })
            }
            Ty::Module(module, scope) if !module.is_external() => {
                let is_shared = module.facts.is_shared_namespace(scope);
                let is_closed = !is_shared && self.is_closed_module(module);
                ControlFlow::Continue(LookupScope::closed_if(is_closed))
            }
            Ty::Folder(_) | Ty::Package(..) => ControlFlow::Continue(LookupScope::Open),
            ty if ty.options().iter().any(|&option| self.has_repository_members(option)) => {
                ControlFlow::Continue(LookupScope::Type)
            }
            Ty::Unknown => ControlFlow::Break(match self.target_of_subpath(unit, base) {
                missing @ Target::Missing { .. } => missing,
                _ => Target::Unknown,
            }),
            Ty::ExternalName(_) | Ty::Module(..) => ControlFlow::Break(Target::Other),
            _ => ControlFlow::Break(Target::Unknown),
        }
    }

    /// Whether the repository declares members for `ty`.
    fn has_repository_members(&mut self, ty: Ty<'a>) -> bool {
        match ty {
            Ty::Class(&instance) => self.has_repository_members(instance),
            Ty::Super(..) | Ty::Intersection(_) | Ty::Alias(_) => true,
            Ty::Function(&[only]) => only.def.is_variant_with_fields(),
            Ty::Computed(Computed::Mapped(_)) => {
                let source = self.unmapped(ty);
                source != ty && self.has_repository_members(source)
            }
            // A standard or external pointer may lead to a type of the repository.
            Ty::Instance(_, &[(_, held), ..]) | Ty::ExternalValue(_, &[held, ..])
                if self.dialect.has_forwarding_wrappers && self.has_repository_members(held) =>
            {
                true
            }
            _ => {
                let bound = self.upper_bound(ty);
                let mut classes = bound.parts().iter().filter_map(|part| part.instance_class());
                classes.any(|class| !class.is_external())
            }
        }
    }

    /// Whether a module lists its exports, and has no default among them.
    fn lacks_default_export(&self, module: &Unit) -> bool {
        let facts = &module.facts;
        let Some(module_value) = self.dialect.module_value else { return false };
        if module.is_external() || facts.exports == ScopeId::ROOT {
            return false;
        }
        let exports = |name| facts.members_named(facts.exports, Name::of(name)).next().is_some();
        let is_commonjs = exports(module_value) || facts.names.contains(Name::of(COMMONJS_EXPORTS));
        // A component's file is its own default, and a declaration file may describe CommonJS.
        let has_implied_default = is_template(&module.path) || module.path.contains(".d.");
        !exports(DEFAULT_EXPORT) && !is_commonjs && !has_implied_default
    }

    /// Whether a module has only the names that its text declares.
    fn is_closed_module(&self, module: &Unit) -> bool {
        let facts = &module.facts;
        let mut dynamic_names = DYNAMIC_EXPORT_NAMES.into_iter().chain(self.dialect.module_value);
        self.dialect.has_closed_modules
            && module.has_dialect(self.dialect)
            && facts.scopes_with_globs().next().is_none()
            && !dynamic_names.any(|name| facts.names.contains(Name::of(name)))
    }
}
