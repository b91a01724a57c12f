#include "grid/block_table.h"

#include "base/coords.h"
#include "base/result.h"
#include "grid/liquid.h"
#include "grid/state_model.h"
#include "grid/state_traits.h"

#include <stdio.h>
#include <string.h>
#include <xxhash.h>

typedef enum block_class {
    CLASS_SHADING,
    CLASS_TRANSPARENT,
    CLASS_TRANSPARENT_EMISSIVE,
    CLASS_OPAQUE_EMISSIVE,
    CLASS_OPAQUE
} block_class;

static const int class_starts[BLOCK_CLASS_COUNT + 1] = {
    FIRST_SHADING_ID,
    FIRST_CLEAR_ID,
    FIRST_TRANSPARENT_EMISSIVE_ID,
    FIRST_OPAQUE_EMISSIVE_ID,
    FIRST_OPAQUE_NON_EMISSIVE_ID,
    BLOCK_ID_END,
};

static const char *const class_names[BLOCK_CLASS_COUNT] = {
    "shading", "transparent", "emissive transparent", "emissive opaque", "opaque"};

// The ids that only built-in blocks of later versions may take. A version that adds default states
// to a class lowers its count by at least as many.
static const int reserved_id_counts[BLOCK_CLASS_COUNT] = {256, 64, 248, 256, 256};

// An emissive block has none, because its light must leave through every face.
static uint8_t get_light_barriers(const block_variant *variant) {
    return variant->info.opacity == KARST_OPAQUE && !variant_is_cube(variant) &&
                   !variant_is_emissive(variant)
               ? variant->model->closed_faces
               : 0;
}

static block_class get_block_class(const block_variant *variant) {
    const bool is_emissive = variant_is_emissive(variant);
    if (variant_is_cube(variant) && variant->info.opacity == KARST_OPAQUE)
        return is_emissive ? CLASS_OPAQUE_EMISSIVE : CLASS_OPAQUE;
    if (is_emissive || def_get_liquid(variant->def)) // see block_may_be_liquid
        return CLASS_TRANSPARENT_EMISSIVE;
    return variant->def->shades && !get_light_barriers(variant) ? CLASS_SHADING : CLASS_TRANSPARENT;
}

static bool has_namespace(const char *name) { return name[strcspn(name, ":[")] == ':'; }

// Returns `name`, or if it is foreign, its spelling with sorted states, which may be `sorted`.
static const char *make_name_key(const char *name, char sorted[LONG_NAME_SIZE]) {
    block_name parsed;
    if (!has_namespace(name) || !strchr(name, ',') || strlen(name) >= LONG_NAME_SIZE ||
        !block_name_split(&parsed, name))
        return name;
    block_name_join(&parsed, sorted);
    return sorted;
}

// Returns KARST_AIR if no variant is named `text`.
static karst_block find_id(block_table *table, const char *text) {
    const karst_block *id = hash_table_find_value(&table->ids_by_name, text);
    char sorted[LONG_NAME_SIZE];
    if (!id && !(id = hash_table_find_value(&table->ids_by_name, make_name_key(text, sorted))))
        return KARST_AIR;
    table->id_flags[*id] |= ID_EXPOSED;
    return *id;
}

// Stairs are hashed with their facing spelled out, as release 0.1 named those that terrain and
// players placed. That keeps the checksums of its worlds.
static uint64_t hash_name(const block_variant *variant) {
    if (variant->info.shape != KARST_SHAPE_STAIRS || variant_is_foreign(variant))
        return XXH3_64bits(variant->text, strlen(variant->text));
    block_name name;
    char text[LONG_NAME_SIZE];
    block_name_split(&name, variant->text);
    block_name_set(&name, "facing",
                   state_get_value(def_get_shape(variant->def), variant->state, "facing"));
    block_name_join(&name, text);
    return XXH3_64bits(text, strlen(text));
}

