#!/usr/bin/env bash
# Runs a passing example, with a Job, a check that needs no container and a host command, and a diagnosed failure.
# with-cluster.sh supplies the cluster.
set -uo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# show EXAMPLE WANTED-EXIT WANTED-TEXT ARGUMENT...
show() {
  local example=$1 wanted=$2 sign=$3 output status
  shift 3
  output=$(mktemp)
  printf '\nexamples/%s $ verify %s\n' "$example" "$*"
  (cd "examples/$example" && ../../bin/verify "$@" --kubeconfig "${VERIFY_TEST_KUBECONFIG:?run this through make demo}") 2>&1 | tee "$output"
  status=${PIPESTATUS[0]}
  grep -q "$sign" "$output" || status="$status without \"$sign\""
  rm "$output"
  if [[ $status != "$wanted" ]]; then
    echo "The demo expected exit $wanted, and got $status." >&2
    exit 1
  fi
  echo "(exit $status, as expected)"
}

# The built-in cluster has a registry. One from kind has its images loaded instead.
show shop 0 '3 passed' run ${VERIFY_TEST_STATE:+--default-repo localhost:5000}
show diagnosed-failure 3 image-not-found
