# shellcheck shell=bash
# Makes the image postgres:17 from a real PostgreSQL. Sourced by images.sh.

# publish_postgres does nothing the second time. The programs keep their path, which is compiled into them.
publish_postgres() {
  [[ -e $STATE/postgres-published ]] && return
  local root=$TOOLS/postgres-root prefix=$TOOLS/postgres
  local files=("$prefix"/bin/{postgres,initdb,pg_ctl,pg_isready,psql,createdb} "$prefix"/lib/{plpgsql,dict_snowball}.so)
  start_root "$root"
  copy_programs "$root" "${files[@]}"
  cp -r --dereference --parents "$prefix/share" "$root"
  ln -s "$prefix"/bin/{postgres,initdb,pg_ctl,pg_isready,psql,createdb} "$root/bin/"
  postgres_entrypoint >"$root/bin/docker-entrypoint.sh"
  chmod -R a+rX "$root"
  chmod a+x "$root/bin/docker-entrypoint.sh"
  echo 'postgres:x:999:999::/var/lib/postgresql:/bin/sh' >>"$root/etc/passwd"
  install -d -o 999 -g 999 "$root/var/lib/postgresql"

  publish_root "$root" postgres:17 -c 'ENV PATH=/bin PGDATA=/var/lib/postgresql/data' -c 'USER 999' \
    -c 'ENTRYPOINT ["docker-entrypoint.sh"]' -c 'CMD ["postgres"]'
  touch "$STATE/postgres-published"
}

# Like the usual image's, it takes POSTGRES_PASSWORD, and runs any other command as it is.
postgres_entrypoint() {
  cat <<'EOT'
#!/bin/sh
set -e
[ "$1" = postgres ] || exec "$@"
if [ ! -e "$PGDATA/PG_VERSION" ]; then
  echo "${POSTGRES_PASSWORD:?the superuser needs a password}" >/tmp/password
  initdb --no-sync --username postgres --pwfile /tmp/password --auth-host scram-sha-256 --auth-local trust >/dev/null
  echo 'host all all all scram-sha-256' >>"$PGDATA/pg_hba.conf"
fi
exec "$@" -c listen_addresses='*' -c fsync=off
EOT
}
