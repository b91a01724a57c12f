-- The trees of the vegetation brush, as a recipe that no world generates. Its rules are in the
-- order of `tree_kind` in src/landscape/tree_library.h.
local trees = require "trees"

for _, name in ipairs { "oak", "great_oak", "maple", "birch", "cherry", "pine", "snowy_pine",
    "acacia", "palm", "cactus" } do
    terrain.scatter { template = trees[name], spacing = 16, height = 0 }
end

terrain.world {}
