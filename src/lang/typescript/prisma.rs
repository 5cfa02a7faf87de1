//! Prisma's schema. Its models and enums are read as the TypeScript types that Prisma generates
//! from them, so that the client's results have the schema's fields.

use std::sync::LazyLock;

use regex::Regex;

use crate::facts::{
    Argument, Binding, Builder, Class, DeclId, DeclKind, Expr, ExprId, Flags, Key, Name, ScopeKind,
    SiteKind, Spaces, SymbolId, SymbolKind, WHOLE_NAMESPACE,
};
use crate::lang::lowered::LoweredFile;
use crate::lang::symbols::{DefinedName, documentation, new_symbol, set_owner};

/// The module that exports the generated types, unless the schema names another place.
const CLIENT_MODULE: &str = "@prisma/client";
/// The base of every model. It keeps a model open, since queries and extensions add members.
const MODEL_BASE: &str = "@prisma/client.Model";

/// The standard class of the values of each built-in type that has one.
const SCALARS: [(&str, &str); 9] = [
    ("String", "String"),
    ("Boolean", "Boolean"),
    ("Int", "Number"),
    ("Float", "Number"),
    ("BigInt", ""),
    ("Decimal", ""),
    ("DateTime", ""),
    ("Json", ""),
    ("Bytes", ""),
];

static BLOCK_START: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(model|view|type|enum)\s+(\w+)\s*\{"));
static FIELD: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(\w+)\s+(\w+)(\[\]|)"));
static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\w+"));
/// The table of a model, as in `@@map("users")`.
static TABLE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^@@map\(\s*(?:name:\s*)?"([^"]*)""#));
/// A list of fields in an attribute, with its label if it has one.
static FIELD_LIST: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(fields:|references:|@@\w+\()\s*\[([^\]]*)\]"));
/// One item of such a list, which may have options, as in `title(sort: Desc)`.
static LISTED_FIELD: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\w+)\s*(?:\([^)]*\))?"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a built-in pattern is valid")
}

/// The model or the enum whose lines are being read.
#[derive(Clone, Copy)]
struct OpenBlock {
    decl: DeclId,
    symbol: SymbolId,
    is_enum: bool,
}

#[derive(Default)]
struct SchemaReader<'t> {
    builder: Builder,
    block: Option<OpenBlock>,
    /// The `///` lines since the last definition.
    doc_lines: Vec<&'t str>,
}

pub fn read(text: &str) -> LoweredFile {
    let mut reader = SchemaReader::default();
    reader.open_client_module();
    for (line, code) in (1..).zip(text.lines()) {
        reader.read_line(code.trim(), line);
    }
    reader.close_block();
    reader.builder.close_scope();
    LoweredFile::without_tree(reader.builder)
}

impl<'t> SchemaReader<'t> {
    /// Does what `declare module "@prisma/client" {` does.
    fn open_client_module(&mut self) {
        let builder = &mut self.builder;
        let specifier = builder.intern(CLIENT_MODULE);
        let module = builder.add_expr(Expr::Module(specifier));
        let members = builder.new_scope(ScopeKind::Namespace);
        let whole = builder.add_decl(WHOLE_NAMESPACE, Spaces::all(), DeclKind::Link(module));
        builder.bind(members, whole, Binding::Member);
        let namespace = DeclKind::Link(builder.add_expr(Expr::Namespace(members)));
        let block = builder.declare(CLIENT_MODULE, Spaces::all(), Binding::Member, namespace);
        builder.provide(Key::declared_module(Name::of(CLIENT_MODULE)), block);
        builder.scope = members;
    }

    fn read_line(&mut self, code: &'t str, line: u32) {
        if let Some(comment) = code.strip_prefix("///") {
            return self.doc_lines.push(comment.trim_start());
        }
        let code = without_comment(code);
        if let Some(parts) = BLOCK_START.captures(code) {
            let (_, [keyword, name]) = parts.extract();
            self.close_block();
            self.open_block(keyword, DefinedName { text: name, line }, code);
        } else if let Some(block) = self.block {
            self.builder.symbol_mut(block.symbol).end_line = line;
            self.read_member(block, code, line);
        }
        if code.ends_with('}') {
            self.close_block();
        }
        self.doc_lines.clear();
    }

