#!/usr/bin/env bash
# Keeps the API of pkg/ compatible with that of the last release.
#
#   api.sh check           fails on any incompatible change
#   api.sh record COMMIT   makes that commit the baseline
#
# The baseline holds the sources that pkg/ was compiled from. apidiff's own export data would be several times the size,
# since it describes client-go too.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

baseline=$PWD/tools/api/baseline.tar.gz
packages=$(go list -m)/pkg
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# With the flags of `make build`, what that has compiled is reused.
export CGO_ENABLED=0 GOFLAGS="${GOFLAGS:-} -trimpath"

check() {
  local apidiff changes
  apidiff=$(go -C tools/api tool -n apidiff)
  tar -xzf "$baseline" -C "$scratch"
  (cd "$scratch" && "$apidiff" -m -w released.api "$packages")
  # apidiff exits with 0 whatever it finds.
  changes=$("$apidiff" -m -incompatible "$scratch/released.api" "$packages")
  if [[ -n $changes ]]; then
    printf 'These changes to pkg/ would break callers of the last release:\n%s\n' "$changes" >&2
    exit 1
  fi
}

record() {
  local commit=$1 files
  git archive "$commit" | tar -x -C "$scratch"
  # shellcheck disable=SC2016 # the variable is the template's
  local format='{{if and .Module .Module.Main}}{{$dir := slice .ImportPath (len .Module.Path)}}
    {{range .GoFiles}} .{{$dir}}/{{.}}{{end}} {{range .IgnoredGoFiles}} .{{$dir}}/{{.}}{{end}}
    {{range .EmbedFiles}} .{{$dir}}/{{.}}{{end}}{{end}}'
  files=$(go -C "$scratch" list -deps -f "$format" ./pkg/...)
  # shellcheck disable=SC2086 # one word a file
  git archive --format=tar.gz -9 --output "$baseline" "$commit" go.mod go.sum $files ':!*_test.go'
}

case ${1:-} in
check) check ;;
record) record "${2:?name the released commit}" ;;
*)
  echo "usage: $0 check | record COMMIT" >&2
  exit 2
  ;;
esac
