// The administrative commands on protected areas, the audit log and the server's health.
#include "common/failure.h"
#include "common/timestamp.h"
#include "platform/clock.h"
#include "platform/program/process_memory.h"
#include "server/admin_call.h"
#include "server/rollback.h"
#include "sim/mod_event.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_LISTED_CHANGES = 20 };

// Parses the coordinates of `cell_count` cells, which commas, colons or the ends of words separate.
// Returns the words after them, or nullptr if they are invalid.
static char *const *parse_cells(char *const *words, karst_cell *cells, int cell_count) {
    const char *text = "";
    for (int index = 0; index < 3 * cell_count; index++) {
        if (!*text && !(text = *words++))
            return nullptr;
        char *end;
        const long long value = strtoll(text, &end, 10);
        const int axis = index % 3;
        if (end == text || !strchr(",:", *end) ||
            value < (axis == 1 ? KARST_MIN_Y : -KARST_MAX_XZ) ||
            value > (axis == 1 ? KARST_MAX_Y : KARST_MAX_XZ))
            return nullptr;
        karst_cell *cell = &cells[index / 3];
        *(axis == 0 ? &cell->x : axis == 1 ? &cell->y : &cell->z) = (int32_t)value;
        text = end + (*end != '\0');
    }
    return *text ? nullptr : words;
}

// ---- Protected areas ----

bool admin_protect_area(const admin_call *call) {
    karst_cell corners[2];
    char *const *names = parse_cells(call->arguments + 1, corners, 2);
    if (!names)
        return failure(call->error, KARST_ERROR_ARGUMENT,
                       "an area needs two cells X,Y,Z:X,Y,Z within the world, after its name");
    char members[MAX_ADMIN_LINE_LENGTH + 1] = ""; // no longer than the command
    for (; *names; names++) {
        if (!access_check_name(*names, call->error))
            return false;
        const size_t length = strlen(members);
        snprintf(members + length, sizeof members - length, "%s\n", *names);
    }
    return areas_put(&call->admin->areas, call->world, call->arguments[0],
                     (karst_box){corners[0], corners[1]}, members, call->error) &&
           karst_world_save(call->world, call->error) &&
           admin_reply(call, "Protected %s", call->arguments[0]);
}

bool admin_unprotect_area(const admin_call *call) {
    return areas_remove(&call->admin->areas, call->world, call->arguments[0], call->error) &&
           karst_world_save(call->world, call->error) &&
           admin_reply(call, "Unprotected %s", call->arguments[0]);
}

bool admin_list_areas(const admin_call *call) {
    const area_list *areas = &call->admin->areas;
    for (size_t index = 0; index < areas->count; index++) {
        const area *area = &areas->items[index];
        const karst_cell low = area->box.low, high = area->box.high;
        admin_reply(call, "%s: %d,%d,%d:%d,%d,%d", area->name, low.x, low.y, low.z, high.x, high.y,
                    high.z);
        for (const char *line = area->members, *end; (end = strchr(line, '\n')); line = end + 1)
            admin_reply(call, "  %.*s", (int)(end - line), line);
    }
    return areas->count > 0 || admin_reply(call, "No area is protected");
}

// ---- The audit log ----

typedef struct change_listing {
    const admin_call *call;
    int count;
} change_listing;

static const char *get_block_name(const karst_world *world, karst_block block) {
    const karst_block_info *info = karst_block_describe(world, block);
    return info ? info->name : "unknown";
}

static bool print_change(void *context, const karst_audit_entry *entry) {
    change_listing *listing = context;
    const admin_call *call = listing->call;
    char blocks[256] = "";
    if (entry->blocks)
        snprintf(blocks, sizeof blocks, " %s -> %s",
                 get_block_name(call->world, entry->block_before),
                 get_block_name(call->world, entry->block_after));
    const char *host_name = *call->admin->host_name ? call->admin->host_name : "(local)";
    admin_reply(call, "%s %s:%s%s%s%s", timestamp_format((time_t)entry->time).text,
                *entry->author ? entry->author : host_name, blocks, entry->ground ? " ground" : "",
                entry->water ? " water" : "",
                entry->cause == KARST_CAUSE_UNDO   ? " (undo)"
                : entry->cause == KARST_CAUSE_REDO ? " (redo)"
                                                   : "");
    return ++listing->count < MAX_LISTED_CHANGES;
}

