-- An empty world.
terrain.world { spawn = { rule = "exact", near = { 0.5, 0, 0.5 } } }
