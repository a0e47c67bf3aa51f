//! Write-only values, which Terraform refuses to find in a state.

use std::collections::HashSet;

use crate::schema::{Block, Nesting};
use crate::{Change, Converted, Path, State, Value};

/// Nulls and reports the values that were stored before their attribute became write-only.
pub(super) fn cleared(Converted { mut state, mut changes }: Converted) -> Converted {
    let paths = write_only_paths(&state);
    if !paths.is_empty() {
        let report = |path: &Path| Change::dropped(path.clone(), "it is write-only");
        changes.extend(paths.iter().map(report));
        state.withhold_changes(&mut changes);
        set_null(state.value_mut(), &Path::root(), &paths.iter().collect());
    }
    Converted { state, changes }
}

fn set_null(value: &mut Value, path: &Path, targets: &HashSet<&Path>) {
    if targets.contains(path) {
        *value = Value::Null;
        return;
    }
    // Blocks that hold a dynamic attribute are one dynamic value, whose type a null still fits.
    let inner = match value {
        Value::Dynamic(dynamic) => dynamic.value_mut(),
        plain => plain,
    };
    inner.edit_children(|step, child| set_null(child, &path.join(step), targets));
}

/// The write-only attributes that have a value.
pub(crate) fn write_only_paths(state: &State) -> Vec<Path> {
    let values = write_only_values(state.schema().block(), state.value());
    values.into_iter().map(|(path, _)| path).collect()
}

/// The write-only values in `instance`, which is of the type of `block`, with their paths.
pub(crate) fn write_only_values<'v>(block: &Block, instance: &'v Value) -> Vec<(Path, &'v Value)> {
    let mut found = Vec::new();
    search(block, instance, &Path::root(), &mut found);
    found
}

fn search<'v>(block: &Block, object: &'v Value, path: &Path, found: &mut Vec<(Path, &'v Value)>) {
    if !block.has_write_only {
        return;
    }
    for attribute in block.attributes() {
        let value = object.field(attribute.name());
        let path = path.join(attribute.name());
        if attribute.write_only && !value.is_null() {
            found.push((path, value));
            continue;
        }
        let Some(nested) = attribute.nested() else { continue };
        if matches!(nested.nesting, Nesting::Single | Nesting::Group) {
            search(&nested.block, value, &path, found);
            continue;
        }
        for (step, item) in value.children() {
            search(&nested.block, item, &path.join(step), found);
        }
    }
}
