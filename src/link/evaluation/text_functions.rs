//! The standard functions and methods that programs put names together with.

use super::data::concatenation;
use super::datum::{Datum, Part, Text};
use super::evaluator::Evaluator;
use super::operand::{Call, Operand};
use crate::facts::Expr;

/// The methods that give their receiver, or the same text in another type.
const CONVERTING_METHODS: [&str; 13] = [
    "toString",
    "to_s",
    "to_sym",
    "freeze",
    "dup",
    "to_string",
    "to_owned",
    "into",
    "as_str",
    "clone",
    "copy",
    "String",
    "ToString",
];
/// The functions that do so with their only argument. Escaping changes no name that matters here.
const CONVERTING_FUNCTIONS: [&str; 13] = [
    "str",
    "list",
    "tuple",
    "set",
    "frozenset",
    "string",
    "String",
    "String.from",
    "Object.freeze",
    "encodeURI",
    "encodeURIComponent",
    "urllib.parse.quote",
    "net/url.PathEscape",
];
/// The functions that give back the first of their two arguments.
const KEEPING_FUNCTIONS: [&str; 2] = ["react.useCallback", "preact/hooks.useCallback"];
/// The functions whose first argument is a format with `%s` in it.
const PRINTF_FUNCTIONS: [&str; 5] =
    ["fmt.Sprintf", "java.lang.String.format", "String.format", "sprintf", "node:util.format"];
/// The functions that put a slash between their arguments.
const PATH_FUNCTIONS: [&str; 7] = [
    "os.path.join",
    "posixpath.join",
    "node:path.join",
    "node:path.posix.join",
    "path.Join",
    "net/url.JoinPath",
    "File.join",
];

