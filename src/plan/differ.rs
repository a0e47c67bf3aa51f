//! Walking two trees together to find where they differ.

use std::cmp::Ordering;

use super::{Difference, pair_by};
use crate::schema::{Attribute, Place};
use crate::{Path, Schema, Step, Value};

/// The differences between two trees of `schema`, with sensitive values in the clear.
pub(super) fn differences(schema: &Schema, before: &Value, after: &Value) -> Vec<Difference> {
    let mut differ = Differ::default();
    differ.compare(Some(before), Some(after), Place::root(schema));
    differ.found
}

#[derive(Default)]
struct Differ {
    /// Where the walk is in each tree. The two part when an item has changed its index.
    before_path: Path,
    after_path: Path,
    found: Vec<Difference>,
}

impl Differ {
    /// Compares the children at `steps`, the first in the old tree and the second in the new.
    fn enter(
        &mut self,
        steps: [Step; 2],
        before: Option<&Value>,
        after: Option<&Value>,
        parent: Place<'_>,
    ) {
        let [before_step, after_step] = steps;
        let place = parent.child(&after_step);
        self.before_path.push(before_step);
        self.after_path.push(after_step);
        self.compare(before, after, place);
        self.before_path.pop();
        self.after_path.pop();
    }

    /// `None` stands for a value that the tree does not have.
    fn compare(&mut self, before: Option<&Value>, after: Option<&Value>, place: Place<'_>) {
        let found_before = self.found.len();
        if let (Some(old), Some(new)) = (before, after) {
            match (old.concrete(), new.concrete()) {
                (Value::Object(_), Value::Object(_))
                | (Value::Map(_) | Value::Null, Value::Map(_) | Value::Null) => {
                    self.entries(old, new, place)
                }
                (Value::Set(_) | Value::Null, Value::Set(_) | Value::Null) => {
                    self.members(old.items(), new.items(), place);
                }
                (Value::List(old), Value::List(new)) | (Value::Tuple(old), Value::Tuple(new)) => {
                    self.items(old, new, place);
                }
                _ => {}
            }
        }
        // Nothing inside differs for primitives, for null against empty, or if only types do.
        if self.found.len() == found_before && before != after {
            self.found.push(Difference {
                path: if after.is_some() {
                    self.after_path.clone()
                } else {
                    self.before_path.clone()
                },
                before: before.cloned(),
                after: after.cloned(),
                moved_from: None,
            });
        }
    }

    fn entries(&mut self, old: &Value, new: &Value, place: Place<'_>) {
        for (before, after) in
            merge(old.entries(), new.entries(), |left, right| left.0.cmp(right.0))
        {
            let Some((name, _)) = before.or(after) else { continue };
            let [before, after] = [before, after].map(|entry| entry.map(|(_, value)| value));
            if before != after {
                self.enter([name.into(), name.into()], before, after, place);
            }
        }
    }

    /// A member has no identity but its content, so it can only come or go.
    fn members(&mut self, old: &[Value], new: &[Value], place: Place<'_>) {
        let steps = |position| [Step::Member(position), Step::Member(position)];
        for pair in
            merge(old.iter().enumerate(), new.iter().enumerate(), |left, right| left.1.cmp(right.1))
        {
            match pair {
                (Some((position, gone)), None) => {
                    self.enter(steps(position), Some(gone), None, place)
                }
                (None, Some((position, added))) => {
                    self.enter(steps(position), None, Some(added), place)
                }
                _ => {}
            }
        }
    }

    fn items(&mut self, old: &[Value], new: &[Value], place: Place<'_>) {
        let old_indexes = old_indexes(old, new, place);
        let mut is_kept = vec![false; old.len()];
        for &old_index in old_indexes.iter().flatten() {
            is_kept[old_index] = true;
        }
        for index in (0..old.len()).filter(|index| !is_kept[*index]) {
            self.enter([index.into(), index.into()], Some(&old[index]), None, place);
        }

        // Items that only shift, because of another's coming or going, have not moved.
        let is_reordered = !old_indexes.iter().flatten().is_sorted();
        for (index, item) in new.iter().enumerate() {
            let Some(old_index) = old_indexes[index] else {
                self.enter([index.into(), index.into()], None, Some(item), place);
                continue;
            };
            if is_reordered && old_index != index {
                self.found.push(Difference {
                    path: self.after_path.join(index),
                    before: None,
                    after: None,
                    moved_from: Some(self.before_path.join(old_index)),
                });
            }
            if old[old_index] != *item {
                self.enter(
                    [old_index.into(), index.into()],
                    Some(&old[old_index]),
                    Some(item),
                    place,
                );
            }
        }
    }
}

/// For each item of `new`, its index in `old`, unless it was added.
fn old_indexes(old: &[Value], new: &[Value], place: Place<'_>) -> Vec<Option<usize>> {
    let identity =
        place.attribute.and_then(Attribute::nested).map_or(&[][..], |nested| nested.identity);
    if identity.is_empty() {
        return (0..new.len()).map(|index| (index < old.len()).then_some(index)).collect();
    }
    let mut pairs = vec![None; new.len()];
    for names in identity {
        pair_by(old, new, &mut pairs, |item| {
            names.iter().map(|name| item.field(name)).collect::<Vec<_>>()
        });
    }
    pairs
}

/// Walks two sorted sequences together, pairing their equal items.
fn merge<T>(
    left: impl Iterator<Item = T>,
    right: impl Iterator<Item = T>,
    compare: impl Fn(&T, &T) -> Ordering,
) -> impl Iterator<Item = (Option<T>, Option<T>)> {
    let (mut left, mut right) = (left.peekable(), right.peekable());
    std::iter::from_fn(move || {
        let order = match (left.peek(), right.peek()) {
            (Some(left), Some(right)) => compare(left, right),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
            (None, None) => return None,
        };
        Some((left.next_if(|_| order.is_le()), right.next_if(|_| order.is_ge())))
    })
}
