//! A file's facts, with names, lines and expressions in place of ids.

use serde::Serialize;

use itertools::Itertools;

use super::declarations::kind_of;
use super::expr_text::ExprWriter;
use crate::facts::{
    DeclKind, ExprId, Facts, Flags, Parameter, ParameterKind, ScopeId, SiteKind, Symbol,
};
use crate::lang::Dialect;

#[derive(Debug, Serialize)]
pub struct FactsListing {
    pub scopes: Vec<ScopeListing>,
    pub imports: Vec<ImportListing>,
    pub sites: Vec<SiteListing>,
    /// The annotations, and the assignments to members and subscripts.
    pub values: Vec<ValueListing>,
}

#[derive(Debug, Serialize)]
pub struct ValueListing {
    pub line: u32,
    pub expression: String,
}

#[derive(Debug, Serialize)]
pub struct ScopeListing {
    pub number: usize,
    pub kind: String,
    pub parent: Option<usize>,
    pub package: Option<String>,
    /// What it takes all the names of, as `from m import *` does.
    pub globs: Vec<String>,
    pub declarations: Vec<DeclarationListing>,
}

#[derive(Debug, Serialize)]
pub struct DeclarationListing {
    /// Only a declaration with a symbol has a line. Locals, parameters and imports have none.
    pub line: Option<u32>,
    pub kind: &'static str,
    pub name: String,
    /// What follows the name: its type, value, signature or bases.
    pub detail: String,
    pub flags: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct ImportListing {
    pub line: u32,
    pub module: String,
    pub expression: String,
    /// Whether, as it is written, loading the file loads the module.
    pub eager: bool,
}

#[derive(Debug, Serialize)]
pub struct SiteListing {
    pub line: u32,
    pub kind: SiteLabel,
    pub name: String,
    pub expression: String,
    /// The symbol that it stands in.
    pub owner: Option<String>,
}

/// A `SiteKind`, as it is printed.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum SiteLabel {
    Call,
    Reference,
    Inheritance,
    Element,
    Directive,
    Markup,
    Subscript,
    Label,
}

impl SiteLabel {
    pub(super) fn of(kind: SiteKind) -> Self {
        match kind {
            SiteKind::Call => Self::Call,
            SiteKind::Reference => Self::Reference,
            SiteKind::Inheritance => Self::Inheritance,
            SiteKind::Element => Self::Element,
            SiteKind::Directive => Self::Directive,
            SiteKind::Markup => Self::Markup,
            SiteKind::Subscript => Self::Subscript,
            SiteKind::Label => Self::Label,
        }
    }
}

pub fn list_facts(facts: &Facts, outline: &[Symbol], dialect: &Dialect) -> FactsListing {
    let lister = Lister { facts, outline, dialect };
    FactsListing {
        scopes: lister.list_scopes(),
        imports: lister.list_imports(),
        sites: lister.list_sites(),
        values: lister.list_values(),
    }
}

struct Lister<'f> {
    facts: &'f Facts,
    outline: &'f [Symbol],
    dialect: &'f Dialect,
}

