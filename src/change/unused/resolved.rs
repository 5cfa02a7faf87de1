//! The links of the uses and imports that the index has resolved.

use super::code::{Import, Symbol, Use};
use super::doubt::Cause;
use super::graph::Node;
use super::graph::Strength::{Likely, Proven, Weak};
use super::source::{Listing, Source};
use super::targets::{Family, Role, folder_and_stem};
use crate::lang::{Region, is_among};
use crate::text::pattern::{Pattern, pattern};
use crate::text::whole_words;

/// The start of a JavaScript statement that does nothing but define one name.
static DECLARATION: Pattern = pattern!(
    r"^((export |async |abstract )*(function\*?|class|interface|type|enum|const|let|var) +\*?",
    r"|(module\.)?exports\.)(?<name>[\w$]+)",
);
/// The name under which a statement imports a whole module.
static MODULE_ALIAS: Pattern = pattern!(
    r"(?:\* as|^\s*import [\w.]+ as) (\w+)|(\w+) = (?:await )?require\(|^import (\w+)(?-u:\b)"
);
/// A statement at the top of a module that does more than define or import something.
static EFFECT: Pattern =
    pattern!(r"(?m)^((if|for|while|with|await|new|void)(?-u:\b)|[(!]|[\w$.]+\(|[\w$]+[.\[]\S* =)");

pub fn link_file(source: &mut Source) {
    let contents = source.code.contents_of(source.file);
    for usage in &contents.uses {
        link_use(source, usage);
    }
    for import in &contents.imports {
        link_import(source, import);
    }
    if source.file.is_module() && !source.file.is_test {
        link_script(source);
    }
    if source.file.dialect == "javascript" {
        let code = source.code;
        for symbol in code.symbols_in(source.file) {
            if code.is_candidate(symbol.id) && symbol.parent_id.is_none() {
                link_javascript_statement(source, symbol);
            }
        }
    }
}

fn link_use(source: &mut Source, usage: &Use) {
    let code = source.code;
    let Some(symbol) = code.symbols.get(&usage.symbol_id) else {
        // The target is a name, such as a template's.
        if source.file.is_test {
            let named = Likely(source.doubt(Cause::Named, usage.line));
            source.link(Node::Tests, Node::Symbol(usage.symbol_id), named);
        }
        return;
    };
    let Some(target) = code.node_of(symbol.id).filter(|&node| node != Node::Tests) else { return };
    let user = match usage.dependent_id {
        None => source.file.node(),
        // The user may be a name, such as a route, and that is an entry point.
        Some(id) => {
            code.node_of(id).unwrap_or(if source.file.is_test { Node::Tests } else { Node::Start })
        }
    };
    let named = source.doubt(Cause::Named, usage.line);
    let members = Node::MembersOf(symbol.id);

    if let Some(listing) = source.listing_at(usage.line).filter(|_| !usage.is_link) {
        source.link(user, target, Weak(source.doubt(Cause::OnlyImported, usage.line)));
        if listing == Listing::Export {
            source.link(Node::ExportsOf(source.file.id), target, Proven);
            source.link(Node::ExportsOf(source.file.id), members, Proven);
        }
        return;
    }
    // A row that only tests use names the place of one.
    source.link(user, target, if user == Node::Tests { Likely(named) } else { Proven });

    if user == Node::Tests {
        return;
    }
    if symbol.is_type() && (usage.is_link || is_argument_of_library(source, usage)) {
        source.link(user, members, Likely(source.doubt(Cause::HandedToLibrary, usage.line)));
    }
    // At run time, the value may be of another class that has a member of this name.
    if source.file.is_duck_typed() && (symbol.is_method() || symbol.kind == "field") {
        let is_concrete = |it: &Symbol| it.kind == "class" && !it.signature.contains("Protocol");
        let is_of_class = code.parent_of(symbol).is_some_and(is_concrete);
        let strength = if is_of_class && symbol.is_method() { Weak(named) } else { Likely(named) };
        source.mention(usage.line, Role::Member(Family::of(source.file)), symbol.word(), strength);
    }
}

fn is_argument_of_library(source: &Source, usage: &Use) -> bool {
    let library_calls = &source.code.contents_of(source.file).library_calls;
    let call_column = library_calls.get(&usage.line).copied();
    call_column.zip(usage.column).is_some_and(|(call, argument)| call < argument)
}

