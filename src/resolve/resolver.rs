//! The state for resolving one file: what it has read, what it has worked out, and its budget.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use bumpalo::Bump;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::ambient::AmbientPlace;
use super::edge::{LibrarySymbol, LibrarySymbolId};
use super::import_path::ImportPath;
use super::lookup::SearchResult;
use super::type_equality::TypeIdentity;
use super::types::{Def, ExternalName, Mapped, Meaning, MergedPart, PartSearch, Ty, Types};
use super::unit::{FileId, IncludeOrder, Unit};
use super::world::World;
use crate::facts::{Argument, Conditional, ExprId, Key, Name, ScopeId, Spaces};
use crate::frameworks::ResolverRules;
use crate::lang::{Dialect, ProjectId};

/// The stack that a thread needs to parse and resolve anything within the limits on nesting.
pub const STACK_BYTES: usize = 64 << 20;
/// A site that needs more steps than this is unknown.
const MAX_STEPS_PER_SITE: u32 = 50_000;
/// A question that is nested more deeply than this is not answered.
const MAX_DEPTH: u32 = 400;
/// A union keeps this many of its options, and drops the rest.
const MAX_UNION_OPTIONS: usize = 24;
/// Constants cost little to compare, so a union that has grown to its limit keeps this many.
const MAX_UNION_CONSTANTS: usize = 64;
/// Computing types stops after this many of a site's steps. The rest let the site finish, so that
/// what it found is memoised and the next site does not start on the same work.
const MAX_COMPUTING_STEPS: u32 = 24_000;
/// Each site that runs out halves that allowance for the rest of its file, down to this.
const MIN_COMPUTING_STEPS: u32 = 3_000;
/// Computations that are nested more deeply than this are not run.
const MAX_COMPUTING_DEPTH: u32 = 60;

pub(super) struct Resolver<'a> {
    pub world: &'a dyn World,
    pub dialect: &'static Dialect,
    /// The file that is being resolved.
    pub current: &'a Unit,
    /// The dialect's standard types.
    pub stub: &'a Unit,
    pub rules: &'a ResolverRules,
    pub arena: &'a Bump,
    /// Every key that has been asked about. The file is resolved again when one of them changes.
    pub reads: FxHashSet<Key>,
    pub memo: Memo<'a>,
    /// The imports that are being followed, to stop at one that leads back to itself.
    pub links_in_progress: Vec<(Def<'a>, Spaces)>,
    /// The blanket extensions, conversions and protocols that are being tried, each with its type.
    pub attempts_in_progress: Vec<(Def<'a>, Ty<'a>)>,
    pub package_uses: BTreeSet<PackageUse<'a>>,
    /// The external names that the current file uses. A `LibrarySymbolId` is a position here.
    pub library_symbols: Vec<LibrarySymbol>,
    /// How often the budget has cut an answer short. Such answers are not memoised.
    pub cutoffs: u32,
    /// The conditional types of which both branches are being evaluated.
    pub undecided_tests: Vec<&'a Conditional>,
    /// How many members and signatures deep the current match of two shapes is.
    pub matched_depth: u32,
    /// What the current file is given, if it is a template. Only `link` sets this.
    pub given: Vec<GivenValue<'a>>,
    steps_left: u32,
    depth: u32,
    /// How many steps each site may spend on computing types.
    computing_steps: u32,
    computing_steps_left: u32,
    computing_depth: u32,
}

/// Another file in which the current one has found a name of a package.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PackageUse<'a> {
    pub package: &'a str,
    /// Orders the files in the same way in every build, which their ids would not.
    pub path: &'a str,
    pub file: FileId,
}

/// A variable or an object that a template is given. `template_context` explains it.
#[derive(Clone, Copy)]
pub(super) struct GivenValue<'a> {
    pub context: &'a str,
    pub variable: Option<&'a str>,
    pub is_for_all: bool,
    pub ty: Ty<'a>,
}

/// What extensions are sought for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum ExtendedType<'a> {
    /// Every type with this name, to which the repository or the stub may add.
    Named(Name),
    /// A library's class, to which its own library adds too.
    Installed(Def<'a>),
}

/// An extension of some type with a given name.
#[derive(Debug, Clone, Copy)]
pub(super) struct ExtensionCandidate<'a> {
    pub def: Def<'a>,
    /// The type that it is written for.
    pub target: Ty<'a>,
}

type BindingsAddress<'a> = Range<*const (Def<'a>, Ty<'a>)>;

