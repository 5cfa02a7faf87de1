//! The columns that a file of models declares, with only what the database knows of each.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::code_text::{arguments_of, without_comments};
use crate::change::files::outline_of;
use crate::facts::SymbolKind;
use crate::index::FileVersion;
use crate::text::body::Lines;
use crate::text::paths::{extension_of, file_name};
use crate::text::pattern::{Pattern, pattern};

/// The options of a field that reach the database, each with its default.
const DJANGO_OPTIONS: [(&str, &str); 9] = [
    ("null", "False"),
    ("unique", "False"),
    ("primary_key", "False"),
    ("db_index", ""),
    ("db_column", ""),
    ("db_default", ""),
    ("max_length", ""),
    ("max_digits", ""),
    ("decimal_places", ""),
];
const SQLALCHEMY_OPTIONS: [(&str, &str); 4] =
    [("unique", "False"), ("index", "False"), ("primary_key", "False"), ("server_default", "")];

static PYTHON_FIELD: Pattern =
    pattern!(r"^\s*\w+\s*(?::(?<annotation>[^=]+))?(?:=\s*(?<callee>[\w.]+)\(|\s*$)");
static KEYWORD: Pattern = pattern!(r"(?s)^(?<name>\w+)\s*=\s*(?<value>.*)");
/// What does not tell one value from another: layout, quotes, modules and empty brackets.
static SPELLING: Pattern = pattern!(r#"\b(?:sa|db|sqlalchemy|models|orm)\.|[\s"']|\(\)|,\s*$"#);
/// The library's own types. A project's type may be stored just like the one that it replaces.
static SQLALCHEMY_TYPE: Pattern = pattern!(
    r"(?i)^(?:(?:Big|Small)?Integer|String|VARCHAR|(?:Unicode)?Text|Unicode|Boolean|Float|Double",
    r"|Numeric|Date|Time|DateTime|Interval|JSONB?|LargeBinary|Uuid)\b",
);
static UNMANAGED: Pattern = pattern!(r"\bmanaged\s*=\s*False");
static PRISMA_BLOCK: Pattern = pattern!(r"^\s*(?<keyword>\w+)\s+(?<name>\w+)\s*\{");
static PRISMA_MAP: Pattern = pattern!(r#"@map\(\s*(?:name:\s*)?"(?<name>[^"]*)"\s*\)"#);
/// The attributes that Prisma's client carries out by itself.
static PRISMA_CLIENT_ATTRIBUTE: Pattern =
    pattern!(r"@default\((?:uuid|cuid|ulid|nanoid)\(\d*\)\)|@updatedAt|@ignore");
static RAILS_TABLE: Pattern = pattern!(r#"^\s*create_table\s+"(?<name>[^"]+)""#);
static RAILS_COLUMN: Pattern = pattern!(r#"^\s*t\.(?<type>\w+)\s+"(?<name>\w+)""#);

#[derive(Clone, Copy, PartialEq)]
pub enum Mapper {
    Django,
    SqlAlchemy,
    Prisma,
    Rails,
}

pub struct Column {
    pub mapper: Mapper,
    pub model: String,
    /// Its name in the database. An index of Prisma's goes by its declaration.
    pub name: String,
    pub path: String,
    pub line: u32,
    /// An attribute that is not known is left out.
    attributes: Attributes,
}

type Attributes = BTreeMap<&'static str, String>;

impl Column {
    pub fn differs_from(&self, other: &Self) -> bool {
        let differs = |(key, value)| other.attributes.get(key).is_some_and(|other| other != value);
        self.attributes.iter().any(differs)
    }
}

pub fn may_have_columns(path: &str) -> bool {
    matches!(extension_of(path), "py" | "prisma") || file_name(path) == "schema.rb"
}

/// `tables` has the classes that the rules of frameworks take for tables.
pub fn of(version: &FileVersion, tables: &FxHashSet<String>) -> Vec<Column> {
    let code = without_comments(&version.path, version.text.as_deref().unwrap_or_default());
    match extension_of(&version.path) {
        "py" => of_python(version, &code, tables),
        "prisma" => of_prisma(&version.path, &code),
        _ => of_rails(&version.path, &code),
    }
}

fn of_python(version: &FileVersion, code: &str, tables: &FxHashSet<String>) -> Vec<Column> {
    let lines = Lines::new(code);
    let outline = outline_of(Some(version));
    let classes = outline.iter().filter(|symbol| symbol.kind == SymbolKind::Class);
    let managed = classes.filter(|it| !UNMANAGED.is_match(lines.span(it.line, it.end_line)));
    let class_names: FxHashSet<&str> = managed.map(|it| it.qualified_name.as_str()).collect();

    let mut columns = Vec::new();
    for symbol in outline {
        let Some((model, _)) = symbol.qualified_name.rsplit_once('.') else { continue };
        let statement = lines.span(symbol.line, symbol.end_line);
        let Some(field) = PYTHON_FIELD.captures(statement) else { continue };
        if !class_names.contains(model) {
            continue;
        }
        let callee = field.name("callee").map_or("", |callee| callee.as_str());
        let annotation = field.name("annotation").map_or("", |it| it.as_str().trim());
        let arguments = Arguments::parse(&statement[field[0].len()..]);
        let constructor = callee.rsplit('.').next().unwrap_or(callee);

        let is_django_field = constructor.ends_with("Field") || constructor == "ForeignKey";
        let is_in_django_model = callee.starts_with("models.") || tables.contains(model);
        let is_bare_column = callee.is_empty() && annotation.contains("Mapped[");
        let mut name = symbol.name.clone();
        let (mapper, attributes) = if is_django_field && is_in_django_model && callee != "Field" {
            (Mapper::Django, django_attributes(constructor, &arguments))
        } else if matches!(constructor, "Column" | "mapped_column") || is_bare_column {
            name = arguments.leading_text().unwrap_or(name);
            (Mapper::SqlAlchemy, sqlalchemy_attributes(constructor, annotation, &arguments))
        } else {
            continue;
        };
        let model = model.to_owned();
        let path = version.path.clone();
        columns.push(Column { mapper, model, name, path, line: symbol.line, attributes });
    }
    columns
}

#[derive(Default)]
struct Arguments<'a> {
    positional: Vec<&'a str>,
    keywords: BTreeMap<String, String>,
}

impl<'a> Arguments<'a> {
    fn parse(text: &'a str) -> Self {
        let mut arguments = Self::default();
        for argument in arguments_of(text) {
            if let Some(keyword) = KEYWORD.captures(argument) {
                arguments.keywords.insert(keyword["name"].to_owned(), plain(&keyword["value"]));
            } else {
                arguments.positional.push(argument);
            }
        }
        arguments
    }

    fn leading_text(&self) -> Option<String> {
        self.positional.first().filter(|first| is_text(first)).map(|first| plain(first))
    }

    fn options(&self, defaults: &[(&'static str, &str)]) -> Attributes {
        let mut options = Attributes::new();
        for &(name, default) in defaults {
            let value = self.keywords.get(name).map_or(default, String::as_str);
            // A constant may have the very value that was written out before.
            let is_constant = value.starts_with(char::is_alphabetic)
                && name.starts_with("max_")
                && value != "None";
            if !is_constant {
                options.insert(name, value.to_owned());
            }
        }
        options
    }
}

fn is_text(argument: &str) -> bool {
    argument.starts_with(['"', '\''])
}

fn plain(value: &str) -> String {
    SPELLING.replace_all(value, "").replace(",)", ")")
}

fn django_attributes(constructor: &str, arguments: &Arguments) -> Attributes {
    let mut attributes = arguments.options(&DJANGO_OPTIONS);
    attributes.insert("type", constructor.to_owned());
    attributes
}

fn sqlalchemy_attributes(constructor: &str, annotation: &str, arguments: &Arguments) -> Attributes {
    let mut attributes = arguments.options(&SQLALCHEMY_OPTIONS);
    let values = arguments.positional.iter().filter(|it| !is_text(it)).map(|it| plain(it));
    let (foreign_keys, types): (Vec<_>, Vec<_>) = values.partition(|it| it.starts_with("Foreign"));
    attributes.insert("foreign key", foreign_keys.concat());
    if types.first().is_some_and(|first| SQLALCHEMY_TYPE.is_match(first)) {
        attributes.insert("type", types.concat());
    }
    // Only `mapped_column` reads the annotation.
    let is_annotated = constructor != "Column" && !annotation.is_empty();
    let is_optional = annotation.contains("None") || annotation.contains("Optional[");
    if is_annotated && types.is_empty() && !is_optional {
        attributes.insert("annotation", plain(annotation));
    }
    let is_key = attributes.get("primary_key").is_some_and(|value| value == "True");
    let by_default = if !is_key && (is_optional || !is_annotated) { "True" } else { "False" };
    let nullable = arguments.keywords.get("nullable").map_or(by_default, String::as_str);
    attributes.insert("nullable", nullable.to_owned());
    attributes
}

fn of_prisma(path: &str, code: &str) -> Vec<Column> {
    let blocks = || code.lines().filter_map(|line| PRISMA_BLOCK.captures(line));
    let enums = blocks().filter(|block| &block["keyword"] == "enum");
    let enums: FxHashSet<String> = enums.map(|block| block["name"].to_owned()).collect();

    let mut columns = Vec::new();
    let mut model = None;
    for (line, text) in (1..).zip(code.lines()) {
        let text = text.split("//").next().unwrap_or(text).trim();
        if let Some(block) = PRISMA_BLOCK.captures(text) {
            let is_stored = matches!(&block["keyword"], "model" | "enum");
            model = if is_stored { Some(block["name"].to_owned()) } else { None };
        } else if text.starts_with('}') {
            model = None;
        } else if let Some(model) = &model
            && let Some((name, definition)) = prisma_member(text, &enums)
        {
            columns.push(Column {
                mapper: Mapper::Prisma,
                model: model.clone(),
                name,
                path: path.to_owned(),
                line,
                attributes: Attributes::from([("type", definition)]),
            });
        }
    }
    columns
}

/// The name and the definition of a field, an index or an enum's value, if the database has it.
fn prisma_member(text: &str, enums: &FxHashSet<String>) -> Option<(String, String)> {
    const SCALARS: [&str; 9] =
        ["String", "Boolean", "Int", "BigInt", "Float", "Decimal", "DateTime", "Json", "Bytes"];
    if ["@@index", "@@unique", "@@id"].iter().any(|start| text.starts_with(start)) {
        return Some((plain(text), String::new()));
    }
    let mut words = text.split_whitespace();
    let field_name = words.next().filter(|word| word.starts_with(char::is_alphabetic))?;
    if let Some(field_type) = words.next().filter(|word| !word.starts_with('@')) {
        let field_type = field_type.trim_end_matches(['?', '[', ']']);
        // A relation is stored in the scalar fields that it names.
        if !SCALARS.contains(&field_type) && !enums.contains(field_type) {
            return None;
        }
    }
    let mapped = PRISMA_MAP.captures(text);
    let name = mapped.as_ref().map_or(field_name, |mapped| &mapped["name"]);
    let definition = PRISMA_MAP.replace(&text[field_name.len()..], "");
    let definition = PRISMA_CLIENT_ATTRIBUTE.replace_all(&definition, "");
    Some((name.to_owned(), plain(&definition).split('@').sorted().join("@")))
}

/// Only names and types are read. The options in a dump vary with the versions of the tools.
fn of_rails(path: &str, code: &str) -> Vec<Column> {
    let mut columns = Vec::new();
    let mut table = String::new();
    for (line, text) in (1..).zip(code.lines()) {
        if let Some(found) = RAILS_TABLE.captures(text) {
            found["name"].clone_into(&mut table);
        } else if let Some(found) = RAILS_COLUMN.captures(text)
            && !matches!(&found["type"], "index" | "check_constraint")
        {
            columns.push(Column {
                mapper: Mapper::Rails,
                model: table.clone(),
                name: found["name"].to_owned(),
                path: path.to_owned(),
                line,
                attributes: Attributes::from([("type", found["type"].to_owned())]),
            });
        }
    }
    columns
}
