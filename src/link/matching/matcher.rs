//! The state of matching one file.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::pass::{Giving, OpenSite, Pass, Survey};
use super::rails_callbacks::RailsCallbacks;
use super::search::filter_for;
use super::surroundings::Surroundings;
use crate::facts::{DeclId, ExprId};
use crate::frameworks::{RuleFilter, RuleSet, When};
use crate::link::evaluation::{Call, Evaluator, FrameId, Operand};
use crate::link::finding::Finding;
use crate::link::matches::{GroupId, Matches};
use crate::resolve::{Definition, FileId, Unit, project_root};

/// How many times rules may be applied in one file, beyond what its own places add to that.
/// Nested blocks, lists and wrappers multiply applications.
const BASE_APPLICATIONS: usize = 50_000;
/// With this allowance, a file loses no matches merely by being long.
const APPLICATIONS_PER_PLACE: usize = 8;

/// What is kept from one wrapper's body to the next.
#[derive(Default)]
pub struct WrapperCache<'a> {
    pub surveys: FxHashMap<Definition<'a>, Rc<Survey<'a>>>,
    surroundings: FxHashMap<FileId, Rc<Surroundings<'a>>>,
    filters: FxHashMap<FileId, Rc<RuleFilter<'a>>>,
}

pub struct Matcher<'m, 'i, 'a> {
    pub evaluator: &'m mut Evaluator<'i, 'a>,
    pub rules: &'a RuleSet,
    pub unit: &'a Unit,
    pub surroundings: Rc<Surroundings<'a>>,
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
    pub cache: WrapperCache<'a>,
    pub rails_callbacks: RailsCallbacks<'a>,
    /// The symbols that dotted names have led to in classes. Many routes share their guards.
    pub class_members: FxHashMap<(Definition<'a>, String), Option<Definition<'a>>>,
    roots: FxHashMap<When, Option<String>>,
    applications_left: usize,
}

impl<'m, 'i, 'a> Matcher<'m, 'i, 'a> {
    pub fn new(evaluator: &'m mut Evaluator<'i, 'a>, unit: &'a Unit) -> Self {
        Self {
            rules: &evaluator.inquiry.world().layout().rules,
            evaluator,
            unit,
            surroundings: Rc::new(Surroundings::of(&unit.facts)),
            subject: None,
            matches: Matches::default(),
            trials: None,
            postponed_givings: Vec::new(),
            declared: FxHashSet::default(),
            pass: Pass::Own,
            open_sites: Vec::new(),
            wrappers_entered: Vec::new(),
            cache: WrapperCache::default(),
            rails_callbacks: RailsCallbacks::default(),
            class_members: FxHashMap::default(),
            roots: FxHashMap::default(),
            applications_left: BASE_APPLICATIONS,
        }
    }

    /// Lets `work` match in a wrapper's file, with the arguments in `frame`. Returns what it found.
    pub fn inside_wrapper(
        &mut self,
        wrapper: Definition<'a>,
        frame: FrameId,
        pass: Pass,
        work: impl FnOnce(&mut Matcher<'_, 'i, 'a>, &RuleFilter<'a>),
    ) -> (Matches, Vec<OpenSite<'a>>) {
        let unit = wrapper.unit;
        let filter = self.cache.filters.entry(unit.id);
        let filter = Rc::clone(filter.or_insert_with(|| Rc::new(filter_for(self.rules, unit))));
        let surroundings = self.cache.surroundings.entry(unit.id);
        let surroundings = surroundings.or_insert_with(|| Rc::new(Surroundings::of(&unit.facts)));
        let outer_frame = std::mem::replace(&mut self.evaluator.frame, frame);
        let mut inner = Matcher {
            pass,
            surroundings: Rc::clone(surroundings),
            wrappers_entered: [&self.wrappers_entered[..], &[wrapper]].concat(),
            cache: std::mem::take(&mut self.cache),
            applications_left: self.applications_left,
            ..Matcher::new(self.evaluator, unit)
        };
        work(&mut inner, &filter);
        let Matcher { matches, open_sites, cache, applications_left, .. } = inner;
        self.cache = cache;
        self.applications_left = applications_left;
        self.evaluator.frame = outer_frame;
        self.evaluator.start_site();
        (matches, open_sites)
    }

    /// The call at `expr`. A bare annotation counts as a call without arguments.
    pub fn call_at(&mut self, expr: ExprId) -> Call<'a> {
        let operand = self.operand(expr);
        self.evaluator.as_call(operand)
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

    /// Raises the limit on applications for some more places of the file itself.
    pub fn allow_for_places(&mut self, num_places: usize) {
        self.applications_left += num_places * APPLICATIONS_PER_PLACE;
    }

    /// Counts one application of a rule, and says whether it is within the limit.
    pub fn may_apply(&mut self) -> bool {
        let is_within_limit = self.applications_left > 0;
        self.applications_left = self.applications_left.saturating_sub(1);
        is_within_limit
    }
}
