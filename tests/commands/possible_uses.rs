//! A member that is read or written on a value of an unknown type.

use crate::support::project::{Project, column};

fn project() -> Project {
    let cart = "class Cart:\n    @property\n    def size(self): ...\n    @property\n    \
                def unread(self): ...\nclass Shoe:\n    size = 1\ndef size(): ...\n";
    let app = "from cart import Shoe\nfrom .missing import unread\n\
               def show(item, shoe: Shoe):\n    item.size = shoe.size\n";
    Project::with(&[
        ("cart.py", cart),
        ("app.py", app),
        ("test_app.py", "from app import show\ndef test_show(): show(1, 2)\n"),
        ("web.js", "export const f = (item) => item.size + item.unread;\n"),
    ])
}

#[test]
fn it_is_a_possible_use_of_each_member_of_its_name() {
    let project = project();
    for query in ["usages", "rename"] {
        let answer = project.json(&["query", query, "Cart.size"]);
        let in_app =
            answer["rows"].as_array().unwrap().iter().filter(|row| row["path"] == "app.py");
        let rows: Vec<String> = in_app
            .map(|row| {
                format!("{}:{} {} {}", row["line"], row["column"], row["kind"], row["certainty"])
            })
            .collect();
        assert_eq!(rows, [r#"4:10 "reference" "possible""#], "{query}");
    }
    assert_eq!(project.json(&["query", "usages", "cart.py:8"])["total"], 0);
    assert_eq!(project.json(&["query", "usages", "Cart.unread"])["total"], 0);

    project.write("main.py", "import app, cart\napp.show(cart.Cart(), None)\n");
    let unused = column(&project.json(&["query", "dead", "cart.py"]), "qualified_name");
    assert!(unused.contains(&"Cart.unread".to_owned()), "{unused:?}");
    assert!(!unused.contains(&"Cart.size".to_owned()), "{unused:?}");
}

#[test]
fn it_is_no_reference_and_carries_no_impact() {
    let project = project();
    assert_eq!(project.sql("SELECT column FROM refs WHERE name = 'size'"), ["22"]);
    assert_eq!(project.json(&["query", "impact", "Cart.size"])["total"], 0);
}