// Stores a copy of `variant` as `id`, with its strings in the same allocation.
static bool store_variant(block_table *table, karst_block id, const block_variant *variant,
                          karst_error *error) {
    const char *stand_in =
        variant->info.stand_in ? table->variants[variant->info.stand_in]->text : "";
    size_t stored_size = strlen(stand_in) + (*stand_in != '\0') + strlen(variant->text) + 1;
    size_t base_length = strcspn(variant->info.base_name, "[");
    char sorted[LONG_NAME_SIZE];
    const char *key = make_name_key(variant->text, sorted);
    const size_t key_size = key == sorted ? strlen(key) + 1 : 0;
    block_variant *added = heap_allocate_zeroed(
        table->content->heap, 1, sizeof *added + stored_size + base_length + 1 + key_size);
    if (!added)
        return fail_memory(error);
    char *names = (char *)(added + 1);
    snprintf(names, stored_size, "%s%s%s", stand_in, *stand_in ? "\t" : "", variant->text);
    *added = *variant;
    colour_format(variant->state.tint, added->tint_text);
    added->light_barriers = id >= FIRST_BARRIER_ID ? get_light_barriers(variant) : 0;
    added->stored = names;
    added->info.name = added->text = names + stored_size - 1 - strlen(variant->text);
    added->info.base_name = memcpy(names + stored_size, variant->info.base_name, base_length);
    added->name_key =
        key_size ? memcpy(names + stored_size + base_length + 1, key, key_size) : added->text;
    added->info.stand_in = *stand_in ? variant->info.stand_in : id;
    added->name_hash = hash_name(added);
    heap_free(table->variants[id]);
    table->variants[id] = added;
    table->id_flags[id] = ID_EXPOSED;
    table->in_order[table->count++] = id;
    return true;
}

static int get_class_size(block_class class) {
    return class_starts[class + 1] - class_starts[class];
}

static block_class get_id_class(karst_block id) {
    block_class class = CLASS_OPAQUE;
    while (id < class_starts[class])
        class--;
    return class;
}

static bool is_class_full(const block_table *table, block_class class) {
    return table->class_counts[class] >=
           get_class_size(class) - (table->reserves_ids ? reserved_id_counts[class] : 0);
}

// The class must have a free id. Blocks with light barriers take the highest, and others the
// lowest.
static karst_block find_free_id(block_table *table, block_class class, bool has_barriers) {
    int *offset = has_barriers ? &table->barrier_count : &table->lowest_free_offsets[class];
    for (;; ++*offset) {
        const karst_block id = (karst_block)(has_barriers ? class_starts[class + 1] - 1 - *offset
                                                          : class_starts[class] + *offset);
        if (!block_table_contains(table, id))
            return id;
    }
}

static void index_name(block_table *table, karst_block id) {
    const uint32_t index = hash_table_insert(&table->ids_by_name, table->variants[id]->name_key);
    BUFFER_ITEMS(karst_block, table->ids_by_name.values)[index] = id;
}

// Assigns a free id of its class to `variant`, whose name must be new.
static bool add_variant(block_table *table, const block_variant *variant, karst_block *block,
                        karst_error *error) {
    block_class class = get_block_class(variant);
    // A stored world can need more transparent ids than it had: a shading block with light barriers
    // takes one, and so may a stand-in. Light reads the traits of an emissive id from its variant.
    if (class == CLASS_TRANSPARENT && !table->reserves_ids && is_class_full(table, class) &&
        !is_class_full(table, CLASS_TRANSPARENT_EMISSIVE))
        class = CLASS_TRANSPARENT_EMISSIVE;
    if (is_class_full(table, class) || table->count + table->alias_count >= BLOCK_ID_END) {
        table->is_exhausted = true;
        return fail(error, KARST_ERROR_LIMIT,
                    "cannot add block '%.200s': a world holds at most %d variants of %s block",
                    variant->text, table->class_counts[class], class_names[class]);
    }
    const karst_block id =
        find_free_id(table, class, class == CLASS_TRANSPARENT && get_light_barriers(variant));
    if (!hash_table_reserve(&table->ids_by_name, 1))
        return fail_memory(error);
    if (!store_variant(table, id, variant, error))
        return false;
    table->class_counts[class]++;
    index_name(table, id);
    *block = id;
    return true;
}

