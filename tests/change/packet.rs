//! A change as a brief for an agent.

use serde_json::Value;

use crate::support::project::{Output, Project, assert_has, plain};

#[test]
fn a_pack_of_a_change_has_only_what_is_new_to_its_agent() {
    let shop = Project::shop();
    shop.write("AGENTS.md", "# Rules\n\n- Never use floats for money.\n");
    shop.commit("Start");
    shop.replace("shop/prices.py", "PRICES[item]", "PRICES[item] * 1.1");
    Output::given(
        &mut shop.command(&["findings", "save"]),
        "## Findings\n- [high] shop/prices.py:5 A float\n",
    )
    .success();
    let pack = |flags: &[&str]| shop.text(&[&["pack", "--diff", "--session", "a"], flags].concat());
    let first = pack(&[]);
    for part in [
        "Never use floats",
        "shop/prices.py:5 important: A float",
        "### shop/prices.py:3 price_of",
        "+    return PRICES[item] * 1.1",
    ] {
        assert_has(&first, part);
    }
    shop.replace("shop/cart.py", "+ 300", "+ 350");
    let second = pack(&[]);
    assert_has(&second, "+ 350");
    assert!(!second.contains("1.1") && !second.contains("float"), "{second}");
    assert_has(&shop.text(&["pack", "--diff", "--session", "b"]), "1.1");
    assert!(!pack(&["--resend", "--files", "shop/cart.py"]).contains("1.1"));
    assert_has(&pack(&["--resend", "--max-files", "1"]), "there is more");

    shop.write(
        "big.py",
        (0..300)
            .map(|number| format!("def f{number}():\n    return {number}\n"))
            .collect::<String>(),
    );
    let pages: Vec<Value> =
        (0..12).map(|_| shop.json(&["pack", "--diff", "--budget", "1000"])).collect();
    assert!(pages.iter().all(|page| page["tokens"].as_u64() <= Some(1000)));
    assert_eq!(
        pages.iter().map(|page| plain(&page["text"]).matches("+def f").count()).sum::<usize>(),
        300
    );
}
