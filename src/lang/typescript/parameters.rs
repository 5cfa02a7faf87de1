//! The parameters of functions.

use super::doc_comments::DocComment;
use super::kept_objects::Holder;
use super::patterns::PatternBinding;
use super::state::TypeScript;
use crate::facts::{
    Binding, DeclId, Expr, ExprId, Flags, Function, NameId, Parameter, ParameterKind, Spaces,
    SymbolKind,
};
use crate::lang::control::ExpressionLowering;
use crate::lang::symbols::Lowering;
use crate::lang::syntax::Node;

/// The parts of one parameter, which the two grammars arrange differently.
#[derive(Clone, Copy)]
struct ParameterSyntax<'t> {
    node: Node<'t>,
    /// The name or the destructuring pattern, without any `...`.
    pattern: Node<'t>,
    default: Option<Node<'t>>,
    is_rest: bool,
}

impl<'t> ParameterSyntax<'t> {
    fn of(node: Node<'t>) -> Self {
        let mut pattern = node.field("pattern").or(node.field("left")).unwrap_or(node);
        let is_rest = pattern.is("rest_pattern");
        if is_rest && let Some(inner) = pattern.first_child() {
            pattern = inner;
        }
        let default = node.field("value").or(node.field("right"));
        Self { node, pattern, default, is_rest }
    }

    fn has_object_as_default(self) -> bool {
        self.default.is_some_and(|value| matches!(value.kind(), "object" | "as_expression"))
    }

    /// Whether it is an object pattern with no default that could give it a type.
    fn is_bare_object_pattern(self) -> bool {
        let is_empty_object = |value: Node| value.is("object") && value.first_child().is_none();
        self.pattern.is("object_pattern") && self.default.is_none_or(is_empty_object)
    }
}

impl TypeScript {
    /// Adds the parameters of `node` to `function`, and binds their names if it has a body.
    /// A parameter without a type takes one from the function type `expected`.
    pub(super) fn lower_parameters(
        &mut self,
        node: Node,
        function: &mut Function,
        expected: ExprId,
        doc: DocComment,
    ) {
        // The type that is expected of a call's result may itself depend on these parameters.
        let expected = match *self.builder.facts().expr(expected) {
            Expr::ArgumentGiving { argument, .. } => argument,
            _ => expected,
        };
        let is_typed_by_variable = self.is_written_type(expected);
        let mut parameters = Vec::new();
        // An arrow function may have a single parameter with no parentheses.
        for parameter in node.field_children("parameters").chain(node.field("parameter")) {
            let decorators = self.lower_decorators(parameter);
            let syntax = ParameterSyntax::of(parameter);
            let index = parameters.len();
            let declared = match parameter.field("type") {
                Some(annotation) => Some(self.lower_type(annotation)),
                None => self.documented_parameter(doc, parameter, syntax.pattern, index),
            };
            let declared = declared.or_else(|| self.implied_type(node, syntax, index, expected));
            let declared_or_unknown = declared.unwrap_or(ExprId::UNKNOWN);
            // `function (this: Cart)` gives the type of the receiver, and takes no argument.
            if syntax.pattern.is("this") {
                self.receiver.value = declared_or_unknown;
                function.receiver = declared;
                continue;
            }

            if let (None, Some(default)) = (declared, syntax.default) {
                self.kept_objects.keep(default, Holder::declared_by(parameter));
            }
            let default = self.optional_expression_expecting(syntax.default, declared_or_unknown);
            let inferred = match declared {
                Some(_) => ExprId::UNKNOWN,
                None => self.infer_parameter_type(syntax, index, expected, default),
            };
            // Callers see the type that the function's variable or an object as default gives.
            let is_typed_otherwise = is_typed_by_variable
                || (syntax.has_object_as_default() && expected == ExprId::UNKNOWN);
            let fallback = if is_typed_otherwise { inferred } else { ExprId::UNKNOWN };
            parameters.push(self.describe_parameter(syntax, declared.unwrap_or(fallback)));
            // The keys of a pattern are uses of members, even in a signature.
            if node.field("body").is_some() || syntax.pattern.is("object_pattern") {
                let decl = self.bind_parameter(node, syntax, declared, inferred);
                self.annotate(decl, &decorators);
                self.builder.add_body_parameter(Some(decl), syntax.default.and(Some(default)));
                if let Some(field) = self.declare_parameter_property(syntax, declared, inferred) {
                    self.annotate(field, &decorators);
                }
            } else {
                self.builder.add_body_parameter(None, None);
            }
        }
        // `const Logo: FC<Props> = () => …` takes its props, though it ignores them.
        if parameters.is_empty() && is_typed_by_variable {
            let declared =
                self.builder.add_expr(Expr::ParameterOf { function: expected, index: 0 });
            let name = NameId::EMPTY;
            parameters.push(Parameter { name, declared, kind: ParameterKind::Optional });
        }
        function.parameters = parameters.into();
    }

