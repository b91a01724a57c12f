#include "ui/play/server_history.h"

#include "common/printable_text.h"
#include "server/script_requests.h"

void server_history_refresh(server_history *history, remote *remote) {
    if (history->request && remote_describe(remote).pending_count == 0) { // lost with a connection
        history->request = 0;
        history->is_stale = true;
    }
    if (history->is_stale && !history->request)
        history->is_stale = !remote_send_request(
            remote, HISTORY_REQUEST_NAME, (karst_bytes){"steps", 5}, &history->request, nullptr);
}

void server_history_receive(server_history *history, karst_bytes reply) {
    history->request = 0;
    if (history->is_stale)
        return;
    history_counts counts = {};
    byte_reader reader = bytes_make_reader(reply.data, reply.size);
    bytes_copy(&reader, &counts, sizeof counts);
    const size_t size = counts.step_count * sizeof(karst_step_info);
    const uint8_t *steps = bytes_read(&reader, size);
    bool is_valid = !reader.failed && counts.step_count <= KARST_UNDO_STEPS &&
                    counts.done_count <= counts.step_count;
    byte_buffer_free(&history->steps);
    if (is_valid)
        byte_buffer_append(&history->steps, steps, size);
    is_valid &= !history->steps.failed;
    history->info = is_valid ? (karst_history_info){counts.step_count, counts.done_count}
                             : (karst_history_info){};
    history->is_loaded = true;
}

karst_step_info server_history_get_step(const server_history *history, size_t index) {
    karst_step_info step = {};
    memcpy(step.name, history->steps.bytes + index * sizeof step, sizeof step.name - 1);
    replace_unprintable_characters(step.name);
    return step;
}
