//! A lowered expression, written to look like source code where it can.
//!
//! What has no syntax is put in words between angle brackets, as in `<an element of items>`. A
//! constant is shown as its class, such as `<str>`, and an expression that was not lowered as `?`.
//! `docs/languages.md` has the legend for users.

use itertools::Itertools;

use super::expr_parts::{
    callee_of, is_keyed_field, last_name, receiving_call, subscripted_value, tested_value,
};
use super::implicit_members::{ImplicitSyntax, implicit_syntax};
use crate::facts::{Argument, DeclKind, Expr, ExprId, Facts, Label, NameId, Value};
use crate::lang::Dialect;
use crate::resolve::unit::Unit;

/// Expressions share their parts, so a small one can be very long. The rest is shown as `…`.
const MAX_SHOWN_PARTS: u32 = 40;

pub(super) fn expr_text(unit: &Unit, expr: ExprId) -> String {
    ExprWriter::new(&unit.facts, unit.dialect).text(expr)
}

/// An expression as a part of a sentence: "`items[…]`", or "an element of `items`".
pub(super) fn expr_phrase(unit: &Unit, expr: ExprId) -> String {
    match paraphrase(&unit.facts, expr) {
        Some(Paraphrase { words, subject }) => format!("{words} `{}`", expr_text(unit, subject)),
        None => format!("`{}`", expr_text(unit, expr)),
    }
}

/// The words for an expression that has no syntax, and the operand that follows them.
struct Paraphrase {
    words: String,
    subject: ExprId,
}

fn paraphrase(facts: &Facts, expr: ExprId) -> Option<Paraphrase> {
    let (words, subject) = match *facts.expr(expr) {
        Expr::ViaMember { base, name, .. } => match implicit_syntax(facts.names.text(name)) {
            ImplicitSyntax::Words(words) => (words.to_owned(), base),
            _ => return None,
        },
        Expr::TypeOf(value) if !matches!(facts.expr(value), Expr::Instance(_)) => {
            ("the type of".to_owned(), value)
        }
        Expr::ParentModule(module) => ("the module around".to_owned(), module),
        Expr::ResultOf(function) => ("the result of".to_owned(), function),
        // The call holds the lambda that asks, so only its callee is shown.
        Expr::ArgumentOf { call, index } => {
            (format!("argument {} of", u32::from(index) + 1), callee_of(facts, call))
        }
        Expr::ParameterOf { function, index } => {
            let parameter = format!("parameter {} of", u32::from(index) + 1);
            match receiving_call(facts, function) {
                Some(call) => (format!("{parameter} a function passed to"), callee_of(facts, call)),
                None => (parameter, function),
            }
        }
        _ => return None,
    };
    Some(Paraphrase { words, subject })
}

/// Writes one expression.
pub(super) struct ExprWriter<'f> {
    facts: &'f Facts,
    receiver_keyword: &'static str,
    parts_left: u32,
    shows_values: bool,
}

impl<'f> ExprWriter<'f> {
    pub fn new(facts: &'f Facts, dialect: Option<&Dialect>) -> Self {
        let receiver_keyword = dialect.map_or("this", |dialect| dialect.receiver_keyword);
        Self { facts, receiver_keyword, parts_left: MAX_SHOWN_PARTS, shows_values: false }
    }

    /// Makes it write what an expression is worth, where that is known, and not its type.
    pub fn showing_values(self) -> Self {
        Self { shows_values: true, ..self }
    }

    fn value(&mut self, value: &Value) -> String {
        match *value {
            Value::Text(text) => format!("{:?}", self.facts.text(text)),
            Value::Joined(ref parts) => format!("({})", self.joined(parts, " + ")),
            Value::List(ref items) => format!("[{}]", self.joined(items, ", ")),
            Value::Record(ref entries) => {
                let mut texts = entries.iter().map(|entry| match entry.key {
                    ExprId::UNKNOWN => self.text(entry.value),
                    key => format!("{}: {}", self.text(key), self.text(entry.value)),
                });
                format!("{{{}}}", texts.join(", "))
            }
            Value::Spread(operand) => format!("...{}", self.text(operand)),
            Value::Choice(ref options) => self.union(options),
            Value::Fallback(ref options) => self.union(options),
            Value::Subscript { base, key } => format!("{}[{}]", self.base(base), self.text(key)),
        }
    }

