//! Lowers expressions. One lenient grammar reads those of both languages, and passes over what it
//! does not know.

use crate::facts::{Argument, Builder, Entry, Expr, ExprId, SiteKind, Spaces};
use crate::lang::templates::template::{MAX_NESTING, Template};
use crate::lang::templates::tokens::{Token, TokenKind, Tokens};
use crate::lang::word_list::is_among;

/// The operators whose result says nothing that a rule or the resolver could use.
const OTHER_OPERATORS: &str = "and in == != < > <= >= - * / // % **";
/// The filters that give the items of their value again, or some of them.
const LIST_FILTERS: &str =
    "dictsort dictsortreversed slice list sort reverse unique select reject selectattr rejectattr";
const ITEM_FILTERS: &str = "first last random";

/// A macro that another template defines, or all the macros of that template.
pub struct ImportedName<'t> {
    pub name: &'t str,
    pub template: ExprId,
}

pub struct Reader<'t> {
    pub template: Template<'t>,
    pub tokens: Tokens<'t>,
    pub context: ExprId,
    /// The names of the latest variables that the template has declared.
    pub recent_variables: Vec<&'t str>,
    pub imported_templates: Vec<ImportedName<'t>>,
    depth: usize,
}

impl<'t> Reader<'t> {
    pub fn new(text: &'t str) -> Self {
        let mut template = Template::new(text, Builder::default());
        Self {
            context: template.context(""),
            template,
            tokens: Tokens::new(text, 0..0),
            recent_variables: Vec::new(),
            imported_templates: Vec::new(),
            depth: 0,
        }
    }

    /// It takes at least one token, if there is any.
    pub fn expression(&mut self) -> ExprId {
        let mut options = vec![self.operation()];
        while self.tokens.skip("if") {
            self.operation();
            if self.tokens.skip("else") {
                options.push(self.operation());
            }
        }
        self.choice(options)
    }

    fn choice(&mut self, options: Vec<ExprId>) -> ExprId {
        if let [only] = options[..] {
            return only;
        }
        let typed = self.template.builder.union(options.clone());
        self.template.builder.choice(typed, options)
    }

    /// Operands with operators between them, read from left to right.
    pub fn operation(&mut self) -> ExprId {
        let mut value = self.operand();
        loop {
            if self.tokens.skip("~") || self.tokens.skip("+") {
                let parts = vec![value, self.operand()];
                value = self.template.builder.joined(ExprId::UNKNOWN, parts);
            } else if self.tokens.skip("or") {
                let options = vec![value, self.operand()];
                value = self.choice(options);
            } else if self.tokens.skip("is") {
                self.test();
                value = ExprId::UNKNOWN;
            } else if self.skip_other_operator() {
                self.operand();
                value = ExprId::UNKNOWN;
            } else {
                return value;
            }
        }
    }

    fn skip_other_operator(&mut self) -> bool {
        if self.tokens.peek_after(1).is_some_and(|token| token.is("in")) {
            self.tokens.skip("not");
        }
        let is_operator = |token: &Token| {
            token.kind != TokenKind::String && is_among(token.text, OTHER_OPERATORS)
        };
        self.tokens.take_if(is_operator).is_some()
    }

    /// What follows `is`.
    fn test(&mut self) {
        self.tokens.skip("not");
        let Some(name) = self.tokens.take_kind(TokenKind::Word) else { return };
        let mut arguments = vec![Argument::positional(self.template.text_of(name))];
        if self.tokens.skip_adjacent("(") {
            arguments.extend(self.arguments_until(")"));
        }
        self.template.add_directive(Token { text: "test", ..name }, arguments);
    }

    fn operand(&mut self) -> ExprId {
        while self.tokens.skip("not") || self.tokens.skip("-") {}
        let value = self.value_with_members();
        self.filters(value)
    }

    /// Applies each `|filter` that comes next.
    pub fn filters(&mut self, mut value: ExprId) -> ExprId {
        while self.tokens.skip("|") {
            value = self.filter(value);
        }
        value
    }

    /// `name`, Django's `name:argument` or Jinja's `name(arguments)`.
    pub fn filter(&mut self, value: ExprId) -> ExprId {
        let Some(name) = self.tokens.take_kind(TokenKind::Word) else { return ExprId::UNKNOWN };
        let mut own_arguments = Vec::new();
        if self.tokens.peek_after(1).is_some_and(|token| !token.is_spaced)
            && self.tokens.skip_adjacent(":")
        {
            own_arguments.push(Argument::positional(self.value_with_members()));
        } else if self.tokens.skip_adjacent("(") {
            own_arguments = self.arguments_until(")");
        }
        let first_argument = own_arguments.first().map(|argument| argument.value);
        let name_text = self.template.text_of(name);
        let mut arguments = vec![Argument::positional(name_text), Argument::positional(value)];
        arguments.extend(own_arguments);
        self.template.add_directive(Token { text: "filter", ..name }, arguments);

        match (name.text, first_argument) {
            ("add", Some(added)) => {
                self.template.builder.joined(ExprId::UNKNOWN, vec![value, added])
            }
            ("default" | "default_if_none", Some(default)) => self.choice(vec![value, default]),
            _ if is_among(name.text, LIST_FILTERS) => value,
            _ if is_among(name.text, ITEM_FILTERS) => self.item_of(value),
            _ => ExprId::UNKNOWN,
        }
    }

