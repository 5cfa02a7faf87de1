//! The surface of the working tree's change, in short lines.

use serde_json::Value;

use crate::support::project::Project;

/// Each concern as `kind path:line`.
pub fn concerns(project: &Project) -> Vec<String> {
    let describe =
        |row: &Value| format!("{} {}:{}", text_of(row, "kind"), text_of(row, "path"), row["line"]);
    rows(project, "concerns").iter().map(describe).collect()
}

/// Each fact as `kind name detail`.
pub fn facts(project: &Project) -> Vec<String> {
    let describe = |row: &Value| {
        let fields = ["kind", "name", "detail"].map(|field| text_of(row, field));
        fields.join(" ").trim_end().to_owned()
    };
    rows(project, "facts").iter().map(describe).collect()
}

pub const NONE: [&str; 0] = [];

fn rows(project: &Project, list: &str) -> Vec<Value> {
    project.json(&["risk"])["surface"][list].as_array().unwrap().clone()
}

fn text_of<'v>(row: &'v Value, field: &str) -> &'v str {
    row[field].as_str().unwrap_or("")
}
