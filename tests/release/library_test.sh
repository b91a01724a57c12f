#!/usr/bin/env bash
# The C, C++, CMake and pkg-config listings and the examples of release 0.1 build against the
# installed package, and run.
# shellcheck source=tests/program/window.sh
source "$(dirname "$0")/../program/window.sh"
# shellcheck source=tests/package/common.sh
source "$ROOT/tests/package/common.sh"

release=$ROOT/tests/release/0.1
DOCS=$release/docs

install_package
assert_library_listings_work
cp -r "$release/examples" .
assert_examples_work examples

# Every function, type, enumerator and macro of the released header is still declared.
sed 's/.*/extern __typeof__(&) *declared_&;/' "$release/header_names.txt" >names.c
run_quietly cc -std=c17 -Werror -fsyntax-only -include karst.h -Iprefix/include names.c

# The FetchContent listing configures, and the host compiles. `./dev clang` builds the library so.
write_host_project fetching_host 2
run_quietly cmake -S fetching_host -B fetching_host/build -G Ninja -DKARST_URL="file://$ROOT" \
    -DKARST_COMMIT=HEAD -DFETCHCONTENT_SOURCE_DIR_KARST="$ROOT"
(cd fetching_host/build && ninja -t commands -s CMakeFiles/my_game.dir/1.c.o | run_quietly sh -e)

# find_package(karst 0.1) accepts the version file that a later release would install.
version_file=$libraries/cmake/karst/karst-config-version.cmake
installed_version=$(pkg-config --modversion karst)
cp "$version_file" original_version.cmake
for version in 0.2.0 1.0.0; do
    sed "s/\"$installed_version\"/\"$version\"/g" original_version.cmake >"$version_file"
    assert_contains "$(<"$version_file")" "set(PACKAGE_VERSION \"$version\")"
    run_quietly cmake -S host -B host/build
done
