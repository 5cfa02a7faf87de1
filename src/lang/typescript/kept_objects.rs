//! Which object literals have symbols for their members.
//!
//! A literal that is kept in a variable or returned, with no type written for it, is the only
//! declaration of its members. One that is merely passed on declares nothing that code could name.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::nodes::{callee_name, first_argument, is_logical, is_path};
use crate::facts::SymbolId;
use crate::lang::syntax::Node;

/// Functions whose result holds their first argument, or is like it.
const HOLDING_FUNCTIONS: [&str; 8] =
    ["useState", "useRef", "ref", "shallowRef", "reactive", "shallowReactive", "$state", "freeze"];
/// A literal with more entries than this is a table of data.
const MAX_ENTRIES: usize = 200;
/// A file gets at most this many symbols for the members of its literals.
const MAX_SYMBOLS_PER_FILE: usize = 500;

/// A place in which values are kept: a variable, a function's result, or a member of one of them.
/// The literals that one place may hold share their symbols, since a use may mean any of them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Holder(u64);

impl Holder {
    pub fn declared_by(node: Node) -> Self {
        let bytes = node.byte_range();
        Self((bytes.start as u64) << 32 | bytes.end as u64)
    }

    pub fn member(self, name: &str) -> Self {
        Self(xxh3_64_with_seed(name.as_bytes(), self.0))
    }
}

#[derive(Default)]
pub struct KeptObjects {
    /// The holder of each kept literal, by the literal's byte offset.
    holders: FxHashMap<usize, Holder>,
    /// The symbol of each member so far.
    symbols: FxHashMap<Holder, SymbolId>,
    /// What keeps the values that the current function returns, if it has no type for them.
    pub result: Option<Holder>,
}

impl KeptObjects {
    /// Notes that `holder` keeps the literals that `value` may be. Call it before lowering `value`.
    pub fn keep(&mut self, value: Node, holder: Holder) {
        let mut pending = vec![value];
        while let Some(node) = pending.pop() {
            match node.kind() {
                "object" if !is_table(node) => {
                    self.holders.insert(node.byte_range().start, holder);
                }
                "array" if !is_table(node) => pending.extend(node.children()),
                "ternary_expression" => {
                    pending.extend(node.fields("consequence").chain(node.fields("alternative")));
                }
                "binary_expression" if is_logical(node) => pending.extend(node.children()),
                "parenthesized_expression" | "satisfies_expression" | "spread_element" => {
                    pending.extend(node.first_child());
                }
                // `value as const` has no node for its type.
                "as_expression" if node.children().count() == 1 => {
                    pending.extend(node.first_child());
                }
                "call_expression" if holds_its_argument(node) => {
                    pending.extend(first_argument(node));
                }
                // The last argument of `reduce` is what it builds on.
                "call_expression" if callee_name(node) == "reduce" => {
                    pending.extend(node.field_children("arguments").nth(1));
                }
                // `[…].filter(Boolean)`
                "call_expression" => {
                    let receiver = node.field("function").and_then(|callee| callee.field("object"));
                    pending.extend(receiver.filter(|receiver| receiver.is("array")));
                }
                _ => {}
            }
        }
    }

    /// Keeps the literals that describe a type to the calls in `value`, as the fields of a schema
    /// or the columns of a table do. The types that a library derives have their keys as members.
    pub fn keep_schemas(&mut self, value: Node) {
        let mut pending = vec![value];
        while let Some(node) = pending.pop() {
            if node.is("arguments") || node.is("array") {
                for schema in node.children().filter(|&argument| is_schema(argument)) {
                    self.holders
                        .entry(schema.byte_range().start)
                        .or_insert(Holder::declared_by(schema));
                }
            }
            let may_hold_schema = match node.kind() {
                "call_expression" | "member_expression" | "arguments" => true,
                "object" | "array" | "pair" => node != value && !is_table(node),
                _ => false,
            };
            if may_hold_schema {
                pending.extend(node.children());
            }
        }
    }

    /// Notes that the current function returns `value`.
    pub fn keep_result(&mut self, value: Node) {
        if let Some(holder) = self.result {
            self.keep(value, holder);
        }
    }

    /// Takes back that `object` is kept, since its keys declare something else.
    pub fn forget(&mut self, object: Node) {
        self.holders.remove(&object.byte_range().start);
    }

    pub fn holder_of(&self, object: Node) -> Option<Holder> {
        self.holders.get(&object.byte_range().start).copied()
    }

    /// The symbol that an earlier literal has made for a member.
    pub fn symbol_of(&self, member: Holder) -> Option<SymbolId> {
        self.symbols.get(&member).copied()
    }

    pub fn has_room_for_symbol(&self) -> bool {
        self.symbols.len() < MAX_SYMBOLS_PER_FILE
    }

    pub fn set_symbol(&mut self, member: Holder, symbol: SymbolId) {
        self.symbols.insert(member, symbol);
    }
}

fn holds_its_argument(call: Node) -> bool {
    call.field("type_arguments").is_none() && HOLDING_FUNCTIONS.contains(&callee_name(call))
}

/// Whether a literal's values are all made by calls or named, and some are made by calls.
fn is_schema(literal: Node) -> bool {
    if !literal.is("object") || is_table(literal) {
        return false;
    }
    let mut values = literal.children().filter_map(|entry| entry.field("value"));
    let is_call = |value: Node| value.is("call_expression");
    values.clone().any(is_call) && values.all(|value| is_call(value) || is_path(value))
}

fn is_table(literal: Node) -> bool {
    literal.children().nth(MAX_ENTRIES).is_some()
}
