// Import and export of models, height maps, meshes and maps.
#include "../karst.h" // outside the guard, so that karst.h determines the order of the headers

#ifndef KARST_FORMATS_H
#define KARST_FORMATS_H

#ifdef __cplusplus
extern "C" {
#endif

typedef enum karst_layers {
    KARST_LAYERS_ALL,
    KARST_LAYERS_BLOCKS,
    KARST_LAYERS_GROUND
} karst_layers;

// What a triangle mesh becomes.
typedef enum karst_mesh_fill {
    KARST_FILL_AUTO,  // a solid where it encloses a volume, and a shell elsewhere
    KARST_FILL_SHELL, // only the cells at its surface
} karst_mesh_fill;

// docs/formats.md lists the formats.
typedef struct karst_import_desc {
    const char *path;    // a model, a mesh, a height map, or another game's world
    karst_layers layers; // the target; ground for a height map, and otherwise blocks
    double height;     // of a height map's white, in cells; an eighth of its longer side, up to 256
    int size;          // scales the longest side to this many cells; unscaled, or 64 for a mesh
    int quarter_turns; // clockwise from above
    karst_mesh_fill fill;   // of a mesh
    const char *colour_map; // an image that chooses the materials of a height map
    bool has_box;           // required for another game's world
    karst_box box;          // the part of that world to read, in its own coordinates
} karst_import_desc;

// Reads `desc->path` into `clip`, whose minimum corner is that of the model's occupied cells. Paste
// `clip` with `merge` to add it to the world.
bool karst_import(karst_world *world, const karst_import_desc *desc, karst_clip **clip,
                  karst_error *error);

// An imported block that Karst does not define. It keeps its name, also on export.
typedef struct karst_foreign_block {
    const char *name; // without its states
    karst_block stand_in;
    uint64_t cells;
} karst_foreign_block;

typedef struct karst_import_info {
    const char *format; // such as "vox", "litematic", "glb" or "png"
    int version;        // of that format; for a PNG, the bits per sample
    karst_cell size;
    uint64_t cells;                     // occupied cells
    size_t kinds;                       // palette entries that those cells use
    double height;                      // as used for a height map; 0 for a model
    const karst_foreign_block *foreign; // sorted by name
    size_t foreign_count;
} karst_import_info;

// Returns the import statistics of `clip`, or NULL if karst_import did not create it. They are
// valid while both `clip` and its world exist.
const karst_import_info *karst_import_describe(const karst_clip *clip);

typedef struct karst_export_desc {
    const char *path; // its extension is its format, such as .glb, .stl, .vox, .schem or .png
    karst_box box;
    karst_layers layers; // which to write; both
    karst_progress progress;
    double millimetres; // the length of a cell in an STL file; 1
    double max_error;   // simplifies a mesh, whose surface may move by this many cells; 0
    bool is_height_map; // a .png holds 16-bit heights instead of a map's colours
} karst_export_desc;

// Writes `desc->box` as a mesh, a model or a map. A mesh is relative to the box's minimum corner,
// has one unit per cell, and is capped where the box cuts it. The file is written atomically, and
// never replaces the world's file. It first waits for background brush operations.
bool karst_export(karst_world *world, const karst_export_desc *desc, karst_error *error);

// Like karst_export for all of `clip`, ignoring `desc->box`. Never overwrites the clip's source
// file.
bool karst_clip_export(karst_world *world, const karst_clip *clip, const karst_export_desc *desc,
                       karst_error *error);

#ifdef __cplusplus
}
#endif
#endif
