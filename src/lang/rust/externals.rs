//! How Rust names what lies outside the repository.

use crate::lang::external_naming::{ExternalModule, ExternalNaming};
use crate::lang::modules::Layout;

pub(super) const NAMING: ExternalNaming = ExternalNaming {
    name_module,
    homes: &[
        ("std.borrow", "ToOwned"),
        ("std.boxed", "Box"),
        ("std.clone", "Clone"),
        ("std.cmp", "Eq Ord PartialEq PartialOrd"),
        ("std.convert", "AsMut AsRef From Into TryFrom TryInto"),
        ("std.default", "Default"),
        ("std.iter", "DoubleEndedIterator ExactSizeIterator Extend FromIterator IntoIterator"),
        ("std.iter", "Iterator"),
        ("std.marker", "Copy Send Sized Sync Unpin"),
        ("std.mem", "align_of drop size_of size_of_val"),
        ("std.ops", "Drop Fn FnMut FnOnce"),
        ("std.option", "Option"),
        ("std.option.Option", "None Some"),
        ("std.result", "Result"),
        ("std.result.Result", "Err Ok"),
        ("std.string", "String ToString"),
        ("std.vec", "Vec"),
    ],
    exact_classes: "Option Result String Vec bool char str f32 f64 i8 i16 i32 i64 i128 isize u8 \
                    u16 u32 u64 u128 usize",
    wrapper_members: "and_then context expect is_err is_none is_ok is_some map map_err ok ok_or \
                      ok_or_else unwrap unwrap_err unwrap_or unwrap_or_default unwrap_or_else \
                      with_context",
};

fn name_module(crate_name: &str, _importer: &str, _layout: &Layout) -> Option<ExternalModule> {
    // `std` re-exports the other two under the same paths.
    if matches!(crate_name, "std" | "core" | "alloc") {
        return Some(ExternalModule::standard("std"));
    }
    Some(ExternalModule::by_first_part(crate_name, "proc_macro"))
}
