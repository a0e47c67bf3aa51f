#!/usr/bin/env bash
# The CPU time of the `drift` example beside that of `terraform plan`, on the same 300 objects:
#
#   .ci/stack.sh benches/drift.sh
set -euo pipefail

cd "$(dirname "$0")/.."
cargo build --quiet --release --all-features --example drift
drift=$(realpath "${CARGO_TARGET_DIR:-target}/release/examples/drift")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp benches/data/drift.tf "$work/main.tf"
cd "$work"

terraform init -plugin-dir="$PROVIDER_MIRROR" >/dev/null
terraform apply -auto-approve >/dev/null
kubectl get deployments,services,ingresses,configmaps,secrets,roles --all-namespaces --output json >live.json

# Seconds of user and system time for each of N runs, with the provider's process. Both commands
# fail if they find a change.
cpu_seconds() {
  local runs=$1 TIMEFORMAT='%3U %3S'
  shift
  "$@" >output || { cat output >&2; exit 1; }
  { time for _ in $(seq "$runs"); do "$@" >/dev/null 2>&1; done; } 2>&1 |
    awk -v runs="$runs" '{ print ($1 + $2) / runs }'
}
shopt -s inherit_errexit
plan=$(cpu_seconds 2 terraform plan -detailed-exitcode)
ours=$(cpu_seconds 50 "$drift" terraform.tfstate live.json)

awk -v plan="$plan" -v ours="$ours" 'BEGIN {
  printf "terraform plan %.2f s, drift %.1f ms: 1/%d, target 1/300\n", plan, ours * 1000, plan / ours
}'
