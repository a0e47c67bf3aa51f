//! Reading `terraform show -json`.

use std::collections::HashMap;

use super::instance::Form;
use super::{Address, Format, Instance, Members, Resource, StateFile, parse};
use crate::error::MAX_DEPTH;
use crate::value::Text;
use crate::{Error, ErrorKind, Result};

pub(super) fn convert(format: Format, members: Members<'_>) -> Result<StateFile<'_>> {
    let mut shown = Vec::new();
    let values =
        members.object(if format == Format::ShownPlan { "planned_values" } else { "values" })?;
    collect(&values.object("root_module")?, 0, &mut shown)?;

    let mut file = Grouping::default();
    if members.raw("resource_changes").is_none() {
        for (module, resource) in &shown {
            let address = Address { module: module.clone(), ..parse::address(resource, "module")? };
            let renames = [
                ("values", "attributes"),
                ("sensitive_values", "sensitive_mask"),
                ("deposed_key", "deposed"),
            ];
            file.add(address, resource, resource.pick(&renames));
        }
    }
    // Only `planned_values` has schema versions, and only `resource_changes` has unknowns.
    let versions: HashMap<_, _> = shown
        .iter()
        .filter_map(|(_, resource)| Some((resource.raw("address")?, resource)))
        .collect();
    for resource in members.objects("resource_changes")? {
        let change = resource.object("change")?;
        if change.raw("after").is_none() || resource.raw("mode") == Some(r#""ephemeral""#) {
            continue;
        }
        let mut instance = change.pick(&[
            ("after", "attributes"),
            ("after_unknown", "unknown_mask"),
            ("after_sensitive", "sensitive_mask"),
        ]);
        instance.extend(resource.pick(&[("deposed", "deposed")]));
        if let Some(planned) = resource.raw("address").and_then(|address| versions.get(address)) {
            instance.extend(planned.pick(&[("schema_version", "schema_version")]));
        }
        file.add(parse::address(&resource, "module_address")?, &resource, instance);
    }
    Ok(StateFile { format, members, resources: file.resources, notes: Vec::new() })
}

/// The resources of a module and of those in it, each with its module's address.
fn collect<'a>(
    module: &Members<'a>,
    depth: usize,
    found: &mut Vec<(Text, Members<'a>)>,
) -> Result<()> {
    if depth == MAX_DEPTH {
        return Err(Error::new(
            ErrorKind::Limit,
            format!("modules are nested more than {MAX_DEPTH} deep"),
        ));
    }
    let address = module.text("address")?.unwrap_or_default();
    found.extend(
        module.objects("resources")?.into_iter().map(|resource| (address.clone(), resource)),
    );
    module.objects("child_modules")?.iter().try_for_each(|child| collect(child, depth + 1, found))
}

/// `show -json` lists instances, where a state file lists resources.
#[derive(Default)]
struct Grouping<'a> {
    resources: Vec<Resource<'a>>,
}

impl<'a> Grouping<'a> {
    fn add(&mut self, address: Address, shown: &Members<'a>, mut members: Members<'a>) {
        members.extend(shown.pick(&[("index", "index_key"), ("schema_version", "schema_version")]));
        if shown.raw("tainted") == Some("true") {
            members.set_raw("status", r#""tainted""#);
        }
        let instance = Instance { form: Form::Shown, ..Instance::new(&address, members) };
        match self.resources.last_mut() {
            Some(last) if last.address == address => last.instances.push(instance),
            _ => {
                let members = shown.pick(&[("provider_name", "provider_name")]);
                self.resources.push(Resource { address, members, instances: vec![instance] });
            }
        }
    }
}
