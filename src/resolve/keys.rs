//! The keys of a type, and the types that they select: `keyof T` and `T[K]`.
//!
//! `keyof T` is listed only where that cannot be avoided. Most questions are about one key, and
//! looking up one member answers those.

use itertools::Itertools;

use super::computed::{is_generic, spread_list};
use super::lookup::{MemberLookup, Miss, NameQuery, SearchResult};
use super::resolver::Resolver;
use super::types::{Access, Computed, Def, Ty, Types};
use crate::facts::{Flags, Key, Spaces};

/// The member of a tuple whose type is the number of its items.
const LENGTH_MEMBER: &str = "length";

impl<'a> Resolver<'a> {
    /// `keyof object`
    pub(super) fn key_of(&mut self, object: Ty<'a>) -> Ty<'a> {
        match object {
            Ty::Unknown => self.unlisted_strings(),
            _ => self.deferred(Computed::KeyOf(object)),
        }
    }

    /// `object[key]`
    pub(super) fn indexed(&mut self, object: Ty<'a>, key: Ty<'a>) -> Ty<'a> {
        if object == Ty::Unknown {
            return object;
        }
        let mut selected = None;
        if !is_generic(object) && !is_generic(key) {
            selected = self.compute(|this| this.index_now(object, key));
        }
        selected.unwrap_or_else(|| self.deferred(Computed::Indexed { object, key }))
    }

