//! The evaluator's state: its budget, its frames, and the item that each loop is at.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::operand::{Frame, FrameId, Operand, Operands};
use super::statements::{Additions, Assigned};
use crate::facts::{DeclId, ExprId, NameId, Site};
use crate::link::matches::GroupId;
use crate::link::shared::Inputs;
use crate::resolve::{Definition, FileId, Inquiry, Unit};

/// After this many steps, the rest of a site's values are unknown.
const MAX_STEPS_PER_SITE: u32 = 8_000;
/// Each site that runs out halves the allowance for the rest of its file, down to this.
const MIN_STEPS_PER_SITE: u32 = 500;
/// A chain of calls and members is followed this far.
const MAX_DEPTH: u32 = 40;
/// A site inside loops over known lists is matched at most this many times.
const MAX_ROUNDS: usize = 200;

/// The dotted paths that something answers to.
pub(super) type Paths = Rc<[String]>;

/// Identifies an `Operand::Written` among the answers that are memoised.
pub(super) type ExpressionKey = (FileId, ExprId, FrameId);

pub struct Evaluator<'i, 'a> {
    pub inquiry: &'i mut Inquiry<'a>,
    pub inputs: &'i Inputs,
    /// What was asked for and only a caller knows, since this was last taken.
    pub needs: Needs<'a>,
    /// The frame of the site that is being matched. It is set inside the body of a wrapper.
    pub frame: FrameId,
    pub(super) known_paths: FxHashMap<ExpressionKey, Paths>,
    pub(super) known_sources: FxHashMap<ExpressionKey, Operands<'a>>,
    pub(super) known_class_paths: FxHashMap<Definition<'a>, Paths>,
    pub(super) known_class_calls: FxHashMap<Definition<'a>, Rc<[&'a Site]>>,
    /// What the current file adds to its lists and records, once that has been asked for.
    pub(super) additions: Option<FxHashMap<DeclId, Additions>>,
    pub(super) calls_assigned_back: FxHashMap<FileId, FxHashSet<ExprId>>,
    /// What is assigned to each variable that has one of `searched_names`.
    pub(super) assignments: FxHashMap<Definition<'a>, Vec<Assigned>>,
    pub(super) searched_names: FxHashSet<(FileId, NameId)>,
    /// How often an answer was cut short or came from a loop. Such answers are not memoised.
    pub(super) num_provisional_answers: u32,
    /// What is being evaluated, to stop at a value that depends on itself.
    pub(super) origins_in_progress: Vec<Operand<'a>>,
    /// Indexed by `FrameId`.
    frames: Vec<Frame<'a>>,
    /// The frames by the call that opened them, so that one call always gives equal operands.
    frames_by_call: FxHashMap<Option<(FileId, ExprId)>, Vec<FrameId>>,
    loops: Vec<Loop<'a>>,
    num_rounds: usize,
    steps_per_site: u32,
    steps_left: u32,
    depth: u32,
}

#[derive(Clone, Default)]
pub struct Needs<'a> {
    /// The parameters and fields that have left holes in texts.
    pub texts: Vec<Definition<'a>>,
    /// The parameters that were taken for groups.
    pub groups: Vec<(Definition<'a>, GroupId)>,
}

/// A loop over a known list, around the current site.
struct Loop<'a> {
    list: Operand<'a>,
    position: usize,
    num_items: usize,
}

impl<'i, 'a> Evaluator<'i, 'a> {
    pub fn new(inquiry: &'i mut Inquiry<'a>, inputs: &'i Inputs) -> Self {
        Self {
            inquiry,
            inputs,
            needs: Needs::default(),
            frame: FrameId::NONE,
            known_paths: FxHashMap::default(),
            known_sources: FxHashMap::default(),
            known_class_calls: FxHashMap::default(),
            additions: None,
            calls_assigned_back: FxHashMap::default(),
            assignments: FxHashMap::default(),
            searched_names: FxHashSet::default(),
            known_class_paths: FxHashMap::default(),
            num_provisional_answers: 0,
            origins_in_progress: Vec::new(),
            frames: vec![Frame::EMPTY],
            frames_by_call: FxHashMap::default(),
            loops: Vec::new(),
            num_rounds: 0,
            steps_per_site: MAX_STEPS_PER_SITE,
            steps_left: MAX_STEPS_PER_SITE,
            depth: 0,
        }
    }

