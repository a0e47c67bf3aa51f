//! Moving resources to other types in a state, behind `moved` blocks that keep Terraform from
//! destroying them.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use crate::hashicorp::{ResourceType, Twin};
use crate::schema::Mode;
use crate::statefile::{Address, Event, Instance, Note, Resource, StateFile};
use crate::{Converted, Error, Result, service};

const HEADING: &str = "\
# The state already has the new addresses. While the configuration still declares an old one,
# its block here makes Terraform stop, where it would otherwise destroy the object.
";

/// What [`migrate`] or [`migrate_manifests`] did, and what is left to do by hand.
///
/// It serializes as `{"renames": [{"from", "to"}], "moved_blocks", "notes"}`.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Moves {
    /// The blocks to rename in the configuration, along with the references to them.
    pub renames: Vec<Rename>,
    /// The text of `moved.tf`, which belongs in the root module before the next plan.
    pub moved_blocks: String,
    /// Why each other resource stays, and what a converted one lost.
    pub notes: Vec<Note>,
}

/// One block of the configuration under its old and new type. Its modules have no keys.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Rename {
    /// What the configuration calls it now.
    pub from: Address,
    /// What the state now calls it.
    pub to: Address,
}

/// Moves every resource and data source of a deprecated type to its [`_v1` twin](Twin), along
/// with the dependencies and check results that name it. No attribute changes.
///
/// A block stays, with a note, if its type has no true twin or its new address is taken.
///
/// ```
/// use k8s_tfstate::{statefile::StateFile, tooling};
///
/// let mut file = StateFile::parse(r#"{"version": 4, "resources": [{
///     "mode": "managed", "type": "kubernetes_daemonset", "name": "logs", "instances": [{"attributes": {}}]
/// }]}"#)?;
/// let moves = tooling::migrate(&mut file)?;
/// assert_eq!(moves.renames[0].to.to_string(), "kubernetes_daemon_set_v1.logs");
/// assert!(moves.moved_blocks.contains("from = kubernetes_daemonset.logs"));
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
///
/// # Errors
///
/// If the file is from `show -json`, which cannot be written back.
pub fn migrate(file: &mut StateFile<'_>) -> Result<Moves> {
    migrate_blocks(file, |_| true)
}

/// Like [`migrate`], for the blocks that `is_chosen` picks by their address. This can leave out a
/// module whose source is not yours to edit.
///
/// ```
/// use k8s_tfstate::{statefile::StateFile, tooling};
///
/// let mut file = StateFile::parse(r#"{"version": 4, "resources": [
///     {"mode": "managed", "type": "kubernetes_pod", "name": "ours", "instances": [{}]},
///     {"mode": "managed", "type": "kubernetes_pod", "name": "theirs", "instances": [{}], "module": "module.db"}
/// ]}"#)?;
/// let moves = tooling::migrate_blocks(&mut file, |block| block.module() != "module.db")?;
/// assert_eq!(moves.renames.len(), 1);
/// assert_eq!(moves.renames[0].to.to_string(), "kubernetes_pod_v1.ours");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// As [`migrate`].
pub fn migrate_blocks(
    file: &mut StateFile<'_>,
    mut is_chosen: impl FnMut(&Address) -> bool,
) -> Result<Moves> {
    let mut mover = Mover::new(file)?;
    for (block, resources) in blocks(file) {
        match twin(&block) {
            Twin::NotNeeded => {}
            Twin::Lacking(reason) => mover.keep(&block, reason),
            Twin::Is(twin) => {
                if !is_chosen(&block) {
                    mover.keep(&block, "it was not chosen");
                } else if mover.is_movable(&block, &resources, twin.name()) {
                    mover.targets.insert(block, twin.name());
                }
            }
        }
    }
    Ok(mover.finish(file))
}

/// Turns each `kubernetes_manifest` block that `is_chosen` picks by its address into a
/// `kubernetes_service_v1`, if every instance of it holds a Service. Each gets the labels and
/// annotations of its `manifest`. The block must then be written anew, as
/// [`service::configuration`] gives it.
///
/// A state does not tell which modules share their source. Choose no block of a module that is
/// also called for other kinds.
///
/// The [guide](crate::guide::migrating#from-kubernetes_manifest-to-kubernetes_service_v1) has an
/// example.
///
/// # Errors
///
/// As [`migrate`].
pub fn migrate_manifests(
    file: &mut StateFile<'_>,
    mut is_chosen: impl FnMut(&Address) -> bool,
) -> Result<Moves> {
    let mut mover = Mover::new(file)?;
    let mut converted = HashMap::new();
    for (block, resources) in blocks(file) {
        if (block.mode(), block.type_name()) != (Mode::Managed, "kubernetes_manifest")
            || !is_chosen(&block)
            || !mover.is_movable(&block, &resources, service::TYPE_NAME)
        {
            continue;
        }
        let instances = || resources.iter().flat_map(|resource| resource.instances());
        match instances().map(as_service).collect::<Result<Option<Vec<_>>>>() {
            Ok(Some(services)) => {
                for (old, (new, notes)) in instances().zip(services) {
                    converted.insert(old.address().clone(), new);
                    mover.notes.extend(notes);
                }
                mover.targets.insert(block, service::TYPE_NAME);
            }
            Ok(None) => mover.keep(&block, "not every instance is a Service"),
            Err(error) => {
                let message = format!("not moved, because of {error}");
                mover
                    .notes
                    .push(Note::new(&block, Event::Failed(Error::new(error.kind(), message))));
            }
        }
    }
    for instance in file.instances_mut() {
        if let Some(new) = converted.remove(instance.address()) {
            *instance = new;
        }
    }
    Ok(mover.finish(file))
}

