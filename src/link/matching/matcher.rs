//! The state of matching one file.

use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use std::rc::Rc;

use super::pass::Giving;
use super::pass::{OpenSite, Pass, Survey};
use super::surroundings::Surroundings;
use crate::facts::{DeclId, ExprId};
use crate::frameworks::{RuleSet, When};
use crate::link::evaluation::{Evaluator, FrameId, Operand};
use crate::link::finding::Finding;
use crate::link::matches::{GroupId, Matches};
use crate::resolve::{Definition, Unit, project_root};

/// How many times rules may take effect in one file. Nested blocks and lists multiply them.
const MAX_APPLICATIONS: usize = 50_000;
/// How many matches one pattern or one `each` may give at one place.
pub const MAX_FORKS: usize = 1000;

pub struct Matcher<'m, 'i, 'a> {
    pub evaluator: &'m mut Evaluator<'i, 'a>,
    pub rules: &'m RuleSet,
    pub unit: &'a Unit,
    pub surroundings: Surroundings<'a>,
    /// What the current candidate defines or annotates.
    pub subject: Option<DeclId>,
    pub matches: Matches,
    /// How each rule fared at each place. Only `loom debug` asks for it.
    pub trials: Option<Vec<Finding>>,
    /// What a template passes to others, which waits until it knows its own variables.
    pub postponed_givings: Vec<Giving<'a>>,
    /// The kind, the key and the group of each declaration so far.
    pub declared: FxHashSet<(String, String, Option<GroupId>)>,
    pub pass: Pass,
    pub open_sites: Vec<OpenSite<'a>>,
    /// The wrappers whose bodies are being matched, the outermost first.
    pub wrappers_entered: Vec<Definition<'a>>,
    pub surveys: FxHashMap<Definition<'a>, Rc<Survey<'a>>>,
    roots: FxHashMap<When, Option<String>>,
    applications: usize,
}

impl<'m, 'i, 'a> Matcher<'m, 'i, 'a> {
    pub fn new(evaluator: &'m mut Evaluator<'i, 'a>, rules: &'m RuleSet, unit: &'a Unit) -> Self {
        Self {
            evaluator,
            rules,
            unit,
            surroundings: Surroundings::of(&unit.facts),
            subject: None,
            matches: Matches::default(),
            trials: None,
            postponed_givings: Vec::new(),
            declared: FxHashSet::default(),
            pass: Pass::Own,
            open_sites: Vec::new(),
            wrappers_entered: Vec::new(),
            surveys: FxHashMap::default(),
            roots: FxHashMap::default(),
            applications: 0,
        }
    }

    /// Lets `work` match the sites of a wrapper's body, and returns what that found.
    pub fn inside_wrapper(
        &mut self,
        wrapper: Definition<'a>,
        frame: FrameId,
        pass: Pass,
        work: impl FnOnce(&mut Matcher<'_, 'i, 'a>, Range<usize>),
    ) -> (Matches, Vec<OpenSite<'a>>) {
        let sites = self.evaluator.sites_of(wrapper);
        let outer_frame = std::mem::replace(&mut self.evaluator.frame, frame);
        let mut inner = Matcher {
            pass,
            wrappers_entered: [&self.wrappers_entered[..], &[wrapper]].concat(),
            surveys: std::mem::take(&mut self.surveys),
            applications: self.applications,
            ..Matcher::new(self.evaluator, self.rules, wrapper.unit)
        };
        work(&mut inner, sites);
        let Matcher { matches, open_sites, surveys, applications, .. } = inner;
        self.surveys = surveys;
        self.applications = applications;
        self.evaluator.frame = outer_frame;
        self.evaluator.start_site();
        (matches, open_sites)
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
