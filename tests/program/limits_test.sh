#!/usr/bin/env bash
# Tests the limits of docs/limits.md, under ulimits on address space and CPU time.
# shellcheck source=tests/program/common.sh
source "$(dirname "$0")/common.sh"

convert -size 4112x16 xc:red wide.png
convert -size 1200x1200 gradient: -depth 16 slope.png
ulimit -v $((320 * 1024)) -t 20

# ---- An ordinary workload fits in the ulimits

karst new w.karst --seed 1
sum='print(world.checksum(-64, -64, -64, 63, 63, 63))'
original=$(lua w.karst "$sum")
assert_equal "$(karst run --threads 3 w.karst - <<<"world.fill(-50, -50, -50, 49, 49, 49, 'brick')
    world.sculpt{ mode = 'remove', at = {0, 0, 0}, radius = 40 } world.undo() world.undo() $sum")" \
    "$original"

# ---- Calls

# assert_lua_fails SUBSTRING CODE
assert_lua_fails() {
    assert_fails 1 "$1" lua w.karst "$2"
}

assert_lua_fails "at most 65536 chunks" 'world.fill(-1e9, -2048, -1e9, 1e9, 2047, 1e9, "stone")'
assert_lua_fails "at most 65536 chunks" 'world.sculpt{ at = {0, 0, 0}, to = {2900, 0, 2890}, radius = 512 }'
assert_lua_fails "at most 512" 'world.sculpt{ at = {0, 0, 0}, radius = 513 }'
assert_lua_fails "at most 4096" 'world.sculpt{ at = {0, 0, 0}, to = {4097, 0, 0}, radius = 1 }'
assert_lua_fails "too large" 'world.copy(0, -2048, 0, 9999, 2047, 9999)'
assert_lua_fails "at most 4194304 chunks" 'world.checksum(0, 0, 0, 1e9, 0, 1e9)'
assert_lua_fails "65536" 'world.raycast{ from = {0, 900, 0}, dir = {1, 0, 0}, reach = 65537 }'
assert_lua_fails "1000000 seconds" 'world.step(1000001)'
assert_lua_fails "variants of opaque block" 'for rgb = 0, 0xffff do player.count(("#%06x"):format(rgb)) end'
assert_lua_fails "out of memory" 'local all = {} for n = 1, 1e9 do all[n] = ("x"):rep(1e7) end'

# ---- Edits that greatly exceed the available memory

# assert_undoable WORLD BOX CODE: CODE is one undo step, which later processes undo and redo.
assert_undoable() {
    local print_sum="print(world.checksum($2))" before after
    before=$(lua "$1" "$print_sum")
    lua "$1" "$3" || (($? == 137))
    after=$(lua "$1" "$print_sum")
    [[ $after != "$before" ]] || fail "'$3' changed nothing"
    assert_equal "$(lua "$1" "assert(world.undo()) $print_sum")" "$before"
    assert_equal "$(lua "$1" "assert(world.redo()) $print_sum")" "$after"
}

karst new large.karst --terrain flat
lua large.karst 'world.set(0, 900, 0, "glass")'
# shellcheck disable=SC2016 # the shell that os.execute starts expands $PPID
assert_undoable large.karst '-64, 0, -64, 63, 31, 63' '
    world.group(function()
        for x = -75, 74 do for z = -75, 74 do world.set(32 * x + 5, 3, 32 * z + 5, "brick") end end
        world.save()
        os.execute("kill -KILL $PPID")
    end)' 2>/dev/null
assert_undoable large.karst '-64, -64, -64, 63, 63, 63' 'world.clear(-900, -80, -900, 900, 20, 900)'
assert_undoable large.karst '0, 0, 0, 63, 255, 63' 'world.import("slope.png", { height = 256 })'
assert_equal "$(lua large.karst 'for _ = 1, 3 do assert(world.undo()) end
    print(world.get(0, 900, 0), world.get(5, 3, 5))')" $'glass\tair'
assert_contains "$(karst check large.karst)" "no damage"
rm large.karst slope.png

