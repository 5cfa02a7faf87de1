//! Which tests reach the starts of a graph, and by which way each is likeliest to.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, VecDeque};

use super::graph::{Graph, NodeIndex, Step, TestSet};
use super::reason::Reason;

/// The end of a way from a start to a node.
pub struct Arrival {
    /// The last step of the way. Its user is the node.
    pub step: Step,
    /// The position of the way without that step. It is `None` at a start.
    previous: Option<usize>,
    pub length: Length,
    /// The tests for which no way to the node is shorter.
    tests: TestSet,
}

/// Any certain way counts as shorter than a doubtful one, so that it is never hidden by that.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Length {
    /// Whether the way only possibly leads to what is run on loading a `conftest.py`. Running any
    /// test below that file tries such a guess, so it is no reason to select them all.
    is_last_resort: bool,
    pub is_doubtful: bool,
    pub cost: u32,
    /// The number of uses on the way.
    pub distance: u32,
}

pub struct Paths {
    /// For each node, the tests that reach it.
    pub reaching_tests: Vec<TestSet>,
    pub arrivals: Vec<Arrival>,
    /// For each test that reaches a start, the position of its shortest way in `arrivals`.
    pub by_test: BTreeMap<u32, usize>,
}

impl Paths {
    /// This is Dijkstra's algorithm for all tests at once, since conditions let each test take
    /// different steps.
    pub fn of(graph: &Graph) -> Self {
        let reaching_tests = reaching_tests(graph);
        let mut unserved_tests = reaching_tests.clone();
        let mut arrivals: Vec<Arrival> = Vec::new();
        let mut by_test = BTreeMap::new();

        // An entry holds an arrival, or none for a start, and the position of a step from there.
        let mut queue = BinaryHeap::new();
        for (position, step) in graph.starts.iter().enumerate() {
            queue.push(Reverse((Length::default().after(step), None::<usize>, position)));
        }
        while let Some(Reverse((length, previous, position))) = queue.pop() {
            let step = match previous {
                Some(previous) => graph.nodes[arrivals[previous].step.user].steps[position],
                None => graph.starts[position],
            };
            let mut tests = match previous {
                Some(previous) => &unserved_tests[step.user] & &arrivals[previous].tests,
                None => unserved_tests[step.user].clone(),
            };
            if let Some(condition) = step.condition {
                tests &= &reaching_tests[condition];
            }
            if tests.is_empty() {
                continue;
            }
            unserved_tests[step.user] -= &tests;

            let node = &graph.nodes[step.user];
            for test in &node.own_tests & &tests {
                by_test.entry(test).or_insert(arrivals.len());
            }
            for (position, next) in node.steps.iter().enumerate() {
                if !unserved_tests[next.user].is_disjoint(&tests) {
                    queue.push(Reverse((length.after(next), Some(arrivals.len()), position)));
                }
            }
            arrivals.push(Arrival { step, previous, length, tests });
        }
        if by_test.values().any(|&arrival| !arrivals[arrival].length.is_last_resort) {
            by_test.retain(|_, arrival| !arrivals[*arrival].length.is_last_resort);
        }
        Self { reaching_tests, arrivals, by_test }
    }

    /// The steps of a way, from its end back to its start.
    pub fn steps(&self, arrival: usize) -> impl Iterator<Item = Step> {
        let way = std::iter::successors(Some(arrival), |&at| self.arrivals[at].previous);
        way.map(|at| self.arrivals[at].step)
    }
}

/// For each node, the tests that reach it. They spread from users to what those use.
fn reaching_tests(graph: &Graph) -> Vec<TestSet> {
    // For each node, the steps whose tests may grow when its own do, each with its used node.
    let mut dependent_steps: Vec<Vec<(NodeIndex, &Step)>> = vec![Vec::new(); graph.nodes.len()];
    for (used, node) in graph.nodes.values().enumerate() {
        for step in &node.steps {
            dependent_steps[step.user].push((used, step));
            if let Some(condition) = step.condition {
                dependent_steps[condition].push((used, step));
            }
        }
    }

    let mut tests: Vec<TestSet> = graph.nodes.values().map(|node| node.own_tests.clone()).collect();
    let mut is_queued: Vec<bool> = tests.iter().map(|tests| !tests.is_empty()).collect();
    let mut queue: VecDeque<NodeIndex> = (0..tests.len()).filter(|&node| is_queued[node]).collect();
    while let Some(node) = queue.pop_front() {
        is_queued[node] = false;
        for &(used, step) in &dependent_steps[node] {
            let mut new_tests = &tests[step.user] - &tests[used];
            if let Some(condition) = step.condition {
                new_tests &= &tests[condition];
            }
            if new_tests.is_empty() {
                continue;
            }
            tests[used] |= new_tests;
            if !is_queued[used] {
                is_queued[used] = true;
                queue.push_back(used);
            }
        }
    }
    tests
}

impl Length {
    fn after(self, step: &Step) -> Self {
        let is_use = !matches!(
            step.reason,
            Reason::Start | Reason::PossibleStart | Reason::MemberOfGroup | Reason::Accessor
        );
        Self {
            is_last_resort: self.is_last_resort
                || self.is_doubtful && step.reason == Reason::Conftest,
            is_doubtful: self.is_doubtful || step.reason.doubt().is_some(),
            cost: self.cost + step.reason.cost(),
            distance: self.distance + u32::from(is_use),
        }
    }
}
