#!/usr/bin/env bash
# Furnishes a world from the palette in the real window, then reads and renders it.
# shellcheck source=tests/program/window.sh
source "$(dirname "${BASH_SOURCE[0]}")/window.sh"

# select_block SEARCH
select_block() {
    xdotool key i
    sync_game
    xdotool type "$1"
    xdotool key Return
    sync_game
}

karst new room.karst --terrain flat
start_game "room - Karst" play room.karst --size 320x180
xdotool key g
select_block sign
move_mouse 0 260
xdotool click 3
sync_game
xdotool type "Welcome"
xdotool key Return
xdotool type "homr"
xdotool key BackSpace e ctrl+Return
select_block bed
move_mouse 604 0
xdotool click 3
select_block "slab brick"
move_mouse 604 0
xdotool click 3
move_mouse 0 -60
xdotool click 3
stop_game TERM
assert_equal "$(<"$SCRATCH/errors")" ""
lua room.karst '
    assert(world.get(0, 0, -2) == "sign[facing=south]", world.get(0, 0, -2))
    assert(world.get_metadata(0, 0, -2).text == "Welcome\nhome")
    assert(world.get(3, 0, 0) == "bed[facing=east,part=head]", world.get(3, 0, 0))
    assert(world.get(0, 0, 2) == "brick_slab[half=both]", world.get(0, 0, 2))'

# render_sign FILE
render_sign() {
    karst render room.karst "$1" --from 0.5,0.7,0 --to 0.5,0.7,-2 --size 160x90 --view 16
}

render_sign written.png
lua room.karst 'world.set_metadata(0, 0, -2, { text = { "not a string" } })'
render_sign table.png
lua room.karst 'world.set_metadata(0, 0, -2, nil)'
render_sign blank.png
cmp table.png blank.png
! cmp -s written.png blank.png || fail "the text is not drawn"