// Blocks of one preset shape share their models.
typedef struct model_key {
    uint64_t owner; // a preset's index, or the address of a custom block's definition
    uint8_t values[KARST_MAX_PROPERTIES];
} model_key;

// Returns the table's entry for the model of `def` in `state`, which is null until it is built.
static block_model **find_model_slot(block_table *table, const block_def *def, block_state state) {
    const int preset = def_get_preset(def);
    model_key key = {.owner = preset == KARST_SHAPE_CUSTOM ? (uintptr_t)def : (uint64_t)preset};
    memcpy(key.values, state.values, sizeof key.values);
    return hash_table_reserve(&table->models, 1)
               ? (block_model **)hash_table_get_value(&table->models,
                                                      hash_table_insert(&table->models, &key))
               : nullptr;
}

static block_model *create_model(const content *content, const block_def *def, block_state state) {
    model_builder builder = model_builder_create(content->heap);
    state_build_model(&builder, content, def, state);
    block_model *model = model_finalize(&builder);
    model_builder_free(&builder);
    return model;
}

static size_t count_faces(const block_model *model) {
    size_t count = 0;
    for (int index = 0; model && index < model->form_count; index++)
        count += (size_t)model->forms[index].group_starts[MODEL_GROUP_COUNT];
    return count;
}

// While a world opens the limit is higher, so that a full one can still gain built-in blocks.
static bool check_face_count(const block_table *table, const char *name, size_t added_count,
                             karst_error *error) {
    const size_t limit = MAX_MODEL_FACES + (table->reserves_ids ? 0 : MAX_MODEL_FACES / 4);
    return added_count == 0 || table->model_face_count + added_count <= limit ||
           fail(error, KARST_ERROR_LIMIT,
                "cannot add block '%s': a world's block models have at most %d faces in all", name,
                MAX_MODEL_FACES);
}

static bool add_state(block_table *table, block_variant variant, karst_block *block,
                      karst_error *error) {
    block_model **slot = find_model_slot(table, variant.def, variant.state);
    block_model *model =
        slot && !*slot ? create_model(table->content, variant.def, variant.state) : nullptr;
    if (!slot || !(variant.model = model ? model : *slot))
        return fail_memory(error);
    variant_derive_traits(&variant, table->content);
    if (!check_face_count(table, variant.text, count_faces(model), error) ||
        !add_variant(table, &variant, block, error)) {
        heap_free(model); // a definition that is rolled back must leave no model
        return false;
    }
    *slot = model ? model : *slot;
    table->model_face_count += count_faces(model);
    return true;
}

static bool add_air(block_table *table, karst_error *error) {
    const block_def def = {.shape = KARST_SHAPE_NONE};
    block_model **slot = find_model_slot(table, &def, (block_state){});
    if (!slot || !(*slot = create_model(table->content, &def, (block_state){})))
        return fail_memory(error);
    const block_variant air = {.info = {.base_name = "air", .sounds = "", .category = ""},
                               .model = *slot,
                               .support_face = KARST_FACE_COUNT,
                               .text = "air"};
    return store_variant(table, KARST_AIR, &air, error);
}

bool block_table_intern_state(block_table *table, const block_def *def, block_state state,
                              karst_block *block, karst_error *error) {
    char text[BLOCK_TEXT_SIZE];
    block_text_format(def, state, text);
    *block = find_id(table, text);
    if (*block != KARST_AIR)
        return true;
    return add_state(table, (block_variant){.def = def, .state = state, .text = text}, block,
                     error);
}

