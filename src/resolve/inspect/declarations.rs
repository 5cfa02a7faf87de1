//! Says in words what a declaration is, and where it stands.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::expr_parts::{call_supplying_parameter, receiver_chain};
use crate::facts::{
    Decl, DeclKind, ExprId, Facts, Flags, MAX_ROWS_PER_FILE, ScopeId, ScopeKind, Site, SiteKind,
    Symbol, SymbolId, SymbolKind,
};
use crate::lang::ExtractedFile;
use crate::resolve::types::Def;
use crate::resolve::unit::{FileId, Unit};
use crate::resolve::world::World;

/// How far above its value a variable's name is sought.
const MAX_LINES_BEFORE_VALUE: usize = 2;

/// A file that has been parsed again, since stored facts do not say where a declaration stands.
pub struct ParsedSource {
    pub text: String,
    pub extracted: ExtractedFile,
}

/// Reads and parses the file at a path.
pub type ReadSource<'r> = &'r dyn Fn(&str) -> Option<ParsedSource>;

/// What kind of thing a declaration is, as a noun.
pub(super) fn kind_of(facts: &Facts, decl: &Decl) -> &'static str {
    let is_member = facts.scope(decl.scope).kind == ScopeKind::Members;
    match decl.kind {
        DeclKind::Variable { .. } if decl.flags.contains(Flags::PARAMETER) => "parameter",
        DeclKind::Variable { .. } if is_member => "field",
        DeclKind::Variable { .. } => "variable",
        DeclKind::Function(_) if decl.flags.contains(Flags::GETTER) => "property",
        DeclKind::Function(_) if is_member => "method",
        DeclKind::Function(_) => "function",
        DeclKind::Class(_) if decl.flags.contains(Flags::INTERFACE) => "interface",
        DeclKind::Class(_) => "class",
        DeclKind::Extension(_) => "extension",
        DeclKind::Alias { .. } => "alias",
        DeclKind::Generic { .. } => "type parameter",
        DeclKind::Link(_) => "import",
        DeclKind::Macro { .. } => "macro",
    }
}

/// A declaration without its place: "the parameter `cart`".
fn noun_phrase(def: Def) -> String {
    let kind = kind_of(&def.unit.facts, def.decl());
    match def.written_name() {
        "" => format!("an unnamed {kind}"),
        name => format!("the {kind} `{name}`"),
    }
}

/// Describes declarations with their places. It parses each file once.
pub(super) struct Describer<'r> {
    read_source: ReadSource<'r>,
    sources: FxHashMap<FileId, Option<ParsedSource>>,
}

impl<'r> Describer<'r> {
    pub fn new(read_source: ReadSource<'r>) -> Self {
        Self { read_source, sources: FxHashMap::default() }
    }

    /// Such as "the method `Cart.total` (shop/cart.py:8)".
    pub fn describe(&mut self, def: Def) -> String {
        let path = &def.unit.path;
        if path.is_empty() {
            return format!("{} of the standard library", noun_phrase(def));
        }
        if let Some(library) = &def.unit.library {
            return format!("{} of the installed `{}`", noun_phrase(def), library.import_path);
        }
        let Some(source) = self.source(def.unit) else {
            return format!("{} ({path})", noun_phrase(def));
        };
        match def.decl().symbol.and_then(|symbol| source.symbol(symbol)) {
            Some(symbol) => {
                format!("the {} {}", kind_of(&def.unit.facts, def.decl()), located(symbol, path))
            }
            None if def.has_flag(Flags::PARAMETER) => {
                format!("{} {}", noun_phrase(def), source.place_of_parameter(def))
            }
            None => format!("{} {}", noun_phrase(def), source.place_of_local(def)),
        }
    }

    /// Such as "`Cart.total` (shop/cart.py:8)".
    pub fn describe_row(&mut self, world: &dyn World, row: i64) -> Option<String> {
        let file = u32::try_from(row / i64::from(MAX_ROWS_PER_FILE)).ok()?;
        let unit = world.unit_by_id(FileId(file))?;
        let index = unit.facts.slots.iter().position(|slot| unit.id.row(slot.number) == row)?;
        let symbol = self.source(unit)?.extracted.outline.get(index)?;
        Some(located(symbol, &unit.path))
    }

    fn source(&mut self, unit: &Unit) -> Option<&ParsedSource> {
        self.sources.entry(unit.id).or_insert_with(|| (self.read_source)(&unit.path)).as_ref()
    }
}

