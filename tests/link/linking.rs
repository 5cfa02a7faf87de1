//! Full keys from mounts, and keeping links fresh. The framework here is made up.

use crate::support::project::Project;

const RULES: &str = r#"
language = "python"

[[rule]]
call = "web.App()"
root = "{result}"

[[rule]]
call = "web.{App|Router}.get(path, handler)"
declare = { route = "GET {path}", runs = "{handler}", group = "{receiver}" }

[[rule]]
call = "web.{App|Router}.mount(prefix, router, guard)"
mount = { group = "{router}", into = "{receiver}", prefix.route = "{prefix}", guards = "{guard}" }

[[rule]]
call = "web.fetch(url)"
use.route = "GET {url}"
"#;

fn project(files: &[(&str, &str)]) -> Project {
    let project = Project::with(files);
    project.write(".loom/frameworks/web.toml", RULES);
    project
}

fn shop() -> Project {
    project(&[
        ("main.py", "import web, cart\napp = web.App()\napp.mount('/shop', cart.router)\n"),
        (
            "cart.py",
            "import web\nrouter = web.Router()\ndef show(): ...\nrouter.get('/cart/<id>', show)\n",
        ),
        ("client.py", "import web\ndef open_cart(): web.fetch('/shop/cart/new')\n"),
    ])
}

fn routes(project: &Project) -> Vec<String> {
    project.sql("SELECT route FROM routes ORDER BY route")
}

fn requested_routes(project: &Project) -> Vec<String> {
    project.sql("SELECT key FROM app_link JOIN app_name ON id = name_id")
}

#[test]
fn a_router_has_a_route_for_each_way_up_and_a_circle_adds_none() {
    let source = "import web\n\
        app = web.App()\nouter = web.Router()\ninner = web.Router()\nlost = web.Router()\n\
        inner.get('/a', print)\nlost.get('/b', print)\n\
        outer.mount('/in', inner, staff)\ninner.mount('/again', outer)\n\
        app.mount('/v1', outer, user)\napp.mount(prefix(), inner)\n";
    let project = project(&[("main.py", source)]);
    assert_eq!(routes(&project), ["/v1/in/a", "…/a", "…/b"]);
    assert_eq!(project.sql("SELECT guards FROM routes WHERE route = '/v1/in/a'"), ["user, staff"]);
}

#[test]
fn routers_that_multiply_give_a_limited_number_of_routes_and_one_that_is_unknown() {
    let mut source = "import web\nr0 = web.Router()\nr0.get('/end', print)\n".to_owned();
    for level in 1..=12 {
        let below = level - 1;
        source += &format!("r{level} = web.Router()\n");
        source += &format!("r{level}.mount('/a', r{below})\nr{level}.mount('/b', r{below})\n");
    }
    let routes = routes(&project(&[("main.py", &source)]));
    assert!(routes.len() < 100, "{}", routes.len());
    assert!(routes.iter().any(|route| route.starts_with('…')));
}

#[test]
fn a_name_keeps_its_id_while_it_keeps_its_key() {
    let shop = shop();
    let id_of_cart = || shop.sql("SELECT id FROM routes WHERE route = '/shop/cart/<id>'");
    let before = id_of_cart();
    shop.replace("cart.py", "def show", "router.get('/first', print)\ndef show");
    assert_eq!(id_of_cart(), before);
    assert_eq!(shop.dump(), shop.dump_of_new_index());
}

#[test]
fn a_request_follows_edits_to_routes_and_mounts_in_other_files() {
    let shop = shop();
    assert_eq!(requested_routes(&shop), ["GET /shop/cart/<id>"]);

    shop.write("new.py", "from cart import router\nrouter.get('/cart/new', print)\n");
    assert_eq!(requested_routes(&shop), ["GET /shop/cart/new"]);
    shop.remove("new.py");
    assert_eq!(requested_routes(&shop), ["GET /shop/cart/<id>"]);

    shop.replace("main.py", "/shop", "/store");
    assert_eq!(shop.json(&["index"])["resolved"], 1);
    assert_eq!(routes(&shop), ["/store/cart/<id>"]);
    assert!(requested_routes(&shop).is_empty());
    assert_eq!(shop.dump(), shop.dump_of_new_index());

    shop.remove("main.py");
    assert_eq!(routes(&shop), ["/cart/<id>"]);
    assert_eq!(shop.dump(), shop.dump_of_new_index());
}

#[test]
fn a_route_that_a_test_declares_hides_the_applications_only_in_that_test() {
    let shop = shop();
    let test = "import web\nweb.App().get('/shop/cart/new', print)\nweb.fetch('/shop/cart/new')\n";
    shop.write("tests/test_cart.py", test);
    let sql = "SELECT DISTINCT file.path || ' ' || key FROM app_link
               JOIN app_name ON app_name.id = name_id JOIN file ON file.id = app_link.file_id
               ORDER BY 1";
    assert_eq!(
        shop.sql(sql),
        ["client.py GET /shop/cart/<id>", "tests/test_cart.py GET /shop/cart/new"]
    );
}
