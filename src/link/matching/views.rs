//! The filters that look into calls, handlers and classes, such as `{router|through:'Use'}`.

use itertools::Itertools;

use super::captured::{Captured, marked_text};
use super::matcher::Matcher;
use crate::facts::{DeclKind, Flags};
use crate::frameworks::{ChainView, CodeView, HOLE};
use crate::link::evaluation::{Datum, Innermost, Operand};

const VERBS: [&str; 9] =
    ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "CONNECT", "TRACE"];

impl<'a> Matcher<'_, '_, 'a> {
    /// `items` are those of the filtered value, which may be a list.
    pub fn code_view_of(
        &mut self,
        mut items: Vec<Captured<'a>>,
        view: CodeView,
    ) -> Option<Captured<'a>> {
        match view {
            CodeView::LastItem => items.pop(),
            CodeView::ButLast => {
                items.pop();
                list_of(items)
            }
            CodeView::Verbs => {
                let verbs = items.iter().flat_map(|item| self.verbs_of(item));
                list_of(verbs.map(Captured::text).collect())
            }
            CodeView::LeadingPaths => list_of(self.leading_paths(items)),
            CodeView::Handlers => list_of(self.handlers(&items)),
            CodeView::TextOrConstant => {
                list_of(items.iter().flat_map(|item| self.texts_or_constant(item)).collect())
            }
            CodeView::NestRoutes => {
                list_of(items.iter().flat_map(|item| self.nest_routes(item)).collect())
            }
            CodeView::Callee => {
                let call = self.evaluator.first_call(last_code(&items)?)?;
                Some(Captured::Code(call.callee))
            }
            CodeView::Parameter => self.first_parameter(last_code(&items)?).map(Captured::Code),
            CodeView::Paths => {
                let code = last_code(&items)?;
                let typed = type_of_parameter(code).unwrap_or(code);
                list_of(self.evaluator.paths(typed).iter().map(Captured::text).collect())
            }
            CodeView::Bases => {
                let class = self.evaluator.symbol(last_code(&items)?)?;
                list_of_code(self.evaluator.inquiry.ancestors(class))
            }
            CodeView::Concrete => {
                let method = self.evaluator.symbol(last_code(&items)?)?;
                let owner = self.evaluator.owner(method);
                let is_in_interface = owner.is_some_and(|owner| owner.has_flag(Flags::INTERFACE));
                if is_in_interface || method.has_flag(Flags::ABSTRACT) { None } else { items.pop() }
            }
            CodeView::Annotations => {
                let subject = self.evaluator.symbol(last_code(&items)?)?;
                list_of_code(self.evaluator.annotations(subject))
            }
            CodeView::Unwrapped => {
                Some(Captured::Code(self.without_decorators(last_code(&items)?).handler))
            }
            CodeView::Wrappers => {
                list_of_code(self.without_decorators(last_code(&items)?).wrappers)
            }
            CodeView::HttpHandler => Some(self.http_handler(last_code(&items)?)),
            CodeView::Arguments => self.arguments_of(last_code(&items)?),
        }
    }

    /// `names` has the names of the methods in question, with blanks between them.
    pub fn chain_view_of(
        &mut self,
        items: Vec<Captured<'a>>,
        view: ChainView,
        names: &str,
    ) -> Option<Captured<'a>> {
        let names: Vec<&str> = names.split_whitespace().collect();
        let mut results = Vec::new();
        for item in items {
            let Captured::Code(code) = item else { continue };
            if view == ChainView::Through {
                results.push(Captured::Code(self.evaluator.before_calls(code, &names)));
                continue;
            }
            for (name, call) in self.evaluator.chain_of(code) {
                if names.contains(&name.as_str()) {
                    let mut entries = vec![("name".to_owned(), Captured::text(name))];
                    if let Some(&argument) = call.positional.last() {
                        entries.push(("argument".to_owned(), Captured::Code(argument)));
                    }
                    results.push(Captured::Record(entries.into()));
                }
            }
        }
        list_of(results)
    }

    /// A library's constant is known by its name, as in `http.MethodGet` and `RequestMethod.GET`.
    pub fn verbs_of(&mut self, value: &Captured<'a>) -> Vec<String> {
        let texts = self.texts_of(value);
        if let Captured::Code(code) = *value
            && texts.iter().all(|text| text.contains(HOLE))
        {
            let paths = self.evaluator.paths(code);
            let names = paths.iter().filter_map(|path| path.rsplit('.').next());
            let names = names.map(|name| name.trim_start_matches("Method").to_uppercase());
            let verbs: Vec<String> =
                names.filter(|name| VERBS.contains(&name.as_str())).unique().collect();
            if !verbs.is_empty() {
                return verbs;
            }
        }
        texts.iter().map(|text| text.to_uppercase()).collect()
    }

    fn first_parameter(&mut self, function: Operand<'a>) -> Option<Operand<'a>> {
        let function = self.evaluator.callees(function).first()?.definition()?;
        self.evaluator.inquiry.read_value(function);
        let parameter = function.unit.facts.body_of(function.id)?.parameters.first()?;
        Some(function.sibling(parameter.decl?).into())
    }

    /// A record with `handler` or `router`, and with `middleware` and `prefix` if there are any.
    fn http_handler(&mut self, code: Operand<'a>) -> Captured<'a> {
        let served = self.evaluator.served_by(code);
        let mut entries = vec![match served.innermost {
            Innermost::Handler(handler) => ("handler", Captured::Code(handler)),
            Innermost::Router(router) => ("router", Captured::Code(router)),
        }];
        if let Some(middleware) = list_of_code(served.middleware) {
            entries.push(("middleware", middleware));
        }
        let mut prefix = String::new();
        for part in served.prefixes {
            match self.evaluator.evaluate(part) {
                Datum::Text(text) => prefix.push_str(&marked_text(&text)),
                _ => prefix.push(HOLE),
            }
        }
        if !prefix.is_empty() {
            entries.push(("prefix", Captured::text(prefix)));
        }
        Captured::Record(entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
    }
}

/// The type that a parameter is declared with. Most languages keep it as the parameter's value.
pub fn type_of_parameter(code: Operand) -> Option<Operand> {
    let parameter = code.definition().filter(|found| found.is_parameter())?;
    let DeclKind::Variable { declared, value } = parameter.decl().kind else { return None };
    Some(code.sibling(declared.unwrap_or(value)))
}

/// No items are an absent value, and a single one stands for itself.
pub fn list_of(mut items: Vec<Captured>) -> Option<Captured> {
    if items.len() > 1 { Some(Captured::List(items.into())) } else { items.pop() }
}

fn list_of_code<'a>(items: Vec<impl Into<Operand<'a>>>) -> Option<Captured<'a>> {
    list_of(items.into_iter().map(|item| Captured::Code(item.into())).collect())
}

/// A filter that needs one piece of code takes the last item of a list.
fn last_code<'a>(items: &[Captured<'a>]) -> Option<Operand<'a>> {
    match *items.last()? {
        Captured::Code(code) => Some(code),
        _ => None,
    }
}
