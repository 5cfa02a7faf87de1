//! The dependencies in `go.mod`.

use super::declared::{DependencyList, DependencyRole, ListBuilder};
use crate::lang::go::{directive_arguments, first_word};

const SECTION: &str = "require";

pub fn read(text: &str) -> Result<DependencyList, String> {
    let mut builder = ListBuilder::new(text);
    let module_lines = directive_arguments("module", text);
    builder.list.own_name = module_lines.first().map(|line| first_word(line).to_owned());
    for arguments in directive_arguments(SECTION, text) {
        let version = arguments.split_whitespace().nth(1).unwrap_or("");
        builder.add(SECTION, first_word(arguments), version, DependencyRole::Direct);
    }

    let lines: Vec<&str> = text.lines().collect();
    for dependency in &mut builder.list.dependencies {
        let line = lines.get(dependency.line as usize - 1);
        let comment = line.and_then(|line| line.split_once("//"));
        if comment.is_some_and(|(_, comment)| comment.trim_start().starts_with("indirect")) {
            dependency.role = DependencyRole::Indirect;
        }
    }
    Ok(builder.list)
}
