#include "sim/replay.h"

#include "common/failure.h"
#include "sim/command_codec.h"
#include "sim/sim.h"

// Reading a cell loads its chunk. Cells outside the world fail, and need no loading.
static void load_neighbour_chunks(void *world, const karst_change *change) {
    for (int index = 0; index < 27; index++) {
        karst_cell cell = {change->box.low.x + (index % 3 - 1) * KARST_CHUNK_SIZE,
                           change->box.low.y + (index / 3 % 3 - 1) * KARST_CHUNK_SIZE,
                           change->box.low.z + (index / 9 - 1) * KARST_CHUNK_SIZE};
        karst_get(world, cell, &(karst_contents){}, nullptr);
    }
}

static bool execute_log(sim *sim, const uint8_t *bytes, size_t size, karst_error *error) {
    for (size_t offset = 0, consumed; offset < size; offset += consumed) {
        command command;
        karst_error cause;
        if (!command_decode(bytes + offset, size - offset, &command, &consumed, &cause) ||
            !sim_execute(sim, &command, &cause))
            return failure(error, cause.status, "command log, byte %zu: %s", offset, cause.message);
    }
    return true;
}

bool sim_replay(karst_world *world, const uint8_t *bytes, size_t size, karst_error *error) {
    sim *sim;
    if (!sim_open(&sim, &(sim_desc){world, .synchronous = true}, error))
        return false;
    karst_listener previous =
        karst_world_set_listener(world, (karst_listener){load_neighbour_chunks, world});
    bool replayed = execute_log(sim, bytes, size, error) && sim_save(sim, error);
    karst_world_set_listener(world, previous);
    sim_close(sim);
    return replayed;
}
