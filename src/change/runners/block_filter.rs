//! How a runner is asked for only some of the blocks of a file.

use itertools::Itertools;

use super::block_tree::{Block, BlockTree};

/// A file with more selected blocks than this is run whole.
const MAX_BLOCKS_OF_FILE: usize = 100;

#[derive(Clone, Copy, PartialEq)]
pub enum BlockFilter {
    /// The option takes a pattern for a test's title after those of its suites.
    FullTitle { option: &'static str, separator: &'static str },
    /// The option takes a pattern for the title of a test or a suite by itself.
    OwnTitle { option: &'static str },
    /// `FILE:LINE` names a test or a suite.
    Line,
    /// `FILE:LINE` names a test, but no suite.
    LineOfTest,
}

/// What selects one block.
#[derive(PartialEq, Eq, Hash)]
pub struct BlockSelector {
    /// The pattern for the titles of its suites, which its neighbours share.
    prefix: String,
    /// The rest of the pattern, or the number of a line.
    pub own: String,
}

impl BlockSelector {
    fn without_prefix(own: String) -> Self {
        Self { prefix: String::new(), own }
    }
}

impl BlockFilter {
    /// One selector for each block, or `None` if some block cannot be selected.
    pub fn selectors(self, tree: &BlockTree, blocks: &[&Block]) -> Option<Vec<BlockSelector>> {
        if blocks.len() > MAX_BLOCKS_OF_FILE {
            return None;
        }
        blocks.iter().map(|block| self.selector(tree, block)).collect()
    }

    fn selector(self, tree: &BlockTree, block: &Block) -> Option<BlockSelector> {
        match self {
            Self::LineOfTest if block.is_suite => None,
            Self::Line | Self::LineOfTest => {
                Some(BlockSelector::without_prefix(block.line.to_string()))
            }
            Self::OwnTitle { .. } if block.has_computed_title => None,
            Self::OwnTitle { .. } => {
                Some(BlockSelector::without_prefix(format!("{}$", escape(&block.title))))
            }
            Self::FullTitle { separator, .. } => full_title_pattern(tree, block, separator),
        }
    }

    /// The option that takes the pattern of titles, if the runner selects by them.
    pub fn option(self) -> Option<&'static str> {
        match self {
            Self::FullTitle { option, .. } | Self::OwnTitle { option } => Some(option),
            Self::Line | Self::LineOfTest => None,
        }
    }

    /// Whether no pattern for the blocks of one file can match a test of the other.
    pub fn keeps_apart(self, tree: &BlockTree, other: &BlockTree) -> bool {
        let are_alike = |(a, b): (&String, &String)| a.starts_with(b) || b.starts_with(a);
        matches!(self, Self::FullTitle { .. })
            && !outer_titles(tree).iter().cartesian_product(&outer_titles(other)).any(are_alike)
    }
}

/// One pattern that matches whatever any of the selectors does.
pub fn joined_pattern(selectors: &[BlockSelector]) -> String {
    let mut alternatives = Vec::new();
    for (prefix, neighbours) in &selectors.iter().unique().chunk_by(|selector| &selector.prefix) {
        let ends = neighbours.map(|selector| &selector.own).collect_vec();
        if ends.len() == 1 || prefix.is_empty() {
            alternatives.extend(ends.iter().map(|end| format!("{prefix}{end}")));
        } else {
            alternatives.push(format!("{prefix}({})", ends.iter().join("|")));
        }
    }
    // Older versions of Vitest start each full title with a space.
    format!("^ ?({})", alternatives.join("|"))
}

fn full_title_pattern(tree: &BlockTree, block: &Block, separator: &str) -> Option<BlockSelector> {
    if tree.lineage(block).any(|outer| outer.has_computed_title) {
        return None;
    }
    let mut prefix = String::new();
    for suite in tree.lineage(block).skip(1) {
        prefix.insert_str(0, &(escape(&suite.title) + separator));
    }
    let ending = if block.is_suite {
        format!("{separator}{}", exclusions(tree, block))
    } else {
        "$".to_owned()
    };
    Some(BlockSelector { prefix, own: escape(&block.title) + &ending })
}

/// What keeps the pattern of a suite from matching its neighbours. Titles are joined by spaces, so
/// those under "Cart totals" also start with "Cart ".
fn exclusions(tree: &BlockTree, block: &Block) -> String {
    let prefix = format!("{} ", block.full_title);
    let mut exclusions = String::new();
    for other in tree.blocks() {
        let is_sibling = tree.parent(other).map(|parent| &parent.full_title)
            == tree.parent(block).map(|parent| &parent.full_title);
        if is_sibling
            && let Some(rest) = other.full_title.strip_prefix(&prefix)
            && !has_child_like(tree, block, rest)
        {
            exclusions += &format!("(?!{})", escape(rest));
        }
    }
    exclusions
}

/// Whether a test in a suite may have a title that starts with `start`.
fn has_child_like(tree: &BlockTree, suite: &Block, start: &str) -> bool {
    tree.blocks().iter().any(|child| {
        tree.parent(child).is_some_and(|parent| parent.full_title == suite.full_title)
            && (child.has_computed_title
                || child.title.starts_with(start)
                || start.starts_with(&child.title))
    })
}

/// The titles at the top level of a file. Jest compares titles without regard to case.
fn outer_titles(tree: &BlockTree) -> Vec<String> {
    let outer_blocks = tree.blocks().iter().filter(|block| tree.parent(block).is_none());
    outer_blocks.map(|block| block.title.to_lowercase()).collect()
}

/// A title as a regular expression of JavaScript.
fn escape(title: &str) -> String {
    let mut pattern = String::with_capacity(title.len());
    for character in title.chars() {
        if r"\^$.*+?()[]{}|".contains(character) {
            pattern.push('\\');
        }
        pattern.push(character);
    }
    pattern
}
