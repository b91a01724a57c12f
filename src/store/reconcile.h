// Makes a store consistent after some of its values have been lost.
#pragma once

#include "base/pool.h"
#include "store/store.h"

typedef struct loss_reporter {
    // `key` names a value or a whole undo step, of which `key_count` values are missing.
    void (*report)(void *context, const char *key, size_t key_count);
    void *context;
} loss_reporter;

// Also migrates `store`. A lost seed, pack or recipe is copied from `defaults`.
[[nodiscard]] bool reconcile_store(store *store, struct store *defaults, pool *pool,
                                   loss_reporter losses, karst_error *error);