    /// An expression of the site that is being matched.
    pub fn operand(&self, unit: &'a Unit, expr: ExprId) -> Operand<'a> {
        Operand::Written { unit, expr, frame: self.frame }
    }

    /// Starts a new budget, so that one costly site does not make the later ones unknown.
    pub fn start_site(&mut self) {
        self.needs = Needs::default();
        self.loops.clear();
        self.num_rounds = 0;
        self.reset_budget();
    }

    /// Moves on to the next item of the loops that the site's values came from. The site must then
    /// be matched again. Returns false after the last item.
    pub fn next_item(&mut self) -> bool {
        self.num_rounds += 1;
        while self.num_rounds < MAX_ROUNDS
            && let Some(innermost) = self.loops.last_mut()
        {
            innermost.position += 1;
            if innermost.position < innermost.num_items {
                self.reset_budget();
                return true;
            }
            self.loops.pop();
        }
        false
    }

    fn reset_budget(&mut self) {
        if self.steps_left == 0 {
            self.steps_per_site = MIN_STEPS_PER_SITE.max(self.steps_per_site / 2);
        }
        self.steps_left = self.steps_per_site;
        self.inquiry.reset_budget();
    }

    /// The position that the loop over `list` is at in this round.
    pub(super) fn position_in_loop(&mut self, list: Operand<'a>, num_items: usize) -> usize {
        self.num_provisional_answers += 1;
        if let Some(known) = self.loops.iter().find(|known| known.list == list) {
            return known.position;
        }
        self.loops.push(Loop { list, position: 0, num_items });
        0
    }

    /// A count that grows whenever an answer does more than its operand alone decides. An answer
    /// can be memoised only if this has stayed the same.
    pub(super) fn num_side_effects(&self) -> usize {
        self.num_provisional_answers as usize + self.needs.texts.len() + self.needs.groups.len()
    }

    /// Counts one step. Returns false if the budget is spent.
    pub(super) fn take_step(&mut self) -> bool {
        if self.steps_left == 0 || self.depth == MAX_DEPTH {
            self.num_provisional_answers += 1;
            return false;
        }
        self.steps_left -= 1;
        true
    }

    /// Runs one level of a recursive question, or returns `fallback` if the budget is spent.
    pub(super) fn nested<T>(&mut self, fallback: T, work: impl FnOnce(&mut Self) -> T) -> T {
        if !self.take_step() {
            return fallback;
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    pub(super) fn add_frame(&mut self, frame: Frame<'a>) -> FrameId {
        let opened_by = match frame.call.or(frame.receiver) {
            Some(Operand::Written { unit, expr, .. }) => Some((unit.id, expr)),
            _ => None,
        };
        let similar = self.frames_by_call.entry(opened_by).or_default();
        if let Some(&known) = similar.iter().find(|id| self.frames[id.0 as usize] == frame) {
            return known;
        }
        let id = FrameId(self.frames.len() as u32);
        similar.push(id);
        self.frames.push(frame);
        id
    }

    /// A frame and those around it, innermost first.
    pub(super) fn frames_from(&self, start: FrameId) -> impl Iterator<Item = &Frame<'a>> {
        let outer = |id: &FrameId| Some(self.frames[id.0 as usize].outer);
        let ids = std::iter::successors(Some(start), outer).take_while(|&id| id != FrameId::NONE);
        ids.map(|id| &self.frames[id.0 as usize])
    }

    /// What `this` is inside a frame, if that is known.
    pub(super) fn receiver_in(&self, frame: FrameId) -> Option<Operand<'a>> {
        self.frames_from(frame).find_map(|frame| frame.receiver)
    }

    /// An operand of which nothing is known.
    pub(super) fn unknown(&self) -> Operand<'a> {
        Operand::Written {
            unit: self.inquiry.current(),
            expr: ExprId::UNKNOWN,
            frame: FrameId::NONE,
        }
    }

    pub(super) fn absent(&self) -> Operand<'a> {
        self.unknown().sibling(ExprId::NULL)
    }
}