    fn open_block(&mut self, keyword: &str, name: DefinedName, code: &str) {
        let is_enum = keyword == "enum";
        let kind = if is_enum { SymbolKind::Enum } else { SymbolKind::Struct };
        let symbol = self.add_symbol(name, kind, code);
        let builder = &mut self.builder;
        let bases = if is_enum { Vec::new() } else { vec![builder.library_value(MODEL_BASE, &[])] };
        let members = builder.new_scope(ScopeKind::Members);
        let class = DeclKind::Class(Box::new(Class { generics: Box::default(), bases, members }));
        let decl = builder.declare(name.text, Spaces::VALUE_OR_TYPE, Binding::Hoisted, class);
        builder.decl_mut(decl).symbol = Some(symbol);
        builder.provide(Key::additions(Name::of(name.text)), decl);
        builder.register_class(name.text, decl);
        builder.scope = members;
        set_owner(builder, Some(symbol));
        self.block = Some(OpenBlock { decl, symbol, is_enum });
    }

    fn close_block(&mut self) {
        if self.block.take().is_some() {
            self.builder.close_scope();
            set_owner(&mut self.builder, None);
        }
    }

    fn read_member(&mut self, block: OpenBlock, code: &str, line: u32) {
        let class = self.builder.add_expr(Expr::Declared(block.decl));
        let model = self.builder.instance(class);
        if let Some(parts) = TABLE.captures(code) {
            let (_, [table]) = parts.extract();
            let arguments = vec![Argument::positional(self.builder.text(table, line))];
            self.builder.add_rule_call(SiteKind::Directive, "@@map", arguments, line);
        } else if code.starts_with('@') {
            self.read_field_lists(code, line, model, ExprId::UNKNOWN);
        } else if block.is_enum
            && let Some(word) = WORD.find(code)
        {
            let name = DefinedName { text: word.as_str(), line };
            let symbol = self.add_symbol(name, SymbolKind::Variant, code);
            let variant = self.declare_member(name.text, symbol, model);
            self.builder.decl_mut(variant).flags |= Flags::STATIC;
        } else if let Some(parts) = FIELD.captures(code) {
            let (_, [name, type_name, brackets]) = parts.extract();
            let symbol = self.add_symbol(DefinedName { text: name, line }, SymbolKind::Field, code);
            set_owner(&mut self.builder, Some(symbol));
            let item = self.lower_type(type_name, line);
            let is_list = !brackets.is_empty();
            let declared = if is_list { self.builder.builtin("Array", &[item]) } else { item };
            self.declare_member(name, symbol, declared);
            self.read_field_lists(code, line, model, item);
            set_owner(&mut self.builder, Some(block.symbol));
        }
    }

    fn add_symbol(&mut self, name: DefinedName, kind: SymbolKind, code: &str) -> SymbolId {
        let doc = documentation(self.doc_lines.iter().copied());
        self.builder.add_symbol(new_symbol(name, kind, name.line, code, doc))
    }

    fn declare_member(&mut self, name: &str, symbol: SymbolId, declared: ExprId) -> DeclId {
        let kind = DeclKind::Variable { declared: Some(declared), value: ExprId::UNKNOWN };
        let decl = self.builder.declare(name, Spaces::VALUE, Binding::Member, kind);
        self.builder.decl_mut(decl).symbol = Some(symbol);
        decl
    }

    fn lower_type(&mut self, name: &str, line: u32) -> ExprId {
        match SCALARS.iter().find(|(scalar, _)| *scalar == name) {
            Some((_, "")) => ExprId::UNKNOWN,
            Some((_, class)) => self.builder.builtin(class, &[]),
            None => {
                // A schema may be spread over several files, which import nothing.
                let class = self.builder.class_by_text(name);
                self.builder.add_site(SiteKind::Reference, class, name, line);
                self.builder.instance(class)
            }
        }
    }

    /// `@@index([a, b])` and `fields: [a]` name fields of the `model`, and `references: [b]` those
    /// of the `related` one.
    fn read_field_lists(&mut self, code: &str, line: u32, model: ExprId, related: ExprId) {
        for (_, [label, list]) in FIELD_LIST.captures_iter(code).map(|parts| parts.extract()) {
            let owner = if label == "references:" { related } else { model };
            for (_, [name]) in LISTED_FIELD.captures_iter(list).map(|parts| parts.extract()) {
                self.builder.add_member_site(owner, name, Spaces::VALUE, line);
            }
        }
    }
}

/// A line up to a `//` that is not in a string.
fn without_comment(code: &str) -> &str {
    let mut is_in_string = false;
    let mut is_escaped = false;
    for (index, character) in code.char_indices() {
        if character == '"' && !is_escaped {
            is_in_string = !is_in_string;
        } else if !is_in_string && code[index..].starts_with("//") {
            return code[..index].trim_end();
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    code
}
