//! Adding values, annotations, blocks and bodies. `facts/values.rs` explains what they mean.

use super::state::{Builder, SharedExpr};
use crate::facts::addresses::{NameAddress, Row};
use crate::facts::expr::{Argument, Expr};
use crate::facts::flags::Spaces;
use crate::facts::ids::{DeclId, ExprId, ScopeId, TextId};
use crate::facts::sites::SiteKind;
use crate::facts::unstored::Position;
use crate::facts::values::{
    Annotation, Block, Body, BodyParameter, Entry, MAX_ITEMS, MAX_TEXT_BYTES, TextPlace, Value,
    Write,
};

/// How many sites a builder had where a block began.
#[derive(Clone, Copy)]
pub struct BlockStart(u32);

// A parameter called `typed` is the expression that gives the value's type. A reader that knows no
// types passes `ExprId::UNKNOWN`.
impl Builder {
    /// An expression with the type of `typed` that is worth `value`.
    pub fn with_value(&mut self, typed: ExprId, value: Value) -> ExprId {
        let expr = self.unshared(typed, &value);
        self.facts.values.by_expr.push((expr, value));
        expr
    }

    /// An id that means what `typed` does, and is above every id that has a value.
    fn unshared(&mut self, typed: ExprId, value: &Value) -> ExprId {
        let is_latest = typed.index() + 1 == self.facts.exprs.len();
        let has_value = self.facts.values.by_expr.last().is_some_and(|&(last, _)| last == typed);
        let copy = match self.facts.expr(typed) {
            // Binding will replace these, and would not find a copy.
            Expr::Free { .. } => Expr::FirstKnown(typed, typed),
            Expr::Unknown if !self.is_untyped(typed) => Expr::FirstKnown(typed, typed),
            // A copy of these would be taken for a second call or a second read.
            Expr::Call { .. } | Expr::Member { .. } => Expr::FirstKnown(typed, typed),
            _ if is_latest
                && !has_value
                && !self.may_be_shared(typed)
                && !has_part(value, typed) =>
            {
                return typed;
            }
            expr => expr.clone(),
        };
        self.add_expr(copy)
    }

    /// Whether this id may stand for its expression in several places.
    fn may_be_shared(&self, id: ExprId) -> bool {
        match *self.facts.expr(id) {
            Expr::Builtin { ref arguments, .. } => arguments.is_empty(),
            Expr::Instance(class) => self.shared_exprs.contains_key(&SharedExpr::Instance(class)),
            Expr::Unknown | Expr::Null | Expr::Literal { .. } => true,
            _ => false,
        }
    }

    /// A literal. To have a column, `text` must be a slice of the file's text and not a copy.
    /// One that is too long has no value, so the result is `typed`.
    pub fn typed_text(&mut self, typed: ExprId, text: &str, line: u32) -> ExprId {
        if text.len() > MAX_TEXT_BYTES {
            return typed;
        }
        let id = self.store_text(text, line, None);
        self.locate_later(NameAddress::of(text), Row::Text(id.index()));
        self.with_value(typed, Value::Text(id))
    }

    /// Like `typed_text`, for a literal whose type does not matter.
    pub fn text(&mut self, text: &str, line: u32) -> ExprId {
        self.typed_text(ExprId::UNKNOWN, text, line)
    }

    /// Like `text`, for a parser that gives copies of what it reads, with their positions.
    pub fn text_at(&mut self, text: &str, position: Position) -> ExprId {
        if text.len() > MAX_TEXT_BYTES {
            return ExprId::UNKNOWN;
        }
        let id = self.store_text(text, position.line, Some(position.column));
        self.with_value(ExprId::UNKNOWN, Value::Text(id))
    }

    fn store_text(&mut self, text: &str, line: u32, column: Option<u32>) -> TextId {
        let values = &mut self.facts.values;
        values.characters.push_str(text);
        values.texts.push(TextPlace { end: values.characters.len() as u32, line, column });
        TextId::at(values.texts.len() - 1)
    }

    pub fn joined(&mut self, typed: ExprId, parts: Vec<ExprId>) -> ExprId {
        if parts.len() > MAX_ITEMS || parts.iter().all(|&part| part == ExprId::UNKNOWN) {
            return typed;
        }
        self.with_value(typed, Value::Joined(parts.into()))
    }

    pub fn list(&mut self, typed: ExprId, mut items: Vec<ExprId>) -> ExprId {
        if items.len() > MAX_ITEMS {
            items.truncate(MAX_ITEMS);
            items.push(self.spread(ExprId::UNKNOWN));
        }
        self.with_value(typed, Value::List(items.into()))
    }

    pub fn record(&mut self, typed: ExprId, mut entries: Vec<Entry>) -> ExprId {
        if entries.len() > MAX_ITEMS {
            entries.truncate(MAX_ITEMS);
            entries.push(self.spread_entry(ExprId::UNKNOWN));
        }
        self.with_value(typed, Value::Record(entries.into()))
    }

    /// The item `*operand` of a list.
    pub fn spread(&mut self, operand: ExprId) -> ExprId {
        self.with_value(ExprId::UNKNOWN, Value::Spread(operand))
    }

