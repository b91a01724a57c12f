// A Sponge schematic of version 2, which more programs read than version 3.
#include "base/result.h"
#include "formats/export/model_writers.h"
#include "formats/export/schematic_export.h"
#include "formats/nbt.h"

enum { VERSION = 2 };

typedef struct variant_run {
    uint16_t variant, length;
} variant_run;

typedef struct schem_writer {
    palette_builder *builder;
    deflater *output;
    int3 size;
    buffer variant_runs;   // of every cell written so far, if any type is a variant
    buffer block_entities; // the whole tag
} schem_writer;

static uint16_t get_palette_entry_index(const palette_builder *builder, int type_id,
                                        bool of_variant) {
    const cell_type *kind = type_id ? palette_get_type(builder, type_id) : nullptr;
    return !kind ? 0 : of_variant ? kind->variant : kind->entry;
}

static size_t get_varint_size(uint16_t index) {
    return index < 1 << 7 ? 1 : index < 1 << 14 ? 2 : 3;
}

static inline void fill_varints(uint8_t *bytes, uint16_t index, size_t size, size_t count) {
    for (; count > 0; count--)
        for (size_t byte = 0; byte < size; byte++)
            *bytes++ = (uint8_t)((index >> 7 * byte & 0x7f) | (byte < size - 1) << 7);
}

// `size` is the varint size of `index`, and a constant in each caller.
[[gnu::always_inline]] static inline void write_varints(schem_writer *writer, uint16_t index,
                                                        size_t size, size_t length) {
    for (size_t step; length > 0; length -= step) {
        step = length < DEFLATER_BATCH_BYTES ? length : DEFLATER_BATCH_BYTES;
        uint8_t *bytes = buffer_extend(&writer->output->batch, step * size);
        if (bytes && step == 1) // the usual run of a detailed build
            fill_varints(bytes, index, size, 1);
        else if (bytes)
            fill_varints(bytes, index, size, step);
        deflater_compress_if_full(writer->output);
    }
}

[[gnu::always_inline]] static inline void write_run(schem_writer *writer, uint16_t index,
                                                    size_t length) {
    const size_t size = get_varint_size(index);
    if (size == 1)
        write_varints(writer, index, 1, length);
    else if (size == 2)
        write_varints(writer, index, 2, length);
    else
        write_varints(writer, index, 3, length);
}

static void append_variant_run(buffer *runs, uint16_t variant, size_t length) {
    variant_run *last =
        runs->size ? (variant_run *)(void *)(runs->bytes + runs->size) - 1 : nullptr;
    if (last && last->variant == variant && last->length + length <= UINT16_MAX) {
        last->length += (uint16_t)length;
        return;
    }
    for (size_t step; length > 0; length -= step) {
        step = length < UINT16_MAX ? length : UINT16_MAX;
        BUFFER_APPEND(variant_run, runs, (variant_run){variant, (uint16_t)step});
    }
}

static void write_runs(void *context, const buffer *runs) {
    schem_writer *writer = context;
    const palette_builder *builder = writer->builder;
    FOR_BUFFER (const cell_run, item, *runs) {
        write_run(writer, get_palette_entry_index(builder, item->type_id, false), item->length);
        if (builder->has_variants)
            append_variant_run(&writer->variant_runs,
                               get_palette_entry_index(builder, item->type_id, true), item->length);
    }
}

static size_t compute_array_size(const schem_writer *writer, bool of_variants) {
    const palette_builder *builder = writer->builder;
    size_t size = (size_t)box_get_volume(builder->job->desc.box);
    for (int type_id = 1; type_id <= palette_count_types(builder); type_id++)
        size += palette_get_type(builder, type_id)->cells *
                (get_varint_size(get_palette_entry_index(builder, type_id, of_variants)) - 1);
    return size;
}

static bool write_cells(schem_writer *writer, karst_error *error) {
    nbt_write_integer_tag(&writer->output->batch, NBT_BYTE_ARRAY, "BlockData",
                          compute_array_size(writer, false));
    return cell_runs_visit(writer->builder, ORDER_MINECRAFT, write_runs, writer, error) &&
           (!writer->variant_runs.failed || fail_memory(error));
}

static bool write_variants(schem_writer *writer, karst_error *error) {
    nbt_write_integer_tag(&writer->output->batch, NBT_BYTE_ARRAY, "KarstVariants",
                          compute_array_size(writer, true));
    deflater_select_run_length_coding(writer->output);
    FOR_BUFFER (const variant_run, item, writer->variant_runs) {
        const size_t expected_size = writer->output->batch.size + item->length;
        write_run(writer, item->variant, item->length);
        const bool has_compressed = writer->output->batch.size < expected_size;
        if (has_compressed && !export_advance(writer->builder->job, RUNS_END_FRACTION, error))
            return false;
    }
    return true;
}

