//! Reading `terraform show -json`, which lists instances where a state file lists resources.

mod plan;

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

pub(super) use self::plan::plan;
use super::address::SpeltMode;
use super::instance::Form;
use super::members::parse_member;
use super::{Address, Format, Instance, Members, Resource, Roster, StateFile, output, provider};
use crate::error::MAX_DEPTH;
use crate::value::Text;
use crate::{Error, ErrorKind, Result};

/// A state's `values`, or a plan's `planned_values`.
#[derive(Default, Deserialize)]
struct Values<'a> {
    #[serde(borrow)]
    outputs: Option<BTreeMap<Text, Members<'a>>>,
    root_module: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Module<'a> {
    address: Option<Text>,
    #[serde(borrow)]
    resources: Option<Vec<Shown<'a>>>,
    child_modules: Option<Vec<&'a RawValue>>,
}

/// An item of a module's `resources` or of a plan's `resource_changes`. What concerns only this
/// instance stays text, so that a fault in it does not hide the others.
#[derive(Deserialize)]
struct Shown<'a> {
    mode: SpeltMode,
    #[serde(rename = "type")]
    type_name: Text,
    name: Text,
    module_address: Option<Text>,
    provider_name: Option<Text>,
    #[serde(borrow)]
    index: Option<&'a RawValue>,
    #[serde(alias = "deposed_key")]
    deposed: Option<&'a RawValue>,

    // Only in a module.
    schema_version: Option<&'a RawValue>,
    values: Option<&'a RawValue>,
    sensitive_values: Option<&'a RawValue>,
    depends_on: Option<&'a RawValue>,
    tainted: Option<bool>,

    // Only in `resource_changes`.
    previous_address: Option<Text>,
    change: Option<plan::Change<'a>>,
}

pub(super) fn state(members: Members<'_>) -> Result<StateFile<'_>> {
    let values: Values<'_> = members.borrow("values", "an object of outputs and modules")?;
    Ok(StateFile {
        resources: values.resources()?,
        outputs: output::list(values.outputs.unwrap_or_default()),
        ..StateFile::with_members(Format::ShownState, members)
    })
}

impl<'a> Values<'a> {
    fn resources(&self) -> Result<Roster<Resource<'a>>> {
        let mut resources = Roster::default();
        if let Some(root) = self.root_module {
            collect(root, 0, &mut resources)?;
        }
        Ok(resources)
    }
}

/// Adds the instances of a module, and of the modules in it.
fn collect<'a>(module: &'a RawValue, depth: usize, found: &mut Roster<Resource<'a>>) -> Result<()> {
    if depth == MAX_DEPTH {
        let message = format!("modules are nested more than {MAX_DEPTH} deep");
        return Err(Error::new(ErrorKind::Limit, message));
    }
    let expected = "a module whose resources each have a `mode`, `type` and `name`";
    let module: Module<'a> = parse_member("root_module", module.get(), expected)?;
    for mut shown in module.resources.unwrap_or_default() {
        shown.module_address.clone_from(&module.address);
        let Some(resource) = shown.resource_in(found) else { continue };
        let mut members = Members::default();
        members.copy("schema_version", shown.schema_version);
        members.copy("attributes", shown.values);
        members.copy("sensitive_mask", shown.sensitive_values);
        members.copy("dependencies", shown.depends_on);
        if shown.tainted == Some(true) {
            members.set("status", "tainted");
        }
        let instance = shown.instance(resource, members);
        resource.instances.push(instance);
    }
    let children = module.child_modules.unwrap_or_default();
    children.into_iter().try_for_each(|child| collect(child, depth + 1, found))
}

impl<'a> Shown<'a> {
    /// The resource that this is an instance of, added if it is new. `None` if it is ephemeral.
    fn resource_in<'r>(
        &self,
        resources: &'r mut Roster<Resource<'a>>,
    ) -> Option<&'r mut Resource<'a>> {
        let address = Address {
            module: self.module_address.clone().unwrap_or_default(),
            ..Address::new(self.mode.stored()?, &self.type_name, &self.name)
        };
        let make = || {
            let provider = self.provider_name.as_deref().map(provider::reference_to);
            Resource::new(address.clone(), provider.as_deref())
        };
        Some(resources.get_or_push(&address, make))
    }

    fn instance(&self, resource: &Resource<'_>, mut members: Members<'a>) -> Instance<'a> {
        members.copy("index_key", self.index);
        members.copy("deposed", self.deposed);
        Instance::new(resource, members).in_form(Form::Shown)
    }
}
