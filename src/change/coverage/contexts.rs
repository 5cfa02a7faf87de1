//! The tests that coverage.py's contexts are named after.

use super::paths::KnownPaths;

/// No test lies in more classes than this.
const MAX_CLASS_DEPTH: usize = 4;

pub struct ContextTest<'p> {
    pub path: &'p str,
    pub qualified_name: String,
}

/// pytest-cov writes `tests/test_cart.py::TestCart::test_total[2]|run`, and coverage.py's own
/// setting `dynamic_context` writes `tests.test_cart.TestCart.test_total`.
pub fn test_of<'p>(context: &str, known: &KnownPaths<'p>) -> Option<ContextTest<'p>> {
    // A label for the whole run may come first, and the phase of the test last.
    let without_parameters = context.split('[').next()?;
    without_parameters.split('|').find_map(|part| match part.split_once("::") {
        Some((path, name)) => test_in(path, name.replace("::", "."), known),
        None => part.rmatch_indices('.').take(MAX_CLASS_DEPTH + 1).find_map(|(dot, _)| {
            let path = format!("{}.py", part[..dot].replace('.', "/"));
            test_in(&path, part[dot + 1..].to_owned(), known)
        }),
    })
}

fn test_in<'p>(
    ending: &str,
    qualified_name: String,
    known: &KnownPaths<'p>,
) -> Option<ContextTest<'p>> {
    let path = match known.ending_with(ending) {
        [only] => only,
        several => several.iter().find(|&&path| path == ending)?,
    };
    Some(ContextTest { path, qualified_name })
}
