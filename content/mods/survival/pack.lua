pack.tiles { folder = "tiles" }
pack.sounds { folder = "sounds" }
require "pack.items"
require "pack.blocks"
require "pack.mining"
require "pack.recipes"
require "pack.creatures"
require "pack.liquids"
