#!/usr/bin/env bash
# End-to-end tests of packs through --pack.
# shellcheck source=tests/program/common.sh
source "$(dirname "$0")/common.sh"

# write_pack NAME...: a pack with a block and a material of each name, in that order.
write_pack() {
    mkdir -p "my päck"
    local name
    for name; do
        echo "pack.block { name = '$name', like = 'stone_stairs' }"
        echo "pack.material { name = '$name', like = 'rock' }"
    done >"my päck/pack.lua"
}

test_pack_is_stored_in_world() {
    cp -r "$ROOT/examples/pack" garden
    karst new garden.karst --terrain void --pack garden
    rm -r garden
    lua garden.karst '
        world.set(0, 0, 0, "bamboo[axis=x]")
        world.set(5, 0, 0, "paper_lantern")
        world.set(40, 0, 0, "cherry_leaves")
        world.sculpt { mode = "add", at = { 0, -20, 0 }, radius = 3, material = "raked_gravel" }'
    assert_equal "$(lua garden.karst '
        print(world.get(0, 0, 0), world.ground(0, -20, 0))
        print(select(2, world.light(6, 0, 0)))
        print(select(2, world.light(41, 0, 0)))' | xargs)" \
        "bamboo[axis=x] raked_gravel 14 8 5 5 2 3"
}

test_block_names_survive_pack_changes() {
    local survey='for x = 1, 3 do print(world.get(x, 0, 0), world.ground(x * 10, 20, 0)) end'
    local built="jade[facing=east] jade onyx[facing=east] onyx opal[facing=east] opal"
    karst new home.karst --terrain flat
    write_pack jade onyx opal
    karst run --pack "my päck" home.karst - <<<'
        for x, name in ipairs { "jade", "onyx", "opal" } do
            world.set(x, 0, 0, name .. "[facing=east]")
            world.sculpt { mode = "add", at = { x * 10, 20, 0 }, radius = 3, material = name }
        end'
    for names in "opal ruby jade" "" "onyx opal jade"; do
        # shellcheck disable=SC2086 # one name a word
        write_pack $names
        karst run --pack "my päck" home.karst - <<<'world.set(9, 0, 0, "brick") world.save()
                                                    world.set(9, 0, 0, "air")'
        assert_equal "$(lua home.karst "$survey" | xargs)" "$built"
    done
}

test_redefined_block_updates_light() {
    karst new roof.karst --terrain flat
    lua roof.karst 'world.fill(-20, 70, -20, 20, 70, 20, "wool")'
    assert_equal "$(lua roof.karst 'print(world.light(0, 69, 0))' | xargs)" "0 0 0 0"
    write_pack
    echo 'pack.block { name = "wool", like = "glass", light = { 9, 0, 0 } }' >"my päck/pack.lua"
    karst run --pack "my päck" roof.karst - <<<''
    assert_equal "$(lua roof.karst 'print(world.light(0, 69, 0))' | xargs)" "15 8 0 0"
    assert_equal "$(lua roof.karst 'print(world.light(0, 0, 0))' | xargs)" "15 0 0 0"
    echo 'pack.block { name = "wool" }' >"my päck/pack.lua"
    karst run --pack "my päck" roof.karst - <<<''
    assert_equal "$(lua roof.karst 'print(world.light(0, 0, 0))' | xargs)" "0 0 0 0"
}

test_invalid_pack_leaves_world_unchanged() {
    karst new safe.karst --terrain void
    write_pack jade
    echo 'pack.block { name = "jade", like = "jade", light = 20 }' >>"my päck/pack.lua"
    local expected_error="my päck/pack.lua:3: block 'jade': field 'light'"
    assert_fails 1 "$expected_error" karst run --pack "my päck" safe.karst /dev/null
    assert_fails 1 "unknown block 'jade'" lua safe.karst 'world.set(0, 0, 0, "jade")'
    assert_fails 1 "$expected_error" karst new never.karst --pack "my päck/"
    assert_fails 1 "absent" karst new never.karst --pack absent
    echo 'while true do end' >"my päck/pack.lua"
    assert_fails 1 "pack.lua:1: stopped at the time limit of 2 s" \
        karst new never.karst --pack "my päck"
    [[ ! -e never.karst ]] || fail "a world was left behind"
}

test_pack_over_emissive_limit_is_rejected() {
    karst new tints.karst --terrain void
    lua tints.karst 'for n = 1, 1100 do world.set(n, 0, 0, ("wool[tint=#%06x]"):format(n)) end'
    echo 'pack.block { name = "wool", like = "wool", light = 5 }' >"my päck/pack.lua"
    assert_fails 1 "variants of emissive opaque block" karst run --pack "my päck" tints.karst /dev/null
    assert_equal "$(lua tints.karst 'print(world.get(1, 0, 0))')" "wool[tint=#000001]"
}

# Release 0.1 had none of these names, so its packs may use them for blocks of any shape.
test_pack_overrides_furniture_with_other_states() {
    cat >"my päck/pack.lua" <<'LUA'
pack.block { name = "table", tiles = "marble" }
pack.block { name = "chair", like = "planks_stairs" }
pack.block { name = "bed", like = "wool", shape = "slab" }
pack.block { name = "marble_slab", like = "marble", shape = "stairs" }
pack.block { name = "shelf", tiles = "planks", boxes = { { 0, 8, 0, 16, 10, 8 } },
             states = { facing = { "north", "east", "south", "west" } } }
LUA
    karst new own.karst --terrain void --pack "my päck"
    lua own.karst 'world.set(0, 0, 0, "chair[half=top]") world.set(1, 0, 0, "bed[half=top]")'
    assert_equal "$(lua own.karst 'print(world.get(0, 0, 0) .. world.get(1, 0, 0))')" \
        "chair[half=top]bed[half=top]"

    # Minecraft's bed is not the pack's slab.
    lua own.karst 'world.export(1, 0, 0, 1, 0, 0, "own.schem")'
    assert_equal "$(zcat own.schem | grep -ac 'minecraft:[a-z]*_bed' || true)" 0

    # Built-in blocks that are already placed keep their names.
    karst new placed.karst --terrain void
    lua placed.karst 'world.set(0, 0, 0, "table[east=true]") world.set(1, 0, 0, "marble_slab[half=both]")'
    karst run --pack "my päck" placed.karst /dev/null
    assert_equal "$(lua placed.karst 'print(world.get(0, 0, 0) .. world.get(1, 0, 0))')" \
        "table[east=true]marble_slab[half=both]"

    echo 'pack.block { name = "chair", tiles = "planks" }' >"my päck/pack.lua"
    assert_fails 1 "it must stay 'stairs'" karst run --pack "my päck" own.karst /dev/null
}

test_manual_pack_listing_loads() {
    mkdir my_pack
    cp "$ROOT/content/tiles/moss.png" my_pack/jade.png
    extract_examples packs.md lua
    mv 1.lua my_pack/pack.lua
    karst new manual.karst --terrain void --pack my_pack
    lua manual.karst 'world.set(0, 0, 0, "jade_stairs[half=top]")'
}

test_pack_is_stored_in_world
test_block_names_survive_pack_changes
test_redefined_block_updates_light
test_invalid_pack_leaves_world_unchanged
test_pack_over_emissive_limit_is_rejected
test_pack_overrides_furniture_with_other_states
test_manual_pack_listing_loads
