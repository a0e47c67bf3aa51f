//! An export of a cluster, with its objects found by name.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

use serde::Deserialize;
use serde_json::value::RawValue;

use super::kinds::{Kind, Name};
use crate::hashicorp::ResourceType;
use crate::object::{DEFAULT_NAMESPACE, Manifest, read_manifests};
use crate::value::Text;
use crate::{Error, ErrorKind, Result};

/// Why an export cannot show what is in the cluster: the [cause](Error::cause) of an error from
/// [`drift`](super::drift).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FailedExport {
    /// It has no text.
    #[error("the export is empty, so the command that wrote it has probably failed")]
    Blank,
    /// It has only empty lists, and no kinds were named.
    #[error(
        "the export holds no object, which is also what kubectl prints when it is refused; \
         if the cluster really has none, name the kinds that were exported"
    )]
    NoObjects,
    /// It holds a `Status`, with this message.
    #[error("the export holds the server's refusal: {0}")]
    Refused(String),
    /// It ends with a page of a list that has further pages.
    #[error("the export ends with one page of a longer list; export without `limit`")]
    Truncated,
}

impl FailedExport {
    pub(super) fn into_error(self) -> Error {
        Error::caused_by(ErrorKind::WrongInput, self)
    }
}

/// An object's kind, group, namespace and name. It is the same in every API version.
type Key = [Text; 4];

#[derive(Default)]
pub(super) struct Live<'a> {
    objects: HashMap<Key, Vec<Entry<'a>>>,
    kinds: BTreeSet<Kind>,
}

/// A tree takes several times the memory of its text, so an item of a JSON list is kept as text.
enum Entry<'a> {
    Text(&'a str),
    Read(Box<Manifest>),
}

/// The outside of a list in JSON.
#[derive(Deserialize)]
struct List<'a> {
    kind: Text,
    #[serde(default)]
    metadata: Page,
    #[serde(borrow)]
    items: Vec<&'a RawValue>,
}

#[derive(Default, Deserialize)]
struct Page {
    #[serde(default, rename = "continue")]
    next: Text,
}

impl<'a> Live<'a> {
    pub(super) fn parse(text: &'a str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        if text.trim().is_empty() {
            return Err(FailedExport::Blank.into_error());
        }
        let mut live = Self::default();
        let documents = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
        let Ok(documents) = documents.collect::<Result<Vec<_>, _>>() else {
            // It is YAML, or else the reader of manifests says what is wrong with it.
            return live.add(text).map(|()| live);
        };
        let mut has_more_pages = false;
        for (number, document) in (1..).zip(documents) {
            let list = serde_json::from_str::<List<'_>>(document.get()).ok();
            has_more_pages = list.as_ref().is_some_and(|list| !list.metadata.next.is_empty());
            // Only kubectl's own `List` has items that each name their kind.
            let Some(list) = list.filter(|list| list.kind.as_str() == "List") else {
                let origin = |error: Error| error.with_origin(format_args!("document {number}"));
                live.add(document.get()).map_err(origin)?;
                continue;
            };
            for (index, item) in list.items.into_iter().enumerate() {
                live.add(item.get()).map_err(|error| {
                    error.with_origin(format_args!("document {number}, items[{index}]"))
                })?;
            }
        }
        if has_more_pages { Err(FailedExport::Truncated.into_error()) } else { Ok(live) }
    }

    /// One bad object fails the whole export, since it may be one that would then seem gone.
    fn add(&mut self, text: &'a str) -> Result<()> {
        let manifests = read_manifests(text);
        let is_alone = manifests.len() == 1;
        for manifest in manifests {
            let manifest = manifest?;
            let name = name_of(&manifest).map_err(|error| error.with_origin(&manifest.position))?;
            let entry = if is_alone { Entry::Text(text) } else { Entry::Read(Box::new(manifest)) };
            let copies = self.objects.entry(key(&name, &name.namespace));
            copies.or_insert_with(|| Vec::with_capacity(1)).push(entry);
            self.kinds.insert(name.kind);
        }
        Ok(())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.objects.is_empty()
    }

    pub(super) fn kinds(&self) -> &BTreeSet<Kind> {
        &self.kinds
    }

    /// Whether it holds an object of this kind, in any API version.
    pub(super) fn has_kind(&self, kind: &Kind) -> bool {
        self.kinds.iter().any(|it| it.name == kind.name && it.group == kind.group)
    }

    /// Each copy that it holds of this object, in any API version.
    pub(super) fn find(&self, name: &Name) -> Result<Vec<Cow<'_, Manifest>>> {
        let copies = name.namespaces().into_iter().find_map(|it| self.objects.get(&key(name, it)));
        let mut found = Vec::new();
        for copy in copies.into_iter().flatten() {
            match copy {
                Entry::Read(manifest) => found.push(Cow::Borrowed(&**manifest)),
                Entry::Text(text) => found.push(Cow::Owned(read_manifests(text).remove(0)?)),
            }
        }
        Ok(found)
    }
}

fn key(name: &Name, namespace: &str) -> Key {
    [name.kind.name.clone(), name.kind.group.clone(), namespace.into(), name.name.clone()]
}

fn name_of(manifest: &Manifest) -> Result<Name> {
    if (manifest.api_version(), manifest.kind()) == ("v1", "Status") {
        let message = manifest.tree.field("message").as_str().unwrap_or("it gives no reason");
        return Err(FailedExport::Refused(message.to_owned()).into_error());
    }
    let mut name = Name::of_tree(&manifest.tree)?;
    // The server always gives the namespace, but a manifest that was written by hand may not.
    if name.namespace.is_empty()
        && ResourceType::for_kind(manifest.api_version(), manifest.kind())
            .is_some_and(ResourceType::is_namespaced)
    {
        name.namespace = DEFAULT_NAMESPACE.into();
    }
    Ok(name)
}
