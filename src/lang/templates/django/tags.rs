//! Lowers tags: those that declare variables, blocks or macros, and the rest as directives.

use super::expressions::{ImportedName, Reader};
use crate::facts::{
    Argument, Binding, DeclKind, Entry, ExprId, Function, Parameter, ParameterKind, Spaces,
    SymbolKind,
};
use crate::lang::templates::tokens::{Token, TokenKind};
use crate::lang::word_list::is_among;

/// The words that built-in tags take as options, and that are no variables there.
const OPTION_WORDS: &str = "\
    with without only context ignore missing reversed recursive scoped required silent noop \
    trimmed by on off";
/// An included template is given this many of the variables that were declared last.
const MAX_PASSED_VARIABLES: usize = 32;
/// The macros of this many imported templates are followed.
const MAX_IMPORTED_TEMPLATES: usize = 100;

/// What follows the name of a tag.
#[derive(Default)]
struct TagArguments<'t> {
    positional: Vec<ExprId>,
    named: Vec<(Token<'t>, ExprId)>,
    /// The name after each `as`, with the value before it.
    aliases: Vec<(Token<'t>, ExprId)>,
    options: Vec<&'t str>,
}

impl<'t> Reader<'t> {
    /// `code` is all that stands between the tag's delimiters.
    pub fn tag(&mut self, code: &str) {
        let Some(keyword) = self.tokens.take_kind(TokenKind::Word) else { return };
        if let Some(ended) = keyword.text.strip_prefix("end") {
            return self.end_block(ended, keyword);
        }
        match keyword.text {
            "if" | "elif" | "else" | "empty" | "plural" | "do" => drop(self.tag_arguments()),
            "for" => self.for_loop(keyword),
            "with" | "blocktrans" | "blocktranslate" => self.with_block(keyword),
            "set" => self.assignment(),
            "block" => self.block(keyword, code),
            "macro" => self.macro_definition(keyword, code),
            "filter" => {
                let value = self.filter(ExprId::UNKNOWN);
                self.filters(value);
            }
            "load" => self.load(keyword),
            "from" => self.import_macros(keyword),
            "include" | "extends" | "import" => self.other_template(keyword),
            _ => self.directive(keyword),
        }
    }

    /// Blocks that were left open inside the ended one end with it.
    fn end_block(&mut self, ended: &str, keyword: Token) {
        if self.template.has_open_block(ended) {
            while self.template.close_block(keyword.offset).is_some_and(|closed| closed != ended) {}
        }
    }

    fn directive(&mut self, keyword: Token<'t>) {
        let TagArguments { positional, named, aliases, .. } = self.tag_arguments();
        let mut arguments: Vec<_> = positional.into_iter().map(Argument::positional).collect();
        for (name, value) in named {
            arguments.push(self.template.named_argument(name.text, value));
        }
        // Some tags fail less loudly when their result is kept, so rules are told of it.
        if let Some(&(alias, _)) = aliases.first() {
            let alias_text = self.template.text_of(alias);
            arguments.push(self.template.named_argument("as", alias_text));
        }
        let result = self.template.add_directive(keyword, arguments);
        for (alias, _) in aliases {
            self.declare(alias, result);
        }
    }

    fn tag_arguments(&mut self) -> TagArguments<'t> {
        let mut arguments = TagArguments::default();
        while self.tokens.peek().is_some() {
            if let Some(label) = self.label() {
                arguments.named.push((label, self.expression()));
            } else if self.tokens.skip("as") || self.tokens.skip("asvar") {
                let value = arguments.positional.last().copied().unwrap_or(ExprId::UNKNOWN);
                arguments.aliases.extend(self.names().into_iter().map(|name| (name, value)));
            } else if let Some(option) = self.option_word() {
                arguments.options.push(option.text);
            } else if !self.tokens.skip(",") {
                arguments.positional.push(self.expression());
            }
        }
        arguments
    }

    fn option_word(&mut self) -> Option<Token<'t>> {
        if self.tokens.peek_after(1).is_some_and(|next| !next.is_spaced) {
            return None;
        }
        self.tokens
            .take_if(|token| token.kind == TokenKind::Word && is_among(token.text, OPTION_WORDS))
    }

    /// Reads `name` or `first, second`, with or without parentheses.
    fn names(&mut self) -> Vec<Token<'t>> {
        let mut names = Vec::new();
        self.tokens.skip("(");
        while let Some(name) = self.tokens.take_kind(TokenKind::Word) {
            names.push(name);
            if !self.tokens.skip(",") {
                break;
            }
        }
        self.tokens.skip(")");
        names
    }

    fn declare(&mut self, name: Token<'t>, value: ExprId) {
        self.template.declare_variable(name.text, value);
        self.recent_variables.retain(|&earlier| earlier != name.text);
        if self.recent_variables.len() == MAX_PASSED_VARIABLES {
            self.recent_variables.remove(0);
        }
        self.recent_variables.push(name.text);
    }

    /// Several names share out the items of the value.
    fn declare_all(&mut self, names: &[Token<'t>], value: ExprId) {
        if let [only] = names {
            return self.declare(*only, value);
        }
        for (index, &name) in names.iter().enumerate() {
            let item = self.template.builder.tuple_element(value, index, ExprId::UNKNOWN);
            self.declare(name, item);
        }
    }

    fn for_loop(&mut self, keyword: Token<'t>) {
        let names = self.names();
        self.tokens.skip("in");
        let items = self.operation();
        let item = self.item_of(items);
        self.template.open_block(keyword, None);
        self.declare_all(&names, item);
        // Jinja's condition sees the loop's variables.
        self.tokens.skip("if");
        self.tag_arguments();
    }

    fn with_block(&mut self, keyword: Token<'t>) {
        let TagArguments { named, aliases, .. } = self.tag_arguments();
        self.template.open_block(keyword, None);
        for (name, value) in named.into_iter().chain(aliases) {
            self.declare(name, value);
        }
    }

    /// `set name = value`, or `set name` before a block that gives the value.
    fn assignment(&mut self) {
        let names = self.names();
        if self.tokens.skip("=") {
            let value = self.expression();
            self.declare_all(&names, value);
        } else if self.tokens.peek().is_none() {
            self.declare_all(&names, ExprId::UNKNOWN);
        }
        self.tag_arguments();
    }

    fn block(&mut self, keyword: Token<'t>, code: &str) {
        // A name may have hyphens, which the tokens are split at.
        let name = self.tokens.peek().zip(code.split_whitespace().nth(1));
        let symbol = name.map(|(first_token, text)| {
            self.template.add_symbol(Token { text, ..first_token }, SymbolKind::Section, code)
        });
        self.template.open_block(keyword, symbol);
    }

    /// `macro name(first, second=default)`. It is also the directive `macro(name)`.
    fn macro_definition(&mut self, keyword: Token<'t>, code: &str) {
        let Some(name) = self.tokens.take_kind(TokenKind::Word) else { return };
        let symbol = self.template.add_symbol(name, SymbolKind::Macro, code);
        // A macro can take more arguments than it lists, and may be called with fewer.
        let parameters = [ParameterKind::Rest, ParameterKind::RestNamed].map(|kind| Parameter {
            name: self.template.builder.intern(""),
            declared: ExprId::UNKNOWN,
            kind,
        });
        let function = Function { parameters: parameters.into(), ..Function::default() };
        let kind = DeclKind::Function(Box::new(function));
        let builder = &mut self.template.builder;
        let decl = builder.declare(name.text, Spaces::VALUE, Binding::Hoisted, kind);
        builder.decl_mut(decl).symbol = Some(symbol);

        self.template.open_block(keyword, Some(symbol));
        let arguments = vec![Argument::positional(self.template.text_of(name))];
        self.template.add_directive(keyword, arguments);
        while let Some(token) = self.tokens.take() {
            if token.is("=") {
                self.expression();
            } else if token.kind == TokenKind::Word {
                self.declare(token, ExprId::UNKNOWN);
            }
        }
    }

    /// `load first second` or `load tag from library`. Each library gives `load(library)`.
    fn load(&mut self, keyword: Token<'t>) {
        let mut libraries = Vec::new();
        while let Some(word) = self.tokens.take() {
            if word.is("from") {
                libraries.clear();
            } else if word.kind == TokenKind::Word {
                libraries.push(word);
            }
        }
        for library in libraries {
            let arguments = vec![Argument::positional(self.template.text_of(library))];
            self.template.add_directive(keyword, arguments);
        }
    }

    /// `from "forms.html" import field, label as caption`.
    fn import_macros(&mut self, keyword: Token<'t>) {
        let template = self.expression();
        let import = Token { text: "import", ..keyword };
        self.template.add_directive(import, vec![Argument::positional(template)]);
        self.tokens.skip("import");
        while let Some(name) = self.tokens.take_kind(TokenKind::Word) {
            self.use_macro(template, name);
            if self.tokens.skip("as") {
                self.tokens.take();
            }
            if !self.tokens.skip(",") {
                break;
            }
        }
    }

    /// The directive's arguments are the template and a record of the variables that it is given.
    /// With `ignore missing`, it also has the argument `optional`.
    fn other_template(&mut self, keyword: Token<'t>) {
        let TagArguments { positional, named, aliases, options } = self.tag_arguments();
        let Some(&template) = positional.first() else { return };
        let is_isolated = options.contains(&"only") || options.contains(&"without");
        let mut entries = if is_isolated { Vec::new() } else { self.visible_variables(keyword) };
        for (name, value) in named {
            entries.push(Entry { key: self.template.text_of(name), value });
        }
        let context = self.template.builder.record(ExprId::UNKNOWN, entries);
        let mut arguments = vec![Argument::positional(template), Argument::positional(context)];
        if options.contains(&"missing") {
            let is_optional = self.template.text_of(Token { text: "true", ..keyword });
            arguments.push(self.template.named_argument("optional", is_optional));
        }
        self.template.add_directive(keyword, arguments);
        if let Some(&(alias, _)) = aliases.first()
            && self.imported_templates.len() < MAX_IMPORTED_TEMPLATES
        {
            self.imported_templates.push(ImportedName { name: alias.text, template });
        }
    }

    /// The template's own context, followed by the variables that it has declared.
    fn visible_variables(&mut self, keyword: Token) -> Vec<Entry> {
        let mut entries = vec![self.template.builder.spread_entry(self.context)];
        for &name in &self.recent_variables {
            if let Some(value) = self.template.local_variable(name) {
                let key = self.template.text_of(Token { text: name, ..keyword });
                entries.push(Entry { key, value });
            }
        }
        entries
    }
}
