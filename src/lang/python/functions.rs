//! Python's functions and lambdas.

use super::decorators::{DecoratorEffects, decorator_expressions};
use super::lowering::{ANY_SPACE, Decorator, EnclosingClass, Python};
use super::nodes::docstring;
use crate::facts::{
    Argument, Binding, DeclId, DeclKind, Expr, ExprId, Flags, Function, Parameter, ParameterKind,
    ScopeKind, Spaces, SymbolKind,
};
use crate::lang::control::{ControlFlowLowering, FunctionBody};
use crate::lang::symbols::Lowering;
use crate::lang::syntax::Node;

/// The methods that receive the class without a `@classmethod`.
const IMPLICIT_CLASS_METHODS: [&str; 3] = ["__new__", "__init_subclass__", "__class_getitem__"];

/// A function's parameters, as its callers see them and as its body does.
#[derive(Default)]
struct ParameterList<'t> {
    signature: Vec<Parameter>,
    variables: Vec<ParameterVariable<'t>>,
}

/// A parameter's variable, to be declared once the function's scope is open.
struct ParameterVariable<'t> {
    name: &'t str,
    declared: Option<ExprId>,
    value: ExprId,
    default: Option<ExprId>,
    decorators: Vec<Decorator>,
    is_receiver: bool,
}

impl Python {
    /// `def name(parameters) -> Result: …`. `decorated` is the node that holds its decorators.
    pub(super) fn function_definition(&mut self, node: Node, decorated: Option<Node>) {
        let body = node.field("body");
        let Some(name) = node.field("name") else { return self.block(body) };
        let class = self.class_being_defined();
        let mut effects = DecoratorEffects::of(decorated);
        effects.is_class_method |= IMPLICIT_CLASS_METHODS.contains(&name.text());
        let kind = if effects.flags.contains(Flags::OVERLOAD) {
            SymbolKind::Overload
        } else if effects.flags.contains(Flags::GETTER) || effects.is_accessor {
            SymbolKind::Property
        } else if class.is_some() {
            SymbolKind::Method
        } else {
            SymbolKind::Function
        };

        let comment =
            node.all_children().find(|part| part.is_comment() && part.line() >= name.line());
        let symbol = self.define(name.into(), kind, node, comment.or(body), docstring(body));
        let receiver_class = if effects.flags.contains(Flags::STATIC) { None } else { class };
        let decorators = self.with_owner(Some(symbol), |this| this.decorators(decorated));
        self.builder.start_body();
        let function = self.with_owner(Some(symbol), |this| {
            this.builder.open_scope(ScopeKind::Block);
            let function = this.signature_and_body(node, receiver_class, &effects);
            this.builder.close_scope();
            function
        });

        let function = DeclKind::Function(Box::new(function));
        let decl = self.builder.add_decl(name.text(), ANY_SPACE, function);
        self.builder.finish_body(decl);
        self.annotate(decl, &decorators);
        if !effects.is_well_known {
            self.apply_decorators(&decorators, decl);
        }
        let takes_instance = receiver_class.is_some() && !effects.is_class_method;
        let declaration = self.builder.decl_mut(decl);
        declaration.symbol = Some(symbol);
        declaration.flags |= effects.flags;
        declaration.flags.set(Flags::TAKES_RECEIVER, takes_instance);
        if kind == SymbolKind::Overload {
            self.builder.bind(self.builder.scope, decl, Binding::Hoisted);
        } else if !effects.is_accessor {
            self.bind_decl(name.text(), decl);
        }
    }

    /// The value of each decorator, outermost first.
    pub(super) fn decorators(&mut self, decorated: Option<Node>) -> Vec<Decorator> {
        let lower = |node: Node| Decorator { expr: self.expression(node), line: node.line() };
        decorator_expressions(decorated).map(lower).collect()
    }

    fn apply_decorators(&mut self, decorators: &[Decorator], decl: DeclId) {
        if decorators.is_empty() {
            return;
        }
        let mut value = self.builder.add_expr(Expr::Declared(decl));
        for &Decorator { expr: callee, .. } in decorators.iter().rev() {
            let arguments = Box::from([Argument::positional(value)]);
            value = self.builder.add_expr(Expr::Call { callee, arguments, constructs: false });
        }
        if let DeclKind::Function(function) = &mut self.builder.decl_mut(decl).kind {
            function.decorated = Some(value);
        }
    }

    fn signature_and_body(
        &mut self,
        node: Node,
        receiver_class: Option<EnclosingClass>,
        effects: &DecoratorEffects,
    ) -> Function {
        let generics = self.type_parameters(node.field("type_parameters"));
        let mut function = Function { generics, ..Function::default() };
        let ParameterList { mut signature, mut variables } = self.parameters(node, ExprId::UNKNOWN);

        let outer_receiver_name = self.receiver_name.clone();
        if let Some(class) = receiver_class
            && signature.first().is_some_and(|first| first.kind == ParameterKind::Required)
            && let Some(receiver) = variables.first_mut()
        {
            signature.remove(0);
            receiver.is_receiver = true;
            receiver.value = self.builder.add_expr(Expr::This(class.decl));
            if effects.is_class_method {
                receiver.value = self.builder.add_expr(Expr::TypeOf(receiver.value));
            }
            function.receiver = receiver.declared;
            self.receiver_name = Some(receiver.name.to_owned());
        } else if let Some(receiver_name) = &self.receiver_name
            && variables.iter().any(|variable| variable.name == receiver_name)
        {
            // A parameter of this nested function hides the method's receiver.
            self.receiver_name = None;
        }
        function.parameters = signature.into();

        let mut declared_result = None;
        if let Some(return_type) = node.field("return_type") {
            match self.guarded_type(return_type) {
                // A type guard always narrows its first argument.
                Some(class) => function.guard = Some((0, class)),
                None => declared_result = Some(self.annotation(return_type)),
            }
        }

        let enclosing_outer_names = std::mem::take(&mut self.outer_names);
        let body = self.function_body(declared_result.unwrap_or(ExprId::UNKNOWN), |this| {
            this.declare_parameters(variables);
            this.block(node.field("body"));
        });
        self.outer_names = enclosing_outer_names;
        self.receiver_name = outer_receiver_name;

        function.result = self.call_result(node, declared_result, body, effects);
        function
    }

