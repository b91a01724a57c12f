-- What animals and creatures drop when they die: the maximum count of each item.
local LOOT = {
    sheep = { raw_meat = 2, wool = 3 },
    cow = { raw_meat = 3 },
    pig = { raw_meat = 3 },
    camel = { raw_meat = 3 },
    chicken = { raw_meat = 1, seeds = 2 },
    duck = { raw_meat = 1 },
    rabbit = { raw_meat = 1 },
    gloomwood = { stick = 4, coal = 2 },
    shardback = { crystal_violet = 1 },
    puffcap = { apple = 2 },
}

for name, maximum_counts in pairs(LOOT) do
    game.add_listener("death", function(event)
        local x, y, z = event.entity:get_position()
        for item, maximum in pairs(maximum_counts) do
            world.drop_item({ x, y + 0.5, z }, item, math.random(maximum),
                { velocity = { 0, 3, 0 }, lifetime = 300 })
        end
    end, { entity = name })
end
