#include "ui/hud/debug_overlay.h"

#include "sim/mod_event.h"
#include "ui/toolkit/theme.h"

#include <stdio.h>
#include <string.h>

static const double refresh_seconds = 0.25;
static const size_t mebibyte = 1 << 20;

static void format_text(debug_overlay *overlay, const session *session) {
    static const char *const headings[KARST_FACE_COUNT] = {"west", "east",  "",
                                                           "",     "north", "south"};
    const client *client = session->client;
    karst_point feet = client->player->body.feet;
    karst_world_info world = karst_world_describe(session->world);
    renderer_stats stats = renderer_describe(session->renderer);
    snprintf(overlay->text, sizeof overlay->text,
             "at     %.1f, %.1f, %.1f, facing %s\n"
             "frame  %.1f ms, slowest %.1f (%.0f a second)\n"
             "drawn  %zu triangles, %zu calls\n"
             "chunks %zu drawn, %zu loaded\n"
             "mesher %s\n"
             "memory %zu MiB of world, %zu MiB of graphics\n"
             "world  %s, seed %lld, %02d:%02d",
             feet.x, feet.y, feet.z, headings[camera_get_heading(client)],
             1000 * overlay->seconds / overlay->frame_count, 1000 * overlay->max_frame_seconds,
             overlay->frame_count / overlay->seconds, stats.triangles, stats.draw_calls,
             stats.chunks_drawn, world.chunks_loaded, session_get_mesher_name(session),
             world.memory_used / mebibyte, stats.mesh_bytes / mebibyte, world.terrain,
             (long long)world.seed, (int)sim_get_hour(client->sim),
             (int)(sim_get_hour(client->sim) * 60) % 60);
}

static void append_mods(debug_overlay *overlay, const sim *sim) {
    mod_status mod;
    for (size_t index = 0; sim_describe_mod(sim, index, &mod); index++) {
        char *end = overlay->text + strlen(overlay->text);
        const size_t size = sizeof overlay->text - (size_t)(end - overlay->text);
        if (mod.error)
            snprintf(end, size, "\nmod    %s: disabled: %s", mod.name, mod.error);
        else
            snprintf(end, size, "\nmod    %s: %.2f ms a tick, %zu KiB", mod.name,
                     1000 * mod.tick_seconds, mod.memory_bytes >> 10);
    }
}

void debug_overlay_record_frame(debug_overlay *overlay, const session *session, double seconds) {
    overlay->frame_count++;
    overlay->seconds += seconds;
    overlay->max_frame_seconds = fmax(overlay->max_frame_seconds, seconds);
    if (overlay->seconds < refresh_seconds && *overlay->text)
        return;
    format_text(overlay, session);
    append_mods(overlay, session->sim);
    overlay->frame_count = 0;
    overlay->seconds = overlay->max_frame_seconds = 0;
}

void debug_overlay_draw(const debug_overlay *overlay, painter *painter, rect content_rect) {
    text_style style = CODE_TEXT;
    style.wrapped = true;
    rect size = painter_measure_text(painter, content_rect.width, style, overlay->text);
    painter_fill_rect(painter,
                      (rect){content_rect.x, content_rect.y, size.width + 16, size.height + 12},
                      CORNER_RADIUS, OVERLAY_COLOUR);
    painter_draw_text(
        painter, (rect){content_rect.x + 8, content_rect.y + 6, content_rect.width, size.height},
        style, overlay->text);
}
