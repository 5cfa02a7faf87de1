//! The state that the readers of templates share.

use std::ops::Range;

use super::tokens::Token;
use crate::facts::{
    Argument, Binding, Builder, DeclKind, Expr, ExprId, Label, ScopeKind, SiteKind, Spaces,
    SymbolId, SymbolKind,
};
use crate::lang::symbols::{DefinedName, new_symbol};

/// Blocks and brackets that are nested more deeply than this are not followed.
pub const MAX_NESTING: usize = 100;
/// The rest of a template is left unread after this many pieces of code.
const MAX_PIECES: usize = 50_000;

/// A stretch of a template that is code or a comment, and so is no part of the markup.
pub struct Piece {
    pub range: Range<usize>,
    /// What it puts into the text around it. It is `None` for a comment.
    pub value: Option<ExprId>,
    /// The symbol that holds the text after it.
    pub owner: Option<SymbolId>,
}

/// A construct such as a loop, whose end has not come yet.
struct OpenBlock<'t> {
    keyword: &'t str,
    symbol: Option<SymbolId>,
    outer_owner: Option<SymbolId>,
}

pub struct Template<'t> {
    pub text: &'t str,
    pub builder: Builder,
    /// They are in the order of the text.
    pub pieces: Vec<Piece>,
    /// Why some of the file is missing from the facts.
    pub partial: Option<String>,
    line_breaks: Vec<usize>,
    open_blocks: Vec<OpenBlock<'t>>,
}

impl<'t> Template<'t> {
    pub fn new(text: &'t str, builder: Builder) -> Self {
        Self {
            text,
            builder,
            pieces: Vec::new(),
            partial: None,
            line_breaks: memchr::memchr_iter(b'\n', text.as_bytes()).collect(),
            open_blocks: Vec::new(),
        }
    }

    pub fn line_at(&self, offset: usize) -> u32 {
        1 + self.line_breaks.partition_point(|&line_break| line_break < offset) as u32
    }

    /// Whether the reader must stop, because a limit has been reached.
    pub fn is_full(&self) -> bool {
        self.partial.is_some()
    }

    pub fn add_piece(&mut self, range: Range<usize>, value: Option<ExprId>) {
        if self.pieces.len() == MAX_PIECES {
            let line = self.line_at(range.start);
            self.partial = Some(format!("more than {MAX_PIECES} pieces of code at line {line}"));
        }
        self.pieces.push(Piece { range, value, owner: self.builder.owner });
    }

    // Blocks

    /// Opens a block with a scope of its own. What follows belongs to its `symbol`, if it has one.
    pub fn open_block(&mut self, keyword: Token<'t>, symbol: Option<SymbolId>) {
        if self.open_blocks.len() == MAX_NESTING {
            let line = self.line_at(keyword.offset);
            self.partial = Some(format!("nested more than {MAX_NESTING} deep at line {line}"));
        }
        let outer_owner = self.builder.owner;
        self.open_blocks.push(OpenBlock { keyword: keyword.text, symbol, outer_owner });
        self.builder.owner = symbol.or(outer_owner);
        self.builder.open_scope(ScopeKind::Block);
    }

    pub fn has_open_block(&self, keyword: &str) -> bool {
        self.open_blocks.iter().any(|block| block.keyword == keyword)
    }

    /// Closes the innermost block at `offset`, and returns the keyword that opened it.
    pub fn close_block(&mut self, offset: usize) -> Option<&'t str> {
        let block = self.open_blocks.pop()?;
        self.builder.close_scope();
        self.builder.owner = block.outer_owner;
        if let Some(symbol) = block.symbol {
            self.builder.symbol_mut(symbol).end_line = self.line_at(offset);
        }
        Some(block.keyword)
    }

    pub fn close_all_blocks(&mut self) {
        let last_offset = self.text.len().saturating_sub(1);
        while self.close_block(last_offset).is_some() {}
    }

    /// Adds a symbol whose signature is `header`. It ends where its block is closed.
    pub fn add_symbol(&mut self, name: Token, kind: SymbolKind, header: &str) -> SymbolId {
        let name = DefinedName { text: name.text, line: self.line_at(name.offset) };
        self.builder.add_symbol(new_symbol(name, kind, name.line, header, None))
    }

    // Expressions

    /// What is passed to the template that is defined under `name`. The file has the empty name.
    pub fn context(&mut self, name: &str) -> ExprId {
        let name = self.builder.intern(name);
        self.builder.add_expr(Expr::Context(name))
    }

    pub fn declare_variable(&mut self, name: &str, value: ExprId) {
        let kind = DeclKind::Variable { declared: None, value };
        self.builder.declare(name, Spaces::VALUE, Binding::Shadowing, kind);
    }

    /// A use of a variable that the template itself declares, if it has one with this name.
    pub fn local_variable(&mut self, name: &str) -> Option<ExprId> {
        self.builder.visible_decl(name)?;
        Some(self.builder.use_name(name, Spaces::VALUE))
    }

    /// Adds a reference to the member `name` of `base`, and returns that member.
    pub fn member(&mut self, base: ExprId, name: Token) -> ExprId {
        let line = self.line_at(name.offset);
        self.builder.add_member_site(base, name.text, Spaces::VALUE_OR_TYPE, line)
    }

    /// Like `member`, where a method is called without parentheses and gives its result.
    pub fn member_or_result(&mut self, base: ExprId, name: Token) -> ExprId {
        self.member(base, name);
        self.builder.via_member(base, name.text)
    }

    pub fn text_of(&mut self, token: Token) -> ExprId {
        let line = self.line_at(token.offset);
        self.builder.text(token.text, line)
    }

    pub fn named_argument(&mut self, name: &str, value: ExprId) -> Argument {
        Argument { label: Label::Named(self.builder.intern(name)), value }
    }

    pub fn add_directive(&mut self, name: Token, arguments: Vec<Argument>) -> ExprId {
        let line = self.line_at(name.offset);
        self.builder.add_rule_call(SiteKind::Directive, name.text, arguments, line)
    }
}

/// Finds the occurrences of one delimiter. It remembers the next one, so that asking from many
/// places still reads the text only once.
pub struct Delimiter<'t> {
    text: &'t str,
    delimiter: &'static str,
    next: Option<usize>,
}

impl<'t> Delimiter<'t> {
    pub fn new(text: &'t str, delimiter: &'static str) -> Self {
        Self { text, delimiter, next: text.find(delimiter) }
    }

    /// The first occurrence at `start` or later. `start` must not go down from call to call.
    pub fn find_from(&mut self, start: usize) -> Option<usize> {
        if self.next? < start {
            let rest = self.text.get(start..)?;
            self.next = rest.find(self.delimiter).map(|offset| start + offset);
        }
        self.next
    }
}
