//! Copies of sensitive values, which a live object may hold where the state has no mark.

use super::Drifted;
use super::ownership::LAST_APPLIED;
use crate::{State, Step, Value};

/// A secret this long is not part of another text by chance, as a password is part of a URL.
const DISTINCTIVE: usize = 8;

impl Drifted {
    /// Withholds each text in the differences that gives away a sensitive value of `stored`.
    pub(crate) fn withhold_copies_from(&mut self, stored: &State) {
        if self.changes.is_empty() {
            return;
        }
        let sensitive = stored.leaves().filter(|(path, _)| stored.is_sensitive(path));
        self.withhold_copies(sensitive.map(|(_, leaf)| leaf));
    }

    /// Withholds each text in the differences that gives one of the `secrets` away.
    pub(crate) fn withhold_copies<'v>(&mut self, secrets: impl Iterator<Item = &'v Value>) {
        let secrets: Vec<&str> = secrets.filter_map(Value::as_str).collect();
        for difference in &mut self.changes.differences {
            for side in [&mut difference.before, &mut difference.after].into_iter().flatten() {
                *side = withheld(difference.path.steps().last(), side, &secrets);
            }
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
    // kubectl records the whole object in this annotation, secrets and all.
    let is_whole_object = step.and_then(Step::as_name) == Some(LAST_APPLIED);
    if is_whole_object || secrets.iter().any(reveals) { Value::WITHHELD } else { value.clone() }
}
