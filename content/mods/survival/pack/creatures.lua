-- The bodies and models of the hostile creatures.
local models = require "karst.models"
local make_painter = models.make_painter

local GLOWING = { glows = true }
local black = make_painter("#15121a")

-- Gloomwood: a dead tree that walks at night.
local bark, moss = make_painter("#d4d2e6", "log"), make_painter("#587c44", "fleece")
local twig, ember = make_painter("#54443e", "fur"), make_painter("#ffc247", nil, GLOWING)
local fungus = make_painter("#8ff0d8", nil, GLOWING)
pack.entity(models.mirror {
    name = "gloomwood", width = 0.7, height = 1.95, speed = 2.6, health = 20, sounds = "gloomwood",
    parts = {
        { name = "leg", pivot = { 2.3, 12, 0 }, boxes = {
            bark(1, 1.5, -1.4, 3.7, 13, 1.4), twig(0.6, 0, -2.6, 4.2, 1.6, 2),
            twig(1.8, 0, -4.4, 3, 1, -2.6), twig(4.2, 0, -1, 5.6, 0.9, 0.2),
        } },
        { name = "body", pivot = { 0, 12, 0 }, boxes = {
            bark(-3.4, 11.5, -2.2, 3.4, 18, 2.2), bark(-4.8, 18, -3, 4.8, 24, 3),
            moss(1.5, 22.5, -3.4, 7.4, 25, 3.4), moss(-3, 16, 2.2, 3, 23, 3.8),
            black(-1.3, 18.6, -3.1, 1.3, 22, -3), ember(-0.6, 19.3, -3.2, 0.6, 20.8, -3.1),
            fungus(-4.6, 15.6, -3, -2, 16.3, -0.5), fungus(-4.1, 14, -2.7, -2.4, 14.6, -1),
        } },
        { name = "head", parent = "body", pivot = { 0, 24, -1 }, looks = true, boxes = {
            bark(-3.3, 23.5, -5, 3.3, 30.5, 1.5), black(-2.7, 26.2, -5.1, 2.7, 28.8, -5),
            ember(0.8, 26.8, -5.2, 2.2, 28.1, -5.1), twig(-3.5, 28.6, -5.7, 3.5, 29.5, -4.8),
            moss(-2, 21.5, -5.4, 2, 25, -4.4), moss(-0.8, 20, -5.4, 0.8, 21.5, -4.6),
            twig(1.6, 30.5, -2.4, 2.9, 34, -1.1), twig(2.9, 32.6, -2.3, 6.2, 33.7, -1.2),
            twig(5.1, 33.7, -2.3, 6.2, 37, -1.2), twig(1.7, 34, -2.2, 2.6, 36, -1.3),
        } },
        { name = "arm", parent = "body", pivot = { 6, 22.5, 0 }, boxes = {
            bark(4.8, 14, -1.2, 7, 23, 1.2), bark(4.6, 8.5, -1.6, 7.6, 14.5, 1.6),
            twig(6.5, 4.5, -1.5, 7.4, 8.5, -0.6), twig(6.5, 5, 0.6, 7.4, 8.5, 1.5),
            twig(4.7, 6, -0.5, 5.6, 8.5, 0.5),
        } },
    },
    animations = {
        idle = { seconds = 5, tracks = {
            { part = "body", offset = -7, amplitude = 2 },
            { part = "head", channel = "roll", amplitude = 9, phase = 0.3 },
            { part = "arm", offset = 8, amplitude = 4, alternates = true },
        } },
        walk = { stride = 2.2, tracks = {
            { part = "leg", amplitude = 34, alternates = true },
            { part = "arm", offset = 22, amplitude = -24, alternates = true },
            { part = "body", offset = -14 },
            { part = "body", channel = "roll", amplitude = 5 },
            { part = "head", offset = 12 },
        } },
        attack = { seconds = 0.7, once = true, tracks = {
            { part = "arm", keys = { { 0, 0 }, { 0.45, 155 }, { 0.65, 45 }, { 1, 0 } } },
            { part = "body", keys = { { 0, 0 }, { 0.45, 14 }, { 0.65, -24 }, { 1, 0 } } },
        } },
    },
})

