//! The types that `returns` is written with, such as `Promise<Array<{model}>>`.

use super::rule_text::RuleText;
use super::scanner::{Scanner, SyntaxResult};
use super::vocabulary::Vocabulary;

const MAX_NESTING: usize = 8;

#[derive(Debug, Clone)]
pub enum TypeText {
    /// A value of one of the language's standard classes, such as `list<{item}>`.
    Standard { name: String, arguments: Vec<TypeText> },
    /// A value of a library's class, which is named by a dotted path.
    Library { path: String, arguments: Vec<TypeText> },
    /// `{capture}`: an instance of the class that the capture names, or else the capture's type.
    Captured(RuleText),
    /// `type<T>`: the class itself.
    ClassOf(Box<TypeText>),
    /// `(A, B)`
    Tuple(Vec<TypeText>),
    /// `A & B` has the members of both, and those of `A` first.
    Intersection(Vec<TypeText>),
}

impl TypeText {
    pub(super) fn parse(text: &str, words: &mut Vocabulary) -> SyntaxResult<Self> {
        let mut scanner = Scanner { rest: text };
        let parsed = read_intersection(&mut scanner, words, 0)?;
        scanner.expect_end()?;
        Ok(parsed)
    }
}

fn read_intersection(
    scanner: &mut Scanner,
    words: &mut Vocabulary,
    depth: usize,
) -> SyntaxResult<TypeText> {
    if depth >= MAX_NESTING {
        return Err(format!("a type is nested more than {MAX_NESTING} deep"));
    }
    let mut parts = vec![read_part(scanner, words, depth)?];
    while scanner.eat("&") {
        parts.push(read_part(scanner, words, depth)?);
    }
    Ok(if parts.len() == 1 { parts.remove(0) } else { TypeText::Intersection(parts) })
}

fn read_part(
    scanner: &mut Scanner,
    words: &mut Vocabulary,
    depth: usize,
) -> SyntaxResult<TypeText> {
    if scanner.eat("(") {
        return Ok(TypeText::Tuple(read_list(scanner, ")", words, depth)?));
    }
    let name = scanner.take_until_outside_braces("()<>,&");
    if name.is_empty() {
        return Err(scanner.expected("a type"));
    }
    if name.contains('{') {
        return Ok(TypeText::Captured(words.parse(name)?));
    }
    let mut arguments = Vec::new();
    if scanner.eat("<") {
        arguments = read_list(scanner, ">", words, depth)?;
    }
    let path = name.replace("::", ".");
    Ok(if path == "type" && arguments.len() == 1 {
        TypeText::ClassOf(Box::new(arguments.remove(0)))
    } else if path.contains('.') {
        TypeText::Library { path, arguments }
    } else {
        TypeText::Standard { name: path, arguments }
    })
}

fn read_list(
    scanner: &mut Scanner,
    close: &str,
    words: &mut Vocabulary,
    depth: usize,
) -> SyntaxResult<Vec<TypeText>> {
    let mut items = Vec::new();
    scanner.list(close, |scanner| {
        items.push(read_intersection(scanner, words, depth + 1)?);
        Ok(())
    })?;
    Ok(items)
}
