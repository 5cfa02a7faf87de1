//! From a type as it is named, such as `Box<Cart>`, to the type of its values.

use super::arguments::Arguments;
use super::calls::CallSyntax;
use super::lookup::NameQuery;
use super::resolver::Resolver;
use super::types::{Def, ExternalName, Meaning, Members, Solution, Ty, Types};
use super::unit::Unit;
use crate::facts::{Argument, Expr, ExprId, Label, Spaces};

impl<'a> Resolver<'a> {
    /// An instance of the stub's class `name`.
    pub(super) fn standard_instance(&mut self, name: &'a str, arguments: &[Ty<'a>]) -> Ty<'a> {
        let classes = self.declared_in_stub(NameQuery::new(name, Spaces::TYPE));
        let Some(class) = classes.first() else { return Ty::Unknown };
        if self.dialect.has_computed_types {
            return self.instance_of(class.def, arguments);
        }
        let arguments: Types = arguments.iter().map(|argument| argument.widened()).collect();
        self.instance_of(class.def, &arguments)
    }

    /// An instance of the standard class whose members a tuple of `items` has.
    pub(super) fn tuple_as_instance(&mut self, items: &[Ty<'a>]) -> Ty<'a> {
        let items: Types = items.iter().map(|&item| self.item_type(item)).collect();
        let element = self.union(&items);
        self.standard_instance(self.dialect.tuple_class, &[element])
    }

    /// An instance of the class whose members every value has, if the dialect has such a class.
    pub(super) fn root_instance(&mut self) -> Option<Ty<'a>> {
        let name = self.dialect.root_class?;
        Some(self.standard_instance(name, &[]))
    }

    pub(super) fn is_root_class(&self, class: Def<'a>) -> bool {
        self.dialect.root_class.is_some_and(|name| self.is_standard_class(class, name))
    }

    /// An instance of `class`. Type arguments that are not given are unknown.
    pub(super) fn instance_of(&mut self, class: Def<'a>, arguments: &[Ty<'a>]) -> Ty<'a> {
        let bindings = self.bind_type_parameters(class, arguments);
        Ty::Instance(class, self.alloc_slice(&bindings))
    }

    /// A generic type or function, with the type arguments that are `written` in `unit`.
    pub(super) fn specialize(
        &mut self,
        base: Ty<'a>,
        unit: &'a Unit,
        written: &'a [Argument],
    ) -> Ty<'a> {
        let positional = written.iter().filter(|argument| argument.label == Label::Positional);
        let arguments: Types =
            positional.map(|argument| self.type_of(unit, argument.value)).collect();
        match base {
            Ty::Class(&Ty::Instance(class, _)) => {
                let mut bindings = self.bind_type_parameters(class, &arguments);
                self.bind_associated_types(class, unit, written, &mut bindings);
                let mut bindings = self.alloc_slice(&bindings);
                if self.dialect.has_computed_types {
                    bindings = self.with_defaults_after(bindings, arguments.len());
                }
                self.class_of(Ty::Instance(class, bindings))
            }
            Ty::Alias(alias) => {
                let instance = self.expand_alias(*alias, &arguments);
                self.class_of(instance)
            }
            Ty::ExternalName(external) if !external.is_opaque => {
                self.class_of(Ty::ExternalValue(external, self.alloc_slice(&arguments)))
            }
            Ty::ExternalValue(class, _) if class.name.is_empty() => {
                Ty::ExternalValue(class, self.alloc_slice(&arguments))
            }
            Ty::Function(overloads) => {
                let mut specialized = Members::from_slice(overloads);
                for overload in &mut specialized {
                    let mut bindings = self.bind_type_parameters(overload.def, &arguments);
                    bindings.extend_from_slice(overload.bindings);
                    overload.bindings = self.alloc_slice(&bindings);
                }
                Ty::Function(self.alloc_slice(&specialized))
            }
            Ty::Module(module, scope) => {
                let module_value = self.type_of_module_value(module, scope);
                self.step(Ty::Unknown, |this| this.specialize(module_value, unit, written))
            }
            // The arguments are for the signature that a call of the object chooses.
            Ty::Instance(..) | Ty::Intersection(_) | Ty::Computed(_)
                if self.dialect.has_computed_types
                    && let Some(callable) = self.callables(base, CallSyntax::Plain).first() =>
            {
                self.specialize(Ty::Function(callable.overloads), unit, written)
            }
            _ => base,
        }
    }

    /// Adds the named arguments, such as `Item = Cart` in `Iterator<Item = Cart>`, to `bindings`.
    fn bind_associated_types(
        &mut self,
        class: Def<'a>,
        unit: &'a Unit,
        written: &[Argument],
        bindings: &mut Solution<'a>,
    ) {
        for argument in written {
            let Label::Named(name) = argument.label else { continue };
            let query = NameQuery::written_in(unit, name, Spaces::TYPE);
            let meanings = self.member(Ty::Instance(class, &[]), query);
            if let Some(&Meaning::Declared(associated)) = meanings.first() {
                bindings.push((associated.def, self.type_of(unit, argument.value)));
            }
        }
    }

    /// A value of the type that the expression `class` names.
    pub(super) fn instance_of_written(&mut self, unit: &'a Unit, class: ExprId) -> Ty<'a> {
        let is_specialized = matches!(unit.facts.expr(class), Expr::Specialized { .. });
        match self.type_of(unit, class) {
            // An argument that is written as `any` must not give way to its default.
            Ty::Class(&instance) if is_specialized && self.dialect.has_computed_types => instance,
            class => self.instantiate(class),
        }
    }

    /// A value of the type that `class` names.
    pub(super) fn instantiate(&mut self, class: Ty<'a>) -> Ty<'a> {
        self.step(Ty::Unknown, |this| match class {
            Ty::Class(&Ty::Instance(def, bindings)) => {
                Ty::Instance(def, this.with_defaults(bindings))
            }
            Ty::Class(instance) => *instance,
            Ty::Alias(alias) => this.expand_alias(*alias, &[]),
            Ty::ExternalName(external) if !external.is_opaque => Ty::ExternalValue(external, &[]),
            Ty::Null | Ty::Package(..) | Ty::ExternalValue(ExternalName { name: "", .. }, []) => {
                class
            }
            // A member of an enum is a type too.
            Ty::Literal(..) if this.dialect.has_computed_types => class,
            // A tuple of classes stands for any of them, as in `except (A, B)`.
            Ty::Union(options) | Ty::Tuple(options) => {
                let instances: Types =
                    options.iter().map(|&option| this.instantiate(option)).collect();
                this.union(&instances)
            }
            Ty::Intersection(parts) => {
                let instances: Types = parts.iter().map(|&part| this.instantiate(part)).collect();
                this.intersection(&instances)
            }
            Ty::Module(unit, scope) => {
                let module_value = this.type_of_module_value(unit, scope);
                this.instantiate(module_value)
            }
            Ty::Function(_) | Ty::Instance(..) | Ty::Parameter(_) | Ty::Computed(_)
                if this.dialect.values_can_be_classes =>
            {
                this.call(class, Arguments { unit: this.current, list: &[], constructs: true })
            }
            _ => Ty::Unknown,
        })
    }
}
