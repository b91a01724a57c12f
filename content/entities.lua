-- The entity types that every world has. See docs/modding/models.md.
local models = require "karst.models"
local make_painter = models.make_painter

pack.entity { name = "item", width = 0.25, height = 0.25, speed = 0 }
pack.entity { name = "falling_block", width = 0.98, height = 0.98, speed = 0 }

local black, white = make_painter("#26222a"), make_painter("#ffffff")

local fleece, skin = make_painter("#fbf6ea", "fleece"), make_painter("#6e5f5a", "fur")
local pink, hoof = make_painter("#e0a098"), make_painter("#3a3231")

local function make_sheep_leg(name, z)
    return { name = name, pivot = { 3, 7, z }, boxes = {
        fleece(1.25, 4, z - 1.75, 4.75, 8, z + 1.75), skin(2, 1, z - 1, 4, 4, z + 1),
        hoof(1.9, 0, z - 1.2, 4.1, 1, z + 1.1),
    } }
end

pack.entity(models.mirror {
    name = "sheep", width = 0.8, height = 1.1, speed = 1.6, health = 8, sounds = "sheep",
    parts = {
        { name = "body", pivot = { 0, 10, 0 }, boxes = {
            fleece(-5, 6, -6, 5, 16, 7), fleece(-6, 7, -5, 6, 15, 6),
            fleece(-4, 7, -7, 4, 15, 8), fleece(-4, 16, -4, 4, 17, 5),
        } },
        { name = "head", parent = "body", pivot = { 0, 13, -6 }, looks = true, boxes = {
            skin(-3, 11, -12, 3, 17, -6), skin(-2, 11, -13, 2, 14, -12),
            fleece(-3.5, 16.5, -12.5, 3.5, 18.5, -5.5), fleece(-2, 18.5, -11.5, 2, 19.5, -7),
            skin(3, 14.5, -9.5, 6, 16, -8.5), pink(3.5, 14.9, -9.6, 5.5, 15.6, -9.5),
            white(1, 14.2, -12.1, 3.1, 16, -11), black(1, 14.2, -12.2, 2.2, 15.6, -12),
            pink(-0.8, 12.8, -13.2, 0.8, 13.7, -13),
        } },
        { name = "tail", parent = "body", pivot = { 0, 13, 8 }, boxes = {
            fleece(-1.5, 11, 7.5, 1.5, 14, 10),
        } },
        make_sheep_leg("front_leg", -3.5),
        make_sheep_leg("hind_leg", 4.5),
    },
    animations = models.animate_quadruped { stride = 1.1, graze_angle = 60, graze_drop = 5 },
})

-- A caver, in each player's own colour. The game blends these animations by their names.
local suit = make_painter("#ffffff", nil, { tinted = true })
local trousers = make_painter("#999999", nil, { tinted = true })
local gear, face = make_painter("#383336"), make_painter("#f2bd8a")
local helmet, lamp = make_painter("#f4ecd8"), make_painter("#fff2b3", nil, { glows = true })

pack.entity(models.mirror {
    name = "player", width = 0.6, height = 1.8, speed = 4.3, opens_doors = true, swims = true,
    parts = {
        { name = "hips", pivot = { 0, 11, 0 } },
        { name = "leg", parent = "hips", pivot = { 2.1, 11, 0 }, boxes = {
            trousers(0.5, 2.5, -1.75, 3.7, 11.5, 1.75), gear(0.25, 0, -3.2, 3.95, 2.5, 1.9),
        } },
        { name = "torso", parent = "hips", pivot = { 0, 11, 0 }, boxes = {
            suit(-4.2, 11.1, -2.4, 4.2, 21.3, 2.4), gear(-4.4, 11.2, -2.65, 4.4, 12.6, 2.65),
            gear(-3, 13.6, 2.4, 3, 20.3, 5.1),
        } },
        { name = "arm", parent = "torso", pivot = { 5.4, 19.9, 0 }, boxes = {
            suit(4.2, 13, -1.35, 6.6, 21, 1.35), gear(4, 10.7, -1.6, 6.9, 13.1, 1.6),
        } },
        { name = "head", parent = "torso", pivot = { 0, 21.4, 0 }, looks = true, boxes = {
            face(-3.2, 21.4, -3, 3.2, 26.9, 3), gear(1, 23.7, -3.3, 1.9, 25.3, -2.8),
            suit(-4.2, 26.5, -5.3, 4.2, 27.3, 4), helmet(-3.45, 27.1, -3.4, 3.45, 30.2, 3.4),
            gear(-1.4, 27.4, -4.2, 1.4, 29.8, -3.2), lamp(-1, 27.8, -4.6, 1, 29.4, -4.1),
        } },
    },
    animations = {
        idle = { seconds = 3.7, tracks = {
            { part = "arm", channel = "roll", offset = 3.5, amplitude = 1.2 },
        } },
        walk = { stride = 2.6, tracks = {
            { part = "leg", amplitude = 46, alternates = true },
            { part = "arm", amplitude = -46, alternates = true },
            { part = "arm", channel = "roll", offset = 3.5 },
        } },
        crouch = { tracks = {
            { part = "hips", channel = "y", offset = -2.4 },
            { part = "hips", channel = "z", offset = 5.6 },
            { part = "leg", offset = 40 },
            { part = "torso", offset = -37 },
            { part = "arm", offset = 37 },
            { part = "head", offset = 37 },
        } },
        fly = { seconds = 2.5, tracks = {
            { part = "leg", offset = -11, amplitude = 9, alternates = true },
            { part = "arm", amplitude = -9, alternates = true },
            { part = "arm", channel = "roll", offset = 31 },
        } },
        lean = { tracks = { { part = "hips", offset = -46 }, { part = "head", offset = 46 } } },
        reach = { seconds = 0.4, tracks = { { part = "right_arm", offset = 90, amplitude = 14 } } },
    },
})
