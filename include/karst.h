// Karst: an unbounded voxel world of blocks and smooth ground. This header declares the core API,
// and includes one header from karst/ for each further area.
//
// Space    Right-handed with Y up; north is -Z and east is +X. Cell (x, y, z) spans [x, x+1).
// Names    karst_OBJECT_VERB operates on that object, and karst_VERB on a world's cells. A _desc is
//          an input descriptor, and a _describe call returns an _info. _close frees what _open
//          creates.
// Errors   A call that takes `error` returns false on failure, and writes the cause to `error`. A
//          failed call has no other effect.
// NULL     `error` may be NULL. No other pointer argument may, unless its call says so.
// Options  A descriptor field that is zero selects the default, which ends the field's comment.
// Threads  Access a world, its viewers and its clips from one thread at a time. Worlds share no
//          state. A callback runs on the calling thread unless stated otherwise, and may read the
//          world but not edit, save, update or close it.
// Memory   Karst retains no pointer argument after a call, except callbacks and their contexts.
//          Pointers that a world returns are valid until it closes, unless stated otherwise.
#ifndef KARST_H
#define KARST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define KARST_VERSION "0.2.0"

// ---- Cells ----------------------------------------------------------------------------------

enum {
    KARST_CHUNK_SIZE = 32,
    KARST_MAX_XZ = 1000000000, // x and z range from -KARST_MAX_XZ to KARST_MAX_XZ
    KARST_MIN_Y = -2048,
    KARST_MAX_Y = 2047,
};

typedef struct karst_cell {
    int32_t x, y, z;
} karst_cell;

typedef struct karst_point {
    double x, y, z;
} karst_point;

// Two corner cells, both inclusive. Calls accept the corners in any order.
typedef struct karst_box {
    karst_cell low, high;
} karst_box;

// face / 2 is the axis, and face % 2 is 1 on the positive side.
typedef enum karst_face {
    KARST_FACE_WEST,
    KARST_FACE_EAST,
    KARST_FACE_BOTTOM,
    KARST_FACE_TOP,
    KARST_FACE_NORTH,
    KARST_FACE_SOUTH,
    KARST_FACE_COUNT,
} karst_face;

// The id of a block type with its state. Ids are valid while the world is open, unless the host
// calls karst_block_reclaim; only names persist.
typedef uint16_t karst_block;
enum { KARST_AIR = 0 };

// A ground material: an index below karst_material_count.
typedef uint8_t karst_material;

// ---- Errors ---------------------------------------------------------------------------------

typedef enum karst_status {
    KARST_OK,
    KARST_ERROR_ARGUMENT, // an unknown name, or a number out of range
    KARST_ERROR_LIMIT,    // a documented limit is exceeded
    KARST_ERROR_FILE,     // a file is missing, locked, or cannot be read or written
    KARST_ERROR_DATA,     // a world, pack or recipe is corrupt or invalid
    KARST_ERROR_MEMORY,
    KARST_ERROR_CANCELLED, // by a karst_progress
    KARST_ERROR_CONTESTED, // another program has the write lock of a world in a database
} karst_status;

typedef struct karst_error {
    karst_status status;
    char message[512]; // one line that names the file or value, and the cause
} karst_error;

// Encoded data. The caller frees what a call returns in one, before or after its world closes.
typedef struct karst_bytes {
    const void *data;
    size_t size;
} karst_bytes;

void karst_bytes_free(karst_bytes bytes);

// ---- Host callbacks -------------------------------------------------------------------------

// A custom allocator. SQLite, libspng and cJSON still allocate from the C library.
typedef struct karst_allocator {
    // Like realloc, where `old_size` is the current size of `block`, and a `size` of zero frees it.
    // Must be thread-safe. If it returns NULL, the call that needed the memory fails cleanly.
    void *(*reallocate)(void *context, void *block, size_t old_size, size_t size);
    void *context;
} karst_allocator;

