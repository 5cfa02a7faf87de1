//! The strings and statements that repeat a name without using it. A rename must change them too.

use super::lowering::{ANY_SPACE, Python};
use super::nodes::{last_name, string_content};
use crate::facts::{Expr, ScopeId, SiteKind};
use crate::lang::symbols::Lowering;
use crate::lang::syntax::Node;
use crate::lang::word_list::is_among;

/// The standard functions that must be told the name which their result is assigned to.
const NAMING_FUNCTIONS: &str = "Enum Flag IntEnum IntFlag NamedTuple NewType ParamSpec StrEnum \
    TypeAliasType TypeVar TypeVarTuple TypedDict namedtuple";

impl Python {
    /// `__all__ = ["a"]`, `__slots__ = ("a",)` or `T = TypeVar("T")`
    pub(super) fn repeat_names_in_assignment(&mut self, target: Node, value: Node) {
        let is_global = self.builder.scope == ScopeId::ROOT;
        let listed_names = value.children().filter_map(string_content);
        match (target.text(), self.class_being_defined()) {
            ("__all__", _) => listed_names.for_each(|name| self.repeat_global_name(name)),
            ("__slots__" | "__match_args__", Some(class)) => {
                listed_names.for_each(|name| self.repeat_member(Expr::This(class.decl), name));
            }
            (assigned, _) if is_global && value.is("call") => {
                let function = value.field("function").map_or("", last_name);
                let name = value.field_children("arguments").next().and_then(string_content);
                if let Some(name) = name.filter(|name| name.text() == assigned)
                    && is_among(function, NAMING_FUNCTIONS)
                {
                    self.repeat_global_name(name);
                }
            }
            _ => {}
        }
    }

    pub(super) fn repeat_global_name(&mut self, name: Node) {
        self.repeat_member(Expr::Namespace(ScopeId::ROOT), name);
    }

    fn repeat_member(&mut self, owner: Expr, name: Node) {
        self.as_repeat(|this| {
            let owner = this.builder.add_expr(owner);
            let member = this.builder.member(owner, name.text(), ANY_SPACE);
            this.builder.add_site(SiteKind::Reference, member, name.text(), name.line());
        });
    }
}
