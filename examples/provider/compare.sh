#!/usr/bin/env bash
# The CPU time and peak memory of this provider and of hashicorp/kubernetes, over a plan of 500
# Services that changes nothing. Needs GNU time. Run it through .ci/stack.sh.
set -euo pipefail
cd "$(dirname "$0")"
cargo build --release --quiet
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

measure() {
  local name=$1 source=$2 binary=$3 folder=$work/$1
  mkdir -p "$folder/bin"
  # Terraform starts a provider several times in one plan, and each run adds a line.
  printf '#!/bin/sh\nexec /usr/bin/time -a -o "%s" -f "%%U %%S %%M" "%s"\n' "$folder/usage" "$binary" \
    >"$folder/bin/terraform-provider-kubernetes"
  chmod +x "$folder/bin/terraform-provider-kubernetes"
  printf 'provider_installation {\n  dev_overrides {\n    "%s" = "%s"\n  }\n}\n' "$source" "$folder/bin" >"$folder/cli.tfrc"
  cat >"$folder/main.tf" <<HCL
terraform {
  required_providers {
    kubernetes = { source = "$source" }
  }
}
resource "kubernetes_service_v1" "web" {
  count = 500
  metadata {
    name   = "$name-\${count.index}"
    labels = { team = "shop" }
  }
  spec {
    selector = { app = "web" }
    port {
      name = "http"
      port = 80
    }
  }
}
HCL
  export TF_CLI_CONFIG_FILE=$folder/cli.tfrc
  terraform -chdir="$folder" apply -auto-approve >/dev/null
  for _ in 1 2 3; do
    rm "$folder/usage"
    terraform -chdir="$folder" plan -detailed-exitcode >/dev/null
    awk -v name="$name" '{ cpu += $1 + $2; if ($3 > peak) peak = $3 }
      END { printf "%-10s %6.2f s CPU %6.1f MiB in %d processes\n", name, cpu, peak / 1024, NR }' "$folder/usage"
  done
}

measure hashicorp registry.terraform.io/hashicorp/kubernetes \
  "$(find -L "$PROVIDER_MIRROR" -type f -name 'terraform-provider-kubernetes*' | head -n 1)"
measure ours example.com/k8s-tfstate/kubernetes "$PWD/target/release/terraform-provider-kubernetes"