-- Shardback: a beetle of the caves, on which crystals grow.
local shell, chitin = make_painter("#6f7896", "fleece"), make_painter("#453f5c", "fur")
local crystal = make_painter("#a868f0", nil, GLOWING)
local crystal_tip = make_painter("#e2c2ff", nil, GLOWING)
local eye, fang = make_painter("#7ff4e6", nil, GLOWING), make_painter("#d9d0bc")

local function make_beetle_leg(name, z)
    return { name = name, pivot = { 4, 4, z }, boxes = {
        chitin(4, 3.6, z - 0.7, 8.5, 5, z + 0.7), chitin(7.6, 1.2, z - 0.6, 8.9, 5.6, z + 0.6),
        fang(8, 0, z - 0.35, 8.7, 1.2, z + 0.35),
    } }
end

-- Its legs move as two tripods.
local crawl = { { part = "body", channel = "yaw", amplitude = 3 } }
for index, leg in ipairs { "front_leg", "middle_leg", "hind_leg" } do
    local sign = index == 2 and -1 or 1
    table.insert(crawl, { part = leg, channel = "yaw", offset = 25 * (index - 2),
                          amplitude = 20 * sign, alternates = true })
    table.insert(crawl, { part = leg, channel = "roll", offset = 6, amplitude = -8 * sign,
                          phase = 0.25, alternates = true })
end

pack.entity(models.mirror {
    name = "shardback", width = 0.9, height = 0.7, speed = 3.4, health = 12, sounds = "shardback",
    parts = {
        { name = "body", pivot = { 0, 4, 3 }, boxes = {
            chitin(-4, 2, -4, 4, 4, 7), shell(-5, 3.5, -4, 5, 7, 8),
            shell(-3.8, 7, -3, 3.8, 8.5, 6.5),
            crystal(-1.2, 8.5, 0, 1.2, 13, 2.4), crystal_tip(-0.7, 13, 0.5, 0.7, 14.8, 1.9),
            crystal(-3.2, 8, -2.4, -1.6, 10.8, -0.8),
            crystal_tip(-2.9, 10.8, -2.1, -1.9, 11.8, -1.1),
            crystal(1.8, 8, 3.4, 3.5, 11.2, 5.1), crystal_tip(2.1, 11.2, 3.7, 3.2, 12.2, 4.8),
            crystal(-0.7, 7, 6, 0.7, 9.6, 7.4),
        } },
        { name = "head", parent = "body", pivot = { 0, 4.5, -4 }, looks = true, boxes = {
            chitin(-3, 2.2, -8, 3, 6.2, -4), shell(-3.4, 5.8, -8.4, 3.4, 6.9, -4),
            eye(1.2, 4.2, -8.1, 2.6, 5.4, -8), eye(3, 4.4, -7.4, 3.1, 5.2, -6.4),
        } },
        { name = "jaw", parent = "head", pivot = { 2.2, 3, -8 }, boxes = {
            fang(1.8, 2.4, -11.4, 2.8, 3.5, -7.8), fang(0.6, 2.5, -12, 2.4, 3.4, -11),
        } },
        make_beetle_leg("front_leg", -2.5),
        make_beetle_leg("middle_leg", 1.5),
        make_beetle_leg("hind_leg", 5.5),
    },
    animations = {
        idle = { seconds = 2.4, tracks = {
            { part = "body", channel = "y", amplitude = 0.25 },
            { part = "jaw", channel = "yaw", offset = 8, amplitude = 8, frequency = 3 },
            { part = "front_leg", channel = "yaw", offset = -25 },
            { part = "hind_leg", channel = "yaw", offset = 25 },
        } },
        walk = { stride = 0.9, tracks = crawl },
        attack = { seconds = 0.5, once = true, tracks = {
            { part = "body", keys = { { 0, 0 }, { 0.45, 24 }, { 0.65, -5 }, { 1, 0 } } },
            { part = "body", channel = "z", keys = { { 0.4, 0 }, { 0.65, -4 }, { 1, 0 } } },
            { part = "jaw", channel = "yaw",
              keys = { { 0, 0 }, { 0.45, 42 }, { 0.62, -10 }, { 1, 0 } } },
        } },
    },
})

