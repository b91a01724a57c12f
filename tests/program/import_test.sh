#!/usr/bin/env bash
# karst import, karst convert, and karst info on a model.
# shellcheck source=tests/program/common.sh
source "$(dirname "$0")/common.sh"

# A minimal schematic: a stone, and a beacon east of it.
printf '\n\0\0\2\0\5Width\0\2\2\0\6Height\0\1\2\0\6Length\0\1\7\0\11BlockData\0\0\0\2\0\1%b' \
    '\n\0\7Palette\3\0\5stone\0\0\0\0\3\0\6beacon\0\0\0\1\0\0' | gzip >"pair é.SCHEM"
karst new w.karst --terrain void
assert_equal "$(karst import w.karst "pair é.SCHEM" --at -1,5,-3 | tr -s ' ')" \
    "Imported 2 cells, 2 by 1 by 1, at -1,5,-3
1 foreign block keeps its name behind a stand-in:
 1 minecraft:beacon, as lamp"
assert_equal "$(lua w.karst 'print(world.get(-1, 5, -3), world.get(0, 5, -3))')" \
    $'stone\tminecraft:beacon'
assert_equal "$(lua w.karst 'print(world.undo(), world.get(0, 5, -3), world.undo())')" \
    $'true\tair\tfalse'
assert_equal "$(lua w.karst 'print(world.import(...).foreign[1].name)' "pair é.SCHEM")" \
    minecraft:beacon

karst convert "pair é.SCHEM" pair.vox >/dev/null
karst convert pair.vox pair.schem >/dev/null
assert_equal "$(karst info pair.schem --json)" \
    '{"format":"schem","version":2,"size_x":2,"size_y":1,"size_z":1,"cells":2,"kinds":2,'\
'"foreign":[{"name":"minecraft:beacon","stand_in":"lamp","cells":1}]}'

# karst convert gives the same bytes as import followed by export.
convert -size 40x36 gradient:gray20-white -depth 16 slope.png
assert_convert_matches_export() { # FILE BOX OPTIONS...
    karst new through.karst --terrain void
    karst import through.karst "$1" "${@:3}" >/dev/null
    for extension in stl glb vox schem png; do
        karst export through.karst "export.$extension" --box "$2"
        karst convert "$1" "convert.$extension" "${@:3}" >/dev/null
        cmp "export.$extension" "convert.$extension"
    done
    rm through.karst export.* convert.*
}
assert_convert_matches_export pair.vox 0,0,0:1,0,0
assert_convert_matches_export pair.vox 0,0,0:1,0,0 --layer ground
assert_convert_matches_export slope.png 0,0,0:39,44,35 --height 45

assert_fails 2 "must be square" karst convert slope.png heights.r16
karst convert slope.png heights.png --height 45 --size 20 --turn 1 --height-map
mv heights.png unnamed
karst convert pair.vox pair.litematic
mv pair.litematic pair.bin
assert_contains "$(karst info pair.bin --json)" '"format":"litematic","version":6,'
rm pair.bin
assert_contains "$(karst info unnamed --json)" '"format":"png","bit_depth":16,"size_x":18,'
rm unnamed
assert_contains "$(karst info pair.vox --size 6 --turn -1 --json)" '"size_x":3,"size_y":3,"size_z":6,'
assert_equal "$(lua w.karst 'print(select(2, world.load("pair.vox", {size = 4, turn = 1})).cells)')" 16
assert_fails 2 "--size '4x4' must be a whole number" karst import w.karst pair.vox --size 4x4
assert_fails 2 "only for a height map" karst import w.karst pair.vox --colour-map slope.png
assert_fails 1 "no region file" karst import w.karst . --box 0,0,0:9,9,9

echo 'export default 1' >types.mts
assert_fails 1 "types.mts: it is not a MagicaVoxel" karst import w.karst types.mts
assert_fails 1 "missing.vox: No such file" karst convert missing.vox out.stl
assert_fails 1 ".: Is a directory" karst import w.karst .
assert_fails 1 "pair.vox" karst convert pair.vox ./pair.vox
assert_fails 1 "outside the world" karst import w.karst slope.png --height 99 --at 0,2000,0
assert_fails 2 "must end in" karst convert pair.vox out.txt
assert_fails 2 "needs --height" karst import w.karst slope.png
assert_fails 2 "--height is for height maps" karst import w.karst pair.vox --height 9
assert_fails 2 "--height '0'" karst import w.karst slope.png --height 0
assert_fails 2 "convert needs OUT after IN" karst convert pair.vox
assert_files w.karst "pair é.SCHEM" pair.vox pair.schem slope.png types.mts

extract_examples formats.md sh
PATH=$(dirname "$KARST"):$PATH bash -euo pipefail 1.sh >printed
assert_contains "$(<printed)" '"cells":75'
