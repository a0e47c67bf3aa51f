//! The library's `protocol` feature, as Terraform and OpenTofu see it.

use k8s_tfstate::codec::hcl;
use k8s_tfstate::protocol::SchemaError;
use k8s_tfstate::schema::{Attribute, Block, Mode, Nesting, ProviderSchemas, Syntax};
use proptest::test_runner::TestRunner;

use crate::project::{OURS, Project, example, on_both};
use crate::random::{self, Declared};
use crate::random_config;

#[test]
fn random_schemas_load_and_come_back_equal() {
    let served = random::served();
    assert!(served.len() > 300, "{}", served.len());
    on_both(|program| {
        let project = Project::with_binary(program, "schemas", example("schemas"));
        project.configure("");
        let loaded = ProviderSchemas::parse(&project.folder.run("providers schema -json")).unwrap();
        for Declared(name, schema) in &served {
            for mode in [Mode::Managed, Mode::Data] {
                let back = loaded.get(OURS, mode, name).unwrap();
                assert_eq!(facts(back.block()), facts(schema.block()), "{name}");
                assert_eq!((back.version(), back.ty()), (schema.version(), schema.ty()), "{name}");
            }
        }
    });
}

#[test]
fn the_other_random_schemas_are_refused_by_attribute() {
    let refusals = random::batch().into_iter().filter_map(|declared| declared.register().err());
    let mut causes = Vec::new();
    for error in refusals {
        assert!(!error.path().is_root(), "{error}");
        causes.push(format!("{:?}", error.cause::<SchemaError>().unwrap()));
    }
    causes.sort();
    causes.dedup();
    assert_eq!(
        causes,
        [
            "DynamicInSet",
            "Limits",
            "WriteOnlyBesideDynamic",
            "WriteOnlyComputed",
            "WriteOnlyInside"
        ]
    );
}

/// All that the protocol can say of each attribute, at every depth.
fn facts(block: &Block) -> Vec<String> {
    let mut lines = Vec::new();
    for attribute in block.attributes() {
        let Attribute { usage, write_only, deprecated, description, .. } = attribute;
        // A block has no such flag. Its attributes have.
        let sensitive = attribute.sensitive && !attribute.is_block();
        let (name, flags) = (attribute.name(), (usage, sensitive, write_only, deprecated));
        lines.push(format!("{name}: {} {flags:?} {description:?}", attribute.ty()));

        let Some(nested) = attribute.nested().filter(|it| it.syntax != Syntax::Type) else {
            continue;
        };
        let has_limits = attribute.is_block() && nested.nesting != Nesting::Map;
        let limits = has_limits.then_some((nested.min_items, nested.max_items));
        lines.push(format!("{name}: {:?} {:?} {limits:?}", nested.syntax, nested.nesting));
        lines.extend(facts(&nested.block).iter().map(|line| format!("{name}.{line}")));
    }
    lines
}

#[test]
fn random_schemas_are_created_and_updated_and_then_plan_nothing() {
    let served = random::served();
    on_both(|program| {
        let project = Project::with_binary(program, "values", example("schemas"));
        let mut runner = TestRunner::deterministic();
        for _ in ["create", "update"] {
            let mut blocks = Vec::new();
            for Declared(name, schema) in &served {
                let config = random_config::draw(&mut runner, schema);
                blocks.extend(config.map(|config| hcl::resource(name, "it", &config).unwrap()));
            }
            assert!(blocks.len() > 300);
            project.apply(&blocks.concat());
        }
    });
}

#[test]
fn secrets_reach_the_provider_only_and_private_state_travels() {
    on_both(|program| {
        let project = Project::with_binary(program, "vault", example("schemas"));
        for (user, report) in
            [("hush-1", "7 letters after plan"), ("hush-2", "7 letters after plan apply read plan")]
        {
            project.configure(&format!(
                "resource \"kubernetes_vault\" \"v\" {{\npassword = \"hunter2\"\nlogin {{ user = \"{user}\" }}\n}}\n"
            ));
            let printed = project.folder.run("apply -auto-approve");
            assert!(!printed.contains("hush") && !printed.contains("hunter2"), "{printed}");
            assert!(!project.folder.read("terraform.tfstate").contains("hunter2"));
            assert_eq!(project.stored()["attributes"]["report"], report);
            project.folder.assert_no_changes();
        }
    });
}
