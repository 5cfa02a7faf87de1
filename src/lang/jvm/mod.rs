//! Java and Kotlin. They call each other, so they share one dialect and one stub, and both use
//! Kotlin's names for the standard types.

mod externals;
mod java;
mod kotlin;
mod shared;

use crate::facts::Spaces;
use crate::lang::class_based::{CONSTRUCTOR, Construct, ELEMENT, LoweringRules};
use crate::lang::dialect::{Dialect, StaticMembers};
use crate::lang::language::Language;
use crate::lang::naming::{is_capitalised, looks_like_type};
use crate::lang::syntax::Grammar;

pub static JAVA: Language = Language {
    name: "java",
    extensions: &["java"],
    interpreters: &[],
    read: |path, text| {
        JAVA_GRAMMAR.read(text, |root| JAVA_RULES.lower(path, Construct::Children(root)))
    },
    grammar: Some(&JAVA_GRAMMAR),
    dialect: &DIALECT,
};

pub static KOTLIN: Language = Language {
    name: "kotlin",
    extensions: &["kt", "kts"],
    interpreters: &["kotlin"],
    read: |path, text| {
        KOTLIN_GRAMMAR.read(text, |root| KOTLIN_RULES.lower(path, Construct::Children(root)))
    },
    grammar: Some(&KOTLIN_GRAMMAR),
    dialect: &DIALECT,
};

static JAVA_GRAMMAR: Grammar = Grammar::new(|| tree_sitter_java::LANGUAGE.into());
static KOTLIN_GRAMMAR: Grammar =
    Grammar::with_repair(|| tree_sitter_kotlin_sg::LANGUAGE.into(), kotlin::repair);

static DIALECT: Dialect = Dialect {
    stub: Some((KOTLIN.read, include_str!("standard.stub"))),
    externals: externals::NAMING,
    globals: "java javax kotlin kotlinx android androidx assert check error print println \
              require repeat maxOf minOf byteArrayOf charArrayOf intArrayOf longArrayOf \
              buildList buildMap runCatching sequence sequenceOf",
    is_predeclared: |name, _| is_capitalised(name),
    root_class: Some("Any"),
    tuple_class: "Array",
    numeric_classes: &["Byte", "Short", "Char", "Int", "Long", "Float", "Double"],
    constructor: CONSTRUCTOR,
    call_member: "invoke",
    unwrapping_members: &[ELEMENT],
    is_static: true,
    is_type_checked: true,
    static_members: StaticMembers::Shared,
    bare_calls_dispatch: true,
    copying_method: Some("copy"),
    constructed_by: |_, name| if looks_like_type(name) { Some(name) } else { None },
    has_packages: true,
    ..Dialect::plain("jvm")
};

static JAVA_RULES: LoweringRules = LoweringRules {
    variable_spaces: Spaces::FIELD,
    value_spaces: Spaces::FIELD.union(Spaces::TYPE),
    callee_spaces: Spaces::VALUE,
    lambdas_fit_interfaces: true,
    values: Some(&java::VALUES),
    ..LoweringRules::new(java::read, &DIALECT)
};

static KOTLIN_RULES: LoweringRules = LoweringRules {
    variable_spaces: Spaces::FIELD,
    value_spaces: Spaces::FIELD.union(Spaces::TYPE),
    callee_spaces: Spaces::FIELD.union(Spaces::VALUE_OR_TYPE),
    has_extension_functions: true,
    lambdas_take_receivers: true,
    lambdas_fit_interfaces: true,
    values: Some(&kotlin::VALUES),
    ..LoweringRules::new(kotlin::read, &DIALECT)
};
