#!/usr/bin/env bash
# SIGINT and SIGTERM end a long call, and keep the edits before it. Each call here would otherwise
# run for hours, or leave the result that the test rules out.
# shellcheck source=tests/program/window.sh
source "$(dirname "$0")/window.sh"

karst new w.karst --terrain flat
edit_count=0

has_exited() {
    ! kill -0 "$1" 2>/dev/null
}

# assert_interrupted SIGNAL PID WORDS
assert_interrupted() {
    local status=0
    kill "-$1" "$2"
    wait_until has_exited "$2"
    wait "$2" || status=$?
    assert_equal $status 1
    assert_contains "$(<errors)" "$3"
}

get_cpu_ticks() {
    awk '{ print $14 + $15 }' "/proc/$1/stat"
}

has_used_cpu_ticks() {
    (($(get_cpu_ticks "$1") >= $2))
}

# wait_until_busy PID: waits for 10 more CPU ticks, by when PID is inside its long call.
wait_until_busy() {
    wait_until has_used_cpu_ticks "$1" $(($(get_cpu_ticks "$1") + 10))
}

# start_script CODE: sets a new cell to brick, and then runs the code in the background.
start_script() {
    edit_count=$((edit_count + 1))
    rm -f ready
    echo "world.set($edit_count, 0, 0, 'brick') io.open('ready', 'w'):close() $1" >script.lua
    "$KARST" run w.karst script.lua 2>errors <&4 &
    wait_until test -e ready
}

assert_edits_saved() {
    lua w.karst "for x = 1, $edit_count do assert(world.get(x, 0, 0) == 'brick', x) end"
}

mkfifo silent_input
exec 4<>silent_input

long_calls=(
    'world.checksum(0, -64, 0, 32767, 63, 32767)'
    '("a"):rep(300):find(("a*"):rep(20) .. "b")'
    'table.move({}, 1, math.maxinteger - 1, 2)'
    'table.concat(setmetatable({}, { __index = rawlen }), "", 1, math.maxinteger)'
    'coroutine.wrap(string.gsub)(("a"):rep(300), (".-"):rep(20) .. "b", "")'
)
for signal in INT TERM; do
    for call in "${long_calls[@]}"; do
        start_script "pcall(function() $call end)"
        wait_until_busy $!
        assert_interrupted $signal $! "script.lua: interrupted"
    done
done

is_sleeping() {
    [[ $(awk '{ print $3 }' "/proc/$1/stat") == S ]]
}

start_script 'coroutine.wrap(function() while true do io.read() end end)()'
wait_until is_sleeping $!
assert_interrupted TERM $! "script.lua: interrupted"
assert_edits_saved

# ---- Commands

mkdir endless
echo 'while true do end' >endless/pack.lua
"$KARST" new never.karst --pack endless 2>errors &
wait_until_busy $!
assert_interrupted TERM $! "cancelled"
test ! -e never.karst

mkdir images
has_partial_image() {
    compgen -G 'images/*.part' >/dev/null
}

# A software renderer's framebuffer is several times larger than all else that it allocates.
has_drawing_begun() {
    (($(awk '/^VmRSS/ { print $2 }' "/proc/$!/status") > 400000)) || has_partial_image
}

for condition in has_drawing_begun has_partial_image; do
    "$KARST" render w.karst images/a.png --from 0,9,0 --to 9,0,9 --view 16 \
        --size 6000x6000 2>errors &
    wait_until $condition
    assert_interrupted INT $! "karst: "
    assert_equal "$(ls images)" ""
done
assert_edits_saved

# ---- The game saves on SIGTERM during a long call in its console

start_game "w - Karst" play w.karst --size 320x180
xdotool key t
sync_game
edit_count=$((edit_count + 1))
rm ready
xdotool type "world.set($edit_count, 0, 0, 'brick') player.teleport(3, 0, -4)"
xdotool type " io.open('ready', 'w'):close() ${long_calls[0]}"
xdotool key Return
wait_until test -e ready
wait_until_busy "$game"
kill -TERM "$game"
wait "$game"
assert_edits_saved
lua w.karst 'assert(player.position() == 3)'
