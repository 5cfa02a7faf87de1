//! What the lowering keeps track of, and the small steps that all its parts use.

use rustc_hash::{FxHashMap, FxHashSet};

use super::doc_comments::DocComment;
use super::import_uses::ImportUses;
use super::kept_objects::KeptObjects;
use super::member_names::{AWAITED, ELEMENT};
use crate::facts::{
    Binding, Builder, DeclId, DeclKind, ExprId, Key, Marks, ScopeId, SiteKind, Spaces, SymbolId,
    SymbolKind,
};
use crate::lang::control::FunctionBody;
use crate::lang::symbols::{DefinedName, Lowering};
use crate::lang::syntax::Node;
use crate::lang::test_blocks::TestBlocks;

/// The lowering of one TypeScript or JavaScript file.
#[derive(Default)]
pub struct TypeScript {
    pub builder: Builder,
    pub body: FunctionBody,
    pub type_source: TypeSource,
    /// The scope whose new declarations are visible in every file.
    pub global_scope: Option<ScopeId>,
    /// For each namespace that other files can add to, the expression that names it.
    pub shared_namespaces: FxHashMap<ScopeId, ExprId>,
    /// Whether this is a `.d.ts` file, in which nothing runs.
    pub is_declaration_file: bool,
    pub import_uses: ImportUses,
    /// The byte offset of the callback in the latest `import("…").then(callback)`.
    pub module_callback_start: Option<usize>,
    /// The byte offset of the function in the latest call such as `memo(function)`.
    pub wrapped_function_start: Option<usize>,
    pub kept_objects: KeptObjects,
    /// It is set if the file is a Vue or Svelte component.
    pub component: Option<Component>,
    pub receiver: Receiver,
    /// The shape of each variable or function that has one. A shape is an anonymous class that
    /// collects the properties that are assigned to its holder.
    pub shapes: FxHashMap<DeclId, MemberOwner>,
    /// The decorators that stood before the method or the exported class that comes next.
    pub pending_decorators: Vec<Decorator>,
    pub test_blocks: TestBlocks,
}

#[derive(Clone, Copy)]
pub struct Decorator {
    pub expr: ExprId,
    pub line: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Framework {
    Vue,
    Svelte,
}

/// What is known of the component whose script is being lowered.
pub struct Component {
    pub framework: Framework,
    pub props: MemberOwner,
    pub events: MemberOwner,
    /// What Vue's markup and `this` in its options have as members.
    pub instance: MemberOwner,
    /// The functions that send an event, as their callers write them.
    pub emitters: FxHashSet<String>,
    /// Whether the script lists the events, so that sending one does not define it.
    pub declares_events: bool,
    /// The scope of the whole markup, once that is being lowered.
    pub markup_scope: Option<ScopeId>,
    /// Whether the script has options, as Vue's options API does.
    pub has_options: bool,
    /// Where those are. It is set only while the script itself is lowered.
    pub options: Option<VueOptions>,
}

/// The byte offsets of a Vue component's options, and of some of their parts.
pub struct VueOptions {
    pub start: usize,
    /// The objects in the options whose methods also have the instance as `this`.
    pub nested_starts: Vec<usize>,
    pub setup_start: Option<usize>,
}

/// Where types are written.
#[derive(Default, Clone, Copy, PartialEq, Eq)]
pub enum TypeSource {
    /// Types are part of the syntax, as in TypeScript.
    Syntax,
    /// Types are in JSDoc comments, as in JavaScript.
    #[default]
    JsDoc,
}

/// What `this` and `super` mean at the current point.
#[derive(Default, Clone, Copy)]
pub struct Receiver {
    /// The value of `this`.
    pub value: ExprId,
    /// The class or object in which `this.name = …` declares a field.
    pub owner: Option<MemberOwner>,
    /// The enclosing plain function, which turns out to be a constructor if it assigns to `this`.
    pub function: Option<DeclId>,
    /// Whether `this` is a component's instance, whose fields are all declared elsewhere.
    pub is_component: bool,
    /// The class that `super(…)` constructs.
    pub base_class: ExprId,
}

/// A class, interface or object whose members are being declared.
#[derive(Clone, Copy)]
pub struct MemberOwner {
    pub decl: DeclId,
    pub members: ScopeId,
    pub symbol: Option<SymbolId>,
}

/// The source of something that may become a symbol.
#[derive(Clone, Copy)]
pub struct Definition<'t> {
    pub name: DefinedName<'t>,
    /// The whole definition. For `const run = () => …` that is the statement, and not the arrow.
    pub node: Node<'t>,
    pub doc: DocComment<'t>,
}

