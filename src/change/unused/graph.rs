//! What keeps what in use, and how far the entry points reach.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::doubt::Doubt;

pub type FileId = i64;
pub type SymbolId = i64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Node {
    /// Whatever starts the program.
    Start,
    /// The top level of a file.
    File(FileId),
    /// A function or a type, or a name such as a template's.
    Symbol(SymbolId),
    /// Everything that a file offers, for code that has the whole module.
    ExportsOf(FileId),
    /// A definition with its public members, for code that loom cannot see.
    MembersOf(SymbolId),
    /// Every definition at the top level of a file, public or not.
    AllInFile(FileId),
    /// Every member of a class and of its subclasses, public or not.
    AllInClass(SymbolId),
    /// Everything that answers to a word or a pattern. This saves a link for each pair.
    Group(usize),
    /// Any test.
    Tests,
}

/// How good the evidence of a use is. A chain of links is as strong as its weakest.
#[derive(Clone, Copy)]
pub enum Strength {
    /// It could be a use, and more often is not.
    Weak(Doubt),
    /// It is nearly always a use, which loom cannot prove.
    Likely(Doubt),
    Proven,
}

impl Strength {
    pub fn doubt(self) -> Option<Doubt> {
        match self {
            Self::Weak(doubt) | Self::Likely(doubt) => Some(doubt),
            Self::Proven => None,
        }
    }

    pub fn is_weak(self) -> bool {
        matches!(self, Self::Weak(_))
    }

    /// The strongest has the lowest rank.
    pub fn rank(self) -> usize {
        match self {
            Self::Proven => 0,
            Self::Likely(_) => 1,
            Self::Weak(_) => 2,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Link {
    pub from: Node,
    pub to: Node,
    pub strength: Strength,
    /// The link counts only once this is reached too, as a method's name does with its class.
    pub needs: Option<Node>,
}

impl Link {
    pub fn new(from: Node, to: Node, strength: Strength) -> Self {
        Self { from, to, strength, needs: None }
    }
}

#[derive(Default)]
pub struct Graph {
    links_by_source: FxHashMap<Node, Vec<Link>>,
}

/// The strongest evidence for each node that is reached.
pub type Reached = FxHashMap<Node, Strength>;

impl Graph {
    pub fn add(&mut self, link: Link) {
        if link.from != link.to {
            self.links_by_source.entry(link.from).or_default().push(link);
        }
    }

    pub fn link(&mut self, from: Node, to: Node, strength: Strength) {
        self.add(Link::new(from, to, strength));
    }

    pub fn links_from(&self, node: Node) -> &[Link] {
        self.links_by_source.get(&node).map_or(&[], Vec::as_slice)
    }

    /// Follows the links from `roots`, the strongest chains first.
    pub fn reach(&self, roots: &[Node]) -> Reached {
        let mut queues: [VecDeque<Link>; 3] = Default::default();
        queues[0].extend(roots.iter().map(|&root| Link::new(root, root, Strength::Proven)));
        let mut waiting: FxHashMap<Node, Vec<Link>> = FxHashMap::default();
        let mut reached = Reached::default();
        while let Some(link) = queues.iter_mut().find_map(VecDeque::pop_front) {
            if reached.contains_key(&link.to) {
                continue;
            }
            if let Some(needed) = link.needs.filter(|needed| !reached.contains_key(needed)) {
                waiting.entry(needed).or_default().push(link);
                continue;
            }
            reached.insert(link.to, link.strength);
            let released = waiting.remove(&link.to).unwrap_or_default();
            for mut next in self.links_from(link.to).iter().copied().chain(released) {
                if link.strength.rank() > next.strength.rank() {
                    next.strength = link.strength;
                }
                queues[next.strength.rank()].push_back(next);
            }
        }
        reached
    }

    /// What the `users` use without an intermediary, by evidence that is not weak. `is_use` can
    /// rule out a link that leaves one of them.
    pub fn used_directly(
        &self,
        users: impl Iterator<Item = Node>,
        is_use: impl Fn(&Link) -> bool,
    ) -> FxHashSet<Node> {
        let mut used = FxHashSet::default();
        let mut pending: Vec<&Link> =
            users.flat_map(|user| self.links_from(user)).filter(|link| is_use(link)).collect();
        while let Some(link) = pending.pop() {
            if link.strength.is_weak() || !used.insert(link.to) {
                continue;
            }
            if !matches!(link.to, Node::File(_) | Node::Symbol(_) | Node::Tests) {
                pending.extend(self.links_from(link.to));
            }
        }
        used
    }
}
