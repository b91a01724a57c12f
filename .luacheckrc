std = "lua54"
max_line_length = 100

-- What the engine and the program give to each kind of Lua file.
files["**/pack.lua"] = { read_globals = { "pack" } }
files["content/mods"] = { read_globals = { "pack", "game", "world" } }
files["content/annotations"] = { globals = { "pack", "game", "world", "player" },
    unused = false, max_line_length = false }
files["content/terrains"] = { read_globals = { "terrain" } }
files["content/vegetation.lua"] = { read_globals = { "terrain" } }
files["examples"] = { read_globals = { "pack", "terrain", "world", "player" } }
files["tests"] = { read_globals = { "pack", "game", "terrain", "world", "player" } }
files["tools"] = { read_globals = { "world" } }
files["docs"] = { read_globals = { "world", "player" } }
files["bench"] = { read_globals = { "game", "world", "player" } }

-- The files of the built-in pack share globals, as do those of the foreign blocks.
files["content/*.lua"] = { allow_defined_top = true, read_globals = { "pack" } }