bool block_table_find(block_table *table, const char *text, karst_block *block,
                      karst_error *error) {
    *block = find_id(table, text);
    if (*block != KARST_AIR || strcmp(text, table->variants[KARST_AIR]->text) == 0)
        return true;
    const block_def *def;
    block_state state;
    return block_text_parse(table->content, text, TEXT_TYPED, &def, &state, error) &&
           block_table_intern_state(table, def, state, block, error);
}

// If `name` already resolves, as it does once a pack defines it, `stand_in` is ignored.
static bool intern_with_stand_in(block_table *table, const char *name, karst_block stand_in,
                                 karst_block *block, karst_error *error) {
    karst_error cause;
    if (block_table_find(table, name, block, &cause))
        return true;
    if (cause.status != KARST_ERROR_ARGUMENT)
        return fail(error, cause.status, "%s", cause.message);
    block_variant variant = *table->variants[stand_in];
    variant.text = variant.info.base_name = name;
    return add_variant(table, &variant, block, error);
}

bool block_table_intern_name(block_table *table, const char *name, const block_def *def,
                             block_state state, karst_block *block, karst_error *error) {
    char canonical[LONG_NAME_SIZE];
    if (!has_namespace(name)) {
        block_text_extend(def, state, name, canonical);
        name = canonical;
    }
    karst_block stand_in;
    if (!block_table_intern_state(table, def, state, &stand_in, error))
        return false;
    // Imports may fill three quarters of each small class. Beyond that, a foreign block becomes a
    // plain cube, and a native block loses its foreign states.
    block_class class = get_block_class(table->variants[stand_in]);
    bool is_nearly_full =
        class != CLASS_OPAQUE && table->class_counts[class] > get_class_size(class) / 4 * 3;
    if (is_nearly_full && !has_namespace(name) && find_id(table, name) == KARST_AIR) {
        *block = stand_in;
        return true;
    }
    return (!is_nearly_full || block_table_find(table, COLOUR_BLOCK, &stand_in, error)) &&
           intern_with_stand_in(table, name, stand_in, block, error);
}

static bool is_valid_stand_in(const block_def *def, const char *name) {
    size_t length = strlen(def->name);
    for (const char *character = name; *character; character++)
        if ((unsigned char)*character < ' ')
            return false;
    return strlen(name) < LONG_NAME_SIZE && def->shape != KARST_SHAPE_WATER &&
           (has_namespace(name) || (strncmp(name, def->name, length) == 0 && name[length] == '['));
}

bool block_table_restore(block_table *table, const char *stored, karst_block *block,
                         karst_error *error) {
    const char *tab = strchr(stored, '\t');
    char stand_in_text[BLOCK_TEXT_SIZE + 1];
    snprintf(stand_in_text, sizeof stand_in_text, "%.*s", (int)strcspn(stored, "\t"), stored);
    const block_def *def;
    block_state state;
    if (!block_text_parse(table->content, stand_in_text, TEXT_STORED, &def, &state, error))
        return false;
    const char *name = tab ? tab + 1 : stored;
    if (tab && !is_valid_stand_in(def, name))
        return fail(error, KARST_ERROR_ARGUMENT, "'%s' is not a valid stand-in for '%s'",
                    stand_in_text, name);
    // A state that was foreign when it was stored may be one of the block's own now.
    char canonical[LONG_NAME_SIZE];
    if (!has_namespace(name)) {
        block_name parsed;
        block_name_split(&parsed, name);
        block_state_read(def, &state, &parsed);
        block_text_extend(def, state, name, canonical);
        name = canonical;
    }
    return block_table_intern_state(table, def, state, block, error) &&
           intern_with_stand_in(table, name, *block, block, error);
}

bool block_table_has_base_name(const block_table *table, const char *base_name) {
    for (int index = 0; index < table->count; index++)
        if (strcmp(table->variants[table->in_order[index]]->info.base_name, base_name) == 0)
            return true;
    return false;
}

// ---- Reclaiming ids ----

void id_holder_attach(id_holder *holder, block_table *table) {
    holder->next = table->holders;
    holder->link = &table->holders;
    if (holder->next)
        holder->next->link = &holder->next;
    table->holders = holder;
}

