game.set_rules { health = true, mining = true, creative = false, flight = false, tools = false,
    starter_items = false }

require "health"
require "beds"
require "ores"
require "workbench"
require "furnace"
require "farming"
require "spawning"
require "combat"
require "loot"
require "goals"
