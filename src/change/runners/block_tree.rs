//! The tests of one file that are blocks, and the suites around them.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use crate::error::Result;
use crate::index::Index;
use crate::store::{named_params, query};

/// A test or a suite.
#[derive(Deserialize)]
pub struct Block {
    id: i64,
    /// The block around it.
    parent_id: Option<i64>,
    pub title: String,
    /// Its title after those of the blocks around it, as a candidate is named.
    pub full_title: String,
    pub line: u32,
    pub is_suite: bool,
    pub has_computed_title: bool,
}

pub struct BlockTree {
    pub path: String,
    /// Each comes after the block around it.
    blocks: Vec<Block>,
    positions_by_id: FxHashMap<i64, usize>,
    full_titles: FxHashSet<String>,
}

impl BlockTree {
    pub fn read(index: Index, path: &str) -> Result<Self> {
        let blocks: Vec<Block> =
            index.store.rows(query!("test_selection/blocks"), named_params! {":path": path})?;
        let positions_by_id =
            blocks.iter().enumerate().map(|(position, block)| (block.id, position)).collect();
        let full_titles = blocks.iter().map(|block| block.full_title.clone()).collect();
        Ok(Self { path: path.to_owned(), blocks, positions_by_id, full_titles })
    }

    pub fn has(&self, full_title: &str) -> bool {
        self.full_titles.contains(full_title)
    }

    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    pub fn parent(&self, block: &Block) -> Option<&Block> {
        Some(&self.blocks[*self.positions_by_id.get(&block.parent_id?)?])
    }

    /// A block and those around it, innermost first.
    pub fn lineage<'a>(&'a self, block: &'a Block) -> impl Iterator<Item = &'a Block> {
        std::iter::successors(Some(block), |block| self.parent(block))
    }

    /// The fewest blocks that hold the tests with these full titles and no others, or `None` if
    /// that is the whole file. A whole suite is better than its tests, since it also runs those
    /// that a helper declares in it.
    pub fn cover(&self, full_titles: &FxHashSet<&str>) -> Option<Vec<&Block>> {
        // A subtest runs only as a part of its outermost test.
        let mut selected_ids = FxHashSet::default();
        for block in &self.blocks {
            if full_titles.contains(block.full_title.as_str()) {
                let tests_around = self.lineage(block).filter(|outer| !outer.is_suite);
                selected_ids.insert(tests_around.last().unwrap_or(block).id);
            }
        }
        let parent_ids: FxHashSet<i64> =
            self.blocks.iter().filter_map(|block| block.parent_id).collect();
        let mut incomplete_ids = FxHashSet::default();
        for block in self.blocks.iter().filter(|block| !parent_ids.contains(&block.id)) {
            if !self.lineage(block).any(|outer| selected_ids.contains(&outer.id)) {
                incomplete_ids.extend(self.lineage(block).map(|outer| outer.id));
            }
        }
        if incomplete_ids.is_empty() {
            return None;
        }
        let is_outermost_complete = |block: &&Block| {
            !incomplete_ids.contains(&block.id)
                && self.parent(block).is_none_or(|parent| incomplete_ids.contains(&parent.id))
        };
        Some(self.blocks.iter().filter(is_outermost_complete).collect())
    }
}
