// Builds the palette of the export of a model. A first pass collects the distinct cell types in
// the box. The writer then names each type, and types with equal names share a palette entry. A
// second pass gives the writer the cells.
#pragma once

#include "formats/export/sign_write.h"
#include "formats/export_job.h"
#include "formats/model.h"

typedef struct cell_type {
    const block_variant *block; // the water block for plain water; nullptr for ground
    karst_material material;
    uint8_t water;
    // Only for a schematic. `connections` is as foreign_export takes it.
    uint8_t connections;
    bool is_void;
    uint64_t cells;

    char *name;
    uint8_t param2;   // of a Luanti node
    uint16_t entry;   // from 1
    uint16_t variant; // from 0, among the types of that entry
    uint16_t index;   // from 1, among all pairs of an entry and a variant
} cell_type;

typedef struct palette_builder {
    export_job *job;
    buffer types;
    uint16_t *type_ids; // from 1, by cell key; air is 0
    sign_list *signs;   // nullptr unless the export is a schematic
    hash_table connected_type_ids;
    bool is_scanned;
    int entry_count, index_count;
    bool has_variants;
    buffer metadata; // see model_read_metadata
} palette_builder;

// Reports progress from 0 to 0.5. Call palette_free afterwards, even on failure. A schematic passes
// `signs`, which the scan fills; its cell types then also distinguish connections and voids.
[[nodiscard]] bool palette_scan_box(palette_builder *builder, export_job *job, sign_list *signs,
                                    karst_error *error);
void palette_free(palette_builder *builder);

static inline int palette_count_types(const palette_builder *builder) {
    return (int)BUFFER_COUNT(cell_type, builder->types);
}
static inline cell_type *palette_get_type(const palette_builder *builder, int number) {
    return &BUFFER_ITEMS(cell_type, builder->types)[number - 1];
}

[[nodiscard]] bool palette_set_name(palette_builder *builder, int number, const char *name,
                                    karst_error *error);

// Assigns entries and variants, and formats `metadata`. Every type must have a name.
[[nodiscard]] bool palette_assign_entries(palette_builder *builder, karst_error *error);

// Receives `count` type ids along x from `start`, which is relative to the box's low corner. The
// array has CHUNK_SIZE elements.
typedef void palette_row_visitor(void *context, int3 start, const uint16_t *type_ids, int count);

// Visits the rows of `part` chunk by chunk, skipping chunks of air, and reports `fraction`.
[[nodiscard]] bool palette_visit_rows(palette_builder *builder, karst_box part, double fraction,
                                      palette_row_visitor *visit, void *context,
                                      karst_error *error);