    /// What a call of the function gives. Without an annotation, it is inferred from the body.
    fn call_result(
        &mut self,
        function: Node,
        declared: Option<ExprId>,
        body: FunctionBody,
        effects: &DecoratorEffects,
    ) -> ExprId {
        let is_generator = !body.yielded.is_empty();
        let result = match declared {
            Some(declared) => declared,
            None if is_generator => {
                let yielded = self.builder.union(body.yielded);
                self.builder.builtin("Iterator", &[yielded])
            }
            None => self.builder.union(body.returned),
        };
        if effects.is_context_manager {
            let entered = self.element_of(result);
            self.builder.builtin("ContextManager", &[entered])
        } else if function.has_token("async") && !is_generator {
            self.builder.builtin("Awaitable", &[result])
        } else {
            result
        }
    }

    /// `lambda x: body`. Its parameters take their types from the `expected` function type.
    pub(super) fn lambda(&mut self, node: Node, expected: ExprId) -> ExprId {
        self.builder.start_body();
        let ParameterList { signature, variables } = self.parameters(node, expected);
        let mut result = ExprId::UNKNOWN;
        self.function_body(ExprId::UNKNOWN, |this| {
            this.declare_parameters(variables);
            result = this.optional_expression(node.field("body"));
        });
        let parameters = signature.into();
        let function = Box::new(Function { parameters, result, ..Function::default() });
        let decl = self.builder.add_decl("", Spaces::VALUE, DeclKind::Function(function));
        self.builder.add_return(result);
        self.builder.finish_body(decl);
        self.builder.add_expr(Expr::Declared(decl))
    }

    /// Lowers annotations and defaults, which belong to the scope around the function.
    fn parameters<'t>(&mut self, function: Node<'t>, expected: ExprId) -> ParameterList<'t> {
        let mut list = ParameterList::default();
        for (index, node) in function.field_children("parameters").enumerate() {
            let Some((name, kind)) = parameter_name_and_kind(node) else { continue };
            self.type_metadata.clear();
            let annotation = node.field("type").map(|annotation| self.annotation(annotation));
            let mut decorators = std::mem::take(&mut self.type_metadata);
            let argument_type = annotation.unwrap_or(ExprId::UNKNOWN);
            let name_id = self.builder.intern(name);
            list.signature.push(Parameter { name: name_id, declared: argument_type, kind });

            // The annotation of `*args` or `**kwargs` is that of each argument that it collects.
            let declared = match kind {
                ParameterKind::Rest => Some(self.builder.builtin("tuple", &[argument_type])),
                ParameterKind::RestNamed => {
                    let key = self.builder.builtin("str", &[]);
                    Some(self.builder.builtin("dict", &[key, argument_type]))
                }
                _ => annotation,
            };

            let default_node = node.field("value");
            let default = default_node.map(|value| self.expression(value));
            let mut example = default.unwrap_or(ExprId::UNKNOWN);
            // `user = Depends(current_user)` says what `Annotated[User, Depends(…)]` does.
            if let Some(call) = default_node.filter(|value| value.is("call")) {
                decorators.push(Decorator { expr: example, line: call.line() });
            }
            if declared.is_some() || !default_node.is_some_and(is_typical_argument) {
                example = ExprId::UNKNOWN;
            }
            let passed = Expr::ParameterOf { function: expected, index: index as u16 };
            let passed = self.builder.add_expr_unless_unknown(expected, passed);
            let value = self.builder.first_known(passed, example);
            list.variables.push(ParameterVariable {
                name,
                declared,
                value,
                default,
                decorators,
                is_receiver: false,
            });
        }
        list
    }

    fn declare_parameters(&mut self, variables: Vec<ParameterVariable>) {
        for variable in variables {
            let ParameterVariable { name, declared, value, .. } = variable;
            let kind = DeclKind::Variable { declared, value };
            let decl = self.builder.declare(name, ANY_SPACE, Binding::Flowing, kind);
            self.builder.decl_mut(decl).flags |= Flags::PARAMETER;
            self.annotate(decl, &variable.decorators);
            if !variable.is_receiver {
                self.builder.add_body_parameter(Some(decl), variable.default);
            }
        }
    }
}

/// Returns `None` for the separators `*` and `/`.
fn parameter_name_and_kind<'t>(parameter: Node<'t>) -> Option<(&'t str, ParameterKind)> {
    let pattern = match parameter.field("name") {
        Some(name) => name,
        None if parameter.is("typed_parameter") => parameter.first_child()?,
        None => parameter,
    };
    let name_after_stars = || pattern.first_child().map_or("", Node::text);
    match pattern.kind() {
        "identifier" if parameter.field("value").is_some() => {
            Some((pattern.text(), ParameterKind::Optional))
        }
        "identifier" => Some((pattern.text(), ParameterKind::Required)),
        "list_splat_pattern" => Some((name_after_stars(), ParameterKind::Rest)),
        "dictionary_splat_pattern" => Some((name_after_stars(), ParameterKind::RestNamed)),
        _ => None,
    }
}

/// Whether a default shows what callers pass. A literal is just as often a placeholder.
fn is_typical_argument(default: Node) -> bool {
    matches!(default.kind(), "call" | "identifier" | "attribute")
}
