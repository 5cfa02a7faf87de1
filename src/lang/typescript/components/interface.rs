//! What a component offers to others, which is its props and its events.

use rustc_hash::FxHashSet;

use crate::facts::{DeclId, DeclKind, Expr, ExprId, Flags, Spaces};
use crate::lang::control::ExpressionLowering;
use crate::lang::symbols::{DefinedName, Lowering};
use crate::lang::syntax::Node;
use crate::lang::typescript::doc_comments::DocComment;
use crate::lang::typescript::member_names::{COMPONENT_EVENTS, COMPONENT_PROPS, DEFAULT_EXPORT};
use crate::lang::typescript::nodes::{first_argument, is_plain_string, property_name};
use crate::lang::typescript::state::{Component, Definition, Framework, MemberOwner, TypeScript};

/// What the qualified names of props and of events start with.
pub const PROPS_PREFIX: &str = "props";
pub const EVENTS_PREFIX: &str = "emits";

/// The functions that give a component a function with which to send events.
const EMITTER_FACTORIES: [&str; 2] = ["defineEmits", "createEventDispatcher"];
/// What Vue's own ways of sending an event are called.
const VUE_EMITTERS: [&str; 5] = ["emit", "$emit", "this.$emit", "context.emit", "ctx.emit"];

impl TypeScript {
    /// Prepares to lower the script at `root` as a component's.
    pub(in crate::lang::typescript) fn start_component(
        &mut self,
        root: Node,
        framework: Framework,
    ) {
        let props = self.add_anonymous_class();
        let mut component = Component {
            framework,
            props,
            events: self.add_anonymous_class(),
            instance: self.add_anonymous_class(),
            emitters: FxHashSet::default(),
            declares_events: false,
            markup_scope: None,
            has_options: false,
            options: None,
        };
        if framework == Framework::Vue {
            component.emitters.extend(VUE_EMITTERS.map(str::to_owned));
        }
        for declarator in root.descendants().filter(|node| node.is("variable_declarator")) {
            let factory = declarator.field("value").map_or("", |call| call.field_text("function"));
            if EMITTER_FACTORIES.contains(&factory) {
                component.emitters.insert(declarator.field_text("name").to_owned());
            }
        }
        let props = self.instance_of(props);
        self.edit_class(component.instance, |class| class.bases.push(props));
        self.component = Some(component);
        if framework == Framework::Vue {
            self.find_vue_declarations(root);
        }
    }

    /// Exports the props and the events, once the script at `root` has been lowered.
    pub(in crate::lang::typescript) fn export_component(&mut self, root: Node) {
        let Some(component) = &mut self.component else { return };
        component.has_options = component.options.take().is_some();
        let Component { framework, props, events, .. } = *component;
        if framework == Framework::Svelte {
            self.declare_exported_variables(root, props);
        }
        let exports = self.builder.facts().exports;
        for (name, owner) in [(COMPONENT_PROPS, props), (COMPONENT_EVENTS, events)] {
            let instance = self.instance_of(owner);
            self.bind_link(exports, name, instance);
        }
        // Importers get the default export if there is one, and otherwise the whole module.
        let default = self.builder.decls_bound_in(exports, DEFAULT_EXPORT).next();
        if let Some(default) = default
            && let DeclKind::Variable { declared, value } = self.builder.facts().decl(default).kind
        {
            let module = self.builder.add_expr(Expr::Namespace(exports));
            let value = self.builder.intersection(vec![module, value]);
            self.builder.decl_mut(default).kind = DeclKind::Variable { declared, value };
        }
    }

    /// Makes a prop of each `export let name`. One without a default is required.
    fn declare_exported_variables(&mut self, root: Node, props: MemberOwner) {
        let exported = root.children().filter_map(|statement| statement.field("declaration"));
        for statement in exported.filter(|statement| statement.has_token("let")) {
            for declarator in statement.children() {
                let name = declarator.field_text("name");
                let variable = self.builder.use_name(name, Spaces::VALUE);
                let decl = self.add_link_decl(name, variable);
                let mut flags = Flags::empty();
                flags.set(Flags::ABSTRACT, declarator.field("value").is_none());
                self.bind_member(props, decl, flags);
            }
        }
    }

    /// Gives the type of `pattern` in Svelte's `let pattern: Declared = $props()`.
    /// Returns `None` for any other declaration.
    pub(in crate::lang::typescript) fn lower_props_rune(
        &mut self,
        declarator: Node,
        declared: Option<ExprId>,
    ) -> Option<ExprId> {
        let props = self.component.as_ref()?.props;
        if declarator.field("value")?.field_text("function") != "$props" {
            return None;
        }
        let pattern = declarator.field("name")?;
        let base = match declared {
            Some(declared) => declared,
            None if pattern.is("object_pattern") => self
                .with_name_prefix(PROPS_PREFIX.into(), |this| this.type_of_object_pattern(pattern)),
            None => ExprId::UNKNOWN,
        };
        self.edit_class(props, |class| class.bases.push(base));
        Some(base)
    }

