// Framebuffer captures: screenshots, and the thumbnail stored in a world.
#pragma once

#include "common/directories.h"
#include "ui/toolkit/painter.h"

// Both capture the current framebuffer. A thumbnail is optional, so its errors are ignored.
bool screenshot_save(const painter *painter, file_path *path, karst_error *error);
void thumbnail_save(const painter *painter, karst_world *world);

// Returns the current framebuffer as a texture, or 0 on failure.
GLuint screenshot_create_texture(const painter *painter);

// Returns 0 if `world` has no thumbnail.
GLuint thumbnail_load(karst_world *world);
