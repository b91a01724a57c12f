# shellcheck shell=bash
# Sourced by the tests that drive the real window, on a private Xvfb with no window manager.
# shellcheck source=tests/program/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
allow_driver_leaks

# -ardelay prevents auto-repeat when a key release is delayed by load.
Xvfb -displayfd 3 -screen 0 1600x900x24 -nolisten tcp -noreset -ardelay 60000 \
    3>"$SCRATCH/display" 2>/dev/null &
wait_until test -s "$SCRATCH/display"
DISPLAY=:$(<"$SCRATCH/display")
SETTINGS=$HOME/.config/karst/settings.lua
SHOT=$SCRATCH/shot.png
export DISPLAY SETTINGS SDL_AUDIODRIVER=dummy

take_new_screenshot() {
    kill -0 "$game" || fail "the game has ended: $(<"$SCRATCH/errors")"
    mv "$HOME"/.local/share/karst/screenshots/*.png "$SHOT" 2>/dev/null
}

# Waits until the game has processed all pending input, and saves a screenshot in $SHOT.
sync_game() {
    xdotool key F2
    wait_until take_new_screenshot
}

# find_window TITLE
find_window() {
    kill -0 "$game" || fail "the game has ended: $(<"$SCRATCH/errors")"
    window=$(xdotool search --onlyvisible --name "$1")
}

# start_game TITLE ARGS...: with no workers, the first frames load the chunks around the player.
start_game() {
    "$KARST" "${@:2}" --view 16 --threads 0 2>"$SCRATCH/errors" &
    game=$!
    wait_until find_window "$1"
    sync_game
}

# stop_game SIGNAL
stop_game() {
    sync_game
    kill "-$1" "$game"
    wait "$game"
}

# move_mouse RIGHT DOWN: relative motion in counts, of which 604 are 90 degrees.
move_mouse() {
    xdotool mousemove_relative -- "$1" "$2"
}

# click_at X Y
click_at() {
    xdotool mousemove --window "$window" "$1" "$2" click 1
}

# write_settings TEXT
write_settings() {
    mkdir -p "$(dirname "$SETTINGS")"
    echo "$1" >"$SETTINGS"
}
