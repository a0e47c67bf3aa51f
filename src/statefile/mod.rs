//! State files, and the output of `terraform show -json` for a state or a plan.
//!
//! A [`StateFile`] borrows the text and reads an instance's attributes only when asked. So one
//! bad instance does not hide the others, and what is not changed is written back as it was.
//!
//! ```
//! use k8s_tfstate::statefile::StateFile;
//!
//! let file = StateFile::parse(r#"{"version": 4, "serial": 7, "resources": [{
//!     "mode": "managed", "type": "random_pet", "name": "pet", "provider": "provider.random",
//!     "instances": [{"index_key": "a", "schema_version": 0, "attributes": {"id": "calm-owl"}}]
//! }]}"#)?;
//! let pet = file.instance(r#"random_pet.pet["a"]"#)?.read_untyped()?;
//! assert_eq!(pet.get_str("id")?, Some("calm-owl"));
//! # Ok::<(), k8s_tfstate::Error>(())
//! ```

mod address;
mod edit;
mod instance;
mod marks;
mod members;
mod parse;
mod provider;
mod show;
mod v3;
mod write;

use std::fmt;

pub use self::address::{Address, InstanceKey};
pub use self::edit::{Event, Note};
pub use self::instance::Instance;
use self::members::Members;
use crate::{Error, ErrorKind, Path, Result};

/// What a [`StateFile`] was read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A `.tfstate` of Terraform 0.7 to 0.11. It is converted as it is read, and written as
    /// version 4.
    Version3,
    /// A `.tfstate` of Terraform 0.12 or later, or of OpenTofu.
    Version4,
    /// `show -json` of a state.
    ShownState,
    /// `show -json` of a plan. Its instances are those that the plan creates, updates, reads or
    /// keeps, as they will be after apply.
    ShownPlan,
}

/// The resources in a state or plan.
#[derive(Clone)]
pub struct StateFile<'a> {
    format: Format,
    members: Members<'a>,
    resources: Vec<Resource<'a>>,
    notes: Vec<Note>,
}

/// A `resource` or `data` block, with an instance for each key of its `count` or `for_each`.
#[derive(Clone)]
pub struct Resource<'a> {
    address: Address,
    members: Members<'a>,
    instances: Vec<Instance<'a>>,
}

impl<'a> StateFile<'a> {
    /// What the file was read from.
    pub fn format(&self) -> Format {
        self.format
    }

    /// What converting version 3 left behind: the outputs of child modules.
    pub fn conversion_notes(&self) -> &[Note] {
        &self.notes
    }

    /// The resources, in the file's order.
    pub fn resources(&self) -> &[Resource<'a>] {
        &self.resources
    }

    /// Every instance, tainted and deposed ones included.
    pub fn instances(&self) -> impl Iterator<Item = &Instance<'a>> {
        self.resources.iter().flat_map(|resource| &resource.instances)
    }

    /// Every instance, for editing.
    pub fn instances_mut(&mut self) -> impl Iterator<Item = &mut Instance<'a>> {
        self.resources.iter_mut().flat_map(|resource| &mut resource.instances)
    }

    /// The instance at an address such as `module.app[0].kubernetes_service_v1.web["a"]`.
    ///
    /// # Errors
    ///
    /// If there is none. The message offers an address that is close.
    pub fn instance(&self, address: &str) -> Result<&Instance<'a>> {
        let wanted = address.parse::<Path>().ok();
        let is_wanted = |instance: &&Instance<'_>| {
            let text = instance.address().to_string();
            text == address || wanted.is_some() && text.parse().ok() == wanted
        };
        let mut named =
            self.instances().filter(|instance| address.contains(instance.address().name()));
        named.find(is_wanted).ok_or_else(|| {
            let known: Vec<_> =
                self.instances().map(|instance| instance.address().to_string()).collect();
            let known = || known.iter().map(String::as_str);
            let near = known()
                .find(|known| known.contains(address))
                .or_else(|| crate::state::nearest(address, known()));
            let hint = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
            Error::new(ErrorKind::Missing, format!("no such instance{hint}")).with_origin(address)
        })
    }

    /// The state that a plan starts from, if this is a plan that has one. It alone holds the data
    /// sources that were read while planning.
    ///
    /// # Errors
    ///
    /// As [`parse`](Self::parse).
    pub fn prior_state(&self) -> Result<Option<StateFile<'_>>> {
        self.members.raw("prior_state").map(StateFile::parse).transpose()
    }
}

impl<'a> Resource<'a> {
    /// The address, with no instance key.
    pub fn address(&self) -> &Address {
        &self.address
    }

    /// The instances.
    pub fn instances(&self) -> &[Instance<'a>] {
        &self.instances
    }
}

impl fmt::Debug for StateFile<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StateFile")
            .field("format", &self.format)
            .field("resources", &self.resources)
            .finish()
    }
}

impl fmt::Debug for Resource<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Resource").field(&self.address).field(&self.instances).finish()
    }
}
