# shellcheck shell=bash
# The cluster with a second node, which has a network namespace, a containerd and a cgroup of its own.
# Sourced by cluster.sh, after start_kubelet, which this replaces.

DATA=$TOOLS/data-two-nodes

# A kubelet keeps a socket in /var/lib/kubelet whatever its flags say, so each gets a folder of its own there.
start_kubelet() {
  mkdir -p /var/lib/kubelet
  start kubelet unshare --mount --propagation unchanged \
    sh -ec 'mount --make-slave /; mount -t tmpfs kubelet /var/lib/kubelet; exec kubelet "$@"' sh "$@"
}

# on_second_node COMMAND runs one of the functions that serve the first node for the second.
on_second_node() {
  local NAME=$NAME-2 STATE=$STATE-2 DATA=$DATA-2 NODE_IP=10.204.0.1 POD_NETWORK=10.204.0.0/16
  local KUBECONFIG=$STATE/kubeconfig
  # Many tests serve something on the first node's loopback, so a pod comes here only if it asks to.
  local NODE_TAINT='{key: second-node, effect: NoSchedule}'
  "$@"
}

add_second_node() { on_second_node join "$NAME" "$NODE_IP" "$KUBECONFIG"; }

# join NAME ADDRESS KUBECONFIG starts a node, with a cable to the first node, which those describe.
join() {
  local first=$1 first_ip=$2 first_kubeconfig=$3
  make_folders
  start_network
  inside sh -ec "
    ip link add to-first type veth peer name to-second netns $first
    ip addr add 10.203.0.2/30 dev to-first
    ip link set to-first up
    ip route add 10.200.0.0/16 via 10.203.0.1"
  NAME=$first inside sh -ec "
    ip addr add 10.203.0.1/30 dev to-second
    ip link set to-second up
    ip route add $POD_NETWORK via 10.203.0.2"
  sed "s|https://127.0.0.1:|https://$first_ip:|" "$first_kubeconfig" >"$KUBECONFIG"
  local registry
  for registry in docker.io "$REGISTRY"; do redirect_pulls "$registry" "$first_ip:${REGISTRY##*:}"; done
  start_containerd
  start_node
}
