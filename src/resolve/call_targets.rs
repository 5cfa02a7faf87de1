//! Which symbols a call or a reference in the current file leads to.

use smallvec::SmallVec;

use super::arguments::{Arguments, CallExpr};
use super::calls::{CallSyntax, Callable};
use super::edge::{CallForm, Outcome};
use super::identities::Identities;
use super::lookup::{MemberLookup, NameQuery};
use super::resolver::Resolver;
use super::types::{Access, Def, Meaning, Member, Ty, Types};
use crate::facts::{DeclKind, Expr, ExprId, Flags, Spaces};

#[derive(Debug)]
pub(super) struct ResolvedCall {
    pub targets: CallTargets,
    pub form: CallForm,
    /// The external names that it may run, if it is external.
    pub identities: Identities,
}

/// Everything that one call may run.
#[derive(Debug, Default)]
pub(super) struct CallTargets {
    /// The rows of the symbols. The first is the call's main target.
    pub rows: SmallVec<[i64; 2]>,
    /// The row of the field that holds what is called.
    field: Option<i64>,
    may_be_external: bool,
    may_be_unknown: bool,
    /// Whether the called name is the language's own, and so names none of the symbols.
    is_indirect: bool,
}

impl CallTargets {
    fn external() -> Self {
        Self { may_be_external: true, ..Self::default() }
    }

    fn add_row(&mut self, row: i64) {
        if !self.rows.contains(&row) {
            self.rows.push(row);
        }
    }

    fn merge(&mut self, other: Self) {
        for row in other.rows {
            self.add_row(row);
        }
        self.may_be_external |= other.may_be_external;
        self.may_be_unknown |= other.may_be_unknown;
    }

    /// The field that the call reads, unless that is among the things that it runs.
    pub fn read_field(&self) -> Option<i64> {
        self.field.filter(|field| !self.rows.contains(field))
    }

    pub fn outcome(&self) -> Outcome {
        if self.is_indirect {
            return Outcome::External(None);
        }
        match self.rows.first() {
            Some(&row) => Outcome::Resolved(row),
            None if self.may_be_external && !self.may_be_unknown => Outcome::External(None),
            None => Outcome::Unknown,
        }
    }
}

impl<'a> Resolver<'a> {
    /// The row of the symbol that a name refers to.
    pub(super) fn resolve_reference(&mut self, name: ExprId) -> Option<i64> {
        let meanings = self.meanings(self.current, name, Spaces::all());
        self.first_row_among(&meanings)
    }

