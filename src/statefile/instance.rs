//! One instance of a resource, and reading its attributes.

use std::{fmt, sync::Arc};

use serde_json::value::RawValue;

use super::{Address, Addressed, InstanceKey, Members, Provider, Resource, marks};
use crate::codec::flatmap::Flatmap;
use crate::codec::json;
use crate::schema::ProviderSchemas;
use crate::upgrade::{Body, Stored};
use crate::value::{Dynamics, Text};
use crate::{Converted, Error, ErrorKind, Path, Result, Schema};

/// One object that Terraform manages or has read. Its errors name its address.
#[derive(Clone)]
pub struct Instance<'a> {
    pub(super) address: Address,
    /// Named as in version 4, whatever the format. The masks of `show -json` are
    /// `sensitive_mask` and `unknown_mask`.
    pub(super) members: Members<'a>,
    pub(super) form: Form<'a>,
    /// The reference to its provider's configuration.
    pub(super) provider: Option<Arc<str>>,
    /// Whether its attributes were written for another resource type than it has now.
    pub(super) is_retyped: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form<'a> {
    /// From a state file.
    Stored,
    /// From `show -json`, with masks for what is sensitive and unknown.
    Shown,
    /// Not an object, so only its text is kept.
    Malformed(&'a str),
}

impl<'a> Instance<'a> {
    pub(super) fn new(resource: &Resource<'_>, members: Members<'a>) -> Self {
        let count = members.lenient("index_key").map(InstanceKey::Count);
        let key = count.or_else(|| members.lenient("index_key").map(InstanceKey::Each));
        let deposed = members.lenient::<Box<str>>("deposed").filter(|key| !key.is_empty());
        // Under OpenTofu's provider `for_each`, each instance names its own.
        let own_provider = members.lenient::<Text>("provider").map(|text| text.as_str().into());
        Self {
            address: Address { key, deposed, ..resource.address.clone() },
            members,
            form: Form::Stored,
            provider: own_provider.or_else(|| resource.provider.clone()),
            is_retyped: false,
        }
    }

    pub(super) fn from_raw(resource: &Resource<'_>, raw: &'a RawValue) -> Self {
        match serde_json::from_str(raw.get()) {
            Ok(members) => Self::new(resource, members),
            Err(_) => Self::new(resource, Members::default()).in_form(Form::Malformed(raw.get())),
        }
    }

    pub(super) fn in_form(self, form: Form<'a>) -> Self {
        Self { form, ..self }
    }

    /// The address.
    pub fn address(&self) -> &Address {
        &self.address
    }

    /// Whether its creation failed, so that the next apply replaces it.
    pub fn is_tainted(&self) -> bool {
        self.members.raw("status") == Some(r#""tainted""#)
    }

    /// The provider configuration that manages it, unless the file does not say.
    pub fn provider(&self) -> Option<Provider<'_>> {
        Provider::parse(self.provider.as_deref()?)
    }

    /// The resources that it depends on. As Terraform records them, they have no keys, nor do
    /// their modules. A plan's instances have none: see its prior state.
    ///
    /// # Errors
    ///
    /// If they are not a list of addresses.
    pub fn dependencies(&self) -> Result<Vec<Address>> {
        let read = || {
            let listed: Option<Vec<Text>> =
                self.members.get("dependencies", "a list of addresses")?;
            listed.iter().flatten().map(|address| address.parse()).collect::<Result<_>>()
        };
        read().map_err(|error| self.blame(error))
    }

