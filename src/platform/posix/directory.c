#include "platform/directory.h"

#include "platform/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool directory_create(const char *path, directory_access access) {
    const mode_t mode = S_IRWXU | (access == DIRECTORY_ACCESS_OWNER_ONLY ? 0 : S_IRWXG | S_IRWXO);
    return mkdir(path, mode) == 0 || errno == EEXIST;
}

bool directory_remove(const char *path) { return rmdir(path) == 0; }

void sync_parent_directory(const char *path) {
    char copy[PATH_SIZE];
    snprintf(copy, sizeof copy, "%s", path);
    const int directory = open(dirname(copy), O_RDONLY | O_CLOEXEC);
    if (directory < 0)
        return;
    fsync(directory);
    close(directory);
}

static int is_child(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

// Reuses the allocations of scandir: each name moves to the start of its entry.
bool directory_list(const char *path, directory_listing *listing) {
    struct dirent **entries;
    const int count = scandir(path, &entries, is_child, nullptr);
    if (count < 0)
        return false;
    for (int index = 0; index < count; index++) {
        struct dirent *entry = entries[index];
        char *name = memmove(entry, entry->d_name, strlen(entry->d_name) + 1);
        memcpy((void *)&entries[index], (const void *)&name, sizeof name);
    }
    *listing = (directory_listing){(char **)entries, (size_t)count};
    return true;
}

void directory_listing_free(directory_listing *listing) {
    for (size_t index = 0; index < listing->count; index++)
        free(listing->names[index]);
    free((void *)listing->names);
    *listing = (directory_listing){};
}
