//! `const`, `let` and `var`.

use super::doc_comments::DocComment;
use super::kept_objects::Holder;
use super::member_names::MODULE_VALUE;
use super::nodes::{callee_name, first_argument, is_function_expression, without_parentheses};
use super::patterns::PatternBinding;
use super::state::{Definition, TypeScript};
use crate::facts::{
    Binding, DeclId, DeclKind, Expr, ExprId, ScopeId, ScopeKind, SymbolId, SymbolKind,
};
use crate::lang::control::ExpressionLowering;
use crate::lang::symbols::Lowering;
use crate::lang::syntax::Node;

/// Functions that take a function and return one like it. A variable that holds their result is
/// listed as a function.
const FUNCTION_WRAPPERS: [&str; 5] = ["useCallback", "memo", "forwardRef", "debounce", "throttle"];

impl TypeScript {
    /// `const a = 1, { b } = c`
    pub(super) fn lower_variable_statement(&mut self, statement: Node, doc: DocComment) {
        let is_var = statement.is("variable_declaration");
        let scope = if is_var { self.scope_of_var() } else { self.builder.scope };
        for declarator in statement.children().filter(|child| child.is("variable_declarator")) {
            self.lower_declarator(declarator, statement, scope, doc);
        }
    }

    /// The scope that `var` declares in. Unlike `let` and `const`, it ignores blocks.
    pub(super) fn scope_of_var(&self) -> ScopeId {
        self.builder.enclosing_scope(|kind| kind != ScopeKind::Block)
    }

    fn lower_declarator(
        &mut self,
        declarator: Node,
        statement: Node,
        scope: ScopeId,
        doc: DocComment,
    ) {
        let Some(pattern) = declarator.field("name") else { return };
        let value = declarator.field("value");
        if let Some(value) = value
            && let Some(imported) = self.lower_require_path(value)
        {
            self.bind_required_names(pattern, imported, scope);
            return;
        }
        if !pattern.is("identifier") {
            let declared = self.declared_type(declarator, doc);
            let declared = self.lower_props_rune(declarator, declared).or(declared);
            if let (None, Some(value)) = (declared, value) {
                self.kept_objects.keep(value, Holder::declared_by(declarator));
            }
            let expected = declared.unwrap_or(ExprId::UNKNOWN);
            let value = self.optional_expression_expecting(value, expected);
            let binding = PatternBinding::DeclareIn(scope);
            let value = match declared {
                Some(declared) => self.builder.retyped(declared, value),
                None => value,
            };
            self.lower_pattern(pattern, value, binding);
            return;
        }

        // `const a = 1, b = 2` holds two definitions. A single one starts at its keyword.
        let node = if statement.children().count() == 1 { statement } else { declarator };
        let definition = Definition { name: pattern.into(), node, doc };
        let decl = match value.map(without_parentheses) {
            Some(function) if is_function_expression(function) => {
                let expected = self.declared_type(declarator, doc).unwrap_or(ExprId::UNKNOWN);
                self.lower_named_function(function, definition, SymbolKind::Function, expected)
            }
            Some(class) if class.is("class") => self.lower_class(class, Some(definition.name), doc),
            _ => {
                let kind = self.variable_symbol_kind(statement, value, scope);
                let body = value.and_then(wrapped_function_body);
                if kind == Some(SymbolKind::Function) {
                    let function = value.and_then(first_argument);
                    self.wrapped_function_start = function.map(|node| node.byte_range().start);
                }
                let symbol = kind.map(|kind| self.add_symbol(definition, kind, body));
                let decl = self.lower_variable(pattern.text(), symbol, declarator, value, doc);
                if let Some(value) = value {
                    self.name_kept_callback(decl, value);
                }
                decl
            }
        };
        self.builder.bind(scope, decl, Binding::Flowing);
        self.provide_if_shared(decl);
    }

