-- Named groups, and the list of steps.
local check = require "check"

local first, second = world.group("Tower", function(x)
    world.group("Inner", world.set, x, 1, 0, "stone")
    return x, "result"
end, 3)
check.equal(first, 3)
check.equal(second, "result")
check.fails("stopped", world.group, "Failed", function()
    world.set(0, 2, 0, "stone")
    error("stopped")
end)
check.fails("at most 63 bytes", world.group, ("a"):rep(64), print)
check.fails("function expected", world.group, "Name")
world.set(0, 3, 0, "stone")
world.undo()

local steps = world.history()
check.equal(#steps, 3)
check.equal(steps[1].name, "Tower")
check.equal(steps[2].name, "Failed")
check.equal(steps[3].name, nil)
check.equal(steps[2].done, true)
check.equal(steps[3].done, false)