    /// Lowers a call that declares props or events, and returns its result.
    /// Returns `None` for any other call.
    pub(in crate::lang::typescript) fn lower_component_macro(
        &mut self,
        call: Node,
    ) -> Option<ExprId> {
        let &Component { props, events, .. } = self.component.as_ref()?;
        let mut arguments = call.field_children("arguments");
        match call.field_text("function") {
            "defineProps" => {
                self.inherit_type_argument(call, props, PROPS_PREFIX);
                for list in arguments {
                    self.kept_objects.forget(list);
                    let definitions = self.expression(list);
                    self.declare_listed_props(list, definitions);
                }
                Some(self.instance_of(props))
            }
            "withDefaults" => {
                let props = self.optional_expression(arguments.next());
                self.optional_expression_expecting(arguments.next(), props);
                Some(props)
            }
            factory if EMITTER_FACTORIES.contains(&factory) => {
                if self.inherit_type_argument(call, events, EVENTS_PREFIX) {
                    self.component.as_mut()?.declares_events = true;
                }
                for list in arguments {
                    self.kept_objects.forget(list);
                    self.expression(list);
                }
                Some(self.builder.builtin("Function", &[]))
            }
            _ => None,
        }
    }

    /// Gives `owner` the members of a call's type argument. Returns whether there is one.
    fn inherit_type_argument(&mut self, call: Node, owner: MemberOwner, prefix: &str) -> bool {
        let Some(written) = call.field_children("type_arguments").next() else { return false };
        let base = self.with_name_prefix(prefix.to_owned(), |this| this.lower_type(written));
        self.edit_class(owner, |class| class.bases.push(base));
        true
    }

    /// Records the event that a call such as `emit("save")` sends. In a component that declares no
    /// events, the first such call is the event's definition.
    pub(in crate::lang::typescript) fn note_emitted_event(&mut self, call: Node) {
        let Some(component) = &self.component else { return };
        let callee = call.field_text("function");
        if !component.emitters.contains(callee) {
            return;
        }
        let Some(event) = first_argument(call).filter(|&event| is_plain_string(event)) else {
            return;
        };
        let events = component.events;
        let name = property_name(event);
        let is_known =
            self.builder.decls_bound_in(events.members, &camel_case(name.text)).next().is_some();
        if is_known || component.declares_events {
            let events = self.instance_of(events);
            self.use_prop_or_event(events, name);
        } else {
            self.declare_prop_or_event(events, EVENTS_PREFIX, event, call);
        }
    }

    /// Declares a member of `owner` that is written as `name`, in the node `definition`.
    pub(super) fn declare_prop_or_event(
        &mut self,
        owner: MemberOwner,
        prefix: &str,
        name: Node,
        definition: Node,
    ) -> DeclId {
        let name = property_name(name);
        let definition = Definition { name, node: definition, doc: DocComment::before(definition) };
        let symbol =
            self.with_name_prefix(prefix.to_owned(), |this| this.add_unlisted_field(definition));
        let decl = self.add_variable_decl(&camel_case(name.text), None, ExprId::UNKNOWN);
        self.builder.decl_mut(decl).symbol = Some(symbol);
        self.bind_member(owner, decl, Flags::empty());
        decl
    }

    /// Records a use of a member of `owner`, which may be written `max-size` for `maxSize`.
    pub(super) fn use_prop_or_event(&mut self, owner: ExprId, name: DefinedName) {
        if owner == ExprId::UNKNOWN {
            return;
        }
        let mut member = self.builder.member(owner, &camel_case(name.text), Spaces::VALUE);
        if name.text.contains('-') {
            let as_written = self.builder.member(owner, name.text, Spaces::VALUE);
            member = self.builder.add_expr(Expr::FirstFound(member, as_written));
        }
        self.add_reference(member, name);
    }

    /// Prepares to lower `code`, which has a syntax tree of its own.
    pub(super) fn start_code_in_markup(&mut self, code: Node) {
        // These hold offsets in another tree.
        self.kept_objects = Default::default();
        self.wrapped_function_start = None;
        self.module_callback_start = None;
        for node in code.descendants() {
            if matches!(node.kind(), "identifier" | "shorthand_property_identifier") {
                self.link_to_instance(node.text());
            }
        }
    }
}

/// `max-size` as `maxSize`.
pub fn camel_case(name: &str) -> String {
    let mut words = name.split('-');
    let mut camel = words.next().unwrap_or_default().to_owned();
    for word in words {
        let mut letters = word.chars();
        camel.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        camel.extend(letters);
    }
    camel
}