    /// Gives the function in `name = useCallback(() => …)` the symbol of its holder, since a call
    /// of the one runs the other.
    pub(super) fn name_kept_callback(&mut self, holder: DeclId, value: Node) {
        if !value.is("call_expression") || callee_name(value) != "useCallback" {
            return;
        }
        let facts = self.builder.facts();
        let symbol = facts.decl(holder).symbol;
        if let DeclKind::Variable { value: call, .. } = facts.decl(holder).kind
            && let Expr::Call { arguments, .. } = facts.expr(call)
            && let Some(first) = arguments.first()
            && let Expr::Declared(function) = *facts.expr(first.value)
        {
            let function = self.builder.decl_mut(function);
            function.symbol = function.symbol.or(symbol);
        }
    }

    /// The kind of a variable's symbol. A local variable has none, unless it holds a function.
    fn variable_symbol_kind(
        &self,
        statement: Node,
        value: Option<Node>,
        scope: ScopeId,
    ) -> Option<SymbolKind> {
        let is_local = !self.builder.facts().scope(scope).kind.has_members();
        if value.is_some_and(is_wrapped_function) {
            Some(SymbolKind::Function)
        } else if is_local {
            None
        } else if statement.has_token("const") {
            Some(SymbolKind::Constant)
        } else {
            Some(SymbolKind::Variable)
        }
    }

    /// Lowers a variable or a field. Its type, if it has one, is in `declaration` or in `doc`.
    /// The caller binds the declaration.
    pub(super) fn lower_variable(
        &mut self,
        name: &str,
        symbol: Option<SymbolId>,
        declaration: Node,
        value: Option<Node>,
        doc: DocComment,
    ) -> DeclId {
        // This is a placeholder, which is filled in once the value has been lowered.
        let decl = self.add_link_decl(name, ExprId::UNKNOWN);
        self.with_owner(symbol, |this| {
            let declared = this.declared_type(declaration, doc);
            this.lower_props_rune(declaration, declared);
            let expected = declared.unwrap_or(ExprId::UNKNOWN);
            // The members of `module.exports = { … }` are exports, which name other symbols.
            if let (None, Some(value)) = (declared, value)
                && name != MODULE_VALUE
            {
                let holder = Holder::declared_by(declaration);
                this.kept_objects.keep(value, holder);
                // At the top level, a call often defines something by an object, such as a store.
                if this.builder.scope == ScopeId::ROOT
                    && let Some(definition) = first_argument(value)
                {
                    this.kept_objects.keep(definition, holder);
                }
                if this.builder.scope == ScopeId::ROOT {
                    this.kept_objects.keep_schemas(value);
                }
            }
            let value = match value {
                Some(object) if object.is("object") => {
                    let object = this.lower_object(object, expected, symbol);
                    this.shapes.insert(decl, object.shape);
                    object.value
                }
                // A constant that is written in capitals is often a key or a discriminant.
                Some(value)
                    if name.starts_with(char::is_uppercase)
                        && let Some(constant) = this.lower_constant_value(value) =>
                {
                    constant
                }
                Some(value) => this.expression_expecting(value, expected),
                None => ExprId::NULL,
            };
            let spaces = this.spaces_of_value();
            let variable = this.builder.decl_mut(decl);
            variable.kind = DeclKind::Variable { declared, value };
            variable.symbol = symbol;
            variable.spaces = spaces;
        });
        decl
    }

    /// The type that a declaration's annotation or its JSDoc gives it.
    pub(super) fn declared_type(&mut self, declaration: Node, doc: DocComment) -> Option<ExprId> {
        match declaration.field("type") {
            Some(annotation) => Some(self.lower_type(annotation)),
            None => self.documented_type(doc, &["type", "enum"]),
        }
    }
}

/// Whether a value is a call such as `React.memo(() => …)`.
fn is_wrapped_function(value: Node) -> bool {
    FUNCTION_WRAPPERS.contains(&callee_name(value)) && wrapped_function_body(value).is_some()
}

/// The body of a call's first argument, if that is a function.
fn wrapped_function_body(call: Node) -> Option<Node> {
    let argument = first_argument(call)?;
    if is_function_expression(argument) { argument.field("body") } else { None }
}
