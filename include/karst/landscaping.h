// Landscaping: paths, height-map stamps and vegetation. Each call that edits is one undo step, and
// gives the same cells on every machine. None of them replaces a built block: they remove only
// plants, trees, and cubes of terrain such as grass, dirt and stone.
#include "../karst.h" // outside the guard, so that karst.h determines the order of the headers

#ifndef KARST_LANDSCAPING_H
#define KARST_LANDSCAPING_H

#ifdef __cplusplus
extern "C" {
#endif

// ---- Paths ----------------------------------------------------------------------------------

enum {
    KARST_MAX_PATH_POINTS = 256,
    KARST_MAX_PATH_LENGTH = 8192, // in cells, along straight lines between the points
    KARST_MIN_PATH_WIDTH = 2,
    KARST_MAX_PATH_WIDTH = 32,
    KARST_MAX_PATH_HEIGHT = 32,
};

typedef enum karst_path_kind {
    KARST_PATH_ROAD,   // level across, with cuttings and embankments
    KARST_PATH_BRIDGE, // a road that crosses gaps and water on a deck
    KARST_PATH_TUNNEL, // a road that passes under the terrain
    KARST_PATH_RIVER,  // a dry bed that descends all the way from its higher end
} karst_path_kind;

typedef struct karst_path_desc {
    karst_path_kind kind;
    // A spline passes through these points, on the surface of the road or level with the river's
    // banks. Consecutive points must be at least one cell apart horizontally.
    const karst_point *points;
    size_t point_count;   // at least 2
    double width;         // between the railings of a bridge; 5
    double height;        // of a tunnel, or the depth of a river; by `width`
    const char *material; // the ground material of the surface; "gravel"
    // The cube that a bridge is built of, with its slabs and its fence or wall; ground.
    karst_block block;
    bool omit_railings, omit_piers;
} karst_path_desc;

bool karst_lay_path(karst_world *world, const karst_path_desc *path, karst_error *error);

// For a preview: returns the point of the spline of `path` at `position`, which runs from 0 at the
// first point to `point_count` - 1 at the last. `point_count` must be at least 1.
karst_point karst_path_evaluate(const karst_path_desc *path, double position);

// ---- Stamps ---------------------------------------------------------------------------------

enum { KARST_MIN_STAMP_SIZE = 4, KARST_MAX_STAMP_SIZE = 1024, KARST_MAX_STAMP_HEIGHT = 512 };

// Heights from 0 to 65,535, in rows along x.
typedef struct karst_height_map {
    const uint16_t *samples;
    int width, length;
} karst_height_map;

// Reads the greyscale PNG `path`, averaged down to at most `max_side` samples a side, and stretched
// so that its lowest sample is 0 and its highest 65,535. The caller must free `map`.
bool karst_height_map_load(karst_world *world, const char *path, int max_side,
                           karst_height_map *map, karst_error *error);
void karst_height_map_free(karst_height_map map); // only one that was loaded, or is zeroed

typedef enum karst_stamp_shape {
    KARST_STAMP_HILL,
    KARST_STAMP_MOUNTAIN,
    KARST_STAMP_CRATER,
    KARST_STAMP_MESA,
    KARST_STAMP_DUNES,
} karst_stamp_shape;

typedef struct karst_stamp_desc {
    karst_stamp_shape shape;
    karst_height_map map; // replaces `shape`; none
    karst_point at;       // the centre, on or near the surface
    double size;          // the length of the longer side, in cells; required
    double height;        // in cells; by `shape` and `size`
    double rotation;      // in degrees, clockwise seen from above
    bool subtract;        // lowers the surface by the stamp's heights
    uint32_t seed;        // varies `shape`
    const char *material; // covers the stamp; the old surface's, with rock on steep slopes
} karst_stamp_desc;

// Adds the heights of `stamp`, which fade to zero at its edges, to the terrain's top surface.
bool karst_stamp(karst_world *world, const karst_stamp_desc *stamp, karst_error *error);

// Returns the default `height` of `stamp`, which must be valid.
double karst_stamp_get_default_height(const karst_stamp_desc *stamp);

// For a preview: returns how far `stamp`, which must be valid, raises the surface at `x`, `z`.
double karst_stamp_evaluate(const karst_stamp_desc *stamp, double x, double z);

// ---- Vegetation -----------------------------------------------------------------------------

enum { KARST_MAX_PLANTING_RADIUS = 128, KARST_MAX_PLANTING_SPACING = 32 };

// Species are numbered from 0. Returns a name such as "oak" or "flowers", or NULL past the last.
const char *karst_species_get_name(size_t species);

typedef struct karst_planting_desc {
    karst_point at; // the brush covers the surfaces within `radius` of it, on each axis
    double radius;  // required
    size_t species;
    double density;   // up to 1, which leaves few gaps wider than `spacing`; 0.5
    double spacing;   // the minimum distance between two trees or plants; 5 for trees, else 1
    uint32_t seed;    // selects the sites; planting again with the same seed adds nothing
    bool any_surface; // also plants on rock, gravel and steep slopes
} karst_planting_desc;

// Plants on dry soil under open sky, and keeps trees clear of buildings. If `radius` is at most
// half of `spacing`, it plants one at the centre. `count`, which may be NULL, receives the number.
bool karst_plant(karst_world *world, const karst_planting_desc *planting, size_t *count,
                 karst_error *error);

// Removes the plants and the whole trees that stand within `radius` of `at`. Logs that touch a
// built block, or have no leaves, are not a tree. `count` may be NULL.
bool karst_remove_vegetation(karst_world *world, karst_point at, double radius, size_t *count,
                             karst_error *error);

#ifdef __cplusplus
}
#endif
#endif
