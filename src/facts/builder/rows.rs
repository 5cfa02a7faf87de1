//! Adding what becomes rows of the index: symbols, sites and imports.

use super::state::Builder;
use crate::facts::addresses::{NameAddress, Row};
use crate::facts::expr::Expr;
use crate::facts::flags::Spaces;
use crate::facts::ids::{DeclId, ExprId, SymbolId};
use crate::facts::outline::Symbol;
use crate::facts::sites::{Import, Site, SiteKind};
use crate::facts::slots::Slot;

impl Builder {
    /// Adds a symbol under the current owner, and fills in its parent and its qualified name.
    pub fn add_symbol(&mut self, symbol: Symbol) -> SymbolId {
        let qualified_name = match self.name_prefix.as_str() {
            "" => symbol.name.clone(),
            prefix => [prefix, ".", &symbol.name].concat(),
        };
        self.add_symbol_as(symbol, qualified_name)
    }

    /// Adds a symbol under the current owner, with a qualified name of its own.
    pub fn add_symbol_as(&mut self, mut symbol: Symbol, qualified_name: String) -> SymbolId {
        symbol.parent = self.owner;
        symbol.qualified_name = qualified_name;
        let index = self.outline.len();
        self.facts.slots.push(Slot::new(index, &symbol));
        self.locate_later(symbol.name_address, Row::Symbol(index));
        self.outline.push(symbol);
        SymbolId::at(index)
    }

    pub fn symbol(&self, id: SymbolId) -> &Symbol {
        &self.outline[id.index()]
    }

    pub fn symbol_mut(&mut self, id: SymbolId) -> &mut Symbol {
        &mut self.outline[id.index()]
    }

    /// Adds a mention of `name` under the current owner. The resolver finds what `expr` leads to.
    /// To have a column, the name must be a slice of the file's text and not a copy.
    pub fn add_site(&mut self, kind: SiteKind, expr: ExprId, name: &str, line: u32) {
        self.locate_later(NameAddress::of(name), Row::Site(self.facts.sites.len()));
        let name = self.intern(name);
        self.facts.sites.push(Site { kind, expr, name, line, column: None, owner: self.owner });
    }

    /// Adds a reference to the member `name` of `base`, and returns that member.
    pub fn add_member_site(
        &mut self,
        base: ExprId,
        name: &str,
        spaces: Spaces,
        line: u32,
    ) -> ExprId {
        let member = self.member(base, name, spaces);
        self.add_site(SiteKind::Reference, member, name, line);
        member
    }

    /// Adds a reference to the field, if there is one, that a label in `call` names.
    pub fn add_label_site(&mut self, call: ExprId, label: &str, line: u32) -> ExprId {
        let name = self.intern(label);
        let owner = self.add_expr(Expr::FieldOwner { call, name });
        self.add_member_site(owner, label, Spaces::VALUE | Spaces::FIELD, line)
    }

    /// Asks the resolver for the inheritance edges of a class or an extension.
    pub fn add_inheritance_site(&mut self, decl: DeclId, line: u32) {
        let expr = self.add_expr(Expr::Declared(decl));
        self.add_site(SiteKind::Inheritance, expr, "", line);
    }

    /// Adds an import statement. `Import` explains the arguments.
    pub fn add_import(&mut self, line: u32, module: &str, expr: ExprId, eager: bool) {
        self.locate_later(NameAddress::of(module), Row::Import(self.facts.imports.len()));
        let module = self.intern(module);
        let import =
            Import { line, column: None, module, expr, eager, is_dynamic: false, kept_for: None };
        self.facts.imports.push(import);
    }

    /// Adds an import that a call makes, such as `import("./cart")`.
    pub fn add_dynamic_import(&mut self, line: u32, module: &str, expr: ExprId) {
        let index = self.facts.imports.len();
        self.add_import(line, module, expr, false);
        self.import_mut(index).is_dynamic = true;
    }

    pub fn import_mut(&mut self, index: usize) -> &mut Import {
        &mut self.facts.imports[index]
    }
}
