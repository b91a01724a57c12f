#!/usr/bin/env bash
# Which files export and map may overwrite, and STL validity according to admesh.
# shellcheck source=tests/program/common.sh
source "$(dirname "$0")/common.sh"

karst new w.karst --seed 7
box=(--box "-20,0,-20:20,30,20")

# ---- Random adjacent shapes, on ground and blocks, clipped by the box

lua w.karst 'local names = { "stone", "glass", "stone_slab", "stone_slab[half=top]", "fence",
        "stone_stairs[facing=east]", "stone_stairs[half=top]", "glass_pane", "door", "ladder",
        "torch", "torch[facing=west]", "poppy", "air", "air", "air" }
    math.randomseed(1)
    world.group(function()
        for _ = 1, 2500 do
            world.set(math.random(-22, -8), math.random(6, 20), math.random(-6, 6),
                names[math.random(#names)])
        end
    end)'
assert_needs_no_repair() {
    report=$(admesh "$1" | tr -s ' ')
    for defect in "Total disconnected facets" "Degenerate facets" "Edges fixed" "Facets removed" \
        "Facets added" "Facets reversed" "Backwards edges" "Normals fixed"; do
        assert_contains "$report" "$defect : 0"
    done
}
karst export w.karst mixed.stl "${box[@]}"
assert_needs_no_repair mixed.stl
karst export w.karst simple.stl "${box[@]}" --max-error 0.3 --millimetres 2.5
assert_needs_no_repair simple.stl
assert_contains "$report" "Max X = 102.5"
(($(stat -c %s simple.stl) < $(stat -c %s mixed.stl) / 2)) || fail "simple.stl is not simplified"
rm mixed.stl simple.stl

# ---- The world file is never overwritten, even through a link

before=$(cksum <w.karst)
ln -s w.karst soft.glb
ln w.karst hard.png
ln -s w.karst beside.mtl
mkdir deep_textures
ln -s ../w.karst deep_textures/stone.png
assert_fails 1 "soft.glb': it would replace the world" karst export w.karst soft.glb "${box[@]}"
assert_fails 1 "replace the world" karst export soft.glb ./soft.glb "${box[@]}"
assert_fails 1 "replace the world" karst map w.karst hard.png "${box[@]}"
assert_fails 1 "beside.mtl': it would" karst export w.karst beside.obj "${box[@]}"
assert_fails 1 "stone.png': it would" karst export w.karst deep.obj "${box[@]}"
assert_equal "$(cksum <w.karst)" "$before"
rm -r soft.glb hard.png beside.mtl deep_textures

ln -s w.karst-wal side.stl
assert_contains "$(lua w.karst 'world.set(0, 99, 0, "stone") world.save()
    print(pcall(world.export, 0, 0, 0, 1, 1, 1, "side.stl"))')" "it would replace the world"
rm side.stl
assert_files w.karst

# ---- A file that is replaced keeps its links and permissions, and survives a failure

echo old >real.GLB
chmod 640 real.GLB
ln -s real.GLB link.glb
mkdir directory.stl
assert_fails 1 "not an ordinary file" karst export w.karst directory.stl "${box[@]}"
run_with_file_size_limit() (
    ulimit -f 64
    trap '' XFSZ
    karst "$@"
)
for name in link.glb new.obj new.stl; do
    assert_fails 1 "$name': File too large" run_with_file_size_limit export w.karst $name "${box[@]}"
done
assert_fails 1 "File too large" run_with_file_size_limit map w.karst new.png --box 0,0,0:299,99,299
assert_fails 2 "must end in .png" karst map w.karst map.stl "${box[@]}"
assert_equal "$(<real.GLB)" old
assert_files w.karst real.GLB link.glb directory.stl

karst export w.karst link.glb "${box[@]}"
assert_equal "$(head -c 4 real.GLB) $(stat -c %a real.GLB) $(readlink link.glb)" "glTF 640 real.GLB"

# ---- The same bytes from a script, with any threads and instruction set

KARST_SIMD=off karst run --threads 0 w.karst - <<<'world.export(20, 30, 20, -20, 0, -20, "lua.glb")'
cmp real.GLB lua.glb
rm -r real.GLB link.glb lua.glb directory.stl

# ---- An interrupted export leaves no partial file

has_partial_file() { compgen -G '*.part' >/dev/null; }
"$KARST" export w.karst big.obj --box 0,-16,0:4095,15,4095 2>"$SCRATCH/errors" &
wait_until has_partial_file
kill -TERM $!
wait $! && fail "an interrupted export succeeded"
assert_contains "$(<"$SCRATCH/errors")" "big.obj: interrupted"
assert_files w.karst
