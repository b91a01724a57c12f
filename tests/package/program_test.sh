#!/usr/bin/env bash
# The .deb and the tarball hold a program that plays, with its manual page and completions.
# shellcheck source=tests/program/window.sh
source "$(dirname "$0")/../program/window.sh"
# shellcheck source=tests/package/common.sh
source "$ROOT/tests/package/common.sh"

run_quietly cpack --config "$BUILD/CPackConfig.cmake" -B "$PWD"
dpkg-deb --extract karst_*.deb deb
tar -xf karst-*.tar.gz --one-top-level=tar --strip-components=1
run_quietly diff -r deb/usr tar
depends=$(dpkg-deb --field karst_*.deb Depends)
for package in libsdl2-2.0-0 libsqlite3-0 libgl1-mesa-dri fonts-dejavu-core; do
    assert_contains "$depends" $package
done

share=deb/usr/share
assert_links_resolve $share/doc/karst
desktop-file-validate $share/applications/karst.desktop
test -s $share/icons/hicolor/scalable/apps/karst.svg

manual=$(zcat $share/man/man1/karst.1.gz | groff -man -ww -Tascii -P-cbou -rLL=500n 2>warnings)
assert_equal "$(<warnings)" ""
while read -r call; do
    assert_contains "$manual" "$call"
done < <(karst --help | grep '^  karst ')
assert_contains "$manual" "--seed N"

# get_completions WORD...: prints bash's completions for the last WORD.
get_completions() {
    local COMP_WORDS=(karst "$@") COMP_CWORD=$# COMPREPLY
    set +u
    _karst karst "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
}
# shellcheck source=/dev/null
source $share/bash-completion/completions/karst
assert_equal "$(get_completions ren)" render
assert_equal "$(get_completions --threads 2 ne)" new
assert_equal "$(get_completions new a.karst --t)" "--terrain --threads"
assert_equal "$(get_completions render a.karst --t)" "--to --time --threads"
assert_equal "$(get_completions new --terrain f)" flat
assert_equal "$(get_completions export --layer = g)" ground
assert_equal "$(get_completions export --layer =)" "blocks ground"
assert_equal "$(get_completions play ho)" ""

assert_plays deb/usr/bin/karst
