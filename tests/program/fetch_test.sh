#!/usr/bin/env bash
# Scripts and imports fetch a server's edits on demand, and get the same results as from its file.
# shellcheck source=tests/program/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=tests/program/server.sh
source "$ROOT/tests/program/server.sh"
declare server admin

# Each call has its own edited site, which spans four sectors, so it is the first to read that.
cat >calls.lua <<'LUA'
local function at(x, dx, y, z) return { x + dx, y, z } end
local clip = world.copy(0, -2, 0, 3, 1, 3)
local calls = {
    function(x) return world.get(x, 2, 0), world.ground(x - 6, 1, 6), world.water(x + 7, 0, 7) end,
    function(x) return world.light(x + 4, 1, -1) end,
    function(x) return world.checksum(x - 300, 0, -3, x + 9, 9, 3) end,
    function(x) return world.get_metadata(x, 2, 0).text end,
    function(x) world.set_metadata(x, 2, 0, { text = "new" }) end,
    function(x) world.set(x, 2, 0, "air") end,
    function(x) world.fill(x - 1, 0, -9, x + 1, 1, 9, "glass", { carve = true }) end,
    function(x) world.replace(x - 9, 0, -9, x + 9, 9, 9, "brick", "planks") end,
    function(x) world.hollow(x - 3, 0, -3, x + 3, 4, 3) end,
    function(x) world.clear(x - 9, 1, -9, x + 9, 2, 9) end,
    function(x) world.convert(x - 4, 0, -4, x + 4, 5, 4, { to = "ground" }) end,
    function(x) world.paste(world.copy(x - 3, 0, -3, x + 3, 4, 3), { at = at(x, 0, 9, 0) }) end,
    function(x) world.paste(clip, { at = at(x, -2, 1, -2), turn = 1 }) end,
    function(x) world.import("model.vox", { at = at(x, -1, 3, -1) }) end,
    function(x) world.move(x - 3, 0, -3, x + 3, 4, 3, { by = { 2, 1, 0 } }) end,
    function(x) world.stack(x - 3, 0, -3, x + 3, 4, 3, { by = { 0, 5, 0 }, count = 2 }) end,
    function(x) world.move(world.select_connected{ at = at(x, 0, 1, 1) }, { by = { 0, 2, 0 } }) end,
    function(x) world.sculpt{ mode = "smooth", at = at(x, -5, 2, 5), radius = 5 } end,
    function(x) world.stamp{ shape = "crater", at = at(x, 0, 0, 0), size = 20 } end,
    function(x) world.lay_path{ points = { at(x, -9, 0, 6), at(x, 9, 0, 6) } } end,
    function(x) return world.plant{ at = at(x, 0, 0, 0), radius = 9, species = "meadow" } end,
    function(x) return world.remove_vegetation{ at = at(x, 0, 0, 0), radius = 9 } end,
    function(x) world.build{ shape = "walls", from = at(x, -6, 0, -6), to = at(x, 6, 2, 6), block = "planks" } end,
    function(x) return #world.place_block{ block = "torch", cell = at(x, 0, 5, 0), normal = { 0, 1, 0 } } end,
    function(x) return #world.remove_block(x, 2, 0) end,
    function(x) return world.raycast{ from = at(x, -200, 2.5, 0.5), dir = { 1, 0, 0 }, reach = 300 }.distance end,
    function(x) return #world.find_path{ from = at(x, -5.5, 0, 0.5), to = at(x, 5.5, 0, 0.5) } end,
    function(x)
        local body = world.body{ at = at(x, 0, 20, 0) }
        body:move(0, -30, 0)
        return body:position()
    end,
    function(x)
        world.export(x - 3, 0, -3, x + 3, 4, 3, "site.stl")
        return #assert(io.open("site.stl")):read("a")
    end,
    function(x) world.group(function() world.set(x, 9, 0, "glass") world.set(x + 999, 9, 0, "glass") end) end,
}
for index, call in ipairs(calls) do
    local x = 1024 * index
    if arg[1] == "build" then
        world.fill(x - 3, 0, -3, x + 3, 4, 3, "brick")
        world.sculpt{ at = at(x, -6, 0, 6), radius = 3, material = "soil" }
        world.set(x + 3, 1, 0, "lamp_red")
        world.set_metadata(x, 2, 0, { text = "old" })
    else
        print(index, call(x))
        print(world.checksum(x - 12, -8, -12, x + 12, 15, 12))
    end
end
LUA

karst new served.karst --terrain flat
karst run served.karst - <<<'world.set(0, 0, 0, "glass") world.export(0, 0, 0, 2, 1, 2, "model.vox")'
karst run served.karst calls.lua build
karst backup served.karst local.karst
start_server served.karst

get_sent_bytes() {
    karst admin "$admin" status --json | grep -oP '"sent_bytes":\K\d+'
}

# measure_sent_bytes ARGS...: of that command, and of one status request.
measure_sent_bytes() {
    local before
    before=$(get_sent_bytes)
    karst "$@" >/dev/null
    echo $(($(get_sent_bytes) - before))
}

one_site=$(measure_sent_bytes run "$admin" - <<<'assert(world.get(1024, 2, 0) == "brick")')
all_sites=$(measure_sent_bytes run "$admin" - <<<'world.checksum(0, 0, 0, 30000, 0, 0)')
((one_site * 10 < all_sites)) || fail "one site took $one_site bytes, and all $all_sites"

for world in local.karst "$admin"; do
    karst import "$world" model.vox --at 2047,4,-1 >/dev/null
done
actual=$(karst run "$admin" calls.lua)
expected=$(karst run local.karst calls.lua)
assert_equal "$actual" "$expected"
kill "$server"
wait "$server"
