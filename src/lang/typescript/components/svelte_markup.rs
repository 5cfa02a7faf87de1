//! Svelte's markup.

use std::sync::LazyLock;

use regex::Regex;

use super::elements::Element;
use super::markup::{Attribute, Tag, Token};
use super::template::Template;
use crate::facts::ExprId;

/// What follows the `as` of `{#each items as item, index (item.id)}`.
static LOOP_VARIABLES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)^(?<patterns>.*?)(?:\s\((?<key>.*)\))?\s*$")
        .expect("a built-in pattern is valid")
});

/// The prop that gets what stands between an element's tags.
const CHILDREN_PROP: &str = "children";

impl<'m> Template<'_, 'm> {
    pub fn lower_svelte_token(&mut self, token: Token) {
        match token {
            Token::Open(tag) => self.lower_svelte_tag(&tag),
            Token::Close(name) => self.close_block(self.text(&name)),
            Token::Code(code) => self.lower_svelte_code(self.text(&code)),
        }
    }

    /// Lowers an expression, or a part of a block such as `#if ready`, `:else` or `/if`.
    fn lower_svelte_code(&mut self, code: &'m str) {
        let code = code.trim_start();
        let (keyword, rest) = code.split_once(char::is_whitespace).unwrap_or((code, ""));
        if let Some(block) = keyword.strip_prefix('#') {
            self.open_block(block);
        }
        match keyword {
            "#if" => self.lower_condition(rest),
            ":else" => self.lower_else(rest),
            "#each" => self.lower_each(rest),
            "#await" => self.lower_await(rest),
            ":then" | ":catch" => self.declare_patterns(rest, ExprId::UNKNOWN),
            "#snippet" => {
                let after_name = rest.split_once('(').map_or("", |(_, after)| after);
                self.declare_patterns(after_name.trim_end().trim_end_matches(')'), ExprId::UNKNOWN);
            }
            "@const" if let Some((pattern, value)) = rest.split_once(" =") => {
                let value = self.lower_expression(value);
                self.declare_patterns(pattern, value);
            }
            "/if" | "/each" | "/await" | "/key" | "/snippet" => self.close_block(&keyword[1..]),
            _ => {
                self.lower_expression(if keyword.starts_with(['#', '@']) { rest } else { code });
            }
        }
    }

    fn lower_else(&mut self, rest: &'m str) {
        self.reopen_block_as_else("if");
        if let Some(condition) = rest.trim_start().strip_prefix("if") {
            self.lower_condition(condition);
        }
    }

    fn lower_each(&mut self, header: &'m str) {
        let (items, variables) = header.rsplit_once(" as ").unwrap_or((header, ""));
        let items = self.lower_expression(items);
        let item = self.script.element_of(items);
        let Some(parts) = LOOP_VARIABLES.captures(variables) else { return };
        if let Some(patterns) = parts.name("patterns") {
            self.declare_patterns(patterns.as_str(), item);
        }
        if let Some(key) = parts.name("key") {
            self.lower_expression(key.as_str());
        }
    }

    fn lower_await(&mut self, header: &'m str) {
        let (promise, pattern) = header.rsplit_once(" then ").unwrap_or((header, ""));
        let promise = self.lower_expression(promise);
        let value = self.script.awaited(promise);
        self.declare_patterns(pattern, value);
    }

    fn lower_svelte_tag(&mut self, tag: &Tag) {
        let name = self.text(&tag.name);
        let component = if name.starts_with(char::is_uppercase) || name.contains('.') {
            self.lower_tag_name(name, name.split('.').next().unwrap_or(name))
        } else {
            ExprId::UNKNOWN
        };
        // Only a component's tag opens a block, since other elements may be left unclosed.
        let has_content = component != ExprId::UNKNOWN && !tag.is_self_closing;
        let mut element = self.start_element(name, component);
        if has_content {
            self.open_block(name);
            self.note_prop(&mut element, CHILDREN_PROP, ExprId::UNKNOWN);
        }
        for attribute in &tag.attributes {
            self.lower_svelte_attribute(&mut element, attribute);
        }
        self.finish_element(element);
    }

    fn lower_svelte_attribute(&mut self, element: &mut Element, attribute: &Attribute) {
        let written = self.text(&attribute.name);
        let (kind, name) = written.split_once(':').unwrap_or(("", written));
        let name = name.split_once('|').map_or(name, |(before_modifiers, _)| before_modifiers);
        let value = attribute.value.as_ref().map(|value| self.text(value));
        match (kind, value) {
            ("", Some(code)) if name.is_empty() => return self.lower_braces(element, code.trim()),
            ("bind", None) => self.use_shorthand_prop(element, name),
            ("" | "bind", _) if written != "bind:this" => {
                return self.lower_svelte_prop(element, name, attribute);
            }
            ("on", _) => self.use_event(element, name),
            ("let", _) => return self.declare_patterns(value.unwrap_or(name), ExprId::UNKNOWN),
            ("use" | "transition" | "in" | "out" | "animate", _) | ("class" | "style", None) => {
                self.use_variable(name);
            }
            _ => {}
        }
        for code in &attribute.code {
            self.lower_expression(self.text(code));
        }
    }

    /// Lowers an attribute that is only braces: `{total}`, `{...props}` or `{@attach tooltip}`.
    fn lower_braces(&mut self, element: &mut Element, code: &'m str) {
        if let Some(source) = code.strip_prefix("...") {
            element.note_spread();
            self.lower_expression(source);
        } else if let Some(attachment) = code.strip_prefix("@attach") {
            self.lower_expression(attachment);
        } else {
            self.use_shorthand_prop(element, code);
        }
    }

    fn lower_svelte_prop(&mut self, element: &mut Element, name: &'m str, attribute: &Attribute) {
        let mut constant = ExprId::UNKNOWN;
        let mut values = Vec::new();
        for code in &attribute.code {
            let prop = self.lower_prop_value(self.text(code), element.props, name);
            values.push(prop.value);
            if attribute.value.as_ref() == Some(code) {
                constant = prop.constant;
            }
        }
        self.add_svelte_attribute(element, name, attribute, &values);
        if let Some(text) = &attribute.value
            && attribute.code.is_empty()
            && element.props != ExprId::UNKNOWN
        {
            constant = self.script.builder.literal("String", self.text(text));
        }
        self.use_prop(element, name, constant);
    }

    /// Shows rules an attribute such as `href="/orders/{id}"`. `values` are those of its code.
    fn add_svelte_attribute(
        &mut self,
        element: &mut Element,
        name: &'m str,
        attribute: &Attribute,
        values: &[ExprId],
    ) {
        let value = match (&attribute.value, values) {
            (None, _) => return self.add_plain_attribute(element, name, None),
            (Some(whole), []) => {
                return self.add_plain_attribute(element, name, Some(self.text(whole)));
            }
            (Some(whole), &[only]) if attribute.code.first() == Some(whole) => only,
            (Some(whole), _) => {
                let mut parts = Vec::new();
                let mut start = whole.start;
                for (code, &value) in attribute.code.iter().zip(values) {
                    let before_brace = start..code.start.saturating_sub(1);
                    parts.extend([self.lower_text(self.text(&before_brace)), value]);
                    start = code.end + 1;
                }
                parts.push(self.lower_text(self.text(&(start..whole.end))));
                self.script.builder.joined(ExprId::UNKNOWN, parts)
            }
        };
        self.add_attribute(element, name, value);
    }
}
