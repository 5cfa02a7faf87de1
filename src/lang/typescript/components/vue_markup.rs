//! Vue's templates.

use std::sync::LazyLock;

use regex::Regex;

use super::elements::Element;
use super::interface::camel_case;
use super::markup::{Attribute, Tag, Token};
use super::template::Template;
use crate::facts::ExprId;

/// The elements that have no closing tag.
const VOID_ELEMENTS: [&str; 13] = [
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track",
    "wbr",
];
/// The attributes that Vue takes for itself, and never passes as props.
const RESERVED_ATTRIBUTES: [&str; 6] = ["key", "ref", "is", "class", "style", "slot"];
/// The prop that a plain `v-model` sets, in Vue 3 and in Vue 2.
const MODEL_PROPS: [&str; 2] = ["modelValue", "value"];

static LOOP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)^\s*\(?(?<patterns>.*?)\)?\s+(?:in|of)\s(?<items>.*)$")
        .expect("a built-in pattern is valid")
});

/// An attribute such as `v-bind:total.sync="sum"`, which is also written `:total.sync="sum"`.
#[derive(Clone, Copy)]
struct Directive<'m> {
    /// The word after `v-`. It is empty for a plain attribute.
    kind: &'m str,
    /// The prop, event or slot that it is for. It is empty if there is none, or it is computed.
    argument: &'m str,
    value: Option<&'m str>,
}

impl<'m> Directive<'m> {
    fn new(name: &'m str, value: Option<&'m str>) -> Self {
        let (kind, rest) = match name.split_at_checked(1) {
            Some((":", rest)) => ("bind", rest),
            Some(("@", rest)) => ("on", rest),
            Some(("#", rest)) => ("slot", rest),
            _ if name == "slot-scope" => ("slot", ""),
            _ => match name.strip_prefix("v-") {
                Some(directive) => directive.split_once(':').unwrap_or((directive, "")),
                None => ("", name),
            },
        };
        let argument = if rest.starts_with('[') { "" } else { without_modifiers(rest) };
        Self { kind: without_modifiers(kind), argument, value }
    }
}

fn without_modifiers(name: &str) -> &str {
    name.split_once('.').map_or(name, |(first, _)| first)
}

impl<'m> Template<'_, 'm> {
    pub fn lower_vue_token(&mut self, token: Token) {
        match token {
            Token::Open(tag) => self.lower_vue_tag(&tag),
            Token::Close(name) => self.close_block(self.text(&name)),
            Token::Code(code) => {
                self.lower_expression(self.text(&code));
            }
        }
    }

    fn lower_vue_tag(&mut self, tag: &Tag) {
        let name = self.text(&tag.name);
        let directive = |attribute: &Attribute| {
            let value = attribute.value.as_ref().map(|value| self.text(value));
            Directive::new(self.text(&attribute.name), value)
        };
        let directives: Vec<Directive> = tag.attributes.iter().map(directive).collect();

        self.open_block(name);
        for &directive in &directives {
            self.lower_control_directive(directive);
        }
        let component = self.vue_component(name);
        let mut element = self.start_element(name, component);
        for &directive in &directives {
            self.lower_vue_attribute(&mut element, directive);
        }
        self.finish_element(element);

        // Only the element's content sees what a slot gives.
        let slots = directives.iter().filter(|directive| directive.kind == "slot");
        for patterns in slots.filter_map(|slot| slot.value) {
            self.declare_patterns(patterns, ExprId::UNKNOWN);
        }
        if tag.is_self_closing || VOID_ELEMENTS.contains(&name) {
            self.close_block(name);
        }
    }

    /// The component that `<CartRow>` or `<cart-row>` means. It is unknown for a built-in element.
    fn vue_component(&mut self, tag: &'m str) -> ExprId {
        let first_name = without_modifiers(tag);
        if tag.starts_with(char::is_uppercase) {
            return self.lower_tag_name(tag, first_name);
        }
        let variable = camel_case(&format!("-{first_name}"));
        if tag.contains('-') { self.lower_tag_name(tag, &variable) } else { ExprId::UNKNOWN }
    }

    /// Lowers a condition or a loop, on which the element's other attributes depend.
    fn lower_control_directive(&mut self, directive: Directive<'m>) {
        if directive.kind.starts_with("else") {
            self.enter_else();
        }
        match (directive.kind, directive.value) {
            ("if" | "else-if", Some(condition)) => self.lower_condition(condition),
            ("for", Some(header)) if let Some(parts) = LOOP.captures(header) => {
                let (_, [patterns, items]) = parts.extract();
                let items = self.lower_expression(items);
                let item = self.script.element_of(items);
                self.declare_patterns(patterns, item);
            }
            _ => {}
        }
    }

    fn lower_vue_attribute(&mut self, element: &mut Element, directive: Directive<'m>) {
        let Directive { kind, argument, value } = directive;
        let is_prop = !argument.is_empty() && !RESERVED_ATTRIBUTES.contains(&argument);
        if kind.is_empty() && is_prop {
            self.add_plain_attribute(element, argument, value);
        }
        match (kind, value) {
            ("if" | "else-if" | "for" | "slot", _) => {}
            ("", _) if is_prop && element.props != ExprId::UNKNOWN => {
                let constant = match value {
                    Some(text) => self.script.builder.literal("String", text),
                    None => ExprId::UNKNOWN,
                };
                self.use_prop(element, argument, constant);
            }
            ("", _) => {}
            ("bind", None) if is_prop => self.use_shorthand_prop(element, argument),
            ("bind" | "model", Some(code)) if is_prop => {
                let prop = self.lower_prop_value(code, element.props, &camel_case(argument));
                self.use_prop(element, argument, prop.constant);
                self.add_attribute(element, argument, prop.value);
            }
            ("on", _) if !argument.is_empty() => {
                self.use_event(element, argument);
                // A listener also fills a prop such as `onSave`.
                self.note_prop(element, &format!("on-{argument}"), ExprId::UNKNOWN);
                if let Some(code) = value {
                    self.lower_handler(code);
                }
            }
            (_, Some(code)) => {
                if kind == "model" {
                    for prop in MODEL_PROPS {
                        self.note_prop(element, prop, ExprId::UNKNOWN);
                    }
                } else if kind == "bind" && argument.is_empty() {
                    element.note_spread();
                }
                let value = self.lower_expression(code);
                if !matches!(kind, "model" | "bind" | "show") {
                    self.add_attribute(element, &format!("v-{kind}"), value);
                }
            }
            (_, None) => {}
        }
    }
}
