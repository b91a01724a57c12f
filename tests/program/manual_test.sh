#!/usr/bin/env bash
# The listings in docs/cli.md and docs/scripting.md run, every call and option is documented, and
# the files and functions that the manual names exist.
# shellcheck source=tests/program/common.sh
source "$(dirname "$0")/common.sh"

assert_script_listings_work

calls=$(lua flat.karst 'for name in pairs(world) do print("world." .. name) end
    for name in pairs(player) do print("player." .. name) end')
assert_equal "$(grep -oE '\b(world|player)\.[a-z_]+' "$ROOT/docs/scripting.md" | sort -u)" \
    "$(sort <<<"$calls")"

extract_options() { grep -oE -- '--[a-z]+' | sort -u; }
commands=$(karst --help | awk '$1 == "karst" && NF > 1 { print $2 }')
assert_equal "$(extract_options <"$ROOT/docs/cli.md")" \
    "$(xargs -n 1 "$KARST" help <<<"$commands" | extract_options)"

allow_driver_leaks
extract_examples cli.md sh
PATH=$(dirname "$KARST"):$PATH bash -euo pipefail 1.sh >printed
assert_contains "$(<printed)" '"seed":7'
test -s ball.png -a -s ball.stl

cd "$ROOT"
assert_links_resolve ./*.md docs
for page in *.md docs/*.md; do
    while read -r path; do
        [[ -e $path ]] || fail "$page names $path"
    done < <(grep -oP '\x60\K(app|bench|content|src|tests|tools)/[a-z_/.]+(?=\x60)' "$page")
    while read -r name; do
        grep -rqw "$name" include || fail "$page names $name"
    done < <(grep -oP '\x60\Kkarst_[a-z_]+(?=\x60)' "$page")
done
