//! The places that a rename may have to change, and leaves alone.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::edits::{FileEdits, Renaming};
use super::links::LinkedPlaces;
use super::refusals::outside_base;
use super::sources::{Source, Word};
use super::survey::Found;
use crate::facts::{Marks, Position, SymbolKind};
use crate::index::Index;
use crate::lang::{FileClass, Region, Spans, classify};
use crate::resolve::{Occurrence, Outside, Role, Shape, Side};
use crate::text::body::Lines;
use crate::text::paths::file_name;
use crate::text::{clip, whole_words};

const MAX_SOURCE_BYTES: usize = 160;
/// The kinds of symbol that a language may look for in a file of their name.
const FILE_NAMING_KINDS: [SymbolKind; 5] = [
    SymbolKind::Class,
    SymbolKind::Interface,
    SymbolKind::Enum,
    SymbolKind::Trait,
    SymbolKind::Module,
];

#[derive(Serialize)]
pub struct Unproved {
    pub reason: Reason,
    pub path: String,
    /// A file that could not be read has no line, column or source.
    pub line: Option<u32>,
    pub column: Option<u32>,
    pub source: Option<String>,
}

/// Why a place may need a change. Those that are likeliest to break something come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    #[strum(to_string = "the file is named after it")]
    FileName,
    #[strum(to_string = "it may override something that loom cannot see")]
    UnseenBase,
    #[strum(to_string = "a framework finds it from here, by a convention")]
    Convention,
    #[strum(to_string = "a framework may find it by its name")]
    Annotated,
    #[strum(to_string = "a use that may also mean a library's member")]
    SharedUse,
    #[strum(to_string = "a possible use")]
    PossibleUse,
    #[strum(to_string = "code that loom does not resolve")]
    UnresolvedCode,
    #[strum(to_string = "a definition that may stand in for it")]
    Variant,
    #[strum(to_string = "a member of a type that may match by its shape")]
    SameShape,
    #[strum(to_string = "the file could not be read")]
    Unread,
    #[strum(to_string = "a template")]
    Template,
    #[strum(to_string = "a string")]
    String,
    #[strum(to_string = "another kind of file")]
    OtherFile,
    #[strum(to_string = "the same text")]
    SameText,
    #[strum(to_string = "a comment")]
    Comment,
}

impl Unproved {
    pub fn unread(path: String) -> Self {
        Self { reason: Reason::Unread, path, line: None, column: None, source: None }
    }

    pub fn on_line(reason: Reason, path: &str, line: u32, lines: &Lines) -> Self {
        let source = Some(clip(lines.span(line, line).trim(), MAX_SOURCE_BYTES));
        Self { reason, path: path.to_owned(), line: Some(line), column: None, source }
    }
}

/// The lines from which a framework finds the symbol, unless they are edited or `listed` already.
pub fn implied_links(
    index: Index,
    links: &LinkedPlaces,
    edits: &FxHashMap<&str, FileEdits>,
    listed: &[Unproved],
) -> Vec<Unproved> {
    let listed: FxHashSet<_> = listed.iter().map(|place| (&place.path, place.line)).collect();
    let mut unproved = Vec::new();
    for (path, line) in &links.implied {
        let mut edited = edits.get(path.as_str()).into_iter().flat_map(|it| &it.old_positions);
        if !listed.contains(&(path, Some(*line))) && !edited.any(|at| at.line == *line) {
            let text = index.repo.text_of(path).unwrap_or_default();
            unproved.push(Unproved::on_line(Reason::Convention, path, *line, &Lines::new(&text)));
        }
    }
    unproved
}

/// Judges the words of each file.
pub struct Judge<'r> {
    renaming: Renaming<'r>,
    /// The shapes of the types that declare the renamed member.
    shapes: Vec<&'r Shape>,
    /// Whether the symbol is a member of a type.
    is_member: bool,
    /// Whether some class inherits it beside a base that loom cannot see.
    is_mixed_with_unseen_base: bool,
    /// The places of the definitions that may stand in for the symbol.
    variants: FxHashSet<(String, Position)>,
}

