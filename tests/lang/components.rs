//! Reading the markup of Vue and Svelte components.

use crate::support::project::Project;

const ROW: &str = "<script setup>\ndefineProps(['maxSize']);\n</script>\n";
const SCRIPT: &str =
    "<script setup>\nimport Row from './Row.vue';\nfunction size() {}\n</script>\n";

#[test]
fn a_name_in_markup_has_its_column_whatever_the_line_endings() {
    let page = format!("{SCRIPT}<template>\n  <p>é</p><Row :max-size=\"size()\" />\n</template>\n");
    for text in [page.clone(), format!("\u{feff}{}", page.replace('\n', "\r\n"))] {
        let project = Project::with(&[("Row.vue", ROW), ("Page.vue", &text)]);
        let statement =
            "SELECT name || ' ' || column FROM edge WHERE line = 6 AND target_id ORDER BY column";
        assert_eq!(project.sql(statement), ["max-size 17", "size 27"]);
    }
}

#[test]
fn broken_markup_keeps_the_uses_before_it() {
    let endings = [
        "<Row :a=\"size(".to_owned(),
        "{{ '".to_owned(),
        "<é :é=é @=\"\" v-for=\" in é\" #=é {é} {#each as é}é".to_owned(),
        "<div v-for=\"a in b\">{#each b as a}".repeat(2000),
        "</a>{/if}{:else}<".repeat(2000),
        "{".repeat(20_000),
    ];
    let mut files = vec![("Row.vue".to_owned(), ROW.to_owned())];
    for (number, ending) in endings.iter().enumerate() {
        files.push((format!("{number}.vue"), format!("{SCRIPT}{{{{ size() }}}}\n{ending}")));
        files.push((format!("{number}.svelte"), format!("{SCRIPT}{{size()}}\n{ending}")));
    }
    let resolved = "SELECT count(*) FROM calls WHERE line = 5 AND callee = 'size'";
    assert_eq!(Project::with(&files).sql(resolved), [(2 * endings.len()).to_string()]);
}