impl<'a> Evaluator<'_, 'a> {
    /// The operand that a call of `callee` gives back as it is.
    pub(super) fn passed_through(
        &mut self,
        call: Operand<'a>,
        callee: Operand<'a>,
    ) -> Option<Operand<'a>> {
        let Some(Expr::Call { arguments, .. }) = call.expr() else { return None };
        match (&arguments[..], callee.member_access()) {
            ([], Some((receiver, method))) if CONVERTING_METHODS.contains(&method) => {
                Some(receiver)
            }
            ([function, _], _) if self.is_standard_function(callee, &KEEPING_FUNCTIONS) => {
                Some(call.sibling(function.value))
            }
            ([only], _) if self.is_standard_function(callee, &CONVERTING_FUNCTIONS) => {
                Some(call.sibling(only.value))
            }
            _ => None,
        }
    }

    /// The list that a `Map` or a `Set` was made from. A loop goes over the same items.
    pub(super) fn list_of_collection(&mut self, collection: Operand<'a>) -> Option<Operand<'a>> {
        let Datum::Object(made) = self.evaluate(collection) else { return None };
        let call = self.written_call(made)?;
        match call.positional[..] {
            [list] if self.is_standard_function(call.callee, &["Map", "Set"]) => Some(list),
            _ => None,
        }
    }

    /// `None` if the call is of no function that is known here.
    pub(super) fn result_of_text_function(&mut self, result: Operand<'a>) -> Option<Datum<'a>> {
        let call = self.written_call(result)?;
        if self.is_standard_function(call.callee, &PRINTF_FUNCTIONS) {
            let (&format, arguments) = call.positional.split_first()?;
            return self.printf(format, arguments);
        }
        if self.is_standard_function(call.callee, &PATH_FUNCTIONS) {
            return Some(self.joined_path(&call.positional));
        }
        if self.is_standard_function(call.callee, &["urllib.parse.urljoin"]) {
            return Some(self.joined_path(&call.positional));
        }
        if self.is_standard_function(call.callee, &["URL", "node:url.URL"]) {
            let base_first: Vec<Operand> = call.positional.iter().rev().copied().collect();
            return Some(self.joined_path(&base_first));
        }
        if self.is_standard_function(call.callee, &["dict"]) && call.positional.is_empty() {
            return Some(Datum::Record(call.named));
        }
        self.result_of_method(&call)
    }

    fn is_standard_function(&mut self, callee: Operand<'a>, paths: &[&str]) -> bool {
        let Operand::Written { unit, expr, .. } = callee else { return false };
        let spelling = self.spelling(callee);
        let name = spelling.rsplit('.').next();
        if !paths.iter().any(|path| path.rsplit('.').next() == name) || self.is_defined_here(callee)
        {
            return false;
        }
        let external = self.inquiry.external_paths(unit, expr);
        external.iter().chain([&spelling]).any(|path| paths.contains(&path.as_str()))
    }

    fn result_of_method(&mut self, call: &Call<'a>) -> Option<Datum<'a>> {
        let (receiver, method) = call.callee.member_access()?;
        match (method, &call.positional[..]) {
            ("format", _) => self.format_braces(receiver, call),
            ("formatted" | "__mod__" | "%", arguments) => {
                let arguments: Vec<Operand> =
                    arguments.iter().flat_map(|&argument| self.items(argument)).collect();
                self.printf(receiver, &arguments)
            }
            ("__truediv__", &[child]) => Some(self.joined_path(&[receiver, child])),
            ("join", &[argument]) => self
                .joined_items(receiver, argument)
                .or_else(|| self.joined_items(argument, receiver)),
            ("lower" | "toLowerCase" | "downcase" | "to_lowercase", []) => {
                self.map_texts(receiver, |text| text.map_known(str::to_lowercase))
            }
            ("upper" | "toUpperCase" | "upcase" | "to_uppercase", []) => {
                self.map_texts(receiver, |text| text.map_known(str::to_uppercase))
            }
            ("strip" | "trim" | "lstrip" | "rstrip", arguments) => {
                let characters = match arguments.first() {
                    Some(&argument) => self.known_text(argument)?,
                    None => " \t\n".to_owned(),
                };
                self.map_texts(receiver, |text| stripped(text, method, &characters))
            }
            ("replace" | "replaceAll" | "sub" | "gsub", &[old, new]) => {
                self.replaced(receiver, old, new)
            }
            _ => None,
        }
    }

    /// `None` if nothing is known of `operand`.
    fn map_texts(
        &mut self,
        operand: Operand<'a>,
        map: impl Fn(Text<'a>) -> Text<'a>,
    ) -> Option<Datum<'a>> {
        let texts = self.alternatives(operand);
        if texts.iter().all(|text| text.parts == [Part::Hole]) {
            return None;
        }
        Some(Datum::one_of(texts.into_iter().map(map).map(Datum::Text).collect()))
    }

    /// A pattern that does not occur as it is written, as most regular expressions, changes
    /// nothing.
    fn replaced(
        &mut self,
        text: Operand<'a>,
        old: Operand<'a>,
        new: Operand<'a>,
    ) -> Option<Datum<'a>> {
        let old = self.known_text(old).filter(|old| !old.is_empty())?;
        let Some(known) = self.known_text(text) else { return self.map_texts(text, |text| text) };
        let replacements = self.alternatives(new);
        let mut parts = Vec::new();
        for piece in known.split(&old) {
            parts.extend([vec![Text::known(piece)], replacements.clone()]);
        }
        parts.pop();
        Some(concatenation(parts))
    }

    fn joined_items(&mut self, list: Operand<'a>, separator: Operand<'a>) -> Option<Datum<'a>> {
        let Datum::List(items) = self.evaluate(list) else { return None };
        let separator = self.known_text(separator)?;
        let mut parts = Vec::new();
        for item in items {
            parts.extend([self.alternatives(item), vec![Text::known(&separator)]]);
        }
        parts.pop();
        Some(concatenation(parts))
    }

    fn joined_path(&mut self, segments: &[Operand<'a>]) -> Datum<'a> {
        let mut parts = Vec::new();
        for (position, &segment) in segments.iter().enumerate() {
            let mut texts = self.alternatives(segment);
            if position > 0 {
                parts.push(vec![Text::known("/")]);
                texts = texts.into_iter().map(|text| stripped(text, "lstrip", "/")).collect();
            }
            if position + 1 < segments.len() {
                texts = texts.into_iter().map(|text| stripped(text, "rstrip", "/")).collect();
            }
            parts.push(texts);
        }
        concatenation(parts)
    }

    /// `"/users/{}/{name}".format(…)`
    fn format_braces(&mut self, format: Operand<'a>, call: &Call<'a>) -> Option<Datum<'a>> {
        let format = self.known_text(format)?;
        let mut rest = format.as_str();
        let mut positional = call.positional.iter().copied();
        let mut parts = Vec::new();
        while let Some((before, after)) = rest.split_once('{') {
            parts.push(vec![Text::known(&before.replace("}}", "}"))]);
            if let Some(after_escape) = after.strip_prefix('{') {
                parts.push(vec![Text::known("{")]);
                rest = after_escape;
                continue;
            }
            let (field, after_field) = after.split_once('}')?;
            let argument = match field.split([':', '!']).next()? {
                "" => positional.next(),
                name if let Ok(index) = name.parse::<usize>() => {
                    call.positional.get(index).copied()
                }
                name => call.keyword(name),
            };
            parts.push(self.alternatives(argument.unwrap_or(self.unknown())));
            rest = after_field;
        }
        parts.push(vec![Text::known(&rest.replace("}}", "}"))]);
        Some(concatenation(parts))
    }

    /// `"/users/%s"` with its arguments.
    fn printf(&mut self, format: Operand<'a>, arguments: &[Operand<'a>]) -> Option<Datum<'a>> {
        let format = self.known_text(format)?;
        let mut rest = format.as_str();
        let mut arguments = arguments.iter().copied();
        let mut parts = Vec::new();
        while let Some((before, mut after)) = rest.split_once('%') {
            parts.push(vec![Text::known(before)]);
            // Python may name the argument, as in `%(id)s`.
            if after.starts_with('(') {
                after = after.split_once(')')?.1;
            }
            let end = after.find(|letter: char| letter.is_ascii_alphabetic() || letter == '%')?;
            if after[end..].starts_with('%') {
                parts.push(vec![Text::known("%")]);
            } else {
                parts.push(self.alternatives(arguments.next().unwrap_or(self.unknown())));
            }
            rest = &after[end + 1..];
        }
        parts.push(vec![Text::known(rest)]);
        Some(concatenation(parts))
    }
}

/// `method` is `lstrip` for the start, `rstrip` for the end, and any other for both.
fn stripped<'a>(mut text: Text<'a>, method: &str, characters: &str) -> Text<'a> {
    let is_stripped = |letter: char| characters.contains(letter);
    if let Some(Part::Known(first)) = text.parts.first_mut()
        && method != "rstrip"
    {
        *first = first.trim_start_matches(is_stripped).to_owned();
    }
    if let Some(Part::Known(last)) = text.parts.last_mut()
        && method != "lstrip"
    {
        last.truncate(last.trim_end_matches(is_stripped).len());
    }
    text.map_known(str::to_owned)
}
