//! JSX. An element calls its component, and each attribute is a use of one of that one's props.

use super::attributes::is_read_by_rules;
use super::expressions::LoweredPath;
use super::nodes::uses_expected_type;
use super::state::TypeScript;
use crate::facts::{Argument, Expr, ExprId, Label, SiteKind, Spaces};
use crate::lang::control::ExpressionLowering;
use crate::lang::symbols::Lowering;
use crate::lang::syntax::Node;

/// The prop that gets what stands between an element's tags.
const CHILDREN_PROP: &str = "children";
/// The field that holds the props of a class component.
const PROPS_FIELD: &str = "props";
/// The attribute that the framework takes for itself, and never passes on.
const KEY_ATTRIBUTE: &str = "key";

#[derive(Default)]
struct LoweredTag {
    /// It is unknown for a built-in element.
    component: ExprId,
    /// The type of the props that the component expects.
    props: ExprId,
    /// The call that the rules of frameworks see.
    markup: Option<ExprId>,
}

impl TypeScript {
    /// `<List>…</List>` or `<List />`. An element is worth its component.
    pub(super) fn lower_jsx(&mut self, element: Node) -> ExprId {
        let tag = if element.is("jsx_element") {
            self.lower_tag_and_children(element)
        } else {
            self.lower_jsx_tag(element)
        };
        self.builder.retyped(ExprId::UNKNOWN, tag.component)
    }

    fn lower_tag_and_children(&mut self, element: Node) -> LoweredTag {
        let mut tag = LoweredTag::default();
        let mut block = self.builder.start_block();
        for child in element.children() {
            match child.kind() {
                "jsx_opening_element" => {
                    tag = self.lower_jsx_tag(child);
                    block = self.builder.start_block();
                }
                "jsx_expression" => {
                    self.lower_prop_value(child, tag.props, CHILDREN_PROP);
                }
                "jsx_closing_element" => self.lower_closing_tag(child),
                "jsx_element" => {
                    self.lower_tag_and_children(child);
                }
                "jsx_self_closing_element" => {
                    self.lower_jsx_tag(child);
                }
                _ => {
                    self.expression(child);
                }
            }
        }
        if let Some(markup) = tag.markup {
            self.builder.finish_block(block, markup);
        }
        tag
    }

    fn lower_closing_tag(&mut self, tag: Node) {
        if let Some(name) = tag.field("name").filter(|&name| is_component_name(name)) {
            self.as_repeat(|this| {
                this.lower_reference(name, Spaces::VALUE);
            });
        }
    }

    /// `<Button onClick={event => …}>`
    fn lower_jsx_tag(&mut self, node: Node) -> LoweredTag {
        let mut tag = LoweredTag::default();
        let Some(mut name) = node.field("name") else { return tag };
        if is_component_name(name) {
            let path = self.lower_path(name, Spaces::VALUE);
            name = path.last_name;
            tag.component = path.expr;
            tag.props = self.call_component(node, path);
        }
        let mut attributes = Vec::new();
        for attribute in node.fields("attribute") {
            attributes.extend(self.lower_jsx_attribute(attribute, tag.props));
        }
        tag.markup = self.add_markup(name.into(), tag.component, attributes);
        tag
    }

    /// Returns the attribute as the rules of frameworks see it, if they do.
    fn lower_jsx_attribute(&mut self, attribute: Node, props: ExprId) -> Option<Argument> {
        let mut parts = attribute.children();
        let name = parts.next()?;
        if name.is("spread_element") {
            let source = self.optional_expression_expecting(name.first_child(), props);
            return Some(Argument { label: Label::Spread, value: self.builder.spread(source) });
        }
        let is_read = is_read_by_rules(name.text());
        let value = match parts.next() {
            None if is_read => self.builder.text("true", name.line()),
            Some(value) if is_read || !value.is("string") => {
                self.lower_prop_value(value, props, name.text())
            }
            _ => ExprId::UNKNOWN,
        };
        if props != ExprId::UNKNOWN && name.text() != KEY_ATTRIBUTE {
            let prop = self.builder.member(props, name.text(), Spaces::VALUE);
            self.add_reference(prop, name.into());
        }
        if !is_read {
            return None;
        }
        Some(Argument { label: Label::Named(self.builder.intern(name.text())), value })
    }

    fn lower_prop_value(&mut self, value: Node, props: ExprId, name: &str) -> ExprId {
        let expected = if value.first_child().is_some_and(uses_expected_type) {
            self.expected_member(props, name)
        } else {
            ExprId::UNKNOWN
        };
        self.expression_expecting(value, expected)
    }

    /// Records a tag as a call of its component, and returns the type of the props that it expects.
    fn call_component(&mut self, tag: Node, component: LoweredPath) -> ExprId {
        let callee = self.with_type_arguments(component.expr, tag);
        let arguments = Box::new([Argument::positional(ExprId::UNKNOWN)]);
        let call = self.builder.add_expr(Expr::Call { callee, arguments, constructs: false });
        let last_name = component.last_name;
        self.builder.add_site(SiteKind::Call, call, last_name.text(), last_name.line());

        let of_function = self.builder.add_expr(Expr::ArgumentOf { call, index: 0 });
        let of_class = self.builder.via_member(call, PROPS_FIELD);
        let expected = self.builder.first_known(of_function, of_class);
        let keys = tag.fields("attribute").map(|attribute| self.key_of_attribute(attribute));
        let mut keys: Vec<Argument> = keys.collect();
        if tag.is("jsx_opening_element") {
            let label = Label::Named(self.builder.intern(CHILDREN_PROP));
            keys.push(Argument { label, value: ExprId::UNKNOWN });
        }
        let props = self.builder.add_expr(Expr::ExpectedObject { expected, keys: keys.into() });
        self.builder.add_site(SiteKind::Element, props, last_name.text(), last_name.line());
        props
    }

    /// A constant or a path, whose type can choose among props and decide their type arguments.
    /// It is lowered again with its attribute, so no site is recorded here.
    fn lower_plain_value(&mut self, value: Node) -> Option<ExprId> {
        match value.kind() {
            "identifier" => Some(self.use_name(value.text(), Spaces::VALUE)),
            "member_expression" => {
                let base = self.lower_plain_value(value.field("object")?)?;
                Some(self.builder.member(base, value.field_text("property"), Spaces::VALUE))
            }
            _ => self.lower_constant(value),
        }
    }

    fn key_of_attribute(&mut self, attribute: Node) -> Argument {
        let mut parts = attribute.children();
        let Some(name) = parts.next().filter(|name| !name.is("spread_element")) else {
            return Argument::ANY;
        };
        let constant = match parts.next() {
            // An attribute without a value is true.
            None => Some(self.builder.literal("Boolean", "true")),
            Some(braces) if braces.is("jsx_expression") => {
                braces.first_child().and_then(|value| self.lower_plain_value(value))
            }
            Some(value) => self.lower_constant(value),
        };
        let name = self.builder.intern(name.text());
        Argument { label: Label::Named(name), value: constant.unwrap_or(ExprId::UNKNOWN) }
    }
}

/// A tag in lower case, such as `div`, is a built-in element, whatever that name means in scope.
fn is_component_name(name: Node) -> bool {
    name.is("member_expression") || !name.text().starts_with(|c: char| c.is_ascii_lowercase())
}
