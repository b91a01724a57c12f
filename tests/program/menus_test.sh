#!/usr/bin/env bash
# The first launch, the list of worlds, the settings and display scaling, in the real window.
# shellcheck source=tests/program/window.sh
source "$(dirname "${BASH_SOURCE[0]}")/window.sh"

worlds=$HOME/.local/share/karst/worlds

start_game "My world - Karst" --size 320x180 --terrain void
move_mouse 0 30 # which must not leave the cursor on a button
xdotool key Escape
sync_game
xdotool key Down Return Down Right Right # the field of view
xdotool key Escape shift+Tab shift+Tab Return   # to the list of worlds
sync_game
assert_contains "$(<"$SETTINGS")" "field_of_view = 72"

# These key codes type a name in the Russian layout.
setxkbmap ru
xdotool key Right Return ctrl+BackSpace
sync_game
xdotool key 55 56 43 Return
sync_game
setxkbmap us
xdotool key Down Return Tab ctrl+BackSpace 4 2 Down Down Right Return Down Down Right Return
wait_until find_window "New world - Karst"
stop_game TERM
assert_equal "$(LC_ALL=C ls "$worlds")" $'New world.karst\nмир.karst'
assert_contains "$(karst info "$worlds/New world.karst" --json | tr -d ' \t\n')" '"terrain":"flat"'
assert_contains "$(karst info "$worlds/New world.karst")" 42

# hash_row_label TOP: hashes the pixels of the key label in the controls row at y = TOP.
hash_row_label() {
    convert "$SHOT" -crop "54x10+150+$1" -format '%#' info:
}

# Labels follow the layout, where W becomes Z and S stays S. A key is rebound by pressing it.
start_game Karst --size 320x180
xdotool key shift+Tab shift+Tab Return shift+Tab shift+Tab Return
sync_game
forward=$(hash_row_label 27) back=$(hash_row_label 41)
setxkbmap fr
sync_game
[[ $(hash_row_label 27) != "$forward" ]] || fail "the label did not change"
assert_equal "$(hash_row_label 41)" "$back"
setxkbmap us
xdotool key Return k
stop_game TERM
assert_contains "$(<"$SETTINGS")" 'key_forward = "K"'

# An invalid settings file is reported with its line number, and is not rewritten.
write_settings $'invert = true\nvolume = loud'
start_game "void - Karst" play void.karst --terrain void --size 320x180
xdotool key Escape Down Return Down Right
stop_game TERM
assert_contains "$(<"$SCRATCH/errors")" "settings.lua:2: volume is a number from 0 to 100"
assert_equal "$(<"$SETTINGS")" $'invert = true\nvolume = loud'

# Full screen works with no window manager, and leaving it restores the window's geometry.
write_settings "-- mine"
start_game "void - Karst" play void.karst --size 320x180
windowed=$(xdotool getwindowgeometry "$window")
xdotool key F11
sync_game
assert_contains "$(xdotool getwindowgeometry "$window" | tr '\n' ' ')" "0,0 (screen: 0)   Geometry: 1600x900"
assert_equal "$(<"$SETTINGS")" $'-- mine\nfull_screen = true'
xdotool key F11
sync_game
assert_equal "$(xdotool getwindowgeometry "$window")" "$windowed"
sync_game
assert_equal "$(identify -format %wx%h "$SHOT")" 320x180
stop_game TERM

# At each scale, the last button is not clipped, and a click just inside its corner hits it.
for scale in 100 150 200; do
    write_settings "interface_scale = $scale"
    start_game "void - Karst" play void.karst --size "$((8 * scale))x$((9 * scale / 2))"
    xdotool key Escape shift+Tab
    sync_game
    read -r width height left top < <(convert "$SHOT" -fuzz 3% -fill black +opaque '#ffc24d' \
        -trim -format '%w %h %X %Y\n' info:)
    ((width > 360 * scale / 100 && width < 368 * scale / 100)) || fail "$width wide at $scale%"
    ((top + height < 9 * scale / 2)) || fail "cut off at $scale%"
    click_at $((left + width - 4)) $((top + height - 4))
    wait_until eval "! kill -0 $game 2>/dev/null"
    wait "$game"
done
