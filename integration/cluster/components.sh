# shellcheck shell=bash
# Configures and starts each part of the test cluster. Sourced by cluster.sh.

make_folders() {
  install -d -m 700 "$STATE"
  mkdir -p "$DATA"
  # With two nodes, each kubelet has a mount namespace of its own, and what it mounts for a pod must reach containerd.
  if [[ $VARIANT == two-nodes ]]; then mount --bind --make-shared "$DATA" "$DATA"; fi
}

start_network() {
  ip netns add "$NAME"
  inside sh -ec "
    ip link set lo up
    ip link add cni0 address 02:00:0a:c8:00:01 type bridge
    ip addr add $NODE_IP/16 dev cni0
    ip link set cni0 up
    ip route add 10.96.0.0/16 dev cni0
    sysctl -qw net.ipv4.ip_forward=1 net.bridge.bridge-nf-call-iptables=1"
}

start_control_plane() {
  local token
  token=$(openssl rand -hex 16)
  echo "$token,admin,admin,system:masters" >"$STATE/tokens.csv"
  openssl genrsa -out "$STATE/sa.key" 2048 2>/dev/null
  start etcd etcd --data-dir "$STATE/etcd" --unsafe-no-fsync --listen-client-urls http://127.0.0.1:2379 \
    --advertise-client-urls http://127.0.0.1:2379 --listen-peer-urls http://127.0.0.1:2380
  start apiserver kube-apiserver --etcd-servers http://127.0.0.1:2379 --cert-dir "$STATE/pki" \
    --advertise-address "$NODE_IP" --service-cluster-ip-range 10.96.0.0/16 \
    --token-auth-file "$STATE/tokens.csv" --authorization-mode RBAC --allow-privileged \
    --service-account-key-file "$STATE/sa.key" --service-account-signing-key-file "$STATE/sa.key" \
    --service-account-issuer https://kubernetes.default.svc --kubelet-preferred-address-types InternalIP
  await "The API server's certificate" test -s "$STATE/pki/apiserver.key"
  {
    kubectl config set-cluster "$NAME" --server https://127.0.0.1:6443 --tls-server-name kubernetes \
      --certificate-authority "$STATE/pki/apiserver.crt" --embed-certs
    kubectl config set-credentials admin --token "$token"
    kubectl config set-context "$NAME" --cluster "$NAME" --user admin
    kubectl config use-context "$NAME"
  } >/dev/null
  await "The API server" kubectl get --raw /readyz
  start controllers kube-controller-manager --kubeconfig "$KUBECONFIG" --leader-elect=false --secure-port 0 \
    --service-account-private-key-file "$STATE/sa.key" --root-ca-file "$STATE/pki/apiserver.crt"
  start scheduler kube-scheduler --kubeconfig "$KUBECONFIG" --leader-elect=false --secure-port 0
}

start_engines() {
  cat >"$STATE/registry.yaml" <<EOT
version: 0.1
storage: {filesystem: {rootdirectory: $DATA/registry}}
http: {addr: ":5000"}
EOT
  start registry docker-registry serve "$STATE/registry.yaml"
  redirect_pulls docker.io "$REGISTRY"
  start_containerd
  start_docker
}

# redirect_pulls REGISTRY ADDRESS replaces that registry for containerd; a mirror would fall through on a miss.
redirect_pulls() {
  mkdir -p "$STATE/hosts/$1"
  printf 'server = "http://%s"\n[host."http://%s"]\n' "$2" "$2" >"$STATE/hosts/$1/hosts.toml"
}

start_containerd() {
  mkdir -p "$STATE/cni"
  cat >"$STATE/cni/10-bridge.conflist" <<EOT
{"cniVersion": "0.4.0", "name": "$NAME", "plugins": [{"type": "bridge", "bridge": "cni0", "hairpinMode": true,
  "ipam": {"type": "host-local", "dataDir": "$STATE/ipam", "subnet": "$POD_NETWORK", "gateway": "$NODE_IP",
           "routes": [{"dst": "0.0.0.0/0"}]}}]}
EOT
  containerd_config >"$STATE/containerd.toml"
  start containerd containerd --config "$STATE/containerd.toml"
  await containerd test -S "$STATE/containerd.sock"
}

