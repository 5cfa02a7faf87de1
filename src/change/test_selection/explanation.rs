//! Putting a search into words: the chain to each test, what all tests share, and what loom could
//! not follow.

use std::fmt;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::graph::{Graph, GraphReader, NodeIndex, Step};
use super::paths::Paths;
use super::reason::Reason;
use crate::change::test_inputs::CodeId;
use crate::error::Result;
use crate::index::Index;
use crate::store::{Json, named_params, query};

/// Some code with its name.
#[derive(Clone, Serialize, Deserialize)]
pub struct Place {
    #[serde(skip_serializing)]
    node: CodeId,
    pub name: String,
    pub path: String,
    pub line: u32,
}

/// Some code on the way from a test.
#[derive(Serialize)]
pub struct ChainLink {
    #[serde(flatten)]
    pub place: Place,
    /// The line at which the code before it uses it, if one does.
    pub used_at: Option<u32>,
    /// Why the step to it is only possible. It is `None` for a certain step.
    pub doubt: Option<String>,
}

#[derive(Deserialize)]
struct SharedCode {
    node: CodeId,
    role: String,
}

/// A place from which code may be run in a way that the search does not follow.
#[derive(Deserialize)]
struct BlindSpot {
    kind: BlindSpotKind,
    name: String,
    path: String,
    line: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum BlindSpotKind {
    Import,
    Request,
    Event,
    Variable,
    Framework,
    UnresolvedLanguage,
    UnknownCall,
    HandedOver,
}

pub fn places(
    index: Index,
    ids: impl IntoIterator<Item = CodeId>,
) -> Result<FxHashMap<CodeId, Place>> {
    let ids: Vec<CodeId> = ids.into_iter().unique().collect();
    let parameters = named_params! {":nodes": Json(&ids)};
    let places: Vec<Place> = index.store.rows(query!("test_selection/places"), parameters)?;
    Ok(places.into_iter().map(|place| (place.node, place)).collect())
}

/// The code between a test and a start, and that start. `steps` lead back from the test.
pub fn chain(index: Index, graph: &Graph, steps: &[Step]) -> Result<Vec<ChainLink>> {
    let nodes = steps.iter().flat_map(|step| [Some(step.user), step.condition]).flatten();
    let places = places(index, nodes.filter_map(|node| graph.code_id(node)))?;
    let place_of = |node: NodeIndex| graph.code_id(node).and_then(|id| places.get(&id));

    let mut chain = Vec::new();
    let mut used_at = None;
    // A step names its user, so the code that it leads to is the user of the next.
    for (step, next) in steps.iter().tuple_windows() {
        used_at = step.line.or(used_at);
        let Some(place) = place_of(next.user) else { continue };
        let mut doubt = step.reason.doubt().map(str::to_owned);
        if next.reason == Reason::PossibleStart && doubt.is_none() {
            doubt = next.reason.doubt().map(str::to_owned);
        }
        if let (Some(doubt), Some(condition)) = (&mut doubt, step.condition.and_then(place_of)) {
            *doubt += &format!(", and the test reaches `{}`", condition.name);
        }
        chain.push(ChainLink { place: place.clone(), used_at: used_at.take(), doubt });
    }
    Ok(chain)
}

/// A sentence on the code that makes everything affected, if most tests are found through such.
pub fn shared_cause(index: Index, graph: &Graph, paths: &Paths) -> Result<Option<String>> {
    let mut num_tests_by_code: FxHashMap<CodeId, usize> = FxHashMap::default();
    let mut settings = IndexSet::<CodeId, FxBuildHasher>::default();
    let mut setup_code = Vec::new();
    for &arrival in paths.by_test.values() {
        let mut previous_reason = Reason::Start;
        for step in paths.steps(arrival) {
            if let Some(id) = graph.code_id(step.user) {
                *num_tests_by_code.entry(id).or_default() += 1;
                if previous_reason == Reason::Setting {
                    settings.insert(id);
                } else if previous_reason == Reason::SetupFile {
                    setup_code.push(id);
                }
            }
            previous_reason = step.reason;
        }
    }
    num_tests_by_code.retain(|_, num_tests| *num_tests * 2 > paths.by_test.len());
    let ids: Vec<CodeId> = num_tests_by_code.into_keys().sorted().collect();
    let settings: Vec<CodeId> = settings.into_iter().collect();
    let parameters = named_params! {
        ":nodes": Json(&ids),
        ":settings": Json(&settings),
        ":setup_code": Json(setup_code.iter().unique().collect_vec()),
    };
    let shared: Vec<SharedCode> =
        index.store.rows(query!("test_selection/shared_by_all"), parameters)?;
    let Some(SharedCode { node, role }) = shared.first() else { return Ok(None) };
    let place = places(index, [*node])?.remove(node);
    Ok(place.map(|Place { name, path, line, .. }| {
        format!("everything is affected through `{name}` ({path}:{line}), {role}")
    }))
}

/// For a search that found no test: why one may reach the starts all the same, with the place.
pub fn doubt(reader: &GraphReader, graph: &Graph, paths: &Paths) -> Result<Option<String>> {
    // These are the starts and their users, nearest first, as far as no condition is in the way.
    let mut nodes: IndexSet<NodeIndex, FxBuildHasher> =
        graph.starts.iter().map(|start| start.user).collect();
    let mut refused_steps = Vec::new();
    let mut position = 0;
    while let Some(&node) = nodes.get_index(position) {
        for step in &graph.nodes[node].steps {
            match step.condition {
                None => nodes.extend([step.user]),
                Some(_) => refused_steps.push((node, step)),
            }
        }
        position += 1;
    }

    let ids: Vec<CodeId> = nodes.iter().filter_map(|&node| graph.code_id(node)).collect();
    let dead_ends = nodes.iter().filter(|&&node| is_dead_end(graph, node));
    let dead_ends: Vec<CodeId> = dead_ends.filter_map(|&node| graph.code_id(node)).collect();
    let parameters = named_params! {
        ":nodes": Json(&ids),
        ":dead_ends": Json(&dead_ends),
        ":tests_make_requests": reader.tests_make_requests,
    };
    let spots: Vec<BlindSpot> =
        reader.index.store.rows(query!("test_selection/blind_spots"), parameters)?;
    if let Some(spot) = spots.first() {
        return Ok(Some(spot.sentence()));
    }
    for (used, step) in refused_steps {
        if let Some(sentence) = refused_call(reader.index, graph, paths, used, step)? {
            return Ok(Some(sentence));
        }
    }
    Ok(None)
}

/// Whether no code uses the node. A group without places does not count.
fn is_dead_end(graph: &Graph, node: NodeIndex) -> bool {
    let mut users = graph.nodes[node].steps.iter().map(|step| step.user);
    users.all(|user| graph.code_id(user).is_none() && graph.nodes[user].steps.is_empty())
}

/// A sentence on a call that a test makes, and that was not followed for lack of a receiver.
fn refused_call(
    index: Index,
    graph: &Graph,
    paths: &Paths,
    used: NodeIndex,
    step: &Step,
) -> Result<Option<String>> {
    if !matches!(step.reason, Reason::SameName | Reason::Override) {
        return Ok(None);
    }
    let calls = &graph.nodes[step.user].steps;
    let Some(call) = calls.iter().find(|call| !paths.reaching_tests[call.user].is_empty()) else {
        return Ok(None);
    };
    let (Some(member), Some(caller)) = (graph.code_id(used), graph.code_id(call.user)) else {
        return Ok(None);
    };
    let places = places(index, [member, caller])?;
    let (Some(member), Some(caller)) = (places.get(&member), places.get(&caller)) else {
        return Ok(None);
    };
    Ok(Some(format!(
        "a test runs {}:{}, which may use `{}`, but no test was seen to make such a receiver",
        caller.path,
        call.line.unwrap_or(caller.line),
        member.name
    )))
}

impl BlindSpot {
    fn sentence(&self) -> String {
        let Self { name, path, line, .. } = self;
        match self.kind {
            BlindSpotKind::Import => format!("the top level of {path} runs when it is imported"),
            BlindSpotKind::Request => {
                format!(
                    "a request runs `{name}` ({path}:{line}), and loom may miss those of the tests"
                )
            }
            BlindSpotKind::Event => format!("a library may send `{name}` ({path}:{line})"),
            BlindSpotKind::Variable => {
                format!("`{name}` ({path}:{line}) uses it, and no code is seen to read that")
            }
            BlindSpotKind::Framework => format!("a framework may call `{name}` ({path}:{line})"),
            BlindSpotKind::UnresolvedLanguage => {
                format!("loom does not resolve the calls of {name}, as in {path}:{line}")
            }
            BlindSpotKind::UnknownCall => {
                format!("the call of `{name}` at {path}:{line} is not resolved")
            }
            BlindSpotKind::HandedOver => {
                format!("{path}:{line} hands `{name}` to code that loom does not follow")
            }
        }
    }
}

impl fmt::Display for ChainLink {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Place { name, path, line, .. } = &self.place;
        write!(formatter, "→ {name} {path}:{line}")?;
        match (&self.doubt, self.used_at) {
            (Some(doubt), Some(line)) => {
                write!(formatter, " (possible, from line {line}: {doubt})")
            }
            (Some(doubt), None) => write!(formatter, " (possible: {doubt})"),
            (None, _) => Ok(()),
        }
    }
}
