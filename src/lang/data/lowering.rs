//! Turns a data file into facts, which hold nothing but its tree of values.

use super::document::{Document, Node, Scalar};
use super::format::DataFormat;
use crate::facts::{Argument, Builder, Entry, ExprId, SiteKind, Value};
use crate::lang::dialect::Dialect;
use crate::lang::language::Language;
use crate::lang::locales::is_translation_path;
use crate::lang::lowered::LoweredFile;

/// The key by which YAML adds the entries of other tables to a table.
const MERGE_KEY: &str = "<<";

static DIALECT: Dialect = Dialect::plain("data");

/// No extension leads to this language. A file is read with it only if a rule asks for its keys.
pub static DATA: Language = Language {
    name: "data",
    extensions: &[],
    interpreters: &[],
    read,
    grammar: None,
    dialect: &DIALECT,
};

impl Language {
    pub fn is_data(&self) -> bool {
        std::ptr::eq(self, &DATA)
    }
}

/// The facts have one site, a call whose argument is the whole document.
fn read(path: &str, text: &str) -> Result<LoweredFile, String> {
    let format = DataFormat::of(path).ok_or("not a format of keys and values")?;
    let mut lowered = LoweredFile::without_tree(Builder::default());
    match format.parse(text) {
        Ok(document) => {
            let keeps_values = !is_translation_path(path);
            let root = add_nodes(&mut lowered.builder, &document, keeps_values);
            let arguments = vec![Argument::positional(root)];
            lowered.builder.add_rule_call(SiteKind::Directive, "document", arguments, 1);
        }
        // The parser's message may quote the file, so it is not stored.
        Err(_) => lowered.partial = Some(format!("not valid {}", format.name())),
    }
    Ok(lowered)
}

/// Returns the root's expression.
fn add_nodes(builder: &mut Builder, document: &Document, keeps_values: bool) -> ExprId {
    let mut exprs: Vec<ExprId> = Vec::with_capacity(document.nodes().len());
    for node in document.nodes() {
        let expr = match node {
            Node::Scalar(scalar) if keeps_values => add_scalar(builder, scalar),
            Node::Scalar(_) | Node::Nothing => ExprId::UNKNOWN,
            Node::Alias(target) => exprs[target.index()],
            Node::List(items) => {
                let items = items.iter().map(|item| exprs[item.index()]).collect();
                builder.list(ExprId::UNKNOWN, items)
            }
            Node::Table(table) => {
                let mut entries = Vec::with_capacity(table.len());
                for entry in table {
                    let value = exprs[entry.value.index()];
                    entries.push(if entry.key.text == MERGE_KEY {
                        builder.spread_entry(value)
                    } else {
                        Entry { key: add_scalar(builder, &entry.key), value }
                    });
                }
                // Unlike a record in a program, a table keeps all its entries, however many.
                builder.with_value(ExprId::UNKNOWN, Value::Record(entries.into()))
            }
        };
        exprs.push(expr);
    }
    exprs.last().copied().unwrap_or(ExprId::UNKNOWN)
}

fn add_scalar(builder: &mut Builder, scalar: &Scalar) -> ExprId {
    builder.text_at(&scalar.text, scalar.position)
}
