use std::fmt;

use super::Convert;
use crate::schema::{Attribute, Syntax, Usage};
use crate::{Result, Value};

/// Declares a [`Field`](crate::mapping::Field): `field!(Struct.member, "attribute_name", converter)`.
///
/// It only saves writing the two accessors of [`Field::new`](crate::mapping::Field::new).
#[doc(hidden)]
#[macro_export]
macro_rules! __field {
    ($owner:ident . $member:ident, $name:expr, $convert:expr $(,)?) => {
        $crate::mapping::Field::<$owner>::new(
            $name,
            $convert,
            |owner| &owner.$member,
            |owner| &mut owner.$member,
        )
    };
}

type Flatten<T> = Box<dyn Fn(&T) -> Value + Send + Sync>;
type Expand<T> = Box<dyn Fn(&mut T, &Value) -> Result<()> + Send + Sync>;

/// One member of a struct, and the attribute that stores it.
pub struct Field<T> {
    pub(super) attribute: Attribute,
    flatten: Flatten<T>,
    expand: Expand<T>,
}

impl<T: 'static> Field<T> {
    /// The attribute `name`, for the member that the accessors reach.
    pub fn new<M>(
        name: &'static str,
        convert: impl Convert<M>,
        get: impl Fn(&T) -> &M + Send + Sync + 'static,
        get_mut: impl Fn(&mut T) -> &mut M + Send + Sync + 'static,
    ) -> Self {
        let mut attribute = convert.attribute(name);
        attribute.api_name = Some(name);
        let back = convert.clone();
        Self {
            attribute,
            flatten: Box::new(move |source| convert.to_value(get(source))),
            expand: Box::new(move |target, value| {
                back.to_rust(value).map(|member| *get_mut(target) = member)
            }),
        }
    }

    /// An attribute with no member behind it, such as an id or a timeout. `flatten` must return
    /// a value of the attribute's type, and expanding ignores it.
    pub fn derived(
        attribute: Attribute,
        flatten: impl Fn(&T) -> Value + Send + Sync + 'static,
    ) -> Self {
        Self { attribute, flatten: Box::new(flatten), expand: Box::new(|_, _| Ok(())) }
    }

    /// Says what the attribute means.
    pub fn describe(self, description: &'static str) -> Self {
        self.edit(|attribute| attribute.description = description.into())
    }

    /// Gives the name in the remote API, where it differs from the attribute's.
    pub fn api(self, name: &'static str) -> Self {
        self.edit(|attribute| attribute.api_name = Some(name))
    }

    /// Says who sets the attribute. Otherwise it is required, or optional for an `Option`.
    pub fn usage(self, usage: Usage) -> Self {
        self.edit(|attribute| attribute.usage = usage)
    }

    /// Lets only the provider set the attribute and everything in it.
    pub fn computed(self) -> Self {
        Self { attribute: self.attribute.into_computed(), ..self }
    }

    /// Says in words what the remote system fills in, and makes the attribute optional and computed.
    pub fn default(self, default: &'static str) -> Self {
        self.usage(Usage::OptionalComputed).edit(|attribute| attribute.default = Some(default))
    }

    /// Keeps the value out of everything that is shown.
    pub fn sensitive(self) -> Self {
        self.edit(|attribute| attribute.sensitive = true)
    }

    /// Marks the attribute as deprecated.
    pub fn deprecated(self) -> Self {
        self.edit(|attribute| attribute.deprecated = true)
    }

    /// Writes the nested objects as blocks. An absent list of blocks is empty, not null.
    pub fn block(mut self) -> Self {
        let required = self.attribute.usage == Usage::Required;
        self.attribute = self.attribute.edit_nested(|nested| {
            (nested.syntax, nested.min_items) = (Syntax::Block, required.into())
        });
        self.never_null()
    }

    /// Flattens an absent value to its type's zero value, such as an empty list.
    pub fn never_null(self) -> Self {
        let (flatten, zero) = (self.flatten, self.attribute.ty().zero());
        let or_zero = move |source: &T| match flatten(source) {
            Value::Null => zero.clone(),
            value => value,
        };
        Self { flatten: Box::new(or_zero), ..self }
    }

    /// Sets the [`identity`](crate::schema::Nested::identity) of a list's items.
    pub fn identified_by(self, identity: &'static [&'static [&'static str]]) -> Self {
        Self { attribute: self.attribute.edit_nested(|nested| nested.identity = identity), ..self }
    }

    fn edit(mut self, edit: impl FnOnce(&mut Attribute)) -> Self {
        edit(&mut self.attribute);
        self
    }
}

impl<T> Field<T> {
    #[inline]
    pub(super) fn flatten(&self, source: &T) -> Value {
        (self.flatten)(source)
    }

    #[inline]
    pub(super) fn expand(&self, target: &mut T, value: &Value) -> Result<()> {
        (self.expand)(target, value).map_err(|error| error.within(self.attribute.name()))
    }
}

impl<T> fmt::Debug for Field<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.attribute.fmt(f)
    }
}
