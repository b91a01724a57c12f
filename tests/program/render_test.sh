#!/usr/bin/env bash
# End-to-end tests of karst render.
# shellcheck source=tests/program/common.sh
source "$(dirname "$0")/common.sh"
allow_driver_leaks

get_pixel_colour() {
    convert "$1" -format "%[hex:p{$2}]" info:
}

karst new home.karst --terrain flat
lua home.karst 'world.fill(-1, 0, -6, 1, 0, -4, "#ff0000")'
cp home.karst "$SCRATCH/before.karst"
small=(--size 81x60 --view 32)
level=(--from "0,3,0" --to "0,3,-9" "${small[@]}")

# The background colour is exact, the image is upright, and a top-down view has north up.
karst render home.karst "level é.png" "${level[@]}" --sky 123456
assert_equal "$(identify -format %wx%h "level é.png")" 81x60
assert_equal "$(get_pixel_colour "level é.png" 40,0)" 123456
[[ $(get_pixel_colour "level é.png" 40,50) == [89A-F]?0000 ]] || fail "no red block ahead"
karst render home.karst down.PNG --from 0,11,0 --to 0,0,0 "${small[@]}" --sky 123456
[[ $(get_pixel_colour down.PNG 40,10) == [89A-F]?0000 ]] || fail "no red block to the north"
touch night.png
ln -s night.png link.png
karst render home.karst link.png "${level[@]}" --time 00:00
[[ $(get_pixel_colour night.png 40,28) == [0-3]?[0-3]?[0-4]? ]] || fail "the night is not dark"

assert_fails 2 "same point" karst render home.karst out.png --from 1,2,3 --to 1,2,3
assert_fails 2 "outside the world" karst render home.karst out.png --from 0,1e6,0 --to 0,0,0
assert_fails 2 "must end in .png" karst render home.karst out.jpg "${level[@]}"
assert_fails 1 "nowhere/out.png" karst render home.karst nowhere/out.png "${level[@]}"
assert_fails 1 "missing.karst" karst render missing.karst out.png "${level[@]}"
ln home.karst alias.png
assert_fails 2 "replace the world" karst render home.karst alias.png "${level[@]}"
assert_fails 1 "OpenGL 3.3" env MESA_GL_VERSION_OVERRIDE=2.1 LIBGL_ALWAYS_SOFTWARE=1 \
    "$KARST" render home.karst out.png "${level[@]}"

cmp home.karst "$SCRATCH/before.karst"
assert_files home.karst alias.png "level é.png" down.PNG link.png night.png
