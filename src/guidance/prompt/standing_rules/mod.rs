//! Noticing the standing rules that a user states in a prompt, in English.
//!
//! A standing rule tells the agent how to work, beyond the task at hand. No one word decides that,
//! so each passage is scored by the cues that speak for a rule and against one.
//!
//! | Modules | Job |
//! |---|---|
//! | `phrases`, `lexicon` | Matching words, and the classes of words |
//! | `tokens`, `prose` | The user's own words, without pasted code, logs and quotations |
//! | `clause`, `passage` | What is scored: a sentence with its afterthoughts, and its clauses |
//! | `cues` | The cues and their weights |
//! | `rule`, `detect` | The rules of a whole prompt |

mod clause;
mod cues;
mod detect;
mod lexicon;
mod passage;
mod phrases;
mod prose;
mod rule;
mod tokens;

pub use detect::find;
pub use rule::StatedRule;
