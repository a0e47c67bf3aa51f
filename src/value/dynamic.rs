//! Values that carry their own type.

use super::{Dynamics, Type, Value};
use crate::Result;

/// A value with its type, as stored where the schema says [`Type::Dynamic`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Dynamic(Box<(Type, Value)>);

impl Dynamic {
    /// `value`, converted to `ty` and wrapped with it.
    ///
    /// ```
    /// use k8s_tfstate::{Type, Value, value::Dynamic};
    ///
    /// let port = Dynamic::typed(Type::String, Value::from(80))?;
    /// assert_eq!(port.as_str(), Some("80"));
    /// # Ok::<(), k8s_tfstate::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the value cannot be converted.
    pub fn typed(ty: Type, mut value: Value) -> Result<Value> {
        ty.conform(&mut value, Dynamics::Bare)?;
        Ok(Self::wrap(ty, value))
    }

    /// The type.
    pub fn ty(&self) -> &Type {
        &self.0.0
    }

    /// The value, which is never itself dynamic.
    pub fn value(&self) -> &Value {
        &self.0.1
    }

    /// `value`, which must already be of type `ty`, wrapped with it. A null or unknown of no
    /// particular type stays bare, as in Terraform's encodings.
    pub(crate) fn wrap(ty: Type, value: Value) -> Value {
        if ty == Type::Dynamic { value } else { Value::Dynamic(Self(Box::new((ty, value)))) }
    }

    pub(crate) fn value_mut(&mut self) -> &mut Value {
        &mut self.0.1
    }
}
