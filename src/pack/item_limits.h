// The ranges of the numbers in the definitions of items, for the Lua reader and the stored format.
#pragma once

enum {
    MAX_TOOL_LEVEL = 255,
    MAX_DURABILITY = 1'000'000,
    MAX_ITEM_FACTOR = 10'000,  // of a tool's speed and damage
    MAX_ITEM_SECONDS = 86'400, // of a hardness or a recipe
};

constexpr double MIN_TOOL_SPEED = 0.01;
constexpr double MIN_DROP_CHANCE = 1e-6;
