// Random ticks. A sweep visits each chunk near a player once, over a second or more, and samples
// the listened blocks in it. A chunk that has none is skipped until its blocks change.
#include "common/point_math.h"
#include "mods/state.h"
#include "net/chunk_map.h"

#include <math.h>
#include <string.h>

enum {
    CHUNK_RADIUS = 2,
    CHUNK_VOLUME = 1 << (3 * CHUNK_SIZE_BITS),
    SWEEP_TICKS = MOD_TICKS_PER_SECOND,
    MAX_SAMPLES_PER_VISIT = 256, // on average, for one listener
    // The work of one tick is bounded in these units.
    TICK_BUDGET = 1024,
    READ_COST = 32,
    LOAD_COST = 512,
    CALL_COST = 1,
};

typedef enum block_interest : uint8_t {
    INTEREST_UNKNOWN,
    INTEREST_NONE,
    INTEREST_LISTENED
} block_interest;

typedef struct swept_chunk {
    uint64_t visit_tick;
    bool lacks_blocks;
} swept_chunk;

typedef struct random_ticks {
    chunk_map chunks; // of swept_chunk
    size_t next_slot;
    uint64_t sweep_tick; // when the sweep began
    uint64_t random_state;
    int budget;
    bool is_listening; // to the world's changes

    uint32_t version, block_generation; // for which `interests` and `lacks_blocks` hold
    block_interest interests[UINT16_MAX + 1];
    karst_block blocks[CHUNK_VOLUME];
    uint16_t candidates[CHUNK_VOLUME]; // indexes into `blocks`
} random_ticks;

// Returns a number in (0, 1], from a 64-bit linear congruential generator.
static double generate_fraction(random_ticks *state) {
    state->random_state = state->random_state * 6364136223846793005U + 1442695040888963407U;
    return (double)((state->random_state >> 11) + 1) * 0x1p-53;
}

static void handle_change(void *context, const karst_change *change) {
    const random_ticks *state = context;
    swept_chunk *chunk =
        change->blocks ? chunk_map_find(&state->chunks, chunk_from_cell(change->box.low)) : nullptr;
    if (chunk)
        chunk->lacks_blocks = false;
}

// A chunk for which memory runs out misses this sweep.
static void add_chunk(chunk_map *chunks, const chunk_map *previous, chunk_position position,
                      uint64_t tick) {
    if (position.y * KARST_CHUNK_SIZE < KARST_MIN_Y || position.y * KARST_CHUNK_SIZE > KARST_MAX_Y)
        return;
    const swept_chunk *known = chunk_map_find(previous, position);
    swept_chunk *chunk = chunk_map_obtain(chunks, position, sizeof *chunk);
    if (chunk)
        *chunk = known ? *known : (swept_chunk){.visit_tick = tick - 1};
}

static void begin_sweep(const mods *mods, random_ticks *state) {
    chunk_map chunks = {};
    for (const player *player = nullptr; (player = sim_get_next_player(mods->desc.sim, player));) {
        const chunk_position centre = chunk_from_cell(cell_from_point(player->body.feet));
        for (int y = centre.y - CHUNK_RADIUS; y <= centre.y + CHUNK_RADIUS; y++)
            for (int z = centre.z - CHUNK_RADIUS; z <= centre.z + CHUNK_RADIUS; z++)
                for (int x = centre.x - CHUNK_RADIUS; x <= centre.x + CHUNK_RADIUS; x++)
                    add_chunk(&chunks, &state->chunks, (chunk_position){x, y, z}, mods->tick);
    }
    chunk_map_free(&state->chunks);
    state->chunks = chunks;
    state->next_slot = 0;
    state->sweep_tick = mods->tick;
}

static const handle_list *get_listeners(const mod *mod) {
    return &mod->listeners[MOD_EVENT_BLOCK_RANDOM_TICK];
}

static block_interest compute_interest(const mods *mods, karst_block block) {
    const char *name = karst_block_describe(mods->world, block)->name;
    FOR_MODS (mod, mods)
        for (size_t index = 0; index < get_listeners(mod)->count; index++)
            if (filter_matches(get_listeners(mod)->items[index]->filters[FILTER_BLOCK], name))
                return INTEREST_LISTENED;
    return INTEREST_NONE;
}

static size_t list_candidates(const mods *mods, random_ticks *state) {
    size_t count = 0;
    for (size_t index = 0; index < CHUNK_VOLUME; index++) {
        block_interest *interest = &state->interests[state->blocks[index]];
        if (*interest == INTEREST_NONE)
            continue;
        if (*interest == INTEREST_UNKNOWN)
            *interest = compute_interest(mods, state->blocks[index]);
        if (*interest == INTEREST_LISTENED)
            state->candidates[count++] = (uint16_t)index;
    }
    return count;
}

