-- The bodies and models of the animals, besides the built-in sheep.
local models = require "karst.models"
local make_painter = models.make_painter

local black, white = make_painter("#26222a"), make_painter("#ffffff")
local hoof, pink = make_painter("#3a3231"), make_painter("#eba59c")
local cream, orange = make_painter("#fbf4e6", "fur"), make_painter("#f0a02c")

local function define_animal(fields)
    fields.sounds = fields.name
    pack.entity(models.mirror(fields))
end

-- A square leg from `top` to the ground, whose lowest `foot_height` is painted by `foot`.
local function make_leg(name, x, top, z, radius, paint, foot, foot_height)
    local rim = radius + 0.1
    return { name = name, pivot = { x, top - 1, z }, boxes = {
        paint(x - radius, foot_height, z - radius, x + radius, top, z + radius),
        foot(x - rim, 0, z - rim - 0.1, x + rim, foot_height, z + rim),
    } }
end

-- Cow: meadows.
local hide, horn = make_painter("#8f5736", "fur"), make_painter("#e8d9b0")
define_animal {
    name = "cow", width = 0.9, height = 1.4, speed = 1.4, health = 10,
    parts = {
        { name = "body", pivot = { 0, 14, 0 }, boxes = {
            hide(-6, 9, -8, 6, 20, 10), hide(-4.5, 20, -7, 4.5, 21, 0),
            cream(-6.1, 14, 1, 2, 20.1, 7), cream(-1, 8.9, -6, 6.1, 15, -1),
            cream(-6.1, 8.9, -7, -1, 13, -3), cream(-0.5, 16, 4, 6.15, 20.15, 10.1),
            pink(-2, 7.5, 3, 2, 9, 7),
        } },
        { name = "head", parent = "body", pivot = { 0, 17, -8 }, looks = true, boxes = {
            hide(-4, 15, -14, 4, 23, -8), cream(-1.5, 18, -14.1, 1.5, 23.1, -11),
            pink(-3.5, 14.6, -16, 3.5, 18.4, -13), black(1, 16.4, -16.1, 2, 17.4, -16),
            white(2, 19.2, -14.1, 4.1, 21.2, -13), black(2, 19.2, -14.2, 3.3, 20.8, -14),
            hide(4, 19.5, -11, 7, 21.5, -10), pink(4.5, 20, -11.1, 6.5, 21, -11),
            horn(3, 22.5, -12, 5.5, 23.7, -10.8), horn(4.3, 23.7, -12, 5.5, 25.5, -10.8),
            make_painter("#eebd3a")(-1, 12.4, -11, 1, 15, -9),
        } },
        { name = "tail", parent = "body", pivot = { 0, 19, 10 }, boxes = {
            hide(-0.5, 12, 10.1, 0.5, 19.5, 11.1), hoof(-1, 9.5, 10.1, 1, 12.5, 11.8),
        } },
        make_leg("front_leg", 3.8, 10, -5.5, 1.75, cream, hoof, 1.5),
        make_leg("hind_leg", 3.8, 10, 7.5, 1.75, cream, hoof, 1.5),
    },
    animations = models.animate_quadruped { stride = 1.3, swing = 26, graze_drop = 7 },
}

