//! The members of anonymous types and of object literals are symbols that lists leave out.

use crate::support::project::Project;

const BUTTON: &str = r#"export function Button(props: { caption: string }) {
  const style = { tint: "red" };
  send({ passing: true });
  return style.tint;
}
export function tint() {}
const shown = <Button caption="Pay" />;
"#;

fn fields_of(project: &Project) -> Vec<String> {
    project.sql("SELECT qualified_name FROM symbols WHERE kind = 'field' ORDER BY line")
}

#[test]
fn a_literal_that_is_only_passed_on_declares_nothing() {
    let project = Project::with(&[("button.tsx", BUTTON)]);
    assert_eq!(fields_of(&project), ["Button.caption", "Button.tint"]);
}

#[test]
fn lists_leave_them_out_and_their_names_find_them() {
    let project = Project::with(&[("button.tsx", BUTTON)]).committed();
    let outline = project.json(&["query", "outline", "button.tsx"]);
    let names: Vec<_> =
        outline["rows"].as_array().unwrap().iter().map(|row| &row["name"]).collect();
    assert_eq!(names, ["Button", "tint", "shown"]);
    assert!(!project.text(&["query", "symbols", "capt"]).contains("caption"));
    assert!(project.text(&["query", "symbols", "caption"]).contains("Button.caption"));
    assert!(project.text(&["query", "usages", "Button.caption"]).contains('7'));
    assert!(project.text(&["show", "tint"]).contains("function tint"));

    project.replace("button.tsx", r#"tint: "red""#, r#"tint: "red", weight: 2"#);
    let changed = project.text(&["query", "changed"]);
    assert!(
        changed.contains("modified function Button") && !changed.contains("weight"),
        "{changed}"
    );
}

#[test]
fn a_table_of_data_declares_nothing() {
    let entries: String = (0..201).map(|number| format!("word{number}: '',\n")).collect();
    let source = format!("export const words = {{\n{entries}}};\nconst few = {{ one: 1 }};\n");
    assert_eq!(fields_of(&Project::with(&[("words.ts", source)])), ["few.one"]);
}