impl Lowering for TypeScript {
    fn builder(&mut self) -> &mut Builder {
        &mut self.builder
    }
}

impl TypeScript {
    pub fn has_type_syntax(&self) -> bool {
        self.type_source == TypeSource::Syntax
    }

    pub fn vue_options(&self) -> Option<&VueOptions> {
        self.component.as_ref()?.options.as_ref()
    }

    /// The spaces of a function or a variable. In JavaScript, either can be used as a type too.
    pub fn spaces_of_value(&self) -> Spaces {
        if self.has_type_syntax() { Spaces::VALUE } else { Spaces::VALUE_OR_TYPE }
    }

    /// Adds the symbol of a definition, whose signature is the text before `body`.
    pub fn add_symbol(
        &mut self,
        definition: Definition,
        kind: SymbolKind,
        body: Option<Node>,
    ) -> SymbolId {
        self.define(definition.name, kind, definition.node, body, definition.doc.text())
    }

    /// Adds the symbol for a member of an anonymous type or of an object literal.
    pub fn add_unlisted_field(&mut self, definition: Definition) -> SymbolId {
        let symbol = self.add_symbol(definition, SymbolKind::Field, None);
        self.builder.symbol_mut(symbol).marks |= Marks::UNLISTED;
        symbol
    }

    /// Records `name` as a reference to what `expr` means.
    pub fn add_reference(&mut self, expr: ExprId, name: DefinedName) {
        self.builder.add_site(SiteKind::Reference, expr, name.text, name.line);
    }

    /// Adds the declaration of a function, which `lower_function` then fills in.
    pub fn add_function_decl(&mut self, name: &str) -> DeclId {
        self.builder.add_decl(name, Spaces::VALUE, DeclKind::Function(Box::default()))
    }

    pub fn add_variable_decl(
        &mut self,
        name: &str,
        declared: Option<ExprId>,
        value: ExprId,
    ) -> DeclId {
        self.builder.add_decl(name, Spaces::VALUE, DeclKind::Variable { declared, value })
    }

    /// Adds a declaration that makes `name` another name for `target`.
    pub fn add_link_decl(&mut self, name: &str, target: ExprId) -> DeclId {
        self.builder.add_decl(name, Spaces::VALUE_OR_TYPE, DeclKind::Link(target))
    }

    /// Makes `name` another name for `target` throughout `scope`.
    pub fn bind_link(&mut self, scope: ScopeId, name: &str, target: ExprId) {
        let decl = self.add_link_decl(name, target);
        self.builder.bind(scope, decl, Binding::Hoisted);
    }

    /// Binds a function, class or type throughout the current scope.
    pub fn bind_hoisted(&mut self, decl: DeclId) {
        self.builder.bind(self.builder.scope, decl, Binding::Hoisted);
        self.provide_if_shared(decl);
    }

    /// Lets every file find a declaration, if it is global or in a namespace that files share.
    pub fn provide_if_shared(&mut self, decl: DeclId) {
        let facts = self.builder.facts();
        let name = facts.names.name(facts.decl(decl).name);
        if self.global_scope == Some(self.builder.scope) {
            self.builder.provide(Key::global(name), decl);
        } else if self.shared_namespaces.contains_key(&self.builder.scope) {
            self.builder.provide(Key::additions(name), decl);
        }
    }

    /// What iterating over `items` gives.
    pub fn element_of(&mut self, items: ExprId) -> ExprId {
        self.builder.via_member(items, ELEMENT)
    }

    /// What `await promise` gives.
    pub fn awaited(&mut self, promise: ExprId) -> ExprId {
        self.builder.via_member_or_self(promise, AWAITED)
    }
}
