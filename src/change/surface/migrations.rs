//! The migrations that a change adds, removes or edits.

use super::code_text::without_comments;
use super::report::{Concern, ConcernKind, Fact, FactKind, quoted};
use super::revision::Revision;
use crate::change::compare::Change;
use crate::change::files::{FileChange, FileStatus, outline_of};
use crate::index::FileVersion;
use crate::lang::{is_test, purpose};
use crate::text::counted;
use crate::text::paths::{child, extension_of, file_name, folder_of, stem_of};
use crate::text::pattern::{Pattern, pattern};

const EXTENSIONS: [&str; 11] =
    ["sql", "py", "rb", "js", "cjs", "mjs", "ts", "go", "php", "cs", "exs"];
/// The names of the files in a migration that is a folder.
const STEMS_IN_FOLDER: [&str; 2] = ["migration", "up"];
/// The functions that undo a migration. Editing one leaves no database behind.
const ROLLBACKS: [&str; 2] = ["down", "downgrade"];
/// With more edited migrations than this, one concern stands for all.
const MAX_SEPARATE_EDITS: usize = 3;

/// A word or an operator. Quotes, brackets and separators are a formatter's to choose.
static TOKEN: Pattern = pattern!(r#"\b[ub]["']|(?<token>\w+|[+*/<!-])"#);
/// A line that does nothing to a database: an import, or the head of a class or a function.
static SCAFFOLDING: Pattern = pattern!(
    r"^(?:from \S+ import|import|require|use|package)\b|^\s*(?:class|def|async def) ",
    r"|^\s*(?:public |export |async )+(?:class|function|up\b)|^\s*pass\s*$",
);
/// The type in `revision: str = "1a"`.
static VARIABLE_TYPE: Pattern = pattern!(r"^(\s*\w+): [^=]+ =");
static SCHEMA_STATEMENT: Pattern = pattern!(
    r"\b(?:(?:create|drop|rename|change)_table|(?:add|remove|rename|change)_",
    r"(?:column|index|reference))",
);

/// Whether a file is one step in the history of a database.
pub fn is_migration(path: &str) -> bool {
    let name = file_name(path);
    let is_step = name.contains(|character: char| character.is_ascii_digit())
        || STEMS_IN_FOLDER.contains(&stem_of(path))
        || file_name(folder_of(path)) == "versions";
    is_step
        && purpose::is_migration(path)
        && EXTENSIONS.contains(&extension_of(path))
        && !is_test(path)
        && !name.starts_with('_')
        && !name.contains(".down.")
        && !name.contains(".Designer.")
}

pub fn changed(change: &Change) -> impl Iterator<Item = &FileChange> {
    change.files.iter().filter(|file| is_migration(file.path()))
}

pub fn facts(change: &Change) -> Vec<Fact> {
    let mut facts = Vec::new();
    for file in changed(change) {
        let kind = match file.status() {
            FileStatus::Added => FactKind::MigrationAdded,
            FileStatus::Removed => FactKind::MigrationRemoved,
            FileStatus::Renamed | FileStatus::Modified => continue,
        };
        let path = file.path().to_owned();
        facts.push(Fact { kind, name: name_of(&path).to_owned(), detail: None, path, line: 1 });
    }
    facts
}

fn name_of(path: &str) -> &str {
    let stem = stem_of(path);
    if STEMS_IN_FOLDER.contains(&stem) { file_name(folder_of(path)) } else { stem }
}

/// The migrations that the base already had, and that now do something else.
pub fn edited(change: &Change) -> Vec<Concern> {
    let mut concerns = Vec::new();
    for file in changed(change) {
        if let Some(line) = first_edited_line(file) {
            let message = "This migration is not new, and a database that has run it will not run \
                           it again. Put the change in a new migration."
                .to_owned();
            let path = file.path().to_owned();
            concerns.push(Concern { kind: ConcernKind::EditedMigration, path, line, message });
        }
    }
    if concerns.len() > MAX_SEPARATE_EDITS {
        let others = concerns.split_off(1);
        let others = counted(others.len(), "other migration");
        concerns[0].message += &format!(" The same goes for {others}.");
    }
    concerns
}

fn first_edited_line(file: &FileChange) -> Option<u32> {
    let old = file.old.as_ref()?;
    let new = file.new.as_ref()?;
    // Under another name it is another migration, which git only took for the old one.
    if name_of(&old.path) != name_of(&new.path) {
        return None;
    }
    let old_tokens = effective_tokens(old)?;
    let new_tokens = effective_tokens(new)?;
    let pairs = old_tokens.iter().zip(&new_tokens);
    let num_equal = pairs.take_while(|(old, new)| old.text == new.text).count();
    if num_equal == old_tokens.len() && num_equal == new_tokens.len() {
        return None;
    }
    Some(new_tokens.get(num_equal).or(new_tokens.last()).map_or(1, |token| token.line))
}

struct Token {
    text: String,
    line: u32,
}

/// The tokens that decide what a migration does when it is applied.
fn effective_tokens(version: &FileVersion) -> Option<Vec<Token>> {
    let code = without_comments(&version.path, version.text.as_ref()?);
    let symbols = outline_of(Some(version)).iter();
    let rollbacks = symbols.filter(|symbol| ROLLBACKS.contains(&symbol.name.as_str()));
    let rollbacks: Vec<_> = rollbacks.map(|symbol| symbol.line..=symbol.end_line).collect();
    let mut tokens = Vec::new();
    let mut unclosed_brackets = 0;
    for (line, text) in (1..).zip(code.lines()) {
        if unclosed_brackets > 0 || SCAFFOLDING.is_match(text) {
            unclosed_brackets += text.matches('(').count();
            unclosed_brackets = unclosed_brackets.saturating_sub(text.matches(')').count());
        } else if !rollbacks.iter().any(|lines| lines.contains(&line)) {
            let text = VARIABLE_TYPE.replace(text, "$1 =");
            let found = TOKEN.captures_iter(&text).filter_map(|found| found.name("token"));
            tokens.extend(found.map(|token| Token { text: token.as_str().to_lowercase(), line }));
        }
    }
    Some(tokens)
}

/// The new migrations of Rails that the schema beside them has not caught up with.
pub fn missing_from_schema(after: &Revision) -> Vec<Concern> {
    let mut concerns = Vec::new();
    for file in changed(after.change).filter(|file| file.status() == FileStatus::Added) {
        let folder = folder_of(file.path());
        let schema = child(folder_of(folder), "schema.rb");
        if file_name(folder) != "migrate"
            || after.change.touches(&schema)
            || after.text(&schema).is_none()
        {
            continue;
        }
        let code = after.code(file.path());
        let mut lines = (1..).zip(code.lines());
        if let Some((line, _)) = lines.find(|(_, text)| SCHEMA_STATEMENT.is_match(text)) {
            let message = format!(
                "This migration alters the database, but {} is unchanged. Run the migration, and \
                 commit the schema.",
                quoted(&schema),
            );
            let path = file.path().to_owned();
            concerns.push(Concern { kind: ConcernKind::MissingMigration, path, line, message });
        }
    }
    concerns
}
