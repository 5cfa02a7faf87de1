//! Which external class supplies a value's members, by its import path.

use super::import_path::ImportPath;
use super::lookup::NameQuery;
use super::members::MAX_POINTER_DEPTH;
use super::resolver::Resolver;
use super::types::{Def, Meaning, Ty};
use super::unit::Unit;
use crate::facts::{DeclKind, Expr, ExprId, Spaces};

impl<'a> Resolver<'a> {
    /// The external class that gives the value `receiver` the member with this `meaning`.
    pub(super) fn path_of_receiver(
        &mut self,
        unit: &'a Unit,
        receiver: ExprId,
        member: NameQuery<'a>,
        meaning: Meaning<'a>,
    ) -> Option<&'a ImportPath<'a>> {
        let outermost = self.sole_type_of(unit, receiver)?;
        let found_on = meaning.members().first().and_then(|found| found.receiver());
        let supplier = self.without_pointers(outermost, found_on);
        match supplier {
            Ty::ExternalValue(..) if self.dialect.externals.is_wrapper_member(member.text) => None,
            Ty::ExternalValue(class, _) => class.path,
            Ty::Instance(class, _) if !class.is_external() => {
                self.path_of_inheriting(supplier, meaning)
            }
            Ty::Instance(class, _) if class.is_in_library() => self.path_of_library_def(class),
            Ty::Instance(..) if supplier == outermost => self.path_of_class_of(unit, receiver),
            Ty::Instance(class, _) => self.path_of_exact_class(class),
            Ty::Super(..) => self.path_of_inheriting(supplier, meaning),
            // A rule has made a library's value that also has the repository's members.
            Ty::Intersection(parts) if !self.dialect.is_static => {
                parts.iter().find_map(|part| match part {
                    Ty::ExternalValue(class, _) => class.path,
                    _ => None,
                })
            }
            _ => None,
        }
    }

    /// The external class that the value `expr` is an instance of.
    pub(super) fn path_of_class_of(
        &mut self,
        unit: &'a Unit,
        expr: ExprId,
    ) -> Option<&'a ImportPath<'a>> {
        let class = match self.sole_type_of(unit, expr)? {
            Ty::ExternalValue(class, _) => return class.path,
            Ty::Instance(class, _) if self.is_in_stub(class) => class,
            Ty::Instance(class, _) => return self.path_of_library_def(class),
            _ => return None,
        };
        let Some(written) = self.written_class(unit, expr, class) else {
            return self.path_of_exact_class(class);
        };
        // `typing.Dict` is only an older spelling of `dict`.
        let name = class.name_text();
        if written.name() != name && written.name().eq_ignore_ascii_case(name) {
            return Some(self.alloc(ImportPath::Global(name)));
        }
        Some(written)
    }

    /// The external base from which a class of the repository has the member with this `meaning`.
    /// `None` if there are several, since any of them may have it.
    pub(super) fn path_of_inheriting(
        &mut self,
        instance: Ty<'a>,
        meaning: Meaning<'a>,
    ) -> Option<&'a ImportPath<'a>> {
        let owner = meaning.members().first().and_then(|member| member.owner());
        if owner.is_some_and(|owner| self.is_root_class(owner)) {
            return None;
        }
        let (Ty::Instance(class, _) | Ty::Super(class, _)) = self.upper_bound(instance) else {
            return None;
        };
        let ancestors = self.ancestors(class).iter().filter_map(|base| base.instance_class());
        let mut sole_base = None;
        for ancestor in [class].into_iter().chain(ancestors) {
            if ancestor.is_external() {
                continue;
            }
            for base in self.external_bases(ancestor) {
                let path = self.path_of_class_of(ancestor.unit, base)?;
                if sole_base.replace(path).is_some_and(|other| other != path) {
                    return None;
                }
            }
        }
        sole_base
    }

    /// The bases of a class, or the interface of an extension, that are not the repository's.
    pub(super) fn external_bases(&mut self, declaration: Def<'a>) -> Vec<ExprId> {
        let mut bases = match &declaration.decl().kind {
            DeclKind::Class(class) => class.bases.clone(),
            DeclKind::Extension(extension) => Vec::from_iter(extension.interface),
            _ => Vec::new(),
        };
        bases.retain(|&base| match self.type_of(declaration.unit, base) {
            Ty::Instance(class, _) => class.is_external() && !self.is_root_class(class),
            _ => true,
        });
        bases
    }