// Runs tasks on the host's threads instead of Karst's workers. Karst keeps one thread, for disk
// I/O.
typedef struct karst_scheduler {
    // Schedules one call of `task(argument)`, on any thread. A task runs for a few milliseconds,
    // blocks on no other task, and may submit its successor. A task that starts after the world has
    // closed only frees itself, through the allocator.
    void (*submit)(void *context, void (*task)(void *argument), void *argument);
    void *context;
} karst_scheduler;

// `report` is called periodically during a long operation, with the completed fraction in `done`.
// Returning false cancels the operation.
typedef struct karst_progress {
    bool (*report)(void *context, double done);
    void *context;
} karst_progress;

// A region for a generator to fill. Element (y * size.z + z) * size.x + x of each array represents
// the cell at origin + (x, y, z) * cell_size. The arrays are initialized to air.
typedef struct karst_land {
    int64_t seed;
    karst_cell origin, size;
    int cell_size; // 1, or a power of two for a coarser level of detail (LOD)
    karst_block *blocks;
    float *distances;          // signed distance in cells from the centre; negative inside ground
    karst_material *materials; // of the nearest ground
    uint8_t *water;            // up to KARST_WATER_SOURCE
} karst_land;

enum { KARST_MAX_GENERATOR_NAME = 63 };

// A custom terrain generator, instead of a recipe. The callbacks run concurrently on any thread,
// but never during karst_world_open: look up blocks and materials after it returns. Only edited
// chunks are saved, so the contents must be a pure function of the seed and the cell.
typedef struct karst_generator {
    const char *name; // stored in the world; editing it requires a generator of this name
    void (*fill)(void *context, const karst_land *land);
    // Optional; avoids many `fill` calls. Narrows the y range of `box` to the cells that may be
    // non-empty.
    void (*bound)(void *context, karst_box *box);
    void *context;
} karst_generator;

// ---- Worlds ---------------------------------------------------------------------------------

typedef struct karst_world karst_world;

typedef enum karst_open_mode {
    KARST_OPEN_OR_CREATE,
    KARST_OPEN_EXISTING,
    KARST_OPEN_NEW,       // fails if the file exists
    KARST_OPEN_READ_ONLY, // a snapshot taken on opening, even while another process edits
    KARST_OPEN_IN_MEMORY, // a new world with no file, discarded when it closes
} karst_open_mode;

enum { KARST_NO_WORKERS = -1, KARST_MAX_WORKERS = 256 };

typedef struct karst_world_desc {
    const char *path; // the world's file, or a postgresql:// URL
    karst_open_mode mode;
    int64_t seed;        // for a new world
    const char *terrain; // for a new world: a preset, or a recipe file ending in .lua; "mixed"
    const char *pack;    // a pack directory, which is copied into the world; none
    int workers;         // thread count, or KARST_NO_WORKERS; the core count - 1, up to 15
    // Bytes of cells and meshes above which view distances shrink; a third of the memory, up to 2
    // GiB.
    size_t memory_budget;
    karst_allocator allocator; // must outlive the world and its objects; the C library's
    karst_scheduler scheduler; // receives at most `workers` tasks at once; Karst's own threads
    karst_generator generator; // replaces `terrain`; none
    karst_progress progress;   // may cancel the loading of `pack` and `terrain`; none
    // From karst_definition_encode; replaces `seed` and `terrain`. An existing world must have its
    // seed and recipe; none.
    karst_bytes definition;
} karst_world_desc;

// Succeeds even if the file is read-only or its disk is full: saving then fails until the file is
// writable. Only one process may have a world open for writing. The environment variable
// KARST_SIMD=off selects the baseline instruction set, with identical results.
bool karst_world_open(karst_world **world, const karst_world_desc *desc, karst_error *error);

// Saves `world`, then frees it and its viewers even if saving failed. `world` may be NULL.
bool karst_world_close(karst_world *world, karst_error *error);

// Blocks until all changes are on disk. Otherwise a background thread writes them within 0.5 s.
bool karst_world_save(karst_world *world, karst_error *error);

// Call once per frame: starts jobs for the viewers and collects completed ones, without blocking.
// Returns false to report an asynchronous error, such as a full disk. The world then stays usable,
// keeps its unsaved changes and retries.
bool karst_world_update(karst_world *world, karst_error *error);

