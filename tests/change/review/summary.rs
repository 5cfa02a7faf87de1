//! What a review says about a change as a whole, and never on its lines.

use serde_json::json;

use crate::support::project::{Project, assert_has};

const PRICES: &str = "def net(x):\n    return x\n\n\ndef gross(x):\n    return x\n";

fn priced_project() -> Project {
    let test = "from prices import net\n\n\ndef test_net():\n    assert net(1)\n";
    let app = "from prices import gross, net\n\nprint(gross(net(1)))\n";
    Project::with(&[("prices.py", PRICES), ("app.py", app), ("tests/test_prices.py", test)])
        .committed()
}

#[test]
fn without_coverage_the_functions_that_no_test_reaches_are_named() {
    let project = priced_project();
    project.write("prices.py", PRICES.replace("return x", "return x * 2"));
    assert_has(
        &project.text(&["review"]),
        "### Functions that no test reaches\n- `prices.py`: `gross`\n\n",
    );
    assert_eq!(project.text(&["review", "--format=github"]), "");
}

#[test]
fn a_repository_without_tests_is_not_told_so_for_each_function() {
    let project = priced_project();
    project.remove("tests/test_prices.py");
    project.commit("Drop the tests");
    project.write("prices.py", PRICES.replace("return x", "return x * 2"));
    assert_eq!(project.json(&["review"])["untested"]["functions"], json!([]));
    assert_has(&project.text(&["review"]), "\nNothing to report.\n");
}

#[test]
fn the_places_of_one_problem_are_one_item() {
    let project = priced_project();
    project.write("app.py", format!("import prices\n{}", "prices.gross(1)\n".repeat(5)));
    project.commit("Call it more");
    project.write("prices.py", "def net(x):\n    return x\n");
    assert_has(
        &project.text(&["review"]),
        "### Broken\n- `app.py:2`, `app.py:3`, `app.py:4` and 2 more `gross was removed",
    );
}

#[test]
fn with_coverage_the_lines_that_no_test_ran_are_named() {
    let project = priced_project();
    project.write("prices.py", PRICES.replace("return x", "x += 1\n    return x * 2"));
    project.write("lcov.info", "SF:prices.py\nDA:2,1\nDA:3,1\nDA:7,0\nDA:8,0\nend_of_record\n");
    project.text(&["coverage", "import", "lcov.info"]);
    let review = project.text(&["review"]);
    assert_has(&review, "### Lines that no test ran\n- `prices.py`: 7-8\n\n");
    assert!(!review.contains("no test reaches"), "{review}");
    assert_eq!(project.text(&["review", "--format=github"]), "");
}

#[test]
fn only_what_the_change_leaves_unused_is_named() {
    let main = "import { tax, fee } from './sums';\nimport { log } from './log';\n\
                log(tax() + fee());\n";
    let sums = "export function tax() { return 1; }\nexport function fee() { return 2; }\n\
                export function ancient() { return 3; }\n";
    let project = Project::with(&[
        ("package.json", r#"{"private": true, "scripts": {"start": "tsx src/main.ts"}}"#),
        ("src/main.ts", main),
        ("src/sums.ts", sums),
        ("src/log.ts", "export function log(x: number) { return x; }\n"),
        ("src/relic.ts", "export function unearth() { return 0; }\n"),
    ])
    .committed();
    project.write("src/main.ts", "import { tax } from './sums';\ntax();\n");
    project.write("src/sums.ts", format!("{sums}export function tip() {{ return 4; }}\n"));
    assert_has(
        &project.text(&["review"]),
        "### Left unused\n- file `src/log.ts`\n- export `fee` `src/sums.ts:2`\n\
         - export `tip` `src/sums.ts:4`\n\n",
    );
    assert_eq!(project.text(&["review", "--format=github"]), "");
}

#[test]
fn a_request_that_an_exact_route_fits_does_not_miss_a_catch_all() {
    let page = "app/sites/[id]/[...rest]/page.tsx";
    let project = Project::with(&[
        ("package.json", r#"{"dependencies": {"next": "15.0.0"}}"#),
        (page, "export default function Page() { return null; }\n"),
        ("app/api/sites/[id]/stats/route.ts", "export function GET() { return 1; }\n"),
        ("lib/load.ts", "export const load = (id) => fetch(`/sites/${id}/stats`);\n"),
    ])
    .committed();
    project.remove(page);
    assert_eq!(project.json(&["review"])["problems"], json!([]));
}
