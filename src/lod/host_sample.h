// Samples LOD terrain from a host's generator, at one sample per LOD cell.
#pragma once

#include "host/generator.h"
#include "lod/terrain.h"

[[nodiscard]] bool lod_sample_host(host_generator *generator, const block_table *blocks,
                                   lod_terrain *terrain, karst_error *error);