-- Pig: forests and mud.
local skin, snout = make_painter("#f5b0a2", "fur"), make_painter("#e58a86")
local mud = make_painter("#a07a62", "fur")
define_animal {
    name = "pig", width = 0.75, height = 0.8, speed = 1.8, health = 8,
    parts = {
        { name = "body", pivot = { 0, 8, 0 }, boxes = {
            skin(-4.5, 3, -5, 4.5, 12, 7), skin(-5.5, 4, -4, 5.5, 11, 6),
            mud(-1, 8, 2, 5.6, 12.1, 5), mud(-5.6, 6, -2, -3, 9, 1),
        } },
        { name = "head", parent = "body", pivot = { 0, 8, -5 }, looks = true, boxes = {
            skin(-4, 4.5, -10, 4, 11.5, -4.5), snout(-2, 5.2, -11.8, 2, 8, -10),
            make_painter("#8f4a4e")(0.5, 6, -11.9, 1.3, 7.3, -11.8),
            black(2, 8.4, -10.1, 3.1, 9.9, -10), white(2, 9.4, -10.2, 2.5, 9.9, -10.1),
        } },
        { name = "ear", parent = "head", pivot = { 3, 11.5, -8 }, boxes = {
            snout(2, 11.5, -9, 4.6, 13.3, -8), snout(2.4, 12.3, -10.6, 4.6, 13.3, -9),
        } },
        { name = "tail", parent = "body", pivot = { 0, 10, 7 }, boxes = {
            snout(-0.4, 9.5, 7, 0.4, 10.3, 9), snout(-0.4, 10.3, 8.2, 0.4, 12, 9),
            snout(-0.4, 11.2, 7.4, 0.4, 12, 8.2),
        } },
        make_leg("front_leg", 2.8, 4, -3, 1.4, skin, mud, 1),
        make_leg("hind_leg", 2.8, 4, 5, 1.4, skin, mud, 1),
    },
    animations = models.animate_quadruped {
        stride = 0.75, swing = 40, graze_angle = 35, graze_drop = 1.5,
    },
}

-- Fox: pine forests and snow.
local rust, sock = make_painter("#e57a30", "fur"), make_painter("#43302c", "fur")
local fox_animations = models.animate_quadruped {
    stride = 1.2, swing = 42, graze_angle = 40, graze_drop = 2,
}
table.insert(fox_animations.idle.tracks, { part = "tail", offset = 22 })
fox_animations.attack = { seconds = 0.6, once = true, tracks = {
    { part = "body", keys = { { 0, 0 }, { 0.3, 25 }, { 0.65, -22 }, { 1, 0 } } },
    { part = "tail", keys = { { 0, 0 }, { 0.6, -40 }, { 1, 0 } } },
    { part = "front_leg", keys = { { 0, 0 }, { 0.35, 60 }, { 1, 0 } } },
} }
define_animal {
    name = "fox", width = 0.6, height = 0.7, speed = 3.2, health = 6,
    parts = {
        { name = "body", pivot = { 0, 7, 2 }, boxes = {
            rust(-2.5, 4.5, -4, 2.5, 9.5, 6), cream(-2, 4.2, -4.6, 2, 8, 0),
        } },
        { name = "head", parent = "body", pivot = { 0, 9, -4 }, looks = true, boxes = {
            rust(-3.2, 7.5, -8.5, 3.2, 12.5, -3.5), cream(-3.8, 7.3, -8.7, 3.8, 9.3, -5),
            cream(-1.3, 7.5, -11, 1.3, 9, -8.5), rust(-1.1, 9, -10.8, 1.1, 9.8, -8.5),
            black(-0.6, 8.8, -11.4, 0.6, 9.9, -10.6), black(1.3, 9.9, -8.6, 2.4, 11.1, -8.5),
            rust(1, 12.5, -6, 3.2, 14.3, -4.8), sock(1.6, 14.3, -6, 3.2, 15.5, -4.8),
            cream(1.6, 12.5, -6.1, 2.7, 14, -6),
        } },
        { name = "tail", parent = "body", pivot = { 0, 8, 6 }, boxes = {
            rust(-1, 7, 5.5, 1, 9, 7), rust(-2, 6, 7, 2, 10, 12.5),
            cream(-1.6, 6.4, 12.5, 1.6, 9.6, 15),
        } },
        make_leg("front_leg", 1.5, 6, -2.6, 0.85, rust, sock, 3),
        make_leg("hind_leg", 1.5, 6, 4.6, 0.85, rust, sock, 3),
    },
    animations = fox_animations,
}

