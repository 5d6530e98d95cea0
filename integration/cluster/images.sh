# shellcheck shell=bash
# Makes images of real programs out of busybox and packages from conda-forge. Sourced by cluster.sh.

# shellcheck source=integration/cluster/postgres.sh
source "$HERE/postgres.sh"
# shellcheck source=integration/cluster/python.sh
source "$HERE/python.sh"
# shellcheck source=integration/cluster/redis.sh
source "$HERE/redis.sh"

publish_programs() {
  publish_postgres
  publish_python
  publish_redis
}

# start_root ROOT makes a folder with busybox's files, which is to become an image.
start_root() {
  rm -rf "$1"
  cp -a "$STATE/rootfs" "$1"
}

# copy_programs ROOT FILE... copies those files and the shared libraries that they need, each to the path that it has here.
copy_programs() {
  local root=$1
  shift
  # ldd fails on a script, which needs no library.
  { printf '%s\n' "$@" && { ldd "$@" 2>/dev/null || true; } | grep -o '/[^ ]* (0x' | cut -d' ' -f1; } | xargs realpath -s | sort -u |
    xargs cp --dereference --parents --target-directory "$root"
}

# move_to_usr_local ROOT PREFIX puts a package where the usual image has it. It must find its libraries by relative paths.
move_to_usr_local() {
  mv "$1$2" "$1/usr/local"
  (cd "$1" && rmdir --parents --ignore-fail-on-non-empty "$(dirname "${2#/}")")
  chmod -R a+rX "$1"
}

# publish_root ROOT NAME FLAG... pushes that folder as one of Docker Hub's own images, and removes it. The flags are docker import's.
publish_root() {
  local root=$1 image=$REGISTRY/library/$2
  shift 2
  tar -C "$root" -c . | inside docker import "$@" - "$image" >/dev/null
  inside docker push "$image" >/dev/null
  rm -rf "$root"
}
