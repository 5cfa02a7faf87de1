//! The state of matching one file.

use rustc_hash::{FxHashMap, FxHashSet};

use super::surroundings::Surroundings;
use crate::facts::{DeclId, ExprId};
use crate::frameworks::{RuleSet, When};
use crate::link::evaluation::{Evaluator, Operand};
use crate::link::matches::{GroupId, Matches};
use crate::link::shared::Inputs;
use crate::resolve::{Definition, Unit, project_root};

/// How many times rules may take effect in one file. Nested blocks and lists multiply them.
const MAX_APPLICATIONS: usize = 50_000;
/// How many matches one pattern or one `each` may give at one place.
pub const MAX_FORKS: usize = 1000;

pub struct Matcher<'m, 'i, 'a> {
    pub evaluator: &'m mut Evaluator<'i, 'a>,
    pub rules: &'m RuleSet,
    pub inputs: &'m Inputs,
    pub unit: &'a Unit,
    pub surroundings: Surroundings<'a>,
    /// What the current candidate defines or annotates.
    pub subject: Option<DeclId>,
    pub matches: Matches,
    /// The kind, the key and the group of each declaration so far.
    pub declared: FxHashSet<(String, String, Option<GroupId>)>,
    roots: FxHashMap<When, Option<String>>,
    applications: usize,
}

impl<'m, 'i, 'a> Matcher<'m, 'i, 'a> {
    pub fn new(
        evaluator: &'m mut Evaluator<'i, 'a>,
        rules: &'m RuleSet,
        inputs: &'m Inputs,
        unit: &'a Unit,
    ) -> Self {
        Self {
            evaluator,
            rules,
            inputs,
            unit,
            surroundings: Surroundings::of(&unit.facts),
            subject: None,
            matches: Matches::default(),
            declared: FxHashSet::default(),
            roots: FxHashMap::default(),
            applications: 0,
        }
    }

    pub fn operand(&self, expr: ExprId) -> Operand<'a> {
        self.evaluator.operand(self.unit, expr)
    }

    pub fn definition(&self, id: DeclId) -> Definition<'a> {
        Definition { unit: self.unit, id }
    }

    /// The folder of the project around this file that shows the signs.
    pub fn root(&mut self, signs: &When) -> Option<String> {
        if let Some(known) = self.roots.get(signs) {
            return known.clone();
        }
        let inquiry = &mut self.evaluator.inquiry;
        let mut reads = Vec::new();
        let root = project_root(inquiry.world(), signs, &self.unit.path, &mut reads);
        for key in reads {
            inquiry.read(key);
        }
        let root = root.map(str::to_owned);
        self.roots.insert(signs.clone(), root.clone());
        root
    }

    /// Counts one application of a rule, and says whether it is within the limit.
    pub fn may_apply(&mut self) -> bool {
        self.applications += 1;
        self.applications <= MAX_APPLICATIONS
    }
}
