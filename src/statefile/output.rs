//! The outputs of the root module.

use std::collections::BTreeMap;
use std::fmt;

use super::{Members, StateFile, marks};
use crate::path::path;
use crate::schema::{Attribute, Block, Usage};
use crate::value::{Dynamics, Text};
use crate::{Error, ErrorKind, Result, Schema, State, Type, Value};

/// An output of the root module. In a plan, it is as it will be after apply.
#[derive(Clone)]
pub struct Output<'a> {
    name: Text,
    /// `value`, `type` and `sensitive` as in version 4, and a plan's `unknown_mask`.
    members: Members<'a>,
}

impl<'a> StateFile<'a> {
    /// The outputs, sorted by name.
    pub fn outputs(&self) -> impl Iterator<Item = &Output<'a>> {
        self.outputs.values()
    }

    /// The output called `name`.
    ///
    /// ```
    /// # use k8s_tfstate::statefile::StateFile;
    /// let file = StateFile::parse(r#"{"version": 4, "outputs": {
    ///     "keys": {"value": ["hush"], "type": ["list", "string"], "sensitive": true}
    /// }}"#)?;
    /// let keys = file.output("keys")?.read()?;
    /// assert_eq!(keys.get_str("value[0]")?, Some("hush"));
    /// assert!(!keys.to_string().contains("hush"));
    /// # Ok::<(), k8s_tfstate::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is none. The message offers a name that is close.
    pub fn output(&self, name: &str) -> Result<&Output<'a>> {
        self.outputs.get(name).ok_or_else(|| {
            let message = match crate::state::nearest(name, self.outputs().map(Output::name)) {
                Some(near) => format!("no such output; did you mean `{near}`?"),
                None => "no such output".to_owned(),
            };
            Error::new(ErrorKind::Missing, message).with_origin(format_args!("output.{name}"))
        })
    }
}

impl Output<'_> {
    /// The name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether its value must not be shown.
    pub fn is_sensitive(&self) -> bool {
        self.members.raw("sensitive").is_some_and(|flag| flag != "false")
    }

    /// A state whose one attribute, `value`, is the output. It is marked if that is sensitive.
    ///
    /// # Errors
    ///
    /// If the value is malformed, or not of its stated type.
    pub fn read(&self) -> Result<State> {
        let marks = if self.is_sensitive() { vec![path!["value"]] } else { Vec::new() };
        match self.read_unmarked() {
            Ok(state) => Ok(state.with_marks(&marks)),
            Err(error) => {
                let error = marks::withhold_error(error.within("value"), &marks);
                Err(error.with_origin(format_args!("output.{}", self.name)))
            }
        }
    }

    fn read_unmarked(&self) -> Result<State> {
        let unknown = self.members.tree("unknown_mask")?;
        let mut value = marks::restore_unknowns(self.members.tree("value")?, &unknown);
        let stated: Option<Type> = self.members.get("type", "a type")?;
        let ty = stated.unwrap_or_else(|| Type::of(&value));
        ty.conform(&mut value, Dynamics::Bare)?;
        let schema = Schema::new(0, Block::new([Attribute::new("value", ty, Usage::Computed)]));
        State::new(&schema, Value::object([("value", value)]))
    }
}

impl fmt::Debug for Output<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Output").field(&self.name).finish()
    }
}

pub(super) fn list<'a>(outputs: BTreeMap<Text, Members<'a>>) -> BTreeMap<Text, Output<'a>> {
    let output = |(name, members): (Text, _)| (name.clone(), Output { name, members });
    outputs.into_iter().map(output).collect()
}
