//! Reading `terraform show -json` of a plan.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value as Json, value::RawValue};

use super::{Shown, Values};
use crate::schema::Mode;
use crate::statefile::{Action, Address, Format, Partial, PlannedChange, Resource, StateFile};
use crate::statefile::{Instance, Members, Roster, marks, output};
use crate::value::Text;
use crate::{Error, ErrorKind, Path, Result};

/// The `change` of an instance, or an item of `output_changes`.
#[derive(Default, Deserialize)]
pub(super) struct Change<'a> {
    #[serde(default)]
    actions: Vec<Text>,
    #[serde(borrow)]
    before: Option<&'a RawValue>,
    after: Option<&'a RawValue>,
    after_unknown: Option<&'a RawValue>,
    before_sensitive: Option<&'a RawValue>,
    after_sensitive: Option<&'a RawValue>,
    replace_paths: Option<Vec<Vec<Json>>>,
    importing: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
struct PriorState<'a> {
    #[serde(borrow)]
    values: Option<Values<'a>>,
}

pub(in crate::statefile) fn plan(members: Members<'_>) -> Result<StateFile<'_>> {
    let values: Values<'_> =
        members.borrow("planned_values", "an object of outputs and modules")?;
    let prior: PriorState<'_> = members.borrow("prior_state", "a state")?;
    let prior = prior.values.unwrap_or_default().resources()?;
    let planned = values.resources()?;

    let expected = "a list of changes, each with a `mode`, `type` and `name`";
    let listed: Vec<Shown<'_>> = members.borrow("resource_changes", expected)?;
    let mut resources = Roster::default();
    let mut changes = Vec::with_capacity(listed.len());
    for shown in &listed {
        let Some(resource) = shown.resource_in(&mut resources) else { continue };
        let change = read_change(shown, resource, [&planned, &prior])?;
        if let Some(after) = &change.after {
            resource.instances.push(after.clone());
        }
        changes.push(change);
    }
    // Only `resource_changes` has unknowns, so `planned_values` serves only where that is absent.
    let resources = if listed.is_empty() { planned } else { resources };

    let output_changes = members.borrow("output_changes", "an object of changes")?;
    Ok(StateFile {
        resources: resources.retaining(|resource| !resource.instances().is_empty()),
        outputs: output::list(outputs(values.outputs.unwrap_or_default(), output_changes)),
        partial: partial(&members, &prior, &changes),
        changes,
        ..StateFile::with_members(Format::ShownPlan, members)
    })
}

/// A change has no schema version, so that is looked up in the states on either side of it.
fn read_change<'a>(
    shown: &Shown<'a>,
    resource: &Resource<'_>,
    states: [&Roster<Resource<'a>>; 2],
) -> Result<PlannedChange<'a>> {
    let address = shown.instance(resource, Members::default()).address;
    let blame = |error: Error| error.with_origin(&address);
    let no_change = Change::default();
    let change = shown.change.as_ref().unwrap_or(&no_change);
    let version = states.iter().find_map(|state| {
        let sibling = state.get(resource.address())?.instances().first()?;
        sibling.members.original("schema_version")
    });
    let side = |attributes: Option<&'a RawValue>, sensitive, unknown| {
        let mut members = Members::default();
        members.set_raw("attributes", attributes?.get());
        members.set_raw("schema_version", version.unwrap_or("0"));
        members.copy("sensitive_mask", sensitive);
        members.copy("unknown_mask", unknown);
        Some(shown.instance(resource, members))
    };
    let before = side(change.before, change.before_sensitive, None);
    let after = side(change.after, change.after_sensitive, change.after_unknown);
    let previous_address = shown.previous_address.as_deref().map(str::parse::<Address>);
    Ok(PlannedChange {
        action: change.action().map_err(blame)?,
        previous_address: previous_address.transpose().map_err(blame)?,
        importing: change.importing.is_some(),
        replace_paths: change.replace_paths(before.iter().chain(&after)),
        before,
        after,
        address,
    })
}

impl Change<'_> {
    fn action(&self) -> Result<Action> {
        match self.actions.iter().map(Text::as_str).collect::<Vec<_>>()[..] {
            ["no-op"] => Ok(Action::NoOp),
            ["create"] => Ok(Action::Create),
            ["read"] => Ok(Action::Read),
            ["update"] => Ok(Action::Update),
            ["delete"] => Ok(Action::Delete),
            ["forget"] => Ok(Action::Forget),
            // The order is that of `create_before_destroy`; `destroy = false` forgets the old one.
            ["delete" | "forget", "create"] | ["create", "delete" | "forget"] => {
                Ok(Action::Replace)
            }
            _ => Err(Error::new(ErrorKind::Version, "its `actions` are not any that are known")),
        }
    }

    fn replace_paths<'i>(&self, sides: impl Iterator<Item = &'i Instance<'i>>) -> Vec<Path> {
        let Some(listed) = &self.replace_paths else { return Vec::new() };
        // A mask that cannot be read may cover anything.
        let marks_of = |side: &Instance<'_>| side.marks().unwrap_or_else(|_| vec![Path::root()]);
        let sensitive: BTreeSet<Path> = sides.flat_map(marks_of).collect();
        let paths = listed.iter().map(|steps| steps.iter().map_while(marks::step_to).collect());
        paths.map(|path: Path| marks::withhold_path(&path, &sensitive)).collect()
    }
}

/// Only `planned_values` has the outputs' types, and only `output_changes` has their unknowns.
fn outputs<'a>(
    mut planned: BTreeMap<Text, Members<'a>>,
    changes: BTreeMap<Text, Change<'a>>,
) -> BTreeMap<Text, Members<'a>> {
    for (name, change) in changes {
        if change.action() == Ok(Action::Delete) {
            continue;
        }
        let output = planned.entry(name).or_default();
        output.copy("value", change.after);
        output.copy("unknown_mask", change.after_unknown);
        if !marks::from_mask(change.after_sensitive.map(RawValue::get)).is_ok_and(|m| m.is_empty())
        {
            output.set("sensitive", &true);
        }
    }
    planned
}

fn partial(
    members: &Members<'_>,
    prior: &Roster<Resource<'_>>,
    changes: &[PlannedChange<'_>],
) -> Option<Partial> {
    let deferred = members.lenient::<Vec<IgnoredAny>>("deferred_changes");
    if deferred.is_some_and(|deferred| !deferred.is_empty()) {
        return Some(Partial::Deferred);
    }
    if members.raw("complete") == Some("false") {
        return Some(Partial::Targeted);
    }
    // Nothing marks a refresh-only plan, or OpenTofu's targeted one. But a whole plan has a change,
    // if only `no-op`, for every instance that exists.
    let is_managed = |address: &&Address| address.mode() == Mode::Managed;
    let planned: HashSet<_> =
        changes.iter().map(|change| &change.address).filter(is_managed).collect();
    let existing = prior.as_slice().iter().flat_map(Resource::instances).map(Instance::address);
    if existing.filter(is_managed).all(|address| planned.contains(address)) {
        return None;
    }
    Some(if planned.is_empty() { Partial::RefreshOnly } else { Partial::Targeted })
}
