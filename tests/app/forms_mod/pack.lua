pack.block { name = "crate", tiles = "planks", usable = true, inventories = { main = 27 } }
pack.item { name = "mallet", tile = "brick", tool = { type = "hammer", durability = 20 } }
pack.recipe { output = "mallet", inputs = { log = 1, gravel = 2 }, station = "bench" }
pack.recipe { output = "planks", count = 4, inputs = { log = 1 } }
pack.recipe { output = "glass", inputs = { stone = 1 }, station = "kiln" }
pack.recipe { output = "brick", inputs = { stone = 1 }, station = "bench", seconds = 5 }
