#include "ui/play/map_tiles.h"

#include "platform/clock.h"
#include "ui/toolkit/texture.h"
#include "ui/toolkit/theme.h"

#include <math.h>

enum {
    MAX_VISIBLE_TILES = 128, // the level is raised until about this many cover the view
    MAX_PENDING_TILES = 12,
    MAX_FALLBACK_LEVELS = 4,
};

// In each frame. A coarse tile reads much of the index of edited chunks when it is opened.
constexpr double MAX_REQUEST_SECONDS = 0.002;

static double get_tile_cells(int level) { return ldexp(KARST_MAP_TILE_SIZE, level); }

static map_key get_key_at(int level, double x, double z) {
    return (map_key){level, (int32_t)floor(x / get_tile_cells(level)),
                     (int32_t)floor(z / get_tile_cells(level))};
}

static bool are_keys_equal(map_key a, map_key b) {
    return a.level == b.level && a.x == b.x && a.z == b.z;
}

static void cancel_request(map_tiles *tiles, cached_tile *entry) {
    tiles->pending_count -= entry->pending != nullptr;
    karst_map_tile_close(entry->pending);
    entry->pending = nullptr;
}

void map_tiles_invalidate(map_tiles *tiles) {
    for (cached_tile *entry = tiles->entries; entry < tiles->entries + MAP_CACHE_SIZE; entry++) {
        cancel_request(tiles, entry);
        entry->is_current = false;
    }
    karst_map_tile_close(tiles->probe);
    tiles->probe = nullptr;
}

void map_tiles_free(map_tiles *tiles) {
    map_tiles_invalidate(tiles);
    for (cached_tile *entry = tiles->entries; entry < tiles->entries + MAP_CACHE_SIZE; entry++)
        glDeleteTextures(1, &entry->texture);
}

static cached_tile *find_entry(map_tiles *tiles, map_key key) {
    for (cached_tile *entry = tiles->entries; entry < tiles->entries + MAP_CACHE_SIZE; entry++)
        if (entry->last_frame && are_keys_equal(entry->key, key)) {
            entry->last_frame = tiles->frame;
            return entry;
        }
    return nullptr;
}

// Evicts the least recently used entry. Returns nullptr if this frame needs them all.
static cached_tile *add_entry(map_tiles *tiles, map_key key) {
    cached_tile *oldest = tiles->entries;
    for (cached_tile *entry = tiles->entries; entry < tiles->entries + MAP_CACHE_SIZE; entry++)
        oldest = entry->last_frame < oldest->last_frame ? entry : oldest;
    if (oldest->last_frame == tiles->frame)
        return nullptr;
    cancel_request(tiles, oldest);
    glDeleteTextures(1, &oldest->texture);
    *oldest = (cached_tile){key, .last_frame = tiles->frame};
    return oldest;
}

// A tile that cannot be opened, as one outside the world, stays blank.
static void update_entry(map_tiles *tiles, karst_world *world, cached_tile *entry) {
    const map_key key = entry->key;
    if (!entry->is_current && tiles->pending_count < MAX_PENDING_TILES &&
        tiles->request_seconds < MAX_REQUEST_SECONDS) {
        entry->is_current = true;
        const double start = get_monotonic_seconds();
        tiles->pending_count +=
            karst_map_tile_open(&entry->pending, world, key.level, key.x, key.z, nullptr);
        tiles->request_seconds += get_monotonic_seconds() - start;
    }
}

static void collect_finished_tiles(map_tiles *tiles) {
    for (cached_tile *entry = tiles->entries; entry < tiles->entries + MAP_CACHE_SIZE; entry++) {
        const karst_map_image *image =
            entry->pending ? karst_map_tile_get_image(entry->pending) : nullptr;
        if (!image)
            continue;
        glDeleteTextures(1, &entry->texture);
        entry->texture = texture_create(KARST_MAP_TILE_SIZE, KARST_MAP_TILE_SIZE, GL_RGBA,
                                        GL_NEAREST, image->pixels);
        cancel_request(tiles, entry);
    }
}

static rect get_tile_rect(const map_view *view, map_key key) {
    const double cells = get_tile_cells(key.level);
    const float size = (float)(cells / view->cells_per_unit);
    return (rect){view->area.x + view->area.width / 2 +
                      (float)((key.x * cells - view->centre.x) / view->cells_per_unit),
                  view->area.y + view->area.height / 2 +
                      (float)((key.z * cells - view->centre.z) / view->cells_per_unit),
                  size, size};
}

