//! The state of the walk over one Python file, and Python's rules for binding a name.

use crate::facts::{Binding, Builder, DeclId, DeclKind, ExprId, ScopeId, Spaces, SymbolId};
use crate::lang::control::FunctionBody;
use crate::lang::symbols::Lowering;
use crate::text::paths::file_name;

/// Python has one namespace for values and types, though an alias may be lowered once as each.
pub const ANY_SPACE: Spaces = Spaces::VALUE_OR_TYPE;

#[derive(Default)]
pub struct Python {
    pub builder: Builder,
    pub body: FunctionBody,
    pub class: Option<EnclosingClass>,
    /// The name of the enclosing method's first parameter, which is usually `self`.
    pub receiver_name: Option<String>,
    /// The names that the current function declares `global` or `nonlocal`.
    pub outer_names: Vec<(String, OuterScope)>,
    /// Whether the file is a package's `__init__`.
    pub is_package: bool,
    /// Whether the walk is inside `if TYPE_CHECKING:`.
    pub is_type_checking_only: bool,
    /// The module's `__all__`, if it has one.
    pub export_list: Option<ExportList>,
    /// The metadata of the `Annotated[…]` types that were lowered since it was last taken.
    pub type_metadata: Vec<Decorator>,
}

/// A decorator, or what serves as one: the metadata of a type, or a call as a default.
#[derive(Clone, Copy)]
pub struct Decorator {
    pub expr: ExprId,
    pub line: u32,
}

/// The innermost class around the current point.
#[derive(Clone, Copy)]
pub struct EnclosingClass {
    pub decl: DeclId,
    pub members: ScopeId,
    pub symbol: SymbolId,
    pub is_enum: bool,
}

/// The statement by which a function assigns to a name outside itself.
#[derive(Clone, Copy, PartialEq)]
pub enum OuterScope {
    Global,
    Nonlocal,
}

#[derive(Default)]
pub struct ExportList {
    pub names: Vec<String>,
    /// Whether `names` is the whole list. It is not if a part is computed at run time.
    pub is_complete: bool,
}

impl Lowering for Python {
    fn builder(&mut self) -> &mut Builder {
        &mut self.builder
    }
}

impl Python {
    pub fn new(path: &str) -> Self {
        Self { is_package: file_name(path).starts_with("__init__."), ..Self::default() }
    }

    /// The class whose body the walk is directly in. Inside a method there is none.
    pub fn class_being_defined(&self) -> Option<EnclosingClass> {
        self.class.filter(|class| class.members == self.builder.scope)
    }

    pub fn is_declared_outer(&self, name: &str, scope: OuterScope) -> bool {
        self.outer_names.iter().any(|(outer, declared)| *declared == scope && outer == name)
    }

    pub fn annotate(&mut self, subject: DeclId, decorators: &[Decorator]) {
        for decorator in decorators {
            self.builder.annotate(subject, decorator.expr, decorator.line);
        }
    }

    /// Adds a declaration, and binds it as `bind_decl` does.
    pub fn bind_name(&mut self, name: &str, kind: DeclKind) -> DeclId {
        let decl = self.builder.add_decl(name, ANY_SPACE, kind);
        self.bind_decl(name, decl);
        decl
    }

    /// Binds a name in the current scope, or in the module if the function declares it `global`.
    pub fn bind_decl(&mut self, name: &str, decl: DeclId) {
        if self.is_declared_outer(name, OuterScope::Global) {
            self.builder.bind(ScopeId::ROOT, decl, Binding::Hoisted);
        } else {
            self.builder.bind(self.builder.scope, decl, Binding::Flowing);
        }
    }
}
