//! Adding expressions. `Expr` explains what each kind means.

use super::declarations::plain_path;
use super::state::{Builder, SharedExpr};
use crate::facts::binding::{NameUse, PathUse};
use crate::facts::decl::{Decl, DeclKind, Function};
use crate::facts::expr::{Argument, Expr};
use crate::facts::flags::Spaces;
use crate::facts::ids::{DeclId, ExprId, NameId, ScopeId};

impl Builder {
    pub fn add_expr(&mut self, expr: Expr) -> ExprId {
        self.facts.exprs.push(expr);
        ExprId::at(self.facts.exprs.len() - 1)
    }

    /// Adds `expr`, unless its `operand` is unknown, which makes it unknown too.
    pub fn add_expr_unless_unknown(&mut self, operand: ExprId, expr: Expr) -> ExprId {
        if self.is_untyped(operand) { ExprId::UNKNOWN } else { self.add_expr(expr) }
    }

    fn add_shared_expr(&mut self, key: SharedExpr, make: impl FnOnce() -> Expr) -> ExprId {
        *self.shared_exprs.entry(key).or_insert_with(|| {
            self.facts.exprs.push(make());
            ExprId::at(self.facts.exprs.len() - 1)
        })
    }

    /// Gives an id to an expression that its own operands refer to. `fill_expr` completes it.
    pub fn reserve_expr(&mut self) -> ExprId {
        self.add_expr(Expr::Unknown)
    }

    pub fn fill_expr(&mut self, id: ExprId, expr: Expr) {
        self.facts.exprs[id.index()] = expr;
    }

    /// A use of a name at the current point. `finish` binds it to the declarations that it can
    /// mean.
    pub fn use_name(&mut self, text: &str, spaces: Spaces) -> ExprId {
        let name = self.intern(text);
        let expr = self.add_expr(Expr::Free { name, scope: self.scope, spaces });
        let next_decl = DeclId::at(self.facts.decls.len());
        self.binder.name_uses.push(NameUse { expr, flow: self.flow, next_decl });
        expr
    }

    /// A cheaper `use_name`, for a language such as C, in which every name is declared before its
    /// use and a local variable's type tells nothing. Returns `None` for such a variable.
    pub fn use_declared_name(&mut self, text: &str, spaces: Spaces) -> Option<ExprId> {
        let name = self.intern(text);
        let Some(decl) = self.latest_inner_decl(name) else {
            let free = || Expr::Free { name, scope: ScopeId::ROOT, spaces };
            return Some(self.add_shared_expr(SharedExpr::Global(name, spaces), free));
        };
        let is_local_variable = matches!(decl.kind, DeclKind::Variable { .. })
            && decl.symbol.is_none()
            && decl.spaces.intersects(spaces);
        if is_local_variable { None } else { Some(self.use_name(text, spaces)) }
    }

    /// The latest declaration of `name` that is visible here and is not at the file's top level.
    fn latest_inner_decl(&self, name: NameId) -> Option<&Decl> {
        let scopes = self.facts.scopes_around(self.scope);
        let decl = scopes
            .take_while(|&scope| scope != ScopeId::ROOT)
            .find_map(|scope| self.binder.decls_of(scope, name).last())?;
        Some(self.facts.decl(decl))
    }

    /// `base.name`.
    pub fn member(&mut self, base: ExprId, name: &str, spaces: Spaces) -> ExprId {
        let name = self.intern(name);
        self.add_expr(Expr::Member { base, name, spaces })
    }

    /// Like `member`, but made only once. It is for a base that is itself shared.
    pub fn shared_member(&mut self, base: ExprId, name: &str, spaces: Spaces) -> ExprId {
        let name = self.intern(name);
        let member = || Expr::Member { base, name, spaces };
        self.add_shared_expr(SharedExpr::Member(base, name, spaces), member)
    }

    /// The expression `member`, which is written as `path`, with what conditions have shown of it.
    pub fn narrowable_member(&mut self, path: &str, member: ExprId) -> ExprId {
        // Most files narrow nothing, and this saves hashing their paths.
        if self.binder.narrowed_names.is_empty() {
            return member;
        }
        let Some(path) = self.find_name(&plain_path(path)) else { return member };
        if !self.binder.narrowed_names.contains(&path) {
            return member;
        }
        let expr = self.reserve_expr();
        self.binder.path_uses.push(PathUse { expr, flow: self.flow, path, member });
        expr
    }

