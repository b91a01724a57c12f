// Builds shader programs from the files in render/shaders.
#pragma once

#include "karst.h"

#include <epoxy/gl.h>

// Compiles `vertex_name`.vert and `fragment_name`.frag as GLSL 3.30, and links them. The files have
// no #version line, and may use `#include "FILE"`. `defines`, unless nullptr, is prepended to both.
// Returns 0 on failure.
GLuint program_build(const char *vertex_name, const char *fragment_name, const char *defines,
                     karst_error *error);

typedef const unsigned char *file_finder(const char *name, size_t *size);

// Like program_build, for the GLSL 4.30 compute shader `name`.comp, which `find` loads.
GLuint program_build_kernel(file_finder *find, const char *name, const char *defines,
                            karst_error *error);
