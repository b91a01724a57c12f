#!/usr/bin/env bash
# Mods under karst new, run and serve.
# shellcheck source=tests/program/common.sh
source "$(dirname "$0")/common.sh"

mkdir clock
echo 'pack.block { name = "dial", like = "stone" }' >clock/pack.lua
echo 'game.set_interval(1, function() world.set(0, game.get_time(), 0, "dial") print "tock" end)' >clock/mod.lua

# A script runs only the mods that it is given, and the world keeps their blocks.
karst new home.karst --terrain flat --mod clock/
assert_equal "$(lua home.karst 'world.step(2) world.set(5, 0, 0, "dial") print(world.get(0, 2, 0))')" air
assert_equal "$(karst run --mod clock --mod sandbox home.karst - <<<'world.step(2) print(world.get(0, 2, 0))')" \
    $'tock\ntock\ndial'

# A script's changes of one block are its player's.
mkdir guard
cat >guard/mod.lua <<'LUA'
game.add_listener("block_place", function() return false end, { block = "glass" })
game.add_listener("block_broken", function(event) world.set(0, 9, 0, event.block) end)
LUA
cat >guarded.lua <<'LUA'
world.set(0, 8, 0, "brick")
world.remove_block(0, 8, 0)
print(select(2, pcall(world.set, 1, 8, 0, "glass")), world.get(1, 8, 0), world.get(0, 9, 0))
LUA
guarded_output=$'a mod does not allow that\tair\tbrick'
karst new guarded.karst --terrain flat
assert_equal "$(karst run --mod guard guarded.karst guarded.lua)" "$guarded_output"

mkdir faulty
printf '\ngame.set_timeout(1, function() error "broken" end)' >faulty/mod.lua
echo 'world.step(2) world.set(9, 9, 9, "stone")' >step.lua
assert_fails 1 "mod 'faulty' is disabled: faulty/mod.lua:2: broken" karst run --mod faulty home.karst step.lua
assert_fails 1 "mod 'faulty' is disabled" karst run home.karst step.lua --mod faulty
assert_equal "$(lua home.karst 'print(world.get(9, 9, 9))')" stone
assert_fails 1 "absent: no such directory" karst new other.karst --mod absent
assert_fails 2 "sandbox, survival or none" karst new other.karst --game chess
assert_fails 2 "no mod 'absent'" karst serve home.karst --listen 127.0.0.1:0 --remove-mod absent
test ! -e other.karst

# start_server [OPTION...]: sets `server` and `url`.
start_server() {
    : >invites
    "$KARST" serve home.karst --listen 127.0.0.1:0 "$@" >invites 2>log &
    server=$!
    wait_until grep -q '^admin' invites
    url=$(awk '/^admin/ { print $2 }' invites)
}

stop_server() {
    kill "$server"
    wait "$server"
}

# A recorded name resolves only to an installed mod.
start_server
assert_contains "$(<log)" "mod 'clock' cannot run, and its blocks and data are kept"
stop_server
mv clock "$HOME/.local/share/karst/mods/"
code=$HOME/.local/share/karst/mods/clock/mod.lua
echo 'game.add_listener("player_join", function(event) print(event.player:get_role()) end)
game.add_listener("edit", function(event) return event.from[1] < 64 end)' >"$code"
start_server
assert_contains "$(karst admin "$url" status --name Ann --json)" '{"name":"clock","running":true,'
assert_contains "$(<log)" "[clock] admin"
assert_fails 1 "a mod does not allow that" karst run --name Ann "$url" - <<<'world.set(70, 0, 0, "stone")'

echo 'error "typo"' >"$code"
wait_until grep -q "error: mod 'clock' is disabled: .*/mod.lua:1: typo" log
echo 'world.set(70, 1, 0, "dial")' >"$code"
wait_until grep -q "mod 'clock' is reloaded" log
assert_equal "$(karst run --name Ann "$url" - <<<'print(world.get(70, 0, 0), world.get(70, 1, 0))')" $'air\tdial'
stop_server

start_server --remove-mod clock --mod guard
assert_equal "$(karst run --name Ann "$url" guarded.lua)" "$guarded_output"
[[ $(karst admin "$url" status --name Ann) != *clock* ]] || fail "the removed mod still runs"
stop_server