    /// What iterating over `items` gives, as in Python.
    pub fn item_of(&mut self, items: ExprId) -> ExprId {
        let iterator = self.template.builder.via_member(items, "__iter__");
        self.template.builder.via_member(iterator, "__next__")
    }

    fn value_with_members(&mut self) -> ExprId {
        let mut value = self.atom();
        loop {
            if self.tokens.skip_adjacent(".") {
                value = self.member_of(value);
            } else if self.tokens.skip_adjacent("[") {
                self.arguments_until("]");
                value = self.template.builder.via_member(value, "__getitem__");
            } else if self.tokens.skip_adjacent("(") {
                self.arguments_until(")");
                value = ExprId::UNKNOWN;
            } else {
                return value;
            }
        }
    }

    /// What follows a dot: an index, an attribute, or a call of a method.
    fn member_of(&mut self, base: ExprId) -> ExprId {
        if self.tokens.take_kind(TokenKind::Number).is_some() {
            return self.template.builder.via_member(base, "__getitem__");
        }
        let Some(name) = self.tokens.take_kind(TokenKind::Word) else { return ExprId::UNKNOWN };
        if !self.tokens.skip_adjacent("(") {
            return self.template.member_or_result(base, name);
        }
        let callee = self.template.builder.member(base, name.text, Spaces::VALUE_OR_TYPE);
        self.call(callee, name)
    }

    /// Reads the arguments of a call whose opening parenthesis has been taken.
    fn call(&mut self, callee: ExprId, name: Token) -> ExprId {
        let arguments = self.arguments_until(")").into();
        let line = self.template.line_at(name.offset);
        let builder = &mut self.template.builder;
        let call = builder.add_expr(Expr::Call { callee, arguments, constructs: false });
        builder.add_site(SiteKind::Call, call, name.text, line);
        call
    }

    fn atom(&mut self) -> ExprId {
        let Some(token) = self.tokens.take() else { return ExprId::UNKNOWN };
        match (token.kind, token.text) {
            (TokenKind::String | TokenKind::Number, _) => self.template.text_of(token),
            (TokenKind::Word, "None" | "none") => ExprId::NULL,
            (TokenKind::Word, "True" | "true") => {
                self.template.text_of(Token { text: "true", ..token })
            }
            (TokenKind::Word, "False" | "false") => {
                self.template.text_of(Token { text: "false", ..token })
            }
            (TokenKind::Word, _) => self.name(token),
            (_, "(") => match self.values_until(")")[..] {
                [only] => only,
                ref items => self.template.builder.list(ExprId::UNKNOWN, items.to_vec()),
            },
            (_, "[") => {
                let items = self.values_until("]");
                self.template.builder.list(ExprId::UNKNOWN, items)
            }
            (_, "{") => {
                let keys_and_values = self.values_until("}");
                let pairs = keys_and_values.as_chunks().0.iter();
                let entries = pairs.map(|&[key, value]| Entry { key, value }).collect();
                self.template.builder.record(ExprId::UNKNOWN, entries)
            }
            _ => ExprId::UNKNOWN,
        }
    }

    /// A variable, or a call of a macro or of a function that the application provides.
    fn name(&mut self, name: Token<'t>) -> ExprId {
        let mut imported = self.imported_templates.iter().rev();
        if let Some(&ImportedName { template, .. }) = imported.find(|it| it.name == name.text)
            && self.tokens.skip_adjacent(".")
            && let Some(macro_name) = self.tokens.take_kind(TokenKind::Word)
        {
            self.use_macro(template, macro_name);
            return ExprId::UNKNOWN;
        }
        let local = self.template.local_variable(name.text);
        if !self.tokens.skip_adjacent("(") {
            return local.unwrap_or_else(|| self.template.member_or_result(self.context, name));
        }
        if let Some(callee) = local {
            return self.call(callee, name);
        }
        let arguments = self.arguments_until(")");
        self.template.add_directive(name, arguments)
    }

    /// Adds the directive `from(template, name)`, which names a macro of another template.
    pub fn use_macro(&mut self, template: ExprId, name: Token) {
        let name_text = self.template.text_of(name);
        let arguments = vec![Argument::positional(template), Argument::positional(name_text)];
        self.template.add_directive(Token { text: "from", ..name }, arguments);
    }

    /// Takes `name=`, if that comes next.
    pub fn label(&mut self) -> Option<Token<'t>> {
        if !self.tokens.peek_after(1)?.is("=") {
            return None;
        }
        let name = self.tokens.take_kind(TokenKind::Word)?;
        self.tokens.take();
        Some(name)
    }

    fn values_until(&mut self, closing: &str) -> Vec<ExprId> {
        self.arguments_until(closing).into_iter().map(|argument| argument.value).collect()
    }

    /// Reads what is between two brackets. Commas and colons both separate.
    fn arguments_until(&mut self, closing: &str) -> Vec<Argument> {
        let mut arguments = Vec::new();
        if self.depth == MAX_NESTING {
            return arguments;
        }
        self.depth += 1;
        while self.tokens.peek().is_some() && !self.tokens.skip(closing) {
            if self.tokens.skip(",") || self.tokens.skip(":") {
                continue;
            }
            if self.tokens.skip("*") || self.tokens.skip("**") {
                self.expression();
                arguments.push(Argument::ANY);
                continue;
            }
            let label = self.label();
            let value = self.expression();
            arguments.push(match label {
                Some(label) => self.template.named_argument(label.text, value),
                None => Argument::positional(value),
            });
        }
        self.depth -= 1;
        arguments
    }
}
