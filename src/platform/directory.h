// Directories. A function that returns false sets errno.
#pragma once

#include <stddef.h>

typedef enum directory_access {
    DIRECTORY_ACCESS_DEFAULT,
    DIRECTORY_ACCESS_OWNER_ONLY,
} directory_access;

// Also succeeds if `path` exists. Its parent must exist.
[[nodiscard]] bool directory_create(const char *path, directory_access access);

// Fails unless the directory is empty.
bool directory_remove(const char *path);

// Makes the directory entry of `path` durable, if the file system supports that.
void sync_parent_directory(const char *path);

// The names in a directory, without "." and "..", in unspecified order. Callers may sort them.
typedef struct directory_listing {
    char **names;
    size_t count;
} directory_listing;

[[nodiscard]] bool directory_list(const char *path, directory_listing *listing);
void directory_listing_free(directory_listing *listing);
