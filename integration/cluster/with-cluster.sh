#!/usr/bin/env bash
# Runs a command with KUBECONFIG and VERIFY_TEST_KUBECONFIG naming a throwaway
# cluster: that of cluster.sh, else one from kind. A cluster that was up is
# reused and left up. Exits 69 when no cluster can be had.
set -euo pipefail

launcher=$(dirname "${BASH_SOURCE[0]}")/cluster.sh
trap 'exit 130' INT
trap 'exit 143' TERM

lacks=$("$launcher" missing)
if [[ -z $lacks ]]; then
  "$launcher" status || trap '"$launcher" down' EXIT
  "$launcher" up
  "$launcher" run "$@"
elif command -v kind >/dev/null; then
  folder=$(mktemp -d)
  export KUBECONFIG=$folder/kubeconfig VERIFY_TEST_KUBECONFIG=$folder/kubeconfig
  trap 'kind delete cluster --name "verify-test-$$"; rm -rf "$folder"' EXIT
  kind create cluster --name "verify-test-$$" --wait 3m
  "$@"
else
  printf 'No cluster can be started here. Install kind, or give the built-in launcher:\n%s\n' "$lacks" >&2
  exit 69
fi
