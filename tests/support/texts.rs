//! Texts that YAML could take for something else.

use k8s_tfstate::strategies;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use serde_json::{Value as Json, json};

const WORDS: &str = "n N y on Off yes true null Null ~ 010 089 0x1F 0o7 1_000 1e3 1.10 .5 .inf .NaN \
    +1 -1 12:30 2026-01-15 2026-01-15T10:30:00Z << = - --- ... ? : a: a:b #a !a &a *a | > % @a ` ' \" \
    \\ [ ] { } , e1 inf NaN /a \u{85} \u{a0} \u{2028} \u{feff} \u{ffff} \u{0} \u{7f} \u{1f600}";

/// Each awkward word, and then `count` texts that join some with spaces and line breaks.
pub fn awkward_texts(count: usize) -> Vec<String> {
    let mut words: Vec<String> = WORDS.split(' ').map(String::from).collect();
    words.extend([String::new(), "k".repeat(2000)]);
    let gaps = vec!["", " ", "\n", "\n", "\n\n", "\n  ", "\t", "\r\n"];
    let word = proptest::prop_oneof![4 => proptest::sample::select(words.clone()), 1 => strategies::text()];
    let parts = proptest::collection::vec((word, proptest::sample::select(gaps)), 1..4);
    let text = parts.prop_map(|parts| parts.into_iter().map(|(word, gap)| word + gap).collect());
    let mut runner = TestRunner::new(super::seeded());
    words.extend((0..count).map(|_| -> String { text.new_tree(&mut runner).unwrap().current() }));
    words
}

/// A shown state of one object, and that object's `spec`, which has each text as a key, a value
/// and an item.
pub fn state_of_texts(texts: &[String]) -> (String, Json) {
    let spec: Json = texts.iter().map(|text| json!([{text: text}, text, {text: [text]}])).collect();
    let manifest = json!({"apiVersion": "example.com/v1", "kind": "Texts", "metadata": {"name": "texts"}, "spec": spec});
    let resource = json!({"mode": "managed", "type": "kubernetes_manifest", "name": "texts", "values": {"manifest": manifest}});
    let state =
        json!({"format_version": "1.0", "values": {"root_module": {"resources": [resource]}}});
    (state.to_string(), spec)
}
