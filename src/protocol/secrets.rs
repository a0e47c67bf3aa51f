//! Keeping sensitive values out of the diagnostics that answer a request.

use std::cmp::Reverse;

use base64::prelude::{BASE64_STANDARD, BASE64_STANDARD_NO_PAD, Engine};

use crate::{Diagnostic, State, Value};

const WITHHELD: &str = "(sensitive value)";

/// Sensitive and write-only values, in each spelling in which a remote system may quote them.
#[derive(Clone, Default)]
pub(super) struct Secrets(Vec<String>);

impl Secrets {
    pub(super) fn of(states: &[&State]) -> Self {
        let mut secrets = Self::default();
        states.iter().for_each(|state| secrets.learn(state));
        secrets
    }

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
            Value::String(text) => {
                self.add_text(text);
                // Bytes are stored as base64, and the remote system is given what that stands for.
                let bytes = BASE64_STANDARD.decode(text.as_str()).unwrap_or_default();
                self.add_text(str::from_utf8(&bytes).unwrap_or_default());
            }
            Value::Number(number) => self.0.push(number.to_string()),
            _ => {}
        }
    }

    fn add_text(&mut self, text: &str) {
        if text.is_empty() {
            return;
        }
        let json = serde_json::Value::from(text).to_string();
        self.0.extend([
            text.to_owned(),
            text.escape_debug().to_string(),
            json[1..json.len() - 1].to_owned(),
            BASE64_STANDARD_NO_PAD.encode(text),
        ]);
    }

    pub(super) fn withhold(&self, diagnostics: &[Diagnostic]) -> Vec<Diagnostic> {
        let withhold = |found: &Diagnostic| {
            let (cause, fix) = (self.withhold_from(&found.cause), self.withhold_from(&found.fix));
            Diagnostic::new(found.severity, found.path.clone(), cause, fix)
        };
        diagnostics.iter().map(withhold).collect()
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
