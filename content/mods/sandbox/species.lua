-- The animals by entity type. `foods` may name the items of other mods, and its first is the one
-- that a hint names. `run_speed` is in cells a second. A tame animal gives its `product` for food.
local GRASSES = { "tall_grass", "dry_tuft", "fern", "wheat" }
local FLOWERS = { "dandelion", "daisy", "poppy", "cornflower", "lavender" }

return {
    sheep = { max_group_size = 4, run_speed = 4, foods = GRASSES, product = "wool" },
    cow = { max_group_size = 3, run_speed = 3.6, foods = GRASSES },
    pig = { max_group_size = 3, run_speed = 4, foods = { "mushroom", "fern", "apple" } },
    chicken = { max_group_size = 4, run_speed = 3.6, foods = { "tall_grass", "seeds" } },
    rabbit = { max_group_size = 2, run_speed = 6, foods = FLOWERS },
    fox = { max_group_size = 1, run_speed = 6, foods = { "bush", "apple", "raw_meat" } },
    camel = { max_group_size = 2, run_speed = 4, foods = { "dead_bush", "dry_tuft", "cactus" } },
    duck = { max_group_size = 4, run_speed = 3, foods = { "reeds", "seagrass", "seeds", "bread" } },
    penguin = { max_group_size = 5, run_speed = 2.4, foods = { "kelp", "seagrass" },
        never_grazes = true },
}
