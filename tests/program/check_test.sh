#!/usr/bin/env bash
# Tests karst check and karst backup.
# shellcheck source=tests/program/common.sh
source "$(dirname "$0")/common.sh"

assert_block() {
    assert_equal "$(lua "$1" 'print(world.get(0, 0, 0))')" "$2"
}

karst new w.karst --terrain flat
lua w.karst 'world.set(0, 0, 0, "brick")'
assert_equal "$(karst check w.karst --repair)" "w.karst: no damage found"
assert_files w.karst

# ---- With a concurrent writer

lua w.karst 'world.set(0, 0, 0, "sand") world.save() io.open("ready", "w"):close()
    while os.rename("ready", "ready") do world.fill(1, 0, 0, 40, 0, 0, "glass") world.undo() end' &
wait_until test -e ready
assert_fails 1 "another program is already editing" lua w.karst ''
ln w.karst linked.karst
assert_fails 1 "under another name" lua linked.karst ''
assert_fails 1 "under another name" karst check linked.karst --repair
rm linked.karst
karst backup w.karst "backup café.karst"
assert_contains "$(karst check w.karst)" "no damage"
rm ready
wait $!
assert_contains "$(karst check "backup café.karst")" "no damage"
assert_block "backup café.karst" sand

# ---- A backup never overwrites, and leaves no file when it fails

run_with_file_size_limit() (
    ulimit -f 50
    "$@"
)
assert_fails 1 "w.karst: already exists" karst backup "backup café.karst" w.karst
assert_fails 1 "would replace the world" karst backup w.karst w.karst-journal
assert_fails 1 "no/copy.karst" karst backup w.karst no/copy.karst
assert_fails 1 "copy.karst" run_with_file_size_limit karst backup w.karst copy.karst
rm "backup café.karst"
assert_files w.karst

# ---- Corruption

dd if=/dev/zero of=w.karst bs=4096 count=1 conv=notrunc status=none
cp w.karst before
assert_fails 1 "w.karst: the world is damaged" karst info w.karst
assert_fails 1 "--repair" karst check w.karst
assert_fails 1 "not repaired" run_with_file_size_limit karst check w.karst --repair
assert_files w.karst before
assert_contains "$(karst check w.karst --repair)" "w.karst: repaired, with nothing lost"
cmp before w.karst.damaged
assert_block w.karst sand
assert_files w.karst w.karst.damaged before

echo "some notes" >notes.karst
assert_fails 1 "notes.karst: not a Karst world" karst check notes.karst --repair
assert_fails 1 "missing.karst: No such file" karst check missing.karst
