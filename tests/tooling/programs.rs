//! What the example programs promise a shell: exit codes, standard input, pipes and files.

use std::fs::{self, File};
use std::io::{self, Write};
use std::process::Command;

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data");

/// A program and its arguments, run in `tests/data`. Cargo builds it if it is missing or stale.
fn program(line: &str) -> Command {
    let mut words = line.split(' ');
    let mut command = Command::new(env!("CARGO"));
    command.args(["run", "--quiet", "--all-features", "--example", words.next().unwrap(), "--"]);
    // Another version than the checkout's would rebuild everything in the default folder.
    command.args(words).current_dir(DATA).env_remove("K8S_OPENAPI_ENABLED_VERSION");
    command
}

/// The exit code, stdout and stderr.
fn run(command: &mut Command) -> (i32, String, String) {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn each_has_help_and_refuses_an_unknown_option() {
    for name in "adopt changes check drift expand export flatten get migrate upgrade".split(' ') {
        let (code, help, _) = run(program(name).arg("--help"));
        assert!(code == 0 && help.starts_with(&format!("usage: {name} ")), "{help}");
        let (code, _, error) = run(program(name).arg("--nonsense"));
        assert!(code == 1 && error.contains("no option --nonsense"), "{error}");
    }
}

#[test]
fn the_exit_code_tells_the_outcome_even_if_nobody_reads_the_output() {
    let cases = [
        ("changes plans/import-move-replace.json", 0, ""),
        ("changes kinds/mixed.tfstate", 1, "not a plan"),
        ("drift --json kinds/applied.tfstate kinds/applied.json", 0, "35 same"),
        ("drift kinds/mixed.tfstate drift/mixed-edited.json", 2, "6 changed"),
        ("drift kinds/mixed.tfstate drift/mixed.json", 3, "2 not compared"),
        ("drift --kinds svc --kinds cm kinds/mixed.tfstate drift/mixed.json", 1, "given twice"),
        ("drift plans/import-move-replace.json drift/mixed.json", 1, "is a plan"),
        ("expand --all kinds/mixed.tfstate", 0, ""),
        ("export kinds/mixed.tfstate", 0, "left out: data is sensitive"),
        ("flatten --all kinds/applied.json", 0, ""),
        ("get kinds/mixed.tfstate output.password", 0, ""),
        ("upgrade missing.tfstate", 1, "missing.tfstate"),
    ];
    for (line, expected, report) in cases {
        let (_, closed) = io::pipe().unwrap();
        let (code, _, stderr) = run(program(line).stdout(closed));
        assert!(code == expected && stderr.contains(report), "{line}: {code}, {stderr}");
    }
}

#[test]
fn check_fails_on_an_invalid_service_even_if_nobody_reads_why() {
    let (input, mut feed) = io::pipe().unwrap();
    feed.write_all(b"{apiVersion: v1, kind: Service, metadata: {name: Upper}}").unwrap();
    drop(feed);
    let (_, closed) = io::pipe().unwrap();
    assert_eq!(run(program("check -").stdin(input).stdout(closed)), (1, "".into(), "".into()));
}

#[test]
fn a_clean_drift_names_what_it_overlooks_only_on_request() {
    let state = File::open(format!("{DATA}/kinds/applied.tfstate")).unwrap();
    let clean = run(program("drift - kinds/applied.json").stdin(state));
    assert_eq!(clean, (0, String::new(), "35 same\n".into()));

    let (_, _, stderr) =
        run(&mut program("drift --verbose kinds/applied.tfstate kinds/applied.json"));
    assert!(stderr.contains("does not hold it") && stderr.contains("others own it"), "{stderr}");
}

#[test]
fn a_folder_gets_both_files_or_stays_as_it_was() {
    let folder = concat!(env!("CARGO_TARGET_TMPDIR"), "/programs");
    let state = format!("{folder}/terraform.tfstate");
    let count = || fs::read_dir(folder).unwrap().count();
    for line in ["adopt manifest-3.1.0/services.json", "migrate kinds/provider-1.13.3.tfstate"] {
        let _ = fs::remove_dir_all(folder);
        fs::create_dir_all(folder).unwrap();
        fs::write(&state, "mine").unwrap();
        assert_eq!((run(program(line).arg(folder)).0, count()), (1, 1));
        assert_eq!(fs::read_to_string(&state).unwrap(), "mine");

        fs::remove_file(&state).unwrap();
        assert_eq!((run(program(line).arg(folder)).0, count()), (0, 2));
    }
}