void id_holder_detach(id_holder *holder) {
    if (!holder->link)
        return;
    *holder->link = holder->next;
    if (holder->next)
        holder->next->link = holder->link;
    holder->link = nullptr;
}

void block_table_update_flags(block_table *table, uint8_t set, uint8_t cleared) {
    for (int index = 0; index < table->count; index++) {
        uint8_t *flags = &table->id_flags[table->in_order[index]];
        *flags = (uint8_t)((*flags | set) & ~cleared);
    }
}

void block_table_mark_retained(const block_table *table, bool keeps_exposed,
                               bool used[BLOCK_ID_END]) {
    for (const id_holder *holder = table->holders; holder; holder = holder->next)
        holder->mark(holder, used);
    const unsigned kept_flags = ID_PINNED | (keeps_exposed ? ID_EXPOSED : 0U);
    for (int index = 0; index < table->count; index++) {
        const karst_block id = table->in_order[index];
        const block_variant *variant = table->variants[id];
        if (used[id] || table->id_flags[id] & kept_flags ||
            (variant->info.stand_in == id && variant_is_stateless(variant)))
            used[id] = used[variant->info.stand_in] = true;
    }
}

// The name index keeps its capacity, so refilling it cannot fail.
void block_table_free_ids(block_table *table, const bool kept[BLOCK_ID_END]) {
    const int old_count = table->count;
    table->count = 1; // air
    hash_table_clear(&table->ids_by_name);
    for (int index = 1; index < old_count; index++) {
        const karst_block id = table->in_order[index];
        if (kept[id]) {
            table->in_order[table->count++] = id;
            index_name(table, id);
        } else {
            table->id_flags[id] = ID_FREED;
            table->class_counts[get_id_class(id)]--;
        }
    }
    memset(table->lowest_free_offsets, 0, sizeof table->lowest_free_offsets);
    table->barrier_count = 0;
    table->generation++;
}

// ---- Lifetime ----

static bool create_table(block_table **out_table, const content *content, int default_count,
                         karst_error *error) {
    block_table *table = heap_allocate_zeroed(content->heap, 1, sizeof *table);
    if (!table)
        return fail_memory(error);
    table->content = content;
    table->ids_by_name = hash_table_make_map(content->heap, HASH_STRING_KEYS, sizeof(karst_block));
    table->models = hash_table_make_map(content->heap, sizeof(model_key), sizeof(block_model *));
    constexpr size_t initial_capacity = 4096; // a low load factor makes lookups faster
    bool ok = (hash_table_reserve(&table->ids_by_name, initial_capacity) || fail_memory(error)) &&
              add_air(table, error);
    for (int def = 0; ok && def < default_count; def++)
        ok = block_table_intern_state(table, content->blocks[def], (block_state){},
                                      &(karst_block){0}, error);
    if (!ok || !block_table_find(table, WATER_BLOCK, &table->water, error)) {
        block_table_destroy(table);
        return false;
    }
    *out_table = table;
    return true;
}

bool block_table_create(block_table **table, const content *content, karst_error *error) {
    return create_table(table, content, content->block_count, error);
}

bool block_table_create_minimal(block_table **table, const content *content, karst_error *error) {
    return create_table(table, content, 0, error);
}

void block_table_destroy(block_table *table) {
    if (!table)
        return;
    while (table->holders)
        id_holder_detach(table->holders);
    for (int index = 0; index < table->count; index++)
        heap_free(table->variants[table->in_order[index]]);
    for (int id = 0; table->generation > 0 && id < BLOCK_ID_END; id++)
        if (table->id_flags[id] & ID_FREED)
            heap_free(table->variants[id]);
    for (size_t index = 0; index < table->models.count; index++)
        heap_free(BUFFER_ITEMS(block_model *, table->models.values)[index]);
    hash_table_free(&table->models);
    hash_table_free(&table->ids_by_name);
    heap_free(table);
}