bool admin_list_cell_changes(const admin_call *call) {
    karst_cell cell;
    char *const *remainder = parse_cells(call->arguments, &cell, 1);
    if (!remainder || *remainder)
        return failure(call->error, KARST_ERROR_ARGUMENT,
                       "who needs a cell X Y Z within the world");
    change_listing listing = {.call = call};
    return karst_audit_list(call->world, cell, print_change, &listing, call->error) &&
           (listing.count > 0 || admin_reply(call, "The audit log has no change of that cell"));
}

bool admin_roll_back_player(const admin_call *call) {
    const char *name = call->arguments[0];
    if (!access_check_name(name, call->error))
        return false;
    const player *author = call->author->player;
    karst_context *previous =
        karst_world_set_context(call->world, author ? author->context : nullptr);
    char summary[ROLLBACK_SUMMARY_SIZE];
    const bool ok = roll_back_author(call->world, server_get_sim(call->admin->server),
                                     strcmp(name, call->admin->host_name) ? name : "",
                                     call->arguments[1], summary, call->error);
    karst_world_set_context(call->world, previous);
    return ok && admin_reply(call, "%s", summary);
}

// ---- Status ----

// As JSON, it appends to the current line.
static void show_mods(const admin_call *call, bool is_json) {
    mod_status mod;
    for (size_t index = 0; sim_describe_mod(call->admin->sim, index, &mod); index++) {
        char text[256];
        const int length = snprintf(
            text, sizeof text,
            "%s{\"name\":\"%s\",\"running\":%s,\"tick_seconds\":%.6f,\"memory_bytes\":%zu}",
            index ? "," : "", mod.name, mod.error ? "false" : "true", mod.tick_seconds,
            mod.memory_bytes);
        if (is_json)
            byte_buffer_append(call->reply, text, (size_t)length);
        else if (mod.error)
            admin_reply(call, "mod %-16s disabled: %s", mod.name, mod.error);
        else
            admin_reply(call, "mod %-16s %.3f ms a tick, %zu KiB", mod.name,
                        1000 * mod.tick_seconds, mod.memory_bytes >> 10);
    }
}

bool admin_show_status(const admin_call *call) {
    const bool is_json = call->arguments[0] != nullptr;
    if (is_json && strcmp(call->arguments[0], "json") != 0)
        return failure(call->error, KARST_ERROR_ARGUMENT, "usage: status [json]");
    const karst_world_info world = karst_world_describe(call->world);
    const server_metrics metrics = server_get_metrics(call->admin->server);
    const struct {
        const char *name;
        double value;
    } fields[] = {
        {"uptime_seconds", (double)(int64_t)(get_monotonic_seconds() - call->admin->opened_at)},
        {"clients", (double)metrics.client_count},
        {"ticks", (double)metrics.tick_count},
        {"late_ticks", (double)metrics.late_tick_count},
        {"busy_seconds", metrics.busy_seconds},
        {"max_tick_seconds", metrics.max_tick_seconds},
        {"sent_bytes", (double)metrics.sent_bytes},
        {"received_bytes", (double)metrics.received_bytes},
        {"executed_records", (double)metrics.executed_count},
        {"rejected_records", (double)metrics.rejected_count},
        {"resent_chunks", (double)metrics.resend_count},
        {"dropped_connections", (double)metrics.dropped_count},
        {"edited_chunks", (double)metrics.edited_chunk_count},
        {"loaded_chunks", (double)world.chunks_loaded},
        {"peak_memory_bytes", (double)get_peak_resident_bytes()},
        {"audit_seconds", karst_audit_get_retention(call->world)},
    };
    const char *health = world.cannot_save ? "cannot_save" : "ok";
    char json[1024];
    snprintf(json, sizeof json, "{\"health\":\"%s\"", health);
    if (!is_json)
        admin_reply(call, "%-20s %s", "health", health);
    for (size_t index = 0; index < sizeof fields / sizeof *fields; index++) {
        const double value = fields[index].value;
        const int decimals = value == (double)(int64_t)value ? 0 : 4;
        const size_t length = strlen(json);
        if (is_json)
            snprintf(json + length, sizeof json - length, ",\"%s\":%.*f", fields[index].name,
                     decimals, value);
        else
            admin_reply(call, "%-20s %.*f", fields[index].name, decimals, value);
    }
    if (is_json) {
        byte_buffer_append(call->reply, json, strlen(json));
        byte_buffer_append(call->reply, ",\"mods\":[", strlen(",\"mods\":["));
    }
    show_mods(call, is_json);
    return !is_json || admin_reply(call, "]}");
}