// It reads the cell again, since an earlier listener may have changed it.
static void tick_cell(const mods *mods, random_ticks *state, const mod_handle *listener,
                      karst_cell cell) {
    karst_contents contents;
    if (!karst_get(mods->world, cell, &contents, nullptr))
        return;
    const char *name = karst_block_describe(mods->world, contents.block)->name;
    if (!filter_matches(listener->filters[FILTER_BLOCK], name))
        return;
    state->budget -= CALL_COST;
    mod_callback_call(listener->callback, push_mod_event,
                      &(mod_event){.cell = &cell, .block = name});
}

// The gaps between the sampled candidates have a geometric distribution.
static void sample_candidates(mod *mod, random_ticks *state, const mod_handle *listener,
                              karst_cell origin, size_t count, double elapsed_ticks) {
    const double probability = fmin(
        fmin(elapsed_ticks / listener->interval_ticks, MAX_SAMPLES_PER_VISIT / (double)count), 1);
    for (double position = -1; mod_is_running(mod);) {
        position += 1 + floor(log(generate_fraction(state)) / log1p(-probability));
        if (!(position < (double)count))
            return;
        const int index = state->candidates[(size_t)position], mask = KARST_CHUNK_SIZE - 1;
        tick_cell(mod->mods, state, listener,
                  (karst_cell){origin.x + (index & mask), origin.y + (index >> 2 * CHUNK_SIZE_BITS),
                               origin.z + (index >> CHUNK_SIZE_BITS & mask)});
    }
}

// A chunk that the edge of the world cuts gets no ticks.
static void visit_chunk(const mods *mods, random_ticks *state, chunk_position position,
                        swept_chunk *chunk) {
    const karst_box box = chunk_get_bounds(position);
    const double elapsed_ticks = (double)(mods->tick - chunk->visit_tick);
    chunk->visit_tick = mods->tick;
    if (chunk->lacks_blocks || box.high.x - box.low.x != KARST_CHUNK_SIZE - 1 ||
        box.high.z - box.low.z != KARST_CHUNK_SIZE - 1)
        return;
    state->budget -= karst_is_loaded(mods->world, box) ? READ_COST : LOAD_COST;
    if (!karst_read_box(mods->world, box, &(karst_cell_arrays){.blocks = state->blocks}, nullptr))
        return;
    const size_t count = list_candidates(mods, state);
    chunk->lacks_blocks = count == 0;
    FOR_MODS (mod, mods)
        for (size_t index = 0, listener_count = get_listeners(mod)->count;
             count > 0 && index < listener_count && mod_is_running(mod); index++)
            sample_candidates(mod, state, get_listeners(mod)->items[index], box.low, count,
                              elapsed_ticks);
}

static void run_random_ticks(mods *mods, void *context) {
    random_ticks *state = context;
    if (mods->random_tick_version == 0)
        return;
    const uint32_t generation = karst_block_get_generation(mods->world);
    if (state->version != mods->random_tick_version || state->block_generation != generation) {
        state->version = mods->random_tick_version;
        state->block_generation = generation;
        memset(state->interests, INTEREST_UNKNOWN, sizeof state->interests);
        FOR_CHUNK_MAP (slot, &state->chunks)
            ((swept_chunk *)slot->value)->lacks_blocks = false;
    }
    if (!state->is_listening)
        state->is_listening =
            karst_world_add_listener(mods->world, (karst_listener){handle_change, state}, nullptr);
    const size_t slot_count = state->chunks.slot_count;
    if (slot_count == 0 ||
        (state->next_slot == slot_count && mods->tick >= state->sweep_tick + SWEEP_TICKS))
        begin_sweep(mods, state);
    const chunk_map *chunks = &state->chunks;
    const uint64_t due_count =
        chunks->slot_count * (mods->tick - state->sweep_tick + 1) / SWEEP_TICKS;
    for (state->budget = TICK_BUDGET;
         state->budget > 0 && state->next_slot < chunks->slot_count && state->next_slot < due_count;
         state->next_slot++) {
        const chunk_map_slot *slot = &chunks->slots[state->next_slot];
        if (slot->value)
            visit_chunk(mods, state, slot->key, slot->value);
    }
}

static void open_random_ticks(mods *mods, void *context) {
    random_ticks *state = context;
    state->random_state = (uint64_t)karst_world_describe(mods->world).seed + mods->tick;
}

static void close_random_ticks(mods *mods, void *context) {
    random_ticks *state = context;
    karst_world_remove_listener(mods->world, (karst_listener){handle_change, state});
    chunk_map_free(&state->chunks);
}

const mod_extension random_tick_extension = {.state_size = sizeof(random_ticks),
                                             .open = open_random_ticks,
                                             .close = close_random_ticks,
                                             .tick = run_random_ticks};
