#!/usr/bin/env bash
# The Lua API. The scripts in lua/ assert their own results; this file checks persistence.
# shellcheck source=tests/program/common.sh
source "$(dirname "$0")/common.sh"

# run_script NAME [ARGS]: runs lua/NAME.lua on the world of that name.
run_script() {
    karst run "$1.karst" "$ROOT/tests/program/lua/$1.lua" "${@:2}"
}

# run_in_new_world TERRAIN NAME
run_in_new_world() {
    karst new "$2.karst" --terrain "$1" --seed 1
    run_script "$2"
}

run_in_new_world flat regions
run_in_new_world flat cells
run_in_new_world flat metadata
run_in_new_world flat history
run_in_new_world flat numbers
run_in_new_world flat library
run_in_new_world void sculpt
run_in_new_world flat landscaping
run_in_new_world void building

karst new colours.karst --terrain void
run_script colours 1
run_script colours 2
karst check colours.karst

run_in_new_world flat physics
lua physics.karst 'player.teleport(-7.25, 30, 1e9)'
assert_equal "$(lua physics.karst 'print(player.position())')" $'-7.25\t30.0\t1000000000.0'

run_in_new_world void light
run_script light reopened

karst new blocks.karst --terrain flat --seed 1 --pack "$ROOT/tests/support/shapes_pack"
run_script blocks

karst new furniture.karst --terrain flat --seed 1
run_script furniture

run_in_new_world flat entities
run_script entities reopened

run_in_new_world flat clips
run_in_new_world flat water

run_in_new_world smooth undo >sums
run_script undo "$(head -1 sums)" "$(tail -1 sums)"

lua water.karst 'world.time(18.5) world.set(200, 0, 200, "water")'
assert_equal "$(lua water.karst 'world.step(9) print(world.time(), world.get(203, 0, 200))')" \
    $'18.5\twater'

# A script's result is independent of thread count, instruction set and reopening.
build='world.sculpt{ mode = "remove", at = {0, 60, 0}, to = {20, -20, 9}, radius = 6.3 }
    world.sculpt{ mode = "smooth", at = {20, -20, 9}, radius = 9 }
    world.fill(18, -20, 8, 20, -19, 9, "#ff8800") world.set(19, -18, 8, "torch")'
sum='print(world.checksum(-20, -40, -20, 40, 70, 30))'
karst new one.karst --seed 7
karst new other.karst --seed 7
expected=$(karst run --threads 3 one.karst - <<<"$sum $build $sum" | tail -1)
assert_equal "$(KARST_SIMD=off karst run --threads 0 other.karst - <<<"$build $sum")" "$expected"
assert_equal "$(lua one.karst "$sum")" "$expected"
