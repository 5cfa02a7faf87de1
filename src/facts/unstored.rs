//! The names in a file that make no row of the index. Only a rename needs them, and it parses the
//! file again. The ways of going through facts that only a rename needs are here too.

use super::decl::DeclKind;
use super::file::Facts;
use super::ids::{DeclId, ExprId, SymbolId};
use super::scope::ScopeKind;
use super::sites::Site;

/// A place in a file. Both numbers start at 1, and the column counts characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

impl Position {
    pub const START: Self = Self { line: 1, column: 1 };

    /// The position that follows `text`, if that starts here.
    pub fn after(self, text: &str) -> Self {
        let Some((earlier_lines, last_line)) = text.rsplit_once('\n') else {
            return Self { column: self.column + text.chars().count() as u32, ..self };
        };
        let num_line_breaks = 1 + memchr::memchr_iter(b'\n', earlier_lines.as_bytes()).count();
        let column = 1 + last_line.chars().count() as u32;
        Self { line: self.line + num_line_breaks as u32, column }
    }
}

#[derive(Debug, Default)]
pub struct UnstoredNames {
    /// Where each declaration's name is written, by `DeclId`.
    pub declarations: Vec<Option<Position>>,
    /// The uses of locals, and the mentions that only repeat a name, as a closing tag does.
    pub sites: Vec<Site>,
    /// The assignments to members and to variables that are declared elsewhere.
    pub assignments: Vec<Assignment>,
}

/// `target = value`, which shows that the value's type fits the target's.
#[derive(Debug, Clone, Copy)]
pub struct Assignment {
    pub target: ExprId,
    pub value: ExprId,
}

impl UnstoredNames {
    pub fn position_of(&self, decl: DeclId) -> Option<Position> {
        *self.declarations.get(decl.index())?
    }
}

impl Facts {
    pub fn expr_ids(&self) -> impl Iterator<Item = ExprId> + use<> {
        (0..self.exprs.len()).map(ExprId::at)
    }

    pub fn symbol_ids(&self) -> impl Iterator<Item = SymbolId> + use<> {
        (0..self.slots.len()).map(SymbolId::at)
    }

    /// Makes each member called `name` that is only a link to its value, as in `{ total: sum }`, a
    /// variable. A use of the member then leads to the member, and not through it.
    pub fn separate_members_from_values(&mut self, name: &str) {
        for decl in &mut self.decls {
            if let DeclKind::Link(value) = decl.kind
                && self.scopes[decl.scope.index()].kind == ScopeKind::Members
                && self.names.text(decl.name) == name
            {
                decl.kind = DeclKind::Variable { declared: None, value };
            }
        }
    }
}
