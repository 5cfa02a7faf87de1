//! Models and their migrations.

use super::summary::{NONE, concerns, facts};
use crate::support::project::{Project, assert_has};

const FIRST_MIGRATION: &str = "notes/migrations/0001_initial.py";

fn django_site() -> Project {
    let models = "\
from django.db import models
class Note(models.Model):
    title = models.CharField(max_length=80)
";
    let migration = "\
from django.db import migrations, models
class Migration(migrations.Migration):
    operations = [
        migrations.CreateModel('Note', [('title', models.CharField(max_length=80))]),
    ]
";
    Project::with(&[("notes/models.py", models), (FIRST_MIGRATION, migration)]).committed()
}

#[test]
fn only_what_reaches_the_database_needs_a_migration() {
    let project = django_site();
    let harmless = "(\n        max_length=80, null=False, help_text='a, b)',\n    )\n    size = 3";
    project.replace("notes/models.py", "(max_length=80)", harmless);
    assert_eq!(concerns(&project), NONE);
    project.replace("notes/models.py", "80", "90");
    assert_eq!(concerns(&project), ["missing_migration notes/models.py:3"]);
}

#[test]
fn a_migration_must_name_each_new_field() {
    let project = django_site();
    let fields = "80)\n    body = models.TextField()\n    rank = models.IntegerField()";
    project.replace("notes/models.py", "80)", fields);
    assert_has(&project.text(&["risk"]), "the change to `body` and `rank` in `Note`");

    project.write("notes/migrations/0002_more.py", "operations = [AddField('note', 'body')]\n");
    assert_eq!(concerns(&project), ["missing_migration notes/models.py:5"]);
    project.replace("notes/migrations/0002_more.py", "]", ", AddField('note', 'rank')]");
    assert_eq!(concerns(&project), NONE);
    assert_eq!(facts(&project), ["migration_added 0002_more"]);
}

#[test]
fn a_field_may_move_to_a_base_class() {
    let project = django_site();
    project.replace("notes/models.py", "class Note(", "class Titled(");
    let rest = "80)\n    class Meta:\n        abstract = True\nclass Note(Titled): ...";
    project.replace("notes/models.py", "80)", rest);
    assert_eq!(concerns(&project), NONE);
}

#[test]
fn an_old_migration_may_change_in_comments_and_layout_only() {
    let project = django_site();
    project.replace(FIRST_MIGRATION, "('Note', ", "(  # The first.\n            \"Note\",\n");
    project.replace(FIRST_MIGRATION, "migrations, models", "models, migrations");
    assert_eq!(concerns(&project), NONE);
    project.replace(FIRST_MIGRATION, "80", "90");
    assert_eq!(concerns(&project), [format!("edited_migration {FIRST_MIGRATION}:6")]);
}

#[test]
fn sqlalchemy_needs_a_revision_only_where_alembic_is_used() {
    let models = "\
import sqlalchemy as sa
class Note(Base):
    __tablename__ = 'notes'
    title = sa.Column(sa.String, nullable=False)
";
    let revision = "alembic/versions/a1_start.py";
    let project = Project::with(&[("models.py", models), (revision, "revision = 'a1'\n")]);
    let project = project.committed();
    let modern = "title: Mapped[str] = mapped_column(String(), default='')";
    project.replace("models.py", "title = sa.Column(sa.String, nullable=False)", modern);
    assert_eq!(concerns(&project), NONE);
    project.replace("models.py", "String()", "String(20)");
    assert_eq!(concerns(&project), ["missing_migration models.py:4"]);
    project.replace("models.py", "String(20)", "TrimmedString");
    assert_eq!(concerns(&project), NONE);
    project.replace("models.py", "[str]", "[str | None]");
    assert_eq!(concerns(&project), ["missing_migration models.py:4"]);
    project.remove(revision);
    assert_eq!(concerns(&project), NONE);
}

#[test]
fn prisma_needs_no_migration_for_what_its_client_does() {
    let schema = "model Note {\n  id String @id\n}\nmodel Tag {\n  id Int @id\n}\n";
    let migration = ("prisma/migrations/20240101_init/migration.sql", "CREATE TABLE a ();\n");
    let project = Project::with(&[("prisma/schema.prisma", schema), migration]).committed();
    let harmless = "key String @default(uuid()) @id @map(\"id\") // The key.\n  tags Tag[]";
    project.replace("prisma/schema.prisma", "id String @id", harmless);
    assert_eq!(concerns(&project), NONE);
    project.replace("prisma/schema.prisma", "Tag[]", "Tag[]\n  title String?");
    assert_eq!(concerns(&project), ["missing_migration prisma/schema.prisma:4"]);
}

#[test]
fn the_schema_and_the_migrations_of_rails_change_together() {
    let schema = "\
ActiveRecord::Schema[7.1].define(version: 1) do
  create_table \"notes\" do |t|
    t.string \"title\"
  end
end
";
    let first = ("db/migrate/1_start.rb", "create_table :notes\n");
    let project = Project::with(&[("db/schema.rb", schema), first]).committed();
    project.write("db/migrate/2_body.rb", "add_column :notes, :body, :text\n");
    assert_eq!(concerns(&project), ["missing_migration db/migrate/2_body.rb:1"]);
    project.replace("db/schema.rb", "\"title\"", "\"title\"\n    t.text \"body\"");
    assert_eq!(concerns(&project), NONE);
    project.remove("db/migrate/2_body.rb");
    assert_eq!(concerns(&project), ["missing_migration db/schema.rb:4"]);
}
