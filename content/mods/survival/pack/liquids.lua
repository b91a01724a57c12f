pack.liquid {
    name = "lava", tiles = "tiles/lava.png", light = { 15, 9, 3 }, range = 3, viscosity = 4,
    reactions = { water = "stone" },
}
