//! Answering a host's hook. Whatever goes wrong, the agent must go on, and soon.

mod background;
mod checkouts;
pub mod payload;
pub mod respond;
mod sender;
mod shell;
mod tool_use;

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use super::usage::{Timer, Via};
use crate::commands::interactive::HookArgs;
use crate::error::{Error, Kind, Result};
use crate::guidance::HookCall;
use crate::repo::{Content, root};
use crate::text::printable;
use checkouts::Checkout;
use payload::Payload;

/// This is well within the ten seconds that hosts are told to allow.
const DEADLINE: Duration = Duration::from_secs(3);
/// The input includes a tool's whole output.
const MAX_INPUT_BYTES: u64 = 32 << 20;

/// Returns what to print. At the deadline the work is abandoned, which is safe since it writes only
/// in transactions.
pub fn answer(folder: PathBuf, args: HookArgs) -> Result<String> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(answer_without_deadline(&folder, &args)));
    receiver.recv_timeout(DEADLINE).map_err(|_| {
        Error::new(Kind::Limit, "the hook gave no answer in time")
            .with_hint("`loom doctor` may say why")
    })?
}

fn answer_without_deadline(folder: &Path, args: &HookArgs) -> Result<String> {
    let timer = Timer::start(Via::Hook);
    let input = read_input().map_err(|cause| Error::io("read the hook's input", cause))?;
    let json = input.text().ok().and_then(|text| serde_json::from_str(&text).ok());
    let payload = json.and_then(|json| Payload::new(&args.event, args.host.as_deref(), json));
    let payload = payload.ok_or_else(|| {
        Error::new(Kind::Usage, "a hook needs a known event, and a JSON object on standard input")
            .with_hint("see `loom hook --help`")
    })?;
    let Some(mut call) = payload.call() else { return Ok(String::new()) };
    let folder = root::existing_folder(&folder.join(payload.folder().unwrap_or("")))?;
    call.event.resolve_paths(&folder);

    let mut checkouts = checkouts::find(&folder, &payload.roots(), &mut call)?;
    let mut text = String::new();
    let mut first_error = None;
    for checkout in &mut checkouts {
        match respond_in(checkout, &call) {
            Ok(response) => text += &response,
            // What is wrong with one checkout must not silence the others.
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    if let Some(error) = first_error
        && text.is_empty()
    {
        return Err(error);
    }
    if let Some(checkout) = checkouts.first() {
        timer.record(&checkout.workspace, payload.event.into(), text.len(), None);
    }
    Ok(payload.reply(&text))
}

fn respond_in(checkout: &mut Checkout, call: &HookCall) -> Result<String> {
    let response = respond::respond(&mut checkout.workspace, call)?;
    let repo = checkout.workspace.repo();
    if response.needs_indexing {
        // The agent gets its answer even if no process can be started.
        let _ = background::start_index(repo);
    }
    if checkout.is_current || response.text.is_empty() {
        return Ok(response.text);
    }
    let root = repo.root.to_string_lossy();
    Ok(format!("loom: what follows is about {}\n{}", printable(&root), response.text))
}

fn read_input() -> io::Result<Content> {
    let mut input = Vec::new();
    io::stdin().take(MAX_INPUT_BYTES).read_to_end(&mut input)?;
    // A host that cannot write all of its input may take that for a failure.
    io::copy(&mut io::stdin(), &mut io::sink())?;
    Ok(Content::from(input))
}
