#define _DEFAULT_SOURCE // madvise
#include "platform/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

static size_t clamp_to_rlimit(size_t bytes, int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur < bytes ? limit.rlim_cur : bytes;
}

static size_t clamp_to_cgroup_limit(size_t bytes) {
    FILE *file = fopen("/sys/fs/cgroup/memory.max", "re");
    if (!file)
        return bytes;
    char text[32]; // "max" parses as 0
    const size_t limit = fgets(text, sizeof text, file) ? strtoull(text, nullptr, 10) : 0;
    fclose(file);
    return limit && limit < bytes ? limit : bytes;
}

size_t get_memory_limit(void) {
    const size_t installed = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    return clamp_to_cgroup_limit(
        clamp_to_rlimit(clamp_to_rlimit(installed, RLIMIT_AS), RLIMIT_DATA));
}

static void advise_whole_pages(void *bytes, size_t size, size_t page_size, int advice) {
    const size_t padding = -(uintptr_t)bytes % page_size;
    if (size >= padding + page_size)
        madvise((char *)bytes + padding, (size - padding) / page_size * page_size, advice);
}

void memory_advise_fill(void *bytes, size_t size) {
    constexpr size_t huge_page_size = 2 << 20;
    advise_whole_pages(bytes, size, huge_page_size, MADV_HUGEPAGE);
}

void memory_discard_pages(void *bytes, size_t size) {
    advise_whole_pages(bytes, size, (size_t)sysconf(_SC_PAGESIZE), MADV_DONTNEED);
}