    /// What the member `name` of `base` gives, as for an operator that calls it.
    pub fn via_member(&mut self, base: ExprId, name: &str) -> ExprId {
        let name = self.intern(name);
        self.add_expr_unless_unknown(base, Expr::ViaMember { base, name, or_self: false })
    }

    /// Like `via_member`, but the result is `base` itself if that has no such member.
    pub fn via_member_or_self(&mut self, base: ExprId, name: &str) -> ExprId {
        let name = self.intern(name);
        self.add_expr_unless_unknown(base, Expr::ViaMember { base, name, or_self: true })
    }

    /// The element at `index` if `base` is a tuple, and `otherwise` if it is not.
    pub fn tuple_element(&mut self, base: ExprId, index: usize, otherwise: ExprId) -> ExprId {
        self.add_expr_unless_unknown(
            base,
            Expr::TupleElement { base, index: index as i16, otherwise },
        )
    }

    /// A call whose arguments tell nothing about its result.
    pub fn call_ignoring_arguments(&mut self, callee: ExprId) -> ExprId {
        self.add_shared_expr(SharedExpr::Call(callee), || Expr::Call {
            callee,
            arguments: Box::new([Argument::ANY]),
            constructs: false,
        })
    }

    /// A value of the type that `class` names.
    pub fn instance(&mut self, class: ExprId) -> ExprId {
        self.add_expr_unless_unknown(class, Expr::Instance(class))
    }

    /// Like `instance`, but made only once. It is for a class that `use_declared_name` gave.
    pub fn shared_instance(&mut self, class: ExprId) -> ExprId {
        if class == ExprId::UNKNOWN {
            return ExprId::UNKNOWN;
        }
        self.add_shared_expr(SharedExpr::Instance(class), || Expr::Instance(class))
    }

    /// `first` if its type turns out to be known, and otherwise `second`.
    pub fn first_known(&mut self, first: ExprId, second: ExprId) -> ExprId {
        match (first, second) {
            (ExprId::UNKNOWN, only) | (only, ExprId::UNKNOWN) => only,
            _ => self.add_expr(Expr::FirstKnown(first, second)),
        }
    }

    /// `base` with its type arguments, if it has any.
    pub fn specialized(&mut self, base: ExprId, arguments: Vec<Argument>) -> ExprId {
        if arguments.is_empty() {
            return base;
        }
        self.add_expr(Expr::Specialized { base, arguments: arguments.into() })
    }

    /// A value of the standard type `name`, with these type arguments.
    pub fn builtin(&mut self, name: &str, arguments: &[ExprId]) -> ExprId {
        let name = self.intern(name);
        if arguments.iter().any(|&argument| argument != ExprId::UNKNOWN) {
            return self.add_expr(Expr::Builtin { name, arguments: arguments.into() });
        }
        let without_arguments = || Expr::Builtin { name, arguments: Box::default() };
        self.add_shared_expr(SharedExpr::Builtin(name), without_arguments)
    }

    /// The constant that is written as `text`, of the standard type `class`.
    pub fn literal(&mut self, class: &str, text: &str) -> ExprId {
        let class = self.builtin(class, &[]);
        let text = self.intern(text);
        self.add_shared_expr(SharedExpr::Literal(class, text), || Expr::Literal { class, text })
    }

    pub fn union(&mut self, mut options: Vec<ExprId>) -> ExprId {
        options.dedup();
        match options[..] {
            [] => ExprId::UNKNOWN,
            [only] => only,
            _ => self.add_expr(Expr::Union(options.into())),
        }
    }

    pub fn intersection(&mut self, parts: Vec<ExprId>) -> ExprId {
        match parts[..] {
            [] => ExprId::UNKNOWN,
            [only] => only,
            _ => self.add_expr(Expr::Intersection(parts.into())),
        }
    }

    /// Like `function_value`, for the lambda whose body is the innermost open one.
    pub fn finish_lambda(&mut self, function: Function) -> ExprId {
        let decl = self.add_decl("", Spaces::VALUE, DeclKind::Function(Box::new(function)));
        self.finish_body(decl);
        self.add_expr(Expr::Declared(decl))
    }

    /// A lambda, or a value of a function type.
    pub fn function_value(&mut self, function: Function) -> ExprId {
        let decl = self.add_decl("", Spaces::VALUE, DeclKind::Function(Box::new(function)));
        self.add_expr(Expr::Declared(decl))
    }
}
