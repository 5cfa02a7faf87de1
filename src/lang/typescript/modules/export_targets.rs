//! The values in a package's `exports` and `imports`, and the conditions that choose among them.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::mappings::{Mapping, best_match};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum ExportTarget {
    Path(String),
    /// Each condition with its target. Of those that hold, the one that is written first wins.
    Conditional(Vec<(String, ExportTarget)>),
    Fallbacks(Vec<ExportTarget>),
    /// `null`, which hides what a wider pattern would give.
    Hidden,
}

/// What decides between the targets of a conditional export.
#[derive(Clone, Default)]
pub struct ExportConditions {
    pub loader: Loader,
    pub resolution: Option<ModuleResolution>,
    /// The config's `customConditions`.
    pub custom: Vec<String>,
}

/// How a module is loaded at run time.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Loader {
    #[default]
    Import,
    Require,
}

/// The compiler's `moduleResolution`.
#[derive(Clone, Copy, PartialEq)]
pub enum ModuleResolution {
    /// `node16` and later.
    Node,
    Bundler,
    /// `node10`, which does not know `exports`.
    Legacy,
}

impl ExportConditions {
    /// One set of conditions for each way in which projects commonly load a package.
    pub fn usual() -> [Self; 4] {
        let resolved_by = |resolution| Self { resolution: Some(resolution), ..Self::default() };
        [
            Self::default(),
            Self { loader: Loader::Require, ..Self::default() },
            resolved_by(ModuleResolution::Bundler),
            resolved_by(ModuleResolution::Legacy),
        ]
    }

    fn holds(&self, condition: &str) -> bool {
        let holds_by_default = match condition {
            "default" | "types" => true,
            "import" => self.loader == Loader::Import,
            "require" => self.loader == Loader::Require,
            "node" => self.resolution != Some(ModuleResolution::Bundler),
            _ => condition.strip_prefix("types@").is_some_and(fits_newest_compiler),
        };
        holds_by_default || self.custom.iter().any(|custom| custom == condition)
    }
}

impl ExportTarget {
    pub fn from_json(value: Value) -> Self {
        match value {
            Value::String(path) => Self::Path(path),
            Value::Object(entries) => {
                let targets = entries
                    .into_iter()
                    .map(|(condition, target)| (condition, Self::from_json(target)));
                Self::Conditional(targets.collect())
            }
            Value::Array(items) => {
                Self::Fallbacks(items.into_iter().map(Self::from_json).collect())
            }
            _ => Self::Hidden,
        }
    }

    /// Adds the paths whose conditions hold, in order. A `null` ends the search.
    fn collect_paths<'t>(
        &'t self,
        holds: &dyn Fn(&str) -> bool,
        paths: &mut Vec<&'t str>,
    ) -> ControlFlow<()> {
        match self {
            Self::Path(path) => {
                if !paths.contains(&path.as_str()) {
                    paths.push(path);
                }
            }
            Self::Conditional(targets) => {
                for (condition, target) in targets {
                    if holds(condition) {
                        target.collect_paths(holds, paths)?;
                    }
                }
            }
            Self::Fallbacks(targets) => {
                for target in targets {
                    target.collect_paths(holds, paths)?;
                }
            }
            Self::Hidden => return ControlFlow::Break(()),
        }
        ControlFlow::Continue(())
    }
}

/// Reads an object whose keys are patterns, such as `./features/*` or `#cart`.
pub fn mappings_from_json(entries: Map<String, Value>) -> Vec<Mapping<ExportTarget>> {
    entries
        .into_iter()
        .map(|(pattern, target)| Mapping { pattern, target: ExportTarget::from_json(target) })
        .collect()
}

/// The paths that `name` is mapped to, best first. Returns `None` if no pattern fits it.
pub fn mapped_paths(
    mappings: &[Mapping<ExportTarget>],
    name: &str,
    conditions: &ExportConditions,
) -> Option<Vec<String>> {
    let matched = best_match(mappings, name)?;
    let mut paths = Vec::new();
    // The paths that come before a `null` still count, so it does not matter how a search ends.
    let _ = matched.target.collect_paths(&|condition| conditions.holds(condition), &mut paths);
    // Those paths are often build output that a checkout lacks, so other forms of the code follow.
    if !paths.is_empty() {
        let is_accepted = |condition: &str| is_same_code(condition) || conditions.holds(condition);
        let _ = matched.target.collect_paths(&is_accepted, &mut paths);
    }
    Some(paths.into_iter().map(|path| matched.substitute(path)).collect())
}

/// Whether a range of TypeScript's versions, such as `>=5.2`, has no upper end.
pub fn fits_newest_compiler(range: &str) -> bool {
    range == "*" || (range.starts_with('>') && !range.contains('<'))
}

/// Whether a condition names the same code in another form, and not code for another platform.
fn is_same_code(condition: &str) -> bool {
    matches!(condition, "module" | "development") || condition.ends_with("source")
}
