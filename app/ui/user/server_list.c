// The file's first line is the last name. Each other line is an invite's URL, a space and a name.
#include "ui/user/server_list.h"

#include "common/directories.h"
#include "common/failure.h"
#include "net/identity.h"
#include "platform/stream.h"
#include "server/access.h"
#include "shared/atomic_file.h"

#include <errno.h>
#include <string.h>

static bool get_path(file_path *path, karst_error *error) {
    return user_directory_get_path(DIRECTORY_DATA, "invites.txt", path, error);
}

static bool parse_name(const char *text, char name[PLAYER_NAME_SIZE]) {
    return access_check_name(text, nullptr) && snprintf(name, PLAYER_NAME_SIZE, "%s", text) > 0;
}

static bool parse_entry(char *line, server_list *list) {
    char *space = strchr(line, ' ');
    if (!space || list->count == MAX_SERVER_COUNT)
        return false;
    *space = '\0';
    server_entry *entry = &list->entries[list->count];
    const bool is_valid =
        invite_parse(line, &entry->invite, nullptr) && parse_name(space + 1, entry->name);
    list->count += is_valid;
    return is_valid;
}

static bool read_lines(FILE *file, const char *path, server_list *list, karst_error *error) {
    char line[INVITE_URL_SIZE + PLAYER_NAME_SIZE + 2];
    for (int number = 1; fgets(line, sizeof line, file); number++) {
        line[strcspn(line, "\r\n")] = '\0';
        if (!(number == 1 ? parse_name(line, list->name) : parse_entry(line, list)))
            return failure(error, KARST_ERROR_DATA, "%s:%d: expected %s", path, number,
                           number == 1 ? "a name" : "an invite and a name");
    }
    return !ferror(file) || failure(error, KARST_ERROR_FILE, "cannot read %s", path);
}

bool server_list_load(server_list *list, karst_error *error) {
    list->count = 0;
    identity identity;
    file_path path;
    if (!identity_load(&identity, error) || !get_path(&path, error))
        return false;
    identity_format_default_name(&identity, list->name, sizeof list->name);
    if (!file_exists(path.text))
        return true;
    FILE *file = stream_open_read_only(path.text);
    if (!file)
        return failure(error, KARST_ERROR_FILE, "cannot read %s: %s", path.text, strerror(errno));
    const bool is_valid = read_lines(file, path.text, list, error);
    fclose(file);
    return is_valid;
}

static bool save_list(const server_list *list, karst_error *error) {
    file_path path;
    atomic_file output;
    if (!get_path(&path, error) || !atomic_file_open(&output, path.text, error))
        return false;
    stream_set_mode(output.file, (file_permissions){.mode = 0600});
    fprintf(output.file, "%s\n", list->name);
    for (const server_entry *entry = list->entries; entry < list->entries + list->count; entry++)
        fprintf(output.file, "%s %s\n", invite_format(&entry->invite).text, entry->name);
    return atomic_file_close(&output, true, error);
}

// Returns `list->count` if no entry has the token of `invite`. The address may have changed.
static int find_entry(const server_list *list, const invite *invite) {
    int index = 0;
    while (index < list->count &&
           memcmp(&list->entries[index].invite.token, &invite->token, sizeof invite->token) != 0)
        index++;
    return index;
}

const char *server_list_find_name(const server_list *list, const char *url) {
    invite invite;
    const int index = invite_parse(url, &invite, nullptr) ? find_entry(list, &invite) : list->count;
    return index < list->count ? list->entries[index].name : list->name;
}

static void remove_entry(server_list *list, int index) {
    if (index < list->count)
        memmove(&list->entries[index], &list->entries[index + 1],
                (size_t)(--list->count - index) * sizeof *list->entries);
}

bool server_list_remember(server_list *list, const invite *invite, const char *name,
                          karst_error *error) {
    if (!server_list_load(list, error))
        return false;
    snprintf(list->name, sizeof list->name, "%s", name);
    if (invite) {
        remove_entry(list, find_entry(list, invite));
        remove_entry(list, MAX_SERVER_COUNT - 1);
        memmove(list->entries + 1, list->entries, (size_t)list->count++ * sizeof *list->entries);
        list->entries[0].invite = *invite;
        memcpy(list->entries[0].name, list->name, sizeof list->name);
    }
    return save_list(list, error);
}

bool server_list_forget(server_list *list, invite invite, karst_error *error) {
    if (!server_list_load(list, error))
        return false;
    remove_entry(list, find_entry(list, &invite));
    return save_list(list, error);
}
