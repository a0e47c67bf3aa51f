//! The library's `protocol` feature, as Terraform and OpenTofu see it.

use k8s_tfstate::Schema;
use k8s_tfstate::protocol::{Provider, SchemaError};
use k8s_tfstate::schema::{Attribute, Block, Mode, Nesting, ProviderSchemas, Syntax, Usage};

use crate::project::{OURS, Project, example, on_both};
use crate::random;

#[test]
fn random_schemas_load_and_come_back_equal() {
    on_both(|program| {
        let project = Project::with_binary(program, "schemas", example("schemas"));
        project.configure("");
        let loaded = ProviderSchemas::parse(&project.folder.run("providers schema -json")).unwrap();
        let (mut verbatim, mut adjusted) = (0, 0);
        for declared in random::batch() {
            let provider = Provider::new(&Schema::new(0, Block::new([]))).unwrap();
            if let Err(error) = provider.resource(declared.clone()) {
                assert!(error.cause::<SchemaError>().is_some() && !error.path().is_root());
                continue;
            }
            let random::Declared(name, schema) = declared;
            let expected = as_sent(schema.block(), Syntax::Block, false);
            for mode in [Mode::Managed, Mode::Data] {
                let back = loaded.get(OURS, mode, &name).unwrap();
                assert_eq!(facts(back.block()), facts(&expected), "{name}");
                assert_eq!((back.version(), back.ty()), (schema.version(), schema.ty()), "{name}");
            }
            if facts(&expected) == facts(schema.block()) {
                verbatim += 1;
            } else {
                adjusted += 1;
            }
        }
        println!("{program}: {verbatim} verbatim, {adjusted} adjusted");
        assert!(verbatim > 100 && adjusted > 30);
    });
}

/// All that the protocol can say of each attribute, at every depth.
fn facts(block: &Block) -> Vec<String> {
    let mut lines = Vec::new();
    for attribute in block.attributes() {
        let Attribute { usage, sensitive, write_only, deprecated, description, .. } = attribute;
        let (name, flags) = (attribute.name(), (usage, sensitive, write_only, deprecated));
        lines.push(format!("{name}: {} {flags:?} {description:?}", attribute.ty()));
        if let Some(nested) = attribute.nested() {
            let form = (nested.syntax, nested.nesting, nested.min_items, nested.max_items);
            lines.push(format!("{name}: {form:?}"));
            lines.extend(facts(&nested.block).iter().map(|line| format!("{name}.{line}")));
        }
    }
    lines
}

/// The table in the docs of `protocol`, applied to a block that is sent in `syntax`.
fn as_sent(block: &Block, syntax: Syntax, is_in_sensitive_block: bool) -> Block {
    Block::new(block.attributes().iter().map(|declared| {
        let mut sent = declared.clone();
        sent.sensitive |= is_in_sensitive_block;
        if sent.write_only && sent.usage == Usage::OptionalComputed {
            sent.usage = Usage::Optional;
        }
        match declared.nested().map(|nested| nested.syntax) {
            None => sent,
            Some(Syntax::Type) => as_plain(&sent),
            Some(Syntax::Block) if syntax == Syntax::Block && sent.usage != Usage::Computed => {
                as_block(sent)
            }
            Some(_) => sent.edit_nested(|nested| {
                nested.block = as_sent(&nested.block, Syntax::Attributes, false);
                nested.syntax = Syntax::Attributes;
                (nested.min_items, nested.max_items) = (0, None);
                if nested.nesting == Nesting::Group {
                    nested.nesting = Nesting::Single;
                }
            }),
        }
    }))
}

fn as_plain(declared: &Attribute) -> Attribute {
    fn has_secret(attribute: &Attribute) -> bool {
        let inside = attribute.nested().map_or(&[][..], |nested| nested.block.attributes());
        attribute.sensitive || inside.iter().any(has_secret)
    }
    let mut sent = Attribute::new(declared.name(), declared.ty().clone(), declared.usage);
    sent.sensitive = has_secret(declared);
    sent.write_only = declared.write_only;
    sent.deprecated = declared.deprecated;
    sent.describe(declared.description.clone())
}

fn as_block(declared: Attribute) -> Attribute {
    let (is_sensitive, is_required) = (declared.sensitive, declared.usage == Usage::Required);
    let mut sent = declared.edit_nested(|nested| {
        nested.block = as_sent(&nested.block, Syntax::Block, is_sensitive);
        let min = nested.min_items.max(is_required.into());
        (nested.min_items, nested.max_items) = match nested.nesting {
            Nesting::List | Nesting::Set => (min, nested.max_items),
            Nesting::Single if min > 0 => (1, Some(1)),
            _ => (0, None),
        };
    });
    let has_minimum = sent.nested().unwrap().min_items > 0;
    sent.usage = if has_minimum { Usage::Required } else { Usage::Optional };
    sent.sensitive = false;
    sent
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
