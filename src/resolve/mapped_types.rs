//! Mapped types: `{ [Key in Keys]: Value }`.
//!
//! Their members are made one at a time, when they are asked for. A type that maps the keys of
//! another gives that type's declarations, so a use of `Partial<Cart>`'s `total` leads to `Cart`.

use super::assignability::Verdict;
use super::computed::{is_generic, spread_list};
use super::keys::is_lazy_keys;
use super::lookup::{Miss, NameQuery, SearchResult};
use super::resolver::Resolver;
use super::types::{Closure, Computed, Def, Mapped, Meaning, Member, Ty, Types};
use crate::facts::{DeclKind, ExprId, Mapping};

impl<'a> Resolver<'a> {
    pub(super) fn mapped(&mut self, closure: Closure<'a, Mapping>) -> Ty<'a> {
        let written_keys = self.type_of(closure.unit, closure.syntax.keys);
        if let Ty::Computed(&Computed::KeyOf(Ty::Parameter(parameter))) = written_keys {
            let source = self.substitute(Ty::Parameter(parameter), closure.bindings);
            let mapped = self.compute(|this| {
                let mut options = Types::new();
                for &option in source.options() {
                    let bindings = this.with_binding(closure.bindings, parameter, option);
                    options.push(this.map_one_type(Closure { bindings, ..closure }, option));
                }
                this.union_or_never(&options)
            });
            if let Some(mapped) = mapped {
                return mapped;
            }
        }
        let mapped = self.mapped_object(closure);
        self.deferred(Computed::Mapped(mapped))
    }

    /// `{ [Key in keyof T]: … }`, where `T` is `source`. An array stays an array, and a type
    /// without members of its own stays as it is.
    fn map_one_type(&mut self, closure: Closure<'a, Mapping>, source: Ty<'a>) -> Ty<'a> {
        if matches!(source, Ty::Unknown | Ty::Null | Ty::Literal(..)) || self.is_primitive(source) {
            return source;
        }
        let mapped = self.mapped_object(closure);
        let array_class = self.dialect.array_class;
        match source {
            _ if closure.syntax.renamed.is_some() || mapped.is_generic => {}
            Ty::ExternalValue(..) if self.keeps_types(mapped) => return source,
            Ty::Instance(class, _) if self.is_standard_class(class, array_class) => {
                let number = self.standard_instance(self.dialect.number_class, &[]);
                let element = self.mapped_value(mapped, number);
                return self.standard_instance(array_class, &[element]);
            }
            Ty::Tuple(items) if items.iter().all(|&item| spread_list(item).is_none()) => {
                let mut mapped_items = Types::new();
                for index in 0..items.len() {
                    let key = self.number_literal(index);
                    mapped_items.push(self.mapped_value(mapped, key));
                }
                return self.tuple(&mapped_items);
            }
            _ => {}
        }
        self.deferred(Computed::Mapped(mapped))
    }