/// The answers that the resolver has already worked out.
#[derive(Debug, Default)]
pub(super) struct Memo<'a> {
    /// The type of each expression. `None` while it is being worked out.
    pub types: FxHashMap<(FileId, ExprId), Option<Ty<'a>>>,
    /// What each import or re-export leads to.
    pub links: FxHashMap<(Def<'a>, Spaces), &'a [Meaning<'a>]>,
    /// Which signature fits, by the arguments, the first overload, and the number of overloads.
    pub chosen_signatures: FxHashMap<(Range<*const Argument>, Def<'a>, usize), Option<usize>>,
    /// What substituting gave, by the type and by where the bindings are stored.
    pub substitutions: FxHashMap<(TypeIdentity<'a>, BindingsAddress<'a>), Ty<'a>>,
    /// The members of mapped types, by where each type is stored.
    pub mapped_members: FxHashMap<(*const Mapped<'a>, Name), SearchResult<'a>>,
    pub ancestors: FxHashMap<Def<'a>, &'a [Ty<'a>]>,
    pub extensions: FxHashMap<ExtendedType<'a>, &'a [ExtensionCandidate<'a>]>,
    pub provided: FxHashMap<Key, &'a [Def<'a>]>,
    pub merged_parts: FxHashMap<(Def<'a>, PartSearch), &'a [MergedPart<'a>]>,
    /// What libraries declare without an import, by the file that asks, the place and the name.
    pub ambient: FxHashMap<(FileId, AmbientPlace, Name), &'a [Def<'a>]>,
    /// The paths of the libraries' files that are loaded only for what they add.
    pub sources_of_globals: Option<&'a [&'a str]>,
    /// What libraries provide, by the package and class that were asked for, and the key.
    pub provided_by_libraries: FxHashMap<(Name, Key), &'a [Def<'a>]>,
    /// Whether each macro configures out the items that it wraps.
    pub disabling_macros: FxHashMap<(FileId, ExprId), bool>,
    /// The `mod` item that declares each file.
    pub module_declarations: FxHashMap<FileId, Option<Def<'a>>>,
    /// What a name means in a package, by the file that asks, the package, and the name.
    pub package_names: FxHashMap<(FileId, Name, Name, Spaces), &'a [Meaning<'a>]>,
    /// The first file of a package, by the project that asks and the package.
    pub first_package_files: FxHashMap<(Option<ProjectId>, Name), Option<FileId>>,
    /// The imports of each file, under the names that they really bind.
    pub import_names: FxHashMap<FileId, &'a [(Name, Def<'a>)]>,
    /// The file that configures the framework of each file's project.
    pub configurations: FxHashMap<FileId, Option<&'a Unit>>,
    /// Whether each of those files has a key.
    pub configured_keys: FxHashMap<(FileId, Name), bool>,
    /// The file that each name of the current one was found in without an import.
    pub auto_imported_files: FxHashMap<Name, FileId>,
    pub import_paths: FxHashMap<(FileId, ExprId), Option<&'a ImportPath<'a>>>,
    pub identities: FxHashMap<&'a ImportPath<'a>, Option<LibrarySymbolId>>,
    pub include_orders: FxHashMap<FileId, Arc<IncludeOrder>>,
    /// What the files that include the current one include.
    pub includers_order: Option<IncludeOrder>,
    /// What the current file includes in the branches that the build takes.
    pub built_order: Option<IncludeOrder>,
}

impl<'a> Resolver<'a> {
    /// `None` for a file that was not parsed.
    pub fn new(world: &'a dyn World, current: &'a Unit, arena: &'a Bump) -> Option<Self> {
        let dialect = current.dialect?;
        Some(Self {
            world,
            dialect,
            current,
            stub: Unit::stub(dialect),
            rules: world.layout().rules.resolver_rules(dialect.name),
            arena,
            reads: FxHashSet::default(),
            memo: Memo::default(),
            links_in_progress: Vec::new(),
            attempts_in_progress: Vec::new(),
            package_uses: BTreeSet::new(),
            library_symbols: Vec::new(),
            cutoffs: 0,
            given: Vec::new(),
            steps_left: MAX_STEPS_PER_SITE,
            depth: 0,
            undecided_tests: Vec::new(),
            matched_depth: 0,
            computing_steps: MAX_COMPUTING_STEPS,
            computing_steps_left: MAX_COMPUTING_STEPS,
            computing_depth: 0,
        })
    }

    /// Starts a new budget, so that one costly site does not make the later ones unknown.
    pub fn reset_budget(&mut self) {
        if !self.can_compute() {
            self.computing_steps = MIN_COMPUTING_STEPS.max(self.computing_steps / 2);
        }
        self.steps_left = MAX_STEPS_PER_SITE;
        self.computing_steps_left = self.computing_steps;
    }

    /// Whether the site has steps left for computing types.
    pub fn can_compute(&self) -> bool {
        self.computing_steps_left > 0
    }

