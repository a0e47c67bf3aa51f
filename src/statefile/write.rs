//! Making and writing version 4.

use super::instance::Form;
use super::{Format, Instance, Members, Resource, StateFile};
use crate::codec::json::Writer;
use crate::{Error, ErrorKind, Result};

impl StateFile<'_> {
    /// An empty state. `lineage` tells it from unrelated states, so make it unique.
    ///
    /// ```
    /// use k8s_tfstate::schema::{Attribute, Block, Schema, Usage};
    /// use k8s_tfstate::{State, Type, Value, statefile::StateFile};
    ///
    /// let schema = Schema::new(0, Block::new([Attribute::new("legs", Type::Number, Usage::Optional)]));
    /// let rex = State::new(&schema, Value::object([("legs", 4)]))?;
    ///
    /// let mut file = StateFile::new("a unique lineage");
    /// file.add("example.com/acme/pets", [("pets_dog.rex".parse()?, &rex)])?;
    /// assert!(file.to_json()?.contains(r#""legs": 4"#));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn new(lineage: &str) -> Self {
        let mut members = Members::default();
        members.set_raw("version", "4");
        // The oldest release that is still in wide use; every later one opens the file.
        members.set("terraform_version", "1.0.0");
        members.set_raw("serial", "0");
        members.set("lineage", lineage);
        members.set_raw("outputs", "{}");
        members.set_raw("resources", "[]");
        Self::with_members(Format::Version4, members)
    }

    /// Whether anything has changed since the file was read. Converting version 3 counts.
    pub fn is_changed(&self) -> bool {
        self.members.changed
            || self.resources().iter().any(|resource| resource.members.changed)
            || self.instances().any(|instance| instance.members.changed)
    }

    /// The file in format version 4, with sensitive values in the clear. If anything has
    /// changed, the serial is one higher than it was read. If not, this is the text that was read.
    ///
    /// # Errors
    ///
    /// If it was read from `show -json`, which lacks much of what a state holds.
    pub fn to_json(&self) -> Result<String> {
        self.check_writable()?;
        if let Some(source) = self.source.filter(|_| !self.is_changed()) {
            return Ok(source.to_owned());
        }
        let mut members = self.members.clone();
        let serial = members.get::<u64>("serial", "a whole number")?.unwrap_or(0);
        members.set("serial", &serial.saturating_add(1));

        let mut writer = Writer::indented();
        let resources = self.resources.in_file_order();
        members.write_with_list(&mut writer, "resources", &resources, write_resource)?;
        Ok(writer.into_text() + "\n")
    }

    pub(crate) fn check_writable(&self) -> Result<()> {
        match self.format {
            Format::Version3 | Format::Version4 => Ok(()),
            Format::ShownState | Format::ShownPlan => {
                let message = "the output of `show -json` cannot be written as a state file";
                Err(Error::new(ErrorKind::Unsupported, message))
            }
        }
    }
}

fn write_resource(writer: &mut Writer, resource: &&Resource<'_>) -> Result<()> {
    let instances = resource.instances.in_file_order();
    resource.members.write_with_list(writer, "instances", &instances, write_instance)
}

fn write_instance(writer: &mut Writer, instance: &&Instance<'_>) -> Result<()> {
    if let Form::Malformed(raw) = instance.form {
        writer.verbatim(raw);
        return Ok(());
    }
    instance.members.write(writer)
}