    /// The entry `**operand` of a record.
    pub fn spread_entry(&mut self, operand: ExprId) -> Entry {
        Entry { key: ExprId::UNKNOWN, value: self.spread(operand) }
    }

    pub fn choice(&mut self, typed: ExprId, options: Vec<ExprId>) -> ExprId {
        if options.iter().all(|&option| option == ExprId::UNKNOWN) {
            return typed;
        }
        self.with_value(typed, Value::Choice(options.into()))
    }

    pub fn fallback(&mut self, typed: ExprId, first: ExprId, second: ExprId) -> ExprId {
        if first == ExprId::UNKNOWN && second == ExprId::UNKNOWN {
            return typed;
        }
        self.with_value(typed, Value::Fallback([first, second]))
    }

    /// An expression with the type of `typed` that is worth what `original` is, as a cast is.
    pub fn retyped(&mut self, typed: ExprId, original: ExprId) -> ExprId {
        self.choice(typed, vec![original])
    }

    /// An expression with the type of `typed` and not its value, as a slice of it is.
    pub fn of_unknown_value(&mut self, typed: ExprId) -> ExprId {
        if typed == ExprId::UNKNOWN {
            return typed;
        }
        self.with_value(typed, Value::Choice(Box::new([ExprId::UNKNOWN])))
    }

    /// Whether nothing is known of the type of `expr`, though it may have a value.
    pub fn is_untyped(&self, expr: ExprId) -> bool {
        // An id that is only reserved is unknown too for now, but has no value.
        expr == ExprId::UNKNOWN
            || (matches!(self.facts.expr(expr), Expr::Unknown) && self.facts.value(expr).is_some())
    }

    /// `base[key]`. If the key is a literal that is no number, rules see it as a site.
    pub fn subscript(&mut self, typed: ExprId, base: ExprId, key: ExprId) -> ExprId {
        if base == ExprId::UNKNOWN {
            return typed;
        }
        let expr = self.with_value(typed, Value::Subscript { base, key });
        let is_word = |text: &str| text.parse::<i64>().is_err();
        if self.facts.text_of(key).is_some_and(is_word)
            && let Some(line) = self.facts.line_of(key)
        {
            self.add_site(SiteKind::Subscript, expr, "", line);
        }
        expr
    }

    /// Adds a call of `name` that only rules see. `kind` is `Directive` or `Markup`.
    pub fn add_rule_call(
        &mut self,
        kind: SiteKind,
        name: &str,
        arguments: Vec<Argument>,
        line: u32,
    ) -> ExprId {
        let interned = self.intern(name);
        let free = Expr::Free { name: interned, scope: ScopeId::ROOT, spaces: Spaces::VALUE };
        let callee = self.add_expr(free);
        let arguments = arguments.into();
        let call = self.add_expr(Expr::Call { callee, arguments, constructs: false });
        self.add_site(kind, call, name, line);
        call
    }

    pub fn annotate(&mut self, subject: DeclId, expr: ExprId, line: u32) {
        if expr != ExprId::UNKNOWN {
            self.facts.values.annotations.push(Annotation { subject, expr, line });
        }
    }

    pub fn add_write(&mut self, target: ExprId, value: ExprId, line: u32) {
        if target != ExprId::UNKNOWN && value != ExprId::UNKNOWN {
            self.facts.values.writes.push(Write { target, value, line });
        }
    }

    pub fn start_block(&self) -> BlockStart {
        BlockStart(self.facts.sites.len() as u32)
    }

    /// Says that the sites since `start` are nested in `call`.
    pub fn finish_block(&mut self, start: BlockStart, call: ExprId) {
        let sites = start.0..self.facts.sites.len() as u32;
        if !sites.is_empty() {
            self.facts.values.blocks.push(Block { call, sites });
        }
    }

    /// Starts a function or a lambda, before its parameters. `finish_body` must follow.
    pub fn start_body(&mut self) {
        let start = self.facts.sites.len() as u32;
        self.open_bodies.push(Body { sites: start..start, ..Body::default() });
    }

    /// Adds the next of `Function::parameters` to the innermost open body.
    pub fn add_body_parameter(&mut self, decl: Option<DeclId>, default: Option<ExprId>) {
        if let Some(body) = self.open_bodies.last_mut() {
            body.parameters.push(BodyParameter { decl, default });
        }
    }

    pub fn add_return(&mut self, value: ExprId) {
        if let Some(body) = self.open_bodies.last_mut() {
            body.returns.push(value);
        }
    }

    /// Ends the innermost open body, which is that of `function`.
    pub fn finish_body(&mut self, function: DeclId) {
        let Some(body) = self.open_bodies.pop() else { return };
        let sites = body.sites.start..self.facts.sites.len() as u32;
        self.facts.values.bodies.push(Body { function, sites, ..body });
    }
}

fn has_part(value: &Value, part: ExprId) -> bool {
    match value {
        Value::Text(_) => false,
        Value::Joined(parts) | Value::List(parts) | Value::Choice(parts) => parts.contains(&part),
        Value::Fallback(parts) => parts.contains(&part),
        Value::Record(entries) => entries.iter().any(|it| it.key == part || it.value == part),
        Value::Spread(operand) => *operand == part,
        Value::Subscript { base, key } => *base == part || *key == part,
    }
}
