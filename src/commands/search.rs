//! `loom search`.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

use super::framework::{
    Command, Effect, HistoryNeed, Output, Page, Paging, Row, Text, WithNotices,
};
use super::shared::{FilterArgs, HybridArgs};
use crate::context::search::{self, HitRow, Request, Strategy};
use crate::error::Result;
use crate::facts::SymbolKind;
use crate::index::Index;
use crate::index::symbols::Symbol;

pub fn command() -> Command {
    Command::writing("search", run)
        .effect(Effect::Reads)
        .needs_history(HistoryNeed::Recent)
        .example("loom search 'what does a cart cost'")
        .example("loom search total --kind method --path shop")
}

/// Find the symbols and doc sections that best match a question, a name or a traceback.
///
/// Tests, examples, documents, and generated and vendored code rank lower, unless the query names
/// them. To list every line that has some exact text, use `loom grep`.
#[derive(Deserialize, JsonSchema)]
struct SearchArgs {
    /// What to search for. Quotes and operators have no special meaning.
    text: String,
    /// Only symbols of this kind.
    #[serde(default)]
    #[schemars(schema_with = "list_of_kinds")]
    kind: Vec<String>,
    #[serde(flatten)]
    filter: FilterArgs,
    /// Show what contributed to each score.
    explain: bool,
    #[serde(flatten)]
    hybrid: HybridArgs,
    /// Ask the chat model for more to search with: its guess at the code (hyde), or related words
    /// (expand).
    strategy: Option<Strategy>,
    #[serde(flatten)]
    paging: Paging<10>,
}

fn list_of_kinds(_: &mut SchemaGenerator) -> Schema {
    let mut kinds: Vec<&str> = SymbolKind::ALL
        .iter()
        .filter(|kind| !kind.is_test_block())
        .map(|kind| kind.as_str())
        .collect();
    kinds.push(Symbol::FILE_KIND);
    json_schema!({ "type": "array", "items": { "type": "string", "enum": kinds } })
}

fn run(index: Index, args: SearchArgs) -> Result<WithNotices<Page<HitRow>>> {
    let mut notices = Vec::new();
    let filter = args.filter.resolve(index)?;
    let text = match args.strategy {
        Some(strategy) => search::expand_query(index, &args.text, strategy, &mut notices),
        None => args.text,
    };
    // Embedding writes to the database, so it comes before the snapshot.
    let near = args.hybrid.with_embeddings(index, &mut notices, |embeddings| {
        embeddings.nearest_symbols(&text, &filter)
    });
    let _snapshot = index.store.snapshot()?;
    let request = Request { text: &text, kinds: args.kind, filter, near: near.unwrap_or_default() };
    let hits = args.paging.page(search::run(index, &request)?.hits);

    let to_row = if args.explain { HitRow::explained } else { HitRow::new };
    let rows = hits.rows.iter().map(|hit| to_row(index, hit)).collect::<Result<_>>()?;
    Ok(Page { rows, total: hits.total, offset: hits.offset }.with_notices(notices))
}

impl Row for HitRow {
    const WHEN_EMPTY: Option<&str> = Some("nothing matches");

    fn write(&self, text: &mut Text) {
        text.line(format!("{}:{} {} {}", self.path, self.line, self.kind, self.qualified_name));
        text.indented(1, |text| {
            text.line(format!("{} {}", self.match_line, self.source));
            if let Some(signals) = &self.signals {
                // The debug format keeps the `.0` of a whole number, as JSON does.
                text.line(format!("{:?} {signals}", self.score));
            }
        });
    }
}
