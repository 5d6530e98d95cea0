#!/usr/bin/env bash
# A real one-node Kubernetes with a registry and a Docker engine, in a network
# namespace that has no route out. Needs root on a Debian-like Linux.
#
#   cluster.sh up        install what is missing and start, unless it is up
#   cluster.sh run CMD   run CMD inside, with KUBECONFIG, DOCKER_HOST and PATH set
#   cluster.sh down      stop it and drop its state
#   cluster.sh status    exit 0 if it is up
#   cluster.sh missing   list what keeps it from running here
#   cluster.sh tilt      install Tilt, which only the benchmarks need, and print its path
#
# With VERIFY_CLUSTER=two-nodes, these act on another cluster, which can run beside it.
set -euo pipefail

HERE=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
VARIANT=${VERIFY_CLUSTER:-test}
[[ $VARIANT == test || $VARIANT == two-nodes ]] || { echo "VERIFY_CLUSTER is '$VARIANT'; it can be test or two-nodes" >&2; exit 2; }
NAME=verify-$VARIANT
TOOLS=${VERIFY_CLUSTER_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/verify-test-cluster}
STATE=/run/$NAME   # short, because a socket's path is limited to 108 bytes
DATA=$TOOLS/data   # image layers, because overlayfs needs a real disk
NODE_IP=10.200.0.1
DNS_IP=$NODE_IP
POD_NETWORK=10.200.0.0/16
REGISTRY=localhost:5000
CLIENTS=$TOOLS/docker-cli/bin:$TOOLS/kind/bin:$TOOLS/helm4/bin
export PATH=$CLIENTS:$TOOLS/bin:$TOOLS/conda/bin:$TOOLS/deb/usr/bin:$TOOLS/deb/usr/sbin:$TOOLS/deb/sbin:$PATH:/usr/sbin
export KUBECONFIG=$STATE/kubeconfig DOCKER_HOST=unix://$STATE/docker.sock
# The Docker CLI finds buildx in its config folder, and so builds with BuildKit.
export DOCKER_CONFIG=$TOOLS/docker-cli/config BUILDX_CONFIG=$STATE/buildx
unset DOCKER_CONTEXT DOCKER_TLS_VERIFY DOCKER_CERT_PATH DOCKER_BUILDKIT BUILDX_BUILDER

# shellcheck source=integration/cluster/install.sh
source "$HERE/install.sh"
# shellcheck source=integration/cluster/components.sh
source "$HERE/components.sh"
# shellcheck source=integration/cluster/images.sh
source "$HERE/images.sh"
if [[ $VARIANT == two-nodes ]]; then
  # shellcheck source=integration/cluster/two-nodes.sh
  source "$HERE/two-nodes.sh"
fi

# nsenter rather than `ip netns exec`, which remounts /sys and hides the cgroups.
NO_PROXIES=(env -u HTTP_PROXY -u HTTPS_PROXY -u http_proxy -u https_proxy)
inside() { nsenter "--net=/run/netns/$NAME" "${NO_PROXIES[@]}" "$@"; }

started_at() { cut -d' ' -f22 "/proc/$1/stat" 2>/dev/null; }

start() {
  local name=$1
  shift
  setsid nsenter "--net=/run/netns/$NAME" "${NO_PROXIES[@]}" "$@" </dev/null >"$STATE/$name.log" 2>&1 &
  echo "$! $(started_at $!)" >"$STATE/$name.pid"
}

# pid_of fails unless the part runs. The start time tells our process from a later one that was given its id.
pid_of() {
  local pid since
  [[ -f $STATE/$1.pid ]] && read -r pid since <"$STATE/$1.pid" || return
  [[ -n $since && $(started_at "$pid") == "$since" ]] && echo "$pid"
}

stop() {
  local name pid
  for name; do
    pid=$(pid_of "$name") || continue
    kill -KILL "$pid" 2>/dev/null || true
  done
}

await() {
  local what=$1 deadline=$((SECONDS + 120))
  shift
  until inside "$@" >/dev/null 2>&1; do
    if ((SECONDS > deadline)); then
      echo "$what did not come up. The ends of the logs:" >&2
      tail -n 5 "$STATE"/*.log >&2
      exit 1
    fi
    sleep 0.2
  done
}

# This asks for the processes and not for an answer, since `up` would replace a cluster that is merely busy.
is_up() { [[ -e $STATE/ready ]] && pid_of etcd >/dev/null && pid_of apiserver >/dev/null; }

up() {
  local lacks
  lacks=$(missing)
  [[ -z $lacks ]] || { printf 'The test cluster needs:\n%s\n' "$lacks" >&2; exit 1; }
  install_clients
  if is_up; then
    publish_programs
    return
  fi
  install_tools
  down
  trap down EXIT
  make_folders
  echo "Starting the test cluster" >&2
  start_network
  start_control_plane
  start_engines
  publish_images
  publish_programs
  start_node
  start_dns
  if [[ $VARIANT == two-nodes ]]; then add_second_node; fi
  touch "$STATE/ready"
  trap - EXIT
}

down() {
  if [[ $VARIANT == two-nodes ]]; then on_second_node remove_node; fi
  remove_node
}

remove_node() {
  [[ -d $STATE || -d $DATA ]] || return 0
  stop kubelet docker
  local space task ctr=(timeout 10 ctr -a "$STATE/containerd.sock" --connect-timeout 1s)
  for space in k8s.io moby; do
    for task in $("${ctr[@]}" -n $space tasks ls -q 2>/dev/null); do
      "${ctr[@]}" -n $space tasks rm -f "$task" >/dev/null 2>&1 || true
    done
  done
  stop_shims
  stop containerd proxy dns scheduler controllers apiserver etcd registry
  awk -v state="$STATE/" -v data="$DATA/" 'index($2, state) == 1 || index($2, data) == 1 {print $2}' /proc/mounts |
    sort -r | xargs -r -n 1 umount -l || true
  if mountpoint -q "$DATA"; then umount -l "$DATA"; fi
  ip netns del $NAME 2>/dev/null || true
  find /sys/fs/cgroup/{,*/}$NAME -depth -type d -delete 2>/dev/null || true
  rm -rf --one-file-system "$STATE" "$DATA"
}

# A shim outlives its containerd. Ours are those that name our socket.
stop_shims() {
  local cmdline
  for cmdline in $(grep -lsFzx "$STATE/containerd.sock" /proc/[0-9]*/cmdline); do
    if grep -qsz containerd-shim "$cmdline"; then kill -KILL "${cmdline//[^0-9]/}" 2>/dev/null || true; fi
  done
}

case ${1:-} in
  up) up ;;
  run)
    shift
    exec nsenter "--net=/run/netns/$NAME" "${NO_PROXIES[@]}" VERIFY_TEST_KUBECONFIG="$KUBECONFIG" \
      VERIFY_TEST_STATE="$STATE" VERIFY_TEST_DATA="$DATA" VERIFY_TEST_TOOLS="$TOOLS" "$@"
    ;;
  down) down ;;
  status) is_up ;;
  missing) missing ;;
  tilt) install_tilt ;;
  *)
    sed -n '2,12s/^# \?//p' "$0" >&2
    exit 2
    ;;
esac
