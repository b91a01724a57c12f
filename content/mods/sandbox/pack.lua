pack.sounds { folder = "sounds" }
pack.block { name = "chest", like = "chest", usable = true, inventories = { main = 27 } }
require "pack.animals"
require "pack.recipes"
