#!/usr/bin/env bash
# karst bench, on a short and small flight.
# shellcheck source=tests/program/common.sh
source "$(dirname "$0")/common.sh"
allow_driver_leaks
unset DISPLAY WAYLAND_DISPLAY
export TMPDIR=$PWD SDL_AUDIODRIVER=dummy
small=(--size 96x54 --view 96 --detail 32)

report=$(karst bench "${small[@]}" --seconds 0.3 --json)

# assert_report CONDITION: an SQL expression, in which @(KEY) is a value of the report.
assert_report() {
    local condition=${1//@(/json_extract(\'$report\', \'$.\' || }
    [[ $(sqlite3 :memory: "select $condition") == 1 ]] || fail "not $1 in $report"
}

assert_report "@('width') = 96 and @('view') = 96 and @('peak_memory_mib') > 10"
assert_report "@('seconds_to_terrain') <= @('seconds_to_covered_view')"
assert_report "@('seconds_to_covered_view') <= @('seconds_to_full_view')"
assert_report "@('hovering.frames_with_land_missing') = 0 and @('hovering.triangles.p50') > 100"
for phase in hovering sculpting flying; do
    assert_report "@('$phase.frames') > 0 and @('$phase.draw_calls.max') > 0"
    assert_report "@('$phase.frame_ms.p50') <= @('$phase.frame_ms.p99')"
    assert_report "@('$phase.main_thread_ms.p50') between 0.001 and @('$phase.cpu_ms.p50')"
done

# The flight ends even if the view is too short to reach the ground.
report=$(karst bench --size 64x64 --view 16 --seconds 0.1 --json)
assert_report "@('hovering.triangles.max') = 0"

assert_fails 2 "unexpected 'home.karst'" karst bench home.karst
assert_fails 1 "nowhere" env TMPDIR=nowhere "$KARST" bench

# An interrupted run also removes its world. No run writes the user's settings.
"$KARST" bench "${small[@]}" 2>"$SCRATCH/errors" &
flight=$!
wait_until compgen -G "karst-*/bench.karst" >/dev/null
kill -INT "$flight"
wait "$flight" && fail "a flight that was stopped succeeded"
grep -q "stopped before" "$SCRATCH/errors"
assert_equal "$(ls -A)" ""
[[ ! -e $HOME/.config/karst ]] || fail "the flight wrote settings"
