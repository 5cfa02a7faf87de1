//! The types that JSDoc comments give to JavaScript. In TypeScript they have no effect.
//!
//! A type in braces is rewritten as TypeScript, parsed on its own, and lowered like an annotation.

use super::doc_comments::{DocComment, Tag, leading_name};
use super::grammars::TYPESCRIPT_GRAMMAR;
use super::jsdoc_syntax::{to_typescript, without_leading_stars};
use super::state::{TypeScript, TypeSource};
use crate::facts::{
    Binding, DeclId, DeclKind, ExprId, Flags, Function, Parameter, ParameterKind, ScopeId,
    ScopeKind, Spaces,
};
use crate::lang::symbols::Lowering;
use crate::lang::syntax::{Node, Tree};

const PARAMETER_TAGS: [&str; 3] = ["param", "arg", "argument"];
const RESULT_TAGS: [&str; 2] = ["returns", "return"];
const PROPERTY_TAGS: [&str; 2] = ["property", "prop"];
const TYPE_DEFINITION_TAGS: [&str; 2] = ["typedef", "callback"];

/// One property of an object type that a run of tags describes.
struct DocumentedProperty<'t> {
    name: &'t str,
    tag: Tag<'t>,
}

impl TypeScript {
    /// The tags that can give a type. There are none where types are part of the syntax.
    fn type_tags<'t>(
        &self,
        doc: DocComment<'t>,
    ) -> impl Iterator<Item = Tag<'t>> + Clone + use<'t> {
        let doc = if self.has_type_syntax() { DocComment::default() } else { doc };
        doc.tags()
    }

    /// The type in the first tag that has one of these names.
    pub(super) fn documented_type(
        &mut self,
        doc: DocComment,
        tag_names: &[&str],
    ) -> Option<ExprId> {
        if !doc.exists() {
            return None;
        }
        let tag = self.type_tags(doc).find(|tag| tag.is_one_of(tag_names))?;
        self.lower_tag_type(tag)
    }

    /// `@returns {Cart}`
    pub(super) fn documented_result(
        &mut self,
        doc: DocComment,
        function: &mut Function,
    ) -> Option<ExprId> {
        let tag = self.type_tags(doc).find(|tag| tag.is_one_of(&RESULT_TAGS))?;
        self.lower_result_tag(tag, function)
    }

    /// The type of the parameter at `index`, from a `@type` just before it or from a `@param` in
    /// its function's comment.
    pub(super) fn documented_parameter(
        &mut self,
        function_doc: DocComment,
        parameter: Node,
        pattern: Node,
        index: usize,
    ) -> Option<ExprId> {
        if let Some(inline_type) = self.documented_type(DocComment::before(parameter), &["type"]) {
            return Some(inline_type);
        }
        let tags = self.type_tags(function_doc).filter(|tag| tag.is_one_of(&PARAMETER_TAGS));
        // `@param {number} options.limit` describes a property of the parameter `options`.
        let mut whole_parameters = tags.clone().filter(|tag| !tag.subject().contains('.'));
        let parameter_tag = if pattern.is("identifier") {
            whole_parameters.find(|tag| tag.subject() == pattern.text())?
        } else {
            whole_parameters.nth(index)?
        };

        let prefix = format!("{}.", parameter_tag.subject());
        let mut properties = Vec::new();
        for tag in tags {
            if let Some(name) = tag.subject().strip_prefix(&prefix) {
                properties.push(DocumentedProperty { name, tag });
            }
        }
        if properties.is_empty() {
            self.lower_tag_type(parameter_tag)
        } else {
            Some(self.lower_documented_object(&properties))
        }
    }

    /// Declares the names of each `@template {Bound} K, V` in the current scope.
    pub(super) fn declare_template_tags(&mut self, doc: DocComment) -> Box<[DeclId]> {
        let mut generics = Vec::new();
        for tag in self.type_tags(doc).filter(|tag| tag.name == "template") {
            let bound = self.lower_tag_type(tag);
            let names = tag.rest.lines().next().unwrap_or("");
            for name in names.split(',').map(leading_name) {
                let kind = DeclKind::Generic { bounds: Vec::from_iter(bound), default: None };
                generics.push(self.builder.declare(name, Spaces::TYPE, Binding::Hoisted, kind));
            }
        }
        generics.into()
    }

    /// Declares what a comment's `@typedef`, `@callback` and `@import` tags define.
    pub(super) fn lower_comment(&mut self, comment: Node) {
        let doc = DocComment::of_comment(comment);
        if self.has_type_syntax() || !doc.exists() {
            return;
        }
        let tags: Vec<Tag> = doc.tags().collect();
        let defines_type = |tag: &Tag| tag.is_one_of(&TYPE_DEFINITION_TAGS);
        for (index, &tag) in tags.iter().enumerate() {
            if tag.name == "import" {
                self.lower_import_tag(tag);
            } else if defines_type(&tag) {
                let following = &tags[index + 1..];
                let count = following.iter().position(defines_type).unwrap_or(following.len());
                self.lower_type_definition(doc, tag, &following[..count]);
            }
        }
    }

    /// `@import { Cart } from "./cart"`
    fn lower_import_tag(&mut self, tag: Tag) {
        // The list of names has braces, so the tag holds it as its type.
        let clause = match tag.type_text {
            Some(names) => format!("{{{names}}}{}", tag.rest),
            None => tag.rest.to_owned(),
        };
        let source = format!("import type {}", without_leading_stars(&clause));
        if let Some(tree) = Tree::parse(&TYPESCRIPT_GRAMMAR, &source, tag.line)
            && let Some(statement) = tree.root().child_of_kind("import_statement")
        {
            let names = tag.type_text.unwrap_or(tag.rest);
            self.in_copy(&source, names, |this| this.lower_import(statement));
        }
    }

    /// Lowers a `@typedef` or a `@callback`. `details` are the tags up to the next definition.
    fn lower_type_definition(&mut self, doc: DocComment, tag: Tag, details: &[Tag]) {
        self.builder.open_scope(ScopeKind::Block);
        let generics = self.declare_template_tags(doc);
        let properties: Vec<DocumentedProperty> = details
            .iter()
            .filter(|detail| detail.is_one_of(&PROPERTY_TAGS))
            .map(|&tag| DocumentedProperty { name: tag.subject(), tag })
            .collect();
        let target = if tag.name == "callback" {
            self.lower_callback(details)
        } else if properties.is_empty() {
            self.lower_tag_type(tag).unwrap_or(ExprId::UNKNOWN)
        } else {
            self.lower_documented_object(&properties)
        };
        self.builder.close_scope();

        let name = tag.subject();
        let alias = DeclKind::Alias { generics, target };
        self.builder.declare(name, Spaces::TYPE, Binding::Hoisted, alias);
        // A definition at the top level is exported without saying so.
        if self.builder.scope == ScopeId::ROOT {
            let exported = self.builder.use_name(name, Spaces::TYPE);
            self.bind_link(self.builder.facts().exports, name, exported);
        }
    }

    /// The function type that the tags after a `@callback` describe.
    fn lower_callback(&mut self, details: &[Tag]) -> ExprId {
        let mut parameters = Vec::new();
        for &tag in details.iter().filter(|tag| tag.is_one_of(&PARAMETER_TAGS)) {
            let declared = self.lower_tag_type(tag).unwrap_or(ExprId::UNKNOWN);
            let name = self.builder.intern(tag.subject());
            parameters.push(Parameter { name, declared, kind: ParameterKind::Optional });
        }
        let mut function = Function { parameters: parameters.into(), ..Function::default() };
        if let Some(&tag) = details.iter().find(|tag| tag.is_one_of(&RESULT_TAGS))
            && let Some(result) = self.lower_result_tag(tag, &mut function)
        {
            function.result = result;
        }
        self.builder.function_value(function)
    }

    fn lower_documented_object(&mut self, properties: &[DocumentedProperty]) -> ExprId {
        let owner = self.add_anonymous_class();
        for property in properties {
            let declared = self.lower_tag_type(property.tag);
            let decl = self.add_variable_decl(property.name, declared, ExprId::UNKNOWN);
            self.bind_member(owner, decl, Flags::empty());
        }
        self.instance_of(owner)
    }

    fn lower_tag_type(&mut self, tag: Tag) -> Option<ExprId> {
        self.lower_result_tag(tag, &mut Function::default())
    }

    /// Lowers a tag's type. A predicate such as `{value is Cart}` makes `function` a type guard.
    fn lower_result_tag(&mut self, tag: Tag, function: &mut Function) -> Option<ExprId> {
        // The type is parsed as a return type, since only that may be a predicate.
        let type_text = tag.type_text?;
        let source = format!("type T = () => {}", to_typescript(type_text));
        let tree = Tree::parse(&TYPESCRIPT_GRAMMAR, &source, tag.line)?;
        let annotation = tree.root().first_child()?.field("value")?.field("return_type")?;

        // The text between the braces is TypeScript, and has no JSDoc of its own.
        let outer_source = std::mem::replace(&mut self.type_source, TypeSource::Syntax);
        let value =
            self.in_copy(&source, type_text, |this| this.lower_result_type(annotation, function));
        self.type_source = outer_source;
        Some(value)
    }
}
