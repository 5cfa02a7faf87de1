//! The models whose columns change, with no migration to change the database.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::columns::{self, Column, Mapper};
use super::migrations::{self, is_migration};
use super::report::{Concern, ConcernKind, quoted, quoted_list};
use super::revision::{Revision, Revisions};
use crate::change::files::{FileChange, FileRole, FileStatus, text_of};
use crate::error::Result;
use crate::index::FileVersion;
use crate::lang::is_test;
use crate::text::paths::{child, extension_of, file_name, folder_of, folders_above, is_within};
use crate::text::words::words;

const TABLE_KIND: &str = "table";
/// A model may follow its migration by a commit or two, so this many of the latest are read too.
const NUM_LATEST_MIGRATIONS: usize = 2;

/// A column that came, went or was altered.
struct ColumnChange<'c> {
    column: &'c Column,
    status: FileStatus,
}

/// One concern for each model.
pub fn without_migration(revisions: &Revisions) -> Result<Vec<Concern>> {
    let files = revisions.change.files.iter().filter(|file| may_have_models(file)).collect_vec();
    if files.is_empty() {
        return Ok(Vec::new());
    }
    let migration_paths = revisions.after.paths().filter(|path| is_migration(path));
    let migration_paths = migration_paths.sorted().collect_vec();
    if migration_paths.is_empty() {
        return Ok(Vec::new());
    }
    let old = columns_in(&revisions.before, files.iter().flat_map(|file| &file.old))?;
    let new = columns_in(&revisions.after, files.iter().flat_map(|file| &file.new))?;

    let mut changes_by_model: BTreeMap<_, Vec<ColumnChange>> = BTreeMap::new();
    for change in compare(&old, &new) {
        let Column { path, model, .. } = change.column;
        changes_by_model.entry((path, model)).or_default().push(change);
    }
    let mut concerns = Vec::new();
    for mut changes in changes_by_model.into_values() {
        let Some(column) = changes.first().map(|change| change.column) else { continue };
        let Some(history) = History::of(revisions, column, &migration_paths) else { continue };
        let is_model_gone = new.iter().all(|other| other.model != column.model);
        // Dropping a table names none of its columns, and is often put off on purpose.
        if !is_model_gone {
            changes.retain(|change| !history.covers(change));
            concerns.extend(concern(revisions, &changes));
        }
    }
    Ok(concerns)
}

fn may_have_models(file: &FileChange) -> bool {
    let path = file.path();
    let is_vendored = file.role() == FileRole::Generated && file_name(path) != "schema.rb";
    columns::may_have_columns(path)
        && !(is_vendored || is_test(path) || is_migration(path) || file.is_of_unknown_size())
}

fn columns_in<'v>(
    revision: &Revision,
    versions: impl Iterator<Item = &'v FileVersion>,
) -> Result<Vec<Column>> {
    let mut columns = Vec::new();
    for version in versions {
        let mut tables = FxHashSet::default();
        for declaration in &revision.links.matches_of(&version.path)?.declarations {
            if declaration.kind == TABLE_KIND {
                let class =
                    revision.definition(declaration.means.as_ref().and_then(|it| it.symbol));
                tables.extend(class?.map(|class| class.qualified_name));
            }
        }
        columns.extend(columns::of(version, &tables));
    }
    Ok(columns)
}

fn compare<'c>(old: &'c [Column], new: &'c [Column]) -> Vec<ColumnChange<'c>> {
    let old_by_name = ColumnsByName::of(old);
    let new_by_name = ColumnsByName::of(new);
    let mut changes = Vec::new();
    for column in new {
        let earlier = counterparts(column, new_by_name.like(column), old_by_name.like(column));
        if earlier.is_empty() {
            changes.push(ColumnChange { column, status: FileStatus::Added });
        } else if earlier.iter().all(|old| old.differs_from(column)) {
            changes.push(ColumnChange { column, status: FileStatus::Modified });
        }
    }
    for column in old {
        if counterparts(column, old_by_name.like(column), new_by_name.like(column)).is_empty() {
            changes.push(ColumnChange { column, status: FileStatus::Removed });
        }
    }
    changes
}

struct ColumnsByName<'c>(FxHashMap<&'c str, Vec<&'c Column>>);

impl<'c> ColumnsByName<'c> {
    fn of(columns: &'c [Column]) -> Self {
        let groups = columns.iter().into_group_map_by(|&column| column.name.as_str());
        Self(groups.into_iter().collect())
    }

