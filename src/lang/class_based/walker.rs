//! The state of the walk over one file's constructs, and how declarations are added to it.

use std::mem;

use rustc_hash::{FxHashMap, FxHashSet};

use super::construct::SymbolHeader;
use super::rules::{FileSettings, LoweringRules};
use super::written::ValueRules;
use crate::facts::{
    Binding, Builder, DeclId, Expr, ExprId, Flags, Key, Name, NameId, ScopeId, SymbolId,
};
use crate::lang::comments::documentation_of_comments;
use crate::lang::symbols::{Lowering, new_symbol};
use crate::lang::syntax::Node;

/// The line of a declaration that is not written anywhere.
pub const NO_LINE: u32 = 0;

pub struct Walker {
    pub builder: Builder,
    pub rules: &'static LoweringRules,
    /// This is `None` if the file's values are not kept.
    pub value_rules: Option<&'static ValueRules>,
    /// What each node has been lowered to, by its index. It is filled only if values are kept.
    pub lowered_nodes: Vec<Option<ExprId>>,
    /// The names of the classes that the file has declared so far.
    pub class_names: FxHashSet<NameId>,
    pub settings: FileSettings,
    /// The packages that this file has opened, by their full names.
    pub packages: FxHashMap<String, PackagePart>,
    /// The types of local variables, where the facts do not keep them.
    pub declared_local_types: FxHashMap<DeclId, ExprId>,

    // The rest describes what surrounds the construct that is being lowered.
    pub level: DeclarationLevel,
    pub package_name: String,
    /// The flags that declarations get from where they stand.
    pub inherited_flags: Flags,
    pub enclosing_type: Option<EnclosingType>,
    pub this: ExprId,
    /// The innermost function or lambda.
    pub function: EnclosingFunction,
    /// The scope of the innermost function that is not a lambda.
    pub method_scope: ScopeId,
    pub method_name: String,
}

/// What new declarations belong to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DeclarationLevel {
    Package,
    Class,
    Local,
}

/// One file's part of a package.
#[derive(Clone, Copy, Default)]
pub struct PackagePart {
    pub scope: ScopeId,
    /// The scope of the names that are imported one by one, once there are any.
    pub imports: Option<ScopeId>,
}

/// The class or extension whose members are being lowered.
#[derive(Clone, Copy)]
pub struct EnclosingType {
    pub decl: DeclId,
    pub members: ScopeId,
    pub symbol: Option<SymbolId>,
    /// For an extension, the name of the type that it extends.
    pub extended_name: Option<Name>,
    /// A value of the type.
    pub instance: ExprId,
    /// A value of the first of its bases.
    pub first_base: ExprId,
}

#[derive(Default)]
pub struct EnclosingFunction {
    pub scope: ScopeId,
    /// The type that its `return` statements are expected to give.
    pub expected_result: ExprId,
    pub returned_values: Vec<ExprId>,
}

impl Lowering for Walker {
    fn builder(&mut self) -> &mut Builder {
        &mut self.builder
    }
}

impl Walker {
    pub fn new(rules: &'static LoweringRules, settings: FileSettings) -> Self {
        Self {
            builder: Builder::default(),
            rules,
            value_rules: if settings.is_stub { None } else { rules.values },
            lowered_nodes: Vec::new(),
            class_names: FxHashSet::default(),
            settings,
            packages: FxHashMap::default(),
            declared_local_types: FxHashMap::default(),
            level: DeclarationLevel::Package,
            package_name: String::new(),
            inherited_flags: Flags::empty(),
            enclosing_type: None,
            this: ExprId::UNKNOWN,
            function: EnclosingFunction::default(),
            method_scope: ScopeId::ROOT,
            method_name: String::new(),
        }
    }

    /// Runs `lower` so that its declarations belong to `level`, and inherit no flags.
    pub fn at_level<T>(
        &mut self,
        level: DeclarationLevel,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer_level = mem::replace(&mut self.level, level);
        let outer_flags = mem::take(&mut self.inherited_flags);
        let result = lower(self);
        self.level = outer_level;
        self.inherited_flags = outer_flags;
        result
    }

