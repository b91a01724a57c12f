#!/usr/bin/env bash
# End-to-end tests of terrain presets and recipes.
# shellcheck source=tests/program/common.sh
source "$(dirname "$0")/common.sh"

SUM='print(world.checksum(-40, -40, -70, 23, 55, -7))'
DISTANT_SUM='print(world.checksum(5000, -30, 5000, 5040, 60, 5040))'

# Terrain and light are identical for any thread count and instruction set.
for terrain in mixed blocks smooth caves; do
    karst new "$terrain.karst" --terrain "$terrain" --seed 5
    assert_equal "$(KARST_SIMD=off karst run --threads 0 "$terrain.karst" - <<<"$SUM")" \
        "$(karst run --threads 3 "$terrain.karst" - <<<"$SUM")"
done
KARST_SIMD=off karst new baseline.karst --seed 5
assert_equal "$(lua baseline.karst "$SUM")" "$(lua mixed.karst "$SUM")"
karst new other.karst --seed 6
[[ $(lua other.karst "$SUM") != "$(lua mixed.karst "$SUM")" ]] || fail "the seed changes nothing"

# The player spawns on dry ground: under the sky, or in a lit cavern.
START='local x, y, z = player.position()
local body = world.body { at = { x, y, z } }
body:walk(0, 0, 1)
local _, settled = body:position()
local sky, red, green, blue = world.light(x // 1, (y + 1.5) // 1, z // 1)
print(math.abs(settled - y) < 0.5, y > 0, sky, red + green + blue > 0)'
for world in mixed blocks smooth other; do
    assert_equal "$(lua "$world.karst" "$START" | xargs)" "true true 15 false"
done
assert_equal "$(lua caves.karst "$START" | xargs)" "true false 0 true"

# The landscape's spawn point is the viewpoint at the origin, unless a plant grows there.
for world in mixed blocks smooth other; do
    assert_equal "$(lua "$world.karst" 'local x, _, z = world.spawn() print(x * x + z * z < 25)')" true
done

# The README's camera is in the open air of its world.
karst new readme.karst --seed 3
assert_equal "$(lua readme.karst 'print((world.light(0, 19, 0)))')" 15

# A world stores its recipe, so editing the file does not change chunks generated later.
cp "$ROOT/examples/terrain_hills.lua" "mes collines.lua"
karst new before.karst --terrain "mes collines.lua" --seed 2
expected=$(lua before.karst "$DISTANT_SUM")
karst new kept.karst --terrain "mes collines.lua" --seed 2
sed -i 's/height = 12 +/height = 30 +/' "mes collines.lua"
karst new after.karst --terrain "mes collines.lua" --seed 2
rm "mes collines.lua"
assert_equal "$(lua kept.karst "$DISTANT_SUM")" "$expected"
[[ $(lua after.karst "$DISTANT_SUM") != "$expected" ]] || fail "the edited recipe changes nothing"

# The manual's two listings make a recipe together.
extract_examples terrain.md lua
cat 1.lua 2.lua >manual.lua
karst new manual.karst --terrain manual.lua
assert_equal "$(lua manual.karst 'print(world.ground(0, 100, 0))')" nil

# A recipe may combine the shared modules without a `view`.
cat >modules.lua <<'LUA'
local home, landscape, surface = require "home", require "landscape", require "surface"
terrain.world {
    ground = require("underground").carve(landscape.ground - 99 * home.country - home.blocks),
    material = surface.material,
    water = landscape.water,
    cover = require "life",
}
LUA
karst new modules.karst --terrain modules.lua --seed 1
assert_equal "$(lua modules.karst 'print(select(2, world.spawn()) > 50)')" true

printf 'local size = 3\nterrain.noise { sise = size }\n' >wrong.lua
assert_fails 1 "wrong.lua:2: noise.sise: no such option" karst new wrong.karst --terrain wrong.lua
[[ ! -e wrong.karst ]] || fail "an invalid recipe left a world behind"
