//! Finding resources and instances by address.

use super::{Address, Instance, Resource, StateFile};
use crate::{Error, ErrorKind, Result};

/// How many addresses are searched for a hint, so that missing in a loop is not quadratic.
const HINT_CANDIDATES: usize = 1000;

impl<'a> StateFile<'a> {
    /// The instance at an address such as `module.app[0].random_pet.name["a"]`. The
    /// [module](super) has an example.
    ///
    /// # Errors
    ///
    /// If the text is no address, or there is no such instance. The message offers an address
    /// that is close.
    pub fn instance(&self, address: &str) -> Result<&Instance<'a>> {
        self.get(&address.parse()?).ok_or_else(|| self.missing("instance", address))
    }

    /// The instance at `address`, if there is one.
    pub fn get(&self, address: &Address) -> Option<&Instance<'a>> {
        self.resources.get(&address.resource())?.instances.get(address)
    }

    /// The instance at `address`, for editing.
    pub fn get_mut(&mut self, address: &Address) -> Option<&mut Instance<'a>> {
        self.resources.get_mut(&address.resource())?.instances.get_mut(address)
    }

    /// The resource at an address such as `module.app[0].random_pet.name`, with all its instances.
    ///
    /// ```
    /// # use k8s_tfstate::statefile::StateFile;
    /// let file = StateFile::parse(r#"{"version": 4, "resources": [{
    ///     "mode": "managed", "type": "random_pet", "name": "pet",
    ///     "instances": [{"index_key": 0}, {"index_key": 1}]
    /// }]}"#)?;
    /// assert_eq!(file.resource("random_pet.pet")?.instances().len(), 2);
    /// # Ok::<(), k8s_tfstate::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`instance`](Self::instance).
    pub fn resource(&self, address: &str) -> Result<&Resource<'a>> {
        self.resources.get(&address.parse()?).ok_or_else(|| self.missing("resource", address))
    }

    pub(super) fn missing(&self, what: &str, address: &str) -> Error {
        let candidates = self.instances().take(HINT_CANDIDATES);
        let known: Vec<_> = candidates.map(|instance| instance.address().to_string()).collect();
        let known = || known.iter().map(String::as_str);
        let longer = known().find(|known| known.contains(address));
        let message = match longer.or_else(|| crate::state::nearest(address, known())) {
            Some(near) => format!("no such {what}; did you mean `{near}`?"),
            None => format!("no such {what}"),
        };
        Error::new(ErrorKind::Missing, message).with_origin(address)
    }
}
