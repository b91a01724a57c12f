#!/usr/bin/env bash
# Worlds in a real PostgreSQL: commands, backups, the single writer and restarts.
# shellcheck source=tests/program/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=tests/program/postgres.sh
source "$ROOT/tests/program/postgres.sh"

get_checksum() {
    lua "$1" 'print(world.checksum(-40, -40, -40, 40, 40, 40))'
}

get_block() {
    lua "$1" "print((world.get($2)))"
}

url=$(create_database first)
assert_fails 1 "postgresql://karst@/first?host=$POSTGRES_DIRECTORY: the database has no world" \
    karst info "$url"
karst new "$url" --terrain flat
assert_fails 1 "already exists" karst new "$url"
edits='world.fill(-9, 1, -9, 9, 9, 9, "brick") world.sculpt{mode = "remove", at = {20, 0, 0}, radius = 9}
    world.set(0, 12, 0, "#123456") world.save() world.undo()'
karst new file.karst --terrain flat
lua "$url" "$edits"
lua file.karst "$edits"
assert_equal "$(get_checksum "$url")" "$(get_checksum file.karst)"
assert_equal "$(karst check "$url")" "${url/:secret/}: no damage found"

# A streamed edit, and its undo.
lua "$url" 'world.fill(-1100, 20, -1100, 1100, 20, 1100, "glass")'
assert_equal "$(get_block "$url" "-1100, 20, 1100")" glass
lua "$url" 'world.undo()'

# Backups in each direction keep the cells and the undo history, also from format 1.
karst backup "$url" back.karst
second=$(create_database second)
karst backup back.karst "$second"
assert_fails 1 "already exists" karst backup back.karst "$second"
karst check back.karst >/dev/null
lua "$second" 'world.undo()'
lua file.karst 'world.undo()'
assert_equal "$(get_checksum "$second")" "$(get_checksum file.karst)"
old=$(create_database old)
cp "$ROOT/tests/world/version_1.karst" old.karst
karst backup old.karst "$old"
for world in old.karst "$old"; do
    lua "$world" 'assert(world.undo())'
done
assert_equal "$(get_checksum "$old")" "$(get_checksum old.karst)"

# No message shows a password.
for invalid in "postgresql://u:secret@/x?host=/none" "postgresql://u:secret@/x?typo=1&password=secret" \
    "postgres://u:a@secret@/x?host=/none"; do
    message=$(karst info "$invalid" 2>&1) && fail "$invalid was accepted"
    [[ $message != *secret* ]] || fail "a password is in '$message'"
done

# start_writer CODE: runs a script on $url that executes CODE once resume_writer is called.
start_writer() {
    rm -f ready commands
    mkfifo commands
    echo "world.set(0, 30, 0, 'stone') world.save() io.open('ready', 'w'):close() io.read() $1" >writer.lua
    "$KARST" run "$url" writer.lua <commands 2>errors &
    writer=$!
    exec 3>commands
    wait_until test -e ready
}

resume_writer() {
    echo >&3
    exec 3>&-
    wait "$writer"
}

# One writer at a time, with any number of readers. It continues after a crash of the database.
start_writer 'assert(world.get(-1100, 20, 1100) == "air") world.set(1, 30, 0, "brick")'
assert_fails 1 "already editing" lua "$url" ''
karst backup "$url" live.karst
assert_equal "$(get_block live.karst "0, 30, 0")" stone
control_postgres restart --mode immediate 3>&-
resume_writer
assert_equal "$(get_block "$url" "1, 30, 0")" brick

# The connection ends during a COMMIT that takes effect: it waits for a replica that does not exist.
require_replica() {
    run_sql "$url" "ALTER SYSTEM SET synchronous_standby_names = '$1'" "SELECT pg_reload_conf()" >/dev/null
    wait_until has_setting "$1"
}
has_setting() {
    [[ $(run_sql "$url" "SHOW synchronous_standby_names") == "$1" ]]
}
terminate_commit() {
    [[ $(run_sql "$url" "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity
        WHERE wait_event = 'SyncRep' AND query = 'COMMIT'") == t ]]
}
start_writer 'world.set(4, 30, 0, "brick") world.save() io.read() world.set(5, 30, 0, "brick")'
require_replica absent
echo >&3
wait_until terminate_commit
require_replica ""
resume_writer

# It ends during a COMMIT that does not take effect, so that save is repeated.
start_writer 'world.set(6, 30, 0, "brick") pcall(world.save) world.save()'
run_sql "$url" "CREATE SEQUENCE commit_count" \
    "CREATE FUNCTION terminate_once() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN
        PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(60) WHERE nextval(''commit_count'') = 1;
        RETURN NULL; END'" \
    "CREATE CONSTRAINT TRIGGER at_commit AFTER UPDATE OF commit_id ON karst_world INITIALLY DEFERRED
        FOR EACH ROW EXECUTE FUNCTION terminate_once()"
resume_writer
assert_equal "$(run_sql "$url" "SELECT last_value > 1 FROM commit_count")" t
lua "$url" 'for x = 6, 4, -1 do
    assert(world.get(x, 30, 0) == "brick")
    repeat assert(world.undo()) until world.get(x, 30, 0) == "air"
end'
karst check "$url" >/dev/null

# A writer that lost its lock cannot overwrite what another has written since.
start_writer 'world.set(2, 30, 0, "brick")'
kill -STOP "$writer"
control_postgres restart --mode immediate 3>&-
lua "$url" 'world.set(3, 30, 0, "glass")'
kill -CONT "$writer"
resume_writer && fail "the replaced writer succeeded"
assert_contains "$(<errors)" "changed while the database was unreachable"
assert_equal "$(get_block "$url" "2, 30, 0") $(get_block "$url" "3, 30, 0")" "air glass"
