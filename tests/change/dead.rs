//! `loom query dead`.

use crate::support::project::Project;

const APPLICATION: (&str, &str) =
    ("package.json", r#"{"private": true, "scripts": {"start": "node src/main.js"}}"#);

/// Each row as its qualified name, with its reason if it is only possible.
fn rows(project: &Project, flags: &[&str]) -> Vec<String> {
    let answer = project.json(&[&["query", "dead"], flags].concat());
    let describe = |row: &serde_json::Value| {
        let name = row["qualified_name"].as_str().unwrap();
        assert_eq!(row["certainty"] == "certain", row["reason"].is_null(), "{row}");
        row["reason"].as_str().map_or(name.to_owned(), |reason| format!("{name}: {reason}"))
    };
    answer["rows"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn a_cluster_that_only_uses_itself_is_dead_and_goes_together() {
    let code = "def ping(): pong()\ndef pong(): ping(); leaf()\ndef leaf(): ...\n\
                def kept(): ...\nkept()\n";
    let project = Project::with(&[("game.py", code)]);
    assert_eq!(rows(&project, &[]), ["ping", "pong", "leaf"]);
    let text = project.text(&["query", "dead"]);
    assert!(text.contains("3-3 function leaf; delete with pong (game.py:2)\n"), "{text}");
}

#[test]
fn what_only_tests_use_is_marked_and_its_helpers_are_left_out() {
    let project = Project::with(&[
        ("tax.py", "def old_rate(): return helper()\ndef helper(): ...\n"),
        ("test_tax.py", "from tax import old_rate\ndef test_rate():\n    old_rate()\n"),
    ]);
    assert_eq!(rows(&project, &[]), ["old_rate: only tests use it, as at test_tax.py:3"]);
    assert_eq!(project.json(&["query", "dead"])["rows"][0]["only_tests"], true);
}

#[test]
fn an_export_is_an_entry_point_only_in_a_library() {
    let main = ("src/main.js", "import { total } from './sums.js';\ntotal();\n");
    let sums = "export function total() { return part(); }\nexport function part() {}\n\
                export function mean() {}\n";
    let files = [main, ("src/sums.js", sums), ("src/old.js", "export function gone() {}\n")];

    let application = Project::with(&[&files[..], &[APPLICATION]].concat());
    assert_eq!(rows(&application, &[]), ["src/old.js", "mean"]);
    assert_eq!(rows(&application, &["--kind", "file"]), ["src/old.js"]);
    let needless = "part: only its own file uses it, so only the export can go";
    assert_eq!(rows(&application, &["--kind", "export"]), ["mean", needless]);

    let manifest = ("package.json", r#"{"exports": {"./*": "./src/*"}}"#);
    let library = Project::with(&[&files[..], &[manifest]].concat());
    assert_eq!(rows(&library, &[]), [""; 0]);
    assert_eq!(rows(&library, &["--exported"]), ["gone", "mean"]);
}

#[test]
fn a_computed_name_keeps_what_it_may_match_and_what_that_uses() {
    let code = "import sys\ndef handle_paid(): notify()\ndef notify(): ...\ndef other(): ...\n\
                getattr(sys.argv, f'handle_{sys.argv[1]}')()\n";
    let project = Project::with(&[("events.py", code)]);
    assert_eq!(rows(&project, &[]), ["other"]);
    assert_eq!(project.json(&["query", "dead"])["probably_used"], 2);
    let computed = "a name is computed at events.py:5";
    let expected =
        ["other".to_owned(), format!("handle_paid: {computed}"), format!("notify: {computed}")];
    assert_eq!(rows(&project, &["--all"]), expected);
}

#[test]
fn a_module_that_may_be_loaded_or_run_is_not_certain() {
    let main = "import * as steps from './steps.js';\nObject.values(steps);\n\
                import(`./drivers/${process.argv[2]}.js`);\n";
    let project = Project::with(&[
        APPLICATION,
        ("src/main.js", main),
        ("src/steps.js", "export function wash() {}\nfunction dry() {}\n"),
        ("src/drivers/disk.js", "export function mount() {}\n"),
        ("src/patch.js", "const limit = 1;\nconsole.log(limit);\n"),
    ]);
    let script = "src/patch.js: loading the file runs the code at src/patch.js:2";
    assert_eq!(rows(&project, &[]), ["dry", script]);
}

#[test]
fn a_part_of_a_value_and_what_an_unread_template_calls_are_not_listed() {
    let code = "const table = { add() {} };\ntable[location.hash]();\n\
                addEventListener('load', function ready() {});\n\
                function copyLink() {}\nfunction unusedLink() {}\n";
    let template = ("links.hbs", "<a onclick=\"copyLink(this)\">{{title}}</a>\n");
    assert_eq!(rows(&Project::with(&[("page.js", code), template]), &[]), ["unusedLink"]);
}

#[test]
fn a_dead_class_is_one_row_though_a_method_of_its_name_is_called() {
    let code = "class Old:\n    def store(self): ...\ndef keep(it): it.store()\nkeep(input())\n";
    assert_eq!(rows(&Project::with(&[("a.py", code)]), &[]), ["Old"]);
}

#[test]
fn an_import_alone_is_no_use_but_would_break() {
    let project = Project::with(&[
        ("a.py", "def spare(): ...\n"),
        ("b.py", "from a import (\n    spare,\n)\n"),
    ]);
    assert_eq!(rows(&project, &[]), ["spare: only imported or exported, at b.py:2"]);
}

#[test]
fn what_a_library_may_call_is_not_listed() {
    let code = "import lib\nclass Codec:\n    def pack(self): ...\n    def _spare(self): ...\n\
                class Mixin:\n    def get_title(self): ...\nclass Page(Mixin, lib.View): ...\n\
                lib.register(Codec)\n";
    let hooks = ("gunicorn.conf.py", "def when_ready(server): ...\n");
    assert_eq!(rows(&Project::with(&[("a.py", code), hooks]), &[]), ["Codec._spare"]);
}

#[test]
fn unused_templates_and_settings_are_possible() {
    let views = "from django.conf import settings\nfrom django.shortcuts import render\n\
                 render(None, 'shop/cart.html', {'fee': settings.SHOP_FEE})\n\
                 render(None, f'mail/{input()}.html')\n";
    let project = Project::with(&[
        ("manage.py", "import shop.views\n"),
        ("shop/settings.py", "USE_TZ = True\nSHOP_FEE = 1\nSHOP_COLOUR = 2\n"),
        ("shop/views.py", views),
        ("shop/templates/shop/cart.html", "cart"),
        ("shop/templates/shop/basket.html", "basket"),
        ("shop/templates/mail/paid.html", "paid"),
        ("shop/templates/404.html", "lost"),
    ]);
    let template = "shop/basket.html: a library may still render it";
    assert_eq!(rows(&project, &[]), [template, "SHOP_COLOUR: a library may still read it"]);
}

#[test]
fn a_route_is_listed_only_if_its_client_is_in_the_repository() {
    let server = "import fastapi\napp = fastapi.FastAPI()\n\
                  @app.get('/api/carts')\ndef carts(): ...\n\
                  @app.get('/api/coupons')\ndef coupons(): ...\n";
    let project = Project::with(&[("main.py", server)]);
    assert_eq!(rows(&project, &[]), [""; 0]);
    project.write("web.js", "fetch('/api/carts');\n");
    assert_eq!(
        rows(&project, &[]),
        ["GET /api/coupons: it may have a client outside the repository"]
    );
}

#[test]
fn a_translation_is_unused_unless_a_computed_key_may_be_it() {
    let messages = r#"{"cart": {"title": "Cart", "farewell": "Bye", "state": {"paid": "Paid"}}}"#;
    let code = "import i18next from 'i18next';\ni18next.t('cart.title');\n\
                i18next.t(`cart.state.${location.hash}`);\n";
    let project =
        Project::with(&[APPLICATION, ("locales/en.json", messages), ("src/main.js", code)]);
    assert_eq!(rows(&project, &[]), ["cart.farewell: its key may come from data"]);
}

#[test]
fn a_base_that_is_computed_and_an_interface_of_a_library_may_use_a_definition() {
    let ruby = "class AddTags < ActiveRecord::Migration[7.1]\nend\nclass Spare\nend\n";
    let go = "package main\ntype user struct{}\nfunc (user) Nickname() {}\nfunc (user) age() {}\n\
              func (user) Greet() {}\nfunc main() { user{}.Greet() }\n";
    let project = Project::with(&[("a.rb", ruby), ("go.mod", "module shop\n"), ("main.go", go)]);
    let method = "user.Nickname: the method at main.go:3 may satisfy a library's interface";
    assert_eq!(rows(&project, &[]), ["Spare", "user.age", method]);
}

#[test]
fn a_component_or_a_directive_that_vue_finds_by_name_is_not_listed() {
    let page = "<script setup>\nconst vAutoFocus = () => {}\nconst shown = NavBackLink\n</script>\n\
                <template><cart-badge v-auto-focus /></template>\n";
    let empty = "<template><p /></template>\n";
    let project = Project::with(&[
        APPLICATION,
        ("src/pages/home.vue", page),
        ("src/parts/CartBadge.vue", empty),
        ("src/parts/nav/BackLink.vue", empty),
        ("src/parts/Spare.vue", empty),
    ]);
    assert_eq!(rows(&project, &[]), ["src/parts/Spare.vue"]);
}

#[test]
fn a_sentence_or_a_url_is_no_computed_name_and_loads_no_folder() {
    let main = "import importlib, sys\ndef run_import(request): print('No shop was found')\n\
                run_import(getattr(sys, 'argv'))\nprint('/carts')\n\
                importlib.import_module(input())\n";
    let code = "def old_carts(): ...\n";
    let project = Project::with(&[("main.py", main), ("shop/lists.py", code)]);
    assert_eq!(rows(&project, &[]), ["old_carts"]);
}

#[test]
fn a_call_through_a_protocol_may_run_any_method_of_its_name() {
    let code = "from typing import Protocol\nclass Clock(Protocol):\n    def tick(self): ...\n\
                class Frozen:\n    def tick(self): ...\n\
                def advance(clock: Clock): clock.tick()\nadvance(Frozen())\n";
    assert_eq!(rows(&Project::with(&[("a.py", code)]), &[]), [""; 0]);
}

#[test]
fn a_javascript_name_may_start_with_any_letter() {
    let code = "function été() {}\nexport const ñ = 1;\n";
    let main = ("src/main.js", "import './words.js';\n");
    let project = Project::with(&[APPLICATION, main, ("src/words.js", code)]);
    assert_eq!(rows(&project, &[]), ["été", "ñ"]);
}

#[test]
fn nothing_is_certain_while_code_in_its_language_is_unread() {
    let caller = "from core.tax import rate\nrate()\n";
    let project = Project::with(&[
        ("core/tax.py", "def rate(): ...\n"),
        ("core/spare.js", "function spare() {}\n"),
        ("billing/run.py", caller),
    ])
    .committed();
    assert_eq!(rows(&project, &[]), ["spare"]);

    project.write("billing/run.py", caller.to_owned() + &"# padding\n".repeat(500_000));
    let found = rows(&project, &[]);
    assert_eq!(found.len(), 2, "{found:?}");
    assert_eq!(found[0], "spare");
    assert!(found[1].starts_with("rate: billing/run.py may use it, and was not read: larger than"));

    project.write("billing/run.py", caller);
    project.git(&["checkout", "--", "."]);
    project.git(&["sparse-checkout", "set", "core"]);
    let doubt = "rate: billing/run.py may use it, and was not read: outside the sparse checkout";
    assert_eq!(rows(&project, &[]), ["spare", doubt]);
}
