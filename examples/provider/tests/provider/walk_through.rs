//! The walk-through in docs/providers.md, whose program is the example `files`.

use crate::project::{example, on_both};
use crate::terraform::Folder;

const PAGE: &str = include_str!("../../../../docs/providers.md");

/// The first block of code on the page that holds `phrase`, without its fences.
fn code(phrase: &str) -> &'static str {
    let block = PAGE.split("```").skip(1).step_by(2).find(|block| block.contains(phrase));
    block.unwrap().split_once('\n').unwrap().1
}

#[test]
fn the_page_shows_the_program_that_is_compiled() {
    let program = include_str!("../../examples/files.rs");
    assert_eq!(code("fn main"), program.replace("#[path = \"../src/transport.rs\"]\n", ""));
}

#[test]
fn the_pages_configuration_is_applied_changed_imported_and_destroyed() {
    on_both(|program| {
        let folder = Folder::new(program, "walk-through");
        let plugins = folder.path.join("plugins");
        std::os::unix::fs::symlink(example("files"), plugins.join("terraform-provider-files"))
            .unwrap();
        let overrides =
            code("dev_overrides").replace("PROJECT/target/debug", plugins.to_str().unwrap());
        folder.write("cli.tfrc", &overrides);

        let first = code("resource \"files_file\"");
        let second = first.replace("Hello", "Goodbye");
        let third = second.replace("hello.txt", "moved.txt");
        for (config, texts) in
            [(first, ["Hello", ""]), (&second, ["Goodbye", ""]), (&third, ["", "Goodbye"])]
        {
            folder.write("main.tf", config);
            folder.run("apply -auto-approve");
            folder.assert_no_changes();
            assert_eq!([folder.read("hello.txt"), folder.read("moved.txt")], texts);
        }
        folder.run("state rm files_file.hello");
        folder.run("import files_file.hello moved.txt");
        folder.assert_no_changes();
        folder.run("destroy -auto-approve");
        assert!(!folder.path.join("moved.txt").exists());
    });
}
