//! The HCL that we write, as Terraform reads it.

use k8s_tfstate::codec::hcl;
use k8s_tfstate::schema::{Attribute, Block, Schema, Usage};
use k8s_tfstate::{State, Type, Value};
use proptest::collection::vec;
use proptest::sample::select;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use unicode_normalization::UnicodeNormalization;

use crate::support::seeded;
use crate::support::terraform::Folder;

#[test]
#[ignore = "needs Terraform"]
fn text_of_several_lines_survives_as_a_heredoc() {
    let pieces = [
        "\n", "\n", "\n", "\n", " ", "  ", "\t", "a", "key: b", "$", "%", "{", "}", "${", "%{",
        "~", "\\", "\"", "#", "EOT", "EOT_", "é", "\u{301}", "\u{a0}", "\u{3000}",
    ];
    let strategy = vec(select(pieces.to_vec()), 1..12).prop_map(|pieces| pieces.concat() + "\n");
    let mut runner = TestRunner::new(seeded());
    let texts: Vec<String> =
        (0..8000).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect();

    let input = Attribute::new("input", Type::map(Type::String), Usage::Optional);
    let entries = texts.iter().enumerate().map(|(i, text)| (format!("k{i}"), text.as_str()));
    let value = Value::object([("input", Value::map(entries))]);
    let state = State::new(&Schema::new(0, Block::new([input])), value).unwrap();
    let resource = hcl::resource("terraform_data", "texts", &state).unwrap();
    assert!(resource.matches("= <<-EOT").count() > 1000);
    assert!(resource.matches("= <<EOT").count() > 500);

    let folder = Folder::new("terraform", "heredocs");
    let output = "output \"texts\" {\n  value = terraform_data.texts.input\n}\n";
    folder.write("main.tf", &format!("{resource}\n{output}"));
    folder.run("fmt -check -diff");
    folder.run("apply -auto-approve");
    let read = folder.json("output -json texts");
    for (i, text) in texts.iter().enumerate() {
        assert_eq!(read[format!("k{i}")], text.nfc().collect::<String>(), "{text:?}");
    }
}
