//! What expressions are worth, where `Expr` says only what type they have.
//!
//! The rules of frameworks read these tables. The resolver does not, and they are outside the
//! fingerprints of declarations, so editing a string makes no type stale.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::ids::{DeclId, ExprId, NameId, TextId};

/// A longer text is no name of anything, and gets no value.
pub const MAX_TEXT_BYTES: usize = 300;

/// A list or a record keeps this many items. An unknown `Value::Spread` stands for the rest.
pub const MAX_ITEMS: usize = 1000;

#[derive(Debug, Clone, Hash, Serialize, Deserialize)]
pub enum Value {
    /// A string with its escapes decoded, a symbol, a number, a regular expression, or one of
    /// `true` and `false`, which are spelled so in every language.
    Text(TextId),
    /// The parts of an interpolated string, or the operands of `+`, which may also be lists.
    Joined(Box<[ExprId]>),
    List(Box<[ExprId]>),
    Record(Box<[Entry]>),
    /// An item of a list, or the value of an entry, that stands for all the items of the operand.
    Spread(ExprId),
    /// Any one of the options, as after `?:`. A cast has a single option.
    Choice(Box<[ExprId]>),
    /// The first of two, or the second in place of a missing one, as after `or` or `??`.
    Fallback([ExprId; 2]),
    /// `base[key]`.
    Subscript {
        base: ExprId,
        key: ExprId,
    },
}

/// One entry of a record. The key of a spread is `ExprId::UNKNOWN`.
#[derive(Debug, Clone, Copy, Hash, Serialize, Deserialize)]
pub struct Entry {
    pub key: ExprId,
    pub value: ExprId,
}

/// A decorator, an attribute or the like.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Annotation {
    /// A function, a class, a field or a parameter.
    pub subject: DeclId,
    /// The call, or the bare name.
    pub expr: ExprId,
    pub line: u32,
}

/// The lambda or the block that a call is given, or the children of an element.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Block {
    pub call: ExprId,
    /// The indexes in `Facts::sites` of all that is inside it.
    pub sites: Range<u32>,
}

/// A function or a lambda as it is written, whatever types it declares.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Body {
    pub function: DeclId,
    /// One for each of `Function::parameters`, in that order.
    pub parameters: Vec<BodyParameter>,
    /// The operand of each `return`, or the expression that is the whole body.
    pub returns: Vec<ExprId>,
    /// The indexes in `Facts::sites` of all that is inside it, nested functions included.
    pub sites: Range<u32>,
}

#[derive(Debug, Clone, Copy, Hash, Serialize, Deserialize)]
pub struct BodyParameter {
    /// The variable that holds the argument, if there is one.
    pub decl: Option<DeclId>,
    pub default: Option<ExprId>,
}

/// An assignment to a member or a subscript, as in `client.defaults.baseURL = "/api"`.
/// An assignment to a bare name is a declaration, and `+=` gives it a `Value::Joined`.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Write {
    /// An `Expr::Member`, or an expression with a `Value::Subscript`.
    pub target: ExprId,
    pub value: ExprId,
    pub line: u32,
}

/// Where a text is written.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct TextPlace {
    /// Where the text ends in `Values::characters`.
    pub end: u32,
    pub line: u32,
    pub column: Option<u32>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Values {
    /// Sorted by the expression.
    pub(super) by_expr: Vec<(ExprId, Value)>,
    /// All the texts, one after another. They are kept apart from the names, since a string does
    /// not mention a name, and needs no hash.
    pub(super) characters: String,
    /// Indexed by `TextId`.
    pub(super) texts: Vec<TextPlace>,
    /// Sorted by the subject, and then in the order of the source.
    pub annotations: Vec<Annotation>,
    /// An inner block comes before the one around it.
    pub blocks: Vec<Block>,
    /// Sorted by the function.
    pub bodies: Vec<Body>,
    pub writes: Vec<Write>,
    /// The name that each write assigns to, with its position. It is sorted on first use.
    #[serde(skip)]
    pub(super) writes_by_name: OnceLock<Vec<(NameId, usize)>>,
    /// Made from `bodies` on first use.
    #[serde(skip)]
    pub(super) functions_by_parameter: OnceLock<FxHashMap<DeclId, DeclId>>,
    /// All that the bodies return. It is made on first use.
    #[serde(skip)]
    pub(super) returned: OnceLock<FxHashSet<ExprId>>,
}

impl Values {
    /// Every expression that has a value.
    pub fn iter(&self) -> impl Iterator<Item = (ExprId, &Value)> {
        self.by_expr.iter().map(|(expr, value)| (*expr, value))
    }

    /// Replaces the column of each text by what `shifted` makes of its line and its column.
    pub fn shift_columns(&mut self, shifted: impl Fn(u32, u32) -> u32) {
        for place in &mut self.texts {
            place.column = place.column.map(|column| shifted(place.line, column));
        }
    }

    /// Corrects the ranges of sites, given the sorted indexes of the sites that were removed.
    pub(super) fn finish(&mut self, removed_sites: &[u32]) {
        let kept_before =
            |index: u32| index - removed_sites.partition_point(|&removed| removed < index) as u32;
        let of_blocks = self.blocks.iter_mut().map(|block| &mut block.sites);
        for sites in of_blocks.chain(self.bodies.iter_mut().map(|body| &mut body.sites)) {
            *sites = kept_before(sites.start)..kept_before(sites.end);
        }
        self.blocks.retain(|block| !block.sites.is_empty());
        self.annotations.sort_by_key(|annotation| annotation.subject);
        self.bodies.sort_by_key(|body| body.function);
        self.by_expr.shrink_to_fit();
        self.characters.shrink_to_fit();
        self.texts.shrink_to_fit();
    }

    /// Roughly how much memory the tables take.
    pub(super) fn bytes(&self) -> usize {
        self.characters.len()
            + size_of_val(self.by_expr.as_slice())
            + size_of_val(self.texts.as_slice())
            + size_of_val(self.bodies.as_slice())
    }
}
