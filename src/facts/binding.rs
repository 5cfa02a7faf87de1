//! Binds each use of a name to the declarations in the same file that it can mean.
//!
//! This runs once, when the whole file has been seen, since a name may be declared after its use.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::decl::{Decl, DeclKind};
use super::expr::Expr;
use super::file::Facts;
use super::flags::{Flags, Spaces};
use super::flow::{AtFunctionEntry, FlowGraph, FlowId};
use super::ids::{DeclId, ExprId, NameId, ScopeId};
use super::scope::ScopeKind;
use super::sites::{Site, SiteKind};

/// More alternatives than this say nothing useful about a name, and are costly to evaluate.
const MAX_ALTERNATIVES: usize = 64;

/// Where in its scope a declaration can be seen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Binding {
    /// It is seen everywhere, like a Rust item.
    Hoisted,
    /// It is seen from here on, and hides earlier ones, like Rust's `let`.
    Shadowing,
    /// It is seen wherever control can get to from here, like a Python assignment.
    Flowing,
    /// It is seen only as a member, and never by its bare name.
    Member,
}

/// A use of a name that is not bound yet.
pub struct NameUse {
    /// The expression that binding will replace.
    pub expr: ExprId,
    pub flow: FlowId,
    /// The first declaration that was made after the use.
    pub next_decl: DeclId,
}

/// A use of a path such as `self.node`, whose type a condition may have narrowed.
pub struct PathUse {
    /// The expression that binding will replace.
    pub expr: ExprId,
    pub flow: FlowId,
    pub path: NameId,
    /// The member expression, which gives the type where nothing has narrowed it.
    pub member: ExprId,
}

#[derive(Clone, Copy)]
struct BoundDecl {
    decl: DeclId,
    binding: Binding,
}

type DeclList = SmallVec<[DeclId; 2]>;

/// The declarations that one use of a name can mean. There is at least one.
struct Candidates {
    decls: DeclList,
    /// See `Expr::Local`.
    flowing: bool,
}

/// Collects declarations and uses while a file is lowered, and then binds them.
pub struct Binder {
    pub flow_graph: FlowGraph,
    pub name_uses: Vec<NameUse>,
    pub path_uses: Vec<PathUse>,
    /// The declarations that assign or narrow a name which is declared elsewhere.
    pub assignments: Vec<DeclId>,
    /// The names and paths that some condition narrows.
    pub narrowed_names: FxHashSet<NameId>,
    /// The point at which control leaves each scope that has members.
    pub scope_ends: FxHashMap<ScopeId, FlowId>,
    /// The declarations of each name in each scope, in the order in which they were bound.
    bound: FxHashMap<(ScopeId, NameId), SmallVec<[BoundDecl; 2]>>,
}

impl Binder {
    pub fn new() -> Self {
        Self {
            flow_graph: FlowGraph::new(),
            name_uses: Vec::new(),
            path_uses: Vec::new(),
            assignments: Vec::new(),
            narrowed_names: FxHashSet::default(),
            scope_ends: FxHashMap::default(),
            bound: FxHashMap::default(),
        }
    }

    pub fn add_decl(&mut self, facts: &Facts, decl: DeclId, binding: Binding) {
        let Decl { scope, name, .. } = *facts.decl(decl);
        self.bound.entry((scope, name)).or_default().push(BoundDecl { decl, binding });
    }

    /// The declarations of `name` in `scope` so far.
    pub fn decls_of(&self, scope: ScopeId, name: NameId) -> impl Iterator<Item = DeclId> {
        self.bound.get(&(scope, name)).into_iter().flatten().map(|bound| bound.decl)
    }

    /// Lists the members of each scope, and replaces each use with what it means.
    pub fn bind_all(mut self, facts: &mut Facts) {
        self.move_assignments_to_their_scopes(facts);
        self.share_types_and_symbols(facts);
        self.list_members(facts);
        for name_use in std::mem::take(&mut self.name_uses) {
            self.bind_name(facts, &name_use);
        }
        for path_use in std::mem::take(&mut self.path_uses) {
            self.bind_path(facts, &path_use);
        }
    }

    /// Moves each assignment to the scope that declares its name.
    fn move_assignments_to_their_scopes(&mut self, facts: &mut Facts) {
        for assignment in std::mem::take(&mut self.assignments) {
            let Decl { name, scope: written_in, .. } = *facts.decl(assignment);
            let declares_name = |&scope: &ScopeId| self.bound.contains_key(&(scope, name));
            let Some(declared_in) = visible_scopes(facts, written_in).find(declares_name) else {
                continue;
            };
            facts.decls[assignment.index()].scope = declared_in;
            if is_narrowing(facts, assignment) {
                continue;
            }
            // Another function may run at any time, so its assignments are seen everywhere.
            let is_in_same_function =
                enclosing_function(facts, written_in) == enclosing_function(facts, declared_in);
            let binding = if is_in_same_function { Binding::Flowing } else { Binding::Hoisted };
            self.add_decl(facts, assignment, binding);
        }
    }