    pub(super) fn first_row_among(&mut self, meanings: &[Meaning<'a>]) -> Option<i64> {
        meanings.iter().find_map(|&meaning| match meaning {
            Meaning::Value(Ty::Function(overloads)) if self.dialect.is_static => {
                let function = self.sole_function(overloads)?;
                self.row_of(function.def)
            }
            Meaning::Declared(member) | Meaning::Value(Ty::Function(&[.., member])) => {
                self.row_of(member.def)
            }
            Meaning::Value(Ty::Module(unit, scope)) => {
                let module_value = self.module_value(unit, scope);
                self.step(None, |this| this.first_row_among(&module_value))
            }
            Meaning::Value(_) => None,
        })
    }

    /// Resolves a call that stands in the symbol with the row `caller`.
    pub(super) fn resolve_call(&mut self, call: ExprId, caller: Option<i64>) -> ResolvedCall {
        let unit = self.current;
        let mut targets = CallTargets::default();
        let mut identities = Identities::new();
        let Some(CallExpr { mut callee, arguments }) = CallExpr::at(unit, call) else {
            return ResolvedCall { targets, form: CallForm::Bare, identities };
        };
        if let Expr::Specialized { base, .. } = *unit.facts.expr(callee) {
            callee = base;
        }
        let form = self.form_of_call(callee);
        let meanings = self.meanings(unit, callee, Spaces::all());
        for &meaning in &meanings {
            self.add_targets_of_meaning(meaning, arguments, &mut targets);
        }
        match *unit.facts.expr(callee) {
            // `self.__class__(…)` constructs the class, but the called name is the language's.
            Expr::TypeOf(_) if self.dialect.has_class_property => targets.is_indirect = true,
            // `super()` in a class that only implements interfaces runs the root's constructor.
            Expr::TypeOf(base)
                if let Ty::Instance(class, _) = self.type_of(unit, base)
                    && class.has_flag(Flags::INTERFACE) =>
            {
                targets = CallTargets::external();
            }
            // In `impl Wait for Child { fn id(&self) { self.id() } }`, the call means the external
            // type's own method, and not the one that it stands in.
            Expr::Member { base, .. }
                if self.dialect.has_traits()
                    && targets.rows.first() == caller.as_ref()
                    && matches!(self.type_of(unit, base), Ty::ExternalValue(..)) =>
            {
                targets = CallTargets::external();
            }
            _ => {}
        }
        if targets.outcome() == Outcome::External(None) {
            identities = self.identities_of_call(CallExpr { callee, arguments }, &meanings);
        }
        ResolvedCall { targets, form, identities }
    }

    fn form_of_call(&mut self, callee: ExprId) -> CallForm {
        let unit = self.current;
        let written = match *unit.facts.expr(callee) {
            Expr::Extended { member, .. } | Expr::FirstFound(member, _) => member,
            _ => callee,
        };
        match *unit.facts.expr(written) {
            Expr::Free { .. } if self.dialect.bare_calls_dispatch => CallForm::OnValue,
            Expr::Member { base, .. } => match self.type_of(unit, base) {
                // `T::new()` and `cls.create()` run the method of whichever type is in play.
                Ty::Class(Ty::Parameter(_)) => CallForm::OnValue,
                Ty::Class(_)
                | Ty::Alias(_)
                | Ty::Module(..)
                | Ty::Folder(_)
                | Ty::Package(..)
                | Ty::Super(..) => CallForm::Qualified,
                _ => CallForm::OnValue,
            },
            _ => CallForm::Bare,
        }
    }

    fn add_target(&self, def: Def<'a>, targets: &mut CallTargets) {
        match self.row_of(def) {
            Some(row) => targets.add_row(row),
            None if def.is_external() => targets.may_be_external = true,
            None => targets.may_be_unknown = true,
        }
    }

    fn add_targets_of_meaning(
        &mut self,
        meaning: Meaning<'a>,
        arguments: Arguments<'a>,
        targets: &mut CallTargets,
    ) {
        let member = match meaning {
            Meaning::Value(ty) => return self.add_targets_of_value(ty, arguments, targets),
            Meaning::Declared(member) => member,
        };
        // Whatever a library's variable holds, calling it is a call into that library.
        if member.def.is_in_library() && member.def.is_variable() {
            let mut held = CallTargets::default();
            let ty = self.type_of_member(member);
            self.add_targets_of_value(ty, arguments, &mut held);
            return targets.merge(CallTargets { rows: held.rows, ..CallTargets::external() });
        }
        match member.def.decl().kind {
            DeclKind::Macro { .. } => self.add_target(member.def, targets),
            // A parameter's default is only one of the functions that it may hold.
            DeclKind::Variable { .. } if member.def.has_flag(Flags::PARAMETER) => {
                let mut objects = Types::from_slice(self.type_of_member(member).options());
                objects.retain(|option| !matches!(option, Ty::Function(_)));
                self.add_targets_of_value(self.union(&objects), arguments, targets);
            }
            DeclKind::Variable { .. } => self.add_targets_of_variable(member, arguments, targets),
            _ => {
                let ty = self.type_of_member(member);
                self.add_targets_of_value(ty, arguments, targets);
                // A mapped type may give a method another type, but its name is still the method's.
                if member.mapped_type().is_some() {
                    self.add_target(member.def, targets);
                }
            }
        }
    }

    /// A call of a variable leads to what the variable holds, and to the variable too.
    /// The variable comes first only if it is the best name that the function has.
    fn add_targets_of_variable(
        &mut self,
        variable: Member<'a>,
        arguments: Arguments<'a>,
        targets: &mut CallTargets,
    ) {
        let def = variable.def;
        let is_field = variable.is_reached_through_type();
        if is_field && targets.field.is_none() {
            targets.field = self.row_of(def);
        }
        if let DeclKind::Variable { value, .. } = def.decl().kind
            && def.has_flag(Flags::FORWARDS)
        {
            for meaning in self.meanings(def.unit, value, Spaces::VALUE) {
                let mut held = CallTargets::default();
                self.step((), |this| this.add_targets_of_meaning(meaning, arguments, &mut held));
                targets.merge(held);
            }
            return;
        }
        let ty = self.type_of_member(variable);
        let mut held = CallTargets::default();
        self.add_targets_of_value(ty, arguments, &mut held);
        let has_symbol = def.decl().symbol.is_some();
        let is_callable_object = matches!(ty, Ty::Instance(..)) && !held.rows.is_empty();
        let is_library_object = ty.instance_class().is_some_and(Def::is_in_library);
        let is_known_alias =
            is_alias(def) && !is_library_object && held.outcome() != Outcome::Unknown;
        if has_symbol && !is_field && !is_callable_object && !is_known_alias {
            self.add_target(def, targets);
        }
        targets.merge(held);
        if has_symbol && !targets.rows.is_empty() {
            self.add_target(def, targets);
        }
    }

    fn add_targets_of_value(
        &mut self,
        callee: Ty<'a>,
        arguments: Arguments<'a>,
        targets: &mut CallTargets,
    ) {
        for &option in callee.options() {
            match option {
                Ty::Null => {}
                Ty::ExternalName(_) | Ty::ExternalValue(..) => targets.may_be_external = true,
                Ty::Module(unit, scope) => {
                    for meaning in self.module_value(unit, scope) {
                        self.step((), |this| {
                            this.add_targets_of_meaning(meaning, arguments, targets)
                        });
                    }
                }
                _ => {
                    let callables = self.callables(option, CallSyntax::of(arguments));
                    targets.may_be_unknown |= callables.is_empty();
                    for callable in callables {
                        self.add_targets_of_callable(callable, arguments, targets);
                    }
                }
            }
        }
    }

    fn add_targets_of_callable(
        &mut self,
        callable: Callable<'a>,
        arguments: Arguments<'a>,
        targets: &mut CallTargets,
    ) {
        if let Some(instance) = callable.new_instance {
            self.add_constructed_class(instance, targets);
        }
        // The class is a target even if its constructor is not known, or has no symbol.
        let constructs = callable.new_instance.is_some();
        let Some(chosen) = self.choose_overload(callable.overloads, arguments) else {
            targets.may_be_unknown |= !constructs;
            return;
        };
        if constructs && self.row_of(chosen.def).is_none() {
            return;
        }
        if chosen.def.has_flag(Flags::PROTOTYPE) {
            match self.definitions_of(chosen, callable.overloads)[..] {
                [] => targets.may_be_external = true,
                [only] => self.add_target(only.def, targets),
                _ => targets.may_be_unknown = true,
            }
            return;
        }
        match self.dispatch_through_traits(chosen, arguments) {
            Some(member) => self.add_target(member.def, targets),
            None => targets.may_be_unknown = true,
        }
        // Whichever signature is chosen, it is the one body that runs.
        if chosen.def.has_flag(Flags::OVERLOAD)
            && let Some(body) = callable.overloads.last()
            && !body.def.has_flag(Flags::OVERLOAD)
        {
            self.add_target(body.def, targets);
        }
    }

    fn add_constructed_class(&mut self, instance: Ty<'a>, targets: &mut CallTargets) {
        match self.upper_bound(instance) {
            Ty::Instance(class, _) if class.decl().symbol.is_some() => {
                self.add_target(class, targets)
            }
            Ty::Instance(..) => {}
            Ty::ExternalValue(..) => targets.may_be_external = true,
            _ => targets.may_be_unknown = true,
        }
    }

    /// The function that `Type::function(…)` runs, where the arguments choose among `impl` blocks.
    /// `None` if they show that it is, or may be, one that the repository does not have.
    fn dispatch_through_traits(
        &mut self,
        member: Member<'a>,
        arguments: Arguments<'a>,
    ) -> Option<Member<'a>> {
        if !self.dialect.has_traits() || member.access != Access::OnClass {
            return Some(member);
        }
        let Some(&(owner, receiver)) = member.bindings.first() else { return Some(member) };
        let is_method = member.def.has_flag(Flags::TAKES_RECEIVER);
        match &owner.decl().kind {
            DeclKind::Extension(extension)
                if extension.interface.is_some() && !owner.is_external() =>
            {
                // `io::Error::from(x)` has many more implementations than the repository's, so
                // some argument must speak for this one.
                let needs_evidence =
                    !self.may_be_repository_type(receiver) && !arguments.list.is_empty();
                let score = self.fit_score(member, arguments);
                let fits = score.is_some_and(|score| score > 0 || !needs_evidence);
                (fits || is_method).then_some(member)
            }
            // `Trait::method(value)` runs the value's own implementation, if it has one.
            DeclKind::Class(_) if is_method && receiver.is_instance_of(owner) => {
                let value = self.type_of(arguments.unit, arguments.list.first()?.value);
                Some(self.implementation_for(value, owner, member.def).unwrap_or(member))
            }
            _ => Some(member),
        }
    }

    /// The implementation that `value`'s type has of `interface`'s `method`.
    fn implementation_for(
        &mut self,
        value: Ty<'a>,
        interface: Def<'a>,
        method: Def<'a>,
    ) -> Option<Member<'a>> {
        let lookup = MemberLookup::on_class(value, NameQuery::name_of(method, Spaces::VALUE));
        for meaning in self.search_extensions(value, lookup).ok()? {
            if let Meaning::Declared(member) = meaning
                && self.interface_implemented_by(member) == Some(interface)
            {
                return Some(member);
            }
        }
        None
    }

    /// The interface that a member's extension implements.
    fn interface_implemented_by(&mut self, member: Member<'a>) -> Option<Def<'a>> {
        let owner = member.owner()?;
        self.type_of(owner.unit, owner.extension()?.interface?).instance_class()
    }
}

/// Whether a variable is only another name for a function, as after `short = module.long`.
/// After `wrapped = wrap(f)` or a cast, it is a function of its own.
fn is_alias(variable: Def) -> bool {
    match variable.decl().kind {
        DeclKind::Variable { declared: None, value } => {
            !matches!(variable.unit.facts.expr(value), Expr::Call { .. } | Expr::Instance(_))
        }
        _ => false,
    }
}
