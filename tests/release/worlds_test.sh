#!/usr/bin/env bash
# The worlds that release 0.1 wrote give the results that it recorded. See README.md.
#   worlds_test.sh [NAME...]      tests those fixtures, or all of them
#   worlds_test.sh --print NAME   prints a fixture's transcript, for recording with a release
# shellcheck source=tests/program/common.sh
source "$(dirname "$0")/../program/common.sh"
shopt -s inherit_errexit

fixtures=$ROOT/tests/release/0.1/worlds
probe=${WORLD_PROBE:-$(dirname "$KARST")/tests/release/world_probe}

# Starts a new directory in which $world is a copy of the fixture, with its WAL if it has one.
copy_fixture() {
    cd "$(mktemp -d -p "$SCRATCH")"
    cp --no-preserve=mode "$fixtures/$world"* .
}

assert_check_passes() {
    assert_contains "$(karst check "$world")" "no damage found"
}

# run_action fill|undo|redo: opens and closes $world. Lua cannot open a host generator's world.
run_action() {
    if [[ $world != generator.karst ]]; then
        karst run "$world" "$ROOT/tests/release/session.lua" "$1"
    else
        "$probe" "$world" "$1" 13
    fi
}

# Omits the fields of `info` that depend on the format version, the processor or built-in content.
print_description() {
    karst info "$world" --json | grep -oP '"(seed|terrain|chunks_saved)":("[^"]*"|[-\d]+)'
    "$probe" "$world" describe
}

print_history() {
    run_action redo
    run_action undo
    run_action redo
}

print_transcript() {
    echo "# read-only"
    copy_fixture
    assert_check_passes
    print_description
    if [[ $world != generator.karst ]]; then
        karst export "$world" box.schem --box -8,-2,-8:8,8,8
        karst map "$world" map.png --box -8,-2,-8:8,8,8
    fi
    karst backup "$world" backup.karst
    # A reader may checkpoint a WAL that a crash left.
    [[ -e $fixtures/$world-wal ]] || cmp "$world" "$fixtures/$world"

    echo "# stored history"
    copy_fixture
    print_history
    assert_check_passes

    echo "# edit"
    copy_fixture
    run_action fill
    assert_check_passes
    run_action undo
    run_action redo
    print_description
    assert_check_passes

    if [[ $world != generator.karst ]]; then
        echo "# flow"
        copy_fixture
        run_action flow
        assert_check_passes
    fi
}

print_expected() {
    sed -f "$ROOT/tests/release/changed_checksums.sed" "$fixtures/$1.expected"
}

# assert_intact NAME: $world has the cells, records and undo steps of that fixture.
assert_intact() {
    assert_check_passes
    {
        print_description
        print_history
    } | diff -u <(print_expected "$1" | sed '/^# edit/,$d; /^#/d') -
}

test_backup() {
    copy_fixture
    mkdir backup
    karst backup "$world" "backup/$world"
    cd backup
    assert_intact "$1"
}

# Page 2 is the root of the `entries` table. It holds no rows, so a repair loses nothing.
test_repair() {
    copy_fixture
    dd if=/dev/zero of="$world" bs=4096 seek=1 count=1 conv=notrunc status=none
    cp "$world" original
    assert_fails 1 "damaged" karst check "$world"
    assert_contains "$(karst check "$world" --repair)" "repaired, with nothing lost"
    cmp original "$world.damaged"
    assert_intact "$1"
}

if [[ ${1:-} == --print ]]; then
    world=$2.karst
    print_transcript
    exit
fi

names=("$@")
(($#)) || mapfile -t names < <(basename -s .karst "$fixtures"/*.karst)
for name in "${names[@]}"; do
    echo "$name"
    world=$name.karst
    print_transcript | diff -u <(print_expected "$name") -
    test_backup "$name"
    [[ -e $fixtures/$world-wal ]] || test_repair "$name"
done
