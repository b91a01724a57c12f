#!/usr/bin/env bash
# The shell and Lua listings, the sample pack and the sample recipe of release 0.1 give the results
# that it recorded. With --print, prints the transcript, for recording with a release.
# shellcheck source=tests/program/window.sh
source "$(dirname "$0")/../program/window.sh"
shopt -s inherit_errexit

release=$ROOT/tests/release/0.1
DOCS=$release/docs

# The listings' `karst`. It reduces a default-sized render, which takes seconds in software.
mkdir "$SCRATCH/bin"
cat >"$SCRATCH/bin/karst" <<'SH'
#!/usr/bin/env bash
[[ $1 != render || $* == *--size* ]] || set -- "$@" --size 160x90 --view 48
exec "$KARST" "$@"
SH
chmod +x "$SCRATCH/bin/karst"
PATH=$SCRATCH/bin:$PATH

# enter_page PAGE: starts a new directory that holds the page's sh and Lua listings.
enter_page() {
    echo "# $1"
    cd "$(mktemp -d -p "$SCRATCH")"
    extract_examples "$1" sh
    extract_examples "$1" lua
}

print_checksum() {
    lua "$1" 'print(world.checksum(-16, -4, -36, 35, 30, 15))'
}

# run_listing FILE OUTPUT...: prints its output, a JSON field to a line. Each OUTPUT must result.
run_listing() {
    bash -euo pipefail "$1" | tr -s ' ' | sed '/^{/ { s/^{\|}$//g; s/,/\n/g }' |
        sed -E '/^"(format_version|file_bytes|materials|instruction_set)":/d'
    for output in "${@:2}"; do
        [[ -s $output ]] || fail "$1 did not write $output"
    done
}

print_transcript() {
    enter_page scripting.md
    assert_script_listings_work

    enter_page cli.md
    run_listing 1.sh ball.{png,stl,glb,vox,schem} map.png
    print_checksum spare.karst

    enter_page formats.md
    run_listing 1.sh hut.{schem,vox} boulder.glb
    print_checksum site.karst

    enter_page README.md
    mkdir -p build/release
    ln -s "$SCRATCH/bin/karst" build/release/karst
    sed -i '/^\.\/dev build$/d' 2.sh
    run_listing 2.sh view.png arch.glb
    print_checksum home.karst

    enter_page terrain.md
    cp 1.lua hills.lua
    run_listing 1.sh hills.png
    cat 1.lua 2.lua >saplings.lua
    for recipe in hills.lua saplings.lua "$release/examples/terrain_hills.lua"; do
        karst new seeded.karst --terrain "$recipe" --seed 1
        print_checksum seeded.karst
        rm seeded.karst
    done

    enter_page packs.md
    mkdir my_pack
    mv 1.lua my_pack/pack.lua
    convert -size 16x16 xc:green my_pack/jade.png
    read -ra command <1.sh
    karst new home.karst --terrain flat
    start_game home "${command[@]:1}" --size 320x180
    stop_game TERM
    karst --pack "$release/examples/pack" run home.karst - <<'LUA'
for x, block in ipairs { "jade", "jade_stairs[half=top]", "bamboo[axis=z]", "paper_screen",
    "paper_lantern", "lacquer_fence", "cherry_leaves" } do
    world.set(x, 0, 0, block)
end
world.sculpt { at = {0, 4, -9}, radius = 3, material = "jade" }
world.sculpt { at = {9, 4, -9}, radius = 3, material = "raked_gravel" }
LUA
    print_checksum home.karst
}

if [[ ${1:-} == --print ]]; then
    print_transcript
    exit
fi

# A later version may print more lines, but none may be missing or changed.
print_transcript >"$SCRATCH/transcript"
sed -f "$ROOT/tests/release/changed_checksums.sed" "$release/commands.expected" >"$SCRATCH/expected"
assert_equal "$(diff --minimal --unchanged-line-format= --new-line-format= \
    "$SCRATCH/expected" "$SCRATCH/transcript" | sed 's/^/missing: /')" ""
