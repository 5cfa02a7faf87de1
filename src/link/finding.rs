//! A file's matches in words, for `loom debug`.

use itertools::Itertools;
use serde::Serialize;

use super::matches::{
    Declaration, GroupId, Guarded, Matches, Mount, Place, RuleName, SymbolUseKind, Target, Use,
    UseTarget,
};

/// Something that a rule did at one line.
#[derive(Serialize)]
pub struct Finding {
    pub line: u32,
    pub text: String,
    pub rule: String,
}

/// In the order of their lines. Keys are shown without the prefixes that mounts give them.
pub fn findings(matches: &Matches) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut add = |place: Place, rule: &RuleName, text: String| {
        findings.push(Finding { line: place.line, text, rule: rule.to_string() });
    };
    for declaration in &matches.declarations {
        add(declaration.place, &declaration.rule, describe_declaration(declaration));
    }
    for used in &matches.uses {
        add(used.place, &used.rule, describe_use(used));
    }
    for mount in &matches.mounts {
        add(mount.place, &mount.rule, describe_mount(mount));
    }
    for guard in &matches.guards {
        let guarded = match &guard.guarded {
            Guarded::Symbol(_) => "a symbol".to_owned(),
            Guarded::Group { group, .. } => describe_group(*group),
        };
        add(
            guard.place,
            &guard.rule,
            format!("guards {guarded} by {}", describe_target(&guard.by)),
        );
    }
    for entry in &matches.entries {
        add(entry.place, &entry.rule, "marks an entry point".to_owned());
    }
    for root in &matches.roots {
        let text = format!("makes {} a root", describe_group(root.group));
        add(Place::on_line(1), &root.rule, text);
    }
    findings.sort_by_key(|finding| finding.line);
    findings
}

fn describe_declaration(declaration: &Declaration) -> String {
    let mut text = format!("declares {} `{}`", declaration.kind, declaration.key);
    if let Some(group) = declaration.group {
        text += &format!(" in {}", describe_group(group));
    }
    if let Some(handler) = &declaration.runs {
        text += &format!(", which runs {}", describe_target(handler));
    }
    if let Some(symbol) = &declaration.means {
        text += &format!(", which means {}", describe_target(symbol));
    }
    if !declaration.guards.is_empty() {
        text += &format!(", after {}", declaration.guards.iter().map(describe_target).join(", "));
    }
    text
}

fn describe_use(used: &Use) -> String {
    let target = match &used.target {
        UseTarget::Name { kind, keys } => {
            format!("uses {kind} {}", keys.iter().map(|key| format!("`{key}`")).join(" or "))
        }
        UseTarget::Symbol { target, kind: SymbolUseKind::Reference } => {
            format!("refers to {}", describe_target(target))
        }
        UseTarget::Symbol { target, .. } => format!("calls {}", describe_target(target)),
    };
    if used.is_certain { target } else { format!("possibly {target}") }
}

fn describe_mount(mount: &Mount) -> String {
    let mut text = format!("mounts {}", describe_group(mount.group));
    if let Some(parent) = mount.parent {
        text += &format!(" in {}", describe_group(parent));
    }
    for prefix in &mount.prefixes {
        text += &format!(", with the {} prefix `{}`", prefix.kind, prefix.key);
    }
    text
}

fn describe_target(target: &Target) -> String {
    match target.symbol {
        Some(_) => format!("`{}`", target.written),
        None if target.written.is_empty() => "a function without a name".to_owned(),
        None => format!("`{}` (not in the repository)", target.written),
    }
}

/// A group has no name. The start of its hash is enough to recognise it in another file.
fn describe_group(group: GroupId) -> String {
    format!("group {:04x}", group.0 as u16)
}
