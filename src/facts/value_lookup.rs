//! The ways to look up values, annotations and bodies in a file's facts.

use rustc_hash::FxHashMap;

use super::expr::Expr;
use super::file::Facts;
use super::ids::{DeclId, ExprId, NameId, TextId};
use super::sites::Site;
use super::unstored::Position;
use super::values::{Annotation, Body, Value, Write};

impl Facts {
    /// The value that `expr` is written with. It comes before what `Facts::expr` says of it.
    pub fn value(&self, expr: ExprId) -> Option<&Value> {
        let by_expr = &self.values.by_expr;
        let index = by_expr.binary_search_by_key(&expr, |&(id, _)| id).ok()?;
        Some(&by_expr[index].1)
    }

    pub fn text(&self, id: TextId) -> &str {
        let texts = &self.values.texts;
        let start = if id.index() == 0 { 0 } else { texts[id.index() - 1].end };
        &self.values.characters[start as usize..texts[id.index()].end as usize]
    }

    /// The text that `expr` is, if it is a literal.
    pub fn text_of(&self, expr: ExprId) -> Option<&str> {
        Some(self.text(self.text_id_of(expr)?))
    }

    /// The line of the literal `expr`.
    pub fn line_of(&self, expr: ExprId) -> Option<u32> {
        Some(self.values.texts[self.text_id_of(expr)?.index()].line)
    }

    /// The place of the first character of the literal `expr`, after its quote.
    /// A text that is not written as it reads, such as one with an escape, has only a line.
    pub fn place_of(&self, expr: ExprId) -> Option<Position> {
        let place = self.values.texts[self.text_id_of(expr)?.index()];
        Some(Position { line: place.line, column: place.column? })
    }

    fn text_id_of(&self, expr: ExprId) -> Option<TextId> {
        match self.value(expr)? {
            Value::Text(id) => Some(*id),
            _ => None,
        }
    }

    pub fn annotations_of(&self, subject: DeclId) -> impl Iterator<Item = &Annotation> {
        let annotations = &self.values.annotations;
        let first = annotations.partition_point(|annotation| annotation.subject < subject);
        annotations[first..].iter().take_while(move |annotation| annotation.subject == subject)
    }

    /// The name of the member or the variable that an assignment is to.
    pub fn name_assigned_by(&self, write: &Write) -> Option<NameId> {
        match *self.expr(write.target) {
            Expr::Member { name, .. } | Expr::Free { name, .. } => Some(name),
            Expr::Local { decl, .. } => Some(self.decl(decl).name),
            _ => None,
        }
    }

    /// Whether an expression calls a module that it imports, as `require("./routes")(app)` does.
    pub fn calls_module(&self, call: ExprId) -> bool {
        let Expr::Call { callee, .. } = *self.expr(call) else { return false };
        matches!(self.expr(callee), Expr::Module(_))
    }

    /// The assignments to any member or variable called `name`, in the order of the source.
    pub fn writes_to(&self, name: NameId) -> impl Iterator<Item = &Write> {
        let writes = &self.values.writes;
        let index = self.values.writes_by_name.get_or_init(|| {
            let name_of = |(position, write)| Some((self.name_assigned_by(write)?, position));
            let mut index: Vec<_> = writes.iter().enumerate().filter_map(name_of).collect();
            index.sort_unstable();
            index
        });
        let first = index.partition_point(|&(other, _)| other < name);
        let named = index[first..].iter().take_while(move |&&(other, _)| other == name);
        named.map(|&(_, position)| &writes[position])
    }

    pub fn body_of(&self, function: DeclId) -> Option<&Body> {
        let bodies = &self.values.bodies;
        Some(&bodies[bodies.binary_search_by_key(&function, |body| body.function).ok()?])
    }

    /// The function that has a parameter. A name that a pattern takes out of one has none.
    pub fn function_of_parameter(&self, parameter: DeclId) -> Option<DeclId> {
        let functions = self.values.functions_by_parameter.get_or_init(|| {
            let mut functions = FxHashMap::default();
            for body in &self.values.bodies {
                let parameters = body.parameters.iter().filter_map(|parameter| parameter.decl);
                functions.extend(parameters.map(|parameter| (parameter, body.function)));
            }
            functions
        });
        functions.get(&parameter).copied()
    }

    /// Whether `expr` is the operand of a `return`, or the whole body of a function.
    pub fn is_returned(&self, expr: ExprId) -> bool {
        let returns = self.values.bodies.iter().flat_map(|body| &body.returns);
        self.values.returned.get_or_init(|| returns.copied().collect()).contains(&expr)
    }

    /// The sites that the resolver makes edges of, without those that only rules see.
    pub fn code_sites(&self) -> impl Iterator<Item = &Site> {
        self.sites.iter().filter(|site| !site.kind.is_only_for_rules())
    }
}