    pub fn text(&mut self, expr: ExprId) -> String {
        if self.parts_left == 0 {
            return "…".to_owned();
        }
        self.parts_left -= 1;
        let facts = self.facts;
        let names = &facts.names;
        if self.shows_values
            && let Some(value) = facts.value(expr)
        {
            return self.value(value);
        }
        match *facts.expr(expr) {
            Expr::Unknown => "?".to_owned(),
            Expr::Null => "null".to_owned(),

            Expr::Free { .. } | Expr::Local { .. } | Expr::Locals { .. } => {
                last_name(facts, expr).unwrap_or("?").to_owned()
            }
            Expr::Member { base, name, .. }
                if matches!(facts.expr(base), Expr::Package(NameId::EMPTY)) =>
            {
                names.text(name).to_owned()
            }
            Expr::Member { base, name, .. } => format!("{}.{}", self.base(base), names.text(name)),
            Expr::Extended { member: inner, .. }
            | Expr::FieldOrKey { key: inner, .. }
            | Expr::FirstFound(inner, _) => self.text(inner),
            Expr::Declared(id) => match (names.text(facts.decl(id).name), &facts.decl(id).kind) {
                ("", DeclKind::Function(_)) => "<function>".to_owned(),
                ("", _) => "<object>".to_owned(),
                (name, _) => name.to_owned(),
            },
            Expr::This(_) | Expr::ThisInObject { .. } | Expr::ReceiverOf(_) => {
                self.receiver_keyword.to_owned()
            }
            Expr::Super { .. } => "super".to_owned(),

            Expr::Module(name) => format!("module({})", names.text(name)),
            Expr::File(ref paths) => {
                format!("file({})", paths.iter().map(|&path| names.text(path)).join(" or "))
            }
            Expr::Package(name) => format!("package({})", names.text(name)),
            Expr::Namespace(scope) => format!("<the module in scope {}>", scope.index()),
            Expr::Context(_) => "<what the template is given>".to_owned(),
            Expr::RootModule => "<the root module>".to_owned(),

            Expr::Call { callee, ref arguments, .. }
                if let Some(base) = subscripted_value(facts, callee) =>
            {
                format!("{}[{}]", self.base(base), self.arguments(arguments))
            }
            Expr::Call { callee, ref arguments, constructs } => {
                let keyword = if constructs { "new " } else { "" };
                format!("{keyword}{}({})", self.base(callee), self.arguments(arguments))
            }
            Expr::Specialized { base, ref arguments } => {
                format!("{}<{}>", self.text(base), self.arguments(arguments))
            }
            // A value of a type is shown as an annotation writes it.
            Expr::Instance(class) => self.text(class),
            Expr::TypeOf(value) if let Expr::Instance(class) = *facts.expr(value) => {
                self.text(class)
            }
            Expr::Builtin { name, ref arguments } => self.builtin(names.text(name), arguments),
            Expr::LibraryValue { path, ref arguments } => self.builtin(names.text(path), arguments),
            Expr::ClassByText { text, .. } => names.text(text).to_owned(),
            Expr::Literal { class, .. } => self.text(class),
            Expr::Tuple(ref items) => format!("({})", self.joined(items, ", ")),
            Expr::Union(ref options) if options.is_empty() => "never".to_owned(),
            Expr::Union(ref options) => self.union(options),
            Expr::Intersection(ref parts) => format!("({})", self.joined(parts, " & ")),
            // A lambda's receiver, or else that of the code around it, is written as one word.
            Expr::FirstKnown(first, _) if matches!(facts.expr(first), Expr::ReceiverOf(_)) => {
                self.text(first)
            }
            Expr::FirstKnown(first, second) if first == second => self.text(first),
            Expr::FirstKnown(item, field) if is_keyed_field(facts, field) => self.text(item),
            Expr::FirstKnown(first, second) => {
                format!("({})", self.joined(&[first, second], " or else "))
            }

            Expr::KeyOf(object) => format!("keyof {}", self.text(object)),
            Expr::Indexed { object, key } => format!("{}[{}]", self.base(object), self.text(key)),
            Expr::Spread(list) => format!("...{}", self.text(list)),
            Expr::Conditional(ref test) => {
                let [checked, pattern, then, otherwise] =
                    [test.checked, test.pattern, test.then, test.otherwise]
                        .map(|part| self.text(part));
                format!("({checked} extends {pattern} ? {then} : {otherwise})")
            }
            Expr::Mapped(ref mapping) => {
                let key = names.text(facts.decl(mapping.key).name);
                format!("{{ [{key} in {}]: … }}", self.text(mapping.keys))
            }

            Expr::ViaMember { base, name, .. } => self.implicit_member(base, names.text(name)),
            Expr::TupleElement { base, index, .. } => format!("{}[{index}]", self.base(base)),
            Expr::FieldOwner { call: owner, .. } | Expr::Keyed(owner) => self.text(owner),
            Expr::Payload { constructor, subject, field } => {
                format!(
                    "({} as {}).{}",
                    self.text(subject),
                    self.text(constructor),
                    names.text(field)
                )
            }
            Expr::Narrowed { .. } | Expr::NarrowedByMember { .. } | Expr::Guarded { .. } => {
                self.text(tested_value(facts, expr).unwrap_or(ExprId::UNKNOWN))
            }
            Expr::Expanded { name, .. } => format!("{}!(…)", self.text(name)),
            Expr::ArgumentGiving { argument: expected, .. }
            | Expr::ExpectedObject { expected, .. } => self.text(expected),

            Expr::TypeOf(_)
            | Expr::ParentModule(_)
            | Expr::ArgumentOf { .. }
            | Expr::ParameterOf { .. }
            | Expr::ResultOf(_) => match paraphrase(facts, expr) {
                Some(Paraphrase { words, subject }) => self.in_words(&words, subject),
                None => "?".to_owned(),
            },
        }
    }

