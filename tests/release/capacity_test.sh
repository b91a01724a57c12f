#!/usr/bin/env bash
# Packs and programs have at least the capacity that release 0.1 left beside its built-in content.
# shellcheck source=tests/program/common.sh
source "$(dirname "$0")/../program/common.sh"

mkdir pack
cp "$ROOT/content/tiles/dirt.png" pack/tile.png
cat >pack/pack.lua <<'LUA'
for n = 1, 1646 do pack.tile { name = "tile" .. n, file = "tile.png" } end
for n = 1, 3446 do pack.block { name = "block" .. n, like = "stone" } end
for n = 1, 201 do pack.material { name = "material" .. n, like = "rock" } end
LUA
karst new definitions.karst --terrain void --pack pack
assert_equal "$(lua definitions.karst 'world.set(0, 0, 0, "block3446") print((world.get(0, 0, 0)))')" block3446

# access_variants WORLD write|read NAME=COUNT...: each of COUNT cells holds its own tint of NAME.
access_variants() {
    lua "$1" 'local arguments = { ... }
        for z = 2, #arguments do
            local base_name, count = arguments[z]:match("(.*)=(.*)")
            for n = 1, tonumber(count) do
                local name = ("%s[tint=#%06x]"):format(base_name, n)
                if arguments[1] == "write" then world.set(n % 256, n // 256, z, name) end
                assert(world.get(n % 256, n // 256, z) == name, name)
            end
        end' "${@:2}"
}

counts=(leaves=760 glass=5834 torch=762 lamp_red=759 stone=56003)
karst new variants.karst --terrain void
access_variants variants.karst write "${counts[@]}"
access_variants variants.karst read "${counts[@]}"

# In 0.1 an opaque slab that shades took a shading id. With light barriers it takes a transparent one.
counts=(hedge_slab=759 glass=5834)
echo 'pack.block { name = "hedge_slab", like = "stone_slab", shades = true, opacity = "cutout" }' >pack/pack.lua
karst new hedges.karst --terrain void --pack pack
access_variants hedges.karst write "${counts[@]}"
sed -i s/cutout/opaque/ pack/pack.lua
karst run --pack pack hedges.karst /dev/null
access_variants hedges.karst read "${counts[@]}"
