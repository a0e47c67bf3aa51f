//! Finding the values of a configuration that a struct cannot take.

use super::{Mapping, Partial};
use crate::plan::declared::embedded;
use crate::{Diagnostic, Error, Severity, State, Value};

/// How many unreadable values a configuration is told about before the rest is left for later.
const MAX_UNREADABLE: usize = 100;

impl<T> Mapping<T> {
    /// Every value of a configuration that the struct cannot take, such as a number out of range,
    /// and then whatever the resources embedded in it find. Unknown values pass.
    ///
    /// ```
    /// use k8s_tfstate::codec::json;
    /// use k8s_tfstate::mapping::{Mapping, Scalar, field};
    ///
    /// #[derive(Default)]
    /// struct Listener { port: u16 }
    /// let mapping = Mapping::new([field!(Listener.port, "port", Scalar)]);
    /// let found = mapping.validate(&json::decode(mapping.schema(), r#"{"port": 70000}"#)?);
    /// assert_eq!(found[0].cause, "expected a whole number from 0 to 65535");
    /// # Ok::<(), k8s_tfstate::Error>(())
    /// ```
    pub fn validate(&self, config: &State) -> Vec<Diagnostic> {
        let (_, mut found) = self.read_config(config);
        if let Ok(config) = config.with_schema(self.schema()) {
            found.extend(embedded::validate(&config));
        }
        // An embedded resource finds its own unreadable values too.
        indexmap::IndexSet::<_>::from_iter(found).into_iter().collect()
    }

    /// Expands `config`, taking each value that cannot be read for unknown so that the rest can
    /// still be checked. Gives a diagnostic for each of those values.
    pub(crate) fn read_config(&self, config: &State) -> (Option<Partial<T>>, Vec<Diagnostic>) {
        let mut config = match config.with_schema(self.schema()) {
            Ok(config) => config.into_owned(),
            Err(error) => return (None, vec![refusal(&error)]),
        };
        let mut unreadable = Vec::new();
        loop {
            let error = match self.expand_partial(&config) {
                Ok(partial) => return (Some(partial), unreadable),
                Err(error) => error,
            };
            unreadable.push(refusal(&error));
            let may_go_on = !error.path().is_root() && unreadable.len() < MAX_UNREADABLE;
            match config.value_mut().at_mut(error.path().steps()) {
                Some(value) if may_go_on && !value.is_unknown() => *value = Value::UNKNOWN,
                _ => return (None, unreadable),
            }
        }
    }
}

pub(crate) fn refusal(error: &Error) -> Diagnostic {
    Diagnostic::new(Severity::Error, error.path().clone(), error.message(), "correct the value")
}
