//! How surely a clause is a rule.

#[derive(Clone, Copy, Default, PartialEq, PartialOrd, Eq, Ord)]
pub enum Strength {
    #[default]
    None,
    /// It is a rule if the prompt has no task that it could be a detail of: "Don't use classes."
    Implied,
    /// It is a rule wherever it stands: "Never use classes."
    Stated,
}

pub fn stated_if(condition: bool) -> Strength {
    if condition { Strength::Stated } else { Strength::None }
}

pub fn implied_if(condition: bool) -> Strength {
    if condition { Strength::Implied } else { Strength::None }
}
