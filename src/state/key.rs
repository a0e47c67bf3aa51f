//! Map keys that were written with dots and no quotes, and so parsed as several steps.

use std::cmp::Ordering;

use crate::value::{Map, Text};
use crate::{Step, Value};

/// Steps read as one key, with dots between them, without joining them in memory.
#[derive(Clone, Copy)]
pub(super) struct Key<'p>(pub(super) &'p [Step]);

impl<'p> Key<'p> {
    /// The first of `steps`, or all of them if `dotted` and none is a splat or count.
    pub(super) fn new(steps: &'p [Step], dotted: bool) -> Self {
        let whole =
            dotted && steps.iter().all(|step| matches!(step, Step::Name(_) | Step::Index(_)));
        Self(if whole { steps } else { &steps[..1] })
    }

    fn for_each_part(self, mut visit: impl FnMut(&str)) {
        for (i, step) in self.0.iter().enumerate() {
            visit(if i == 0 { "" } else { "." });
            match step {
                Step::Index(index) => visit(itoa::Buffer::new().format(*index)),
                other => visit(other.as_name().unwrap_or_default()),
            }
        }
    }

    /// How `candidate` compares with this key.
    fn compare(self, candidate: &str) -> Ordering {
        let (mut rest, mut order) = (candidate.as_bytes(), Ordering::Equal);
        self.for_each_part(|part| {
            let (head, tail) = rest.split_at(part.len().min(rest.len()));
            (rest, order) = (tail, order.then_with(|| head.cmp(part.as_bytes())));
        });
        order.then(rest.len().cmp(&0))
    }

    pub(super) fn find(self, map: &Map) -> Option<&Value> {
        map.find(|candidate| self.compare(candidate))
    }

    pub(super) fn find_name(self, sorted: &[Text]) -> Option<&str> {
        sorted
            .binary_search_by(|candidate| self.compare(candidate))
            .ok()
            .map(|i| sorted[i].as_str())
    }

    pub(super) fn to_step(self) -> Step {
        let mut text = String::new();
        self.for_each_part(|part| text.push_str(part));
        Step::Name(text.into())
    }
}
