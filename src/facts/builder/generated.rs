//! Adding the classes and types that frameworks name by a text.

use super::state::Builder;
use crate::facts::decl::DeclKind;
use crate::facts::expr::Expr;
use crate::facts::flags::Spaces;
use crate::facts::ids::{DeclId, ExprId};
use crate::facts::key::Key;
use crate::facts::names::loose_class_name;

impl Builder {
    /// A value of the library's class at a dotted `path`.
    pub fn library_value(&mut self, path: &str, arguments: &[ExprId]) -> ExprId {
        let path = self.intern(path);
        self.add_expr(Expr::LibraryValue { path, arguments: arguments.into() })
    }

    /// The class that `text` names, seen from the current scope.
    pub fn class_by_text(&mut self, text: &str) -> ExprId {
        let text = self.intern(text);
        self.add_expr(Expr::ClassByText { text, scope: self.scope })
    }

    /// Lets `class_by_text` find `class` under `text`, in any file.
    pub fn register_class(&mut self, text: &str, class: DeclId) {
        let name = loose_class_name(text);
        let target = self.add_expr(Expr::Declared(class));
        let link = self.add_decl(&name, Spaces::VALUE_OR_TYPE, DeclKind::Link(target));
        self.provide(Key::registered_class(&name), link);
    }
}
