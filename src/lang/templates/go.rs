//! Reads the language of Go's `text/template` and `html/template`.
//!
//! A function is a directive, with the value that is piped into it as its last argument. So are
//! `define(name)` and `template(name, data)`. A `block` is both.

use std::ops::Range;

use super::markup;
use super::template::{Delimiter, MAX_NESTING, Template};
use super::tokens::{Token, TokenKind, Tokens};
use crate::facts::{Argument, Builder, ExprId, SymbolKind};
use crate::lang::go::{RANGE_KEY, RANGE_VALUE};
use crate::lang::lowered::LoweredFile;

/// The name under which the current value is declared, as if it were a variable.
const DOT: &str = ".";
/// The variable that holds what the template was given.
const ROOT_VARIABLE: &str = "$";

struct Reader<'t> {
    template: Template<'t>,
    tokens: Tokens<'t>,
    /// The current value outside each open block, which is also that after its `else`.
    outer_dots: Vec<ExprId>,
    num_open_parentheses: usize,
}

pub fn read(text: &str) -> LoweredFile {
    let mut reader = Reader {
        template: Template::new(text, Builder::default()),
        tokens: Tokens::new(text, 0..0),
        outer_dots: Vec::new(),
        num_open_parentheses: 0,
    };
    reader.enter_context("");
    let mut openings = Delimiter::new(text, "{{");
    let mut closings = Delimiter::new(text, "}}");
    let mut comment_ends = Delimiter::new(text, "*/");
    let mut offset = 0;
    while !reader.template.is_full()
        && let Some(start) = openings.find_from(offset)
    {
        let after_opening = &text[start + "{{".len()..];
        let code = after_opening.strip_prefix('-').unwrap_or(after_opening).trim_start();
        let code_start = text.len() - code.len();
        let is_comment = code.starts_with("/*");
        let search_start =
            if is_comment { comment_ends.find_from(code_start) } else { Some(code_start) };
        let Some(closing) = search_start.and_then(|start| closings.find_from(start)) else { break };
        offset = closing + "}}".len();
        let value = if is_comment { None } else { Some(reader.action(code_start..closing)) };
        reader.template.add_piece(start..offset, value);
    }
    markup::finish(reader.template)
}

impl<'t> Reader<'t> {
    /// Returns the value that the action writes.
    fn action(&mut self, code: Range<usize>) -> ExprId {
        let header = self.template.text[code.clone()].trim_end_matches('-');
        self.tokens = Tokens::new(self.template.text, code.start..code.start + header.len());
        let is_keyword = |token: &Token| {
            let keywords = ["define", "block", "template", "if", "range", "with", "else", "end"];
            keywords.iter().any(|keyword| token.is(keyword))
        };
        let Some(keyword) = self.tokens.take_if(is_keyword) else { return self.statement() };
        match keyword.text {
            "define" | "block" | "template" => self.named_template(keyword, header),
            "else" => {
                if let Some(&outer_dot) = self.outer_dots.last() {
                    self.template.declare_variable(DOT, outer_dot);
                }
                if let Some(keyword) = self.tokens.take() {
                    self.condition(keyword);
                }
            }
            "end" => {
                self.outer_dots.pop();
                self.template.close_block(keyword.offset);
            }
            _ => {
                self.outer_dots.push(self.template.local_variable(DOT).unwrap_or(ExprId::UNKNOWN));
                self.template.open_block(keyword, None);
                self.condition(keyword);
            }
        }
        ExprId::UNKNOWN
    }

    /// `define "name"`, `template "name" data` or `block "name" data`.
    fn named_template(&mut self, keyword: Token<'t>, header: &str) {
        let name = self.tokens.take_kind(TokenKind::String).filter(|name| !name.text.is_empty());
        let name_text = name.map_or(ExprId::UNKNOWN, |name| self.template.text_of(name));
        if !keyword.is("define") {
            let data = if self.tokens.peek().is_some() { self.pipeline() } else { ExprId::NULL };
            let arguments = vec![Argument::positional(name_text), Argument::positional(data)];
            self.template.add_directive(Token { text: "template", ..keyword }, arguments);
        }
        if keyword.is("template") {
            return;
        }
        let symbol = name.map(|name| self.template.add_symbol(name, SymbolKind::Section, header));
        self.outer_dots.push(ExprId::UNKNOWN);
        self.template.open_block(keyword, symbol);
        let arguments = vec![Argument::positional(name_text)];
        self.template.add_directive(Token { text: "define", ..keyword }, arguments);
        self.enter_context(name.map_or("", |name| name.text));
    }

