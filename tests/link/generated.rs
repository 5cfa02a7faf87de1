//! The effects of rule files on types and declarations.

use crate::support::project::{Project, assert_has};

const RULES: &str = ".loom/frameworks/own.toml";

const STORE_RULES: &str = r#"
language = "python"

[[rule]]
call = "store.table(model)"
returns = "store.Table<{model}>"

[[rule]]
call = "store.Table<model>.fetch()"
returns = "Awaitable<list<{model}>>"

[[rule]]
call = "store.column(name)"
define = { method = "get_{name}", returns = "{class}" }
"#;

const STORE_USER: &str = "
import store

class Cart:
    store.column('owner')
    def total(self): ...

async def show():
    carts = await store.table(Cart).fetch()
    carts[0].get_owner().total()
";

fn callees(project: &Project) -> Vec<String> {
    project.sql("SELECT callee FROM calls WHERE resolution = 'resolved' ORDER BY line, column")
}

#[test]
fn a_repositorys_own_rules_give_types_and_members_until_they_are_removed() {
    let project = Project::with(&[(RULES, STORE_RULES), ("app.py", STORE_USER)]);
    assert_eq!(callees(&project), ["Cart.get_owner", "Cart.total"]);
    project.remove(RULES);
    assert!(callees(&project).is_empty());
}

#[test]
fn an_installed_class_keeps_its_members_and_gains_the_rules_type_arguments() {
    let library = "
class Table:
    def fetch(self): ...
    def drop(self): ...

def table(model) -> Table: ...
";
    let code = format!("{STORE_USER}    store.table(Cart).drop()\n");
    let project = Project::with(&[
        (RULES, STORE_RULES),
        ("app.py", &code),
        (".gitignore", ".venv\n"),
        (".venv/pyvenv.cfg", "version = 3.12.0\n"),
        (".venv/lib/python3.12/site-packages/store/__init__.py", "from .tables import *\n"),
        (".venv/lib/python3.12/site-packages/store/tables.py", library),
    ]);
    assert_eq!(callees(&project), ["Cart.get_owner", "Cart.total"]);
    let dropped = project.sql("SELECT library_symbol FROM calls WHERE name = 'drop'");
    assert_eq!(dropped, ["store.tables.Table.drop"]);
}

#[test]
fn a_faulty_type_is_reported_with_its_line() {
    let rules = "language = 'python'\n[[rule]]\ncall = 'a.b(model)'\nreturns = 'list<{modell}>'\n";
    let project = Project::with(&[(RULES, rules), ("app.py", "")]);
    let error = project.run(&["index"]).stderr;
    assert_has(&error, "own.toml:4");
    assert_has(&error, "`modell` is no capture, but `model` is");
}

#[test]
fn a_rename_changes_a_field_in_the_middle_of_a_lookup() {
    let models = "
from django.db import models

class Depot(models.Model):
    city = models.TextField()

class Parcel(models.Model):
    city = models.TextField()
    depot = models.ForeignKey(Depot)

Parcel.objects.filter(city='a', depot__city__in=[]).order_by('-depot__city')
";
    let project = Project::with(&[("shop/models.py", models)]).committed();
    project.text(&["rename", "Depot.city", "town", "--write"]);
    let query = "filter(city='a', depot__town__in=[]).order_by('-depot__town')";
    assert_has(&project.read("shop/models.py"), query);
}
