//! JSX. An element calls its component, and each attribute is a use of one of that one's props.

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

impl TypeScript {
    /// `<List>…</List>`
    pub(super) fn lower_jsx_element(&mut self, element: Node) {
        let mut props = ExprId::UNKNOWN;
        for child in element.children() {
            if child.is("jsx_opening_element") {
                props = self.lower_jsx_tag(child);
            } else if child.is("jsx_expression") {
                self.lower_prop_value(child, props, CHILDREN_PROP);
            } else if child.is("jsx_closing_element") {
                self.lower_closing_tag(child);
            } else {
                self.expression(child);
            }
        }
    }

    fn lower_closing_tag(&mut self, tag: Node) {
        if let Some(name) = tag.field("name").filter(|&name| is_component_name(name)) {
            self.as_repeat(|this| {
                this.lower_reference(name, Spaces::VALUE);
            });
        }
    }

    /// Lowers `<Button onClick={event => …}>`, and returns the type of the props that it expects.
    pub(super) fn lower_jsx_tag(&mut self, tag: Node) -> ExprId {
        let props = match tag.field("name") {
            Some(name) if is_component_name(name) => self.call_component(tag, name),
            _ => ExprId::UNKNOWN,
        };
        for attribute in tag.fields("attribute") {
            self.lower_jsx_attribute(attribute, props);
        }
        props
    }

    fn lower_jsx_attribute(&mut self, attribute: Node, props: ExprId) {
        let mut parts = attribute.children();
        let Some(name) = parts.next() else { return };
        if name.is("spread_element") {
            self.optional_expression_expecting(name.first_child(), props);
            return;
        }
        if let Some(value) = parts.next() {
            self.lower_prop_value(value, props, name.text());
        }
        if props != ExprId::UNKNOWN && name.text() != KEY_ATTRIBUTE {
            let prop = self.builder.member(props, name.text(), Spaces::VALUE);
            self.add_reference(prop, name.into());
        }
    }

    fn lower_prop_value(&mut self, value: Node, props: ExprId, name: &str) {
        let expected = if value.first_child().is_some_and(uses_expected_type) {
            self.expected_member(props, name)
        } else {
            ExprId::UNKNOWN
        };
        self.expression_expecting(value, expected);
    }

    /// Records a tag as a call of its component, and returns the type of the props that it expects.
    fn call_component(&mut self, tag: Node, name: Node) -> ExprId {
        let component = self.lower_path(name, Spaces::VALUE);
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
