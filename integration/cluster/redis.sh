# shellcheck shell=bash
# Makes the image redis:8 from a real Redis. Sourced by images.sh.

# publish_redis does nothing the second time.
publish_redis() {
  [[ -e $STATE/redis-published ]] && return
  local root=$DATA/redis-root prefix=$TOOLS/redis
  start_root "$root"
  copy_programs "$root" "$prefix"/bin/{redis-server,redis-cli}
  move_to_usr_local "$root" "$prefix"
  install -d -m 1777 "$root/data"
  # The usual image also takes connections from other machines without a password.
  publish_root "$root" redis:8 -c 'ENV PATH=/usr/local/bin:/bin' -c 'WORKDIR /data' -c 'CMD ["redis-server", "--protected-mode", "no"]'
  touch "$STATE/redis-published"
}