    /// `object[key]`, with whatever is known of the two.
    pub(super) fn index_now(&mut self, object: Ty<'a>, key: Ty<'a>) -> Ty<'a> {
        if object == Ty::Null {
            return object;
        }
        let keys = self.list_keys(key);
        let mut selected = Types::new();
        for &option in object.options().iter().filter(|&&option| option != Ty::Null) {
            for &key in &keys {
                if !self.can_compute() {
                    return Ty::Unknown;
                }
                selected.push(self.index_with_one_key(option, key));
            }
        }
        self.union_or_never(&selected)
    }

    fn index_with_one_key(&mut self, object: Ty<'a>, key: Ty<'a>) -> Ty<'a> {
        match (object, key) {
            (Ty::Computed(&Computed::Mapped(mapped)), _)
                if mapped.closure.syntax.renamed.is_none() =>
            {
                let key = if key.is_known() { key } else { mapped.keys };
                return self.mapped_value(mapped, key);
            }
            (Ty::Tuple(items), Ty::Literal(_, text))
                if let Ok(index) = text.parse::<usize>()
                    && items.iter().take(index).all(|&item| spread_list(item).is_none()) =>
            {
                return items.get(index).map_or(Ty::Null, |&item| self.item_type(item));
            }
            (Ty::Tuple(items), Ty::Literal(_, name))
                if name == LENGTH_MEMBER
                    && items.iter().all(|&item| spread_list(item).is_none()) =>
            {
                return self.number_literal(items.len());
            }
            (_, Ty::Literal(_, name)) if let Ok(meanings) = self.property(object, name) => {
                return self.type_of_meanings(&meanings);
            }
            _ => {}
        }
        self.element_type(object)
    }

    /// The type of a tuple's item. For `...List`, that is the type of each item of the list.
    pub(super) fn item_type(&mut self, item: Ty<'a>) -> Ty<'a> {
        let Some(list) = spread_list(item) else { return item };
        let number = self.standard_instance(self.dialect.number_class, &[]);
        self.indexed(list, number)
    }

    /// What the index signature of a type gives.
    pub(super) fn element_type(&mut self, object: Ty<'a>) -> Ty<'a> {
        let query = NameQuery::new(self.dialect.index_signature, Spaces::VALUE_OR_TYPE);
        self.yielded_by_member(object, query).unwrap_or(Ty::Unknown)
    }

    /// The member `name` of `object`, without the fallbacks that `member` has.
    pub(super) fn property(&mut self, object: Ty<'a>, name: &'a str) -> SearchResult<'a> {
        let query = NameQuery::new(name, Spaces::VALUE);
        let found = match object {
            Ty::Class(&instance) => {
                self.search_declared(instance, MemberLookup::on_class(instance, query))
            }
            _ => self.search_declared(object, MemberLookup::on_instance(object.widened(), query)),
        };
        found.map_err(|miss| if miss == Miss::Undeclared { Miss::Absent } else { miss })
    }

    /// Whether `object` has a member `name`, or an index signature. If not, how sure that is.
    pub(super) fn find_key(&mut self, object: Ty<'a>, name: &'a str) -> Result<(), Miss> {
        let mut miss = Miss::Absent;
        for &option in object.options() {
            match self.property(option, name) {
                Ok(_) => return Ok(()),
                Err(Miss::Absent)
                    if self.property(option, self.dialect.index_signature).is_ok() =>
                {
                    return Ok(());
                }
                Err(option_miss) => miss = miss.max(option_miss),
            }
        }
        Err(miss)
    }

    /// `keys`, with each `keyof` in it spelled out.
    pub(super) fn listed_keys(&mut self, keys: Ty<'a>) -> Ty<'a> {
        let keys = self.list_keys(keys);
        self.union_or_never(&keys)
    }

    /// The options of `keys`, with each `keyof` among them spelled out.
    pub(super) fn list_keys(&mut self, keys: Ty<'a>) -> Vec<Ty<'a>> {
        let mut listed = Vec::new();
        for &option in keys.options() {
            match option {
                Ty::Computed(&Computed::KeyOf(object)) => listed.extend(self.keys_of(object)),
                Ty::Computed(&Computed::FilteredKeys(filter)) => {
                    let kept = self.compute(|this| this.list_filtered_keys(filter));
                    listed.extend(kept.unwrap_or_else(|| vec![self.unlisted_strings()]));
                }
                // `keyof T & string`
                Ty::Intersection(parts)
                    if let Some(&lazy) = parts.iter().find(|&&part| is_lazy_keys(part)) =>
                {
                    let mut keys = self.list_keys(lazy);
                    keys.retain(|&key| {
                        let mut others = parts.iter().filter(|&&part| part != lazy);
                        others.all(|&part| self.assignability(key, part).is_possible())
                    });
                    listed.extend(keys);
                }
                _ => listed.push(option),
            }
        }
        listed
    }

    /// The keys of `object`: a literal for each member, the string type for an index signature,
    /// and `unlisted_strings` if there may be more.
    pub(super) fn keys_of(&mut self, object: Ty<'a>) -> Vec<Ty<'a>> {
        let mut keys = Vec::new();
        self.push_keys(object, Access::OnInstance, &mut keys);
        let mut unique = Vec::new();
        let mut names = rustc_hash::FxHashSet::default();
        for key in keys {
            let is_new = match key {
                Ty::Literal(_, name) => names.insert(name),
                _ => !unique.contains(&key),
            };
            if is_new {
                unique.push(key);
            }
        }
        unique
    }

    fn push_keys(&mut self, object: Ty<'a>, access: Access, keys: &mut Vec<Ty<'a>>) {
        let listed = self.compute(|this| match object {
            Ty::Null | Ty::Function(_) => {}
            Ty::Class(&instance) => this.push_keys(instance, Access::OnClass, keys),
            Ty::Union(parts) | Ty::Intersection(parts) => {
                for &part in parts {
                    this.push_keys(part, access, keys);
                }
            }
            Ty::Instance(class, bindings) => {
                this.push_own_keys(class, access, keys);
                for &ancestor in this.ancestors(class) {
                    match ancestor {
                        Ty::Instance(base, _) => this.push_own_keys(base, access, keys),
                        _ => {
                            let ancestor = this.substitute(ancestor, bindings);
                            this.push_keys(ancestor, access, keys);
                        }
                    }
                }
            }
            Ty::Computed(&Computed::Mapped(mapped)) => keys.extend(this.keys_of_mapped(mapped)),
            Ty::Parameter(_) | Ty::Computed(_) => {
                let bound = this.upper_bound(object);
                this.push_keys(bound, access, keys);
                keys.push(this.unlisted_strings());
            }
            _ => keys.push(this.unlisted_strings()),
        });
        if listed.is_none() {
            keys.push(self.unlisted_strings());
        }
    }

    fn push_own_keys(&mut self, class: Def<'a>, access: Access, keys: &mut Vec<Ty<'a>>) {
        // The stub lists only some of the members of its named types.
        if self.is_in_stub(class) && class.decl().symbol.is_some() {
            keys.push(self.unlisted_strings());
            return;
        }
        if class.unit != self.current && class.unit != self.stub {
            self.reads.insert(Key::member_names(class.unit.path_name));
        }
        let dialect = self.dialect;
        let string = self.standard_instance(dialect.string_class, &[]);
        let class_of_names = self.alloc(string);
        for member in class.own_members().sorted_by_key(|member| member.id) {
            let name = member.name_text();
            let is_signature = name == dialect.call_member
                || name == dialect.constructor
                || Some(name) == dialect.construct_member;
            if is_signature || member.has_flag(Flags::STATIC) != (access == Access::OnClass) {
                continue;
            }
            let is_index_signature = name == dialect.index_signature;
            keys.push(if is_index_signature { string } else { Ty::Literal(class_of_names, name) });
        }
    }

    pub(super) fn number_literal(&mut self, value: usize) -> Ty<'a> {
        let number = self.standard_instance(self.dialect.number_class, &[]);
        Ty::Literal(self.alloc(number), self.arena.alloc_str(&value.to_string()))
    }

    /// The type of some strings, of which it is not known which they are.
    pub(super) fn unlisted_strings(&mut self) -> Ty<'a> {
        self.standard_instance(self.dialect.unlisted_strings_class, &[])
    }

    pub(super) fn is_unlisted_strings(&self, ty: Ty<'a>) -> bool {
        let name = self.dialect.unlisted_strings_class;
        ty.instance_class().is_some_and(|class| self.is_standard_class(class, name))
    }

    /// Whether the values of a type are not objects, as strings and numbers are not.
    pub(super) fn is_primitive(&self, ty: Ty<'a>) -> bool {
        ty.widened().instance_class().is_some_and(|class| {
            self.is_in_stub(class) && self.dialect.primitive_classes.contains(&class.name_text())
        })
    }
}

/// Whether a type stands for keys that have not been listed.
pub(super) fn is_lazy_keys(ty: Ty) -> bool {
    match ty {
        Ty::Computed(Computed::KeyOf(_) | Computed::FilteredKeys(_)) => true,
        Ty::Union(parts) | Ty::Intersection(parts) => parts.iter().copied().any(is_lazy_keys),
        _ => false,
    }
}
