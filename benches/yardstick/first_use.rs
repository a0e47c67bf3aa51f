//! The first use of the catalogue, which only a fresh process has.

use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

use k8s_tfstate::hashicorp;
use serde_json::{Value, json};

use crate::{Tally, samples};

const FLAG: &str = "--first-use";
const KINDS: [&str; 3] = ["ConfigMap", "Service", "Deployment"];

pub(crate) fn table(tally: &mut Tally) {
    if !tally.wants("first use", "") {
        return;
    }
    println!("first use: one flatten, against parsing 200 kB of JSON");
    for kind in KINDS {
        let in_fresh_process = |_| {
            let program = std::env::current_exe().unwrap();
            let output = Command::new(program).args([FLAG, kind]).output().unwrap();
            serde_json::from_slice::<[f64; 2]>(&output.stdout).unwrap()
        };
        let mut ratios: Vec<_> =
            (0..31).map(in_fresh_process).map(|[first, parse]| first / parse).collect();
        ratios.sort_by(f64::total_cmp);
        tally.line(kind, ratios[ratios.len() / 2], Some(1.0));
    }
}

/// In the fresh process, prints the seconds of the first flatten and of the first parse.
pub(crate) fn run_if_asked() -> bool {
    let args: Vec<_> = std::env::args().collect();
    let [_, flag, kind] = &args[..] else { return false };
    if flag != FLAG {
        return false;
    }
    let api_version = if kind == "Deployment" { "apps/v1" } else { "v1" };
    let object = json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "web"}});
    let start = Instant::now();
    black_box(hashicorp::flatten(&object).unwrap());
    let first = start.elapsed().as_secs_f64();

    let copies = 200_000 / samples::TYPICAL.len();
    let text = format!("[{}]", vec![samples::TYPICAL; copies].join(","));
    let start = Instant::now();
    let parsed = black_box(serde_json::from_str::<Value>(&text).unwrap());
    println!("{}", json!([first, start.elapsed().as_secs_f64()]));
    drop(parsed);
    true
}