    /// The columns, of any model, that have the same name as this one.
    fn like(&self, column: &Column) -> &[&'c Column] {
        self.0.get(column.name.as_str()).map_or(&[], Vec::as_slice)
    }
}

/// What a column is at the other end of the change. `here` and `there` are the columns of its name
/// at its own end and at the other. If its model lacks it there, it may have moved between a model
/// and a base class.
fn counterparts<'c>(column: &Column, here: &[&Column], there: &[&'c Column]) -> Vec<&'c Column> {
    let in_model = there.iter().copied().filter(|it| it.model == column.model).collect_vec();
    if !in_model.is_empty() {
        return in_model;
    }
    let is_only_there = |other: &&Column| here.iter().all(|it| it.model != other.model);
    there.iter().copied().filter(is_only_there).collect()
}

/// The text, in lower case, of the migrations that could go with a model.
struct History {
    of_change: String,
    latest: String,
}

impl History {
    /// Returns `None` if the model's database is not kept by migrations, or if the migrations that
    /// it now reflects came before the change.
    fn of(revisions: &Revisions, column: &Column, all_paths: &[&str]) -> Option<Self> {
        let belongs = |path: &str| is_migration_for(column, path);
        let paths = all_paths.iter().filter(|path| belongs(path)).collect_vec();
        if paths.is_empty()
            || (column.mapper == Mapper::Rails && has_new_version(revisions, column))
        {
            return None;
        }
        // A base class of Django's may have its tables in any application.
        let changed = migrations::changed(revisions.change);
        let of_change: String = changed.map(|file| text_of(file.new.as_ref())).collect();
        let latest = paths.iter().rev().take(NUM_LATEST_MIGRATIONS);
        let latest: String = latest.filter_map(|path| revisions.after.text(path)).collect();
        Some(Self { of_change: of_change.to_lowercase(), latest: latest.to_lowercase() })
    }

    fn covers(&self, change: &ColumnChange) -> bool {
        let Column { name, model, .. } = change.column;
        let name = name.to_lowercase();
        if name.starts_with("@@") {
            return !self.of_change.is_empty();
        }
        let model = model.to_lowercase();
        let came_first = change.status == FileStatus::Added
            && self.latest.replace('_', "").contains(&model)
            && ['"', '\''].iter().any(|it| self.latest.contains(&format!("{it}{name}{it}")));
        came_first || words(&name).all(|word| self.of_change.contains(word))
    }
}

fn is_migration_for(column: &Column, path: &str) -> bool {
    let folder = folder_of(path);
    match column.mapper {
        Mapper::Django => {
            folders_above(&column.path).any(|above| child(above, "migrations") == folder)
        }
        Mapper::SqlAlchemy => extension_of(path) == "py" && file_name(folder) == "versions",
        Mapper::Prisma => {
            file_name(path) == "migration.sql"
                && is_within(&column.path, folder_of(folder_of(folder)))
        }
        Mapper::Rails => folder == child(folder_of(&column.path), "migrate"),
    }
}

/// Whether a schema of Rails's was dumped after some migration ran.
fn has_new_version(revisions: &Revisions, column: &Column) -> bool {
    let Some(file) = revisions.change.file(&column.path) else { return false };
    let version_in = |schema: &Option<FileVersion>| {
        let (_, rest) = text_of(schema.as_ref()).split_once("define(version:")?;
        Some(rest.lines().next()?.replace('_', ""))
    };
    version_in(&file.old) != version_in(&file.new)
}

fn concern(revisions: &Revisions, changes: &[ColumnChange]) -> Option<Concern> {
    let ColumnChange { column, status } = changes.first()?;
    let file = revisions.change.file(&column.path)?;
    let mut line = column.line;
    if *status == FileStatus::Removed {
        let num_lines = file.new.as_ref()?.text.as_ref()?.lines().count() as u32;
        line = file.hunks.new_lines_for(line).start.min(num_lines).max(1);
    }
    let remedy = match column.mapper {
        Mapper::Django => "Run `manage.py makemigrations`",
        Mapper::SqlAlchemy => "Add a revision with Alembic",
        Mapper::Prisma => "Run `prisma migrate dev`",
        Mapper::Rails => "Write a migration, and let it update the schema",
    };
    let message = format!(
        "No migration goes with the change to {} in {}. {remedy}.",
        quoted_list(changes.iter().map(|change| change.column.name.as_str())),
        quoted(&column.model),
    );
    Some(Concern { kind: ConcernKind::MissingMigration, path: column.path.clone(), line, message })
}
