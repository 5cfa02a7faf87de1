//! How often each file has changed of late. It is read from git only for the commands that use it.

use crate::error::Result;
use crate::repo::Repo;
use crate::store::Store;

const RECENT_COMMITS: &str = "--max-count=300";
/// A commit that touches more is an import or a sweep, and says nothing of any one file.
const MOST_FILES: usize = 50;

pub fn refresh_churn(repo: &Repo, store: &Store) -> Result<()> {
    let head = repo.commit("HEAD").unwrap_or_default();
    if store.value::<String>("SELECT hash FROM churn_head", [])?.unwrap_or_default() == head {
        return Ok(());
    }
    let options = [
        "--no-merges",
        "--no-renames",
        "--no-show-signature",
        "--relative",
        "--name-only",
        "-z",
        "--format=%x01",
    ];
    // A history that cannot be read, as in a partial clone, only takes one signal away.
    let log =
        repo.git(&[&["log", RECENT_COMMITS], &options[..], &[&head, "--"]].concat()).unwrap_or_default();
    let writer = store.writer()?;
    writer.run("DELETE FROM churn", [])?;
    for commit in log.split('\u{1}') {
        let paths =
            commit.split('\0').map(|path| path.trim_start_matches('\n')).filter(|path| !path.is_empty());
        if paths.clone().count() <= MOST_FILES {
            for path in paths {
                writer.run(
                    "INSERT INTO churn VALUES (?, 1) ON CONFLICT DO UPDATE SET commits = commits + 1",
                    [path],
                )?;
            }
        }
    }
    writer.run("INSERT OR REPLACE INTO churn_head (rowid, hash) VALUES (1, ?)", [head])?;
    writer.commit()
}
