//! The shapes in which a Service is stored, and conversion between them.

use std::borrow::Cow;
use std::sync::LazyLock;
use std::{fmt, str::FromStr};

use crate::hashicorp::{Bridge, HiddenKeys, ResourceType, Zeros};
use crate::schema::Mode;
use crate::service::TYPE_NAME;
use crate::service::table::{data_schema, service_mapping};
use crate::value::Dynamics;
use crate::{Change, Converted, Error, ErrorKind, Result, Schema, State};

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
        match self {
            Self::Complete => service_mapping().schema(),
            Self::CompleteData => data_schema(),
            Self::Hashicorp | Self::HashicorpData => self.hashicorp_type().schema(),
        }
    }

    /// The shape of a state.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::WrongSchema`] if it has none of them.
    pub fn of(state: &State) -> Result<Self> {
        let find = |matches: fn(&Schema, &Schema) -> bool| {
            Self::ALL.into_iter().find(|shape| matches(state.schema(), shape.schema()))
        };
        let shape = find(Schema::is)
            .or_else(|| find(Schema::has_type_of))
            .or_else(|| find(Schema::is_same_version_of));
        shape.ok_or_else(|| {
            let message = "the state is not in a current shape of a Service; upgrade it first";
            Error::new(ErrorKind::WrongSchema, message)
        })
    }

    /// Whether it is the shape of a resource or of a data source.
    pub fn mode(self) -> Mode {
        match self {
            Self::Complete | Self::Hashicorp => Mode::Managed,
            Self::CompleteData | Self::HashicorpData => Mode::Data,
        }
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
        let whole =
            |state: Cow<'_, State>| Converted { state: state.into_owned(), changes: Vec::new() };
        if Self::of(state)? == self {
            return state.with_schema(self.schema()).map(whole);
        }
        let complete = to_complete(state)?;
        match self {
            Self::Complete => Ok(whole(complete)),
            Self::CompleteData => self.conform(&complete),
            Self::Hashicorp | Self::HashicorpData => {
                Ok(self.bridge().narrow(&complete, HiddenKeys::Drop, self.name()))
            }
        }
    }

    pub(super) fn is_hashicorp(self) -> bool {
        matches!(self, Self::Hashicorp | Self::HashicorpData)
    }

    /// HashiCorp's type for Services in this shape's mode.
    pub(super) fn hashicorp_type(self) -> &'static ResourceType {
        static TYPES: LazyLock<[&ResourceType; 2]> = LazyLock::new(|| {
            [Mode::Managed, Mode::Data]
                .map(|mode| ResourceType::find(mode, TYPE_NAME).expect("it is in the catalogue"))
        });
        let [resource, data_source] = *TYPES;
        if self.mode() == Mode::Managed { resource } else { data_source }
    }

    /// Between that type and the [complete](Self::Complete) shape.
    pub(super) fn bridge(self) -> &'static Bridge {
        fn build(shape: Shape) -> Bridge {
            Bridge::new(shape.hashicorp_type(), Shape::Complete.schema())
        }
        static RESOURCE: LazyLock<Bridge> = LazyLock::new(|| build(Shape::Hashicorp));
        static DATA_SOURCE: LazyLock<Bridge> = LazyLock::new(|| build(Shape::HashicorpData));
        if self.mode() == Mode::Managed { &RESOURCE } else { &DATA_SOURCE }
    }

    /// From one complete shape to the other, which differ only in the provider's own settings.
    fn conform(self, state: &State) -> Result<Converted> {
        let (conformed, pruned) =
            State::conformed(self.schema(), state.value().clone(), Dynamics::Bare)?;
        let lost = pruned.into_iter().filter(|(_, value)| !value.is_null());
        let reason = || format!("the {self} shape does not hold it");
        Ok(Converted {
            state: conformed.with_marks(state.sensitive_paths()),
            changes: lost.map(|(path, _)| Change::dropped(path, reason())).collect(),
        })
    }

    fn name(self) -> &'static str {
        match self {
            Self::Complete => "complete",
            Self::CompleteData => "complete-data",
            Self::Hashicorp => "hashicorp",
            Self::HashicorpData => "hashicorp-data",
        }
    }
}

/// A complete state as HashiCorp's resource stores it if all of its keys are configured.
pub(crate) fn to_configured_hashicorp(complete: &State) -> Converted {
    let shape = Shape::Hashicorp;
    shape.bridge().narrow(complete, HiddenKeys::Keep, shape.name())
}

/// `state` in the complete shape, which holds everything that the others do.
pub(crate) fn to_complete(state: &State) -> Result<Cow<'_, State>> {
    let shape = Shape::of(state)?;
    let state = state.with_schema(shape.schema())?;
    Ok(match shape {
        Shape::Complete => state,
        Shape::CompleteData => Cow::Owned(Shape::Complete.conform(&state)?.state),
        Shape::Hashicorp | Shape::HashicorpData => {
            Cow::Owned(shape.bridge().widen(&state, Zeros::Unset))
        }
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
            let message = format!("there is no shape {name:?}; there are {names}");
            Error::new(ErrorKind::Unsupported, message)
        })
    }
}