impl Lister<'_> {
    fn list_scopes(&self) -> Vec<ScopeListing> {
        let mut scopes = Vec::new();
        for (number, scope) in self.facts.scopes.iter().enumerate() {
            scopes.push(ScopeListing {
                number,
                kind: format!("{:?}", scope.kind).to_lowercase(),
                parent: scope.parent.map(ScopeId::index),
                package: scope.package.map(|name| self.facts.names.text(name).to_owned()),
                globs: scope.globs.iter().map(|glob| self.text(glob.source)).collect(),
                declarations: Vec::new(),
            });
        }
        for decl in &self.facts.decls {
            // Its kind already says that it is a parameter.
            let flags = decl.flags - Flags::PARAMETER;
            scopes[decl.scope.index()].declarations.push(DeclarationListing {
                line: decl.symbol.map(|symbol| self.outline[symbol.index()].line),
                kind: kind_of(self.facts, decl),
                name: self.facts.names.text(decl.name).to_owned(),
                detail: self.detail_of(&decl.kind),
                flags: flags.iter_names().map(|(name, _)| name.to_lowercase()).collect(),
            });
        }
        scopes
    }

    fn list_imports(&self) -> Vec<ImportListing> {
        let imports = self.facts.imports.iter().map(|import| ImportListing {
            line: import.line,
            module: self.facts.names.text(import.module).to_owned(),
            expression: self.text(import.expr),
            eager: import.eager,
        });
        imports.sorted_by_key(|import| import.line).collect()
    }

    fn list_sites(&self) -> Vec<SiteListing> {
        let sites = self.facts.sites.iter().map(|site| SiteListing {
            line: site.line,
            kind: SiteLabel::of(site.kind),
            name: self.facts.names.text(site.name).to_owned(),
            expression: self.text(site.expr),
            owner: site.owner.map(|owner| self.outline[owner.index()].qualified_name.clone()),
        });
        sites.sorted_by_key(|site| site.line).collect()
    }

    fn list_values(&self) -> Vec<ValueListing> {
        let mut values = Vec::new();
        for annotation in &self.facts.values.annotations {
            let subject = self.facts.names.text(self.facts.decl(annotation.subject).name);
            let expression = format!("@{} on {subject}", self.text(annotation.expr));
            values.push(ValueListing { line: annotation.line, expression });
        }
        for write in &self.facts.values.writes {
            let expression = format!("{} = {}", self.text(write.target), self.text(write.value));
            values.push(ValueListing { line: write.line, expression });
        }
        values.sort_by_key(|value| value.line);
        values
    }

    fn detail_of(&self, kind: &DeclKind) -> String {
        match *kind {
            DeclKind::Variable { declared, value } => {
                let declared = self.labelled(": ", declared.as_slice());
                if value == ExprId::UNKNOWN {
                    declared
                } else {
                    format!("{declared} = {}", self.writer().text_with_test(value))
                }
            }
            DeclKind::Function(ref function) => {
                let parameters = function
                    .parameters
                    .iter()
                    .map(|parameter| self.parameter_text(parameter))
                    .join(", ");
                format!("({parameters}) -> {}", self.text(function.result))
            }
            DeclKind::Class(ref class) => {
                let bases = self.labelled(": ", &class.bases);
                format!("{bases}, with its members in scope {}", class.members.index())
            }
            DeclKind::Extension(ref extension) => {
                let target = self.text(extension.target);
                let interface = self.labelled(" as ", extension.interface.as_slice());
                format!(
                    " of {target}{interface}, with its members in scope {}",
                    extension.members.index()
                )
            }
            DeclKind::Alias { target, .. } | DeclKind::Link(target) => {
                format!(" = {}", self.text(target))
            }
            DeclKind::Generic { ref bounds, default } => {
                self.labelled(": ", bounds) + &self.labelled(" = ", default.as_slice())
            }
            DeclKind::Macro { renames: Some(name), .. } => {
                format!(" = {}", self.facts.names.text(name))
            }
            DeclKind::Macro { .. } => String::new(),
        }
    }

    fn parameter_text(&self, parameter: &Parameter) -> String {
        let name = self.facts.names.text(parameter.name);
        let declared = self.text(parameter.declared);
        match parameter.kind {
            ParameterKind::Required => format!("{name}: {declared}"),
            ParameterKind::Optional => format!("{name}?: {declared}"),
            ParameterKind::Rest => format!("*{name}: {declared}"),
            ParameterKind::RestNamed => format!("**{name}: {declared}"),
        }
    }

    /// `label` followed by the expressions, or nothing if there are none.
    fn labelled(&self, label: &str, exprs: &[ExprId]) -> String {
        if exprs.is_empty() {
            return String::new();
        }
        format!("{label}{}", exprs.iter().map(|&expr| self.text(expr)).join(", "))
    }

    fn text(&self, expr: ExprId) -> String {
        self.writer().text(expr)
    }

    fn writer(&self) -> ExprWriter<'_> {
        ExprWriter::new(self.facts, Some(self.dialect)).showing_values()
    }
}