    /// The type of a parameter that has none written, if its place or its pattern declares one.
    fn implied_type(
        &mut self,
        function: Node,
        syntax: ParameterSyntax,
        index: usize,
        expected_function: ExprId,
    ) -> Option<ExprId> {
        if index == 0
            && let Some(props) = self.props_taken_by(function)
        {
            return Some(props);
        }
        // In JavaScript, a wrapper such as `memo` has no type for the props to pass on.
        let is_wrapped = self.wrapped_function_start == Some(function.byte_range().start);
        let has_no_other_type =
            expected_function == ExprId::UNKNOWN || (is_wrapped && !self.has_type_syntax());
        if has_no_other_type && syntax.is_bare_object_pattern() {
            return Some(self.type_of_object_pattern(syntax.pattern));
        }
        None
    }

    /// The type that `expected_function` gives the parameter at `index`, or else that of `default`.
    fn infer_parameter_type(
        &mut self,
        syntax: ParameterSyntax,
        index: usize,
        expected_function: ExprId,
        default: ExprId,
    ) -> ExprId {
        let parameter = Expr::ParameterOf { function: expected_function, index: index as u16 };
        let expected = self.builder.add_expr_unless_unknown(expected_function, parameter);
        if syntax.is_rest {
            self.builder.builtin("Array", &[expected])
        } else {
            self.builder.first_known(expected, default)
        }
    }

    /// The parameter as the function's callers see it.
    fn describe_parameter(&mut self, syntax: ParameterSyntax, declared: ExprId) -> Parameter {
        let is_marked_optional = syntax.default.is_some() || syntax.node.is("optional_parameter");
        // JavaScript lets a caller leave out any argument.
        let kind = if syntax.is_rest {
            ParameterKind::Rest
        } else if is_marked_optional || !self.has_type_syntax() {
            ParameterKind::Optional
        } else {
            ParameterKind::Required
        };
        let declared = if syntax.is_rest { self.item_of_list_type(declared) } else { declared };
        let name = if syntax.pattern.is("identifier") { syntax.pattern.text() } else { "" };
        Parameter { name: self.builder.intern(name), declared, kind }
    }

    /// Returns the variable that holds the whole argument. That of a pattern has no name.
    fn bind_parameter(
        &mut self,
        function: Node,
        syntax: ParameterSyntax,
        declared: Option<ExprId>,
        inferred: ExprId,
    ) -> DeclId {
        let pattern = syntax.pattern;
        if pattern.is("identifier") {
            return self.bind_variable(pattern, declared, inferred, PatternBinding::Parameter);
        }
        let decl = self.add_variable_decl("", None, ExprId::UNKNOWN);
        self.builder.decl_mut(decl).flags |= Flags::PARAMETER;
        if self.module_callback_start == Some(function.byte_range().start) {
            // In `import("…").then(({ a, b }) => …)` the names are that module's exports, and not
            // whatever some caller passes.
            self.lower_pattern(pattern, inferred, PatternBinding::DeclareIn(self.builder.scope));
        } else {
            let argument = Expr::Local { decl, spaces: Spaces::VALUE, flowing: false };
            let argument = self.builder.add_expr(argument);
            let value = self.builder.retyped(declared.unwrap_or(inferred), argument);
            self.lower_pattern(pattern, value, PatternBinding::Parameter);
        }
        decl
    }

    /// Declares the field that `constructor(private store: Store)` makes of its parameter.
    fn declare_parameter_property(
        &mut self,
        syntax: ParameterSyntax,
        declared: Option<ExprId>,
        inferred: ExprId,
    ) -> Option<DeclId> {
        let owner = self.receiver.owner?;
        let is_property = syntax.node.child_of_kind("accessibility_modifier").is_some()
            || syntax.node.has_token("readonly");
        if !is_property || !syntax.pattern.is("identifier") {
            return None;
        }
        let symbol = self.with_owner(owner.symbol, |this| {
            this.define(syntax.pattern.into(), SymbolKind::Field, syntax.node, None, None)
        });
        let decl = self.add_variable_decl(syntax.pattern.text(), declared, inferred);
        self.builder.decl_mut(decl).symbol = Some(symbol);
        self.builder.bind(owner.members, decl, Binding::Member);
        Some(decl)
    }
}
