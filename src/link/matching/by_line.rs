//! Settles what counts where a rule and the body of a wrapper both speak of one call.

use std::collections::BTreeMap;

use crate::link::matches::{Declaration, Matches, Use, UseTarget};

/// The uses and the declarations that a file has so far, by their lines.
#[derive(Default)]
pub struct MatchesByLine {
    uses: BTreeMap<u32, Vec<Use>>,
    declarations: BTreeMap<u32, Vec<Declaration>>,
}

impl MatchesByLine {
    pub fn take_from(&mut self, matches: &mut Matches) {
        for used in matches.uses.drain(..) {
            self.uses.entry(used.place.line).or_default().push(used);
        }
        for declaration in matches.declarations.drain(..) {
            self.declarations.entry(declaration.place.line).or_default().push(declaration);
        }
    }

    /// Puts all back, before what `matches` has got since.
    pub fn return_to(self, matches: &mut Matches) {
        matches.uses.splice(0..0, self.uses.into_values().flatten());
        matches.declarations.splice(0..0, self.declarations.into_values().flatten());
    }

    /// Removes what another rule has only guessed on a line, where the body of a wrapper says more.
    pub fn remove_guesses(&mut self, line: u32, from_body: &Matches) {
        let Some(on_line) = self.uses.get_mut(&line) else { return };
        on_line.retain(|old| {
            let replaces = |new: &Use| new.rule != old.rule && kind_of(new) == kind_of(old);
            old.is_certain || !from_body.uses.iter().any(replaces)
        });
    }

    /// Removes from `from_body` what is known already. A rule may have matched the call itself, as
    /// it does an override of a library's method.
    pub fn remove_known(&self, from_body: &mut Matches) {
        from_body.uses.retain(|new| {
            let mut on_line = self.uses.get(&new.place.line).into_iter().flatten();
            on_line.all(|old| old.target != new.target)
        });
        from_body.declarations.retain(|new| {
            let mut on_line = self.declarations.get(&new.place.line).into_iter().flatten();
            on_line.all(|old| old.key != new.key)
        });
    }
}

fn kind_of(used: &Use) -> Option<&str> {
    match &used.target {
        UseTarget::Name { kind, .. } => Some(kind),
        UseTarget::Symbol { .. } => None,
    }
}
