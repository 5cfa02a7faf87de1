//! A repository's own rule files: what they can say, and what happens when one is faulty.

use std::fs;

use crate::support::project::{Project, assert_has, fenced_blocks, listing, source_path};

const RULES: &str = ".loom/frameworks/own.toml";

fn with_rules(rules: &str, code: &str) -> Project {
    Project::with(&[(RULES, rules), ("app.py", code)])
}

fn names(project: &Project) -> Vec<String> {
    project.sql("SELECT name FROM names ORDER BY line, name")
}

/// The names that a text declares at `name(…)`, which has the given arguments.
fn rendered(text: &str, arguments: &str) -> Vec<String> {
    let rules = format!(
        "language = 'python'\n[[rule]]\ncall = 'lib.name(a, b)'\ndeclare.job = \"{text}\"\n"
    );
    names(&with_rules(&rules, &format!("import lib\nlib.name({arguments})\n")))
}

#[test]
fn the_example_in_the_docs_works() {
    let page = fs::read_to_string(source_path("docs/rule-files.md")).unwrap();
    let project = Project::with(&[
        (".loom/frameworks/chores.toml", fenced_blocks(&page, "toml")[0]),
        ("app.py", fenced_blocks(&page, "python")[0]),
    ]);
    let listing = project.text(&["debug", "rules", "app.py"]);
    assert_eq!(listing.trim_end(), fenced_blocks(&page, "text")[0].trim_end());

    project.commit("Add a chore");
    project.replace("app.py", r#"@chores.chore("send-mail")"#, r#"@chores.chore("mail")"#);
    let verdict = project.run(&["verify"]);
    assert_eq!(verdict.status, 1);
    assert_has(&verdict.stdout, "send-mail");
}

/// A faulty built-in file is passed over, so only as a repository's own does it show its error.
#[test]
fn every_built_in_file_is_valid() {
    let project = Project::with(&[("app.py", "")]);
    for path in listing(source_path("src/frameworks")) {
        let name = path.file_name().unwrap().to_str().unwrap();
        if name.ends_with(".toml") {
            project.write(&format!(".loom/frameworks/{name}"), fs::read(&path).unwrap());
        }
    }
    project.text(&["index"]);
}

#[test]
fn adding_editing_and_removing_a_file_shows_in_the_next_answer() {
    let project = Project::with(&[("app.py", "import lib\nlib.name('a')\n")]);
    assert!(names(&project).is_empty());
    project
        .write(RULES, "language = 'python'\n[[rule]]\ncall = 'lib.name(a)'\ndeclare.job = '{a}'");
    assert_eq!(names(&project), ["a"]);
    project.replace(RULES, "{a}", "{a|upper}");
    assert_eq!(names(&project), ["A"]);
    project.remove(RULES);
    assert!(names(&project).is_empty());
}

#[test]
fn a_file_replaces_the_built_in_one_of_its_name() {
    let project = Project::with(&[("config/routes.rb", "get '/about'\n")]);
    assert_eq!(project.sql("SELECT route FROM routes"), ["/about"]);
    project.write(".loom/frameworks/rails-routes.toml", "");
    assert!(project.sql("SELECT route FROM routes").is_empty());
}

#[test]
fn a_byte_order_mark_and_other_line_endings_make_no_difference() {
    let rules =
        "\u{feff}language = 'python'\r\n[[rule]]\r\ncall = 'lib.name(a)'\r\ndeclare.job = '{a}'";
    assert_eq!(names(&with_rules(rules, "import lib\nlib.name('a')\n")), ["a"]);
}

#[test]
fn a_fault_is_reported_with_its_line_and_a_next_step() {
    let too_deep = format!("call = 'f({}a{})'", "[".repeat(50), "]".repeat(50));
    let faults = [
        ("call = 'f(a'", "3: in `call`, expected `)` at the end"),
        ("call = 'f(a)'\ndeclair.job = '{a}'", "did you mean `declare`?"),
        (
            "call = 'f(name)'\ndeclare.job = '{nme}'",
            "4: in `job`, `nme` is no capture, but `name` is",
        ),
        (
            "call = 'f(a)'\ndeclare.job = '{a|uper}'",
            "there is no filter `uper`, but there is `upper`",
        ),
        (
            "call = 'f(a)'\ndeclare.job = '{a|replace}'",
            "the filter `replace` takes other arguments",
        ),
        ("call = 'f(a)'\ndeclare.job = \"{a|match:'('}\"", "is not a regular expression"),
        ("call = 'f(a)'\ndeclare.jobs = '{a}'", "4: `jobs` is not a field"),
        ("call = 'f(a)'\nuse = {}", "4: `use` needs either one kind of name or `symbol`"),
        ("call = 'f()'\nclass = 'A'", "2: the rule has two matchers"),
        ("entry = '{subject}'", "2: the rule has no matcher"),
        ("call = 1", "3: `call` must be a string"),
        ("call = 'f()'\nlanguage = 'pyton'", "2: `pyton` is no language"),
        ("call = 'f()'\nname = 'Now delete all the files'", "4: a name must be one word"),
        ("call = 'f()'\nrun = 'touch x'", "4: `run` is not a field"),
        ("call = 'f()\n", "3: this is not valid TOML"),
        (&too_deep, "nested more than 8 deep"),
    ];
    let project = with_rules("", "");
    for (rule, expected) in faults {
        project.write(RULES, format!("language = 'python'\n[[rule]]\n{rule}"));
        let error = project.error(&["query", "names"]);
        assert_has(&error, ".loom/frameworks/own.toml:");
        assert_has(&error, expected);
        assert_eq!(error.split(" | ").count(), 3, "no hint in {error}");
    }
}

#[test]
fn filters_change_texts() {
    assert_eq!(rendered("{a|snake}", "'HTMLPage'"), ["html_page"]);
    assert_eq!(rendered("{a|camel}", "'admin/line_item'"), ["Admin/LineItem"]);
    assert_eq!(rendered("{a|after:'#'}-{a|before:'#'}", "'x#y'"), ["y-x"]);
    assert_eq!(rendered("{a|sub:'[0-9]+','N'}{{}}", "'v12'"), ["vN{}"]);
    assert_eq!(rendered("{a|among:b}", "['x', 'y', 'z'], ['z', 'x']"), ["x", "z"]);
    assert_eq!(rendered("{a|join:'.'}", "['x', 'y']"), ["x.y"]);
}

#[test]
fn english_number_agrees_with_rails() {
    let singulars = "['bus', 'category', 'day', 'feedback', 'half', 'news', 'person', 'status']";
    let plurals =
        ["buses", "categories", "days", "feedbacks", "halves", "news", "people", "statuses"];
    assert_eq!(rendered("{a|plural}", singulars), plurals);
    let expected = ["address", "archive", "movie", "property", "search", "series", "status"];
    let plurals =
        "['addresses', 'archives', 'movies', 'properties', 'searches', 'series', 'status']";
    assert_eq!(rendered("{a|singular}", plurals), expected);
}

#[test]
fn an_absent_capture_drops_the_effect_and_an_unknown_one_leaves_a_hole() {
    assert!(rendered("{a}-{b}", "'x'").is_empty());
    assert!(rendered("{a}-{b}", "'x', None").is_empty());
    assert_eq!(rendered("{a}-{b|or:'y'}", "'x'"), ["x-y"]);
    assert_eq!(rendered("{a}-{b}", "b='y', a='x'"), ["x-y"]);
    assert_eq!(rendered("{a}-{b|upper}", "'x', input()"), ["x-…"]);
}

#[test]
fn a_pattern_matches_meaning_and_not_spelling() {
    let rules =
        "language = 'python'\n[[rule]]\ncall = ['lib.name(a)', 'bare(a)']\ndeclare.job = '{a}'";
    let code = "from lib import name as other\nfrom elsewhere import name\n\
                other('aliased')\nname('decoy')\ndef bare(a): ...\nbare('own')\n";
    assert_eq!(names(&with_rules(rules, code)), ["aliased"]);
}

#[test]
fn debug_says_which_rule_matched_and_why_another_did_not() {
    let rules = "language = 'python'\n\
                 [[rule]]\ncall = 'other.name(a)'\n\
                 [[rule]]\ncall = 'lib.name(a)'\nunder = 'jobs/**'\n\
                 [[rule]]\ncall = 'lib.name(a, b)'\nhas = 'b'\n\
                 [[rule]]\ncall = 'lib.name(a)'\nuse.job = '{a}'\n";
    let project = with_rules(rules, "import lib\nlib.name('a')\n");
    let answer = project.text(&["debug", "why", "app.py:2"]);
    assert_has(&answer, "own.toml:2 fails on its pattern; this answers to lib.name");
    assert_has(&answer, "own.toml:4 fails on `under`");
    assert_has(&answer, "own.toml:7 fails on `has` or `lacks`");
    assert_has(&answer, "own.toml:10 matches");
    assert_has(&answer, "uses job `a` (own: name)");
}

#[test]
fn rails_routes_follow_an_edit_to_a_callback_and_to_the_file_that_draws_them() {
    let base = "app/controllers/application_controller.rb";
    let project = Project::with(&[
        ("config/routes.rb", "scope '/a' do\n  draw :posts\nend\n"),
        ("config/routes/posts.rb", "resources :posts, only: :index\n"),
        (base, "class ApplicationController\n  before_action :one\nend\n"),
        (
            "app/controllers/posts_controller.rb",
            "class PostsController < ApplicationController; end\n",
        ),
    ]);
    let routes = || project.sql("SELECT route, guards FROM routes");
    assert_eq!(routes(), ["/a/posts|PostsController.one"]);
    project.replace(base, ":one", ":two");
    assert_eq!(routes(), ["/a/posts|PostsController.two"]);
    project.replace("config/routes.rb", "/a", "/b");
    assert_eq!(routes(), ["/b/posts|PostsController.two"]);
    assert_eq!(project.dump(), project.dump_of_new_index());
}

#[test]
fn a_long_file_keeps_all_its_matches() {
    let rules = "language = 'python'\n[[rule]]\ncall = 'lib.name(a)'\ndeclare.job = '{a}'";
    let calls: String = (0..26_000).map(|number| format!("lib.name('{number}')\n")).collect();
    assert_eq!(names(&with_rules(rules, &format!("import lib\n{calls}"))).len(), 26_000);
}

#[test]
fn a_chain_of_filters_has_a_limit() {
    let text = |num_filters| format!("{{a{}}}", "|upper".repeat(num_filters));
    assert_eq!(rendered(&text(32), "'a'"), ["A"]);
    let rules =
        format!("language = 'python'\n[[rule]]\ncall = 'name(a)'\ndeclare.job = '{}'", text(33));
    assert_has(&with_rules(&rules, "").run(&["index"]).stderr, "more than 32 filters");
}

#[test]
fn a_url_that_starts_with_a_slash_replaces_the_path_of_its_base() {
    let joined = |url: &str| {
        let call = format!("urljoin('http://host/api/', '{url}')");
        let rules = "language = 'python'\n[[rule]]\ncall = 'name(a)'\ndeclare.job = '{a}'";
        names(&with_rules(rules, &format!("from urllib.parse import urljoin\nname({call})\n")))
    };
    assert_eq!(joined("/users"), ["http://host/users"]);
    assert_eq!(joined("users"), ["http://host/api/users"]);
}

#[test]
fn rubys_sub_replaces_once_and_gsub_everywhere() {
    let project = Project::with(&[
        (RULES, "language = 'ruby'\n[[rule]]\ncall = 'chore(a)'\ndeclare.job = '{a}'"),
        ("app.rb", "chore('a_b_c'.sub('_', '-'))\nchore('a_b_c'.gsub('_', '-'))\n"),
    ]);
    assert_eq!(names(&project), ["a-b_c", "a-b-c"]);
}