// Like karst_world_update, but first runs worker jobs or blocks until one job completes. Call it in
// a loop to load a view without busy-waiting.
bool karst_world_wait(karst_world *world, karst_error *error);

// Sets the default `progress` callback for long operations on `world` that are passed none, and
// returns the previous one. A zeroed `progress` removes it. A cancelled call fails with
// KARST_ERROR_CANCELLED, and leaves the world at its last complete edit.
karst_progress karst_world_set_progress(karst_world *world, karst_progress progress);

typedef struct karst_world_info {
    int64_t seed;
    const char *terrain; // the name of its recipe
    int format_version;
    int workers;
    const char *instruction_set; // "avx2" or "baseline"
    size_t chunks_loaded;
    size_t chunks_saved;  // only edited chunks are saved
    size_t memory_used;   // bytes counted against the budget
    size_t dabs_ahead;    // asynchronous brush operations in flight; other edits block on them
    bool cannot_save;     // the latest save failed, so unsaved changes remain in memory
    bool lacks_block_ids; // a call has failed for lack of ids since the last karst_block_reclaim
} karst_world_info;

karst_world_info karst_world_describe(karst_world *world);

// Sets `feet` to the spawn position: safe, dry ground near the recipe's starting point.
bool karst_world_spawn(karst_world *world, karst_point *feet, karst_error *error);

// The time of day in hours, in [0, 24), saved with the world. Only the host advances it.
double karst_world_time(const karst_world *world);
bool karst_world_set_time(karst_world *world, double hours, karst_error *error); // modulo 24

enum { KARST_MAX_RECORD_BYTES = 16 << 20 };

// Records are a key-value store in the world's file for the host's state, such as a player's
// position. A record is saved no later than any subsequent edit. `key` has at most 116 bytes.
bool karst_record_put(karst_world *world, const char *key, const void *bytes, size_t size,
                      karst_error *error);

// Returns the value of `key`, or NULL if it is absent. The value is zero-terminated, and valid
// until `key` is next put or deleted. `size` may be NULL. A record is loaded from the file on first
// use. If loading fails, this returns NULL too, the next update reports the error, and `key` cannot
// be put meanwhile.
const void *karst_record_get(karst_world *world, const char *key, size_t *size);

// Like karst_record_get, but fails if the record cannot be read.
bool karst_record_load(karst_world *world, const char *key, const void **bytes, size_t *size,
                       karst_error *error);

// Succeeds if `key` is absent.
bool karst_record_delete(karst_world *world, const char *key, karst_error *error);

// Calls `visit` with each key that starts with `prefix`, in strcmp order, until it returns false.
// `visit` may get, put and delete records; the iteration uses a snapshot of the keys.
bool karst_record_list(karst_world *world, const char *prefix,
                       bool (*visit)(void *context, const char *key), void *context,
                       karst_error *error);

// ---- Blocks and materials -------------------------------------------------------------------

typedef enum karst_opacity {
    KARST_OPAQUE,      // as a cube, blocks light and occludes its neighbours' faces
    KARST_CUTOUT,      // alpha-tested: each texel is opaque or discarded
    KARST_TRANSLUCENT, // alpha-blended
    KARST_OPACITY_COUNT,
} karst_opacity;

typedef enum karst_shape {
    KARST_SHAPE_NONE, // air
    KARST_SHAPE_CUBE,
    KARST_SHAPE_LOG,    // a cube with axis=x|y|z
    KARST_SHAPE_SLAB,   // half=bottom|top|both; the last is a cube
    KARST_SHAPE_STAIRS, // facing= the direction of ascent; half=bottom|top; shape= a corner
    KARST_SHAPE_PANE,   // connects to its neighbours
    KARST_SHAPE_FENCE,  // connects to its neighbours
    KARST_SHAPE_LADDER, // facing= away from its wall
    KARST_SHAPE_DOOR,   // facing= the direction of passage; half; hinge=left|right; open
    KARST_SHAPE_TORCH,  // facing= away from its wall; on the floor if unset
    KARST_SHAPE_PLANT,  // two crossed quads
    KARST_SHAPE_WATER,  // stored in a separate channel, so it shares cells with other shapes
    KARST_SHAPE_CUSTOM, // defined by its own boxes and rules: see karst/blocks.h
    KARST_SHAPE_COUNT,
} karst_shape;

