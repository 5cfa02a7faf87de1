//! The dependencies in `package.json` and `composer.json`.

use serde_json::{Map, Value};

use super::declared::{DependencyList, DependencyRole, ListBuilder};
use crate::lang::typescript::read_json;

const NPM_SECTIONS: [&str; 4] =
    ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"];
const LOCAL_PREFIXES: [&str; 5] = ["workspace:", "file:", "link:", "portal:", "."];

pub fn read_package(text: &str) -> Result<DependencyList, String> {
    read_sections(text, &NPM_SECTIONS)
}

pub fn read_composer(text: &str) -> Result<DependencyList, String> {
    let mut list = read_sections(text, &["require", "require-dev"])?;
    // A name without a vendor is PHP itself, or one of its extensions.
    list.dependencies.retain(|dependency| dependency.name.contains('/'));
    Ok(list)
}

fn read_sections(text: &str, sections: &[&str]) -> Result<DependencyList, String> {
    let manifest: Map<String, Value> = read_json(text)?;
    let mut builder = ListBuilder::new(text);
    builder.list.own_name = manifest.get("name").and_then(Value::as_str).map(str::to_owned);
    for &section in sections {
        let Some(Value::Object(entries)) = manifest.get(section) else { continue };
        for (name, requirement) in entries {
            let Some(requirement) = requirement.as_str() else { continue };
            let is_local = LOCAL_PREFIXES.iter().any(|prefix| requirement.starts_with(prefix));
            let role = if is_local { DependencyRole::Local } else { DependencyRole::Direct };
            builder.add(section, name, requirement, role);
        }
    }
    Ok(builder.list)
}
