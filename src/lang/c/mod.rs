//! C and C++. They share one lowering, since their grammars share their node kinds.
//!
//! The parsers never see a directive, nor a macro that does not look like a call. `directives` and
//! `macro_uses` read those from the tokens first, and overwrite them in a copy of the text that
//! keeps every offset.

mod classes;
mod construction;
mod declarations;
mod declarators;
mod detection;
mod directives;
mod expressions;
mod fast_parser;
mod functions;
mod grammars;
mod headers;
mod initializers;
mod macro_uses;
mod namespaces;
mod source;
mod standard_types;
#[cfg(test)]
mod tests;
mod tokens;
mod unparsed;

use super::class_based::{
    CONSTRUCTOR, Construct, ELEMENT, FileSettings, LoweringRules, VisibleMembers,
};
use super::compile_commands::{CompileCommands, FileDefines, is_header};
use super::dialect::{Dialect, Enforcement, ImportCycles, StaticMembers};
use super::language::Language;
use super::lowered::{LoweredFile, TOO_COSTLY};
use super::naming::looks_like_type;
use super::syntax::Tree;
pub use detection::looks_like_cpp;
use directives::Preprocessed;
use grammars::{C_GRAMMAR, CPP_GRAMMAR, SourceLanguage};
use source::Source;
use standard_types::{BOOL, CHAR, DOUBLE, FLOAT, INT, LONG, POINTER};

pub static C: Language = Language {
    name: "c",
    extensions: &["c", "h"],
    interpreters: &[],
    read: |path, text| read(path, text, SourceLanguage::C, None),
    grammar: Some(&C_GRAMMAR),
    dialect: &DIALECT,
};

pub static CPP: Language = Language {
    name: "cpp",
    extensions: &[
        "cpp", "cc", "cxx", "c++", "hpp", "hh", "hxx", "h++", "inl", "ipp", "tpp", "cu", "cuh",
    ],
    interpreters: &[],
    read: |path, text| read(path, text, SourceLanguage::Cpp, None),
    grammar: Some(&CPP_GRAMMAR),
    dialect: &DIALECT,
};

static DIALECT: Dialect = Dialect {
    stub: Some((CPP.read, include_str!("standard.stub"))),
    globals: include_str!("globals.txt"),
    // The standard libraries never mix upper and lower case in the name of a function or macro.
    is_predeclared: |name, is_type| is_type || !looks_like_type(name),
    array_class: POINTER,
    numeric_classes: &[BOOL, CHAR, INT, LONG, FLOAT, DOUBLE],
    constructor: CONSTRUCTOR,
    call_member: "operator()",
    unwrapping_members: &["operator->", "operator*", ELEMENT],
    is_static: true,
    is_type_checked: true,
    converts_implicitly: true,
    enforcement: Enforcement::Instantiation,
    static_members: StaticMembers::Shared,
    has_parts: true,
    bare_calls_dispatch: true,
    has_packages: true,
    locate: headers::locate,
    includes_text: true,
    has_preprocessor: true,
    uses_compile_commands: true,
    import_cycles: ImportCycles::CanFail,
    ..Dialect::plain("c")
};

static C_RULES: LoweringRules = LoweringRules {
    tracks_local_types: false,
    visible_members: VisibleMembers::Nothing,
    ..LoweringRules::new(expressions::read_c, &DIALECT)
};

static CPP_RULES: LoweringRules =
    LoweringRules { sees_outer_packages: true, ..LoweringRules::new(expressions::read, &DIALECT) };

/// Reads a file with the macros that the build defines for it. Returns `None` if the file is not
/// C or C++, or if the build is not known.
pub(super) fn read_as_built(
    language: &Language,
    path: &str,
    text: &str,
    commands: &CompileCommands,
) -> Option<Result<LoweredFile, String>> {
    if !language.dialect.is(&DIALECT) {
        return None;
    }
    let defines = commands.defines_for(path)?;
    let source_language =
        if std::ptr::eq(language, &CPP) { SourceLanguage::Cpp } else { SourceLanguage::C };
    Some(read(path, text, source_language, Some(&defines)))
}

fn read(
    path: &str,
    text: &str,
    language: SourceLanguage,
    defines: Option<&FileDefines>,
) -> Result<LoweredFile, String> {
    let mut source = Source::new(text);
    let preprocessed = preprocess(&mut source, language, defines);
    let tree = match language {
        SourceLanguage::C => fast_parser::parse(text, &source.rewritten),
        SourceLanguage::Cpp => Tree::parse_compacted(&CPP_GRAMMAR, text, &source.rewritten),
    };
    Ok(lower(path, language, preprocessed, &tree.ok_or(TOO_COSTLY)?))
}

/// Reads the directives and macros that a parser could not, and overwrites them in `source`.
fn preprocess<'s>(
    source: &mut Source<'s>,
    language: SourceLanguage,
    defines: Option<&FileDefines>,
) -> Preprocessed<'s> {
    let mut preprocessed = directives::read(source, language, defines);
    let macro_uses = macro_uses::overwrite(source, &preprocessed.code, language);
    preprocessed.constructs.extend(macro_uses);
    preprocessed
}

fn lower(
    path: &str,
    language: SourceLanguage,
    preprocessed: Preprocessed,
    tree: &Tree,
) -> LoweredFile {
    let rules = match language {
        SourceLanguage::C => &C_RULES,
        SourceLanguage::Cpp => &CPP_RULES,
    };
    let is_stub = path.is_empty();
    let settings = FileSettings {
        is_stub,
        is_header: !is_stub && is_header(path),
        inactive_lines: preprocessed.inactive_lines,
        disputed_lines: preprocessed.disputed_lines,
        is_build_known: preprocessed.is_build_known,
        ..FileSettings::default()
    };
    let file =
        Construct::Sequence(preprocessed.constructs).followed_by(Construct::Children(tree.root()));
    LoweredFile::from_tree(rules.lower_with(settings, file), tree)
}
