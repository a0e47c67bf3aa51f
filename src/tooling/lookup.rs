//! One value of a file, by its address and path.

use super::read_state;
use crate::path::path;
use crate::statefile::{Instance, StateFile};
use crate::{Change, Converted, ErrorKind, Path, Result, ToPath, Value, service};

/// The value at `path` in the instance at `address`, or in the output that `output.NAME` names.
/// Sensitive values are in the clear. The changes name what [reading](read_state) left out of it.
///
/// A `kubernetes_manifest` of a Service answers to the paths of a Service as well as to its own.
///
/// ```
/// use k8s_tfstate::{statefile::StateFile, tooling::look_up};
///
/// let file = StateFile::parse(r#"{"version": 4, "outputs": {"zones": {"value": ["a", "b"]}}, "resources": [{
///     "mode": "managed", "type": "kubernetes_namespace", "name": "shop",
///     "instances": [{"attributes": {"metadata": [{"name": "shop"}]}}]
/// }]}"#)?;
/// assert_eq!(look_up(&file, "kubernetes_namespace.shop", "metadata.name")?.0, "shop".into());
/// assert_eq!(look_up(&file, "output.zones", "[1]")?.0, "b".into());
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
///
/// # Errors
///
/// If the file has no such address or the instance no such path, with a hint at what is close.
/// Also as [`read_state`].
pub fn look_up(
    file: &StateFile<'_>,
    address: &str,
    path: impl ToPath,
) -> Result<(Value, Vec<Change>)> {
    let path = path.to_path()?;
    let found = match address.strip_prefix("output.") {
        Some(name) => {
            let output = file.output(name)?.read()?;
            output.get(path!["value"].concat(path.steps())).map(|it| (it.into_owned(), Vec::new()))
        }
        None => in_instance(file.instance(address)?, &path),
    };
    found.map_err(|error| error.with_origin(address))
}

fn in_instance(instance: &Instance<'_>, path: &Path) -> Result<(Value, Vec<Change>)> {
    let Converted { state, mut changes } = state_for(instance, path)?;
    let value = match state.get(path) {
        Ok(value) => value.into_owned(),
        // A provider that is newer than the catalogue may have stored the attribute.
        Err(error) if error.kind() == ErrorKind::NoSuchAttribute && !changes.is_empty() => {
            let stored = instance.read_untyped().and_then(|it| Ok(it.get(path)?.into_owned()));
            return Ok((stored.map_err(|_| error)?, Vec::new()));
        }
        Err(error) => return Err(error),
    };
    let strict = state.resolve(path)?;
    changes.retain(|change| change.path.starts_with(&strict));
    Ok((value, changes))
}

fn state_for(instance: &Instance<'_>, path: &Path) -> Result<Converted> {
    let first = Path::from_iter(path.steps().first().cloned());
    if instance.address().type_name() == "kubernetes_manifest"
        && !first.is_root()
        && let Ok(Some(service)) = service::read_instance(instance)
        && service.state.resolve(first).is_ok()
    {
        return Ok(service);
    }
    read_state(instance)
}