    /// Like `text`, but it also says what a condition has shown of the value.
    pub fn text_with_test(&mut self, expr: ExprId) -> String {
        let value = self.text(expr);
        match *self.facts.expr(expr) {
            Expr::Narrowed { class, holds, .. } => {
                let verb = if holds { "is" } else { "is not" };
                format!("{value}, where it {verb} {}", self.text(class))
            }
            Expr::NarrowedByMember { name, .. } => {
                format!("{value}, after a test of its {}", self.facts.names.text(name))
            }
            Expr::Guarded { call, holds, .. } => {
                format!("{value}, where {} is {holds}", self.text(call))
            }
            _ => value,
        }
    }

    /// An expression before a dot or a bracket, in parentheses if it needs them there.
    fn base(&mut self, expr: ExprId) -> String {
        let text = self.text(expr);
        if let Expr::ViaMember { name, .. } = *self.facts.expr(expr)
            && let ImplicitSyntax::Await | ImplicitSyntax::Operator(_) =
                implicit_syntax(self.facts.names.text(name))
        {
            return format!("({text})");
        }
        text
    }

    fn implicit_member(&mut self, base: ExprId, member: &str) -> String {
        match implicit_syntax(member) {
            ImplicitSyntax::Await => format!("await {}", self.base(base)),
            ImplicitSyntax::Suffix(suffix) => format!("{}{suffix}", self.base(base)),
            ImplicitSyntax::Operator(operator) => format!("{} {operator} …", self.base(base)),
            ImplicitSyntax::Words(words) => self.in_words(words, base),
            ImplicitSyntax::Hidden => self.text(base),
            ImplicitSyntax::Member => format!("{}.{member}", self.base(base)),
        }
    }

    /// Options that differ only in what a test has shown read the same, and are shown once.
    fn union(&mut self, options: &[ExprId]) -> String {
        let texts: Vec<String> = options.iter().map(|&option| self.text(option)).unique().collect();
        match &texts[..] {
            [only] => only.clone(),
            _ => format!("({})", texts.join(" | ")),
        }
    }

    fn in_words(&mut self, words: &str, subject: ExprId) -> String {
        format!("<{words} {}>", self.text(subject))
    }

    fn builtin(&mut self, class: &str, arguments: &[ExprId]) -> String {
        // A stub puts underscores before a class that the language has no name for.
        let class = class.trim_start_matches('_');
        if arguments.is_empty() {
            return format!("<{class}>");
        }
        format!("<{class} of {}>", self.joined(arguments, ", "))
    }

    fn joined(&mut self, exprs: &[ExprId], separator: &str) -> String {
        exprs.iter().map(|&expr| self.text(expr)).join(separator)
    }

    fn arguments(&mut self, arguments: &[Argument]) -> String {
        let names = &self.facts.names;
        let mut texts = arguments.iter().map(|argument| {
            let value = self.text(argument.value);
            match argument.label {
                Label::Positional | Label::Trailing => value,
                Label::Named(name) => format!("{}={value}", names.text(name)),
                Label::Spread => format!("...{}", value.trim_start_matches("...")),
            }
        });
        texts.join(", ")
    }
}
