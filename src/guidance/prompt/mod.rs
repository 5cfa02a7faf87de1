//! What bears on the user's prompt: a memory that it corrects, a rule that it states, related
//! memories, and named code.

mod proposals;
mod standing_rules;

use super::section::section;
use super::session::{Message, Session};
use crate::context::prompts::{self, NamedSymbol};
use crate::error::Result;
use crate::index::{self, Progress, Scope};
use proposals::Proposals;

/// Memories and code are sought for only this much of a prompt.
const MAX_OPENING_BYTES: usize = 4000;

pub fn respond(session: &Session, prompt: &str) -> Result<String> {
    let opening = &prompt[..prompt.floor_char_boundary(MAX_OPENING_BYTES)];
    let symbols = named_symbols(session, opening)?;
    let proposals = Proposals::new(session, prompt, opening)?;
    let seen = session.seen_at_source()?;
    let mut memories =
        prompts::relevant_memories(session.index, opening, &symbols, session.id, &seen)?;
    memories.retain(|memory| !proposals.corrects(&memory.id));

    let memory_lines = session.take_unsent(
        memories.iter().map(|memory| Message { key: memory.handle.clone(), line: memory.line() }),
    )?;
    let symbol_lines = session.take_unsent(symbols.iter().map(describe_symbol))?;
    Ok(proposals.sections()
        + &section("memories that bear on this", &memory_lines)
        + &section("code that this names", &symbol_lines))
}

/// There is no time to update the whole index, so only the files of the symbols are updated.
fn named_symbols(session: &Session, prompt: &str) -> Result<Vec<NamedSymbol>> {
    let index = session.index;
    let symbols = prompts::named_symbols(index, prompt)?;
    if symbols.is_empty() {
        return Ok(symbols);
    }
    let paths: Vec<String> = symbols.iter().map(|symbol| symbol.path.clone()).collect();
    // While another process writes, lines that may be a little out of date are better than none.
    let _ = index::refresh(index.repo, index.store, Scope::Paths(&paths), &Progress::default())
        .and_then(|_| session.ledger.catch_up());
    prompts::named_symbols(index, prompt)
}

fn describe_symbol(symbol: &NamedSymbol) -> Message {
    let NamedSymbol { qualified_name: name, kind, path, line } = symbol;
    Message { key: format!("{path}::{name}"), line: format!("{name} is a {kind} at {path}:{line}") }
}
