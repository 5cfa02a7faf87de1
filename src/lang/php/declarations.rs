//! Declarations of namespaces, imports, classes, functions and properties.

use std::borrow::Cow;

use super::doc_comment::DocComment;
use super::names::{ENUM, absolute_namespace, package_name};
use super::types::lower_type;
use crate::facts::{Flags, SymbolKind};
use crate::lang::class_based::{
    Class, Construct, DefinedName, Function, Import, ImportedNames, NameUse, Parameter,
    SymbolHeader, Variable, builtin,
};
use crate::lang::syntax::Node;

/// `namespace App\Shop;` or `namespace App\Shop { … }`
pub fn namespace(node: Node) -> Construct {
    let body = node.field("body").map(|body| Box::new(Construct::Children(body)));
    Construct::Package(package_name(node.field_text("name")), body)
}

/// `use App\Cart, App\Item;` or `use App\{Cart, Item};`
pub fn imports(statement: Node) -> Construct {
    let list = statement.field("body").unwrap_or(statement);
    let common_prefix = statement.child_of_kind("namespace_name").map_or("", Node::text);
    let clauses = list.children_of_kind("namespace_use_clause");
    clauses.filter_map(|clause| import(statement, common_prefix, clause)).collect()
}

fn import<'t>(statement: Node<'t>, common_prefix: &str, clause: Node<'t>) -> Option<Import<'t>> {
    let path = clause.first_child()?.text();
    let (namespace, name) = path.rsplit_once('\\').unwrap_or(("", path));
    // `use function …` or `use const …`
    let keyword = clause.field("type").or(statement.field("type"));
    let name_use = match keyword.map(Node::text) {
        Some("function") => NameUse::Callee,
        Some(_) => NameUse::Value,
        None => NameUse::Type,
    };
    let line = clause.line();
    let namespace = absolute_namespace(&[common_prefix, "\\", namespace].concat());
    let target = namespace.member(DefinedName { text: name, line }, name_use);
    let full_path = if common_prefix.is_empty() {
        Cow::Borrowed(path)
    } else {
        Cow::Owned([common_prefix, "\\", path].concat())
    };
    let local_name = clause.field("alias").map_or(name, Node::text);
    Some(Import::new(line, full_path, target, ImportedNames::Name(local_name, name_use)))
}

/// A class, interface, trait or enum.
pub fn class(node: Node, kind: SymbolKind) -> Construct {
    let doc = DocComment::before(node);
    let mut bases = Vec::new();
    for clause in node.children() {
        if matches!(clause.kind(), "base_clause" | "class_interface_clause") {
            for base in clause.children() {
                bases.push(doc.base(base.text()).unwrap_or_else(|| lower_type(base)));
            }
        }
    }
    if kind == SymbolKind::Enum {
        bases.push(builtin(ENUM));
    }
    let mut body: Vec<Construct> = doc.properties().collect();
    if let Some(members) = node.field("body") {
        body.push(Construct::Children(members));
    }
    let header = SymbolHeader::from_fields(node, kind);
    Class { header, generics: doc.type_parameters(), bases, body }.into()
}

pub fn enum_case(node: Node) -> Construct {
    let Some(name) = node.field("name") else { return Construct::Unknown };
    Variable::variant(name, node, node.field("value").map(Construct::from))
}

/// `use Timestamps;` inside a class. The rules in `{ … }` that settle conflicts are ignored.
pub fn used_traits(node: Node) -> Construct {
    let names = node.children().filter(|child| !child.is("use_list"));
    let doc = DocComment::before(node);
    let traits = names.map(|name| doc.base(name.text()).unwrap_or_else(|| lower_type(name)));
    traits.map(|used| Construct::Mixin(Box::new(used))).collect()
}

/// A function, a method or a closure.
pub fn function(node: Node) -> Function {
    let doc = DocComment::before(node);
    let header = SymbolHeader::from_fields(node, SymbolKind::Function)
        .map(|header| header.with_flag_if(Flags::STATIC, is_static(node)));
    let body = match node.field("body") {
        Some(value) if node.is("arrow_function") => Some(Construct::from(value).returned()),
        block => block.map(Construct::Children),
    };
    Function {
        header,
        generics: doc.type_parameters(),
        parameters: node.field_children("parameters").map(|child| parameter(child, doc)).collect(),
        result: best_type(node.field("return_type"), doc.tag_type("return")),
        body,
        ..Function::default()
    }
}

fn parameter<'t>(node: Node<'t>, function_doc: DocComment<'t>) -> Parameter<'t> {
    let name = node.descendants().find(|part| part.is("variable_name"));
    let documented = name.and_then(|name| function_doc.variable_type("param", name.text()));
    let mut parameter =
        Parameter::new(name, best_type(node.field("type"), documented)).declared_by(node);
    // A named argument leaves out the `$`.
    parameter.label = parameter.label.trim_start_matches('$');
    parameter.with_default(node.field("default_value")).rest_if(node.is("variadic_parameter"))
}

/// A method, after the properties that it declares, as `__construct(private Cart $cart)` does.
pub fn method(node: Node) -> Construct {
    let mut function = function(node);
    let mut properties = Vec::new();
    for (child, parameter) in node.field_children("parameters").zip(&function.parameters) {
        if child.is("property_promotion_parameter") {
            let line = child.field("name").unwrap_or(child).line();
            let name = DefinedName { text: parameter.label, line };
            let mut header = SymbolHeader::new(name, SymbolKind::Field, child, None);
            header.flags |= Flags::PROMOTED;
            properties.push(Variable::named(header, parameter.declared.clone(), None).into());
        }
    }
    function.sets_fields = !properties.is_empty();
    Construct::Sequence(properties).followed_by(function)
}

/// `private int $a = 1, $b;` or `const A = 1, B = 2;`
pub fn properties(node: Node) -> Construct {
    let is_constant = node.is("const_declaration");
    let kind = if is_constant { SymbolKind::Constant } else { SymbolKind::Field };
    let mut properties = Vec::new();
    for element in node.children().filter(|child| child.kind().ends_with("_element")) {
        let Some(name) = element.descendants().find(|part| part.is("name")) else { continue };
        let header = SymbolHeader::new(name, kind, node, None)
            .with_flag_if(Flags::STATIC, is_constant || is_static(node));
        let declared = best_type(node.field("type"), DocComment::before(node).tag_type("var"));
        let value = element.children().nth(1).map(Construct::from);
        properties.push(Variable::named(header, declared, value).into());
    }
    Construct::Sequence(properties)
}

fn is_static(declaration: Node) -> bool {
    declaration.child_of_kind("static_modifier").is_some()
}

/// A comment's type comes first, because it can say more than the code: `Item[]` for `array`.
fn best_type<'t>(
    type_node: Option<Node<'t>>,
    documented: Option<Construct<'t>>,
) -> Option<Construct<'t>> {
    let Some(declared) = type_node.map(lower_type) else { return documented };
    match documented {
        Some(documented) => Some(documented.or_if_unknown(declared)),
        None => Some(declared),
    }
}
