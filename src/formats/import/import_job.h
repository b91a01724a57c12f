// The arguments of the reader of one format.
#pragma once

#include "edit/clip.h"
#include "formats/input.h"

// A reader fills the cells, `box` and `model` of the empty `clip`, and applies `desc->size`. Its
// caller applies `desc->quarter_turns`, and frees `clip` on failure.
typedef struct import_job {
    karst_clip *clip;
    block_table *blocks;
    const karst_import_desc *desc; // `path` is null for bytes that come from no file
    input *file;                   // has the error, and the progress of parsing
    progress_range progress;       // of the work after parsing
} import_job;
