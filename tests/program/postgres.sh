# shellcheck shell=bash
# Sourced after common.sh. Starts a private PostgreSQL on a Unix socket, and stops it on exit.
POSTGRES_DIRECTORY=$(mktemp -d)
POSTGRES_BIN=$(pg_config --bindir)
as_database_owner=()
if ((EUID == 0)); then # PostgreSQL refuses to run as root
    chown nobody "$POSTGRES_DIRECTORY"
    as_database_owner=(runuser -u nobody --)
fi

# run_postgres_tool NAME ARGS...
run_postgres_tool() {
    (cd / && "${as_database_owner[@]}" "$POSTGRES_BIN/$1" "${@:2}" >/dev/null)
}

# control_postgres ARGS...: those of pg_ctl, such as `restart --mode immediate`.
control_postgres() {
    run_postgres_tool pg_ctl --pgdata "$POSTGRES_DIRECTORY/data" --log "$POSTGRES_DIRECTORY/log" \
        --options "-c listen_addresses= -c fsync=off -k $POSTGRES_DIRECTORY" "$@"
}

# create_database NAME: prints its URL.
create_database() {
    run_postgres_tool createdb --host "$POSTGRES_DIRECTORY" --username karst "$1"
    echo "postgresql://karst:secret@/$1?host=$POSTGRES_DIRECTORY"
}

trap 'control_postgres stop --mode immediate || true; rm -rf "$POSTGRES_DIRECTORY"; clean_up' EXIT
run_postgres_tool initdb --pgdata "$POSTGRES_DIRECTORY/data" --username karst --auth trust --no-sync \
    --locale C
control_postgres start

# run_sql URL STATEMENT...: prints the rows.
run_sql() {
    printf '%s;\n' "${@:2}" | "$POSTGRES_BIN/psql" --no-psqlrc --quiet --tuples-only --no-align \
        --set ON_ERROR_STOP=1 "$1"
}
