return { description = "Build and sculpt freely, with crafting, chests and animals." }