typedef struct karst_colour {
    uint8_t red, green, blue;
} karst_colour;

// Text is drawn on `face` of this box, in cells from the low corner of the block's cell.
typedef struct karst_text_area {
    float low[3], high[3];
    karst_face face;
} karst_text_area;

typedef struct karst_block_info {
    const char *name;      // with its state: "planks[tint=#c04030]"
    const char *base_name; // without: "planks"
    karst_shape shape;
    karst_opacity opacity;
    uint16_t tiles[KARST_FACE_COUNT];
    uint8_t turned_faces; // bit `face` is set if its tile is rotated 90°, as on a horizontal log
    karst_colour tint;    // multiplies the tiles
    karst_colour glow;    // emitted light, 0 to 15 in each channel
    const char *sounds;   // the name of its sound set
    karst_block stand_in; // the substitute for a foreign (another game's) block; else itself
    const char *category; // its page in a palette, or ""
    int cell_count;       // how many cells the whole block spans
    int item_count;       // how many items this cell holds: 2 for two slabs, 0 for a door's top
    bool is_usable;       // karst_plan_use changes it
    bool is_replaceable;  // a placed block takes its cell
    bool is_waterlogged;  // writing it also writes a water source
    bool has_text;        // it has editable text, within `text_area`
    karst_text_area text_area;
} karst_block_info;

// `name` is like "stone", "stone_stairs[facing=north]", "planks[tint=#c04030]" or "#rrggbb".
bool karst_block_find(karst_world *world, const char *name, karst_block *block, karst_error *error);

// Returns NULL if `block` is not an id in `world`.
const karst_block_info *karst_block_describe(const karst_world *world, karst_block block);

// Returns the value of the state property `key`, such as "facing" or "tint", valid until the world
// closes, including a default that the name omits. Returns NULL if `block` has no such property, if
// its tint is unset, or if its facing is "none". A foreign block has the properties of its
// `stand_in`.
const char *karst_block_get_state(const karst_world *world, karst_block block, const char *key);

// Sets `changed` to `block`, or to its `stand_in`, with the property `key` set to `value`.
bool karst_block_set_state(karst_world *world, karst_block block, const char *key,
                           const char *value, karst_block *changed, karst_error *error);

// Enumerates the registered blocks: air, each defined block, then states and colours in order of
// first use.
size_t karst_block_count(const karst_world *world);
karst_block karst_block_at(const karst_world *world, size_t index); // air if out of range

// Frees the ids that no cell, clip, open stroke or recipe uses, so that new states and colours can
// take them. Every other id and karst_block_info becomes invalid, unless it is pinned or is a
// defined block's default state. Undo steps keep their blocks, and register them again. The call
// saves the world and reads every edited chunk. `freed_count` may be NULL.
//
// A host that never calls it gets back only the ids that were already unused when the world opened.
bool karst_block_reclaim(karst_world *world, size_t *freed_count, karst_error *error);

// Keeps `block` valid until the world closes.
void karst_block_pin(karst_world *world, karst_block block);

// Changes whenever ids are freed. A cache that is indexed by id or by karst_block_at is then stale.
uint32_t karst_block_get_generation(const karst_world *world);

typedef struct karst_material_info {
    const char *name;
    uint16_t top_tile, side_tile; // for the top, and for the sides and bottom
    karst_colour tint;
    const char *sounds;
} karst_material_info;

bool karst_material_find(const karst_world *world, const char *name, karst_material *material,
                         karst_error *error);

// Returns NULL if `material` is out of range.
const karst_material_info *karst_material_describe(const karst_world *world,
                                                   karst_material material);
size_t karst_material_count(const karst_world *world);

// A square texture: sRGB red, green, blue and straight alpha, top row first.
typedef struct karst_tile {
    int size; // a power of two from 16 to 128; tiles of one world may differ
    const uint8_t *pixels;
} karst_tile;

size_t karst_tile_count(const karst_world *world);
karst_tile karst_tile_at(const karst_world *world, size_t index); // size 0 if out of range

