# shellcheck shell=bash
# Sourced after common.sh. Starts servers on loopback.

# launch_server NAME WORLD [OPTIONS]: sets $server to its process id. It writes NAME.json and
# NAME.log.
launch_server() {
    : >"$1.json"
    "${KARST%/*}/karst-server" "${@:2}" --listen 127.0.0.1:0 --json >"$1.json" 2>"$1.log" &
    # shellcheck disable=SC2034 # for the caller
    server=$!
}

# wait_for_invites NAME: sets $admin, $builder and $visitor.
wait_for_invites() {
    wait_until test -s "$1.json"
    local role
    for role in admin builder visitor; do
        printf -v $role %s "$(grep -oP "\"$role\":\"\\K[^\"]+" "$1.json")"
    done
}

# start_server WORLD [OPTIONS]
start_server() {
    launch_server server "$@"
    wait_for_invites server
}

# lua_as NAME URL CODE
lua_as() {
    karst run "$2" --name "$1" - <<<"$3"
}