# ---- Recipes and packs

# assert_recipe_fails SUBSTRING CODE
assert_recipe_fails() {
    echo "$2" >recipe.lua
    assert_fails 1 "$1" karst new never.karst --terrain recipe.lua
}

assert_recipe_fails "256 operations in a chain" 'local ground = terrain.y
    for step = 1, 300 do ground = (ground + step):abs() end
    terrain.world { ground = ground }'
assert_recipe_fails "4096 nodes" 'local function sum(low, high)
        local middle = (low + high) // 2
        return low == high and (terrain.y + low):abs() or sum(low, middle) + sum(middle + 1, high)
    end
    terrain.world { ground = sum(1, 2000) }'
assert_recipe_fails "memory limit" 'local all = {} for index = 1, 1e9 do all[index] = ("x"):rep(9e5) end'
assert_recipe_fails "overflow" "return $(printf '{%.0s' {1..1000})"
truncate -s 17M recipe.lua
assert_fails 1 "limit of 16 MiB" karst new never.karst --terrain recipe.lua

mkdir pack
mv wide.png pack
truncate -s 1G pack/huge.png pack/huge.wav

# assert_pack_fails SUBSTRING CODE
assert_pack_fails() {
    echo "$2" >pack/pack.lua
    assert_fails 1 "$1" karst new never.karst --pack pack
}

assert_pack_fails "limit of 4096 a side" 'pack.sheet { file = "wide.png", size = 16, names = { "a" } }'
assert_pack_fails "limit of 64 MiB" 'pack.tile { name = "a", file = "huge.png" }'
assert_pack_fails "limit of 4 MiB" 'pack.sound { name = "a", file = "huge.wav" }'
assert_pack_fails "4096 blocks" 'for n = 1, 1e9 do pack.block { name = "b" .. n, like = "stone" } end'
assert_pack_fails "256 materials" 'for n = 1, 1e9 do
    pack.material { name = "m" .. n, like = "rock" } end'

# ---- Models whose declared size greatly exceeds their data

# assert_model_fails SUBSTRING BYTES [FILTER]
assert_model_fails() {
    printf %b "$2" | "${3:-cat}" >model
    assert_fails 1 "$1" karst import w.karst model --at 0,0,0 --height 9
}

assert_model_fails "limit of 536870912" 'MTSM\0\x04\xff\xff\xff\xff\xff\xff'
assert_model_fails "limit of 536870912" \
    '\n\0\0\x02\0\x05Width\x7f\xff\x02\0\x06Height\x7f\xff\x02\0\x06Length\x7f\xff\n\0\x07Palette\0\0' gzip
assert_model_fails "limit of 768 MiB" '\n\0\0\x07\0\x09BlockData\x7f\xff\xff\xff' gzip
assert_model_fails "limit of 512" "$(printf '\\n\\0\\0%.0s' {1..600})" gzip
assert_model_fails "limit of 70000000" \
    '\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x23\x28\0\0\x23\x28\x08\0\0\0\0\x48\xbe\x2d\x66'

# Each group references the next one twice, which expands to 2^40 nodes.
scene='VOX \x96\0\0\0MAIN\0\0\0\0\0\0\0\0'
for group in {0..40}; do
    printf -v group_id '\\x%02x\\0\\0\\0' "$group"
    printf -v child_id '\\x%02x\\0\\0\\0' $((group + 1))
    scene+='nGRP\x14\0\0\0\0\0\0\0'$group_id'\0\0\0\0\x0'$((group < 40 ? 2 : 0))'\0\0\0'$child_id$child_id
done
assert_model_fails "limit of 4194304 nodes" "$scene"
truncate -s 1G model
assert_fails 1 "limit of 768 MiB" karst convert model never.glb

# ---- Commands

assert_fails 1 "8192 along a side" karst export w.karst never.stl --box 0,0,0:99999,0,99999
assert_fails 2 "16384" karst render w.karst never.png --from 0,0,0 --to 1,0,0 --size 16385x1

assert_files w.karst recipe.lua pack model