-- Camel: deserts and savannas.
local sand, tuft = make_painter("#dcb172", "fur"), make_painter("#b3824a", "fleece")
define_animal {
    name = "camel", width = 0.95, height = 1.95, speed = 1.7, health = 16,
    parts = {
        { name = "body", pivot = { 0, 19, 0 }, boxes = {
            sand(-5, 14, -8, 5, 24, 10), sand(-4, 24, -4, 4, 27, 7), tuft(-3, 27, -2, 3, 29.5, 5),
        } },
        { name = "head", parent = "body", pivot = { 0, 19, -8 }, looks = true, boxes = {
            sand(-2, 17, -14, 2, 22, -7), sand(-2, 22, -14, 2, 30, -10),
            tuft(-1.5, 16, -14.7, 1.5, 24, -11), sand(-2.6, 29, -16, 2.6, 33.5, -10),
            make_painter("#ecd2a0", "fur")(-2, 28.7, -19.5, 2, 32, -16),
            black(0.6, 30.7, -19.6, 1.4, 31.3, -19.5), black(1.7, 31.6, -16.1, 2.7, 32.8, -14.8),
            tuft(-1.5, 33.5, -14.5, 1.5, 34.5, -11), sand(2.6, 32.3, -12, 4.2, 33.8, -11),
        } },
        { name = "tail", parent = "body", pivot = { 0, 22, 10 }, boxes = {
            sand(-0.6, 16, 10, 0.6, 22.5, 11), tuft(-1, 13, 10, 1, 16.5, 11.6),
        } },
        make_leg("front_leg", 3.2, 16, -5.5, 1.3, sand, tuft, 1.5),
        make_leg("hind_leg", 3.2, 16, 7.5, 1.3, sand, tuft, 1.5),
    },
    animations = models.animate_quadruped {
        stride = 1.8, swing = 22, graze_angle = 85, graze_drop = 3,
    },
}

-- Rabbit: any grass. Its body hops, and carries its legs.
local fur = make_painter("#b8987a", "fur")
local HOP = { { 0, 0 }, { 0.35, 4 }, { 0.7, 0 } }
define_animal {
    name = "rabbit", width = 0.4, height = 0.5, speed = 3, health = 3,
    parts = {
        { name = "body", pivot = { 0, 2, 2 }, boxes = {
            fur(-2.3, 1, -2.5, 2.3, 5.6, 3.5), cream(-1.5, 1.2, -2.8, 1.5, 4, -2),
            make_painter("#ffffff", "fleece")(-1.1, 2.8, 3.5, 1.1, 5, 5.3),
        } },
        { name = "head", parent = "body", pivot = { 0, 5, -2 }, looks = true, boxes = {
            fur(-2, 4, -5.3, 2, 7.8, -1.3), cream(-1.2, 4, -5.9, 1.2, 5.5, -5.3),
            pink(-0.45, 5.1, -6.1, 0.45, 5.8, -5.3), black(1, 5.9, -5.4, 2.1, 7, -4.6),
        } },
        { name = "ear", parent = "head", pivot = { 1.1, 7.6, -2.4 }, boxes = {
            fur(0.3, 7.6, -2.8, 1.9, 12.5, -2), pink(0.7, 8.3, -2.9, 1.5, 11.8, -2.8),
        } },
        { name = "front_leg", parent = "body", pivot = { 1.2, 2, -2 }, boxes = {
            cream(0.6, 0, -3, 1.8, 2, -1.6),
        } },
        { name = "hind_leg", parent = "body", pivot = { 2.2, 2.5, 2 }, boxes = {
            fur(1.6, 0.8, 0.2, 3, 4, 3.2), cream(1.6, 0, -1.2, 3.1, 0.9, 2.8),
        } },
    },
    animations = {
        idle = { seconds = 5, tracks = {
            { part = "head", amplitude = 1.5, frequency = 16 },
            { part = "ear", channel = "roll", offset = -8 },
            { part = "right_ear", channel = "roll",
              keys = { { 0.5, 0 }, { 0.55, -35 }, { 0.7, -35 }, { 0.75, 0 } } },
        } },
        walk = { stride = 1.2, tracks = {
            { part = "body", channel = "y", keys = HOP },
            { part = "body", keys = { { 0, 0 }, { 0.15, 20 }, { 0.55, -14 }, { 0.8, 0 } } },
            { part = "hind_leg", keys = { { 0, 0 }, { 0.25, -70 }, { 0.75, 0 } } },
            { part = "front_leg", keys = { { 0, 0 }, { 0.4, 55 }, { 0.75, 0 } } },
            { part = "ear", offset = 25, amplitude = 14 },
        } },
        graze = { seconds = 2, tracks = {
            { part = "head", offset = -32, amplitude = 4, frequency = 8 },
            { part = "head", channel = "y", offset = -1.2 },
            { part = "ear", offset = 40 },
        } },
    },
}

