//! The managed objects of a state, as YAML that another cluster takes.

mod order;
mod server_owned;

use std::collections::HashMap;
use std::fmt;

use super::Expanded;
use super::objects::{left_out, object_or_note};
use super::read::group_and_kind;
use crate::object::DEFAULT_NAMESPACE;
use crate::object::manifest::write::write_document;
use crate::schema::Mode;
use crate::statefile::{Address, Event, Instance, Note};
use crate::{Error, ErrorKind, Value};

/// What [`export`] does with an object that has a sensitive value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Secrets {
    /// Leave the whole object out, and name it in the notes.
    #[default]
    LeaveOut,
    /// Write it, with that value in the clear.
    Include,
}

/// What [`export`] gives. `Debug` leaves the YAML out, which may hold secrets.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Export {
    /// One document for each object, in an order that `kubectl apply` can follow.
    pub yaml: String,
    /// Each instance that is not in the YAML, each dropped field that someone may have chosen, and
    /// each [ambiguous](Expanded::ambiguous) zero. An instance that could not be read is a
    /// [failure](Note::is_failure).
    pub notes: Vec<Note>,
}

/// The managed objects among `instances`, as YAML with no status or server-owned field.
///
/// A state can span clusters. To export one, filter the instances by their
/// [provider](Instance::provider).
///
/// ```
/// use k8s_tfstate::{statefile::StateFile, tooling::{Secrets, export}};
///
/// let file = StateFile::parse(r#"{"version": 4, "resources": [{
///     "mode": "managed", "type": "kubernetes_namespace", "name": "on",
///     "instances": [{"attributes": {"metadata": [{"name": "on", "uid": "5c1f"}]}}]
/// }]}"#)?;
/// let exported = export(file.instances(), Secrets::LeaveOut);
/// assert_eq!(exported.yaml, "---\napiVersion: v1\nkind: Namespace\nmetadata:\n  name: \"on\"\n");
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
pub fn export<'i, 'a: 'i>(
    instances: impl IntoIterator<Item = &'i Instance<'a>>,
    secrets: Secrets,
) -> Export {
    let mut exporter = Exporter { secrets, ..Exporter::default() };
    for instance in instances {
        if let Err(note) = exporter.add(instance) {
            exporter.notes.push(note);
        }
    }
    Export { yaml: exporter.stages.concat(), notes: exporter.notes }
}

#[derive(Default)]
struct Exporter<'i> {
    secrets: Secrets,
    /// The documents so far, by the stage in which they apply.
    stages: [String; order::STAGES],
    notes: Vec<Note>,
    /// The instance that each written object came from, by the object's [`id`].
    written: HashMap<String, &'i Address>,
    /// The provider aliases met so far.
    aliases: Vec<Option<&'i str>>,
}

impl<'i> Exporter<'i> {
    /// Fails with the note that says why the instance is left out.
    fn add(&mut self, instance: &'i Instance<'_>) -> Result<(), Note> {
        let address = instance.address();
        let Expanded { mut object, ambiguous, mut changes, .. } = self.exportable(instance)?;
        let id = id(&object);
        if let Some(first) = self.written.get(&id) {
            return Err(left_out(
                instance,
                format_args!("it would overwrite the object of {first}"),
            ));
        }
        self.written.insert(id, address);

        // What an upgrade moved is still in the object.
        changes.retain(|change| change.moved_to.is_none());
        let authored = authored(instance);
        changes.extend(server_owned::remove(&mut object, &authored));
        write_document(&mut self.stages[order::stage(&object)], &object);

        let events = changes.into_iter().map(Event::Changed);
        let events = events.chain(ambiguous.into_iter().map(Event::Ambiguous));
        self.notes.extend(events.map(|event| Note::new(address, event)));
        if server_owned::keeps_doubtful_node(&object, &authored) {
            self.warn(instance, "kept spec.nodeName; remove it if the scheduler chose that node");
        }
        self.note_other_cluster(instance);
        Ok(())
    }

    fn exportable(&self, instance: &Instance<'_>) -> Result<Expanded, Note> {
        let address = instance.address();
        if address.mode() == Mode::Data {
            return Err(left_out(instance, "it is a data source"));
        }
        if address.deposed().is_some() {
            return Err(left_out(instance, "it has been replaced, and waits to be destroyed"));
        }
        let found = object_or_note(instance).map_err(|note| excuse_lost_secret(instance, note))?;
        if let Some(path) = found.unknown.first() {
            let message = "the value is not known until apply; export a state, not a plan";
            let error = Error::new(ErrorKind::Unknown, message).at(path.clone());
            return Err(Note::new(address, Event::Failed(error)));
        }
        if let (Some(path), Secrets::LeaveOut) = (found.sensitive.first(), self.secrets) {
            let part = if path.is_root() { "the whole object".into() } else { path.to_string() };
            return Err(left_out(instance, format_args!("{part} is sensitive")));
        }
        Ok(found)
    }

    fn warn(&mut self, instance: &Instance<'_>, warning: &str) {
        self.notes.push(Note::new(instance.address(), Event::Skipped(warning.into())));
    }

    fn note_other_cluster(&mut self, instance: &'i Instance<'_>) {
        let alias = instance.provider().and_then(|provider| provider.alias());
        // One such note is warning enough.
        if self.aliases.contains(&alias) || self.aliases.len() > 1 {
            return;
        }
        if !self.aliases.is_empty() {
            self.warn(instance, "its provider has another alias, so the export may mix clusters");
        }
        self.aliases.push(alias);
    }
}

/// A sound state may lack a Secret's data, as when that is write-only, so this is no failure.
fn excuse_lost_secret(instance: &Instance<'_>, note: Note) -> Note {
    let is_secret = instance.address().type_name().starts_with("kubernetes_secret");
    match &note.event {
        Event::Failed(error) if is_secret && error.kind() == ErrorKind::Lost => {
            left_out(instance, error.message())
        }
        _ => note,
    }
}

/// What tells an object from every other in its cluster.
fn id(object: &Value) -> String {
    let metadata = object.field("metadata");
    let namespace = metadata.field("namespace").as_str().unwrap_or(DEFAULT_NAMESPACE);
    let name = metadata.field("name").as_str().unwrap_or_default();
    let (group, kind) = group_and_kind(object);
    format!("{group}/{kind}/{namespace}/{name}")
}

/// The fields that the configuration is known to set. A typed resource's state does not tell.
fn authored(instance: &Instance<'_>) -> Value {
    let tree = match instance.address().type_name() {
        "kubernetes_manifest" => {
            instance.read_untyped().ok().map(|state| state.value().field("manifest").clone())
        }
        "kubectl_manifest" => object_or_note(instance).ok().map(|found| found.object),
        _ => None,
    };
    tree.unwrap_or_default()
}

impl fmt::Debug for Export {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Export").field("notes", &self.notes).finish_non_exhaustive()
    }
}
