#!/usr/bin/env bash
# The examples and the listings of docs/library.md work against the installed library.
# shellcheck source=tests/program/window.sh
source "$(dirname "$0")/../program/window.sh"
# shellcheck source=tests/package/common.sh
source "$ROOT/tests/package/common.sh"

install_package
assert_links_resolve prefix/share/doc/karst
static=$libraries/libkarst.a
shared=$libraries/libkarst.so

# Each public header compiles alone, as C17 and as C++11.
for header in prefix/include/karst.h prefix/include/karst/*.h; do
    for compiler in "cc -xc -std=c17" "c++ -xc++ -std=c++11"; do
        # shellcheck disable=SC2086 # $compiler is a command with its options
        run_quietly $compiler -Wall -Wextra -Wpedantic -Werror -fsyntax-only -include "$header" /dev/null
    done
done

# Both libraries export exactly the functions of karst.h, and have no mutable globals.
declared=$(cc -E -P prefix/include/karst.h | grep -oP '\bkarst_\w+(?=\()' | sort -u)
assert_equal "$(nm -D --defined-only -j "$shared" | sort)" "$declared"
assert_equal "$(nm -g --defined-only -j "$static" | grep -v '^$\|:$' | sort)" "$declared"
assert_equal "$(size -A "$static" | awk '$1 ~ /^\.t?(data|bss)/ && $1 !~ /\.ro/ && $2 > 0')" ""
assert_equal "$(ldd "$shared" | grep -ci 'libSDL\|libGL\|libEGL\|libepoxy\|libX11' || true)" 0
assert_equal "karst $(pkg-config --modversion karst)" "$(prefix/bin/karst --version)"

assert_library_listings_work

# A host's symbols do not collide with the engine's internal ones.
read -ra flags < <(pkg-config --cflags --static --libs karst)
cc 1.c -xc - -xnone "${flags[@]/-lkarst/$static}" -o static <<<'int pool_create, store_open;'
assert_prints_as_listed 1.c ./static

# A world made with a host's generator opens only in read-only commands.
assert_contains "$(karst info dunes.karst)" "generator/dunes 1"
karst backup dunes.karst copy.karst
run_quietly karst check copy.karst
assert_fails 1 "generator 'dunes 1'" lua dunes.karst ''

assert_examples_work prefix/share/doc/karst/examples
assert_contains "$(prefix/share/doc/karst/examples/build/replica)" \
    $'refused: guest may not edit the west\nequal after'