    /// Runs `lower` so that its declarations are local.
    pub fn as_local<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.at_level(DeclarationLevel::Local, lower)
    }

    pub fn is_local(&self) -> bool {
        self.level == DeclarationLevel::Local
    }

    /// Returns the type that a new declaration would be a member of.
    pub fn declaring_type(&self) -> Option<EnclosingType> {
        if self.level == DeclarationLevel::Class { self.enclosing_type } else { None }
    }

    /// Whether `this` is a class, and not an instance of it.
    pub fn is_in_static_context(&self) -> bool {
        matches!(self.builder.facts().expr(self.this), Expr::TypeOf(_))
    }

    pub fn current_package(&self) -> PackagePart {
        self.packages.get(&self.package_name).copied().unwrap_or_default()
    }

    /// Adds the symbol of a declaration. Returns `None` if the parser made up for a missing name.
    pub fn add_symbol(&mut self, header: SymbolHeader) -> Option<SymbolId> {
        let SymbolHeader { name, kind, declaration, body, .. } = header;
        if name.text.is_empty() {
            return None;
        }
        let signature = declaration.text_without(body, is_left_out_of_signature);
        let doc = documentation_of_comments(comments_above(declaration));
        let symbol = new_symbol(name, kind, declaration.end_line(), &signature, doc);
        Some(self.builder.add_symbol(symbol))
    }

    /// Makes a declaration findable in the current package, class or block. `line` decides whether
    /// it is in the default build, and `local_binding` applies only in a block.
    pub fn register(&mut self, decl: DeclId, flags: Flags, line: u32, local_binding: Binding) {
        let all_flags = flags | self.inherited_flags | self.settings.flags_at(line);
        self.builder.decl_mut(decl).flags |= all_flags;
        if let Some(declaring_type) = self.declaring_type() {
            self.add_member(declaring_type, decl);
        } else if self.level == DeclarationLevel::Package {
            self.add_to_package(decl);
        } else {
            self.builder.bind(self.builder.scope, decl, local_binding);
        }
    }

    fn add_to_package(&mut self, decl: DeclId) {
        let scope = self.current_package().scope;
        let is_private = self.builder.facts().decl(decl).flags.contains(Flags::PRIVATE);
        let is_only_for_this_file =
            self.settings.is_stub || (is_private && !self.settings.is_header);
        if is_only_for_this_file {
            self.builder.bind(scope, decl, Binding::Member);
            return;
        }
        self.builder.decl_mut(decl).scope = scope;
        let package = Name::of(&self.package_name);
        let name = self.name_of(decl);
        let key =
            if is_private { Key::in_header(package, name) } else { Key::in_package(package, name) };
        self.builder.provide(key, decl);
    }

    pub fn add_member(&mut self, owner: EnclosingType, decl: DeclId) {
        self.builder.bind(owner.members, decl, Binding::Member);
        if let Some(extended_name) = owner.extended_name {
            let key = Key::extension_member(extended_name, self.name_of(decl));
            self.builder.provide(key, owner.decl);
        }
    }

    pub fn name_of(&self, decl: DeclId) -> Name {
        let facts = self.builder.facts();
        facts.names.name(facts.decl(decl).name)
    }
}

/// Returns the comments on the lines directly above a declaration, from the top down.
fn comments_above<'t>(declaration: Node<'t>) -> Vec<&'t str> {
    let mut comments = Vec::new();
    let mut next_line = declaration.line();
    for node in declaration.leading_nodes() {
        if !node.is_comment() || node.end_line() + 1 < next_line || !node.starts_its_line() {
            break;
        }
        next_line = node.line();
        comments.push(node.text());
    }
    comments.reverse();
    comments
}

fn is_left_out_of_signature(node: Node) -> bool {
    node.is_comment()
        || matches!(
            node.kind(),
            "annotation" | "marker_annotation" | "attribute" | "attribute_list"
        )
}