    /// Gives all the assignments to one variable its declared type and its symbol.
    fn share_types_and_symbols(&self, facts: &mut Facts) {
        for same_name in self.bound.values() {
            // A declaration that shadows another is a variable of its own.
            let is_reassigned = same_name.len() > 1
                && same_name.iter().all(|bound| bound.binding != Binding::Shadowing);
            if !is_reassigned {
                continue;
            }
            let mut first_type = None;
            let mut first_symbol = None;
            for bound in same_name {
                let decl = facts.decl(bound.decl);
                if let DeclKind::Variable { declared, .. } = decl.kind {
                    first_type = first_type.or(declared);
                    first_symbol = first_symbol.or(decl.symbol);
                }
            }
            for bound in same_name {
                let decl = &mut facts.decls[bound.decl.index()];
                if let DeclKind::Variable { declared, .. } = &mut decl.kind {
                    *declared = declared.or(first_type);
                    decl.symbol = decl.symbol.or(first_symbol);
                }
            }
        }
    }

    /// Fills in `Scope::members`. An assignment that a later one always replaces is not a member.
    fn list_members(&mut self, facts: &mut Facts) {
        for (&(scope, name), same_name) in &self.bound {
            if !facts.scope(scope).kind.has_members() {
                continue;
            }
            let mut final_assignments = None;
            if same_name.len() > 1
                && let Some(&end) = self.scope_ends.get(&scope)
            {
                final_assignments = assignments_at(&mut self.flow_graph, facts, end, scope, name);
            }
            let survives = |bound: &&BoundDecl| {
                bound.binding != Binding::Flowing
                    || final_assignments.as_ref().is_none_or(|decls| decls.contains(&bound.decl))
            };
            let members = same_name.iter().filter(survives).take(MAX_ALTERNATIVES);
            facts.scopes[scope.index()].members.extend(members.map(|bound| (name, bound.decl)));
        }
        for scope in &mut facts.scopes {
            scope.members.sort_unstable_by_key(|&(name, decl)| (facts.names.name(name), decl));
        }
    }

    /// Replaces a name's expression if this file declares the name. Otherwise it stays free.
    fn bind_name(&mut self, facts: &mut Facts, name_use: &NameUse) {
        let Expr::Free { name, scope: used_in, spaces } = *facts.expr(name_use.expr) else {
            return;
        };
        let candidates = visible_scopes(facts, used_in)
            .find_map(|scope| self.candidates_in(facts, name_use, scope, name, spaces));
        let Some(Candidates { decls, flowing }) = candidates else { return };
        facts.exprs[name_use.expr.index()] = match decls[..] {
            [decl] => Expr::Local { decl, spaces, flowing },
            _ => Expr::Locals { decls: decls.into_boxed_slice(), spaces, flowing },
        };
    }

    /// The declarations of one scope that a use of `name` can mean.
    fn candidates_in(
        &mut self,
        facts: &Facts,
        name_use: &NameUse,
        scope: ScopeId,
        name: NameId,
        spaces: Spaces,
    ) -> Option<Candidates> {
        let same_name = self.bound.get(&(scope, name))?;
        let is_in_spaces = |decl: DeclId| facts.decl(decl).spaces.intersects(spaces);
        let bound_as = |binding: Binding| {
            same_name
                .iter()
                .filter(move |bound| bound.binding == binding && is_in_spaces(bound.decl))
                .map(|bound| bound.decl)
        };
        if let Some(latest) = bound_as(Binding::Shadowing).rfind(|&decl| decl < name_use.next_decl)
        {
            return Candidates::new(DeclList::from_slice(&[latest]), false);
        }

        let scope_kind = facts.scope(scope).kind;
        let is_class_body = scope_kind == ScopeKind::Members;
        let mut decls: DeclList = bound_as(Binding::Hoisted).take(MAX_ALTERNATIVES).collect();
        // It only matters whether there are no assignments, one, or several.
        let num_assignments = bound_as(Binding::Flowing).take(2).count();
        let num_decls = decls.len() + num_assignments;
        let is_narrowed = num_decls > 0 && self.narrowed_names.contains(&name);
        let depends_on_flow =
            num_assignments > 1 || is_narrowed || (num_assignments == 1 && is_class_body);

        if depends_on_flow {
            let at_function_entry = if num_decls == 1 || is_class_body {
                AtFunctionEntry::Continue
            } else {
                AtFunctionEntry::Stop
            };
            let reaching =
                self.flow_graph.reaching_assignments(name_use.flow, at_function_entry, |decl| {
                    declares(facts, decl, scope, name) && is_in_spaces(decl)
                });
            let is_certain = !reaching.is_incomplete && !reaching.decls.is_empty();
            let is_narrowed_on_every_path = is_certain
                && !reaching.may_be_unassigned
                && reaching.decls.iter().all(|&decl| is_narrowing(facts, decl));
            if is_narrowed_on_every_path {
                decls.clear();
            }
            decls.extend(reaching.decls);
            // In a class body, a name that is not assigned yet means that of an outer scope.
            if is_certain || is_class_body {
                return Candidates::new(decls, is_certain);
            }
        }

        if scope_kind.has_members() && num_assignments > 1 {
            let members = facts.members_named(scope, facts.names.name(name));
            decls.extend(members.filter(|&decl| is_in_spaces(decl)));
        } else {
            decls.extend(bound_as(Binding::Flowing).take(MAX_ALTERNATIVES));
        }
        let is_only_assignment_of_local =
            !depends_on_flow && num_assignments == 1 && !scope_kind.has_members();
        Candidates::new(decls, is_only_assignment_of_local)
    }