    fn mapped_object(&mut self, closure: Closure<'a, Mapping>) -> Mapped<'a> {
        let keys = self.type_in(closure, closure.syntax.keys);
        Mapped { closure, keys, is_generic: is_generic(keys), inverse_of: None }
    }

    /// The type of an expression that is a part of a closure's syntax.
    pub(super) fn type_in<T>(&mut self, closure: Closure<'a, T>, expr: ExprId) -> Ty<'a> {
        let written = self.type_of(closure.unit, expr);
        self.substitute(written, closure.bindings)
    }

    /// The `T` of `[Key in keyof T]`, or of `[Key in Keys]` where `Keys extends keyof T`.
    pub(super) fn written_source(&mut self, mapped: Mapped<'a>) -> Option<Ty<'a>> {
        let mut keys = self.type_of(mapped.closure.unit, mapped.closure.syntax.keys);
        if matches!(keys, Ty::Parameter(_)) {
            keys = self.upper_bound(keys);
        }
        keys.parts().iter().find_map(|part| match part {
            Ty::Computed(Computed::KeyOf(source)) => Some(*source),
            _ => None,
        })
    }

    /// The type whose members a mapped type maps, if there is one.
    pub(super) fn source_of(&mut self, mapped: Mapped<'a>) -> Option<Ty<'a>> {
        if let Some(&result) = mapped.inverse_of {
            return Some(result);
        }
        let written = self.written_source(mapped)?;
        Some(self.substitute(written, mapped.closure.bindings))
    }

    /// The type that declares the members of `ty`. That is `ty`, unless it maps another type.
    pub(super) fn unmapped(&mut self, ty: Ty<'a>) -> Ty<'a> {
        let Ty::Computed(&Computed::Mapped(mapped)) = ty else { return ty };
        let Some(source) = self.source_of(mapped) else { return ty };
        self.step(ty, |this| this.unmapped(source))
    }

    /// Whether each member has the type that it has in the source, as with `T[Key]`.
    pub(super) fn keeps_types(&mut self, mapped: Mapped<'a>) -> bool {
        let written = self.type_of(mapped.closure.unit, value_expr(mapped));
        let Ty::Computed(&Computed::Indexed { object, key }) = written else { return false };
        key == Ty::Parameter(key_parameter(mapped)) && Some(object) == self.written_source(mapped)
    }

    /// The type of the members that are made for `keys`.
    pub(super) fn mapped_value(&mut self, mapped: Mapped<'a>, keys: Ty<'a>) -> Ty<'a> {
        let mut values = Types::new();
        for key in self.list_keys(keys) {
            let value = self.compute(|this| match mapped.inverse_of {
                Some(&result) => this.inverse_value(mapped, result, key),
                None => this.type_for_key(mapped, value_expr(mapped), key),
            });
            let Some(value) = value else { return Ty::Unknown };
            values.push(value);
        }
        self.union_or_never(&values)
    }

    fn type_for_key(&mut self, mapped: Mapped<'a>, expr: ExprId, key: Ty<'a>) -> Ty<'a> {
        let bindings = self.with_binding(mapped.closure.bindings, key_parameter(mapped), key);
        self.type_in(Closure { bindings, ..mapped.closure }, expr)
    }

    /// The keys of a mapped type, after any `as` clause has renamed or dropped them.
    pub(super) fn keys_of_mapped(&mut self, mapped: Mapped<'a>) -> Vec<Ty<'a>> {
        let keys = self.list_keys(mapped.keys);
        let Some(renamed) = mapped.closure.syntax.renamed else { return keys };
        let mut new_keys = Vec::new();
        for key in keys {
            let new_key = self.type_for_key(mapped, renamed, key);
            new_keys.extend_from_slice(self.apparent_options(new_key).options());
        }
        new_keys
    }

    /// Mapped types stand on each other and ask for a member twice, so each answer is kept.
    pub(super) fn search_mapped(
        &mut self,
        mapped: &'a Mapped<'a>,
        query: NameQuery<'a>,
    ) -> SearchResult<'a> {
        let key = (std::ptr::from_ref(mapped), query.name);
        if let Some(known) = self.memo.mapped_members.get(&key) {
            return known.clone();
        }
        let cutoffs_before = self.cutoffs;
        let found = self.make_member(*mapped, query.text);
        if cutoffs_before == self.cutoffs && self.can_compute() {
            self.memo.mapped_members.insert(key, found.clone());
        }
        found
    }

    fn make_member(&mut self, mapped: Mapped<'a>, name: &'a str) -> SearchResult<'a> {
        if name == self.dialect.call_member || Some(name) == self.dialect.construct_member {
            return Err(Miss::Absent);
        }
        let found = self.compute(|this| {
            if name == this.dialect.index_signature {
                return this.index_signature_of_mapped(mapped);
            }
            match this.source_of(mapped) {
                Some(source) => this.member_from_source(mapped, source, name),
                None => this.member_from_keys(mapped, name),
            }
        });
        found.unwrap_or(Err(Miss::Unsure))
    }

    /// A mapped type has an index signature if its keys are more than a list of names.
    fn index_signature_of_mapped(&mut self, mapped: Mapped<'a>) -> SearchResult<'a> {
        let mut open_keys = Types::new();
        for &key in mapped.keys.options() {
            if !is_lazy_keys(key) && !matches!(key, Ty::Literal(..)) {
                open_keys.push(key);
            }
        }
        if let Some(source) = self.source_of(mapped) {
            self.property(source, self.dialect.index_signature)?;
            open_keys.push(self.standard_instance(self.dialect.string_class, &[]));
        }
        if open_keys.is_empty() {
            return Err(Miss::Absent);
        }
        Ok(self.made_up_member(mapped, self.union(&open_keys)).alone())
    }

    fn member_from_source(
        &mut self,
        mapped: Mapped<'a>,
        source: Ty<'a>,
        name: &'a str,
    ) -> SearchResult<'a> {
        let mut meanings = match self.property(source, name) {
            Ok(meanings) => meanings,
            Err(miss) if mapped.closure.syntax.renamed.is_none() => return Err(miss),
            Err(miss) => return Err(miss.max(self.miss_among_renamed(mapped))),
        };
        let key = self.string_literal(name);
        let maps_all_keys = match mapped.keys {
            Ty::Computed(&Computed::KeyOf(object)) => object.is_identical(source),
            _ => false,
        };
        if !maps_all_keys && !self.assignability(key, mapped.keys).is_possible() {
            return Err(Miss::Absent);
        }
        if let Some(renamed) = mapped.closure.syntax.renamed {
            let new_key = self.type_for_key(mapped, renamed, key);
            let new_key = self.apparent_options(new_key);
            if !new_key.options().contains(&key) {
                return Err(self.miss_among_renamed(mapped));
            }
        }
        if self.keeps_types(mapped) {
            return Ok(meanings);
        }
        let ty = self.mapped_value(mapped, key);
        for meaning in &mut meanings {
            *meaning = match *meaning {
                Meaning::Declared(member) | Meaning::Value(Ty::Function(&[.., member])) => {
                    self.retyped(member, ty)
                }
                Meaning::Value(_) => self.made_up_member(mapped, key),
            };
        }
        Ok(meanings)
    }

    /// An `as` clause that only drops keys cannot make a name that the source lacks.
    fn miss_among_renamed(&mut self, mapped: Mapped<'a>) -> Miss {
        let Closure { unit, syntax, .. } = mapped.closure;
        let key = Ty::Parameter(key_parameter(mapped));
        let only_drops = syntax.renamed.is_none_or(|renamed| self.is_or_drops(unit, renamed, key));
        if only_drops { Miss::Absent } else { Miss::Unsure }
    }

    fn member_from_keys(&mut self, mapped: Mapped<'a>, name: &'a str) -> SearchResult<'a> {
        let key = self.string_literal(name);
        if let Some(renamed) = mapped.closure.syntax.renamed {
            for old_key in self.list_keys(mapped.keys) {
                if self.type_for_key(mapped, renamed, old_key) == key {
                    return Ok(self.made_up_member(mapped, old_key).alone());
                }
            }
            return Err(Miss::Unsure);
        }
        let mut miss = Miss::Absent;
        for &option in mapped.keys.options() {
            // Any other option makes an index signature, which is the last resort of a lookup.
            if !is_lazy_keys(option) && !matches!(option, Ty::Literal(..)) {
                continue;
            }
            match self.assignability(key, option) {
                Verdict::Yes => return Ok(self.made_up_member(mapped, key).alone()),
                Verdict::No => {}
                Verdict::Open | Verdict::Unsure => miss = Miss::Unsure,
            }
        }
        Err(miss)
    }

    /// A member that nothing declares but the mapped type itself.
    fn made_up_member(&mut self, mapped: Mapped<'a>, key: Ty<'a>) -> Meaning<'a> {
        let def = Def { unit: mapped.closure.unit, id: mapped.closure.syntax.value };
        let ty = self.mapped_value(mapped, key);
        self.retyped(def.as_member(), ty)
    }

    pub(super) fn retyped(&self, member: Member<'a>, ty: Ty<'a>) -> Meaning<'a> {
        let bindings = self.with_binding(member.bindings, member.def, ty);
        Meaning::Declared(Member { bindings, ..member })
    }

    fn string_literal(&mut self, text: &'a str) -> Ty<'a> {
        let string = self.standard_instance(self.dialect.string_class, &[]);
        Ty::Literal(self.alloc(string), text)
    }
}

pub(super) fn key_parameter(mapped: Mapped) -> Def {
    Def { unit: mapped.closure.unit, id: mapped.closure.syntax.key }
}

pub(super) fn value_expr(mapped: Mapped) -> ExprId {
    match mapped.closure.unit.facts.decl(mapped.closure.syntax.value).kind {
        DeclKind::Variable { declared: Some(declared), .. } => declared,
        _ => ExprId::UNKNOWN,
    }
}
