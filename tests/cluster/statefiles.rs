//! Edited state files, handed to real Terraform.

use k8s_tfstate::schema::ProviderSchemas;
use k8s_tfstate::statefile::{Instance, StateFile};
use k8s_tfstate::{Result, State, Value};

use crate::support::terraform::Folder;
use crate::support::{data, json};

const CONFIG_MAP: &str = "resource \"kubernetes_config_map_v1\" \"c\" {\nmetadata {}\n}\n";

/// What `terraform show` prints for `text` once its first instance is edited.
fn shown(
    folder: &Folder,
    text: &str,
    edit: impl Fn(&mut Instance<'_>) -> Result<()>,
) -> Result<String> {
    let mut file = StateFile::parse(text)?;
    edit(file.instances_mut().next().unwrap())?;
    folder.write("terraform.tfstate", &file.to_json()?);
    Ok(folder.run("show"))
}

#[test]
#[ignore = "needs Terraform"]
fn every_edit_of_a_marked_state_loads_masked_or_is_refused() {
    let text = data("marked-map.tfstate");
    let folder = Folder::new("terraform", "edited");
    folder.write("main.tf", CONFIG_MAP);
    folder.run("init");
    let schemas = ProviderSchemas::parse(&folder.run("providers schema -json")).unwrap();

    let untyped = |instance: &Instance<'_>| instance.read_untyped();
    let typed = |instance: &Instance<'_>| Ok(instance.read(&schemas)?.state);
    let without_marks = |instance: &Instance<'_>| {
        let state: State = typed(instance)?;
        State::new(state.schema(), state.value().clone())
    };
    type Reader<'r> = &'r dyn Fn(&Instance<'_>) -> Result<State>;
    let readers: [(Reader<'_>, bool); 3] =
        [(&untyped, false), (&typed, true), (&without_marks, true)];
    for (read, knows_types) in readers {
        for (path, value, was_null) in [
            ("data.svc", Value::from("edited"), false),
            ("metadata[0].name", Value::from("edited"), false),
            ("metadata[0].labels", Value::map([("a", "edited")]), true),
        ] {
            let outcome = shown(&folder, &text, |instance| {
                let mut state = read(instance)?;
                state.set(path, value.clone())?;
                instance.store(&state)
            });
            assert_eq!(outcome.is_ok(), knows_types || !was_null, "{path}: {outcome:?}");
            if let Ok(shown) = outcome {
                assert!(shown.contains("edited") && !shown.contains("hunter2"), "{path}: {shown}");
            }
        }
        let marked = shown(&folder, &text, |instance| {
            let mut state = read(instance)?;
            state.mark_sensitive("data.svc")?;
            instance.store(&state)
        });
        let marked = marked.unwrap();
        assert!(!marked.contains("default/a") && !marked.contains("hunter2"), "{marked}");
    }
}

#[test]
#[ignore = "needs Terraform"]
fn a_mark_in_a_dynamic_value_survives_a_change_of_its_type() {
    for program in ["terraform", "tofu"] {
        let folder = Folder::new(program, "dynamic");
        let input = r#"tomap({ key = sensitive("hush"), size = "s" })"#;
        let check = "lifecycle {\npostcondition {\ncondition = self.id != \"\"\nerror_message = \"x\"\n}\n}";
        let block = format!(
            "resource \"terraform_data\" \"d\" {{\ntriggers_replace = {input}\n{check}\n}}\n"
        );
        folder.write("main.tf", &block);
        folder.run("apply -auto-approve");
        let text = folder.read("terraform.tfstate");
        assert!(json(&text)["check_results"].is_array());

        let entries = [("key", "hush"), ("size", "edited")];
        for value in [Value::map(entries), Value::object(entries)] {
            let shown = shown(&folder, &text, |instance| {
                let mut state = instance.read_untyped()?;
                state.set("triggers_replace", value.clone())?;
                instance.store(&state)
            });
            let shown = shown.unwrap();
            assert!(shown.contains("edited") && !shown.contains("hush"), "{shown}");
        }
    }
}
