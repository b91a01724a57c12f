// A Litematica schematic with one region.
#include "base/result.h"
#include "formats/export/model_writers.h"
#include "formats/export/schematic_export.h"
#include "formats/nbt.h"
#include "formats/packed_array.h"
#include "grid/block_name.h"

enum { VERSION = 6, SUB_VERSION = 1 };

typedef struct index_packer {
    schematic_export *schematic;
    unsigned bits, used_bits;
    uint64_t word; // has `used_bits` that are not yet written
} index_packer;

static void write_end(buffer *output) { nbt_write_big_endian(output, NBT_END, 1); }

static void write_vector(buffer *output, const char *name, int3 vector) {
    nbt_write_tag(output, NBT_COMPOUND, name);
    nbt_write_coordinates(output, vector);
    write_end(output);
}

static void write_metadata(schematic_export *schematic) {
    buffer *output = &schematic->output.batch;
    uint64_t block_count = 0;
    FOR_BUFFER (const cell_type, type, schematic->builder.types)
        block_count += type->cells;
    nbt_write_tag(output, NBT_COMPOUND, "Metadata");
    nbt_write_string_tag(output, "Name", "Karst schematic");
    nbt_write_string_tag(output, "Author", "");
    nbt_write_string_tag(output, "Description", "");
    // Equal cells give identical files, so there is no time.
    for (int index = 0; index < 2; index++) {
        nbt_write_tag(output, NBT_LONG, index ? "TimeModified" : "TimeCreated");
        nbt_write_big_endian(output, 0, 8);
    }
    nbt_write_integer_tag(output, NBT_INT, "RegionCount", 1);
    nbt_write_integer_tag(output, NBT_INT, "TotalBlocks", block_count);
    nbt_write_integer_tag(output, NBT_INT, "TotalVolume",
                          (uint64_t)box_get_volume(schematic->builder.job->desc.box));
    write_vector(output, "EnclosingSize", schematic->size);
    write_end(output);
}

// Types that share a Minecraft state have an entry each, so the cells need no variants.
static void write_state(buffer *output, const cell_type *type) {
    block_name name;
    block_name_split(&name, type ? type->name : "minecraft:air");
    nbt_write_string_tag(output, "Name", name.base);
    if (name.count) {
        nbt_write_tag(output, NBT_COMPOUND, "Properties");
        for (int index = 0; index < name.count; index++)
            nbt_write_string_tag(output, name.states[index].key, name.states[index].value);
        write_end(output);
    }
    if (type && type->block) {
        nbt_write_string_tag(output, "KarstBlock", type->block->stored);
        nbt_write_integer_tag(output, NBT_BYTE, "KarstWater", type->water);
    }
    write_end(output);
}

static bool write_palette(schematic_export *schematic, karst_error *error) {
    const cell_type **types = schematic_list_types(schematic, error);
    if (!types)
        return false;
    const size_t count = (size_t)schematic->builder.index_count + 1;
    nbt_write_list_tag(&schematic->output.batch, "BlockStatePalette", NBT_COMPOUND, count);
    for (size_t index = 0; index < count; index++)
        write_state(&schematic->output.batch, types[index]);
    heap_free(types);
    return true;
}

static void pack_runs(void *context, const buffer *runs) {
    index_packer *packer = context;
    deflater *output = &packer->schematic->output;
    const unsigned bits = packer->bits;
    unsigned used_bits = packer->used_bits;
    uint64_t word = packer->word;
    FOR_BUFFER (const cell_run, run, *runs) {
        const uint64_t index =
            run->type_id ? palette_get_type(&packer->schematic->builder, run->type_id)->index : 0;
        for (uint32_t cell = 0; cell < run->length; cell++) {
            word |= index << used_bits;
            used_bits += bits;
            if (used_bits < 64)
                continue;
            nbt_write_big_endian(&output->batch, word, 8);
            deflater_compress_if_full(output);
            used_bits -= 64;
            word = index >> (bits - used_bits);
        }
    }
    packer->used_bits = used_bits;
    packer->word = word;
}

static bool write_cells(schematic_export *schematic, karst_error *error) {
    palette_builder *builder = &schematic->builder;
    const packed_array array = {
        .bits = packed_array_choose_bits((size_t)builder->index_count + 1, LITEMATIC_MIN_BITS)};
    const size_t word_count =
        packed_array_count_words(array, (size_t)box_get_volume(builder->job->desc.box));
    nbt_write_integer_tag(&schematic->output.batch, NBT_LONG_ARRAY, "BlockStates", word_count);
    index_packer packer = {.schematic = schematic, .bits = array.bits};
    if (!schematic_check_size(schematic, 8 * word_count + schematic->output.batch.size, error) ||
        !cell_runs_visit(builder, ORDER_MINECRAFT, pack_runs, &packer, error))
        return false;
    if (packer.used_bits)
        nbt_write_big_endian(&schematic->output.batch, packer.word, 8);
    return true;
}

static bool write_file(schematic_export *schematic, karst_error *error) {
    static const char *const empty_lists[] = {"Entities", "PendingBlockTicks", "PendingFluidTicks"};
    buffer *output = &schematic->output.batch;
    nbt_write_tag(output, NBT_COMPOUND, "");
    nbt_write_integer_tag(output, NBT_INT, "Version", VERSION);
    nbt_write_integer_tag(output, NBT_INT, "SubVersion", SUB_VERSION);
    nbt_write_integer_tag(output, NBT_INT, "MinecraftDataVersion", MINECRAFT_DATA_VERSION);
    nbt_write_integer_tag(output, NBT_BYTE, "Karst", true);
    write_metadata(schematic);
    nbt_write_tag(output, NBT_COMPOUND, "Regions");
    nbt_write_tag(output, NBT_COMPOUND, "Main");
    write_vector(output, "Position", (int3){});
    write_vector(output, "Size", schematic->size);
    for (size_t index = 0; index < COUNT_OF(empty_lists); index++)
        nbt_write_list_tag(output, empty_lists[index], NBT_END, 0);
    if (!sign_list_write(&schematic->signs, SIGNS_LITEMATICA, output, error) ||
        !write_palette(schematic, error) || !write_cells(schematic, error))
        return false;
    for (int depth = 0; depth < 3; depth++)
        write_end(output);
    return deflater_finish(&schematic->output, error);
}

bool litematic_write(export_job *job, karst_error *error) {
    return schematic_export_run(job, NAMING_MINECRAFT, write_file, error);
}
