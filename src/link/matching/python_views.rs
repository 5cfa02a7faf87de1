//! The filters whose logic is particular to FastAPI, Flask and pytest.

use super::captured::Captured;
use super::matcher::Matcher;
use crate::facts::ParameterKind;
use crate::link::evaluation::{Datum, Operand};
use crate::resolve::{Definition, Module};

/// The calls whose first argument FastAPI and Starlette run before a handler.
const DEPENDENCY_MARKERS: [&str; 3] =
    ["fastapi.Depends", "fastapi.Security", "starlette.middleware.Middleware"];
/// The decorators of these packages register or describe a view, and do not wrap it.
const FLASK_PACKAGES: [&str; 5] =
    ["flask", "quart", "flask_restx", "flask_restplus", "flask_restful"];

impl<'a> Matcher<'_, '_, 'a> {
    /// What is in each `Depends(…)` of a list, of a function's parameters or of a class's fields.
    pub fn dependencies_of(&mut self, code: Operand<'a>) -> Vec<Captured<'a>> {
        let markers = match self.evaluator.evaluate(code) {
            Datum::Symbol(symbol) => {
                let variables = self.evaluator.variables_of(symbol).into_iter();
                variables.flat_map(|variable| self.evaluator.metadata_of(variable)).collect()
            }
            _ => self.evaluator.items(code),
        };
        let mut dependencies = Vec::new();
        for marker in markers {
            let Some(call) = self.call_behind(marker) else { continue };
            let paths = self.evaluator.paths(call.callee);
            if paths.iter().any(|path| DEPENDENCY_MARKERS.contains(&path.as_str())) {
                let dependency = call.positional.first().copied().or(call.keyword("dependency"));
                dependencies.extend(dependency.map(Captured::Code));
            }
        }
        dependencies
    }

    /// The decorators that run around a Flask view. One above the route's own is applied too late.
    pub fn view_decorators_of(&mut self, code: Operand<'a>) -> Vec<Captured<'a>> {
        let Some(view) = self.evaluator.symbol(code) else { return Vec::new() };
        let mut decorators = Vec::new();
        let mut has_route = false;
        for annotation in self.evaluator.annotations(view) {
            let callee = self.evaluator.as_call(annotation).callee;
            let paths = self.evaluator.paths(callee);
            let mut packages = paths.iter().filter_map(|path| path.split('.').next());
            if !packages.any(|package| FLASK_PACKAGES.contains(&package)) {
                decorators.push(Captured::Code(annotation));
            } else if !has_route && paths.iter().any(|path| path.starts_with("flask.")) {
                has_route = true;
                decorators.clear();
            }
        }
        decorators
    }

    /// The names of the parameters that pytest fills with fixtures.
    pub fn fixtures_of(&mut self, test: Definition<'a>) -> Vec<Captured<'a>> {
        let Some(function) = test.function() else { return Vec::new() };
        let decorators = self.evaluator.annotations(test).into_iter();
        let num_mocks = decorators.filter(|&decorator| self.passes_mock(decorator)).count();
        let given = self.parametrized_names_of(test);
        let mut fixtures = Vec::new();
        for parameter in function.parameters.iter().skip(num_mocks) {
            let name = test.unit.facts.names.text(parameter.name);
            if parameter.kind == ParameterKind::Required && !given.iter().any(|other| other == name)
            {
                fixtures.push(Captured::text(name));
            }
        }
        fixtures
    }

    /// Whether a decorator is a `mock.patch` that is given no replacement, and so passes its own.
    fn passes_mock(&mut self, decorator: Operand<'a>) -> bool {
        let call = self.evaluator.as_call(decorator);
        let spelling = self.evaluator.spelling(call.callee);
        let num_naming_arguments = match spelling.rsplit('.').collect::<Vec<_>>()[..] {
            ["patch", ..] => 1,
            ["object", "patch", ..] => 2,
            _ => return false,
        };
        call.positional.len() <= num_naming_arguments && call.keyword("new").is_none()
    }

    /// The parameters of a test that `parametrize` gives values, on it, its class or its module.
    fn parametrized_names_of(&mut self, test: Definition<'a>) -> Vec<String> {
        let mut marks = self.evaluator.annotations(test);
        let mut holders = vec![Operand::Module(Module::of_file(test.unit))];
        if let Some(class) = self.evaluator.owner(test) {
            marks.extend(self.evaluator.annotations(class));
            holders.push(class.into());
        }
        for holder in holders {
            if let Some(listed) = self.evaluator.attribute(holder, "pytestmark") {
                marks.extend(self.evaluator.items(listed));
            }
        }
        let mut names = Vec::new();
        for mark in marks {
            let Some(call) = self.call_behind(mark) else { continue };
            if !matches!(call.callee.member_access(), Some((_, "parametrize"))) {
                continue;
            }
            // An indirect parameter goes to the fixture of its name.
            let indirect = self.listed_names(call.keyword("indirect"));
            if indirect != ["true"] {
                let given = self
                    .listed_names(call.positional.first().copied().or(call.keyword("argnames")));
                names.extend(given.into_iter().filter(|name| !indirect.contains(name)));
            }
        }
        names
    }

    /// The names in a list, or in a text with commas.
    fn listed_names(&mut self, list: Option<Operand<'a>>) -> Vec<String> {
        let texts = list.map(|list| self.evaluator.texts(list)).unwrap_or_default();
        let names =
            texts.iter().filter_map(|text| text.as_known()).flat_map(|text| text.split(','));
        names.map(|name| name.trim().to_owned()).collect()
    }
}
