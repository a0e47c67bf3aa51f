//! Splitting a file into documents, and what JSON and YAML share in reading one.

use crate::value::{Map, Text};
use crate::{Diagnostic, Path, Result, Severity, Step, Value};

pub(super) struct Document {
    pub(super) tree: Value,
    pub(super) remarks: Vec<Remark>,
    pub(super) position: String,
}

impl Document {
    pub(super) fn new(tree: Value, remarks: Vec<Remark>, index: usize, line: usize) -> Self {
        Self { tree, remarks, position: format!("document {} (line {line})", index + 1) }
    }
}

pub(super) fn split(text: &str) -> Vec<Result<Document>> {
    let text = text.trim_start_matches('\u{feff}');
    let documents = super::json::split(text);
    #[cfg(feature = "yaml")]
    if documents.iter().any(Result::is_err) {
        // YAML's flow style also starts with a brace, so JSON's error stands only if both fail.
        let yaml = super::yaml::split(text);
        if !text.trim_start().starts_with(['{', '[']) || yaml.iter().all(Result::is_ok) {
            return yaml;
        }
    }
    documents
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