-- Returns the animations of a bird with the parts body, head, wing and leg. It rolls by `waddle`.
local function animate_bird(stride, waddle)
    return {
        idle = { seconds = 6, tracks = {
            { part = "head", channel = "yaw", keys = {
                { 0.1, 0 }, { 0.12, 35 }, { 0.3, 35 }, { 0.32, -30 }, { 0.5, -30 }, { 0.52, 0 },
            } },
            { part = "wing", channel = "roll", keys = {
                { 0.7, 0 }, { 0.73, 55 }, { 0.76, 10 }, { 0.79, 55 }, { 0.83, 0 },
            } },
        } },
        walk = { stride = stride, tracks = {
            { part = "leg", amplitude = 38, alternates = true },
            { part = "body", channel = "roll", amplitude = waddle, phase = 0.25 },
            { part = "head", channel = "z", amplitude = 0.6, frequency = 2 },
            { part = "wing", channel = "roll", offset = 2 * waddle },
        } },
        graze = { seconds = 1.4, tracks = {
            { part = "body", offset = -22 },
            { part = "head", keys = {
                { 0, -20 }, { 0.15, -70 }, { 0.3, -30 }, { 0.45, -70 }, { 0.7, -20 },
            } },
        } },
    }
end

-- Chicken: meadows.
local red, buff = make_painter("#d8353a"), make_painter("#e6cfa6", "fur")
define_animal {
    name = "chicken", width = 0.45, height = 0.7, speed = 1.5, health = 4,
    parts = {
        { name = "body", pivot = { 0, 4, 0 }, boxes = {
            cream(-2.6, 3, -3, 2.6, 8, 3.5), cream(-1.8, 6, 3, 1.8, 9.5, 5),
            buff(-1, 8, 4.2, 1, 11, 6),
        } },
        { name = "head", parent = "body", pivot = { 0, 7, -2.5 }, looks = true, boxes = {
            cream(-1.7, 7, -4.5, 1.7, 12, -1.3), orange(-0.9, 9.3, -6.2, 0.9, 10.4, -4.5),
            red(-0.5, 7.7, -5.3, 0.5, 9.3, -4.5), red(-0.5, 12, -4.2, 0.5, 13.1, -1.6),
            red(-0.5, 13.1, -3.6, 0.5, 13.8, -2.5), black(1, 10.3, -4.6, 1.8, 11.2, -3.7),
        } },
        { name = "wing", parent = "body", pivot = { 2.7, 7.3, 0 }, boxes = {
            buff(2.6, 4.2, -2, 3.4, 7.4, 1.8), buff(2.6, 5.4, 1.8, 3.4, 7.4, 3.2),
        } },
        { name = "leg", pivot = { 1.2, 3.5, 0.4 }, boxes = {
            orange(0.85, 0.4, 0, 1.55, 3.5, 0.7), orange(0.3, 0, -1.4, 2.1, 0.45, 0.9),
        } },
    },
    animations = animate_bird(0.55, 3),
}

