//! A type as a person would write it: `list[Cart]`, `Option<T>`, `external requests.Session`.

use itertools::Itertools;

use crate::lang::Dialect;
use crate::resolve::library::is_library_path;
use crate::resolve::types::{Bindings, Computed, Def, ExternalName, Ty, Types};
use crate::text::paths::file_name;

/// Types share their parts, so a small one can unfold into billions. The rest is shown as `…`.
const MAX_SHOWN_PARTS: u32 = 40;

pub(super) fn type_text(ty: Ty, dialect: &Dialect) -> String {
    TypeWriter { brackets: dialect.type_brackets, parts_left: MAX_SHOWN_PARTS }.text(ty)
}

struct TypeWriter {
    brackets: (char, char),
    parts_left: u32,
}

impl TypeWriter {
    fn text(&mut self, ty: Ty) -> String {
        if self.parts_left == 0 {
            return "…".to_owned();
        }
        self.parts_left -= 1;
        match ty {
            Ty::Unknown => "unknown".to_owned(),
            Ty::Null => "null".to_owned(),
            Ty::ExternalName(external) if external.is_opaque => {
                format!("external member {}", external.name)
            }
            Ty::ExternalName(ExternalName { name, owner: "", .. }) => format!("external {name}"),
            Ty::ExternalName(ExternalName { name, owner, .. }) => {
                format!("external {owner}.{name}")
            }
            Ty::ExternalValue(ExternalName { name: "", .. }, arguments) => {
                self.applied("external value", arguments)
            }
            Ty::ExternalValue(ExternalName { name, .. }, arguments) => {
                self.applied(&format!("external {name}"), arguments)
            }
            Ty::Module(unit, _) if unit.path.is_empty() => "standard module".to_owned(),
            Ty::Module(unit, _) if let Some(library) = &unit.library => {
                format!("installed module {}", library.import_path)
            }
            Ty::Module(unit, _) => format!("module {}", unit.path),
            Ty::Folder(path) if is_library_path(path) => {
                format!("installed package {}", file_name(path))
            }
            Ty::Folder(path) => format!("package {path}"),
            Ty::Package(_, "") => "outermost package".to_owned(),
            Ty::Package(_, name) => format!("package {name}"),
            Ty::Class(&instance) => format!("type {}", self.text(instance)),
            Ty::Alias(alias) => format!("alias {}", alias.def.written_name()),
            Ty::Instance(class, bindings) => {
                // The bindings may go on with parameters that are not the class's own.
                let count = class.class().map_or(0, |class| class.generics.len());
                let arguments: Types = bindings.iter().take(count).map(|&(_, ty)| ty).collect();
                self.applied(class_name(class), &arguments)
            }
            // The receiver has the type of its class, or of a subclass.
            Ty::Parameter(class) if class.is_class() => class_name(class).to_owned(),
            Ty::Parameter(parameter) => parameter.written_name().to_owned(),
            Ty::Projection(&base, associated) => {
                format!("{}::{}", self.text(base), associated.written_name())
            }
            Ty::Function([]) => "function".to_owned(),
            Ty::Function([only]) if only.def.written_name().is_empty() => "function".to_owned(),
            Ty::Function([only]) => format!("function {}", only.def.written_name()),
            Ty::Function(overloads @ [first, ..]) if first.def.written_name().is_empty() => {
                format!("{} overloads", overloads.len())
            }
            Ty::Function(overloads @ [first, ..]) => {
                format!("{} overloads of {}", overloads.len(), first.def.written_name())
            }
            Ty::Tuple(items) => format!("({})", self.joined(items, ", ")),
            Ty::Computed(&computed) => self.computed(computed),
            Ty::Union([]) => "never".to_owned(),
            Ty::Union(options) => self.joined(options, " | "),
            Ty::Intersection(parts) => self.joined(parts, " & "),
            Ty::Literal(&class, _) => format!("literal {}", self.text(class)),
            Ty::Super(class, _) => format!("the bases of {}", class_name(class)),
        }
    }

    fn computed(&mut self, computed: Computed) -> String {
        match computed {
            Computed::KeyOf(object) => format!("keyof {}", self.text(object)),
            Computed::Indexed { object, key } => {
                format!("{}[{}]", self.text(object), self.text(key))
            }
            Computed::Spread(list) => format!("...{}", self.text(list)),
            Computed::Conditional(test) => self.closure("conditional type", test.bindings),
            Computed::FilteredKeys(test) => self.closure("some keys", test.bindings),
            Computed::Mapped(mapped) => format!("mapped type over {}", self.text(mapped.keys)),
        }
    }

    fn closure(&mut self, kind: &str, bindings: Bindings) -> String {
        let arguments: Types = bindings.iter().map(|&(_, ty)| ty).collect();
        self.applied(kind, &arguments)
    }

    fn applied(&mut self, name: &str, arguments: &[Ty]) -> String {
        if arguments.is_empty() {
            return name.to_owned();
        }
        let (open, close) = self.brackets;
        format!("{name}{open}{}{close}", self.joined(arguments, ", "))
    }

    fn joined(&mut self, types: &[Ty], separator: &str) -> String {
        types.iter().map(|&ty| self.text(ty)).join(separator)
    }
}

fn class_name(def: Def<'_>) -> &str {
    match def.written_name() {
        "" => "unnamed object",
        name => name,
    }
}
