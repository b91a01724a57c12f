#!/usr/bin/env bash
# Files with a BOM and CRLF line endings, in a directory with special characters, under a locale
# with a decimal comma, give the same results as plain ones.
# shellcheck source=tests/program/common.sh
source "$(dirname "$0")/common.sh"

directory="Zoë's maps; 100% new? (é)"
mkdir clean "$directory" locales
localedef -i de_DE -f ISO-8859-1 locales/de_DE

cp -r "$ROOT/examples/pack" "$ROOT/examples/terrain_hills.lua" clean
echo 'return { radius = 4.5, text = [[one
two]] }' >clean/sizes.lua
cat >clean/build.lua <<'LUA'
-- Ein Stück Bambus
assert(os.setlocale(""))
local sizes = require "sizes"
world.sculpt{ at = {0.5, 20.25, 0.5}, radius = sizes.radius }
world.fill(0, 26, 0, 2, 27, 2, "bamboo")
player.teleport(1.5, 28.25, -0.75)
print(#sizes.text, world.checksum(-20, -10, -20, 20, 30, 20))
LUA

cp -r clean/* "$directory"
find "$directory" -name '*.lua' -exec sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' {} +

# run_all_commands DIRECTORY
run_all_commands() {
    local world=$1/$1.karst
    karst new "$world" --seed 1 --terrain "$1/terrain_hills.lua" --pack "$1/pack"
    karst run "$world" "$1/build.lua"
    karst run "$world" - <"$1/sizes.lua"
    lua "$world" 'os.setlocale("")
        local x, y, z = player.position()
        print(x == 1.5, y == 28.25, z == -0.75)'
    karst export "$world" "$1/out.stl" --box -8,14,-8:8,28,8
    cksum <"$1/out.stl"
}

expected=$(run_all_commands clean)
assert_contains "$expected" $'true\ttrue\ttrue'
export LOCPATH=$PWD/locales
assert_equal "$(LC_ALL=de_DE lua clean/clean.karst 'os.setlocale("") print(0.5)')" "0,5"
assert_equal "$(LC_ALL=de_DE run_all_commands "$directory")" "$expected"
