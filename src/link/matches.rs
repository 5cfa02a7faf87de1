//! What the rules found in one file. A symbol is given by the id of its row.
//!
//! Every line in here is one of that file, so an edit to another file moves nothing.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::name_key::NameKey;
use crate::facts::Position;

/// All that one file declares and uses. Each list is in the order of the file.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Matches {
    pub declarations: Vec<Declaration>,
    pub uses: Vec<Use>,
    pub entries: Vec<Entry>,
    pub mounts: Vec<Mount>,
    pub guards: Vec<Guard>,
    pub roots: Vec<Root>,
    pub wrappers: Vec<Wrapper>,
    pub offers: Vec<Offer>,
    /// It is there for a template that something renders.
    pub received: Option<Received>,
}

impl Matches {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn append(&mut self, other: Self) {
        let Self { declarations, uses, entries, mounts, guards, roots, wrappers, offers, received } =
            other;
        self.declarations.extend(declarations);
        self.uses.extend(uses);
        self.entries.extend(entries);
        self.mounts.extend(mounts);
        self.guards.extend(guards);
        self.roots.extend(roots);
        self.wrappers.extend(wrappers);
        self.offers.extend(offers);
        self.received = self.received.take().or(received);
    }
}

/// Where a match is written.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    pub line: u32,
    /// The column of the first character of the key or the symbol's name, if that is written here.
    pub column: Option<u32>,
}

impl Place {
    pub fn on_line(line: u32) -> Self {
        Self { line, column: None }
    }
}

impl From<Position> for Place {
    fn from(position: Position) -> Self {
        Self { line: position.line, column: Some(position.column) }
    }
}

/// Some lines of the file, including both ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lines {
    pub first: u32,
    pub last: u32,
}

impl Lines {
    pub const WHOLE_FILE: Self = Self { first: 1, last: u32::MAX };

    pub fn contains(self, line: u32) -> bool {
        (self.first..=self.last).contains(&line)
    }
}

/// The rule that made a match. It is shown as `django: path`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RuleName {
    /// The name of the rule's file, without its extension.
    pub framework: String,
    pub name: String,
}

impl fmt::Display for RuleName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}", self.framework, self.name)
    }
}

/// A set of names that are mounted together, such as a router. It is a hash of paths and names, so
/// it is the same from whichever file it is seen, and in every build of the index.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct GroupId(pub i64);

/// A symbol that a rule refers to, such as a handler.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Target {
    /// It is `None` if the repository has no such symbol.
    pub symbol: Option<i64>,
    /// How it is spelled, so that a symbol that went missing can still be named. It is empty for a
    /// function without a name.
    pub written: String,
}

/// A name that the file gives to something: a route, a template, a setting.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Declaration {
    pub kind: String,
    /// The key without the prefixes that its group is mounted under.
    pub key: NameKey,
    /// Without a group, the key is complete.
    pub group: Option<GroupId>,
    /// The version that a route asks a mount to put before it. It is empty if the route wants none.
    pub version: Option<NameKey>,
    /// What using the name runs.
    pub runs: Option<Target>,
    /// The symbol that the name is just another word for. Uses lead straight to it.
    pub means: Option<Target>,
    /// What runs first, and may refuse.
    pub guards: Vec<Target>,
    /// Without it, the whole repository sees the name.
    pub visible: Option<Visibility>,
    /// Whether it is normal for this kind that a key has several declarations.
    pub may_repeat: bool,
    /// The symbol in which the declaration is written.
    pub source: Option<i64>,
    /// The lines that the name stands for: a template's file, or a handler without a name. Uses in
    /// them that have the same `source` are uses by this name.
    pub body: Option<Lines>,
    pub place: Place,
    pub rule: RuleName,
}

/// The part of the repository that sees a name. Of several that a use sees, the nearest wins.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Visibility {
    /// A file or a folder. It is empty for the root.
    pub path: String,
    /// Narrows the declaring file to some lines, such as those of a class.
    pub lines: Option<Lines>,
}

/// A place that refers to a name, or to a symbol in a way that only a framework understands.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Use {
    pub target: UseTarget,
    /// The symbol in which the use is written.
    pub source: Option<i64>,
    /// Whether the application works without the target.
    pub is_optional: bool,
    /// False if this is one of several things that the place may refer to.
    pub is_certain: bool,
    pub place: Place,
    pub rule: RuleName,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum UseTarget {
    /// The first of the keys that is declared.
    Name {
        kind: String,
        keys: Vec<NameKey>,
    },
    Symbol {
        target: Target,
        kind: SymbolUseKind,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum SymbolUseKind {
    Reference,
    /// The framework calls the symbol, as a queue does a task.
    Call {
        /// Why the arguments do not fit the symbol's parameters, if it is certain that they do not.
        mismatch: Option<String>,
    },
}

/// A symbol that a framework calls, though no code names it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub symbol: i64,
    pub place: Place,
    pub rule: RuleName,
}

/// Puts one group's names into another group, under a prefix.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Mount {
    pub group: GroupId,
    /// Without a parent, the prefixes are complete.
    pub parent: Option<GroupId>,
    /// A kind that is not listed gets no prefix.
    pub prefixes: Vec<Prefix>,
    /// The routes that get no prefix, in the form of their keys.
    pub exceptions: Vec<NameKey>,
    pub versioning: Option<Versioning>,
    pub guards: Vec<Target>,
    /// Whether it counts only for a group that has no other mount.
    pub is_fallback: bool,
    /// Whether it is the group's own prefix, which comes after that of each of its other mounts.
    pub is_own: bool,
    pub place: Place,
    pub rule: RuleName,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Prefix {
    pub kind: String,
    pub key: NameKey,
}

/// How a mount puts each route's version between its prefix and the route's path.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Versioning {
    /// What comes before the version, such as `/v`.
    pub prefix: NameKey,
    /// The version of the routes that name none.
    pub default: Option<NameKey>,
}

/// Something that runs before the handlers of a group, or before one handler.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Guard {
    pub guarded: Guarded,
    pub by: Target,
    pub place: Place,
    pub rule: RuleName,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Guarded {
    /// A handler, or a class and so all its handlers.
    Symbol(i64),
    /// The routes of a group, and of the groups that are mounted in it.
    Group {
        group: GroupId,
        /// Only the routes whose path within the group starts with this.
        under: Option<NameKey>,
        /// Whether it spares what the same file added to the group on an earlier line.
        is_ordered: bool,
    },
}

/// A group that is an application, so that its prefix is known to be empty.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Root {
    pub group: GroupId,
    pub rule: RuleName,
}

/// A function whose body matches a rule once its arguments are known.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wrapper {
    pub symbol: i64,
    /// It is 1 if the body itself matches, and else one more than that of the wrapper it calls.
    pub depth: u8,
}

/// Something that matching another file may ask for, such as a variable passed to a template.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Offer {
    /// What the other file asks for.
    pub topic: String,
    pub name: String,
    /// What the name stands for, in a form that both sides agree on.
    pub value: String,
    /// It is 1, or one more than that of the offer that this one passes on. The limit on depth is
    /// what ends a circle, and makes an update agree with a new index.
    pub depth: u8,
}

/// Which of a template's variables are passed to it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Received {
    pub variables: Vec<VariableUse>,
    /// The files that pass it something whose variables are not known.
    pub paths_passing_unknown: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct VariableUse {
    pub name: String,
    pub place: Place,
    pub is_given: bool,
}