-- Puffcap: a toadstool that throws spores.
local stalk, gills = make_painter("#eadfc4", "fur"), make_painter("#b89c84", "fur")
local cap, spot = make_painter("#b8364e", "fur"), make_painter("#e4f7a0", nil, GLOWING)
local spore = make_painter("#b6e04a", "fleece", GLOWING)
pack.entity(models.mirror {
    name = "puffcap", width = 0.7, height = 1.3, speed = 2, health = 10, sounds = "puffcap",
    parts = {
        { name = "leg", pivot = { 2, 4, 0 }, boxes = {
            stalk(0.9, 1, -1.1, 3.1, 4, 1.1), gills(0.6, 0, -2.6, 3.4, 1.4, 1.3),
        } },
        { name = "body", pivot = { 0, 3, 0 }, boxes = {
            stalk(-4, 3, -3.5, 4, 7, 3.5), stalk(-3.4, 7, -3, 3.4, 15, 3),
            black(0.9, 9.8, -3.1, 2.6, 12, -3), spot(1.2, 10.1, -3.2, 2, 11, -3.1),
            gills(0.6, 11.5, -3.4, 1.8, 12.2, -3), gills(1.8, 12, -3.4, 3, 12.7, -3),
            black(-1.1, 8.2, -3.1, 1.1, 8.8, -3), black(1.1, 7.6, -3.1, 1.7, 8.4, -3),
        } },
        { name = "cap", parent = "body", pivot = { 0, 14.5, 0 }, boxes = {
            gills(-6.5, 14, -6.5, 6.5, 15, 6.5), cap(-7.5, 14.6, -7.5, 7.5, 17, 7.5),
            cap(-6, 17, -6, 6, 19.5, 6), cap(-3.8, 19.5, -3.8, 3.8, 21, 3.8),
            spot(2, 17.8, -6.1, 4.4, 19.6, -4.4), spot(-1, 15.3, -7.6, 1, 17.1, -6.6),
            spot(6.4, 15.4, -3.5, 7.6, 17.1, -1), spot(4.6, 18, 1.5, 6.1, 19.6, 4),
            spot(-1.5, 20, -1.5, 1.5, 21.1, 1.5), spot(2, 15.4, 6.4, 4.5, 17.1, 7.6),
        } },
        { name = "arm", parent = "body", pivot = { 4, 9.5, 0 }, boxes = {
            stalk(3.4, 5.5, -0.9, 5.2, 10, 0.9), gills(3.8, 4, -1.1, 5.8, 5.8, 1.1),
        } },
    },
    animations = {
        idle = { seconds = 3, tracks = {
            { part = "cap", offset = 8, amplitude = 2 },
            { part = "cap", channel = "roll", amplitude = 4, phase = 0.25 },
            { part = "arm", channel = "roll", offset = 16, amplitude = 5 },
        } },
        walk = { stride = 0.8, tracks = {
            { part = "leg", amplitude = 45, alternates = true },
            { part = "arm", amplitude = -35, alternates = true },
            { part = "arm", channel = "roll", offset = 22 },
            { part = "body", channel = "roll", amplitude = 6 },
            { part = "cap", offset = 8 },
            { part = "cap", channel = "roll", amplitude = 7, phase = -0.2 },
        } },
        attack = { seconds = 0.7, once = true, tracks = {
            { part = "right_arm", keys = { { 0, 0 }, { 0.45, 200 }, { 0.65, 60 }, { 1, 0 } } },
            { part = "right_arm", channel = "roll", keys = { { 0, 0 }, { 0.45, 35 }, { 1, 0 } } },
            { part = "body", keys = { { 0, 0 }, { 0.45, 16 }, { 0.65, -18 }, { 1, 0 } } },
            { part = "cap", channel = "y", keys = { { 0.5, 0 }, { 0.7, 2 }, { 1, 0 } } },
        } },
    },
})

pack.entity {
    name = "spore", width = 0.3, height = 0.3, speed = 0, gravity = 14, projectile = true,
    parts = { { name = "ball", pivot = { 0, 2.4, 0 }, boxes = {
        spore(-1.8, 0.6, -1.8, 1.8, 4.2, 1.8), spot(-2.6, 1.8, -0.6, 2.6, 3, 0.6),
        spot(-0.6, -0.2, -0.6, 0.6, 5, 0.6), spot(-0.6, 1.8, -2.6, 0.6, 3, 2.6),
    } } },
    animations = { idle = { seconds = 0.5, tracks = {
        { part = "ball", keys = { { 0, 0 }, { 1, -360 } } },
    } } },
}
