//! Write-only values, which Terraform refuses to find in a state.

use crate::schema::{Block, Nesting};
use crate::{Change, Converted, Path, State, Value};

/// Nulls and reports the values that were stored before their attribute became write-only.
pub(super) fn cleared(Converted { mut state, mut changes }: Converted) -> Converted {
    let paths = write_only_paths(&state);
    if paths.is_empty() {
        return Converted { state, changes };
    }
    for path in paths {
        changes.push(Change::dropped(state.withhold_path(path), "it is write-only"));
    }
    state.for_each_mut(|attribute, value| {
        if attribute.write_only {
            *value = Value::Null;
        }
    });
    Converted { state, changes }
}

/// The write-only attributes that have a value.
pub(crate) fn write_only_paths(state: &State) -> Vec<Path> {
    let mut found = Vec::new();
    search(state.schema().block(), state.value(), &Path::root(), &mut found);
    found
}

fn search(block: &Block, object: &Value, path: &Path, found: &mut Vec<Path>) {
    if !block.has_write_only {
        return;
    }
    for attribute in block.attributes() {
        let value = object.field(attribute.name());
        let path = path.join(attribute.name());
        if attribute.write_only && !value.is_null() {
            found.push(path);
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
