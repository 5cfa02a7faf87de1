//! Statements: the choice of how to lower each one, and the blocks that hold them.

use super::doc_comments::DocComment;
use super::state::TypeScript;
use crate::facts::{Name, ScopeKind};
use crate::lang::control::{ControlFlowLowering, ExpressionLowering};
use crate::lang::symbols::DefinedName;
use crate::lang::syntax::Node;

impl TypeScript {
    /// Lowers each child of `parent`. Comments count too, since JSDoc can declare types.
    pub(super) fn lower_statements(&mut self, parent: Node) {
        for node in parent.all_children() {
            if node.is_comment() {
                self.lower_reference_directive(node);
                self.lower_comment(node);
            } else if node.is_named() {
                self.lower_statement(node, DocComment::before(node));
            }
        }
    }

    /// Lowers a part of another statement, such as a loop's body, if it is there.
    pub(super) fn lower_optional_statement(&mut self, node: Option<Node>) {
        if let Some(node) = node {
            self.lower_statement(node, DocComment::default());
        }
    }

    pub(super) fn lower_statement(&mut self, node: Node, doc: DocComment) {
        match node.kind() {
            "import_statement" => self.lower_import(node),
            "export_statement" => self.lower_export(node, doc),
            "import_alias" => self.lower_import_alias(node),

            "lexical_declaration" | "variable_declaration" => {
                self.lower_variable_statement(node, doc);
            }
            "function_declaration" | "generator_function_declaration" | "function_signature" => {
                self.lower_function_declaration(node, doc);
            }
            "class_declaration" | "abstract_class_declaration" => {
                let name = node.field("name").map(DefinedName::from);
                let decl = self.lower_class(node, name, doc);
                self.bind_hoisted(decl);
            }
            "interface_declaration" => self.lower_interface(node, doc),
            "enum_declaration" => self.lower_enum(node, doc),
            "type_alias_declaration" => self.lower_type_alias(node, doc),
            "internal_module" | "module" => self.lower_namespace(node, doc),
            "ambient_declaration" if node.has_token("global") => self.lower_wrapped(node, doc),
            // `declare const version: string`
            "ambient_declaration" => self.in_erased_code(|this| this.lower_wrapped(node, doc)),

            "expression_statement" => self.lower_wrapped(node, doc),
            "assignment_expression" => {
                self.lower_assignment(node, doc);
            }
            // Inside `declare module`, the grammar does not know that the word starts a block.
            "statement_block" if follows_word_global(node) => self.lower_global_block(node),
            "statement_block" => {
                self.builder.open_scope(ScopeKind::Block);
                self.lower_statements(node);
                self.builder.close_scope();
            }

            "return_statement" => self.lower_return(node),
            "throw_statement" => {
                self.lower_optional_statement(node.first_child());
                self.end_path();
            }
            "break_statement" => self.break_out(jump_label(node)),
            "continue_statement" => self.continue_loop(jump_label(node)),
            "if_statement" => self.lower_if(node),
            "for_statement" | "for_in_statement" | "while_statement" => self.lower_loop(node),
            "do_statement" => self.lower_do_statement(node),
            "switch_statement" => self.lower_switch(node),
            "try_statement" => self.lower_try(node),
            "labeled_statement" => self.lower_labelled(node),

            "empty_statement" | "hash_bang_line" => {}
            _ => {
                self.expression(node);
            }
        }
    }

    /// Lowers the code inside `wrapper`, to which the comment above the wrapper belongs.
    fn lower_wrapped(&mut self, wrapper: Node, doc: DocComment) {
        for inner in wrapper.children() {
            self.lower_statement(inner, doc);
        }
    }
}

fn follows_word_global(block: Node) -> bool {
    block.preceding_siblings().next().is_some_and(|previous| previous.text() == "global")
}

/// The label after `break` or `continue`.
fn jump_label(statement: Node) -> Option<Name> {
    statement.field("label").map(|label| Name::of(label.text()))
}
