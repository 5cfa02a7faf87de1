//! Telling that a file has not changed, without reading it.
//!
//! A stamp is a hash of a file's size, times and inode.

use std::fs::Metadata;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use xxhash_rust::xxh3::xxh3_64;

/// The stamp of a file that was written so recently that another write could leave its times the
/// same. It never counts as unchanged, so the next scan reads the file again.
pub const UNTRUSTED: i64 = 0;

/// Longer than any kernel's clock tick.
const FINE_TICK: Duration = Duration::from_millis(25);
/// Longer than FAT's tick of two seconds. It applies where times have no fraction.
const COARSE_TICK: Duration = Duration::from_millis(2100);

/// What a stamp is made of. The times count from the Unix epoch.
struct FileStatus {
    size: u64,
    modified: Duration,
    /// The change time catches tools that put the old modification time back.
    changed: Duration,
    inode: u64,
}

impl FileStatus {
    #[cfg(unix)]
    fn of(metadata: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        Self {
            size: metadata.len(),
            modified: unix_time(metadata.mtime(), metadata.mtime_nsec()),
            changed: unix_time(metadata.ctime(), metadata.ctime_nsec()),
            inode: metadata.ino(),
        }
    }

    #[cfg(not(unix))]
    fn of(metadata: &Metadata) -> Self {
        let modified = metadata.modified().map_or(Duration::ZERO, since_epoch);
        Self { size: metadata.len(), modified, changed: modified, inode: 0 }
    }
}

/// A time by which to tell whether a file has changed since. The default is before any change.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileTime {
    /// They count from the Unix epoch.
    pub nanos: u128,
}

impl FileTime {
    pub fn now() -> Self {
        Self { nanos: since_epoch(SystemTime::now()).as_nanos() }
    }

    /// When whatever is at `path` last changed, if anything is there.
    pub fn of_last_change(path: &Path) -> Option<Self> {
        Some(Self::of_status(FileStatus::of(&path.symlink_metadata().ok()?)))
    }

    /// Where times have no fraction, this is the latest time that the change can have had.
    fn of_status(FileStatus { changed, .. }: FileStatus) -> Self {
        let margin = if changed.subsec_nanos() == 0 { COARSE_TICK } else { Duration::ZERO };
        Self { nanos: changed.saturating_add(margin).as_nanos() }
    }
}

/// The moment at which one scan of the tree began.
#[derive(Clone, Copy)]
pub struct Clock {
    started: Duration,
}

impl Clock {
    pub fn now() -> Self {
        Self { started: since_epoch(SystemTime::now()) }
    }

    /// The stamp of whatever is at `path`, if anything is. A link is stamped itself, not followed.
    pub fn stamp_of(self, path: &Path) -> Option<i64> {
        let metadata = path.symlink_metadata().ok()?;
        Some(self.stamp(&metadata))
    }

    pub fn stamp(self, metadata: &Metadata) -> i64 {
        self.stamp_of_status(FileStatus::of(metadata))
    }

    fn stamp_of_status(self, status: FileStatus) -> i64 {
        let FileStatus { size, modified, changed, inode } = status;
        let tick = if changed.subsec_nanos() == 0 { COARSE_TICK } else { FINE_TICK };
        if changed.saturating_add(tick) >= self.started {
            return UNTRUSTED;
        }
        let fields = [size, modified.as_nanos() as u64, changed.as_nanos() as u64, inode];
        trusted_stamp(xxh3_64(fields.map(u64::to_le_bytes).as_flattened()))
    }

    pub fn is_unchanged(self, path: &Path, stamp: i64) -> bool {
        stamp != UNTRUSTED && self.stamp_of(path) == Some(stamp)
    }
}

/// Turns a hash into a stamp that cannot be mistaken for [`UNTRUSTED`].
pub(super) fn trusted_stamp(hash: u64) -> i64 {
    hash as i64 | 1
}

/// Checks the stamps of many files, which mostly come folder by folder.
pub struct Stamper<'s> {
    clock: Clock,
    root: &'s Path,
    /// The last folder is kept open, so that the system need not walk each whole path again.
    #[cfg(unix)]
    open_folder: Option<(&'s str, rustix::fd::OwnedFd)>,
}

impl<'s> Stamper<'s> {
    pub fn new(clock: Clock, root: &'s Path) -> Self {
        Self {
            clock,
            root,
            #[cfg(unix)]
            open_folder: None,
        }
    }

    /// Whether the file at `path`, which is relative to the root, still has this stamp.
    pub fn is_unchanged(&mut self, path: &'s str, stamp: i64) -> bool {
        stamp != UNTRUSTED && self.stamp_of(path) == Some(stamp)
    }

    /// When the file at `path` last changed, unless it is gone.
    pub fn last_change(&mut self, path: &'s str) -> Option<FileTime> {
        self.status_of(path).map(FileTime::of_status)
    }

    fn stamp_of(&mut self, path: &'s str) -> Option<i64> {
        Some(self.clock.stamp_of_status(self.status_of(path)?))
    }

    #[cfg(unix)]
    #[allow(clippy::unnecessary_cast, reason = "the fields' types differ between systems")]
    fn status_of(&mut self, path: &'s str) -> Option<FileStatus> {
        use rustix::fs::{AtFlags, Mode, OFlags, open, statat};
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let handle = match self.open_folder.take() {
            Some((open_folder, handle)) if open_folder == folder => handle,
            _ => {
                let flags = OFlags::DIRECTORY | OFlags::CLOEXEC;
                open(self.root.join(folder), flags, Mode::empty()).ok()?
            }
        };
        let (_, handle) = self.open_folder.insert((folder, handle));
        let stat = statat(&*handle, name, AtFlags::SYMLINK_NOFOLLOW).ok()?;
        Some(FileStatus {
            size: stat.st_size as u64,
            modified: unix_time(stat.st_mtime as i64, stat.st_mtime_nsec as i64),
            changed: unix_time(stat.st_ctime as i64, stat.st_ctime_nsec as i64),
            inode: stat.st_ino as u64,
        })
    }

    #[cfg(not(unix))]
    fn status_of(&mut self, path: &str) -> Option<FileStatus> {
        Some(FileStatus::of(&self.root.join(path).symlink_metadata().ok()?))
    }
}

/// A time before the epoch counts as the epoch itself.
#[cfg(unix)]
fn unix_time(seconds: i64, nanoseconds: i64) -> Duration {
    match u64::try_from(seconds) {
        Ok(seconds) => Duration::new(seconds, nanoseconds as u32),
        Err(_) => Duration::ZERO,
    }
}

fn since_epoch(time: SystemTime) -> Duration {
    time.duration_since(UNIX_EPOCH).unwrap_or(Duration::ZERO)
}
