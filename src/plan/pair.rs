//! Recognising the items of a list after it has changed.

use std::{collections::HashMap, hash::Hash};

use crate::Value;

/// Pairs the items of `new` and `old` that have the same `key` and no partner yet.
///
/// `pairs` holds, for each item of `new`, the position of its partner in `old`. Call this once for
/// each way to recognise an item, starting with the surest.
pub(crate) fn pair_by<'a, T, K: Eq + Hash>(
    old: &'a [T],
    new: &'a [T],
    pairs: &mut [Option<usize>],
    key: impl Fn(&'a T) -> K,
) {
    if !pairs.contains(&None) {
        return;
    }
    let mut taken = vec![false; old.len()];
    for &i in pairs.iter().flatten() {
        taken[i] = true;
    }
    // Most items stay where they were, and those need no table.
    for (i, (old, new)) in old.iter().zip(new).enumerate() {
        if pairs[i].is_none() && !taken[i] && key(old) == key(new) {
            pairs[i] = Some(i);
            taken[i] = true;
        }
    }
    // In reverse, so that popping gives the earliest of several items with one key.
    let mut free: HashMap<K, Vec<usize>> = HashMap::new();
    for (i, item) in old.iter().enumerate().rev().filter(|(i, _)| !taken[*i]) {
        free.entry(key(item)).or_default().push(i);
    }
    for (pair, item) in pairs.iter_mut().zip(new) {
        if pair.is_none()
            && let Some(positions) = free.get_mut(&key(item))
        {
            *pair = positions.pop();
        }
    }
}

/// Pairs objects by each group of attributes in their [`identity`](crate::schema::Nested::identity).
pub(super) fn pair_by_identity(
    identity: &[&[&str]],
    old: &[Value],
    new: &[Value],
    pairs: &mut [Option<usize>],
) {
    for names in identity {
        pair_by(old, new, pairs, |item| Vec::from_iter(names.iter().map(|name| item.field(name))));
    }
}
