//! The ways in which the matcher goes over code, and what it keeps for a later step: the open sites
//! of a wrapper's body, and what a template passes on.

use super::captured::Captured;
use crate::facts::{DeclId, ExprId};
use crate::link::matches::Matches;
use crate::resolve::Definition;

pub enum Pass {
    /// Over the file that is being matched.
    Own,
    /// Over a wrapper's body without any arguments, to learn what it leaves to its callers.
    Survey,
    /// Over a wrapper's body with the arguments of one call. Only these sites count.
    Replay(Vec<ExprId>),
}

/// A site that needs something which only a caller knows.
pub struct OpenSite<'a> {
    pub expr: ExprId,
    /// The parameters and fields that its keys or its mounted routers come from.
    pub parameters: Vec<Definition<'a>>,
    /// The functions whose callers may know those.
    pub functions: Vec<DeclId>,
    /// The parameters that it takes for groups.
    pub groups: Vec<Definition<'a>>,
    /// The depth that it gives its wrapper.
    pub depth: u8,
}

/// What a wrapper leaves to its callers.
#[derive(Default)]
pub struct Survey<'a> {
    /// The sites to match again with the arguments.
    pub replayed: Vec<ExprId>,
    /// The parameters that take a router.
    pub groups: Vec<Definition<'a>>,
    /// What the body matches without arguments. A caller adds only what goes beyond this.
    pub unbound: Matches,
}

/// Some values that a rule gives to some templates.
#[derive(Clone)]
pub struct Giving<'a> {
    /// The templates' keys. One that is empty, or ends in a slash, stands for all that start so.
    pub keys: Vec<String>,
    pub values: Vec<Captured<'a>>,
    pub form: GivingForm,
}

#[derive(Clone)]
pub enum GivingForm {
    /// The entries or the members of each value are variables.
    Unpacked,
    /// Each value is a variable with these names.
    Named { names: Vec<String>, is_list: bool },
}