-- Duck: shores and ponds.
local down, teal = make_painter("#cfc8bc", "fur"), make_painter("#2a8a5a", "fur")
local chestnut = make_painter("#8a5238", "fur")
local duck_animations = animate_bird(0.5, 9)
duck_animations.swim = { seconds = 2, tracks = {
    { part = "body", channel = "y", amplitude = 0.3 },
    { part = "body", channel = "roll", amplitude = 3, phase = 0.25 },
    { part = "leg", offset = -30, amplitude = 30, frequency = 3, alternates = true },
} }
define_animal {
    name = "duck", width = 0.45, height = 0.6, speed = 1.3, health = 4, swims = true,
    parts = {
        { name = "body", pivot = { 0, 3, 0 }, boxes = {
            down(-2.6, 2, -2, 2.6, 6, 4.5), chestnut(-2.4, 2.2, -4, 2.4, 6.1, -2),
            sock(-1.6, 4.2, 4.5, 1.6, 6.6, 5.8), cream(-1, 5.8, 5.4, 1, 7.4, 6.8),
        } },
        { name = "head", parent = "body", pivot = { 0, 6, -2.8 }, looks = true, boxes = {
            white(-1.2, 5.8, -4, 1.2, 7.1, -1.6), teal(-1.7, 7.1, -4.8, 1.7, 10.6, -1.2),
            make_painter("#f6c83c")(-1.2, 7.5, -7.2, 1.2, 8.5, -4.8),
            black(1.1, 8.9, -4.9, 1.8, 9.8, -3.9),
        } },
        { name = "wing", parent = "body", pivot = { 2.6, 5.9, 0 }, boxes = {
            mud(2.5, 3.4, -1.6, 3.3, 6.2, 3.8),
            make_painter("#3c6cd8")(2.6, 3.7, 1.4, 3.4, 4.9, 3.2),
        } },
        { name = "leg", pivot = { 1.3, 2.5, 0.6 }, boxes = {
            orange(0.95, 0.4, 0.3, 1.65, 2.5, 1), orange(0.3, 0, -1.6, 2.3, 0.45, 1.1),
        } },
    },
    animations = duck_animations,
}

-- Penguin: snow and ice.
local slate = make_painter("#363c50", "fur")
local penguin_animations = animate_bird(0.5, 11)
penguin_animations.graze = nil
define_animal {
    name = "penguin", width = 0.5, height = 0.9, speed = 1.1, health = 6, swims = true,
    parts = {
        { name = "body", pivot = { 0, 1, 0 }, boxes = {
            slate(-3.5, 1, -2.5, 3.5, 10, 3), cream(-2.7, 1.2, -3.3, 2.7, 9.4, -2.5),
            make_painter("#fbd46a")(-2, 8.4, -3.4, 2, 10, -2.5), slate(-1.5, 0.6, 3, 1.5, 2.2, 4.8),
        } },
        { name = "head", parent = "body", pivot = { 0, 10, 0 }, looks = true, boxes = {
            slate(-2.8, 10, -2.7, 2.8, 14.6, 2.4), cream(0.6, 10.4, -2.8, 2.4, 13.4, -2.7),
            black(1, 11.8, -2.9, 1.9, 12.9, -2.8), orange(-0.8, 10.8, -4.8, 0.8, 11.8, -2.7),
        } },
        { name = "wing", parent = "body", pivot = { 3.6, 9.3, 0 }, boxes = {
            slate(3.5, 4.5, -1.5, 4.4, 9.5, 1.5), slate(3.5, 3, -0.7, 4.4, 4.5, 1.1),
        } },
        { name = "leg", pivot = { 1.6, 2.5, 0 }, boxes = { orange(0.5, 0, -4, 2.7, 1, 0.5) } },
    },
    animations = penguin_animations,
}