    /// The type of a value, if it can have only one apart from null.
    fn sole_type_of(&mut self, unit: &'a Unit, expr: ExprId) -> Option<Ty<'a>> {
        let ty = self.type_of(unit, expr);
        let mut options = ty.options().iter().filter(|&&option| option != Ty::Null);
        let first = options.next()?.widened();
        let is_same_class = |other: &Ty<'a>| match (first, other.widened()) {
            (Ty::Instance(class, _), other) => other.is_instance_of(class),
            (Ty::ExternalValue(class, _), Ty::ExternalValue(other, _)) => class == other,
            _ => false,
        };
        if !options.all(is_same_class) {
            return None;
        }
        Some(self.upper_bound(first))
    }

    /// What a pointer such as `Arc<Client>` holds, unless the member was found on the pointer.
    fn without_pointers(&mut self, mut ty: Ty<'a>, found_on: Option<Ty<'a>>) -> Ty<'a> {
        for _ in 0..MAX_POINTER_DEPTH {
            let Ty::Instance(_, &[(_, held), ..]) = ty else { break };
            if found_on == Some(ty) || self.pointee_of(ty) != Some(held) {
                break;
            }
            ty = held;
        }
        ty
    }

    fn path_of_exact_class(&self, class: Def<'a>) -> Option<&'a ImportPath<'a>> {
        let name = class.written_name();
        if !self.dialect.externals.is_exact_class(name) {
            return None;
        }
        Some(self.alloc(ImportPath::Global(name)))
    }

    /// The name by which the annotation or the constructor behind a value calls its `class`.
    fn written_class(
        &mut self,
        unit: &'a Unit,
        value: ExprId,
        class: Def<'a>,
    ) -> Option<&'a ImportPath<'a>> {
        // The stub's own spelling is the one that cannot be trusted.
        if unit == self.stub {
            return None;
        }
        let ty = self.type_of(unit, value);
        if !ty.options().iter().any(|option| option.widened().is_instance_of(class)) {
            return None;
        }
        self.step(None, |this| match *unit.facts.expr(value) {
            Expr::Instance(name) => this.import_path_of(unit, name),
            // A name such as `__slice` is the stub's own invention.
            Expr::Builtin { .. } if class.name_text().starts_with("__") => None,
            Expr::Builtin { .. } => Some(this.alloc(ImportPath::Global(class.written_name()))),
            Expr::Call { callee, .. } => this.class_written_in_call(unit, callee, class),
            Expr::Narrowed { subject, .. } => this.written_class(unit, subject, class),
            Expr::FirstKnown(first, second) => {
                [first, second].into_iter().find_map(|part| this.written_class(unit, part, class))
            }
            Expr::Union(ref options) => {
                options.iter().find_map(|&option| this.written_class(unit, option, class))
            }
            _ => {
                let meanings = this.meanings(unit, value, Spaces::all());
                let variable = meanings.first()?.members().first()?.def;
                let DeclKind::Variable { declared, value } = variable.decl().kind else {
                    return None;
                };
                this.written_class(variable.unit, declared.unwrap_or(value), class)
            }
        })
    }

    fn class_written_in_call(
        &mut self,
        unit: &'a Unit,
        callee: ExprId,
        class: Def<'a>,
    ) -> Option<&'a ImportPath<'a>> {
        match self.type_of(unit, callee) {
            Ty::Class(_) | Ty::Alias(_) => self.import_path_of(unit, callee),
            Ty::Function(&[function]) if function.def.unit != self.stub => {
                self.written_class(function.def.unit, function.def.function()?.result, class)
            }
            // `HashMap::new()` makes the type that it is called on.
            Ty::Function(&[function]) if function.receiver()?.is_instance_of(class) => {
                let Expr::Member { base, .. } = *unit.facts.expr(callee) else { return None };
                let is_type = matches!(self.type_of(unit, base), Ty::Class(_) | Ty::Alias(_));
                if is_type { self.import_path_of(unit, base) } else { None }
            }
            _ => None,
        }
    }
}
