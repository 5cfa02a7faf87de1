//! A JSON file as a syntax tree, in which edits keep the comments and the layout.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::Value;

use crate::hosts::files::Refusal;

/// What may be left of a file that loom created, without white space. opencode adds its schema to
/// any file that it reads.
const EMPTY_SETTINGS: [&str; 3] =
    ["{}", r#"{"version":1}"#, r#"{"$schema":"https://opencode.ai/config.json"}"#];

pub struct Document {
    root: CstRootNode,
    pub settings: CstObject,
}

impl Document {
    pub fn parse(text: &str) -> Result<Self, Refusal> {
        // Parse strictly, so that a file which no host could read is refused.
        let options = ParseOptions {
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            ..ParseOptions::default()
        };
        let text = if text.trim().is_empty() { "{}\n" } else { text };
        let root = CstRootNode::parse(text, &options)
            .map_err(|cause| format!("it is not valid JSON: {cause}"))?;
        let settings = root.object_value_or_create().ok_or("it is not a JSON object")?;
        Ok(Self { root, settings })
    }

    /// The text is empty if no setting is left.
    pub fn into_text(self) -> String {
        let text = self.root.to_string();
        let without_spaces: String = text.split_whitespace().collect();
        if EMPTY_SETTINGS.contains(&without_spaces.as_str()) { String::new() } else { text }
    }
}

pub fn object_under(parent: &CstObject, key: &str) -> Result<CstObject, Refusal> {
    parent.object_value_or_create(key).ok_or_else(|| format!("`{key}` is not an object"))
}

/// Removes a member that holds nothing, not even a comment.
pub fn remove_if_empty(parent: &CstObject, key: &str) {
    let is_empty =
        |value: CstNode| value.to_string().chars().all(|c| c.is_whitespace() || "{}[]".contains(c));
    if let Some(member) = parent.get(key)
        && member.value().is_some_and(is_empty)
    {
        member.remove();
    }
}

pub fn parse_value(text: &str) -> Option<Value> {
    CstRootNode::parse(text, &ParseOptions::default()).ok()?.to_serde_value()
}

pub fn to_input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(to_input).collect()),
        Value::Object(fields) => CstInputValue::Object(
            fields.iter().map(|(name, value)| (name.clone(), to_input(value))).collect(),
        ),
    }
}