// Returns the WAV file `name` from the world's packs and sets `size`, or returns NULL.
const void *karst_sound_find(const karst_world *world, const char *name, size_t *size);

// ---- Reading --------------------------------------------------------------------------------
// These calls load the chunks that they need, and observe every earlier edit.

enum { KARST_WATER_SOURCE = 8, KARST_MAX_LIGHT = 15 };

typedef struct karst_contents {
    karst_block block;       // the water block if the cell holds only water
    bool buried;             // the cell's centre is inside ground
    karst_material material; // valid if `buried`
    uint8_t water;           // 0 for none, up to KARST_WATER_SOURCE
} karst_contents;

bool karst_get(karst_world *world, karst_cell cell, karst_contents *contents, karst_error *error);

typedef struct karst_light {
    uint8_t sky, red, green, blue;
} karst_light;

// Each channel ranges from 0 to 15. A cell inside ground has the light of its brightest open
// neighbour.
bool karst_get_light(karst_world *world, karst_cell cell, karst_light *light, karst_error *error);

// Hashes the blocks, metadata, ground, water and light in `box`. `sum` is independent of the box's
// position.
bool karst_checksum(karst_world *world, karst_box box, uint64_t *sum, karst_error *error);

// Returns whether the cells of `box` are resident, so that reading or editing them will not block.
bool karst_is_loaded(karst_world *world, karst_box box);

// ---- Editing --------------------------------------------------------------------------------
// An edit is atomic, in memory and on disk. A plant, torch or ladder is removed with the block or
// ground that supports it, a plant also when ground covers it, and both halves of a door together.
// An edit that is large for the memory budget is streamed: it is saved while it is applied.

enum {
    KARST_MAX_EDIT_CHUNKS = 1 << 16,
    KARST_MAX_BRUSH_RADIUS = 512,
    KARST_MAX_BRUSH_SWEEP = 4096,
};

// If `block` is water it places a source, and air clears both block and water. Ground is unchanged.
// Given the first cell of a block that spans several, as a door does, karst_set writes them all.
bool karst_set(karst_world *world, karst_cell cell, karst_block block, karst_error *error);
bool karst_fill(karst_world *world, karst_box box, karst_block block, karst_error *error);

// If `replaced` has no state it matches every state, which a `block` of the same shape preserves.
bool karst_replace(karst_world *world, karst_box box, karst_block replaced, karst_block block,
                   karst_error *error);

// Removes the blocks, water and ground in `box`.
bool karst_clear(karst_world *world, karst_box box, karst_error *error);

// Removes the interior of the solids in `box`, leaving a shell of one cell of blocks, or two of
// ground.
bool karst_hollow(karst_world *world, karst_box box, karst_error *error);

typedef enum karst_brush_mode {
    KARST_BRUSH_ADD,
    KARST_BRUSH_REMOVE,
    KARST_BRUSH_SMOOTH,
    KARST_BRUSH_FLATTEN,
    KARST_BRUSH_PAINT,
    // These move the surface vertically, with its materials, and fade out towards the shape's edge.
    // They run on the CPU. With `on_blocks` they move cubes by whole cells, and ignore `block`.
    KARST_BRUSH_RAISE,   // by up to strength * radius / 2, and at most 16 cells
    KARST_BRUSH_LOWER,   // by the same distance
    KARST_BRUSH_ROUGHEN, // by noise whose scale follows the radius
    KARST_BRUSH_ERODE,   // cuts gullies where rain collects, and piles talus below steep slopes
} karst_brush_mode;

typedef enum karst_brush_shape {
    KARST_BRUSH_SPHERE,
    KARST_BRUSH_BOX,
    KARST_BRUSH_CYLINDER, // vertical, with a height equal to its diameter
} karst_brush_shape;

typedef enum karst_mirror { KARST_MIRROR_NONE, KARST_MIRROR_X, KARST_MIRROR_Z } karst_mirror;

