//! What a Vue script declares by values: lists of props and events, and the options API.

use super::interface::{EVENTS_PREFIX, PROPS_PREFIX};
use crate::facts::{DeclKind, Expr, ExprId, Flags, Function, ScopeId, Spaces};
use crate::lang::syntax::Node;
use crate::lang::typescript::nodes::{first_argument, is_plain_string, key_of_entry, unquoted};
use crate::lang::typescript::state::{Component, Framework, MemberOwner, TypeScript, VueOptions};

/// The options whose members are the instance's too.
const MEMBER_OPTIONS: [&str; 2] = ["computed", "methods"];
/// The options that are functions, whose result's members are the instance's too.
const STATE_OPTIONS: [&str; 3] = ["setup", "data", "asyncData"];
/// The options that bring members from elsewhere.
const INHERITING_OPTIONS: [&str; 3] = ["mixins", "extends", "inject"];

impl TypeScript {
    /// Finds the options and declares the events, since code may use them before they are written.
    pub(super) fn find_vue_declarations(&mut self, root: Node) {
        let options = options_object(root);
        let mut events = Vec::new();
        if let Some(list) = options.and_then(|options| value_of(options, "emits")) {
            events.extend(names_in_list(list));
        }
        if let Some(call) = calls_of(root, "defineEmits").next() {
            events.extend(first_argument(call).into_iter().flat_map(names_in_list));
            events.extend(events_in_signatures(root, call));
        }
        for call in calls_of(root, "defineModel") {
            self.declare_model(call);
        }
        let Some(component) = &mut self.component else { return };
        component.options = options.map(offsets_in_options);
        component.declares_events = !events.is_empty();
        let owner = component.events;
        for event in events {
            self.declare_prop_or_event(owner, EVENTS_PREFIX, key_of_entry(event), event);
        }
    }

    /// Declares the prop of `defineModel("title")`.
    fn declare_model(&mut self, call: Node) {
        if let Some(component) = &self.component
            && let Some(name) = first_argument(call).filter(|&name| is_plain_string(name))
        {
            self.declare_prop_or_event(component.props, PROPS_PREFIX, name, call);
        }
    }

    /// Declares the props in `["total"]` or `{ total: Number }`, whose value is `definitions`.
    pub(super) fn declare_listed_props(&mut self, list: Node, definitions: ExprId) {
        let Some(&Component { props, .. }) = self.component.as_ref() else { return };
        let entries = names_in_list(list);
        let is_literal = matches!(list.kind(), "object" | "array");
        if !is_literal || entries.len() < list.children().count() {
            // There are further props, whose names are not written here.
            self.edit_class(props, |class| class.bases.push(ExprId::UNKNOWN));
        }
        for entry in entries {
            let name = key_of_entry(entry);
            let decl = self.declare_prop_or_event(props, PROPS_PREFIX, name, entry);
            let Some(settings) = entry.field("value") else { continue };
            let mut constructor = self.builder.member(definitions, unquoted(name), Spaces::VALUE);
            if settings.is("object") {
                constructor = self.builder.member(constructor, "type", Spaces::VALUE);
            }
            let value = self.builder.add_expr(Expr::ResultOf(constructor));
            let is_required = value_of(settings, "required").is_some_and(|value| value.is("true"));
            let prop = self.builder.decl_mut(decl);
            prop.kind = DeclKind::Variable { declared: None, value };
            prop.flags.set(Flags::ABSTRACT, is_required);
        }
    }

    /// Lowers `PropType<Cart>` as what it stands for, a function that makes a `Cart`.
    /// Returns `None` for any other type.
    pub(in crate::lang::typescript) fn lower_prop_type(&mut self, written: Node) -> Option<ExprId> {
        if self.component.is_none() || written.field_text("name") != "PropType" {
            return None;
        }
        let argument = written.field_children("type_arguments").next()?;
        self.lower_optional_type(written.field("name"));
        let result = self.lower_type(argument);
        Some(self.builder.function_value(Function { result, ..Function::default() }))
    }

    /// Gives the component its props and its instance's members, from the lowered options.
    pub(in crate::lang::typescript) fn apply_vue_options(
        &mut self,
        object: Node,
        owner: MemberOwner,
    ) {
        let Some(&Component { instance, .. }) = self.component.as_ref() else { return };
        let options = self.instance_of(owner);
        for entry in object.children() {
            let name = unquoted(key_of_entry(entry));
            let option = self.builder.member(options, name, Spaces::VALUE);
            let base = if name == "props" {
                self.declare_listed_props(entry.field("value").unwrap_or(entry), option);
                continue;
            } else if MEMBER_OPTIONS.contains(&name) {
                option
            } else if STATE_OPTIONS.contains(&name) {
                let state = self.builder.add_expr(Expr::ResultOf(option));
                self.awaited(state)
            } else if INHERITING_OPTIONS.contains(&name) {
                ExprId::UNKNOWN
            } else {
                continue;
            };
            self.edit_class(instance, |class| class.bases.push(base));
        }
    }

