//! Destructuring patterns, and the names that they bind.

use super::doc_comments::DocComment;
use super::member_names::INDEX_SIGNATURE;
use super::nodes::property_name;
use super::state::{Definition, TypeScript};
use crate::facts::{Binding, DeclId, ExprId, Flags, ScopeId, Spaces, SymbolKind};
use crate::lang::control::ExpressionLowering;
use crate::lang::symbols::Lowering;
use crate::lang::syntax::Node;

/// How the names in a pattern are bound.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PatternBinding {
    /// The names are new variables of this scope.
    DeclareIn(ScopeId),
    /// The names are parameters of the current function.
    Parameter,
    /// The names are already declared, and get new values.
    Assign,
}

impl TypeScript {
    /// Binds each name in `pattern` to its part of `value`.
    pub(super) fn lower_pattern(&mut self, pattern: Node, value: ExprId, binding: PatternBinding) {
        match pattern.kind() {
            "identifier" | "shorthand_property_identifier_pattern" => {
                self.bind_variable(pattern, None, value, binding);
            }
            // `name = default`
            "assignment_pattern" | "object_assignment_pattern" => {
                let default = self.optional_expression_expecting(pattern.field("right"), value);
                let typed = self.builder.first_known(value, default);
                let value = self.builder.fallback(typed, value, default);
                for left in pattern.fields("left") {
                    self.lower_pattern(left, value, binding);
                }
            }
            "object_pattern" => self.lower_object_pattern(pattern, value, binding),
            "array_pattern" => self.lower_array_pattern(pattern, value, binding),
            "rest_pattern" => {
                for inner in pattern.children() {
                    self.lower_pattern(inner, value, binding);
                }
            }
            // A target such as `this.total` binds no name.
            _ => {
                self.expression(pattern);
            }
        }
    }

    /// `{ name, key: other, optional = 1, ...rest }`
    fn lower_object_pattern(&mut self, pattern: Node, value: ExprId, binding: PatternBinding) {
        for entry in pattern.children() {
            if entry.is("rest_pattern") {
                self.lower_pattern(entry, value, binding);
                continue;
            }
            let member = self.lower_pattern_key(key_of(entry), value);
            let target = entry.field("value").unwrap_or(entry);
            self.lower_pattern(target, member, binding);
        }
    }

    /// Records the key of a pattern's entry as a use of a member of `object`, and returns that.
    fn lower_pattern_key(&mut self, key: Node, object: ExprId) -> ExprId {
        if key.is("computed_property_name") {
            self.optional_expression(key.first_child());
            return self.builder.via_member(object, INDEX_SIGNATURE);
        }
        let name = property_name(key);
        let member = self.builder.member(object, name.text, Spaces::VALUE);
        self.add_reference(member, name);
        member
    }

    /// The type of a parameter that has only its pattern to say which members it takes, as the
    /// props in `function Button({ caption })` have.
    pub(super) fn type_of_object_pattern(&mut self, pattern: Node) -> ExprId {
        let owner = self.add_anonymous_class();
        for entry in pattern.children() {
            let key = key_of(entry);
            if matches!(key.kind(), "rest_pattern" | "computed_property_name") {
                // It takes other members too, whose names are not known.
                self.edit_class(owner, |class| class.bases.push(ExprId::UNKNOWN));
                continue;
            }
            let name = property_name(key);
            let definition = Definition { name, node: entry, doc: DocComment::default() };
            let symbol = self.add_unlisted_field(definition);
            let value = match entry.field("value") {
                Some(inner) if inner.is("object_pattern") => self.type_of_object_pattern(inner),
                _ => ExprId::UNKNOWN,
            };
            let decl = self.add_variable_decl(name.text, None, value);
            self.builder.decl_mut(decl).symbol = Some(symbol);
            self.bind_member(owner, decl, Flags::empty());
        }
        self.instance_of(owner)
    }

    /// `[first, , third, ...rest]`
    fn lower_array_pattern(&mut self, pattern: Node, value: ExprId, binding: PatternBinding) {
        let any_element = self.element_of(value);
        let mut index = 0;
        let mut previous_entry: Option<Node> = None;
        for entry in pattern.children() {
            // A skipped element has no node, so the commas are counted.
            let gap = match previous_entry {
                Some(previous) => previous.text_until(entry),
                None => pattern.text_before(Some(entry)),
            };
            index += gap.matches(',').count();
            let entry_value = if entry.is("rest_pattern") {
                value
            } else {
                self.builder.tuple_element(value, index, any_element)
            };
            self.lower_pattern(entry, entry_value, binding);
            previous_entry = Some(entry);
        }
    }

    pub(super) fn bind_variable(
        &mut self,
        name: Node,
        declared: Option<ExprId>,
        value: ExprId,
        binding: PatternBinding,
    ) -> DeclId {
        let scope = match binding {
            PatternBinding::DeclareIn(scope) => scope,
            PatternBinding::Parameter => self.builder.scope,
            PatternBinding::Assign => {
                self.lower_reference(name, Spaces::VALUE);
                return self.builder.assign(name.text(), value);
            }
        };
        let decl = self.add_variable_decl(name.text(), declared, value);
        if self.builder.facts().scope(scope).kind.has_members() {
            let symbol = self.define(name.into(), SymbolKind::Variable, name, None, None);
            self.builder.decl_mut(decl).symbol = Some(symbol);
        }
        let is_parameter = binding == PatternBinding::Parameter;
        self.builder.decl_mut(decl).flags.set(Flags::PARAMETER, is_parameter);
        self.builder.bind(scope, decl, Binding::Flowing);
        decl
    }
}

/// The key of an entry such as `key: other`, `key = 1` or just `key`.
fn key_of(entry: Node) -> Node {
    entry.field("key").or(entry.field("left")).unwrap_or(entry)
}
