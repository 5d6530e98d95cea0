# shellcheck shell=bash
# Installs the test cluster's programs under $TOOLS. Sourced by cluster.sh.

# Unpacked rather than installed: these packages would set up system services,
# and could displace the machine's own Docker.
UNPACKED=(containerd runc containernetworking-plugins busybox-static docker.io docker-registry tini)
SYSTEM=(iptables iproute2 conntrack libdevmapper1.02.1 libseccomp2 openssl curl)
CONDA=(kubernetes-server=1.34.3 kubernetes-client=1.34.3 coredns)
# Helm 3 and 4 take a post-renderer in different ways, so the tests need both.
HELMS=(3.19.0 4.2.0)
DOCKER_CLI=(docker-cli=29.5.2 docker-buildx=0.34.1)
PODMAN=(podman=5.8.2 aardvark-dns=1.16.0)
POSTGRES=postgresql=17.10
# The libraries are those of examples/bookmarks/requirements.txt.
PYTHON=(python=3.13.16 pip=26.2.1 flask=3.1.3 redis-py=7.4.0 pytest=9.1.1)
REDIS=redis-server=8.8.0
TILT=tilt=0.36.3
KIND=kubernetes-kind=0.31.0
# The packaged etcds cannot report watch progress, which the API server's cache relies on.
ETCD=go.etcd.io/etcd/server/v3@v3.6.17

tools_installed() { [[ $(cat "$TOOLS/installed" 2>/dev/null) == "${UNPACKED[*]} ${CONDA[*]} $ETCD" ]]; }

missing() {
  [[ $(uname -s) == Linux ]] || { echo "  Linux (this is $(uname -s))"; return; }
  if ((EUID != 0)); then
    echo "  root (this is user $EUID)"
  elif ! unshare --net true 2>/dev/null; then
    echo "  the right to make network namespaces (a container must be privileged)"
  fi
  local program
  tools_installed || for program in apt-get micromamba go; do
    command -v $program >/dev/null || echo "  $program on the PATH"
  done
}

# provide FOLDER PACKAGE=VERSION... installs those packages under $TOOLS, unless they are there.
provide() {
  local prefix=$TOOLS/$1 package
  shift
  for package; do
    compgen -G "$prefix/conda-meta/${package/=/-}-*.json" >/dev/null && continue
    echo "Installing $*" >&2
    rm -rf "$prefix"
    micromamba create -q -y -p "$prefix" --override-channels -c conda-forge "$@"
    return
  done
}

# Each client has a folder of its own, so one can be added or replaced while the cluster runs.
install_clients() {
  local version
  for version in "${HELMS[@]}"; do provide "helm${version%%.*}" "kubernetes-helm=$version"; done
  provide podman "${PODMAN[@]}"
  provide kind "$KIND"
  provide postgres "$POSTGRES"
  provide python "${PYTHON[@]}"
  provide redis "$REDIS"
  provide docker-cli "${DOCKER_CLI[@]}"
  mkdir -p "$DOCKER_CONFIG/cli-plugins"
  [[ -e $DOCKER_CONFIG/cli-plugins/docker-buildx ]] || ln -s ../../bin/docker-buildx "$DOCKER_CONFIG/cli-plugins/"
}

install_tilt() {
  provide tilt "$TILT" >&2
  echo "$TOOLS/tilt/bin/tilt"
}

install_tools() {
  local package absent=()
  for package in "${SYSTEM[@]}"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || absent+=("$package")
  done
  if ((${#absent[@]})) || ! tools_installed; then apt-get update -qq; fi
  if ((${#absent[@]})); then
    echo "Installing ${absent[*]}" >&2
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${absent[@]}" >/dev/null
  fi
  tools_installed && return

  echo "Installing the test cluster's programs in $TOOLS (once, a few minutes)" >&2
  rm -rf "${TOOLS:?}"/{deb,conda,etcd,bin}
  mkdir -p "$TOOLS"/{deb,etcd,bin}
  (
    cd "$TOOLS/deb" || exit
    apt-get download -qq -o APT::Sandbox::User=root "${UNPACKED[@]}"
    for package in *.deb; do dpkg -x "$package" . && rm "$package"; done
  )
  micromamba create -q -y -p "$TOOLS/conda" --override-channels -c conda-forge "${CONDA[@]}"
  (
    cd "$TOOLS/etcd" || exit
    { go mod init etcd && go get $ETCD && go build -mod=mod -o "$TOOLS/bin/etcd" "${ETCD%@*}"; } 2>build.log ||
      { cat build.log >&2; exit 1; }
  )
  echo "${UNPACKED[*]} ${CONDA[*]} $ETCD" >"$TOOLS/installed"
}
