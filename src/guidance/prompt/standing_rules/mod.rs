//! Noticing the standing rules that a user states in a prompt, in English.
//!
//! A standing rule tells the agent how to work, beyond the task at hand. Words such as "never" do
//! not decide that. The mood of a clause does, with who it speaks of and for how long it holds.
//!
//! | Modules | Job |
//! |---|---|
//! | `phrases`, `lexicon` | Matching words, and the classes of words |
//! | `tokens`, `prose` | The user's own words, without pasted code, logs and quotations |
//! | `sentence`, `predicate` | The clauses of a sentence, and the parts of a clause |
//! | `strength`, `labels`, `reach`, `roles` | What a clause means for the clauses around it |
//! | `instructions`, `statements`, `norms`, `judgement` | Whether a clause is a rule |
//! | `rule`, `detect` | The rules of a whole prompt |

mod detect;
mod instructions;
mod judgement;
mod labels;
mod lexicon;
mod norms;
mod phrases;
mod predicate;
mod prose;
mod reach;
mod roles;
mod rule;
mod sentence;
mod statements;
mod strength;
mod tokens;

pub use detect::find;
pub use rule::StatedRule;