static bool draw_cached_tile(map_tiles *tiles, const painter *painter, const map_view *view,
                             map_key key) {
    const cached_tile *entry = find_entry(tiles, key);
    if (entry && entry->texture)
        painter_draw_texture(painter, get_tile_rect(view, key), 0, entry->texture, WHITE);
    return entry && entry->texture;
}

// Covers a missing tile with what is cached of the coarser levels and the next finer one.
static void draw_fallback(map_tiles *tiles, painter *painter, const map_view *view, map_key key) {
    const rect tile = get_tile_rect(view, key), area = view->area;
    const float left = fmaxf(tile.x, area.x), top = fmaxf(tile.y, area.y);
    painter_set_clip(painter,
                     (rect){left, top, fminf(tile.x + tile.width, area.x + area.width) - left,
                            fminf(tile.y + tile.height, area.y + area.height) - top});
    for (int shift = 1; shift <= MAX_FALLBACK_LEVELS; shift++)
        if (draw_cached_tile(tiles, painter, view,
                             (map_key){key.level + shift, key.x >> shift, key.z >> shift}))
            break;
    for (int child = 0; key.level > 0 && child < 4; child++)
        draw_cached_tile(tiles, painter, view,
                         (map_key){key.level - 1, 2 * key.x + child % 2, 2 * key.z + child / 2});
    painter_set_clip(painter, area);
}

static void draw_tile(map_tiles *tiles, karst_world *world, painter *painter, const map_view *view,
                      map_key key) {
    cached_tile *entry = find_entry(tiles, key);
    if (entry || (entry = add_entry(tiles, key)))
        update_entry(tiles, world, entry);
    if (!draw_cached_tile(tiles, painter, view, key))
        draw_fallback(tiles, painter, view, key);
}

static int choose_level(const map_view *view) {
    const double area = (double)view->area.width * view->area.height * pow(view->cells_per_unit, 2);
    int level = 0;
    while (level < KARST_MAX_MAP_LEVEL && area > MAX_VISIBLE_TILES * pow(get_tile_cells(level), 2))
        level++;
    return level;
}

static void update_probe(map_tiles *tiles, karst_world *world, const map_view *view) {
    const map_key key = get_key_at(0, view->centre.x, view->centre.z);
    // While the view moves, at most one probe is in flight.
    if (tiles->probe &&
        (are_keys_equal(key, tiles->probe_key) || !karst_map_tile_get_image(tiles->probe)))
        return;
    karst_map_tile_close(tiles->probe);
    tiles->probe = nullptr;
    tiles->probe_key = key;
    karst_map_tile_open(&tiles->probe, world, 0, key.x, key.z, nullptr);
}

bool map_tiles_get_height(const map_tiles *tiles, const map_view *view, float *height) {
    const karst_map_image *image = tiles->probe ? karst_map_tile_get_image(tiles->probe) : nullptr;
    if (!image || !are_keys_equal(tiles->probe_key, get_key_at(0, view->centre.x, view->centre.z)))
        return false;
    *height = image->heights[(int32_t)floor(view->centre.z) & (KARST_MAP_TILE_SIZE - 1)]
                            [(int32_t)floor(view->centre.x) & (KARST_MAP_TILE_SIZE - 1)];
    return true;
}

// Tiles are visited in square rings, so that those at the centre are requested first.
void map_tiles_draw(map_tiles *tiles, karst_world *world, painter *painter, const map_view *view) {
    tiles->frame++;
    tiles->request_seconds = 0;
    collect_finished_tiles(tiles);
    update_probe(tiles, world, view);
    const int level = choose_level(view);
    const karst_point centre = view->centre;
    const double half_width = view->area.width / 2 * view->cells_per_unit,
                 half_height = view->area.height / 2 * view->cells_per_unit;
    const map_key middle = get_key_at(level, centre.x, centre.z),
                  low = get_key_at(level, centre.x - half_width, centre.z - half_height),
                  high = get_key_at(level, centre.x + half_width, centre.z + half_height);
    painter_set_clip(painter, view->area);
    for (int ring = 0; ring <= fmax(half_width, half_height) / get_tile_cells(level) + 1; ring++)
        for (int32_t z = low.z; z <= high.z; z++)
            for (int32_t x = low.x; x <= high.x; x++)
                if (fmax(fabs((double)(x - middle.x)), fabs((double)(z - middle.z))) == ring)
                    draw_tile(tiles, world, painter, view, (map_key){level, x, z});
    painter_reset_clip(painter);
}
