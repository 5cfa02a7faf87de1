//! What type an expression has.

use std::collections::hash_map::Entry;

use super::arguments::{Arguments, CallExpr};
use super::computed::spread_list;
use super::lookup::NameQuery;
use super::resolver::Resolver;
use super::types::{
    Closure, Computed, Def, ExternalName, Meaning, Solution, Ty, Types, binding_of,
};
use super::unit::Unit;
use crate::facts::{DeclKind, Expr, ExprId, ScopeId, Spaces};

impl<'a> Resolver<'a> {
    /// The type of an expression. Where an expression depends on itself, that use is unknown.
    pub(super) fn type_of(&mut self, unit: &'a Unit, expr: ExprId) -> Ty<'a> {
        match expr {
            ExprId::UNKNOWN => return Ty::Unknown,
            ExprId::NULL => return Ty::Null,
            _ => {}
        }
        let key = (unit.id, expr);
        match self.memo.types.entry(key) {
            Entry::Occupied(known) => return known.get().unwrap_or(Ty::Unknown),
            Entry::Vacant(slot) => slot.insert(None),
        };
        let cutoffs_before = self.cutoffs;
        let ty = self.step(Ty::Unknown, |this| this.evaluate(unit, expr));
        if cutoffs_before == self.cutoffs {
            self.memo.types.insert(key, Some(ty));
        } else {
            self.memo.types.remove(&key);
        }
        ty
    }

    pub(super) fn types_of(&mut self, unit: &'a Unit, exprs: &[ExprId]) -> Types<'a> {
        exprs.iter().map(|&expr| self.type_of(unit, expr)).collect()
    }

    fn evaluate(&mut self, unit: &'a Unit, expr: ExprId) -> Ty<'a> {
        if !self.given.is_empty()
            && let Some(given) = self.type_of_given(unit, expr)
        {
            return given;
        }
        let names = &unit.facts.names;
        match *unit.facts.expr(expr) {
            Expr::Unknown => Ty::Unknown,
            Expr::Null => Ty::Null,

            // Names.
            Expr::Locals { .. } => {
                let meanings = self.meanings(unit, expr, Spaces::all());
                self.join_branches(&meanings)
            }
            Expr::Member { base, name, .. }
                if let Some(expected) = self.expected_beside_siblings(unit, base, name) =>
            {
                expected
            }
            Expr::Member { .. } => {
                let meanings = self.meanings(unit, expr, Spaces::all());
                let declared = self.type_of_meanings(&meanings);
                self.with_read_rules(unit, expr, declared)
            }
            Expr::Free { .. }
            | Expr::Local { .. }
            | Expr::ClassByText { .. }
            | Expr::Declared(_)
            | Expr::Extended { .. }
            | Expr::FieldOrKey { .. }
            | Expr::FirstFound(..) => {
                let meanings = self.meanings(unit, expr, Spaces::all());
                self.type_of_meanings(&meanings)
            }
            Expr::This(id) => Ty::Parameter(Def { unit, id }),
            Expr::ThisInObject { object, expected } => {
                self.this_in_object(Def { unit, id: object }, expected)
            }
            Expr::Super { class, after } => self.type_of_super(Def { unit, id: class }, after),
            Expr::Context(_) => Ty::Unknown,

            // Modules.
            Expr::Module(name) => self.imported_module(unit, names.text(name)),
            Expr::File(ref paths) => self.module_in_first_file(unit, paths),
            Expr::Package(name) => Ty::Package(unit, names.text(name)),
            Expr::Namespace(scope) => Ty::Module(unit, scope),
            Expr::RootModule => Ty::Module(self.root_module(unit), ScopeId::ROOT),
            Expr::ParentModule(module) => {
                let module = self.type_of(unit, module);
                self.parent_module(module)
            }

            // Calls, and types that are written out.
            Expr::Call { callee, ref arguments, constructs } => {
                let arguments = Arguments { unit, list: arguments, constructs };
                let function = self.type_of(unit, callee);
                let declared = self.call(function, arguments);
                self.with_call_rules(CallExpr { callee, arguments }, declared)
            }
            Expr::Specialized { base, ref arguments } => {
                let base = self.type_of(unit, base);
                self.map_options(base, |this, base| this.specialize(base, unit, arguments))
            }
            Expr::Instance(class) => self.instance_of_written(unit, class),
            Expr::TypeOf(value) => {
                let value = self.type_of(unit, value);
                self.map_options(value, |this, value| this.class_of(value.widened()))
            }
            Expr::Builtin { name, ref arguments } => {
                let arguments = self.types_of(unit, arguments);
                self.standard_instance(names.text(name), &arguments)
            }
            Expr::LibraryValue { path, ref arguments } => {
                let arguments = self.types_of(unit, arguments);
                self.library_value(names.text(path), &arguments)
            }
            Expr::Literal { class, text } => {
                let class = self.type_of(unit, class);
                Ty::Literal(self.alloc(class), names.text(text))
            }
            Expr::Tuple(ref items) => {
                let items = self.types_of(unit, items);
                self.tuple(&items)
            }
            Expr::Union(ref options) => {
                let options = self.types_of(unit, options);
                self.union_or_never(&options)
            }
            Expr::Intersection(ref parts) => {
                let parts = self.types_of(unit, parts);
                self.written_intersection(&parts)
            }
            Expr::FirstKnown(first, second) => {
                let first = self.type_of(unit, first);
                if !has_gaps(first) {
                    return first;
                }
                let second = self.type_of(unit, second);
                self.fill_gaps(first, second)
            }

            // Types that are computed from others.
            Expr::KeyOf(object) => {
                let object = self.type_of(unit, object);
                self.key_of(object)
            }
            Expr::Indexed { object, key } => {
                let object = self.type_of(unit, object);
                let key = self.type_of(unit, key);
                self.indexed(object, key)
            }
            Expr::Spread(list) => {
                let list = self.type_of(unit, list);
                self.deferred(Computed::Spread(list))
            }
            Expr::Conditional(ref syntax) => {
                self.conditional(Closure { unit, syntax, bindings: &[] })
            }
            Expr::Mapped(ref syntax) => self.mapped(Closure { unit, syntax, bindings: &[] }),

            // Values that are taken out of others.
            Expr::ViaMember { base, name, or_self } => {
                let base = self.type_of(unit, base);
                let query = NameQuery::written_in(unit, name, Spaces::VALUE_OR_TYPE);
                self.map_options(base, |this, base| {
                    let fallback = if or_self { base } else { Ty::Unknown };
                    this.yielded_by_member(base, query).unwrap_or(fallback)
                })
            }
            Expr::TupleElement { base, index, otherwise } => {
                let base = self.type_of(unit, base);
                let base = self.apparent_options(base);
                self.map_options(base, |this, base| match this.as_tuple(base) {
                    Ty::Null | Ty::ExternalValue(ExternalName { name: "", .. }, []) => base,
                    Ty::Tuple(items) => {
                        item_at(items, index).map_or(Ty::Unknown, |item| this.item_type(item))
                    }
                    _ => this.type_of(unit, otherwise),
                })
            }
            Expr::Payload { constructor, subject, field } => {
                let constructor = self.type_of(unit, constructor);
                let subject = self.type_of(unit, subject);
                self.pattern_field(constructor, subject, names.name(field))
            }
            Expr::FieldOwner { call, name } => self.field_owner(unit, call, name),
            Expr::Keyed(value) => {
                let value = self.type_of(unit, value);
                self.keyed_options(value)
            }
            Expr::Expanded { name, unwrapped } => {
                if self.is_unwrapping_macro(unit, name) {
                    self.type_of(unit, unwrapped)
                } else {
                    Ty::Unknown
                }
            }

            // What a test has shown.
            Expr::Narrowed { subject, class, holds } => {
                let subject = self.type_of(unit, subject);
                let class = self.type_of(unit, class);
                self.narrow_by_class(subject, class, holds)
            }
            Expr::NarrowedByMember { subject, name, value, holds } => {
                let subject = self.type_of_tested(unit, subject);
                let member = NameQuery::written_in(unit, name, Spaces::VALUE);
                match self.type_of(unit, value) {
                    constant @ Ty::Literal(..) => {
                        self.narrow_by_member(subject, member, constant, holds)
                    }
                    _ if value == ExprId::UNKNOWN => {
                        self.narrow_by_member(subject, member, Ty::Unknown, holds)
                    }
                    _ => subject,
                }
            }
            Expr::Guarded { call, index, holds } => {
                self.narrow_by_type_guard(unit, call, usize::from(index), holds)
            }

            // What a signature says.
            Expr::ReceiverOf(function) => {
                let function = self.type_of(unit, function);
                self.type_in_signature(function, |signature| signature.receiver)
            }
            Expr::ArgumentOf { call, index } => {
                self.expected_argument_type(unit, call, usize::from(index), ExprId::UNKNOWN)
            }
            Expr::ArgumentGiving { argument, result } => match *unit.facts.expr(argument) {
                Expr::ArgumentOf { call, index } => {
                    self.expected_argument_type(unit, call, usize::from(index), result)
                }
                _ => Ty::Unknown,
            },
            Expr::ExpectedObject { expected, ref keys } => {
                let expected = self.type_of(unit, expected);
                self.options_for_object(expected, unit, keys)
            }
            Expr::ParameterOf { function, index: 0 }
                if let Some(ruled) = self.ruled_first_parameter(unit, function) =>
            {
                ruled
            }
            Expr::ParameterOf { function, index } => {
                let function = self.type_of(unit, function);
                self.parameter_type_at(function, usize::from(index))
            }
            Expr::ResultOf(function) => {
                let function = self.type_of(unit, function);
                self.result_of(function)
            }
        }
    }

    /// The type of `super` inside `enclosing`. `after` is the class that `super(Base, self)` names.
    fn type_of_super(&mut self, enclosing: Def<'a>, after: Option<ExprId>) -> Ty<'a> {
        let Some(class) = self.whole_class(enclosing) else { return Ty::Unknown };
        match after.map(|after| self.type_of(enclosing.unit, after)) {
            Some(Ty::Class(&Ty::Instance(after, _))) => Ty::Super(class, after),
            _ => Ty::Super(class, class),
        }
    }

    fn is_unwrapping_macro(&mut self, unit: &'a Unit, name: ExprId) -> bool {
        let meanings = self.meanings(unit, name, Spaces::MACRO);
        let Some(Meaning::Declared(member)) = meanings.first() else { return false };
        matches!(member.def.decl().kind, DeclKind::Macro { unwraps: true, .. })
    }

    /// The tuple that a class extends, or else `ty` itself.
    fn as_tuple(&mut self, ty: Ty<'a>) -> Ty<'a> {
        let Ty::Instance(class, bindings) = self.upper_bound(ty) else { return ty };
        match self.ancestors(class).iter().find(|ancestor| matches!(ancestor, Ty::Tuple(_))) {
            Some(&tuple) => self.substitute(tuple, bindings),
            None => ty,
        }
    }

    /// What a member yields: its value if it is a field, its result if it is a method, and an
    /// instance if it is a type. `None` if no such member of `base` is known.
    pub(super) fn yielded_by_member(
        &mut self,
        base: Ty<'a>,
        query: NameQuery<'a>,
    ) -> Option<Ty<'a>> {
        match base {
            Ty::Null | Ty::ExternalValue(ExternalName { name: "", .. }, []) => return Some(base),
            Ty::ExternalValue(_, &[held])
                if self.dialect.unwrapping_members.contains(&query.text) =>
            {
                return Some(held);
            }
            _ => {}
        }
        if let Some(ruled) = self.ruled_operator_result(base, query.text, &[]) {
            return Some(ruled);
        }
        let mut meanings = self.member(base, query);
        meanings.retain(|meaning| !meaning.is_unknown_or_external());
        let first = *meanings.first()?;
        let ty = self.type_of_meanings(&meanings);
        if matches!(first, Meaning::Declared(member) if member.def.is_variable()) {
            return Some(ty);
        }
        Some(self.map_options(ty, |this, option| match option {
            Ty::Function(_) => this.result_of(option),
            _ => this.instantiate(option),
        }))
    }

    /// `first`, with what is unknown in it taken from `second`.
    fn fill_gaps(&mut self, first: Ty<'a>, second: Ty<'a>) -> Ty<'a> {
        self.step(first, |this| match (first, second) {
            (Ty::Instance(class, bindings), Ty::Instance(other, spare)) if class == other => {
                let mut filled = Solution::from_slice(bindings);
                for (parameter, ty) in &mut filled {
                    let spare = binding_of(spare, *parameter).unwrap_or(Ty::Unknown);
                    *ty = this.fill_gaps(*ty, spare);
                }
                Ty::Instance(class, this.alloc_slice(&filled))
            }
            (Ty::Tuple(items), Ty::Tuple(spare)) if items.len() == spare.len() => {
                let pairs = items.iter().zip(spare);
                let filled: Types =
                    pairs.map(|(&item, &spare)| this.fill_gaps(item, spare)).collect();
                Ty::Tuple(this.alloc_slice(&filled))
            }
            _ if first.is_known() || !second.is_known() => first,
            _ => second,
        })
    }
}

/// A negative index counts from the end.
fn item_at<'a>(items: &[Ty<'a>], index: i16) -> Option<Ty<'a>> {
    let start = if index < 0 { items.len() } else { 0 };
    let rest = items.last().filter(|&&last| spread_list(last).is_some());
    items.get(start.checked_add_signed(index.into())?).or(rest).copied()
}

/// Whether a type, or one of its arguments to a depth of two, is not known.
fn has_gaps(ty: Ty) -> bool {
    let is_incomplete = |argument: Ty| match argument {
        Ty::Instance(_, bindings) => bindings.iter().any(|&(_, inner)| inner == Ty::Unknown),
        _ => !argument.is_known(),
    };
    match ty {
        Ty::Instance(_, bindings) => bindings.iter().any(|&(_, argument)| is_incomplete(argument)),
        Ty::Tuple(items) => items.iter().any(|&item| is_incomplete(item)),
        _ => !ty.is_known(),
    }
}
