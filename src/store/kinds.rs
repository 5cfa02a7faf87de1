//! The names by which SQL knows the numbers that are stored in `edge`.
//!
//! The matches are exhaustive, so a new kind does not compile until it has a name here.

use rusqlite::{Connection, params};
use strum::VariantArray;

use crate::error::Result;
use crate::resolve::{CallForm, EdgeKind};

/// Fills the tables `edge_kind` and `call_form`.
pub(super) fn fill_tables(connection: &Connection) -> Result<()> {
    for &kind in EdgeKind::VARIANTS {
        let row = params![kind as u8, kind_name(kind), use_kind(kind)];
        connection.execute("INSERT INTO edge_kind VALUES (?, ?, ?)", row)?;
    }
    for &form in CallForm::VARIANTS {
        let row = params![form as u8, form_name(form)];
        connection.execute("INSERT INTO call_form VALUES (?, ?)", row)?;
    }
    Ok(())
}

fn kind_name(kind: EdgeKind) -> &'static str {
    match kind {
        EdgeKind::Call => "call",
        // A further target of the preceding call: a constructor, an overload's body, or the method
        // of another member of a union.
        EdgeKind::AlsoCall => "also_call",
        EdgeKind::Reference => "reference",
        EdgeKind::Inherits => "inherits",
        EdgeKind::Overrides => "overrides",
        // The source overrides a method that a nearer base overrides too.
        EdgeKind::OverridesFurther => "overrides_further",
        // The source is not part of the default build.
        EdgeKind::ConfiguredOut => "configured_out",
        // A library may call the source, which has a base or implements an interface from there.
        EdgeKind::AnswersOutside => "external_base",
        // The source extends or implements the library symbol.
        EdgeKind::InheritsExternal => "inherits_external",
        EdgeKind::Runs => "runs",
        EdgeKind::UsesName => "uses_name",
        EdgeKind::GuardedBy => "guarded_by",
        EdgeKind::LinkedReference => "linked_reference",
        EdgeKind::LinkedCall => "linked_call",
        EdgeKind::Entry => "entry",
    }
}

/// What the view `impact_edges` calls the kind, or `None` if such an edge never has a target.
fn use_kind(kind: EdgeKind) -> Option<&'static str> {
    match kind {
        EdgeKind::Call | EdgeKind::AlsoCall | EdgeKind::LinkedCall => Some("call"),
        EdgeKind::Reference | EdgeKind::LinkedReference => Some("reference"),
        EdgeKind::Inherits | EdgeKind::InheritsExternal => Some("inherits"),
        EdgeKind::Overrides | EdgeKind::OverridesFurther => Some("overrides"),
        EdgeKind::Runs => Some("runs"),
        EdgeKind::UsesName => Some("uses"),
        EdgeKind::GuardedBy => Some("guard"),
        EdgeKind::ConfiguredOut | EdgeKind::AnswersOutside | EdgeKind::Entry => None,
    }
}

fn form_name(form: CallForm) -> &'static str {
    match form {
        CallForm::Bare => "bare",
        CallForm::OnValue => "on_value",
        CallForm::Qualified => "qualified",
    }
}
