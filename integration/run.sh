#!/usr/bin/env bash
# Runs the integration tests against bin/verify: on VERIFY_TEST_KUBECONFIG if
# that is set, and otherwise on a throwaway cluster. Arguments go to `go test`.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Nothing can be downloaded inside the cluster's network namespace.
go mod download
go -C examples/orders mod download
go -C integration/skaffold mod download github.com/GoogleContainerTools/skaffold/v2
# With more tests at once, a node on two cores reports on its pods many seconds late.
tests=(go test -tags integration -count=1 -parallel 4 -timeout 60m ./integration "$@")
if [[ -n ${VERIFY_TEST_KUBECONFIG:-} ]]; then
  exec "${tests[@]}"
fi

status=0
integration/cluster/with-cluster.sh "${tests[@]}" || status=$?
if ((status == 69)); then
  cat >&2 <<'EOT'
****************************************************************************
* SKIPPED: ALL INTEGRATION TESTS. Nothing was run against a cluster.       *
* Set VERIFY_TEST_KUBECONFIG to a cluster that may be used, or see above.  *
****************************************************************************
EOT
  [[ ${CI:-} == true ]] || status=0
fi
exit $status