impl<'r> Judge<'r> {
    pub fn new(renaming: Renaming<'r>, variants: FxHashSet<(String, Position)>) -> Self {
        let family = renaming.survey.members_of(renaming.family).map(|found| &found.occurrence);
        let members: Vec<_> = family
            .filter(|member| member.role == Role::Declaration && member.side == Side::Member)
            .collect();
        Self {
            renaming,
            shapes: members.iter().filter_map(|member| member.shape.as_ref()).collect(),
            is_member: !members.is_empty(),
            is_mixed_with_unseen_base: members
                .iter()
                .any(|member| member.position.is_none() && member.outside.is_some()),
            variants,
        }
    }

    pub fn unproved_in(&self, source: &Source, edits: Option<&FileEdits>) -> Vec<Unproved> {
        let spans = Spans::of(source.path(), source.unredacted_text());
        let lines = Lines::new(source.version.text.as_deref().unwrap_or_default());
        let mut unproved = Vec::new();
        for word in &source.words {
            let is_edited = edits
                .is_some_and(|edits| edits.old_positions.binary_search(&word.position).is_ok());
            let here = self.renaming.survey.at(source.path(), word.position);
            let reason = if is_edited {
                self.doubt_about_definition(source, word, &here)
            } else if self.is_linked_to_another(source, word, &lines) {
                None
            } else if here.is_empty() {
                self.doubt_about_text(source, word, &spans)
            } else {
                self.doubt_about_code(source, word, &here)
            };
            let Some(reason) = reason else { continue };
            let Position { line, column } = word.position;
            unproved.push(Unproved {
                reason,
                path: source.path().to_owned(),
                line: Some(line),
                column: Some(column),
                source: Some(clip(lines.span(line, line).trim(), MAX_SOURCE_BYTES)),
            });
        }
        unproved
    }

    /// Whether a framework takes the word for another symbol. Its line must have it only once.
    fn is_linked_to_another(&self, source: &Source, word: &Word, lines: &Lines) -> bool {
        let line = word.position.line;
        self.renaming.links.of_others.contains(&(source.path().to_owned(), line))
            && whole_words(lines.span(line, line), &self.renaming.subject.old_name).count() == 1
    }

    /// What may depend on the name of a definition that is renamed, though no code names it.
    fn doubt_about_definition(
        &self,
        source: &Source,
        word: &Word,
        here: &[&Found],
    ) -> Option<Reason> {
        let Renaming { subject, survey, family, .. } = self.renaming;
        let mut renamed = here.iter().filter(|found| found.family == family);
        if renamed.clone().any(|found| outside_base(survey, found).is_some()) {
            return Some(Reason::UnseenBase);
        }
        renamed.find(|found| found.occurrence.role == Role::Symbol)?;
        let mut on_line = source.extracted()?.outline.iter();
        let symbol = on_line.find(|symbol| {
            symbol.line == word.position.line
                && subject.rules.without_sigils(&symbol.name) == subject.old_name
        })?;
        let is_subject = source.path() == subject.symbol.path && symbol.line == subject.symbol.line;
        if is_subject && self.is_mixed_with_unseen_base {
            Some(Reason::UnseenBase)
        } else if FILE_NAMING_KINDS.contains(&symbol.kind) && self.is_file_named_after_it(source) {
            Some(Reason::FileName)
        } else if symbol.marks.intersects(Marks::DECORATED | Marks::FIXTURE) {
            Some(Reason::Annotated)
        } else {
            None
        }
    }

    fn is_file_named_after_it(&self, source: &Source) -> bool {
        let subject = self.renaming.subject;
        let stem = file_name(source.path()).split('.').next().unwrap_or_default();
        subject.rules.names_files_after_classes
            && stem.replace('_', "").eq_ignore_ascii_case(&subject.old_name)
    }

