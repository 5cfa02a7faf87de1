//! The table `file_reads`: which keys the resolution of each file read.
//!
//! Files are grouped into blocks of 256 by their ids, and keys into 256 buckets by their first
//! byte. A row holds one bucket of one block. So an edit rewrites rows of only one block, and the
//! readers of a key are found in one row of each block.

use std::collections::BTreeMap;

use itertools::Itertools;
use rusqlite::{Connection, OptionalExtension, params};

use super::database::Store;
use crate::error::Result;
use crate::facts::Key;
use crate::resolve::FileId;

/// A block has this many files, and as many rows. The id of its first row is that of its first
/// file, and the others follow by bucket.
const BLOCK_SIZE: usize = 256;

/// One read: the file's offset in its block, and then the key without its first byte. The entries
/// of a row are sorted by that offset.
type Entry = [u8; 4];

fn block_start(file: FileId) -> u32 {
    file.0 - u32::from(offset_in_block(file))
}

fn offset_in_block(file: FileId) -> u8 {
    (file.0 % BLOCK_SIZE as u32) as u8
}

fn bucket_of(key: Key) -> u8 {
    key.0.to_be_bytes()[0]
}

fn encode(file: FileId, key: Key) -> Entry {
    let [_bucket, second, third, fourth] = key.0.to_be_bytes();
    [offset_in_block(file), second, third, fourth]
}

fn decode(block_start: u32, bucket: u8, entry: Entry) -> (FileId, Key) {
    let [offset, second, third, fourth] = entry;
    let key = Key(u32::from_be_bytes([bucket, second, third, fourth]));
    (FileId(block_start + u32::from(offset)), key)
}

fn entries_in(row: &[u8]) -> &[Entry] {
    row.as_chunks().0
}

impl Store {
    /// The files that read any of the `sorted_keys`, as of the last flush. A file is listed once
    /// for each such key.
    pub fn readers_of(&self, sorted_keys: &[Key]) -> Result<Vec<FileId>> {
        let sql = "SELECT coalesce(max(id), 0) FROM file_reads";
        let last_rowid: u32 = self.connection.query_row(sql, [], |row| row.get(0))?;
        let mut select =
            self.connection.prepare_cached("SELECT entries FROM file_reads WHERE id = ?")?;

        let mut readers = Vec::new();
        for bucket in sorted_keys.iter().map(|&key| bucket_of(key)).dedup() {
            for block_start in (0..=last_rowid).step_by(BLOCK_SIZE) {
                let row_id = block_start + u32::from(bucket);
                let row: Option<Vec<u8>> =
                    select.query_row([row_id], |row| row.get(0)).optional()?;
                let Some(row) = row else { continue };
                for &entry in entries_in(&row) {
                    let (file, key) = decode(block_start, bucket, entry);
                    if sorted_keys.binary_search(&key).is_ok() {
                        readers.push(file);
                    }
                }
            }
        }
        Ok(readers)
    }
}

/// What the files of an update read now. It is written at the commit, so that each block is
/// rewritten only once.
#[derive(Default)]
pub(super) struct PendingReads(BTreeMap<FileId, Vec<Key>>);

impl PendingReads {
    /// Replaces all the reads of a file.
    pub fn set(&mut self, file: FileId, sorted_keys: &[Key]) {
        self.0.insert(file, sorted_keys.to_vec());
    }

    pub fn write(self, connection: &Connection) -> Result<()> {
        let blocks = self.0.into_iter().chunk_by(|&(file, _)| block_start(file));
        for (block_start, files) in &blocks {
            rewrite_block(connection, block_start, files)?;
        }
        Ok(())
    }
}

/// Replaces the reads of some `files` of one block, and keeps those of its other files.
fn rewrite_block(
    connection: &Connection,
    block_start: u32,
    files: impl Iterator<Item = (FileId, Vec<Key>)>,
) -> Result<()> {
    let mut new_buckets = vec![Vec::new(); BLOCK_SIZE];
    let mut is_replaced = [false; BLOCK_SIZE];
    for (file, keys) in files {
        is_replaced[usize::from(offset_in_block(file))] = true;
        for key in keys {
            new_buckets[usize::from(bucket_of(key))].push(encode(file, key));
        }
    }

    let mut old_rows = rows_of_block(connection, block_start)?;
    let mut replace =
        connection.prepare_cached("INSERT OR REPLACE INTO file_reads VALUES (?, ?)")?;
    let offset_of = |entry: &Entry| usize::from(entry[0]);
    for (new_entries, row_id) in new_buckets.into_iter().zip(block_start..) {
        // A bucket that has never had an entry has no row.
        let old_row = old_rows.remove(&row_id).unwrap_or_default();
        let old_entries = entries_in(&old_row).iter().copied();
        let kept = old_entries.filter(|entry| !is_replaced[offset_of(entry)]);
        let entries: Vec<Entry> =
            kept.merge_by(new_entries, |old, new| offset_of(old) <= offset_of(new)).collect();
        if entries.as_flattened() != old_row {
            replace.execute(params![row_id, entries.as_flattened()])?;
        }
    }
    Ok(())
}

fn rows_of_block(connection: &Connection, block_start: u32) -> Result<BTreeMap<u32, Vec<u8>>> {
    let sql = "SELECT id, entries FROM file_reads WHERE id >= ?1 AND id < ?1 + ?2";
    let mut select = connection.prepare_cached(sql)?;
    let rows = select.query_map([block_start, BLOCK_SIZE as u32], |row| row.try_into())?;
    Ok(rows.collect::<rusqlite::Result<_>>()?)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Few values, at the edges of buckets and blocks, so that they meet often.
    const KEYS: &[u32] = &[0, 1, 0x00ff_ffff, 0x0100_0000, 0x0100_0001, 0x8012_3456, u32::MAX];
    const FILES: &[u32] = &[1, 2, 255, 256, 257, 1023];

    type Reads = BTreeMap<FileId, Vec<Key>>;

    fn sorted_keys() -> impl Strategy<Value = Vec<Key>> {
        let key = prop::sample::select(KEYS).prop_map(Key);
        prop::collection::btree_set(key, 0..4).prop_map(Vec::from_iter)
    }

    fn update() -> impl Strategy<Value = Reads> {
        let file = prop::sample::select(FILES).prop_map(FileId);
        prop::collection::btree_map(file, sorted_keys(), 0..5)
    }

    fn expected_readers(reads: &Reads, wanted: &[Key]) -> Vec<FileId> {
        let readers = reads.iter().filter(|(_, keys)| keys.iter().any(|key| wanted.contains(key)));
        readers.map(|(&file, _)| file).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 40,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_readers_of_keys_are_the_files_whose_last_reads_had_one(
            steps in prop::collection::vec((update(), sorted_keys()), 1..8),
        ) {
            let store = Store::scratch().unwrap();
            let mut all_reads = Reads::new();
            for (update, wanted) in steps {
                PendingReads(update.clone()).write(&store.connection).unwrap();
                all_reads.extend(update);

                let readers = store.readers_of(&wanted).unwrap();
                let readers = readers.into_iter().sorted().dedup().collect_vec();
                prop_assert_eq!(readers, expected_readers(&all_reads, &wanted));
            }
        }
    }
}
