#!/usr/bin/env bash
# Runs a passing example and a diagnosed failure. with-cluster.sh supplies the cluster.
set -uo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

show() {
  local example=$1 wanted=$2 sign=$3 output status
  output=$(mktemp)
  printf '\n$ verify -f examples/%s/verify.yaml\n' "$example"
  bin/verify --kubeconfig "${VERIFY_TEST_KUBECONFIG:?run this through make demo}" -f "examples/$example/verify.yaml" 2>&1 | tee "$output"
  status=${PIPESTATUS[0]}
  grep -q "$sign" "$output" || status="$status without \"$sign\""
  rm "$output"
  if [[ $status != "$wanted" ]]; then
    echo "The demo expected exit $wanted, and got $status." >&2
    exit 1
  fi
  echo "(exit $status, as expected)"
}

show hello 0 '2 passed'
show diagnosed-failure 3 image-not-found
