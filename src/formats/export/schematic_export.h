// What the writers of Sponge, Litematica and Luanti schematics share.
#pragma once

#include "formats/export/cell_runs.h"
#include "formats/export/deflater.h"

enum { MINECRAFT_DATA_VERSION = 3700 }; // 1.20.4, whose names content/foreign.lua has

typedef struct schematic_export {
    palette_builder builder; // its types have names and entries
    sign_list signs;
    deflater output;
    int3 size;
} schematic_export;

// Scans the box, names its cell types by `naming`, and calls `write_file`. The stream has gzip's
// framing for Minecraft, and zlib's for Luanti.
[[nodiscard]] bool schematic_export_run(export_job *job, model_naming naming,
                                        bool (*write_file)(schematic_export *, karst_error *),
                                        karst_error *error);

// Fails if a file that decompresses to about `size` bytes could not be imported again.
[[nodiscard]] bool schematic_check_size(const schematic_export *schematic, size_t size,
                                        karst_error *error);

// Returns the types by `index`, with nullptr for air at 0. The caller frees the array. Returns
// nullptr on failure.
[[nodiscard]] const cell_type **schematic_list_types(const schematic_export *schematic,
                                                     karst_error *error);
