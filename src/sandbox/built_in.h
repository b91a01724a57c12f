// The files under content/, embedded by cmake/embed.cmake.
#pragma once

#include <stddef.h>

const unsigned char *built_in_file(const char *name, size_t *size); // nullptr if there is none
const char *built_in_file_name(size_t index);                       // nullptr past the last