    fn enter_context(&mut self, template_name: &str) {
        let context = self.template.context(template_name);
        self.template.declare_variable(DOT, context);
        self.template.declare_variable(ROOT_VARIABLE, context);
    }

    /// What follows `if`, `with` or `range`.
    fn condition(&mut self, keyword: Token) {
        let variables = self.declared_variables();
        let mut value = self.pipeline();
        if keyword.is("range") {
            if let [key_variable, _] = variables[..] {
                let key = self.template.builder.via_member(value, RANGE_KEY);
                self.template.declare_variable(key_variable, key);
            }
            value = self.template.builder.via_member(value, RANGE_VALUE);
        }
        if let Some(variable) = variables.last() {
            self.template.declare_variable(variable, value);
        }
        if !keyword.is("if") {
            self.template.declare_variable(DOT, value);
        }
    }

    /// An action without a keyword, which either writes its value or puts it in a variable.
    fn statement(&mut self) -> ExprId {
        let variables = self.declared_variables();
        let value = self.pipeline();
        let Some(variable) = variables.last() else { return value };
        self.template.declare_variable(variable, value);
        ExprId::UNKNOWN
    }

    /// Reads `$item :=`, `$item =` or `$key, $item :=`, if that comes next.
    fn declared_variables(&mut self) -> Vec<&'t str> {
        let mut variables = Vec::new();
        while let Some(separator) = self.tokens.peek_after(1)
            && (separator.is(",") || separator.is(":=") || separator.is("="))
            && let Some(variable) = self.tokens.take_kind(TokenKind::Word)
        {
            variables.push(variable.text);
            self.tokens.take();
        }
        variables
    }

    fn pipeline(&mut self) -> ExprId {
        let mut value = self.command(None);
        while self.tokens.skip("|") {
            value = self.command(Some(value));
        }
        value
    }

    /// A function or a method with its arguments, or a single operand.
    fn command(&mut self, piped: Option<ExprId>) -> ExprId {
        let function = self.tokens.take_if(is_function_name);
        let mut operands = Vec::new();
        while self.tokens.peek().is_some_and(|token| !token.is("|") && !token.is(")")) {
            operands.push(self.operand());
        }
        let Some(function) = function else {
            return operands.first().copied().unwrap_or(ExprId::UNKNOWN);
        };
        operands.extend(piped);
        self.call(function, operands)
    }

    fn call(&mut self, function: Token, operands: Vec<ExprId>) -> ExprId {
        let builder = &mut self.template.builder;
        match (function.text, &operands[..]) {
            ("index", &[items, _]) => builder.via_member(items, RANGE_VALUE),
            ("print", _) => builder.joined(ExprId::UNKNOWN, operands),
            _ => {
                let arguments = operands.into_iter().map(Argument::positional).collect();
                self.template.add_directive(function, arguments)
            }
        }
    }

    /// It takes at least one token, if there is any.
    fn operand(&mut self) -> ExprId {
        let Some(token) = self.tokens.take() else { return ExprId::UNKNOWN };
        let mut value = match token.kind {
            TokenKind::String | TokenKind::Number => self.template.text_of(token),
            TokenKind::Word if is_function_name(&token) => self.call(token, Vec::new()),
            TokenKind::Word => self.template.local_variable(token.text).unwrap_or(ExprId::UNKNOWN),
            TokenKind::Punctuation if token.is(DOT) => {
                let dot = self.template.local_variable(DOT).unwrap_or(ExprId::UNKNOWN);
                self.field_of(dot)
            }
            TokenKind::Punctuation if token.is("(") => self.parenthesized(),
            TokenKind::Punctuation => ExprId::UNKNOWN,
        };
        while self.tokens.skip_adjacent(DOT) {
            value = self.field_of(value);
        }
        value
    }

    /// Reads the name after a dot. Without one, the result is `base` itself.
    fn field_of(&mut self, base: ExprId) -> ExprId {
        match self.tokens.take_if(|token| token.kind == TokenKind::Word && !token.is_spaced) {
            Some(name) => self.template.member_or_result(base, name),
            None => base,
        }
    }

    fn parenthesized(&mut self) -> ExprId {
        if self.num_open_parentheses == MAX_NESTING {
            return ExprId::UNKNOWN;
        }
        self.num_open_parentheses += 1;
        let value = self.pipeline();
        self.num_open_parentheses -= 1;
        self.tokens.skip(")");
        value
    }
}

fn is_function_name(token: &Token) -> bool {
    token.kind == TokenKind::Word
        && !token.text.starts_with('$')
        && !matches!(token.text, "true" | "false" | "nil" | "break" | "continue")
}
