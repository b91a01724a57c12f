#!/usr/bin/env bash
# Tests how `karst run` reads a script, reports its errors, and saves on every kind of exit.
# shellcheck source=tests/program/common.sh
source "$(dirname "$0")/common.sh"

karst new w.karst --terrain flat

assert_block() {
    assert_equal "$(lua w.karst "print(world.get($1))")" "$2"
}

# ---- Reading the script

mkdir "my tools"
echo 'return "beside it"' >"my tools/helper.lua"
printf '\xef\xbb\xbfprint(arg[0], #arg, ...)\r\nprint((require "helper"))\r\n' >"my tools/é.lua"
assert_equal "$(karst run --threads 0 w.karst "my tools/é.lua" --help "a b" -1)" \
    $'my tools/é.lua\t3\t--help\ta b\t-1\nbeside it'
assert_equal "$(lua w.karst $'#!/usr/bin/env lua\nio.write(arg[1] + 1)' 41)" 42
echo 'print(io.read("n") * 2)' >double.lua
assert_equal "$(karst run w.karst double.lua <<<21)" 42
assert_fails 1 "missing.lua" karst run w.karst missing.lua
assert_fails 1 "my tools" karst run w.karst "my tools"
printf '\033Lua' >"$SCRATCH/compiled.luac"
assert_fails 1 "compiled.luac: attempt to load a binary" karst run w.karst "$SCRATCH/compiled.luac"

# ---- Errors name the file and line, and earlier edits are kept

printf 'world.set(0, 0, 0, "brick")\r\n\r\nworld.set(1, 0, 0, "bricc")\r\n' >typo.lua
assert_fails 1 "typo.lua:3: " karst run w.karst typo.lua
assert_block 0,0,0 brick
assert_fails 1 "stdin:2: " lua w.karst $'x = 1\nx = = 2'
assert_fails 1 "stdin:2: two lines" lua w.karst $'\nerror("two\\nlines", 0)'
assert_fails 1 "stdin:1: table" lua w.karst 'error({})'
assert_fails 1 "stack overflow" lua w.karst 'local function f() return 1 + f() end f()'

# ---- os.exit

get_exit_status() {
    local status=0
    lua w.karst "$1" || status=$?
    echo $status
}
assert_equal "$(get_exit_status 'world.set(2, 0, 0, "sand") io.write("x") os.exit(7)')" x7
assert_block 2,0,0 sand
assert_equal "$(get_exit_status 'os.exit(false)')" 1
assert_equal "$(get_exit_status 'pcall(os.exit) print("went on")')" 0
assert_equal "$(get_exit_status 'coroutine.resume(coroutine.create(os.exit), 3) print("on")')" 3

# ---- Signals

# start_script CODE: runs CODE in the background, and waits until it calls ready().
start_script() {
    rm -f ready
    "$KARST" run w.karst - <<<"function ready() io.open('ready', 'w'):close() end $1" 2>errors &
    script_pid=$!
    wait_until test -e ready
}

# stop_script SIGNAL STATUS
stop_script() {
    local status=0
    kill "-$1" $script_pid
    wait $script_pid 2>/dev/null || status=$?
    assert_equal $status "$2"
}

start_script 'world.set(3, 0, 0, "log") ready() while true do end'
assert_fails 1 "w.karst" lua w.karst 'world.set(3, 0, 0, "dirt")'
assert_contains "$(karst info w.karst)" flat
stop_script INT 1
assert_contains "$(<errors)" "interrupted"
assert_block 3,0,0 log

start_script 'world.set(4, 0, 0, "glass")
    local function spin() ready() while true do end end
    while true do pcall(coroutine.wrap(function() while true do pcall(spin) end end)) end'
stop_script TERM 1
assert_block 4,0,0 glass

# Closing any descriptor of the world's file releases the process's POSIX locks, including SQLite's.
start_script 'io.open("w.karst"):close() world.set(6, 0, 0, "log") world.save() ready() while true do end'
karst info w.karst >/dev/null
test -e w.karst-wal
stop_script INT 1
assert_block 6,0,0 log

lua w.karst 'world.set(5, 0, 0, "planks") while true do print("y") end' 2>errors | head -1 >/dev/null || true
assert_contains "$(<errors)" "its output was closed"
assert_block 5,0,0 planks
assert_files w.karst "my tools" double.lua typo.lua errors ready

# ---- A full disk

karst new full.karst --terrain flat
run_with_file_size_limit() (
    ulimit -f $(($(stat -c %s full.karst) / 1024 + 40))
    lua full.karst "$1"
)
random_edits='for x = 1, 60000 do
    world.set(math.random(99), math.random(99), math.random(99), ("#%06x"):format(x % 999))
end'
lua full.karst 'world.set(0, 0, 0, "brick")'
assert_fails 1 "cannot save full.karst" run_with_file_size_limit "$random_edits"
assert_fails 1 "stdin:" run_with_file_size_limit "$random_edits world.save()"
assert_equal "$(run_with_file_size_limit "$random_edits world.save()" 2>&1 | grep -o "cannot save")" "cannot save"
assert_equal "$(lua full.karst 'print(world.get(0, 0, 0))')" brick

# ---- SIGKILL loses no saved edit, and never leaves a partial edit

start_script 'world.set(6, 0, 0, "stone") world.save() ready() while true do end'
stop_script KILL 137
assert_block 6,0,0 stone

start_script 'for x = 1, 1000 do world.set(x, 9, 0, "brick") end ready() while true do end'
assert_all_bricks() {
    lua "$1" 'for x = 1, 1000 do assert(world.get(x, 9, 0) == "brick") end'
}
# Edits are saved automatically, even while the script makes no further call.
is_last_edit_saved() {
    karst export w.karst last.stl --box 1000,9,0:1000,9,0 2>/dev/null && (($(stat -c %s last.stl) > 84))
}
wait_until is_last_edit_saved
stop_script KILL 137
assert_all_bricks w.karst

start_script 'for iteration = 1, math.huge do
    world.fill(-40, 20, -40, 40, 70, 40, iteration %2 == 0 and "sand" or "dirt")
    if iteration %5 == 0 then world.save() ready() end
end'
stop_script KILL 137
lua w.karst 'local first = world.get(-40, 20, -40)
    assert(first ~= "air")
    for x = -40, 40, 20 do for y = 20, 70, 25 do for z = -40, 40, 20 do
        assert(world.get(x, y, z) == first)
    end end end'