impl ParsedSource {
    /// A parameter is placed by its function. A lambda has no line, so it is placed by the call
    /// that it is passed to, or else by the symbol around it.
    fn place_of_parameter(&self, parameter: Def) -> String {
        let path = &parameter.unit.path;
        let scope = parameter.decl().scope;
        let owner = self.symbol_around(scope);
        if let Some(function) = owner
            && is_function(function)
            && !self.is_in_lambda(scope)
        {
            return format!("in {}", located(function, path));
        }
        let lambda = match owner {
            Some(owner) => format!("of a lambda in `{}`", owner.qualified_name),
            None => "of a lambda".to_owned(),
        };
        match (site_supplying(parameter), owner) {
            (Some(call), _) => {
                let callee = parameter.unit.facts.names.text(call.name);
                format!("{lambda} (passed to `{callee}` at {path}:{})", call.line)
            }
            (None, Some(owner)) => format!("{lambda} ({})", line_range(owner, path)),
            (None, None) => format!("{lambda} ({path})"),
        }
    }

    /// A local or an import is placed by its line if that is known, and else by a range of lines.
    fn place_of_local(&self, local: Def) -> String {
        let path = &local.unit.path;
        match (self.symbol_around(local.decl().scope), self.line_of_local(local)) {
            (Some(owner), Some(line)) => format!("in `{}` ({path}:{line})", owner.qualified_name),
            (Some(owner), None) => {
                format!("in `{}` ({})", owner.qualified_name, line_range(owner, path))
            }
            (None, Some(line)) => format!("({path}:{line})"),
            (None, None) => format!("({path})"),
        }
    }

    /// The line of an import, or of a variable whose value has a call in it.
    fn line_of_local(&self, local: Def) -> Option<u32> {
        let facts = &local.unit.facts;
        match local.decl().kind {
            DeclKind::Link(target) => {
                let imports = facts.imports.iter().filter(|import| import.expr == target);
                imports.map(|import| import.line).all_equal_value().ok()
            }
            DeclKind::Variable { value, .. } => {
                let mut parts = receiver_chain(facts, value).into_iter();
                let first_call = parts.find_map(|part| sole_call_site(facts, part))?;
                self.line_with_name(local.written_name(), first_call.line)
            }
            _ => None,
        }
    }

    /// The nearest line that has `name`, at or just above the line on which its value starts.
    fn line_with_name(&self, name: &str, value_line: u32) -> Option<u32> {
        let lines: Vec<(u32, &str)> = (1..=value_line).zip(self.text.lines()).collect();
        let is_separator = |character: char| !character.is_alphanumeric() && character != '_';
        let name = name.trim_matches(is_separator);
        let mut nearest = lines.into_iter().rev().take(MAX_LINES_BEFORE_VALUE + 1);
        let (line, _) = nearest.find(|(_, text)| text.split(is_separator).contains(&name))?;
        Some(line)
    }

    /// Whether a scope is in a lambda of its symbol, and not directly in that symbol's own body.
    fn is_in_lambda(&self, scope: ScopeId) -> bool {
        let facts = &self.extracted.facts;
        let owner = facts.scope(scope).owner;
        let is_function_of_owner = |id: &ScopeId| {
            facts.scope(*id).kind == ScopeKind::Function && facts.scope(*id).owner == owner
        };
        let functions_around = |id| facts.scopes_around(id).filter(is_function_of_owner);
        // Lambdas in decorators and in defaults are outside the body, and come before it.
        let functions = facts.scope_ids().filter(is_function_of_owner);
        let body =
            functions.filter(|&id| functions_around(id).count() == 1).max_by_key(|id| id.index());
        functions_around(scope).next().is_some_and(|function| Some(function) != body)
    }

    fn symbol_around(&self, scope: ScopeId) -> Option<&Symbol> {
        self.symbol(self.extracted.facts.scopes.get(scope.index())?.owner?)
    }

    fn symbol(&self, id: SymbolId) -> Option<&Symbol> {
        self.extracted.outline.get(id.index())
    }
}

fn is_function(symbol: &Symbol) -> bool {
    use SymbolKind::{Function, Macro, Method, Overload, Property, Prototype};
    matches!(symbol.kind, Function | Method | Property | Overload | Prototype | Macro)
}

/// Such as "`Cart.total` (shop/cart.py:8)".
fn located(symbol: &Symbol, path: &str) -> String {
    format!("`{}` ({path}:{})", symbol.qualified_name, symbol.line)
}

/// Such as "shop/cart.py:8-12".
fn line_range(symbol: &Symbol, path: &str) -> String {
    if symbol.end_line <= symbol.line {
        return format!("{path}:{}", symbol.line);
    }
    format!("{path}:{}-{}", symbol.line, symbol.end_line)
}

/// The call that is given the lambda which has this parameter.
fn site_supplying(parameter: Def<'_>) -> Option<&Site> {
    let facts = &parameter.unit.facts;
    let DeclKind::Variable { value, .. } = parameter.decl().kind else { return None };
    sole_call_site(facts, call_supplying_parameter(facts, value)?)
}

/// The site of a call, unless several lines share the expression.
fn sole_call_site(facts: &Facts, call: ExprId) -> Option<&Site> {
    let mut sites =
        facts.sites.iter().filter(|site| site.kind == SiteKind::Call && site.expr == call);
    let first = sites.next()?;
    if sites.any(|site| site.line != first.line) {
        return None;
    }
    Some(first)
}
