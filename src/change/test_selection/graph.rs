//! The part of the code that lies between some starts and the tests.
//!
//! It is read from the index backwards, from what is used to its users. A step may have a
//! *condition*: a call of `get` on an unknown value leads to `Cache.get` only for the tests that
//! also reach `Cache`. So the ways to the conditions are read too.

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use roaring::RoaringBitmap;
use rustc_hash::FxBuildHasher;
use serde::Deserialize;

use super::reason::Reason;
use crate::change::observations::TestKey;
use crate::change::runners::{Candidate, Runners, TestPattern};
use crate::change::test_inputs::{CodeId, Dependence, Dependent, Start, TestInputs};
use crate::error::Result;
use crate::index::Index;
use crate::store::{Json, named_params, query};

/// A search for a few tests stops once it has visited this many nodes.
const MAX_QUICK_NODES: usize = 600;

/// A position in [`Graph::nodes`].
pub type NodeIndex = usize;
/// Positions in [`Graph::tests`].
pub type TestSet = RoaringBitmap;

#[derive(Clone, PartialEq, Eq, Hash, Deserialize)]
#[serde(untagged)]
pub enum NodeKey {
    Code(CodeId),
    /// Places that many symbols share, such as all the unknown calls of `get`. With a node between
    /// them, the steps grow with the sum of the symbols and the places, and not their product.
    Group(String),
}

/// A row of the queries in `test_selection/steps`: `user` may run `used`, at `line` of its file.
#[derive(Deserialize)]
struct StepRow {
    used: NodeKey,
    user: NodeKey,
    line: Option<u32>,
    reason: Reason,
    condition: Option<NodeKey>,
}

/// A way from a node to one of its users.
#[derive(Clone, Copy)]
pub struct Step {
    pub user: NodeIndex,
    pub line: Option<u32>,
    pub reason: Reason,
    /// The step counts only for the tests that also reach this node.
    pub condition: Option<NodeIndex>,
}

#[derive(Default)]
pub struct Node {
    pub steps: Vec<Step>,
    /// The tests that the node is or holds.
    pub own_tests: TestSet,
    is_visited: bool,
}

#[derive(Default)]
pub struct Graph {
    pub nodes: IndexMap<NodeKey, Node, FxBuildHasher>,
    pub tests: IndexMap<TestKey, Candidate, FxBuildHasher>,
    /// The steps that lead into the graph.
    pub starts: Vec<Step>,
    /// Whether reading stopped before the end.
    pub is_cut: bool,
}

/// How much of the graph is read.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// The likeliest ways, until they have led to this many tests.
    Until(u64),
    Certain,
    All,
}

/// A quick search visits nodes in this order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Level {
    /// Whether the way to the node has a condition, or leads from one.
    is_conditional: bool,
    is_doubtful: bool,
    cost: u32,
}

/// Reads graphs. It keeps what several searches of one index share.
pub struct GraphReader<'a> {
    pub index: Index<'a>,
    pub runners: Runners<'a>,
    patterns: Vec<TestPattern>,
    inputs: TestInputs<'a>,
    /// Whether loom follows any request from a test to a route.
    pub tests_make_requests: bool,
}

impl<'a> GraphReader<'a> {
    pub fn new(index: Index<'a>) -> Result<Self> {
        let runners = Runners::new(index);
        let patterns = runners.custom_patterns()?;
        let answer: Vec<bool> =
            index.store.rows(query!("test_selection/tests_make_requests"), [])?;
        let inputs = TestInputs::new(index)?;
        Ok(Self { index, runners, patterns, inputs, tests_make_requests: answer.contains(&true) })
    }

    pub fn read(&self, starts: &[Start], extent: Extent) -> Result<Graph> {
        let mut graph = Graph::default();
        let mut queue: BTreeMap<Level, IndexSet<NodeIndex, FxBuildHasher>> = BTreeMap::new();
        for start in starts {
            if start.is_doubtful && extent == Extent::Certain {
                continue;
            }
            let reason = if start.is_doubtful { Reason::PossibleStart } else { Reason::Start };
            let user = graph.add_node(NodeKey::Code(start.node));
            let step = Step { user, line: None, reason, condition: None };
            graph.starts.push(step);
            queue.entry(Level::default().after(&step, extent)).or_default().insert(user);
        }

        let mut num_visited = 0;
        let mut tests_in_reach = TestSet::new();
        while let Some((level, mut nodes)) = queue.pop_first() {
            nodes.retain(|&node| !graph.nodes[node].is_visited);
            if nodes.is_empty() {
                continue;
            }
            if let Extent::Until(_) = extent {
                nodes.truncate(MAX_QUICK_NODES);
            }
            num_visited += nodes.len();
            let mut ids = Vec::new();
            let mut groups = Vec::new();
            for &node in &nodes {
                graph.nodes[node].is_visited = true;
                match graph.key(node) {
                    Some(NodeKey::Code(id)) => ids.push(*id),
                    Some(NodeKey::Group(group)) => groups.push(group.clone()),
                    None => {}
                }
            }

            for candidate in self.candidates(&ids)? {
                let test = graph.add_test(candidate);
                if !level.is_conditional {
                    tests_in_reach.insert(test);
                }
            }
            if let Extent::Until(num_tests) = extent
                && (tests_in_reach.len() >= num_tests || num_visited >= MAX_QUICK_NODES)
            {
                graph.is_cut = true;
                break;
            }

            for row in self.steps(&ids, &groups)? {
                if extent == Extent::Certain && row.reason.doubt().is_some() {
                    continue;
                }
                let step = graph.add_step(row);
                let next_nodes = queue.entry(level.after(&step, extent)).or_default();
                next_nodes.insert(step.user);
                next_nodes.extend(step.condition);
            }
        }
        Ok(graph)
    }