# restrict_oom_score_adj: without CAP_SYS_RESOURCE, runc may not lower a score.
containerd_config() {
  cat <<EOT
version = 2
root = "$DATA/containerd"
state = "$STATE/containerd"
[grpc]
  address = "$STATE/containerd.sock"
[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = "$REGISTRY/pause:1"
  restrict_oom_score_adj = true
  netns_mounts_under_state_dir = true
  [plugins."io.containerd.grpc.v1.cri".cni]
    bin_dir = "$TOOLS/deb/usr/lib/cni"
    conf_dir = "$STATE/cni"
  [plugins."io.containerd.grpc.v1.cri".registry]
    config_path = "$STATE/hosts"
EOT
}

docker_config() { echo '{}'; }

start_docker() {
  docker_config >"$STATE/dockerd.json"
  start docker dockerd --host "$DOCKER_HOST" --containerd "$STATE/containerd.sock" --data-root "$DATA/docker" \
    --exec-root "$STATE/docker" --pidfile "$STATE/dockerd.lock" --config-file "$STATE/dockerd.json" \
    --bip 10.201.0.1/24 --default-address-pool base=10.202.0.0/16,size=24 --iptables=false \
    --userland-proxy-path "$(command -v docker-proxy)" --registry-mirror "http://$REGISTRY"
  await "The Docker engine" docker info
}

# Nothing can be pulled from outside, so the images are made from busybox-static.
publish_images() {
  local root=$STATE/rootfs name
  mkdir -p "$root"/{bin,etc,usr}
  install -d -m 1777 "$root/tmp"
  cp "$(find "$TOOLS/deb" -type f -path '*bin/busybox')" "$root/bin/"
  ln -s ../bin "$root/usr/bin"
  for name in $("$root/bin/busybox" --list | grep -vx busybox); do ln -s busybox "$root/bin/$name"; done
  printf 'root:x:0:0::/:/bin/sh\nnobody:x:65534:65534::/:/bin/false\n' >"$root/etc/passwd"
  publish_image pause:1 'CMD ["sh", "-c", "trap \"exit 0\" TERM INT; sleep 2147483647 & wait"]'
  for name in busybox:latest busybox:1.35; do publish_image "library/$name" 'CMD ["sh"]'; done
}

# publish_image NAME INSTRUCTION pushes what is in $STATE/rootfs.
publish_image() {
  tar -C "$STATE/rootfs" -c . | inside docker import -c 'ENV PATH=/bin' -c "$2" - "$REGISTRY/$1" >/dev/null
  inside docker push "$REGISTRY/$1" >/dev/null
}

# A cgroup root of its own keeps this kubelet off the pods of any other on the machine.
make_cgroup_root() {
  local controller file
  if [[ -e /sys/fs/cgroup/cgroup.controllers ]]; then
    for controller in cpu cpuset memory pids hugetlb; do
      echo "+$controller" >/sys/fs/cgroup/cgroup.subtree_control 2>/dev/null || true
    done
    mkdir -p "/sys/fs/cgroup/$NAME"
    return
  fi
  for controller in /sys/fs/cgroup/*/; do mkdir -p "$controller$NAME"; done
  for file in cpuset.cpus cpuset.mems; do cat /sys/fs/cgroup/cpuset/$file >"/sys/fs/cgroup/cpuset/$NAME/$file"; done
}

start_kubelet() { start kubelet kubelet "$@"; }

start_node() {
  make_cgroup_root
  echo "nameserver $DNS_IP" >"$STATE/resolv.conf"
  cat >"$STATE/kubelet.yaml" <<EOT
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix://$STATE/containerd.sock
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
cgroupDriver: cgroupfs
cgroupRoot: /$NAME
failSwapOn: false
oomScoreAdj: 0
clusterDNS: [$DNS_IP]
clusterDomain: cluster.local
resolvConf: $STATE/resolv.conf
podLogsDir: $DATA/pod-logs
evictionHard: {memory.available: 100Mi}
imageGCHighThresholdPercent: 100
serializeImagePulls: false
volumeStatsAggPeriod: 5s
maxPods: 250
registerWithTaints: [${NODE_TAINT:-}]
EOT
  start_kubelet --config "$STATE/kubelet.yaml" --kubeconfig "$KUBECONFIG" --hostname-override "$NAME" \
    --node-ip "$NODE_IP" --root-dir "$DATA/kubelet" --cert-dir "$STATE/kubelet-pki"
  start proxy kube-proxy --kubeconfig "$KUBECONFIG" --hostname-override "$NAME" --cluster-cidr "$POD_NETWORK" \
    --oom-score-adj 0 --conntrack-max-per-core 0
  await "The node $NAME" kubectl wait --for=condition=Ready "node/$NAME" --timeout=1s
}

start_dns() {
  cat >"$STATE/Corefile" <<EOT
cluster.local {
  bind $DNS_IP
  kubernetes cluster.local {
    kubeconfig $KUBECONFIG $NAME
  }
}
EOT
  start dns coredns -conf "$STATE/Corefile"
  await "The default service account" kubectl get serviceaccount default
}
