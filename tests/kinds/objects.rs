//! Objects of any type, made up from the catalogue's own table.

use k8s_tfstate::hashicorp::ResourceType;
use k8s_tfstate::schema::Mode;
use serde_json::{Map, Value as Json, json};

const TABLE: &str = include_str!("../../src/hashicorp/catalogue.txt");

pub(crate) fn readable_types() -> impl Iterator<Item = &'static ResourceType> {
    ResourceType::all().iter().filter(|of| !of.has_removed_api())
}

/// An object with each field for which `choose` gives `Some`. The flag is a bool's value.
pub(crate) fn object(of: &ResourceType, choose: impl FnMut() -> Option<bool>) -> Json {
    let mode = if of.mode() == Mode::Data { "data" } else { "resource" };
    let row = TABLE.split(&format!("\n{mode} {} ", of.name())).nth(1).unwrap();
    let mut object = Maker { choose, serial: 0 }.block(row.split(' ').nth(1).unwrap());
    object["apiVersion"] = of.api_version().into();
    object["kind"] = of.kind().into();
    object["metadata"]["name"] = "it".into();
    object
}

struct Maker<F> {
    choose: F,
    /// Makes every value distinct.
    serial: u32,
}

impl<F: FnMut() -> Option<bool>> Maker<F> {
    fn block(&mut self, block: &str) -> Json {
        let lines = TABLE.split(&format!("\nblock {block}\n")).nth(1).unwrap().lines();
        let mut object = Map::new();
        for line in lines.take_while(|line| !line.is_empty()) {
            let columns: Vec<_> = line.split_whitespace().chain([""]).collect();
            let [name, ty, _, api_name, form, ..] = columns[..] else { panic!("{line}") };
            let (collection, item) = ty.trim_end_matches(')').split_once('(').unwrap_or(("", ty));
            if name == "persistent_volume_source" {
                object.extend(self.block(item).as_object().unwrap().clone());
            }
            // A volume or a variable needs a source, and a hook a handler. An affinity of empty
            // parts is known not to return.
            let is_choice = matches!(name, "host_path" | "secret_key_ref" | "exec");
            let is_needed = is_choice || name.starts_with("preferred_during");
            let Some(flag) = (self.choose)().or(is_needed.then_some(true)) else { continue };
            if api_name == "-" {
                continue;
            }
            let value = match (collection, form) {
                ("", _) | (_, "object") => self.item(name, item, form, flag),
                ("map", _) => json!({"key": self.item(name, item, form, flag)}),
                _ => json!([self.item(name, item, form, flag), self.item(name, item, form, flag)]),
            };
            object.insert(api_name.into(), value);
        }
        // The API allows one source in each.
        if block.starts_with("VolumeProjection") {
            return object.into_iter().skip(self.serial as usize % 4).take(1).collect();
        }
        object.into()
    }

    fn item(&mut self, name: &str, item: &str, form: &str, flag: bool) -> Json {
        self.serial += 1;
        let text = format!("v{:07}", self.serial);
        match (item, form.split(',').next().unwrap()) {
            ("bool", _) => flag.into(),
            ("number", _) | (_, "decimal" | "octal" | "int-or-string") => self.serial.into(),
            (_, "bytes") => "dGV4dA==".into(),
            ("string", _) if name == "status" && form.is_empty() => json!({"phase": text}),
            ("string", _) => text.into(),
            (block, _) => self.block(block),
        }
    }
}
