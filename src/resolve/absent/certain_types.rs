//! The types that follow from what is written, without inference, narrowing or a choice.

use itertools::Itertools;

use crate::facts::{Argument, DeclKind, Expr, ExprId, Flags, Label, ScopeKind, Spaces};
use crate::resolve::arguments::CallExpr;
use crate::resolve::lookup::NameQuery;
use crate::resolve::resolver::Resolver;
use crate::resolve::types::{Meaning, Member, Ty, Types};
use crate::resolve::unit::Unit;

impl<'a> Resolver<'a> {
    /// The module, the class or the function that an expression is, or the class of its value.
    /// Where types do not bind, that is the very class, and no subclass.
    pub(super) fn certain_type(&mut self, unit: &'a Unit, expr: ExprId) -> Option<Ty<'a>> {
        let types_bind = self.dialect.closedness?.types_bind;
        self.step(None, |this| match *unit.facts.expr(expr) {
            Expr::Module(_) | Expr::Namespace(_) => Some(this.type_of(unit, expr)),
            Expr::Local { .. } | Expr::Locals { .. } => {
                let meanings = this.meanings(unit, expr, Spaces::all());
                this.certain_type_of_meanings(&meanings)
            }
            Expr::Member { base, name, spaces } => {
                let query = NameQuery::written_in(unit, name, spaces);
                this.certain_type_of_member(unit, base, query)
            }
            Expr::Specialized { base, .. } => this.certain_type(unit, base),
            Expr::Call { callee, .. } => match this.certain_type(unit, callee)? {
                Ty::Class(&Ty::Instance(class, _)) => {
                    this.plain_hierarchy(class)?;
                    Some(this.instance_of(class, &[]))
                }
                Ty::Function(overloads) if types_bind => this.written_result(overloads),
                _ => None,
            },
            Expr::ViaMember { base, name, .. } if types_bind => {
                let base = this.certain_type(unit, base)?;
                // The standard containers, such as a promise, give what they were declared to hold.
                let is_standard = this.is_in_stub(base.instance_class()?);
                let query = NameQuery::written_in(unit, name, Spaces::all());
                this.yielded_by_member(base, query).filter(|_| is_standard)
            }
            Expr::ViaMember { .. } => this.entered_instance(unit, expr),
            // An object literal may have only the keys of the parameter that it is passed to.
            // An object that is spread into it is not held to that.
            Expr::ExpectedObject { expected, .. } => match unit.facts.expr(expected) {
                Expr::ExpectedObject { .. } => None,
                _ => this.certain_type(unit, expected),
            },
            Expr::ArgumentGiving { argument, .. } => this.certain_type(unit, argument),
            Expr::ArgumentOf { call, index } if types_bind => {
                this.written_parameter(CallExpr::at(unit, call)?, index.into())
            }
            _ => None,
        })
    }

    fn certain_type_of_member(
        &mut self,
        unit: &'a Unit,
        base: ExprId,
        query: NameQuery<'a>,
    ) -> Option<Ty<'a>> {
        let is_on_receiver =
            matches!(self.type_of(unit, base), Ty::Parameter(def) if def.is_class());
        let base =
            if is_on_receiver { self.type_of(unit, base) } else { self.certain_type(unit, base)? };
        if let Ty::Instance(class, _) | Ty::Class(&Ty::Instance(class, _)) = base {
            self.plain_hierarchy(class)?;
        }
        let meanings = self.member(base, query);
        let ty = self.certain_type_of_meanings(&meanings)?;
        // A subclass may override what the receiver inherits.
        if is_on_receiver && !matches!(ty, Ty::Instance(..)) { None } else { Some(ty) }
    }

