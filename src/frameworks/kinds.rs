//! The kinds of name that rules declare and use, such as routes and templates.

use super::document::{Node, ReadResult};

const MAX_WORD_BYTES: usize = 30;
const MAX_NOUN_WORDS: usize = 3;

#[derive(Debug, Clone)]
pub struct NameKind {
    pub name: String,
    /// What a sentence calls a name of this kind.
    pub noun: String,
    pub missing: Missing,
    /// Whether it is normal for one name to be declared in several places.
    pub many: bool,
}

/// What `verify` makes of a use whose name is no longer declared.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Missing {
    Stop,
    Check,
    Ignore,
}

/// Whether a name from a rule file is short and plain. Answers repeat such names, and a stranger's
/// file must not be able to put a sentence in them.
pub fn is_plain_word(word: &str) -> bool {
    let is_plain = |character: char| character.is_ascii_alphanumeric() || "_-.".contains(character);
    (1..=MAX_WORD_BYTES).contains(&word.len()) && word.chars().all(is_plain)
}

pub fn read_plain_word(node: Node) -> ReadResult<String> {
    let word = node.string()?;
    if !is_plain_word(word) {
        return Err(
            node.fault(format!("a name must be one word of at most {MAX_WORD_BYTES} letters"))
        );
    }
    Ok(word.to_owned())
}

pub fn read_kinds(node: Node) -> ReadResult<Vec<NameKind>> {
    node.table()?.into_fields().into_iter().map(read_kind).collect()
}

fn read_kind(node: Node) -> ReadResult<NameKind> {
    if !is_plain_word(node.key) {
        return Err(node.fault("the name of a kind must be one short word"));
    }
    let mut table = node.table()?;
    let noun = table.optional("noun", read_noun)?;
    let missing = table.optional("missing", |node| {
        node.string()?.parse().map_err(|_| node.fault("`missing` must be stop, check or ignore"))
    })?;
    let many = table.flag("many")?;
    table.finish()?;
    Ok(NameKind {
        name: node.key.to_owned(),
        noun: noun.unwrap_or_else(|| node.key.to_owned()),
        missing: missing.unwrap_or(Missing::Check),
        many,
    })
}

fn read_noun(node: Node) -> ReadResult<String> {
    let noun = node.string()?;
    let is_short = noun.len() <= MAX_WORD_BYTES && noun.split(' ').count() <= MAX_NOUN_WORDS;
    if !is_short || !noun.split(' ').all(is_plain_word) {
        return Err(node.fault(format!("a noun must be at most {MAX_NOUN_WORDS} short words")));
    }
    Ok(noun.to_owned())
}
