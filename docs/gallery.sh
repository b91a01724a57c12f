#!/usr/bin/env bash
# Redraws the pictures of docs/gallery.md and docs/built-in-blocks.md with `karst render`.
# Needs ImageMagick.
# usage: docs/gallery.sh [DIRECTORY]
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
pictures=${1:-$root/docs/pictures}
if [[ ! ${KARST:-} ]]; then
    "$root/dev" build
    KARST=$root/build/release/karst
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$pictures"

# draw NAME WIDTH WORLD OPTIONS...
# A WORLD that `build` has not made is the terrain of that name.
# Drawing at twice the size gives four samples a pixel, as the game's antialiasing does.
draw() {
    local name=$1 width=$2 world=$scratch/$3.karst
    [[ -e $world ]] || "$KARST" new "$world" --seed 7 --terrain "$3"
    "$KARST" render "$world" "$scratch/large.png" --size "$((width * 2))x$((width * 9 / 8))" "${@:4}"
    convert "$scratch/large.png" -scale 50% -strip -quality 88 "$pictures/$name"
    echo "$pictures/$name"
}

# build NAME SCRIPT: a flat world, which `draw` then finds by that name.
build() {
    "$KARST" new "$scratch/$1.karst" --terrain flat
    "$KARST" run "$scratch/$1.karst" "$root/$2"
}

build cottage docs/cottage.lua
draw interior.jpg 1120 cottage --from -1.4,2.8,2.4 --to -2.6,2.1,-2 --view 64
draw cottage.jpg 800 cottage --from 10,5,18 --to 0,3.5,4 --time 15:00 --view 128 --shadows on
draw dining.jpg 800 cottage --from 0.6,2.9,2.8 --to 4,2,-1.2 --time 22:00 --view 64
build catalogue tools/show_blocks.lua
draw catalogue.jpg 1280 catalogue --from -0.5,19.5,13.5 --to -0.5,10.5,-3 --view 128

draw landscape.jpg 1120 mixed --from 22,36,-14 --to -40,24,80 --time 10:00 --detail 256 --shadows on
draw horizon.jpg 1120 mixed --from 3460,135,-1318 --to 3360,115,-1418 --time 9:30
draw dusk.jpg 800 mixed --from 60,24,5 --to -30,18,40 --time 17:30 --shadows on
draw night.jpg 800 mixed --from -95,22,-150 --to -20,30,-165 --time 20:15 --shadows on
draw blocks.jpg 800 blocks --from 22,36,-14 --to -40,24,80 --time 10:30 --shadows on
draw caves.jpg 800 caves --from -11.5,-81,-2.5 --to -11.5,-81,-20 --view 128
draw underwater.jpg 800 mixed --from 50,-6,-308 --to 64,-9,-312 --view 128
