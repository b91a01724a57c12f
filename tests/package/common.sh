# shellcheck shell=bash
# Sourced by the tests of the installed package, after tests/program/common.sh.

export BUILD
BUILD=$(dirname "$KARST")

# run_quietly COMMAND...: prints the output of COMMAND only if it fails.
run_quietly() {
    "$@" >"$SCRATCH/output" 2>&1 || fail "'$*' said: $(<"$SCRATCH/output")"
}

# build_project DIRECTORY CMAKE-OPTIONS...: into DIRECTORY/build.
build_project() {
    run_quietly cmake -S "$1" -B "$1/build" -G Ninja "${@:2}"
    run_quietly cmake --build "$1/build"
}

# write_host_project DIRECTORY NUMBER: a project that includes CMake listing NUMBER of library.md.
write_host_project() {
    mkdir "$1"
    (cd "$1" && extract_examples library.md cmake && extract_examples library.md c)
    printf '%s\n' 'cmake_minimum_required(VERSION 3.21)' 'project(host C)' \
        'add_executable(my_game 1.c)' "include($2.cmake)" >"$1/CMakeLists.txt"
}

# assert_prints_as_listed SOURCE COMMAND...
assert_prints_as_listed() {
    assert_equal "$("${@:2}")" "$(sed -n 's|.*//--> ||p' "$1")"
}

# assert_plays PROGRAM: a lone copy of PROGRAM opens a window and saves an edit.
assert_plays() {
    cp "$1" karst
    KARST=$PWD/karst
    karst new played.karst --terrain flat
    start_game played play played.karst --size 320x180
    move_mouse 0 400
    sync_game
    xdotool click 1
    stop_game TERM
    assert_equal "$(lua played.karst 'print(world.undo())')" true
}

# Installs $BUILD into ./prefix, where CMake and pkg-config then find it, and sets $libraries.
install_package() {
    run_quietly cmake --install "$BUILD" --prefix "$PWD/first"
    mv first prefix # the package must be relocatable
    libraries=$(find "$PWD/prefix" -name libkarst.so -printf %h)
    export PKG_CONFIG_PATH=$libraries/pkgconfig CMAKE_PREFIX_PATH=$PWD/prefix
    export CFLAGS='-Wall -Wpedantic -Werror'
}

# Builds the listings of $DOCS/library.md with pkg-config and with find_package, and runs them.
assert_library_listings_work() {
    extract_examples library.md c
    extract_examples library.md cpp
    read -ra flags < <(pkg-config --cflags --libs karst)
    for listing in *.c *.cpp; do
        [[ $listing == *.c ]] && compiler=(cc -std=c17) || compiler=(c++ -std=c++11 -Wextra)
        "${compiler[@]}" -Wall -Wpedantic -Werror "$listing" "${flags[@]}" -lm -o listing
        assert_prints_as_listed "$listing" env LD_LIBRARY_PATH="$libraries" ./listing
    done

    cp 1.c game.c
    extract_examples library.md sh
    bash -e 1.sh
    assert_prints_as_listed 1.c env LD_LIBRARY_PATH="$libraries" ./game
    assert_prints_as_listed 1.c ./static_game

    write_host_project host 1
    sed 's/my_game/static_game/; s/karst::karst/karst::static/; 1i add_executable(static_game 1.c)' \
        host/1.cmake >>host/CMakeLists.txt
    build_project host
    assert_prints_as_listed 1.c host/build/my_game
    assert_prints_as_listed 1.c host/build/static_game
    assert_equal "$(ldd host/build/static_game | grep -c libkarst || true)" 0
}

# shellcheck disable=SC2154 # find_window sets $window
is_terrain_visible() {
    kill -0 "$game" || fail "the viewer has ended: $(<"$SCRATCH/errors")"
    xwd -silent -id "$window" | convert xwd:- "$SHOT"
    (($(convert "$SHOT" -gravity south -crop 100%x20%+0+0 -format %k info:) > 1))
}

# assert_examples_work DIRECTORY: builds the examples in DIRECTORY, and runs them.
assert_examples_work() {
    build_project "$1"
    assert_equal "$("$1/build/cube")" "cube.obj: 24 vertices, 12 triangles"
    assert_equal "$(grep -c '^f ' cube.obj) $(identify -format '%wx%h %k' cube.tga)" "12 16x16 2"

    # Every vertex lies on the ring.
    "$1/build/density" >ring.obj
    awk '$1 == "v" { count++; out = sqrt(($2 - 32)^2 + ($4 - 32)^2) - 20
                     off += (sqrt(out^2 + ($3 - 12)^2) - 7)^2 > 0.01 }
         END { exit off || count < 5000 }' ring.obj

    output=$("$1/build/two_viewers")
    [[ $output =~ sent:\ [1-9][0-9]+\ and\ [1-9][0-9]+.*origin\ 1,\ between\ them\ 0.*\ [1-9]\ chunks.*sent:\ [1-9][0-9]?\ and\ 0$ ]] ||
        fail "two_viewers said: $output"

    # The viewer draws textured terrain, and a click removes a block.
    karst new viewed.karst --terrain flat
    "$1/build/viewer" viewed.karst 2>"$SCRATCH/errors" &
    game=$!
    wait_until find_window "Karst viewer"
    wait_until is_terrain_visible
    move_mouse 0 300
    xdotool click 1 key Escape
    wait "$game"
    assert_equal "$(lua viewed.karst 'print(world.undo())')" true
}
