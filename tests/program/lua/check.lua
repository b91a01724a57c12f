-- Assertions for the scripts in this directory. A failure reports the caller's line.
local check = {}

function check.equal(actual, expected)
    if actual ~= expected then
        error(("expected %s, got %s"):format(expected, actual), 2)
    end
end

function check.approx(actual, expected, tolerance)
    if not (math.abs(actual - expected) <= tolerance) then -- luacheck: ignore 581 (NaN must fail)
        error(("expected %s within %s, got %s"):format(expected, tolerance, actual), 2)
    end
end

function check.fails(expected_text, func, ...)
    local succeeded, message = pcall(func, ...)
    if succeeded or not message:find(expected_text, 1, true) then
        error(("expected an error containing '%s', got %s"):format(expected_text, message), 2)
    end
end

-- for x, y, z in check.cells(x0, y0, z0, x1, y1, z1)
function check.cells(x0, y0, z0, x1, y1, z1)
    local width, depth, index = x1 - x0 + 1, z1 - z0 + 1, -1
    return function()
        index = index + 1
        local y = y0 + index // (width * depth)
        if y <= y1 then
            return x0 + index % width, y, z0 + index // width % depth
        end
    end
end

return check
