-- Entities in a flat world, on a file or a server. With an argument, it checks the saved ones.
local check = require "check"

local function find_all(name)
    return world.find_entities{ at = {200, 0, 0}, radius = 50, name = name }
end

if ... then
    local sheep = find_all("sheep")[1]
    check.equal(#find_all(), 2)
    check.equal(sheep:get_data().wool, 3)
    check.equal(sheep:get_animation(), "graze")
    check.equal(sheep:get_timer(), 7)
    return
end

local sheep = world.spawn_entity("sheep", {200.5, 3, 0.5}, { health = 5, data = { wool = 1 } })
check.equal(sheep:get_name(), "sheep")
check.equal(sheep:get_state(), "airborne")
for _ = 1, 60 do world.step(1 / 60) end
check.equal(sheep:get_state(), "grounded")
check.approx(select(2, sheep:get_position()), 0, 0.01)
check.equal(find_all()[1], sheep)

world.fill(204, 0, -3, 204, 2, 3, "brick")
sheep:move_to({208.5, 0, 0.5}, { speed = 4 })
world.step(1)
assert(sheep:is_moving())
world.step(5)
assert(not sheep:is_moving())
check.approx(sheep:get_position(), 208.5, 0.1)
print(sheep:get_position())

local ray = { from = {220, 0.5, 0.5}, dir = {-1, 0, 0} }
check.equal(world.raycast(ray).block, "brick")
ray.entities = true
check.equal(world.raycast(ray).entity, sheep)
ray.from, ray.dir = {190, 0.5, 0.5}, {1, 0, 0}
check.equal(world.raycast(ray).block, "brick")
check.equal(#world.find_entities{ from = {208, 0, 0}, to = {209, 1, 1} }, 1)

sheep:set_position(210, 0, 5)
sheep:set_velocity{0, 8, 0}
world.step(0.2)
assert(select(2, sheep:get_position()) > 0.8)
sheep:move_to(220, 0, 5)
sheep:stop()
world.step(1)
check.equal(sheep:get_position(), 210)

local item = world.drop_item({200, 1, 9}, "stone", 3)
world.drop_item({200, 1, 9}, "stone", 4)
world.drop_item({200, 1, 20}, "dirt", 1, { lifetime = 1 })
world.step(2)
check.equal(select(2, find_all("item")[1]:get_item()), 7)
check.fails("cannot walk", item.move_to, find_all("item")[1], {0, 0, 0})

local removed = world.spawn_entity("sheep", 190, 0, 0)
removed:remove()
assert(not removed:is_valid())
check.fails("removed", removed.get_position, removed)
check.fails("removed", removed.set_yaw, removed, 1)
check.fails("dragon", world.spawn_entity, "dragon", {0, 0, 0})
check.fails("heath", world.spawn_entity, "sheep", {0, 0, 0}, { heath = 1 })
check.fails("point", world.spawn_entity, "sheep", {0, 0})
check.fails("typo", world.drop_item, {0, 0, 0}, "typo")
check.fails("health", sheep.set_health, sheep, -1)
check.fails("table", sheep.set_data, sheep, 1)

check.equal(sheep:get_health(), 5)
sheep:set_data{ wool = sheep:get_data().wool + 2 }
sheep:set_animation("graze")
sheep:set_timer(7)
