//! Every object in a file, with a note for each instance that gives none.

use k8s_openapi::Resource;
use serde::de::DeserializeOwned;

use super::{Content, Expanded, NoObject, read_as, read_object};
use crate::Error;
use crate::statefile::{Address, Event, Instance, Note, StateFile};

/// For each instance of a state or plan, its address and object, or else a note that says why it
/// gives none. The note [is a failure](Note::is_failure) if the instance could not be read.
///
/// ```
/// use k8s_tfstate::{statefile::StateFile, tooling};
///
/// let file = StateFile::parse(r#"{"version": 4, "resources": [
///     {"mode": "managed", "type": "helm_release", "name": "db", "instances": [{"attributes": {}}]}
/// ]}"#)?;
/// let note = tooling::objects(&file).next().unwrap().unwrap_err();
/// assert_eq!(note.to_string(), "helm_release.db: left out: its type is not known to stand for one object");
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
pub fn objects<'f>(
    file: &'f StateFile<'_>,
) -> impl Iterator<Item = Result<(&'f Address, Expanded), Note>> {
    file.instances().map(|instance| Ok((instance.address(), object_or_note(instance)?)))
}

/// Like [`objects`], for the objects of one type. An instance that is known to hold something else
/// gets no note.
///
/// ```
/// use k8s_openapi::api::core::v1::Namespace;
/// use k8s_tfstate::{statefile::StateFile, tooling::objects_of};
///
/// let file = StateFile::parse(r#"{"version": 4, "resources": [{
///     "mode": "managed", "type": "kubernetes_namespace", "name": "shop",
///     "instances": [{"attributes": {"metadata": [{"name": "shop"}]}}]
/// }]}"#)?;
/// let (address, found) = objects_of::<Namespace>(&file).next().unwrap().unwrap();
/// assert_eq!(address.to_string(), "kubernetes_namespace.shop");
/// assert_eq!(found.object.metadata.name.unwrap(), "shop");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn objects_of<'f, T: Resource + DeserializeOwned>(
    file: &'f StateFile<'_>,
) -> impl Iterator<Item = Result<(&'f Address, Expanded<T>), Note>> {
    file.instances().filter_map(|instance| match read_as(instance) {
        Ok(found) => found.map(|found| Ok((instance.address(), found))),
        Err(error) => Some(Err(note_of(instance, error))),
    })
}

pub(super) fn object_or_note(instance: &Instance<'_>) -> Result<Expanded, Note> {
    match read_object(instance) {
        Ok(Content::Object(found)) => Ok(found),
        Ok(Content::NoObject(reason)) => Err(left_out(instance, reason)),
        Ok(Content::NotKubernetes) => Err(left_out(instance, "it is not of Kubernetes")),
        Err(error) => Err(note_of(instance, error)),
    }
}

pub(super) fn left_out(instance: &Instance<'_>, reason: impl std::fmt::Display) -> Note {
    Note::new(instance.address(), Event::Skipped(format!("left out: {reason}")))
}

fn note_of(instance: &Instance<'_>, error: Error) -> Note {
    match error.cause::<NoObject>() {
        Some(reason) => left_out(instance, reason),
        None => Note::new(instance.address(), Event::Failed(error)),
    }
}