typedef struct karst_brush {
    karst_brush_mode mode;
    karst_brush_shape shape;
    karst_point at;
    karst_point sweep;       // the shape is swept from `at` to `at` + `sweep`
    double radius;           // half its width; required
    double strength;         // up to 1, which adds or removes the whole shape at once; 1
    karst_point normal;      // of the target plane through `at`, for flattening; up
    karst_material material; // the material to add or paint
    bool on_blocks;          // apply `block` to cells whose centres are inside, instead of ground
    karst_block block;
    karst_point clear_low, clear_high; // exclusion box, as for a player: nothing is added in it
    karst_mirror mirror;               // also applies the brush mirrored along this axis
    double mirror_at;                  // the mirror plane's coordinate on that axis
    // Within a stroke, allows asynchronous execution on the workers or a back end. Reads return the
    // old cells until an update commits the result. Other edits, copies, exports and saves block
    // until it completes. If it fails, so does the call that collects its result.
    bool background;
} karst_brush;

bool karst_sculpt(karst_world *world, const karst_brush *brush, karst_error *error);

// Waits for them and applies them, and releases the fields that a back end holds. Unlike
// karst_world_update, it keeps the viewers' events. In a callback of an edit it does nothing.
bool karst_sculpt_flush(karst_world *world, karst_error *error);

// ---- Clips ----------------------------------------------------------------------------------

// Blocks with their metadata, ground and water, copied from a box or imported from a file. A clip
// is valid only with the world that created it. The caller must free it.
typedef struct karst_clip karst_clip;

enum {
    KARST_MAX_CLIP_CELLS = 1 << 27,   // in the box of a copy
    KARST_MAX_MERGE_CHUNKS = 1 << 18, // non-empty chunks in a paste with `merge`
};

bool karst_copy(karst_world *world, karst_box box, karst_clip **clip, karst_error *error);
void karst_clip_free(karst_clip *clip); // before or after its world closes; may be NULL
karst_cell karst_clip_size(const karst_clip *clip);
karst_contents karst_clip_get(const karst_clip *clip, karst_cell cell); // air if out of range

// Sets `turned` to a new clip: `clip` mirrored along the axis `mirror`, then rotated clockwise,
// seen from above, by `quarter_turns`. Oriented blocks such as stairs and logs are transformed too.
bool karst_clip_turn(karst_world *world, const karst_clip *clip, int quarter_turns,
                     karst_mirror mirror, karst_clip **turned, karst_error *error);

typedef struct karst_paste_desc {
    const karst_clip *clip;
    karst_cell at; // the destination of the clip's minimum corner
    bool merge;    // skip the clip's air cells; otherwise overwrite all but imported voids
    karst_progress progress;
} karst_paste_desc;

bool karst_paste(karst_world *world, const karst_paste_desc *paste, karst_error *error);

// ---- Undo -----------------------------------------------------------------------------------
// Each edit is an undo step, even if it changed nothing. Steps are stored in the world's file, so
// they survive reopening and use memory only until they are saved. Undo and redo change only the
// cells that still hold the step's values, and so preserve later edits by other authors.

enum { KARST_UNDO_STEPS = 2000 };

// A stroke is an undo group: the edits between these calls form one step, or none if they changed
// nothing. Undo, redo and closing also end a stroke. A stroke is saved incrementally, so after a
// crash it is still one step.
void karst_stroke_begin(karst_world *world);
bool karst_stroke_end(karst_world *world, karst_error *error);

// Sets `done`, which may be NULL, to false if there was no step to undo or redo.
bool karst_undo(karst_world *world, bool *done, karst_error *error);
bool karst_redo(karst_world *world, bool *done, karst_error *error);

typedef struct karst_block_change {
    karst_block block; // never air or water
    int64_t added;     // count added to the world; negative if removed
} karst_block_change;

// A pre-commit hook on block counts, for keeping an inventory consistent with the world. `settle`
// receives the `changes` of a counted edit, and is called again when that edit is undone or redone.
// It either returns false and sets `error` to veto the edit, or returns true, and then the edit
// cannot fail. Records that it puts are saved atomically with the edit. The one exception is a
// streamed edit whose disk write then fails: `settle` is called again with the inverse changes.
typedef struct karst_accountant {
    bool (*settle)(void *context, const karst_block_change *changes, size_t count,
                   karst_error *error);
    void *context;
    bool counts_new_edits; // if false, called only for the undo and redo of counted edits
} karst_accountant;

