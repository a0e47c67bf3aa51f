//! Copies of sensitive values, which a live object may hold where the state has no mark.

use crate::object::Drift;
use crate::object::ownership::LAST_APPLIED;
use crate::{Step, Value};

/// A secret this long is not part of another text by chance, as a password is part of a URL.
const DISTINCTIVE: usize = 8;

/// Withholds each text in the differences that gives one of the `secrets` away.
pub(super) fn withhold(drift: &mut Drift, secrets: &[&str]) {
    let Some(drifted) = drift.drifted_mut() else { return };
    for difference in &mut drifted.changes.differences {
        for side in [&mut difference.before, &mut difference.after].into_iter().flatten() {
            *side = withheld(difference.path.steps().last(), side, secrets);
        }
    }
}

fn withheld(step: Option<&Step>, value: &Value, secrets: &[&str]) -> Value {
    let Some(text) = value.as_str() else {
        return value.concrete().map_children(|step, child| withheld(Some(&step), child, secrets));
    };
    let reveals = |secret: &&str| match secret.len() {
        0 => false,
        1..DISTINCTIVE => text == *secret,
        _ => text.contains(secret),
    };
    let is_whole_object = step.and_then(Step::as_name) == Some(LAST_APPLIED);
    if is_whole_object || secrets.iter().any(reveals) { Value::WITHHELD } else { value.clone() }
}
