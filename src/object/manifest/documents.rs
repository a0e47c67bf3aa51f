//! Splitting a file into documents, and what JSON and YAML share in reading one.

use super::json;
use crate::value::{Map, Text};
use crate::{Diagnostic, Path, Result, Severity, Step, Value};

pub(super) struct Document {
    pub(super) tree: Value,
    pub(super) remarks: Vec<Remark>,
    pub(super) position: String,
    /// Whether each of its `items`, or each item if it is a list itself, is still JSON text.
    pub(super) has_items_as_text: bool,
}

impl Document {
    pub(super) fn new(tree: Value, remarks: Vec<Remark>, index: usize, line: usize) -> Self {
        let position = format!("document {} (line {line})", index + 1);
        Self { tree, remarks, position, has_items_as_text: false }
    }
}

pub(super) type Documents<'t> = Box<dyn Iterator<Item = Result<Document>> + 't>;

/// The documents in `text`, each read when it is asked for. An error is the last of them.
pub(super) fn split(text: &str) -> Documents<'_> {
    let text = text.trim_start_matches('\u{feff}');
    #[cfg(feature = "yaml")]
    return json_or_yaml(text);
    #[cfg(not(feature = "yaml"))]
    Box::new(json::split(text))
}

#[cfg(feature = "yaml")]
fn json_or_yaml(text: &str) -> Documents<'_> {
    use super::yaml;

    let may_be_json = text.trim_start().starts_with(['{', '[']);
    if !may_be_json && json::split(text).any(|document| document.is_err()) {
        return yaml::split(text);
    }
    Box::new(json::split(text).enumerate().flat_map(|(index, document)| -> Documents<'_> {
        // YAML's flow style also starts with a brace, so JSON's error stands only if both fail.
        if document.is_err() && yaml::split(text).all(|document| document.is_ok()) {
            return Box::new(yaml::split(text).skip(index));
        }
        Box::new(std::iter::once(document))
    }))
}

/// The documents that `read` gives for each index. What follows broken syntax can look like
/// documents without being any, so an error ends them.
pub(super) fn until_error(
    mut read: impl FnMut(usize) -> Result<Option<Document>>,
) -> impl Iterator<Item = Result<Document>> {
    let mut next_index = Some(0);
    std::iter::from_fn(move || {
        let index = next_index.take()?;
        let document = read(index).transpose()?;
        next_index = document.is_ok().then_some(index + 1);
        Some(document.map_err(|error| error.with_origin(format_args!("document {}", index + 1))))
    })
}

/// Something about a key that its author should know.
pub(super) struct Remark {
    /// The steps from the key outwards, since they are added as reading returns to each parent.
    steps: Vec<Step>,
    cause: String,
    fix: &'static str,
}

impl Remark {
    pub(super) fn new(key: &str, cause: impl Into<String>, fix: &'static str) -> Self {
        Self { steps: vec![key.into()], cause: cause.into(), fix }
    }

    /// Records that these remarks were made inside the child at `step`.
    pub(super) fn place(remarks: &mut [Self], step: impl Into<Step> + Copy) {
        remarks.iter_mut().for_each(|remark| remark.steps.push(step.into()));
    }

    /// Hands each remark to the item of the list at `list` that it is about. One about the list's
    /// own keys goes to the first item, so that it is not lost.
    pub(super) fn by_item(remarks: Vec<Self>, list: &Path, count: usize) -> Vec<Vec<Self>> {
        let mut by_item: Vec<_> = (0..count).map(|_| Vec::new()).collect();
        for mut remark in remarks {
            let mut outer = remark.steps.iter().rev();
            let is_in_list = list.steps().iter().all(|step| outer.next() == Some(step));
            let mut index = 0;
            if let Some(Step::Index(item)) = outer.next().filter(|_| is_in_list) {
                index = *item;
                remark.steps.truncate(remark.steps.len() - list.steps().len() - 1);
            }
            if let Some(remarks) = by_item.get_mut(index) {
                remarks.push(remark);
            }
        }
        by_item
    }

    pub(super) fn into_warning(self) -> Diagnostic {
        let path = self.steps.into_iter().rev().collect();
        Diagnostic::new(Severity::Warning, path, self.cause, self.fix)
    }
}

/// A map of `entries`. As with kubectl, the last of a repeated key counts.
pub(super) fn to_map(mut entries: Vec<(Text, Value)>, remarks: &mut Vec<Remark>) -> Map {
    entries.sort_by(|left, right| left.0.cmp(&right.0));
    if entries.windows(2).all(|pair| pair[0].0 != pair[1].0) {
        return Map::from_sorted(entries);
    }
    for repeats in entries.chunk_by(|left, right| left.0 == right.0) {
        let [(key, first), others @ ..] = repeats else { continue };
        if others.iter().any(|(_, other)| other != first) {
            let cause =
                format!("the key `{key}` appears twice, and as with kubectl the last one counts");
            remarks.push(Remark::new(key, cause, "remove one of them"));
        }
    }
    entries.into_iter().collect()
}
