//! `loom show`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::framework::{Command, Output, Paging, Text, TextKind, WithNotices};
use crate::context::show::{self, Request, Views};
use crate::error::Result;
use crate::index::Index;

pub fn command() -> Command {
    Command::reading("show", run)
        .serves_memories()
        .example("loom show Cart.total open_cart")
        .example("loom show Cart --source")
        .example("loom show shop/cart.py app.py:6-10")
}

/// Describe a symbol, outline a file, or print a range of lines.
///
/// For a symbol, it shows the signature, how much the symbol is used, its nearest callers, callees
/// and tests, and the memories about it. If a name matches several definitions, --limit and
/// --offset choose which of them are shown. If you do not know the name yet, use `loom search`.
///
/// For a library's symbol, such as `httpx.Client.get`, it shows the signature and the documentation
/// of the installed version, and where the repository uses it. For a route, a template or another
/// name, it shows where that is declared and used.
#[derive(Deserialize, JsonSchema)]
struct ShowArgs {
    /// A symbol, a PATH, PATH:10-40, a library's symbol, or a name such as a route.
    subject: Vec<String>,
    /// Print the source, with line numbers, instead.
    source: bool,
    /// The maximum number of tokens.
    #[schemars(extend("default" = 4000))]
    budget: usize,
    #[serde(flatten)]
    paging: Paging<5>,
}

fn run(index: Index, args: ShowArgs) -> Result<WithNotices<Views>> {
    let request = Request {
        subjects: &args.subject,
        wants_source: args.source,
        budget: args.budget,
        offset: args.paging.offset,
        limit: args.paging.limit,
    };
    let mut views = show::run(index, &request)?;
    let notices = std::mem::take(&mut views.notices);
    Ok(views.with_notices(notices))
}

impl Output for Views {
    fn write(&self, text: &mut Text) {
        text.raw(&self.text);
    }

    fn text_kind(&self) -> TextKind {
        TextKind::Document
    }

    /// An agent would have read the same range of lines, not the whole file.
    fn alternative_bytes(&self) -> Option<usize> {
        self.source_bytes()
    }
}
