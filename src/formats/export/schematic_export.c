#include "formats/export/schematic_export.h"

#include "base/result.h"
#include "formats/colours.h"
#include "formats/foreign.h"

// Maps `material` to the block of the same name, or else to a block of its colour.
static void make_ground_block(const content *content, karst_material material, block_variant *kind,
                              char text[BLOCK_TEXT_SIZE]) {
    static const char *const renamed[][2] = {
        {"rock", "stone"}, {"soil", "dirt"}, {"turf", "grass"}, {"dry_turf", "dry_grass"}};
    const char *name = content->materials[material].name;
    for (size_t index = 0; index < COUNT_OF(renamed); index++)
        name = strcmp(name, renamed[index][0]) == 0 ? renamed[index][1] : name;
    const block_def *def = content_find_block(content, name);
    *kind = (block_variant){.text = text};
    kind->state.tinted = !def;
    kind->state.tint = get_material_colour(content, material);
    kind->def = def ? def : content_find_block(content, COLOUR_BLOCK);
    kind->info = (karst_block_info){.base_name = kind->def->name,
                                    .shape = kind->def->shape,
                                    .opacity = kind->def->opacity,
                                    .tint = kind->def->tint};
    block_text_format(kind->def, kind->state, text);
}

static bool choose_name(palette_builder *builder, translator *translator, model_naming naming,
                        int type_id, karst_error *error) {
    cell_type *type = palette_get_type(builder, type_id);
    if (type->is_void)
        return palette_set_name(
            builder, type_id, naming == NAMING_LUANTI ? "air" : "minecraft:structure_void", error);
    block_variant ground;
    char ground_text[BLOCK_TEXT_SIZE], name[LONG_NAME_SIZE];
    if (!type->block)
        make_ground_block(translator->content, type->material, &ground, ground_text);
    const block_variant *block = type->block ? type->block : &ground;
    return (naming == NAMING_LUANTI
                ? foreign_export_node(translator, block, type->water, name, &type->param2, error)
                : foreign_export(translator, block, type->water, type->connections, name, error)) &&
           palette_set_name(builder, type_id, name, error);
}

static bool choose_names(palette_builder *builder, model_naming naming, karst_error *error) {
    translator translator = {.content = builder->job->source->blocks->content,
                             .is_from_luanti = builder->job->is_from_luanti};
    bool ok = true;
    for (int type_id = 1; ok && type_id <= palette_count_types(builder); type_id++)
        ok = choose_name(builder, &translator, naming, type_id, error) &&
             export_report_progress(builder->job, 0.5, error);
    translator_close(&translator);
    return ok && palette_assign_entries(builder, error);
}

bool schematic_export_run(export_job *job, model_naming naming,
                          bool (*write_file)(schematic_export *, karst_error *),
                          karst_error *error) {
    const karst_box box = job->desc.box;
    if (box_get_volume(box) > MODEL_MAX_CELLS)
        return fail(error, KARST_ERROR_LIMIT,
                    "cannot export to '%s': a schematic's box holds at most %d cells, not %.0f",
                    job->desc.path, MODEL_MAX_CELLS, box_get_volume(box));
    heap *heap = pool_get_heap(job->pool);
    schematic_export schematic = {.signs = {{.heap = heap}, {.heap = heap}},
                                  .size = box_get_extent(box)};
    const bool ok =
        palette_scan_box(&schematic.builder, job, &schematic.signs, error) &&
        choose_names(&schematic.builder, naming, error) &&
        deflater_open(&schematic.output, heap, job->output.file, naming != NAMING_LUANTI, error) &&
        write_file(&schematic, error) && export_advance(job, 1, error);
    deflater_close(&schematic.output);
    sign_list_free(&schematic.signs);
    palette_free(&schematic.builder);
    return ok;
}

bool schematic_check_size(const schematic_export *schematic, size_t size, karst_error *error) {
    return size < (size_t)(INPUT_MAX_MEBIBYTES - 1) << 20 ||
           fail(error, KARST_ERROR_LIMIT,
                "cannot export to '%s': it would decompress to more than the limit of %d MiB",
                schematic->builder.job->desc.path, INPUT_MAX_MEBIBYTES);
}

const cell_type **schematic_list_types(const schematic_export *schematic, karst_error *error) {
    const palette_builder *builder = &schematic->builder;
    const cell_type **types = heap_allocate_zeroed(
        builder->types.heap, (size_t)builder->index_count + 1, sizeof(const cell_type *));
    if (!types) {
        (void)fail_memory(error);
        return nullptr;
    }
    FOR_BUFFER (const cell_type, type, builder->types)
        types[type->index] = type;
    return types;
}
