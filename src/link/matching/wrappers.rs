//! The calls of wrappers, whose bodies are matched again with the arguments of each call.
//!
//! What comes of that is placed at the call, since no file may store the lines of another.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::by_line::MatchesByLine;
use super::matcher::Matcher;
use super::open_sites::{FinalHole, is_specific_use};
use super::pass::{OpenSite, Pass, Survey};
use super::search::Search;
use crate::facts::{DeclKind, Expr, ExprId, Facts, Site, SiteKind, Value};
use crate::frameworks::RuleFilter;
use crate::lang::is_test;
use crate::link::evaluation::{FrameId, Operand};
use crate::link::matches::{Matches, Mount, Place, RuleName, UseTarget};
use crate::link::shared::{Inputs, MAX_INPUT_DEPTH};
use crate::resolve::{Definition, Edge, EdgeKind, Outcome};

impl<'a> Matcher<'_, '_, 'a> {
    /// Follows the calls of wrappers in the file that is being matched.
    pub fn follow_wrappers(&mut self, edges: &[Edge]) {
        let inputs = self.evaluator.inputs;
        let calls_wrapper = |edge: &&Edge| match (edge.kind, edge.outcome) {
            (EdgeKind::Call | EdgeKind::AlsoCall, Outcome::Resolved(row)) => {
                inputs.wrapper_depth(row).is_some()
            }
            _ => false,
        };
        let lines: FxHashSet<u32> =
            edges.iter().filter(calls_wrapper).map(|edge| edge.line).collect();
        let mut earlier = MatchesByLine::default();
        for site in &self.unit.facts.sites {
            let is_wanted = match site.kind {
                SiteKind::Call => {
                    lines.contains(&site.line) || passes_path_to_variable(&self.unit.facts, site)
                }
                // The call of a module, as in `require("./routes")(app)`, has no edge.
                SiteKind::Directive => self.unit.facts.calls_module(site.expr),
                _ => false,
            };
            if is_wanted {
                self.allow_for_places(1);
                self.follow_call(site, &mut earlier);
            }
        }
        earlier.return_to(&mut self.matches);
    }

    fn follow_call(&mut self, site: &Site, earlier: &mut MatchesByLine) {
        self.evaluator.start_site();
        let call = self.operand(site.expr);
        for (function, frame) in self.evaluator.invocations(call) {
            let Some(row) = function.row() else { continue };
            self.evaluator.inquiry.read(Inputs::key_of_wrappers(&function.unit.path));
            let Some(depth) = self.evaluator.inputs.wrapper_depth(row) else { continue };
            if self.wrappers_entered.len() == usize::from(MAX_INPUT_DEPTH)
                || self.wrappers_entered.contains(&function)
                || !self.may_apply()
            {
                continue;
            }
            let survey = self.survey(function);
            // A test that builds an application of its own adds nothing to the real one.
            let may_declare = !is_test(&self.unit.path) || is_test(&function.unit.path);
            if may_declare && !matches!(self.pass, Pass::Replay(_)) {
                let passed = self.pass_routers(&survey, frame, site);
                self.keep_matches(Some(site.expr), passed, depth + 1);
            }
            if survey.replayed.is_empty() {
                continue;
            }
            let mut found = self.replay(function, frame, &survey);
            if !may_declare {
                found = Matches { uses: found.uses, ..Matches::default() };
            }
            self.move_to_site(&mut found, site);
            earlier.take_from(&mut self.matches);
            earlier.remove_guesses(site.line, &found);
            earlier.remove_known(&mut found);
            if !found.declarations.is_empty() || !found.mounts.is_empty() {
                self.matches.offers.push(self.evaluator.offer_of_replay(function));
            }
            self.keep_matches(Some(site.expr), found, depth + 1);
        }
    }

