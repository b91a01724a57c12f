// Keeps a replica equal to a primary world through bytes alone, as a server does with a client
// that joins late. A validator protects part of the primary from a guest.
#include <karst.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Stands for a network connection.
typedef struct connection {
    karst_world *primary;
    char *queued;
    size_t queued_size, total_size;
} connection;

static karst_error error;

static void check_result(bool succeeded) {
    if (!succeeded) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

static void send_patch(connection *connection, karst_bytes patch) {
    char *queued = realloc(connection->queued, connection->queued_size + patch.size);
    if (!queued)
        abort();
    memcpy(queued + connection->queued_size, patch.data, patch.size);
    connection->queued = queued;
    connection->queued_size += patch.size;
    connection->total_size += patch.size;
    karst_bytes_free(patch);
}

static bool send_chunk(void *context, karst_box bounds) {
    connection *connection = context;
    karst_bytes patch;
    check_result(karst_patch_encode(connection->primary, bounds, &patch, &error));
    send_patch(connection, patch);
    return true;
}

static void send_change(void *context, const karst_change *change) {
    karst_bytes patch;
    check_result(karst_change_encode(change, KARST_FORWARD, &patch, &error));
    send_patch(context, patch);
}

// Concatenated patches are one patch.
static void receive_patches(connection *connection, karst_world *replica) {
    const karst_bytes patch = {connection->queued, connection->queued_size};
    check_result(karst_patch_apply(replica, patch, &error));
    connection->queued_size = 0;
}

static bool protect_west(void *context, const karst_change *change, karst_error *refusal) {
    (void)context;
    if (change->box.low.x >= 0)
        return true;
    refusal->status = KARST_ERROR_ARGUMENT;
    snprintf(refusal->message, sizeof refusal->message, "%s may not edit the west", change->author);
    return false;
}

static karst_block find_block(karst_world *world, const char *name) {
    karst_block block;
    check_result(karst_block_find(world, name, &block, &error));
    return block;
}

// Returns a world with the terrain of `primary`, whose edits make no undo steps.
static karst_world *create_replica(karst_world *primary) {
    karst_world_desc desc = {.mode = KARST_OPEN_IN_MEMORY};
    karst_world *replica = NULL;
    karst_context *simulation = NULL;
    check_result(karst_definition_encode(primary, &desc.definition, &error) &&
                 karst_world_open(&replica, &desc, &error) &&
                 karst_context_open(&simulation, replica, NULL, &error));
    karst_bytes_free(desc.definition);
    karst_world_set_context(replica, simulation);
    return replica;
}

int main(void) {
    const karst_box area = {{-64, -64, -64}, {63, 127, 63}};
    karst_world *primary;
    const karst_world_desc desc = {.mode = KARST_OPEN_IN_MEMORY, .seed = 7};
    check_result(karst_world_open(&primary, &desc, &error));
    check_result(karst_sculpt(primary, &(karst_brush){.at = {0, 70, 0}, .radius = 20}, &error));

    karst_world *replica = create_replica(primary);
    connection connection = {.primary = primary};
    check_result(karst_list_edited_chunks(primary, area, send_chunk, &connection, &error));
    check_result(
        karst_world_add_listener(primary, (karst_listener){send_change, &connection}, &error));

    karst_context *guest;
    check_result(karst_context_open(&guest, primary, "guest", &error));
    karst_world_set_context(primary, guest);
    karst_world_set_validator(primary, (karst_validator){protect_west, NULL});
    const karst_block red = find_block(primary, "#c04030");
    check_result(karst_fill(primary, (karst_box){{2, 90, 2}, {9, 95, 9}}, red, &error));
    check_result(karst_set(primary, (karst_cell){5, 96, 5}, find_block(primary, "water"), &error));
    check_result(karst_flow(primary, 3, &error));
    if (!karst_set(primary, (karst_cell){-5, 96, 5}, red, &error))
        printf("refused: %s\n", error.message);
    receive_patches(&connection, replica);

    uint64_t sums[2];
    check_result(karst_checksum(primary, area, &sums[0], &error) &&
                 karst_checksum(replica, area, &sums[1], &error));
    printf("%s after %zu bytes\n", sums[0] == sums[1] ? "equal" : "different",
           connection.total_size);
    check_result(karst_world_close(primary, &error) && karst_world_close(replica, &error));
    free(connection.queued);
    return sums[0] != sums[1];
}
