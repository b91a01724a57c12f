#include "client/digging.h"

#include "common/point_math.h"
#include "sim/drops.h"
#include "sim/game_rules.h"

#include <string.h>

enum { SOUND_INTERVAL_TICKS = 15, REPEAT_DELAY_TICKS = 10 };

void digging_stop(client *client) { client->digging = (digging){}; }

static void send_dig(client *client, command_type type) {
    if (client_send(client, &(command){type, .cell = client->digging.hit.cell}))
        return;
    digging_stop(client);
    client->build.repeat_timer = 0;
}

static void finish_dig(client *client) {
    digging *dig = &client->digging;
    send_dig(client, dig->hit.kind == KARST_HIT_GROUND ? COMMAND_DIG_CELL : COMMAND_BREAK_BLOCK);
    *dig = (digging){dig->is_held, .delay_ticks = REPEAT_DELAY_TICKS};
}

// The simulation reports a target that cannot be dug.
static void begin_dig(client *client) {
    const karst_hit *hit = &client->target;
    const inventory_slot held = inventory_get_selected(&client->player->inventory);
    client->digging = (digging){true, *hit, .item = held.item};
    if (hit->kind == KARST_HIT_NOTHING)
        return;
    const mined_target target = {hit->kind == KARST_HIT_BLOCK ? hit->block : KARST_AIR,
                                 hit->material};
    const double seconds = target_get_dig_seconds(client->world, target, held);
    client->digging.required_ticks = (int)ceil(seconds / TICK_SECONDS);
    if (seconds > 0)
        send_dig(client, COMMAND_BEGIN_DIG);
    else
        finish_dig(client);
}

bool digging_is_timed(const client *client) {
    return sim_get_rules(client->sim)->mining && !client->player->creative;
}

bool digging_start(client *client) {
    if (!digging_is_timed(client))
        return false;
    begin_dig(client);
    return true;
}

static void play_hit_sound(client *client) {
    const karst_hit *hit = &client->digging.hit;
    const char *sound_set = hit->kind == KARST_HIT_BLOCK
                                ? karst_block_describe(client->world, hit->block)->sounds
                                : karst_material_describe(client->world, hit->material)->sounds;
    event_queue_push(&client->events,
                     (client_event){EVENT_FOOTSTEP, hit->at, .sound_set = sound_set});
}

static bool is_same_dig(const client *client) {
    const digging *dig = &client->digging;
    const karst_hit *target = &client->target;
    return target->kind != KARST_HIT_NOTHING && target->kind == dig->hit.kind &&
           memcmp(&target->cell, &dig->hit.cell, sizeof target->cell) == 0 &&
           target->block == dig->hit.block &&
           dig->item == inventory_get_selected(&client->player->inventory).item;
}

void digging_run_tick(client *client) {
    digging *dig = &client->digging;
    if (!dig->is_held || !client->held[ACTION_BREAK]) {
        digging_stop(client);
    } else if (dig->delay_ticks > 0) {
        dig->delay_ticks--;
    } else if (!is_same_dig(client)) {
        begin_dig(client);
    } else {
        if (dig->elapsed_ticks++ % SOUND_INTERVAL_TICKS == 0)
            play_hit_sound(client);
        if (dig->elapsed_ticks >= dig->required_ticks)
            finish_dig(client);
    }
}

// ---- Cracks ----

enum { TEXEL_COUNT = 16, BRANCH_COUNT = 7, BRANCH_LENGTH = 9 };

// The rectangle from `centre` - (`right` + `up`) / 2 to `centre` + (`right` + `up`) / 2.
typedef struct crack_surface {
    karst_point centre, right, up;
} crack_surface;

static void add_texel(preview *preview, const crack_surface *surface, int column, int row) {
    karst_point corners[4];
    for (int corner = 0; corner < 4; corner++) {
        const double x = (double)(column + (corner == 1 || corner == 2)) / TEXEL_COUNT - 0.5;
        const double y = (double)(row + (corner >= 2)) / TEXEL_COUNT - 0.5;
        corners[corner] =
            point_add_scaled(point_add_scaled(surface->centre, surface->right, x), surface->up, y);
    }
    preview_add_quad(preview, corners, (preview_colour){0.04F, 0.03F, 0.03F, 0.75F});
}

// Zigzag branches grow from the centre, one texel at a time and in turn.
static void add_cracks(preview *preview, const crack_surface *surface, double progress) {
    bool is_cracked[TEXEL_COUNT][TEXEL_COUNT] = {};
    for (int index = 0; index <= (int)(progress * BRANCH_COUNT * BRANCH_LENGTH); index++) {
        const int branch = index % BRANCH_COUNT, step = index / BRANCH_COUNT;
        const double angle =
            2 * M_PI * branch / BRANCH_COUNT + 0.22 * sin(1.1 * step + 2.4 * branch);
        const int column = (int)floor(TEXEL_COUNT / 2.0 + step * cos(angle));
        const int row = (int)floor(TEXEL_COUNT / 2.0 + step * sin(angle));
        if (column < 0 || column >= TEXEL_COUNT || row < 0 || row >= TEXEL_COUNT ||
            is_cracked[row][column])
            continue;
        is_cracked[row][column] = true;
        add_texel(preview, surface, column, row);
    }
}

static void add_block_cracks(preview *preview, const karst_hit *hit, double progress) {
    const karst_point size = point_subtract(hit->bounds_high, hit->bounds_low);
    const karst_point edges[] = {{.x = size.x}, {.y = size.y}, {.z = size.z}};
    const karst_point centre = point_lerp(hit->bounds_low, hit->bounds_high, 0.5);
    for (int face = 0; face < KARST_FACE_COUNT; face++) {
        const int axis = face / 2;
        add_cracks(
            preview,
            &(crack_surface){point_add_scaled(centre, edges[axis], face % 2 ? 0.505 : -0.505),
                             edges[(axis + 1) % 3], edges[(axis + 2) % 3]},
            progress);
    }
}

static karst_point compute_cross_product(karst_point a, karst_point b) {
    return (karst_point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// The tangent plane is raised a little, so that concave ground hides few of the cracks.
static void add_ground_cracks(preview *preview, const karst_hit *hit, double progress) {
    const karst_point reference =
        fabs(hit->normal.y) > 0.7 ? (karst_point){.z = 1} : (karst_point){.y = 1};
    const karst_point right = point_normalize(compute_cross_product(reference, hit->normal));
    add_cracks(preview,
               &(crack_surface){point_add_scaled(hit->at, hit->normal, 0.06), right,
                                compute_cross_product(hit->normal, right)},
               progress);
}

void digging_draw_cracks(const client *client, preview *preview) {
    const digging *dig = &client->digging;
    if (dig->elapsed_ticks == 0)
        return;
    const double progress = (double)dig->elapsed_ticks / dig->required_ticks;
    (dig->hit.kind == KARST_HIT_BLOCK ? add_block_cracks : add_ground_cracks)(preview, &dig->hit,
                                                                              progress);
}
