//! An edit to a value updates what was matched with it, and nothing else.

use crate::support::project::{Project, assert_has};

/// Updates the index, checks that it equals a new one, and returns how many files were resolved.
#[track_caller]
fn update(project: &Project) -> u64 {
    let summary = project.json(&["index"]);
    assert_eq!(project.dump(), project.dump_of_new_index());
    summary["resolved"].as_u64().unwrap()
}

fn routes(project: &Project) -> Vec<String> {
    project.sql("SELECT route FROM routes ORDER BY route")
}

fn shop() -> Project {
    let app = "from flask import Flask\napp = Flask(__name__)\n";
    let paths = "CART = '/cart'\nHELP = '/help'\ndef item() -> str:\n    return CART + '/item'\n";
    let view = |path: &str| {
        format!("import paths\nfrom app import app\n@app.route({path})\ndef view(): ...\n")
    };
    let project = Project::with(&[
        ("app.py", app.to_owned()),
        ("paths.py", paths.to_owned()),
        ("cart.py", view("paths.CART")),
        ("help.py", view("paths.HELP")),
        ("item.py", view("paths.item()")),
    ]);
    assert_eq!(routes(&project), ["/cart", "/cart/item", "/help"]);
    project
}

#[test]
fn a_new_text_makes_only_its_readers_stale() {
    let shop = shop();
    shop.replace("paths.py", "'/help'", "'/support'");
    assert_eq!(update(&shop), 2);
    shop.replace("paths.py", "'/cart'", "'/basket'");
    assert_eq!(update(&shop), 3);
    shop.replace("paths.py", "'/item'", "'/line'");
    assert_eq!(update(&shop), 2);
    assert_eq!(routes(&shop), ["/basket", "/basket/line", "/support"]);
}

#[test]
fn moving_a_value_or_a_router_makes_nothing_stale() {
    let shop = shop();
    shop.replace("paths.py", "CART = ", "\nOTHER = '/other'\nCART = ");
    assert_eq!(update(&shop), 1);
    shop.replace("app.py", "app = ", "other = Flask('other')\napp = ");
    assert_eq!(update(&shop), 1);
}

#[test]
fn the_callers_of_a_wrapper_follow_its_edits() {
    let inner =
        "from app import app\ndef add(path, view):\n    app.add_url_rule(path, None, view)\n";
    let project = shop();
    project.write("inner.py", inner);
    project
        .write("outer.py", "from inner import add\ndef page(name):\n    add('/' + name, print)\n");
    project.write("pages.py", "from outer import page\npage('about')\n");
    let added = || project.sql("SELECT route FROM routes WHERE path = 'pages.py'");
    assert_eq!(added(), ["/about"]);

    project.replace("inner.py", "rule(path", "rule('/v2' + path");
    update(&project);
    assert_eq!(added(), ["/v2/about"]);
    project.replace("inner.py", "app.add_url_rule", "print");
    update(&project);
    assert!(added().is_empty());
    project.write("inner.py", inner);
    update(&project);
    assert_eq!(added(), ["/about"]);
}

#[test]
fn a_parameter_is_a_router_only_while_a_caller_passes_one() {
    let project = shop();
    project.write("extra.py", "def add(router):\n    @router.post('/pay')\n    def pay(): ...\n");
    project.write("setup_app.py", "import extra\nfrom app import app\nextra.add(app)\n");
    let added = || project.sql("SELECT route FROM routes WHERE path = 'extra.py'");
    assert_eq!(added(), ["/pay"]);
    project.replace("setup_app.py", "add(app)", "add({})");
    update(&project);
    assert!(added().is_empty());
}

#[test]
fn a_bound_task_is_not_passed_its_first_argument() {
    let task = "from celery import shared_task\n@shared_task(bind=True)\ndef send(self, to): ...\n";
    let caller = "from tasks import send\ndef notify():\n    send.delay(1)\n";
    let project = Project::with(&[("tasks.py", task), ("views.py", caller)]).committed();
    project.replace("tasks.py", "self, to", "self, user");
    assert!(project.text(&["verify"]).starts_with("GO"));
    project.replace("tasks.py", "self, user", "self, user, text");
    assert_has(&project.run(&["verify"]).stdout, "views.py:3");
}
