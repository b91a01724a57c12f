#!/usr/bin/env bash
# The command line: help, options, exit statuses, and what new, info and export leave on disk.
# shellcheck source=tests/program/common.sh
source "$(dirname "$0")/common.sh"

# ---- Help lists commands that exist, each with its own page

assert_contains "$(karst --version)" "karst 0."
commands=$(karst --help | awk '$1 == "karst" && NF > 1 { print $2 }')
assert_contains "$commands" export
for command in $commands; do
    assert_contains "$(karst "$command" --help)" "Usage: karst $command"
done
assert_contains "$(karst help export)" "--layer blocks|ground"

# ---- Usage errors

view=(render w.karst out.png --from "0,0,0" --to "1,1,1")
assert_fails 2 "'dance'" karst dance
assert_fails 2 "karst play home.karst" karst home.karst
assert_fails 2 "'--sed'" karst new w.karst --sed 1
assert_fails 2 "WORLD" karst new
assert_fails 2 "WORLD" karst new ""
assert_fails 2 "SCRIPT" karst run w.karst
assert_fails 2 "'extra'" karst new w.karst extra
assert_fails 2 "--seed needs a value" karst new w.karst --seed
assert_fails 2 "--seed needs a value" karst new w.karst --seed --terrain flat
assert_fails 2 "twice" karst new w.karst --seed 1 --seed 2
assert_fails 2 "takes no value" karst info w.karst --json=yes
assert_fails 2 "--box is not an option of new" karst new w.karst --box 0,0,0:1,1,1
assert_fails 2 "--box" karst export w.karst out.stl
assert_fails 2 "two lines" karst $'two\nlines'

# assert_values_rejected OPTION "VALUE ..." COMMAND...
assert_values_rejected() {
    local value
    for value in "" $2; do
        assert_fails 2 "$1 '$value'" karst "${@:3}" "$1" "$value"
    done
}
assert_values_rejected --seed "abc 1.5 9223372036854775808" new w.karst
assert_values_rejected --threads "-1 257 4294967297" new w.karst
assert_values_rejected --mesher "fast" new w.karst
assert_values_rejected --box "0,0,0 0,0,0:1,1 0,0,0:1,1,1: 0,0,0:1,2048,1 0.5,0,0:1,1,1" export w.karst o.stl
assert_values_rejected --layer "sky" export w.karst o.stl --box 0,0,0:1,1,1
assert_values_rejected --from "1,2 1,2,3,4 nan,0,0 0,inf,0 1e10,0,0" render w.karst o.png --to 0,0,0
assert_values_rejected --size "0x9 9 9x 99999x9" "${view[@]}"
assert_values_rejected --view "15 16385" "${view[@]}"
assert_values_rejected --detail "15 1025" "${view[@]}"
assert_values_rejected --seconds "0 -1 nan 1e9" bench
assert_values_rejected --time "24:00 9:60 noon" "${view[@]}"
assert_values_rejected --sky "fff 12345g 0x1234" "${view[@]}"
assert_files

# ---- new and info

karst --seed -9223372036854775807 --terrain=flat new --threads 0 "mön monde.karst" --mesher auto
assert_contains "$(karst info --json "mön monde.karst")" '"seed":-9223372036854775807,"terrain":"flat"'
assert_equal "$(karst info "mön monde.karst" | awk '$1 == "file_bytes" { print $2 }')" \
    "$(stat -c %s "mön monde.karst")"
mv "mön monde.karst" w.karst

karst new --terrain void -- -a.karst
karst new --terrain void b.karst
[[ $(karst info -- -a.karst | grep seed) != $(karst info b.karst | grep seed) ]] ||
    fail "two worlds with no --seed got the same one"
rm -- -a.karst b.karst

# ---- A failed command modifies and creates no file

echo "my shopping list" >notes.txt
: >empty.karst
head -c 5000 w.karst >cut.karst
before=$(sha256sum ./*)
assert_fails 1 "w.karst" karst new w.karst
assert_fails 2 "swamp" karst new x.karst --terrain swamp
assert_fails 1 "missing.lua" karst new x.karst --terrain missing.lua
assert_fails 1 "nowhere" karst new x.karst --pack nowhere
assert_fails 1 "nowhere/x.karst" karst new nowhere/x.karst
for world in x.karst notes.txt empty.karst cut.karst "$PWD"; do
    assert_fails 1 "$world" karst info "$world"
    assert_fails 1 "$world" lua "$world" "world.set(0, 0, 0, 'stone')"
    assert_fails 1 "$world" karst export "$world" out.stl --box 0,0,0:1,1,1
done
assert_fails 2 "out.doc" karst export w.karst out.doc --box 0,-1,0:1,1,1
assert_fails 1 "nowhere/out.stl" karst export w.karst nowhere/out.stl --box 0,-1,0:1,1,1
run_with_full_stdout() { "$@" >/dev/full; }
assert_fails 1 "standard output" run_with_full_stdout karst info w.karst
assert_equal "$(sha256sum ./*)" "$before"
rm notes.txt empty.karst cut.karst

# ---- export

count_triangles() {
    karst export w.karst out.stl "$@"
    echo $((($(stat -c %s out.stl) - 84) / 50))
}
lua w.karst "world.set(-3, 5, -3, 'brick') world.sculpt{ at = {9, 9, 9}, radius = 3 }"
before=$(sha256sum w.karst)
assert_equal "$(count_triangles --box 15,15,15:-5,1,-5 --layer blocks)" 12
ground=$(count_triangles --layer ground --box -5,1,-5:15,15,15)
((ground > 200)) || fail "a ball of only $ground triangles"
assert_equal "$(count_triangles --box -5,1,-5:15,15,15)" $((ground + 12))
assert_equal "$(sha256sum w.karst)" "$before"
assert_files w.karst out.stl