fn twin(block: &Address) -> Twin {
    // This is the one deprecated type that the catalogue leaves out.
    if block.type_name() == "kubernetes_certificate_signing_request" {
        return Twin::Lacking("its `_v1` type has other attributes");
    }
    ResourceType::find(block.mode(), block.type_name()).map_or(Twin::NotNeeded, ResourceType::twin)
}

/// A copy of `manifest` as a typed resource, so that a failure leaves the file as it was.
fn as_service<'a>(manifest: &Instance<'a>) -> Result<Option<(Instance<'a>, Vec<Note>)>> {
    let read = service::stored::manifest_as_hashicorp(manifest.stored()?);
    let Some(Converted { state, changes }) = read.map_err(|error| manifest.blame(error))? else {
        return Ok(None);
    };
    let mut typed = manifest.clone();
    typed.set_type(service::TYPE_NAME);
    typed.clear_private();
    typed.store(&state)?;
    let note = |change| Note::new(typed.address(), Event::Changed(change));
    let notes = changes.into_iter().map(note).collect();
    Ok(Some((typed, notes)))
}

/// The resources of each block of the configuration. A module with `count` or `for_each` gives a
/// block several, which must move together.
fn blocks<'f, 'a>(file: &'f StateFile<'a>) -> IndexMap<Address, Vec<&'f Resource<'a>>> {
    let mut blocks: IndexMap<_, Vec<_>> = IndexMap::new();
    for resource in file.resources() {
        blocks.entry(resource.address().block()).or_default().push(resource);
    }
    blocks
}

/// The moves that are decided so far.
struct Mover {
    /// The blocks that the state has.
    taken: HashSet<Address>,
    /// The new type of each block that moves.
    targets: IndexMap<Address, &'static str>,
    notes: Vec<Note>,
}

impl Mover {
    fn new(file: &StateFile<'_>) -> Result<Self> {
        file.check_writable()?;
        let taken = file.resources().iter().map(|resource| resource.address().block()).collect();
        Ok(Self { taken, targets: IndexMap::new(), notes: file.conversion_notes().to_vec() })
    }

    fn keep(&mut self, block: &Address, reason: &str) {
        self.notes.push(Note::new(block, Event::Skipped(format!("not moved, because {reason}"))));
    }

    /// Notes why not, if it is not.
    fn is_movable(
        &mut self,
        block: &Address,
        resources: &[&Resource<'_>],
        type_name: &str,
    ) -> bool {
        let instances = resources.iter().flat_map(|resource| resource.instances());
        let mut sources = instances.filter_map(Instance::provider).map(|it| it.source());
        if sources.any(|source| source.rsplit('/').next() != Some("kubernetes")) {
            self.keep(block, "its provider is not `kubernetes`");
            return false;
        }
        let target = block.retyped(type_name);
        if self.taken.contains(&target) {
            self.keep(block, &format!("{target} exists already; rename one of the two first"));
            return false;
        }
        true
    }

    fn finish(mut self, file: &mut StateFile<'_>) -> Moves {
        let mut moved_blocks = HEADING.to_owned();
        for note in file.retype(|address| self.targets.get(&address.block()).copied()) {
            match (&note.event, note.address.mode()) {
                (Event::Moved(to), Mode::Managed) => {
                    let from = &note.address;
                    moved_blocks += &format!("\nmoved {{\n  from = {from}\n  to   = {to}\n}}\n");
                }
                // A data source needs no guard, since it is only read again.
                (Event::Moved(_), Mode::Data) => {}
                _ => self.notes.push(note),
            }
        }
        let rename = |(from, name): (Address, &str)| Rename { to: from.retyped(name), from };
        let renames = self.targets.into_iter().map(rename).collect();
        Moves { renames, moved_blocks, notes: self.notes }
    }
}
