//! Memories that come from what the team has written in the repository: rule files, decision
//! records and marked comments.
//!
//! The file is the only store of such a memory. The journal says just which paths to follow, and
//! each worktree derives the memories from its own files, so an edit or a switch of branch adds
//! nothing to it. A memory's id is a hash of its title, so a patch that forgets it holds wherever
//! and whenever that text turns up.
//!
//! | Modules | Job |
//! |---|---|
//! | `passage`, `document`, `wording` | What a file says |
//! | `rule_files`, `decisions`, `comments` | Finding the passages in each kind of file |
//! | `names` | The code that a passage names |
//! | `selection`, `reading`, `memories`, `follow` | Keeping the memories equal to the files |
//! | `subscribe`, `missing_code`, `places` | What the commands and the hooks do |

mod comments;
mod decisions;
mod document;
mod follow;
mod memories;
pub mod missing_code;
mod names;
mod passage;
pub mod places;
mod reading;
mod rule_files;
mod selection;
pub mod subscribe;
mod wording;
