//! Each operation's cost in yardsticks, beside its target. A yardstick is the time that
//! `serde_json::from_slice` takes to read the same object into its type, in the same run.
//!
//! An argument that ends in `.json` is a `kubectl get -o json` list, whose objects are measured in
//! place of the built-in ones. Any other keeps only the rows whose `table/label` contains it.

mod first_use;
mod kinds;
#[path = "../support/samples.rs"]
mod samples;
mod services;
#[path = "../support/mod.rs"]
mod support;

use std::hint::black_box;

use k8s_openapi::api::{apps, core, networking, rbac};
use serde::de::DeserializeOwned;

use self::samples::Sample;
use self::support::{Operation, operation, race};

fn main() {
    if first_use::run_if_asked() {
        return;
    }
    let args = std::env::args().skip(1).filter(|arg| !arg.starts_with("--"));
    let (files, filters): (Vec<_>, Vec<_>) = args.partition(|arg| arg.ends_with(".json"));
    let mut tally = Tally { filters, met: 0, total: 0 };
    for sample in samples::of_kind("Service", &files) {
        tally.table::<core::v1::Service>(&sample, services::rows(&sample.objects()));
    }
    kinds::tables::<apps::v1::Deployment>(&files, &mut tally);
    kinds::tables::<networking::v1::Ingress>(&files, &mut tally);
    kinds::tables::<core::v1::ConfigMap>(&files, &mut tally);
    kinds::tables::<rbac::v1::ClusterRole>(&files, &mut tally);
    first_use::table(&mut tally);
    println!("{} of {} targets met", tally.met, tally.total);
}

/// One operation, done once for each object of a sample.
struct Row {
    label: &'static str,
    target: Option<f64>,
    run: Operation<'static>,
}

fn row<I: 'static, O>(
    label: &'static str,
    target: impl Into<Option<f64>>,
    inputs: &'static [I],
    run: impl Fn(&I) -> O + 'static,
) -> Row {
    let each = move || inputs.iter().for_each(|input| drop(black_box(run(black_box(input)))));
    Row { label, target: target.into(), run: operation(each) }
}

/// What `make` gives for each of `from`, kept until the program ends.
fn prepare<A, B>(from: &[A], make: impl Fn(&A) -> B) -> &'static [B] {
    Vec::from_iter(from.iter().map(make)).leak()
}

/// Prints the tables, and counts the targets.
struct Tally {
    filters: Vec<String>,
    met: usize,
    total: usize,
}

impl Tally {
    fn wants(&self, table: &str, label: &str) -> bool {
        let name = format!("{table}/{label}");
        self.filters.is_empty() || self.filters.iter().any(|filter| name.contains(filter))
    }

    fn table<T: DeserializeOwned>(&mut self, sample: &Sample, mut rows: Vec<Row>) {
        rows.retain(|row| self.wants(&sample.name, row.label));
        if rows.is_empty() {
            return;
        }
        let texts = prepare(&sample.texts, String::clone);
        let parse = |text: &String| serde_json::from_slice::<T>(text.as_bytes()).unwrap();
        rows.insert(0, row("yardstick", None, texts, parse));

        let (labels, mut operations): (Vec<_>, Vec<_>) =
            rows.into_iter().map(|row| ((row.label, row.target), row.run)).unzip();
        let times = race(&mut operations, 101);
        let bytes = texts.iter().map(String::len).sum::<usize>() / texts.len();
        let micros = times[0] * 1e6 / texts.len() as f64;
        println!("{}: {} of {bytes} bytes, yardstick {micros:.2} µs", sample.name, texts.len());
        for ((label, target), time) in labels.into_iter().zip(&times).skip(1) {
            self.line(label, time / times[0], target);
        }
    }

    fn line(&mut self, label: &str, ratio: f64, target: Option<f64>) {
        let Some(target) = target else { return println!("  {label:<26}{ratio:>5.2}") };
        let is_met = ratio <= target;
        let verdict = if is_met { "met" } else { "MISSED" };
        println!("  {label:<26}{ratio:>5.2}  target {target:<4} {verdict}");
        self.met += usize::from(is_met);
        self.total += 1;
    }
}