    /// Why a word that is no occurrence may still mean the symbol.
    fn doubt_about_text(&self, source: &Source, word: &Word, spans: &Spans) -> Option<Reason> {
        let region = spans.around(word.offset).map(|(_, region)| region);
        let language = match classify(source.path()) {
            FileClass::Source(language) => Some(language),
            _ => None,
        };
        // Another resolved language has names of its own, and can reach this one only by a string.
        let is_other_language = language.is_some_and(|language| {
            language.identifier_rules().is_some()
                && !language.dialect.is(self.renaming.subject.dialect)
        });
        match region {
            _ if is_in_imported_module(source, word) => None,
            Some(Region::String) => Some(Reason::String),
            _ if is_other_language => None,
            Some(Region::Comment) => Some(Reason::Comment),
            _ if spans.is_markup => Some(Reason::Template),
            _ if source.extracted().is_some() => Some(Reason::UnresolvedCode),
            _ => Some(Reason::OtherFile),
        }
    }

    /// Why occurrences that are not renamed may belong to the symbol after all.
    fn doubt_about_code(&self, source: &Source, word: &Word, here: &[&Found]) -> Option<Reason> {
        if here.iter().any(|found| found.family == self.renaming.family) {
            return Some(Reason::SharedUse);
        }
        if self.variants.contains(&(source.path().to_owned(), word.position)) {
            return Some(Reason::Variant);
        }
        let mut occurrences = here.iter().map(|found| &found.occurrence);
        let mut shapes = occurrences.clone().filter_map(|occurrence| occurrence.shape.as_ref());
        let may_match =
            shapes.any(|shape| self.shapes.iter().any(|renamed| renamed.may_match(shape)));
        if may_match && !is_key_of_known_type(here) {
            return Some(Reason::SameShape);
        }
        if occurrences.clone().any(|occurrence| self.may_mean_symbol(occurrence)) {
            return Some(Reason::PossibleUse);
        }
        // `@total`, `total` and `total=` often make one attribute together.
        let has_other_sigil = |occurrence: &Occurrence| {
            occurrence.side == Side::Member && occurrence.name != self.renaming.subject.symbol.name
        };
        if self.is_member && !word.is_kebab_case && occurrences.any(has_other_sigil) {
            return Some(Reason::Variant);
        }
        None
    }

    fn may_mean_symbol(&self, occurrence: &Occurrence) -> bool {
        match (occurrence.role, occurrence.side, occurrence.outside) {
            (Role::Use, Side::Member, Some(Outside::Unknown)) => true,
            // A member of an external value may be anything that was put into the value.
            (Role::Use, Side::Member, Some(Outside::External)) => self.is_member,
            (Role::Use, Side::Variable, Some(Outside::Unknown)) => !self.needs_receiver(),
            _ => false,
        }
    }

    /// Whether a bare name cannot mean the symbol.
    fn needs_receiver(&self) -> bool {
        let dialect = self.renaming.subject.dialect;
        self.is_member && !dialect.has_packages && !dialect.has_traits()
    }
}

/// Whether a word is a part of a module's path, which names a file and no symbol.
fn is_in_imported_module(source: &Source, word: &Word) -> bool {
    let Some((language, file)) = &source.version.parsed else { return false };
    let mut on_line = file.facts.imports.iter().filter(|import| import.line == word.position.line);
    language.dialect.has_closed_modules
        && on_line.any(|import| {
            let length = file.facts.names.text(import.module).chars().count() as u32;
            import
                .column
                .is_some_and(|start| (start..start + length).contains(&word.position.column))
        })
}

/// Whether a key of an object is the member of another type, which is judged in its own place.
fn is_key_of_known_type(here: &[&Found]) -> bool {
    let with_role = |role| {
        let occurrences = here.iter().map(|found| &found.occurrence);
        occurrences
            .filter(move |occurrence| occurrence.role == role && occurrence.side == Side::Member)
    };
    let declared: Vec<_> = with_role(Role::Declaration).flat_map(|key| &key.entities).collect();
    with_role(Role::Use).any(|key| {
        key.outside == Some(Outside::Library)
            || key.entities.iter().any(|entity| !declared.contains(&entity))
    })
}
