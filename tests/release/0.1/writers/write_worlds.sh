#!/usr/bin/env bash
# write_worlds.sh RELEASE_TREE: writes the fixtures into the current directory, with the program
# and the libraries in RELEASE_TREE/build/release.
set -euo pipefail
writers=$(dirname "$(realpath "$0")")
release=$1
build=$release/build/release
tools=$(mktemp -d)
trap 'rm -r "$tools"' EXIT
karst() { "$build/karst" "$@"; }

read -ra libraries < <(sed -n 's/^Libs.private://p' "$build/packaging/karst.pc")
cc -std=gnu23 -I"$release/include" "$writers/../../world_probe.c" "$build/src/libkarst.a" \
    "${libraries[@]}" -o "$tools/world_probe"
cc -include stdlib.h -I"$release/include" -I"$release/app" "$writers/write_player.c" \
    "$build/app/libkarst_app.a" "$build/src/libkarst.a" "${libraries[@]}" -o "$tools/write_player"

printf '\n\0\0\2\0\5Width\0\3\2\0\6Height\0\1\2\0\6Length\0\1\7\0\11BlockData\0\0\0\3\0\1\2%b%b%b' \
    '\n\0\7Palette\3\0\6beacon\0\0\0\0' \
    '\3\0\034dark_oak_stairs[facing=east]\0\0\0\01' \
    '\3\0\050oak_stairs[facing=east,shape=inner_left]\0\0\0\02\0\0' | gzip >"$tools/foreign.schem"
karst new content.karst --terrain flat --seed -9007199254740993 --pack "$release/examples/pack"
karst run content.karst - "$tools/foreign.schem" <<'LUA'
world.fill(-6, 0, -6, 6, 0, -4, "bamboo[axis=x]")
world.group(function()
    for x, block in ipairs { "paper_lantern", "paper_screen", "lacquer_stairs[facing=west,half=top]",
        "planks[tint=#c04030]", "#12ab9f", "stone_slab[half=top]", "cherry_leaves", "lamp_blue",
        "glass", "fence", "torch", "door" } do
        world.set(x - 7, 1, -5, block)
    end
end)
world.import(..., { at = {-1, 0, 0} })
world.set(12, 12, 12, "air") -- changes nothing
world.sculpt { at = {-6, 1, 8}, to = {6, 3, 8}, radius = 4, material = "raked_gravel" }
world.sculpt { mode = "remove", at = {10, -1, -10}, radius = 3.5, block = "stone" }
world.sculpt { mode = "paint", at = {0, 5, 8}, radius = 3, material = "sand" }
world.set(10, -3, -10, "water")
world.step(10)
world.fill(0, 64, 0, 31, 95, 31, "stone") -- a whole plane of one value
world.replace(-6, 0, -6, 0, 0, -4, "bamboo", "#ff8000")
world.clear(-2, -3, 6, 2, 8, 10)
world.undo()
world.undo()
world.time(17.625)
LUA

karst new player.karst --terrain flat --seed 1
"$tools/write_player" player.karst
karst new counted_stroke.karst --terrain flat --seed 2
"$tools/write_player" counted_stroke.karst unfinished

karst new stroke.karst --terrain mixed --seed 7
karst run stroke.karst - <<'LUA' || true
world.fill(-4, 10, -4, 4, 11, 4, "brick")
world.group(function()
    world.fill(-9, 12, -9, 9, 12, 9, "glass")
    world.sculpt { mode = "remove", at = {0, 0, 0}, radius = 5 }
    world.save()
    os.execute("kill -KILL $PPID")
end)
LUA

karst new water.karst --terrain "$release/examples/terrain_hills.lua" --seed 11
karst run water.karst - <<'LUA'
world.clear(-14, -4, -14, 14, 15, 14)
world.fill(-14, -5, -14, 14, -5, 14, "stone")
world.set(0, 4, 0, "water")
world.step(0.6)
world.set(-8, -4, 8, "water")
world.time(3.5)
LUA

karst new wrapped.karst --terrain void --seed 3
karst run wrapped.karst - <<'LUA'
for step = 0, 2099 do
    world.set(step % 13, step // 13 % 3, step % 7, ({ "stone", "brick", "planks", "sand" })[step % 4 + 1])
end
for _ = 1, 5 do world.undo() end
LUA

for z in -3 2 6; do "$tools/world_probe" generator.karst fill $z; done
"$tools/world_probe" generator.karst undo 1

# The reader's snapshot prevents a checkpoint, so the last two edits are only in the WAL.
karst new wal.karst --terrain flat --seed 4
karst run wal.karst - <<'LUA' || true
world.fill(-3, 0, -3, 3, 0, 3, "stone")
world.save()
local reader = io.popen([[exec python3 -c '
import os, sqlite3, time
database = sqlite3.connect("file:wal.karst?mode=ro", uri=True)
database.execute("BEGIN")
database.execute("SELECT count(*) FROM entries").fetchall()
print(os.getpid(), flush=True)
time.sleep(60)']])
local reader_pid = reader:read()
world.fill(-2, 1, -2, 2, 2, 2, "planks[tint=#204080]")
world.save()
world.sculpt { at = {8, 1, 8}, radius = 3 }
world.time(21)
world.save()
os.execute("kill -KILL $PPID " .. reader_pid)
LUA
rm -f ./*-shm ./*-lock
find . -name '*-wal' -empty -delete