    fn survey(&mut self, wrapper: Definition<'a>) -> Rc<Survey<'a>> {
        if let Some(known) = self.cache.surveys.get(&wrapper) {
            return Rc::clone(known);
        }
        let (unbound, open_sites) = self.match_wrapper(wrapper, FrameId::NONE, Pass::Survey);
        let mut survey = Survey { unbound, ..Survey::default() };
        for open in open_sites {
            if open.functions.contains(&wrapper.id) {
                survey.replayed.push(open.expr);
            }
            for parameter in open.groups {
                if !survey.groups.contains(&parameter) {
                    survey.groups.push(parameter);
                }
            }
        }
        let survey = Rc::new(survey);
        self.cache.surveys.insert(wrapper, Rc::clone(&survey));
        survey
    }

    /// What a wrapper's body declares and uses with the arguments in `frame`, and not without them.
    fn replay(&mut self, wrapper: Definition<'a>, frame: FrameId, survey: &Survey<'a>) -> Matches {
        let pass = Pass::Replay(survey.replayed.clone());
        let (bound, open_sites) = self.match_wrapper(wrapper, frame, pass);
        // The arguments may come from the caller's own parameters.
        self.evaluator.needs.texts.extend(open_sites.into_iter().flat_map(|open| open.parameters));

        let Matches { mut declarations, mut uses, mut mounts, offers, .. } = bound;
        let unbound = &survey.unbound;
        declarations.retain(|new| {
            !new.key.has_holes() || unbound.declarations.iter().all(|old| old.key != new.key)
        });
        mounts.retain(|new| {
            unbound.mounts.iter().all(|old| old.group != new.group || old.prefixes != new.prefixes)
        });
        uses.retain(|new| {
            matches!(new.target, UseTarget::Name { .. })
                && is_specific_use(new, FinalHole::Segment)
                && unbound.uses.iter().all(|old| old.target != new.target)
        });
        Matches { declarations, uses, mounts, offers, ..Matches::default() }
    }

    fn match_wrapper(
        &mut self,
        wrapper: Definition<'a>,
        frame: FrameId,
        pass: Pass,
    ) -> (Matches, Vec<OpenSite<'a>>) {
        self.inside_wrapper(wrapper, frame, pass, |inner, filter| inner.match_body(wrapper, filter))
    }

    fn match_body(&mut self, wrapper: Definition<'a>, filter: &RuleFilter) {
        let sites = self.evaluator.sites_of(wrapper);
        let mut search = Search::new(filter);
        self.find_candidates_among(sites.clone(), &mut search);
        self.match_attempts(&search);
        let mut earlier = MatchesByLine::default();
        for site in &self.unit.facts.sites[sites] {
            let is_wanted = match &self.pass {
                Pass::Replay(replayed) => replayed.contains(&site.expr),
                _ => matches!(site.kind, SiteKind::Call | SiteKind::Directive),
            };
            if is_wanted {
                self.follow_call(site, &mut earlier);
            }
        }
        earlier.return_to(&mut self.matches);
    }

    /// Mounts each parameter that takes a router in the router that it is passed.
    fn pass_routers(&mut self, survey: &Survey<'a>, frame: FrameId, site: &Site) -> Matches {
        let mut passed = Matches::default();
        for &parameter in &survey.groups {
            self.evaluator.start_site();
            let Some(argument) = self.evaluator.argument_for(parameter, frame) else { continue };
            let Some(group) = self.evaluator.group_of_definition(parameter) else { continue };
            let Some(parent) = self.evaluator.group(argument) else { continue };
            passed.offers.extend(self.evaluator.offers_of_type(parameter, argument));
            passed.mounts.push(Mount {
                exceptions: Vec::new(),
                versioning: None,
                is_own: false,
                group,
                parent: Some(parent),
                prefixes: Vec::new(),
                guards: Vec::new(),
                is_fallback: false,
                place: Place::on_line(site.line),
                rule: RuleName { framework: "argument".to_owned(), name: "router".to_owned() },
            });
        }
        passed
    }

    /// Makes matches from a wrapper's body those of the call at `site`.
    fn move_to_site(&mut self, found: &mut Matches, site: &Site) {
        let source = site.owner.map(|owner| self.unit.symbol_row(owner));
        let call = self.call_at(site.expr);
        let named = call.named.iter().map(|&(_, argument)| argument);
        let arguments: Vec<Operand> = call.positional.iter().copied().chain(named).collect();
        let unit = self.unit;
        let place_of = |key: &str| {
            let literal = arguments.iter().find_map(|&argument| match argument {
                Operand::Written { unit: written_in, expr, .. }
                    if written_in == unit && unit.facts.text_of(expr) == Some(key) =>
                {
                    unit.facts.place_of(expr)
                }
                _ => None,
            });
            literal.map_or(Place::on_line(site.line), Place::from)
        };
        for declaration in &mut found.declarations {
            declaration.place = place_of(declaration.key.as_str());
            declaration.source = source;
            declaration.body = None;
            declaration.visible.take_if(|visible| visible.lines.is_some());
        }
        for used in &mut found.uses {
            let UseTarget::Name { keys, .. } = &used.target else { continue };
            used.place = place_of(keys.first().map_or("", |key| key.as_str()));
            used.source = source;
        }
        for mount in &mut found.mounts {
            mount.place = Place::on_line(site.line);
        }
    }
}

/// Whether a call such as `get("/orders")` is of a variable. That may hold a wrapper although the
/// resolver, which goes by types, has found none.
fn passes_path_to_variable(facts: &Facts, site: &Site) -> bool {
    let Expr::Call { callee, ref arguments, .. } = *facts.expr(site.expr) else { return false };
    let Expr::Local { decl, .. } = *facts.expr(callee) else { return false };
    let Some(first) = arguments.first() else { return false };
    let is_path = |&part: &ExprId| facts.text_of(part).is_some_and(|text| text.contains('/'));
    matches!(facts.decl(decl).kind, DeclKind::Variable { .. })
        && match facts.value(first.value) {
            Some(Value::Joined(parts)) => parts.iter().any(is_path),
            _ => is_path(&first.value),
        }
}
