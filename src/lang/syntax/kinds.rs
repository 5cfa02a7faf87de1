//! A grammar's kinds of node and its fields, looked up once so that a walk never calls into C.

use rustc_hash::FxHashMap;

use crate::lang::word_list::is_among;

/// Tokens that no lowering asks about.
const PUNCTUATION: [&str; 10] = ["(", ")", "[", "]", "{", "}", ",", ".", ":", ";"];
/// The kinds of comment whose names do not end in `comment`.
const OTHER_COMMENTS: [&str; 3] = ["haddock", "marginalia", "groovy_doc"];

const BRANCH_TOKENS: &str = "\
    if elif elsif elseif unless guard for foreach while until case when catch except rescue \
    && || and or";
const BRANCH_NODES: [&str; 3] = ["match_arm", "ternary_expression", "when_entry"];
const ANNOTATION_NODES: [&str; 6] = [
    "decorator",
    "attribute_item",
    "annotation",
    "marker_annotation",
    "attribute_list",
    "attribute",
];

/// The field id of a node that fills no field. Its name is empty.
pub const NO_FIELD: u16 = 0;

pub struct KindTable {
    pub language: tree_sitter::Language,
    /// Indexed by the kind's id. The last one is `ERROR`.
    pub kinds: Vec<Kind>,
    /// Indexed by the field's id.
    pub field_names: Vec<Box<str>>,
    /// Where a token and a named node share a name, this has the named node's id.
    pub kind_ids: FxHashMap<Box<[u8]>, u16>,
    pub field_ids: FxHashMap<Box<str>, u16>,
}

pub struct Kind {
    pub name: Box<str>,
    pub role: NodeRole,
    pub category: NodeCategory,
}

/// How the nodes of a kind appear in a `Tree`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum NodeRole {
    /// A node of the grammar's rules. Only these have children.
    #[default]
    Named,
    /// A keyword or an operator.
    Token,
    Comment,
    /// A node that is left out of the tree.
    Punctuation,
}

/// What a kind of node means, whatever its language.
#[derive(Clone, Copy, PartialEq)]
pub enum NodeCategory {
    /// A condition, a loop, or another place where control may take a second path.
    Branch,
    /// A decorator, an attribute or an annotation.
    Annotation,
    Other,
}

impl KindTable {
    pub fn new(language: tree_sitter::Language) -> Self {
        let mut kinds = Vec::new();
        for id in 0..language.node_kind_count() as u16 {
            let name = language.node_kind_for_id(id).unwrap_or_default();
            let role = if language.node_kind_is_named(id) {
                role_of_named_node(name)
            } else {
                role_of_token(name)
            };
            kinds.push(Kind::new(name, role));
        }
        kinds.push(Kind::new("ERROR", NodeRole::Named));

        let field_names: Vec<Box<str>> = (0..=language.field_count() as u16)
            .map(|id| language.field_name_for_id(id).unwrap_or_default().into())
            .collect();
        let field_ids = field_names.iter().cloned().zip(0..).collect();
        let kind_ids = ids_by_name(&kinds);
        Self { language, kinds, field_names, kind_ids, field_ids }
    }

    #[inline]
    pub fn kind(&self, id: u16) -> &Kind {
        &self.kinds[usize::from(id)]
    }

    /// The id that stands for tree-sitter's error nodes, whose own ids are above all others.
    pub fn error_kind_id(&self) -> u16 {
        self.kinds.len() as u16 - 1
    }
}

impl Kind {
    fn new(name: &str, role: NodeRole) -> Self {
        Self { name: name.into(), role, category: category_of(name, role) }
    }
}

fn role_of_named_node(name: &str) -> NodeRole {
    if name.ends_with("comment") || OTHER_COMMENTS.contains(&name) {
        NodeRole::Comment
    } else if name == "line_continuation" {
        NodeRole::Punctuation
    } else {
        NodeRole::Named
    }
}

fn role_of_token(name: &str) -> NodeRole {
    if PUNCTUATION.contains(&name) { NodeRole::Punctuation } else { NodeRole::Token }
}

fn category_of(name: &str, role: NodeRole) -> NodeCategory {
    match role {
        NodeRole::Token if is_among(name, BRANCH_TOKENS) => NodeCategory::Branch,
        NodeRole::Named if BRANCH_NODES.contains(&name) => NodeCategory::Branch,
        NodeRole::Named if ANNOTATION_NODES.contains(&name) => NodeCategory::Annotation,
        _ => NodeCategory::Other,
    }
}

fn ids_by_name(kinds: &[Kind]) -> FxHashMap<Box<[u8]>, u16> {
    let with_ids = || kinds.iter().zip(0..);
    let tokens = with_ids().filter(|(kind, _)| kind.role == NodeRole::Token);
    let others = with_ids().filter(|(kind, _)| kind.role != NodeRole::Token);
    // A later entry replaces an earlier one of the same name, so the tokens go first.
    tokens.chain(others).map(|(kind, id)| (kind.name.as_bytes().into(), id)).collect()
}
