//! The syntax that an `Expr::ViaMember` was lowered from, judging by the member that it goes through.

/// The member that `base[key]` is lowered to a call of, where the key is a constant.
pub(super) const SUBSCRIPT_METHOD: &str = "__getitem__";

/// How the implicit use of a member is shown.
#[derive(Clone, Copy)]
pub(super) enum ImplicitSyntax {
    /// `await base`
    Await,
    /// Text after the base, as in `base[…]`.
    Suffix(&'static str),
    /// `base + …`
    Operator(&'static str),
    /// Words before the base, as in "an element of".
    Words(&'static str),
    /// Only the base, since the source has nothing for this step.
    Hidden,
    /// `base.member`
    Member,
}

pub(super) fn implicit_syntax(member: &str) -> ImplicitSyntax {
    use ImplicitSyntax::{Await, Hidden, Member, Operator, Suffix, Words};
    match member {
        "__awaited" | "__returned__" => Await,
        "Output" => Suffix(".await"),
        "Unwrapped" => Suffix("?"),
        "[]" | "__index" | SUBSCRIPT_METHOD | "operator[]" | "index" | "get" => Suffix("[…]"),
        "__element" | "__next__" | "__anext__" | "__value" | "Item" => Words("an element of"),
        "__key" => Words("a key of"),
        "__enter__" | "__aenter__" => Words("the context entered with"),
        "__delegated" => Words("the value delegated to"),
        "operator*" | "Target" => Words("the target of"),
        "__iter__" | "__aiter__" | "__await__" | "operator->" | "__pointee" => Hidden,
        "__add__" | "add" => Operator("+"),
        "__sub__" | "sub" => Operator("-"),
        "__mul__" | "mul" => Operator("*"),
        "__truediv__" | "div" => Operator("/"),
        "__mod__" => Operator("%"),
        "__or__" => Operator("|"),
        "__and__" => Operator("&"),
        "__matmul__" => Operator("@"),
        _ => Member,
    }
}
