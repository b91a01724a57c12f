// A heap-allocated byte array. Its owner frees `bytes` with heap_free.
#pragma once

#include "shared/heap.h"

typedef struct blob {
    uint8_t *bytes;
    size_t size;
} blob;