// Writes the entries in index order, which the metadata relies on.
static bool write_palette(schem_writer *writer, karst_error *error) {
    const palette_builder *builder = writer->builder;
    const char **names = heap_allocate(writer->output->batch.heap,
                                       (size_t)(builder->entry_count + 1) * sizeof *names);
    if (!names)
        return fail_memory(error);
    names[0] = "minecraft:air";
    for (int type_id = 1; type_id <= palette_count_types(builder); type_id++)
        names[palette_get_type(builder, type_id)->entry] = palette_get_type(builder, type_id)->name;
    nbt_write_integer_tag(&writer->output->batch, NBT_INT, "PaletteMax",
                          (uint64_t)builder->entry_count + 1);
    nbt_write_tag(&writer->output->batch, NBT_COMPOUND, "Palette");
    for (int entry = 0; entry <= builder->entry_count; entry++)
        nbt_write_integer_tag(&writer->output->batch, NBT_INT, names[entry], (uint64_t)entry);
    nbt_write_big_endian(&writer->output->batch, NBT_END, 1);
    heap_free(names);
    return true;
}

static bool write_metadata(schem_writer *writer, karst_error *error) {
    const palette_builder *builder = writer->builder;
    nbt_write_tag(&writer->output->batch, NBT_COMPOUND, "Metadata");
    if (builder->metadata.size) {
        nbt_write_integer_tag(&writer->output->batch, NBT_BYTE_ARRAY, "KarstNotes",
                              builder->metadata.size);
        buffer_append(&writer->output->batch, builder->metadata.bytes, builder->metadata.size);
    }
    if (builder->has_variants && !write_variants(writer, error))
        return false;
    nbt_write_big_endian(&writer->output->batch, NBT_END, 1);
    return true;
}

static bool write_schematic(schem_writer *writer, karst_error *error) {
    nbt_write_tag(&writer->output->batch, NBT_COMPOUND, "Schematic");
    nbt_write_integer_tag(&writer->output->batch, NBT_INT, "Version", VERSION);
    nbt_write_integer_tag(&writer->output->batch, NBT_INT, "DataVersion", MINECRAFT_DATA_VERSION);
    nbt_write_integer_tag(&writer->output->batch, NBT_SHORT, "Width", (uint64_t)writer->size.x);
    nbt_write_integer_tag(&writer->output->batch, NBT_SHORT, "Height", (uint64_t)writer->size.y);
    nbt_write_integer_tag(&writer->output->batch, NBT_SHORT, "Length", (uint64_t)writer->size.z);
    nbt_write_integer_tag(&writer->output->batch, NBT_INT_ARRAY, "Offset", 3);
    for (int axis = 0; axis < 3; axis++)
        nbt_write_big_endian(&writer->output->batch, 0, 4);
    if (!write_palette(writer, error) || !write_cells(writer, error))
        return false;
    buffer_append(&writer->output->batch, writer->block_entities.bytes,
                  writer->block_entities.size);
    if (!write_metadata(writer, error))
        return false;
    nbt_write_big_endian(&writer->output->batch, NBT_END, 1);
    return deflater_finish(writer->output, error);
}

static bool check_size(const schematic_export *schematic, const schem_writer *writer,
                       karst_error *error) {
    const palette_builder *builder = writer->builder;
    return schematic_check_size(schematic,
                                compute_array_size(writer, false) + writer->block_entities.size +
                                    (builder->has_variants ? compute_array_size(writer, true) : 0) +
                                    2 * builder->metadata.size,
                                error);
}

static bool write_file(schematic_export *schematic, karst_error *error) {
    heap *heap = schematic->output.batch.heap;
    schem_writer writer = {.builder = &schematic->builder,
                           .output = &schematic->output,
                           .size = schematic->size,
                           .variant_runs.heap = heap,
                           .block_entities.heap = heap};
    const bool ok =
        sign_list_write(&schematic->signs, SIGNS_SPONGE, &writer.block_entities, error) &&
        check_size(schematic, &writer, error) && write_schematic(&writer, error);
    buffer_free(&writer.variant_runs);
    buffer_free(&writer.block_entities);
    return ok;
}

bool schem_write(export_job *job, karst_error *error) {
    return schematic_export_run(job, NAMING_MINECRAFT, write_file, error);
}
