#include "client/clipboard_file.h"

#include "platform/file.h"

#include <stdio.h>

void clipboard_file_open(client *client, const char *path) {
    clipboard_file *file = &client->clipboard_file;
    snprintf(file->writer.path, sizeof file->writer.path, "%s", path);
    file->exists = file_exists(path);
}

static void report_save_failure(client *client, const karst_error *error) {
    if (error->status != KARST_OK && error->status != KARST_ERROR_CANCELLED)
        event_queue_push_message(&client->events, EVENT_REJECTED,
                                 "the clipboard will not survive a restart: %s", error->message);
}

static void collect_save(client *client, bool may_block) {
    clip_writer *writer = &client->clipboard_file.writer;
    if (clip_writer_join(writer, may_block))
        report_save_failure(client, &writer->task.error);
}

void clipboard_file_update(client *client, bool may_block) {
    clipboard_file *file = &client->clipboard_file;
    if (file->is_stale)
        file->writer.task.is_cancelled = true;
    collect_save(client, may_block);
    if (!file->is_stale || file->writer.task.is_running || !*file->writer.path)
        return;
    file->is_stale = false;
    karst_error error;
    if (!clip_writer_start(&file->writer, client->world, client->player->clipboard.clip, &error))
        report_save_failure(client, &error);
    collect_save(client, may_block);
}

bool clipboard_file_check(const client *client, karst_error *error) {
    return client->clipboard_file.exists || player_check_clipboard(client->player, error);
}

bool clipboard_file_restore(client *client, karst_error *error) {
    clipboard_file *file = &client->clipboard_file;
    if (client->player->clipboard.clip || !file->exists)
        return player_check_clipboard(client->player, error);
    if (!client_try_send_path(client, &(command){.type = COMMAND_IMPORT}, file->writer.path, error))
        return false;
    file->is_stale = false;
    client->paste.merge = karst_clip_is_model(client->player->clipboard.clip);
    clipboard_report_notes(client);
    return true;
}

void clipboard_report_notes(client *client) {
    enum { MAX_SHOWN_COUNT = 3 };
    const karst_clip *clip = client->player->clipboard.clip;
    size_t count = 0, length = 0;
    while (karst_clip_get_note(clip, count))
        count++;
    char text[sizeof(client_event){}.text] = "";
    for (size_t index = 0; index < count && index < MAX_SHOWN_COUNT && length < sizeof text;
         index++)
        length += (size_t)snprintf(text + length, sizeof text - length, "%s%s", index ? "; " : "",
                                   karst_clip_get_note(clip, index));
    if (count > MAX_SHOWN_COUNT)
        event_queue_push_message(&client->events, EVENT_RESULT, "%s; and %zu more such changes",
                                 text, count - MAX_SHOWN_COUNT);
    else if (count > 0)
        event_queue_push_message(&client->events, EVENT_RESULT, "%s", text);
}
