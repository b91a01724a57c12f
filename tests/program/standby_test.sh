#!/usr/bin/env bash
# Two servers on one world in PostgreSQL: a restart of the database, and a takeover.
# shellcheck source=tests/program/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=tests/program/postgres.sh
source "$ROOT/tests/program/postgres.sh"
# shellcheck source=tests/program/server.sh
source "$ROOT/tests/program/server.sh"
declare server builder

url=$(create_database town)
karst new "$url" --terrain flat
start_server "$url"
primary=$server
token=${builder##*/}
lua_as Ann "$builder" 'world.set(0, 20, 0, "brick")'
launch_server standby "$url"
wait_until grep -q "already editing" standby.log

# The primary continues if it alone loses its session, and the standby sees the lock free.
kill -STOP $primary
run_sql "$url" "SELECT pg_terminate_backend(pid) FROM pg_locks WHERE locktype = 'advisory'" >/dev/null
sleep 1 # several polls of the standby
kill -CONT $primary
wait_until lua_as Bob "$builder" 'world.set(0, 21, 0, "planks")'
assert_equal "$(<standby.json)" ""

# It also continues after an outage of the database.
control_postgres stop --mode immediate
wait_until grep -qv "already editing" standby.log
control_postgres start
wait_until lua_as Ann "$builder" 'world.set(1, 20, 0, "glass")'
assert_equal "$(<standby.json)" ""

kill -KILL $primary
wait_for_invites standby
assert_equal "${builder##*/}" "$token"
lua_as Ann "$builder" 'assert(world.get(0, 20, 0) == "brick" and world.get(1, 20, 0) == "glass")
    assert(world.get(0, 21, 0) == "planks")
    assert(world.undo() and world.get(1, 20, 0) == "air")'

# A server that another writer has replaced stops with an error.
kill -STOP "$server"
control_postgres restart --mode immediate
lua "$url" 'world.set(2, 20, 0, "stone")'
kill -CONT "$server"
wait "$server" && fail "the replaced server succeeded"
assert_contains "$(<standby.log)" "changed while the database was unreachable"
if grep secret server.log standby.log; then
    fail "a log holds the password"
fi
