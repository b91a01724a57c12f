-- A tea garden. Try it with: karst play garden.karst --pack examples/pack

-- A block needs no more than a name and an image.
pack.block { name = "paper_screen", tiles = "paper_screen.png", shape = "pane", sounds = "cloth" }

-- A sheet holds several tiles. Its cells are named in reading order.
pack.sheet {
    file = "sheet.png",
    size = 16,
    names = { "bamboo", "bamboo_end", "paper_lantern", "lantern_cap" },
}

-- bamboo_place.wav, bamboo_break.wav and bamboo_step.wav make the set "bamboo".
pack.sounds { folder = "sounds" }

pack.block {
    name = "bamboo",
    shape = "log",
    tiles = { side = "bamboo", top = "bamboo_end", bottom = "bamboo_end" },
    sounds = "bamboo",
}

pack.block {
    name = "paper_lantern",
    tiles = { all = "lantern_cap", side = "paper_lantern" },
    light = { 15, 9, 6 },
    sounds = "cloth",
}

-- `like` starts from another block, and a pack is a program, so loops work.
pack.block { name = "lacquer", like = "birch_planks", tint = "#d8402c" }
for _, shape in ipairs { "slab", "stairs", "fence" } do
    pack.block { name = "lacquer_" .. shape, like = "lacquer", shape = shape }
end

-- Defining a name again replaces it, including in cells that already hold it.
pack.block { name = "cherry_leaves", like = "cherry_leaves", light = { 6, 3, 4 } }

-- Smooth ground, for sculpting and for terrain recipes.
pack.material { name = "raked_gravel", tiles = "raked_gravel.png", sounds = "gravel" }
