// A Luanti schematic of version 4. Types that share a node have a name each, so the cells need no
// variants.
#include "base/result.h"
#include "formats/export/model_writers.h"
#include "formats/export/schematic_export.h"
#include "formats/nbt.h"

enum { VERSION = 4, NEVER = 0, ALWAYS = 127, BYTES_PER_NODE = 4 };

typedef struct byte_run {
    uint8_t value;
    uint32_t length;
} byte_run;

// The file has every id, then every param1, then every param2.
typedef struct mts_writer {
    schematic_export *schematic;
    buffer parameters[2]; // of byte_run
} mts_writer;

// Writes `value` `count` times, in `width` bytes each.
static inline void write_repeated(deflater *output, uint16_t value, size_t width, size_t count) {
    for (size_t step; count > 0; count -= step) {
        step = count < DEFLATER_BATCH_BYTES ? count : DEFLATER_BATCH_BYTES;
        uint8_t *bytes = buffer_extend(&output->batch, step * width);
        for (size_t index = 0; bytes && index < step * width; index++)
            bytes[index] = (uint8_t)(value >> 8 * (width - 1 - index % width));
        deflater_compress_if_full(output);
    }
}

static void append_byte_run(buffer *runs, uint8_t value, uint32_t length) {
    byte_run *last = runs->size ? (byte_run *)(void *)(runs->bytes + runs->size) - 1 : nullptr;
    if (last && last->value == value)
        last->length += length;
    else
        BUFFER_APPEND(byte_run, runs, (byte_run){value, length});
}

static void write_ids(void *context, const buffer *runs) {
    static const cell_type air;
    mts_writer *writer = context;
    FOR_BUFFER (const cell_run, run, *runs) {
        const cell_type *type =
            run->type_id ? palette_get_type(&writer->schematic->builder, run->type_id) : &air;
        write_repeated(&writer->schematic->output, type->index, 2, run->length);
        append_byte_run(&writer->parameters[0], type->is_void ? NEVER : ALWAYS, run->length);
        append_byte_run(&writer->parameters[1], type->param2, run->length);
    }
}

static bool write_parameters(schematic_export *schematic, const buffer *runs, karst_error *error) {
    enum { RUNS_PER_REPORT = 1 << 12 };
    for (size_t index = 0; index < BUFFER_COUNT(byte_run, *runs); index++) {
        const byte_run run = BUFFER_ITEMS(byte_run, *runs)[index];
        write_repeated(&schematic->output, run.value, 1, run.length);
        if (index % RUNS_PER_REPORT == 0 &&
            !export_advance(schematic->builder.job, RUNS_END_FRACTION, error))
            return false;
    }
    return !runs->failed || fail_memory(error);
}

static bool write_nodes(schematic_export *schematic, karst_error *error) {
    heap *heap = schematic->output.batch.heap;
    mts_writer writer = {schematic, {{.heap = heap}, {.heap = heap}}};
    bool ok = cell_runs_visit(&schematic->builder, ORDER_LUANTI, write_ids, &writer, error);
    deflater_select_run_length_coding(&schematic->output);
    for (size_t index = 0; index < COUNT_OF(writer.parameters); index++) {
        ok = ok && write_parameters(schematic, &writer.parameters[index], error);
        buffer_free(&writer.parameters[index]);
    }
    return ok && deflater_finish(&schematic->output, error);
}

static void write_text(buffer *output, const char *text) {
    nbt_write_big_endian(output, strlen(text), 2);
    buffer_append(output, text, strlen(text));
}

// Writes the batch without compression.
static bool flush_plain(deflater *output, karst_error *error) {
    if (output->batch.failed)
        return fail_memory(error);
    fwrite(output->batch.bytes, 1, output->batch.size, output->file);
    output->batch.size = 0;
    return true;
}

static bool write_header(schematic_export *schematic, const cell_type **types, karst_error *error) {
    buffer *output = &schematic->output.batch;
    const int fields[] = {VERSION, schematic->size.x, schematic->size.y, schematic->size.z};
    buffer_append(output, "MTSM", 4);
    for (size_t index = 0; index < COUNT_OF(fields); index++)
        nbt_write_big_endian(output, (uint64_t)fields[index], 2);
    for (int y = 0; y < schematic->size.y; y++)
        nbt_write_big_endian(output, ALWAYS, 1);
    nbt_write_big_endian(output, (uint64_t)schematic->builder.index_count + 1, 2);
    for (int index = 0; index <= schematic->builder.index_count; index++)
        write_text(output, types[index] ? types[index]->name : "air");
    return flush_plain(&schematic->output, error);
}

static bool write_notes(schematic_export *schematic, const cell_type **types, karst_error *error) {
    buffer *output = &schematic->output.batch;
    buffer_append(output, MTS_NOTES_SIGNATURE, strlen(MTS_NOTES_SIGNATURE));
    for (int index = 0; index <= schematic->builder.index_count; index++) {
        const cell_type *type = types[index];
        write_text(output, type && type->block ? type->block->stored : "");
        nbt_write_big_endian(output, type ? type->water : 0, 1);
    }
    return flush_plain(&schematic->output, error);
}

static bool write_file(schematic_export *schematic, karst_error *error) {
    const size_t volume = (size_t)box_get_volume(schematic->builder.job->desc.box);
    const cell_type **types = schematic_list_types(schematic, error);
    const bool ok = types && schematic_check_size(schematic, BYTES_PER_NODE * volume, error) &&
                    write_header(schematic, types, error) && write_nodes(schematic, error) &&
                    write_notes(schematic, types, error);
    heap_free(types);
    return ok;
}

bool mts_write(export_job *job, karst_error *error) {
    return schematic_export_run(job, NAMING_LUANTI, write_file, error);
}
