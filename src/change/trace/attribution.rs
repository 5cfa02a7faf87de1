//! Turning what the interpreters saw into the repository's own functions and tests.

use rustc_hash::FxHashSet;

use super::events::{Code, CodeKind, Scope, Trace};
use crate::change::observations::{Function, Outlines, Run, Source};

/// The function of each piece of code in a trace. Code at a file's top level has none.
pub fn functions_of<'o>(trace: &Trace, outlines: &'o Outlines) -> Vec<Option<&'o Function>> {
    trace.code.iter().map(|code| function_of(code, outlines)).collect()
}

fn function_of<'o>(code: &Code, outlines: &'o Outlines) -> Option<&'o Function> {
    if code.kind == CodeKind::TopLevel {
        return None;
    }
    let outline = outlines.get(&code.path)?;
    // A function without a definition of its own, such as a lambda, is a part of the one around it.
    outline.function_named(&code.name, code.line).or_else(|| outline.function_at(code.line))
}

/// The paths of the files that have code or tests in a trace.
pub fn paths_of(trace: &Trace) -> impl Iterator<Item = &str> {
    trace.code.iter().map(|code| code.path.as_str()).chain(test_paths(trace))
}

fn test_paths(trace: &Trace) -> impl Iterator<Item = &str> {
    trace.scopes.keys().filter_map(|scope| match scope {
        Scope::Test { path, .. } => Some(path.as_str()),
        _ => None,
    })
}

/// Gives each test the functions that it ran, and those that ran once on behalf of several tests.
pub fn run_of<'o>(trace: &Trace, outlines: &'o Outlines) -> Run<'o> {
    let functions = functions_of(trace, outlines);
    let functions_behind = |scopes: Vec<&Scope>| -> Vec<&Function> {
        trace.code_behind(scopes).into_iter().filter_map(|code| functions[code]).collect()
    };
    let test_paths: FxHashSet<&str> = test_paths(trace).collect();

    let mut run = Run::new(Source::Trace, outlines);
    let mut outside = Vec::new();
    for (scope, record) in &trace.scopes {
        match scope {
            Scope::Outside => outside.push(scope),
            Scope::Module(path) if !test_paths.contains(path.as_str()) => outside.push(scope),
            Scope::Module(_) | Scope::Shared(_) => {}
            Scope::Test { path, names } => {
                let Some(outline) = outlines.get(path) else { continue };
                let ran = functions_behind(vec![scope, &Scope::Module(path.clone())]);
                for name in outline.test_names(names) {
                    run.add_test(path, name, &ran, record.is_complete == Some(true));
                }
            }
        }
    }
    run.add_outside_tests(&functions_behind(outside));
    run.add_remaining(functions.iter().flatten().copied());
    run
}
