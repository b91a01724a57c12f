// One MOD_EXTENSION(name) for each `const mod_extension name`.
MOD_EXTENSION(handle_extension)
MOD_EXTENSION(event_extension)
MOD_EXTENSION(player_extension)
MOD_EXTENSION(storage_extension)
MOD_EXTENSION(timer_extension)
MOD_EXTENSION(cell_timer_extension)
MOD_EXTENSION(random_tick_extension)
MOD_EXTENSION(effects_extension)
