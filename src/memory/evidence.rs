//! Storing raw text such as transcripts, searching it, and reading the spans that memories cite.

use serde::Serialize;

use super::ledger::{JournalScope, Ledger};
use super::record::{self, Evidence, Record, RecordKind, Span, invalid, provenance};
use super::search::{HitPage, MatchKind, Search, any_of};
use super::write::redaction_notice;
use crate::error::Result;
use crate::repo::Repo;
use crate::store::{named_params, query};
use crate::text::unspaced::normalize;
use crate::text::{clip, collapse_whitespace, secrets};

const MAX_HIT_LINE_BYTES: usize = 300;

pub struct NewEvidence<'a> {
    pub text: String,
    /// The file that the text is from, or `-` if there is none.
    pub file: &'a str,
    pub label: &'a str,
    pub session: &'a str,
}

#[derive(Serialize)]
pub struct StoredEvidence {
    pub id: String,
    /// Its length after redaction, which is what spans count in.
    pub characters: usize,
    #[serde(skip)]
    pub notices: Vec<String>,
}

/// A span of some evidence, with its text.
pub struct Quotation {
    pub span: Span,
    pub text: String,
}

/// The best line of some evidence. It has the fields of a memory's hit, so that both read alike.
#[derive(Serialize)]
pub struct EvidenceHit {
    pub id: String,
    /// The span of the line, as `--cite` takes it.
    #[serde(rename = "handle")]
    pub span: String,
    pub label: String,
    #[serde(rename = "title")]
    pub line: String,
    /// The label, after the mark of its provenance if it has one.
    pub marks: String,
    /// Evidence is not tied to code, so this is always null.
    code: (),
    #[serde(rename = "match")]
    pub match_kind: MatchKind,
}

/// How well a line matches. Having the whole text counts for more than any number of keywords.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct LineScore {
    has_whole_text: bool,
    num_keywords: usize,
}

struct ScoredLine<'a> {
    text: &'a str,
    /// The number of characters before it.
    start: usize,
    score: LineScore,
}

/// The text of a file that the user names, or of standard input for `-`.
pub fn read_file(repo: &Repo, file: &str) -> Result<String> {
    let content = repo.input(file, record::MAX_EVIDENCE_BYTES as u64)?;
    let text = content.text().map_err(|_| invalid(format!("{file} is not a text file")))?;
    Ok(text.into_owned())
}

impl Ledger<'_> {
    /// Stores evidence. The same text always gets the same id, and is stored only once.
    pub fn store_evidence(&self, new: NewEvidence) -> Result<StoredEvidence> {
        if new.text.trim().is_empty() {
            return Err(invalid("the evidence is empty"));
        }
        // A write redacts too, but cannot know that the text is that of a settings file.
        let text = secrets::redact_file(new.file, &new.text).into_owned();
        let was_redacted = text != new.text;
        let id = record::derived_id("evidence", &[&text]);
        if self.kind_of(&id)? == Some(RecordKind::Purged) {
            return Err(invalid(format!(
                "this text was purged as {id}, and cannot be stored again"
            ))
            .with_hint("store only the part that may be kept"));
        }
        let evidence = Evidence {
            id: id.clone(),
            at: record::now(),
            label: new.label.to_owned(),
            text,
            session: new.session.to_owned(),
            origin: None,
        };
        let mut written =
            self.write(JournalScope::Project, || Ok(vec![Record::Evidence(evidence)]))?;
        if was_redacted {
            written.notices.push(redaction_notice(1));
        }
        let characters = self.quote(&id)?.span.end;
        Ok(StoredEvidence { id, characters, notices: written.notices })
    }

    /// What `ID` or `ID:START-END` cites.
    pub fn quote(&self, citation: &str) -> Result<Quotation> {
        let (id, range) = split_citation(citation);
        let Record::Evidence(evidence) = self.find(id)? else {
            return Err(invalid(format!("{id} is not evidence"))
                .with_hint("store some with `loom memory evidence`"));
        };
        let length = evidence.text.chars().count();
        let range = range.map_or(Some((0, length)), parse_range);
        let Some((start, end)) = range.filter(|&(start, end)| start < end && end <= length) else {
            return Err(invalid(format!("{citation} is not a span of that evidence"))
                .with_hint(format!("write {id}:START-END, within its {length} characters")));
        };
        let text = evidence.text.chars().skip(start).take(end - start).collect();
        Ok(Quotation { span: Span { evidence: evidence.id, start, end }, text })
    }

    /// The best line of each piece of evidence that matches.
    pub fn search_evidence(&self, search: &Search) -> Result<HitPage<EvidenceHit>> {
        let keywords = search.keywords()?;
        let needs_whole_text = search.is_literal || keywords.is_empty();
        let candidates = if needs_whole_text {
            let sql = "SELECT json FROM record WHERE kind = 'evidence' ORDER BY seq DESC";
            self.query_records(sql, [])?
        } else {
            let parameters = named_params! {":pattern": any_of(&keywords, "")};
            self.query_records(query!("memory/search_evidence"), parameters)?
        };
        let whole_text = normalize(search.text.trim()).to_lowercase();
        let mut hits = Vec::new();
        for record in &candidates {
            if let Record::Evidence(evidence) = record
                && let Some(line) = best_line(&evidence.text, &whole_text, &keywords)
                && (line.score.has_whole_text || !needs_whole_text)
            {
                hits.push(EvidenceHit::new(evidence, &line));
            }
        }
        Ok(search.page_of(hits))
    }
}

impl EvidenceHit {
    fn new(evidence: &Evidence, line: &ScoredLine) -> Self {
        let end = line.start + line.text.chars().count();
        let span = Span { evidence: evidence.id.clone(), start: line.start, end };
        let marks = match provenance::mark(evidence.origin) {
            Some(mark) => format!("{mark}, {}", evidence.label),
            None => evidence.label.clone(),
        };
        Self {
            id: evidence.id.clone(),
            span: span.to_string(),
            label: evidence.label.clone(),
            line: clip(&collapse_whitespace(line.text), MAX_HIT_LINE_BYTES),
            marks,
            code: (),
            match_kind: if line.score.has_whole_text { MatchKind::Exact } else { MatchKind::Fuzzy },
        }
    }
}

/// Splits `ID:START-END` into the id and the range, which may be absent.
pub(super) fn split_citation(citation: &str) -> (&str, Option<&str>) {
    match citation.split_once(':') {
        Some((id, range)) => (id, Some(range)),
        None => (citation, None),
    }
}

fn parse_range(range: &str) -> Option<(usize, usize)> {
    let (start, end) = range.split_once('-')?;
    Some((start.parse().ok()?, end.parse().ok()?))
}

/// The first of the lines that match best. `whole_text` and the keywords are in lower case.
fn best_line<'a>(text: &'a str, whole_text: &str, keywords: &[String]) -> Option<ScoredLine<'a>> {
    let mut best: Option<ScoredLine> = None;
    let mut start = 0;
    for line in text.split('\n') {
        let lowercase = normalize(line).to_lowercase();
        let score = LineScore {
            has_whole_text: lowercase.contains(whole_text),
            num_keywords: keywords.iter().filter(|keyword| lowercase.contains(*keyword)).count(),
        };
        if best.as_ref().is_none_or(|best| score > best.score) {
            best = Some(ScoredLine { text: line, start, score });
        }
        start += line.chars().count() + 1;
    }
    best
}
