#!/usr/bin/env bash
# --mesher and its setting: identical CPU and GPU results, and an error without compute shaders.
# shellcheck source=tests/program/window.sh
source "$(dirname "${BASH_SOURCE[0]}")/window.sh"

karst new cpu.karst --terrain flat
cp cpu.karst gpu.karst
for mesher in cpu gpu; do
    karst run --mesher $mesher $mesher.karst - >$mesher.txt <<'LUA'
world.sculpt{mode = "add", shape = "box", at = {0, 2, -14}, radius = 6}
world.sculpt{mode = "smooth", at = {4, 8, -9}, to = {-4, 8, -9}, radius = 3}
print(world.ground(0, 1, -9), world.checksum(-16, -8, -24, 16, 16, 0))
LUA
    karst export $mesher.karst $mesher.stl --box -4,-2,-24:16,16,0 --mesher $mesher
done
assert_contains "$(<gpu.txt)" rock
cmp cpu.txt gpu.txt
cmp cpu.stl gpu.stl

run_with_opengl_33() {
    MESA_GL_VERSION_OVERRIDE=3.3 MESA_GLSL_VERSION_OVERRIDE=330 "$KARST" "$@" </dev/null
}
for call in "run gpu.karst -" "export gpu.karst no.stl --box 0,0,0:1,1,1" "bench --size 64x64" \
    "render gpu.karst no.png --from 0,0,0 --to 0,0,1 --size 64x64" "play gpu.karst --size 64x64"; do
    # shellcheck disable=SC2086 # the call is several words
    assert_fails 1 "need OpenGL 4.3" run_with_opengl_33 --mesher gpu $call
done
write_settings 'mesher = "gpu"'
assert_fails 1 "need OpenGL 4.3" run_with_opengl_33 play gpu.karst --size 64x64

# Digs into the wall of rock in front of the player, in the real window.
is_rock_visible() {
    sync_game
    [[ $(convert "$SHOT" -format '%[fx:p{150,70}.b < 1.2 * p{150,70}.r]' info:) == 1 ]]
}
start_game "gpu - Karst" play gpu.karst --size 320x180
wait_until is_rock_visible
xdotool key Tab click 1
stop_game TERM
assert_equal "$(<"$SCRATCH/errors")" ""
lua gpu.karst '
    assert(not world.ground(0, 1, -9), "digging")
    assert(world.undo() and world.ground(0, 1, -9), "a stroke is one step")'
