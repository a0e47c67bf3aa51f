//! Whether Terraform could load a state as that of a given instance.

use super::{Instance, Members, untyped};
use crate::schema::{Mode, Provenance, Storage};
use crate::{Error, ErrorKind, Path, Result, Schema, State};

impl Instance<'_> {
    pub(super) fn check_fit(&self, state: &State) -> Result<()> {
        let schema = state.schema();
        match schema.provenance() {
            Some(Provenance::Declared(storage)) => self.check_storage(storage, schema.version()),
            Some(Provenance::GuessedFromShown) => Err(wrong_schema(
                "`show -json` does not say which attributes are dynamic; read it with a schema to store it",
            )),
            Some(Provenance::GuessedFromState { dynamic }) => {
                untyped::check_edits(state.value(), &Path::root(), dynamic)?;
                // Nothing says that the provider has any other version.
                if self.members.raw("attributes").is_some()
                    && schema.version() != self.schema_version()?
                {
                    return Err(wrong_schema(format!(
                        "the state has another schema version; {READ_IT_AS_ITSELF}"
                    )));
                }
                self.check_resemblance(schema)
            }
            // An upgrade may rename any attribute.
            None if schema.version() > self.schema_version()? => Ok(()),
            None => self.check_resemblance(schema),
        }
    }

    fn check_storage(&self, storage: &Storage, version: u64) -> Result<()> {
        let name = &storage.name;
        let is_own_type = storage.type_names.contains(&self.address.type_name);
        if !is_own_type || storage.mode != self.address.mode() {
            let spell = |mode, type_name: &str| match mode {
                Mode::Managed => format!("`{type_name}`"),
                Mode::Data => format!("`data.{type_name}`"),
            };
            let types: Vec<_> =
                storage.type_names.iter().map(|ty| spell(storage.mode, ty)).collect();
            let own = spell(self.address.mode(), self.address.type_name());
            return Err(wrong_schema(format!(
                "{name} fits {}, not {own}; {READ_IT_AS_ITSELF}",
                types.join(" or ")
            )));
        }

        // Whatever its address says, the provider has a version that it wrote itself.
        let wrote_this_version = !self.is_retyped
            && self.members.raw("attributes").is_some()
            && self.schema_version() == Ok(version);
        let Some(provider) = self.provider().filter(|_| !wrote_this_version) else { return Ok(()) };
        match storage.refusals.iter().find(|refusal| provider.is(&refusal.provider)) {
            Some(refusal) => Err(wrong_schema(format!(
                "{} cannot load {name}, which has schema version {version}; store {} instead",
                refusal.provider, refusal.instead
            ))),
            None => Ok(()),
        }
    }

    /// With nothing declared, the stored attributes are the only evidence. A provider's releases
    /// add and remove a few, so only a schema that differs in most is taken for another's.
    fn check_resemblance(&self, schema: &Schema) -> Result<()> {
        let stored = self.members.lenient::<Members<'_>>("attributes");
        let Some(stored) = stored.filter(|_| !self.is_retyped) else { return Ok(()) };
        let shared = stored.names().filter(|name| schema.block().attribute(name).is_some()).count();
        let fewer = stored.names().count().min(schema.block().attributes().len());
        if shared * 2 >= fewer {
            return Ok(());
        }
        Err(wrong_schema(format!(
            "the state has the attributes of another resource type; {READ_IT_AS_ITSELF}"
        )))
    }
}

const READ_IT_AS_ITSELF: &str =
    "store the instance's own shape, as `Instance::read` or `read_untyped` gives it";

fn wrong_schema(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::WrongSchema, message)
}