    fn certain_type_of_meanings(&mut self, meanings: &[Meaning<'a>]) -> Option<Ty<'a>> {
        let member = match *meanings {
            [Meaning::Value(ty @ (Ty::Module(..) | Ty::Function(_)))] => return Some(ty),
            [Meaning::Declared(member)] => member,
            _ => return None,
        };
        let def = member.def;
        if def.has_flag(Flags::NARROWED) || def.has_flag(Flags::ALTERED) {
            return None;
        }
        let types_bind = self.dialect.closedness?.types_bind;
        match def.decl().kind {
            DeclKind::Function(_) if def.has_flag(Flags::GETTER) => None,
            DeclKind::Function(_) | DeclKind::Class(_) => Some(self.type_of_member(member)),
            DeclKind::Variable { declared: Some(declared), .. } if types_bind => {
                self.written_type(def.unit, declared)
            }
            DeclKind::Variable { value, .. } => {
                // What a class's body assigns may be a default, or a descriptor.
                let is_class_level = def.unit.facts.scope(def.decl().scope).kind
                    == ScopeKind::Members
                    && !def.has_flag(Flags::SET_BY_METHOD);
                // A library may bind its variables again as it runs, from any of its files.
                let may_be_replaced = is_class_level || def.is_in_library();
                if def.has_flag(Flags::PARAMETER) || (may_be_replaced && !types_bind) {
                    return None;
                }
                self.certain_type(def.unit, value)
            }
            _ => None,
        }
    }

    /// The instance that a `with` statement binds, if that is the one that it was given.
    fn entered_instance(&mut self, unit: &'a Unit, entered: ExprId) -> Option<Ty<'a>> {
        let mut manager = entered;
        while let Expr::ViaMember { base, .. } = *unit.facts.expr(manager) {
            manager = base;
        }
        let instance = self.certain_type(unit, manager)?;
        let is_same = self.type_of(unit, entered).is_instance_of(instance.instance_class()?);
        if is_same { Some(instance) } else { None }
    }

    /// The class that the only signature of a call says an argument must have.
    fn written_parameter(&mut self, call: CallExpr<'a>, index: usize) -> Option<Ty<'a>> {
        let arguments = call.arguments.list.get(..=index)?;
        // A JSX element has one unknown argument, and its framework allows further attributes.
        let is_plain = |argument: &Argument| argument.label == Label::Positional;
        if !arguments.iter().all(is_plain) || arguments[index].value == ExprId::UNKNOWN {
            return None;
        }
        let overloads = match self.certain_type(call.arguments.unit, call.callee)? {
            Ty::Function(overloads) => overloads,
            Ty::Class(&instance) => self.constructors(instance),
            _ => return None,
        };
        let [Member { def, .. }] = *overloads else { return None };
        self.written_type(def.unit, def.function()?.parameters.get(index)?.declared)
    }

    /// The class that every overload says it returns.
    fn written_result(&mut self, overloads: &[Member<'a>]) -> Option<Ty<'a>> {
        let mut results = Types::new();
        for Member { def, bindings, .. } in overloads {
            let result = def.function()?.result;
            results.push(match self.type_of(def.unit, result) {
                // A method that returns `this` gives its receiver.
                own @ Ty::Parameter(class) if class.is_class() => self.substitute(own, bindings),
                _ => self.written_type(def.unit, result)?,
            });
        }
        results.into_iter().all_equal_value().ok()
    }

    /// The instance that an annotation stands for, if it simply names a class. A type argument that
    /// does not is unknown.
    pub(super) fn written_type(&mut self, unit: &'a Unit, annotation: ExprId) -> Option<Ty<'a>> {
        let facts = &unit.facts;
        self.step(None, |this| {
            let named = match *facts.expr(annotation) {
                Expr::Instance(named) => named,
                Expr::Union(ref options) => {
                    let values =
                        options.iter().filter(|&&one| !matches!(facts.expr(one), Expr::Null));
                    return this.written_type(unit, *values.exactly_one().ok()?);
                }
                _ => return None,
            };
            let (path, arguments) = match *facts.expr(named) {
                Expr::Specialized { base, ref arguments } => (base, &arguments[..]),
                _ => (named, &[][..]),
            };
            let [Meaning::Declared(Member { def, .. })] = *this.meanings(unit, path, Spaces::TYPE)
            else {
                return None;
            };
            if let DeclKind::Alias { ref generics, target } = def.decl().kind {
                return if generics.is_empty() {
                    this.written_type(def.unit, target)
                } else {
                    None
                };
            }
            let mut types = Types::new();
            for argument in arguments {
                types.push(this.written_type(unit, argument.value).unwrap_or(Ty::Unknown));
            }
            // A default stands for an argument that is not written, and may be approximate.
            types.resize(types.len().max(def.class()?.generics.len()), Ty::Unknown);
            Some(this.instance_of(def, &types))
        })
    }
}
