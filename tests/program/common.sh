# shellcheck shell=bash
# Sourced by every program test. Sets a temporary working directory and $HOME, exits at the first
# failure, and removes all files and background jobs on exit.
set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
KARST=$(realpath "${KARST:-$ROOT/build/test/karst}")
SCRATCH=$(mktemp -d)
DOCS=$ROOT/docs
export ROOT KARST SCRATCH

# A distinct exit code keeps a sanitizer report from passing as an expected failure.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1

clean_up() {
    jobs -p | xargs -r kill 2>/dev/null || true
    wait
    chmod -R u+rwX "$SCRATCH"
    rm -rf "$SCRATCH"
}
trap clean_up EXIT
trap 'echo "FAILED ${BASH_SOURCE[0]}:$LINENO: $BASH_COMMAND" >&2' ERR
set -o errtrace

mkdir "$SCRATCH/work"
cd "$SCRATCH/work"
export HOME=$SCRATCH/home
unset XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_CACHE_HOME DISPLAY WAYLAND_DISPLAY
mkdir "$HOME"

# For tests that render. Mesa leaks from a driver that is unloaded before the leak check, so no
# suppression can match it.
allow_driver_leaks() {
    ASAN_OPTIONS+=:detect_leaks=0
}

karst() {
    "$KARST" "$@"
}

# lua WORLD CODE [ARGS]
lua() {
    karst run "$1" - "${@:3}" <<<"$2"
}

fail() {
    echo "FAILED ${BASH_SOURCE[-1]}:${BASH_LINENO[-2]}: $*" >&2
    exit 1
}

# assert_equal ACTUAL EXPECTED
assert_equal() {
    [[ $1 == "$2" ]] || fail "expected '$2', got '$1'"
}

# assert_contains TEXT SUBSTRING
assert_contains() {
    [[ $1 == *"$2"* ]] || fail "expected '$2' in '$1'"
}

# assert_fails STATUS TEXT COMMAND...: COMMAND exits with STATUS and one stderr line containing
# TEXT.
assert_fails() {
    local status=0 message
    message=$("${@:3}" 2>&1 >/dev/null) || status=$?
    ((status == $1)) || fail "expected exit $1, got $status from '${*:3}': $message"
    [[ $message != *$'\n'* ]] || fail "more than one line from '${*:3}': $message"
    assert_contains "$message" "$2"
}

# assert_files NAME...: the current directory contains exactly these entries.
assert_files() {
    assert_equal "$(find . -mindepth 1 -maxdepth 1 -printf '%f\n' | sort)" \
        "$(printf '%s\n' "$@" | sort)"
}

# extract_examples PAGE LANGUAGE: writes each LANGUAGE listing of $DOCS/PAGE to a numbered file.
extract_examples() {
    awk -v language="$2" '
        /^```/ { inside = $0 == "```" language; count += inside; next }
        inside { print > count "." language }' "$DOCS/$1"
}

# Runs each listing of $DOCS/scripting.md in a copy of flat.karst, which it creates.
assert_script_listings_work() {
    karst new flat.karst --terrain flat
    extract_examples scripting.md lua
    for example in *.lua; do
        cp flat.karst example.karst
        assert_equal "$(karst run example.karst "$example" | tr '\t' ' ')" \
            "$(sed -n 's/.*--> //p' "$example")"
    done
}

# wait_until COMMAND...: polls until COMMAND succeeds, with a timeout of 120 seconds.
wait_until() {
    local deadline=$((SECONDS + 120))
    until "$@"; do
        ((SECONDS < deadline)) || fail "timed out waiting for '$*'"
        sleep 0.05
    done
}

# assert_links_resolve PATH...: every relative link and image in the Markdown under PATH exists.
assert_links_resolve() {
    local links page path
    links=$(grep -rHoP --include='*.md' '\]\((?!https?:)\K[^)#]+' "$@") || fail "no links in $*"
    while IFS=: read -r page path; do
        [[ -e ${page%/*}/$path ]] || fail "$page links to $path"
    done <<<"$links"
}
