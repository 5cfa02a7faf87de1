//! Lowers the pieces of code in markup. Each is parsed by itself, and then lowered as if it stood
//! in a function at the end of the script.

use super::markup::Span;
use crate::facts::{ExprId, FlowId, ScopeId, ScopeKind};
use crate::lang::control::{ControlFlowLowering, ExpressionLowering};
use crate::lang::symbols::DefinedName;
use crate::lang::syntax::{Node, Tree};
use crate::lang::typescript::grammars::TYPESCRIPT_GRAMMAR;
use crate::lang::typescript::nodes::without_parentheses;
use crate::lang::typescript::patterns::PatternBinding;
use crate::lang::typescript::state::TypeScript;

/// Blocks that nest more deeply than this share the scope of the one around them.
const MAX_OPEN_BLOCKS: usize = 200;

/// The lowering of one component's markup.
pub struct Template<'l, 'm> {
    pub script: &'l mut TypeScript,
    markup: &'m str,
    line_breaks: Vec<usize>,
    open_blocks: Vec<Block<'m>>,
    /// The point at which the condition of the block that was closed last is false.
    otherwise: Option<FlowId>,
}

/// An element or a block whose end has not been reached, with the state to return to then.
struct Block<'m> {
    name: &'m str,
    outer_scope: ScopeId,
    outer_flow: FlowId,
    otherwise: Option<FlowId>,
}

/// What an attribute passes. Both parts are unknown if it cannot be read.
#[derive(Default)]
pub struct PropValue {
    pub value: ExprId,
    /// The type of the value, if that is a constant.
    pub constant: ExprId,
}

impl<'l, 'm> Template<'l, 'm> {
    pub fn new(script: &'l mut TypeScript, markup: &'m str) -> Self {
        Self {
            script,
            markup,
            line_breaks: memchr::memchr_iter(b'\n', markup.as_bytes()).collect(),
            open_blocks: Vec::new(),
            otherwise: None,
        }
    }

