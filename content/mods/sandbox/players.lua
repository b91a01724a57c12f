-- Finds players by position, at a cost that does not depend on how many are elsewhere. Its index is
-- up to a second old, so it may miss a player who has just joined or teleported.
local players = {}

local BUCKET_SIZE = 64
local REFRESH_SECONDS = 1
local IDLE_SECONDS = 60
local EMPTY_BUCKET = {}

local all_players, buckets, refresh_time = {}, {}, -math.huge
local activity_by_player = setmetatable({}, { __mode = "k" })

local function get_bucket_key(bucket_x, bucket_z)
    return bucket_x << 32 ~ bucket_z & 0xffffffff
end

local function get_bucket_coordinate(coordinate)
    return math.floor(coordinate / BUCKET_SIZE)
end

local function record_activity(player, x, z)
    local activity, look_x = activity_by_player[player] or {}, player:get_look()
    if x ~= activity.x or z ~= activity.z or look_x ~= activity.look_x then
        activity.x, activity.z, activity.look_x, activity.time = x, z, look_x, refresh_time
    end
    activity_by_player[player] = activity
end

local function refresh_if_stale()
    if game.get_time() - refresh_time < REFRESH_SECONDS then
        return
    end
    all_players, buckets, refresh_time = game.get_players(), {}, game.get_time()
    for _, player in ipairs(all_players) do
        local x, _, z = player:get_position()
        local key = get_bucket_key(get_bucket_coordinate(x), get_bucket_coordinate(z))
        buckets[key] = buckets[key] or {}
        table.insert(buckets[key], player)
        record_activity(player, x, z)
    end
end

function players.get_distance(player, x, y, z)
    local player_x, player_y, player_z = player:get_position()
    return math.sqrt((player_x - x) ^ 2 + (player_y - y) ^ 2 + (player_z - z) ^ 2)
end

-- Returns any player within `radius` that the optional `predicate` accepts, or nil.
function players.find_any(x, y, z, radius, predicate)
    refresh_if_stale()
    for bucket_x = get_bucket_coordinate(x - radius), get_bucket_coordinate(x + radius) do
        for bucket_z = get_bucket_coordinate(z - radius), get_bucket_coordinate(z + radius) do
            for _, player in ipairs(buckets[get_bucket_key(bucket_x, bucket_z)] or EMPTY_BUCKET) do
                if player:is_valid() and players.get_distance(player, x, y, z) <= radius
                    and (not predicate or predicate(player)) then
                    return player
                end
            end
        end
    end
end

-- Returns the nearest such player and their distance, or nil.
function players.find_nearest(x, y, z, radius, predicate)
    local nearest, nearest_distance
    players.find_any(x, y, z, radius, function(player)
        local distance = players.get_distance(player, x, y, z)
        if distance < (nearest_distance or math.huge) and (not predicate or predicate(player)) then
            nearest, nearest_distance = player, distance
        end
    end)
    return nearest, nearest_distance
end

-- Tells whether `player`, whom this module has returned, has moved or turned in the last minute.
function players.is_active(player)
    return game.get_time() - activity_by_player[player].time < IDLE_SECONDS
end

-- Calls `callback` every `seconds` for up to `batch_size` players, who take turns.
function players.visit_in_turns(seconds, batch_size, callback)
    local index = 0
    game.set_interval(seconds, function()
        refresh_if_stale()
        for _ = 1, math.min(batch_size, #all_players) do
            index = index % #all_players + 1
            if all_players[index]:is_valid() then
                callback(all_players[index])
            end
        end
    end)
end

return players