// Returns the previous hook. A zeroed `accountant` removes it.
karst_accountant karst_world_set_accountant(karst_world *world, karst_accountant accountant);

// An edit context holds one author's undo history, open stroke and hooks. The editing and undo
// calls use the selected context, which is initially the world's default context.
typedef struct karst_context karst_context;

enum { KARST_MAX_AUTHOR_NAME = 120 };

// `author` has 1 to KARST_MAX_AUTHOR_NAME bytes, and may have only one open context. The world's
// file stores each author's history. If `author` is NULL, the context is for simulation: its edits
// make no undo steps.
bool karst_context_open(karst_context **context, karst_world *world, const char *author,
                        karst_error *error);

// Ends the stroke of `context`, and selects the default context if `context` was selected. Closing
// a world closes its contexts too. `context` may be NULL.
void karst_context_close(karst_context *context);

// Selects `context` and returns the previous selection. NULL denotes the default context.
karst_context *karst_world_set_context(karst_world *world, karst_context *context);

// ---- Change notification --------------------------------------------------------------------

typedef enum karst_cause {
    KARST_CAUSE_EDIT,
    KARST_CAUSE_UNDO,
    KARST_CAUSE_REDO,
    KARST_CAUSE_FLOW,
} karst_cause;

typedef struct karst_delta karst_delta;

typedef struct karst_change {
    karst_box box; // bounds the changed cells within one chunk
    karst_cause cause;
    bool blocks, ground, water; // which channels changed
    bool last;                  // this is the last box of the operation
    bool metadata;              // the metadata of a cell changed
    const char *author;         // "" for the default context; NULL for water flow and simulation
    const karst_delta *delta;   // the old and new values: see karst_change_list_cells
} karst_change;

// `changed` is notified of every change to cells after it is committed, before the call that made
// it returns.
typedef struct karst_listener {
    void (*changed)(void *context, const karst_change *change);
    void *context;
} karst_listener;

// Returns the previous listener. A zeroed `listener` removes it.
karst_listener karst_world_set_listener(karst_world *world, karst_listener listener);

// Further listeners, which are notified after that one, in the order in which they were added.
// Removal matches both fields of `listener`. A callback may call either.
bool karst_world_add_listener(karst_world *world, karst_listener listener, karst_error *error);
void karst_world_remove_listener(karst_world *world, karst_listener listener);

// ---- Water ----------------------------------------------------------------------------------
// An edit activates the water that it touches. Active water advances one cell five times per
// second, and is deactivated once it is stable. Flow is never an undo step.

// Advances all active water by `seconds`.
bool karst_flow(karst_world *world, double seconds, karst_error *error);

// Like karst_flow, for calling each frame: does a bounded amount of work, in resident chunks only.
// A large flood is simulated more slowly instead of stalling the frame.
bool karst_flow_nearby(karst_world *world, double seconds, karst_error *error);

// ---- Rays and bodies ------------------------------------------------------------------------

enum { KARST_MAX_REACH = 1 << 16 }; // maximum distance of a ray, a move or a walk

// What a ray hits, besides ground.
typedef enum karst_ray_filter {
    KARST_RAY_BLOCKS, // every block, including plants and torches, but not water
    KARST_RAY_SOLID,  // only blocks that bodies collide with
    KARST_RAY_ALL,    // every block, and water
} karst_ray_filter;

typedef struct karst_ray {
    karst_point from;
    karst_point direction; // any nonzero length
    double reach;          // maximum distance in cells; 100
    bool loaded_only;      // stop at a non-resident chunk instead of loading it
    karst_ray_filter filter;
} karst_ray;

typedef enum karst_hit_kind { KARST_HIT_NOTHING, KARST_HIT_BLOCK, KARST_HIT_GROUND } karst_hit_kind;

