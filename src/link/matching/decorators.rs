//! The filters that look at what stands around a handler: decorators, written either way.

use super::matcher::Matcher;
use crate::link::evaluation::{Datum, Operand};

/// A handler is followed through this many calls.
const MAX_WRAPPERS: usize = 8;

/// A handler such as `login_required(cache_page(60)(view))`, taken apart.
pub struct Unwrapped<'a> {
    pub handler: Operand<'a>,
    /// The outermost comes first.
    pub wrappers: Vec<Operand<'a>>,
}

impl<'a> Matcher<'_, '_, 'a> {
    /// A call wraps its first argument, unless that is a text, a list or a record.
    pub fn without_decorators(&mut self, code: Operand<'a>) -> Unwrapped<'a> {
        let mut unwrapped = Unwrapped { handler: code, wrappers: Vec::new() };
        while unwrapped.wrappers.len() < MAX_WRAPPERS
            && let Some(call) = self.evaluator.written_call(unwrapped.handler)
            && let Some(&inner) = call.positional.first()
            && !matches!(
                self.evaluator.evaluate(inner),
                Datum::Text(_) | Datum::List(_) | Datum::Record(_) | Datum::Absent
            )
        {
            unwrapped.wrappers.push(call.callee);
            unwrapped.handler = inner;
        }
        unwrapped
    }
}
