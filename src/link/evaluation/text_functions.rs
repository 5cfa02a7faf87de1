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
        if self.is_standard_function(call.callee, &["urllib.parse.urljoin"])
            && let [base, url, ..] = call.positional[..]
        {
            return Some(self.resolved_url(base, url));
        }
        if self.is_standard_function(call.callee, &["URL", "node:url.URL"]) {
            return Some(match call.positional[..] {
                [url, base] => self.resolved_url(base, url),
                _ => self.joined_path(&call.positional),
            });
        }
        if self.is_standard_function(call.callee, &["dict"]) && call.positional.is_empty() {
            return Some(Datum::Record(call.named));
        }
        self.result_of_method(&call)
    }

    fn is_standard_function(&mut self, callee: Operand<'a>, paths: &[&str]) -> bool {
        let Operand::Written { unit, expr, .. } = callee else { return false };
        let name = self.last_name(callee);
        let ends_in_name = |path: &&str| {
            path.strip_suffix(&name).is_some_and(|start| start.is_empty() || start.ends_with('.'))
        };
        if !paths.iter().any(ends_in_name) || self.is_defined_here(callee) {
            return false;
        }
        let spelling = self.spelling(callee);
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
                self.map_texts(receiver, |text| match method {
                    "lstrip" => strip_start(text, &characters),
                    "rstrip" => strip_end(text, &characters),
                    _ => strip_end(strip_start(text, &characters), &characters),
                })
            }
            ("sub", &[old, new]) => self.replaced(receiver, old, new, 1),
            ("replace" | "replaceAll" | "gsub", &[old, new]) => {
                self.replaced(receiver, old, new, usize::MAX)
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

    /// `old` is sought as it is written, so most regular expressions change nothing.
    fn replaced(
        &mut self,
        text: Operand<'a>,
        old: Operand<'a>,
        new: Operand<'a>,
        max_count: usize,
    ) -> Option<Datum<'a>> {
        let old = self.known_text(old).filter(|old| !old.is_empty())?;
        let Some(known) = self.known_text(text) else { return self.map_texts(text, |text| text) };
        let replacements = self.alternatives(new);
        let mut parts = Vec::new();
        for piece in known.splitn(max_count.saturating_add(1), &old) {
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
                texts = texts.into_iter().map(|text| strip_start(text, "/")).collect();
            }
            if position + 1 < segments.len() {
                texts = texts.into_iter().map(|text| strip_end(text, "/")).collect();
            }
            parts.push(texts);
        }
        concatenation(parts)
    }

    /// A URL that starts with a slash keeps only the scheme and the host of its base.
    fn resolved_url(&mut self, base: Operand<'a>, url: Operand<'a>) -> Datum<'a> {
        let urls = self.alternatives(url);
        let is_rooted = |url: &Text| matches!(url.parts.first(), Some(Part::Known(start)) if start.starts_with('/'));
        if urls.iter().all(is_rooted)
            && let Some(base) = self.known_text(base)
        {
            return concatenation([vec![Text::known(without_path(&base))], urls]);
        }
        self.joined_path(&[base, url])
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

fn without_path(url: &str) -> &str {
    let host_start = url.find("//").map_or(0, |slashes| slashes + 2);
    url[host_start..].find('/').map_or(url, |slash| &url[..host_start + slash])
}

fn strip_start<'a>(mut text: Text<'a>, characters: &str) -> Text<'a> {
    if let Some(Part::Known(first)) = text.parts.first_mut() {
        *first = first.trim_start_matches(|letter| characters.contains(letter)).to_owned();
    }
    // Copying drops a part that has become empty.
    text.map_known(str::to_owned)
}

fn strip_end<'a>(mut text: Text<'a>, characters: &str) -> Text<'a> {
    if let Some(Part::Known(last)) = text.parts.last_mut() {
        last.truncate(last.trim_end_matches(|letter| characters.contains(letter)).len());
    }
    text.map_known(str::to_owned)
}
