#!/usr/bin/env bash
# Lua files in UTF-16 are rejected by name, and JSON is UTF-8 whatever bytes a name has.
# shellcheck source=tests/program/common.sh
source "$(dirname "$0")/common.sh"

karst new w.karst --terrain flat

mkdir pack
echo 'require "module"' >main.lua
for encoding in UTF-16 UTF-16LE UTF-16BE; do
    echo '-- a comment' | iconv -t $encoding | tee module.lua >pack/pack.lua
    expected="the file is UTF-16, and must be saved as UTF-8"
    assert_fails 1 "module.lua: $expected" karst run w.karst module.lua
    assert_fails 1 "module.lua: $expected" karst run w.karst main.lua
    assert_fails 1 "stdin: $expected" karst run w.karst - <module.lua
    assert_fails 1 "module.lua: $expected" karst new new.karst --terrain module.lua
    assert_fails 1 "pack.lua: $expected" karst new new.karst --pack pack
done

# Latin-1, valid UTF-8, a surrogate, an overlong form, and a code point past Unicode's last.
name=$'caf\xe9 \xc3\xa9 \xed\xa0\x80 \xc0\xaf \xf4\x90\x80\x80 "\\'
cp "$ROOT/examples/terrain_hills.lua" "$name.lua"
karst new named.karst --terrain "$name.lua"
assert_contains "$(karst info named.karst --json)" '"terrain":"caf? é ??? ?? ???? \"\\.lua"'
