#!/usr/bin/env bash
# A real server on loopback, with scripts and commands as its clients.
# shellcheck source=tests/program/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=tests/program/server.sh
source "$ROOT/tests/program/server.sh"
declare server admin builder visitor

# The players share one key, except for Mallory.
lua_as_mallory() {
    HOME=$SCRATCH/mallory lua_as "${2:-Mallory}" "$builder" "$1"
}
mkdir "$SCRATCH/mallory"

run_admin() {
    karst admin "$admin" "$@" --name Owner
}

get_row() {
    lua "$1" 'for x = 0, 3 do io.write((world.get(x, 20, 0)), " ") end'
}

libraries=$(readelf --dynamic "${KARST%/*}/karst-server")
if grep -E 'SDL|epoxy|GL\.so' <<<"$libraries"; then
    fail "karst-server links a graphics library"
fi
assert_fails 1 missing.karst karst serve missing.karst --listen 127.0.0.1:0
assert_fails 2 HOST:PORT karst serve missing.karst --listen 7100
karst new town.karst --terrain flat
cp town.karst file.karst
start_server town.karst --max-edit 64
assert_contains "$(<server.json)" '{"address":"127.0.0.1:'
assert_fails 2 "does not take an invite" karst check "$admin"

# A script has the same results as on a file.
script='world.group("Hut", function()
        world.fill(40, 1, 0, 44, 4, 4, "brick")
        world.sculpt{mode = "remove", at = {50, 0, 0}, radius = 4}
    end)
    world.set(42, 5, 2, "#123456")
    world.set_metadata(40, 1, 0, {count = 3})
    print(world.undo(), world.undo(), world.undo(), world.undo(), world.redo(), world.redo())
    for _, step in ipairs(world.history()) do print(step.name, step.done) end
    world.set(0, 60, 0, "air")
    print(world.undo(), world.get(42, 5, 2))
    world.set(50, 0, 0, "water")
    os.execute("sleep 0.5") -- with nobody playing, only world.step advances water
    print(world.get(50, -1, 0))
    world.step(20)
    player.teleport(1, 30, 2)
    player.set_waypoint("Hut", 40, 5, 0)
    print(world.checksum(30, -10, -10, 60, 10, 10), player.position())
    print(#player.list_waypoints(), player.remove_waypoint("Hut"), pcall(world.set, 0, 0, 0, "typo"))'
assert_equal "$(lua_as Ann "$builder" "$script")" "$(lua file.karst "$script")"
assert_equal "$(karst run --name Ann "$builder" "$ROOT/tests/program/lua/entities.lua")" \
    "$(karst run file.karst "$ROOT/tests/program/lua/entities.lua")"
for world in file.karst "$visitor"; do
    karst export "$world" "hut${#world}.vox" --box 40,1,0:44,5,4
    karst map "$world" "map${#world}.png" --box 30,-10,-10:60,10,10
done
cmp hut*.vox
cmp map*.png
karst import "$builder" hut10.vox --at 5000,10,0 --name Ann >/dev/null

# Roles and limits. A rejected edit leaves the replica unchanged.
assert_fails 1 "a visitor cannot edit" karst import "$visitor" hut10.vox
lua_as Vic "$visitor" 'assert(not pcall(world.set, 0, 20, 0, "stone"))
    assert(not pcall(world.step, 1))
    assert(world.get(0, 20, 0) == "air" and world.get(5000, 10, 0) ~= "air")'
assert_fails 1 "at most 64 chunks" lua_as Ann "$builder" 'world.fill(0, 40, 0, 300, 40, 300, "glass")'
assert_fails 1 "only an admin" lua_as Ann "$builder" 'world.time(3)'
lua_as Owner "$admin" 'assert(world.time(27) == 3 and world.time() // 1 == 3)'
assert_fails 1 "needs the admin role" karst admin "$builder" invite admin
assert_fails 1 "needs the admin role" karst rollback "$builder" --player Ann
assert_fails 1 "is taken" lua_as_mallory '' Ann

# Undo uses its author's history from an earlier connection, and keeps another's later edit.
lua_as Ann "$builder" 'world.fill(0, 20, 0, 1, 20, 0, "brick")'
echo 'assert(#arg == 1) world.set(1, 20, 0, "glass")' | karst run "$builder" - word --name "Bob B"
lua_as Ann "$builder" 'assert(world.undo())'
assert_equal "$(get_row "$visitor")" "air glass air air "

# An edit that changes nothing is still a step, also once the history is full.
lua_as Cy "$builder" 'for y = 1, 2002 do world.set(99, y, 0, "glass") end
    world.set(99, 2002, 0, "glass")
    assert(world.undo() and world.get(99, 2002, 0) == "glass")
    assert(world.undo() and world.get(99, 2002, 0) == "air")'

# Protection applies to the cells that change, and not to their bounding box.
run_admin protect plaza -5,19,-5:-1,21,-1 "bob b" >/dev/null
lua_as Ann "$builder" 'local ok, message = pcall(world.fill, -9, 20, -3, 9, 20, -3, "stone")
    assert(not ok and message:find("protected area .plaza."), message)
    assert(world.get(9, 20, -3) == "air")
    world.sculpt{at = {-9, 20, -9}, radius = 2}'
lua_as "Bob B" "$builder" 'world.set(-1, 20, -1, "stone")'
lua_as Owner "$admin" 'world.set(-2, 20, -1, "stone")'
assert_contains "$(run_admin who -1 20 -1)" "Bob B: air -> stone"

# Water enters it neither from the side nor from above. A member's water flows inside it.
lua_as Ann "$builder" 'world.fill(-9, 18, -9, 3, 18, -1, "stone")
    world.set(1, 19, -4, "water") world.set(-4, 24, -4, "water") world.step(9)
    assert(world.water(0, 19, -4) > 0 and world.water(-4, 22, -4) > 0)
    for x = -5, -1 do for y = 19, 21 do assert(world.water(x, y, -4) == 0) end end'
lua_as "Bob B" "$builder" 'world.set(-4, 19, -4, "water") world.step(9)
    assert(world.water(-5, 19, -4) > 0 and world.water(-6, 19, -4) == 0)'

# A ban disconnects its player. A rollback keeps the others' edits.
lua_as_mallory 'world.fill(1, 20, 0, 3, 20, 0, "planks") io.open("online", "w"):close()
    while true do world.save() os.execute("sleep 0.1") end' 2>mallory.errors &
mallory=$!
wait_until test -e online
assert_contains "$(run_admin players)" "Mallory: builder"
run_admin ban Mallory >/dev/null
wait $mallory && fail "a banned player stayed connected"
assert_contains "$(<mallory.errors)" banned
assert_fails 1 banned lua_as_mallory '' Alias
lua_as Ann "$builder" 'world.set(3, 20, 0, "brick")'
karst backup town.karst live.karst
assert_equal "$(get_row live.karst)" "air planks planks brick "
karst rollback "$admin" --player mallory --since 2h >/dev/null
karst rollback live.karst --player Mallory >/dev/null
assert_equal "$(get_row "$visitor")" "air glass air brick "
assert_equal "$(get_row live.karst)" "air glass air brick "
assert_fails 1 "no audit log" karst rollback file.karst --player Mallory
run_admin unban Mallory >/dev/null
run_admin role Mallory visitor >/dev/null
assert_fails 1 "a visitor cannot edit" lua_as_mallory 'world.set(0, 20, 0, "stone")'

revoked=$builder
builder=$(run_admin revoke builder)
assert_fails 1 revoked lua_as Ann "$revoked" ''
assert_contains "$(karst admin "$visitor" status --json)" '{"health":"ok",'

# What was saved survives SIGKILL, as do the invites and the areas.
assert_fails 1 "" lua_as Ann "$builder" "world.set(0, 20, 0, 'stone') world.save()
    os.execute('kill -KILL $server') world.save()"
wait $server 2>/dev/null || true
if grep -aF -e 127.0.0.1 town.karst*; then
    fail "the world holds an address"
fi
for url in "$admin" "$builder" "$visitor"; do
    token=${url##*/}
    if grep -aF -e "${token%.*}" town.karst* server.log; then
        fail "the world or the log holds a token"
    fi
done
previous_token=${builder##*/}
start_server town.karst
assert_equal "${builder##*/}" "$previous_token"
assert_equal "$(get_row "$visitor")" "stone glass air brick "
assert_fails 1 plaza lua_as Ann "$builder" 'world.set(-3, 20, -3, "stone")'
run_admin unprotect plaza >/dev/null
lua_as Ann "$builder" 'world.set(-3, 20, -3, "stone")'
kill -TERM $server
wait $server
karst check town.karst >/dev/null
