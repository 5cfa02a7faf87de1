//! Tables of dependencies as Cargo, Poetry and Pipenv write them.

use toml::Value;

use super::declared::{DependencyRole, ListBuilder};

/// The keys and the values of a table. Anything else has none.
pub fn entries(table: Option<&Value>) -> impl Iterator<Item = (&String, &Value)> {
    table.and_then(Value::as_table).into_iter().flatten()
}

/// Adds the entries `name = "1.0"` and `name = { version = "1.0" }` of a table.
pub fn add_table(builder: &mut ListBuilder, section: &str, table: Option<&Value>) {
    for (name, entry) in entries(table) {
        let is_local = entry.get("path").is_some();
        let role = if is_local { DependencyRole::Local } else { DependencyRole::Direct };
        builder.add(section, name, &requirement_of(entry), role);
    }
}

pub fn requirement_of(entry: &Value) -> String {
    match entry {
        Value::String(requirement) => requirement.clone(),
        // Poetry lists one alternative for each platform or version of Python.
        Value::Array(alternatives) => {
            alternatives.iter().map(requirement_of).collect::<Vec<_>>().join(" || ")
        }
        _ if entry.get("workspace").is_some() => "workspace".to_owned(),
        _ => {
            let written = ["version", "git", "url"].iter().find_map(|key| entry.get(key)?.as_str());
            written.unwrap_or("").to_owned()
        }
    }
}
