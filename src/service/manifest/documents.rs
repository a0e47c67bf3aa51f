//! Splitting a file into documents.

use std::cell::RefCell;

use serde::de::{Deserialize, DeserializeSeed, Deserializer};

use crate::codec::json::without_bom;
use crate::value::Text;
use crate::value::serde::Untyped;
use crate::{Error, Result, Value};

pub(super) struct Document {
    pub(super) tree: Value,
    /// Keys that lost a value by being repeated.
    pub(super) repeated: Vec<Text>,
    pub(super) position: String,
}

impl Document {
    fn at(self, index: usize, line: impl std::fmt::Display) -> Self {
        Self { position: format!("document {} (line {line})", index + 1), ..self }
    }
}

impl<'de> Deserialize<'de> for Document {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let repeated = RefCell::default();
        let tree = Untyped::Lenient(&repeated).deserialize(deserializer)?;
        Ok(Self { tree, repeated: repeated.into_inner(), position: String::new() })
    }
}

pub(super) fn split(text: &str) -> Vec<Result<Document>> {
    let text = without_bom(text);
    let documents = json(text);
    #[cfg(feature = "yaml")]
    if documents.iter().any(Result::is_err) {
        // YAML's flow style also starts with a brace, so JSON's error stands only if both fail.
        let yaml = yaml(text);
        if !text.trim_start().starts_with(['{', '[']) || yaml.iter().all(Result::is_ok) {
            return yaml;
        }
    }
    documents
}

fn json(text: &str) -> Vec<Result<Document>> {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<Document>();
    let (mut documents, mut counted, mut line) = (Vec::new(), 0, 1);
    loop {
        let start = text.len() - text[stream.byte_offset()..].trim_start().len();
        line += text[counted..start].matches('\n').count();
        counted = start;
        match stream.next() {
            Some(Ok(document)) => documents.push(Ok(document.at(documents.len(), line))),
            Some(Err(error)) => {
                let hint = if cfg!(feature = "yaml") {
                    ""
                } else {
                    " (reading YAML needs the `yaml` feature)"
                };
                let error = Error::json(error);
                let error = Error::new(error.kind(), format!("{}{hint}", error.message()));
                documents
                    .push(Err(error.with_origin(format_args!("document {}", documents.len() + 1))));
                return documents;
            }
            None => return documents,
        }
    }
}

#[cfg(feature = "yaml")]
fn yaml(text: &str) -> Vec<Result<Document>> {
    use serde_saphyr::{DuplicateKeyPolicy, NonFiniteFloatPolicy, Spanned};

    // Files that were joined together can have a byte-order mark each.
    let text = &text.replace("\n\u{feff}", "\n");
    // What aliases expand to counts against these, so a bomb runs out while any plain file fits.
    let nodes = text.len() + 20_000;
    let options = serde_saphyr::options! {
        legacy_octal_numbers: true,
        duplicate_keys: DuplicateKeyPolicy::PassThrough,
        non_finite_float_policy: NonFiniteFloatPolicy::PassThrough,
        ignore_binary_tag_for_string: true,
        skip_null_documents: false,
        with_snippet: false,
        budget: serde_saphyr::budget! {
            max_documents: usize::MAX,
            max_nodes: nodes,
            max_events: 2 * nodes,
            max_total_scalar_bytes: 4 * text.len() + (4 << 20),
            enforce_alias_anchor_ratio: false,
        },
    };
    let mut documents = Vec::new();
    for (i, document) in
        serde_saphyr::iter_from_str_with_options::<Spanned<Document>>(text, options).enumerate()
    {
        match document {
            Ok(document) => documents.push(Ok(document.value.at(i, document.referenced.line()))),
            Err(error) => {
                let error = Error::new(crate::ErrorKind::Syntax, format!("invalid YAML: {error}"));
                documents.push(Err(error.with_origin(format_args!("document {}", i + 1))));
                // What follows broken syntax can look like documents without being any.
                break;
            }
        }
    }
    documents
}
