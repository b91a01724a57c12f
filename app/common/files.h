// Path helpers.
#pragma once

// `extension` includes the dot; ignores case
bool has_extension(const char *path, const char *extension);

// `extensions` ends with nullptr.
bool has_any_extension(const char *path, const char *const *extensions);

// Of the formats that karst_import reads.
extern const char *const IMPORT_EXTENSIONS[], *const HEIGHT_MAP_EXTENSIONS[];