fn link_import(source: &mut Source, import: &Import) {
    let owner = source.owner_of(import.line);
    let loaded = Likely(source.doubt(Cause::LoadedWhole, import.line));
    let Some(target) = import.target_id.and_then(|id| source.code.files.get(&id)) else {
        return link_unresolved_import(source, import);
    };
    if target.is_test {
        return;
    }
    let named = Likely(source.doubt(Cause::Named, import.line));
    source.link(owner, target.node(), if owner == Node::Tests { named } else { Proven });

    let exports = Node::ExportsOf(target.id);
    let statement = source.line_text(import.line);
    if source.listing_at(import.line) == Some(Listing::Export) && statement.contains('*') {
        source.link(Node::ExportsOf(source.file.id), exports, Proven);
    }
    let is_passed_on = statement.contains("* as") && statement.starts_with("export");
    if target.is_module() && (import.is_dynamic || is_passed_on || is_used_whole(source, import)) {
        source.link(owner, exports, loaded);
    }
}

/// Whether a module is used as a value, rather than only for members that are written out.
fn is_used_whole(source: &Source, import: &Import) -> bool {
    let statement = source.line_text(import.line);
    let captures = MODULE_ALIAS.captures(statement);
    let alias = captures.and_then(|groups| groups.iter().skip(1).flatten().next());
    let name = match (alias, import.target_id) {
        (Some(alias), _) => alias.as_str(),
        (None, Some(id)) if source.file.dialect == "python" => {
            folder_and_stem(&source.code.files[&id].path).1
        }
        // The result of this `require` is neither named nor taken apart.
        _ => return statement.contains("require(") && !statement.contains("} = require("),
    };
    whole_words(source.text, name).any(|offset| {
        let line = source.line_at(offset);
        line != import.line
            && source.listing_at(line) != Some(Listing::Import)
            && !source.text[offset + name.len()..].trim_start().starts_with(['.', '='])
            && source.spans.around(offset).is_none_or(|(_, region)| region == Region::Code)
    })
}

/// A search path or an alias that loom does not know may lead to a module of the same name.
fn link_unresolved_import(source: &mut Source, import: &Import) {
    if source.file.dialect != "python" {
        return;
    }
    let path = import.module.trim_start_matches('.').replace('.', "/");
    let (folder, stem) = folder_and_stem(&path);
    let named = Likely(source.doubt(Cause::Named, import.line));
    for module in source.targets.modules(stem) {
        if folder.is_empty() || folder_and_stem(&module.path).0 == folder {
            source.link(source.owner_of(import.line), Node::ExportsOf(module.id), named);
        }
    }
}

/// A module that does something when it is loaded may be run by hand.
fn link_script(source: &mut Source) {
    let file = source.file.node();
    if source.text.starts_with("#!") || source.text.contains("__main__") {
        return source.link(Node::Start, file, Proven);
    }
    let first_effect = EFFECT.find_iter(source.text).find(|effect| {
        let receiver = effect.as_str().split('.').next().unwrap_or("");
        let is_own = source.defines(receiver) || is_among(receiver, "module exports");
        let sets_own_member = is_own && effect.as_str().ends_with('=');
        source.spans.around(effect.start()).is_none() && !sets_own_member
    });
    if let Some(effect) = first_effect.filter(|_| !source.spans.is_markup) {
        let doubt = source.doubt(Cause::RunsOnLoad, source.line_at(effect.start()));
        source.link(Node::Start, file, Weak(doubt));
    }
}

fn link_javascript_statement(source: &mut Source, symbol: &Symbol) {
    let node = Node::Symbol(symbol.id);
    let statement = source.line_text(symbol.line);
    let is_declared = DECLARATION.captures(statement).is_some_and(|it| it["name"] == symbol.name);
    // Any other definition is a part of a value, such as an argument or a default export.
    if !is_declared {
        source.link(source.file.node(), node, Proven);
        let by_convention = Likely(symbol.doubt(Cause::Convention));
        return source.link(
            Node::ExportsOf(source.file.id),
            Node::MembersOf(symbol.id),
            by_convention,
        );
    }
    // A value that a call makes may be there for the effect of the call.
    let definition = source.lines.span(symbol.line, symbol.end_line);
    let is_value = matches!(symbol.kind.as_str(), "constant" | "variable");
    if is_call(statement) || is_value && definition.contains('(') {
        source.link(source.file.node(), node, Weak(symbol.doubt(Cause::RunsOnLoad)));
    }
}

/// Whether the value of a declaration starts with a call, as in `const a = wrap(() => {`.
fn is_call(statement: &str) -> bool {
    static CALL: Pattern = pattern!(r"^[^(]*= *(await |new )?([\w$.]+)(<.*>)?\(");
    CALL.captures(statement).is_some_and(|groups| !matches!(&groups[2], "function" | "async"))
}