    pub fn text(&self, span: &Span) -> &'m str {
        self.markup.get(span.clone()).unwrap_or("")
    }

    /// A slice of the markup, with its line.
    pub fn name(&self, text: &'m str) -> DefinedName<'m> {
        DefinedName { text, line: self.line_of(text) }
    }

    fn offset_of(&self, slice: &str) -> usize {
        slice.as_ptr().addr().saturating_sub(self.markup.as_ptr().addr())
    }

    fn line_of(&self, slice: &str) -> u32 {
        let offset = self.offset_of(slice);
        1 + self.line_breaks.partition_point(|&line_break| line_break < offset) as u32
    }

    // Blocks

    pub fn open_block(&mut self, name: &'m str) {
        if self.open_blocks.len() < MAX_OPEN_BLOCKS {
            let builder = &self.script.builder;
            let block = Block {
                name,
                outer_scope: builder.scope,
                outer_flow: builder.flow,
                otherwise: None,
            };
            self.open_blocks.push(block);
        }
    }

    /// Closes the nearest block of this name, and those inside it that were left open.
    pub fn close_block(&mut self, name: &str) {
        let Some(index) = self.open_blocks.iter().rposition(|block| block.name == name) else {
            return;
        };
        let block = &self.open_blocks[index];
        self.script.builder.scope = block.outer_scope;
        self.script.builder.flow = block.outer_flow;
        self.otherwise = block.otherwise;
        self.open_blocks.truncate(index);
    }

    /// Makes the current block depend on a condition, which may narrow the types in it.
    pub fn lower_condition(&mut self, code: &'m str) {
        let lower = |script: &mut TypeScript, node: Node| script.lower_condition(node);
        let Some(condition) = self.with_expression(code, lower) else { return };
        self.script.builder.flow = condition.when_true;
        if let Some(block) = self.open_blocks.last_mut() {
            block.otherwise = Some(condition.when_false);
        }
    }

    /// Makes the current block the `else` of the one before it.
    pub fn enter_else(&mut self) {
        if let Some(otherwise) = self.otherwise.take() {
            self.script.builder.flow = otherwise;
        }
    }

    /// Goes on to the `else` of the innermost block, if that has this name.
    pub fn reopen_block_as_else(&mut self, name: &'m str) {
        if self.open_blocks.last().is_some_and(|block| block.name == name) {
            self.close_block(name);
            self.open_block(name);
            self.enter_else();
        }
    }

    /// Declares the names in a list such as `{ id }, index` for the current block. The first
    /// pattern gets `value`.
    pub fn declare_patterns(&mut self, patterns: &'m str, mut value: ExprId) {
        let function = format!("({patterns}) => 0");
        let Some(tree) = Tree::parse(&TYPESCRIPT_GRAMMAR, &function, self.line_of(patterns)) else {
            return;
        };
        let Some(function) = sole_expression(&tree) else { return };
        let builder = &mut self.script.builder;
        if self.open_blocks.last().is_some_and(|block| block.outer_scope == builder.scope) {
            builder.open_scope(ScopeKind::Block);
        }
        let binding = PatternBinding::DeclareIn(builder.scope);
        for parameter in function.field_children("parameters") {
            let declared = parameter.field("type").map(|written| self.script.lower_type(written));
            for pattern in parameter.fields("pattern") {
                self.script.lower_pattern(pattern, declared.unwrap_or(value), binding);
            }
            value = ExprId::UNKNOWN;
        }
    }

    // Code

    /// The value of a slice of the markup that is plain text.
    pub fn lower_text(&mut self, text: &'m str) -> ExprId {
        let line = self.line_of(text);
        self.script.builder.text(text, line)
    }

    pub fn lower_expression(&mut self, code: &'m str) -> ExprId {
        let lower = |script: &mut TypeScript, node: Node| script.expression(node);
        self.with_expression(code, lower).unwrap_or(ExprId::UNKNOWN)
    }

    /// Lowers the value of the prop `name`.
    pub fn lower_prop_value(&mut self, code: &'m str, props: ExprId, name: &str) -> PropValue {
        let lower = |script: &mut TypeScript, node: Node| {
            let expected = script.expected_member(props, name);
            let value = script.expression_expecting(node, expected);
            PropValue { value, constant: script.lower_constant(node).unwrap_or(ExprId::UNKNOWN) }
        };
        self.with_expression(code, lower).unwrap_or_default()
    }

    /// Lowers the statements of an event's handler, which run at some other time.
    pub fn lower_handler(&mut self, code: &'m str) {
        let Some(tree) = Tree::parse(&TYPESCRIPT_GRAMMAR, code, self.line_of(code)) else { return };
        self.script.start_code_in_markup(tree.root());
        self.script.function_body(ExprId::UNKNOWN, |script| script.lower_statements(tree.root()));
    }

    fn with_expression<T>(
        &mut self,
        code: &'m str,
        lower: impl FnOnce(&mut TypeScript, Node) -> T,
    ) -> Option<T> {
        // The characters around the code are read as parentheses, so that `{ a: 1 }` is no block.
        let start = self.offset_of(code);
        let enclosed = self.markup.get(start.checked_sub(1)?..start + code.len() + 1)?;
        let tree =
            Tree::parse_in_parentheses(&TYPESCRIPT_GRAMMAR, enclosed, self.line_of(enclosed))?;
        let expression = sole_expression(&tree)?;
        self.script.start_code_in_markup(expression);
        Some(lower(self.script, expression))
    }
}

fn sole_expression<'t>(tree: &'t Tree) -> Option<Node<'t>> {
    let statement = tree.root().first_child()?;
    let is_expression = statement.is("expression_statement");
    // What did not parse is still searched for names.
    Some(if is_expression { without_parentheses(statement.first_child()?) } else { statement })
}