    /// Runs one level of a computation on types. `None` if the allowance for those is spent.
    pub fn compute<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if !self.can_compute() || self.computing_depth == MAX_COMPUTING_DEPTH {
            return None;
        }
        self.computing_depth += 1;
        let result = self.step(None, |this| Some(work(this)));
        self.computing_depth -= 1;
        result
    }

    /// Runs one level of a recursive question, or returns `fallback` if the budget is spent.
    pub fn step<T>(&mut self, fallback: T, work: impl FnOnce(&mut Self) -> T) -> T {
        if self.steps_left == 0 || self.depth == MAX_DEPTH {
            self.cutoffs += 1;
            return fallback;
        }
        self.steps_left -= 1;
        if self.computing_depth > 0 {
            self.computing_steps_left = self.computing_steps_left.saturating_sub(1);
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    /// Whether the answer to a lookup that began at `cutoffs_before` holds wherever it is asked.
    /// Inside an import, a miss may only mean that the way back to that import was closed.
    pub fn can_memoise(&self, meanings: &[Meaning], cutoffs_before: u32) -> bool {
        cutoffs_before == self.cutoffs
            && (!meanings.is_empty() || self.links_in_progress.is_empty())
    }

    pub fn alloc<T: Copy>(&self, item: T) -> &'a T {
        self.arena.alloc(item)
    }

    pub fn alloc_slice<T: Copy>(&self, items: &[T]) -> &'a [T] {
        self.arena.alloc_slice_copy(items)
    }

    /// Keeps only the items that `is_better` accepts, unless that would leave none.
    pub fn prefer<A: smallvec::Array<Item: Copy>>(
        &mut self,
        items: &mut SmallVec<A>,
        mut is_better: impl FnMut(&mut Self, A::Item) -> bool,
    ) {
        let better: SmallVec<A> =
            items.iter().copied().filter(|&item| is_better(self, item)).collect();
        if !better.is_empty() {
            *items = better;
        }
    }

    pub fn is_in_stub(&self, def: Def<'a>) -> bool {
        def.unit == self.stub
    }

    /// Whether `class` is the stub's class with this name.
    pub fn is_standard_class(&self, class: Def<'a>, name: &str) -> bool {
        self.is_in_stub(class) && class.name_text() == name
    }

    /// The row that stores a declaration. Locals and external declarations have none.
    pub fn row_of(&self, def: Def<'a>) -> Option<i64> {
        def.row()
    }

    pub fn union(&self, types: &[Ty<'a>]) -> Ty<'a> {
        if let [only] = types {
            return *only;
        }
        let mut options = Types::new();
        let mut has_dropped_constant = false;
        for &option in types.iter().flat_map(Ty::options) {
            let is_constant = matches!(option, Ty::Literal(..));
            let limit = if is_constant { MAX_UNION_CONSTANTS } else { MAX_UNION_OPTIONS };
            if options.len() >= limit {
                has_dropped_constant |= is_constant;
            } else if !options.contains(&option) {
                options.push(option);
            }
        }
        // A computation must not conclude that a dropped constant is no option.
        if has_dropped_constant && self.dialect.has_computed_types {
            let name = Name::of(self.dialect.unlisted_strings_class);
            let classes = self.stub.facts.members_named(ScopeId::ROOT, name);
            options.extend(classes.map(|id| Ty::Instance(Def { unit: self.stub, id }, &[])));
        }
        match options[..] {
            [] if types.is_empty() => Ty::Unknown,
            [only] => only,
            _ => Ty::Union(self.alloc_slice(&options)),
        }
    }

    /// Like `union`, where it is known that there are no other options than `types`.
    pub fn union_or_never(&self, types: &[Ty<'a>]) -> Ty<'a> {
        if types.is_empty() { Ty::NEVER } else { self.union(types) }
    }

    pub fn intersection(&self, types: &[Ty<'a>]) -> Ty<'a> {
        match types {
            [] => Ty::Unknown,
            [only] => *only,
            _ => Ty::Intersection(self.alloc_slice(types)),
        }
    }

    /// The union of what `map` makes of each option of `ty`.
    pub fn map_options(
        &mut self,
        ty: Ty<'a>,
        mut map: impl FnMut(&mut Self, Ty<'a>) -> Ty<'a>,
    ) -> Ty<'a> {
        let mapped: Types = ty.options().iter().map(|&option| map(self, option)).collect();
        self.union_or_never(&mapped)
    }

    /// The type of `instance`, as a value.
    pub fn class_of(&self, instance: Ty<'a>) -> Ty<'a> {
        if instance == Ty::Unknown { instance } else { Ty::Class(self.alloc(instance)) }
    }

    /// The module, type or function `name` inside the external `owner`.
    pub fn external_name(&self, owner: &'a str, name: &'a str) -> Ty<'a> {
        Ty::ExternalName(self.alloc(ExternalName { name, owner, is_opaque: false, path: None }))
    }

    /// The external module that is imported as `text`.
    pub fn external_module(&self, text: &'a str) -> &'a ExternalName<'a> {
        let path = Some(self.alloc(ImportPath::Module(text)));
        self.alloc(ExternalName { name: text, path, ..ExternalName::ANONYMOUS })
    }

    /// An external name that needs no import.
    pub fn external_global(&self, name: &'a str) -> Ty<'a> {
        let path = Some(self.alloc(ImportPath::Global(name)));
        Ty::ExternalName(self.alloc(ExternalName { name, path, ..ExternalName::ANONYMOUS }))
    }

    /// The member `name` of some external value.
    pub fn opaque_external_name(&self, name: &'a str) -> Ty<'a> {
        Ty::ExternalName(self.alloc(ExternalName {
            name,
            is_opaque: true,
            ..ExternalName::ANONYMOUS
        }))
    }
}
