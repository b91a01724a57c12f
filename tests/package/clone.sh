#!/usr/bin/env bash
# HEAD builds from its git URL with $CC: standalone, and through FetchContent in a host project.
# shellcheck source=tests/program/window.sh
source "$(dirname "$0")/../program/window.sh"
# shellcheck source=tests/package/common.sh
source "$ROOT/tests/package/common.sh"

git config --global --add safe.directory '*' # in the scratch home
git clone --quiet "file://$ROOT" clone
build_project clone -DKARST_WERROR=ON
run_quietly cmake --install clone/build --prefix "$PWD/prefix"
rm -rf clone
assert_plays prefix/bin/karst

# The host's compiler flags must not change the generated terrain.
write_host_project host 2
echo "add_executable(checksums [[$ROOT/tests/package/checksums.c]])
    target_link_libraries(checksums karst::static)" >>host/CMakeLists.txt
build_project host -DKARST_URL="file://$ROOT" -DKARST_COMMIT="$(git -C "$ROOT" rev-parse HEAD)" \
    -DCMAKE_C_FLAGS='-ffast-math -march=native'
assert_prints_as_listed host/1.c host/build/my_game
run_quietly diff <(host/build/checksums) <("$BUILD/tests/checksums")
echo "A clone plays, and FetchContent gives the same checksums, with ${CC:-cc}."
