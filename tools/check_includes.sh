#!/usr/bin/env bash
# Checks that includes point one way, that the engine takes its memory from the host, and that only
# src/platform uses POSIX.
set -euo pipefail
cd "$(dirname "$0")/.."
status=0

report_error() {
    echo "$*" >&2
    status=1
}

# list_includes TOP: for each include in quotes, prints the file and what it names, both from TOP.
list_includes() {
    grep -rE --include='*.[ch]' '^#include "' "$1" | sed -E "s|^$1/([^:]*):[^\"]*\"([^\"]*)\".*|\1 \2|" |
        grep -v ' karst.h$'
}

# list_directories TOP: its subdirectories, as alternatives for grep.
list_directories() {
    find "$1" -mindepth 1 -maxdepth 1 -type d -printf '%f\n' | paste -sd '|'
}

# Cuts both paths of each pair after the first part in which they differ, so that a directory stands
# for all that is in it.
reduce_to_siblings() {
    awk '{
        parts = split($1, from, "/")
        split($2, to, "/")
        directory = ""
        for (part = 1; part < parts && from[part] == to[part]; part++)
            directory = directory from[part] "/"
        print directory from[part], directory to[part]
    }'
}

# The order that docs/architecture.md gives, as if each directory included those below it.
print_engine_order() {
    local directory
    for directory in src/*/; do
        directory=$(basename "$directory")
        echo "world $directory"
        [[ $directory =~ ^(base|shared|platform)$ ]] || echo "$directory grid"
    done
    echo "grid base"
    echo "base shared"
    echo "shared platform"
}

for top in src app; do
    while read -r file included; do
        [[ (-f $top/$included || $included =~ ^(shared|platform)/) && $included != *..* ]] ||
            report_error "$top/$file includes $included, which is neither karst.h nor a path from $top/"
    done < <(list_includes $top)
    if grep -rnE --include='*.[ch]' "^\s*#\s*include\s*<(/|[^>]*\.\./|($(list_directories $top))/)" $top; then
        report_error "angle brackets are for libraries: write Karst's own headers in quotes"
    fi
    {
        list_includes $top | reduce_to_siblings
        [[ $top == app ]] || print_engine_order
    } | tsort >/dev/null || report_error "includes between those parts of $top/ point both ways"
done

for header in include/karst/*.h; do
    grep -qxF "#include \"${header#include/}\"" include/karst.h ||
        report_error "include/karst.h does not include $header"
done

if grep -rnE --include='*.[ch]' --exclude=heap.c '\b(malloc|calloc|realloc|aligned_alloc|strn?dup)\(' src; then
    report_error "the engine allocates through shared/heap.h"
fi

if grep -rnE --include='*.[ch]' --exclude-dir=platform '^#include "platform/(.*/)?posix/' src app ||
    grep -rnE --include='*.[ch]' --exclude-dir=program '^#include "platform/program/' src; then
    report_error "platform/posix is private to src/platform, and platform/program to the program"
fi

iso_headers=(assert ctype errno float inttypes limits math setjmp stdalign stdarg stdatomic stdbool
    stdckdint stddef stdint stdio stdlib string time uchar wchar wctype)
library_headers='SDL\w*|cJSON|(assimp|cglm|epoxy|fontconfig|openssl|sanitizer)/.*|[ei]mmintrin|lauxlib|lua|lualib'
library_headers+='|cbor|libpq-fe|tiffio|libwebsockets|sodium|spng|sqlite3|turbojpeg|xxhash|zlib|zstd\w*'
# Their functions can be declared by way of a library's header.
posix_headers=(alloca dirent fcntl locale malloc pthread signal strings sys/mman sys/stat unistd)

# list_functions FLAG HEADER...: the functions and function-like macros of the headers, given FLAG.
list_functions() {
    printf '#include <%s.h>\n' "${@:2}" | "${CC:-cc}" -std=c23 "$1" -E -P -dD - |
        sed -E 's/^(#define \w+\(?).*/\1/' | grep -oP '\b[a-zA-Z_]\w*(?= ?\()' | sort -u
}

# list_portable_code: each line outside src/platform as FILE:LINE:CODE, without comments or strings.
list_portable_code() {
    grep -rn --include='*.[ch]' --exclude-dir=platform '' src app |
        sed -E "s/'([^'\\\\]|\\\\.)'|\"([^\"\\\\]|\\\\.)*\"//g; s|//.*||"
}

allowed_headers="$(IFS='|' && echo "${iso_headers[*]}")|$library_headers"
if list_portable_code | grep -P "#\s*include\s*<(?!($allowed_headers)\.h>)"; then
    report_error "only src/platform includes system headers; list a new library's in $0"
fi

extended_functions=$(list_functions -D_GNU_SOURCE "${iso_headers[@]}" "${posix_headers[@]}")
iso_functions=$(list_functions -U_GNU_SOURCE "${iso_headers[@]}")
posix_functions=$(comm -23 <(echo "$extended_functions") <(echo "$iso_functions") | paste -sd '|')
posix_errors=$(echo '#include <errno.h>' | "${CC:-cc}" -dM -E - |
    grep -oP '(?<=define )E(?!DOM |ILSEQ |RANGE )[A-Z0-9]+' | paste -sd '|')
if list_portable_code |
    grep -E "[^.>[:alnum:]_](($posix_functions)\(|($posix_errors|PATH_MAX|NAME_MAX|off_t|ssize_t)\b)"; then
    report_error "only src/platform uses POSIX functions, types and error numbers"
fi
exit $status
