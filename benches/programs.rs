//! Every example program, on files of mixed kinds. Ten times the objects may cost twelve times the
//! CPU time, and the largest run four times its input's size in memory. Needs GNU time.

#[path = "support/samples.rs"]
#[allow(dead_code, reason = "the yardstick benchmark uses the rest")]
mod samples;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use k8s_tfstate::codec::json;
use k8s_tfstate::hashicorp::{self, ResourceType};
use k8s_tfstate::schema::Mode;
use k8s_tfstate::statefile::{Address, InstanceKey, StateFile};
use serde_json::{Value, json};

const SIZES: [usize; 3] = [10, 10_000, 100_000];
const KINDS: [&str; 5] = ["ClusterRole", "ConfigMap", "Deployment", "Ingress", "Service"];
const PROVIDER: &str = "registry.terraform.io/hashicorp/kubernetes";

/// Each command, and the exit code that it must give. `out` is a folder that does not exist yet.
const COMMANDS: [(&str, i32); 15] = [
    ("flatten live.json", 0),
    ("flatten --all live.json", 0),
    ("flatten --all live.yaml", 0),
    ("check live.json", 0),
    ("adopt live.json out", 0),
    ("expand state.json", 0),
    ("expand --all state.json", 0),
    ("get state.json kubernetes_config_map.r0[1] data", 0),
    ("upgrade state.json", 0),
    ("migrate state.json out", 0),
    ("export state.json", 0),
    ("drift state.json live.json", 0),
    ("drift --json state.json edited.json", 2),
    ("drift state.json live.yaml", 0),
    ("changes plan.json", 0),
];

fn main() {
    let build = ["build", "--quiet", "--release", "--all-features", "--examples"];
    assert!(Command::new(env!("CARGO")).args(build).status().unwrap().success());
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let programs = scratch.with_file_name("release").join("examples");
    let folders = SIZES.map(|size| write_inputs(scratch, size));

    // An argument keeps only the commands that contain it.
    let filter = std::env::args().skip(1).find(|arg| !arg.starts_with("--")).unwrap_or_default();
    println!("CPU seconds at {SIZES:?}, the last growth, and memory against the last input");
    for (command, code) in COMMANDS.into_iter().filter(|(command, _)| command.contains(&filter)) {
        let runs = folders.each_ref().map(|folder| {
            let runs = (0..3).map(|_| run(&programs, folder, command, code));
            runs.min_by(|left, right| left.seconds.total_cmp(&right.seconds)).unwrap()
        });
        let seconds: String = runs.iter().map(|run| format!("{:>7.2}", run.seconds)).collect();
        let [_, medium, large] = &runs;
        let growth = large.seconds / medium.seconds;
        let megabytes = large.input_bytes / 1e6;
        let memory = large.peak_bytes / large.input_bytes;
        println!("  {command:<48}{seconds}{growth:>6.1}x{memory:>6.1}x of {megabytes:.0} MB");
    }
}

struct Run {
    seconds: f64,
    peak_bytes: f64,
    input_bytes: f64,
}

fn run(programs: &Path, folder: &Path, command: &str, code: i32) -> Run {
    let (program, arguments) = command.split_once(' ').unwrap();
    let _ = fs::remove_dir_all(folder.join("out"));
    let inputs = arguments.split(' ').filter_map(|name| folder.join(name).metadata().ok());
    let input_bytes = inputs.map(|file| file.len() as f64).sum();
    let status = Command::new("time")
        .args(["--quiet", "--output=usage", "--format=[%U,%S,%M]"])
        .arg(programs.join(program))
        .args(arguments.split(' '))
        .current_dir(folder)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status();
    assert_eq!(status.unwrap().code(), Some(code), "{command} in {}", folder.display());
    let usage = fs::read(folder.join("usage")).unwrap();
    let [user, system, kilobytes]: [f64; 3] = serde_json::from_slice(&usage).unwrap();
    Run { seconds: user + system, peak_bytes: kilobytes * 1024.0, input_bytes }
}

/// Writes a state of `size` objects, their exports and a plan, laid out as the real tools do.
fn write_inputs(scratch: &Path, size: usize) -> PathBuf {
    let folder = scratch.join(format!("programs-{size}"));
    fs::create_dir_all(&folder).unwrap();
    let typical = KINDS.map(|kind| samples::of_kind(kind, &[])[1].objects::<Value>().remove(0));

    let mut file = StateFile::new("benchmark");
    let (mut live, mut edited, mut changes) = (Vec::new(), Vec::new(), Vec::new());
    for i in 0..size {
        let mut object = typical[i % KINDS.len()].clone();
        object["metadata"]["name"] = format!("web-{i}").into();
        let mut other = object.clone();
        other["metadata"]["labels"]["added"] = "by-hand".into();

        let [before, after] = [&object, &other].map(|it| hashicorp::flatten(it).unwrap().state);
        let type_name = ResourceType::of(&before).unwrap().name();
        let name = format!("r{}", i / 100);
        let address = Address::new(Mode::Managed, type_name, &name);
        let address = address.with_key(InstanceKey::Count(i as u64));
        let [old, new] = [&before, &after].map(|state| json::encode(state).unwrap());
        changes.push(format!(
            r#"{{"address":"{address}","mode":"managed","type":"{type_name}","name":"{name}","index":{i},"provider_name":"{PROVIDER}","change":{{"actions":["update"],"before":{old},"after":{new}}}}}"#
        ));
        file.add(PROVIDER, [(address, &before)]).unwrap();
        live.push(object);
        edited.push(other);
    }

    // All but the Ingress have a deprecated twin, which gives `migrate` its work.
    let state = file.to_json().unwrap().replace("_v1\",", "\",");
    let state = state.replace("kubernetes_ingress\"", "kubernetes_ingress_v1\"");
    fs::write(folder.join("state.json"), state).unwrap();
    let plan = format!(
        r#"{{"format_version":"1.2","planned_values":{{}},"resource_changes":[{}]}}"#,
        changes.join(",")
    );
    fs::write(folder.join("plan.json"), plan).unwrap();
    let [live, edited] =
        [live, edited].map(|items| json!({"apiVersion": "v1", "items": items, "kind": "List"}));
    let mut yaml = String::new();
    write_yaml(&mut yaml, &live, "\n");
    fs::write(folder.join("live.yaml"), yaml).unwrap();
    for (name, list) in [("live.json", live), ("edited.json", edited)] {
        fs::write(folder.join(name), serde_json::to_vec_pretty(&list).unwrap()).unwrap();
    }
    folder
}

/// Block style, with scalars and empty collections in their JSON form.
fn write_yaml(text: &mut String, value: &Value, new_line: &str) {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(map) => map.iter().map(|(key, child)| (format!("{key}:"), child)).collect(),
        Value::Array(items) => items.iter().map(|item| ("-".to_owned(), item)).collect(),
        _ => Vec::new(),
    };
    if children.is_empty() {
        text.push_str(&format!(" {value}"));
    }
    for (label, child) in children {
        text.push_str(&format!("{new_line}{label}"));
        write_yaml(text, child, &format!("{new_line}  "));
    }
}
