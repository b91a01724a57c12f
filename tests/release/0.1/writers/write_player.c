// Writes the player, counted steps and host records, with the game's own inventory code.
#include "game/accounts.h"
#include "game/player.h"

#include <assert.h>
#include <string.h>

static karst_world *world;

static void fill_row(const char *name, int last_x, int z) {
    karst_block block;
    assert(karst_block_find(world, name, &block, NULL));
    assert(karst_fill(world, (karst_box){{-3, 0, z}, {last_x, 0, z}}, block, NULL));
}

int main(int argc, char **argv) {
    player *player;
    assert(karst_world_open(&world, &(karst_world_desc){.path = argv[1]}, NULL));
    assert(player_open(&player, world, NULL));
    player->creative = false;
    player->inventory.selected = 2;
    assert(player_teleport(player, (karst_point){7.25, 0, -9.5}, NULL));

    accounts_keep(player, false);
    fill_row("sand", 6, 0);
    accounts_keep(player, true);
    fill_row("brick", 8, 1);
    fill_row("air", 1, 0);
    karst_stroke_begin(world);
    fill_row("stone", 3, 2);
    fill_row("planks", 4, 3);
    assert(karst_stroke_end(world, NULL));
    accounts_keep(player, false);
    fill_row("brick", 2, 4);
    accounts_keep(player, true);
    fill_row("glass", 5, 5);
    accounts_keep(player, false);
    fill_row("glass", 2, 6);
    assert(karst_undo(world, NULL, NULL) && karst_undo(world, NULL, NULL));

    unsigned char bytes[1000];
    char longest_key[117] = {0};
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (unsigned char)(i * 7);
    memset(longest_key, 'k', 116);
    assert(karst_record_put(world, "empty", "", 0, NULL));
    assert(karst_record_put(world, "binary", bytes, sizeof bytes, NULL));
    assert(karst_record_put(world, "replaced", "first value", 11, NULL));
    assert(karst_world_save(world, NULL));
    assert(karst_record_put(world, "replaced", "second", 6, NULL));
    assert(karst_record_put(world, "quests/caf\xc3\xa9 1", "done", 4, NULL));
    assert(karst_record_put(world, longest_key, "x", 1, NULL));

    if (argc > 2) { // exits without closing, inside a counted stroke
        accounts_keep(player, true);
        karst_stroke_begin(world);
        fill_row("log", 9, -2);
        assert(karst_world_save(world, NULL));
        _Exit(0);
    }
    player_close(player);
    assert(karst_world_close(world, NULL));
}