    /// The attributes, for an [`Upgrader`](crate::upgrade::Upgrader) or to [read](Stored::read)
    /// with a schema.
    ///
    /// # Errors
    ///
    /// If the instance has no attributes, or its own fields are malformed.
    pub fn stored(&self) -> Result<Stored<'_>> {
        self.load().map_err(|error| self.blame(error))
    }

    /// The attributes, read with the schema that `schemas` has for this instance's provider and
    /// type, and those that the schema lacks.
    ///
    /// ```
    /// use k8s_tfstate::{schema::ProviderSchemas, statefile::StateFile};
    ///
    /// let schemas = ProviderSchemas::parse(r#"{"format_version": "1.0", "provider_schemas": {
    ///   "example.com/acme/pets": {"resource_schemas": {"pets_dog": {"version": 0, "block": {
    ///     "attributes": {"legs": {"type": "number", "optional": true}}
    /// }}}}}}"#)?;
    /// let file = StateFile::parse(r#"{"version": 4, "resources": [{
    ///     "mode": "managed", "type": "pets_dog", "name": "rex", "provider": "provider.pets",
    ///     "instances": [{"attributes_flat": {"legs": "4"}}]
    /// }]}"#)?;
    /// let rex = file.instance("pets_dog.rex")?.read(&schemas)?.state;
    /// assert_eq!(rex.get_i64("legs")?, Some(4));
    /// # Ok::<(), k8s_tfstate::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Missing`](ErrorKind::Missing) if there is no such schema, and
    /// [`Version`](ErrorKind::Version) if it has another version than the instance, since only
    /// the provider can upgrade that. Also as [`Stored::read`].
    pub fn read(&self, schemas: &ProviderSchemas) -> Result<Converted> {
        let read = || {
            let schema = self.schema_in(schemas).ok_or_else(|| {
                Error::new(ErrorKind::Missing, "the schemas lack its provider or its type")
            })?;
            self.load_at_version_of(schema)?.read(schema)
        };
        read().map_err(|error| self.blame(error))
    }

    pub(super) fn schema_in<'s>(&self, schemas: &'s ProviderSchemas) -> Option<&'s Schema> {
        schemas.get(self.provider()?.source(), self.address.mode(), self.address.type_name())
    }

    pub(crate) fn blame(&self, error: Error) -> Error {
        error.with_origin(&self.address)
    }

    pub(super) fn schema_version(&self) -> Result<u64> {
        self.members.get("schema_version", "a whole number").map(Option::unwrap_or_default)
    }

    pub(super) fn load_at_version_of(&self, schema: &Schema) -> Result<Stored<'_>> {
        let stored = self.load()?;
        let (own, wanted) = (stored.version(), schema.version());
        if own != wanted {
            let message = format!("its schema version is {own}, but the schema's is {wanted}");
            return Err(Error::new(ErrorKind::Version, message));
        }
        Ok(stored)
    }

    pub(super) fn load(&self) -> Result<Stored<'_>> {
        let sensitive = self.marks()?;
        let has_bad_key = self.address.key.is_none() && self.members.raw("index_key").is_some();
        if has_bad_key {
            let message = "`index_key` must be a whole number or a string";
            return Err(Error::new(ErrorKind::Type, message));
        }
        let body = self.body().map_err(|error| marks::withhold_error(error, &sensitive))?;
        Ok(Stored { version: self.schema_version()?, body, sensitive })
    }

    pub(super) fn marks(&self) -> Result<Vec<Path>> {
        match self.form {
            Form::Stored => marks::from_steps(self.members.raw("sensitive_attributes")),
            Form::Shown => marks::from_mask(self.members.raw("sensitive_mask")),
            Form::Malformed(_) => Err(Error::new(ErrorKind::Type, "the instance is not an object")),
        }
    }

    fn body(&self) -> Result<Body<'_>> {
        let Some(attributes) = self.members.raw("attributes") else {
            return match self.members.raw("attributes_flat") {
                Some(flat) => Flatmap::from_tree(json::parse(flat)?).map(Body::Flatmap),
                None => Err(Error::new(ErrorKind::Missing, "the instance has no attributes")),
            };
        };
        if !attributes.starts_with('{') {
            return Err(Error::new(ErrorKind::Type, "`attributes` must be an object"));
        }
        if self.form == Form::Stored {
            return Ok(Body::Json(attributes.into(), Dynamics::Wrapped));
        }
        let unknown = self.members.tree("unknown_mask")?;
        if !marks::covers_anything(&unknown) {
            return Ok(Body::Json(attributes.into(), Dynamics::Bare));
        }
        Ok(Body::Tree(marks::restore_unknowns(json::parse(attributes)?, &unknown)))
    }
}

impl Addressed for Instance<'_> {
    fn address(&self) -> &Address {
        &self.address
    }
}

impl fmt::Debug for Instance<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Instance").field(&self.address).finish()
    }
}
