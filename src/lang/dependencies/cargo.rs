//! The dependencies in `Cargo.toml`.

use toml::Value;

use super::declared::{DependencyList, DependencyRole, ListBuilder};
use super::toml_tables::{add_table, entries, requirement_of};
use crate::lang::modules::{read_toml, toml_at};

const SECTIONS: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];
const SHARED_SECTION: &str = "workspace.dependencies";

pub fn read(text: &str) -> Result<DependencyList, String> {
    let manifest = read_toml(text)?;
    let mut builder = ListBuilder::new(text);
    let own_name = toml_at(&manifest, "package.name").and_then(Value::as_str);
    builder.list.own_name = own_name.map(str::to_owned);
    for section in SECTIONS {
        add_table(&mut builder, section, manifest.get(section));
        for (target, tables) in entries(manifest.get("target")) {
            add_table(&mut builder, &format!("target.{target}.{section}"), tables.get(section));
        }
    }
    for (name, entry) in entries(toml_at(&manifest, SHARED_SECTION)) {
        builder.add(SHARED_SECTION, name, &requirement_of(entry), DependencyRole::Shared);
    }
    Ok(builder.list)
}