    /// Whatever may be a test among some code.
    pub fn candidates(&self, ids: &[CodeId]) -> Result<Vec<Candidate>> {
        let parameters = named_params! {":nodes": Json(ids), ":patterns": Json(&self.patterns)};
        self.index.store.rows(query!("test_selection/candidates"), parameters)
    }

    fn steps(&self, ids: &[CodeId], groups: &[String]) -> Result<Vec<StepRow>> {
        let store = self.index.store;
        let mut rows = Vec::new();
        if !ids.is_empty() {
            rows.extend(self.inputs.dependents(ids)?.into_iter().map(StepRow::from));
            let nodes = Json(ids);
            let parameters =
                named_params! {":nodes": nodes, ":tests_make_requests": self.tests_make_requests};
            rows.extend(store.rows::<StepRow>(query!("test_selection/steps/uses"), parameters)?);
            let parameters = named_params! {":nodes": nodes, ":patterns": Json(&self.patterns)};
            rows.extend(store.rows::<StepRow>(query!("test_selection/steps/members"), parameters)?);
            let parameters = named_params! {":nodes": nodes};
            for sql in
                [query!("test_selection/steps/frameworks"), query!("test_selection/steps/requests")]
            {
                rows.extend(store.rows::<StepRow>(sql, parameters)?);
            }
        }
        if !groups.is_empty() {
            let parameters = named_params! {":groups": Json(groups)};
            rows.extend(store.rows::<StepRow>(query!("test_selection/steps/groups"), parameters)?);
        }
        Ok(rows)
    }
}

impl Graph {
    fn key(&self, node: NodeIndex) -> Option<&NodeKey> {
        self.nodes.get_index(node).map(|(key, _)| key)
    }

    /// It is `None` for a group.
    pub fn code_id(&self, node: NodeIndex) -> Option<CodeId> {
        match self.key(node)? {
            NodeKey::Code(id) => Some(*id),
            NodeKey::Group(_) => None,
        }
    }

    fn add_node(&mut self, key: NodeKey) -> NodeIndex {
        let entry = self.nodes.entry(key);
        let node = entry.index();
        entry.or_default();
        node
    }

    fn add_step(&mut self, row: StepRow) -> Step {
        let used = self.add_node(row.used);
        let step = Step {
            user: self.add_node(row.user),
            line: row.line,
            reason: row.reason,
            condition: row.condition.map(|condition| self.add_node(condition)),
        };
        self.nodes[used].steps.push(step);
        step
    }

    fn add_test(&mut self, candidate: Candidate) -> u32 {
        let node = self.add_node(NodeKey::Code(candidate.node));
        let entry = self.tests.entry((candidate.path.clone(), candidate.name.clone()));
        let test = entry.index() as u32;
        entry.or_insert(candidate);
        self.nodes[node].own_tests.insert(test);
        test
    }
}

impl From<Dependent> for StepRow {
    fn from(dependent: Dependent) -> Self {
        Self {
            used: NodeKey::Code(dependent.used),
            user: NodeKey::Code(dependent.node),
            line: None,
            reason: match dependent.dependence {
                Dependence::Scope | Dependence::Mock => Reason::Input,
                Dependence::HandedOver | Dependence::Support => Reason::PossibleInput,
                Dependence::SetupFile => Reason::SetupFile,
                Dependence::PossibleMock => Reason::Mock,
                Dependence::Subprocess => Reason::Subprocess,
            },
            condition: None,
        }
    }
}

impl Level {
    /// The level that a step leads to. Where all is read, one level saves statements.
    fn after(self, step: &Step, extent: Extent) -> Self {
        let Extent::Until(_) = extent else { return self };
        Self {
            is_conditional: self.is_conditional || step.condition.is_some(),
            is_doubtful: self.is_doubtful || step.reason.doubt().is_some(),
            cost: self.cost + step.reason.cost(),
        }
    }
}
