#include "remote/stale_sectors.h"

#include "common/failure.h"

enum { MAX_SECTOR_COUNT = 1 << 22 };

typedef struct sector_state {
    bool is_stale, is_requested;
} sector_state;

bool stale_sectors_set(stale_sectors *self, chunk_position sector, bool is_stale,
                       karst_error *error) {
    if (self->sectors.count >= MAX_SECTOR_COUNT)
        return failure(error, KARST_ERROR_LIMIT, "a replica knows at most %d edited sectors",
                       MAX_SECTOR_COUNT);
    sector_state *state = chunk_map_obtain(&self->sectors, sector, sizeof *state);
    if (!state)
        return failure(error, KARST_ERROR_MEMORY, "no memory for another sector");
    self->count = self->count - state->is_stale + is_stale;
    *state = (sector_state){.is_stale = is_stale};
    return true;
}

typedef struct search {
    bool has_stale, has_unrequested;
    bool can_request;
} search;

static void examine_sector(void *context, void *value) {
    search *search = context;
    sector_state *state = value;
    search->has_stale |= state->is_stale;
    if (state->is_stale && !state->is_requested && search->can_request)
        search->has_unrequested = state->is_requested = true;
}

// If memory runs out, a later call requests them.
bool stale_sectors_request(stale_sectors *self, karst_box box) {
    if (self->count == 0)
        return true;
    search search = {.can_request = array_reserve(&self->requests, self->requests.count + 1)};
    chunk_map_visit_sectors(&self->sectors, box, examine_sector, &search);
    if (search.has_unrequested)
        self->requests.items[self->requests.count++] = box;
    return !search.has_stale;
}

// A viewer repeats a rejected read many times in a frame, so the message is not formatted.
bool stale_sectors_check_read(stale_sectors *self, karst_box box, karst_error *error) {
    if (stale_sectors_request(self, box))
        return true;
    self->has_rejected = true;
    self->rejected_box = box;
    *error = (karst_error){KARST_ERROR_FILE, "that area is still downloading: try again"};
    return false;
}

void stale_sectors_forget_requests(stale_sectors *self) {
    self->requests.count = 0;
    FOR_CHUNK_MAP (slot, &self->sectors)
        ((sector_state *)slot->value)->is_requested = false;
}

void stale_sectors_free(stale_sectors *self) {
    chunk_map_free(&self->sectors);
    array_free(&self->requests);
    *self = (stale_sectors){};
}