    /// The component's instance, if that is what `this` means in the methods of `object`.
    pub(in crate::lang::typescript) fn vue_instance_in(&mut self, object: Node) -> Option<ExprId> {
        let options = self.vue_options()?;
        let start = object.byte_range().start;
        if start != options.start && !options.nested_starts.contains(&start) {
            return None;
        }
        Some(self.instance_of(self.component.as_ref()?.instance))
    }

    /// The component's props, if `function` is its `setup`, which takes them first.
    pub(in crate::lang::typescript) fn props_taken_by(&mut self, function: Node) -> Option<ExprId> {
        if self.vue_options()?.setup_start != Some(function.byte_range().start) {
            return None;
        }
        Some(self.instance_of(self.component.as_ref()?.props))
    }

    /// Makes `name` mean the instance's member throughout the markup, if there is one.
    pub(super) fn link_to_instance(&mut self, name: &str) {
        let Some(component) = &self.component else { return };
        let Some(markup_scope) = component.markup_scope else { return };
        let is_hidden = self.builder.visible_decl(name).is_some_and(|decl| {
            // With options, the markup sees the instance in place of the script's own names.
            !component.has_options || self.builder.facts().decl(decl).scope != ScopeId::ROOT
        });
        if component.framework != Framework::Vue || is_hidden || name.starts_with('$') {
            return;
        }
        let instance = self.instance_of(component.instance);
        let member = self.builder.member(instance, name, Spaces::VALUE);
        let scope = std::mem::replace(&mut self.builder.scope, ScopeId::ROOT);
        let outer_name = self.use_name(name, Spaces::VALUE);
        self.builder.scope = scope;
        let target = self.builder.add_expr(Expr::FirstFound(member, outer_name));
        self.bind_link(markup_scope, name, target);
    }

    /// What a name with this value gives here. Vue's markup unwraps the script's references.
    pub(in crate::lang::typescript) fn unwrapped_in_markup(
        &mut self,
        name: &str,
        value: ExprId,
    ) -> ExprId {
        let Some(Component { framework: Framework::Vue, markup_scope: Some(markup_scope), .. }) =
            self.component
        else {
            return value;
        };
        let scope = self.builder.visible_decl(name).map(|id| self.builder.facts().decl(id).scope);
        if scope != Some(ScopeId::ROOT) && scope != Some(markup_scope) {
            return value;
        }
        let unwrapped = self.builder.builtin("__Unwrapped", &[value]);
        self.builder.member(unwrapped, "value", Spaces::VALUE)
    }
}

fn calls_of<'t>(root: Node<'t>, function: &str) -> impl Iterator<Item = Node<'t>> {
    let calls = root.descendants().filter(|node| node.is("call_expression"));
    calls.filter(move |call| call.field_text("function") == function)
}

/// The object in `export default { … }` or `export default defineComponent({ … })`.
fn options_object(root: Node) -> Option<Node> {
    let exported =
        root.children_of_kind("export_statement").find_map(|node| node.field("value"))?;
    Some(first_argument(exported).unwrap_or(exported)).filter(|options| options.is("object"))
}

fn offsets_in_options(options: Node) -> VueOptions {
    let start_of = |node: Node| node.byte_range().start;
    let nested = ["computed", "methods", "watch"].into_iter();
    let nested = nested.filter_map(|name| value_of(options, name));
    VueOptions {
        start: start_of(options),
        nested_starts: nested.map(start_of).collect(),
        setup_start: value_of(options, "setup").map(start_of),
    }
}

/// The value of an object's entry. That of a method is the method itself.
fn value_of<'t>(object: Node<'t>, name: &str) -> Option<Node<'t>> {
    let entry = object.children().find(|&entry| unquoted(key_of_entry(entry)) == name)?;
    Some(entry.field("value").unwrap_or(entry))
}

/// The strings of an array, or the entries of an object whose names are written out.
fn names_in_list(list: Node) -> Vec<Node> {
    let is_named = |entry: &Node| match list.kind() {
        "array" => is_plain_string(*entry),
        "object" => {
            !matches!(key_of_entry(*entry).kind(), "spread_element" | "computed_property_name")
        }
        _ => false,
    };
    list.children().filter(is_named).collect()
}

/// The strings that name events in `defineEmits<{ (event: "save"): void }>()`.
fn events_in_signatures<'t>(root: Node<'t>, call: Node<'t>) -> Vec<Node<'t>> {
    let Some(mut written) = call.field_children("type_arguments").next() else { return Vec::new() };
    if written.is("type_identifier") {
        let mut declarations =
            root.children().map(|node| node.field("declaration").unwrap_or(node));
        let name = written.text();
        written = declarations.find(|node| node.field_text("name") == name).unwrap_or(written);
    }
    let body = written.field("body").or(written.field("value")).unwrap_or(written);
    let mut signatures: Vec<Node> = body.children_of_kind("call_signature").collect();
    if body.is("function_type") {
        signatures.push(body);
    }
    let first_types = signatures
        .into_iter()
        .filter_map(|signature| signature.field_children("parameters").next()?.field("type"));
    first_types.flat_map(Node::descendants).filter(|node| node.is("string")).collect()
}