    /// Replaces a path's expression with the union of the types that it can have at its use.
    fn bind_path(&mut self, facts: &mut Facts, path_use: &PathUse) {
        let reaching = self.flow_graph.reaching_assignments(
            path_use.flow,
            AtFunctionEntry::Continue,
            |decl| facts.decl(decl).name == path_use.path,
        );
        let mut options = Vec::new();
        for &decl in &reaching.decls {
            if let DeclKind::Variable { value, .. } = facts.decl(decl).kind {
                options.push(value);
            }
        }
        if reaching.may_be_unassigned || reaching.is_incomplete || options.is_empty() {
            options.push(path_use.member);
        }
        facts.exprs[path_use.expr.index()] = Expr::Union(options.into());
    }
}

impl Candidates {
    /// Returns `None` if there are no declarations.
    fn new(mut decls: DeclList, flowing: bool) -> Option<Self> {
        if decls.is_empty() {
            return None;
        }
        decls.sort_unstable();
        decls.dedup();
        decls.truncate(MAX_ALTERNATIVES);
        Some(Self { decls, flowing })
    }
}

/// The assignments of `name` that can be the latest at `point`, or `None` if that is not certain.
fn assignments_at(
    flow_graph: &mut FlowGraph,
    facts: &Facts,
    point: FlowId,
    scope: ScopeId,
    name: NameId,
) -> Option<DeclList> {
    let reaching = flow_graph.reaching_assignments(point, AtFunctionEntry::Continue, |decl| {
        declares(facts, decl, scope, name)
    });
    // The search stops at a narrowing, and so misses the assignments before it.
    let has_narrowing = reaching.decls.iter().any(|&decl| is_narrowing(facts, decl));
    if reaching.is_incomplete || has_narrowing || reaching.decls.is_empty() {
        return None;
    }
    Some(reaching.decls)
}

fn declares(facts: &Facts, decl: DeclId, scope: ScopeId, name: NameId) -> bool {
    let decl = facts.decl(decl);
    decl.name == name && decl.scope == scope
}

fn is_narrowing(facts: &Facts, decl: DeclId) -> bool {
    facts.decl(decl).flags.contains(Flags::NARROWED)
}

/// The scopes whose names can be used bare in `start`, innermost first.
/// The members of a class are hidden from the functions and classes inside it.
fn visible_scopes(facts: &Facts, start: ScopeId) -> impl Iterator<Item = ScopeId> {
    let mut hides_class_members = false;
    facts.scopes_around(start).filter(move |&scope| {
        let kind = facts.scope(scope).kind;
        let is_hidden = hides_class_members && kind == ScopeKind::Members;
        hides_class_members |= matches!(kind, ScopeKind::Function | ScopeKind::Members);
        !is_hidden
    })
}

fn enclosing_function(facts: &Facts, start: ScopeId) -> Option<ScopeId> {
    facts.scopes_around(start).find(|&scope| facts.scope(scope).kind == ScopeKind::Function)
}

/// Whether a site can make an edge. Most references are to parameters and locals, and cannot.
pub fn may_lead_to_symbol(facts: &Facts, site: &Site) -> bool {
    let is_symbol_or_link = |&id: &DeclId| {
        let decl = facts.decl(id);
        decl.symbol.is_some() || matches!(decl.kind, DeclKind::Link(_))
    };
    match facts.expr(site.expr) {
        _ if site.kind != SiteKind::Reference => true,
        Expr::Local { decl, .. } => is_symbol_or_link(decl),
        Expr::Locals { decls, .. } => decls.iter().any(is_symbol_or_link),
        Expr::Member { base, .. } => !matches!(facts.expr(*base), Expr::Unknown),
        _ => true,
    }
}
