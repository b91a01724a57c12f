#!/usr/bin/env bash
# Plays in the real window with real key and mouse events, then reads the saved world.
# shellcheck source=tests/program/window.sh
source "$(dirname "${BASH_SOURCE[0]}")/window.sh"

assert_fails 1 display env -u DISPLAY "$KARST" play none.karst
echo "not a world" >bad.karst
assert_fails 1 bad.karst karst play bad.karst --size 320x180
assert_files bad.karst

# Succeeds if the red block in front of the player is on screen.
is_red_block_visible() {
    sync_game
    [[ $(convert "$SHOT" -format '%[fx:p{150,80}.r > 2 * p{150,80}.b]' info:) == 1 ]]
}

# start_test_world WORLD: creates and plays a world with a red block north and ground south.
start_test_world() {
    karst new "$1" --terrain flat
    lua "$1" 'world.set(0, 1, -2, "#ff0000")
              world.sculpt{mode = "add", shape = "box", at = {0, 2, 14}, radius = 6}'
    start_game "${1%.karst} - Karst" play "$1" --size 320x180
    wait_until is_red_block_visible
}

# Breaking, the carousel, placing, undoing and sculpting.
start_test_world home.karst
xdotool click 1
move_mouse 0 250
xdotool key e key e key q click 3
move_mouse 604 0
xdotool key 3 click 5 click 3
move_mouse -1208 0
xdotool click 3 key ctrl+z
move_mouse -604 -250
xdotool key Tab click 1 click 4
move_mouse 0 -200
xdotool click 3
stop_game INT
assert_equal "$(<"$SCRATCH/errors")" ""
lua home.karst '
    assert(world.get(0, 1, -2) == "air" and player.count("#ff0000") == 1, "breaking")
    assert(world.get(0, 0, -2) == "planks" and player.count("planks") == 255, "placing")
    assert(world.get(2, 0, 0) == "log" and player.selected() == "log", "the carousel")
    assert(world.get(-2, 0, 0) == "air" and player.count("log") == 63, "undoing")
    assert(not world.ground(0, 1, 8) and world.ground(0, 1, 13), "digging")
    assert(world.ground(0, 6, 7) == "rock", "adding")
    assert(world.undo() and not world.ground(0, 6, 7), "a stroke is one step")'

# The console, and the creative palette.
start_game "home - Karst" play home.karst --size 320x180
kill -STOP "$game" # so that T and the text arrive in one frame
xdotool key t
xdotool type 'n = (n or 0) + 1 world.set(n, 5, 0, "brick") player.teleport(3, 0, -4)'
kill -CONT "$game"
xdotool key Return Up Return Escape Tab Tab g i
sync_game
xdotool type 'lamp gr'
xdotool key Return
stop_game TERM
lua home.karst '
    assert(world.get(1, 5, 0) == "brick" and world.get(2, 5, 0) == "brick", "history")
    assert(player.count("brick") == 256, "a script is not counted")
    assert(player.position() == 3 and player.selected() == "lamp_green", player.selected())'

# On a French layout, controls follow scancodes and shortcuts follow key symbols.
setxkbmap fr
start_test_world maison.karst
xdotool click 1 key ctrl+z
physical_w=25 physical_2=11
xdotool key "$physical_2" keydown "$physical_w"
sync_game
sync_game
xdotool keyup "$physical_w"
stop_game TERM
lua maison.karst '
    local x, _, z = player.position()
    assert(x == 0.5 and z < 0.5, "forward")
    assert(player.selected() == "planks" and world.get(0, 1, -2) == "#ff0000")'
