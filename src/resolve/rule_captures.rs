//! What a pattern has captured from a call, and the type that a rule's `returns` makes of it.

use super::lookup::NameQuery;
use super::resolver::Resolver;
use super::types::{Ty, Types};
use super::unit::Unit;
use crate::facts::Spaces;
use crate::frameworks::{Captures, Rendered, RuleText, Step, TypeText, ValuePattern};

#[derive(Clone, Copy)]
pub(super) enum Captured<'a> {
    /// A part of the name that was matched.
    Text(&'a str),
    Type(Ty<'a>),
}

pub(super) struct TypeCaptures<'a, 'r> {
    /// The file that the match is in.
    unit: &'a Unit,
    entries: Vec<(&'r str, Captured<'a>)>,
}

impl<'a, 'r> TypeCaptures<'a, 'r> {
    pub fn new(unit: &'a Unit) -> Self {
        Self { unit, entries: Vec::new() }
    }

    pub fn add(&mut self, name: &'r str, captured: Captured<'a>) {
        self.entries.push((name, captured));
    }

    /// Matches a pattern against the type of an argument, which is `None` if that is absent.
    pub fn bind(&mut self, pattern: &'r ValuePattern, argument: Option<Ty<'a>>) -> bool {
        match (pattern, argument) {
            (ValuePattern::Literal(wanted), _) => {
                matches!(argument, Some(Ty::Literal(_, text)) if text == wanted)
            }
            (ValuePattern::Named(_, inner), _) if !self.bind(inner, argument) => false,
            (ValuePattern::Capture(name) | ValuePattern::Named(name, _), Some(ty)) => {
                self.add(name, Captured::Type(ty));
                true
            }
            _ => true,
        }
    }

    fn get(&self, step: &Step) -> Option<Captured<'a>> {
        let Step::Member(wanted) = step else { return None };
        self.entries.iter().find(|(name, _)| name == wanted).map(|&(_, captured)| captured)
    }
}

impl Captures for TypeCaptures<'_, '_> {
    fn texts(&self, path: &[Step]) -> Option<Vec<String>> {
        let [only] = path else { return None };
        let text = match self.get(only)? {
            Captured::Text(text) | Captured::Type(Ty::Literal(_, text)) => text,
            Captured::Type(Ty::Instance(class, _) | Ty::Class(&Ty::Instance(class, _))) => {
                class.name_text()
            }
            Captured::Type(Ty::ExternalName(external)) => external.name,
            Captured::Type(_) => return None,
        };
        Some(vec![text.to_owned()])
    }

    fn is_present(&self, path: &[Step]) -> bool {
        match (path.first().and_then(|first| self.get(first)), path.get(1)) {
            (Some(Captured::Type(ty)), Some(Step::Member(name)))
                if let Ok(index) = name.parse() =>
            {
                matches!(ty, Ty::Function(_)) || type_argument(ty, index).is_some()
            }
            (captured, _) => captured.is_some(),
        }
    }
}

/// The type argument at `index` of the first part of `ty` that has one.
fn type_argument(ty: Ty, index: usize) -> Option<Ty> {
    ty.options().iter().flat_map(Ty::parts).find_map(|part| match *part {
        Ty::ExternalValue(_, arguments) => arguments.get(index).copied(),
        Ty::Instance(_, bindings) => {
            bindings.get(index).map(|&(_, argument)| argument).filter(|it| it.is_known())
        }
        _ => None,
    })
}

impl<'a> Resolver<'a> {
    /// It is `None` if a capture is absent, or is a text that names no class.
    pub(super) fn fill_type(
        &mut self,
        text: &TypeText,
        captures: &TypeCaptures<'a, '_>,
    ) -> Option<Ty<'a>> {
        Some(match text {
            TypeText::Standard { name, arguments } => {
                let arguments = self.fill_types(arguments, captures)?;
                self.standard_instance(self.arena.alloc_str(name), &arguments)
            }
            TypeText::Library { path, arguments } => {
                let arguments = self.fill_types(arguments, captures)?;
                self.library_value(self.arena.alloc_str(path), &arguments)
            }
            TypeText::Captured(text) => self.captured_type(text, captures)?,
            TypeText::ClassOf(instance) => {
                let instance = self.fill_type(instance, captures)?;
                self.map_options(instance, |this, option| this.class_of(option))
            }
            TypeText::Tuple(items) => {
                let items = self.fill_types(items, captures)?;
                Ty::Tuple(self.alloc_slice(&items))
            }
            TypeText::Intersection(parts) => {
                let filled = self.fill_types(parts, captures)?;
                self.intersection_of_known(&filled)
            }
        })
    }

    fn fill_types(
        &mut self,
        texts: &[TypeText],
        captures: &TypeCaptures<'a, '_>,
    ) -> Option<Types<'a>> {
        texts.iter().map(|text| self.fill_type(text, captures)).collect()
    }

    fn captured_type(
        &mut self,
        text: &RuleText,
        captures: &TypeCaptures<'a, '_>,
    ) -> Option<Ty<'a>> {
        let path = match text.render(captures) {
            Rendered::Absent => return None,
            Rendered::Texts(texts) => return self.instance_named(texts.first()?, captures),
            Rendered::Value(path) => path,
        };
        let mut ty = match captures.get(path.first()?)? {
            Captured::Text(name) | Captured::Type(Ty::Literal(_, name)) => {
                self.instance_named(name, captures)?
            }
            Captured::Type(ty) => self.value_behind(ty),
        };
        for step in &path[1..] {
            let Step::Member(name) = step else { continue };
            ty = match name.parse() {
                Ok(position) => type_argument(ty, position)?,
                Err(_) => {
                    let query = NameQuery::new(self.arena.alloc_str(name), Spaces::VALUE);
                    let member = self.step(None, |this| this.yielded_by_member(ty, query));
                    self.value_behind(member.unwrap_or(Ty::Unknown))
                }
            };
        }
        Some(ty)
    }

    fn instance_named(&mut self, text: &str, captures: &TypeCaptures<'a, '_>) -> Option<Ty<'a>> {
        let classes = self.registered_classes(captures.unit, text);
        let class = self.type_of_meanings(&classes);
        Some(self.instantiate(class)).filter(|instance| instance.is_known())
    }

    /// A class stands for its instances, and a function for its result.
    fn value_behind(&mut self, ty: Ty<'a>) -> Ty<'a> {
        self.map_options(ty, |this, option| match option {
            Ty::Class(_) | Ty::Alias(_) | Ty::ExternalName(_) => this.instantiate(option),
            Ty::Function(_) => this.result_of(option),
            _ => option,
        })
    }

    pub(super) fn intersection_of_known(&self, types: &[Ty<'a>]) -> Ty<'a> {
        let mut parts = Types::new();
        for &part in types.iter().flat_map(Ty::parts) {
            if part.is_known() && !parts.contains(&part) {
                parts.push(part);
            }
        }
        self.intersection(&parts)
    }
}
