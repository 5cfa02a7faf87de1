//! Telling that a file has not changed without reading it.

use std::fs::Metadata;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use xxhash_rust::xxh3::xxh3_64;

/// The stamp of something so recently written that another write could leave its times the same.
/// It equals no later stamp, so the next look reads it again.
pub const UNTRUSTED: i64 = 0;

/// Above any kernel's clock tick, and above FAT's two seconds where times have no fraction.
const FINE_TICK: Duration = Duration::from_millis(25);
const COARSE_TICK: Duration = Duration::from_millis(2100);

/// The moment at which one look at the tree began.
#[derive(Clone, Copy)]
pub struct Clock(Duration);

impl Clock {
    pub fn now() -> Self {
        Self(since_epoch(SystemTime::now()))
    }

    /// `None` if nothing is at `path`. A link is stamped itself, not followed.
    pub fn stamp_of(self, path: &Path) -> Option<i64> {
        path.symlink_metadata().ok().map(|metadata| self.stamp(&metadata))
    }

    pub fn stamp(self, metadata: &Metadata) -> i64 {
        let modified = metadata.modified().map(since_epoch).unwrap_or_default();
        let (changed, inode) = change_and_inode(metadata, modified);
        let tick = if changed.subsec_nanos() == 0 { COARSE_TICK } else { FINE_TICK };
        if changed.saturating_add(tick) >= self.0 {
            return UNTRUSTED;
        }
        let fields = [metadata.len(), modified.as_nanos() as u64, changed.as_nanos() as u64, inode];
        xxh3_64(fields.map(u64::to_le_bytes).as_flattened()) as i64 | 1
    }

    pub fn is_unchanged(self, path: &Path, stamp: i64) -> bool {
        stamp != UNTRUSTED && self.stamp_of(path) == Some(stamp)
    }
}

fn since_epoch(time: SystemTime) -> Duration {
    time.duration_since(UNIX_EPOCH).unwrap_or_default()
}

/// The change time catches tools that put the old modification time back.
#[cfg(unix)]
fn change_and_inode(metadata: &Metadata, _modified: Duration) -> (Duration, u64) {
    use std::os::unix::fs::MetadataExt;
    (Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32), metadata.ino())
}

#[cfg(not(unix))]
fn change_and_inode(_metadata: &Metadata, modified: Duration) -> (Duration, u64) {
    (modified, 0)
}
