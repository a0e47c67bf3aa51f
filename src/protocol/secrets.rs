//! Keeping the sensitive values of a request out of the diagnostics that answer it.

use std::cmp::Reverse;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};

use crate::{Diagnostic, State, Value};

const WITHHELD: &str = "(sensitive value)";

/// Sensitive and write-only values, in each spelling in which a remote system may quote them.
#[derive(Default)]
pub(super) struct Secrets(Vec<String>);

impl Secrets {
    pub(super) fn learn(&mut self, state: &State) {
        let block = state.schema().block();
        if block.has_sensitive || !state.sensitive_paths().is_empty() {
            let sensitive = state.leaves().filter(|(path, _)| state.is_sensitive(path));
            sensitive.for_each(|(_, leaf)| self.add(leaf));
        }
        if block.has_write_only {
            state.clone().for_each_mut(|attribute, value| {
                if attribute.write_only {
                    value.leaves().for_each(|(_, leaf)| self.add(leaf));
                }
            });
        }
        // One secret may be a part of another, which must then go first.
        self.0.sort_by(|a, b| (Reverse(a.len()), a).cmp(&(Reverse(b.len()), b)));
        self.0.dedup();
    }

    fn add(&mut self, leaf: &Value) {
        match leaf.concrete() {
            Value::String(text) if !text.is_empty() => {
                let json = serde_json::Value::from(text.as_str()).to_string();
                self.0.extend([
                    text.to_string(),
                    text.escape_debug().to_string(),
                    json[1..json.len() - 1].to_owned(),
                    BASE64_STANDARD_NO_PAD.encode(text.as_str()),
                ]);
            }
            Value::Number(number) => self.0.push(number.to_string()),
            _ => {}
        }
    }

    pub(super) fn withhold(&self, found: &Diagnostic) -> Diagnostic {
        let (cause, fix) = (self.withhold_from(&found.cause), self.withhold_from(&found.fix));
        Diagnostic::new(found.severity, found.path.clone(), cause, fix)
    }

    fn withhold_from(&self, mut text: &str) -> String {
        let mut shown = String::new();
        while let Some(next) = text.chars().next() {
            if let Some(rest) = self.0.iter().find_map(|secret| text.strip_prefix(secret.as_str()))
            {
                shown.push_str(WITHHELD);
                text = rest;
            } else {
                shown.push(next);
                text = &text[next.len_utf8()..];
            }
        }
        shown
    }
}
