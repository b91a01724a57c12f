// Reads the terrain for the planning of a landscaping edit, in world coordinates.
#pragma once

#include "edit/block_roles.h"
#include "physics/reader.h"

enum { ROLE_CACHE_SIZE = 256 };

// The fraction of a call's progress that its planning takes.
constexpr double PLANNING_FRACTION = 0.5;

typedef struct survey {
    cell_reader reader;
    struct {
        karst_block block;
        block_role role;
    } roles[ROLE_CACHE_SIZE];
} survey;

// The top of the ground or of a terrain cube in one column.
typedef struct terrain_surface {
    bool is_found;
    bool is_block;
    bool is_wet;
    int y; // of the first open cell above it
    double height;
    karst_material cover, soil;
} terrain_surface;

void survey_open(survey *survey, const cell_source *source);

// Lets the source evict the chunks read so far, and reports the completed `fraction` of the
// planning. Returns false
// if a chunk was unavailable or the call is cancelled; the source then has the error.
[[nodiscard]] bool survey_report_progress(survey *survey, double fraction);

block_role survey_classify_block(survey *survey, karst_block block);

// Returns the highest surface that has an open cell above it, from `top` down to `bottom`.
terrain_surface survey_find_top_surface(survey *survey, int x, int z, int top, int bottom);

// Returns the surface below `cell` if that is open, and otherwise the one above it, within
// `max_distance`. A column that is solid all the way up has its surface at that distance.
terrain_surface survey_find_near_surface(survey *survey, int3 cell, int max_distance);
