//! The shapes in which a Service is stored, and conversion between them.

use std::borrow::Cow;
use std::sync::LazyLock;
use std::{fmt, str::FromStr};

use super::hashicorp;
use crate::object::ownership::is_hidden_key;
use crate::schema::{Attribute, Block, Mode, Place, Usage};
use crate::service::table::{self, with_history};
use crate::value::Dynamics;
use crate::{Change, Converted, Error, ErrorKind, Path, Result, Schema, State, Value};

/// One layout of a Service's state. See the [guide](crate::guide::shapes).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shape {
    /// Every field, with null for unset, under HashiCorp's names. Schema version 2. The only
    /// shape that can be planned.
    #[default]
    Complete,
    /// The same as a data source: no attributes for waiting, and a computed `spec`.
    CompleteData,
    /// The resource as hashicorp/kubernetes 3.x stores it. Schema version 1.
    Hashicorp,
    /// The data source as hashicorp/kubernetes 3.x stores it. Schema version 0.
    HashicorpData,
}

impl Shape {
    /// Every shape.
    pub const ALL: [Self; 4] =
        [Self::Complete, Self::CompleteData, Self::Hashicorp, Self::HashicorpData];

    /// The schema, which is built once.
    pub fn schema(self) -> &'static Schema {
        if self == Self::Complete {
            return table::service_mapping().schema();
        }
        static SCHEMAS: LazyLock<[Schema; 4]> = LazyLock::new(|| {
            let complete =
                &Block::new(table::service_mapping().schema().block().attributes().to_vec());
            let hashicorp = hashicorp::resource_block(complete);
            let (complete_data, hashicorp_data) =
                (complete_data_block(complete), hashicorp::data_block(&hashicorp));
            [(2, complete.clone()), (2, complete_data), (1, hashicorp), (0, hashicorp_data)]
                .map(|(version, block)| with_history(&Schema::new(version, block)))
        });
        &SCHEMAS[self as usize]
    }

    /// The shape of a state.
    ///
    /// # Errors
    ///
    /// If it has none of them.
    pub fn of(state: &State) -> Result<Self> {
        let find = |matches: fn(&Schema, &Schema) -> bool| {
            Self::ALL.into_iter().find(|shape| matches(shape.schema(), state.schema()))
        };
        find(Schema::is).or_else(|| find(Schema::has_type_of)).ok_or_else(|| {
            Error::new(
                ErrorKind::Unsupported,
                "the state is not in a current shape of a Service; upgrade it first",
            )
        })
    }

    /// Whether it is the shape of a resource or of a data source.
    pub fn mode(self) -> Mode {
        if matches!(self, Self::Complete | Self::Hashicorp) { Mode::Managed } else { Mode::Data }
    }

    /// `state` in this shape, with the paths of the values that this shape cannot hold.
    ///
    /// ```
    /// use k8s_tfstate::{State, service::Shape};
    ///
    /// let mut state = State::null(Shape::Complete.schema());
    /// state.set("spec.traffic_distribution", "PreferSameZone")?;
    ///
    /// let theirs = Shape::Hashicorp.convert(&state)?;
    /// assert_eq!(theirs.state.get_str("spec.external_name")?, Some(""));
    /// assert_eq!(theirs.changes[0].path.to_string(), "spec[0].traffic_distribution");
    /// # Ok::<(), k8s_tfstate::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the state is not of a Service.
    pub fn convert(self, state: &State) -> Result<Converted> {
        if Self::of(state)? == self {
            return Ok(Converted { state: state.clone(), changes: Vec::new() });
        }
        self.project(&*to_complete(state)?, is_hidden_key)
    }

    /// Like [`convert`](Self::convert) from the complete shape, with a say in which label and
    /// annotation keys HashiCorp's resource hides.
    pub(crate) fn project(
        self,
        complete: &State,
        is_hidden: fn(&str) -> bool,
    ) -> Result<Converted> {
        let mut state = self.reshape(complete.clone())?;
        if self.is_hashicorp() {
            hashicorp::store_as_provider(&mut state, |key| {
                self == Self::Hashicorp && is_hidden(key)
            });
        }
        // What is lost is by definition what does not come back.
        let mut changes = Vec::new();
        self.find_losses(
            complete.value(),
            to_complete(&state)?.value(),
            &mut Path::root(),
            &mut changes,
        );
        complete.withhold_changes(&mut changes);
        Ok(Converted { state, changes })
    }

    pub(super) fn is_hashicorp(self) -> bool {
        matches!(self, Self::Hashicorp | Self::HashicorpData)
    }

    /// The same values under this shape's attributes.
    pub(super) fn reshape(self, state: State) -> Result<State> {
        let marks = state.sensitive_paths().to_vec();
        let (state, _) = State::conformed(self.schema(), state.into_value(), Dynamics::Bare)?;
        Ok(state.with_marks(&marks))
    }

    fn find_losses(
        self,
        before: &Value,
        after: &Value,
        path: &mut Path,
        changes: &mut Vec<Change>,
    ) {
        if before == after || before.is_null() {
            return;
        }
        let is_parent = before.children().next().is_some() && !matches!(before, Value::Set(_));
        if is_parent && (!after.is_null() || matches!(before, Value::Map(_))) {
            for (step, child) in before.children() {
                let after = after.child(&step).unwrap_or(&Value::Null);
                path.push(step);
                self.find_losses(child, after, path, changes);
                path.pop();
            }
            return;
        }
        let place = Place::root(Self::Complete.schema()).at(path.steps());
        if !(before.is_zero() && place.attribute.is_some_and(|attribute| attribute.zero_is_unset)) {
            let reason = match before.equivalent(after) {
                true => "Terraform stores this text in another Unicode form".to_owned(),
                false => format!("the {self} shape does not hold it"),
            };
            changes.push(Change::dropped(path.clone(), reason));
        }
    }

    fn name(self) -> &'static str {
        ["complete", "complete-data", "hashicorp", "hashicorp-data"][self as usize]
    }
}

/// `state` in the complete shape, which holds everything that the others do.
pub(crate) fn to_complete(state: &State) -> Result<Cow<'_, State>> {
    let shape = Shape::of(state)?;
    let mut state = state.with_schema(shape.schema())?;
    if shape.is_hashicorp() {
        hashicorp::lift(state.to_mut(), |_| false);
    }
    if shape == Shape::Complete {
        Ok(state)
    } else {
        Shape::Complete.reshape(state.into_owned()).map(Cow::Owned)
    }
}

/// A resource's block as a data source has it: no waiting, and the spec read rather than set.
pub(super) fn data_block(
    resource: &Block,
    edit_metadata: fn(Attribute) -> Option<Attribute>,
) -> Block {
    resource.filter_map(|attribute| match attribute.name() {
        "timeouts" | "wait_for_load_balancer" => None,
        "spec" => Some(attribute.into_computed()),
        "metadata" => Some(
            attribute.edit_nested(|nested| nested.block = nested.block.filter_map(edit_metadata)),
        ),
        _ => Some(attribute),
    })
}

fn complete_data_block(resource: &Block) -> Block {
    data_block(resource, |mut attribute| {
        match attribute.name() {
            "name" => (attribute.usage, attribute.default) = (Usage::Required, None),
            "generate_name" => attribute.usage = Usage::Computed,
            _ => {}
        }
        Some(attribute)
    })
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Shape {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|shape| shape.name() == name).ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            Error::new(
                ErrorKind::Unsupported,
                format!("there is no shape {name:?}; there are {names}"),
            )
        })
    }
}