typedef struct karst_hit {
    karst_hit_kind kind;
    karst_point at, normal;
    double distance;
    karst_cell cell;  // the block's cell, or the nearest cell inside ground
    karst_cell place; // the adjacent cell for placing a block against the hit
    karst_block block;
    karst_material material;
    karst_point bounds_low, bounds_high; // bounding box of the block's shape
} karst_hit;

// A miss succeeds, and sets `hit->kind` to KARST_HIT_NOTHING.
bool karst_raycast(karst_world *world, const karst_ray *ray, karst_hit *hit, karst_error *error);

// An axis-aligned box that collides with blocks and ground. The host owns it, and may set any
// field.
typedef struct karst_body {
    karst_point feet;                  // the centre of its base
    karst_point velocity;              // in cells per second
    double width, height;              // in cells; 0.6 and 1.8
    bool loaded_only;                  // stop at a non-resident chunk instead of loading it
    bool grounded, climbing, swimming; // as of the last move
    double speed;       // of walking, in cells per second; 4.3. It scales swimming and flight too
    double jump_height; // in cells; 1.25
    double gravity;     // in cells per second squared; 28
} karst_body;

// Adds `impulse`, in cells per second, to the velocity of `body`. Friction soon cancels a
// horizontal impulse, unless it also lifts the body off the ground.
bool karst_body_apply_impulse(karst_body *body, karst_point impulse, karst_error *error);

// Sweeps `body` by the displacement `by`, sliding along contacts. Applies no gravity.
bool karst_body_move(karst_world *world, karst_body *body, karst_point by, karst_error *error);

typedef struct karst_controls {
    karst_point direction; // clamped to length 1; y is used only with `fly`
    bool jump;             // also climbs ladders and swims up
    bool sprint;
    bool crouch; // reduces speed, and stops at ledges
    bool fly;
} karst_controls;

// The character controller: advances `body` by `seconds` with gravity, slopes and steps.
// A body that an edit has embedded in a solid is first raised by the minimum
// distance that frees it.
bool karst_body_walk(karst_world *world, karst_body *body, const karst_controls *controls,
                     double seconds, karst_error *error);

// Returns whether `block`, placed in `cell`, would overlap `body`.
bool karst_body_overlaps(const karst_world *world, const karst_body *body, karst_cell cell,
                         karst_block block);

// ---- Integrity check and backup -------------------------------------------------------------

typedef struct karst_check_desc {
    const char *path; // a world file, which another process may be editing unless it needs repair
    // If the file is corrupt, writes a world with all recoverable data to `path`. The original is
    // kept in the same directory, with the suffix ".damaged".
    bool repair;
    // Receives one printable `line` for each fault, each loss and the original's new name.
    void (*tell)(void *context, const char *line);
    void *context;
    karst_progress progress; // restarts for each pass of a repair
    karst_allocator allocator;
} karst_check_desc;

typedef struct karst_check_report {
    size_t faults; // 0 if the file holds exactly what was stored
    size_t losses; // items that a repair could not recover
} karst_check_report;

// Verifies all stored data. Corruption is counted in `report` and is not a failure: false means
// that the file is not a world that this version reads, or that the check or repair could not
// complete.
bool karst_check(const karst_check_desc *desc, karst_check_report *report, karst_error *error);

// Saves `world`, and copies it atomically to the new file `path`, which must not exist. A read-only
// world is copied from the snapshot taken on opening.
bool karst_world_backup(karst_world *world, const char *path, karst_progress progress,
                        karst_error *error);

#ifdef __cplusplus
}
#endif

// Each header follows those that it depends on.
#include "karst/blocks.h"
#include "karst/formats.h"
#include "karst/mesh.h"
#include "karst/metadata.h"
#include "karst/replication.h"
#include "karst/viewer.h"

#include "karst/entity_types.h"

#include "karst/audit.h"
#include "karst/backend.h"
#include "karst/building.h"
#include "karst/clips.h"
#include "karst/commits.h"
#include "karst/entities.h"
#include "karst/history.h"
#include "karst/items.h"
#include "karst/landscaping.h"
#include "karst/map.h"
#include "karst/navigation.h"
#include "karst/packs.h"
#include "karst/regions.h"
#include "karst/serving.h"
#include "karst/synchronization.h"
#include "karst/water.h"

#endif
