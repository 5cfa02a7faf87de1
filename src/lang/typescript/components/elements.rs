//! An element in markup that stands for a component: the props that it passes, and the events that
//! it listens to.

use super::interface::camel_case;
use super::template::Template;
use crate::facts::{Argument, Expr, ExprId, Label, SiteKind, Spaces};
use crate::lang::symbols::DefinedName;
use crate::lang::typescript::attributes::is_read_by_rules;
use crate::lang::typescript::member_names::{COMPONENT_EVENTS, COMPONENT_PROPS};

/// An element whose attributes are being lowered. Its types are unknown if it is no component.
pub struct Element<'m> {
    name: DefinedName<'m>,
    /// The type of all that the component takes.
    declared_props: ExprId,
    /// The same for this element. `finish_element` fills it in, once the keys are known.
    pub props: ExprId,
    events: ExprId,
    keys: Vec<Argument>,
    component: ExprId,
    /// The attributes as the rules of frameworks see them.
    attributes: Vec<Argument>,
}

impl Element<'_> {
    /// Notes that the element may pass any prop, as it does with a spread.
    pub fn note_spread(&mut self) {
        self.keys.push(Argument::ANY);
    }
}

impl<'m> Template<'_, 'm> {
    /// Starts an element whose tag means `component`.
    pub fn start_element(&mut self, tag: &'m str, component: ExprId) -> Element<'m> {
        let name = self.name(tag);
        let declared_props = self.script.expected_member(component, COMPONENT_PROPS);
        let events = self.script.expected_member(component, COMPONENT_EVENTS);
        let props = self.script.builder.add_expr_unless_unknown(component, Expr::Unknown);
        Element {
            name,
            declared_props,
            props,
            events,
            keys: Vec::new(),
            component,
            attributes: Vec::new(),
        }
    }

    pub fn finish_element(&mut self, element: Element) {
        self.script.add_markup(element.name, element.component, element.attributes);
        if element.props == ExprId::UNKNOWN {
            return;
        }
        let builder = &mut self.script.builder;
        let keys = element.keys.into();
        builder.fill_expr(
            element.props,
            Expr::ExpectedObject { expected: element.declared_props, keys },
        );
        builder.add_site(SiteKind::Element, element.props, element.name.text, element.name.line);
    }

    /// Shows the rules of frameworks an attribute, under its name without any `:` before it.
    pub fn add_attribute(&mut self, element: &mut Element, name: &str, value: ExprId) {
        if is_read_by_rules(name) {
            let label = Label::Named(self.script.builder.intern(name));
            element.attributes.push(Argument { label, value });
        }
    }

    /// Like `add_attribute`, for one whose value is plain text. Without a value, it is true.
    pub fn add_plain_attribute(
        &mut self,
        element: &mut Element,
        name: &'m str,
        text: Option<&'m str>,
    ) {
        if !is_read_by_rules(name) {
            return;
        }
        let line = self.name(name).line;
        let value = match text {
            Some(text) => self.lower_text(text),
            None => self.script.builder.text("true", line),
        };
        self.add_attribute(element, name, value);
    }

    /// Notes that an element passes a prop, whose value is `constant` if that is known.
    pub fn note_prop(&mut self, element: &mut Element, name: &str, constant: ExprId) {
        if element.props != ExprId::UNKNOWN {
            let label = Label::Named(self.script.builder.intern(&camel_case(name)));
            element.keys.push(Argument { label, value: constant });
        }
    }

    /// Records an attribute's name as a use of a prop.
    pub fn use_prop(&mut self, element: &mut Element, name: &'m str, constant: ExprId) {
        self.note_prop(element, name, constant);
        let name = self.name(name);
        self.script.use_prop_or_event(element.props, name);
    }

    pub fn use_event(&mut self, element: &Element, name: &'m str) {
        let name = self.name(name);
        self.script.use_prop_or_event(element.events, name);
    }

    /// Records a name that is both a prop and the variable that it gets, as in `<Cart {total}>`.
    pub fn use_shorthand_prop(&mut self, element: &mut Element, name: &'m str) {
        self.use_prop(element, name, ExprId::UNKNOWN);
        let variable = self.use_variable(name);
        self.add_attribute(element, name, variable);
    }

    pub fn use_variable(&mut self, name: &'m str) -> ExprId {
        let variable = camel_case(name);
        self.script.link_to_instance(&variable);
        let variable = self.script.use_name(&variable, Spaces::VALUE);
        self.script.add_reference(variable, self.name(name));
        variable
    }

    /// What a tag such as `Cart` or `Dialog.Title` means. `variable` is its first name, as the
    /// script spells it.
    pub fn lower_tag_name(&mut self, tag: &'m str, variable: &str) -> ExprId {
        let mut parts = tag.split('.');
        let first = self.name(parts.next().unwrap_or(tag));
        let mut component = self.script.use_name(variable, Spaces::VALUE);
        self.script.add_reference(component, first);
        for part in parts {
            component = self.script.builder.member(component, part, Spaces::VALUE);
            self.script.add_reference(component, self.name(part));
        }
        component
    }
}
