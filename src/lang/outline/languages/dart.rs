//! Dart.

use serde::{Deserialize, Serialize};

use super::prelude::*;
use crate::lang::modules::{Manifest, ManifestContent, ManifestReader};

pub static DART: Language = outline_language! {
    name: "dart",
    extensions: ["dart"],
    interpreters: ["dart"],
    table: TABLE,
};

static TABLE: Table =
    Table::new(Grammar::new(|| tree_sitter_dart::LANGUAGE.into()), &[RULES]).modules(find_library);

const CONSTRUCTOR: Selector = "@leftmost:constructor_signature,constant_constructor_signature,\
    factory_constructor_signature 0:identifier";
const NAMED_CONSTRUCTOR: Selector = "@leftmost:constructor_signature,\
    constant_constructor_signature,factory_constructor_signature 1:identifier";
const FUNCTION_KINDS: &str =
    "function_declaration,local_function_declaration,method_declaration,declaration";
const PARAMETERS: Selector = "method_signature,function_signature,constructor_signature \
    @deep:formal_parameter @deep:identifier";
const VARIABLES: Selector = "static_final_declaration_list,initialized_identifier_list * name:";

/// A function's name and parameters are in its signature, which a method wraps once more.
const fn function(kind: SymbolKind, name: Selector) -> Rule {
    define(kind, FUNCTION_KINDS, name).binds(PARAMETERS).body("function_body")
}

const RULES: &[Rule] = &[
    define(Class, "class_declaration,extension_declaration", "name:"),
    define(Trait, "mixin_declaration", "name:"),
    define(Enum, "enum_declaration", "name:"),
    define(Variant, "enum_entry", "name:"),
    define(Type, "type_alias", "type_identifier"),
    function(Function, "function_signature name: | method_signature function_signature name:"),
    function(
        Property,
        "getter_signature name: | method_signature getter_signature,setter_signature name:",
    ),
    // `Cart()` leads to the class. A named constructor is listed under its last name.
    function(Method, NAMED_CONSTRUCTOR).unbound(),
    function(Method, CONSTRUCTOR).unbound(),
    define(Variable, "top_level_variable_declaration,declaration", VARIABLES),
    local("initialized_variable_declaration,initialized_identifier,variable_pattern", "name:"),
    local("formal_parameter", "identifier"),
    block("for_statement").binds("name:"),
    block("block,function_expression,method_declaration"),
    import("import_or_export,part_directive", "@deep:uri"),
    call("call_expression", "function:identifier"),
    qualified_call("call_expression", "function: property:"),
    call("new_expression,const_object_expression", "type: 0:type_identifier"),
];

/// `package:shop/cart.dart` is in the `lib` of the package whose pubspec has the name `shop`.
fn find_library(uri: &str, search: &mut ModuleSearch) -> Option<String> {
    let Some(package_path) = uri.strip_prefix("package:") else {
        return search.beside(uri, &["{}"]);
    };
    let (package, path) = package_path.split_once('/')?;
    search.in_package::<Pubspec>(package, path, &["lib/{}"])
}

/// A `pubspec.yaml`.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Pubspec {
    name: Option<String>,
}

impl ManifestContent for Pubspec {
    fn package_name(&self) -> Option<&str> {
        self.name.as_deref()
    }
}

pub fn manifest_reader(name: &str) -> Option<ManifestReader> {
    if name == "pubspec.yaml" { Some(read_pubspec) } else { None }
}

/// Only one line is read, so the name is found even where the rest is a template or has an error.
fn read_pubspec(_folder: &str, text: &str) -> Result<Manifest, String> {
    let value = text.lines().find_map(|line| line.strip_prefix("name:"));
    let word = value.and_then(|value| value.split_whitespace().next());
    let name = word.map(|word| word.trim_matches(['"', '\'']).to_owned());
    Ok(Manifest::new(Pubspec { name }))
}
