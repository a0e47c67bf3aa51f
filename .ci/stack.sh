#!/usr/bin/env bash
# Runs a command against a throwaway kube-apiserver on loopback:
#
#   .ci/stack.sh cargo test --all-features --test cluster -- --ignored
#
# The programs come from conda-forge, by micromamba. The command gets PATH with Terraform, OpenTofu
# and kubectl, KUBECONFIG, API_SERVER_URL (plain HTTP) and PROVIDER_MIRROR (hashicorp/kubernetes).
set -euo pipefail

tools=${XDG_CACHE_HOME:-$HOME/.cache}/k8s-tfstate-tools
port=${STACK_PORT:-26443}

if [ ! -e "$tools/.complete" ]; then
  command -v micromamba >/dev/null || { echo "micromamba is needed, to install from conda-forge" >&2; exit 1; }
  rm -rf "$tools"
  micromamba create --yes --quiet --prefix "$tools" --channel conda-forge etcd openssl \
    kubernetes-server=1.34.3 kubernetes-client=1.34.3 \
    terraform=1.15.5 opentofu=1.11.5 terraform-provider-kubernetes=3.1.0
  touch "$tools/.complete"
fi

work=$(mktemp -d)
started=()
trap 'kill -KILL "${started[@]}" 2>/dev/null; wait 2>/dev/null; rm -rf "$work"' EXIT
start() {
  "$@" >>"$work/log" 2>&1 &
  started+=($!)
  disown
}
await() {
  for _ in $(seq 240); do
    "$@" >/dev/null 2>&1 && return
    sleep 0.25
  done
  tail -n 40 "$work/log" >&2
  echo "gave up waiting for: $*" >&2
  return 1
}

export PATH="$tools/bin:$PATH" KUBECONFIG="$work/kubeconfig" KUBE_CONFIG_PATH="$work/kubeconfig"
export API_SERVER_URL="http://127.0.0.1:$((port + 3))" PROVIDER_MIRROR="$tools/plugins" CHECKPOINT_DISABLE=1

token=$(openssl rand -hex 24)
echo "$token,tester,tester,system:masters" >"$work/users"
openssl genrsa -out "$work/accounts.key" 2048 2>/dev/null
store=http://127.0.0.1:$((port + 1))
peer=http://127.0.0.1:$((port + 2))

start etcd --data-dir="$work/etcd" --unsafe-no-fsync \
  --{listen,advertise}-client-urls="$store" \
  --{listen,initial-advertise}-peer-urls="$peer" --initial-cluster="default=$peer"
start kube-apiserver --etcd-servers="$store" --cert-dir="$work" --secure-port="$port" \
  --{bind,advertise}-address=127.0.0.1 --endpoint-reconciler-type=none \
  --token-auth-file="$work/users" --authorization-mode=RBAC \
  --service-account-issuer=https://localhost --service-account-{key,signing-key}-file="$work/accounts.key" \
  --service-cluster-ip-range=10.96.0.0/16,fd00:10:96::/112

{
  kubectl config set-cluster test --server="https://127.0.0.1:$port" --certificate-authority="$work/apiserver.crt"
  kubectl config set-credentials tester --token="$token"
  kubectl config set-context test --cluster=test --user=tester
  kubectl config use-context test
} >/dev/null
await kubectl get service kubernetes
start kubectl proxy --address=127.0.0.1 --port=$((port + 3))
await kubectl --kubeconfig=/dev/null --server="$API_SERVER_URL" get --raw=/readyz

"$@"
